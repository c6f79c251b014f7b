//! `galloper read`

use std::io::Write;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::input::{self, FileError};
use super::common::outcome::{Exit, Outcome};
use crate::dice::{Digest, Stream};
use crate::engine::{GameState, StepLog, registry};
use crate::free;
use crate::mail::Incoming;
use crate::notation::{Diagnostic, Header, MailTexts, Reply};
use crate::reading::{
    Account, Line, MailReading, ProseWriter, Reader, Verdict, account_for_prose, is_all_commands, read_mail,
};
use crate::report;
use crate::rules::{Detail, FreeRules, RuleSet, RulesKind, Seat};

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
    let writer = mail.writer();
    let nobody = Reader::new(&writer, None);
    let texts = mail.unread_file.as_ref().map_or(mail.texts.as_ref(), Err);
    let (account, orders) = match (texts, args.rules, &played) {
        (Ok(texts), Some(rules), _) => read_in_best_of(&starts_of(rules), texts, nobody),
        (Ok(texts), _, Some(game)) => {
            read_in(game, game.waiting().first().filter(|_| game.judged().is_some()), texts, nobody)
        }
        (Ok(texts), ..) => commands(texts, &nobody),
        (Err(reason), ..) => (Account::of_one_doubt(Diagnostic::general(reason.clone())), Vec::new()),
    };
    let mut reading = json!({"kind": if mail.from.is_some() { "human" } else { "automatic" }, "orders": orders});
    if args.rules.is_some() || args.position.is_some() {
        reading["lines"] = account.lines.iter().map(line_json).collect();
        reading["guess"] = json!(account.guess.as_ref().map(|guess| &guess.commands));
    }
    let is_in_prose = args
        .rules
        .or(played.as_ref().map(GameState::rules))
        .is_some_and(|rules| matches!(rules.kind, RulesKind::Free(_)));
    let doubts: Vec<_> = account
        .doubts()
        .filter(|_| is_in_prose || !account.is_likely_all_talk())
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

/// The lines of a mail, and its commands if none is in doubt.
type Read = (Account, Vec<String>);

fn commands(texts: &MailTexts, reader: &Reader) -> Read {
    let MailReading { account, reply } = read_mail(texts, reader);
    (account, reply.iter().flat_map(|reply| &reply.instructions).map(|one| one.command.to_string()).collect())
}

/// Each built-in scenario as it begins. A free game has two sides, Blue and Red.
fn starts_of(rules: &'static RuleSet) -> Vec<GameState> {
    let players = match rules.kind {
        RulesKind::Judged(_) => Vec::new(),
        RulesKind::Free(FreeRules::DiceTable) => vec![Header::new("Players", 2)],
        RulesKind::Free(FreeRules::Umpired) => vec![Header::new("Side", "Blue"), Header::new("Side", "Red")],
    };
    let set_up = |options: &&str| GameState::set_up(rules, &rules.terms(options, &players).ok()?).ok();
    let mut games: Vec<_> = [""].iter().chain(rules.sample_options).filter_map(set_up).collect();
    for game in &mut games {
        game.begin(&mut Stream::new(Digest::default()), &mut StepLog::new(Detail::Nothing));
    }
    games
}

/// The mail does not say which side it is for, so the reading that leaves least unexplained is taken.
fn read_in_best_of(games: &[GameState], texts: &MailTexts, nobody: Reader) -> Read {
    let seats = games
        .iter()
        .flat_map(|game| game.seats().map(move |seat| (game, Some(seat).filter(|_| game.judged().is_some()))));
    let best = seats.map(|(game, seat)| read_in(game, seat, texts, nobody)).min_by_key(|(account, _)| {
        let remarks = account.lines.iter().filter(|line| matches!(line.verdict, Verdict::Remark)).count();
        let orders = account.lines.iter().filter(|line| matches!(line.verdict, Verdict::Order(_))).count();
        (std::cmp::Reverse(orders), remarks, account.doubts().count(), account.guess.is_none())
    });
    best.unwrap_or_default()
}

/// In an umpired game, a mail is taken for the umpire's if it has any of his acts.
fn read_in(game: &GameState, seat: Option<Seat>, texts: &MailTexts, nobody: Reader) -> Read {
    if let Some(free_game) = game.free() {
        let is_a_players =
            game.rules().has_umpire() && !free::Reader::new(free_game, Seat(0)).finds_an_act(&texts.prose);
        let seat = Seat(is_a_players.into());
        let writer = ProseWriter::usual(nobody.writer, game.rules(), seat);
        if !is_all_commands(texts, &writer) {
            let (account, acts) = account_for_prose(texts, &free::Reader::new(free_game, seat), &writer);
            let acts = if account.doubts().next().is_none() { acts } else { Vec::new() };
            return (account, acts);
        }
    }
    commands(texts, &Reader { game: Some(game), seat, ..nobody })
}

fn line_json(Line { text, verdict }: &Line) -> Value {
    match verdict {
        Verdict::Order(order) => json!({"text": text, "is": "order", "order": order}),
        Verdict::Remark => json!({"text": text, "is": "remark"}),
        Verdict::Doubt(doubt) => json!({"text": text, "is": "doubt", "message": report::reason(&doubt.reason)}),
    }
}
