//! Puts a game's name for its title, so that `challenge bob@example.org Chessboard War` has it in one word.

use nom::Offset;

use crate::engine::registry;
use crate::notation::lex::{self, any_word};

const LONGEST_TITLE: usize = 4;
/// A title stands no further than this into a command.
const MOST_WORDS: usize = 30;

/// Only the lines of commands that name a game are changed.
pub fn with_names_for_titles(text: &str) -> String {
    let mut changed = String::new();
    let mut rest = text;
    while let Some(line) = rest.split_inclusive('\n').next() {
        // A mail program may have broken the title in two.
        let two_lines = &rest[..rest.split_inclusive('\n').take(2).map(str::len).sum()];
        let taken = match find_title(two_lines) {
            Some((title, name)) if two_lines.offset(title) < line.len() || line.contains('@') => {
                changed.push_str(&rest[..rest.offset(title)]);
                changed.push_str(name);
                let end = rest.offset(title) + title.len();
                let tail = rest[end..].split_inclusive('\n').next().unwrap_or_default();
                changed.push_str(tail);
                end + tail.len()
            }
            _ => {
                changed.push_str(line);
                line.len()
            }
        };
        rest = &rest[taken..];
    }
    changed
}

/// The words of the first title, and the game's name. A name that is already one plain word is left as he wrote it.
fn find_title(command: &str) -> Option<(&str, &'static str)> {
    let unnumbered = lex::bullet(command).map_or(command, |(rest, ())| rest);
    let (after, ()) =
        any_word(&["challenge", "seek", "rules", "scenario", "ladder", "ratings", "tournament"])(unnumbered).ok()?;
    if unnumbered.trim_start_matches(' ').starts_with(['\n', '#']) || after.starts_with(':') {
        return None;
    }
    let words: Vec<_> = after.split_whitespace().take(MOST_WORDS).collect();
    let through = |first: &str, last: &str| &command[command.offset(first)..command.offset(last) + last.len()];
    let (start, end, rules) = (0..words.len()).filter(|start| !words[*start].contains('@')).find_map(|start| {
        let mut ends = (start..words.len()).take(LONGEST_TITLE).rev();
        ends.find_map(|end| Some((start, end, registry::named(through(words[start], words[end])).ok()?)))
    })?;
    let is_a_game_of =
        |start: &usize| ["a game of", "a game at"].contains(&&*words[*start..*start + 3].join(" ").to_lowercase());
    let is_led_in = |start: &usize| ["of", "for", "to"].contains(&words[*start]) && *start == 0;
    let start = start.checked_sub(3).filter(is_a_game_of).or(start.checked_sub(1).filter(is_led_in)).unwrap_or(start);
    let title = through(words[start], words[end]).trim_end_matches([',', '.', ';']);
    let is_one_word = lex::name(title).is_ok_and(|(rest, _)| rest.is_empty());
    (!is_one_word).then_some((title, rules.name))
}
