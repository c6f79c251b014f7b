//! Reading a mail's commands and routing each in turn, until one is refused.

use super::route;
use super::state::Dispatch;
use crate::dice::Digest;
use crate::engine::GameKind;
use crate::judge::features::social::seeks;
use crate::judge::features::{accounts, choose_dialect};
use crate::judge::inputs::{Mail, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::Topic;
use crate::judge::session::{free_game_mail, orders};
use crate::judge::state::IdleMail;
use crate::notation::{Command, Diagnostic, Dialect, MailTexts, Misspelling, Reply, SocialCommand};
use crate::reason::reason;

pub fn read_and_route<S: Storage>(cx: &MailContext<S>, dispatch: &mut Dispatch) -> Result<(), S::Error> {
    let texts = match &cx.mail.texts {
        Ok(texts) => texts,
        Err(reason) => {
            dispatch.answers.push(Topic::refusal(reason.clone()));
            return Ok(());
        }
    };
    if dispatch.session.as_ref().is_some_and(|session| free_game_mail::is_prose(session, texts)) {
        route_prose(dispatch, texts);
        return Ok(());
    }
    if let Some(reason) = &cx.mail.unread_file {
        dispatch.answers.push(Topic::refusal(reason.clone()));
        return Ok(());
    }
    let seat = dispatch.session.as_ref().map(|session| (&session.game.ledger, session.player));
    let dialect = choose_dialect::dialect_for(texts, seat);
    match Reply::read_first(texts, &*dialect) {
        Ok(reply) => route_all(cx, dispatch, reply, texts, &*dialect),
        Err(diagnostic) => {
            refuse_unreadable(dispatch, diagnostic, &*dialect);
            Ok(())
        }
    }
}

fn route_all<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    mut reply: Reply,
    texts: &MailTexts,
    dialect: &dyn Dialect,
) -> Result<(), S::Error> {
    reply
        .instructions
        .retain(|one| !matches!(&one.command, Command::Social(SocialCommand::Seek(seek)) if seeks::is_prose(seek)));
    let all = &reply.instructions[..];
    dispatch.read = all.iter().map(|instruction| instruction.command.to_string()).collect();
    if all.is_empty() {
        return answer_no_command(cx, dispatch, texts, dialect);
    }
    if all.len() > 1
        && let Some(forget) = all.iter().find(|one| one.command == Command::Social(SocialCommand::Forget))
    {
        dispatch.refuse(reply.refuse(forget, reason!("company.forget_alone")), &[], &[]);
        return Ok(());
    }
    if let Some(Misspelling { written, meant }) = Misspelling::find(&texts.body, &writers_names(cx.mail), dialect) {
        dispatch.effects.postscript.warning = Some(reason!("help.misspelt", written, meant));
    }
    for (index, instruction) in all.iter().enumerate() {
        if let Some(diagnostic) = route::route_command(cx, dispatch, &reply, instruction, texts)? {
            dispatch.refuse(diagnostic, &all[..index], &all[index + 1..]);
            break;
        }
        dispatch.effects.postscript.understood.push(dispatch.read[index].clone());
    }
    Ok(())
}

/// For a mail in a free game.
fn route_prose(dispatch: &mut Dispatch, texts: &MailTexts) {
    let Some(session) = &mut dispatch.session else { return };
    dispatch.read.push(fingerprint_of_prose(texts).to_string());
    let answers_another = session.game.private.last_heard != Some(session.player);
    let mut done = Vec::new();
    let result = free_game_mail::carry_out(session, texts, &mut done);
    if session.is_only_talk || result.is_err() {
        dispatch.idle_mail = Some(if answers_another { IdleMail::Conversation } else { IdleMail::Prose });
    }
    dispatch.effects.postscript.warning = session.warning.take();
    if let Err(diagnostic) = result {
        dispatch.answers.push(Topic::Refusal { diagnostic, done, undone: Vec::new() });
    }
}

/// Alike for two mails that differ only in a ticket's number. Any other number may be a move.
fn fingerprint_of_prose(texts: &MailTexts) -> Digest {
    let is_a_ticket = |word: &&str| word.starts_with('#') || word.matches(|c: char| c.is_ascii_digit()).count() > 4;
    let words: Vec<_> = texts.prose.split_whitespace().filter(|word| !is_a_ticket(word)).collect();
    Digest::of_text(format_args!("{words:?} {:?}", texts.attachments))
}

fn refuse_unreadable(dispatch: &mut Dispatch, mut diagnostic: Box<Diagnostic>, dialect: &dyn Dialect) {
    let line = diagnostic.source.trim();
    // A robot's ticket number or date must not make each of its mails a new one.
    dispatch.read.push(line.replace(|c: char| c.is_ascii_digit(), ""));
    diagnostic.nearest = match &dispatch.session {
        Some(session) if !dialect.read(line).is_prose() => orders::spelt_like(session, line),
        _ => Vec::new(),
    };
    if let Some(reason) = dispatch.refuse_dead_token(None) {
        diagnostic = Diagnostic::general(reason);
    }
    dispatch.refuse(diagnostic, &[], &[]);
}

fn answer_no_command<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    texts: &MailTexts,
    dialect: &dyn Dialect,
) -> Result<(), S::Error> {
    dispatch.idle_mail = Some(IdleMail::NoCommand);
    let may_be_orders = dispatch.dead_seat.as_ref().is_some_and(|(game, _)| match game.ledger.state().kind() {
        GameKind::Judged(_) => false,
        // Its orders are prose.
        GameKind::Free(_) => true,
    });
    if may_be_orders && let Some(reason) = dispatch.refuse_dead_token(None) {
        dispatch.answers.push(Topic::refusal(reason));
    } else if accounts::commands::repeat_questions(cx, &mut dispatch.effects)? {
        dispatch.effects.postscript.warning = Some(reason!("code.very_words"));
    } else {
        let writer = writers_names(cx.mail);
        let correction = |text| Misspelling::find(text, &writer, dialect).map(|misspelling| misspelling.meant);
        let suggestion = correction(&texts.body)
            .or_else(|| correction(&texts.subject))
            .or_else(|| Reply::suggestion(texts, dialect));
        dispatch.answers.push(Topic::NoOrder { suggestion });
    }
    Ok(())
}

/// So that his signature is not taken for a misspelt command.
fn writers_names(mail: &Mail) -> String {
    format!("{} {}", mail.name.as_deref().unwrap_or_default(), mail.from)
}
