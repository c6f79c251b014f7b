//! Totals and outcomes in place of faces, held against the dice that really fell.

use std::collections::BTreeMap;

use super::SeededRng;
use crate::dice::{Counts, Dice, DiceCall, Role, Stream, TableDice};
use crate::engine::{GameState, StepLog, registry};
use crate::orders_file::real_table::{TableStep, read_notes};
use crate::orders_file::{self, FileInputs};
use crate::record::Action;
use crate::report;
use crate::rules::{Deed, Detail, Manner};

/// Keeps each throw with what it was for.
struct Table<'a> {
    stream: &'a mut Stream,
    throws: Vec<(DiceCall, Vec<u16>)>,
}

impl Dice for Table<'_> {
    fn roll(&mut self, sides: u16) -> u16 {
        let face = self.stream.roll(sides);
        let (call, faces) = self.throws.last_mut().expect("a die with no call");
        assert!(sides == call.sides && faces.len() < call.count, "{call:?}");
        faces.push(face);
        face
    }

    fn call(&mut self, call: &dyn Fn() -> DiceCall) {
        self.throws.push((call(), Vec::new()));
    }
}

/// What a step has left, and what each piece or unit lost by it.
type Outcome = (GameState, BTreeMap<String, u32>);

fn perform(state: &GameState, action: &Action, dice: &mut dyn Dice) -> Outcome {
    let (mut after, mut log) = (state.clone(), StepLog::new(Detail::Story));
    action.clone().perform(&mut after, dice, &mut log);
    let roll_call = state.judged().unwrap().roll_call();
    let mut losses = BTreeMap::new();
    for deed in &log.story.unwrap().deeds {
        if let Deed::Blow(blow) = deed
            && blow.manner != Manner::Mishap
            && blow.fallen > 0
        {
            let entry = roll_call.iter().find(|entry| entry.actor == blow.target).unwrap();
            *losses.entry(entry.at.clone()).or_default() += blow.fallen;
        }
    }
    (after, losses)
}

/// An error is the refusal.
fn as_noted(state: &GameState, action: &Action, written: &str) -> Result<Outcome, String> {
    let step = TableStep { state, action, side: None, notes: &read_notes(written).unwrap() };
    let throw = step.resolve(&mut 10_000, false).map_err(|trouble| report::reason(&trouble.into_reason().1))?;
    Ok(perform(state, action, &mut TableDice::new(&throw.faces)))
}

fn in_brief((call, faces): &(DiceCall, Vec<u16>)) -> String {
    match &call.counts {
        Counts::Total => format!("[total {}]", faces.iter().sum::<u16>()),
        Counts::Successes(good) if matches!(call.role, Role::Shot | Role::Save) => {
            let count = faces.iter().filter(|face| good.contains(face)).count();
            format!("[{count} {}]", if call.role == Role::Save { "saved" } else { "hits" })
        }
        Counts::Successes(good) => format!("[{}]", if good.contains(&faces[0]) { "pass" } else { "fail" }),
        Counts::Faces => format!("{faces:?}"),
    }
}

/// Calls `check` with the first so many steps of a game that throw dice.
fn for_each_throw(most: usize, mut check: impl FnMut(&GameState, &Action, &[(DiceCall, Vec<u16>)], Outcome)) {
    for rules in registry::judged().filter(|rules| rules.has_dice) {
        let mut random = SeededRng::new(rules.name);
        let terms = rules.terms(rules.sample_options[0], &[]).unwrap();
        let headers: String = terms.iter().map(|term| format!("{term}\n")).collect();
        let file = format!("Rules: {}\nSeed: table\n{headers}", rules.name);
        let mut runner = orders_file::play_through(&file, &FileInputs::NOTHING, Detail::Nothing).unwrap();
        runner.begin();
        let mut checked = 0;
        while let Some(seat) = runner.game.state.waiting().first().filter(|_| checked < most) {
            let order = runner.game.state.judged().unwrap().advise(seat, &mut random.0).unwrap();
            let Some(action) = runner.accept(runner.game.state.check_order(seat, &order).unwrap()).unwrap() else {
                continue;
            };
            let mut table = Table { stream: &mut random.0, throws: Vec::new() };
            let outcome = perform(&runner.game.state, &action, &mut table);
            let before = std::mem::replace(&mut runner.game.state, outcome.0.clone());
            if !table.throws.is_empty() {
                assert!(table.throws.iter().all(|(call, faces)| call.count == faces.len()));
                checked += 1;
                check(&before, &action, &table.throws, outcome);
            }
        }
        assert!(checked > 2, "{}", rules.name);
    }
}

#[test]
fn totals_and_counts_give_the_same_position_as_the_faces() {
    for_each_throw(20, |state, action, throws, (after, _)| {
        let written: String = throws.iter().map(in_brief).collect();
        assert_eq!(as_noted(state, action, &written).unwrap().0.fields(), after.fields(), "{written}");
    });
}

#[test]
fn dice_are_nearly_always_found_for_the_losses_that_real_dice_gave_and_never_for_others() {
    let (mut found, mut refused) = (0, Vec::new());
    for_each_throw(8, |state, action, throws, (after, losses)| {
        if after.outcome().is_some() {
            return;
        }
        let lost: String = losses.iter().map(|(name, count)| format!("[{name} lose {count}]")).collect();
        let named = |throw: &(DiceCall, Vec<u16>)| in_brief(throw).replace('[', &format!("[{} ", throw.0.who.concat()));
        let tests: String = throws.iter().filter(|(call, _)| call.role == Role::Test).map(named).collect();
        let written = format!("[no loss]{lost}{tests}");
        match as_noted(state, action, &written) {
            Ok((_, as_found)) => {
                assert_eq!(as_found, losses, "{written}");
                found += 1;
            }
            Err(_) => refused.push(format!("{}: {written}", state.rules().name)),
        }
    });
    println!("{found} found, and refused: {refused:#?}");
    assert!(found >= 30 && refused.len() <= 2, "{found} found, and refused: {refused:#?}");
}
