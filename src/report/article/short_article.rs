//! The three-sentence article on a slight game: who met, what they did, and how it ended.

use super::paragraph_builder::Writer;
use super::{conclusion, facts, fighting};

pub fn write(writer: &mut Writer) {
    // A game that keeps no roll call would seem to have had no forces and no fighting.
    if writer.game.state.rules().has_reports {
        write_forces_and_action(writer);
    }
    writer.add(&format!("brief.end.{}", facts::ending_key(writer)), facts::outcome(writer));
    writer.end_paragraph();
}

fn write_forces_and_action(writer: &mut Writer) {
    writer.add("brief.forces", facts::forces(writer));
    if writer.history.finale().is_some() && writer.history.harmful_blows().count() == 1 {
        fighting::write_finale(writer, None);
    } else {
        writer.add("brief.action", facts::outcome(writer));
    }
    conclusion::write_corrections(writer);
}
