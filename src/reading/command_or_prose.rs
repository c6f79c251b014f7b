//! Telling commands for the judge from the prose of a free game's mail.

use std::collections::BTreeSet;

use super::choose_dialect::NoOrders;
use crate::dice::Digest;
use crate::engine::registry;
use crate::free::{is_courtesy, is_sign_off};
use crate::notation::lex::any_word;
use crate::notation::text::looks_wrapped;
use crate::notation::{
    Command, ConsentCommand, GalleryAccess, Instruction, MailTexts, NameTarget, Reply, ResignOrDraw, SocialCommand,
};
use crate::rules::{RuleSet, Seat};

const LONGEST_SIGNATURE: usize = 6;
/// So many lines of a text are searched for what looks like a command, and so many are reported.
const MOST_LINES_SEARCHED: usize = 500;
const MOST_LOOK_ALIKES: usize = 3;
const LONGEST_LOOK_ALIKE: usize = 80;
const MOST_LINK_LINES: usize = 20;

/// The writer of a free game's mail, as far as it decides which of his lines are commands.
#[derive(Default)]
pub struct ProseWriter {
    /// With spaces between them.
    pub names: String,
    pub has_umpire: bool,
    /// He is not the umpire himself.
    pub is_under_umpire: bool,
    pub is_awaited: bool,
    /// The game is paused, or on hold.
    pub may_resume: bool,
    pub owes_a_salt: bool,
}

impl ProseWriter {
    /// In a game where nothing is out of the ordinary.
    pub fn usual(names: &str, rules: &RuleSet, seat: Seat) -> Self {
        let is_under_umpire = rules.has_umpire() && seat != Seat(0);
        Self {
            names: names.to_owned(),
            has_umpire: rules.has_umpire(),
            is_under_umpire,
            is_awaited: is_under_umpire,
            ..Self::default()
        }
    }
}

/// Whether a mail has commands for the judge, and nothing else but a greeting. Any other is prose.
pub fn is_all_commands(texts: &MailTexts, writer: &ProseWriter) -> bool {
    let prose = texts.prose.as_str();
    if prose.trim().is_empty() {
        return texts.doubtful_prose.is_none()
            && texts.attachments.is_empty()
            && (texts.signature.is_empty() || !writer.is_under_umpire);
    }
    let Ok(Reply { instructions, .. }) = Reply::read(prose, &NoOrders) else { return false };
    if instructions.is_empty() || !instructions.iter().all(|one| is_for_the_judge(&one.command, writer)) {
        return false;
    }
    // While his orders are awaited, "Stop!" is one. "Unsubscribe" never is.
    let says_stop = instructions.iter().any(|one| one.source.to_lowercase().starts_with("stop"));
    if says_stop && writer.is_awaited && writer.is_under_umpire {
        return false;
    }
    if instructions.iter().any(|one| matches!(one.command, Command::Challenge(_))) {
        return true;
    }
    let mut rest = prose.to_owned();
    for instruction in &instructions {
        rest = rest.replacen(instruction.source, "", 1);
    }
    is_only_courtesies(&rest, &writer.names)
}

/// Down to the writer's signature.
fn is_only_courtesies(text: &str, writer: &str) -> bool {
    let lines = text.lines().count();
    for (place, line) in text.lines().enumerate() {
        if is_sign_off(line, writer) && lines <= place + LONGEST_SIGNATURE {
            break;
        }
        if !is_courtesy(line, writer) {
            return false;
        }
    }
    true
}

/// "Say nothing", "withdraw" and "accept the surrender" are orders in the field.
fn is_for_the_judge(command: &Command, writer: &ProseWriter) -> bool {
    match command {
        Command::Query(..) | Command::Help | Command::HelpOn(_) | Command::Games | Command::Dispute(_) => true,
        Command::Link(..) | Command::Commit(_) | Command::Account(_) | Command::Private | Command::Publish => true,
        Command::Consent(request) => !matches!(request, ConsentCommand::Takeback | ConsentCommand::Correct(_)),
        Command::Challenge(challenge) => registry::named(&challenge.rules).is_ok(),
        Command::Scenarios => true,
        Command::Scenario { rules, .. } => registry::named(rules).is_ok(),
        Command::Rules(name) => name.as_deref().is_none_or(|name| registry::named(name).is_ok()),
        Command::Social(social) => {
            matches!(social, SocialCommand::Gallery(_) | SocialCommand::Forget | SocialCommand::Watch(_))
        }
        Command::Name(naming) => naming.target == NameTarget::Commander,
        Command::Resume => writer.may_resume,
        Command::Accept(_) => writer.owes_a_salt,
        Command::ResignOrDraw(ResignOrDraw::Resign) => !writer.has_umpire,
        _ => false,
    }
}

/// Lines of prose that would have been commands in a mail of their own.
pub fn look_alikes(text: &str, writer: &ProseWriter) -> Vec<String> {
    let lines = text.lines().take(MOST_LINES_SEARCHED).filter(|line| is_a_command(line, writer));
    lines.take(MOST_LOOK_ALIKES).map(|line| line.trim().to_owned()).collect()
}

/// The first line of `mail` that is meant for the judge, and would go to other players as part of `words`.
pub(super) fn command_among<'t>(mail: &'t str, words: &str, writer: &ProseWriter) -> Option<&'t str> {
    let passed_on: BTreeSet<_> = words.lines().map(str::trim).collect();
    let lines = [""].into_iter().chain(mail.lines()).zip(mail.lines());
    // "Help!" is a cry, and "luck." may be the end of the line above.
    let is_prose = |above: &str, line: &str| {
        let is_unfinished = above.trim_end().ends_with(|c: char| c.is_alphabetic() || c == ',');
        let is_a_cry = line.ends_with('!') && !line.contains(' ');
        is_a_cry || (is_unfinished && looks_wrapped(above, line) && line.ends_with(['.', '!']))
    };
    let lines = lines.map(|(above, line)| (above, line.trim()));
    let mut lines =
        lines.filter(|(above, line)| passed_on.contains(line) && !is_prose(above, line)).map(|(_, line)| line);
    lines.find(|line| is_a_command(line, writer) || is_a_faulty_command(line))
}

fn is_a_command(line: &str, writer: &ProseWriter) -> bool {
    let is_command = |one: &Instruction| {
        one.command == Command::ResignOrDraw(ResignOrDraw::Resign) || is_for_the_judge(&one.command, writer)
    };
    line.len() <= LONGEST_LOOK_ALIKE
        && Reply::read(line, &NoOrders).is_ok_and(|reply| reply.instructions.iter().any(is_command))
}

/// `dispute`, or a link that is cut short. Other commands begin many a sentence.
fn is_a_faulty_command(line: &str) -> bool {
    let is_begun = any_word(&["dispute", "link", "commit", "zone", "timezone", "time zone"])(line).is_ok();
    line.len() <= LONGEST_LOOK_ALIKE && is_begun && Reply::read(line, &NoOrders).is_err()
}

/// The prose without any line that is just `private` or `gallery shut`, and those commands. They are
/// obeyed wherever they stand, for the harm of missing one cannot be undone. Every line keeps its number.
pub fn take_privacy_lines(prose: &str) -> (String, Vec<Command>) {
    let mut kept = String::new();
    let mut commands = Vec::new();
    for line in prose.split_inclusive('\n') {
        let words = line.trim().trim_end_matches(['.', '!']).to_lowercase();
        match words.trim_start_matches("please ").trim_end_matches(" please").trim_end_matches(',') {
            "private" => commands.push(Command::Private),
            "gallery shut" | "gallery close" => {
                commands.push(Command::Social(SocialCommand::Gallery(Some(GalleryAccess::Shut))))
            }
            _ => {
                kept.push_str(line);
                continue;
            }
        }
        kept.push('\n');
    }
    (kept, commands)
}

/// The first `link N HASH` in the prose: its text, its number and its hash. That may have been wrapped onto a line
/// of its own.
pub fn find_link(prose: &str) -> Option<(&str, u32, Digest)> {
    let starts_with_link =
        |line: &&str| line.trim_start().get(..5).is_some_and(|start| start.eq_ignore_ascii_case("link "));
    prose.lines().filter(starts_with_link).take(MOST_LINK_LINES).find_map(|line| {
        let from_here = &prose[nom::Offset::offset(prose, line)..];
        let two_lines = from_here.split_inclusive('\n').take(2).map(str::len).sum();
        read_link(line).or_else(|| read_link(&from_here[..two_lines]))
    })
}

fn read_link(text: &str) -> Option<(&str, u32, Digest)> {
    match Reply::read(text, &NoOrders).ok()?.instructions.first()? {
        Instruction { command: Command::Link(n, link), source, .. } => Some((*source, *n, *link)),
        _ => None,
    }
}
