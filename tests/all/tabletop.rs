//! The three tabletop rule sets, by mail.

use crate::support::{ANN, BOB, Club, Draft, run_on};

const SKIRMISH: &str = "\
A skirmish at Hubbardton

Table: 48 36
Turns: 1
Village: Hubbardton, 20 8, 36 8, 36 20, 20 20
Objective: Hubbardton
Unit: white Buffs, foot, column at 28 4 facing N
Unit: black Militia, foot at 30 32 facing S
";

#[test]
fn an_army_is_ordered_one_unit_to_a_line_and_one_bad_name_refuses_it_all() {
    let club = Club::new();
    let mut game = club.begin("charge");
    let mail =
        |name| format!("Hello Bob,\n\nKempstons: advance to village, form line\n{name}: unlimber\n\nYours,\nAnn");
    game.write(0, &mail("Gunn"))[0].expect("refusal", "did you mean \"Gun\"?");
    game.write(0, &mail("Gun"));
    game.latest[0].expect("report", "the Kempstons made for the village; the Gun unlimbered");
    game.write(0, "board");
    game.latest[0].expect("report", "Orders \"advance to village, form line\"").expect("report", "Village 10.1 N");
    assert!(
        !game.latest[1].says("form line\". ") && game.latest[1].says("Kempstons 35.6 S"),
        "{}",
        game.latest[1].text
    );
}

#[test]
fn a_players_own_scenario_is_played_and_its_survivors_go_on_to_the_next() {
    let club = Club::new();
    club.introduce(BOB);
    let challenge = format!("challenge {BOB} junior-general as white");
    let [refusal] = club.send(Draft::new(ANN, &format!("{challenge}\n{}", SKIRMISH.replace("28 4", "28 1"))));
    refusal.expect("refusal", "Unit: white Buffs").expect("refusal", "hang over the edge");

    let attached = Draft::new(ANN, &challenge).attach("own.txt", SKIRMISH);
    let [ann, bob] = club.send(attached);
    bob.expect("invitation", "Whoever holds Hubbardton after turn 1 wins");
    let [_] = club.send(ann.reply("accept"));
    let [ann, _] = club.send(bob.reply("accept"));
    let [_, bob] = club.send(ann.reply("Buffs: advance to Hubbardton"));
    let [ann, _] = club.send(bob.reply("continue"));
    ann.expect("report", "Survivors: Buffs 6 of 6").expect("report", "holds the objective");
    run_on("audit", club.export(&ann.game).ok().out).ok();

    let [_, bob] = club.send(Draft::new(ANN, &format!("{challenge}\n{SKIRMISH}  Survivors: Buffs 4 of 6\n")));
    bob.expect("invitation", "Buffs, 4 bases of foot");
}

#[test]
fn nothing_that_a_player_can_ask_shows_him_a_sealed_order() {
    let answers = ["Knights: charge Crossbows\nArchers: advance 6", "continue"].map(|sealed| {
        let club = Club::new();
        let mut game = club.begin("hundred-years");
        game.write(0, sealed);
        assert!(!game.record().contains("charge crossbows"));
        ["board", "moves", "preview Crossbows: advance 15", "if Knights: charge Crossbows then Crossbows: retire"].map(
            |ask| {
                let [answer] = &game.write(1, ask)[..] else { panic!("{ask}") };
                // Less the time, and the proof, which has the seal in it.
                let paragraphs = answer.text.split("== The proof").next().unwrap().split("\n\n");
                let text = paragraphs.filter(|it| !it.contains("UTC")).collect::<String>().replace(&answer.game, "");
                (text, answer.pictures.iter().map(|(_, png)| png.clone()).collect::<Vec<_>>())
            },
        )
    });
    assert!(answers[0] == answers[1], "{:#?}", answers.map(|it| it.map(|(text, _)| text)));
    assert!(answers[0][3].0.contains("turn of this game is sealed"), "{}", answers[0][3].0);
}
