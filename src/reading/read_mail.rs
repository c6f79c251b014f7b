//! Reads a mail's lines: first as notation, then in the game's own English, and last for anything astray.

use super::account::{Account, Guess, Line, MailReading, Verdict};
use super::own_words::Interpreter;
use super::reader::{Entry, Reader, Sense};
use super::{invitation, stray_lines};
use crate::engine::registry;
use crate::notation::{
    self, Command, Diagnostic, Dialect, MOST_COMMANDS, MailTexts, Piece, Reading, Reply, SocialCommand,
};
use crate::reason::closest_match;

/// Past this many, the rest of a mail is not read.
const MOST_DOUBTS: usize = 50;

/// The commands are those of the first text that has any: the body, an attached file, or the subject.
pub fn read_mail<'a>(texts: &'a MailTexts, reader: &Reader) -> MailReading<'a> {
    let dialect = reader.house_dialect(texts);
    let mut account = Account::default();
    let mut reply = Reply::new("", Vec::new());
    let mut guessed = Vec::new();
    for text in texts.places() {
        // A subject is more often a title than a sentence of orders.
        let is_subject = std::ptr::eq(text, &*texts.subject);
        let of_a_subject = Reader { seat: None, is_invited: false, ..*reader };
        let entries = read_text(text, if is_subject { &of_a_subject } else { reader }, dialect);
        let lines: Vec<_> = entries.iter().map(|entry| line_of(entry, text)).collect();
        let here = Account { lines, guess: None };
        let has_commands = !here.is_likely_all_talk();
        if has_commands || std::ptr::eq(text, &*texts.body) {
            account.lines.extend(here.lines);
        }
        if has_commands {
            guessed = entries.iter().map(as_guessed).collect();
            reply = Reply::new(text, entries.into_iter().flat_map(|entry| entry.instructions).collect());
            break;
        }
    }
    if let Err(doubt) = reply.check_other_places(texts, dialect) {
        account.lines.extend(Account::of_one_doubt(doubt).lines);
        return MailReading { account, reply: None };
    }
    if account.doubts().next().is_none() {
        return MailReading { account, reply: Some(reply) };
    }
    account.guess = guessed.into_iter().collect::<Option<Vec<_>>>().and_then(|parts| guess(&parts, reader, dialect));
    MailReading { account, reply: None }
}

fn read_text<'a>(text: &'a str, reader: &Reader, dialect: &dyn Dialect) -> Vec<Entry<'a>> {
    let mut entries: Vec<Entry> = Vec::new();
    let (mut commands, mut doubts) = (0, 0);
    for piece in notation::pieces(text, dialect) {
        let entry = entry_of(piece);
        commands += entry.instructions.len();
        doubts += usize::from(matches!(entry.sense, Sense::Doubt(_)));
        entries.push(entry);
        if commands > MOST_COMMANDS || doubts > MOST_DOUBTS {
            break;
        }
    }
    let is_whole = commands <= MOST_COMMANDS && doubts <= MOST_DOUBTS;
    if let Some((state, game, seat)) = reader.in_play().filter(|_| is_whole) {
        entries = Interpreter { state, game, seat, text }.read(entries);
    }
    stray_lines::account_for(&mut entries, text, reader, dialect);
    if reader.is_invited {
        invitation::read_answer(&mut entries, dialect);
    }

    let reply = Reply::new(text, entries.iter().flat_map(|entry| entry.instructions.clone()).collect());
    if let Some((misfit, reason)) = reply.misfit(dialect)
        && let Some(entry) = entries.iter_mut().find(|entry| entry.overlaps(misfit.source, text))
    {
        entry.doubt(reason, None);
    }
    entries
}

fn entry_of(Piece { source, reading, is_for_the_judge }: Piece) -> Entry {
    let entry = |sense, is_for_the_judge| Entry { is_for_the_judge, ..Entry::new(source, sense) };
    match reading {
        Reading::Order(one) if names_no_game(&one.command) => entry(Sense::Remark, false),
        Reading::Order(one) => {
            Entry { instructions: vec![one.clone()], ..entry(Sense::Order(one.command.to_string()), is_for_the_judge) }
        }
        Reading::Malformed(error) => entry(Sense::Doubt(error), is_for_the_judge),
        Reading::Prose => entry(Sense::Remark, false),
    }
}

/// "Seek cover" names no game, nor anything like one, and "Scenario Waterloo" may be a title.
fn names_no_game(command: &Command) -> bool {
    let name = match command {
        Command::Social(SocialCommand::Seek(seek)) => &seek.0.rules,
        Command::Scenario { rules, .. } => rules,
        _ => return false,
    };
    registry::named(name).is_err() && closest_match(name, registry::all().map(|set| set.name)).is_none()
}

fn line_of(entry: &Entry, text: &str) -> Line {
    let verdict = match &entry.sense {
        Sense::Order(order) => Verdict::Order(order.clone()),
        Sense::Term => Verdict::Order(entry.source.to_owned()),
        Sense::Remark => Verdict::Remark,
        Sense::Doubt(error) => Verdict::Doubt(Diagnostic::new(text, entry.source, error.clone())),
    };
    Line { text: entry.source.to_owned(), verdict }
}

/// The lines of notation that stand for an entry. `None` for a doubt with no guess.
fn as_guessed(entry: &Entry) -> Option<Vec<String>> {
    let commands: Vec<_> = entry.instructions.iter().map(|one| one.command.to_string()).collect();
    match &entry.sense {
        Sense::Term => Some(vec![entry.source.to_owned()]),
        Sense::Order(_) | Sense::Remark => Some(commands),
        Sense::Doubt(error) if entry.is_in_the_games_order => error.guess.as_ref().map(|_| commands),
        Sense::Doubt(error) => Some(commands.into_iter().chain([error.guess.clone()?]).collect()),
    }
}

/// It is offered only if it would itself be read with no doubt, and its first order is legal.
fn guess(parts: &[Vec<String>], reader: &Reader, dialect: &dyn Dialect) -> Option<Guess> {
    let text = parts.iter().flatten().filter(|part| !part.is_empty()).cloned().collect::<Vec<_>>().join("\n\n");
    let entries = read_text(&text, reader, dialect);
    let commands: Vec<_> = entries.iter().flat_map(|entry| &entry.instructions).map(|one| &one.command).collect();
    let first_order = commands.iter().find(|command| matches!(command, Command::Order(_)));
    let is_legal = match (first_order, reader.in_play()) {
        // An audit comes to a sealed order only when it is opened, and so after he has given it.
        (Some(order), Some((state, _, seat))) => state.spell(seat, &order.to_string()).is_ok(),
        _ => true,
    };
    let is_sound = !commands.is_empty() && !entries.iter().any(|entry| matches!(entry.sense, Sense::Doubt(_)));
    let commands = commands.iter().map(ToString::to_string).collect();
    (is_sound && is_legal).then(|| Guess { text: text.clone(), commands })
}
