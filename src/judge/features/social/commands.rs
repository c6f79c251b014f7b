//! Routes the social commands that need no seat in a game: seeks, watching, and `forget me`.

use super::{seeks, spectators};
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{Effects, SocialNotice};
use crate::notation::SocialCommand;

pub fn handle<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, command: &SocialCommand) -> CommandResult<S> {
    match command {
        SocialCommand::List => Ok(seeks::list(cx, effects)?),
        SocialCommand::Seek(seek) => {
            let seek = seeks::check(cx, seek).map_err(Refused)?;
            if cx.is_authenticated {
                seeks::add(cx, effects, seek)
            } else {
                ask_to_repeat(cx, effects, &SocialCommand::Seek(seek))
            }
        }
        // One that is confirmed never comes here, for nothing else is done with its mail.
        SocialCommand::Forget => Ok(cx.ask_to_confirm(effects, command)?),
        _ if !cx.is_authenticated => ask_to_repeat(cx, effects, command),
        SocialCommand::Join(id) => seeks::join(cx, effects, id),
        SocialCommand::Unseek(id) => seeks::withdraw(cx, effects, id.as_ref()),
        SocialCommand::Watch(id) => spectators::watch(cx, effects, id),
        SocialCommand::Unwatch(id) => spectators::unwatch(cx, effects, id.as_ref()),
        // The session has dealt with these.
        SocialCommand::Gallery(_) | SocialCommand::Whisper(_) => Ok(()),
    }
}

/// The letter has an ordinary pass, so the same command in a reply to it is authenticated.
fn ask_to_repeat<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, command: &SocialCommand) -> CommandResult<S> {
    Ok(cx.reply(effects, SocialNotice::Confirm { command: command.to_string() })?)
}
