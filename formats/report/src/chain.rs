//! A chain as one web page or PDF: the versions, what came and went, each clause's timeline, and the net
//! redline.

use std::collections::{HashMap, HashSet};

use onediff_compare::{Chain, ReversalKind, StepChange, ValueHistory};
use onediff_model::{Change, Finding, FindingKind, HouseStyle, NodeId, NodeKind, OBJECT, Span};

use crate::authors::sign;
use crate::blackline::blackline;
use crate::digest::Digest;
use crate::english::{self, chain as words, finding_name, group_line, place};
use crate::excerpt::Extent;
use crate::quoting::opening;
use crate::sheet::{Block, Mark, Row, Run};
use crate::summary::{LONGEST_NAME, clause, list, plain, row};
use crate::{Audience, Layout};

/// A timeline quotes at most this many characters of each side of a change.
const QUOTED: usize = 600;
/// From this many bytes, the words of a reversal are shown without their neighbours.
const SELF_EVIDENT: usize = 40;
/// A change among enough of its neighbours to tell the sentence.
const EXCERPT: Extent = Extent { around: 60, own: QUOTED };
/// The columns of a list whose rows have a name and a text, as shares of its width.
const NAME_AND_TEXT: [f32; 2] = [0.25, 0.75];
/// The same for a reversal: its place, its words, and the versions in which they came and went.
const REVERSAL_COLUMNS: [f32; 3] = [0.25, 0.5, 0.25];

pub(crate) struct Page<'a> {
    chain: &'a Chain,
    net: Digest<'a>,
    steps: Vec<Digest<'a>>,
    /// The net change that each step's change is part of, if it lasted.
    lasting: HashMap<StepChange, usize>,
}

/// The chain as one web page.
pub fn chain_html(chain: &Chain, layout: Layout, audience: Audience, style: &HouseStyle) -> String {
    // The steps are named after files, and what came and went between them is our own history.
    if audience == Audience::Them {
        return crate::html(chain.net(), layout, audience, style);
    }
    let mut page = Page::new(chain);
    page.net.style = style.clone();
    let placed = |change: &Change| format!("{} · {}", place(change), page.credit(change));
    crate::html::page(
        &page.net,
        layout,
        audience,
        crate::html::Body::of_text(page.parts(layout)),
        placed,
    )
}

fn aside(text: &str) -> Run {
    Run::new(text, Mark::Aside)
}

/// A list without rows gets no heading.
fn add_section(blocks: &mut Vec<Block>, title: &str, widths: &[f32], rows: Vec<Row>) {
    if !rows.is_empty() {
        blocks.extend([Block::heading(1, title), list(widths, &[], rows.into_iter())]);
    }
}

impl<'a> Page<'a> {
    pub fn new(chain: &'a Chain) -> Self {
        let changes = chain.net().changes().iter();
        let lasting =
            changes.flat_map(|net| chain.made_by(net).iter().map(|&own| (own, net.id))).collect();
        let steps = chain.steps().iter().map(Digest::new).collect();
        Page { chain, net: Digest::new(chain.net()), steps, lasting }
    }

    /// The summary, the timelines, and the net redline with the versions that brought each change.
    pub fn parts(&self, layout: Layout) -> [Vec<Block>; 3] {
        let net = self.chain.net();
        let mut text = blackline(net, layout, Audience::Us);
        sign(&mut text, net.changes(), &|change| Some(self.credit(change)), &mut HashSet::new());
        [self.summary(), self.timelines(), text]
    }

    fn name(&self, version: usize) -> &str {
        &self.chain.versions()[version]
    }

    /// The versions that brought a net change.
    fn credit(&self, change: &Change) -> String {
        let mut versions: Vec<usize> =
            self.chain.made_by(change).iter().map(|own| own.version).collect();
        versions.push(self.chain.version_of(change));
        versions.dedup();
        versions.into_iter().map(|version| self.name(version)).collect::<Vec<_>>().join(", ")
    }

    fn summary(&self) -> Vec<Block> {
        let chain = self.chain;
        let version = |version: usize| {
            let counts =
                version.checked_sub(1).map_or(String::new(), |step| self.steps[step].counts());
            let file = chain.document(version).origin().map_or("", |origin| &origin.name);
            row(None, [vec![Run::bold(self.name(version))], vec![aside(file)], plain(&counts)])
        };
        let mut blocks = vec![
            Block::heading(0, words::TITLE),
            list(&[0.25, 0.35, 0.4], &[], (0..chain.versions().len()).map(version)),
            Block::text(vec![
                Run::bold(&words::net_counts(&self.net.counts())),
                Run::plain(words::VERIFIED),
            ]),
        ];
        let warnings = chain.warnings().iter().map(|warning| row(None, [plain(&warning.message)]));
        let values = chain.values().iter().map(|history| self.value(history));
        let restored = self.reversals(ReversalKind::Restored, Mark::Inserted);
        let withdrawn = self.reversals(ReversalKind::Withdrawn, Mark::Deleted);
        add_section(&mut blocks, english::WARNINGS, &[1.0], warnings.collect());
        add_section(&mut blocks, english::TO_CHECK, &NAME_AND_TEXT, self.findings());
        add_section(&mut blocks, words::RESTORED, &REVERSAL_COLUMNS, restored);
        add_section(&mut blocks, words::WITHDRAWN, &REVERSAL_COLUMNS, withdrawn);
        add_section(&mut blocks, english::KEY_TERMS, &NAME_AND_TEXT, values.collect());
        add_section(&mut blocks, english::GROUPS, &NAME_AND_TEXT, self.groups());
        blocks
    }

    fn excerpt(&self, id: StepChange) -> Vec<Run> {
        self.steps[id.version - 1].in_context(self.chain.change(id), EXCERPT)
    }

    fn reversals(&self, kind: ReversalKind, mark: Mark) -> Vec<Row> {
        let mut rows = Vec::new();
        for reversal in self.chain.reversals().iter().filter(|reversal| reversal.kind == kind) {
            let text = reversal.text.replace('\n', " ¶ ").replace(OBJECT, words::OBJECT);
            // A few words say little by themselves.
            let quote = if text.len() < SELF_EVIDENT {
                self.excerpt(reversal.undone)
            } else {
                vec![Run::new(&opening(&text, QUOTED), mark)]
            };
            let place = clause(self.chain.change(reversal.undone));
            let link = self.lasting.get(&reversal.undone).copied();
            rows.push(row(link, [place, quote, plain(&self.chain.course(reversal))]));
        }
        rows
    }

    /// The renumberings and renames of each step.
    fn groups(&self) -> Vec<Row> {
        let mut rows = Vec::new();
        for (step, version) in self.chain.steps().iter().zip(1..) {
            for group in step.groups() {
                rows.push(row(None, [plain(self.name(version)), plain(&group_line(group))]));
            }
        }
        rows
    }

    /// What is broken in the end, and what each step did without tracking it.
    fn findings(&self) -> Vec<Row> {
        let line = |link: Option<usize>, title: &str, text: &str| {
            row(link, [vec![Run::bold(title)], plain(text)])
        };
        let is_untracked = |finding: &&Finding| finding.kind == FindingKind::UntrackedChange;
        let broken = self.chain.net().findings().iter().filter(|finding| !is_untracked(finding));
        let mut rows: Vec<Row> = broken
            .map(|own| line(own.changes.first().copied(), &finding_name(own.kind), &own.message))
            .collect();
        for (step, version) in self.steps.iter().zip(1..) {
            let title = words::untracked_in(self.name(version));
            let findings = step.comparison.findings().iter().filter(is_untracked);
            rows.extend(findings.map(|finding| line(None, &title, &finding.message)));
        }
        rows
    }

    fn value(&self, history: &ValueHistory) -> Row {
        let mut runs = Vec::new();
        for (index, state) in history.states.iter().enumerate() {
            let text = state.text.as_deref().unwrap_or(words::REMOVED);
            let shown =
                if index + 1 == history.states.len() { Run::bold(text) } else { Run::plain(text) };
            if index > 0 {
                runs.push(Run::plain(" → "));
            }
            runs.extend([shown, Run::new(self.name(state.version), Mark::Credit)]);
        }
        let last = history.last_change();
        let mut place = clause(self.chain.change(last));
        // Outside any clause, a value is known by the words that its row or paragraph opens with.
        if place.iter().all(|run| run.text.is_empty()) {
            let document = self.chain.document(last.version);
            let block = document.block_at(self.chain.change(last).spans.new.start);
            let is_row = |id: &NodeId| document.node(*id).kind == NodeKind::Row;
            let around = block.map(|block| document.ancestors(block).find(is_row).unwrap_or(block));
            let first = around
                .and_then(|node| document.blocks_in(document.node(node).span.clone()).first());
            place.extend(first.map(|&first| {
                // A paragraph may have thousands of values, so it is not quoted whole for each.
                let Span { start, end } = document.node(first).text;
                let cut = start + (LONGEST_NAME + 1) * char::MAX_LEN_UTF8;
                let end = document.text().ceil_char_boundary(cut.min(end));
                aside(&opening(&document.quote(start..end), LONGEST_NAME))
            }));
        }
        row(self.lasting.get(&last).copied(), [place, runs])
    }

    fn timelines(&self) -> Vec<Block> {
        if self.chain.timelines().is_empty() {
            return Vec::new();
        }
        let mut blocks = vec![Block::heading(0, words::TIMELINES)];
        for timeline in self.chain.timelines() {
            let story =
                (timeline.story != NodeKind::Body).then(|| format!("{}:", timeline.story.name()));
            let name = Some(timeline.heading.as_ref().unwrap_or(&timeline.opening));
            let gone =
                self.chain.versions().get(timeline.version + 1).map(|name| words::removed_by(name));
            let title = [story.as_ref(), timeline.clause.as_ref(), name, gone.as_ref()];
            let title: Vec<&str> = title.into_iter().flatten().map(String::as_str).collect();
            let steps = timeline.changes.chunk_by(|a, b| a.version == b.version);
            let lines = steps.flat_map(|step| step.iter().enumerate()).map(|(index, &own)| {
                let name = Run::bold(if index == 0 { self.name(own.version) } else { "" });
                row(self.lasting.get(&own).copied(), [vec![name], self.excerpt(own)])
            });
            blocks.extend([Block::heading(2, &title.join(" ")), list(&[0.18, 0.82], &[], lines)]);
        }
        blocks
    }
}
