//! `address`: moving to a new address, or adding an alias. The old address asks and confirms, which makes a claim
//! on the new one; then the new one agrees.

use std::mem;

use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::social::seeks;
use crate::judge::features::{load_player_games, notify, rate_limit};
use crate::judge::inputs::{Mail, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, Effects, Notice};
use crate::judge::state::{AddressClaim, Counter, FormerPlayer};
use crate::notation::{AccountCommand, Address};
use crate::reason::{Reason, reason};

const MOST_ALIASES: usize = 10;
const MOST_CLAIMS: usize = 5;

pub fn check<S: Storage>(cx: &MailContext<S>, new: &Address, is_move: bool) -> CommandResult<S> {
    let claims = claims_answered(cx, new)?;
    if claims.is_empty() {
        check_request(cx, new).map_err(Refused)?;
    }
    let old = match claims.iter().find(|claim| agrees_to(cx.mail, claim, is_move)) {
        Some(claim) => &claim.old,
        None if claims.is_empty() => &cx.owner,
        // He will be sent the letters to which he must reply.
        None => return Ok(()),
    };
    if !is_move {
        return Ok(());
    }
    for (id, _) in cx.storage.games_of(old)? {
        let Some(game) = cx.storage.game(&id)? else { continue };
        let mut others = game.players().filter(|player| Some(*player) != game.player_with(old));
        if others.any(|player| game.address(player) == new) {
            return Err(Refused(reason!("judge.address_in_game", at = new, id)));
        }
    }
    Ok(())
}

fn check_request<S>(cx: &MailContext<S>, new: &Address) -> Result<(), Reason> {
    if !cx.is_authenticated && !cx.has_dead_code {
        Err(reason!("judge.address_unproved"))
    } else if *new == cx.owner {
        Err(reason!("judge.address_unasked", at = new))
    } else if new.same_mailbox(cx.context.address) {
        Err(reason!("judge.address_is_mine", at = new))
    } else {
        Ok(())
    }
}

/// Takes the next step, whichever of the two addresses has written.
pub fn handle<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    new: &Address,
    is_move: bool,
) -> Result<(), S::Error> {
    let command = AccountCommand::Address { new: new.clone(), is_move };
    let claims = claims_answered(cx, new)?;
    if let Some(claim) = claims.iter().find(|claim| agrees_to(cx.mail, claim, is_move)) {
        complete(cx, effects, claim)
    } else if !claims.is_empty() {
        effects.notices.extend(claims.iter().map(claim_letter));
        Ok(())
    } else if cx.take_confirmation(effects, &command)? {
        make_claim(cx, effects, new, is_move)
    } else {
        cx.ask_to_confirm(effects, &command)
    }
}

/// The letter to which the new address must reply.
pub fn claim_letter(claim: &AddressClaim) -> Notice {
    let notice =
        AccountNotice::ConfirmAddress { old: claim.old.clone(), new: claim.new.clone(), is_move: claim.is_move };
    Notice::ToPerson { to: claim.new.clone(), pass: claim.pass.clone(), topic: notice.into() }
}

/// The live claims on `new`, if the mail speaks for it; or else none.
fn claims_answered<S: Storage>(cx: &MailContext<S>, new: &Address) -> Result<Vec<AddressClaim>, S::Error> {
    if !new.same_mailbox(&cx.owner) {
        return Ok(Vec::new());
    }
    let claims = live_claims_on(cx, new)?;
    // Mail from `ann@` may be asking for `ann+games@`, or answering for it.
    let is_from_the_new =
        *new == cx.owner || !cx.is_authenticated || claims.iter().any(|claim| cx.mail.passes.contains(&claim.pass));
    Ok(if is_from_the_new { claims } else { Vec::new() })
}

/// Those that have neither lapsed nor been withdrawn.
fn live_claims_on<S: Storage>(cx: &MailContext<S>, new: &Address) -> Result<Vec<AddressClaim>, S::Error> {
    let mut live = Vec::new();
    for claim in cx.storage.correspondent(new)?.claims {
        let is_fresh = claim.new == *new && claim.is_live(cx.mail_time());
        if is_fresh && cx.storage.correspondent(&claim.old)?.asked_for.as_ref() == Some(new) {
            live.push(claim);
        }
    }
    Ok(live)
}

fn agrees_to(mail: &Mail, claim: &AddressClaim, is_move: bool) -> bool {
    claim.is_move == is_move && mail.passes.contains(&claim.pass)
}

/// The old address has asked, and confirmed it.
fn make_claim<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    new: &Address,
    is_move: bool,
) -> Result<(), S::Error> {
    let old = &cx.owner;
    let pass = cx.pass_for(&format!("{new} {old}"))?;
    let claim =
        AddressClaim { old: old.clone(), new: new.clone(), is_move, at: cx.mail_time(), pass, is_confirmed: true };
    // If it may not be written to, the new address must ask for the letter.
    if rate_limit::allow_unsolicited(cx, effects, new)? {
        effects.notices.push(claim_letter(&claim));
    }
    let claims = &mut effects.correspondent(new, cx.storage)?.claims;
    claims.retain(|earlier| !earlier.old.same_mailbox(old));
    claims.insert(0, claim);
    claims.truncate(MOST_CLAIMS);
    effects.correspondent(old, cx.storage)?.asked_for = Some(new.clone());
    cx.reply(effects, AccountNotice::AddressAsked { new: new.clone(), is_move })
}

/// The new address has agreed.
fn complete<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, claim: &AddressClaim) -> Result<(), S::Error> {
    let AddressClaim { old, new, is_move, .. } = claim;
    effects.correspondent(old, cx.storage)?.asked_for = None;
    let person = effects.correspondent(new, cx.storage)?;
    person.unsolicited = Counter::default();
    person.claims.retain(|claim| claim.old != *old);
    if *is_move {
        person.has_played = true;
        effects.competitions.move_player(old, new, cx.storage)?;
        move_settings(effects, old, new, cx.storage)?;
        move_games(effects, old, new, cx.storage)?;
        seeks::readdress(effects, old, new, cx.storage)?;
    } else {
        person.speaks_for.retain(|other| other != old);
        person.speaks_for.insert(0, old.clone());
        person.speaks_for.truncate(MOST_ALIASES);
    }
    for to in [old, new] {
        cx.write_to(
            effects,
            to,
            AccountNotice::AddressSettled { old: old.clone(), new: new.clone(), is_move: *is_move },
        )?;
    }
    Ok(())
}

fn move_settings<S: Storage>(effects: &mut Effects, old: &Address, new: &Address, storage: &S) -> Result<(), S::Error> {
    let person = effects.correspondent(old, storage)?;
    let leaves = mem::take(&mut person.leaves);
    let zone = person.zone.take();
    let publishes = mem::take(&mut person.publishes);

    let person = effects.correspondent(new, storage)?;
    person.publishes |= publishes;
    person.leaves.extend(leaves);
    person.leaves.sort_by_key(|leave| leave.from);
    if zone.is_some() {
        person.zone = zone;
    }
    Ok(())
}

fn move_games<S: Storage>(effects: &mut Effects, old: &Address, new: &Address, storage: &S) -> Result<(), S::Error> {
    for (index, player) in load_player_games::load_all(effects, old, storage)? {
        let game = &mut effects.games[index].game;
        effects.vacated.push((game.address(player).clone(), game.id().clone()));
        let seat = &mut game.private.players[player];
        seat.change_address(new.clone());
        seat.absence = None;
        if !game.ledger.is_finished() {
            let topic = notify::current_state(game);
            effects.tell_player(index, player, topic);
        }
    }
    // A game that he began and gave up is still to be rated as his.
    let is_his = |former: &FormerPlayer| former.address.same_mailbox(old);
    for id in storage.mentions(old)?.games {
        if storage.game(&id)?.is_some_and(|game| game.private.former.iter().any(is_his))
            && let Some(index) = effects.load_game(&id, storage)?
        {
            for former in effects.games[index].game.private.former.iter_mut().filter(|former| is_his(former)) {
                former.address = new.clone();
            }
        }
    }
    Ok(())
}
