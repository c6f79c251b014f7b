//! Finds a command that has been misspelt, so that the right word can be suggested.

use std::cmp::Ordering;

use super::commands::vocabulary::commands;
use super::dialect_trait::Dialect;
use super::lex::word;
use super::pieces::is_meant_as_order;
use super::text::looks_wrapped;

/// Words and names that would pass for a typo in a command, found by trying every typo on a word list.
const ENGLISH: &str = "bard boar boars challenged challenger challenges click cock daw declined decliner declines \
    disputed disputer disputes forge forger galley game gamed hel hep hin hins hit hits hunts jon joni larders \
    lauders lave lin lis lit luc mach marc match move moved nae nam pan pans pase previews primate privater privates \
    rantings raring rating ratting ravings reign reigns replaced replacer replaces resin resins riles rues rule \
    ruled sanding see sop standing star starr stat stoop stranding tie tim timezones tournaments unlatch \
    unsubscribed unsubscribes whimper whipper whisker whispers whispery withdrawn withdraws withdrew zoe";

/// A line that would be a command but for a typo in one word. It is only ever suggested.
pub struct Misspelling {
    pub written: String,
    pub meant: String,
}

impl Misspelling {
    const LINES: usize = 200;

    /// `writer` is his name and address, for he may sign himself anything.
    pub fn find(text: &str, writer: &str, dialect: &dyn Dialect) -> Option<Self> {
        let is_his = |word: &str| writer.split(|c: char| !c.is_alphabetic()).any(|his| his.eq_ignore_ascii_case(word));
        let mut lines = [""].into_iter().chain(text.lines()).zip(text.lines()).take(Self::LINES);
        lines.find_map(|(above, line)| {
            let line = line.trim();
            let asks_for_help = word("help")(line).ok().map(|(rest, ())| rest.trim_start());
            let from_typo = asks_for_help.unwrap_or(line);
            let (typo, rest) = from_typo.split_at(from_typo.find([' ', '.', '!']).unwrap_or(from_typo.len()));
            let command = meant_by(&typo.to_ascii_lowercase(), rest.contains('@')).filter(|_| !is_his(typo))?;
            let meant = format!("{}{command}{rest}", if asks_for_help.is_some() { "help " } else { "" });
            let is_tail = looks_wrapped(above, line) && !above.trim_end().ends_with(['.', '!', '?']);
            (!is_tail && !is_meant_as_order(line, dialect) && is_meant_as_order(&meant, dialect))
                .then(|| Self { written: line.to_owned(), meant })
        })
    }
}

fn meant_by(word: &str, has_address: bool) -> Option<&'static str> {
    let is_known = commands().chain(ENGLISH.split(' ')).any(|known| known == word);
    if is_known || word.len() > 20 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return None;
    }
    commands().find(|command| is_typo(word, command, has_address))
}

/// The shorter a command, the more names lie near it (Lucy, Drew, John), so the fewer typos count.
fn is_typo(word: &str, command: &str, has_address: bool) -> bool {
    let same = word.bytes().zip(command.bytes()).take_while(|(written, meant)| written == meant).count();
    let distance = strsim::osa_distance(word, command);
    if same == 0 || command.len() <= 2 {
        return false;
    }
    if command.len() >= 8 && has_address {
        return distance <= 2;
    }
    if distance != 1 {
        return false;
    }
    if command.len() >= 7 {
        return true;
    }
    let word = word.as_bytes();
    let command = command.as_bytes();
    match word.len().cmp(&command.len()) {
        // A letter is lost.
        Ordering::Less => command.len() > 3,
        // A letter is doubled.
        Ordering::Greater => word[same] == word[same - 1],
        Ordering::Equal => {
            let is_swap = word[same + 1..] != command[same + 1..];
            is_swap || (command.len() > 4 && are_neighbours(word[same], command[same]))
        }
    }
}

fn are_neighbours(one: u8, other: u8) -> bool {
    b"qwertyuiop asdfghjkl zxcvbnm".windows(2).any(|keys| keys == [one, other] || keys == [other, one])
}
