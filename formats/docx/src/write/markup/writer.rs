//! The state of one redline while it is written.

use std::sync::Arc;

use onediff_model::{Monitor, Side, Warning, WarningKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::package::{Package, Relationships};
use crate::source::{FileId, NoteKind, Part, Source, WordFile};
use crate::write::plan::{Host, Plan};
use crate::write::registry::{Annotations, Imports, Lists, Namespaces, Notes, Sections, Stamps};
use crate::xml::ElementId;
use crate::xml::copies::Copies;

pub(super) struct Writer<'a> {
    pub plan: &'a dyn Plan<'a>,
    pub monitor: &'a Monitor,
    pub host: Side,
    /// The host's file.
    pub source: &'a Source,
    pub package: Package,
    /// The part being written; the main part, unless [`Writer::in_part`] has swapped it out.
    pub part: OpenPart,
    /// The name and content type of each added part.
    pub added_parts: Vec<(String, String)>,
    pub stamps: Stamps,
    pub namespaces: Namespaces<'a>,
    pub imports: Imports,
    pub annotations: Annotations<'a>,
    pub lists: Lists<'a>,
    pub styles: ImportedStyles,
    /// By `NoteKind`.
    pub notes: [Notes<'a>; 2],
    pub sections: Sections<'a>,
    pub story_count: usize,
    /// The host's paragraphs that the main part has as they are.
    pub copies: Copies<'a>,
    /// What could not be carried.
    pub warnings: Vec<Warning>,
}

impl<'a> Writer<'a> {
    pub fn new(
        plan: &'a dyn Plan<'a>,
        host: Host<'a>,
        mut stamps: Stamps,
        monitor: &'a Monitor,
    ) -> Self {
        let source = host.file.source;
        let files: Vec<WordFile> = plan.other_files().into_iter().map(|(_, file)| file).collect();
        let others: Vec<&Source> = files.iter().map(|file| file.source).collect();
        let ((annotations, lists), namespaces) = rayon::join(
            || {
                let annotations = Annotations::new(source, &files, plan.comments(), &mut stamps);
                (annotations, Lists::new(source, host.side, &others, &plan.paired()))
            },
            || Namespaces::new(source, &others),
        );
        Writer {
            plan,
            monitor,
            host: host.side,
            source,
            package: source.package.clone(),
            part: OpenPart::of(&source.parts[0]),
            added_parts: Vec::new(),
            namespaces,
            imports: Imports::new(if host.shares_pictures { &[] } else { &files }, host.is_clean),
            annotations,
            stamps,
            lists,
            styles: ImportedStyles::default(),
            notes: NoteKind::BOTH.map(|kind| Notes::new(source, kind)),
            sections: Sections::default(),
            story_count: 0,
            copies: Copies::of(&source.parts[0].xml),
            warnings: Vec::new(),
        }
    }

    pub fn warn(&mut self, kind: WarningKind, message: impl Into<String>) {
        let warning = Warning::of(kind, message);
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn is_host(&self, source: &Source) -> bool {
        self.source.id() == source.id()
    }

    /// Whether markup of this file can be written as it is, with its ids and bookmarks.
    pub fn is_verbatim(&self, source: &Source) -> bool {
        self.is_host(source) && !self.part.is_copy
    }

    /// Whether only what the pages of this file show is taken from it.
    pub fn withholds(&self, source: &Source) -> bool {
        self.imports.withholding.contains(&source.id())
    }
}

pub(super) struct OpenPart {
    pub name: String,
    pub relationships: Relationships,
    /// The host's markup in it stands elsewhere too, so whatever must be unique is left out.
    pub is_copy: bool,
    /// What other files' properties became in it, by their file, their part and a digest of them.
    pub imported_properties: FxHashMap<(FileId, usize, u128), String>,
}

impl OpenPart {
    pub fn of(part: &Part) -> OpenPart {
        let relationships = (*part.relationships).clone();
        OpenPart { relationships, ..OpenPart::new(part.name.clone()) }
    }

    pub fn new(name: String) -> OpenPart {
        OpenPart {
            relationships: Relationships::new(&name, None),
            name,
            is_copy: false,
            imported_properties: FxHashMap::default(),
        }
    }

    /// Puts its relationships into the package, unless they are there as they are.
    pub fn store_relationships(&self, package: &mut Package) {
        let has_copied = self.is_copy && self.relationships.iter().next().is_some();
        if self.relationships.is_edited || has_copied {
            let name = Relationships::part_name(&self.name);
            package.put_bytes(&name, self.relationships.markup().into_bytes());
        }
    }
}

#[derive(Default)]
pub(super) struct ImportedStyles {
    /// The id here of each imported style, by name.
    pub ids: FxHashMap<String, String>,
    pub taken: FxHashSet<String>,
    /// For each other file, the styles that its text uses, with their ancestors.
    pub tracked: FxHashMap<FileId, Arc<FxHashSet<ElementId>>>,
    pub markup: String,
    pub depth: usize,
}
