//! What a code, a stranger, an opponent and the operator may not do.

mod operator;
mod privacy;
mod reply_codes;
mod stolen_mail;
mod strangers;
mod substitutes;

use super::*;
use crate::daemon::scheduled::run_due::run_due;
use crate::engine::registry;

const EVE: &str = "eve@evil.test";

/// The name of a judged game that has dice, or that has none.
fn rules(has_dice: bool) -> &'static str {
    registry::judged().find(|rules| rules.has_dice == has_dice).unwrap().name
}

/// Ann challenges Bob on these terms, and both accept.
fn begin_on(club: &Club, terms: &str) -> GameId {
    let id = game_id(&club.mail(ANN, &format!("challenge {BOB} {terms}"))[0]);
    for player in 0..2 {
        club.write(player, "accept");
    }
    id
}

/// A reply with these headers, which include its `From`.
fn reply_with_headers(club: &Club, headers: &str, mail: &Letter, text: &str) -> Vec<Letter> {
    let message_id = Draft::unnamed(ANN, "").message_id;
    let headers = headers.replace('\n', "\r\n");
    club.post(format!("{headers}\r\nSubject: Re: {}\r\nMessage-ID: <{message_id}>\r\n\r\n{text}", mail.subject));
    club.collect()
}

fn is_archived(club: &Club, id: &GameId) -> bool {
    run_due(club.handler(), club.now()).unwrap();
    club.handler().archive.join(format!("{id}.txt")).exists()
}

#[test]
fn the_manuals_table_of_who_may_do_what_has_every_command_and_no_other() {
    let manual = include_str!("../../../../docs/safety.md");
    let table = manual.split("## Who may do what").nth(1).unwrap().split("\n## ").next().unwrap();
    let rows: Vec<Vec<_>> =
        table.lines().filter(|line| line.starts_with("| `")).map(|row| row.split('|').collect()).collect();
    let mut listed = std::collections::BTreeSet::new();
    for row in &rows {
        listed.extend(row[1].split('`').skip(1).step_by(2).map(|command| command.split(' ').next().unwrap()));
        let proofs = ["None", "Any code", "Game code", "Present code", "Confirmation"];
        assert!(!row[2].trim().is_empty() && proofs.iter().any(|proof| row[3].trim().starts_with(proof)), "{row:?}");
    }
    assert_eq!(listed, crate::notation::vocabulary::commands().collect());
}
