//! Tables, rows and cells: their attributes, and what they make of the words in them.

use std::mem::replace;
use std::sync::Arc;

use onediff_model::{
    Attributes, AttributesId, CROSSED_OUT, CUT_OFF, MERGED, MERGED_UPWARDS, NodeKind,
};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::colours::Ground;
use super::reader::{OpenTable, Reader};
use super::room::{HAIRLINE, Room};
use crate::error::Result;
use crate::formatting::{
    CellStyle, Position, Styles, TableLook, name_of, present, properties, remaining_attributes,
};
use crate::source::{Kind, Visibility};
use crate::xml::dialect::TWIPS_PER_POINT;
use crate::xml::{Element, Tag};

/// Word allows 63 columns; the rest is room for other producers.
const MAX_SPAN: i64 = 1024;

impl Reader {
    pub(super) fn table_part(&mut self, element: Element<'_>, kind: NodeKind) -> Result<()> {
        self.push_empty(Kind::Enter, element.id);
        let page = self.page_here();
        let outer_kind = replace(&mut self.within, kind);
        let outer_ground = self.ground;
        match kind {
            NodeKind::Table => self.table(element, Room::of(element, page))?,
            NodeKind::Row => self.row(element)?,
            _ => self.cell(element)?,
        }
        self.builder.close();
        self.within = outer_kind;
        self.ground = outer_ground;
        self.push_empty(Kind::Leave, element.id);
        Ok(())
    }

    fn table(&mut self, table: Element<'_>, room: Room) -> Result<()> {
        let settings = table.child(Tag::TableProperties);
        let id = settings.and_then(|settings| settings.value_of("w:tblStyle")).unwrap_or_default();
        let lineage: Vec<_> = self.source.styles.lineage(&id).collect();
        let open = OpenTable {
            look: (!lineage.is_empty()).then(|| TableLook::new(settings, &lineage)),
            style: id.into_owned(),
            row: Position { index: 0, count: count_of(table, Tag::Row) },
            room,
            ..OpenTable::default()
        };
        let outer = replace(&mut self.table, open);
        self.ground = self.shading(settings).or(self.ground);
        let attributes = self.group_attributes([settings, table.child(Tag::TableGrid)], None);
        self.builder.open(NodeKind::Table, attributes);
        self.blocks(table)?;
        self.table = outer;
        Ok(())
    }

    fn row(&mut self, row: Element<'_>) -> Result<()> {
        let groups = [Tag::RowProperties, Tag::TableExceptions].map(|tag| row.child(tag));
        let height = groups[0].and_then(|settings| settings.named("w:trHeight"));
        let exact = height.filter(|height| height.attribute("w:hRule").as_deref() == Some("exact"));
        let twips = exact.and_then(|height| height.number("w:val")).filter(|&twips| twips > 0);
        self.table.exact_height = twips.map(|twips| twips as f64 / TWIPS_PER_POINT);
        self.table.column = Position { index: 0, count: count_of(row, Tag::Cell) };
        self.table.room.filled = 0.0;
        self.ground = self.shading(groups[1]).or(self.ground);
        let attributes = self.group_attributes(groups, None);
        self.builder.open(NodeKind::Row, attributes);
        self.blocks(row)?;
        self.table.row.index += 1;
        Ok(())
    }

    fn cell(&mut self, cell: Element<'_>) -> Result<()> {
        let settings = cell.child(Tag::CellProperties);
        let setting = |name: &str| settings.and_then(|settings| settings.named(name));
        let style = self.style_of_cell();
        let styled = Ground::shaded(style.iter().map(|style| &style.shading));
        self.ground = self.shading(settings).or(styled).or(self.ground);

        // A cell that reaches into further rows, or has its text on end, has more room than its
        // row.
        let has_more_room = setting("w:vMerge").or(setting("w:textDirection")).is_some();
        let height = self.table.exact_height.filter(|_| !has_more_room);
        self.table.cell_height = height;
        let cut =
            if self.is_for_proof { None } else { self.table.room.cut(cell, height, self.page) };
        let attributes = self.group_attributes([settings, None], cut);
        let span = setting("w:gridSpan").and_then(|span| span.number("w:val"));
        self.builder.open_cell(span.unwrap_or(1).clamp(1, MAX_SPAN) as u16, attributes);

        // A cell that continues a merge shows only the words of the cell that started it.
        self.table.has_merge_above |= setting("w:vMerge").is_some_and(|merge| !continues(merge));
        let is_unseen = self.table.has_merge_above && setting("w:vMerge").is_some_and(continues)
            || self.table.room.is_off_page
            || height.is_some_and(|height| height <= HAIRLINE);
        let visibility = if is_unseen { Visibility::Unseen } else { self.container_visibility };
        let outer_visibility = replace(&mut self.container_visibility, visibility);
        self.table.cell = style.filter(|style| style.key != 0);
        self.container(cell)?;
        self.container_visibility = outer_visibility;
        self.table.column.index += 1;
        Ok(())
    }

    fn shading(&mut self, settings: Option<Element<'_>>) -> Ground {
        let Some(shading) = settings.and_then(|settings| settings.named("w:shd")) else {
            return Ground::Clear;
        };
        let known = self.shadings.entry(xxh3_64(shading.markup().as_bytes()));
        *known.or_insert_with(|| Ground::shaded([&properties(settings)].into_iter()))
    }

    fn style_of_cell(&mut self) -> Option<Arc<CellStyle>> {
        let parts = self.table.look?.parts(self.table.row, self.table.column);
        let styles = &self.source.styles;
        let id = &self.table.style;
        let style = self.cell_styles.entry((xxh3_64(id.as_bytes()), parts)).or_insert_with(|| {
            Arc::new(CellStyle::new(&styles.lineage(id).collect::<Vec<_>>(), parts))
        });
        Some(style.clone())
    }

    /// The attributes that these property elements give. `cut` says what cuts off a cell's text.
    fn group_attributes(
        &mut self,
        groups: [Option<Element<'_>>; 2],
        cut: Option<String>,
    ) -> AttributesId {
        if self.is_for_proof {
            return AttributesId::default();
        }
        let seed = cut.as_ref().map_or(0, |cut| xxh3_64(cut.as_bytes()));
        let key = groups
            .iter()
            .flatten()
            .fold(seed, |key, group| xxh3_64_with_seed(group.markup().as_bytes(), key));
        *self.group_attribute_ids.entry(key).or_insert_with(|| {
            let mut attributes = attributes_of(groups, &self.source.styles);
            attributes.extend(cut.map(|cut| (CUT_OFF.to_owned(), cut)));
            self.builder.attributes(attributes)
        })
    }
}

/// How many rows a table has, or cells a row, with those inside content controls.
fn count_of(parent: Element<'_>, tag: Tag) -> usize {
    parent.outermost(tag).count()
}

fn continues(merge: Element<'_>) -> bool {
    merge.attribute("w:val").as_deref() != Some("restart")
}

fn attributes_of(groups: [Option<Element<'_>>; 2], styles: &Styles) -> Attributes {
    let settings = groups.map(properties);
    let own = groups[0];
    let style = own.and_then(|own| styles.with_id(&own.value_of("w:tblStyle")?)).map(name_of);
    let is_header = own.is_some_and(|own| own.is_on("w:tblHeader"));
    let merges = [("w:vMerge", MERGED_UPWARDS), ("w:hMerge", "with the cell before")];
    let merge = merges
        .into_iter()
        .find(|(name, _)| own.and_then(|own| own.named(name)).is_some_and(continues));
    let fill = settings.iter().find_map(|group| group.get("shd.fill"));
    let fill = fill.filter(|fill| *fill != "0" && *fill != "ffffff");
    let is_crossed = ["tcBorders.tl2br.val", "tcBorders.tr2bl.val"]
        .iter()
        .any(|name| settings[0].get(name).is_some_and(|line| line != "0"));
    let mut attributes = present([
        (CROSSED_OUT, is_crossed.then(|| "on".to_owned())),
        ("style", style),
        ("header row", is_header.then(|| "on".to_owned())),
        (MERGED, merge.map(|(_, words)| words.to_owned())),
        ("shading", fill.map(|fill| format!("#{fill}"))),
    ]);
    attributes.extend(remaining_attributes(&settings.each_ref()));
    attributes
}
