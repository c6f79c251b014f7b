//! The words that begin a command, for `help WORD`.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::{map_opt, opt, peek};
use nom::sequence::delimited;

use crate::notation::lex::{self, Parsed, any_word, end, word};

/// Each has a page in `templates/phrases/help.toml`. A test holds the list against the grammar.
const COMMANDS: &[&str] = &[
    "challenge accept decline rematch private publish resume",
    "order orders yes draw offer resign resigns say",
    "ladder ladders ratings unrated tournament tournaments enter withdraw cancel standings",
    "seek list join unseek watch unwatch gallery whisper forget",
    "if conditionals plan plans march always continue regardless preview",
    "commit link dispute luck",
    "board record moves history games rules scenario scenarios help",
    "stop unsubscribe start address name",
    "umpire roll table judge",
    "clock pause leave end zone timezone time takeback take correct correction replace",
];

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
