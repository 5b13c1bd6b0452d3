//! Writes a contract out as nodes, and keeps the place of each sentence and of each slot in it.

use onediff_model::NodeKind;

use crate::contract::{Block, Contract, Role, Sentence, parts};
use crate::gold::{Node, Span};

/// A part of a sentence that an edit can fill otherwise, such as its amount.
pub(crate) struct Slot {
    pub name: &'static str,
    pub span: Span,
    pub value: String,
}

/// A sentence in its place.
pub(crate) struct Placed<'a> {
    pub sentence: &'a Sentence,
    pub block: &'a Block,
    pub span: Span,
    pub slots: Vec<Slot>,
}

pub(crate) struct Written<'a> {
    pub nodes: Vec<Node>,
    pub sentences: Vec<Placed<'a>>,
}

impl Written<'_> {
    /// The span of all of a node's text.
    pub fn whole(&self, node: usize) -> Span {
        Span { node, start: 0, end: self.nodes[node].text.chars().count() }
    }

    fn add_node(&mut self, kind: NodeKind, parent: Option<usize>) -> usize {
        self.nodes.push(Node {
            kind,
            parent,
            text: String::new(),
            label: String::new(),
            is_heading: false,
            bold: Vec::new(),
        });
        self.nodes.len() - 1
    }
}

pub(crate) fn write(contract: &Contract) -> Written<'_> {
    let labels = contract.labels();
    let mut written = Written { nodes: Vec::new(), sentences: Vec::new() };
    let mut table = None;
    let mut row = None;
    for (block, label) in contract.blocks.iter().zip(&labels) {
        let mut parent = None;
        if let Role::Cell(column) = block.role {
            let table = *table.get_or_insert_with(|| written.add_node(NodeKind::Table, None));
            if column == 0 {
                row = Some(written.add_node(NodeKind::Row, Some(table)));
            }
            parent = Some(written.add_node(NodeKind::Cell, row));
        }
        let kind = if label.is_empty() { NodeKind::Paragraph } else { NodeKind::ListItem };
        let id = written.add_node(kind, parent);
        let node = &mut written.nodes[id];
        node.label = label.clone();
        node.is_heading = matches!(block.role, Role::Title | Role::Heading);
        for sentence in &block.sentences {
            if !node.text.is_empty() {
                node.text += contract.language.space();
            }
            let start = node.text.chars().count();
            let mut slots = Vec::new();
            for (part, is_slot) in parts(sentence.phrasings[sentence.phrasing]) {
                if !is_slot {
                    node.text += part;
                    continue;
                }
                let (value, text) = filling(contract, &labels, sentence, part);
                let start = node.text.chars().count();
                node.text += &text;
                let span = Span { node: id, start, end: node.text.chars().count() };
                if sentence.bold == Some(part) {
                    node.bold.push([span.start, span.end]);
                }
                slots.push(Slot { name: part, span, value });
            }
            let span = Span { node: id, start, end: node.text.chars().count() };
            written.sentences.push(Placed { sentence, block, span, slots });
        }
    }
    written
}

/// The value of one of a sentence's slots, and its words.
fn filling(
    contract: &Contract,
    labels: &[String],
    sentence: &Sentence,
    slot: &'static str,
) -> (String, String) {
    let choices = contract.language.list(slot);
    if slot == "reference" {
        let target = contract.blocks.iter().position(|block| Some(block.id) == sentence.target);
        let number = &labels[target.unwrap_or(0)];
        return (number.clone(), choices[0].replace('#', number));
    }
    let choice = choices[*sentence.slots.get(slot).unwrap_or(&contract.term)];
    let (value, text) = choice.split_once('=').unwrap_or((choice, choice));
    (value.to_owned(), text.to_owned())
}
