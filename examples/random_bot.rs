//! Two bots play at random for 200 orders: `cargo run --example random_bot -- naval`

use std::hash::{BuildHasher, RandomState};

use galloper::{Error, Game};

fn main() -> Result<(), Error> {
    let rules = std::env::args().nth(1).unwrap_or_else(|| "battle".to_owned());
    let mut game = Game::new(&rules, "", "an example")?;
    let random = RandomState::new();
    for turn in 0..200 {
        let Some(seat) = game.to_move().first().map(|seat| seat.to_string()) else { break };
        let orders = game.legal_orders(&seat)?;
        let order = &orders[random.hash_one(turn) as usize % orders.len()];
        let faces: Vec<u16> = game.play(&seat, order)?.iter().map(|die| die.face).collect();
        println!("{seat}: {order} {faces:?}");
    }
    println!("{}", game.board(None)?.ascii());
    match game.outcome() {
        Some(outcome) => println!("Result: {} ({})", outcome.winner.as_deref().unwrap_or("draw"), outcome.how),
        None => println!("The game goes on."),
    }
    Ok(())
}
