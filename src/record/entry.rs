//! One entry of a record, as text and back.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::combinator::{all_consuming, map_opt, rest, value};
use nom::multi::{many1, separated_list1};
use nom::sequence::{delimited, preceded};
use serde::{Deserialize, Serialize};

use super::acceptance::SaltSource;
use super::bot_seat::BotSeat;
use super::player::PlayerId;
use super::prologue::EarlierStep;
use super::signature::{PublicKey, Receipt};
use super::step::Throw;
use crate::dice::{Die, Digest};
use crate::notation::lex::{self, Parsed};
use crate::notation::{Correction, GameId, Header, Naming, Timing, text};
use crate::rules::SecretKind;

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Record(String),
    Game(GameId),
    Key(PublicKey),
    Rules(String),
    Version(u32),
    /// One of the rule set's own headers.
    Term(Header),
    Dice(DiceMode),
    Invited {
        player: PlayerId,
        camp: Camp,
        mark: Digest,
    },
    Bot(BotSeat),
    /// The challenger's side, or `None` if it goes by lot.
    Challenger(Option<String>),
    /// Left out for a game without one.
    Clock(Timing),
    /// The game began elsewhere: in this other game, or in an orders file.
    Moved(Option<GameId>),
    /// A step of that earlier play.
    Before(EarlierStep),
    Commitment(Digest),
    /// Link 0 of the chain for an umpire's secret throws.
    SecretCommitment(Digest),
    Salt {
        player: PlayerId,
        source: SaltSource,
        salt: Digest,
    },
    Name {
        player: PlayerId,
        name: String,
    },
    /// A name that a player has chosen.
    Named {
        player: PlayerId,
        naming: Naming,
    },
    Commit {
        player: PlayerId,
        commitment: Digest,
    },
    Declined(PlayerId),
    Renewal(u32),
    Genesis(Digest),
    Order {
        seat: String,
        order: String,
    },
    /// The order below was left with the judge in advance.
    Stored {
        seat: String,
    },
    Sealed {
        seat: String,
        hash: Digest,
    },
    Opened {
        seat: String,
        nonce: Digest,
    },
    /// An act that is opened when the game ends.
    Secret {
        seat: String,
        kind: SecretKind,
        hash: Digest,
    },
    /// An order of a judged game that is opened when the game ends, and what it was seen to do.
    Hidden {
        seat: String,
        hash: Digest,
        outward: String,
    },
    /// The dice of a secret act.
    Screened(Throw),
    Request(u32),
    Link {
        player: PlayerId,
        link: Digest,
    },
    Forfeit(PlayerId),
    /// The asker's last order is undone, with any that followed it.
    Takeback {
        asker: PlayerId,
        granter: PlayerId,
    },
    /// Every player has agreed to it.
    Corrected(Correction),
    /// Somebody else is this player from now on.
    Replaced {
        player: PlayerId,
        mark: Digest,
        name: Option<String>,
    },
    /// The operator ends the game, for a side or as a draw.
    Adjudged {
        winner: Option<String>,
        why: String,
    },
    Throw(Throw),
    Ruling(String),
    Result(String),
    Signed {
        head: Digest,
        signature: [Digest; 2],
    },
}

/// Which end of the challenge a player is on. Sides are given to camps when the game begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Camp {
    Challenger,
    Opponent,
}

/// Whose chains make the dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DiceMode {
    Judge,
    /// The judge's and every player's.
    Sealed,
}

/// The keys that are the record's own, and so can be no rule set's.
pub const KEYS: &[&str] = &[
    "Record",
    "Game",
    "Key",
    "Rules",
    "Version",
    "Dice",
    "Invited",
    "Automaton",
    "Challenger",
    "Commitment",
    "Screen",
    "Secret",
    "Screened",
    "Hidden",
    "Salt",
    "Name",
    "Named",
    "Commit",
    "Declined",
    "Renewal",
    "Genesis",
    "Stored",
    "Sealed",
    "Opened",
    "Request",
    "Link",
    "Forfeit",
    "Clock",
    "Takeback",
    "Corrected",
    "Moved",
    "Before",
    "Replaced",
    "Adjudged",
    "Throw",
    "Ruling",
    "Result",
    "Signed",
];

const BY_LOT: &str = "by lot";
const FROM_A_FILE: &str = "from a file";

impl From<&Receipt> for Entry {
    fn from(receipt: &Receipt) -> Self {
        Self::Signed { head: receipt.head, signature: receipt.signature }
    }
}

impl Entry {
    /// From unfolded text. An audit also checks that the text is the entry's one spelling.
    pub fn parse(text: &str) -> Option<Self> {
        let (key, rest) = text.split_once(": ")?;
        Some(all_consuming(|input| Self::parse_value(key, input)).parse(rest).ok()?.1)
    }

    fn parse_value<'a>(key: &str, input: &'a str) -> Parsed<'a, Self> {
        let words = || rest.map(str::to_owned);
        let camp = alt((value(Camp::Challenger, tag(" challenger")), value(Camp::Opponent, tag(" opponent"))));
        let source = alt((
            value(SaltSource::Phrase, tag(" phrase")),
            value(SaltSource::MessageId, tag(" message-id")),
            value(SaltSource::Mail, tag(" mail")),
        ));
        match key {
            "Record" => field.map(Self::Record).parse(input),
            "Game" => field.map(Self::Game).parse(input),
            "Key" => field.map(Self::Key).parse(input),
            "Rules" => field.map(Self::Rules).parse(input),
            "Version" => field.map(Self::Version).parse(input),
            "Dice" => alt((value(DiceMode::Judge, tag("judge")), value(DiceMode::Sealed, tag("sealed"))))
                .map(Self::Dice)
                .parse(input),
            "Commit" => (player, field).map(|(player, commitment)| Self::Commit { player, commitment }).parse(input),
            "Renewal" => field.map(Self::Renewal).parse(input),
            "Request" => field.map(Self::Request).parse(input),
            "Link" => (player, field).map(|(player, link)| Self::Link { player, link }).parse(input),
            "Forfeit" => player.map(Self::Forfeit).parse(input),
            "Clock" => Timing::parse.map(Self::Clock).parse(input),
            "Takeback" => (player, player).map(|(asker, granter)| Self::Takeback { asker, granter }).parse(input),
            "Corrected" => Correction::parse_bare.map(Self::Corrected).parse(input),
            "Moved" => alt((value(None, tag(FROM_A_FILE)), preceded(tag("from game"), field).map(Some)))
                .map(Self::Moved)
                .parse(input),
            "Before" => map_opt(rest, EarlierStep::parse).map(Self::Before).parse(input),
            "Replaced" => (player, field, nom::combinator::opt(lex::quoted))
                .map(|(player, mark, name)| Self::Replaced { player, mark, name })
                .parse(input),
            "Adjudged" => (alt((value(None, tag("draw")), field.map(Some))), lex::quoted)
                .map(|(winner, why)| Self::Adjudged { winner, why })
                .parse(input),
            "Invited" => {
                (player, camp, field).map(|(player, camp, mark)| Self::Invited { player, camp, mark }).parse(input)
            }
            "Automaton" => (player, field).map(|(player, level)| Self::Bot(BotSeat { player, level })).parse(input),
            "Challenger" => alt((value(None, tag(BY_LOT)), field.map(Some))).map(Self::Challenger).parse(input),
            "Commitment" => field.map(Self::Commitment).parse(input),
            "Salt" => {
                (player, source, field).map(|(player, source, salt)| Self::Salt { player, source, salt }).parse(input)
            }
            "Name" => (player, lex::quoted).map(|(player, name)| Self::Name { player, name }).parse(input),
            "Named" => (player, Naming::parse_bare).map(|(player, naming)| Self::Named { player, naming }).parse(input),
            "Declined" => player.map(Self::Declined).parse(input),
            "Genesis" => field.map(Self::Genesis).parse(input),
            "Stored" => field.map(|seat| Self::Stored { seat }).parse(input),
            "Sealed" => (field, field).map(|(seat, hash)| Self::Sealed { seat, hash }).parse(input),
            "Opened" => (field, field).map(|(seat, nonce)| Self::Opened { seat, nonce }).parse(input),
            "Screen" => field.map(Self::SecretCommitment).parse(input),
            "Secret" => {
                (field, alt((value(SecretKind::Orders, tag(" orders")), value(SecretKind::Note, tag(" note")))), field)
                    .map(|(seat, kind, hash)| Self::Secret { seat, kind, hash })
                    .parse(input)
            }
            "Hidden" => (field, field, preceded(tag(" "), words()))
                .map(|(seat, hash, outward)| Self::Hidden { seat, hash, outward })
                .parse(input),
            "Screened" => throw.map(Self::Screened).parse(input),
            "Throw" => throw.map(Self::Throw).parse(input),
            "Ruling" => words().map(Self::Ruling).parse(input),
            "Result" => words().map(Self::Result).parse(input),
            "Signed" => (field, field, field).map(|(head, r, s)| Self::Signed { head, signature: [r, s] }).parse(input),
            _ if key.contains(' ') => lex::no_match(input),
            _ if key.starts_with(char::is_uppercase) => {
                rest.map(|value| Self::Term(Header::new(key, text::unescape_letters(value)))).parse(input)
            }
            _ => words().map(|order| Self::Order { seat: key.to_owned(), order }).parse(input),
        }
    }
}

fn field<T: FromStr>(input: &str) -> Parsed<'_, T> {
    preceded(lex::gap, map_opt(take_till1(|c| c == ' ' || c == ']'), |word: &str| word.parse().ok())).parse(input)
}

fn player(input: &str) -> Parsed<'_, PlayerId> {
    map_opt(field, PlayerId::from_number).parse(input)
}

fn throw(input: &str) -> Parsed<'_, Throw> {
    let faces = delimited(tag(" ["), separated_list1(tag(" "), field), tag("]"));
    let run = (preceded(tag(" d"), field), faces);
    let (rest, (n, runs, links)) = (field, many1(run), many1(preceded(tag(" link"), field))).parse(input)?;
    let dice = runs
        .into_iter()
        .flat_map(|(sides, faces): (u16, Vec<u16>)| faces.into_iter().map(move |face| Die { sides, face }));
    Ok((rest, Throw { n, links, dice: dice.collect() }))
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Record(format) => write!(f, "Record: {format}"),
            Self::Game(game) => write!(f, "Game: {game}"),
            Self::Key(key) => write!(f, "Key: {key}"),
            Self::Rules(name) => write!(f, "Rules: {name}"),
            Self::Version(version) => write!(f, "Version: {version}"),
            Self::Term(header) => f.write_str(&text::escape_letters(&header.to_string())),
            Self::Dice(DiceMode::Judge) => f.write_str("Dice: judge"),
            Self::Dice(DiceMode::Sealed) => f.write_str("Dice: sealed"),
            Self::Commit { player, commitment } => write!(f, "Commit: {} {commitment}", player.number()),
            Self::Renewal(round) => write!(f, "Renewal: {round}"),
            Self::Request(n) => write!(f, "Request: {n}"),
            Self::Link { player, link } => write!(f, "Link: {} {link}", player.number()),
            Self::Forfeit(player) => write!(f, "Forfeit: {}", player.number()),
            Self::Clock(timing) => write!(f, "Clock: {timing}"),
            Self::Takeback { asker, granter } => write!(f, "Takeback: {} {}", asker.number(), granter.number()),
            Self::Corrected(correction) => write!(f, "Corrected: {correction}"),
            Self::Moved(Some(game)) => write!(f, "Moved: from game {game}"),
            Self::Moved(None) => write!(f, "Moved: {FROM_A_FILE}"),
            Self::Before(step) => write!(f, "Before: {step}"),
            Self::Replaced { player, mark, name } => {
                write!(f, "Replaced: {} {mark}", player.number())?;
                if let Some(name) = name {
                    write!(f, " {}", text::quote(name))?;
                }
                Ok(())
            }
            Self::Adjudged { winner, why } => {
                write!(f, "Adjudged: {} {}", winner.as_deref().unwrap_or("draw"), text::quote(why))
            }
            Self::Invited { player, camp, mark } => {
                let camp = match camp {
                    Camp::Challenger => "challenger",
                    Camp::Opponent => "opponent",
                };
                write!(f, "Invited: {} {camp} {mark}", player.number())
            }
            Self::Bot(BotSeat { player, level }) => write!(f, "Automaton: {} {level}", player.number()),
            Self::Challenger(side) => write!(f, "Challenger: {}", side.as_deref().unwrap_or(BY_LOT)),
            Self::Commitment(link) => write!(f, "Commitment: {link}"),
            Self::Salt { player, source, salt } => {
                let source = match source {
                    SaltSource::Phrase => "phrase",
                    SaltSource::MessageId => "message-id",
                    SaltSource::Mail => "mail",
                };
                write!(f, "Salt: {} {source} {salt}", player.number())
            }
            Self::Name { player, name } => write!(f, "Name: {} {}", player.number(), text::quote(name)),
            Self::Named { player, naming } => write!(f, "Named: {} {naming}", player.number()),
            Self::Declined(player) => write!(f, "Declined: {}", player.number()),
            Self::Genesis(genesis) => write!(f, "Genesis: {genesis}"),
            Self::Order { seat, order } => write!(f, "{seat}: {order}"),
            Self::Stored { seat } => write!(f, "Stored: {seat}"),
            Self::Sealed { seat, hash } => write!(f, "Sealed: {seat} {hash}"),
            Self::Opened { seat, nonce } => write!(f, "Opened: {seat} {nonce}"),
            Self::SecretCommitment(link) => write!(f, "Screen: {link}"),
            Self::Secret { seat, kind: SecretKind::Orders, hash } => write!(f, "Secret: {seat} orders {hash}"),
            Self::Secret { seat, kind: SecretKind::Note, hash } => write!(f, "Secret: {seat} note {hash}"),
            Self::Hidden { seat, hash, outward } => write!(f, "Hidden: {seat} {hash} {outward}"),
            Self::Screened(throw) => write!(f, "Screened: {throw}"),
            Self::Throw(throw) => write!(f, "Throw: {throw}"),
            Self::Ruling(ruling) => write!(f, "Ruling: {ruling}"),
            Self::Result(result) => write!(f, "Result: {result}"),
            Self::Signed { head, signature: [r, s] } => write!(f, "Signed: {head} {r} {s}"),
        }
    }
}
