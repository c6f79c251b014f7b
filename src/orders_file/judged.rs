//! The orders of a judged game in an orders file: one to a line, or several with `;` between.
//!
//! An order is played when the next one is reached, since notes about its dice may stand below it.

use super::played_game::PlayedGame;
use super::real_table::{
    EveryFace, Note, TableStep, is_a_line_of_notes, is_an_unread_note, read_notes, split_off_outcome,
};
use super::runner::Runner;
use crate::engine::{CheckedOrder, GameState};
use crate::notation::{
    Break, Clause, Command, Correction, Cursor, Diagnostic, Dialect, Header, InputError, NameTarget, Naming, Reading,
    ResignOrDraw,
};
use crate::reason::{Reason, reason};
use crate::record::Action;
use crate::rules::{RuleSet, Seat};

struct FilePlayer<'a, 'r> {
    runner: &'r mut Runner,
    text: &'a str,
    unplayed: Option<Unplayed<'a>>,
    /// For what is unplayed, or for the sealed turn that is not yet whole.
    notes: Vec<Note<'a>>,
    every_face: EveryFace,
    trials_left: u32,
}

struct Unplayed<'a> {
    action: Action,
    /// Neither, for what comes before the first order.
    seat_and_order: Option<(Seat, &'a str)>,
}

/// `cursor` stands at the first order in `text`. `most_trials` limits the search for dice that fit an outcome.
pub fn play<'a>(
    runner: &mut Runner,
    text: &'a str,
    mut cursor: Cursor<'a>,
    most_trials: u32,
) -> Result<(), Box<Diagnostic>> {
    let orders = cursor.rest();
    let unplayed = runner.opening().map(|action| Unplayed { action, seat_and_order: None });
    let mut player = FilePlayer {
        runner,
        text,
        unplayed,
        notes: Vec::new(),
        every_face: EveryFace::default(),
        trials_left: most_trials,
    };
    let mut result = Ok(());
    while result.is_ok() && !cursor.is_done() {
        result = player.read_next(&mut cursor);
    }
    let result = result.and_then(|()| player.finish());
    result.map_err(|error| trace_to_the_dice(error, player, orders))
}

impl<'a> FilePlayer<'a, '_> {
    fn read_next(&mut self, cursor: &mut Cursor<'a>) -> Result<(), Box<Diagnostic>> {
        let piece = cursor.take_piece();
        if piece.is_empty() {
            return Ok(());
        }
        if is_a_line_of_notes(piece, &self.runner.game.state) {
            return self.add_notes(piece);
        }
        if seed_in(piece).is_some() {
            // It has been taken already. A seed may have a semicolon in it.
            if !cursor.at_line_start() {
                cursor.take_line();
            }
            return Ok(());
        }
        if let Err(error) = self.play_unplayed(piece) {
            // The dice that seem to be missing may be on this line, or below it.
            let is_unread = is_an_unread_note(piece, &self.runner.game.state);
            return Err(if is_unread { Diagnostic::at(self.text, piece, reason!("throwing.unread")) } else { error });
        }
        let state = &self.runner.game.state;
        let (named_seat, body, brackets) = read_clause(state, piece, cursor);
        let refuse = |reason| Diagnostic::at(self.text, body, reason);
        let seat = seat_for(state, named_seat, body).map_err(refuse)?;
        let (order, outcome) = match check_with_outcome(state, seat, body) {
            Ok(checked) => checked,
            Err(error) => {
                return self.read_other_line(named_seat, cursor.through(body, brackets.unwrap_or(body)), body, error);
            }
        };
        if let Some(action) = self.runner.accept(order).map_err(refuse)? {
            self.unplayed = Some(Unplayed { action, seat_and_order: Some((seat, body)) });
        }
        self.notes.extend(outcome);
        brackets.map_or(Ok(()), |brackets| self.add_notes(brackets))
    }

    fn add_notes(&mut self, written: &'a str) -> Result<(), Box<Diagnostic>> {
        if written.matches('[').count() != written.matches(']').count() {
            return Err(Diagnostic::at(self.text, written, reason!("throwing.unclosed")));
        }
        let notes = read_notes(written).map_err(|part| Diagnostic::at(self.text, part, reason!("throwing.unread")))?;
        if self.unplayed.is_none() && !self.runner.is_in_mid_turn() {
            return Err(Diagnostic::at(self.text, written, reason!("throwing.no_order")));
        }
        self.notes.extend(notes);
        Ok(())
    }

    /// A correction, a result, a name or talk. `line` has any brackets that `body` lacks, and `error` is why it is no
    /// order.
    fn read_other_line(
        &mut self,
        seat: Option<&str>,
        line: &'a str,
        body: &'a str,
        error: InputError,
    ) -> Result<(), Box<Diagnostic>> {
        let text = self.text;
        let refuse = |reason| Diagnostic::at(text, line, reason);
        match Correction::read(line) {
            Reading::Order(correction) => return self.runner.correct(&correction).map_err(refuse),
            Reading::Malformed(error) => return Err(Diagnostic::new(text, line, error)),
            Reading::Prose => {}
        }
        let game = &mut self.runner.game;
        if let Some((_, result)) = Header::split(line).filter(|(key, _)| key.eq_ignore_ascii_case("result")) {
            return agree_result(game, result).map_err(refuse);
        }
        match Naming::read(line) {
            Reading::Order(naming) => give_name(game, seat, naming).map_err(refuse),
            Reading::Malformed(error) => Err(Diagnostic::new(text, line, error)),
            Reading::Prose if Command::is_talk_or_query(line) => Ok(()),
            Reading::Prose => Err(Diagnostic::new(text, body, late_header(game.state.rules(), body).unwrap_or(error))),
        }
    }

    /// `next` is the line that has been reached.
    fn play_unplayed(&mut self, next: &'a str) -> Result<(), Box<Diagnostic>> {
        let Some(Unplayed { action, seat_and_order }) = self.unplayed.take() else { return Ok(()) };
        let (text, order) = (self.text, seat_and_order.map_or(next, |(_, order)| order));
        if self.notes.is_empty() {
            let needed = self.runner.throw(action).len();
            if needed == 0 {
                return Ok(());
            }
            let call = &self.runner.first_call;
            self.every_face.note_seeded(&self.runner.game.dice, || match seat_and_order {
                Some(_) => Diagnostic::at(text, order, reason!("file.no_faces", needed, call)),
                None => Diagnostic::at(text, order, reason!("file.no_toss", call)),
            });
        } else {
            let notes = std::mem::take(&mut self.notes);
            let state = &self.runner.game.state;
            let side = seat_and_order.map(|(seat, _)| state.side(seat));
            let step = TableStep { state, action: &action, side, notes: &notes };
            let throw = step.resolve(&mut self.trials_left, false).map_err(|trouble| {
                let (place, reason) = trouble.into_reason();
                Diagnostic::at(text, notes[place.unwrap_or(notes.len() - 1)].source, reason)
            })?;
            self.runner.throw_by_hand(action, throw);
        }
        self.every_face.check(&self.runner.game.dice)
    }

    /// A file with no order throws nothing for its opening, unless it gives those dice.
    fn finish(&mut self) -> Result<(), Box<Diagnostic>> {
        if !self.notes.is_empty() || self.unplayed.as_ref().is_some_and(|it| it.seat_and_order.is_some()) {
            self.play_unplayed(&self.text[self.text.len()..])?;
        }
        match self.notes.first() {
            Some(note) => Err(Diagnostic::at(self.text, note.source, reason!("throwing.turn_not_whole"))),
            None => Ok(()),
        }
    }
}

/// The value of a `Seed:` line.
pub fn seed_in(line: &str) -> Option<&str> {
    line.get(..4).filter(|start| start.eq_ignore_ascii_case("seed"))?;
    Header::split(line).filter(|(key, _)| key.len() == 4).map(|(_, seed)| seed)
}

/// `piece`, with any lines below that belong to it: the seat that it names, the order, and its brackets.
fn read_clause<'a>(
    state: &GameState,
    piece: &'a str,
    cursor: &mut Cursor<'a>,
) -> (Option<&'a str>, &'a str, Option<&'a str>) {
    let (written, mut brackets) = split_brackets(piece);
    let Clause { seat, mut body, .. } = Clause::read(written, |name| state.seat_named(name).is_some());
    if brackets.is_none() {
        let dialect = state.judged().and_then(|game| game.house_dialect()).unwrap_or(state.rules());
        let whole = cursor.extend(body, Break::File, |order, next, between| {
            dialect.continues(order, next, between) && !order.ends_with(']') && !is_apart(next, state)
        });
        if whole.len() > body.len() {
            (body, brackets) = split_brackets(whole);
        }
    }
    (seat, body, brackets)
}

/// Whether a line can be no part of an order, however much it looks like one.
fn is_apart(line: &str, state: &GameState) -> bool {
    let is_key = |key: &str| ["correct", "correction", "result", "seed"].iter().any(|it| it.eq_ignore_ascii_case(key));
    let is_unit = |key: &str| {
        let roster = |seat| state.judged().map(|game| game.roster(seat)).unwrap_or_default();
        state.seats().flat_map(roster).any(|name| name.eq_ignore_ascii_case(key))
    };
    is_a_line_of_notes(line, state) || Header::split(line).is_some_and(|(key, _)| is_key(key) && !is_unit(key))
}

fn split_brackets(text: &str) -> (&str, Option<&str>) {
    match text.find('[') {
        Some(at) => (text[..at].trim_ascii_end(), Some(&text[at..])),
        None => (text, None),
    }
}

/// An order, and any outcome that is written after it.
fn check_with_outcome<'a>(
    state: &GameState,
    seat: Seat,
    text: &'a str,
) -> Result<(CheckedOrder, Vec<Note<'a>>), InputError> {
    let mut error = match state.check_order(seat, text) {
        Ok(order) => return Ok((order, Vec::new())),
        Err(error) => error,
    };
    for (order, outcome) in split_off_outcome(text) {
        match state.check_order(seat, order) {
            Ok(order) => return Ok((order, outcome)),
            Err(other) if matches!(state.rules().read(order), Reading::Order(_)) => error = other,
            Err(_) => {}
        }
    }
    Err(error)
}

/// `white`, `Black wins`, `draw`, or a commander's name.
fn agree_result(game: &mut PlayedGame, written: &str) -> Result<(), Reason> {
    let lower = written.trim_end_matches(['.', '!']).to_lowercase();
    let who = [" wins", " win", " won"].iter().find_map(|verb| lower.strip_suffix(verb)).unwrap_or(&lower);
    if ["draw", "a draw", "drawn"].contains(&who) {
        return game.state.agree_result(None);
    }
    let is_meant =
        |(side, names): &&(String, Vec<String>)| side == who || names.iter().any(|name| name.to_lowercase() == who);
    match game.commanders.iter().find(is_meant) {
        Some((side, _)) => game.state.agree_result(Some(side)),
        None => Err(reason!("file.which_result", at = written, sides = game.state.sides())),
    }
}

/// A piece shows whose it is; a commander or an army needs its side in front.
fn give_name(game: &mut PlayedGame, seat: Option<&str>, naming: Naming) -> Result<(), Reason> {
    let state = &mut game.state;
    match (naming.target, seat.and_then(|name| state.seat_named(name))) {
        (NameTarget::Piece(at), seat) => state.name_piece(seat, &at, &naming.name)?,
        (_, None) => return Err(reason!("file.whose_name", side = state.sides()[0])),
        (NameTarget::Army, Some(seat)) => state.name_army(seat, &naming.name),
        (NameTarget::Commander, Some(seat)) => {
            if let Some((_, names)) = game.commanders.iter_mut().find(|(side, _)| side == state.side(seat)) {
                *names = vec![naming.name];
            }
        }
    }
    Ok(())
}

/// Where the order names no seat, it is the first that is waited for; but nobody resigns by default.
fn seat_for(state: &GameState, named: Option<&str>, order: &str) -> Result<Seat, Reason> {
    let waiting = state.waiting();
    match named.and_then(|name| state.seat_named(name)) {
        // `white:` will do for whichever of White's seats is to act.
        Some(seat) if state.name(seat) == state.side(seat) && !waiting.contains(seat) => {
            Ok(waiting.iter().find(|other| state.side(*other) == state.side(seat)).unwrap_or(seat))
        }
        Some(seat) => Ok(seat),
        None if waiting.iter().nth(1).is_some() && ResignOrDraw::read(order).is_some() => {
            Err(reason!("file.whose_order"))
        }
        None => Ok(waiting.first().unwrap_or(Seat(0))),
    }
}

/// A header among the orders deserves better than "not an order".
fn late_header(rules: &RuleSet, line: &str) -> Option<InputError> {
    let (written, _) = Header::split(line)?;
    let mut keys = rules.headers.iter().chain(&["Rules", "Version", "Include"]);
    let key = keys.find(|key| key.eq_ignore_ascii_case(written))?;
    Some(InputError::of(line, reason!("file.header_too_late", key)))
}

/// An order may be refused only because of dice that were drawn afresh, and would pass on another run.
fn trace_to_the_dice(mut error: Box<Diagnostic>, player: FilePlayer, orders: &str) -> Box<Diagnostic> {
    let Some(missing) = player.every_face.first_missing else { return error };
    let state = &player.runner.game.state;
    let mut cursor = Cursor::new(orders);
    while !cursor.is_done() {
        let piece = cursor.take_piece();
        if piece.ends_with(']') || is_a_line_of_notes(piece, state) || split_off_outcome(piece).next().is_some() {
            return missing;
        }
    }
    let seed = player.runner.seed();
    if !seed.is_empty() {
        error.reason = reason!("file.with_fresh_seed", seed).because(error.reason);
    }
    error
}
