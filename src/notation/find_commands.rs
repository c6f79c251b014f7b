//! The commands of a mail as the notation alone reads them, with no position to go by.
//!
//! An order is a whole line. Prose is passed over, but a line that is plainly meant as an order and cannot be read
//! spoils the whole mail. The judge goes further, in `reading`, and accounts for the prose too.

use super::commands::{Command, StoredCommand};
use super::diagnostic::{Diagnostic, InputError};
use super::dialect_trait::{Break, Dialect};
use super::order_or_prose::Reading;
use super::order_splitter::Cursor;
use super::pieces::{Instruction, Piece, pieces};
use super::text::last_line;
use super::texts_and_attachments::MailTexts;
use crate::reason::{Reason, reason};

pub const MOST_COMMANDS: usize = 200;

#[derive(Debug)]
pub struct Reply<'a> {
    text: &'a str,
    pub instructions: Vec<Instruction<'a>>,
}

impl<'a> Reply<'a> {
    pub fn new(text: &'a str, instructions: Vec<Instruction<'a>>) -> Self {
        Self { text, instructions }
    }

    /// Reads the first that holds a command: the body, an attached file, or the subject.
    pub fn read_first(texts: &'a MailTexts, dialect: &dyn Dialect) -> Result<Self, Box<Diagnostic>> {
        for text in texts.places() {
            let reply = Self::read(text, dialect)?;
            if !reply.instructions.is_empty() {
                return reply.check_other_places(texts, dialect).map(|()| reply);
            }
        }
        let nothing = Self::new("", Vec::new());
        nothing.check_other_places(texts, dialect).map(|()| nothing)
    }

    pub fn read(text: &'a str, dialect: &dyn Dialect) -> Result<Self, Box<Diagnostic>> {
        let mut reply = Self::new(text, Vec::new());
        let mut near_miss = None;
        for Piece { source, reading, .. } in pieces(text, dialect) {
            match reading {
                Reading::Order(instruction) => reply.instructions.push(instruction),
                Reading::Malformed(error) => return Err(Diagnostic::new(text, source, error)),
                Reading::Prose if near_miss.is_none() => {
                    near_miss = nearly_an_order(source, dialect).map(|it| (source, it))
                }
                Reading::Prose => {}
            }
            if reply.instructions.len() > MOST_COMMANDS {
                break;
            }
        }
        if let Some((instruction, reason)) = reply.misfit(dialect) {
            return Err(reply.refuse(instruction, reason));
        }
        match near_miss.filter(|_| !reply.instructions.is_empty()) {
            // To carry out the rest without it might spend the turn.
            Some((line, order)) => Err(Diagnostic::at(text, line, reason!("notation.nearly_an_order", order))),
            None => Ok(reply),
        }
    }

    /// A command that is sound alone, but not among the others.
    pub fn misfit(&self, dialect: &dyn Dialect) -> Option<(&Instruction<'a>, Reason)> {
        if let Some(excess) = self.instructions.get(MOST_COMMANDS) {
            return Some((excess, reason!("judge.too_many_commands", most = MOST_COMMANDS)));
        }
        // To carry out its first half would spend the turn.
        let orders: Vec<_> = self.instructions.iter().filter(|one| matches!(one.command, Command::Order(_))).collect();
        let is_split = |two: &&[&Instruction]| {
            !two[0].is_interpreted
                && !two[1].is_interpreted
                && dialect.continues(two[0].source, two[1].source, Break::Pause)
        };
        if let Some(halves) = orders.windows(2).find(is_split) {
            return Some((halves[1], reason!("notation.order_in_two")));
        }
        stray_order(&Cursor::new(self.text), &self.instructions).map(|order| (order, reason!("stored.order_below")))
    }

    /// Refuses a mail that may have an order in some other of its texts than this.
    pub fn check_other_places(&self, texts: &MailTexts, dialect: &dyn Dialect) -> Result<(), Box<Diagnostic>> {
        // Talk does no harm if it is lost, and a letter's paragraph may begin with a name such as Say.
        let must_not_be_lost = |command: &Command| !command.is_talk() && !matches!(command, Command::Accept(_));
        if let Some((line, _)) = lone_commands(&texts.doubtful, dialect).find(|(_, command)| must_not_be_lost(command))
        {
            return Err(Diagnostic::at(&texts.doubtful, line, reason!("reading.maybe_quoted")));
        }
        // A word for the other side must not hide the move that came with it.
        if !self.instructions.is_empty() && self.instructions.iter().all(|one| one.command.is_talk()) {
            let later = texts.places().skip_while(|text| !std::ptr::eq(*text, self.text)).skip(1);
            let mut others = later.flat_map(|text| lone_commands(text, dialect).map(move |found| (text, found)));
            if let Some((text, (line, _))) = others.find(|(_, (_, command))| matches!(command, Command::Order(_))) {
                return Err(Diagnostic::at(text, line, reason!("reading.two_places")));
            }
        }
        Ok(())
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
        let buried = [&texts.body, &texts.subject].into_iter().find_map(|text| buried_order(text, dialect));
        buried.or_else(|| unread.next().map(|(_, command)| command.to_string()))
    }
}

/// A move inside a sentence.
pub fn buried_order(text: &str, dialect: &dyn Dialect) -> Option<String> {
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
pub fn nearly_an_order(line: &str, dialect: &dyn Dialect) -> Option<String> {
    const OTHER_WORDS: usize = 2;
    let line = line.trim();
    let words = line.split_whitespace().count();
    if words > 6 {
        return None;
    }
    let order = buried_order(line, dialect).or_else(|| {
        let without_initial = line.strip_prefix(|c: char| c.is_ascii_uppercase()).filter(|_| words == 1)?;
        buried_order(without_initial, dialect)
    })?;
    (words <= order.split(' ').count() + OTHER_WORDS).then_some(order)
}

fn is_quote_mark(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '(' | ')' | '?' | '\u{2018}'..='\u{201f}')
}
