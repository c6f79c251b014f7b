//! Taking an order back, once the other side agrees.

use crate::judge::state::Game;
use crate::reason::{Reason, reason};
use crate::record::{Audit, OwnGame, Pending, PlayerId, Transcript};
use crate::rules::Detail;
use crate::time::Timestamp;

/// Asks, or grants what the other side has asked; says whether it is granted. `record` must be the ledger's own.
pub fn request_or_grant(
    game: &mut Game,
    player: PlayerId,
    record: &str,
    pending: &mut Pending,
    now: Timestamp,
) -> Result<bool, Reason> {
    let mut witness = OwnGame { hidden_orders: &game.private.hidden_orders, needs_history: true };
    let replayed = Audit::with_witness(&mut witness, &Transcript::of(record), None, Detail::Story).ledger;
    let mut ledger =
        replayed.filter(|ledger| ledger.head() == game.ledger.head()).ok_or_else(|| reason!("mending.alone"))?;
    let (asker, granter) = match (ledger.opening().bot, game.live_requests().takeback) {
        // The bot grants it at once.
        (Some(bot), _) => (player, bot.player),
        (None, Some(asker)) => (asker, player),
        (None, None) => {
            ledger.allow_takeback(player)?;
            game.live_requests().takeback = Some(player);
            return Ok(false);
        }
    };
    if !ledger.are_opposed(asker, granter) {
        return Err(reason!("mending.asked_already"));
    }
    let movers = ledger.latest_movers(ledger.allow_takeback(asker)?);
    ledger.take_back(asker, granter, pending)?;
    for mover in movers {
        game.private.players[mover].clock.take_back(now);
    }
    game.ledger = ledger;
    game.clear_stored_orders();
    game.live_requests().takeback = None;
    Ok(true)
}
