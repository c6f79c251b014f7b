use super::*;
use crate::engine::{AnyRules, registry};
use crate::games::naval::Naval;
use crate::games::naval::ship_name::Name;
use crate::notation::{Command, Header, Reply};
use crate::rules::Rules;
use crate::tests::{assert_refused, refusal};

fn names(file: &str) -> Vec<String> {
    fields(file)["ships"].as_object().unwrap().keys().cloned().collect()
}

fn terms(options: &str, given: &str) -> Result<Vec<Header>, &'static str> {
    registry::named("naval").unwrap().terms(options, &Header::all_in(given)).map_err(|error| error.reason.key)
}

#[test]
fn a_file_with_only_its_rules_is_the_patrol() {
    assert_eq!(names("Rules: naval"), ["Ajax", "Dart", "Falcon", "Kestrel"]);
}

#[test]
fn a_challenge_writes_out_the_same_scenario_that_its_name_gives() {
    for (name, value) in [("patrol", 3), ("narrows", 5), ("raider", 4), ("fleet", 14), ("1914", 8), ("1942", 8)] {
        let written = terms(name, "").unwrap();
        assert!(written.iter().all(|header| header.key != "Scenario"), "the record must not lean on the name");
        let game = Naval::set_up(&written).unwrap();
        assert_eq!(game, Naval::set_up(&[Header::new("Scenario", name)]).unwrap());
        assert_eq!(game.fields()["value"], serde_json::json!({"white": value, "black": value}), "{name}");
    }
}

#[test]
fn a_challenge_may_set_the_turns() {
    for options in ["narrows, 12 turns", "Scenario: Narrows turns=12", "12 turns", "turns 12"] {
        assert_eq!(Naval::set_up(&terms(options, "").unwrap()).unwrap().last_turn, 12, "{options}");
    }
    assert_eq!(terms("narows", ""), Err("table.unknown_scenario"));
    assert_eq!(terms("fleet 101 turns", ""), Err("naval.how_many_turns"));
    assert_eq!(terms("fleet at dawn", ""), Err("naval.which_options"));
    assert_eq!(terms("12 turns", "Turns: 9"), Err("table.chosen_twice"));
}

#[test]
fn a_players_lines_replace_those_of_the_same_key() {
    let own = format!("Ship: {AJAX}\nShip: {FAR}\n");
    let shape = |options, given: &str| {
        let game = Naval::set_up(&terms(options, given).unwrap()).unwrap();
        (game.sea.ships.len(), game.sea.areas.len(), game.last_turn)
    };
    assert_eq!(shape("", &own), (2, 0, 20));
    assert_eq!(shape("narrows", &own), (2, 5, 25));
    assert_eq!(shape("", "Scenario: narrows\nShoal: 1 1, 2 2, 3 1\nTurns: 5"), (6, 4, 5));
    assert_eq!(shape("", "Land: 1 1, 2 2, 3 1, 1 1"), (4, 1, 20));
}

#[test]
fn a_bad_line_of_a_scenario_is_refused_with_its_number_and_the_reason() {
    for (line, words) in [
        ("Scenario: narows", "did you mean \"narrows\"?"),
        ("Turns: 0", "from 1 to 100"),
        ("Turns: 101", "from 1 to 100"),
        ("First: white", "given twice"),
        ("Ship: red cruiser Orion 5 5 N", "\"white\" or \"black\""),
        ("Ship: white frigate Orion 5 5 N", "no class called \"frigate\""),
        ("Ship: white cruiser heavy Ajax 5 5 N", "a name with a capital, and a place"),
        ("Ship: white cruiser Admiral Flota Sovetskogo 5 5 N", "3 to 20"),
        ("Ship: black cruiser AJAX 5 5 N", "already a ship called Ajax"),
        ("Ship: white cruiser Orion 72.01 5 N", "off the table"),
        ("Ship: white cruiser Orion 5 5 NNE", "need a heading"),
        ("Ship: white cruiser Orion 11 24 N", "within an inch of Ajax"),
        ("Ship: white cruiser Orion 5 5 N, waterline 2", "at most one waterline hit"),
        ("Ship: white cruiser Orion 5 5 N, engine 5", "at most four engine hits"),
        ("Ship: white cruiser Orion 5 5 N, bridge 256", "at most nine bridge hits"),
        ("Ship: white cruiser Orion 5 5 N, lost tube", "only A and Y"),
        ("Ship: white cruiser Orion 5 5 N, making 8.01", "8 inches at most"),
        ("Ship: white cruiser Orion 5 5 N, buy my pills", "only such notes"),
        ("Shoal: 1 1, 2 2", "this has 2"),
        ("Shoal: 1 1, 2 2, 3", "corners in order"),
        ("Shoal: 1 1, 5 5, 5 1, 1 5", "crosses itself"),
        ("Land: 1 1, 5 48.01, 5 1", "off the table"),
        ("Land: 10 24, 20 20, 20 30", "Ajax, at 10 24, would begin on land"),
    ] {
        assert_refused(&action(&[AJAX, FAR], line), words);
    }
    assert_refused(&action(&[AJAX], ""), "Black has no ship");
    assert_refused("Rules: naval\nScenario: narrows\nShip: white cruiser Orion 36 10 N", "would begin on a shoal");
}

#[test]
fn fleets_and_terrain_are_allowed_up_to_their_limits_and_no_further() {
    let lines =
        |count: usize, line: fn(usize) -> String| action(&[FAR, AJAX], &(0..count).map(line).collect::<String>());
    let ships = |count| lines(count, |n| format!("Ship: white destroyer D-{n} {} 40 N\n", 2 * n));
    assert_eq!(names(&ships(11)).len(), 13);
    assert_refused(&ships(12), "a side may have 12 ships");
    let areas = |count| lines(count, |n| format!("Shoal: {n} 1, {n} 5, 30 3\n"));
    assert_eq!(standing(&areas(16)), "white to act");
    assert_refused(&areas(17), "may have 16 shoals");
    let corners =
        |count| lines(0, |_| String::new()) + "Land: 0 9" + &(1..count).map(|n| format!(", {n} 1")).collect::<String>();
    assert_eq!(standing(&corners(16)), "white to act");
    assert_refused(&corners(17), "this has 17");
}

#[test]
fn no_ship_can_be_named_for_a_seat_a_header_or_a_command() {
    let keys = "Record Game Key Rules Version Dice Invited Challenger Commitment Salt Name Declined Genesis Sealed \
                Opened Throw Ruling Result Signed Seed White Black Include";
    let commands = "challenge accept decline board record moves games rules help say draw resign repair Say-So";
    for word in keys.split(' ').chain(commands.split(' ')).chain(Naval::HEADERS.iter().copied()) {
        let (line, message) = refusal(&action(&[&format!("white cruiser {word} 5 5 N"), FAR], ""));
        assert!(line == 3 && message.contains("no ship can be called that"), "{word}: {message}");
    }
}

#[test]
fn an_awkward_name_works_as_the_first_order_of_a_file_in_a_mail_and_as_a_target() {
    // Like a seat, a header, a step, turret letters or a square.
    for name in
        ["Blackwood", "Whitehall", "Rulers", "Shipp", "Forwarder", "Portland", "Firefly", "Bay", "A-10", "C34", "Hull"]
    {
        assert_eq!(Name::new(name).unwrap().as_str(), name);
        let ships = [&*format!("white cruiser {name} 10 24 E"), "black cruiser Falcon 12 30 E"];
        let orders = format!("{name}: ahead 2\nFalcon: fire {name}, ahead 2 [4 1 2 1]");
        assert_eq!(ship(&action(&ships, &orders), name)["speed"], 6, "{name}");
        let mail = format!("{name}: ahead 2");
        assert_eq!(Reply::read(&mail, &AnyRules).unwrap().instructions[0].command, Command::Order(mail.clone()));
    }
}

#[test]
fn a_faulty_first_order_is_refused_as_an_order_and_not_as_a_header() {
    assert_refused(&action(&[AJAX, FAR], "Ajax: ahaed 4"), "I expect a step here");
    assert_refused(&action(&[AJAX, FAR], "Ajax: fire"), "name the target");
    assert_refused(&action(&[AJAX, FAR], "Ajax: charge!"), "not an order that I know");
    assert_refused(&action(&[AJAX, FAR], "Weather: fine"), "no header called \"Weather\"");
    assert_eq!(whereabouts(&action(&[AJAX, FAR], "Ajax:\nahead 4\nport"), "Ajax"), "14 24 NE afloat");
}

#[test]
fn an_order_in_a_file_may_run_over_several_lines() {
    let file = action(&[AJAX, "black cruiser Falcon 12 30 E"], "Ajax: ahead 2\",\nport\nfire Falcon [4 1 2]");
    assert_eq!(
        (whereabouts(&file, "Ajax"), ship(&file, "Falcon")["speed"].clone()),
        ("12 24 NE afloat".into(), 6.into())
    );
}

#[test]
fn the_manuals_own_scenario_can_be_played() {
    let block = Naval::MANUAL.split("```").find(|block| block.contains("\nLand: ")).unwrap();
    assert_eq!(whereabouts(&format!("Rules: naval{block}Kestrel: ahead 12"), "Kestrel"), "51.51 22.01 SW afloat");
}
