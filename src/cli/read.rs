//! `galloper read`

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Outcome};
use crate::dice::{Digest, Stream};
use crate::engine::{GameState, StepLog, registry};
use crate::mail::Incoming;
use crate::notation::{Diagnostic, MailTexts, Reply};
use crate::reading::{Account, Line, MailReading, Reader, Verdict, read_mail};
use crate::report;
use crate::rules::{Detail, RuleSet};

/// Show what the judge would take from a mail
///
/// Says whether the mail is a person's or automatic, and lists its commands. Without --rules or --position they are tidied as far as
/// can be done with no board. Nothing is carried out. The line number in an error counts within the mail's text.
#[derive(clap::Args)]
pub struct Args {
    /// A saved mail; - is standard input
    #[arg(value_name = "MAIL.eml")]
    mail: PathBuf,
    /// Read it as the judge would at the start of this game, for the side and the built-in scenario that fit it best
    #[arg(long, value_name = "NAME", value_parser = |name: &str| registry::named(name).map_err(|reason| report::reason(&reason)))]
    rules: Option<&'static RuleSet>,
    /// Read it as the judge would at the end of this orders file or record, for the side that is to act
    #[arg(long, value_name = "FILE", conflicts_with = "rules")]
    position: Option<PathBuf>,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, out: &mut dyn Write) -> Outcome {
    let mail = match input::read_mail(&args.mail) {
        Ok(raw) => Incoming::parse(&raw, None),
        Err(error) => return Ok(FileError::from(error).report(&args.mail, args.json, out)?),
    };
    let played = match args.position.as_ref().map(|path| (path, input::play(path, Detail::Nothing))) {
        Some((path, Err(error))) => return Ok(error.report(path, args.json, out)?),
        Some((_, Ok(played))) => Some(played.state),
        None => None,
    };
    let writer =
        format!("{} {}", mail.name.as_deref().unwrap_or_default(), mail.from.as_ref().map_or("", |from| from.as_str()));
    let nobody = Reader::new(&writer, None);
    let texts = mail.unread_file.as_ref().map_or(mail.texts.as_ref(), Err);
    let MailReading { account, reply } = match (texts, args.rules) {
        (Ok(texts), Some(rules)) => read_in(rules, texts, nobody),
        (Ok(texts), None) => {
            let seat = played.as_ref().and_then(|game| game.waiting().first());
            read_mail(texts, &Reader { game: played.as_ref(), seat, ..nobody })
        }
        (Err(reason), _) => {
            MailReading { account: Account::of_one_doubt(Diagnostic::general(reason.clone())), reply: None }
        }
    };
    let orders: Vec<_> =
        reply.iter().flat_map(|reply| &reply.instructions).map(|one| one.command.to_string()).collect();
    let mut reading = json!({"kind": if mail.from.is_some() { "human" } else { "automatic" }, "orders": orders});
    if args.rules.is_some() || args.position.is_some() {
        reading["lines"] = account.lines.iter().map(line_json).collect();
        reading["guess"] = json!(account.guess.as_ref().map(|guess| &guess.commands));
    }
    let doubts: Vec<_> = account
        .doubts()
        .filter(|_| !account.is_likely_all_talk())
        .map(|it| FileError::from(Box::new(it.clone())))
        .collect();
    if args.json {
        if let Some(first) = doubts.first() {
            reading["file"] = json!(args.mail.display().to_string());
            reading["error"] = first.to_json();
        }
        writeln!(out, "{reading}")?;
        return Ok(doubts.first().map_or(Exit::Success, |first| first.exit));
    }
    if let (Ok(texts), []) = (texts, &orders[..]) {
        reading["suggestion"] = json!(Reply::suggestion(texts, nobody.dialect(texts)));
    }
    reading["is_in_doubt"] = json!(!doubts.is_empty());
    let mut exit = Exit::Success;
    for doubt in doubts {
        exit = doubt.show(&args.mail, out)?;
    }
    if exit == Exit::Success || account.guess.is_some() {
        writeln!(out, "{}", report::render("cli/reading.txt", &reading))?;
    }
    Ok(exit)
}

/// The mail does not say which side it is for, so the reading with fewest doubts is taken.
fn read_in<'a>(rules: &'static RuleSet, texts: &'a MailTexts, nobody: Reader) -> MailReading<'a> {
    let set_up = |options: &&str| GameState::set_up(rules, &rules.terms(options, &[]).ok()?).ok();
    let mut games: Vec<_> = [""].iter().chain(rules.sample_options).filter_map(set_up).collect();
    for game in &mut games {
        game.begin(&mut Stream::new(Digest::default()), &mut StepLog::new(Detail::Nothing));
    }
    let seats = games.iter().flat_map(|game| game.seats().map(move |seat| (game, seat)));
    let readings = seats.map(|(game, seat)| read_mail(texts, &Reader { game: Some(game), seat: Some(seat), ..nobody }));
    let best = readings.min_by_key(|MailReading { account, .. }| {
        let remarks = account.lines.iter().filter(|line| matches!(line.verdict, Verdict::Remark)).count();
        (remarks, account.doubts().count(), account.guess.is_none())
    });
    best.unwrap_or_else(|| read_mail(texts, &nobody))
}

fn line_json(Line { text, verdict }: &Line) -> Value {
    match verdict {
        Verdict::Order(order) => json!({"text": text, "is": "order", "order": order}),
        Verdict::Remark => json!({"text": text, "is": "remark"}),
        Verdict::Doubt(doubt) => json!({"text": text, "is": "doubt", "message": report::reason(&doubt.reason)}),
    }
}
