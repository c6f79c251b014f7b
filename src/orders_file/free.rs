//! A free game in an orders file. Each `From NAME:` begins what would be a mail.

use nom::Offset;

use super::hand_dice::HandDice;
use super::runner::Runner;
use crate::free::{Act, FreeGame, Reader, WrittenAct};
use crate::notation::Diagnostic;
use crate::notation::lex::word;
use crate::reason::{Reason, reason};
use crate::rules::Seat;

/// `rest` is all of `text` below the headers. Until it names another, the first seat writes.
pub fn play(runner: &mut Runner, text: &str, rest: &str) -> Result<(), Box<Diagnostic>> {
    runner.begin();
    let mut hand_dice = HandDice::default();
    let mut seat = Seat(0);
    let mut start = 0;
    for line in rest.lines() {
        let Some((name, words)) = writer_of(line) else { continue };
        play_mail(runner, &mut hand_dice, seat, text, &rest[start..rest.offset(line)])?;
        let Some(game) = runner.game.state.free() else { break };
        seat = game.participants().player_named(name, &[]).map_err(|reason| Diagnostic::at(text, line, reason))?;
        start = rest.offset(words);
    }
    play_mail(runner, &mut hand_dice, seat, text, &rest[start..])
}

/// The name in `From NAME:`, and the rest of the line. `From: Ney` heads a despatch, and is prose.
fn writer_of(line: &str) -> Option<(&str, &str)> {
    let (after_from, ()) = word("from")(line).ok()?;
    let (name, words) = after_from.split_once(':')?;
    if name.trim().is_empty() || line.starts_with(['#', ' ']) { None } else { Some((name.trim(), words)) }
}

fn play_mail(
    runner: &mut Runner,
    hand_dice: &mut HandDice,
    seat: Seat,
    text: &str,
    mail: &str,
) -> Result<(), Box<Diagnostic>> {
    let Some(game) = runner.game.state.free() else { return Ok(()) };
    let mut reader = Reader::new(game, seat);
    reader.is_file = true;
    for WrittenAct { act, source, faces } in reader.read(text, mail)? {
        let refuse = |reason| Diagnostic::at(text, source, reason);
        let act = as_it_is_meant(runner.game.state.free(), seat, act).map_err(refuse)?;
        let order = runner.game.state.check_act(seat, &act).map_err(refuse)?;
        runner.require_every_order().map_err(refuse)?;
        let fallen = runner.play(order, faces.as_ref().map(|(_, faces)| &faces[..])).map_err(refuse)?;
        hand_dice.check(text, source, faces, &fallen, &runner.game.dice)?;
    }
    Ok(())
}

/// Prose is orders only while orders are wanted.
fn as_it_is_meant(game: Option<&FreeGame>, seat: Seat, act: Act) -> Result<Act, Reason> {
    match act {
        Act::Orders(text) if !game.is_some_and(|game| game.takes_orders_from(seat)) => Ok(Act::Question(text)),
        Act::File { .. } => Err(reason!("free.file_by_mail")),
        act => Ok(act),
    }
}
