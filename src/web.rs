//! Reads web pages, Markdown, and the part of an e-mail that is to be compared.

use onediff_model::{Document, NodeId, Warning, WarningKind};
use onediff_web::{Attachment, Body, Mail};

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

fn with_words(document: Document) -> Result<Document, Error> {
    let body = &document.text()[document.node(NodeId::BODY).span.clone()];
    if body.contains(char::is_alphanumeric) {
        return Ok(document);
    }
    let message =
        "it has no words of its own, as a page that a script fills has none; print it to PDF";
    Err(Error::new(ErrorKind::NoText, message))
}

pub(crate) fn read_page(bytes: &[u8], options: &Options) -> Result<Document, Error> {
    let message = "the page is not in the encoding that it names; save it again as UTF-8";
    let text = onediff_web::decode(bytes).ok_or_else(|| Error::new(ErrorKind::Damaged, message))?;
    with_words(onediff_web::read_html(&text, &options.limits)?)
}

pub(crate) fn read_markdown(bytes: &[u8], options: &Options) -> Result<Document, Error> {
    Ok(onediff_web::read_markdown(&plain::decode(bytes)?, &options.limits)?)
}

/// Gives the part, and a warning that names it.
pub(crate) fn open_mail(bytes: &[u8], options: &Options) -> Result<(MailPart, Warning), Error> {
    let damaged = || Error::new(ErrorKind::Damaged, "the e-mail has no headers; save it again");
    let Mail { subject, body, mut attachments } = Mail::parse(bytes).ok_or_else(damaged)?;
    let names = |attachments: &[Attachment]| {
        attachments.iter().map(|own| format!("“{}”", own.name)).collect::<Vec<_>>().join(", ")
    };
    let Some(position) = chosen(&attachments, &options.mail_parts).map_err(|cause| {
        let parts = [names(&attachments), format!("“{BODY}”")].join(", ");
        Error::new(
            ErrorKind::Usage,
            format!("{cause}; choose one of {}", parts.trim_start_matches(", ")),
        )
        .with_remedy(Remedy::ChooseMailPart)
    })?
    else {
        let document = match body {
            Body::Html(html) => onediff_web::read_html(&html, &options.limits)?,
            Body::Text(text) => plain::read(text.as_bytes(), &options.limits)?,
        };
        let others = if attachments.is_empty() {
            String::new()
        } else {
            format!(", nor {}", names(&attachments))
        };
        let message = format!(
            "the e-mail's body was compared, and its subject only with another e-mail's, but not its addresses{others}"
        );
        return Ok((
            MailPart::Body(with_words(document)?.with_mail_subject(&subject).into()),
            Warning::of(WarningKind::MailPart, message),
        ));
    };
    let attachment = attachments.swap_remove(position);
    let message = format!(
        "the attachment “{}” was compared, and nothing else of the e-mail",
        attachment.name
    );
    Ok((MailPart::Attachment(attachment), Warning::of(WarningKind::MailPart, message)))
}

/// The position of the attachment to compare, or none for the body.
fn chosen(attachments: &[Attachment], wanted: &[String]) -> Result<Option<usize>, &'static str> {
    let named = wanted.iter().find_map(|name| attachments.iter().position(|own| own.name == *name));
    let is_document = |&at: &usize| {
        DOCUMENT_ENDINGS.iter().any(|ending| attachments[at].name.to_lowercase().ends_with(ending))
    };
    match (0..attachments.len()).filter(is_document).collect::<Vec<_>>()[..] {
        _ if named.is_some() || wanted.iter().any(|name| name == BODY) => Ok(named),
        _ if !wanted.is_empty() => Err("the e-mail has no attachment of that name"),
        [] => Ok(None),
        [only] => Ok(Some(only)),
        _ => Err("the e-mail has several documents attached"),
    }
}
