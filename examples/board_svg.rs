//! Draws where an orders file or a record ends: `cargo run --example board_svg -- archive/naval/record.txt`

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name an orders file or a record")?;
    let game = galloper::adjudicate(&std::fs::read_to_string(path)?, "an example")?;
    println!("{}", game.board(None)?.svg());
    Ok(())
}
