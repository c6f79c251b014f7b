use serde_json::json;

use super::*;
use crate::judge::{Effects, week_of};

/// One win between newcomers, by Glickman's formulas.
const ONE_WIN: [&str; 2] = ["ann@club.test 1662 290 1-0-0", "bob@club.test 1338 290 0-0-1"];

/// From "Example of the Glicko-2 system". He rounds as he goes, and so prints 1464.06.
#[test]
fn three_games_in_a_week_give_glickmans_worked_example() {
    let mut club = Club::new();
    let mut decision = Effects::default();
    for (name, rating, deviation) in [("Ann", 1500, 200), ("Bob", 1400, 30), ("Cy", 1550, 100), ("Di", 1700, 300)] {
        let before = json!({"rating": rating, "deviation": deviation, "volatility": 0.06});
        let card = json!({rules(): {"rating": {"week": 0, "before": before, "results": []}}});
        decision.contests.cards.insert(address(name), serde_json::from_value(card).unwrap());
    }
    club.office.carry_out(decision, club.now).unwrap();

    let week = week_of(club.now);
    club.beat("Ann", "Bob", "");
    club.beat("Cy", "Ann", "");
    club.now += DAY;
    let (_, sent) = club.beat("Di", "Ann", "");
    assert_eq!(week_of(club.now), week);
    to(&sent, "Ann").expect("report", "to 1464, with a deviation of 152.");

    // Her next game closes that week, and so stores its figures.
    club.now += WEEK;
    club.beat("Ann", "Bob", "");
    let card = json!(club.office.store.card(&address("Ann").parse().unwrap()).unwrap());
    let closed = &card[rules()]["rating"]["before"];
    for (figure, his, within) in
        [("rating", 1464.06, 0.01), ("deviation", 151.52, 0.005), ("volatility", 0.05999, 1e-5)]
    {
        assert!((closed[figure].as_f64().unwrap() - his).abs() < within, "{closed}");
    }
}

#[test]
fn a_result_counts_once_is_told_and_fades_with_idleness() {
    let mut club = Club::new();
    club.mail(PLAYERS[0], "ladder")[0].expect("notice", "No rated game has been finished yet");
    let id = club.invite(["Ann", "Bob"], "");
    club.skirmish(&id, ["Ann", "Bob"]);
    let sent = club.in_game(&id, "Bob", "ladder\nresign");
    assert_eq!(summary(&sent), ["ann report", "bob report", "bob notice"]);
    sent[0].expect("report", "rises by 162 to 1662, with a deviation of 290");
    sent[1].expect("report", "falls by 162 to 1338");
    sent[2].expect("notice", "1 1662 290 1 0 0 Ann 2 1338 290 0 0 1 Bob (you)");
    assert!(!sent[2].text.contains('@') && !sent[2].subject.contains('['));

    for again in ["resign", "board", "rematch"] {
        club.in_game(&id, "Bob", again);
    }
    assert_eq!(club.ladder(), ONE_WIN);
    assert!(!club.filed().contains("Ann"));
    club.in_game(&id, "Ann", "publish");
    assert!(club.filed().contains("\"Ann\"") && !club.filed().contains("Bob") && !club.filed().contains('@'));

    // The square root of 290.3 squared, and 52 times the square of 0.06 by 173.7.
    club.now += 53 * WEEK;
    assert_eq!(club.ladder()[0], "ann@club.test 1662 300 1-0-0");
    assert!(club.filed().contains("\"deviation\": 300"));
    club.now += 1000 * WEEK;
    assert_eq!(club.ladder()[0], "ann@club.test 1662 350 1-0-0");
    club.mail(PLAYERS[0], "ladder draughts")[0].expect("refusal", "draughts");
}

#[test]
fn an_adjudged_game_counts_and_one_struck_out_or_declined_does_not() {
    let mut club = Club::new();
    let id = club.invite(["Ann", "Bob"], "");
    club.end(&id, None);
    let id = club.invite(["Ann", "Bob"], "");
    assert!(club.in_game(&id, "Bob", "decline").iter().all(|mail| !mail.text.contains("rated")));
    assert!(club.ladder().is_empty());

    let id = club.invite(["Ann", "Bob"], "");
    club.skirmish(&id, ["Ann", "Bob"]);
    to(&club.end(&id, Some("white")), "Ann").expect("report", "rises by 162");
    assert_eq!(club.ladder(), ONE_WIN);
}

fn with_cy_in_bobs_seat() -> (Club, GameId) {
    let mut club = Club::new();
    let id = club.invite(["Ann", "Bob"], "");
    club.skirmish(&id, ["Ann", "Bob"]);
    let asked = club.in_game(&id, "Bob", "replace me with cy@club.test");
    club.sign("Cy", &to(&asked, "Cy").subject, &format!("take over {id}"));
    (club, id)
}

#[test]
fn a_substitutes_game_is_rated_for_the_player_who_began_it_wherever_he_has_moved() {
    let (mut club, id) = with_cy_in_bobs_seat();
    let other = club.invite(["Bob", "Di"], "");
    let asked = club.insist(&other, "Bob", "address rob@club.test");
    club.sign("Rob", &to(&asked, "Rob").subject, "address rob@club.test");
    let closing = club.in_game(&id, "Cy", "resign");
    to(&closing, "Ann").expect("report", "rises by 162");
    to(&closing, "Cy").expect("report", "it counts for the player who began it");
    assert_eq!(club.ladder(), [ONE_WIN[0], "rob@club.test 1338 290 0-0-1"]);
}

#[test]
fn a_loser_who_leaves_his_seat_and_is_forgotten_still_gives_the_winner_her_points() {
    let (mut club, id) = with_cy_in_bobs_seat();
    let asked = club.mail(&address("Bob"), "forget me");
    club.reply(&address("Bob"), &asked[0], "forget me")[0].expect("farewell", "I have erased");
    club.in_game(&id, "Cy", "resign");
    assert_eq!(club.ladder(), [ONE_WIN[0]]);
}

#[test]
fn a_loss_on_time_counts() {
    let mut club = Club::new();
    let id = club.invite(["Ann", "Bob"], "");
    club.skirmish(&id, ["Ann", "Bob"]);
    let sent: Vec<_> = (0..30).flat_map(|_| club.wait(DAY)).collect();
    assert_eq!(club.stored(&id).ledger.forfeited_by().len(), 1);
    assert!(sent.iter().any(|mail| mail.text.contains("rises by 162")), "{sent:?}");
}

#[test]
fn a_result_that_is_recovered_from_a_players_copy_counts() {
    let mut club = Club::new();
    let id = club.invite(["Ann", "Bob"], "");
    club.skirmish(&id, ["Ann", "Bob"]);
    let mut restored = Club::new();
    for (key, value) in club.office.store.contents().map(Result::unwrap) {
        restored.office.store.load(&key, &value).unwrap();
    }
    club.in_game(&id, "Bob", "resign");
    let record = club.run(Errand::Export(id.clone()));
    restored.run(Errand::Act(Act::Recover { game: id, record }));
    to(&restored.deliver(), "Bob").expect("report", "falls by 162");
    assert_eq!(restored.ladder(), ONE_WIN);
}

#[test]
fn some_games_are_not_rated_and_say_why() {
    let mut club = Club::new();
    let (id, sent) = club.beat("Ann", "Bob", "unrated");
    to(&sent, "Bob").expect("report", "not rated, as was asked");
    to(&club.in_game(&id, "Ann", "rematch"), "Bob").expect("invitation", "not rated, as was asked");
    to(&club.beat("Ann", "Bob", "\n\nFirst: black").1, "Bob").expect("report", "the challenger's own");
    to(&club.beat("Ann", "Ann+2", "").1, "Ann").expect("report", "one mailbox");

    let id = club.invite(["Ann", "Bob"], "");
    club.in_game(&id, "Ann", "accept");
    club.in_game(&id, "Bob", "accept");
    club.in_game(&id, "Ann", "draw");
    to(&club.in_game(&id, "Bob", "draw"), "Bob").expect("report", "before each side had given an order");

    let mut pairs = crate::tests::samples().map(|(rules, options)| {
        club.mail(PLAYERS[0], &format!("challenge {} {} with cy@club.test {options}", PLAYERS[1], rules.name))
    });
    pairs.find(|sent| sent[0].kind == "invitation").unwrap()[0].expect("invitation", "since it has partners");
    assert!(club.ladder().is_empty() && club.filed().is_empty());
}

#[test]
fn a_private_game_counts_but_names_nobody() {
    let mut club = Club::new();
    let (id, _) = club.beat("Ann", "Bob", "");
    let (other, _) = club.beat("Cy", "Di", "private");
    club.in_game(&id, "Ann", "publish");
    club.in_game(&other, "Cy", "publish");
    assert!(club.filed().contains("Ann") && !club.filed().contains("Cy"));
    club.in_game(&id, "Bob", "private");
    assert!(!club.filed().contains("Ann"));
    club.mail(&address("Cy"), "ladder")[0].expect("notice", "1662 290 1 0 0 (unnamed) (you)");
    assert_eq!(club.ladder().len(), 4);
}

#[test]
fn a_rating_follows_its_player_and_cannot_be_washed_out_by_a_fresh_address() {
    let mut club = Club::new();
    let move_to = |club: &mut Club, id: &GameId, old: &str, new: &str| {
        let line = format!("address {}", address(new));
        let asked = club.insist(id, old, &line);
        to(&club.sign(new, &to(&asked, new).subject, &line), new).expect("notice", "have moved");
    };
    let (id, _) = club.beat("Ann", "Bob", "");
    move_to(&mut club, &id, "Bob", "Rob");
    assert_eq!(club.ladder(), [ONE_WIN[0], "rob@club.test 1338 290 0-0-1"]);

    club.beat("Ann", "Rob", "");
    let (id, _) = club.beat("Fresh", "Cy", "");
    move_to(&mut club, &id, "Fresh", "Rob");
    let ladder = club.ladder();
    assert!(ladder.len() == 3 && ladder[2].starts_with("rob@") && ladder[2].ends_with("0-0-2"), "{ladder:?}");
}

#[test]
fn a_forgotten_player_leaves_no_rating_and_no_entry() {
    let mut club = Club::new();
    club.beat("ann", "bob", "");
    club.organise(&["ann", "bob", "cat"], "4");
    let id = club.invite(["ann", "bob"], "");
    club.skirmish(&id, ["ann", "bob"]);
    // It resigns a rated game, which must not bring his rating back.
    club.insist(&id, "bob", "forget me");
    assert!(club.ladder().len() == 1 && club.ladder()[0].ends_with("2-0-0"), "{:?}", club.ladder());
    for (key, value) in club.office.store.contents().map(Result::unwrap) {
        let text = String::from_utf8_lossy(&[key, value].concat()).into_owned();
        assert!(!text.contains(&address("bob")), "{text}");
    }
}
