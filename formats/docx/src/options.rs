use onediff_model::Side;
use serde::Deserialize;

/// What to do with the tracked changes that an input already has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Revisions {
    /// Reads the file as if they were accepted, with a notice.
    #[default]
    Accept,
    /// Reads the file as if they were rejected, with a notice.
    Reject,
    /// Fails with [`Error::HasRevisions`](crate::Error::HasRevisions).
    Refuse,
}

/// How the tracked changes are written.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RedlineOptions {
    /// The name that Word shows on each revision.
    pub author: String,
    /// When the revisions were made, as `2027-03-01T09:00:00Z`. Without it they carry no date.
    pub date: Option<String>,
    /// The file whose package the redline is written into, when both are Word files.
    pub host: Side,
    /// Whether comments, properties, hidden text and the like are removed, the host's too.
    pub clean: bool,

    /// Whether it will be settled and read again before anyone sees it.
    pub is_interim: bool,
}

impl Default for RedlineOptions {
    fn default() -> Self {
        RedlineOptions {
            author: "onediff".to_owned(),
            date: None,
            host: Side::New,
            clean: false,
            is_interim: false,
        }
    }
}
