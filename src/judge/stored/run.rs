//! Playing whatever is stored, until somebody must be asked.

use crate::judge::Game;
use crate::judge::sitting::{MOST_DICE, links};
use crate::reason::reason;
use crate::record::{Pending, Phase};
use crate::rules::Turn;

/// No one mail sets off more stored orders than this, so two sets that answer each other stop.
const LONGEST_RUN: usize = 100;

impl Game {
    /// Says whether any order was played. Call it after anything that has moved the game on, with the
    /// minutes of that and before they are signed. It may be called again after a further move.
    pub(in crate::judge) fn play_stored_orders(&mut self, minutes: &mut Pending) -> bool {
        self.heed(minutes, false);
        let mut has_played = false;
        while self.ledger.phase() == Phase::Playing
            && self.private.hold.is_none()
            && let Turn::Open(seat) = self.ledger.state().turn()
            && let Some(player) = self.ledger.player_at(seat).filter(|player| self.book(*player).is_stirred())
        {
            let Self { private: dossier, ledger } = self;
            let table = ledger.state();
            let run = minutes.entries.iter().filter(|entry| entry.starts_with("Stored:")).count();
            let dice: usize = minutes.steps.iter().filter_map(|step| Some(step.throw.as_ref()?.dice.len())).sum();
            let bar = match table.draw_offered_by() {
                // To play on would turn the offer down unseen.
                Some(offerer) if table.side(offerer) != table.side(seat) && !minutes.entries.is_empty() => {
                    Some(reason!("stored.draw_offered"))
                }
                _ if run >= LONGEST_RUN || dice >= MOST_DICE => Some(reason!("stored.long_run", run)),
                _ => None,
            };
            let Some(choice) = dossier.players[player].book.choose(ledger, seat, bar) else { break };
            if ledger.play_stored(seat, &choice.order, &mut links(&dossier.chain), minutes).is_err() {
                break;
            }
            has_played = true;
            self.heed(minutes, choice.is_habit);
        }
        if self.ledger.is_finished() {
            self.private.players.iter_mut().for_each(|player| player.book.close());
        }
        has_played
    }

    /// Shows every book the steps that it has not seen. `is_habit` says that they are a standing order's.
    pub(super) fn heed(&mut self, minutes: &mut Pending, is_habit: bool) {
        let (ledger, table) = (&self.ledger, self.ledger.state());
        let heeded = std::mem::replace(&mut minutes.heeded, minutes.steps.len());
        for step in minutes.steps.iter().skip(heeded) {
            let Some(tale) = &step.tale else { continue };
            let given = step.given.as_ref().map(|(seat, order)| (*seat, order.as_str()));
            for (player, book) in self.private.players.iter_mut().map(|player| &mut player.book).enumerate() {
                let Some(side) = ledger.seat_of(player).map(|seat| table.side(seat)) else { continue };
                let is_own = given.is_some_and(|(seat, _)| ledger.player_at(seat) == Some(player));
                match given {
                    Some(given) if is_own && !is_habit => book.hear_own(side, given, tale),
                    Some(given) if table.side(given.0) != side => book.hear_reply(given, tale),
                    _ => {}
                }
                book.watch(tale, is_own && is_habit);
            }
        }
    }
}
