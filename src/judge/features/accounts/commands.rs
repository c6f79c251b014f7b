//! Routes the commands about a person's account, and asks for confirmation of those that need it.

use super::{address_change, stop_mail};
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::clocks::leave;
use crate::judge::features::requests::substitutes;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, Effects};
use crate::judge::state::Zone;
use crate::notation::AccountCommand;
use crate::reason::reason;

/// Refuses what cannot be done, while the mail is still being read.
pub fn check<S: Storage>(cx: &MailContext<S>, command: &AccountCommand) -> CommandResult<S> {
    match command {
        AccountCommand::Address { new, is_move } => address_change::check(cx, new, *is_move),
        AccountCommand::Stop | AccountCommand::Start => Ok(()),
        _ if cx.is_authenticated => Ok(()),
        _ => Err(Refused(reason!("clock.unproved"))),
    }
}

/// For a command that has been checked.
pub fn handle<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, command: &AccountCommand) -> CommandResult<S> {
    match command {
        AccountCommand::Stop => stop_mail::stop_or_ask(cx, effects)?,
        AccountCommand::Start => stop_mail::start(cx, effects)?,
        AccountCommand::Leave(days) => set_leave_or_ask(cx, effects, command, *days)?,
        AccountCommand::EndLeave => set_leave_or_ask(cx, effects, command, 0)?,
        AccountCommand::Zone(name) => set_zone(cx, effects, name)?,
        AccountCommand::TakeOver(id) => substitutes::take_over(cx, effects, id)?,
        AccountCommand::Address { new, is_move } => address_change::handle(cx, effects, new, *is_move)?,
    }
    Ok(())
}

/// For a mail with no command, such as "Yes please": asks again whatever it answers. Says whether there was any.
pub fn repeat_questions<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<bool, S::Error> {
    let person = cx.storage.correspondent(&cx.owner)?;
    let passes = &cx.mail.passes;
    let notices_before = effects.notices.len();
    for command in person.passes.confirmed(passes, cx.mail_time()) {
        cx.ask_to_confirm(effects, &command)?;
    }
    if !cx.mail.is_copied {
        let answered =
            person.claims.iter().filter(|claim| claim.is_live(cx.mail_time()) && passes.contains(&claim.pass));
        effects.notices.extend(answered.map(address_change::claim_letter));
    }
    Ok(effects.notices.len() > notices_before)
}

/// To cut a leave short starts the clocks of somebody who may be away, so an old code is not enough.
fn set_leave_or_ask<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    command: &AccountCommand,
    days: u32,
) -> CommandResult<S> {
    if !leave::would_shorten(cx, days)? || cx.take_confirmation(effects, command)? || cx.has_current_token {
        leave::set(cx, effects, days)
    } else {
        Ok(cx.ask_to_confirm(effects, command)?)
    }
}

fn set_zone<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, name: &str) -> CommandResult<S> {
    let zone = Zone::named(name).map_err(Refused)?;
    effects.correspondent(&cx.owner, cx.storage)?.zone = Some(zone.clone());
    Ok(cx.reply(effects, AccountNotice::Zone { now: zone.show(cx.context.now), zone })?)
}
