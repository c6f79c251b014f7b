use super::*;
use crate::dice::Digest;
use crate::games::tests::random_house_rules::play_and_audit;
use crate::report::Article;

const PIKES: &str = "Board: 12 by 12\nTroops: pikemen, 8 men, stands, kills on 5\n";

fn house(rules: &str, white: &str, black: &str) -> String {
    format!("{}{rules}\n", placed(white, black))
}

fn set_up_under(rules: &str) -> ChessboardWar {
    setup::set_up(&Header::all_in(rules)).unwrap()
}

fn to_move(file: &str) -> Turn {
    play(file).state.turn()
}

/// Records rely on them, and do not spell them out.
#[test]
fn the_usual_figures_and_the_arrays_that_are_made_to_measure_are_frozen() {
    let figures = usual_figures();
    let row = |troop: &Troop| (troop.in_full_army, troop.in_skirmish, troop.worth(), troop.worth_to_bot());
    assert_eq!(figures.troops.iter().map(row).collect::<Vec<_>>(), [(29, 12, 4, 100), (35, 4, 2, 50), (15, 3, 3, 70)]);
    assert!(are_usual(set_up_under(HouseRules.defaults()).field.figures()));

    let game = set_up_under(PIKES);
    let arrays = Array::ALL.map(|array| array.soldiers(game.field.figures(), game.army, Colour::White));
    assert_eq!(&Digest::of(format!("{arrays:?}")).to_string()[..16], "3e148a6a60471456");
}

#[test]
fn a_smaller_board_cuts_down_what_was_not_stated() {
    let terms = setup::terms("", &Header::all_in(PIKES)).unwrap();
    assert_eq!(terms, [Header::new("Army", "10 horse, 13 foot, 5 archers, 8 pikemen")]);
    assert_refused(&format!("{RULES}{PIKES}black: deploy pikemen a8"), "ranks 9 to 12");
    let pieces =
        fields(&format!("{RULES}Board: 9x14\nwhite: deploy foot i5\nblack: deploy foot a10 [1]"))["pieces"].take();
    assert_eq!(pieces, json!({"a10": "f", "e1": "K", "e14": "k", "i5": "F"}));
}

#[test]
fn moves_ranges_and_scores_follow_the_house_rules() {
    let rules = format!("{PIKES}King: 5\nTroops: archers, range 3, hits on 5\nTroops: horse, moves up to 3");
    let start = house(&rules, "horse c5 f8, archer l5", "pikeman c8, pikemen l8, foot a12");
    // This throw would ride down ordinary foot.
    let pieces = fields(&format!("{start}fire all [5]\nc5xc8 [4 4 5 5]"))["pieces"].take();
    assert_eq!(pieces, json!({"a12": "f", "c8": "p", "f12": "k", "f8": "H", "g1": "K", "l5": "A"}));
    assert_eq!(fields(&format!("{start}c5-c7\nc8xc7 [5 1]"))["pieces"]["c7"], "p");
    assert_eq!(to_move(&format!("{start}f8-f11 [5]")), Turn::Over(Outcome::won(Colour::White, "king-slain")));
    assert_refused(&format!("{start}f8-f4"), "a horse moves up to three squares");
    assert_refused(&format!("{start}f8-f9\nc8-c6"), "a pikeman moves one square");
    assert_refused(&format!("{start}l5-m5"), "from a1 to l12");
}

#[test]
fn woods_shelter_a_man_and_nobody_crosses_impassable_ground() {
    let start = house("Woods: c5-d6\nImpassable: b3, e3", "horse c3 c4, archer e4 e7", "foot c5 d6");
    assert_refused(&format!("{start}c3-a3"), "b3 is impassable");
    assert_refused(&format!("{start}e4-e3"), "e3 is impassable");
    assert_refused(&format!("{start}c4-e6"), "d5 is a wood");
    assert_refused(&format!("{start}fire e4-c5"), "only from the next square");
    assert_refused(&format!("{start}correct: move c3 to b3"), "b3 is impassable");
    assert_eq!(play(&format!("{start}fire all [1]")).steps.last().unwrap().given[0].text, "fire e7-d6");
    // A charge would have killed him.
    assert_eq!(fields(&format!("{start}c3xc5 [4 4 5 5]"))["pieces"]["c5"], "f");
    let cornered = house("Impassable: b6-d6", "foot c4", "foot c5, horse a18");
    assert_eq!(play(&format!("{cornered}c4xc5 [4 4 1 1]")).state.judged().unwrap().losses()[4].count, 1);
}

#[test]
fn a_turn_of_several_moves_has_its_extra_moves_last() {
    let start = house("Moves: 3", "horse a1 c1 e1 g1, archer r9", "foot a3 a5, horse c3, foot r11");
    assert_refused(&format!("{start}pass"), "at least one move");
    assert_refused(&format!("{start}e1-e3\ne3-e5"), "has made his move");
    assert_refused(&format!("{start}e1-e3\nfire all"), "volley comes before");
    assert_eq!(to_move(&format!("{start}e1-e3\nend turn")), Turn::Open(Seat(1)));

    // Black earns his extra move first, but White's is taken first.
    let fought = format!("{start}c1xc3 [1 1 6 6]\na1xa3 [6 6]\n");
    assert_refused(&format!("{fought}a3xa5"), "extra one comes after");
    let extras = format!("{fought}e1-e3\nwhite: a3xa5 [6 6]\nwhite: hold\nblack: c3-c5\n");
    assert_eq!(to_move(&format!("{extras}black: c5-c7\nblack: r11-r12")), Turn::Open(Seat(0)));
    // A victor who is slain has lost his.
    let avenged = format!("{start}c1xc3 [1 1 6 6]\ne1xc3 [6 6]\npass\nwhite: hold\n");
    assert_eq!(to_move(&format!("{avenged}black: a3-a4")), Turn::Open(Seat(1)));
}

#[test]
fn new_troops_answer_to_their_names() {
    let rules = "Troops: Knights, letter N, 2 men\nTroops: horse archers, letter B, 2 men\nTroops: men-at-arms, 1 man\n\
                 Troops: light horse, 1 man\nTroops: serf/serven, 1 man\n";
    let written = "deploy Knights a1, horse archer b1, horse c1, man at arms d1, light horse e1\nserven f1, cavalry g1";
    let spelt = play(&format!("{RULES}{rules}")).state.spell(Seat(0), written).unwrap();
    assert_eq!(spelt, "deploy horse c1 g1, horse-archer b1, knight a1, light-horseman e1, man-at-arms d1, serf f1");
    assert_eq!(ChessboardWar::parse(&spelt).unwrap().to_string(), spelt);
    let restored = format!("{}correct: restore black man-at-arms at c9", house(rules, "foot a1", "foot a18"));
    assert_eq!(fields(&restored)["pieces"]["c9"], "m");
}

#[test]
fn the_diagram_of_any_board_can_be_pasted_back() {
    for rules in [PIKES, "Board: 6 by 9\nWoods: a1-b2, f9\nImpassable: c3-c7\nTroops: horse, letter C\nArmy: 4 horse\n"]
    {
        let start = format!("{RULES}{rules}");
        let state = play(&start).state;
        for side in Colour::BOTH {
            let game = state.judged().unwrap();
            let deployment =
                game.think(side.seat(), crate::notation::Level::Medium, &mut SeededRng::new(side).0).unwrap();
            let drawn = crate::report::draw_diagram(&game.view_with_sealed(side.seat(), &deployment).diagram);
            assert_eq!(state.spell(side.seat(), &format!("deploy\n{drawn}")).unwrap(), deployment, "{drawn}");
            assert_eq!(
                play(&format!("{start}{side}: deploy\n{drawn}\n{}: deploy modred [1]", !side)).state.orders(),
                2
            );
        }
    }
}

#[test]
fn a_bad_house_rule_says_what_is_wrong() {
    let six_kinds: String = "bcdeg".chars().map(|it| format!("Troops: {it}owmen, 1 man\n")).collect();
    for (lines, words) in [
        ("Board: 24 by 12", "files must be from 6 to 23"),
        ("Board: 12 by 99999999999", "ranks must be from 6 to 26"),
        ("Board: large", "Board: 12 by 14"),
        ("Board: 12 by 12\nDepth: 7 ranks", "from 1 to 6"),
        ("Board: 8 by 8\nTroops: horse, 29 men", "23 squares to deploy on"),
        ("Moves: 0", "from 1 to 20"),
        ("King: slain on 7", "from 2 to 6"),
        ("Troops: pikemen, stands", "say how many"),
        ("Troops: pikemen 8 men", "and then a comma"),
        ("Troops: hussars, 8 men", "as in \"letter U\""),
        ("Troops: kings, 8 men", "means something else"),
        ("Troops: foot, flies", "do not know this figure"),
        ("Troops: foot, moves 2, moves 3", "says that already"),
        ("Troops: foot, hits on 5", "need a range"),
        ("Troops: horse, moves 3\nTroops: Horsemen, stands", "have a line already"),
        (&format!("{six_kinds}Troops: pikemen, 1 man"), "eight kinds"),
        ("Woods: a1-s2", "s2 is off the board"),
        ("Impassable: h1-k2", "j1 is a King's base"),
        ("Woods: c3\nImpassable: c3", "cannot be both"),
        ("Impassable: c3\nPlace: white foot c3", "c3 is impassable"),
    ] {
        assert_refused(&format!("{RULES}{lines}"), words);
    }
}

#[test]
fn an_article_calls_new_troops_by_their_name() {
    let start = house(PIKES, "pikemen f8 g8 a2", "foot f9 f10 a9 b9");
    let game = play(&format!("{start}f8xf9 [5 1]\nf9xf10 [5 1]\nhold\na9-a8\nf10-f11 [6]"));
    let article = Article::of(&game).passages().collect::<Vec<_>>().join(" ");
    assert!(
        article.contains("three pikemen") && article.contains("pikeman") && !article.contains("fourth"),
        "{article}"
    );
}

#[test]
fn the_opponent_fields_its_whole_army_and_never_twice_alike() {
    for rules in ["", "Army: skirmish", PIKES] {
        let game = set_up_under(rules);
        let mut luck = SeededRng::new(rules);
        let mut seen = BTreeSet::new();
        for side in Colour::BOTH.into_iter().cycle().take(20) {
            let order = game.own_deployment(side.seat(), &mut luck.0).unwrap();
            let Ok(Legal::Deploy { soldiers, .. }) = game.check(side.seat(), &order) else { panic!("{order}") };
            assert_eq!(soldiers.iter().map(|soldier| soldier.kind).collect::<Strength>(), game.army);
            assert!(seen.insert(order.to_string()));
        }
    }
}

fn random_rules(files: usize, ranks: usize, luck: &mut SeededRng) -> String {
    let mut file = format!("Board: {files} by {ranks}\nDepth: {}\n", 1 + luck.below(ranks / 2));
    file += &format!("Moves: {}\nKing: {}\n", luck.pick(&[1, 2, 3, 20]), 2 + luck.below(5));
    for name in
        &["horse", "foot", "archers", "pikemen", "slingers", "levies", "camels", "men-at-arms"][..3 + luck.below(6)]
    {
        let bow = format!("range {}, hits on {}", 1 + luck.below(6), 2 + luck.below(5));
        let traits = [
            format!("{} men", luck.below(4)),
            format!("moves {} {}", luck.pick(&["", "up to"]), 1 + luck.below(4)),
            format!("kills on {}", 2 + luck.below(5)),
            if luck.below(2) == 0 { format!("charges on {}", 3 + luck.below(10)) } else { "no charge".to_owned() },
            if luck.below(3) == 0 { bow } else { "no bow".to_owned() },
            luck.pick(&["stands", "does not stand"]).to_string(),
            luck.pick(&["mounted", "on foot"]).to_string(),
        ];
        file += &format!("Troops: {name}, {}\n", traits.join(", "));
    }
    // Each has its own ranks, so that they do not clash.
    for (key, parity) in [("Woods", 0), ("Impassable", 1)] {
        for _ in 0..luck.below(3) {
            let rank = 2 + parity + 2 * luck.below(ranks / 2 - 1);
            let mut end = || Square::new(1 + luck.below(files) as u8, rank as u8);
            file += &format!("{key}: {}-{}\n", end(), end());
        }
    }
    file
}

#[test]
fn random_play_on_random_house_rules_never_sticks_and_audits() {
    let mut luck = SeededRng::new("house rules");
    let mut play_on = |files, ranks, most_orders| {
        play_and_audit("chessboard-war", &random_rules(files, ranks, &mut luck), most_orders, &mut luck)
    };
    let games: Vec<_> = (0..16).filter_map(|game| play_on(6 + game % 4, 6 + game % 5, 80)).collect();
    assert!(games.len() >= 8 && games.iter().filter(|has_ended| **has_ended).count() >= 5, "{games:?}");
    assert!(play_on(23, 26, 5).is_some());
}
