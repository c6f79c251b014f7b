//! Which of a mail's parts are its body and which are files, and what the writer put in each.

use super::html::Size;
use super::own_text::layout::Layout;
use super::own_text::pictures::{self, Owner};
use super::own_text::writer::Writer;
use super::quotation::sort_lines;
use super::tnef::{self, Body};
use super::{body_texts, html, rtf};
use crate::mail::limits::{self, TextBudget};
use crate::mail::mime::Part;
use crate::notation::{Attachment, MailTexts, text};
use crate::reason::{Reason, reason};

const LOCKED: [&str; 3] = ["multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"];
/// Parts that a program adds, and enclosed mails, which may have a reply code in them.
const NO_FILES: [&str; 3] = ["-signature", "pgp-keys", "message/"];

const RECORD: &str = "Record: galloper/";

#[derive(Clone, Copy)]
pub enum Edition<'a> {
    /// As release 0.1.0 read a mail, which an audit of its records must do too.
    First,
    Present {
        writer: &'a Writer,
        has_order_in_subject: bool,
    },
}

#[derive(Default)]
struct Reader {
    budget: TextBudget,
    /// Only the HTML shows that the writer crossed something out.
    has_deletion: bool,
    is_first_edition: bool,
    /// Those that the HTML shows, by Content-ID.
    pictures: Vec<(String, Option<Size>)>,
}

pub struct Content {
    pub texts: MailTexts,
    /// Why an attached text was not searched for orders.
    pub unread_file: Option<Reason>,
}

/// All but the subject.
pub fn read(mail: &Part, edition: Edition) -> Result<Content, Reason> {
    if LOCKED.contains(&mail.kind.as_str()) {
        return Err(reason!("reading.encrypted"));
    }
    let mut reader = Reader { is_first_edition: matches!(edition, Edition::First), ..Reader::default() };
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
            attachments.extend(winmail.files.iter().map(|file| (part, attachment(&file.name, Some(file.bytes)))));
            for file in winmail.files.iter().filter(|file| may_hold_orders(&file.name)) {
                files.push(reader.budget.spend(file.bytes).map(|()| text::decode(file.bytes).into_owned()));
            }
            continue;
        }
        if (is_file(part) || part.kind.starts_with("image/")) && !NO_FILES.iter().any(|kind| part.kind.contains(kind)) {
            let name = part.name.clone().unwrap_or_else(|| part.kind.replace('/', "."));
            attachments.push((part, attachment(&name, part.bytes().ok().filter(|_| !part.is_cut_short).as_deref())));
        }
        if is_file(part) && (part.kind == "text/plain" || part.name.as_deref().is_some_and(may_hold_orders)) {
            files.push(reader.text(part));
        }
    }

    let (plain, rich) = (cleaned(&plain)?, rich.as_deref().map(cleaned).transpose()?);
    let mut texts = match edition {
        Edition::First => body_texts::read_first_edition(&plain, rich.as_deref(), reader.has_deletion)?,
        Edition::Present { writer, has_order_in_subject } => {
            let has_more = has_order_in_subject || !attachments.is_empty();
            let mut rich = rich.as_ref().map(|rich| Layout::of(rich, writer, has_more)).transpose()?;
            // Only the plain text may have run his words and the quotation together.
            let layout = Layout::of(&plain, writer, has_more).or_else(|reason| rich.take().ok_or(reason))?;
            let mut texts = body_texts::read(&layout, rich.as_ref(), reader.has_deletion)?;
            attachments.retain(|(part, file)| {
                let owner = reader.owner(part, file, &plain, rich.as_ref().unwrap_or(&layout), writer);
                texts.left_out.pictures += usize::from(owner == Owner::Signature);
                owner == Owner::Writer
            });
            texts
        }
    };
    texts.attachments = attachments.into_iter().map(|(_, file)| file).collect();
    let names_its_rules = |line: &str| line.trim_start().get(..6).is_some_and(|key| key.eq_ignore_ascii_case("rules:"));
    let whole_files = files.iter().flatten().map(|file| text::clean(file).into_owned());
    texts.game_files = whole_files.filter(|file| file.lines().any(names_its_rules) || file.contains(RECORD)).collect();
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
        if !file.contains(RECORD) {
            let text = cleaned(&if file.starts_with("{\\rtf") { rtf::to_text(&file) } else { file })?;
            own.push(body_texts::checked(sort_lines(&text, None))?.own);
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
        let page = html::render(markup, self.is_first_edition)?;
        self.pictures.extend(page.pictures);
        self.has_deletion |= page.has_deletion;
        Ok(page.text)
    }

    /// `layout` is of the HTML, if there is any.
    fn owner(&self, part: &Part, file: &Attachment, plain: &str, layout: &Layout, writer: &Writer) -> Owner {
        let bytes = file.bytes.as_deref().unwrap_or_default();
        if part.kind.contains("vcard") || file.name.to_ascii_lowercase().ends_with(".vcf") {
            let is_own = pictures::is_own_card(&text::decode(bytes), writer);
            return if is_own { Owner::Nobody } else { Owner::Writer };
        }
        let Some(id) = &part.id else { return Owner::Writer };
        match self.pictures.iter().find(|(shown, _)| shown == id) {
            Some((_, size)) => pictures::owner(layout, id, *size, bytes.len(), writer),
            None if plain.contains(&format!("[cid:{id}]")) => pictures::owner(layout, id, None, bytes.len(), writer),
            // The judge's own picture has come back with a letter that is quoted as plain text.
            None if id.ends_with("@galloper.invalid") => Owner::Nobody,
            None => Owner::Writer,
        }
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

fn cleaned(text: &str) -> Result<String, Reason> {
    let text = text::clean(text);
    limits::check_lines(&text)?;
    Ok(text.into_owned())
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
