//! What each player of a free game is told: only the passages that he may read.

use std::mem;
use std::rc::Rc;

use crate::free::{Message, Passage, PassageKind};
use crate::judge::features::secret_orders;
use crate::judge::outputs::{FreeGameReport, PlayerNotices, ReportScope, Topic, TurnReport};
use crate::judge::state::Game;
use crate::notation::Attachment;
use crate::record::{Pending, PlayerId, Step, TrueGame};
use crate::rules::Seat;

/// Each player's share of all that came after so many `acts`; at a dice table, of `steps`. It is empty
/// for any other game. `scope_of` says how far back each player wants to go.
pub fn for_each_player(
    game: &Game,
    acts: usize,
    steps: &[Step],
    scope_of: impl Fn(PlayerId) -> ReportScope,
) -> Vec<FreeGameReport> {
    let Some(public_state) = game.ledger.state().free() else { return Vec::new() };
    if !game.ledger.has_begun() {
        return Vec::new();
    }
    let truth = secret_orders::true_game(game);
    let state = truth.as_ref().and_then(|truth| truth.state.free()).unwrap_or(public_state);
    let public_passages = Step::passages_for_all(steps);
    let report = |player: PlayerId| {
        let seat = player.free_seat();
        let scope = scope_of(player);
        let passages = match &truth {
            Some(truth) => passages_for(truth, seat, acts, state.turn_number(), scope),
            // Where nothing is secret, all but the sender's own receipt is for everybody.
            None => public_passages.iter().copied().cloned().collect(),
        };
        FreeGameReport { passages, situation: state.situation(seat), scope, ..FreeGameReport::default() }
    };
    game.players().map(report).collect()
}

fn passages_for(truth: &TrueGame, seat: Seat, acts: usize, turn: u32, scope: ReportScope) -> Vec<Passage> {
    let mut passages = Vec::new();
    for (act, event) in &truth.events {
        let Some(passage) = event.passage() else { continue };
        let is_in_scope = match scope {
            ReportScope::News => *act >= acts,
            ReportScope::Situation => *act >= acts || passage.turn + 1 >= turn,
            ReportScope::History => true,
        };
        if is_in_scope && passage.readers.contains(seat) {
            passages.push(passage.clone());
        }
    }
    passages
}

/// For a player who needs a free game again. `None` for any other game.
pub fn situation_report(game: &Game, player: PlayerId) -> Option<FreeGameReport> {
    recap(game, player, ReportScope::Situation)
}

pub fn recap(game: &Game, reader: PlayerId, scope: ReportScope) -> Option<FreeGameReport> {
    let scope_of = |player| if player == reader { scope } else { ReportScope::News };
    for_each_player(game, game.ledger.actions_logged(), &[], scope_of).into_iter().nth(reader.index())
}

/// Tells everybody what the pending steps, which came after so many `acts`, have done.
pub fn tell_all(game: &Game, acts: usize, pending: &mut Pending) -> PlayerNotices {
    let steps: Rc<[Step]> = mem::take(&mut pending.steps).into();
    let topic =
        |share| Topic::Report(TurnReport { free_game: Some(share), steps: steps.clone(), ..TurnReport::default() });
    let shares = for_each_player(game, acts, &steps, |_| ReportScope::News);
    PlayerId::enumerate(shares.into_iter().map(topic)).collect()
}

/// A reader gets a file only with the passage that tells him of it.
pub fn files_for(report: &FreeGameReport, files: &[Attachment]) -> Vec<Attachment> {
    let names: Vec<_> = report.passages.iter().filter_map(file_named_in).collect();
    files.iter().filter(|file| names.contains(&file.name.as_str())).cloned().collect()
}

fn file_named_in(passage: &Passage) -> Option<&str> {
    match &passage.what {
        PassageKind::Sent { word: Message::File { name, .. }, .. }
        | PassageKind::Received { word: Message::File { name, .. }, .. }
        | PassageKind::Delivered { word: Message::File { name, .. }, .. } => Some(name),
        _ => None,
    }
}
