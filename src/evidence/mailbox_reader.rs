//! Reading mail as programs save it: an mbox, a Maildir, single mails, or a folder of any of them.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use mail_parser::MessageParser;

use crate::mail::{self, LARGEST_MAIL};
use crate::notation::text;

/// The judge's own letter may be a little larger than any that it takes.
const LARGEST: usize = LARGEST_MAIL + (12 << 20);
/// Folders, and Gmail's labels, for mail that may never have been sent.
const UNSENT: &[&str] = &[
    "draft",
    "drafts",
    "outbox",
    "unsent messages",
    "templates",
    "trash",
    "bin",
    "deleted",
    "deleted items",
    "deleted messages",
    "entwurf",
    "entw\u{fc}rfe",
    "papierkorb",
    "brouillon",
    "brouillons",
    "corbeille",
    "borrador",
    "borradores",
    "papelera",
    "bozze",
    "cestino",
    "concepten",
    "prullenbak",
    "utkast",
    "papperskorg",
    "papperskorgen",
    "papirkurv",
    "kladder",
    "luonnokset",
    "roskakori",
    "rascunhos",
    "lixeira",
    "szkice",
    "kopie robocze",
    "kosz",
    "koncepty",
    "piszkozatok",
    "taslaklar",
    "\u{4e0b}\u{66f8}\u{304d}",
    "\u{8349}\u{7a3f}",
    "\u{8349}\u{7a3f}\u{7bb1}",
    "\u{447}\u{435}\u{440}\u{43d}\u{43e}\u{432}\u{438}\u{43a}\u{438}",
    "\u{43a}\u{43e}\u{440}\u{437}\u{438}\u{43d}\u{430}",
];

pub enum Found<'a> {
    Mail {
        raw: &'a [u8],
        is_draft_or_deleted: bool,
    },
    /// A zip or the like, which may have mail in it.
    Archive(PathBuf),
}

/// In a folder, whatever is not mail is passed over unread. A file that is named must be mail.
pub fn read(path: &Path, take: &mut dyn FnMut(Found)) -> io::Result<()> {
    if path.is_dir() {
        return read_folder(path, false, take);
    }
    match read_file(path, false, take)? {
        Some(what) => {
            Err(io::Error::other(format!("it is {what}; give an mbox, a Maildir, or a folder of .eml files")))
        }
        None => Ok(()),
    }
}

fn read_folder(folder: &Path, is_unsent: bool, take: &mut dyn FnMut(Found)) -> io::Result<()> {
    let is_a_maildir = folder.join("cur").is_dir();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let stem = name.trim_end_matches(".mbox").trim_end_matches(".sbd").rsplit('.').next().unwrap_or_default();
        // Thunderbird numbers a second folder of one name.
        let stem = stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-');
        let is_unsent = is_unsent || UNSENT.contains(&stem) || (is_a_maildir && name == "tmp");
        // A link to a folder could lead round in a circle.
        if entry.file_type()?.is_dir() {
            read_folder(&path, is_unsent, take)?;
        } else if path.is_file() && read_file(&path, is_unsent, take)? == Some(text::AN_ARCHIVE) {
            take(Found::Archive(path));
        }
    }
    Ok(())
}

/// Says what it is, if it is not mail.
fn read_file(path: &Path, is_unsent: bool, take: &mut dyn FnMut(Found)) -> io::Result<Option<&'static str>> {
    let mut file = BufReader::new(File::open(path)?);
    let start = file.fill_buf()?;
    if let Some(what) = text::describe_if_binary(&start[..start.len().min(512)]) {
        return Ok(Some(what));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let flags = name.rsplit_once([':', ';', '!']).and_then(|(_, info)| info.strip_prefix("2,")).unwrap_or_default();
    let is_unsent = is_unsent || flags.contains(['D', 'T']);
    let mut take = |raw: &[u8]| take(Found::Mail { raw, is_draft_or_deleted: is_unsent || is_draft_or_deleted(raw) });

    let blank = start.len() - start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start).trim_ascii_start().len();
    file.consume(blank);
    if file.fill_buf()?.starts_with(b"From ") {
        read_mbox(&mut file, &mut take)?;
        return Ok(None);
    }
    if file.get_ref().metadata()?.len() > LARGEST as u64 {
        return Ok(Some("too large to be one mail"));
    }
    let mut raw = Vec::new();
    file.take(LARGEST as u64).read_to_end(&mut raw)?;
    take(if name.ends_with(".emlx") { inside_emlx(&raw) } else { &raw });
    Ok(None)
}

/// Not every program escapes a line of a body that begins `From `. So a new mail begins only where such a
/// line has a time in it, and a header below it.
fn read_mbox(file: &mut impl BufRead, take: &mut dyn FnMut(&[u8])) -> io::Result<()> {
    let mut raw = Vec::new();
    let mut line = Vec::new();
    let mut is_line_start = true;
    // Where the last line began, if it may be the first of a new mail.
    let mut divider = None;
    loop {
        line.clear();
        if file.by_ref().take(1 << 20).read_until(b'\n', &mut line)? == 0 {
            take(&raw);
            return Ok(());
        }
        if let Some(start) = divider.take()
            && is_header(&line)
        {
            take(&raw[..start]);
            raw.clear();
        }
        if is_line_start && line.starts_with(b"From ") && (raw.is_empty() || has_a_time(&line)) {
            divider = Some(raw.len());
        }
        let is_escaped =
            is_line_start && line.starts_with(b">") && line.iter().skip_while(|it| **it == b'>').take(5).eq(b"From ");
        if raw.len() < LARGEST {
            raw.extend(&line[usize::from(is_escaped)..]);
        }
        is_line_start = line.ends_with(b"\n");
    }
}

/// Thunderbird may write no more than `From ` or `From - `.
fn has_a_time(line: &[u8]) -> bool {
    let is_a_time = |bytes: &[u8]| bytes[0].is_ascii_digit() && bytes[1] == b':' && bytes[2].is_ascii_digit();
    line.windows(3).any(is_a_time) || matches!(line.trim_ascii_end(), b"From" | b"From -")
}

fn is_header(line: &[u8]) -> bool {
    let name = line.split(|byte| *byte == b':').next().unwrap_or_default();
    (1..line.len()).contains(&name.len())
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte))
}

/// Apple Mail puts a mail's length above it, and its own notes below.
fn inside_emlx(file: &[u8]) -> &[u8] {
    let inside = || {
        let (length, rest) = file.split_at(file.iter().position(|byte| *byte == b'\n')? + 1);
        rest.get(..str::from_utf8(length).ok()?.trim().parse().ok()?)
    };
    inside().unwrap_or(file)
}

/// By the headers in which programs keep their flags.
fn is_draft_or_deleted(raw: &[u8]) -> bool {
    let Some(message) = MessageParser::default().parse_headers(mail::head(raw)) else { return false };
    let labels = message.header("X-Gmail-Labels").and_then(|it| it.as_text()).unwrap_or_default().to_lowercase();
    let has_bit = |digits: &str, bits: u32| u32::from_str_radix(digits, 16).is_ok_and(|flags| flags & bits != 0);
    let is_flag = |(name, value): (&str, &str)| match (&*name.to_ascii_lowercase(), value.trim()) {
        ("status" | "x-status", flags) => flags.len() <= 8 && flags.contains(['D', 'T']),
        ("x-mozilla-status", flags) => has_bit(flags, 0x8),
        ("x-mozilla-status2", flags) => has_bit(flags, 0x20_0000),
        ("x-evolution", flags) => flags.split(['-', ';']).nth(1).is_some_and(|flags| has_bit(flags, 0x2 | 0x4)),
        ("x-unsent", value) => value == "1",
        ("x-uniform-type-identifier", kind) => kind.ends_with("mail-draft"),
        (name, _) => name == "x-mozilla-draft-info",
    };
    message.headers_raw().any(is_flag)
        || labels.split(',').any(|label| UNSENT.contains(&label.trim_matches([' ', '"'])))
}
