//! Every way that some dice can fall, against distributions that are worked out another way.

use std::collections::BTreeMap;

use crate::dice::TableDice;
use crate::free::dice_expression;
use crate::free::outcome_table::OutcomeTable;

type Distribution = BTreeMap<i32, u64>;

fn enumerate(notation: &str) -> Distribution {
    let expression = dice_expression::read(notation).unwrap();
    assert_eq!(dice_expression::read(&expression.to_string()).unwrap(), expression);
    let mut probe = TableDice::new(&[]);
    expression.throw(&mut probe);
    let sides: Vec<_> = probe.fallen().iter().map(|die| u64::from(die.sides)).collect();
    let mut found = Distribution::new();
    for way in 0..sides.iter().product::<u64>() {
        let faces: Vec<_> = sides
            .iter()
            .scan(way, |way, sides| Some((std::mem::replace(way, *way / sides) % sides) as u16 + 1))
            .collect();
        *found.entry(expression.throw(&mut TableDice::new(&faces)).total).or_default() += 1;
    }
    assert_eq!(found.keys().copied().collect::<Vec<_>>(), expression.totals(), "the totals of {notation}");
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
    assert_eq!(enumerate("d%"), enumerate("1D100"));
    assert_eq!(enumerate("2d6"), from(2, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]));
    assert_eq!(enumerate("3d6+2"), from(5, [1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1]));
    assert_eq!(enumerate("d6-d6"), from(-5, [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]));
    assert_eq!(enumerate("d6 + d4 - 1 + 3"), from(4, [1, 2, 3, 4, 4, 4, 3, 2, 1]));
    assert_eq!(enumerate("d66"), (1..=6).flat_map(|tens| from(10 * tens + 1, [1; 6])).collect());
}

#[test]
fn keeping_and_dropping_have_theirs() {
    assert_eq!(enumerate("2d20kh1"), from(1, (1..=20).map(|face| 2 * face - 1)));
    assert_eq!(enumerate("2d20kl1"), from(1, (1..=20).rev().map(|face| 2 * face - 1)));
    assert_eq!(enumerate("3d8k"), from(1, (1..=8_u64).map(|face| face.pow(3) - (face - 1).pow(3))));
    let best_three = [1, 4, 10, 21, 38, 62, 91, 122, 148, 167, 172, 160, 131, 94, 54, 21];
    assert_eq!(enumerate("4d6dl1"), from(3, best_three));
    assert_eq!(enumerate("4d6dh1"), from(3, best_three.into_iter().rev()));
}

#[test]
fn counts_of_successes_are_binomial() {
    for (notation, dice, good, bad) in [
        ("6d6>=5", 6, 2_u64, 4_u64),
        ("5d6>5", 5, 1, 5),
        ("4d10<=3", 4, 3, 7),
        ("4d8<3", 4, 2, 6),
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
