//! Reads web pages, Markdown, and the part of an e-mail that is to be compared.

use onediff_model::{
    Document, MAIL_ATTACHMENTS, MAIL_PLAIN_TEXT, MAIL_SUBJECT, NodeId, Warning, WarningKind,
};
use onediff_web::{Attachment, Body, Mail};

use crate::probe::{Kind, Probe};
use crate::{Error, ErrorKind, Options, Remedy, plain};

/// The name by which the body of an e-mail is chosen.
const BODY: &str = "body";
/// An attachment with such a name is a document, whether or not it can be read.
const DOCUMENT_ENDINGS: [&str; 12] = [
    ".docx", ".docm", ".dotx", ".doc", ".pdf", ".rtf", ".odt", ".xlsx", ".xls", ".ods", ".tif",
    ".tiff",
];

/// What of an e-mail is compared.
pub(crate) enum MailPart {
    Body(Box<Document>),
    Attachment(Attachment),
}

/// `message` is that of the error.
fn with_words(document: Document, message: &str) -> Result<Document, Error> {
    let body = &document.text()[document.node(NodeId::BODY).span.clone()];
    if body.contains(char::is_alphanumeric) {
        return Ok(document);
    }
    Err(Error::new(ErrorKind::NoText, message))
}

pub(crate) fn read_page(bytes: &[u8], options: &Options) -> Result<Document, Error> {
    let message =
        "the page is neither UTF-8 nor in an encoding that it names; save it again as UTF-8";
    let text = onediff_web::decode(bytes).ok_or_else(|| Error::new(ErrorKind::Damaged, message))?;
    let message =
        "it has no words of its own, as a page that a script fills has none; print it to PDF";
    with_words(onediff_web::read_html(&text, &options.limits)?, message)
}

pub(crate) fn read_markdown(bytes: &[u8], options: &Options) -> Result<Document, Error> {
    Ok(onediff_web::read_markdown(&plain::decode(bytes)?, &options.limits)?)
}

/// Gives the part, and a warning that names it.
pub(crate) fn open_mail(bytes: &[u8], options: &Options) -> Result<(MailPart, Warning), Error> {
    let damaged = || Error::new(ErrorKind::Damaged, "the e-mail has no headers; save it again");
    let Mail { subject, body, plain_digest, mut attachments, is_cut_off } =
        Mail::parse(bytes).ok_or_else(damaged)?;
    let position = chosen(&attachments, &options.mail_parts)
        .map_err(|cause| unchosen_part(cause, &attachments))?;
    let Some(position) = position else {
        let mut document = read_body(body, options)?.with_mail_attribute(MAIL_SUBJECT, &subject);
        if let Some(digest) = plain_digest {
            document = document.with_mail_attribute(MAIL_PLAIN_TEXT, &format!("{digest:x}"));
        }
        // Whoever chose the body asked for nothing else.
        if options.mail_parts.is_empty() {
            let mut files: Vec<String> = attachments.iter().map(Attachment::summary).collect();
            files.sort();
            document = document.with_mail_attribute(MAIL_ATTACHMENTS, &files.join(", "));
        }
        let others = if attachments.is_empty() {
            String::new()
        } else {
            format!(", nor the words of {}", names(&attachments))
        };
        let mut message = format!(
            "the e-mail's body was compared, and its subject only with another e-mail's, but not \
             its addresses{others}"
        );
        if is_cut_off {
            message +=
                "; the file breaks off within that body, so save it again if words are missing";
        }
        return Ok((MailPart::Body(document.into()), Warning::of(WarningKind::MailPart, message)));
    };
    let attachment = attachments.swap_remove(position);
    let message = format!(
        "the attachment “{}” was compared, and nothing else of the e-mail",
        attachment.name
    );
    Ok((MailPart::Attachment(attachment), Warning::of(WarningKind::MailPart, message)))
}

fn names(attachments: &[Attachment]) -> String {
    attachments.iter().map(|own| format!("“{}”", own.name)).collect::<Vec<_>>().join(", ")
}

/// The error that lists the parts to choose from.
fn unchosen_part(cause: &str, attachments: &[Attachment]) -> Error {
    let parts = [names(attachments), format!("“{BODY}”")].join(", ");
    let message = format!("{cause}; choose one of {}", parts.trim_start_matches(", "));
    Error::new(ErrorKind::Usage, message).with_remedy(Remedy::ChooseMailPart)
}

fn read_body(body: Body, options: &Options) -> Result<Document, Error> {
    let document = match body {
        Body::Html(html) => onediff_web::read_html(&html, &options.limits)?,
        Body::Text(text) => plain::read(text.as_bytes(), &options.limits)?,
        Body::Sealed => {
            let message =
                "the e-mail is encrypted or sealed; open it, and save its text or its attachment";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Body::Garbled => {
            let message =
                "the e-mail is not in the encoding that it names; open it, and save its text";
            return Err(Error::new(ErrorKind::Damaged, message));
        }
    };
    with_words(document, "the e-mail's body has no words; choose an attachment, or save it again")
}

/// It is known by its name or its content.
fn is_document(attachment: &Attachment) -> bool {
    let file = Probe::new(&attachment.name, &attachment.bytes);
    file.is_named(&DOCUMENT_ENDINGS)
        || matches!(file.kind, Kind::Word | Kind::Legacy(_) | Kind::Workbook)
        || file.bytes.starts_with(b"%PDF-")
}

/// The position of the attachment to compare, or none for the body.
fn chosen(attachments: &[Attachment], wanted: &[String]) -> Result<Option<usize>, &'static str> {
    let named = wanted.iter().find_map(|name| attachments.iter().position(|own| own.name == *name));
    let documents: Vec<usize> =
        (0..attachments.len()).filter(|&at| is_document(&attachments[at])).collect();
    match documents[..] {
        _ if named.is_some() || wanted.iter().any(|name| name == BODY) => Ok(named),
        _ if !wanted.is_empty() => Err("the e-mail has no attachment of that name"),
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err("the e-mail has several documents attached"),
    }
}
