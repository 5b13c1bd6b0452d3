//! Chooses among the equal places of a hunk, as GNU diff and git do.
//!
//! Inserting `b a` after the `a` of `a c` is the same as inserting `a b` before it. A run of
//! changed tokens goes as far down as it can, joining the runs that it meets, and then back up to
//! face a run on the other side if it can.

use std::ops::Range;

use crate::marks::Marks;

/// The changed tokens between two shared ones; it may be empty.
struct Group(Range<usize>);

impl Group {
    fn starting(flags: &[bool], start: usize) -> Group {
        Group(start..start + flags[start..].iter().take_while(|&&flag| flag).count())
    }

    fn ending(flags: &[bool], end: usize) -> Group {
        Group(end - flags[..end].iter().rev().take_while(|&&flag| flag).count()..end)
    }

    fn slide_up(&mut self, tokens: &[u32], flags: &mut [bool]) -> bool {
        let Range { start, end } = self.0;
        let can = start > 0 && tokens[start - 1] == tokens[end - 1];
        if can {
            (flags[start - 1], flags[end - 1]) = (true, false);
            self.0 = Group::ending(flags, start - 1).0.start..end - 1;
        }
        can
    }

    fn slide_down(&mut self, tokens: &[u32], flags: &mut [bool]) -> bool {
        let Range { start, end } = self.0;
        let can = end < tokens.len() && tokens[start] == tokens[end];
        if can {
            (flags[start], flags[end]) = (false, true);
            self.0 = start + 1..Group::starting(flags, end + 1).0.end;
        }
        can
    }
}

fn settle(tokens: &[u32], flags: &mut [bool], opposite: &[bool]) {
    let (mut own, mut facing) = (Group::starting(flags, 0), Group::starting(opposite, 0));
    loop {
        while !own.0.is_empty() {
            let size = own.0.len();
            while own.slide_up(tokens, flags) {
                facing = Group::ending(opposite, facing.0.start - 1);
            }
            let mut can_face = !facing.0.is_empty();
            while own.slide_down(tokens, flags) {
                facing = Group::starting(opposite, facing.0.end + 1);
                can_face |= !facing.0.is_empty();
            }
            if own.0.len() == size {
                while can_face && facing.0.is_empty() && own.slide_up(tokens, flags) {
                    facing = Group::ending(opposite, facing.0.start - 1);
                }
                break;
            }
        }
        if own.0.end == tokens.len() {
            return;
        }
        (own, facing) =
            (Group::starting(flags, own.0.end + 1), Group::starting(opposite, facing.0.end + 1));
    }
}

impl Marks<'_> {
    pub(crate) fn settle(&mut self) {
        settle(self.old, &mut self.removed, &self.added);
        settle(self.new, &mut self.added, &self.removed);
    }
}
