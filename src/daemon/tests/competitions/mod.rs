//! Ratings and tournaments, by mail.

mod ratings;
mod standings_page;
mod tournaments;

use serde_json::Value;

use super::*;
use crate::daemon::scheduled::run_due::run_due;
use crate::daemon::{AdminAction, AdminRequest};
use crate::judge::OperatorRuling;
use crate::record::PlayerId;
use crate::store;
use crate::time::Seconds;

const WEEK: Seconds = Seconds::days(7);

/// `Ann` writes from `ann@club.test`.
fn address(name: &str) -> String {
    format!("{}@club.test", name.to_lowercase())
}

#[track_caller]
fn to<'a>(sent: &'a [Letter], name: &str) -> &'a Letter {
    last_to(sent, &address(name))
}

/// With his name in the `From` line.
fn mail_as(club: &Club, name: &str, subject: &str, text: &str) -> Vec<Letter> {
    club.exchange(&Draft { name: name.to_owned(), ..Draft::new(&address(name), text).with_subject(subject) })
}

/// A reply to his latest mail of that game.
fn write_in_game(club: &Club, id: &GameId, name: &str, text: &str) -> Vec<Letter> {
    let game = club.game_called(id);
    let token = game.current_token(game.player_with(&address(name).parse().unwrap()).unwrap());
    mail_as(club, name, &format!("Re: [{token}]"), text)
}

/// He asks in that game, and then confirms it.
fn confirm_in_game(club: &Club, id: &GameId, name: &str, command: &str) -> Vec<Letter> {
    let asked = write_in_game(club, id, name, command);
    mail_as(club, name, &to(&asked, name).subject, command)
}

fn invite(club: &Club, [first, second]: [&str; 2], terms: &str) -> GameId {
    let sent = mail_as(club, first, "Hello", &format!("{} {terms}", challenge(&address(second))));
    game_id(&sent[0])
}

/// Both accept, and play until each has moved.
fn play_first_orders(club: &Club, id: &GameId, names: [&str; 2]) {
    for name in names {
        write_in_game(club, id, name, "accept");
    }
    while !club.game_called(id).ledger.state().has_every_side_moved() {
        let game = club.game_called(id);
        let player = |name: &str| game.player_with(&address(name).parse().unwrap()).unwrap();
        let name = names.into_iter().find(|name| game.ledger.waits_for(player(name))).unwrap();
        let order = game.ledger.state().judged().unwrap().example(game.ledger.seat_of(player(name)).unwrap()).unwrap();
        assert!(write_in_game(club, id, name, &order).iter().all(|mail| mail.kind == "report"));
    }
}

/// Gives the game, and its closing mail.
fn beat(club: &Club, winner: &str, loser: &str, terms: &str) -> (GameId, Vec<Letter>) {
    let id = invite(club, [winner, loser], terms);
    play_first_orders(club, &id, [winner, loser]);
    let sent = write_in_game(club, &id, loser, "resign");
    (id, sent)
}

fn run_as_operator(club: &Club, request: AdminRequest) -> String {
    let mut out = Vec::new();
    request.run((club.store(), &club.handler().data), || Ok(club.handler()), true, &mut out, club.now()).unwrap();
    String::from_utf8(out).unwrap()
}

fn end_by_operator(club: &Club, game: &GameId, winner: Option<&str>) -> Vec<Letter> {
    let has_begun = store::games::load(club.store(), game).unwrap().unwrap().ledger.has_begun();
    let ruling = winner.map_or(if has_begun { OperatorRuling::Draw } else { OperatorRuling::Void }, |side| {
        OperatorRuling::Winner(side.into())
    });
    run_as_operator(club, AdminRequest::Act(AdminAction::End { game: game.clone(), ruling, why: "Gone".into() }));
    club.collect()
}

/// As the operator sees it, such as `ann@club.test 1662 290 1-0-0`.
fn ladder_rows(club: &Club) -> Vec<String> {
    let ladders: Value = serde_json::from_str(&run_as_operator(club, AdminRequest::Ladders)).unwrap();
    let line = |it: &Value| {
        let address = it["address"].as_str().unwrap();
        format!("{address} {} {} {}-{}-{}", it["rating"], it["deviation"], it["won"], it["drawn"], it["lost"])
    };
    ladders[0]["rungs"].as_array().into_iter().flatten().map(line).collect()
}

/// The archive's standings.
fn archived_standings(club: &Club) -> String {
    run_due(club.handler(), club.now()).unwrap();
    std::fs::read_to_string(club.handler().archive.join("standings.json")).unwrap_or_default()
}

/// From somebody with no code, who is asked whether it was he.
#[track_caller]
fn confirm_as(club: &Club, name: &str, text: &str) -> Vec<Letter> {
    let asked = mail_as(club, name, "Hello", text);
    assert_eq!(asked.len(), 1);
    to(&asked, name).expect("notice", "I have done nothing yet");
    mail_as(club, name, &asked[0].subject, text)
}

/// The first opens it, and the others enter. Gives its ID and the last mail.
fn organise(club: &Club, names: &[&str], terms: &str) -> (String, Vec<Letter>) {
    let mut sent = confirm_as(club, names[0], &format!("tournament {} for {terms}", some_rules()));
    let id = sent[0].subject.rsplit(' ').next().unwrap().to_owned();
    for name in &names[1..] {
        sent = confirm_as(club, name, &format!("enter {id}"));
    }
    (id, sent)
}

fn games_of(club: &Club, name: &str) -> Vec<GameId> {
    store::games::of_player(club.store(), &address(name).parse().unwrap())
        .unwrap()
        .into_iter()
        .map(|(id, _)| id)
        .collect()
}

fn game_between(club: &Club, one: &str, other: &str) -> GameId {
    games_of(club, one).into_iter().find(|id| games_of(club, other).contains(id)).unwrap()
}

/// How many of his games he has the first side in.
fn games_as_first_side(club: &Club, name: &str) -> usize {
    games_of(club, name)
        .iter()
        .filter(|id| club.game_called(id).address(PlayerId::CHALLENGER).as_str() == address(name))
        .count()
}
