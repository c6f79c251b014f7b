//! Sets a filled-in template as plain text or HTML.
//!
//! Templates are written in paragraphs. A line may begin with `# ` for a heading, `- ` for an item,
//! `| ` for somebody's own words, or two spaces for a figure that must not be re-wrapped.

use std::cell::RefCell;
use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;
use textwrap::{Options, WordSplitter, WrapAlgorithm};

use super::article::Part;
use super::phrases::say;
use super::picture::{InlineImage, LetterImages};
use crate::engine::AnyRules;
use crate::notation::is_meant_as_order;
use crate::notation::text::looks_wrapped;

const WIDTH: usize = 72;
/// With `> ` before it, a line of this length fits in 64 columns.
const NARROW: usize = 62;
/// Holds two words together while a paragraph is wrapped. No cleaned text contains it.
const GLUE: &str = "\u{a0}";

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
enum Block {
    Heading(String),
    Paragraph(String),
    Item(String),
    /// It may have several lines.
    Quote(String),
    Figure(Vec<String>),
    /// By its number on an [`LetterImages`]. Plain text does without it.
    Picture(usize),
}

pub struct Prose(Vec<Block>);

impl Prose {
    pub fn read(text: &str) -> Self {
        let mut blocks = Vec::new();
        let mut is_open = false;
        for line in text.lines().map(str::trim_end) {
            let rest = || line[2..].to_owned();
            match (line.get(..2), blocks.last_mut().filter(|_| is_open)) {
                _ if line.is_empty() => {}
                _ if let Some(number) = LetterImages::number_in(line) => blocks.push(Block::Picture(number)),
                (Some("  "), Some(Block::Figure(lines))) => lines.push(rest()),
                (Some("  "), _) => blocks.push(Block::Figure(vec![rest()])),
                (Some("# "), _) => blocks.push(Block::Heading(rest())),
                (Some("- "), _) => blocks.push(Block::Item(rest())),
                (Some("| "), Some(Block::Quote(text))) => text.extend(["\n", &rest()]),
                (_, Some(Block::Quote(text))) if line == "|" => text.push('\n'),
                (Some("| "), _) => blocks.push(Block::Quote(rest())),
                (_, Some(Block::Paragraph(text) | Block::Item(text))) => text.extend([" ", line.trim_start()]),
                _ => blocks.push(Block::Paragraph(line.trim_start().to_owned())),
            }
            is_open = !line.is_empty();
        }
        for block in &mut blocks {
            match block {
                Block::Figure(lines) if lines.iter().any(|line| is_hazard(line)) => {
                    lines.iter_mut().for_each(|line| line.insert_str(0, "| "));
                }
                _ => {}
            }
        }
        Self(blocks)
    }

    /// Within 72 columns, and with no line that the judge would obey if it were quoted back.
    pub fn plain(&self) -> String {
        self.set(wrap)
    }

    /// For a file, with a paragraph to a line.
    pub fn unwrapped(&self) -> String {
        self.set(|words, first, _| vec![format!("{first}{words}")])
    }

    /// For what is never mailed.
    pub fn unguarded(&self) -> String {
        self.set(|words, first, later| {
            fill(WIDTH, words, first, later).iter().map(|line| line.replace(GLUE, " ")).collect()
        })
    }

    fn set(&self, wrap: fn(&str, &str, &str) -> Vec<String>) -> String {
        let mut text = String::new();
        for (index, block) in self.0.iter().enumerate() {
            let follows_item = index > 0 && matches!((&self.0[index - 1], block), (Block::Item(_), Block::Item(_)));
            let lines = match block {
                Block::Picture(_) => continue,
                Block::Heading(title) => wrap(&format!("== {title} =="), "", ""),
                Block::Paragraph(words) => wrap(words, "", ""),
                Block::Item(words) => wrap(words, "- ", "  "),
                Block::Quote(words) => words
                    .lines()
                    .flat_map(|line| wrap(line, "  | ", "  | "))
                    .map(|it| it.trim_end().to_owned())
                    .collect(),
                Block::Figure(lines) => lines.iter().map(|line| format!("  {line}")).collect(),
            };
            if index > 0 && !follows_item {
                text.push('\n');
            }
            lines.iter().for_each(|line| text.extend([line, "\n"]));
        }
        text
    }

    /// For text that has no figure or picture.
    pub fn into_parts(self) -> Vec<Part> {
        let part = |block| match block {
            Block::Heading(text) => Some(Part::Heading { text }),
            Block::Paragraph(text) => Some(Part::Paragraph { text }),
            Block::Item(text) => Some(Part::Item { text }),
            Block::Quote(text) => Some(Part::Quote { text }),
            Block::Figure(_) | Block::Picture(_) => None,
        };
        self.0.into_iter().filter_map(part).collect()
    }

    /// With the pictures that it shows.
    pub fn html(&self, easel: &LetterImages) -> (String, Vec<InlineImage>) {
        let plate = |block: &Block| if let Block::Picture(number) = block { easel.draw(*number) } else { None };
        let plates: Vec<_> = self.0.iter().map(plate).collect();
        let html = say("letters/page.html", json!({"blocks": self.0, "plates": plates}));
        (html, plates.into_iter().flatten().collect())
    }
}

/// For a paragraph that may begin with somebody's name, which must not be taken for a mark of layout.
pub fn literal(text: &str) -> String {
    let is_marked = matches!(text.get(..2), Some("# " | "- " | "| "));
    text.replacen(' ', GLUE, usize::from(is_marked))
}

/// Somebody's own words, of any number of lines. A sentence that his mail program broke is joined again.
pub fn barred(text: &str) -> String {
    let (mut barred, mut above) = (String::new(), "");
    for line in text.lines() {
        let is_broken = looks_wrapped(above, line) && line.starts_with(char::is_lowercase);
        barred.extend([if is_broken { " " } else { "\n| " }, line]);
        above = line;
    }
    barred.trim_start().to_owned()
}

fn is_hazard(line: &str) -> bool {
    const MOST_KEPT: usize = 2_000;
    thread_local! {
        /// A line is read under every rule set, and most lines of a letter were in the last.
        static KEPT: RefCell<HashMap<String, bool>> = RefCell::default();
    }
    KEPT.with_borrow_mut(|kept| {
        if let Some(known) = kept.get(line) {
            return *known;
        }
        if kept.len() == MOST_KEPT {
            kept.clear();
        }
        *kept.entry(line.to_owned()).or_insert(is_meant_as_order(line, &AnyRules))
    })
}

/// Some programs quote a line, break it again, and leave its end unmarked. If such an end would read as
/// an order, the paragraph is set narrower, and at worst too narrow for them to break.
fn wrap(words: &str, first: &str, later: &str) -> Vec<String> {
    let has_loose_end = |line: &String| {
        let overhang = line.char_indices().nth(NARROW).map(|(at, _)| line[..at].rfind(' ').unwrap_or(0));
        overhang.is_some_and(|from| line[from..].match_indices(' ').any(|(at, _)| is_hazard(&line[from + at + 1..])))
    };
    let mut settings = (NARROW + 1..=WIDTH).rev().map(|width| wrap_within(width, words, first, later));
    settings.find(|lines| !lines.iter().any(has_loose_end)).unwrap_or_else(|| wrap_within(NARROW, words, first, later))
}

/// A line that would read as an order borrows a word from the line above, or failing that is barred.
fn wrap_within(width: usize, words: &str, first: &str, later: &str) -> Vec<String> {
    const ATTEMPTS: usize = 20;
    let mut glued = words.to_owned();
    for _ in 0..ATTEMPTS {
        let lines = fill(width, &glued, first, later);
        let unglued: Vec<_> = lines.iter().map(|line| line.replace(GLUE, " ")).collect();
        match unglued.iter().position(|line| is_hazard(line)) {
            None => return unglued,
            Some(0) => break,
            Some(hazard) => {
                let bare =
                    lines.iter().enumerate().map(|(index, line)| &line[if index == 0 { first } else { later }.len()..]);
                let bare: Vec<_> = bare.collect();
                glued = format!("{}{GLUE}{}", bare[..hazard].join(" "), bare[hazard..].join(" "));
            }
        }
    }
    fill(width, words, "| ", "| ")
}

fn fill(width: usize, words: &str, first: &str, later: &str) -> Vec<String> {
    let options =
        Options::new(width).wrap_algorithm(WrapAlgorithm::FirstFit).word_splitter(WordSplitter::NoHyphenation);
    textwrap::wrap(words, options.initial_indent(first).subsequent_indent(later)).into_iter().map(Into::into).collect()
}
