//! Plays a position out many times, on all cores.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::progress;
use crate::orders_file::{Simulation, Tally};
use crate::reason::Reason;

pub fn tally(simulation: &Simulation, games: u64) -> Result<Tally, Reason> {
    let progress = progress::bar(games, "games");
    let tallies = (0..games).into_par_iter().map(|n| simulation.play_out(n)).inspect(|_| progress.inc(1));
    let tally = tallies.try_reduce(Tally::default, |one, other| Ok(one.plus(other)));
    progress.finish_and_clear();
    tally
}
