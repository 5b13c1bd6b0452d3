//! Takes an e-mail apart into its body and its attachments.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::quoted_printable::quoted_printable_decode;
use mail_parser::{Encoding, Message, MessageParser, MessagePart, MimeHeaders, PartType};
use onediff_model::single_spaced;
use xxhash_rust::xxh3::xxh3_128;

use crate::quoting::{unquoted, without_soft_wraps};

/// Headers that a mail program writes, and a memo that opens with `From:` does not.
const TELLING_HEADERS: [&str; 5] =
    ["mime-version:", "message-id:", "received:", "content-type:", "return-path:"];
/// What mail programs put before the subject of a reply or a forwarded message, in English, German,
/// French and Spanish.
const REPLY_PREFIXES: [&str; 7] = ["re", "fw", "fwd", "aw", "wg", "tr", "rv"];
/// Each message within another is a copy of its bytes, so only so many levels are opened.
const MOST_FORWARDINGS: usize = 3;
/// The headers end within so many bytes.
const LONGEST_HEAD: usize = 200_000;

/// One message.
pub struct Mail {
    /// Without any `Re:` or `Fwd:`.
    pub subject: String,
    /// What a mail program shows.
    pub body: Body,
    /// Of the plain text that it has beside a web page, for programs that show no pages.
    pub plain_digest: Option<u128>,
    /// The files that come with it, without the pictures in its body.
    pub attachments: Vec<Attachment>,
    /// Whether it ends within its body, as a download that broke off does.
    pub is_cut_off: bool,
}

/// The words of a message.
pub enum Body {
    /// A web page.
    Html(String),
    /// Plain text, without the marks of quotation.
    Text(String),
    /// They are encrypted, or wrapped in a signature.
    Sealed,
    /// They are not in the encoding that the message names.
    Garbled,
}

/// A file that comes with a message.
pub struct Attachment {
    /// As the sender called it.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

impl Attachment {
    /// Its name, and enough of a digest to tell two files of that name apart.
    pub fn summary(&self) -> String {
        format!("{} ({:012x})", self.name, xxh3_128(&self.bytes) >> 80)
    }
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
        let parser = MessageParser::default();
        let message = parser.parse(bytes)?;
        if message.html_body_count() == 0
            && let Some(closing) = missing_boundaries(&message)
        {
            let closed = [bytes, closing.as_bytes()].concat();
            if let Some(message) = parser.parse(&closed).filter(|own| own.html_body_count() > 0) {
                return Some(Mail { is_cut_off: true, ..Mail::new(&message, &closed) });
            }
        }
        Some(Mail::new(&message, bytes))
    }

    fn new(message: &Message<'_>, bytes: &[u8]) -> Mail {
        let mut html = String::new();
        let mut text = String::new();
        let shown: Vec<_> = message.html_bodies().collect();
        let has_html = shown.iter().any(|part| matches!(part.body, PartType::Html(_)));
        for part in &shown {
            match &part.body {
                PartType::Html(own) => html += own,
                PartType::Text(own) if has_html => html.extend([
                    "<pre>",
                    &plain_text(part, own).replace('&', "&amp;").replace('<', "&lt;"),
                    "</pre>",
                ]),
                PartType::Text(own) => text.extend([&plain_text(part, own), "\n\n"]),
                _ => {}
            }
        }
        // A page that a browser saved as one file has its style sheets as parts.
        for part in message.parts.iter().filter(|part| part.is_content_type("text", "css")) {
            let sheet = part.text_contents().unwrap_or_default().replace("</", "<\\/");
            html.extend(["<style>", &sheet, "</style>"]);
        }
        let mut attachments = Vec::new();
        add_attachments(message, &html, 0, &mut attachments);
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
        let body = if message.root_part().is_content_type("multipart", "encrypted")
            || ["pkcs7-mime", "x-pkcs7-mime"]
                .iter()
                .any(|own| message.root_part().is_content_type("application", own))
        {
            Body::Sealed
        } else if shown.iter().any(|part| is_garbled(part, bytes)) {
            Body::Garbled
        } else if has_html {
            Body::Html(html)
        } else {
            Body::Text(text)
        };
        let plain_digest = plain_digest(message).filter(|_| has_html);
        Mail { subject, body, plain_digest, attachments, is_cut_off: false }
    }
}

/// The lines that close a message's multiparts, if it ends within a text. The parser takes a text
/// that no boundary follows for an attachment, which can leave the message without a body.
fn missing_boundaries(message: &Message<'_>) -> Option<String> {
    let mut boundaries = Vec::new();
    let mut id = 0;
    while let PartType::Multipart(children) = &message.part(id)?.body {
        boundaries.push(message.part(id)?.content_type()?.attribute("boundary")?);
        id = children.last().copied().filter(|&last| last > id)?;
    }
    let last = message.part(id)?;
    let is_text = last.content_type().is_none_or(|kind| kind.ctype() == "text");
    if boundaries.is_empty() || !is_text || !last.is_encoding_problem {
        return None;
    }
    Some(boundaries.iter().rev().map(|boundary| format!("\r\n--{boundary}--")).collect())
}

/// Programs wrap lines in different places, so white space does not count.
fn plain_digest(message: &Message<'_>) -> Option<u128> {
    let mut text = String::new();
    for part in message.text_bodies() {
        if let PartType::Text(own) = &part.body {
            text.extend(plain_text(part, own).split_whitespace());
        }
    }
    (!text.is_empty()).then(|| xxh3_128(text.as_bytes()))
}

fn bare_subject(mut subject: &str) -> String {
    while let Some((prefix, rest)) = subject.split_once(':')
        && REPLY_PREFIXES.iter().any(|known| prefix.trim().eq_ignore_ascii_case(known))
    {
        subject = rest;
    }
    single_spaced(subject)
}

fn plain_text(part: &MessagePart<'_>, text: &str) -> String {
    let deletes_spaces = part.content_type().and_then(|kind| kind.attribute("delsp"));
    match deletes_spaces.is_some_and(|own| own.eq_ignore_ascii_case("yes")) {
        true => unquoted(&without_soft_wraps(text)),
        false => unquoted(text),
    }
}

/// The parser puts U+FFFD for any byte that is not in the part's encoding, so that `£10` and `€10`
/// would read alike. A sender may also have sent that sign.
fn is_garbled(part: &MessagePart<'_>, message: &[u8]) -> bool {
    if !part.text_contents().is_some_and(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        return false;
    }
    let sent = message.get(part.offset_body as usize..part.offset_end as usize).unwrap_or_default();
    let bytes = match part.encoding {
        Encoding::None => Some(sent.to_vec()),
        Encoding::QuotedPrintable => quoted_printable_decode(sent),
        Encoding::Base64 => base64_decode(sent),
    };
    bytes.is_none_or(|bytes| String::from_utf8(bytes).is_err())
}

/// Adds the files of a message, and of the messages that it forwards. Those that its `html` shows
/// or uses are part of the body.
fn add_attachments(
    message: &Message<'_>,
    html: &str,
    depth: usize,
    attachments: &mut Vec<Attachment>,
) {
    for part in message.attachments().filter(|part| !part.is_content_type("text", "css")) {
        if part.content_id().is_some_and(|id| html.contains(&format!("cid:{id}"))) {
            continue;
        }
        let unnamed = || format!("attachment {}", attachments.len() + 1);
        let name = part.attachment_name().map_or_else(unnamed, str::to_owned);
        attachments.push(Attachment { name, bytes: part.contents().to_vec() });
        if let Some(forwarded) = part.message().filter(|_| depth < MOST_FORWARDINGS) {
            let html = forwarded.body_html(0).unwrap_or_default();
            add_attachments(forwarded, &html, depth + 1, attachments);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A message of multiparts within each other, up to the end of its one `part`.
    fn unclosed(kind: &str, depth: usize, part: &str) -> String {
        let mut message = "From: a@example.com\n".to_owned();
        for level in 0..depth {
            message +=
                &format!("Content-Type: multipart/{kind}; boundary=b{level}\n\n--b{level}\n");
        }
        message + part
    }

    fn words(message: &str) -> String {
        let mail = Mail::parse(message.as_bytes()).unwrap();
        assert!(mail.attachments.is_empty());
        let (Body::Text(words) | Body::Html(words)) = mail.body else { panic!("no body") };
        words.trim().to_owned()
    }

    #[test]
    fn deeply_nested_multiparts_are_read_whether_or_not_they_are_closed() {
        let closing: String = (0..2500).rev().map(|level| format!("--b{level}--\n")).collect();
        for kind in ["mixed", "alternative", "related"] {
            for headers in ["", "Content-Type: text/plain\n", "Content-Type: text/html\n"] {
                let message = unclosed(kind, 2500, &format!("{headers}\nRent is due.\n"));
                assert_eq!(words(&message), "Rent is due.", "{kind} {headers}");
                assert_eq!(words(&(message + &closing)), "Rent is due.", "{kind} {headers}");
            }
        }
    }

    #[test]
    fn an_unclosed_body_is_decoded() {
        let part = "Content-Transfer-Encoding: base64\n\nUmVudCBpcyBkdWUu\n";
        assert_eq!(words(&unclosed("mixed", 1, part)), "Rent is due.");
    }

    #[test]
    fn an_unclosed_attachment_is_no_body() {
        let part = "Content-Disposition: attachment; filename=a.txt\n\nRent is due.\n";
        let mail = Mail::parse(unclosed("mixed", 1, part).as_bytes()).unwrap();
        assert!(matches!(mail.body, Body::Text(words) if words.is_empty()));
        assert_eq!(mail.attachments.len(), 1);
    }
}
