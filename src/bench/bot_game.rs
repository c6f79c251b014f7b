//! Orders files of games that the bot plays against itself.

use super::Result;
use crate::dice::{Digest, Stream, TableDice};
use crate::engine::{CheckedOrder, GameState, StepLog};
use crate::orders_file::{FileInputs, adjudicate};
use crate::report;
use crate::rules::Detail;

/// Plays an orders file with a `Seed:` to the game's end. Orders are added as a record would spell them.
pub fn bot_game(mut file: String) -> Result<String> {
    let mut state = replay(&file)?;
    let mut random = Stream::new(Digest::of(&file));
    while let Some(seat) = state.waiting().first() {
        let advice = state.judged().and_then(|game| game.advise(seat, &mut random)).ok_or("the bot has no order")?;
        let Ok(CheckedOrder::Open(order)) = state.check_order(seat, &advice) else {
            return Err(format!("{advice} is not an open, legal order").into());
        };
        file += &format!("{order}\n");
        let mut dice = TableDice::new(&[]);
        state.play_order(order, &mut dice, &mut StepLog::new(Detail::Nothing));
        // Only the file knows its own dice.
        if !dice.fallen().is_empty() {
            state = replay(&file)?;
        }
    }
    Ok(file)
}

fn replay(file: &str) -> Result<GameState> {
    match adjudicate(file, &FileInputs::NOTHING, Detail::Nothing) {
        Ok(game) => Ok(game.state),
        Err(diagnostic) => Err(report::diagnostic("the bot's game", &diagnostic).into()),
    }
}
