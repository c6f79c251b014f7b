//! Playing the move that the bot has found, or passing on its hint, and sending the report that waited for it.

use super::features::bot::deferred_reports;
use super::features::bot::thread_task::BotMove;
use super::inputs::Context;
use super::outputs::{ChangedGame, Effects, Hint, PlayerNotices, Topic, TurnReport};
use super::session::{Session, close, orders};
use super::state::Game;
use crate::notation::ResignOrDraw;
use crate::record::PlayerId;

/// For a game that [waits for the bot](Game::needs_thought), with what it found for the record as it now stands.
pub fn play_bot_move(context: &Context, mut game: Game, BotMove { order, mut steps }: BotMove) -> Effects {
    let Some(key) = context.key_of(&game) else { return Effects::default() };
    let deferred = game.private.bot.deferred_report.take().unwrap_or_default();
    let earlier_steps = steps.split_off(steps.len().saturating_sub(deferred.steps));
    for player in &mut game.private.players {
        player.stored_orders.take_up_notes();
    }
    let mut hint = None;
    let (changed, mut notices) = match game.awaited_bot() {
        Some(bot) => close::finish(play_for_bot(game, bot, order), context, key),
        None => {
            if let Some(given) = &mut game.private.bot.hints {
                hint = Some(Hint { order, number: *given });
                *given += 1;
            }
            (ChangedGame::without_entries(game), Vec::new())
        }
    };

    let game = &changed.game;
    for player in game.humans() {
        let latest = take_report(&mut notices, player);
        let mut report = deferred_reports::join(&deferred, &earlier_steps, latest, player);
        report.hint = hint.clone();
        // A partner whose turn it is not gets the lesson alone.
        if let Some(hint) = &mut report.hint
            && !game.ledger.waits_for(player)
        {
            hint.order = None;
        }
        notices.push((player, Topic::Report(report)));
    }
    let late_answer = deferred.answers.map(|message_id| (game.address(deferred.speaker).clone(), message_id));
    Effects { late_answer, ..Effects::of_game(changed, notices) }
}

/// A search that has failed must not stall the game, so the bot falls back on any legal order, and then resigns.
fn play_for_bot(game: Game, bot: PlayerId, order: Option<String>) -> Session {
    let example = game.ledger.seat_of(bot).and_then(|seat| game.ledger.state().judged()?.example(seat));
    let mut session = Session::on_behalf_of(game, bot);
    for text in [order, example, Some(ResignOrDraw::Resign.to_string())].into_iter().flatten() {
        if orders::play_text(&mut session, &text).is_ok() {
            break;
        }
    }
    session
}

/// Removes this player's report of the bot's move, and gives it.
fn take_report(notices: &mut PlayerNotices, player: PlayerId) -> TurnReport {
    let his = notices.iter().position(|(reader, topic)| *reader == player && matches!(topic, Topic::Report(_)));
    if let Some(index) = his
        && let (_, Topic::Report(report)) = notices.remove(index)
    {
        return report;
    }
    // The bot has sealed an order, of which only it was to be told.
    let steps = notices.iter().find_map(|(_, topic)| match topic {
        Topic::Report(report) => Some(report.steps.clone()),
        _ => None,
    });
    TurnReport { steps: steps.unwrap_or_default(), ..TurnReport::default() }
}
