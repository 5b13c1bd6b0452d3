//! Records changes to what is on no page, and still matters to whoever opens the file: the names
//! that a workbook defines, and the subject and attachments of an e-mail.

use std::collections::{BTreeMap, BTreeSet};

use onediff_model::{
    ChangeKind, DefinedName, DetailKind, MAIL_ATTACHMENTS, MAIL_PLAIN_TEXT, MAIL_SUBJECT, NodeId,
    NodeKind, Pair, Quote, Side,
};

use super::recorder::Recorder;
use crate::wording;

impl Recorder<'_, '_> {
    pub(super) fn compare_mails(&mut self) {
        let corpus = self.corpus;
        for name in [MAIL_SUBJECT, MAIL_ATTACHMENTS] {
            let values = Pair::from_fn(|side| corpus.document(side).attribute(NodeId::BODY, name));
            if Side::all(|side| values[side].is_some()) && values.old != values.new {
                let values = values.map(|value| value.filter(|words| !words.is_empty()));
                self.unplaced(name, values, true);
            }
        }
        // Where the pages differ, the plain texts are bound to.
        let documents = corpus.documents();
        let plain = documents.map(|own| own.attribute(NodeId::BODY, MAIL_PLAIN_TEXT));
        let pages = documents.map(|own| &own.text()[own.node(NodeId::BODY).span.clone()]);
        if Side::all(|side| plain[side].is_some())
            && plain.old != plain.new
            && pages.old == pages.new
        {
            self.unplaced(&wording::changed(MAIL_PLAIN_TEXT), Pair::default(), true);
        }
    }

    pub(super) fn compare_defined_names(&mut self) {
        let documents = self.corpus.documents();
        let Pair { old: Some(old), new: Some(new) } = documents.map(|own| own.defined_names())
        else {
            return;
        };
        // By the name in capitals, and its sheet as the new version calls that.
        let mut pairs: BTreeMap<(String, Option<&str>), Pair<Option<&DefinedName>>> =
            BTreeMap::new();
        for name in old {
            let sheet = name.sheet.as_deref().map(|sheet| self.shifts().new_name(sheet));
            pairs.entry((name.name.to_uppercase(), sheet)).or_default().old = Some(name);
        }
        for name in new {
            pairs.entry((name.name.to_uppercase(), name.sheet.as_deref())).or_default().new =
                Some(name);
        }
        let known = Pair::new(old, new).map(|names| {
            names.iter().map(|name| name.name.to_uppercase()).collect::<BTreeSet<_>>()
        });

        let is_withheld = documents.new.withheld().hidden_text;
        for ((key, _), names) in pairs {
            if let Pair { old: Some(old), new: Some(new) } = names
                && (old.formula == new.formula
                    || self.shifts().are_same(NodeId::BODY, Pair::new(&old.formula, &new.formula)))
            {
                continue;
            }
            let mut both = [names.new, names.old].into_iter().flatten();
            let shown = both.find(|name| !is_withheld || !name.is_private);
            let formulas = names.map(|name| {
                let masked = name?.masked_formula.as_deref().filter(|_| is_withheld);
                Some(masked.unwrap_or(&name?.formula))
            });
            // A name that comes or goes matters only through formulas, and those have changed too.
            // But a sheet's own name takes the place of the workbook's.
            let substantive = Side::all(|side| known[side].contains(&key));
            self.unplaced(&wording::defined_name(shown), formulas, substantive);
        }
    }

    pub(super) fn unplaced(&mut self, detail: &str, values: Pair<Option<&str>>, substantive: bool) {
        self.story = NodeKind::Body;
        let change = self.change(ChangeKind::Attribute, &Pair::default());
        change.old = values.old.map(Quote::new);
        change.new = values.new.map(Quote::new);
        change.substantive = substantive;
        change.set_detail(DetailKind::Attributes(NodeKind::Body), detail);
    }
}
