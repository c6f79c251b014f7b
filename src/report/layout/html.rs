//! A filled-in template as the HTML part of a letter.

use serde_json::{Value, json};

use super::document::{Block, Document};
use crate::report::picture::{InlineImage, LetterImages};
use crate::report::templates::{Button, render, without_text_only_parts};

/// In characters. An inbox shows about so many.
const LONGEST_PREVIEW: usize = 160;

/// With the pictures that it shows. The text's first block is the letter's heading. `link` gives the address of
/// a button that fills in a reply.
pub fn letter_html(text: &str, images: &LetterImages, link: impl Fn(&str) -> String) -> (String, Vec<InlineImage>) {
    let mut blocks = Vec::new();
    let mut plates = Vec::new();
    let mut board_as_text = None;
    let document = Document::parse(&without_text_only_parts(text));
    for (place, block) in document.blocks.iter().enumerate() {
        let follows_a_picture = matches!(document.blocks[..place].last(), Some(Block::Picture(_)));
        match block {
            // The picture shows the same.
            Block::Figure(lines) if follows_a_picture => {
                board_as_text.get_or_insert(lines);
                continue;
            }
            // A club's page that knows no buttons prints only a block's `text`.
            Block::Buttons(row) => {
                let button = |Button { label, reply }: &Button| json!({"label": label, "link": link(reply)});
                let buttons: Value = row.buttons.iter().map(button).collect();
                blocks.push(json!({"kind": "buttons", "text": "", "lead": row.lead, "buttons": buttons}));
            }
            _ => blocks.push(json!(block)),
        }
        plates.push(if let Block::Picture(number) = block { images.draw(*number) } else { None });
    }
    let facts =
        json!({"blocks": blocks, "plates": plates, "board_as_text": board_as_text, "preview": preview(&document)});
    (render("letters/page.html", facts), plates.into_iter().flatten().collect())
}

/// What the inbox shows in place of the heading.
fn preview(document: &Document) -> String {
    let words = document.blocks.iter().skip(1).take(4).filter_map(|block| match block {
        Block::Paragraph(words) | Block::Quote(words) => Some(words.split_whitespace()),
        _ => None,
    });
    let mut preview = String::new();
    for word in words.flatten() {
        if preview.chars().count() + word.chars().count() > LONGEST_PREVIEW {
            break;
        }
        preview.extend([word, " "]);
    }
    preview
}
