//! What a PDF says of itself that is no longer true once it is marked: its signatures, and the
//! standards it meets.

use hayro_syntax::Pdf;
use hayro_syntax::object::{Array, Dict, Stream};
use lopdf::dictionary;
use onediff_model::{Limits, Warning, WarningKind};

use super::file::Output;
use crate::extract::{catalog, check_stream, name_is};

/// The namespace by which XMP claims each standard. Marks use transparency and fonts that are not
/// embedded, and have no tags, which these forbid.
const STANDARDS: [(&str, &str); 3] = [
    ("http://www.aiim.org/pdfa/ns/id/", "PDF/A"),
    ("http://www.aiim.org/pdfua/ns/id/", "PDF/UA"),
    ("http://www.npes.org/pdfx/ns/id/", "PDF/X"),
];

/// More fields than any form has; a list of fields may lead in a circle.
const MOST_FIELDS: usize = 100_000;

/// Says that marking breaks a certification (ISO 32000-1, 12.8.2.2) or follows a signature.
pub(super) fn broken_signature(pdf: &Pdf) -> Option<Warning> {
    let is_certified =
        catalog(pdf).get::<Dict<'_>>("Perms").is_some_and(|rights| rights.contains_key("DocMDP"));
    let message = match (is_certified, is_signed(pdf)) {
        (true, _) => {
            "the PDF is certified, and the marks break its certification; keep the original as \
             the signed copy"
        }
        (_, true) => {
            "the PDF is signed, and viewers will say that the marked copy was changed after \
             signing; keep the original as the signed copy"
        }
        _ => return None,
    };
    Some(Warning::of(WarningKind::PdfSignature, message))
}

fn is_signed(pdf: &Pdf) -> bool {
    fn children<'p>(parent: &Dict<'p>, key: &str) -> Vec<Dict<'p>> {
        parent.get::<Array<'_>>(key).map(|items| items.iter().collect()).unwrap_or_default()
    }
    let mut waiting = children(&catalog(pdf).get("AcroForm").unwrap_or_default(), "Fields");
    for _ in 0..MOST_FIELDS {
        let Some(field) = waiting.pop() else { break };
        let is_signature = name_is(&field, "FT", "Sig");
        if is_signature && field.get::<Dict<'_>>("V").is_some() {
            return true;
        }
        waiting.extend(children(&field, "Kids"));
    }
    false
}

/// Takes the claims of conformance out of the output's metadata, and says which there were.
pub(super) fn withdraw_conformance(
    pdf: &Pdf,
    limits: &Limits,
    output: &mut Output<'_>,
) -> Option<Warning> {
    let metadata = catalog(pdf).get::<Stream<'_>>("Metadata")?;
    check_stream(&metadata, limits).ok()?;
    let mut xmp = String::from_utf8_lossy(&metadata.decoded_data().ok()?).into_owned();
    let mut claimed = Vec::new();
    for (namespace, standard) in STANDARDS {
        let length = xmp.len();
        for prefix in prefixes_of(&xmp, namespace) {
            xmp = without_properties(&xmp, &prefix);
        }
        claimed.extend((xmp.len() < length).then_some(standard));
    }
    if claimed.is_empty() {
        return None;
    }
    let mut root = output.dictionary(output.catalog);
    if let Ok(id) =
        root.get(b"Metadata").map(|entry| entry.as_reference().unwrap_or_else(|_| output.reserve()))
    {
        output.set(
            id,
            lopdf::Stream::new(
                dictionary! { "Type" => "Metadata", "Subtype" => "XML" },
                xmp.into(),
            ),
        );
        root.set("Metadata", id);
        output.set(output.catalog, root);
    }
    let message = format!(
        "the marks do not meet {}, so the marked PDF no longer claims to; archive the original",
        claimed.join(" or ")
    );
    Some(Warning::of(WarningKind::PdfConformance, message))
}

/// The prefixes that are declared for a namespace, as in `xmlns:pdfaid="…"`.
fn prefixes_of(xmp: &str, namespace: &str) -> Vec<String> {
    let prefix = |(at, _): (usize, &str)| {
        let declaration =
            xmp[..at].strip_suffix(['"', '\''])?.trim_end().strip_suffix('=')?.trim_end();
        let (_, name) = declaration.rsplit_once(char::is_whitespace)?;
        name.strip_prefix("xmlns:").map(str::to_owned)
    };
    xmp.match_indices(namespace).filter_map(prefix).collect()
}

/// XMP without the simple properties of one prefix, which are `<p:part>1</p:part>` or `p:part="1"`.
fn without_properties(xmp: &str, prefix: &str) -> String {
    let mut out = String::with_capacity(xmp.len());
    let mut rest = xmp;
    while let Some((before, after)) = rest.split_once(&format!("{prefix}:")) {
        let (kept, next) = match before.strip_suffix('<') {
            Some(before) => {
                (before, after.split_once("</").and_then(|(_, end)| end.split_once('>')))
            }
            None if before.ends_with(char::is_whitespace) => (
                before,
                after.split_once(['"', '\'']).and_then(|(_, value)| value.split_once(['"', '\''])),
            ),
            None => (&rest[..rest.len() - after.len()], Some(("", after))),
        };
        out.push_str(kept);
        rest = next.map_or("", |(_, after)| after);
    }
    out + rest
}
