//! The words that begin a command, for `help WORD`; and the slips that people make in them.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{map_opt, opt, peek};
use nom::sequence::delimited;

use super::lex::{self, Parsed, any_word, end, word};
use super::text::looks_wrapped;
use super::{Dialect, is_meant_as_order};

/// Each has a page in `templates/phrases/help.toml`. A test holds the list against the grammar.
const COMMANDS: &[&str] = &[
    "challenge accept decline rematch private publish resume",
    "order orders draw offer resign resigns say",
    "ladder ladders ratings unrated tournament tournaments enter withdraw cancel standings",
    "seek list join unseek watch unwatch gallery whisper forget",
    "if conditionals plan plans march always continue preview",
    "commit link dispute luck",
    "board record moves games rules help",
    "stop unsubscribe start address name",
    "umpire roll table judge",
    "clock pause leave end zone timezone time takeback take replace",
];

/// Words and names that would pass for a slip in a command, found by trying every slip on a word list.
const ENGLISH: &str = "bard boar boars challenged challenger challenges click cock daw declined decliner declines \
    disputed disputer disputes forge forger galley game gamed hel hep hin hins hit hits hunts jon joni larders \
    lauders lave lin lis lit luc mach marc match move moved nae nam pan pans pase previews primate privater privates \
    rantings raring rating ratting ravings reign reigns replaced replacer replaces resin resins riles rues rule \
    ruled sanding see sop standing star starr stat stoop stranding tie tim timezones tournaments unlatch \
    unsubscribed unsubscribes whimper whipper whisker whispers whispery withdrawn withdraws withdrew zoe";

pub fn commands() -> impl Iterator<Item = &'static str> {
    COMMANDS.iter().flat_map(|family| family.split(' '))
}

/// `help resign`. "Help yourself" is prose.
pub(super) fn topic(input: &str) -> Parsed<'_, &'static str> {
    let known = map_opt(lex::name, |name| commands().find(|command| command.eq_ignore_ascii_case(name)));
    let before = (word("help"), opt(any_word(&["on", "with"])));
    delimited(before, known, (opt(any_word(&["me", "add", "draw", "shut", "open"])), opt(char('?')), peek(end)))
        .parse(input)
}

/// A line that would be a command but for a slip in one word. It is only ever suggested.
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
            let from_slip = asks_for_help.unwrap_or(line);
            let (slip, rest) = from_slip.split_at(from_slip.find([' ', '.', '!']).unwrap_or(from_slip.len()));
            let command = meant_by(&slip.to_ascii_lowercase(), rest.contains('@')).filter(|_| !is_his(slip))?;
            let meant = format!("{}{command}{rest}", if asks_for_help.is_some() { "help " } else { "" });
            let is_tail = looks_wrapped(above, line) && !above.trim_end().ends_with(['.', '!', '?']);
            (!is_tail && !is_meant_as_order(line, dialect) && is_meant_as_order(&meant, dialect))
                .then(|| Self { written: line.to_owned(), meant })
        })
    }
}

fn meant_by(word: &str, has_address: bool) -> Option<&'static str> {
    let is_known = commands().chain(ENGLISH.split(' ')).any(|known| known == word);
    let is_candidate = !is_known && word.len() <= 20 && word.bytes().all(|byte| byte.is_ascii_lowercase());
    commands().filter(|_| is_candidate).find(|command| is_slip(word, command, has_address))
}

/// The shorter a command, the more names lie near it (Lucy, Drew, John), so the fewer slips count.
fn is_slip(word: &str, command: &str, has_address: bool) -> bool {
    let same = word.bytes().zip(command.bytes()).take_while(|(written, meant)| written == meant).count();
    let distance = strsim::osa_distance(word, command);
    let (word, command) = (word.as_bytes(), command.as_bytes());
    match command.len() {
        _ if same == 0 => false,
        8.. if has_address => distance <= 2,
        0..=2 => false,
        _ if distance != 1 => false,
        7.. => true,
        length if word.len() < length => length > 3,
        length if word.len() > length => word[same] == word[same - 1],
        length => word[same + 1..] != command[same + 1..] || (length > 4 && are_neighbours(word[same], command[same])),
    }
}

fn are_neighbours(one: u8, other: u8) -> bool {
    b"qwertyuiop asdfghjkl zxcvbnm".windows(2).any(|keys| keys == [one, other] || keys == [other, one])
}
