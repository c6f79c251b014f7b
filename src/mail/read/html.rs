//! HTML as the lines that its writer saw, with `>` before those that are quoted, as in plain mail.
//!
//! Only tokens are taken from html5ever. Building a tree takes time with the square of the nesting.

use std::cell::RefCell;

use html5ever::LocalName;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts};

use super::quote_headers::OUTLOOKS_RULE;
use crate::mail::limits::{DEEPEST_HTML, MOST_ATTRIBUTES, MOST_PARTS};
use crate::reason::{Reason, reason};

/// Classes, ids and names of what holds a quotation. `moz-cite-prefix` is not among
/// them: Thunderbird often leaves the answer in it.
const HOLDERS: &[&str] = &[
    "gmail_quote",
    "yahoo_quoted",
    "protonmail_quote",
    "tutanota_quote",
    "zmail_extra",
    "moz-forward-container",
    "mail-editor-reference-message-container",
    "olk_src_body_section",
    "isforwardcontent",
    "origbody",
    "aolreplacedbody",
    "quoted-content",
    "__quoted_text__",
    "quote",
];
/// Of what holds a signature. Release 0.1.0 took the first three for quotations.
const SIGNATURES: &[&str] = &[
    "gmail_signature",
    "protonmail_signature_block",
    "moz-signature",
    "signature",
    "x_signature",
    "_rc_sig",
    "applemailsignature",
    "ms-outlook-mobile-signature",
    "-x-evo-signature",
];
/// Stands before each line of such a signature. It is a character for private use.
pub const IN_SIGNATURE: char = '\u{f8f0}';
/// Of what stands above a quotation that runs to the end of the mail.
const DIVIDERS: &[&str] = &[
    "divrplyfwdmsg",
    "appendonsend",
    "stopspelling",
    "replysplit",
    "zwchr",
    "outlookmessageheader",
    "originalmessage",
];
const BLOCKS: &[&str] = &[
    "address",
    "article",
    "blockquote",
    "body",
    "center",
    "dd",
    "div",
    "dl",
    "dt",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "section",
    "table",
    "tr",
    "ul",
];
const EMPTY: &[&str] = &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];
/// One of these ends the one before it, whether or not that was closed.
const SIBLINGS: &[&str] = &["p", "li", "dd", "dt", "td", "th", "tr", "option"];

pub struct Page {
    pub text: String,
    pub has_deletion: bool,
    /// By Content-ID. Each that is not quoted has a line `[cid:ID]` in the text, as in Outlook's plain text.
    pub pictures: Vec<(String, Option<Size>)>,
}

/// In pixels.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// `is_first_edition`: as release 0.1.0 did, with no line for a picture and a signature as a quotation.
pub fn render(mut html: &str, is_first_edition: bool) -> Result<Page, Reason> {
    const CHUNK_BYTES: usize = 4096;
    let tokenizer =
        Tokenizer::new(Sink(Writer { is_first_edition, ..Writer::default() }.into()), TokenizerOpts::default());
    let input = BufferQueue::default();
    while !html.is_empty() {
        let chunk;
        (chunk, html) = html.split_at(html.ceil_char_boundary(CHUNK_BYTES));
        tokenizer.sink.0.borrow_mut().attributes += chunk.bytes().filter(u8::is_ascii_whitespace).count();
        input.push_back(StrTendril::from_slice(chunk));
        let _ = tokenizer.feed(&input);
        let writer = tokenizer.sink.0.borrow();
        if writer.is_too_deep {
            return Err(reason!("reading.html_too_deep", most = DEEPEST_HTML));
        }
        // The tokenizer compares each attribute with all those before it.
        if writer.attributes > MOST_ATTRIBUTES {
            return Err(reason!("reading.html_long_tag"));
        }
    }
    tokenizer.end();
    Ok(tokenizer.sink.0.take().finish())
}

struct Sink(RefCell<Writer>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut writer = self.0.borrow_mut();
        writer.attributes = if matches!(token, Token::ParseError(_)) { writer.attributes + 1 } else { 0 };
        match token {
            Token::CharacterTokens(text) => writer.write(&text),
            Token::TagToken(tag) if tag.kind == TagKind::EndTag => writer.close(&tag.name),
            Token::TagToken(tag) => {
                writer.open(&tag);
                if is_code(&tag.name) && !tag.self_closing {
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
struct Writer {
    /// Each with whether it is quoted.
    lines: Vec<(String, bool)>,
    line: String,
    open: Vec<Element>,
    blockquotes: usize,
    /// No fewer than there are in the tag that is being read.
    attributes: usize,
    is_too_deep: bool,
    has_deletion: bool,
    is_first_edition: bool,
    pictures: Vec<(String, Option<Size>)>,
    /// The lines for those in the line that is being written, which must not be broken for them.
    picture_lines: Vec<String>,
}

struct Element {
    name: LocalName,
    look: Look,
    /// For one of the [`HOLDERS`]: the lines and the blockquotes that came before it.
    holds_from: Option<(usize, usize)>,
    items: usize,
}

/// What an element passes on to all that is in it.
#[derive(Clone, Copy, Default)]
struct Look {
    is_quoted: bool,
    is_signature: bool,
    is_hidden: bool,
    is_struck: bool,
    keeps_lines: bool,
}

impl Writer {
    fn look(&self) -> Look {
        self.open.last().map(|element| element.look).unwrap_or_default()
    }

    fn write(&mut self, text: &str) {
        let look = self.look();
        self.has_deletion |= look.is_struck && !look.is_quoted;
        for c in text.chars().filter(|_| !look.is_hidden && !look.is_struck) {
            match c {
                '\n' if look.keeps_lines => self.end_line(),
                c if look.keeps_lines || !c.is_ascii_whitespace() => self.line.push(c),
                _ if self.line.is_empty() || self.line.ends_with(' ') => {}
                _ => self.line.push(' '),
            }
        }
    }

    fn end_line(&mut self) {
        let Look { is_quoted, is_signature, .. } = self.look();
        let mut line = std::mem::take(&mut self.line);
        if is_signature && !line.is_empty() {
            line.insert(0, IN_SIGNATURE);
        }
        self.lines.push((line, is_quoted));
        self.lines.extend(self.picture_lines.drain(..).map(|line| (line, is_quoted)));
    }

    fn picture(&mut self, tag: &Tag, style: &str, look: Look) {
        let attribute = |name: &str| tag.attrs.iter().find(|it| &*it.name.local == name).map(|it| &*it.value);
        let Some(id) = attribute("src").and_then(|source| source.trim().strip_prefix("cid:")) else { return };
        let pixels = |name: &str| {
            let styled = || style.split(';').find_map(|rule| rule.strip_prefix(name)?.strip_prefix(':'));
            attribute(name).or_else(styled)?.trim().trim_end_matches("px").parse().ok()
        };
        let (width, height) = (pixels("width"), pixels("height"));
        let size = width.or(height).zip(height.or(width)).map(|(width, height)| Size { width, height });
        let id = id.replace("%40", "@");
        if !look.is_hidden {
            let mark = if look.is_signature { IN_SIGNATURE.to_string() } else { String::new() };
            self.picture_lines.push(format!("{mark}[cid:{id}]"));
        }
        self.pictures.push((id, size));
    }

    fn edge(&mut self, name: &str) {
        if BLOCKS.contains(&name) && !(self.line.is_empty() && self.picture_lines.is_empty()) {
            self.end_line();
        }
    }

    fn open(&mut self, tag: &Tag) {
        let name = &*tag.name;
        if SIBLINGS.contains(&name) && self.open.last().is_some_and(|last| last.name == tag.name) {
            self.close(&tag.name);
        }
        self.edge(name);
        let attribute = |wanted: &[&str]| {
            let found = tag.attrs.iter().filter(|attribute| wanted.contains(&&*attribute.name.local));
            found.map(|attribute| attribute.value.to_ascii_lowercase() + " ").collect::<String>()
        };
        let labels = attribute(&["class", "id", "name", "data-marker"]);
        let style = attribute(&["style"]);
        let style = style.replace(char::is_whitespace, "");
        let is_one_of = |known: &[&str]| labels.split_whitespace().any(|label| known.iter().any(|it| means(label, it)));

        // An editor's "indent" button makes a blockquote with no bar beside it.
        let is_indent =
            style.contains("border:none") && !style.contains("border-left") && attribute(&["type"]).is_empty();
        let is_blockquote = name == "blockquote" && (!is_indent || is_one_of(HOLDERS));
        let is_old_holder = self.is_first_edition && is_one_of(&SIGNATURES[..3]);
        let mut look = self.look();
        look.is_signature |= !self.is_first_edition && labels.split_whitespace().any(|it| SIGNATURES.contains(&it));
        look.is_signature &= !is_blockquote;
        look.is_quoted |= is_blockquote;
        look.is_hidden |= is_code(name) || style.contains("display:none");
        look.is_struck |= ["s", "strike", "del"].contains(&name) || style.contains("line-through");
        look.keeps_lines |= name == "pre" || style.contains("white-space:pre");

        match name {
            "br" if !look.is_hidden => self.end_line(),
            "img" if !self.is_first_edition && self.pictures.len() < 5 * MOST_PARTS => self.picture(tag, &style, look),
            "td" | "th" => self.write(" "),
            // Prose may refer to an item by its number.
            "li" if let Some(list) = self.open.last_mut().filter(|list| &*list.name == "ol") => {
                list.items += 1;
                let number = format!("{}. ", list.items);
                self.write(&number);
            }
            // Outlook makes a paragraph of each line, with no margin.
            "p" if !labels.contains("mso") && !style.contains("margin") => self.end_line(),
            _ => {}
        }
        if is_one_of(DIVIDERS) && !look.is_quoted {
            self.edge("div");
            self.lines.push((OUTLOOKS_RULE.to_owned(), false));
        }
        self.blockquotes += usize::from(is_blockquote);
        self.is_too_deep |= self.open.len() >= DEEPEST_HTML;
        if !EMPTY.contains(&name) && !tag.self_closing && !self.is_too_deep {
            let is_holder =
                (BLOCKS.contains(&name) && (is_old_holder || is_one_of(HOLDERS))) || (name == "div" && has_bar(&style));
            let holds_from = is_holder.then_some((self.lines.len(), self.blockquotes));
            self.open.push(Element { name: tag.name.clone(), look, holds_from, items: 0 });
        }
    }

    fn close(&mut self, name: &LocalName) {
        // As in a browser, a stray `</span>` or `</p>` does not end a quotation that began after it.
        let is_weak = !BLOCKS.contains(&&**name) || &**name == "p";
        let is_wall = |element: &Element| is_weak && (element.holds_from.is_some() || &*element.name == "blockquote");
        let found = self.open.iter().rposition(|element| element.name == *name || is_wall(element));
        if let Some(depth) = found.filter(|depth| self.open[*depth].name == *name) {
            self.close_to(depth);
        }
    }

    fn close_to(&mut self, depth: usize) {
        while let Some(name) = self.open[depth..].last().map(|element| element.name.clone()) {
            self.edge(&name);
            // Where a holder has a blockquote, that is the quotation, and there may be answers beside it.
            let held = self.open.pop().and_then(|element| element.holds_from);
            if let Some((first, _)) = held.filter(|(_, before)| *before == self.blockquotes) {
                for (_, is_quoted) in &mut self.lines[first..] {
                    *is_quoted = true;
                }
            }
        }
    }

    fn finish(mut self) -> Page {
        self.close_to(0);
        self.end_line();
        let mut text = String::new();
        for (line, is_quoted) in &self.lines {
            let bare = line.trim_start_matches(IN_SIGNATURE);
            match is_quoted {
                true if bare.starts_with("[cid:") => {}
                true => text.extend(["> ", bare, "\n"]),
                false => text.extend([line, "\n"]),
            }
        }
        Page { text, has_deletion: self.has_deletion, pictures: self.pictures }
    }
}

fn has_bar(style: &str) -> bool {
    style.split(';').any(|rule| rule.starts_with("border-left:") && rule.contains("solid"))
}

fn is_code(name: &str) -> bool {
    ["style", "script", "title", "xml"].contains(&name)
}

/// Webmail puts a prefix of its own on the labels in a mail that it has shown: `x_`, `ydp1a2b`, `m_123`.
fn means(label: &str, known: &str) -> bool {
    label == known || (known.len() > 8 && label.ends_with(known))
}
