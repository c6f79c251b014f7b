//! What the tokens and passes in a mail prove, and spending those that others have seen.

use std::iter;

use crate::judge::features::notify;
use crate::judge::inputs::{Context, Mail, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::Effects;
use crate::judge::session::Session;
use crate::judge::state::{Correspondent, Game, Pass, Token};
use crate::notation::Address;
use crate::reason::{Reason, reason};
use crate::record::PlayerId;
use crate::time::Timestamp;

#[derive(Default)]
pub struct Credentials {
    /// For the game whose token the mail bore, if it came from that seat's address.
    pub session: Option<Session>,
    /// Whose pass the mail bore: the writer's own, or a confirmation for an address that he speaks for.
    pub pass_holder: Option<Address>,
    /// Why a token that is genuine is no good.
    pub token_refusal: Option<Reason>,
    /// The writer's seat in a game whose token has lapsed or is spent.
    pub dead_seat: Option<(Game, PlayerId)>,
}

impl Credentials {
    pub fn of<S: Storage>(context: &Context, mail: &Mail, storage: &S) -> Result<Self, S::Error> {
        let writer = storage.correspondent(&mail.from)?;
        let time = mail.time(context.now);
        let is_his = |seat: &Address| {
            mail.from.same_mailbox(seat) || writer.speaks_for.iter().any(|other| other.same_mailbox(seat))
        };
        let pass_holder = pass_holder(mail, &writer, time, storage)?;
        let mut found = Self::default();
        for token in &mail.tokens {
            let Some(game) = storage.game(&token.game)? else { continue };
            let Some(player) = game.owner_of_live(token, time) else {
                if found.dead_seat.is_none() {
                    let player = game.players().find(|player| game.concerns(*player) && is_his(game.address(*player)));
                    found.dead_seat = player.map(|player| (game, player));
                }
                continue;
            };
            if !is_his(game.address(player)) {
                found.token_refusal = Some(reason!("judge.anothers_token", from = mail.from));
            } else if context.key_of(&game).is_none() {
                found.token_refusal = Some(reason!("judge.key_lost", key = game.ledger.opening().key));
            } else {
                let mut session = Session::new(game, player, &mail.tokens);
                session.excuse_wait(mail.arrived.unwrap_or(context.now), context.now);
                return Ok(Self { session: Some(session), pass_holder, ..Self::default() });
            }
        }
        Ok(Self { pass_holder, ..found })
    }

    pub fn mail_context<'a, S>(&self, context: &'a Context, mail: &'a Mail, storage: &'a S) -> MailContext<'a, S> {
        let session = self.session.as_ref();
        let seat_address = session.map(|session| session.game.address(session.player));
        let is_authenticated = session.is_some() || self.pass_holder.is_some();
        MailContext {
            context,
            storage,
            mail,
            owner: seat_address.or(self.pass_holder.as_ref()).unwrap_or(&mail.from).clone(),
            is_authenticated,
            has_current_token: session.is_some_and(has_current_token),
            has_dead_code: !is_authenticated && (self.dead_seat.is_some() || !mail.passes.is_empty()),
        }
    }
}

fn has_current_token(session: &Session) -> bool {
    session.was_current && !session.game.ledger.is_finished()
}

fn pass_holder<S: Storage>(
    mail: &Mail,
    writer: &Correspondent,
    time: Timestamp,
    storage: &S,
) -> Result<Option<Address>, S::Error> {
    if mail.passes.is_empty() {
        return Ok(None);
    }
    for other in &writer.speaks_for {
        if storage.correspondent(other)?.passes.confirmed(&mail.passes, time).next().is_some() {
            return Ok(Some(other.clone()));
        }
    }
    Ok(writer.has_pass_among(&mail.passes, time).then(|| mail.from.clone()))
}

/// Whether any of these is a code that the judge has given out, and that has not lapsed.
pub fn has_good_code<S: Storage>(
    context: &Context,
    from: Option<&Address>,
    tokens: &[Token],
    passes: &[Pass],
    storage: &S,
) -> Result<bool, S::Error> {
    for token in tokens {
        if storage.game(&token.game)?.is_some_and(|game| game.owner_of_live(token, context.now).is_some()) {
            return Ok(true);
        }
    }
    let Some(from) = from else { return Ok(false) };
    Ok(!holders_of(passes, from, context.now, storage)?.is_empty())
}

/// Of `from` and the addresses that it speaks for, those for which one of the passes is good.
fn holders_of<S: Storage>(
    passes: &[Pass],
    from: &Address,
    time: Timestamp,
    storage: &S,
) -> Result<Vec<Address>, S::Error> {
    if passes.is_empty() {
        return Ok(Vec::new());
    }
    let mut holders = Vec::new();
    for address in iter::once(from.clone()).chain(storage.correspondent(from)?.speaks_for) {
        if storage.correspondent(&address)?.has_pass_among(passes, time) {
            holders.push(address);
        }
    }
    Ok(holders)
}

/// For a mail that went to others too. It has been obeyed, and no later mail with its codes will be.
pub fn spend_codes<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let MailContext { mail, storage, .. } = *cx;
    let time = cx.mail_time();
    for holder in holders_of(&mail.passes, &mail.from, time, storage)? {
        effects.correspondent(&holder, storage)?.spend_passes(&mail.passes);
    }
    for token in &mail.tokens {
        if storage.game(&token.game)?.is_some_and(|game| game.owner_of_live(token, time).is_some())
            && let Some(index) = effects.load_game(&token.game, storage)?
            && let Some(player) = effects.games[index].game.owner_of_live(token, time)
        {
            effects.games[index].game.renew_tokens(player, time);
            effects.postscript.warning.get_or_insert(reason!("code.spent"));
            if !effects.tells(index, player) {
                effects.tell_player(index, player, notify::current_state(&effects.games[index].game));
            }
        }
    }
    Ok(())
}
