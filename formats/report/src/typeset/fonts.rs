//! The embedded fonts, and the system's for the scripts that those lack.

use std::sync::{Arc, LazyLock, Mutex};

use fontique::{
    Blob, Collection, CollectionOptions, FallbackKey, FontInfoOverride, Script, SourceCache,
};
use parley::{FontContext, FontData, FontFamily, FontFamilyName, Language};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Face {
    Serif,
    Sans,
}

const SERIF: &str = "onediff serif";
const SANS: &str = "onediff sans";

impl Face {
    /// The sans has Arabic and Hebrew, which the serif lacks. `last` is tried after both.
    pub fn family(self, last: Option<&str>) -> FontFamily<'_> {
        static NAMES: [FontFamilyName<'static>; 2] =
            [FontFamilyName::named(SERIF), FontFamilyName::named(SANS)];
        let embedded = &NAMES[usize::from(self == Face::Sans)..];
        FontFamily::List(match last {
            Some(last) => [embedded, &[FontFamilyName::named(last)]].concat().into(),
            None => embedded.into(),
        })
    }
}

/// The sans face, regular and bold. It has no italic.
static SANS_FILES: LazyLock<[FontData; 2]> = LazyLock::new(|| {
    use dejavu::sans_condensed::{bold, regular};
    [regular(), bold()].map(|file| FontData::new(Blob::new(Arc::new(file)), 0))
});

pub(super) fn sans(is_bold: bool) -> &'static FontData {
    &SANS_FILES[usize::from(is_bold)]
}

static EMBEDDED: LazyLock<Collection> = LazyLock::new(|| {
    use dejavu::serif_condensed::{bold, bold_italic, italic, regular};
    let mut collection = Collection::new(CollectionOptions { shared: false, system_fonts: false });
    let serifs =
        [regular(), bold(), italic(), bold_italic()].map(|file| (SERIF, Blob::new(Arc::new(file))));
    let sans = SANS_FILES.iter().map(|font| (SANS, font.data.clone()));
    for (name, file) in serifs.into_iter().chain(sans) {
        let naming = FontInfoOverride { family_name: Some(name), ..Default::default() };
        collection.register_fonts(file, Some(naming));
    }
    collection
});

/// Finding the system's fonts takes longer than most comparisons, so it waits for a glyph that is
/// missing.
static WITH_SYSTEM: LazyLock<(Collection, SourceCache)> = LazyLock::new(|| {
    let mut collection = EMBEDDED.clone();
    collection.load_system_fonts();
    (collection, SourceCache::new_shared())
});

pub(super) fn embedded() -> FontContext {
    FontContext { collection: EMBEDDED.clone(), source_cache: SourceCache::default() }
}

/// A context remembers which font the system named for each script. Asking again takes longer than
/// setting a page.
static IDLE: Mutex<Vec<FontContext>> = Mutex::new(Vec::new());

pub(super) fn give_back(context: FontContext) {
    if let Ok(mut idle) = IDLE.lock() {
        idle.push(context);
    }
}

/// The system's font for Han characters in a locale. Naming it is quicker than giving the text that
/// locale: fontique would then ask the system again for each run of kana.
pub(super) fn han_family(context: &mut FontContext, locale: Option<Language>) -> Option<String> {
    let key = FallbackKey::new(Script::from_bytes(*b"Hani"), locale.as_ref());
    let family = context.collection.fallback_families(key).next()?;
    context.collection.family_name(family).map(str::to_owned)
}

pub(super) fn with_system() -> FontContext {
    if let Some(context) = IDLE.lock().ok().and_then(|mut idle| idle.pop()) {
        return context;
    }
    let (collection, source_cache) = WITH_SYSTEM.clone();
    FontContext { collection, source_cache }
}
