//! The orders of a judged game in an orders file: one to a line, or several with `;` between.

use super::hand_dice::HandDice;
use super::played_game::PlayedGame;
use super::runner::Runner;
use crate::engine::GameState;
use crate::notation::{
    Break, Clause, Command, Cursor, Diagnostic, Dialect, Header, InputError, NameTarget, Naming, Reading, ResignOrDraw,
};
use crate::reason::{Reason, reason};
use crate::rules::{RuleSet, Seat};

/// `cursor` stands at the first order in `text`.
pub fn play<'a>(runner: &mut Runner, text: &'a str, mut cursor: Cursor<'a>) -> Result<(), Box<Diagnostic>> {
    let orders = cursor.rest();
    let mut hand_dice = HandDice::default();
    while !cursor.is_done() {
        if let Err(error) = play_next(runner, &mut hand_dice, text, &mut cursor) {
            return Err(trace_to_the_dice(error, hand_dice, runner.seed(), orders));
        }
    }
    Ok(())
}

fn play_next<'a>(
    runner: &mut Runner,
    hand_dice: &mut HandDice,
    text: &'a str,
    cursor: &mut Cursor<'a>,
) -> Result<(), Box<Diagnostic>> {
    let piece = cursor.take_piece();
    if piece.is_empty() {
        return Ok(());
    }
    let toss = runner.begin();
    if !toss.is_empty() && runner.game.dice.seed_is_fresh {
        hand_dice.first_missing = Some(Diagnostic::at(text, piece, reason!("file.no_toss")));
    }
    let Clause { seat: named_seat, body, faces } = read_clause(&runner.game.state, piece, cursor);
    let refuse = |reason| Diagnostic::at(text, body, reason);
    let seat = seat_for(&runner.game.state, named_seat, body).map_err(refuse)?;
    let error = match runner.give(seat, body, faces.as_ref().map(|(_, faces)| &faces[..])) {
        Ok(fallen) => return hand_dice.check(text, body, faces, &fallen, &runner.game.dice),
        Err(error) => error,
    };
    match Naming::read(body) {
        Reading::Order(naming) => give_name(&mut runner.game, named_seat, naming).map_err(refuse),
        Reading::Malformed(error) => Err(Diagnostic::new(text, body, error)),
        Reading::Prose if Command::is_talk_or_query(body) => Ok(()),
        Reading::Prose => {
            Err(Diagnostic::new(text, body, late_header(runner.game.state.rules(), body).unwrap_or(error)))
        }
    }
}

/// `piece`, with any lines below that belong to it.
fn read_clause<'a>(state: &GameState, piece: &'a str, cursor: &mut Cursor<'a>) -> Clause<'a> {
    let clause = Clause::read(piece, |name| state.seat_named(name).is_some());
    if clause.faces.is_some() {
        return clause;
    }
    let rules = state.rules();
    let whole = cursor.extend(clause.body, Break::File, |order, next, between| rules.continues(order, next, between));
    if whole.len() > clause.body.len() {
        Clause { seat: clause.seat, ..Clause::read(whole, |_| false) }
    } else {
        clause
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
    let mut keys = rules.headers.iter().chain(&["Rules", "Seed", "Version", "Include"]);
    let key = keys.find(|key| key.eq_ignore_ascii_case(written))?;
    Some(InputError::of(line, reason!("file.header_too_late", key)))
}

/// An order may be refused only because of dice that were drawn afresh, and would pass on another run.
fn trace_to_the_dice(mut error: Box<Diagnostic>, hand_dice: HandDice, seed: &str, orders: &str) -> Box<Diagnostic> {
    let Some(missing) = hand_dice.first_missing else { return error };
    let mut cursor = Cursor::new(orders);
    while !cursor.is_done() {
        if Clause::read(cursor.take_piece(), |_| false).faces.is_some() {
            return missing;
        }
    }
    if !seed.is_empty() {
        error.reason = reason!("file.with_fresh_seed", seed).because(error.reason);
    }
    error
}
