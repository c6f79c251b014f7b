//! What a code, a stranger, an opponent and the operator may not do.

mod codes;
mod operator;
mod privacy;
mod seats;
mod strangers;
mod theft;

use super::*;
use crate::judge::Token;
use crate::notation::GameId;

const ANN: &str = PLAYERS[0];
const BOB: &str = PLAYERS[1];
const CAT: &str = "cat@club.test";
const EVE: &str = "eve@evil.test";

/// The name of a judged game that has dice, or that has none.
fn rules(has_dice: bool) -> &'static str {
    crate::engine::RuleSet::judged().find(|rules| rules.has_dice == has_dice).unwrap().name
}

#[track_caller]
fn to<'a>(sent: &'a [Sent], reader: &str) -> &'a Sent {
    sent.iter().rfind(|mail| mail.to == reader).unwrap_or_else(|| panic!("nothing for {reader} in {sent:?}"))
}

impl Sent {
    fn id(&self) -> GameId {
        Token::find_in(&self.subject).next().unwrap().game
    }

    fn code(&self) -> &str {
        self.subject.rsplit_once('[').map_or("", |(_, code)| code)
    }
}

impl Club {
    /// Ann challenges Bob on these terms, and both accept.
    fn begin_on(&mut self, terms: &str) -> GameId {
        let id = self.mail(ANN, &format!("challenge {BOB} {terms}"))[0].id();
        (0..2).for_each(|player| _ = self.write(player, "accept"));
        id
    }

    /// A reply with these headers, which include its `From`.
    fn reply_with(&mut self, headers: &str, mail: &Sent, text: &str) -> Vec<Sent> {
        self.written += 1;
        let headers = headers.replace('\n', "\r\n");
        self.arrive(format!(
            "{headers}\r\nSubject: Re: {}\r\nMessage-ID: <{}@x>\r\n\r\n{text}",
            mail.subject, self.written
        ));
        self.deliver()
    }

    fn game_called(&self, id: &GameId) -> Game {
        self.office.store.game(id).unwrap().unwrap()
    }

    fn is_filed(&mut self, id: &GameId) -> bool {
        self.office.tend(self.now).unwrap();
        self.office.archive.join(format!("{id}.txt")).exists()
    }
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
