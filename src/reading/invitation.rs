//! An answer to an invitation in the player's own words, such as "Yes please".

use super::reader::{Entry, Sense};
use crate::notation::lex::any_word;
use crate::notation::{AccountCommand, Command, Dialect, Instruction, Reading};
use crate::reason::reason;
use crate::rules::reserved_names::is_among;

const ASSENTS: [&str; 29] = [
    "yes",
    "yep",
    "yeah",
    "aye",
    "sure",
    "gladly",
    "certainly",
    "absolutely",
    "definitely",
    "of course",
    "accept",
    "accepted",
    "i would love to",
    "challenge accepted",
    "count me in",
    "i'm in",
    "im in",
    "i am in",
    "i'm game",
    "you're on",
    "let's play",
    "lets play",
    "let's go",
    "go on then",
    "game on",
    "i'd love to",
    "love to",
    "happy to",
    "i'll play",
];
/// They may mean no more than that the mail has come.
const WEAK_ASSENTS: [&str; 7] = ["ok", "okay", "y", "fine", "sounds good", "sounds fun", "why not"];
const REFUSALS: [&str; 7] =
    ["no", "nope", "not now", "not this time", "not interested", "i'd rather not", "count me out"];
const PLEAS_TO_STOP: [&str; 4] = ["stop", "leave me alone", "remove me", "take me off"];
/// They may follow an assent, and change nothing.
const COURTESIES: &str = "please thanks thank you sir indeed then go ahead on do it i i'd i'll i'm let's lets would will \
    am in love like be happy glad to play a the game accept yes sure very much";
/// Anywhere in the mail, they may take back what an assent gave.
const RESERVATIONS: &str = "but not no can't cant cannot won't don't unless if until though although however maybe \
    perhaps later after instead rather only sorry";

/// For a player who has yet to answer. Only a plain yes is obeyed; anything like an answer is guessed at.
pub(super) fn read_answer(entries: &mut [Entry], dialect: &dyn Dialect) {
    if entries.iter_mut().any(|entry| doubt_a_deployment_on_the_line(entry, dialect) || doubt_an_apology(entry)) {
        return;
    }
    let mut commands = entries.iter().flat_map(|entry| &entry.instructions).map(|one| &one.command);
    if commands.any(|command| matches!(command, Command::Accept(_) | Command::Decline | Command::Account(_))) {
        return;
    }
    let mut remarks = entries.iter().filter(|entry| entry.is_unexplained()).map(|entry| plain(entry.source));
    let is_reserved = remarks.any(|line| line.contains('?') || words(&line).any(|word| is_among(RESERVATIONS, word)));
    for entry in entries.iter_mut().filter(|entry| entry.is_unexplained()) {
        let line = plain(entry.source);
        // "Yes please, Ann" and "Hi Ann, yes please" have a name in a clause of its own.
        let clauses = line.split([',', '.', '!', ';']).map(str::trim).take(2);
        let Some((answer, is_plain)) = clauses.filter_map(answer_in).next() else { continue };
        if is_plain && !is_reserved {
            entry.sense = Sense::Order(answer.to_string());
            entry.instructions = vec![Instruction { is_interpreted: true, ..Instruction::new(answer, entry.source) }];
        } else {
            // A "yes" that stood for "decline" would be a trap.
            let guess = matches!(answer, Command::Accept(_)).then(|| answer.to_string());
            entry.doubt(reason!("reading.nearly_an_answer", command = answer.to_string()), guess);
        }
        return;
    }
}

/// "Accept the ford, and deploy arthur" would make the deployment a part of the phrase.
fn doubt_a_deployment_on_the_line(entry: &mut Entry, dialect: &dyn Dialect) -> bool {
    let Some(at) = entry.source.to_ascii_lowercase().find("deploy ") else { return false };
    let (before, deployment) = entry.source.split_at(at);
    let before = before.trim_end().trim_end_matches(" and").trim_end_matches([' ', ',', '.', ';', '!', '+']);
    let Reading::Order(deployment) = dialect.read(deployment) else { return false };
    let acceptance = match entry.instructions.first().map(|one| &one.command) {
        Some(Command::Accept(_)) => before,
        None if answer_in(&plain(before)).is_some_and(|(answer, _)| answer == Command::Accept(None)) => "accept",
        _ => return false,
    };
    entry.instructions.clear();
    entry.doubt(reason!("reading.deployment_on_the_line"), Some(format!("{acceptance}\n\n{deployment}")));
    true
}

/// "Accept my apologies" is no phrase, and a game that has begun cannot be declined.
fn doubt_an_apology(entry: &mut Entry) -> bool {
    let Some(Command::Accept(Some(phrase))) = entry.instructions.first().map(|one| &one.command) else { return false };
    let is_an_apology = words(&plain(phrase)).take(3).any(|word| is_among("apologies apology regrets excuses", word));
    if is_an_apology {
        entry.instructions.clear();
        entry.doubt(reason!("reading.nearly_an_answer", command = "decline"), None);
    }
    is_an_apology
}

/// The command that a clause stands for, and whether there can be no doubt of that.
fn answer_in(clause: &str) -> Option<(Command, bool)> {
    let is_bare = |rest: &str| words(rest).all(|word| is_among(COURTESIES, word));
    if let Ok((rest, ())) = any_word(&ASSENTS)(clause) {
        return Some((Command::Accept(None), is_bare(rest)));
    }
    if any_word(&WEAK_ASSENTS)(clause).is_ok() {
        return Some((Command::Accept(None), false));
    }
    if any_word(&PLEAS_TO_STOP)(clause.trim_start_matches("please ")).is_ok() {
        return Some((Command::Account(AccountCommand::Stop), false));
    }
    any_word(&REFUSALS)(clause).is_ok_and(|(rest, ())| is_bare(rest)).then_some((Command::Decline, false))
}

fn plain(line: &str) -> String {
    line.to_lowercase().replace('\u{2019}', "'")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty())
}
