//! Reading a mail's commands and routing each in turn, until one is refused.

use std::borrow::Cow;

use super::club_names::with_games_for_scenarios;
use super::route;
use super::state::Dispatch;
use crate::dice::Digest;
use crate::engine::GameKind;
use crate::judge::features::{accounts, guesses};
use crate::judge::inputs::{Mail, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::Topic;
use crate::judge::session::free_game_mail::NotDone;
use crate::judge::session::{Session, free_game_mail, orders};
use crate::judge::state::IdleMail;
use crate::notation::{
    Command, Diagnostic, Dialect, Instruction, MailTexts, Misspelling, Reading, Reply, SocialCommand,
};
use crate::reading::{Account, Answer, Reader, Verdict, Wish, read_mail};
use crate::reason::{Reason, reason};

pub fn read_and_route<S: Storage>(cx: &MailContext<S>, dispatch: &mut Dispatch) -> Result<(), S::Error> {
    let confirmed = match cx.mail.texts.as_ref().map(|texts| (texts, with_guess_confirmed(cx.mail, dispatch, texts))) {
        Ok((texts, Ok(confirmed))) => confirmed.map_or(Cow::Borrowed(texts), Cow::Owned),
        Ok((_, Err(reason))) => {
            dispatch.read.push("yes".to_owned());
            dispatch.answers.push(Topic::refusal(reason));
            return Ok(());
        }
        Err(reason) => {
            dispatch.answers.push(Topic::refusal(reason.clone()));
            return Ok(());
        }
    };
    let club = &cx.context.policy.scenarios;
    let texts = if club.all().is_empty() { confirmed } else { Cow::Owned(with_games_for_scenarios(&confirmed, club)) };
    let texts = &*texts;
    if dispatch.session.as_ref().is_some_and(|session| free_game_mail::is_prose(session, texts)) {
        route_prose(dispatch, texts);
        return Ok(());
    }
    if let Some(reason) = &cx.mail.unread_file {
        dispatch.answers.push(Topic::refusal(reason.clone()));
        return Ok(());
    }
    let writer = writers_names(cx.mail);
    let reader = Reader::new(&writer, dispatch.session.as_ref().map(|session| (&session.game.ledger, session.player)));
    let (dialect, is_invited) = (reader.dialect(texts), reader.is_invited);
    let reading = read_mail(texts, &reader);
    match reading.reply {
        _ if reading.account.is_likely_all_talk() => answer_no_command(cx, dispatch, texts, dialect),
        Some(mut reply) => {
            if is_invited {
                put_acceptance_before_orders(&mut reply.instructions);
            }
            warn_of_a_lost_question(dispatch, &reading.account);
            route_all(cx, dispatch, &reply, texts)
        }
        None => {
            // A robot's ticket number or date must not make each of its mails a new one.
            let lines =
                reading.account.doubts().map(|doubt| doubt.source.trim().replace(|c: char| c.is_ascii_digit(), ""));
            dispatch.read.extend(lines);
            answer_doubts(dispatch, reading.account, cx.is_authenticated);
            Ok(())
        }
    }
}

/// If the mail says yes to a guess, its texts with the guess in that place.
fn with_guess_confirmed(mail: &Mail, dispatch: &mut Dispatch, texts: &MailTexts) -> Result<Option<MailTexts>, Reason> {
    let (Some(code), Some(session)) = (&mail.guess_code, &mut dispatch.session) else { return Ok(None) };
    let Some(answer) = Answer::in_mail(texts) else { return Ok(None) };
    let is_alone = texts.body.lines().filter(|line| !line.trim().is_empty()).count() == 1;
    match answer {
        Answer::Qualified(line) => Err(reason!("reading.yes_but", line)),
        // Whatever else he has written is his order.
        Answer::No if !is_alone => Ok(None),
        Answer::No => {
            session.has_private_change |= guesses::take(&mut session.game, session.player, code).is_ok();
            Err(reason!("reading.guess_withdrawn"))
        }
        Answer::Yes(line) => {
            let guess = guesses::take(&mut session.game, session.player, code)?;
            session.has_private_change = true;
            Ok(Some(Answer::put_guess(texts, line, &guess)))
        }
    }
}

/// A remark goes to nobody, which its writer may not know.
fn warn_of_a_lost_question(dispatch: &mut Dispatch, account: &Account) {
    let Some(Session { game, .. }) = &dispatch.session else { return };
    let mut remarks = account.lines.iter().filter(|line| matches!(line.verdict, Verdict::Remark));
    if let Some(question) = remarks.find(|line| line.text.trim_end().ends_with('?'))
        && game.ledger.has_begun()
        && !game.is_against_bot()
    {
        dispatch.effects.postscript.warning = Some(reason!("reading.not_passed_on", remark = question.text));
    }
}

/// A deployment may stand above the acceptance that it depends on.
fn put_acceptance_before_orders(instructions: &mut [Instruction]) {
    let first_order = instructions.iter().position(|one| matches!(one.command, Command::Order(_)));
    let acceptance = instructions.iter().position(|one| matches!(one.command, Command::Accept(_)));
    if let (Some(first_order), Some(acceptance)) = (first_order, acceptance)
        && first_order < acceptance
    {
        instructions[first_order..=acceptance].rotate_right(1);
    }
}

fn route_all<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    reply: &Reply,
    texts: &MailTexts,
) -> Result<(), S::Error> {
    let all = &reply.instructions[..];
    dispatch.read = all.iter().map(|instruction| instruction.command.to_string()).collect();
    if all.len() > 1
        && let Some(forget) = all.iter().find(|one| one.command == Command::Social(SocialCommand::Forget))
    {
        dispatch.refuse(reply.refuse(forget, reason!("company.forget_alone")), &[], &[]);
        return Ok(());
    }
    for (index, instruction) in all.iter().enumerate() {
        if let Some(diagnostic) = route::route_command(cx, dispatch, reply, instruction, texts)? {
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
    match result {
        Ok(()) => {}
        Err(NotDone::Refused(diagnostic)) => {
            dispatch.answers.push(Topic::Refusal { diagnostic, done, undone: Vec::new() })
        }
        Err(NotDone::InDoubt(account)) => answer_doubts(dispatch, account, true),
    }
}

/// Alike for two mails that differ only in a ticket's number. Any other number may be a move.
fn fingerprint_of_prose(texts: &MailTexts) -> Digest {
    let is_a_ticket = |word: &&str| word.starts_with('#') || word.matches(|c: char| c.is_ascii_digit()).count() > 4;
    let words: Vec<_> = texts.prose.split_whitespace().filter(|word| !is_a_ticket(word)).collect();
    Digest::of_text(format_args!("{words:?} {:?}", texts.attachments))
}

fn answer_doubts(dispatch: &mut Dispatch, mut account: Account, is_authenticated: bool) {
    let Some(mut first) = account.doubts().next().cloned().map(Box::new) else { return };
    if let Some(reason) = dispatch.refuse_dead_token(None) {
        return dispatch.refuse(Diagnostic::general(reason), &[], &[]);
    }
    let mut code = None;
    match dispatch.session.as_mut() {
        Some(session) if session.was_current => {
            code = guesses::offer(&mut session.game, session.player, account.guess.as_ref().map(|guess| &*guess.text));
            session.has_private_change = true;
        }
        // It would be for a position that is gone.
        Some(_) => account.guess = None,
        None => {}
    }
    // Anybody can forge a `From`, and must not have the judge send his words on at length.
    let lines = account.lines.iter().filter(|line| !matches!(line.verdict, Verdict::Remark)).count();
    if is_authenticated && (lines > 1 || account.guess.is_some()) {
        return dispatch.answers.push(Topic::Doubt { account, code });
    }
    if let Some(session) = &dispatch.session
        && !(session.game.ledger.state().rules().read)(first.source.trim()).is_prose()
    {
        first.nearest = orders::spelt_like(session, first.source.trim());
    }
    match &dispatch.session {
        Some(session) if session.was_current && session.game.ledger.has_begun() => {
            dispatch.answers.push(Topic::Unread(first))
        }
        _ => dispatch.refuse(first, &[], &[]),
    }
}

fn answer_no_command<S: Storage>(
    cx: &MailContext<S>,
    dispatch: &mut Dispatch,
    texts: &MailTexts,
    dialect: &dyn Dialect,
) -> Result<(), S::Error> {
    dispatch.idle_mail = Some(IdleMail::NoCommand);
    let has_begun = dispatch.session.as_ref().is_some_and(|session| session.game.ledger.has_begun());
    let says_yes = matches!(Answer::in_mail(texts), Some(Answer::Yes(line)) if line.to_lowercase().starts_with("yes"));
    let may_be_orders = dispatch.dead_seat.as_ref().is_some_and(|(game, _)| match game.ledger.state().kind() {
        GameKind::Judged(_) => false,
        // Its orders are prose.
        GameKind::Free(_) => true,
    });
    if may_be_orders && let Some(reason) = dispatch.refuse_dead_token(None) {
        dispatch.answers.push(Topic::refusal(reason));
    } else if accounts::commands::repeat_questions(cx, &mut dispatch.effects)? {
        dispatch.effects.postscript.warning = Some(reason!("code.very_words"));
    } else if says_yes && has_begun {
        dispatch.answers.push(Topic::refusal(reason!("reading.nothing_to_confirm")));
    } else {
        let writer = writers_names(cx.mail);
        let correction = |text| Misspelling::find(text, &writer, dialect).map(|misspelling| misspelling.meant);
        let suggestion = correction(&texts.body)
            .or_else(|| correction(&texts.subject))
            .or_else(|| Reply::suggestion(texts, dialect).filter(|meant| could_be_meant(dispatch, meant, dialect)));
        let is_in_a_game = dispatch.session.as_ref().is_some_and(|session| !session.game.ledger.is_finished());
        let wish_in = |text: &String| Wish::in_text(text, [&cx.mail.from, cx.context.address]);
        let wish = if is_in_a_game { None } else { wish_in(&texts.body) };
        // The subject of a reply may be the judge's own.
        let wish = wish.or_else(|| wish_in(&texts.subject).filter(|_| dispatch.session.is_none()));
        dispatch.answers.push(Topic::NoOrder { suggestion, wish });
    }
    Ok(())
}

/// To the notation, "Hale: Charge!" in the judge's own subject is an order.
fn could_be_meant(dispatch: &Dispatch, command: &str, dialect: &dyn Dialect) -> bool {
    let Some(session) = &dispatch.session else { return true };
    let ledger = &session.game.ledger;
    let is_to_a_unit = command.contains(':') && matches!(dialect.read(command), Reading::Order(_));
    !is_to_a_unit || ledger.seat_of(session.player).is_some_and(|seat| ledger.state().spell(seat, command).is_ok())
}

/// So that his signature is not taken for a misspelt command.
fn writers_names(mail: &Mail) -> String {
    format!("{} {}", mail.name.as_deref().unwrap_or_default(), mail.from)
}
