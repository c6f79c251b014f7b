//! Which games are rated, and how a rating moves.

use serde_json::json;

use super::*;
use crate::daemon::handler::commit::commit_effects;
use crate::judge::{Effects, week_of};
use crate::store;

/// One win between newcomers, by Glickman's formulas.
const ONE_WIN: [&str; 2] = ["ann@club.test 1662 290 1-0-0", "bob@club.test 1338 290 0-0-1"];

/// From "Example of the Glicko-2 system". He rounds as he goes, and so prints 1464.06.
#[test]
fn three_games_in_a_week_give_glickmans_worked_example() {
    let club = Club::new();
    let mut effects = Effects::default();
    for (name, rating, deviation) in [("Ann", 1500, 200), ("Bob", 1400, 30), ("Cy", 1550, 100), ("Di", 1700, 300)] {
        let before = json!({"rating": rating, "deviation": deviation, "volatility": 0.06});
        let card = json!({some_rules(): {"rating": {"week": 0, "before": before, "results": []}}});
        effects.competitions.ratings.insert(address(name), serde_json::from_value(card).unwrap());
    }
    commit_effects(club.handler(), effects, club.now()).unwrap();

    let week = week_of(club.now());
    beat(&club, "Ann", "Bob", "");
    beat(&club, "Cy", "Ann", "");
    club.advance(DAY);
    let (_, sent) = beat(&club, "Di", "Ann", "");
    assert_eq!(week_of(club.now()), week);
    to(&sent, "Ann").expect("report", "to 1464, with a deviation of 152.");

    // Her next game closes that week, and so stores its figures.
    club.advance(WEEK);
    beat(&club, "Ann", "Bob", "");
    let card = json!(store::competitions::ratings(club.store(), &address("Ann").parse().unwrap()).unwrap());
    let closed = &card[some_rules()]["rating"]["before"];
    for (figure, his, within) in
        [("rating", 1464.06, 0.01), ("deviation", 151.52, 0.005), ("volatility", 0.05999, 1e-5)]
    {
        assert!((closed[figure].as_f64().unwrap() - his).abs() < within, "{closed}");
    }
}

#[test]
fn a_result_counts_once_is_told_and_fades_with_idleness() {
    let club = Club::new();
    club.mail(PLAYERS[0], "ladder")[0].expect("notice", "No rated game has been finished yet");
    let id = invite(&club, ["Ann", "Bob"], "");
    play_first_orders(&club, &id, ["Ann", "Bob"]);
    let sent = write_in_game(&club, &id, "Bob", "ladder\nresign");
    assert_eq!(summary(&sent), ["ann report", "bob report", "bob notice"]);
    sent[0].expect("report", "rises by 162 to 1662, with a deviation of 290");
    sent[1].expect("report", "falls by 162 to 1338");
    sent[2].expect("notice", "1 1662 290 1 0 0 Ann 2 1338 290 0 0 1 Bob (you)");
    assert!(!sent[2].says("@") && !sent[2].subject.contains('['));

    for again in ["resign", "board", "rematch"] {
        write_in_game(&club, &id, "Bob", again);
    }
    assert_eq!(ladder_rows(&club), ONE_WIN);
    assert!(!archived_standings(&club).contains("Ann"));
    write_in_game(&club, &id, "Ann", "publish");
    assert!(
        archived_standings(&club).contains("\"Ann\"")
            && !archived_standings(&club).contains("Bob")
            && !archived_standings(&club).contains('@')
    );

    // The square root of 290.3 squared, and 52 times the square of 0.06 by 173.7.
    club.advance(53 * WEEK);
    assert_eq!(ladder_rows(&club)[0], "ann@club.test 1662 300 1-0-0");
    assert!(archived_standings(&club).contains("\"deviation\": 300"));
    club.advance(1000 * WEEK);
    assert_eq!(ladder_rows(&club)[0], "ann@club.test 1662 350 1-0-0");
    club.mail(PLAYERS[0], "ladder draughts")[0].expect("refusal", "draughts");
}

#[test]
fn an_adjudged_game_counts_and_one_struck_out_or_declined_does_not() {
    let club = Club::new();
    let id = invite(&club, ["Ann", "Bob"], "");
    end_by_operator(&club, &id, None);
    let id = invite(&club, ["Ann", "Bob"], "");
    assert!(write_in_game(&club, &id, "Bob", "decline").iter().all(|mail| !mail.says("rated")));
    assert!(ladder_rows(&club).is_empty());

    let id = invite(&club, ["Ann", "Bob"], "");
    play_first_orders(&club, &id, ["Ann", "Bob"]);
    to(&end_by_operator(&club, &id, Some("white")), "Ann").expect("report", "rises by 162");
    assert_eq!(ladder_rows(&club), ONE_WIN);
}

fn with_cy_in_bobs_seat() -> (Club, GameId) {
    let club = Club::new();
    let id = invite(&club, ["Ann", "Bob"], "");
    play_first_orders(&club, &id, ["Ann", "Bob"]);
    let asked = write_in_game(&club, &id, "Bob", "replace me with cy@club.test");
    mail_as(&club, "Cy", &to(&asked, "Cy").subject, &format!("take over {id}"));
    (club, id)
}

#[test]
fn a_substitutes_game_is_rated_for_the_player_who_began_it_wherever_he_has_moved() {
    let (club, id) = with_cy_in_bobs_seat();
    let other = invite(&club, ["Bob", "Di"], "");
    let asked = confirm_in_game(&club, &other, "Bob", "address rob@club.test");
    mail_as(&club, "Rob", &to(&asked, "Rob").subject, "address rob@club.test");
    let closing = write_in_game(&club, &id, "Cy", "resign");
    to(&closing, "Ann").expect("report", "rises by 162");
    to(&closing, "Cy").expect("report", "it counts for the player who began it");
    assert_eq!(ladder_rows(&club), [ONE_WIN[0], "rob@club.test 1338 290 0-0-1"]);
}

#[test]
fn a_loser_who_leaves_his_seat_and_is_forgotten_still_gives_the_winner_her_points() {
    let (club, id) = with_cy_in_bobs_seat();
    let asked = club.mail(&address("Bob"), "forget me");
    club.reply(&address("Bob"), &asked[0], "forget me")[0].expect("farewell", "I have erased");
    write_in_game(&club, &id, "Cy", "resign");
    assert_eq!(ladder_rows(&club), [ONE_WIN[0]]);
}

#[test]
fn a_loss_on_time_counts() {
    let club = Club::new();
    let id = invite(&club, ["Ann", "Bob"], "");
    play_first_orders(&club, &id, ["Ann", "Bob"]);
    let sent: Vec<_> = (0..30).flat_map(|_| club.wait(DAY)).collect();
    assert_eq!(club.game_called(&id).ledger.forfeited_by().len(), 1);
    assert!(sent.iter().any(|mail| mail.says("rises by 162")), "{sent:?}");
}

#[test]
fn a_result_that_is_recovered_from_a_players_copy_counts() {
    let club = Club::new();
    let id = invite(&club, ["Ann", "Bob"], "");
    play_first_orders(&club, &id, ["Ann", "Bob"]);
    let restored = Club::new();
    for (key, value) in store::backups::contents(club.store()).map(Result::unwrap) {
        store::backups::load_item(restored.store(), &key, &value).unwrap();
    }
    write_in_game(&club, &id, "Bob", "resign");
    let record = run_as_operator(&club, AdminRequest::Export(id.clone()));
    run_as_operator(&restored, AdminRequest::Act(AdminAction::Recover { game: id, record }));
    to(&restored.collect(), "Bob").expect("report", "falls by 162");
    assert_eq!(ladder_rows(&restored), ONE_WIN);
}

#[test]
fn some_games_are_not_rated_and_say_why() {
    let club = Club::new();
    let (id, sent) = beat(&club, "Ann", "Bob", "unrated");
    to(&sent, "Bob").expect("report", "not rated, as was asked");
    to(&write_in_game(&club, &id, "Ann", "rematch"), "Bob").expect("invitation", "not rated, as was asked");
    to(&beat(&club, "Ann", "Bob", "\n\nFirst: black").1, "Bob").expect("report", "the challenger's own");
    to(&beat(&club, "Ann", "Ann+2", "").1, "Ann").expect("report", "one mailbox");

    let id = invite(&club, ["Ann", "Bob"], "");
    write_in_game(&club, &id, "Ann", "accept");
    write_in_game(&club, &id, "Bob", "accept");
    write_in_game(&club, &id, "Ann", "draw");
    to(&write_in_game(&club, &id, "Bob", "draw"), "Bob").expect("report", "before each side had given an order");

    let mut pairs = crate::tests::samples().map(|(rules, options)| {
        club.mail(PLAYERS[0], &format!("challenge {} {} with cy@club.test {options}", PLAYERS[1], rules.name))
    });
    pairs.find(|sent| sent[0].kind == "invitation").unwrap()[0].expect("invitation", "since it has partners");
    assert!(ladder_rows(&club).is_empty() && archived_standings(&club).is_empty());
}

#[test]
fn a_private_game_counts_but_names_nobody() {
    let club = Club::new();
    let (id, _) = beat(&club, "Ann", "Bob", "");
    let (other, _) = beat(&club, "Cy", "Di", "private");
    write_in_game(&club, &id, "Ann", "publish");
    write_in_game(&club, &other, "Cy", "publish");
    assert!(archived_standings(&club).contains("Ann") && !archived_standings(&club).contains("Cy"));
    write_in_game(&club, &id, "Bob", "private");
    assert!(!archived_standings(&club).contains("Ann"));
    club.mail(&address("Cy"), "ladder")[0].expect("notice", "1662 290 1 0 0 (unnamed) (you)");
    assert_eq!(ladder_rows(&club).len(), 4);
}

#[test]
fn a_rating_follows_its_player_and_cannot_be_washed_out_by_a_fresh_address() {
    let club = Club::new();
    let move_to = |club: &Club, id: &GameId, old: &str, new: &str| {
        let line = format!("address {}", address(new));
        let asked = confirm_in_game(club, id, old, &line);
        to(&mail_as(club, new, &to(&asked, new).subject, &line), new).expect("notice", "have moved");
    };
    let (id, _) = beat(&club, "Ann", "Bob", "");
    move_to(&club, &id, "Bob", "Rob");
    assert_eq!(ladder_rows(&club), [ONE_WIN[0], "rob@club.test 1338 290 0-0-1"]);

    beat(&club, "Ann", "Rob", "");
    let (id, _) = beat(&club, "Fresh", "Cy", "");
    move_to(&club, &id, "Fresh", "Rob");
    let ladder = ladder_rows(&club);
    assert!(ladder.len() == 3 && ladder[2].starts_with("rob@") && ladder[2].ends_with("0-0-2"), "{ladder:?}");
}

#[test]
fn a_forgotten_player_leaves_no_rating_and_no_entry() {
    let club = Club::new();
    beat(&club, "ann", "bob", "");
    organise(&club, &["ann", "bob", "cat"], "4");
    let id = invite(&club, ["ann", "bob"], "");
    play_first_orders(&club, &id, ["ann", "bob"]);
    // It resigns a rated game, which must not bring his rating back.
    confirm_in_game(&club, &id, "bob", "forget me");
    assert!(ladder_rows(&club).len() == 1 && ladder_rows(&club)[0].ends_with("2-0-0"), "{:?}", ladder_rows(&club));
    for (key, value) in store::backups::contents(club.store()).map(Result::unwrap) {
        let text = String::from_utf8_lossy(&[key, value].concat()).into_owned();
        assert!(!text.contains(&address("bob")), "{text}");
    }
}
