//! Telling commands for the judge from the prose of a free game's mail.

use crate::dice::Digest;
use crate::engine::registry;
use crate::free::{is_courtesy, is_sign_off};
use crate::judge::features::choose_dialect::NoOrders;
use crate::judge::state::Game;
use crate::notation::{
    Command, ConsentCommand, GalleryAccess, Instruction, MailTexts, NameTarget, Reply, ResignOrDraw, SocialCommand,
};
use crate::record::PlayerId;

const LONGEST_SIGNATURE: usize = 6;
/// So many lines of a text are searched for what looks like a command, and so many are reported.
const MOST_LINES_SEARCHED: usize = 500;
const MOST_LOOK_ALIKES: usize = 3;
const LONGEST_LOOK_ALIKE: usize = 80;
const MOST_LINK_LINES: usize = 20;

/// Whether a mail has commands for the judge, and nothing else but a greeting. Any other is prose.
pub fn is_all_commands(texts: &MailTexts, game: &Game, player: PlayerId) -> bool {
    let prose = texts.prose.as_str();
    if prose.trim().is_empty() {
        return texts.doubtful_prose.is_none()
            && texts.attachments.is_empty()
            && (texts.signature.is_empty() || !game.is_under_umpire(player));
    }
    let Ok(Reply { instructions, .. }) = Reply::read(prose, &NoOrders) else { return false };
    if instructions.is_empty() || !instructions.iter().all(|one| is_for_the_judge(&one.command, game, player)) {
        return false;
    }
    // While his orders are awaited, "Stop!" is one. "Unsubscribe" never is.
    let says_stop = instructions.iter().any(|one| one.source.to_lowercase().starts_with("stop"));
    if says_stop && game.ledger.waits_for(player) && game.is_under_umpire(player) {
        return false;
    }
    if instructions.iter().any(|one| matches!(one.command, Command::Challenge(_))) {
        return true;
    }
    let mut rest = prose.to_owned();
    for instruction in &instructions {
        rest = rest.replacen(instruction.source, "", 1);
    }
    is_only_courtesies(&rest, &names_of(game, player).join(" "))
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

/// The names by which the others may know a player.
pub fn names_of(game: &Game, player: PlayerId) -> Vec<String> {
    let mut names = Vec::from_iter(game.ledger.name(player).map(str::to_owned));
    if !game.address(player).is_nobody() {
        names.push(game.address(player).to_string());
    }
    names
}

/// "Say nothing", "withdraw" and "accept the surrender" are orders in the field.
fn is_for_the_judge(command: &Command, game: &Game, player: PlayerId) -> bool {
    match command {
        Command::Query(..) | Command::Help | Command::HelpOn(_) | Command::Games | Command::Dispute(_) => true,
        Command::Link(..) | Command::Commit(_) | Command::Account(_) | Command::Private | Command::Publish => true,
        Command::Consent(request) => *request != ConsentCommand::Takeback,
        Command::Challenge(challenge) => registry::named(&challenge.rules).is_ok(),
        Command::Rules(name) => name.as_deref().is_none_or(|name| registry::named(name).is_ok()),
        Command::Social(social) => {
            matches!(social, SocialCommand::Gallery(_) | SocialCommand::Forget | SocialCommand::Watch(_))
        }
        Command::Name(naming) => naming.target == NameTarget::Commander,
        Command::Resume => game.is_paused() || game.private.hold.is_some(),
        Command::Accept(_) => game.ledger.round().wants_salt(player),
        Command::ResignOrDraw(ResignOrDraw::Resign) => !game.ledger.state().rules().has_umpire(),
        _ => false,
    }
}

/// Lines of prose that would have been commands in a mail of their own.
pub fn look_alikes(text: &str, game: &Game) -> Vec<String> {
    let is_command = |line: &&str| {
        let instructions = Reply::read(line, &NoOrders).map(|reply| reply.instructions).unwrap_or_default();
        instructions.iter().any(|one| {
            one.command == Command::ResignOrDraw(ResignOrDraw::Resign)
                || is_for_the_judge(&one.command, game, PlayerId::CHALLENGER)
        })
    };
    let short_lines = text.lines().take(MOST_LINES_SEARCHED).filter(|line| line.len() <= LONGEST_LOOK_ALIKE);
    short_lines.filter(is_command).take(MOST_LOOK_ALIKES).map(|line| line.trim().to_owned()).collect()
}

/// The prose without any line that is just `private` or `gallery shut`, and those commands. They are
/// obeyed wherever they stand, for the harm of missing one cannot be undone.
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
            _ => kept.push_str(line),
        }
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
