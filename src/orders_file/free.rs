//! A free game in an orders file. Each `From NAME:` begins what would be a mail.

use nom::Offset;

use super::real_table::{EveryFace, TableThrow, check_faces};
use super::runner::Runner;
use crate::free::{Act, FreeGame, Reader, WrittenAct};
use crate::notation::Diagnostic;
use crate::notation::lex::word;
use crate::reason::{Reason, reason};
use crate::rules::Seat;

/// `rest` is all of `text` below the headers. Until it names another, the first seat writes.
pub fn play(runner: &mut Runner, text: &str, rest: &str) -> Result<(), Box<Diagnostic>> {
    runner.begin();
    let mut every_face = EveryFace::default();
    let mut seat = Seat(0);
    let mut start = 0;
    for line in rest.lines() {
        let Some((name, words)) = writer_of(line) else { continue };
        play_mail(runner, &mut every_face, seat, text, &rest[start..rest.offset(line)])?;
        let Some(game) = runner.game.state.free() else { break };
        seat = game.participants().player_named(name, &[]).map_err(|reason| Diagnostic::at(text, line, reason))?;
        start = rest.offset(words);
    }
    play_mail(runner, &mut every_face, seat, text, &rest[start..])
}

/// The name in `From NAME:`, and the rest of the line. `From: Ney` heads a despatch, and is prose.
fn writer_of(line: &str) -> Option<(&str, &str)> {
    let (after_from, ()) = word("from")(line).ok()?;
    let (name, words) = after_from.split_once(':')?;
    if name.trim().is_empty() || line.starts_with(['#', ' ']) { None } else { Some((name.trim(), words)) }
}

fn play_mail(
    runner: &mut Runner,
    every_face: &mut EveryFace,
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
        let Some(action) = runner.accept(order).map_err(refuse)? else { continue };
        if let Some((brackets, faces)) = faces {
            let throw = TableThrow { faces: faces.clone(), are_known: true, are_hits_made_up: false };
            let fallen = runner.throw_by_hand(action, throw);
            check_faces(&faces, &fallen).map_err(|reason| Diagnostic::at(text, brackets, reason))?;
        } else if let needed @ 1.. = runner.throw(action).len() {
            every_face.note_seeded(&runner.game.dice, || refuse(reason!("file.no_faces", needed)));
        }
        every_face.check(&runner.game.dice)?;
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
