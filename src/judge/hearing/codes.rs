//! What the tokens and passes in a mail prove, and spending those that others have seen.

use crate::judge::porter::Porter;
use crate::judge::sitting::Sitting;
use crate::judge::{Context, Correspondent, Effects, Game, Mail, Storage};
use crate::notation::Address;
use crate::reason::{Reason, reason};

/// The fields are those of [`super::Hearing`].
#[derive(Default)]
pub(super) struct Credentials {
    pub sitting: Option<Sitting>,
    pub pass_holder: Option<Address>,
    pub bar: Option<Reason>,
    pub dead_seat: Option<(Game, usize)>,
}

impl Credentials {
    pub fn of<C: Storage>(desk: &Context, post: &Mail, cabinet: &C) -> Result<Self, C::Error> {
        let (writer, time) = (cabinet.correspondent(&post.from)?, post.time(desk.now));
        let is_his =
            |seat: &Address| [&post.from].into_iter().chain(&writer.speaks_for).any(|it| it.same_mailbox(seat));
        let pass_holder = pass_holder(post, &writer, time, cabinet)?;
        let mut found = Self::default();
        for token in &post.tokens {
            let Some(game) = cabinet.game(&token.game)? else { continue };
            match game.owner_of_live(token, time) {
                None => {
                    let player = game.players().find(|player| game.concerns(*player) && is_his(game.address(*player)));
                    found.dead_seat = found.dead_seat.or(player.map(|player| (game, player)));
                }
                Some(player) if !is_his(game.address(player)) => {
                    found.bar = Some(reason!("judge.anothers_token", from = post.from));
                }
                Some(_) if desk.key_of(&game).is_none() => {
                    found.bar = Some(reason!("judge.key_lost", key = game.ledger.opening().key));
                }
                Some(player) => {
                    let mut sitting = Sitting::new(game, player, &post.tokens);
                    sitting.excuse(post.arrived.unwrap_or(desk.now), desk.now);
                    return Ok(Self { sitting: Some(sitting), pass_holder, ..Self::default() });
                }
            }
        }
        Ok(Self { pass_holder, ..found })
    }
}

fn pass_holder<C: Storage>(
    post: &Mail,
    writer: &Correspondent,
    time: u64,
    cabinet: &C,
) -> Result<Option<Address>, C::Error> {
    for other in writer.speaks_for.iter().filter(|_| !post.passes.is_empty()) {
        if cabinet.correspondent(other)?.passes.confirmed(&post.passes, time).next().is_some() {
            return Ok(Some(other.clone()));
        }
    }
    Ok(writer.has_pass_among(&post.passes, time).then(|| post.from.clone()))
}

/// For a mail that went to others too. It has been obeyed, and no later mail with its codes will be.
pub(super) fn spend<C: Storage>(porter: &Porter<C>, decision: &mut Effects) -> Result<(), C::Error> {
    let Porter { post, cabinet, .. } = *porter;
    if !post.passes.is_empty() {
        for holder in [post.from.clone()].into_iter().chain(cabinet.correspondent(&post.from)?.speaks_for) {
            if cabinet.correspondent(&holder)?.has_pass_among(&post.passes, porter.time()) {
                decision.person(&holder, cabinet)?.spend(&post.passes);
            }
        }
    }
    for token in &post.tokens {
        let owner = |game: &Game| game.owner_of_live(token, porter.time());
        if cabinet.game(&token.game)?.as_ref().and_then(owner).is_some()
            && let Some(index) = decision.take_up(&token.game, cabinet)?
            && let Some(player) = owner(&decision.games[index].game)
        {
            decision.games[index].game.renew_tokens(player, porter.time());
            decision.postscript.warning.get_or_insert(reason!("code.spent"));
            if !decision.tells(index, player) {
                let matter = decision.games[index].game.as_it_stands();
                decision.tell(index, vec![(player, matter)]);
            }
        }
    }
    Ok(())
}
