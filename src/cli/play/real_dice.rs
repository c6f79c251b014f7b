//! Asks for the dice of one step, a throw at a time.

use std::io::{self, Write};

use serde_json::json;

use super::display::Display;
use super::keyboard::Keyboard;
use crate::dice::{Counts, DiceCall, Role};
use crate::orders_file::real_table::{TableStep, Trouble, read_notes};
use crate::orders_file::{FileInputs, PlayedGame};
use crate::reason::{Reason, reason};
use crate::record::Action;
use crate::report;

pub enum Asked {
    /// As an orders file has them, with no brackets. Empty if the step throws nothing.
    Notes(String),
    Cancelled,
    Gone,
}

pub struct DiceAsker<'a> {
    pub game: &'a PlayedGame,
    pub action: &'a Action,
    pub side: Option<&'a str>,
}

/// The next throw, and how many of its faces are in.
type Wanted = Option<(Box<DiceCall>, usize)>;

impl DiceAsker<'_> {
    /// `notes` are any that came with the order. An error is why those cannot be true.
    pub fn ask(
        &self,
        mut notes: String,
        keyboard: &mut Keyboard,
        out: &mut dyn Write,
    ) -> io::Result<Result<Asked, Reason>> {
        let display = Display::new(self.game, None);
        let mut wanted = match self.next_wanted(&notes) {
            Ok(wanted) => wanted,
            Err(reason) => return Ok(Err(reason)),
        };
        while let Some((call, given)) = &wanted {
            write!(out, "{}", display.text("throwing.ask", json!({"call": call, "given": given})))?;
            let Some(answer) = keyboard.ask("dice> ", vec!["undo".to_owned()], out)? else {
                return Ok(Ok(Asked::Gone));
            };
            match &*answer.to_lowercase() {
                "undo" | "cancel" => return Ok(Ok(Asked::Cancelled)),
                "quit" | "exit" => return Ok(Ok(Asked::Gone)),
                "" | "help" | "?" => write!(out, "{}", display.text("throwing.help", json!({})))?,
                _ => match self.with_answer(&notes, &answer, call, *given) {
                    Ok(more) => (notes, wanted) = more,
                    Err(reason) => {
                        write!(out, "{}", display.text("play.refused", json!({"why": report::reason(&reason)})))?
                    }
                },
            }
        }
        Ok(Ok(Asked::Notes(notes)))
    }

    /// The notes with one more, and what is wanted after it.
    fn with_answer(
        &self,
        notes: &str,
        answer: &str,
        call: &DiceCall,
        given: usize,
    ) -> Result<(String, Wanted), Reason> {
        // A file would take a semicolon for the end of the order.
        let answer = answer.trim_matches(['[', ']']).replace(';', ",");
        // One number for several dice can only be what counts about them.
        let answer = match (&call.counts, answer.parse::<u16>()) {
            (Counts::Total, Ok(total)) if call.count > 1 && given == 0 => format!("total {total}"),
            (Counts::Successes(_), Ok(count)) if call.count > 1 && given == 0 => {
                format!("{count} {}", if call.role == Role::Save { "saved" } else { "hits" })
            }
            _ => answer,
        };
        let notes = if notes.is_empty() { answer } else { format!("{notes}] [{answer}") };
        let wanted = self.next_wanted(&notes)?;
        Ok((notes, wanted))
    }

    fn next_wanted(&self, notes: &str) -> Result<Wanted, Reason> {
        let notes = read_notes(notes).map_err(|_| reason!("throwing.unread"))?;
        let step = TableStep { state: &self.game.state, action: self.action, side: self.side, notes: &notes };
        let mut trials = FileInputs::NOTHING.most_trials;
        match step.resolve(&mut trials, true) {
            Ok(_) => Ok(None),
            Err(Trouble::Missing { call, given, .. }) => Ok(Some((call, given))),
            Err(Trouble::Wrong(_, reason)) => Err(reason),
        }
    }
}
