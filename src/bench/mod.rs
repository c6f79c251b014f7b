//! What the benchmarks in `benches/` cannot do through the binary: make games by the thousand, and time
//! one mail apart from the mailbox.

mod club;

pub use self::club::{Club, Prospects};
use crate::dice::{Digest, Stream, TableDice};
use crate::orders_file::{FileInputs, adjudicate};
use crate::report;
use crate::rules::{Detail, StepLog};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// An orders file with a `Seed:`, played on at random to its end or to `most` orders.
pub fn random_game(mut file: String, most: usize) -> Result<String> {
    let replay = |file: &str| match adjudicate(file, &FileInputs::NOTHING, Detail::Nothing) {
        Ok(game) => Ok(game.state),
        Err(slip) => Err(report::diagnostic("a random game", &slip)),
    };
    let (mut table, mut whim) = (replay(&file)?, Stream::new(Digest::of(&file)));
    while let Some(seat) = table.waiting().first().filter(|_| table.orders() < most) {
        let order = table.at_random(seat, &mut whim).ok_or("a seat has no legal order")?;
        file.extend([&order, "\n"]);
        let mut dice = TableDice::new(&[]);
        let is_played = table.play(seat, &order, &mut dice, &mut StepLog::new(Detail::Nothing)).is_ok();
        // Only the file knows its own dice.
        if !is_played || !dice.fallen().is_empty() {
            table = replay(&file)?;
        }
    }
    Ok(file)
}
