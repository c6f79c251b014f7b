//! Ratings and tournaments, by mail.

mod ratings;
mod site;
mod tournaments;

use serde_json::Value;

use super::*;
use crate::daemon::{Act, Errand};
use crate::engine::RuleSet;
use crate::judge::OperatorRuling;
use crate::notation::GameId;

const WEEK: u64 = 7 * DAY;

fn rules() -> &'static str {
    RuleSet::judged().next().unwrap().name
}

/// `Ann` writes from `ann@club.test`.
fn address(name: &str) -> String {
    format!("{}@club.test", name.to_lowercase())
}

#[track_caller]
fn to<'a>(sent: &'a [Sent], name: &str) -> &'a Sent {
    sent.iter().rfind(|mail| mail.to == address(name)).unwrap_or_else(|| panic!("nothing for {name} in {sent:?}"))
}

impl Club {
    /// With his name in the `From` line.
    fn sign(&mut self, name: &str, subject: &str, text: &str) -> Vec<Sent> {
        self.written += 1;
        let mail = MessageBuilder::new().from((name.to_owned(), address(name))).subject(subject);
        let mail = mail.header("Authentication-Results", Raw::new("club.test; dmarc=pass"));
        self.arrive(mail.message_id(format!("{}@club.test", self.written)).text_body(text).write_to_vec().unwrap());
        self.deliver()
    }

    fn stored(&self, id: &GameId) -> Game {
        self.office.store.game(id).unwrap().unwrap()
    }

    /// A reply to his latest mail of that game.
    fn in_game(&mut self, id: &GameId, name: &str, text: &str) -> Vec<Sent> {
        let game = self.stored(id);
        let token = game.current_token(game.player_with(&address(name).parse().unwrap()).unwrap());
        self.sign(name, &format!("Re: [{token}]"), text)
    }

    /// He asks in that game, and then confirms it.
    fn insist(&mut self, id: &GameId, name: &str, command: &str) -> Vec<Sent> {
        let asked = self.in_game(id, name, command);
        self.sign(name, &to(&asked, name).subject, command)
    }

    fn invite(&mut self, [first, second]: [&str; 2], terms: &str) -> GameId {
        let sent = self.sign(first, "Hello", &format!("{} {terms}", challenge(&address(second))));
        crate::judge::Token::find_in(&sent[0].subject).next().unwrap_or_else(|| panic!("{sent:?}")).game
    }

    /// Both accept, and play until each has moved.
    fn skirmish(&mut self, id: &GameId, names: [&str; 2]) {
        names.iter().for_each(|name| _ = self.in_game(id, name, "accept"));
        while !self.stored(id).ledger.state().has_every_side_moved() {
            let game = self.stored(id);
            let player = |name: &str| game.player_with(&address(name).parse().unwrap()).unwrap();
            let name = names.into_iter().find(|name| game.ledger.waits_for(player(name))).unwrap();
            let order = game.ledger.state().example(game.ledger.seat_of(player(name)).unwrap()).unwrap();
            assert!(self.in_game(id, name, &order).iter().all(|mail| mail.kind == "report"));
        }
    }

    /// Gives the game, and its closing mail.
    fn beat(&mut self, winner: &str, loser: &str, terms: &str) -> (GameId, Vec<Sent>) {
        let id = self.invite([winner, loser], terms);
        self.skirmish(&id, [winner, loser]);
        let sent = self.in_game(&id, loser, "resign");
        (id, sent)
    }

    fn run(&self, errand: Errand) -> String {
        let mut out = Vec::new();
        errand.run((&self.office.store, &self.office.data), || Ok(&self.office), true, &mut out, self.now).unwrap();
        String::from_utf8(out).unwrap()
    }

    fn end(&mut self, game: &GameId, winner: Option<&str>) -> Vec<Sent> {
        let has_begun = self.office.store.game(game).unwrap().unwrap().ledger.has_begun();
        let ruling = winner.map_or(if has_begun { OperatorRuling::Draw } else { OperatorRuling::Void }, |side| {
            OperatorRuling::Winner(side.into())
        });
        self.run(Errand::Act(Act::End { game: game.clone(), ruling, why: "Gone".into() }));
        self.deliver()
    }

    /// As the operator sees it, such as `ann@club.test 1662 290 1-0-0`.
    fn ladder(&self) -> Vec<String> {
        let ladders: Value = serde_json::from_str(&self.run(Errand::Ladders)).unwrap();
        let line = |it: &Value| {
            let address = it["address"].as_str().unwrap();
            format!("{address} {} {} {}-{}-{}", it["rating"], it["deviation"], it["won"], it["drawn"], it["lost"])
        };
        ladders[0]["rungs"].as_array().into_iter().flatten().map(line).collect()
    }

    /// The archive's standings.
    fn filed(&mut self) -> String {
        self.office.tend(self.now).unwrap();
        std::fs::read_to_string(self.office.archive.join("standings.json")).unwrap_or_default()
    }
}
