//! The commands that mean the same in every game.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{map_opt, opt, peek, rest, value};
use nom::sequence::{preceded, terminated};
use serde::{Deserialize, Serialize};

use super::challenge::challenge;
use super::lex::{self, Parsed, any_word, end, expect, word};
use super::{AccountCommand, Challenge, CompetitionCommand, Naming, Reading, StoredCommand};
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
    /// Lets it in, once every player has said so.
    Publish,
    /// Ends a pause, or agrees that a game which was restored from a backup has lost nothing.
    Resume,
    Personal(AccountCommand),
    Contest(CompetitionCommand),
    Favour(super::ConsentCommand),
    /// With sealed dice: a player's link 0.
    Commit(Digest),
    Link(u32, Digest),
    Dispute(u32),
    Company(super::SocialCommand),
    /// One of the rule set's own orders, tidied.
    Order(String),
    Forethought(StoredCommand),
    Gesture(ResignOrDraw),
    Say(String),
    Name(Naming),
    Enquiry(Query, Option<GameId>),
    Games,
    Rules(Option<String>),
    Help,
    HelpOn(&'static str),
}

/// The ways to end a game that no rule set has to provide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResignOrDraw {
    Draw,
    Resign,
}

/// A question about one game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Board,
    Record,
    Moves,
    Luck,
}

/// Three letters and three digits: short enough to type, and like no word or square.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

impl ResignOrDraw {
    pub fn read(text: &str) -> Option<Self> {
        if lex::is_wordless(text) {
            return None;
        }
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

    pub(super) fn is_talk(&self) -> bool {
        matches!(self, Self::Say(_) | Self::Company(super::SocialCommand::Whisper(_)))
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
            alt((about_dice, super::SocialCommand::parse.map(Self::Company))),
            alone("decline", Self::Decline),
            alone("i decline", Self::Decline),
            alone("rematch", Self::Rematch),
            alt((alone("private", Self::Private), alone("publish", Self::Publish))),
            alone("resume", Self::Resume),
            alt((AccountCommand::parse.map(Self::Personal), super::ConsentCommand::parse.map(Self::Favour))),
            Naming::parse.map(Self::Name),
            CompetitionCommand::parse.map(Self::Contest),
            alone("games", Self::Games),
            alt((
                value(Self::Help, (word("help"), opt(plea), opt(char('?')), peek(end))),
                super::vocabulary::topic.map(Self::HelpOn),
            )),
            rules.map(|name| Self::Rules(name.map(str::to_lowercase))),
        ));
        lex::read(text, command)
    }

    /// `accept`, `say` and `whisper` take the rest of their line just as it was typed.
    pub(super) fn read_free_text(line: &str) -> Reading<Self> {
        let keyword = |names| (any_word(names), alt((peek(end), value((), one_of(" :,\n")))));
        let text = || alt((value(None, end), rest.map(|text| Some(super::text::one_line(text)))));
        let said = expect(map_opt(text(), |text| text), || reason!("notation.say_what"));
        let accept = preceded(keyword(&["accept", "i accept"]), text()).map(Self::Accept);
        let whispered = expect(map_opt(text(), |text| text), || reason!("company.whisper_what"));
        let whisper = preceded(keyword(&["whisper"]), whispered).map(super::SocialCommand::Whisper).map(Self::Company);
        lex::read(line, alt((accept, whisper, preceded(keyword(&["say"]), said).map(Self::Say))))
    }
}

fn gesture(input: &str) -> Parsed<'_, ResignOrDraw> {
    let resign = value(ResignOrDraw::Resign, any_word(&["resign", "resigns", "i resign"]));
    let draw = value(ResignOrDraw::Draw, any_word(&["draw", "offer draw", "offer a draw"]));
    terminated(alt((resign, draw)), peek(end)).parse(input)
}

fn enquiry(input: &str) -> Parsed<'_, Command> {
    let kind = alt((
        value(Query::Board, word("board")),
        value(Query::Record, word("record")),
        value(Query::Moves, word("moves")),
        value(Query::Luck, word("luck")),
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

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Challenge(challenge) => challenge.fmt(f),
            Self::Accept(None) => f.write_str("accept"),
            Self::Accept(Some(phrase)) => write!(f, "accept {phrase}"),
            Self::Rematch => f.write_str("rematch"),
            Self::Private => f.write_str("private"),
            Self::Publish => f.write_str("publish"),
            Self::Resume => f.write_str("resume"),
            Self::Personal(personal) => personal.fmt(f),
            Self::Contest(contest) => contest.fmt(f),
            Self::Favour(favour) => favour.fmt(f),
            Self::Commit(commitment) => write!(f, "commit {commitment}"),
            Self::Link(n, link) => write!(f, "link {n} {link}"),
            Self::Dispute(n) => write!(f, "dispute {n}"),
            Self::Company(company) => company.fmt(f),
            Self::Decline => f.write_str("decline"),
            Self::Order(order) => f.write_str(order),
            Self::Forethought(forethought) => forethought.fmt(f),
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

impl fmt::Display for ResignOrDraw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Draw => "draw",
            Self::Resign => "resign",
        })
    }
}

impl fmt::Display for Query {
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
