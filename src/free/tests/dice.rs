//! Every way that some dice can fall, against distributions that are worked out another way.

use std::collections::BTreeMap;

use crate::dice::{Dice, TableDice};
use crate::free::dice_spelling;
use crate::free::outcome_table::OutcomeTable;
use crate::notation::text::one_line;
use crate::report;
use crate::tests::play;

type Distribution = BTreeMap<i32, u64>;

fn enumerate(notation: &str) -> Distribution {
    let expression = dice_spelling::parse(notation).unwrap();
    assert_eq!(expression.to_string(), notation);
    let mut probe = TableDice::new(&[]);
    expression.throw(&mut probe, 0);
    let sides: Vec<_> = probe.fallen().iter().map(|die| u64::from(die.sides)).collect();
    let mut found = Distribution::new();
    for way in 0..sides.iter().product::<u64>() {
        let faces: Vec<_> = sides
            .iter()
            .scan(way, |way, sides| Some((std::mem::replace(way, *way / sides) % sides) as u16 + 1))
            .collect();
        *found.entry(expression.throw(&mut TableDice::new(&faces), 0).total).or_default() += 1;
    }
    let totals = expression.totals().into_iter().filter(|total| !expression.skips(*total));
    assert!(found.keys().copied().eq(totals), "the totals of {notation}");
    found
}

fn from(least: i32, ways: impl IntoIterator<Item = u64>) -> Distribution {
    (least..).zip(ways).collect()
}

fn choose(n: u64, k: u64) -> u64 {
    (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1))
}

#[test]
fn sums_have_their_known_distributions() {
    assert_eq!(enumerate("d100"), from(1, [1; 100]));
    assert_eq!(enumerate("2d6"), from(2, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]));
    assert_eq!(enumerate("3d6+2"), from(5, [1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1]));
    assert_eq!(enumerate("d6-d6"), from(-5, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]));
    assert_eq!(enumerate("d6+d4+2"), from(4, [1, 2, 3, 4, 4, 4, 3, 2, 1]));
    assert_eq!(enumerate("d66"), (1..=6).flat_map(|tens| from(10 * tens + 1, [1; 6])).collect());
}

#[test]
fn keeping_and_dropping_have_theirs() {
    assert_eq!(enumerate("2d20kh1"), from(1, (1..=20).map(|face| 2 * face - 1)));
    assert_eq!(enumerate("2d20kl1"), from(1, (1..=20).rev().map(|face| 2 * face - 1)));
    assert_eq!(enumerate("3d8kh1"), from(1, (1..=8_u64).map(|face| face.pow(3) - (face - 1).pow(3))));
    let best_three = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21];
    assert_eq!(enumerate("4d6kh3"), from(3, best_three));
    assert_eq!(enumerate("4d6kl3"), from(3, best_three.into_iter().rev()));
}

#[test]
fn counts_of_successes_are_binomial() {
    for (notation, dice, good, bad) in [
        ("6d6>=5", 6, 2_u64, 4_u64),
        ("5d6>=6", 5, 1, 5),
        ("4d10<=3", 4, 3, 7),
        ("4d8<=2", 4, 2, 6),
        ("12d2=2", 12, 1, 1),
    ] {
        let ways = (0..=dice).map(|hits: u32| choose(dice.into(), hits.into()) * good.pow(hits) * bad.pow(dice - hits));
        assert_eq!(enumerate(notation), from(0, ways), "{notation}");
    }
}

#[test]
fn the_wound_table_is_the_articles_and_a_modifier_cannot_leave_it() {
    let wounds = OutcomeTable::wounds();
    let outcomes: Vec<_> = (0..=11).map(|total| wounds.outcome(total).unwrap()).collect();
    let expected = [&["minor"; 4][..], &["serious"; 3], &["critical"; 2], &["dead"], &["messily dead"; 2]].concat();
    assert_eq!(outcomes, expected);
}

#[test]
fn fudge_dice_average_dice_and_products_have_theirs() {
    assert_eq!(enumerate("4dF"), from(-4, [1, 4, 10, 16, 19, 16, 10, 4, 1]));
    assert_eq!(enumerate("dAv"), from(2, [1, 2, 2, 1]));
    assert_eq!(enumerate("d6x10+5"), (1..=6).map(|face| (10 * face + 5, 1)).collect());
}

#[test]
fn a_die_that_is_thrown_again_once_may_show_the_same_face() {
    let dice = dice_spelling::parse("d6ro1").unwrap();
    let mut found = Distribution::new();
    for way in 0..36 {
        *found.entry(dice.throw(&mut TableDice::new(&[way / 6 + 1, way % 6 + 1]), 0).total).or_default() += 1;
    }
    assert_eq!(found, from(1, [1, 7, 7, 7, 7, 7]));
}

#[test]
fn dice_that_never_stop_keep_within_the_limit_and_the_stakes() {
    struct Sixes(u32);
    impl Dice for Sixes {
        fn roll(&mut self, _: u16) -> u16 {
            self.0 += 1;
            6
        }
    }
    for notation in ["50d6!", "50d6rr6", "250d6ro6", "45d6>=5ro6!"] {
        let dice = dice_spelling::parse(notation).unwrap();
        let mut sixes = Sixes(0);
        assert_eq!(dice.throw(&mut sixes, 0).total, dice.bounds().1, "{notation}");
        assert!((495..=500).contains(&sixes.0), "{notation}");
    }
}

#[test]
fn an_answer_gives_the_result_and_then_its_arithmetic() {
    for (roll, words) in [
        ("2d6 +1 leader -2 woods [4 3]", "| 6 The dice: 4 + 3 - 1 = 6."),
        ("2d6 Rally? 7+ yes; else no [4 3]", "| 7: yes The dice: 4 + 3 = 7."),
        ("4d6dl1 a [6 1 4 3]", "| 13 The dice: 6 1 4 3, keeping 6 4 3; 6 + 4 + 3 = 13."),
        ("2d6! a [6 2 6 1]", "| 15 The dice: 6 2, exploding to add 6 1; 6 + 2 + 6 + 1 = 15."),
        ("2d6r1 a [1 2 5]", "| 7 The dice: 1 2, throwing again the 1 to get 5; 5 + 2 = 7."),
        ("2d6x10-2d4 a [4 3 1 2]", "| 67 The dice: (4 + 3) x 10 - (1 + 2) = 67."),
        ("4dF a [1 3 2 1]", "| -1 The dice: -1 + 1 + 0 - 1 = -1."),
        ("d66 a [3 5]", "| 35 The dice: 3 5, as tens and units; 35."),
        (
            "2d6<=5 a [6 3]",
            "| 1 success (each die counts alone; together they make 9) The dice: 6 3, counting 3; 1 success.",
        ),
        ("2#d6 a [6 3]", "| 6 No. 2."),
    ] {
        let text = one_line(&report::game_summary(&play(&format!("Rules: dice\nroll {roll}"))));
        assert!(text.contains(words), "{words} in {text}");
    }
}
