//! Audits a record, and lists its throws: `cargo run --example check_record -- archive/naval/record.txt`

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("name a record")?;
    let audit = galloper::audit(&std::fs::read_to_string(path)?, None)?;
    for throw in &audit.throws {
        // The audit has done this already. It is how a throw from a letter is checked by itself.
        throw.verify()?;
        let faces: Vec<u16> = throw.dice.iter().map(|die| die.face).collect();
        println!("Throw {}: {faces:?}", throw.number);
    }
    let extent = if audit.is_finished { "to its end" } else { "as far as it goes" };
    println!("Game {} is true {extent}, and signed by {}.", audit.game, audit.key);
    Ok(())
}
