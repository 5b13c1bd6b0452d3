//! Reads from the structure tree which content stands in which cell of a table (ISO 32000-1, 14.7).

use hayro_syntax::Pdf;
use hayro_syntax::object::{Dict, Name, ObjRef, Object, ObjectIdentifier};
use onediff_pages::CellId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::{catalog, items};

/// How deep elements may stand within each other. Nested lists come to about thirty.
const MAX_DEPTH: usize = 64;
/// The most elements and sequences that are read. The pages of the rest are read by their geometry.
const BUDGET: usize = 2_000_000;

/// The cell of each sequence of marked content, by its page and its MCID.
pub(super) type Cells = FxHashMap<(ObjectIdentifier, i64), CellId>;

/// What an element inherits from those around it.
#[derive(Clone, Copy, Default)]
struct Context {
    page: Option<ObjectIdentifier>,
    row: Option<u32>,
    /// The outermost one: a table within a cell is read by its geometry.
    cell: Option<CellId>,
    depth: usize,
}

struct Walk<'a> {
    /// The standard types that the file's own types stand for.
    roles: Dict<'a>,
    seen: FxHashSet<ObjectIdentifier>,
    visited: usize,
    cells: Cells,
}

pub(super) fn cells(pdf: &Pdf) -> Cells {
    let root: Dict<'_> = catalog(pdf).get("StructTreeRoot").unwrap_or_default();
    let mut walk = Walk {
        roles: root.get("RoleMap").unwrap_or_default(),
        seen: FxHashSet::default(),
        visited: 0,
        cells: Cells::default(),
    };
    walk.children(&root, Context::default());
    walk.cells
}

impl Walk<'_> {
    fn children(&mut self, parent: &Dict<'_>, context: Context) {
        match parent.get::<Object<'_>>("K") {
            Some(Object::Array(children)) => {
                for child in items::<Object<'_>>(&children).flatten() {
                    self.child(&child, context);
                }
            }
            Some(only) => self.child(&only, context),
            None => {}
        }
    }

    fn child(&mut self, child: &Object<'_>, context: Context) {
        self.visited += 1;
        match child {
            _ if self.visited > BUDGET || context.depth > MAX_DEPTH => {}
            Object::Number(id) => self.content(id.as_f64() as i64, context),
            Object::Dict(element) => self.element(element, context),
            _ => {}
        }
    }

    fn content(&mut self, id: i64, context: Context) {
        if let (Some(page), Some(cell)) = (context.page, context.cell) {
            self.cells.insert((page, id), cell);
        }
    }

    fn element(&mut self, element: &Dict<'_>, mut context: Context) {
        let page: Option<ObjRef> = element.get_ref("Pg");
        context.page = page.map(ObjectIdentifier::from).or(context.page);
        context.depth += 1;
        let Some(own) = element.get::<Name<'_>>("S") else {
            // The content of a form has numbers of its own.
            if let Some(id) = element.get("MCID").filter(|_| !element.contains_key("Stm")) {
                self.content(id, context);
            }
            return;
        };
        let is_indirect = element.contains_key("P");
        if element.obj_id().is_some_and(|id| is_indirect && !self.seen.insert(id)) {
            return;
        }
        let standard = self.roles.get::<Name<'_>>(&*own).unwrap_or(own);
        let number = self.visited as u32;
        match (&*standard, context.row, context.cell) {
            (b"TR", _, None) => context.row = Some(number),
            (b"TD" | b"TH", Some(row), None) => context.cell = Some(CellId { row, cell: number }),
            _ => {}
        }
        self.children(element, context);
    }
}
