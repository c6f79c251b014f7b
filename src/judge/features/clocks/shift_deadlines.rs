//! The system's clock has jumped. Whatever was waiting for a time still has as long to wait.

use crate::judge::inputs::Storage;
use crate::judge::outputs::{ChangedGame, Effects};
use crate::judge::state::{ClockJump, Game, SEEK_LIFE, TIME_FOR_ENTRIES, TournamentStage};
use crate::time::{DAY, MONTH, Seconds};

pub fn shift_game(jump: ClockJump, mut game: Game) -> Effects {
    let private = &mut game.private;
    for player in &mut private.players {
        player.clock.shift(jump);
        player.last_heard_at = jump.past(player.last_heard_at);
        player.resend_at = player.resend_at.map(|at| jump.future(at, DAY));
    }
    if let Some(deadline) = &mut private.answer_deadline {
        deadline.at = jump.future(deadline.at, Seconds::days(deadline.days));
    }
    if let Some(offer) = &mut private.requests.offer {
        offer.opens = offer.opens.map(|opens| jump.future(opens, MONTH));
    }
    Effects::of_game(ChangedGame::without_entries(game), Vec::new())
}

/// For the open challenges, and the tournaments that are taking entries.
pub fn shift_seeks_and_tournaments<S: Storage>(jump: ClockJump, storage: &S) -> Result<Effects, S::Error> {
    let mut effects = Effects::default();
    for seek in effects.seeks_mut(storage)? {
        seek.until = jump.future(seek.until, SEEK_LIFE);
    }
    for mut tournament in storage.tournaments()? {
        if let TournamentStage::Entering { closes } = &mut tournament.stage {
            *closes = jump.future(*closes, TIME_FOR_ENTRIES);
            effects.competitions.save(tournament);
        }
    }
    Ok(effects)
}
