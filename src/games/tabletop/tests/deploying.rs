//! Free and hidden deployment, and two commanders to a side.

use super::{File, HUNDRED, JUNIOR, table};
use crate::rules::{Seat, Turn};

const FREE: [&str; 8] = [
    "Village: 50 2, 60 2, 60 10, 50 10",
    "Deploy: white, within 12 of the south edge",
    "Deploy: black, 0 36, 72 48",
    "white Buffs, foot",
    "white Rifles, light",
    "white Gun, gun",
    "white Picket, light at 30 20 facing N",
    "black Foes, foot",
];

fn awaited(file: &File) -> Vec<String> {
    let state = file.play().0.state;
    state.waiting().iter().map(|seat| state.name(seat).to_owned()).collect()
}

fn then(file: &File, lines: &str) -> File {
    File(format!("{}{lines}\n", file.0))
}

#[test]
fn units_with_no_place_are_spread_out_and_go_where_their_commander_says() {
    let file = table(JUNIOR, &FREE);
    assert_eq!(["Buffs", "Gun", "Foes"].map(|it| file.play().place(it)), ["11.52 6 N", "59.76 6 N", "36 42 S"]);
    let white =
        "gun: form right of buffs. buffs: deploy at 30 10 in column facing north-east. rifles: deploy in village";
    let game = file.turn(white, "foes: deploy on the left", &[]).play();
    assert_eq!(["Buffs", "Rifles", "Foes"].map(|it| game.place(it)), ["30 10 NE", "55 6 N", "59.76 42 S"]);
    assert_eq!((&game.unit("Gun")["facing"], &game.0.state.fields()["turn"]), (&"NE".into(), &1.into()));
    game.tells("the Rifles in the village");
}

#[test]
fn a_deployment_is_sealed_unless_the_scenario_says_that_it_is_open() {
    assert!(matches!(table(JUNIOR, &FREE).play().0.state.turn(), Turn::Sealed(_)));
    let open = table(HUNDRED, &["Deployment: open", FREE[1], FREE[2], "white Ours, spears", "black Foes, pikes"]);
    assert_eq!(open.play().0.state.turn(), Turn::Open(Seat(0)));
    assert_eq!(awaited(&then(&open, "white: continue\nblack: continue")), ["white", "black"]);
}

#[test]
fn a_deployment_that_cannot_be_made_is_refused_whole() {
    let file = table(JUNIOR, &FREE);
    for (order, words) in [
        ("buffs: deploy at 30 14", "wholly in your zone, between 0 0 and 72 12"),
        ("buffs: deploy at 30 6. rifles: deploy at 32 6", r#""Buffs" leaves it no room"#),
        ("picket: deploy at 30 6", "outside your zone"),
        ("buffs: charge foes", "still deploying"),
        ("buffs: form behind rifles. rifles: form left of buffs", "a place of its own"),
    ] {
        file.refuses(&format!("white: {order}"), words);
    }
    file.quietly("continue", 1).refuses("white: buffs: deploy at 30 6", "deployed already");
}

#[test]
fn an_army_with_two_commanders_moves_when_both_have_ordered() {
    let file = table(JUNIOR, &["Command: white, Grenadiers, Smith, Highlanders"]);
    file.refuses("white: highlanders: advance 4", "this order is for Scots and Gun");
    let chief = then(&file, "white: all: advance 2");
    assert_eq!(awaited(&chief), ["white-second"]);
    let start = file.play().unit("Highlanders")["y"].as_f64().unwrap();
    let both = then(&chief, "white: highlanders: advance 4");
    assert_eq!(
        (both.play().unit("Highlanders")["y"].as_f64(), awaited(&both)),
        (Some(start + 4.0), vec!["black".into()])
    );

    let sealed = table(HUNDRED, &["Command: white, Archers", "Command: black, Pikes"]);
    assert_eq!(awaited(&sealed), ["white", "black", "white-second", "black-second"]);
    table(HUNDRED, &[]).refuses("Command: white, Archers, Spears, Knights", "but not all");
}
