//! Takes an e-mail apart into its body and its attachments.

use mail_parser::{MessageParser, MimeHeaders, PartType};
use xxhash_rust::xxh3::xxh3_128;

/// Headers that a mail program writes, and a memo that opens with `From:` does not.
const TELLING_HEADERS: [&str; 5] =
    ["mime-version:", "message-id:", "received:", "content-type:", "return-path:"];
/// What mail programs put before the subject of a reply or a forwarded message, in English, German,
/// French and Spanish.
const REPLY_PREFIXES: [&str; 7] = ["re", "fw", "fwd", "aw", "wg", "tr", "rv"];
/// The headers end within so many bytes.
const LONGEST_HEAD: usize = 200_000;

/// One message.
pub struct Mail {
    /// Without any `Re:` or `Fwd:`.
    pub subject: String,
    /// What a mail program shows.
    pub body: Body,
    /// The files that come with it, without the pictures in its body.
    pub attachments: Vec<Attachment>,
}

/// The words of a message.
pub enum Body {
    /// A web page.
    Html(String),
    /// Plain text, without the marks of quotation.
    Text(String),
}

/// A file that comes with a message.
pub struct Attachment {
    /// As the sender called it.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Mail {
    /// Whether a file opens with the headers of a message.
    pub fn is_mail(bytes: &[u8]) -> bool {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_HEAD)]);
        let lines = || head.lines().take_while(|line| !line.is_empty());
        let is_header = |line: &str| {
            line.starts_with([' ', '\t'])
                || line.starts_with("From ")
                || line.split_once(':').is_some_and(|(name, _)| !name.contains(' '))
        };
        lines().all(is_header)
            && lines().any(|line| {
                TELLING_HEADERS.iter().any(|name| line.to_lowercase().starts_with(name))
            })
    }

    /// None if it has no headers.
    pub fn parse(bytes: &[u8]) -> Option<Mail> {
        let message = MessageParser::default().parse(bytes)?;
        let (mut html, mut text) = (String::new(), String::new());
        let shown: Vec<_> = message.html_bodies().map(|part| &part.body).collect();
        let has_html = shown.iter().any(|part| matches!(part, PartType::Html(_)));
        for part in shown {
            match part {
                PartType::Html(own) => html += own,
                PartType::Text(own) if has_html => html.extend([
                    "<pre>",
                    &unquoted(own).replace('&', "&amp;").replace('<', "&lt;"),
                    "</pre>",
                ]),
                PartType::Text(own) => text.extend([&unquoted(own), "\n\n"]),
                _ => {}
            }
        }
        let files = message
            .attachments()
            .filter(|part| part.content_id().is_none_or(|id| !html.contains(id)));
        let attachments = (1..).zip(files).map(|(number, part)| Attachment {
            name: part
                .attachment_name()
                .map_or_else(|| format!("attachment {number}"), str::to_owned),
            bytes: part.contents().to_vec(),
        });
        let attachments = attachments.collect();
        // A picture is named by an id that every sending makes anew, and compares by its bytes.
        for part in &message.parts {
            if let Some(id) = part.content_id().filter(|id| !id.is_empty()) {
                html = html.replace(
                    &format!("cid:{id}"),
                    &format!("bytes:{:x}", xxh3_128(part.contents())),
                );
            }
        }
        let subject = bare_subject(message.subject().unwrap_or_default());
        let body = if has_html { Body::Html(html) } else { Body::Text(text) };
        Some(Mail { subject, body, attachments })
    }
}

fn bare_subject(mut subject: &str) -> String {
    while let Some((prefix, rest)) = subject.split_once(':')
        && REPLY_PREFIXES.iter().any(|known| prefix.trim().eq_ignore_ascii_case(known))
    {
        subject = rest;
    }
    subject.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text without the `>` before its quoted lines. Where their number changes, a paragraph ends. The
/// sign of `>5%` is a part of the text.
fn unquoted(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let mut last_depth = 0;
    let mut lines = text.lines().peekable();
    let mut is_within_paragraph = false;
    while let Some(line) = lines.next() {
        let marks = line.len() - line.trim_start_matches(['>', ' ']).len();
        let is_before_figure =
            line[marks..].starts_with(|c: char| c.is_numeric() || "=$€£".contains(c));
        // A hard wrap may put the sign of `> 5 days` at the start of a line.
        let is_alone = is_within_paragraph
            && last_depth == 0
            && lines.peek().is_none_or(|next| !next.starts_with('>'));
        let is_sign = is_before_figure && (line[..marks].ends_with('>') || is_alone);
        is_within_paragraph = line.ends_with(char::is_alphanumeric);
        let (marks, words) =
            line.split_at(line[..marks].rfind('>').filter(|_| is_sign).unwrap_or(marks));
        let depth = marks.matches('>').count();
        plain.extend([if depth == last_depth { "" } else { "\n" }, words, "\n"]);
        last_depth = depth;
    }
    plain
}
