//! What a change did, as a reader tells changes apart.

use onediff_model::{Change, ChangeKind, DetailKind, Pair, ValueType};

/// Finer than a [`ChangeKind`], which has one kind for a new label and for a new indent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Deleted,
    Inserted,
    Replaced,
    Moved,
    Renumbered,
    Split,
    Merged,
    Formatted,
    Changed,
}

impl Action {
    pub fn of(change: &Change) -> Action {
        match change.kind {
            ChangeKind::Insert => Action::Inserted,
            ChangeKind::Delete => Action::Deleted,
            ChangeKind::Move => Action::Moved,
            ChangeKind::Split => Action::Split,
            ChangeKind::Merge => Action::Merged,
            _ if change.detail_kind == Some(DetailKind::Place) => Action::Moved,
            ChangeKind::Format | ChangeKind::Attribute if change.substantive => Action::Changed,
            _ if is_look(change) => Action::Formatted,
            _ if change.value_type == Some(ValueType::Numbering) => Action::Renumbered,
            ChangeKind::Replace => Action::Replaced,
            _ => Action::Changed,
        }
    }
}

/// Whether a change is of formatting alone.
pub(crate) fn is_look(change: &Change) -> bool {
    !change.substantive && keeps_words(change)
}

/// Whether a change deletes or inserts words that stand in the text.
pub(crate) fn is_worded(change: &Change) -> bool {
    matches!(change.kind, ChangeKind::Insert | ChangeKind::Delete | ChangeKind::Replace)
        && !change.is_link_address()
}

/// Whether both versions have the words that a change quotes, so that its detail says what it is.
pub(crate) fn keeps_words(change: &Change) -> bool {
    change.kind == ChangeKind::Format
        || change.kind == ChangeKind::Attribute
            && change.value_type.is_none()
            && change.spans != Pair::default()
}
