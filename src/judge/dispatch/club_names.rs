//! Puts its game before the name of a club's scenario, so that `challenge bob@example.org waterloo` is read as any
//! other challenge is.

use nom::Offset;

use crate::judge::club_scenarios::ClubScenarios;
use crate::notation::{Command, CompetitionCommand, MailTexts, Piece, Reading, SocialCommand, pieces};
use crate::reading::NoOrders;

pub fn with_games_for_scenarios(texts: &MailTexts, club: &ClubScenarios) -> MailTexts {
    let rewritten = |text: &str| rewrite(text, club, |_| true);
    MailTexts {
        body: rewritten(&texts.body),
        subject: rewritten(&texts.subject),
        files: texts.files.iter().map(|file| rewritten(file)).collect(),
        // The rest of a free game's prose is passed on as it was written.
        prose: rewrite(&texts.prose, club, |command| matches!(command, Command::Challenge(_))),
        ..texts.clone()
    }
}

fn rewrite(text: &str, club: &ClubScenarios, is_wanted: fn(&Command) -> bool) -> String {
    let mut rewritten = String::new();
    let mut copied = 0;
    for Piece { source, reading, .. } in pieces(text, &NoOrders) {
        if let Reading::Order(instruction) = reading
            && let Some(command) = with_its_game(instruction.command, club).filter(is_wanted)
        {
            rewritten += &format!("{}{command}", &text[copied..text.offset(source)]);
            copied = text.offset(source) + source.len();
        }
    }
    rewritten + &text[copied..]
}

/// `None` unless the command has a scenario's name in place of a game's.
fn with_its_game(mut command: Command, club: &ClubScenarios) -> Option<Command> {
    let put_right = |rules: &mut String, options: &mut String| {
        let scenario = club.named(rules)?;
        *rules = scenario.rules.name.to_owned();
        *options = format!("{} {options}", scenario.name).trim_end().to_owned();
        Some(())
    };
    match &mut command {
        Command::Challenge(challenge) => put_right(&mut challenge.rules, &mut challenge.options)?,
        Command::Social(SocialCommand::Seek(seek)) => put_right(&mut seek.0.rules, &mut seek.0.options)?,
        Command::Competition(CompetitionCommand::Organise(format)) => put_right(&mut format.rules, &mut format.terms)?,
        Command::Scenario { rules, name: name @ None } => put_right(rules, name.insert(String::new()))?,
        Command::Rules(Some(rules)) => put_right(rules, &mut String::new())?,
        _ => return None,
    }
    Some(command)
}
