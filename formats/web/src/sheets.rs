//! Finds what a page's own style sheets say of each element.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use scraper::{ElementRef, Html, Selector};

use crate::css::{self, Declaration, Rule, Rules};

/// The properties that can hide, strike, stress, number or add words, by how their names start.
const WEIGHTY: &str = "-- -webkit-background-clip animation background clip color content-visibility \
    display flex font height left list-style margin-left max- min- mso-hide opacity overflow position \
    text-decoration text-indent text-transform top transform vertical-align visibility white-space \
    width";
/// What a rule can print beside an element.
const PSEUDO_ELEMENTS: [&str; 3] = ["before", "after", "marker"];
/// Each rule is tried on each element, so only so many trials are made.
const MOST_TRIALS: usize = 20_000_000;
/// Variables may stand for each other in a circle.
const MOST_VARIABLES: usize = 8;

/// How many ids, classes and names of elements a selector has. An element's own `style` outranks
/// any.
type Specificity = [usize; 3];
/// What one rule says of an element that it matches.
type Matched = (Specificity, Rc<[Declaration]>);

pub(crate) struct Sheets {
    /// By the address of an element, what each rule that matches it says.
    by_element: FxHashMap<usize, Vec<Matched>>,
    /// The rules that are not applied, and may alter what the page says.
    pub unapplied: String,
    /// Whether the page has a style sheet in another file, which may give anything any colour.
    pub has_other_file: bool,
    trials: usize,
}

pub(crate) fn address(element: ElementRef<'_>) -> usize {
    std::ptr::from_ref(element.value()).addr()
}

/// The selector of the elements themselves, and its pseudo-element if it is about their added words.
fn without_pseudo_element(selector: &str) -> (&str, Option<&'static str>) {
    let side = PSEUDO_ELEMENTS
        .into_iter()
        .find(|side| selector.strip_suffix(side).is_some_and(|rest| rest.ends_with(':')));
    (selector[..selector.len() - side.map_or(0, str::len)].trim_end_matches(':'), side)
}

fn specificity(selector: &str) -> Specificity {
    let parts = selector.split([' ', '>', '+', '~']);
    let names = parts.filter(|part| part.starts_with(char::is_alphabetic));
    [selector.matches('#').count(), selector.matches(['.', '[']).count(), names.count()]
}

/// Most rules of a large sheet name a class that the page does not have, and need no trial. Only
/// what stands before any bracket or escape is looked at.
fn needs_other_class(selector: &str, classes: &FxHashSet<&str>) -> bool {
    let plain = selector.split(['(', '[']).next().filter(|own| !own.contains('\\'));
    let mut named = plain.unwrap_or_default().split('.').skip(1);
    named.any(|rest| {
        let class = rest.split(|c: char| c.is_ascii_whitespace() || ">+~:#".contains(c)).next();
        class.is_some_and(|class| !classes.contains(class))
    })
}

/// What a rule says that matters, of an element or of the `side` that it adds words on.
fn weighty(rule: &Rule, side: Option<&str>) -> Rc<[Declaration]> {
    let all = rule.declarations.iter().cloned();
    match side {
        // Words that some screens show, or the printed page, are not hidden.
        None if rule.is_conditional => {
            all.filter(|own| own.name == "display" && own.value != "none").collect()
        }
        Some(_) if rule.is_conditional => Rc::default(),
        Some(side) => all
            .filter(|own| own.name == "content")
            .map(|own| Declaration { name: side.to_owned(), ..own })
            .collect(),
        None => {
            all.filter(|own| WEIGHTY.split(' ').any(|name| own.name.starts_with(name))).collect()
        }
    }
}

impl Sheets {
    /// Matches every rule that sets a weighty property.
    pub fn new(page: &Html) -> Self {
        let elements: Vec<ElementRef<'_>> = page.root_element().descendent_elements().collect();
        let mut rules = Rules::default();
        let mut has_other_file = false;
        for element in &elements {
            if element.value().name() == "style" {
                let text: String = element.text().collect();
                has_other_file |= text.contains("@import");
                rules.add_sheet(&text, element.attr("media").unwrap_or_default());
            }
            has_other_file |= element.attr("rel").is_some_and(|own| own.contains("stylesheet"));
        }
        let mut sheets = Sheets {
            by_element: FxHashMap::default(),
            unapplied: rules.unread,
            has_other_file,
            trials: 0,
        };
        let classes = elements.iter().flat_map(|element| element.value().classes()).collect();
        for rule in &rules.all {
            sheets.apply(rule, &elements, &classes);
        }
        for &element in &elements {
            if let Some(style) = element.attr("style") {
                let own = ([usize::MAX; 3], css::declarations(style).into());
                sheets.by_element.entry(address(element)).or_default().push(own);
            }
        }
        sheets
    }

    fn apply(&mut self, rule: &Rule, elements: &[ElementRef<'_>], classes: &FxHashSet<&str>) {
        // Counters are not worked out, so the rules that set or print them compare as they are
        // written. So do those that print the label of a list's item.
        for own in rule.declarations.iter().filter(|_| !rule.is_conditional) {
            let prints_label = own.name == "content"
                && (own.value.contains("counter") || rule.selectors.contains("::marker"));
            if prints_label || own.name.starts_with("counter-") {
                self.unapplied.extend([&*rule.selectors, &own.name, &own.value]);
            }
        }
        let mut by_side = FxHashMap::default();
        for selector in css::split(&rule.selectors, &[',']) {
            if needs_other_class(selector, classes) {
                continue;
            }
            let (own, side) = without_pseudo_element(selector);
            let said = by_side.entry(side).or_insert_with(|| weighty(rule, side));
            let Some(parsed) = Selector::parse(own).ok().filter(|_| !said.is_empty()) else {
                continue;
            };
            self.trials += elements.len();
            if self.trials > MOST_TRIALS {
                self.unapplied += &rule.selectors;
                self.unapplied
                    .extend(rule.declarations.iter().flat_map(|own| [&*own.name, &own.value]));
                return;
            }
            let rank = specificity(selector);
            for &element in elements.iter().filter(|element| parsed.matches(element)) {
                self.by_element.entry(address(element)).or_default().push((rank, said.clone()));
            }
        }
    }

    /// The words that a rule prints `before` or `after` an element. An icon's code is none.
    pub fn added(&self, element: ElementRef<'_>, side: &str) -> String {
        let content = self.value(element, &[side]);
        let mut words = String::new();
        // What follows a slash is read aloud, and not shown.
        let parts = css::split(&content, &[' ']).into_iter().take_while(|part| *part != "/");
        for part in
            parts.filter(|_| !content.contains("counter(") && !content.contains("counters("))
        {
            let name = part.strip_prefix("attr(").and_then(|rest| rest.strip_suffix(')'));
            words.extend(name.and_then(|name| element.attr(name)));
            words.extend(css::unquoted(part));
        }
        words.retain(|c| !('\u{E000}'..='\u{F8FF}').contains(&c));
        words
    }

    /// The value of whichever of these properties prevails, with its variables filled in. It is
    /// empty if none is stated.
    pub fn value(&self, element: ElementRef<'_>, names: &[&str]) -> Cow<'_, str> {
        let mut value = Cow::from(self.stated(element, names).unwrap_or_default());
        for _ in 0..MOST_VARIABLES {
            let Some((before, call)) = value.split_once("var(") else { break };
            let Some((arguments, after)) = call.split_once(')') else { break };
            let (name, fallback) = arguments.split_once(',').unwrap_or((arguments, ""));
            let mut lineage =
                [element].into_iter().chain(element.ancestors().filter_map(ElementRef::wrap));
            let known = lineage.find_map(|own| self.stated(own, &[name.trim()]));
            // A sheet in another file may give it a value.
            let fallback =
                Some(fallback.trim()).filter(|own| !own.is_empty() && !self.has_other_file);
            let Some(known) = known.or(fallback) else { break };
            value = format!("{before}{known}{after}").into();
        }
        value
    }

    fn stated(&self, element: ElementRef<'_>, names: &[&str]) -> Option<&str> {
        let rules = self.by_element.get(&address(element))?;
        let all = rules.iter().flat_map(|(rank, said)| said.iter().map(move |own| (rank, own)));
        let named = all.filter(|(_, own)| names.contains(&&*own.name));
        let (_, prevailing) = named.max_by_key(|(rank, own)| (own.is_important, **rank))?;
        Some(&prevailing.value)
    }
}
