//! Cuts a mail's text into pieces, and reads each as a command, a malformed command or prose. Nothing is left out but
//! blank lines and comments.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use nom::sequence::preceded;

use super::commands::{Command, CompetitionCommand, stored_orders_reader};
use super::diagnostic::InputError;
use super::dialect_trait::{Break, Dialect};
use super::lex::{self, word};
use super::order_line::Clause;
use super::order_or_prose::Reading;
use super::order_splitter::Cursor;
use super::text::{ends_a_sentence, last_line, looks_wrapped};
use crate::reason::reason;

/// One command, and how the player wrote it.
#[derive(Clone, Debug)]
pub struct Instruction<'a> {
    pub command: Command,
    /// The seat that the player named, as in `black: resign`.
    pub seat: Option<&'a str>,
    /// A slice of the reply's text.
    pub source: &'a str,
    /// Whether the source is in his own words, so that only the command has it in notation.
    pub is_interpreted: bool,
}

impl<'a> Instruction<'a> {
    pub fn new(command: Command, source: &'a str) -> Self {
        Self { command, seat: None, source, is_interpreted: false }
    }
}

pub struct Piece<'a> {
    /// An error's span is in this.
    pub source: &'a str,
    pub reading: Reading<Instruction<'a>>,
    /// A command that is the same in every game. Any other piece may yet be an order in the writer's own words.
    pub is_for_the_judge: bool,
}

pub fn pieces<'a>(text: &'a str, dialect: &dyn Dialect) -> impl Iterator<Item = Piece<'a>> {
    let mut cursor = Cursor::new(text);
    let mut prose_above = "";
    let mut is_below_talk = false;
    let lines = std::iter::from_fn(move || {
        if cursor.is_done() {
            return None;
        }
        let line = cursor.peek_line();
        let mut found = read_line(&mut cursor, dialect);
        let is_sound = !found.is_empty() && found.iter().all(|piece| matches!(piece.reading, Reading::Order(_)));
        if is_sound && ends_a_sentence(prose_above, line) {
            let source = cursor.through(line.trim(), found[found.len() - 1].source);
            let reading = Reading::Malformed(InputError::of(source, reason!("notation.maybe_wrapped")));
            let is_for_the_judge = is_below_talk || found.iter().any(|piece| piece.is_for_the_judge);
            found = vec![Piece { source, reading, is_for_the_judge }];
        }
        (prose_above, is_below_talk) = match found.last() {
            None | Some(Piece { reading: Reading::Prose, .. }) => (line, false),
            Some(Piece { reading: Reading::Order(one), source, .. }) if one.command.is_talk() => {
                (last_line(source), true)
            }
            Some(_) => ("", false),
        };
        Some(found)
    });
    lines.flatten()
}

/// Whether the judge would take this line for an order, sound or not.
pub fn is_meant_as_order(line: &str, dialect: &dyn Dialect) -> bool {
    pieces(line, dialect).any(|piece| !piece.reading.is_prose())
}

/// "Regards" below a long line is not the end of that line.
fn is_sign_off(line: &str) -> bool {
    line.trim_start().starts_with(char::is_uppercase) && line.split_whitespace().count() <= 3 && !line.contains('@')
}

fn read_line<'a>(cursor: &mut Cursor<'a>, dialect: &dyn Dialect) -> Vec<Piece<'a>> {
    let line = cursor.peek_line().trim();
    let mut found = Vec::new();
    loop {
        let mut piece = read_free_text(cursor, dialect).unwrap_or_else(|| read_piece(cursor, dialect));
        match piece.reading {
            Reading::Prose if piece.source.is_empty() => {}
            Reading::Prose if !found.is_empty() => {
                piece.reading = Reading::Malformed(InputError::of(piece.source, reason!("notation.not_an_order")));
                found.push(piece);
            }
            // What follows a semicolon in a sentence is part of the sentence.
            Reading::Prose => {
                if !cursor.at_line_start() {
                    cursor.take_line();
                }
                let is_longer = piece.source.contains('\n');
                found
                    .push(Piece { source: if is_longer { cursor.through(line, piece.source) } else { line }, ..piece });
            }
            _ => found.push(piece),
        }
        if cursor.at_line_start() {
            break;
        }
    }
    // "#1 Buffs advance" is no comment.
    if found.is_empty() && line.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        found.push(Piece { source: line, reading: Reading::Prose, is_for_the_judge: false });
    }
    found
}

fn read_free_text<'a>(cursor: &mut Cursor<'a>, dialect: &dyn Dialect) -> Option<Piece<'a>> {
    let unnumbered = |line: &'a str| lex::bullet(line).map_or(line, |(rest, ())| rest);
    let is_talk = match Command::read_free_text(unnumbered(cursor.peek_line())) {
        Reading::Prose => return None,
        reading => matches!(reading, Reading::Order(command) if command.is_talk()),
    };
    // A word too many does no harm in talk, but it would change a salt.
    let runs_on =
        |line, next| looks_wrapped(line, next) && (is_talk || !is_sign_off(next)) && !is_meant_as_order(next, dialect);
    let mut line = cursor.take_line();
    let mut source = unnumbered(line).trim();
    while runs_on(line, cursor.peek_line()) {
        line = cursor.take_line();
        source = cursor.through(source, line);
    }
    let reading = Command::read_free_text(source).map(|command| Instruction::new(command, source));
    Some(Piece { source, reading, is_for_the_judge: true })
}

fn read_piece<'a>(cursor: &mut Cursor<'a>, dialect: &dyn Dialect) -> Piece<'a> {
    let first = Clause::read(cursor.take_piece(), Clause::may_be_seat);
    let source = match first.faces {
        Some(_) => first.body,
        None if first.body.is_empty() => {
            return Piece { source: first.body, reading: Reading::Prose, is_for_the_judge: false };
        }
        None => cursor.extend(first.body, Break::Mail, |order, next, between| {
            (between == Break::Mail && continues_challenge(order, next, dialect))
                || continues_with_hash(order, next)
                || stored_orders_reader::continues(order, next, between, dialect)
                    .unwrap_or_else(|| dialect.continues(order, next, between))
        }),
    };
    let command = match Command::read(source) {
        Reading::Prose => stored_orders_reader::read(source, dialect).map(Command::Stored),
        command => command,
    };
    let is_for_the_judge = !command.is_prose();
    let reading = if is_for_the_judge { command } else { dialect.read(source).map(Command::Order) };
    match first.faces {
        Some((brackets, _)) if !reading.is_prose() => {
            let error = InputError::of(brackets, reason!("notation.own_dice"));
            Piece { source: brackets, reading: Reading::Malformed(error), is_for_the_judge: true }
        }
        _ => {
            let reading = reading.map(|command| Instruction { seat: first.seat, ..Instruction::new(command, source) });
            Piece { source, reading, is_for_the_judge }
        }
    }
}

/// Two addresses and a few options do not fit in one line of a mail.
fn continues_challenge(order: &str, next: &str, dialect: &dyn Dialect) -> bool {
    let is_challenge = order.get(..10).is_some_and(|start| start.eq_ignore_ascii_case("challenge "));
    let is_wanted = !is_sign_off(next) || order.ends_with(" as") || order.split_whitespace().count() == 2;
    ((is_challenge && (order.contains('@') || order.to_ascii_lowercase().contains(" judge ")))
        || CompetitionCommand::has_terms(order))
        && is_wanted
        && !next.split(' ').next().is_some_and(|key| key.starts_with(char::is_uppercase) && key.ends_with(':'))
        && looks_wrapped(last_line(order), next)
        // `scenario NAME` is an option as well as a command.
        && (word("scenario")(next).is_ok() || !is_meant_as_order(next, dialect))
}

/// A hash is often wrapped onto a line of its own.
fn continues_with_hash(order: &str, next: &str) -> bool {
    let mut wants_hash = (alt((value(0, word("commit")), preceded(word("link"), lex::number))), lex::end);
    lex::hex_word(next).is_ok() && wants_hash.parse(order).is_ok()
}
