//! A filled-in template as blocks, and those as plain text.
//!
//! Templates are written in paragraphs. A line may begin with `# ` for a heading, `- ` for an item,
//! `| ` for somebody's own words, or two spaces for a figure that must not be re-wrapped.

use serde::Serialize;

use super::wrapping::{Indent, reads_as_order, wrap_for_mail, wrap_for_terminal};
use crate::report::picture::LetterImages;
use crate::report::templates::{ButtonRow, render, with_text_only_parts};

const NO_INDENT: Indent = Indent { first: "", later: "" };
const ITEM_INDENT: Indent = Indent { first: "- ", later: "  " };
const QUOTE_INDENT: Indent = Indent { first: "  | ", later: "  | " };

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "kind", content = "text", rename_all = "lowercase")]
pub enum Block {
    Heading(String),
    Paragraph(String),
    Item(String),
    /// It may have several lines.
    Quote(String),
    Figure(Vec<String>),
    /// By its number among the [`LetterImages`]. Plain text does without it.
    Picture(usize),
    /// Plain text does without these too.
    Buttons(ButtonRow),
}

pub struct Document {
    pub blocks: Vec<Block>,
}

/// A template, filled in and laid out as plain text.
pub fn render_text(template: &str, facts: impl Serialize) -> String {
    Document::parse(&render(template, facts)).mail_text()
}

impl Document {
    pub fn parse(text: &str) -> Self {
        let mut blocks = Vec::new();
        let mut is_after_blank = true;
        for line in with_text_only_parts(text).lines().map(str::trim_end) {
            if !line.is_empty() {
                add_line(&mut blocks, line, is_after_blank);
            }
            is_after_blank = line.is_empty();
        }
        // A figure cannot be broken another way, so one that holds an order is barred.
        for block in &mut blocks {
            if let Block::Figure(lines) = block
                && lines.iter().any(|line| reads_as_order(line))
            {
                for line in lines {
                    line.insert_str(0, "| ");
                }
            }
        }
        Self { blocks }
    }

    /// Within 72 columns, and with no line that the judge would obey if it were quoted back.
    pub fn mail_text(&self) -> String {
        self.text(wrap_for_mail)
    }

    /// For a file, with a paragraph to a line.
    pub fn unwrapped_text(&self) -> String {
        self.text(|text, indent| vec![format!("{}{text}", indent.first)])
    }

    /// For what is never mailed.
    pub fn terminal_text(&self) -> String {
        self.text(wrap_for_terminal)
    }

    fn text(&self, wrap: fn(&str, Indent) -> Vec<String>) -> String {
        let mut text = String::new();
        for (index, block) in self.blocks.iter().enumerate() {
            let lines = match block {
                Block::Picture(_) | Block::Buttons(_) => continue,
                Block::Heading(title) => wrap(&format!("== {title} =="), NO_INDENT),
                Block::Paragraph(words) => wrap(words, NO_INDENT),
                Block::Item(words) => wrap(words, ITEM_INDENT),
                Block::Quote(words) => {
                    let lines = words.lines().flat_map(|line| wrap(line, QUOTE_INDENT));
                    lines.map(|line| line.trim_end().to_owned()).collect()
                }
                Block::Figure(lines) => lines.iter().map(|line| format!("  {line}")).collect(),
            };
            // The items of a list have no blank line between them.
            if index > 0 && !matches!((&self.blocks[index - 1], block), (Block::Item(_), Block::Item(_))) {
                text.push('\n');
            }
            for line in lines {
                text.push_str(&line);
                text.push('\n');
            }
        }
        text
    }
}

/// Continues the last block, or begins a new one.
fn add_line(blocks: &mut Vec<Block>, line: &str, is_after_blank: bool) {
    if let Some(number) = LetterImages::number_in(line) {
        blocks.push(Block::Picture(number));
        return;
    }
    if let Some(row) = ButtonRow::in_line(line) {
        blocks.push(Block::Buttons(row));
        return;
    }
    let open_block = if is_after_blank { None } else { blocks.last_mut() };
    match (line.split_at_checked(2), open_block) {
        (Some(("  ", rest)), Some(Block::Figure(lines))) => lines.push(rest.to_owned()),
        (Some(("  ", rest)), _) => blocks.push(Block::Figure(vec![rest.to_owned()])),
        (Some(("# ", rest)), _) => blocks.push(Block::Heading(rest.to_owned())),
        (Some(("- ", rest)), _) => blocks.push(Block::Item(rest.to_owned())),
        (Some(("| ", rest)), Some(Block::Quote(text))) => text.extend(["\n", rest]),
        (_, Some(Block::Quote(text))) if line == "|" => text.push('\n'),
        (Some(("| ", rest)), _) => blocks.push(Block::Quote(rest.to_owned())),
        (_, Some(Block::Paragraph(text) | Block::Item(text))) => text.extend([" ", line.trim_start()]),
        _ => blocks.push(Block::Paragraph(line.trim_start().to_owned())),
    }
}
