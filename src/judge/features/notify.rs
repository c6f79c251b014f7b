//! Building the common notices to a game's players.

use std::mem;

use crate::judge::outputs::{GameNotice, Invitation, PlayerNotices, Topic, TurnReport};
use crate::judge::state::Game;
use crate::record::{Pending, Phase, PlayerId};

/// To the challenger and all who have accepted. Somebody who never answered the invitation hears no more of it.
pub fn participants(game: &Game, topic: impl Fn() -> Topic) -> PlayerNotices {
    let participants =
        game.players().filter(|player| *player == PlayerId::CHALLENGER || game.ledger.has_accepted(*player));
    participants.map(|player| (player, topic())).collect()
}

/// Tells the participants some news about one player.
pub fn announce(game: &Game, notice: GameNotice, about: PlayerId) -> PlayerNotices {
    participants(game, || Topic::Game(notice, about))
}

/// What to send a player who needs the game again.
pub fn current_state(game: &Game) -> Topic {
    match game.ledger.phase() {
        Phase::Inviting => Topic::Invitation(Invitation::Again),
        Phase::Declined => Topic::Declined,
        _ => Topic::Report(TurnReport::default()),
    }
}

/// For a game that all its players have asked for, so that no invitation is kept back.
pub fn invite_all(game: &Game) -> PlayerNotices {
    game.players().map(|player| (player, Topic::Invitation(Invitation::Whole))).collect()
}

/// For a game that was ended by no order.
pub fn game_over(game: &Game, pending: &mut Pending) -> PlayerNotices {
    let report = TurnReport { steps: mem::take(&mut pending.steps).into(), ..TurnReport::default() };
    participants(game, || if game.ledger.has_begun() { Topic::Report(report.clone()) } else { Topic::Declined })
}
