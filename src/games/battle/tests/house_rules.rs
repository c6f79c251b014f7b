use super::*;
use crate::games::tests::random_house_rules::play_and_audit;
use crate::tests::CheckedGame;

fn other_figures() -> Vec<Header> {
    Header::all_in(
        "Piece: gun, value 7\nPiece: shell, value 6\nPiece: infantry, value 3, marches 1 any way\nArray: rank 1, GS.KACSG",
    )
}

#[test]
fn marches_ranges_and_the_array_follow_the_figures() {
    let orders_from = |from: &str, white: &str, black: &str| {
        let headers = [
            Header::new("Place", format!("white general a1, ammunition b1, {white}")),
            Header::new("Place", format!("black general h8, ammunition g8, {black}")),
        ];
        let game = setup::set_up(&[&other_figures()[..], &headers].concat()).unwrap();
        let mut orders: Vec<_> = game.legal(Seat(0)).iter().map(Order::to_string).collect();
        orders.retain(|order| order.starts_with(from));
        orders.sort();
        orders.join(" ")
    };
    assert_eq!(orders_from("c1x", "gun c1", "infantry c3 c4 c5 c6 c7 c8"), "c1xc3xc4xc5xc6xc7");
    assert_eq!(
        orders_from("c1x", "shell c1", "infantry c3 c4 c5 c6"),
        "c1xc3 c1xc3xc4 c1xc3xc4xc5 c1xc3xc5 c1xc4 c1xc4xc5 c1xc5"
    );
    assert_eq!(orders_from("h4", "infantry h4", "gun f6"), "h4-g3 h4-g4 h4-g5 h4-h3 h4-h5 h4xf6");

    let field = setup::set_up(&other_figures()).unwrap().field;
    assert_eq!(field.occupied().len(), 30);
    assert!(!field.occupied().contains(Square::new(3, 1)) && !field.occupied().contains(Square::new(6, 8)));
}

#[test]
fn a_game_on_other_figures_is_played_to_its_end() {
    let mut luck = SeededRng::new("other figures");
    let mut game = setup::set_up(&other_figures()).unwrap();
    while let Some(seat) = seat_to_move(&game) {
        for made in game.variant.commander(seat).moves(&game.field) {
            assert_eq!(game.check(seat, &made.into()).unwrap().made, made);
        }
        let order = if seat == Seat(0) {
            game.search(seat, Effort::Brief, &mut luck.0)
        } else {
            game.advise(seat, &mut luck.0)
        };
        apply_order(&mut game, seat, &order.unwrap());
        assert_eq!(serde_json::from_value::<Battle>(json!(game)).unwrap(), game);
    }
    assert!(game.field.occupied().len() < 30);
}

/// Records of both versions rely on them, and do not spell them out.
#[test]
fn the_usual_figures_are_those_of_version_1() {
    let figures = usual_figures();
    let row = |kind| (figures[kind].march, figures[kind].range(), figures[kind].worth);
    assert_eq!(Kind::ALL.map(row), [(1, 0, 0), (1, 0, 700), (1, 4, 160), (2, 3, 200), (4, 1, 130), (3, 2, 100)]);
    let restated = setup::set_up(&Header::all_in(HouseRules.defaults())).unwrap();
    assert_eq!(restated, setup::set_up(&[]).unwrap());
}

#[test]
fn a_bad_house_rule_says_what_is_wrong() {
    for (lines, words) in [
        ("Piece: tank, value 6", "begins with the piece"),
        ("Piece: gun", "write it as in"),
        ("Piece: gun, value 6, value 7", "says that already"),
        ("Piece: gun, value 9", "give it a value from 3 to 8"),
        ("Piece: infantry, marches 4", "would have a range of 1"),
        ("Piece: gun, value 6, range 4", "either the value or the range"),
        ("Piece: gun, marches 8", "march must be from 1 to 7"),
        ("Piece: general, attacks straight", "never attacks"),
        ("Piece: gun, value 6\nPiece: Guns, value 7", "has a line already"),
        ("Array: rank 4, IIIIIIII", "rank must be from 1 to 3"),
        ("Array: rank 2, IIIIIII", "has 7 squares"),
        ("Array: rank 2, IIIIIIIP", "is no piece"),
        ("Array: rank 3, ...K....", "this array has two"),
        ("Array: rank 2, empty\nArray: rank 1, ...KA...", "can fight"),
        ("Piece: gun, marches 2 straight\nd2-d3\nd7-d6\na1-b2", "marches up to two squares straight;"),
    ] {
        assert_refused(&format!("Rules: battle\n{lines}"), words);
    }
}

#[test]
fn a_game_with_other_values_is_played_by_mail() {
    let mut game = CheckedGame::new();
    let house_rules = "Piece: gun, value 8\nPiece: infantry, marches 2 any way\nArray: rank 2, . I I I I I I .";
    game.write(0, &format!("challenge bob@club.test battle as white\n{house_rules}"));
    game.write(0, "board");
    game.told[0].expect("invitation", "A gun reaches seven squares straight.");
    game.write(0, "accept");
    game.write(1, "accept");
    game.club.latest("ann@club.test").expect("report", "I infantry any way 2 diagonal 3");
    assert_eq!(game.write(0, "d2-d5"), ["refusal"]);
    game.told[0].expect("refusal", "marches up to two squares, in any direction");
    for (player, order) in [(0, "d2-f4"), (1, "b7-a6"), (0, "a1 takes a6 and a8")] {
        assert_eq!(game.write(player, order), ["report", "report"], "{:?}", game.told);
    }
    let record = game.club.record_of(game.game().id());
    assert!(record.contains("Piece: gun, value 8") && record.contains("a1xa6xa8"), "{record}");
    assert_eq!(play(&record).state.fields()["pieces"]["a2"], "G");
}

#[test]
fn random_play_on_random_house_rules_ends_and_audits() {
    let mut luck = SeededRng::new("house rules");
    for _ in 0..10 {
        let mut file = format!("Variant: {}\n", luck.pick(&["single", "double"]));
        for kind in Kind::ALL {
            let lines = ["straight", "diagonally", "any way"];
            file += &format!("Piece: {}, marches {} {}", kind.name(), 1 + luck.below(7), luck.pick(&lines));
            if !kind.is_passive() {
                file += &format!(", attacks {} {}", 2 + luck.below(6), luck.pick(&lines));
            }
            file.push('\n');
        }
        let mut squares: Vec<_> = (0..24).map(|_| *luck.pick(&['G', 'S', 'C', 'I', '.', '.', '.'])).collect();
        squares[luck.below(12)] = 'K';
        squares[12 + luck.below(12)] = 'A';
        for (number, rank) in (1..).zip(squares.chunks(8)) {
            file += &format!("Array: rank {number}, {}\n", String::from_iter(rank));
        }
        assert_eq!(play_and_audit("battle", &file, 5_000, &mut luck), Some(true), "{file}");
    }
}
