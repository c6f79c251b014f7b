//! A free game in an orders file. Each `From NAME:` begins what would be a mail.

use nom::Offset;

use super::Playing;
use crate::free::{Act, FreeGame, Reader, WrittenAct};
use crate::notation::Diagnostic;
use crate::notation::lex::word;
use crate::reason::reason;
use crate::rules::Seat;

impl Playing {
    /// `rest` is all of `text` below the headers. Until it names another, the first seat writes.
    pub(super) fn play_freely(&mut self, text: &str, rest: &str) -> Result<(), Box<Diagnostic>> {
        self.begin();
        let mut seat = Seat(0);
        let mut start = 0;
        for line in rest.lines() {
            let Some((name, words)) = word("from")(line).ok().and_then(|(it, ())| it.split_once(':')) else { continue };
            // `From: Ney` heads a despatch, and is prose.
            if name.trim().is_empty() || line.starts_with(['#', ' ']) {
                continue;
            }
            self.read_out(seat, text, &rest[start..rest.offset(line)])?;
            let Some(affair) = self.chronicle.state.affair() else { break };
            seat = affair.cast().player_named(name.trim(), &[]).map_err(|reason| Diagnostic::at(text, line, reason))?;
            start = rest.offset(words);
        }
        self.read_out(seat, text, &rest[start..])
    }

    fn read_out(&mut self, seat: Seat, text: &str, part: &str) -> Result<(), Box<Diagnostic>> {
        let Some(affair) = self.chronicle.state.affair().cloned() else { return Ok(()) };
        let mut reader = Reader::new(&affair, seat);
        reader.is_file = true;
        for WrittenAct { act, source, faces } in reader.read(text, part)? {
            let refuse = |reason| Diagnostic::at(text, source, reason);
            let order =
                self.chronicle.state.affair().map(|affair| spell(affair, seat, act)).transpose().map_err(refuse)?;
            if self.is_hidden {
                return Err(refuse(reason!("file.sealed_elsewhere")));
            }
            let order = order.unwrap_or_default();
            let given = faces.as_ref().map(|(_, faces)| &faces[..]);
            let played = self.step(given, |table, dice, log| table.play(seat, &order, dice, log));
            let fallen = played.map_err(|fault| refuse(fault.reason))?;
            self.check_dice(text, source, faces, &fallen)?;
        }
        Ok(())
    }
}

fn spell(affair: &FreeGame, seat: Seat, act: Act) -> Result<String, crate::reason::Reason> {
    let act = match act {
        Act::Orders(text) if !affair.takes_orders_from(seat) => Act::Question(text),
        Act::File { .. } => return Err(reason!("free.file_by_mail")),
        act => act,
    };
    affair.check(seat, &act, &[]).map(|deed| deed.to_string())
}
