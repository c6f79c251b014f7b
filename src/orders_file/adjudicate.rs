//! From a file's text to the game after its last order.

use super::caller_inputs::FileInputs;
use super::played_game::{PlayedGame, Provenance};
use super::preamble::Preamble;
use super::runner::Runner;
use super::{free, judged};
use crate::engine::GameKind;
use crate::notation::{Cursor, Diagnostic};
use crate::record::{self, Audit, Transcript};
use crate::rules::Detail;

/// `text` has been cleaned.
pub fn adjudicate(text: &str, inputs: &FileInputs, detail: Detail) -> Result<PlayedGame, Box<Diagnostic>> {
    let mut runner = play_through(text, inputs, detail)?;
    runner.begin();
    Ok(runner.game)
}

/// If the file has no order, nothing has been thrown, not even a toss.
pub fn play_through(text: &str, inputs: &FileInputs, detail: Detail) -> Result<Runner, Box<Diagnostic>> {
    let mut cursor = Cursor::new(text);
    let mut runner = if record::is_record(text) {
        let transcript = Transcript::of(text);
        cursor = Cursor::new(transcript.rest());
        Runner::after_record(Audit::of_signed_part(&mut (), &transcript, None, detail), inputs.fresh_seed, detail)?
    } else {
        let Preamble { title, commanders, seed, state } = Preamble::read(text, &mut cursor, inputs)?;
        let game =
            PlayedGame { title, commanders, state, steps: Vec::new(), dice: Provenance::default(), adjudged: None };
        Runner::new(game, seed, inputs.fresh_seed, detail)
    };
    match runner.game.state.kind() {
        GameKind::Judged(_) => judged::play(&mut runner, text, cursor)?,
        GameKind::Free(_) => free::play(&mut runner, text, cursor.rest())?,
    }
    Ok(runner)
}
