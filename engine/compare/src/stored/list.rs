//! A comparison as the change list stores it.

use std::borrow::Cow;
use std::sync::Arc;

use onediff_model::{
    Category, Change, ChangeKind, Comment, DetailKind, Finding, Group, LedgerLine, LeftOut, NodeId,
    NodeKind, Pair, Quote, Side, Signal, Span, Value, ValueType, Verification, Warning,
};
use serde::{Deserialize, Serialize};

use super::document::{StoredDocument, WithheldNumbers};
use super::error::{StoredError, malformed};
use super::places::{Place, Places};
use crate::comparison::Comparison;
use crate::script::{Edit, Move, Owner, Passage, Script, Step};
use crate::{completeness, keys, verify};

const SCHEMA: &str = "onediff.comparison/1";

/// That of the list without the documents.
pub(super) const BRIEF_SCHEMA: &str = "onediff.changes/1";

/// The differences between two versions of a document.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct Stored<'a> {
    schema: Cow<'a, str>,
    verification: Verification,
    changes: Vec<StoredChange<'a>>,
    groups: Cow<'a, [Group]>,
    findings: Cow<'a, [Finding]>,
    ledger: Cow<'a, [LedgerLine]>,
    warnings: Cow<'a, [Warning]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left_out: Vec<LeftOut>,
    /// A walk over both trees, with every difference in its place.
    steps: Vec<StoredStep>,
    moves: Vec<StoredMove>,
    documents: Pair<StoredDocument<'a>>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredChange<'a> {
    id: usize,
    #[serde(default)]
    key: Cow<'a, str>,
    kind: ChangeKind,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    value_type: Option<ValueType>,
    substantive: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    obligation: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    signals: Vec<Signal>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    subject: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    uncertain: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    old: Option<Cow<'a, Quote>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    new: Option<Cow<'a, Quote>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    detail: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    author: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    date: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    co_authors: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    comments: Vec<Comment>,
    story: NodeKind,
    spans: Pair<Place>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum StoredStep {
    Enter(Pair<Option<NodeId>>),
    Passage(StoredPassage),
    Leave,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredPassage {
    old: Place,
    new: Place,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<StoredEdit>,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredEdit {
    old: Place,
    new: Place,
    owner: Owner,
}

#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
struct StoredMove {
    passage: StoredPassage,
    change: Option<usize>,
}

pub(super) fn json_line(value: &impl Serialize) -> Vec<u8> {
    let mut json = serde_json::to_vec(value).expect("plain data with string keys is valid JSON");
    json.push(b'\n');
    json
}

impl Comparison {
    /// The change list as JSON, with both documents.
    pub fn to_json(&self) -> Vec<u8> {
        let places = Pair::from_fn(|side| Places::new(self.document(side)));
        let place = |spans: &Pair<Span>| Pair::from_fn(|side| places[side].place(&spans[side]));
        let passage = |passage: &Passage| {
            let edit = |edit: &Edit| {
                let Pair { old, new } = place(&edit.spans);
                StoredEdit { old, new, owner: edit.owner }
            };
            let Pair { old, new } = place(&passage.spans);
            StoredPassage { old, new, edits: passage.edits.iter().map(edit).collect() }
        };
        let changes = self.changes.iter().map(|change| StoredChange {
            id: change.id,
            kind: change.kind,
            value_type: change.value_type,
            substantive: change.substantive,
            obligation: change.obligation,
            signals: change.signals.clone(),
            subject: change.subject.as_deref().map(Cow::Borrowed),
            uncertain: change.uncertain,
            old: change.old.as_ref().map(Cow::Borrowed),
            new: change.new.as_ref().map(Cow::Borrowed),
            detail: change.detail.as_deref().map(Cow::Borrowed),
            key: change.key.as_str().into(),
            author: change.author.clone(),
            date: change.date.clone(),
            co_authors: change.co_authors.clone(),
            comments: change.comments.clone(),
            story: change.story,
            spans: place(&change.spans),
        });
        let steps = self.script.steps.iter().map(|step| match step {
            Step::Enter(nodes) => StoredStep::Enter(*nodes),
            Step::Passage(found) => StoredStep::Passage(passage(found)),
            Step::Leave => StoredStep::Leave,
        });
        let moves = self.script.moves.iter();
        let numbers = WithheldNumbers::new(Pair::from_fn(|side| self.document(side)));
        let stored = Stored {
            schema: SCHEMA.into(),
            verification: self.verification,
            changes: changes.collect(),
            groups: self.groups().into(),
            findings: self.findings().into(),
            ledger: self.ledger().into(),
            warnings: self.warnings().into(),
            left_out: self.left_out.clone(),
            steps: steps.collect(),
            moves: moves
                .map(|found| StoredMove { passage: passage(&found.passage), change: found.change })
                .collect(),
            documents: Pair::from_fn(|side| {
                StoredDocument::new(self.document(side), &places[side], &numbers)
            }),
        };
        json_line(&stored)
    }

    /// Reads a change list back, and verifies it again against the documents that it holds.
    #[doc(hidden)]
    pub fn from_json(json: &[u8]) -> Result<Comparison, StoredError> {
        #[derive(Deserialize)]
        struct Heading {
            schema: String,
            #[serde(default)]
            verification: serde_json::Value,
        }

        let Heading { schema, verification } =
            serde_json::from_slice(json).map_err(StoredError::Unparsed)?;
        if schema == BRIEF_SCHEMA {
            return Err(malformed("it was written without its documents"));
        } else if schema != SCHEMA {
            return Err(StoredError::UnknownSchema(schema));
        }
        let comparison = serde_json::from_slice::<Stored>(json)
            .map_err(StoredError::Unparsed)?
            .restore(verification.get("complete").is_some())?;
        check_ids(&comparison)?;
        verify::replay(
            Pair::from_fn(|side| comparison.document(side)),
            &comparison.script,
            &comparison.changes,
        )
        .map_err(|flaw| StoredError::Unverified(flaw.to_string()))?;
        Ok(comparison)
    }
}

impl Stored<'_> {
    fn restore(self, says_complete: bool) -> Result<Comparison, StoredError> {
        let documents = Pair::new(self.documents.old.restore()?, self.documents.new.restore()?);
        // The first release did not record whether a comparison was complete.
        let mut verification = self.verification;
        if !says_complete {
            verification.complete = !self.warnings.iter().any(Warning::is_gap)
                || completeness::are_one_file(documents.as_ref());
        }
        let places = documents.as_ref().map(Places::new);
        let spans =
            |old: Place, new: Place| Ok(Pair::new(places.old.span(old)?, places.new.span(new)?));
        let passage = |passage: StoredPassage| {
            let edit = |edit: StoredEdit| {
                Ok(Edit { spans: spans(edit.old, edit.new)?, owner: edit.owner })
            };
            let edits = passage.edits.into_iter().map(edit).collect::<Result<_, StoredError>>()?;
            Ok::<_, StoredError>(Passage { spans: spans(passage.old, passage.new)?, edits })
        };
        let steps = self.steps.into_iter().map(|step| match step {
            StoredStep::Enter(nodes) => Ok(Step::Enter(nodes)),
            StoredStep::Passage(found) => passage(found).map(Step::Passage),
            StoredStep::Leave => Ok(Step::Leave),
        });
        let moves = self
            .moves
            .into_iter()
            .map(|found| Ok(Move { passage: passage(found.passage)?, change: found.change }));
        let changes = self.changes.into_iter().map(|change| {
            let spans = spans(change.spans.old, change.spans.new)?;
            Ok(change.restore(spans))
        });
        let mut changes: Vec<Change> = changes.collect::<Result<_, StoredError>>()?;
        keys::set_keys(&mut changes);
        Ok(Comparison {
            script: Script {
                steps: steps.collect::<Result<_, StoredError>>()?,
                moves: moves.collect::<Result<_, StoredError>>()?,
            },
            changes,
            left_out: self.left_out,
            whole: None,
            makers: None,
            excerpt: None,
            decided: None,
            groups: self.groups.into_owned(),
            findings: self.findings.into_owned(),
            ledger: self.ledger.into_owned(),
            warnings: self.warnings.into_owned(),
            verification,
            documents: documents.map(Arc::new),
        })
    }
}

impl StoredChange<'_> {
    /// The list holds values and details as text alone, so their typed forms are read back here.
    fn restore(self, spans: Pair<Span>) -> Change {
        let mut change = Change::new(self.id, self.kind, self.story, spans);
        change.value_type = self.value_type;
        change.substantive = self.substantive;
        change.obligation = self.obligation;
        change.signals = self.signals;
        change.subject = self.subject.map(Cow::into_owned);
        change.uncertain = self.uncertain;
        change.author = self.author;
        change.date = self.date;
        change.co_authors = self.co_authors;
        change.comments = self.comments;
        change.old = self.old.map(Cow::into_owned);
        change.new = self.new.map(Cow::into_owned);
        for quote in [&mut change.old, &mut change.new].into_iter().flatten() {
            let stored = self.value_type.zip(quote.value.as_deref());
            quote.typed_value =
                stored.and_then(|(value_type, text)| Value::parse(value_type, text));
        }
        if let Some(detail) = self.detail {
            change.set_detail(detail_kind(self.kind, &detail), detail);
        }
        change
    }
}

/// These spellings are part of the stored format, whatever later releases write.
fn detail_kind(kind: ChangeKind, detail: &str) -> DetailKind {
    use NodeKind::{Body, Cell, ListItem, Paragraph, Row, Table};
    let category =
        Category::ALL.iter().find(|category| category.name().replace('-', " ") == detail);
    match (kind, detail) {
        (ChangeKind::Format, _) if detail.starts_with("line through ") => DetailKind::LineThrough,
        (ChangeKind::Format, _) => DetailKind::Formatting,
        (ChangeKind::Attribute, _)
            if [" moved", "moved from ", "now under ", "now on ", " of one section"]
                .iter()
                .any(|words| detail.contains(words)) =>
        {
            DetailKind::Place
        }
        (_, "printed backwards in one version") => DetailKind::Direction,
        (ChangeKind::Attribute, _) if detail.starts_with("file property ") => {
            DetailKind::FileProperty
        }
        (ChangeKind::Attribute, _) => {
            let mut kinds = [Paragraph, ListItem, Table, Row, Cell].into_iter();
            DetailKind::Attributes(
                kinds.find(|kind| detail.starts_with(kind.name())).unwrap_or(Body),
            )
        }
        (_, "link address") => DetailKind::LinkAddress,
        (_, "the words beside it changed too") => DetailKind::OtherBasis,
        (_, "capitals added" | "capitals removed") => DetailKind::Capitals,
        (_, "as in another section") => DetailKind::RepeatedRunningLine,
        _ => category.map_or(DetailKind::Objects, |category| DetailKind::Minor(*category)),
    }
}

/// Writers index by these ids without looking.
fn check_ids(comparison: &Comparison) -> Result<(), StoredError> {
    let Comparison { changes, groups, findings, script, .. } = comparison;
    let cited = groups
        .iter()
        .map(|group| &group.changes)
        .chain(findings.iter().map(|finding| &finding.changes));
    if changes.iter().enumerate().any(|(at, change)| change.id != at)
        || cited.flatten().any(|&id| id >= changes.len())
    {
        return Err(malformed("a change's id is wrong"));
    }
    let mut edits = script.all_passages().flat_map(|passage| &passage.edits);
    if comparison.left_out.is_empty() && edits.any(|edit| edit.owner == Owner::LeftOut) {
        return Err(malformed("it leaves something out, and does not say so"));
    }
    let is_node = |side: Side, id: Option<NodeId>| {
        id.is_none_or(|id| id.index() < comparison.document(side).nodes().len())
    };
    let depth = script.steps.iter().try_fold(0usize, |depth, step| match step {
        Step::Enter(nodes) => {
            let is_sound =
                nodes.old.or(nodes.new).is_some() && Side::all(|side| is_node(side, nodes[side]));
            is_sound.then_some(depth + 1)
        }
        Step::Passage(_) => (depth > 0).then_some(depth),
        Step::Leave => depth.checked_sub(1),
    });
    (depth == Some(0))
        .then_some(())
        .ok_or_else(|| malformed("the steps do not follow the documents"))
}

#[test]
fn the_published_schema_is_that_of_these_types() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/change-list.schema.json");
    let mut schema = schemars::schema_for!(Stored);
    schema.insert("title".into(), SCHEMA.into());
    let schema = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, &schema).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == schema, "run the tests with UPDATE_SCHEMA=1");
}
