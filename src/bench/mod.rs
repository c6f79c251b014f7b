//! What the benchmarks in `benches/` cannot do through the binary: make games by the thousand, and time
//! one mail apart from the mailbox.

mod games;

pub use self::games::{Choices, awaited_mail, begin, choices, copy_games, open_game, unrefused};
use crate::dice::{Digest, Stream, TableDice};
use crate::engine::{CheckedOrder, StepLog};
pub use crate::notation::GameId;
use crate::orders_file::{FileInputs, adjudicate};
use crate::report;
use crate::rules::Detail;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

// TEMP use bot_game instead
/// An orders file with a `Seed:`, played on at random to its end or to `most` orders.
pub fn random_game(mut file: String, most: usize) -> Result<String> {
    let replay = |file: &str| match adjudicate(file, &FileInputs::NOTHING, Detail::Nothing) {
        Ok(game) => Ok(game.state),
        Err(error) => Err(report::diagnostic("a random game", &error)),
    };
    let mut state = replay(&file)?;
    let mut rng = Stream::new(Digest::of(&file));
    while let Some(seat) = state.waiting().first().filter(|_| state.orders() < most) {
        let order =
            state.judged().and_then(|game| game.at_random(seat, &mut rng)).ok_or("a seat has no legal order")?;
        file.extend([&order, "\n"]);
        let mut dice = TableDice::new(&[]);
        let is_played = match state.check_order(seat, &order) {
            Ok(CheckedOrder::Open(order)) => {
                state.play_order(order, &mut dice, &mut StepLog::new(Detail::Nothing));
                true
            }
            _ => false,
        };
        // Only the file knows its own dice, and opens sealed orders.
        if !is_played || !dice.fallen().is_empty() {
            state = replay(&file)?;
        }
    }
    Ok(file)
}
