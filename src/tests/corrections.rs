//! Corrections at random, in every game.

use super::{SeededRng, assert_well_worded};
use crate::engine::{JudgedGame, registry};
use crate::orders_file::{self, FileInputs};
use crate::report;
use crate::rules::Detail;

fn any_correction(game: &JudgedGame, gone: &[String], random: &mut SeededRng) -> String {
    let roll_call = game.roll_call();
    let entry = random.pick(&roll_call);
    let (piece, lost) = (&entry.at, gone.last().unwrap_or(&entry.at));
    let places = [
        format!("{}{}", char::from(b'a' + random.below(8) as u8), 1 + random.below(8)),
        format!("{} {} facing NE", random.below(50), random.below(50)),
        format!("centre band {}", random.below(6)),
    ];
    let (place, strength) = (random.pick(&places), random.below(8));
    let corrections = [
        format!("move {piece} to {place}"),
        format!("move {piece} to {place}"),
        format!("remove {piece}"),
        format!("{piece} strength {strength}"),
        format!("restore {lost} at {place} with {strength}"),
        format!("restore {} {} at {place}", entry.actor.side, entry.actor.kind),
        "end turn".to_owned(),
    ];
    format!("correct: {}", random.pick(&corrections))
}

#[test]
fn a_game_goes_on_after_any_correction_that_it_takes_and_its_file_replays() {
    for rules in registry::judged() {
        let mut random = SeededRng::new(rules.name);
        let mut file = format!("Rules: {}\nSeed: corrections\n", rules.name);
        let mut runner = orders_file::play_through(&file, &FileInputs::NOTHING, Detail::Story).unwrap();
        runner.begin();
        let (mut gone, mut taken) = (Vec::new(), 0);
        for _ in 0..16 {
            for _ in 0..8 {
                let before = runner.game.state.fields();
                let line = any_correction(runner.game.state.judged().unwrap(), &gone, &mut random);
                match orders_file::play_more(&mut runner, &line) {
                    Ok(()) => {
                        gone.extend(line.strip_prefix("correct: remove ").map(str::to_owned));
                        file += &format!("{line}\n");
                        taken += 1;
                    }
                    Err(error) => {
                        assert_well_worded(&report::message(&error));
                        assert_eq!(runner.game.state.fields(), before, "{line}");
                    }
                }
            }
            let state = &runner.game.state;
            let Some(seat) = state.waiting().first() else { break };
            let line =
                format!("{}: {}", state.name(seat), state.judged().unwrap().advise(seat, &mut random.0).unwrap());
            orders_file::play_more(&mut runner, &line)
                .unwrap_or_else(|error| panic!("{file}{}", report::message(&error)));
            file += &format!("{line}\n");
        }
        assert!(taken > 0, "{file}");
        assert_eq!(super::play(&file).state.fields(), runner.game.state.fields());
    }
}
