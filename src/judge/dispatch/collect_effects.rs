//! Collecting a mail's effects once its commands are routed: the closed session, the new games, and the answers.

use super::new_games;
use super::state::Dispatch;
use crate::judge::features::challenges::invitations;
use crate::judge::features::clocks::deadlines;
use crate::judge::features::social::publication;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{ChangedGame, Effects, Notice, Topic};
use crate::judge::session::{Session, close};

pub fn collect_effects<S: Storage>(cx: &MailContext<S>, dispatch: Dispatch) -> Result<Effects, S::Error> {
    let Dispatch { mut effects, session, reopened, opened, mut meant_for, answers, .. } = dispatch;
    // The game and the player to whose seat the answers go, with its token.
    let mut writers_seat = None;
    if let Some(session) = session {
        let player = session.player;
        writers_seat = Some((close_session(cx, &mut effects, session, reopened)?, player));
    }
    for new in opened {
        let index = effects.add_game(new, Vec::new());
        invitations::invite(cx, &mut effects, index)?;
    }
    for topic in answers {
        if matches!(topic, Topic::Refusal { .. })
            && let Some((game, player)) = meant_for.take()
        {
            let unchanged = ChangedGame { is_changed: false, ..ChangedGame::without_entries(game) };
            writers_seat = Some((effects.add_game(unchanged, Vec::new()), player));
        }
        match writers_seat {
            Some((index, player)) => effects.tell_player(index, player, topic),
            None => effects.notices.push(Notice::ToSender(topic)),
        }
    }
    Ok(effects)
}

/// Gives the index of its game.
fn close_session<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    mut session: Session,
    reopened: Option<ChangedGame>,
) -> Result<usize, S::Error> {
    effects.memos.append(&mut session.memos);
    if let Some(publishes) = session.publishes {
        publication::set_standing_consent(effects, &cx.owner, publishes, cx.storage)?;
    }
    // His acceptance proves that the challenge was his.
    let is_proved_now = session.has_accepted_now() && session.game.private.awaits_proof;
    if is_proved_now {
        session.game.private.awaits_proof = false;
        deadlines::restart(cx.context, &mut session.game);
    }
    let key = cx.context.key_of(&session.game).unwrap_or(&cx.context.keys.current);
    let (changed, mut notices) = close::finish(session, cx.context, key);
    if reopened.is_some() {
        notices.retain(|(_, topic)| !matches!(topic, Topic::Declined));
    }
    let is_finished = changed.game.ledger.is_finished();
    let index = effects.add_game(changed, notices);
    if is_proved_now && !is_finished {
        invitations::invite_the_others(cx, effects, index)?;
    }
    if let Some(reopened) = reopened {
        new_games::replace_with_reopened(cx, effects, index, reopened)?;
    }
    Ok(index)
}
