//! Gives labels that a page prints cells of their own. Without a rule between them, the number of a
//! row looks like the label of the words beside it.

use super::{Document, MARK, Node, NodeId, NodeKind, Span};

/// The labels that are the numbers of rows.
#[doc(hidden)]
#[derive(Default)]
pub struct RowNumbers {
    /// The cells whose first block has such a label, in order.
    pub cells: Vec<NodeId>,
    /// The tables that were read as paragraphs, in order. Each row is its blocks, of which the
    /// first has such a label.
    pub tables: Vec<Vec<Vec<NodeId>>>,
}

impl Document {
    /// Whether a node has a typed label, and a space after it that can become a paragraph's mark.
    #[doc(hidden)]
    pub fn can_part_label(&self, block: NodeId) -> bool {
        let Node { label, text, label_is_generated, .. } = self.node(block);
        !label.is_empty()
            && !label_is_generated
            && self.text[label.end..text.start].ends_with([' ', '\t'])
    }

    /// A copy in which each of the `numbers` is a cell before its words. Offsets stay the same.
    /// [`can_part_label`](Self::can_part_label) must hold for each.
    #[doc(hidden)]
    pub fn with_number_cells(&self, numbers: &RowNumbers) -> Document {
        let mut tree = Tree { old: self, numbers, copy: self.clone(), ids: Vec::new() };
        tree.copy.nodes.clear();
        self.stories.iter().for_each(|story| tree.add_node(story.root, None));
        let Tree { mut copy, ids, .. } = tree;
        for story in &mut copy.stories {
            let ends = story.slots.iter_mut().filter_map(|slot| slot.section_end.as_mut());
            ends.chain([&mut story.root]).for_each(|id| *id = ids[id.index()]);
        }
        for (block, _) in copy.sites.iter_mut().chain(&mut copy.column_heads) {
            *block = ids[block.index()];
        }
        let all = (0..copy.nodes.len()).map(NodeId::at);
        copy.blocks = all.filter(|&id| copy.node(id).kind.is_block()).collect();
        copy.block_ends = copy.blocks.iter().map(|&id| copy.node(id).span.end).collect();
        copy
    }
}

/// Writes the nodes anew, in pre-order.
struct Tree<'a> {
    old: &'a Document,
    numbers: &'a RowNumbers,
    copy: Document,
    /// The new id of each old node so far.
    ids: Vec<NodeId>,
}

impl Tree<'_> {
    fn add_node(&mut self, old_id: NodeId, parent: Option<NodeId>) {
        let (old, numbers) = (self.old, self.numbers);
        let node = old.node(old_id);
        if numbers.cells.binary_search(&old_id).is_ok() {
            // The cell's own id goes to that of its number.
            self.ids.push(NodeId::at(self.copy.nodes.len()));
            return self.add_cells(&Vec::from_iter(old.children(old_id)), parent);
        }
        let id = self.open(Node { parent, ..node.clone() });
        self.ids.push(id);
        for child in old.children(old_id) {
            match numbers.tables.binary_search_by_key(&child, |rows| rows[0][0]) {
                Ok(table) => self.add_table(&numbers.tables[table], id),
                // It went into a table with those before it.
                Err(_) if child.index() < self.ids.len() => {}
                Err(_) => self.add_node(child, Some(id)),
            }
        }
        self.close(id);
    }

    fn add_table(&mut self, rows: &[Vec<NodeId>], parent: NodeId) {
        let start = self.old.node(rows[0][0]).span.start;
        let table = self.open(Node::empty(NodeKind::Table, start, Some(parent)));
        for blocks in rows {
            let start = self.old.node(blocks[0]).span.start;
            let row = self.open(Node::empty(NodeKind::Row, start, Some(table)));
            self.add_cells(blocks, Some(row));
            self.close(row);
        }
        self.close(table);
    }

    /// A cell for the label of the first of the `contents`, and one for all the rest.
    fn add_cells(&mut self, contents: &[NodeId], row: Option<NodeId>) {
        let first = self.old.node(contents[0]);
        let (start, border) = (first.span.start, first.text.start);
        self.copy.text.replace_range(border - 1..border, MARK.encode_utf8(&mut [0]));

        let cell = self.open(Node::empty(NodeKind::Cell, start, row));
        self.add_paragraph(start..border, cell);
        self.close(cell);

        let cell = self.open(Node::empty(NodeKind::Cell, border, row));
        let words = self.add_paragraph(border..first.span.end, cell);
        self.ids.push(words);
        contents[1..].iter().for_each(|&later| self.add_node(later, Some(cell)));
        self.close(cell);
    }

    fn add_paragraph(&mut self, span: Span, cell: NodeId) -> NodeId {
        let bare = Node::empty(NodeKind::Paragraph, span.start, Some(cell));
        let id = self.open(Node { text: span.start..span.end - 1, span, ..bare });
        self.close(id);
        id
    }

    fn open(&mut self, node: Node) -> NodeId {
        self.copy.nodes.push(node);
        NodeId::at(self.copy.nodes.len() - 1)
    }

    fn close(&mut self, id: NodeId) {
        let nodes = &mut self.copy.nodes;
        let (end, reach) = (NodeId::at(nodes.len()), nodes[nodes.len() - 1].span.end);
        let node = &mut nodes[id.index()];
        (node.end, node.span.end) = (end, node.span.end.max(reach));
    }
}
