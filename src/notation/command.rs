//! The commands that mean the same in every game.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::{char, one_of};
use nom::combinator::{map_opt, opt, peek, rest, value};
use nom::multi::many0;
use nom::sequence::{preceded, terminated};
use serde::{Deserialize, Serialize};

use super::lex::{self, Parsed, any_word, end, expect, word};
use super::{Address, Naming, Personal, Reading};
use crate::dice::Digest;
use crate::reason::reason;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Challenge(Challenge),
    Accept(Option<String>),
    Decline,
    Rematch,
    /// Keeps a game out of the archive.
    Private,
    /// Ends a pause, or agrees that a game which was restored from a backup has lost nothing.
    Resume,
    Personal(Personal),
    Favour(super::Favour),
    /// With sealed dice: a player's link 0.
    Commit(Digest),
    Link(u32, Digest),
    Dispute(u32),
    /// One of the rule set's own orders, tidied.
    Order(String),
    Gesture(Gesture),
    Say(String),
    Name(Naming),
    Enquiry(Enquiry, Option<GameId>),
    Games,
    Rules(Option<String>),
    Help,
    HelpOn(&'static str),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Challenge {
    pub opponents: Vec<Address>,
    pub rules: String,
    pub partners: Vec<Address>,
    pub side: Option<String>,
    pub has_sealed_dice: bool,
    pub is_private: bool,
    pub timing: Option<super::Timing>,
    /// For the rule set to read.
    pub options: String,
}

/// The ways to end a game that no rule set has to provide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Draw,
    Resign,
}

/// A question about one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enquiry {
    Board,
    Record,
    Moves,
    Luck,
}

/// Three letters and three digits: short enough to type, and like no word or square.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GameId(String);

impl GameId {
    pub fn from_entropy(bytes: &[u8; 32]) -> Self {
        const CONSONANTS: &[u8] = b"bcdfghjkmnpqrstvwxz";
        let letters = bytes[..3].iter().map(|byte| CONSONANTS[usize::from(*byte) % CONSONANTS.len()]);
        let digits = bytes[3..6].iter().map(|byte| b'0' + byte % 10);
        Self(letters.chain(digits).map(char::from).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for GameId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.as_bytes().split_at_checked(3) {
            Some((letters, digits @ [_, _, _]))
                if letters.iter().all(u8::is_ascii_alphabetic) && digits.iter().all(u8::is_ascii_digit) =>
            {
                Ok(Self(text.to_ascii_lowercase()))
            }
            _ => Err("a game's ID is three letters and three digits, such as kqm472"),
        }
    }
}

impl Gesture {
    pub fn read(text: &str) -> Option<Self> {
        gesture(text).ok().map(|(_, gesture)| gesture)
    }
}

impl Command {
    /// "Accept the draw" is a salt before the game, and means `draw` once one is offered.
    pub fn takes_the_draw(&self) -> bool {
        let is_the_draw =
            |words: &str| ["draw", "the draw", "a draw"].contains(&&*words.trim_end_matches(['.', '!']).to_lowercase());
        matches!(self, Self::Accept(Some(words)) if is_the_draw(words))
    }

    /// Whether this is talk or an enquiry, which an orders file may hold to no effect.
    pub fn is_aside(text: &str) -> bool {
        matches!(Self::read(text), Reading::Order(Self::Enquiry(..) | Self::Games | Self::Rules(_) | Self::Help))
            || matches!(Self::read(text), Reading::Order(Self::HelpOn(_)))
            || matches!(Self::read_free_text(text), Reading::Order(Self::Say(_)))
    }

    /// Any command but an order of the game's, or one that ends in free text.
    pub(super) fn read(text: &str) -> Reading<Self> {
        let alone = |name, command: Self| value(command, (word(name), peek(end)));
        let plea = any_word(&["me", "please"]);
        let rules = preceded(word("rules"), terminated(opt(lex::name), peek(end)));
        let command = alt((
            challenge.map(Self::Challenge),
            gesture.map(Self::Gesture),
            enquiry,
            about_dice,
            alone("decline", Self::Decline),
            alone("i decline", Self::Decline),
            conditional,
            alone("rematch", Self::Rematch),
            alone("private", Self::Private),
            alone("resume", Self::Resume),
            alt((Personal::parse.map(Self::Personal), super::Favour::parse.map(Self::Favour))),
            Naming::parse.map(Self::Name),
            alone("games", Self::Games),
            alt((
                value(Self::Help, (word("help"), opt(plea), opt(char('?')), peek(end))),
                super::vocabulary::topic.map(Self::HelpOn),
            )),
            rules.map(|name| Self::Rules(name.map(str::to_lowercase))),
        ));
        lex::read(text, command)
    }

    /// `accept` and `say` take the rest of their line just as it was typed.
    pub(super) fn read_free_text(line: &str) -> Reading<Self> {
        let keyword = |names| (any_word(names), alt((peek(end), value((), one_of(" :,\n")))));
        let text = || alt((value(None, end), rest.map(|text| Some(super::text::one_line(text)))));
        let said = expect(map_opt(text(), |text| text), || reason!("notation.say_what"));
        let accept = preceded(keyword(&["accept", "i accept"]), text()).map(Self::Accept);
        lex::read(line, alt((accept, preceded(keyword(&["say"]), said).map(Self::Say))))
    }
}

fn gesture(input: &str) -> Parsed<'_, Gesture> {
    let resign = value(Gesture::Resign, any_word(&["resign", "resigns", "i resign"]));
    let draw = value(Gesture::Draw, any_word(&["draw", "offer draw", "offer a draw"]));
    terminated(alt((resign, draw)), peek(end)).parse(input)
}

/// Not offered yet, but a player who writes one must be told so.
fn conditional(input: &str) -> Parsed<'_, Command> {
    let (_, ((), first)) = (word("if"), lex::name).parse(input)?;
    let has_then = input.split_whitespace().any(|word| word.eq_ignore_ascii_case("then"));
    if has_then && (first.contains(|c: char| c.is_ascii_digit()) || first.eq_ignore_ascii_case("any")) {
        return lex::refuse(input, reason!("notation.no_conditionals"));
    }
    lex::pass_by(input)
}

fn enquiry(input: &str) -> Parsed<'_, Command> {
    let kind = alt((
        value(Enquiry::Board, word("board")),
        value(Enquiry::Record, word("record")),
        value(Enquiry::Moves, word("moves")),
        value(Enquiry::Luck, word("luck")),
    ));
    let game = opt(map_opt(lex::name, |name| name.parse().ok()));
    (kind, game, peek(end)).map(|(kind, game, ())| Command::Enquiry(kind, game)).parse(input)
}

/// `commit HASH`, `link N HASH`, `dispute N`
fn about_dice(input: &str) -> Parsed<'_, Command> {
    let dispute = (word("dispute"), opt(word("throw")));
    let which = alt((
        terminated(lex::number, peek(end)),
        preceded(end, |at| lex::refuse(at, reason!("notation.dispute_which"))),
    ));
    alt((
        preceded(word("commit"), hash).map(Command::Commit),
        preceded((word("link"), peek(lex::hex_word)), |at| lex::refuse(at, reason!("notation.link_number"))),
        preceded(word("link"), (lex::number, hash)).map(|(n, link)| Command::Link(n, link)),
        preceded(dispute, which).map(Command::Dispute),
    ))
    .parse(input)
}

/// "Commit your reserves" is prose, but a hash that is cut short or missing is a mistake.
fn hash(input: &str) -> Parsed<'_, Digest> {
    peek(alt((lex::hex_word, value("", end)))).parse(input)?;
    // `sha256sum` ends its line with a dash.
    let hash = terminated(map_opt(lex::hex_word, |hex| hex.parse().ok()), opt(lex::dash));
    expect(hash, || reason!("notation.not_a_hash"))(input)
}

fn challenge(input: &str) -> Parsed<'_, Challenge> {
    let (input, ()) = word("challenge")(input)?;
    // "Challenge accepted!" is prose; a missing address is a mistake.
    if !input.contains('@') && !input.contains('-') && end(input).is_err() {
        return lex::pass_by(input);
    }
    let (input, opponents) = addresses(input)?;
    let (input, _) = (lex::comma, opt(any_word(&["to", "at"]))).parse(input)?;
    let (mut input, rules) = expect(lex::name, || reason!("notation.challenge_rules"))(input)?;
    let mut challenge = Challenge {
        opponents,
        rules: rules.to_lowercase(),
        partners: Vec::new(),
        side: None,
        has_sealed_dice: false,
        is_private: false,
        timing: None,
        options: String::new(),
    };
    let mut options = Vec::new();
    while end(input).is_err() {
        (input, ()) = lex::gap(input)?;
        let side = expect(lex::name, || reason!("notation.challenge_side"));
        if let (rest, Some(side)) = opt(preceded((lex::comma, word("as")), side)).parse(input)? {
            (input, challenge.side) = (rest, Some(side.to_lowercase()));
        } else if let Ok((rest, _)) =
            (lex::comma, any_word(&["with sealed dice", "sealed dice", "dice sealed", "sealed"])).parse(input)
        {
            (input, challenge.has_sealed_dice) = (rest, true);
        } else if let Ok((rest, _)) = (lex::comma, word("private")).parse(input) {
            (input, challenge.is_private) = (rest, true);
        } else if let (rest, Some(timing)) = opt(super::Timing::parse_option).parse(input)? {
            (input, challenge.timing) = (rest, Some(timing));
        } else if let Ok((rest, partners)) = preceded((lex::comma, word("with")), addresses).parse(input) {
            (input, challenge.partners) = (rest, partners);
        } else {
            let (rest, option) = take_till1(char::is_whitespace)(input)?;
            options.push(option);
            input = rest;
        }
    }
    challenge.options = options.join(" ").trim_matches([' ', ',', '.', '!']).to_owned();
    Ok((input, challenge))
}

fn addresses(input: &str) -> Parsed<'_, Vec<Address>> {
    let first = expect(address, || reason!("notation.challenge_address"));
    let (rest, (first, mut others)) = (first, many0(preceded(lex::comma, address))).parse(input)?;
    others.insert(0, first);
    // Some programs follow an address with its link, in brackets.
    others.dedup();
    Ok((rest, others))
}

pub(super) fn address(input: &str) -> Parsed<'_, Address> {
    let brackets = |set: &'static str| take_while(move |c| set.contains(c));
    let bare = take_till1(|c: char| c.is_whitespace() || "<>[](),".contains(c));
    let address = map_opt(bare, |text: &str| text.trim_end_matches('.').parse().ok());
    let opening = (lex::gap, brackets("<[("), opt(lex::letters("mailto:")));
    // Outlook writes `bob@example.org<mailto:bob@example.org>`.
    let link = opt((lex::letters("<mailto:"), take_till1(|c| c == '>')));
    preceded(opening, terminated(address, (link, brackets(">])")))).parse(input)
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Challenge(challenge) => challenge.fmt(f),
            Self::Accept(None) => f.write_str("accept"),
            Self::Accept(Some(phrase)) => write!(f, "accept {phrase}"),
            Self::Rematch => f.write_str("rematch"),
            Self::Private => f.write_str("private"),
            Self::Resume => f.write_str("resume"),
            Self::Personal(personal) => personal.fmt(f),
            Self::Favour(favour) => favour.fmt(f),
            Self::Commit(commitment) => write!(f, "commit {commitment}"),
            Self::Link(n, link) => write!(f, "link {n} {link}"),
            Self::Dispute(n) => write!(f, "dispute {n}"),
            Self::Decline => f.write_str("decline"),
            Self::Order(order) => f.write_str(order),
            Self::Gesture(gesture) => gesture.fmt(f),
            Self::Say(text) => write!(f, "say {text}"),
            Self::Name(naming) => write!(f, "name {naming}"),
            Self::Enquiry(enquiry, None) => enquiry.fmt(f),
            Self::Enquiry(enquiry, Some(game)) => write!(f, "{enquiry} {game}"),
            Self::Games => f.write_str("games"),
            Self::Rules(None) => f.write_str("rules"),
            Self::Rules(Some(name)) => write!(f, "rules {name}"),
            Self::Help => f.write_str("help"),
            Self::HelpOn(topic) => write!(f, "help {topic}"),
        }
    }
}

impl fmt::Display for Challenge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let list = |addresses: &[Address]| addresses.iter().map(Address::as_str).collect::<Vec<_>>().join(" and ");
        write!(f, "challenge {} {}", list(&self.opponents), self.rules)?;
        if !self.partners.is_empty() {
            write!(f, " with {}", list(&self.partners))?;
        }
        if let Some(side) = &self.side {
            write!(f, " as {side}")?;
        }
        if self.has_sealed_dice {
            f.write_str(" sealed")?;
        }
        if self.is_private {
            f.write_str(" private")?;
        }
        if let Some(timing) = self.timing {
            write!(f, " clock {timing}")?;
        }
        if !self.options.is_empty() {
            write!(f, " {}", self.options)?;
        }
        Ok(())
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Draw => "draw",
            Self::Resign => "resign",
        })
    }
}

impl fmt::Display for Enquiry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Board => "board",
            Self::Record => "record",
            Self::Moves => "moves",
            Self::Luck => "luck",
        })
    }
}

impl fmt::Display for GameId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
