//! Any one command of a mail, and the short ones that have no file of their own.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of};
use nom::combinator::{map_opt, opt, peek, rest, value, verify};
use nom::sequence::{preceded, terminated};

use super::account::AccountCommand;
use super::challenge::{Challenge, challenge};
use super::competition::CompetitionCommand;
use super::naming::Naming;
use super::pause_takeback_substitute::ConsentCommand;
use super::social::SocialCommand;
use super::stored_orders::StoredCommand;
use super::vocabulary;
use crate::dice::Digest;
use crate::notation::game_id::GameId;
use crate::notation::lex::{self, Parsed, any_word, end, expect, word};
use crate::notation::order_or_prose::Reading;
use crate::notation::text::one_line;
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
    Account(AccountCommand),
    Competition(CompetitionCommand),
    Consent(ConsentCommand),
    /// With sealed dice: a player's link 0.
    Commit(Digest),
    Link(u32, Digest),
    Dispute(u32),
    Social(SocialCommand),
    /// One of the rule set's own orders, tidied.
    Order(String),
    Stored(StoredCommand),
    ResignOrDraw(ResignOrDraw),
    Say(String),
    Name(Naming),
    Query(Query, Option<GameId>),
    Games,
    Rules(Option<String>),
    /// Asks for a file to start from.
    Scenario {
        rules: String,
        name: Option<String>,
    },
    Scenarios,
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
    History,
    Luck,
}

impl ResignOrDraw {
    pub fn read(text: &str) -> Option<Self> {
        resign_or_draw(text).ok().map(|(_, command)| command)
    }
}

impl Command {
    /// "Accept the draw" is a salt before the game, and means `draw` once one is offered.
    pub fn takes_the_draw(&self) -> bool {
        let is_the_draw =
            |words: &str| ["draw", "the draw", "a draw"].contains(&&*words.trim_end_matches(['.', '!']).to_lowercase());
        matches!(self, Self::Accept(Some(words)) if is_the_draw(words))
    }

    pub fn is_talk(&self) -> bool {
        matches!(self, Self::Say(_) | Self::Social(SocialCommand::Whisper(_)))
    }

    /// Whether this is talk or a query, which an orders file may hold to no effect.
    pub fn is_talk_or_query(text: &str) -> bool {
        let is_query = |command: &Self| {
            matches!(command, Self::Query(..) | Self::Games | Self::Rules(_) | Self::Help | Self::HelpOn(_))
        };
        match Self::read(text) {
            Reading::Order(command) if is_query(&command) => true,
            _ => matches!(Self::read_free_text(text), Reading::Order(Self::Say(_))),
        }
    }

    /// Any command but an order of the game's, or one that ends in free text.
    pub fn read(text: &str) -> Reading<Self> {
        let alone = |name, command: Self| value(command, (word(name), peek(end)));
        let please = any_word(&["me", "please"]);
        let rules = preceded(word("rules"), terminated(opt(lex::name), peek(end)));
        let command = alt((
            challenge.map(Self::Challenge),
            resign_or_draw.map(Self::ResignOrDraw),
            query,
            alt((about_dice, SocialCommand::parse.map(Self::Social))),
            alone("decline", Self::Decline),
            alone("i decline", Self::Decline),
            alone("rematch", Self::Rematch),
            alt((alone("private", Self::Private), alone("publish", Self::Publish))),
            alone("resume", Self::Resume),
            alt((AccountCommand::parse.map(Self::Account), ConsentCommand::parse.map(Self::Consent))),
            Naming::parse.map(Self::Name),
            CompetitionCommand::parse.map(Self::Competition),
            alt((alone("games", Self::Games), alone("scenarios", Self::Scenarios), scenario)),
            alt((
                value(Self::Help, (word("help"), opt(please), opt(char('?')), peek(end))),
                vocabulary::topic.map(Self::HelpOn),
            )),
            rules.map(|name| Self::Rules(name.map(str::to_lowercase))),
        ));
        lex::read(text, command)
    }

    /// `accept`, `say` and `whisper` take the rest of their line just as it was typed.
    pub(in crate::notation) fn read_free_text(line: &str) -> Reading<Self> {
        let keyword = |names| (any_word(names), alt((peek(end), value((), one_of(" :,\n")))));
        let text = || alt((value(None, end), rest.map(|text| Some(one_line(text)))));
        let said = expect(map_opt(text(), |text| text), || reason!("notation.say_what"));
        let accept = preceded(keyword(&["accept", "i accept"]), text()).map(Self::Accept);
        let whispered = expect(map_opt(text(), |text| text), || reason!("company.whisper_what"));
        let whisper = preceded(keyword(&["whisper"]), whispered).map(SocialCommand::Whisper).map(Self::Social);
        lex::read(line, alt((accept, whisper, preceded(keyword(&["say"]), said).map(Self::Say))))
    }
}

fn resign_or_draw(input: &str) -> Parsed<'_, ResignOrDraw> {
    let resign = value(ResignOrDraw::Resign, any_word(&["resign", "resigns", "i resign"]));
    let draw = value(ResignOrDraw::Draw, any_word(&["draw", "offer draw", "offer a draw"]));
    terminated(alt((resign, draw)), peek(end)).parse(input)
}

fn query(input: &str) -> Parsed<'_, Command> {
    let kind = alt((
        value(Query::Board, word("board")),
        value(Query::Record, word("record")),
        value(Query::Moves, word("moves")),
        value(Query::History, word("history")),
        value(Query::Luck, word("luck")),
    ));
    let game = opt(map_opt(lex::name, |name| name.parse().ok()));
    (kind, game, peek(end)).map(|(kind, game, ())| Command::Query(kind, game)).parse(input)
}

/// `scenario RULES`, with or without a name. "Scenario 2" is a title.
fn scenario(input: &str) -> Parsed<'_, Command> {
    let rules = verify(lex::name, |name: &str| name.contains(char::is_alphabetic));
    let (rest, (_, rules, name, ())) = (word("scenario"), rules, opt(lex::name), peek(end)).parse(input)?;
    Ok((rest, Command::Scenario { rules: rules.to_lowercase(), name: name.map(str::to_lowercase) }))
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
            Self::Account(command) => command.fmt(f),
            Self::Competition(command) => command.fmt(f),
            Self::Consent(command) => command.fmt(f),
            Self::Commit(commitment) => write!(f, "commit {commitment}"),
            Self::Link(n, link) => write!(f, "link {n} {link}"),
            Self::Dispute(n) => write!(f, "dispute {n}"),
            Self::Social(command) => command.fmt(f),
            Self::Decline => f.write_str("decline"),
            Self::Order(order) => f.write_str(order),
            Self::Stored(command) => command.fmt(f),
            Self::ResignOrDraw(command) => command.fmt(f),
            Self::Say(text) => write!(f, "say {text}"),
            Self::Name(naming) => write!(f, "name {naming}"),
            Self::Query(query, None) => query.fmt(f),
            Self::Query(query, Some(game)) => write!(f, "{query} {game}"),
            Self::Games => f.write_str("games"),
            Self::Rules(None) => f.write_str("rules"),
            Self::Rules(Some(name)) => write!(f, "rules {name}"),
            Self::Scenario { rules, name: None } => write!(f, "scenario {rules}"),
            Self::Scenario { rules, name: Some(name) } => write!(f, "scenario {rules} {name}"),
            Self::Scenarios => f.write_str("scenarios"),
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
            Self::History => "history",
            Self::Luck => "luck",
        })
    }
}
