//! Keeping a report back until the bot has moved, and then joining it to the report of that move.

use crate::judge::outputs::{ChangedGame, Effects, Notice, Topic, TurnReport};
use crate::judge::state::{DeferredReport, Game};
use crate::record::{PlayerId, Step};

/// Drops what is addressed to the bot, and defers the reports that must wait for it.
/// `message_id` is that of the mail in hand.
pub fn defer(effects: &mut Effects, message_id: Option<&str>) {
    let message_id = message_id.or(effects.late_answer.as_ref().map(|(_, id)| id.as_str()));
    effects.notices.retain(|notice| {
        let Notice::ToPlayer { game: index, player, topic } = notice else { return true };
        let ChangedGame { game, is_changed, .. } = &mut effects.games[*index];
        if game.is_bot(*player) {
            return false;
        }
        let Topic::Report(report) = topic else { return true };
        if !must_wait(game, report) {
            return true;
        }
        // The speaker's has all that his partner's has, and more.
        if game.private.bot.deferred_report.is_none() || *player == report.speaker {
            game.private.bot.deferred_report = Some(DeferredReport {
                steps: report.steps.len(),
                has_just_begun: report.has_just_begun,
                has_genesis: report.has_genesis,
                speaker: report.speaker,
                said: report.said.clone(),
                understood: report.understood.clone(),
                salt: report.salt.clone(),
                answers: message_id.map(str::to_owned),
            });
        }
        game.private.players[*player].stored_orders.put_notes_by();
        *is_changed = true;
        false
    });
}

fn must_wait(game: &Game, report: &TurnReport) -> bool {
    // A takeback is told at once: an audit has no step for it, so it could not be told later.
    let is_new_position = report.has_genesis || report.steps.iter().any(|step| step.story.is_some());
    let wants_hint = game.has_hints() && report.hint.is_none() && is_new_position;
    game.takes_orders() && (game.awaited_bot().is_some() || wants_hint)
}

/// One report of it all. `earlier` are the steps of the deferred report.
pub fn join(deferred: &DeferredReport, earlier: &[Step], latest: TurnReport, reader: PlayerId) -> TurnReport {
    let is_speaker = reader == deferred.speaker;
    TurnReport {
        steps: [earlier, &latest.steps].concat().into(),
        has_just_begun: deferred.has_just_begun,
        has_genesis: deferred.has_genesis,
        speaker: deferred.speaker,
        said: deferred.said.clone(),
        understood: if is_speaker { deferred.understood.clone() } else { Vec::new() },
        salt: if is_speaker { deferred.salt.clone() } else { None },
        is_receipt: false,
        ..latest
    }
}
