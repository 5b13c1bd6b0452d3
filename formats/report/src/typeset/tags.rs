//! The structure of a typeset PDF, by which a screen reader follows it.
//!
//! A long table has hundreds of thousands of elements, so they are kept in a smaller form than
//! krilla's until the pages are drawn.

use std::num::NonZeroU16;
use std::ops::Range;

use krilla::tagging::{Identifier, Node, TableHeaderScope, Tag, TagGroup, TagKind};

/// PDF has six levels of headings (ISO 32000-1, 14.8.4.3.2).
const DEEPEST_HEADING: u8 = 5;

pub(super) enum Role {
    Section,
    Division,
    Paragraph,
    /// Its depth from 0, and its title.
    Heading(u8, Box<str>),
    Table,
    Row,
    HeaderCell,
    Cell,
}

pub(super) enum Tagged {
    Group(Role, Vec<Tagged>),
    /// Positions among a galley's lines.
    Lines(Role, Range<usize>),
}

impl Role {
    fn tag(self) -> TagKind {
        match self {
            Role::Section => Tag::Section.into(),
            Role::Division => Tag::Div.into(),
            Role::Paragraph => Tag::P.into(),
            Role::Heading(depth, title) => {
                let level = NonZeroU16::MIN.saturating_add(depth.min(DEEPEST_HEADING).into());
                Tag::Hn(level, Some(title.into())).into()
            }
            Role::Table => Tag::Table.into(),
            Role::Row => Tag::TR.into(),
            Role::HeaderCell => Tag::TH(TableHeaderScope::Column).into(),
            Role::Cell => Tag::TD.into(),
        }
    }
}

impl Tagged {
    /// A cell of one paragraph holds its lines itself.
    pub fn cell(role: Role, blocks: Vec<Tagged>) -> Tagged {
        match &blocks[..] {
            [Tagged::Lines(Role::Paragraph, lines)] => Tagged::Lines(role, lines.clone()),
            _ => Tagged::Group(role, blocks),
        }
    }

    /// `identifiers` has that of each line that was drawn.
    pub fn into_node(self, identifiers: &[Option<Identifier>]) -> Node {
        let (role, mut children): (_, Vec<Node>) = match self {
            Tagged::Lines(role, lines) => {
                (role, identifiers[lines].iter().flatten().map(|&line| line.into()).collect())
            }
            Tagged::Group(role, members) => {
                (role, members.into_iter().map(|member| member.into_node(identifiers)).collect())
            }
        };
        children.shrink_to_fit();
        TagGroup::with_children(role.tag(), children).into()
    }
}
