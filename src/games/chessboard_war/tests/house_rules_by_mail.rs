use crate::testing::{ANN, BOB};
use crate::tests::{CheckedGame, SeededRng, play};

/// Ann is White, and moves first.
fn challenge(house_rules: &str) -> CheckedGame {
    let mut game = CheckedGame::new();
    let kinds = game.write(0, &format!("challenge bob@club.test chessboard-war as white\nFirst: white\n{house_rules}"));
    assert_eq!(kinds[0], "invitation", "{:?}", game.told);
    game
}

fn pieces(game: &CheckedGame) -> serde_json::Value {
    game.game().ledger.state().fields()["pieces"].clone()
}

#[test]
fn twelve_by_twelve_with_pikemen_is_played_to_its_end() {
    let mut game =
        challenge("Board: 12 by 12\nMoves: 3\nKing: 3\nTroops: pikemen, letter P, 8 men, stands\nWoods: c6-d7");
    game.write(0, "board");
    game.told[0].expect("invitation", "up to 10 horse, 13 foot, 5 archers and 8 pikemen");
    game.write(0, "accept the ford\n\ndeploy\n4 P P H . . . H H . . . P\n3 . . . . . . . A . . . .");
    game.write(1, "accept the hill\n\ndeploy pikemen a4 b4\nhorse f4");
    game.club.latest(ANN).expect("report", "Reply with three moves by different men");
    game.club.latest(ANN).expect("report", "A archer, P pikeman");
    assert_eq!(pieces(&game)["l9"], "p");

    assert_eq!(game.write(0, "a4-a5\nb4-b5\nPikeman to l5 please"), ["report", "report"], "{:?}", game.told);
    game.club.latest(BOB).expect("report", "pikem");
    assert_eq!(game.write(1, "l9-l8, k9-k8, g9-e9"), ["report", "report"], "{:?}", game.told);
    game.write(0, "Pikeman from c4 to c6");
    assert!(game.told[0].says("the piece on c4 is horse"), "{:?}", game.told);

    let mut luck = SeededRng::new("pikemen");
    while let Some(seat) = game.game().ledger.state().waiting().first() {
        let order = game.game().ledger.state().judged().unwrap().advise(seat, &mut luck.0).unwrap();
        assert_eq!(game.write(seat.0.into(), &order), ["report", "report"], "{:?}", game.told);
    }
    let closing = game.club.latest(BOB);
    assert!(closing.says("P pikeman") && closing.says("needed a 3 or more, four chances in six"), "{}", closing.text);
    assert!(play(&game.club.record_of(game.game().id())).state.outcome().is_some());
}

#[test]
fn marches_go_side_by_side_and_a_standing_pass_gives_up_only_the_spare_moves() {
    let mut game = challenge("Moves: 3\nPlace: white foot a1 c1 e1\nPlace: black foot r18 p18");
    game.write(0, "accept the ford");
    game.write(1, "accept the hill");
    game.write(0, "march a1 to a4\nmarch c1 to c3\nalways pass");
    assert_eq!([&pieces(&game)["a2"], &pieces(&game)["c2"], &pieces(&game)["e1"]], ["F"; 3], "{:?}", game.told);
    game.write(1, "r18-r17\np18-p17\nif any then r17-r16 then p17-p16");
    assert_eq!([&pieces(&game)["a4"], &pieces(&game)["c3"], &pieces(&game)["p16"]], ["F", "F", "f"], "{:?}", game.told);
}
