//! Games from a real table, written down with totals, outcomes and corrections.

use serde_json::{Value, json};

use crate::support::{in_project, run_on};

/// The dice are those of a wargamer's report of the battle.
const GREEN_FIELDS: &str = "The Battle of Green Fields
Rules: hundred-years
White: Edward
Black: David
Table: 60 48
Unit: white Knights, 18 knights at 12 5 facing N
Unit: white Spears, 36 spears at 34 5 facing N
Unit: white Archers, 30 archers at 48 2 facing N
Unit: black Chivalry, 18 knights at 12 43 facing S
Unit: black Pikes, 36 pikes at 26 46 facing S
Unit: black Crossbows, 24 crossbows at 42 43 facing S

white: Knights: advance 12, Spears: advance 12, Archers: advance 6, fire at Crossbows
black: Chivalry: advance 12, Pikes: advance 12, Crossbows: advance 15
Archers roll 21 on six dice
Crossbows save 2

white: Knights: charge Chivalry, Spears: advance 4, Archers: hold
black: Chivalry: charge Knights, Pikes: advance 3, Crossbows: fire at Spears
Crossbows score 13, Spears save 1
Archers score 43, Crossbows save none
Chivalry roll 40, Knights roll 43
Knights fail 11, Chivalry fail 20
";

const DUEL: &str =
    "Rules: chessboard-war\nFirst: white\nPlace: white horse c3, foot a1, archer f4\nPlace: black foot c5 f6 e6\n";

fn strengths(file: &str) -> Value {
    let units = run_on("adjudicate --json", file).ok().json()["units"].clone();
    units.as_object().unwrap().iter().map(|(name, unit)| (name.clone(), unit["strength"].clone())).collect()
}

#[test]
fn green_fields_comes_out_with_the_reports_losses_and_an_article_with_no_luck() {
    let left = json!({"Knights": 7, "Spears": 28, "Archers": 30, "Chivalry": 0, "Pikes": 36, "Crossbows": 11});
    assert_eq!(strengths(GREEN_FIELDS), left);
    let ended = format!("{GREEN_FIELDS}result: white\n");
    run_on("report", &ended).ok().says("Edward").never_says("luck").never_says("dice");
    run_on("adjudicate", &ended).ok().says("so they are not listed").never_says("Throw 1");

    let forgotten = GREEN_FIELDS.split("Crossbows score").next().unwrap().to_owned()
        + "Spears lose 8\nCrossbows lose 10\nKnights lose 11, Chivalry lose 18\n";
    assert_eq!(strengths(&forgotten), left);
    assert_eq!(strengths(&forgotten.replace("Chivalry lose 18", "Chivalry dies")), left);
}

#[test]
fn missing_dice_are_named_with_their_owner_and_purpose() {
    let without = |line: &str| run_on("adjudicate", GREEN_FIELDS.replace(line, ""));
    without("Crossbows save 2\n").fails(1, "5 dice for Crossbows to save, needing 6");
    without("Archers roll 21 on six dice\n").fails(1, "6 dice for Archers to fire at Crossbows");
    let with = |old: &str, new: &str| run_on("adjudicate", GREEN_FIELDS.replace(old, new));
    with("roll 21", "roll 37").fails(1, "which make from 6 to 36");
    with("on six dice", "on nine dice").fails(1, "not of 9 dice, but 6 dice");
    with("Crossbows save 2", "Crossbows 2 survive").fails(1, "cannot read this as a note");
    with("Crossbows save 2", "Crossbows save two").ok();
    with("Archers roll 21", "Archer roll 21").fails(1, "fits no throw");
    with("Archers roll 21 on six dice", "[21]").fails(1, "write [total 21]");
    with("Crossbows save 2", "Crossbows lose 6").fails(1, "the nearest is Crossbows losing 5");
    run_on("adjudicate", format!("{DUEL}c3xc5 [1]\n")).fails(1, "2 dice for c3 to attack c5, of which 1 is given");
}

#[test]
fn an_outcome_does_for_the_faces() {
    let pieces = |lines: &str| run_on("adjudicate --json", format!("{DUEL}{lines}\n")).ok().json()["pieces"].clone();
    for (outcome, faces) in [
        ("c3xc5 kills", "c3xc5 [6 6]"),
        ("c3xc5, kills.", "c3xc5 [total 9]"),
        ("white: c3xc5\nkills", "c3xc5 [6 6]"),
        ("c3xc5 total 9", "c3xc5 [6 6]"),
        ("c3xc5 c3 dies", "c3xc5 [1 1 6 6]"),
        ("fire f4-f6 1 hit", "fire f4-f6 [6]"),
        ("c3xc5 dies", "c3xc5 [1 1 6 6]"),
        ("c3xc5 [drives back]", "c3xc5 [1 2 1 1]"),
        ("fire f4-f6 misses", "fire f4-f6 [1]"),
        ("fire f4-f6\nf6 dies", "fire f4-f6 [6]"),
    ] {
        assert_eq!(pieces(outcome), pieces(faces), "{outcome}");
    }
    run_on("adjudicate", format!("{DUEL}a1-a2 kills\n")).fails(1, "throws no dice");
    run_on("adjudicate", format!("{DUEL}c3xc5 kills\nc5xe5 kills\n")).fails(1, ":6:");

    let guard =
        "Rules: chessboard-war\nFirst: white\nPlace: white horse i15, foot a1\nPlace: black foot i17 r9\ni15xi17 kills";
    run_on("adjudicate", guard).fails(1, "no fall of the dice");
    assert_eq!(run_on("adjudicate --json", format!("{guard}, wins")).ok().json()["result"], "white");
    assert_eq!(run_on("adjudicate --json", format!("{guard}, dies")).ok().json()["to_act"], "black");
}

#[test]
fn a_seed_above_or_below_a_record_makes_further_orders_repeatable() {
    let whole = std::fs::read_to_string(in_project("archive/chessboard-war/record.txt")).unwrap();
    let last_signature = whole.rfind("\nSigned:").unwrap();
    let last_order = whole[..last_signature].rfind("\nSigned:").unwrap();
    let after = last_order
        + whole[last_order..]
            .match_indices('\n')
            .find(|(at, _)| *at > 0 && !whole[last_order + at + 1..].starts_with(' '))
            .unwrap()
            .0;
    let (record, order) = (&whole[..=after], whole[after + 1..].lines().next().unwrap());
    for file in [
        format!("{record}Seed: again\n{order}\n"),
        format!("Seed: again\n{record}{order}\n"),
        format!("{record}{order}\nSeed: again\n"),
    ] {
        assert_eq!(run_on("adjudicate --json", &file).ok().json()["seed"], "again");
    }
    run_on("adjudicate", format!("{record}Seed: a\nSeed: b\n")).fails(1, "given twice");
}
