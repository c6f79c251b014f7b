//! Which of a mail's parts are its body and which are files, and what the writer put in each.

use super::quotation::{SortedText, sort_lines};
use super::tnef::{self, Body};
use super::vocabulary_trait::is_meant_as_order;
use super::{free_text, html, rtf};
use crate::mail::limits::{self, TextBudget};
use crate::mail::mime::Part;
use crate::notation::{Attachment, MailTexts, text};
use crate::reason::{Reason, reason};

const LOCKED: [&str; 3] = ["multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"];
/// Parts that a program adds, and enclosed mails, which may have a reply code in them.
const NO_FILES: [&str; 4] = ["-signature", "pgp-keys", "vcard", "message/"];

#[derive(Default)]
struct Reader {
    budget: TextBudget,
    /// Only the HTML shows that the writer crossed something out.
    has_deletion: bool,
}

pub struct Content {
    pub texts: MailTexts,
    /// Why an attached text was not searched for orders.
    pub unread_file: Option<Reason>,
}

/// All but the subject.
pub fn read(mail: &Part) -> Result<Content, Reason> {
    if LOCKED.contains(&mail.kind.as_str()) {
        return Err(reason!("reading.encrypted"));
    }
    let mut reader = Reader::default();
    let mut plain = reader.body(mail, "text/plain")?;
    let has_choice = mail.all().iter().any(|part| part.kind == "multipart/alternative");
    let rich = if has_choice { Some(reader.body(mail, "text/html")?) } else { None };

    let mut files = Vec::new();
    let mut attachments = Vec::new();
    for part in mail.all() {
        if part.kind.ends_with("ms-tnef") || part.name.as_ref().is_some_and(|it| it.eq_ignore_ascii_case("winmail.dat"))
        {
            let bytes = part.bytes()?;
            let Some(winmail) = tnef::read(&bytes) else { continue };
            if let Some(body) = winmail.body.filter(|_| plain.trim().is_empty()) {
                plain = reader.winmail_body(body)?;
            }
            attachments.extend(winmail.files.iter().map(|file| attachment(&file.name, Some(file.bytes))));
            for file in winmail.files.iter().filter(|file| may_hold_orders(&file.name)) {
                files.push(reader.budget.spend(file.bytes).map(|()| text::decode(file.bytes).into_owned()));
            }
            continue;
        }
        if (is_file(part) || part.kind.starts_with("image/")) && !NO_FILES.iter().any(|kind| part.kind.contains(kind)) {
            let name = part.name.clone().unwrap_or_else(|| part.kind.replace('/', "."));
            attachments.push(attachment(&name, part.bytes().ok().filter(|_| !part.is_cut_short).as_deref()));
        }
        if is_file(part) && (part.kind == "text/plain" || part.name.as_deref().is_some_and(may_hold_orders)) {
            files.push(reader.text(part));
        }
    }

    let first = sorted(&plain)?;
    let mut chosen = (first, plain);
    if let Some(rich) = rich {
        let second = sorted(&rich)?;
        if reader.has_deletion || is_better(&second, &chosen.0) {
            chosen = (second, rich);
        }
    }
    let (SortedText { own, doubtful, passed_over, .. }, text) = chosen;
    let (prose, signature) = free_text::whole(&text::clean(&text));
    let mut texts =
        MailTexts { body: own, doubtful, passed_over, prose, signature, attachments, ..MailTexts::default() };
    let (own_in_files, unread_file) = match own_in_files(files, &texts.body) {
        Ok(own) => (own, None),
        Err(reason) => (Vec::new(), Some(reason)),
    };
    texts.files = own_in_files;
    Ok(Content { texts, unread_file })
}

fn own_in_files(files: Vec<Result<String, Reason>>, body: &String) -> Result<Vec<String>, Reason> {
    let mut own = Vec::new();
    for file in files {
        let file = file?;
        // A record that comes back is full of orders, none of them meant.
        if !file.contains("Record: galloper/") {
            own.push(sorted(&if file.starts_with("{\\rtf") { rtf::to_text(&file) } else { file })?.own);
        }
    }
    limits::check_own(own.iter().chain([body]))?;
    Ok(own)
}

impl Reader {
    /// `wanted` is the form to take where there is a choice.
    fn body(&mut self, part: &Part, wanted: &str) -> Result<String, Reason> {
        match part.kind.as_str() {
            "multipart/alternative" => {
                let with = |kind: &str| part.children.iter().find(|one| one.all().iter().any(|it| it.kind == kind));
                match with(wanted).or_else(|| with("text/plain")).or_else(|| with("text/html")) {
                    Some(chosen) => self.body(chosen, wanted),
                    None => Ok(String::new()),
                }
            }
            _ if is_file(part) => Ok(String::new()),
            "text/plain" if part.has("format", "flowed") => Ok(unflow(&self.text(part)?, part.has("delsp", "yes"))),
            "text/plain" => Ok(self.text(part)? + "\n"),
            "text/html" => self.text(part).and_then(|markup| self.html(&markup)),
            kind if kind.starts_with("multipart/") && part.children.is_empty() => Err(reason!("reading.damaged")),
            _ => part.children.iter().map(|child| self.body(child, wanted)).collect(),
        }
    }

    fn text(&mut self, part: &Part) -> Result<String, Reason> {
        // Its last line may be the start of another order, as c3-c1 is of c3-c14.
        if part.is_cut_short {
            return Err(reason!("reading.damaged"));
        }
        let bytes = part.bytes()?;
        self.budget.spend(&bytes)?;
        Ok(part.decode(&bytes))
    }

    fn html(&mut self, markup: &str) -> Result<String, Reason> {
        let page = html::render(markup)?;
        self.has_deletion |= page.has_deletion;
        Ok(page.text)
    }

    fn winmail_body(&mut self, body: Body) -> Result<String, Reason> {
        let (Body::Text(bytes) | Body::Html(bytes) | Body::Rtf(bytes)) = body;
        self.budget.spend(bytes)?;
        match body {
            Body::Text(_) => Ok(text::decode(bytes).into_owned()),
            Body::Html(_) => self.html(&text::decode(bytes)),
            Body::Rtf(_) => Ok(rtf::to_text(&rtf::unpack(bytes)?)),
        }
    }
}

/// The name goes into other people's mail, and onto their disks.
fn attachment(name: &str, bytes: Option<&[u8]>) -> Attachment {
    const LONGEST: usize = 60;
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let name: Vec<_> = name.chars().map(|c| if c.is_alphanumeric() || ".- ".contains(c) { c } else { '_' }).collect();
    let name: String = name[name.len().saturating_sub(LONGEST)..].iter().collect();
    let name = text::one_line(name.trim_matches(['.', '-', ' ']));
    Attachment { name: if name.is_empty() { "file".to_owned() } else { name }, bytes: bytes.map(Into::into) }
}

fn is_file(part: &Part) -> bool {
    part.children.is_empty() && (part.disposition == "attachment" || part.name.is_some())
}

/// Mail programs call anything that they do not know a stream of bytes, so the name must tell.
fn may_hold_orders(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name == "orders" || [".txt", ".text", ".rtf", ".orders", ".ord"].iter().any(|ending| name.ends_with(ending))
}

fn sorted(text: &str) -> Result<SortedText, Reason> {
    let text = text::clean(text);
    limits::check_lines(&text)?;
    let sorted = sort_lines(&text);
    limits::check_own([&sorted.own].into_iter())?;
    Ok(sorted)
}

/// Where both have the same words, the HTML has the writer's own line ends: programs wrap the plain text,
/// and Samsung runs it together. Or the plain text may be only a note that the mail is in HTML.
fn is_better(rich: &SortedText, plain: &SortedText) -> bool {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    letters(&rich.own) == letters(&plain.own) || !(plain.has_quotation || is_meant_as_order(&plain.own))
}

/// Joins the lines that `format=flowed` broke (RFC 3676).
fn unflow(text: &str, deletes_space: bool) -> String {
    let mut joined = String::new();
    let mut is_open = false;
    for line in text.lines() {
        let stands_alone = line.starts_with('>') || line == "-- ";
        if is_open && (stands_alone || line.is_empty()) {
            joined.push('\n');
        }
        let line = line.strip_prefix(' ').unwrap_or(line);
        is_open = line.ends_with(' ') && !stands_alone;
        joined.push_str(line.strip_suffix(' ').filter(|_| is_open && deletes_space).unwrap_or(line));
        if !is_open {
            joined.push('\n');
        }
    }
    joined + "\n"
}
