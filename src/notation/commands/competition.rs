//! The commands about ladders and tournaments.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::combinator::{map_opt, opt, peek, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use serde::{Deserialize, Serialize};

use super::challenge::{Challenge, challenge};
use crate::notation::address::Address;
use crate::notation::game_id::GameId;
use crate::notation::lex::{self, Parsed, any_word, end, word};
use crate::notation::order_or_prose::Reading;
use crate::reason::{Reason, reason};

/// A tournament's ID has the form of a game's.
#[derive(Clone, Debug, PartialEq)]
pub enum CompetitionCommand {
    Ladder(Option<String>),
    Tournaments,
    Standings(Option<GameId>),
    Organise(TournamentFormat),
    Entry(EntryAction, GameId),
}

/// What may be done to a tournament while it takes entries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryAction {
    Enter,
    Withdraw,
    Start,
    Cancel,
}

/// What a tournament is to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TournamentFormat {
    pub rules: String,
    pub places: u32,
    /// Each pair plays two games, with sides exchanged.
    pub is_twice: bool,
    /// The words that follow the game's name in a challenge.
    pub terms: String,
}

impl CompetitionCommand {
    pub(super) fn parse(input: &str) -> Parsed<'_, Self> {
        let action = alt((
            value(EntryAction::Enter, word("enter")),
            value(EntryAction::Withdraw, (word("withdraw"), opt(word("from")))),
            value(EntryAction::Start, word("start")),
            value(EntryAction::Cancel, word("cancel")),
        ));
        let no_id = (word("enter"), opt(word("tournament")), end);
        alt((
            whole(preceded(any_word(&["ladder", "ladders", "ratings"]), opt(lex::name)))
                .map(|rules| Self::Ladder(rules.map(str::to_lowercase))),
            value(Self::Tournaments, whole(any_word(&["tournaments", "tournament"]))),
            whole(preceded(any_word(&["standings", "tournament"]), opt(id))).map(Self::Standings),
            whole((action, opt(word("tournament")), id)).map(|(action, _, id)| Self::Entry(action, id)),
            preceded(no_id, |_| lex::refuse(input, reason!("tournament.enter_which"))),
            tournament_format.map(Self::Organise),
        ))
        .parse(input)
    }

    /// Whether this opens a tournament, and so may run on into the next line.
    pub(in crate::notation) fn has_terms(text: &str) -> bool {
        tournament_format(text).is_ok()
    }
}

fn whole<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = lex::ParseFailure<'a>>,
) -> impl Parser<&'a str, Output = T, Error = lex::ParseFailure<'a>> {
    terminated(parser, peek(end))
}

fn id(input: &str) -> Parsed<'_, GameId> {
    map_opt(lex::name, |name| name.parse().ok()).parse(input)
}

/// `tournament RULES for N`, and then terms.
fn tournament_format(input: &str) -> Parsed<'_, TournamentFormat> {
    let (after, ((), rules)) = (word("tournament"), lex::name).parse(input)?;
    let (rest, places) = match (lex::comma, word("for"), places, opt(word("players"))).parse(after) {
        Ok((rest, (_, _, places, _))) => (rest, places),
        // "Tournament next week?" is prose.
        Err(_) if rules.contains('-') => return lex::refuse(input, reason!("tournament.how_many", rules)),
        Err(_) => return lex::no_match(input),
    };
    let (rest, words) = many0(preceded(lex::gap, take_till1(char::is_whitespace))).parse(rest)?;
    let (twice, terms): (Vec<&str>, Vec<&str>) =
        words.into_iter().partition(|word| word.trim_matches([',', '.', '!']).eq_ignore_ascii_case("twice"));
    let terms = terms.join(" ").trim_matches([' ', ',', '.', '!']).to_owned();
    Ok((rest, TournamentFormat { rules: rules.to_lowercase(), places, is_twice: !twice.is_empty(), terms }))
}

fn places(input: &str) -> Parsed<'_, u32> {
    const WORDS: [&str; 9] = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let spelt = |name: &str| (2..).zip(WORDS).find(|(_, word)| word.eq_ignore_ascii_case(name)).map(|(n, _)| n);
    map_opt(lex::name, |name| name.parse().ok().or_else(|| spelt(name))).parse(input)
}

impl TournamentFormat {
    /// One of its games, so that a tournament takes whatever terms a challenge does.
    pub fn challenge(&self, opponent: &Address) -> Result<Challenge, Reason> {
        match lex::read(&format!("challenge {opponent} {} {}", self.rules, self.terms), challenge) {
            Reading::Order(game) if game.partners.is_empty() && game.side.is_none() => Ok(game),
            Reading::Malformed(error) => Err(error.reason),
            _ => Err(reason!("tournament.no_choice_of_sides")),
        }
    }
}

impl fmt::Display for CompetitionCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ladder(None) => f.write_str("ladder"),
            Self::Ladder(Some(rules)) => write!(f, "ladder {rules}"),
            Self::Tournaments => f.write_str("tournaments"),
            Self::Standings(None) => f.write_str("standings"),
            Self::Standings(Some(id)) => write!(f, "standings {id}"),
            Self::Organise(TournamentFormat { rules, places, is_twice, terms }) => {
                let twice = if *is_twice { " twice" } else { "" };
                f.write_str(format!("tournament {rules} for {places}{twice} {terms}").trim_end())
            }
            Self::Entry(EntryAction::Enter, id) => write!(f, "enter {id}"),
            Self::Entry(EntryAction::Withdraw, id) => write!(f, "withdraw {id}"),
            Self::Entry(EntryAction::Start, id) => write!(f, "start {id}"),
            Self::Entry(EntryAction::Cancel, id) => write!(f, "cancel {id}"),
        }
    }
}
