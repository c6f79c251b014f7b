//! What each player of a free game is told: only the passages that he may read.

use std::mem;
use std::rc::Rc;

use serde_json::{Value, json};

use super::acts;
use crate::judge::outputs::{FreeGameReport, PlayerNotices, ReportScope, Topic, TurnReport};
use crate::judge::state::Game;
use crate::notation::Attachment;
use crate::record::{Backstage, Pending, Step};
use crate::rules::Seat;

/// Each player's share of all that came after so many `acts`; at a dice table, of `steps`. It is empty
/// for any other game. `scope_of` says how far back each player wants to go.
pub fn for_each_player(
    game: &Game,
    acts: usize,
    steps: &[Step],
    scope_of: impl Fn(usize) -> ReportScope,
) -> Vec<FreeGameReport> {
    let Some(public_state) = game.ledger.state().affair() else { return Vec::new() };
    if !game.ledger.has_begun() {
        return Vec::new();
    }
    let stage = acts::backstage(game);
    // Where nothing is secret, all but the sender's own receipt is for everybody.
    let (state, public_passages) = match &stage {
        Some(stage) => (&stage.affair, Vec::new()),
        None => (public_state, Step::public_passages(steps)),
    };
    let report = |player: usize| {
        let seat = Seat(player as u8);
        let scope = scope_of(player);
        let passages = match &stage {
            Some(stage) => passages_for(stage, seat, acts, scope),
            None => public_passages.clone(),
        };
        FreeGameReport { passages, situation: state.situation(seat), scope, ..FreeGameReport::default() }
    };
    game.players().map(report).collect()
}

fn passages_for(stage: &Backstage, seat: Seat, acts: usize, scope: ReportScope) -> Vec<Value> {
    let readable = stage.passages.iter().filter(|(_, passage)| passage.readers.contains(seat));
    let wanted = readable.filter(|(act, passage)| match scope {
        ReportScope::News => *act >= acts,
        ReportScope::Situation => *act >= acts || passage.turn + 1 >= stage.affair.turn_number(),
        ReportScope::History => true,
    });
    wanted.map(|(_, passage)| json!(passage)).collect()
}

/// For a player who needs a free game again. `None` for any other game.
pub fn situation_report(game: &Game, player: usize) -> Option<FreeGameReport> {
    recap(game, player, ReportScope::Situation)
}

pub fn recap(game: &Game, reader: usize, scope: ReportScope) -> Option<FreeGameReport> {
    let scope_of = |player| if player == reader { scope } else { ReportScope::News };
    for_each_player(game, game.ledger.acts(), &[], scope_of).into_iter().nth(reader)
}

/// Tells everybody what the pending steps, which came after so many `acts`, have done.
pub fn tell_all(game: &Game, acts: usize, pending: &mut Pending) -> PlayerNotices {
    let steps: Rc<[Step]> = mem::take(&mut pending.steps).into();
    let topic =
        |share| Topic::Report(TurnReport { packet: Some(share), steps: steps.clone(), ..TurnReport::default() });
    for_each_player(game, acts, &steps, |_| ReportScope::News).into_iter().map(topic).enumerate().collect()
}

/// A reader gets a file only with the passage that tells him of it.
pub fn files_for(report: &FreeGameReport, files: &[Attachment]) -> Vec<Attachment> {
    let is_told_of = |name: &str| {
        report.passages.iter().any(|passage| passage["word"]["kind"] == "file" && passage["word"]["name"] == name)
    };
    files.iter().filter(|file| is_told_of(&file.name)).cloned().collect()
}
