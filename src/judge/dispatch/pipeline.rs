//! The steps from one mail to its effects, in order.

use std::mem;

use super::credentials::Credentials;
use super::state::{DeferredCommands, Dispatch};
use super::{collect_effects, credentials, read_commands};
use crate::dice::Digest;
use crate::judge::command_error::refusal_of;
use crate::judge::features::accounts::stop_mail;
use crate::judge::features::challenges::invitations;
use crate::judge::features::rate_limit::Activity;
use crate::judge::features::{accounts, competitions, rate_limit, social};
use crate::judge::forget_me;
use crate::judge::inputs::{Context, Mail, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{Effects, Notice, Topic};
use crate::judge::state::IdleMail;
use crate::notation::{AccountCommand, SocialCommand};
use crate::record::Opening;

/// The effects are still to be [finalized](crate::judge::finalize()).
pub fn dispatch<S: Storage>(context: &Context, mail: &Mail, storage: &S) -> Result<Effects, S::Error> {
    let credentials = Credentials::of(context, mail, storage)?;
    let cx = credentials.mail_context(context, mail, storage);
    let has_token = credentials.session.is_some();
    let is_owed_a_pass = credentials.pass_holder.is_some() || cx.has_dead_code;

    let mut effects = carry_out(&cx, Dispatch::new(credentials))?;
    effects.is_replay = mail.is_replay;
    effects.is_without_token = !has_token;
    if !effects.forgotten.is_empty() {
        return Ok(effects);
    }
    if is_owed_a_pass {
        add_pass_to_answers(&cx, &mut effects)?;
    }
    if mail.is_copied {
        credentials::spend_codes(&cx, &mut effects)?;
    }
    Ok(effects)
}

fn carry_out<S: Storage>(cx: &MailContext<S>, mut dispatch: Dispatch) -> Result<Effects, S::Error> {
    let mail = cx.mail;
    if mail.is_forged && !cx.is_authenticated {
        return Ok(Effects::ignoring("its sender's domain disowns it, and it has no good reply code"));
    }
    if mail.is_from_a_list && !cx.is_authenticated {
        return Ok(Effects::ignoring("it has List- headers, and no good reply code"));
    }
    read_commands::read_and_route(cx, &mut dispatch)?;
    if mail.is_backlog && dispatch.read.is_empty() {
        return Ok(Effects::ignoring("it is from before the judge first ran, and holds no command"));
    }

    let mut deferred = mem::take(&mut dispatch.deferred);
    let asks_to_be_forgotten = deferred.social.contains(&SocialCommand::Forget);
    if asks_to_be_forgotten && cx.take_confirmation(&mut dispatch.effects, &SocialCommand::Forget)? {
        let mut addresses = vec![cx.owner.clone()];
        if !mail.from.same_mailbox(&cx.owner) {
            addresses.push(mail.from.clone());
        }
        return forget_me::forget(cx.context, addresses, cx.storage);
    }
    let asks_to_stop = deferred.account.contains(&AccountCommand::Stop);
    if cx.storage.correspondent(&cx.owner)?.has_stopped {
        let asks_for_more = !dispatch.read.is_empty() && !asks_to_stop;
        if !(cx.is_authenticated && asks_for_more) {
            return stop_mail::turn_away(cx, asks_for_more);
        }
        // Any other command of his own shows that he wants his mail again.
        if !asks_to_be_forgotten && !deferred.account.contains(&AccountCommand::Start) {
            deferred.account.insert(0, AccountCommand::Start);
        }
    }

    let fingerprint = fingerprint(&dispatch, mail);
    let idle_mail = dispatch.idle_mail;
    let session = dispatch.session.as_ref();
    let is_only_talk = session.is_some_and(|session| session.is_only_talk);
    let accepted =
        session.filter(|session| session.has_accepted_now()).map(|session| session.game.ledger.opening().clone());
    let mut effects = collect_effects::collect_effects(cx, dispatch)?;
    let is_significant = is_significant(&effects, is_only_talk);
    update_correspondent(cx, &mut effects, accepted)?;
    carry_out_deferred(cx, &mut effects, &deferred)?;

    // Nobody is kept from stopping.
    let has_stopped_now = asks_to_stop && effects.has_stopped(&cx.owner, cx.storage)?;
    let activity = Activity { fingerprint, idle_mail, is_significant: is_significant || has_stopped_now };
    let mut effects = rate_limit::apply(cx, effects, activity)?;
    effects.writer = Some(cx.owner.clone());
    Ok(effects)
}

/// Alike for mails that come to the same thing.
fn fingerprint(dispatch: &Dispatch, mail: &Mail) -> Digest {
    // Whichever game it answers, and whatever its ticket's number or its date.
    if matches!(dispatch.idle_mail, Some(IdleMail::NoCommand))
        && let Ok(texts) = &mail.texts
    {
        let words = texts.body.split_whitespace().filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
        return Digest::of(words.collect::<String>());
    }
    // The head of the record is left out for prose, whose own entries move it on.
    match &dispatch.session {
        Some(session) if !matches!(dispatch.idle_mail, Some(IdleMail::Prose)) => {
            Digest::of_text(format_args!("{:?} {:?}", session.game.ledger.head(), dispatch.read))
        }
        _ => Digest::of_text(format_args!("{:?}", dispatch.read)),
    }
}

/// Whether the mail has moved a game on, withdrawn one from view, or put one on hold. No limit may undo those.
fn is_significant(effects: &Effects, is_only_talk: bool) -> bool {
    let told_of_a_hold =
        effects.notices.iter().filter(|notice| matches!(notice, Notice::ToPlayer { topic: Topic::Held, .. }));
    (effects.writes_entries() && !is_only_talk) || !effects.memos.is_empty() || told_of_a_hold.count() > 1
}

/// `accepted` is the opening of the game that the mail has accepted, if it has.
fn update_correspondent<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    accepted: Option<Opening>,
) -> Result<(), S::Error> {
    if cx.is_authenticated
        && let Some(minutes) = cx.mail.offset
    {
        effects.correspondent(&cx.owner, cx.storage)?.note_offset(minutes);
    }
    if let Some(opening) = accepted {
        invitations::welcome(cx, effects)?;
        if opening.bot.is_some() {
            effects.correspondent(&cx.owner, cx.storage)?.played_against_bot.insert(opening.rules);
        }
    }
    Ok(())
}

fn carry_out_deferred<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    deferred: &DeferredCommands,
) -> Result<(), S::Error> {
    for command in &deferred.social {
        if let Some(reason) = refusal_of(social::commands::handle(cx, effects, command))? {
            effects.refuse(reason);
        }
    }
    for command in &deferred.account {
        if let Some(reason) = refusal_of(accounts::commands::handle(cx, effects, command))? {
            effects.refuse(reason);
        }
    }
    for command in &deferred.competition {
        competitions::commands::handle(cx, effects, command)?;
    }
    Ok(())
}

/// So that he has a good code, whichever answer he next replies to.
fn add_pass_to_answers<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    for notice in mem::take(&mut effects.notices) {
        match notice {
            Notice::ToSender(topic) => cx.write_to(effects, &cx.mail.from, topic)?,
            notice => effects.notices.push(notice),
        }
    }
    Ok(())
}
