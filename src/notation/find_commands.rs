//! Finds the commands among the prose of a mail.
//!
//! An order is a whole line. Prose is passed over, but a line that is plainly meant as an order
//! and cannot be read spoils the whole mail: the judge never guesses at a move.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use nom::sequence::preceded;

use super::commands::{Command, CompetitionCommand, StoredCommand, stored_orders_reader};
use super::diagnostic::{Diagnostic, InputError};
use super::dialect_trait::{Break, Dialect};
use super::lex::{self, word};
use super::order_line::Clause;
use super::order_or_prose::Reading;
use super::order_splitter::Cursor;
use super::text::looks_wrapped;
use super::texts_and_attachments::MailTexts;
use crate::reason::{Reason, reason};

const MOST_COMMANDS: usize = 200;

/// One command, and how the player wrote it.
#[derive(Debug)]
pub struct Instruction<'a> {
    pub command: Command,
    /// The seat that the player named, as in `black: resign`.
    pub seat: Option<&'a str>,
    /// A slice of the reply's text.
    pub source: &'a str,
}

#[derive(Debug)]
pub struct Reply<'a> {
    text: &'a str,
    pub instructions: Vec<Instruction<'a>>,
}

impl<'a> Reply<'a> {
    /// Reads the first that holds a command: the body, an attached file, or the subject.
    pub fn read_first(texts: &'a MailTexts, dialect: &dyn Dialect) -> Result<Self, Box<Diagnostic>> {
        // Talk does no harm if it is lost, and a letter's paragraph may begin with a name such as Say.
        let must_not_be_lost = |command: &Command| !command.is_talk() && !matches!(command, Command::Accept(_));
        if let Some((line, _)) = lone_commands(&texts.doubtful, dialect).find(|(_, command)| must_not_be_lost(command))
        {
            return Err(Diagnostic::at(&texts.doubtful, line, reason!("reading.maybe_quoted")));
        }
        let mut places = [&texts.body].into_iter().chain(&texts.files).chain([&texts.subject]);
        while let Some(text) = places.next() {
            let reply = Self::read(text, dialect)?;
            if reply.instructions.is_empty() {
                continue;
            }
            // A word for the other side must not hide the move that came with it.
            if reply.instructions.iter().all(|one| one.command.is_talk()) {
                let mut others = places.flat_map(|text| lone_commands(text, dialect).map(move |found| (text, found)));
                if let Some((text, (line, _))) = others.find(|(_, (_, command))| matches!(command, Command::Order(_))) {
                    return Err(Diagnostic::at(text, line, reason!("reading.two_places")));
                }
            }
            return Ok(reply);
        }
        Ok(Self { text: "", instructions: Vec::new() })
    }

    pub fn read(text: &'a str, dialect: &dyn Dialect) -> Result<Self, Box<Diagnostic>> {
        let mut cursor = Cursor::new(text);
        let mut instructions = Vec::new();
        let mut prose_above = "";
        let mut near_miss = None;
        while !cursor.is_done() {
            let line = cursor.peek_line();
            let found = read_line(text, &mut cursor, dialect)?;
            if !found.is_empty() && ends_a_sentence(prose_above, line) {
                return Err(Diagnostic::at(text, line.trim(), reason!("notation.maybe_wrapped")));
            }
            prose_above = match found.last() {
                None => line,
                Some(Instruction { command, source, .. }) if command.is_talk() => last_line(source),
                Some(_) => "",
            };
            if found.is_empty() && near_miss.is_none() {
                near_miss = nearly_an_order(line, dialect).map(|order| (line.trim(), order));
            }
            instructions.extend(found);
            if let Some(Instruction { source, .. }) = instructions.get(MOST_COMMANDS) {
                return Err(Diagnostic::at(text, source, reason!("judge.too_many_commands", most = MOST_COMMANDS)));
            }
        }
        // To carry out its first half would spend the turn.
        let orders: Vec<_> = instructions.iter().filter(|one| matches!(one.command, Command::Order(_))).collect();
        if let Some(halves) =
            orders.windows(2).find(|two| dialect.continues(two[0].source, two[1].source, Break::Pause))
        {
            return Err(Diagnostic::at(text, halves[1].source, reason!("notation.order_in_two")));
        }
        if let Some(order) = stray_order(&cursor, &instructions) {
            return Err(Diagnostic::at(text, order.source, reason!("stored.order_below")));
        }
        match near_miss.filter(|_| !instructions.is_empty()) {
            // To carry out the rest without it might spend the turn.
            Some((line, order)) => Err(Diagnostic::at(text, line, reason!("notation.nearly_an_order", order))),
            None => Ok(Self { text, instructions }),
        }
    }

    /// Places an error that was found in an instruction's source.
    pub fn diagnostic(&self, instruction: &Instruction, error: InputError) -> Box<Diagnostic> {
        Diagnostic::new(self.text, instruction.source, error)
    }

    pub fn refuse(&self, instruction: &Instruction, reason: Reason) -> Box<Diagnostic> {
        Diagnostic::at(self.text, instruction.source, reason)
    }

    /// What a player whose mail held no command may have meant.
    pub fn suggestion(texts: &MailTexts, dialect: &dyn Dialect) -> Option<String> {
        let mut unread =
            [&texts.doubtful, &texts.passed_over].into_iter().flat_map(|text| lone_commands(text, dialect));
        let buried = [&texts.body, &texts.subject].into_iter().find_map(|text| Self::buried_order(text, dialect));
        buried.or_else(|| unread.next().map(|(_, command)| command.to_string()))
    }

    /// A move inside a sentence.
    fn buried_order(text: &str, dialect: &dyn Dialect) -> Option<String> {
        const LONGEST: usize = 4;
        let words: Vec<_> = text.split_whitespace().take(500).map(|word| word.trim_matches(is_quote_mark)).collect();
        (0..words.len()).find_map(|start| {
            (1..=LONGEST).rev().find_map(|length| match dialect.read(&words.get(start..start + length)?.join(" ")) {
                // A lone word such as "hold" is too common in prose to be worth a suggestion.
                Reading::Order(order) if !order.chars().all(char::is_alphabetic) => Some(order),
                _ => None,
            })
        })
    }
}

/// Whether the judge would take this line for an order, sound or not.
pub fn is_meant_as_order(line: &str, dialect: &dyn Dialect) -> bool {
    !Reply::read(line, dialect).is_ok_and(|reply| reply.instructions.is_empty())
}

/// An order that would be played at once, though it may be meant as more of the stored orders above it.
fn stray_order<'i, 'a>(cursor: &Cursor<'a>, instructions: &'i [Instruction<'a>]) -> Option<&'i Instruction<'a>> {
    let mut is_barred = false;
    let mut stored_above = None;
    for instruction in instructions {
        match &instruction.command {
            Command::Stored(command) => {
                is_barred |= command.must_follow_orders();
                let ends_in_an_order = matches!(command, StoredCommand::If(_) | StoredCommand::Preview(_));
                stored_above = ends_in_an_order.then_some(instruction.source);
            }
            Command::Order(_) => {
                let is_on_its_line = |above| !cursor.through(last_line(above), instruction.source).contains('\n');
                if is_barred || stored_above.is_some_and(is_on_its_line) {
                    return Some(instruction);
                }
            }
            _ => {}
        }
    }
    None
}

/// Each line that is sound when read alone, with its first command.
fn lone_commands<'a>(text: &'a str, dialect: &dyn Dialect) -> impl Iterator<Item = (&'a str, Command)> {
    const MOST_LINES: usize = 2_000;
    const LONGEST: usize = 400;
    let lines = text.lines().map(str::trim).filter(|line| (1..=LONGEST).contains(&line.len())).take(MOST_LINES);
    lines.filter_map(|line| Some((line, Reply::read(line, dialect).ok()?.instructions.into_iter().next()?.command)))
}

/// The order in a line such as "then c3-c4" or "Hf1-f3", which has too little else to be a sentence.
fn nearly_an_order(line: &str, dialect: &dyn Dialect) -> Option<String> {
    const OTHER_WORDS: usize = 2;
    let line = line.trim();
    let words = line.split_whitespace().count();
    if words > 6 {
        return None;
    }
    let order = Reply::buried_order(line, dialect).or_else(|| {
        let without_initial = line.strip_prefix(|c: char| c.is_ascii_uppercase()).filter(|_| words == 1)?;
        Reply::buried_order(without_initial, dialect)
    })?;
    (words <= order.split(' ').count() + OTHER_WORDS).then_some(order)
}

/// "Regards" below a long line is not the end of that line.
fn is_sign_off(line: &str) -> bool {
    line.trim_start().starts_with(char::is_uppercase) && line.split_whitespace().count() <= 3 && !line.contains('@')
}

fn read_line<'a>(
    text: &'a str,
    cursor: &mut Cursor<'a>,
    dialect: &dyn Dialect,
) -> Result<Vec<Instruction<'a>>, Box<Diagnostic>> {
    let mut found = Vec::new();
    loop {
        let (source, reading) = read_free_text(cursor, dialect).unwrap_or_else(|| read_piece(cursor, dialect));
        match reading {
            Reading::Order(instruction) => found.push(instruction),
            Reading::Malformed(error) => return Err(Diagnostic::new(text, source, error)),
            Reading::Prose if source.is_empty() => {}
            Reading::Prose if !found.is_empty() => {
                return Err(Diagnostic::at(text, source, reason!("notation.not_an_order")));
            }
            // What follows a semicolon in a sentence is part of the sentence.
            Reading::Prose if !cursor.at_line_start() => {
                cursor.take_line();
            }
            Reading::Prose => {}
        }
        if cursor.at_line_start() {
            return Ok(found);
        }
    }
}

type Read<'a> = (&'a str, Reading<Instruction<'a>>);

fn read_free_text<'a>(cursor: &mut Cursor<'a>, dialect: &dyn Dialect) -> Option<Read<'a>> {
    let is_talk = match Command::read_free_text(cursor.peek_line()) {
        Reading::Prose => return None,
        reading => matches!(reading, Reading::Order(command) if command.is_talk()),
    };
    // A word too many does no harm in talk, but it would change a salt.
    let runs_on =
        |line, next| looks_wrapped(line, next) && (is_talk || !is_sign_off(next)) && !is_meant_as_order(next, dialect);
    let mut line = cursor.take_line();
    let mut source = line.trim();
    while runs_on(line, cursor.peek_line()) {
        line = cursor.take_line();
        source = cursor.through(source, line);
    }
    Some((source, Command::read_free_text(source).map(|command| Instruction { command, seat: None, source })))
}

fn read_piece<'a>(cursor: &mut Cursor<'a>, dialect: &dyn Dialect) -> Read<'a> {
    let first = Clause::read(cursor.take_piece(), Clause::may_be_seat);
    let source = match first.faces {
        Some(_) => first.body,
        None if first.body.is_empty() => return (first.body, Reading::Prose),
        None => cursor.extend(first.body, Break::Mail, |order, next, between| {
            (between == Break::Mail && continues_challenge(order, next, dialect))
                || continues_with_hash(order, next)
                || stored_orders_reader::continues(order, next, between, dialect)
                    .unwrap_or_else(|| dialect.continues(order, next, between))
        }),
    };
    let reading = match Command::read(source) {
        Reading::Prose => match stored_orders_reader::read(source, dialect) {
            Reading::Prose => dialect.read(source).map(Command::Order),
            stored => stored.map(Command::Stored),
        },
        command => command,
    };
    match first.faces {
        Some((brackets, _)) if !reading.is_prose() => {
            (brackets, Reading::Malformed(InputError::of(brackets, reason!("notation.own_dice"))))
        }
        _ => (source, reading.map(|command| Instruction { command, seat: first.seat, source })),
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
        && !is_meant_as_order(next, dialect)
}

/// A hash is often wrapped onto a line of its own.
fn continues_with_hash(order: &str, next: &str) -> bool {
    let mut wants_hash = (alt((value(0, word("commit")), preceded(word("link"), lex::number))), lex::end);
    lex::hex_word(next).is_ok() && wants_hash.parse(order).is_ok()
}

/// Whether `line` may only be the wrapped end of "... and I shall never" / "resign."
fn ends_a_sentence(prose_above: &str, line: &str) -> bool {
    let unfinished = prose_above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
    let plain_words = line.starts_with(char::is_lowercase) && !line.contains(|c: char| c.is_ascii_digit() || c == '@');
    // Footers are wrapped to any width.
    let closes_it = line.trim_end().ends_with('.') && prose_above.split_whitespace().count() >= 8;
    unfinished && plain_words && (closes_it || looks_wrapped(prose_above, line))
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

fn is_quote_mark(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '(' | ')' | '?' | '\u{2018}'..='\u{201f}')
}
