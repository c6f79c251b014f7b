//! One sitting at a game. Whatever changes the game is written as lines of its file, and played by the file's reader.

use std::io::Write;

use serde::Serialize;
use serde_json::json;

use super::display::Display;
use super::game_file::{GameFile, Opponent};
use super::keyboard::Keyboard;
use super::real_dice::{Asked, DiceAsker};
use crate::cli::common::outcome::{Exit, Failure, Outcome};
use crate::dice::{Digest, Stream};
use crate::judge;
use crate::letters::preview_facts;
use crate::notation::{
    Command, ConsentCommand, Diagnostic, Header, InputError, Instruction, MailTexts, Query, ResignOrDraw, StoredCommand,
};
use crate::orders_file::real_table::split_off_outcome;
use crate::orders_file::{self, Runner};
use crate::reading::{Reader, read_mail};
use crate::reason::{Reason, reason};
use crate::record::Action;
use crate::report::{self, Article};
use crate::rules::{Seat, Turn};

/// For completion, beside the legal orders.
const COMMANDS: [&str; 12] = [
    "help",
    "hint",
    "preview ",
    "moves",
    "undo",
    "board",
    "history",
    "rules",
    "correct: ",
    "result: ",
    "resign",
    "quit",
];

pub struct Sitting<'a> {
    file: GameFile,
    runner: Runner,
    opponent: Opponent,
    keyboard: Keyboard,
    out: &'a mut dyn Write,
    /// The game and the length of its file, before each line of the keyboard's that changed them.
    earlier: Vec<(Runner, usize)>,
    /// What `yes` would stand for.
    guess: Option<String>,
    /// How many steps have been told, and whether the board has been shown since.
    told: usize,
    is_board_shown: bool,
    has_refused: bool,
}

/// Why a line was not carried out in full.
enum Stop {
    Refused(Box<Diagnostic>),
    /// He has taken his order back at its dice.
    Cancelled,
    Gone,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

fn refused(reason: Reason) -> Stop {
    Stop::Refused(Diagnostic::general(reason))
}

impl<'a> Sitting<'a> {
    pub fn new(file: GameFile, runner: Runner, opponent: Opponent, keyboard: Keyboard, out: &'a mut dyn Write) -> Self {
        let told = runner.game.steps.len();
        let earlier = Vec::new();
        Self {
            file,
            runner,
            opponent,
            keyboard,
            out,
            earlier,
            guess: None,
            told,
            is_board_shown: false,
            has_refused: false,
        }
    }

    pub fn run(mut self) -> Outcome {
        let facts = json!({"human": self.opponent.human, "level": self.opponent.level.to_string(), "orders": self.runner.game.state.orders()});
        self.say("play/welcome.txt", facts)?;
        while self.runner.game.state.outcome().is_none() {
            match self.play_next() {
                Ok(()) => {}
                Err(Stop::Refused(diagnostic)) => {
                    self.has_refused = true;
                    self.say("play.refused", json!({"why": report::message(&diagnostic)}))?;
                }
                Err(Stop::Cancelled) => self.undo_at_the_dice()?,
                Err(Stop::Gone) => break,
                Err(Stop::Failed(failure)) => return Err(failure),
            }
        }
        self.tell_new_steps()?;
        if self.runner.game.state.outcome().is_some() {
            self.show_board(None)?;
            self.say("play.over", json!({"ending": self.display().ending()}))?;
            writeln!(self.out, "{}", Article::of(&self.runner.game).text(&self.runner.game))?;
        }
        if self.file.is_on_disk() {
            let is_over = self.runner.game.state.outcome().is_some();
            self.say("play/goodbye.txt", json!({"file": self.file.path.display().to_string(), "is_over": is_over}))?;
        }
        Ok(if self.has_refused && !self.keyboard.is_terminal() { Exit::Refused } else { Exit::Success })
    }

    /// The keyboard seals its order first, so that the opponent's is in no file meanwhile.
    fn play_next(&mut self) -> Result<(), Stop> {
        if let Some(opening) = self.runner.opening() {
            return self.open(&opening);
        }
        let state = &self.runner.game.state;
        let waiting = state.waiting();
        let Some(seat) = waiting.iter().min_by_key(|seat| self.opponent.plays(state.side(*seat))) else {
            return Err(Stop::Gone);
        };
        if self.opponent.plays(state.side(seat)) {
            let order =
                state.judged().and_then(|game| game.think(seat, self.opponent.level, &mut self.random("think")));
            return match self.give(seat, &order.ok_or(Stop::Gone)?, "") {
                // It would only give the same order again.
                Err(Stop::Refused(diagnostic)) => Err(Failure::Usage(report::message(&diagnostic)).into()),
                other => other,
            };
        }
        let prompt = format!("{}> ", report::render("play.seat", json!({"seat": state.name(seat)})));
        let mut choices = state.judged().map(|game| game.legal(seat)).unwrap_or_default();
        choices.extend(COMMANDS.map(str::to_owned));
        self.tell_new_steps()?;
        if !self.is_board_shown {
            self.show_board(Some(seat))?;
        }
        let line = self.keyboard.ask(&prompt, choices, self.out)?.ok_or(Stop::Gone)?;
        self.take_line(seat, &line)
    }

    fn open(&mut self, opening: &Action) -> Result<(), Stop> {
        let notes = self.dice_for(&self.runner.clone(), opening, None, "")?;
        if notes.is_empty() {
            self.runner.begin();
            return Ok(());
        }
        self.add_line(&format!("[{notes}]"))
    }

    fn take_line(&mut self, seat: Seat, line: &str) -> Result<(), Stop> {
        let guess = self.guess.take();
        match &*line.trim_end_matches(['.', '!']).to_lowercase() {
            "" => Ok(()),
            comment if comment.starts_with("# ") => Ok(()),
            "quit" | "exit" | "q" => Err(Stop::Gone),
            "?" | "help" => Ok(self.show_help(seat)?),
            "undo" | "takeback" | "take back" => self.undo(),
            "hint" => {
                let game = self.runner.game.state.judged();
                self.guess = game.and_then(|game| game.hint(seat, self.opponent.level, &mut self.random("hint")));
                Ok(self.say("play.hint", json!({"order": self.guess}))?)
            }
            "yes" | "y" => self.take_line(seat, &guess.ok_or_else(|| refused(reason!("play.nothing_to_confirm")))?),
            _ => {
                self.earlier.push((self.runner.clone(), self.file.text.len()));
                let result = self.carry_out(seat, line);
                if matches!(result, Err(Stop::Refused(_))) {
                    // A line is obeyed whole or not at all.
                    self.restore_earlier()?;
                    return result;
                }
                let is_unchanged = |(_, length): &mut (Runner, usize)| *length == self.file.text.len();
                if !matches!(result, Err(Stop::Cancelled)) {
                    self.earlier.pop_if(is_unchanged);
                }
                result
            }
        }
    }

    /// The line is read as a mail would be, less anything about real dice at its end.
    fn carry_out(&mut self, seat: Seat, line: &str) -> Result<(), Stop> {
        let state = self.runner.game.state.clone();
        if Header::split(line).is_some_and(|(key, _)| key.eq_ignore_ascii_case("result")) {
            return self.add_line(line);
        }
        let is_order = |(order, _): &(&str, _)| state.check_order(seat, order).is_ok();
        let before_outcome = split_off_outcome(line).find(is_order).filter(|_| state.check_order(seat, line).is_err());
        let (written, notes) =
            line.split_at(line.find('[').or(before_outcome.map(|(order, _)| order.len())).unwrap_or(line.len()));
        if !notes.is_empty() && !self.opponent.real_dice {
            return Err(refused(reason!("play.own_dice")));
        }
        let texts = MailTexts { body: written.to_owned(), ..MailTexts::default() };
        let reader = Reader { writer: "", game: Some(&state), seat: Some(seat), is_over: false, is_invited: false };
        let reading = read_mail(&texts, &reader);
        let instructions = reading.reply.map(|reply| reply.instructions).unwrap_or_default();
        if instructions.is_empty() {
            self.guess = reading.account.guess.as_ref().map(|guess| format!("{}{notes}", guess.commands.join("; ")));
            let doubt = reading.account.doubts().next().cloned().map(Box::new);
            let example = state.judged().and_then(|game| game.example(seat));
            let doubt = doubt.unwrap_or_else(|| Diagnostic::general(reason!("play.no_order", example)));
            self.has_refused = true;
            return Ok(self.say("play.refused", json!({"why": report::message(&doubt), "guess": self.guess}))?);
        }
        for (place, instruction) in instructions.iter().enumerate() {
            self.obey(seat, instruction, if place + 1 == instructions.len() { notes } else { "" })?;
        }
        Ok(())
    }

    /// `first_seat` was awaited when the line was typed.
    fn obey(&mut self, first_seat: Seat, instruction: &Instruction, notes: &str) -> Result<(), Stop> {
        let state = &self.runner.game.state;
        let is_at_the_keyboard = |seat: &Seat| !self.opponent.plays(state.side(*seat));
        let seat = match instruction.seat.and_then(|name| state.seat_named(name)) {
            Some(named) if is_at_the_keyboard(&named) => named,
            Some(_) => return Err(refused(reason!("judge.not_your_side", side = self.opponent.human))),
            None => state.waiting().iter().find(is_at_the_keyboard).unwrap_or(first_seat),
        };
        let name = state.name(seat).to_owned();
        match &instruction.command {
            Command::Order(order) => self.give(seat, order, notes),
            Command::ResignOrDraw(ResignOrDraw::Draw) if self.opponent.human != "both" => {
                let opponent = state.seats().find(|seat| !is_at_the_keyboard(seat));
                let game = state.judged();
                match opponent.filter(|it| game.is_some_and(|game| game.would_take_draw(*it, state.orders()))) {
                    Some(opponent) => {
                        self.give(seat, &ResignOrDraw::Draw.to_string(), notes)?;
                        self.give(opponent, &ResignOrDraw::Draw.to_string(), "")
                    }
                    None => Err(refused(reason!("play.declines_draw"))),
                }
            }
            Command::ResignOrDraw(which) => self.give(seat, &which.to_string(), notes),
            Command::Consent(ConsentCommand::Correct(_)) => self.add_line(&instruction.command.to_string()),
            Command::Name(_) => self.add_line(&format!("{name}: {}", instruction.command)),
            Command::Stored(StoredCommand::Preview(order)) => {
                let preview = judge::preview(state, seat, order, state.check_order(seat, order));
                let is_sealed = matches!(state.turn(), Turn::Sealed(_));
                let facts = json!({"previews": [preview_facts(&preview)], "game": {"sealed": is_sealed}});
                Ok(self.say("letters/parts/previews.txt", facts)?)
            }
            Command::Stored(_) => Err(refused(reason!("play.one_at_a_time"))),
            Command::Query(Query::Board, _) => Ok(self.show_board(Some(seat))?),
            Command::Query(Query::History, _) => Ok(writeln!(self.out, "{}", self.display().history())?),
            Command::Query(Query::Moves, _) => {
                let moves = state.judged().map(|game| game.legal(seat));
                Ok(self.say("play/moves.txt", json!({"moves": moves}))?)
            }
            Command::Rules(_) => Ok(writeln!(self.out, "{}", state.rules().manual)?),
            Command::Help | Command::HelpOn(_) => Ok(self.show_help(seat)?),
            _ => Err(refused(reason!("play.only_by_mail"))),
        }
    }

    fn give(&mut self, seat: Seat, order: &str, notes: &str) -> Result<(), Stop> {
        let refuse = |error: InputError| Stop::Refused(Diagnostic::new(order, order, error));
        let mut trial = self.runner.clone();
        let checked = trial.game.state.check_for_record(seat, order).map_err(refuse)?;
        let mut line = format!("{}: {checked}", trial.game.state.name(seat));
        let side = trial.game.state.side(seat).to_owned();
        match trial.accept(checked).map_err(refused)? {
            Some(action) => match self.dice_for(&trial, &action, Some(&side), notes)? {
                notes if notes.is_empty() => {}
                notes => line += &format!(" [{notes}]"),
            },
            None if !notes.is_empty() => return Err(refused(reason!("throwing.turn_not_whole"))),
            None if self.opponent.human == "both" => self.keyboard.forget(self.out)?,
            None => {}
        }
        self.add_line(&line)
    }

    /// Empty unless the dice are real, and the action needs some.
    fn dice_for(&mut self, runner: &Runner, action: &Action, side: Option<&str>, notes: &str) -> Result<String, Stop> {
        if !self.opponent.real_dice {
            return Ok(String::new());
        }
        if let Action::Order(order) = action
            && side.is_some_and(|side| self.opponent.plays(side))
            && action.needs_dice(&runner.game.state)
        {
            self.tell_new_steps()?;
            self.say("play.opponents_order", json!({"order": order.to_string()}))?;
        }
        let notes = notes.trim_matches([' ', ',', '[', ']']).replace(';', ",");
        match (DiceAsker { game: &runner.game, action, side }).ask(notes, &mut self.keyboard, self.out)? {
            Ok(Asked::Notes(notes)) => Ok(notes),
            Ok(Asked::Cancelled) => Err(Stop::Cancelled),
            Ok(Asked::Gone) => Err(Stop::Gone),
            Err(reason) => Err(refused(reason)),
        }
    }

    fn add_line(&mut self, line: &str) -> Result<(), Stop> {
        let mut runner = self.runner.clone();
        orders_file::play_more(&mut runner, line).map_err(Stop::Refused)?;
        self.runner = runner;
        self.file.text += &format!("{line}\n");
        self.is_board_shown = false;
        Ok(self.file.save()?)
    }

    /// The keyboard's last line that changed anything, with all that has followed it.
    fn undo(&mut self) -> Result<(), Stop> {
        self.restore_earlier()?;
        self.is_board_shown = false;
        Ok(self.say("play.undone", json!({}))?)
    }

    fn restore_earlier(&mut self) -> Result<(), Stop> {
        let (runner, length) = self.earlier.pop().ok_or_else(|| refused(reason!("play.nothing_to_undo")))?;
        if length < self.file.text.len() {
            self.file.text.truncate(length);
            self.file.save()?;
        }
        self.told = runner.game.steps.len();
        self.runner = runner;
        Ok(())
    }

    fn undo_at_the_dice(&mut self) -> Result<(), Failure> {
        match self.undo() {
            Err(Stop::Failed(failure)) => Err(failure),
            // With nothing to undo, the same dice are asked for again.
            _ => Ok(()),
        }
    }

    /// It follows from the seed and the position, and has nothing to do with the dice.
    fn random(&self, purpose: &str) -> Stream {
        let orders = self.runner.game.state.orders();
        Stream::new(Digest::of_text(format_args!("{purpose} {orders} {}", self.runner.seed())))
    }
}

/// Showing.
impl Sitting<'_> {
    fn display(&self) -> Display<'_> {
        Display::new(&self.runner.game, Some(self.opponent.human.as_str()).filter(|side| *side != "both"))
    }

    fn say(&mut self, key: &str, facts: impl Serialize) -> std::io::Result<()> {
        let text = self.display().text(key, facts);
        if text.is_empty() { Ok(()) } else { writeln!(self.out, "{text}") }
    }

    fn tell_new_steps(&mut self) -> std::io::Result<()> {
        let steps = &self.runner.game.steps;
        let text = self.display().steps(&steps[self.told..]);
        self.told = steps.len();
        if text.is_empty() { Ok(()) } else { writeln!(self.out, "\n{text}") }
    }

    /// As this seat sees it, with how to give its order.
    fn show_board(&mut self, seat: Option<Seat>) -> std::io::Result<()> {
        let Some(judged) = self.runner.game.state.judged() else { return Ok(()) };
        let display = self.display();
        // Two people at one screen should not see the board turn round at each move.
        let is_shared = self.opponent.human == "both" && self.runner.game.state.open_seat().is_some();
        let mut text = display.board(judged, seat.filter(|_| !is_shared));
        if let Some(seat) = seat {
            text += &format!("\n{}", display.prompt(judged, seat));
        }
        self.is_board_shown = true;
        writeln!(self.out, "{text}")
    }

    fn show_help(&mut self, seat: Seat) -> std::io::Result<()> {
        let example = self.runner.game.state.judged().and_then(|game| game.example(seat));
        self.say("play/help.txt", json!({"example": example, "real_dice": self.opponent.real_dice}))
    }
}
