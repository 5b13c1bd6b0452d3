//! Shows the changes of a Word file in its own layout: as a PDF, or as Word with plain marks.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashSet};

use onediff_docx::{ForLayout, Tracking};
use onediff_language::is_unspaced;
use onediff_model::{Document, NodeKind, Side, Warning, WarningKind};
use onediff_pdf::Blackline;

use crate::output::{Drawn, layout, pdf};
use crate::word::Draft;
use crate::{Change, ChangeKind, Comparison, Decisions, Error, ErrorKind, OutputOptions, Redline};

/// Of both versions together. Laying out takes up to ten kilobytes for each, and cannot be stopped.
const MOST_NODES: usize = 60_000;
/// In bytes. The time to lay out a word grows with the square of its length, and web addresses are
/// shorter.
const LONGEST_WORD: usize = 2_000;
/// A warning quotes this much of a word.
const QUOTED_CHARACTERS: usize = 60;

/// Writes the Word redline of the listed changes, and has `flatten` turn its revisions into marks.
fn flattened<T>(
    redline: &Redline,
    options: &OutputOptions,
    flatten: impl FnOnce(Tracking<'_>) -> Result<T, onediff_docx::Error>,
) -> Result<(T, Vec<Warning>), Error> {
    let mut settings = options.for_word();
    // Each paragraph keeps its own mark, which says whether its label comes or goes.
    settings.is_interim = true;
    let draft = Draft::new(redline, &Decisions::default(), &settings, &options.monitor)?;
    let change_of = |id: u64| draft.change_of(id);
    let tracking = Tracking {
        bytes: draft.listed_only()?.into(),
        is_by_character: options.by_character,
        comparison: redline,
        change_of: &change_of,
        limits: draft.limits(),
    };
    Ok((flatten(tracking)?, draft.warnings()))
}

/// A Word file in which the changes are formatting, and no revisions.
pub(crate) fn plain_word_file(redline: &Redline, options: &OutputOptions) -> Result<Drawn, Error> {
    flattened(redline, options, |tracking| {
        let (limits, bytes) = (tracking.limits, tracking.in_style(&options.style)?);
        match onediff_report::left_out_sentence(redline.left_out()) {
            Some(notice) => onediff_docx::with_notice(bytes, &notice, &limits),
            None => Ok(bytes),
        }
    })
}

/// The pages of a Word file, once they are proved to have every word and every mark. The inner error
/// says why there are none. They must have the words of `changes`, too.
pub(crate) fn proved_pages(
    file: ForLayout,
    changes: &[Change],
) -> Result<Result<(Vec<u8>, Blackline), String>, Error> {
    let (document, pages) = rayon::join(|| file.read(), || layout::pages(&file.bytes));
    let (document, limits) = (document?, file.limits());
    let proved = |bytes: Vec<u8>| {
        let pages = Blackline::read(bytes.clone(), file.palette, &limits)
            .map_err(|error| error.to_string())?;
        match pages.missing(&document).or_else(|| unquoted(&document, changes)) {
            Some(word) => Err(format!(
                "the word “{word:.QUOTED_CHARACTERS$}” or its mark is not on the pages, as when a \
                 text box is too small or a font is missing"
            )),
            None => Ok((bytes, pages)),
        }
    };
    Ok(pages.and_then(proved))
}

/// A word that a change to the body quotes, and that `document` lacks.
fn unquoted(document: &Document, changes: &[Change]) -> Option<String> {
    // Words are cut differently where marks meet, so only what is not a word there is searched for.
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric());
    let known: HashSet<&str> = words(document.text()).collect();
    let worded =
        changes.iter().filter(|change| change.story == NodeKind::Body && is_worded(change));
    let quoted = worded.flat_map(|change| Side::BOTH.map(|side| change.text(side)));
    let unknown: BTreeSet<&str> =
        quoted.flat_map(words).filter(|word| !known.contains(word)).collect();
    let letters = LazyCell::new(|| words(document.text()).collect::<String>());
    unknown.into_iter().find(|word| !letters.contains(word)).map(str::to_owned)
}

fn is_worded(change: &Change) -> bool {
    !matches!(change.kind, ChangeKind::Format | ChangeKind::Attribute)
        && !change.is_link_address()
        && Side::any(|side| change.text(side).contains(char::is_alphanumeric))
}

/// Whether the default for a PDF is the Word file's own layout. That has no place for the comments
/// and hidden text that were asked for, and cannot show a PDF's rows or its struck words.
pub(crate) fn is_default(redline: &Redline) -> bool {
    let quotes_private = redline.changes().iter().any(|change| {
        change.story.is_private()
            && change.old.iter().chain(&change.new).any(|quote| quote.withheld.is_none())
    });
    layout::IS_AVAILABLE && !quotes_private && Side::all(|side| redline.sources()[side].is_some())
}

/// Why the documents would take too long or too much memory to lay out.
fn excess(documents: [&Document; 2]) -> Option<&'static str> {
    if documents.iter().map(|own| own.nodes().len()).sum::<usize>() > MOST_NODES {
        return Some("it has too many paragraphs and cells");
    }
    documents.into_iter().find_map(overlong_word)
}

/// The cause to give, if a word is too long to lay out.
pub(crate) fn overlong_word(document: &Document) -> Option<&'static str> {
    let mut words = document.text().split(|c| c <= ' ' || is_unspaced(c));
    words.any(|word| word.len() > LONGEST_WORD).then_some("it has a word that is many lines long")
}

/// The blackline in the Word file's own layout, or else set anew with a warning.
pub(crate) fn blackline(
    redline: &Redline,
    password: Option<&str>,
    options: &OutputOptions,
) -> Result<Drawn, Error> {
    // No page shows comments or hidden text, and white words must not turn blue.
    let visible = OutputOptions { clean: true, ..options.clone() };
    // The Word redline's warnings are about Accept All and Reject All, which pages do not have.
    let file = match excess(Side::BOTH.map(|side| redline.document(side))) {
        Some(cause) => Ok(Err(cause)),
        None => flattened(redline, &visible, |tracking| tracking.for_layout()).map(Ok),
    };
    let pages = match file {
        Ok(Err(cause)) => Err(cause.to_owned()),
        Ok(Ok((file, _))) if file.has_built_equation => {
            Err("it has a fraction or a power, which would be set flat".to_owned())
        }
        // By character, the old and the new letters of a word stand among each other.
        Ok(Ok((file, _))) => {
            proved_pages(file, if options.by_character { &[] } else { redline.changes() })?
        }
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
        Err(error) => Err(error.to_string()),
    };
    options.monitor.check()?;
    let pages = match pages {
        Ok((_, pages)) => pages,
        Err(cause) => {
            let (bytes, mut warnings) = pdf::blackline(redline, password, options)?;
            let message =
                format!("the Word file could not be laid out, so its text was set anew: {cause}");
            warnings.push(Warning::of(WarningKind::PdfNotLaidOut, message));
            return Ok((bytes, warnings));
        }
    };
    let mut placed = redline.comparison.clone();
    placed.set_pages(|change| pages.page_of(change));
    let unmarked = unmarked(&placed);
    placed.warn(unmarked.as_slice());
    let (summary, mut warnings) = pdf::summary(&placed, options)?;
    let bookmarks = onediff_report::bookmarks(&placed, options.audience());
    let bytes =
        pages.finish(&summary, (bookmarks.0, &bookmarks.1), &options.for_marking(password))?;
    warnings.extend(unmarked);
    Ok((bytes, warnings))
}

/// A warning of the substantive changes that no page has a mark for, such as another chart's data.
fn unmarked(placed: &Comparison) -> Option<Warning> {
    let is_unmarked = |change: &&Change| {
        // The proof has found the marks of the body's words, if under the number of a change beside them.
        change.substantive
            && (!is_worded(change) || change.story.is_furniture())
            && !change.story.is_private()
            && change.old.iter().chain(&change.new).all(|quote| quote.page.is_none())
    };
    let mut changes = placed.changes().iter().filter(is_unmarked);
    let first = changes.next()?.id + 1;
    let message = match changes.count() {
        0 => format!("change {first} has no mark on the pages; see the list of changes"),
        more => format!(
            "change {first} and {more} more have no mark on the pages; see the list of changes"
        ),
    };
    Some(Warning::of(WarningKind::PdfUnmarked, message))
}
