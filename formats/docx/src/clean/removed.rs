//! The count of what cleaning took out.

use std::fmt;

/// What was removed from a Word file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removed {
    /// Tracked changes, which were accepted.
    pub tracked_changes: usize,
    /// Comments, and replies to them.
    pub comments: usize,
    /// Properties such as the author and title, document variables, and the metadata of pictures.
    pub properties: usize,
    /// Passages of hidden, white or blacked-out text, and notes, headers and building blocks that
    /// no page shows.
    pub hidden_passages: usize,
    /// The ids by which Word tells which editing session made a paragraph or run.
    pub session_ids: usize,
    /// Bookmarks that nothing points at.
    pub bookmarks: usize,
    /// Parts and values of custom XML that no content control shows.
    pub custom_xml: usize,
}

/// Such as `2 comments, 1 bookmark`, or `nothing`.
impl fmt::Display for Removed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds = [
            (self.tracked_changes, "tracked change (accepted)", "tracked changes (accepted)"),
            (self.comments, "comment", "comments"),
            (self.properties, "property", "properties"),
            (self.hidden_passages, "hidden passage", "hidden passages"),
            (self.session_ids, "revision-session id", "revision-session ids"),
            (self.bookmarks, "unused bookmark", "unused bookmarks"),
            (self.custom_xml, "item of custom XML", "items of custom XML"),
        ];
        let present = kinds.into_iter().filter(|(count, ..)| *count > 0);
        let parts: Vec<String> = present
            .map(|(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
            .collect();
        if parts.is_empty() { f.write_str("nothing") } else { f.write_str(&parts.join(", ")) }
    }
}
