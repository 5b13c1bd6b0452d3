//! Cuts a style sheet into its rules, and those into their declarations.

/// Rules stand no deeper within each other on any real page.
const DEEPEST: usize = 8;
/// In bytes. Each nested rule repeats the selector around it.
const LONGEST_OUTER_SELECTOR: usize = 2048;

#[derive(Clone)]
pub(crate) struct Declaration {
    pub name: String,
    /// In lower case, unless it is words to be printed.
    pub value: String,
    pub is_important: bool,
}

pub(crate) struct Rule {
    /// A list, with commas.
    pub selectors: String,
    pub declarations: Vec<Declaration>,
    /// Whether it is only for print, or for some screens.
    pub is_conditional: bool,
}

/// What a sheet says.
#[derive(Default)]
pub(crate) struct Rules {
    pub all: Vec<Rule>,
    /// What is nested too deeply to be read.
    pub unread: String,
}

impl Rules {
    pub fn add_sheet(&mut self, sheet: &str, media: &str) {
        self.add_block(&without_comments(sheet), "", !is_for_every_screen(media), 0);
    }

    /// `outer` is the selector of the rule whose body this is, if there is one.
    fn add_block(&mut self, block: &str, outer: &str, is_conditional: bool, depth: usize) {
        if depth > DEEPEST || depth > 1 && outer.len() > LONGEST_OUTER_SELECTOR {
            return self.unread += block;
        }
        let statements = split(block, &[';', '}']);
        let (nested, own): (Vec<_>, Vec<_>) =
            statements.into_iter().partition(|statement| statement.ends_with('}'));
        if !outer.is_empty() {
            let declarations = own.into_iter().filter_map(declaration).collect();
            self.all.push(Rule { selectors: outer.to_owned(), declarations, is_conditional });
        }
        for (head, body) in nested.into_iter().filter_map(|statement| statement.split_once('{')) {
            let head = head.trim();
            let body = &body[..body.len() - 1];
            if let Some(media) = head.strip_prefix("@media").or(head.strip_prefix("@container")) {
                let is_conditional = is_conditional || !is_for_every_screen(media);
                self.add_block(body, outer, is_conditional, depth + 1);
            } else if head.starts_with("@layer")
                || head.starts_with("@supports") && !head.contains("not")
            {
                self.add_block(body, outer, is_conditional, depth + 1);
            } else if outer.len() > LONGEST_OUTER_SELECTOR {
                self.unread += body;
            } else if !head.starts_with('@') {
                self.add_block(body, &within(outer, head), is_conditional, depth + 1);
            }
        }
    }
}

fn is_for_every_screen(media: &str) -> bool {
    media.split(',').any(|own| matches!(own.trim(), "" | "all" | "screen" | "only screen"))
}

/// The selectors of a nested rule, written out (CSS Nesting, 2.1).
fn within(outer: &str, selectors: &str) -> String {
    if outer.is_empty() {
        return selectors.to_owned();
    }
    let outer = format!(":is({outer})");
    let each = split(selectors, &[',']).into_iter().map(|own| match own.contains('&') {
        true => own.replacen('&', &outer, 1),
        false => format!("{outer} {own}"),
    });
    each.collect::<Vec<_>>().join(",")
}

/// Cuts at each of `ends` that is outside strings and brackets. A closing brace stays with its part.
pub(crate) fn split<'t>(text: &'t str, ends: &[char]) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    let mut quote = None;
    let mut characters = text.char_indices();
    while let Some((at, c)) = characters.next() {
        match c {
            '\\' => drop(characters.next()),
            // A string that is not closed ends with its line.
            _ if quote.is_some() => quote = quote.filter(|&mark| mark != c && c != '\n'),
            '"' | '\'' => quote = Some(c),
            '(' | '[' | '{' => depth += 1,
            _ => {
                depth = depth.saturating_sub(usize::from(matches!(c, ')' | ']' | '}')));
                if depth == 0 && ends.contains(&c) {
                    parts.push(text[start..at + usize::from(c == '}')].trim());
                    start = at + 1;
                }
            }
        }
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    parts
}

/// Those of an element's `style`.
pub(crate) fn declarations(text: &str) -> Vec<Declaration> {
    split(&without_comments(text), &[';']).into_iter().filter_map(declaration).collect()
}

fn declaration(text: &str) -> Option<Declaration> {
    let (name, whole) = text.split_once(':')?;
    let name = name.trim().to_lowercase();
    let important =
        whole.rsplit_once('!').filter(|(_, word)| word.trim().eq_ignore_ascii_case("important"));
    let value = important.map_or(whole, |(value, _)| value).trim();
    Some(Declaration {
        value: if name == "content" { value.to_owned() } else { value.to_lowercase() },
        name,
        is_important: important.is_some(),
    })
}

fn without_comments(sheet: &str) -> String {
    let mut parts = sheet.split("/*");
    let first = parts.next().unwrap_or_default();
    let rest = parts.map(|part| part.split_once("*/").map_or("", |(_, after)| after));
    [first].into_iter().chain(rest).collect::<String>().replace("<!--", "").replace("-->", "")
}

/// What a string says, without its quotation marks and with escapes such as `\a0 ` undone.
pub(crate) fn unquoted(string: &str) -> Option<String> {
    /// An escape has at most so many hexadecimal digits.
    const DIGITS: usize = 6;
    let mut rest = string.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?.chars().peekable();
    let mut words = String::new();
    while let Some(c) = rest.next() {
        if c != '\\' {
            words.push(c);
            continue;
        }
        let digits = std::iter::from_fn(|| rest.next_if(char::is_ascii_hexdigit)).take(DIGITS);
        match u32::from_str_radix(&digits.collect::<String>(), 16) {
            Ok(code) => {
                words.extend(char::from_u32(code));
                rest.next_if_eq(&' ');
            }
            Err(_) => words.extend(rest.next()),
        }
    }
    Some(words)
}
