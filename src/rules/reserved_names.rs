//! The names that a scenario may not give its pieces, because they mean something else to the judge.
//!
//! A piece's name heads the line of its order, where a command could stand. There are two checks. [`refuse_commands`]
//! is for a new game by mail, and follows the commands as they are now. [`is_reserved_in_version_1`] is for the
//! set-up, which also replays old records, and so never changes. The words of a game's own orders are in its `name.rs`.

use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::{Rules, Seat};
use crate::notation::{Break, Command, Dialect, Header, InputError, Reading, Reply, vocabulary};
use crate::reason::reason;

/// The seats; the keys of an orders file and of a record; the oldest commands; and what heads a line of a mail.
const RESERVED_IN_VERSION_1: &str = "\
    white black \
    record game key rules version dice invited challenger commitment salt name declined genesis sealed opened throw \
    ruling result signed seed include \
    challenge accept decline board moves games help say draw resign \
    subject from date sent bcc fwd note pps tel phone";

pub fn is_reserved_in_version_1(word: &str) -> bool {
    is_among(RESERVED_IN_VERSION_1, word)
}

/// Whether a word, in any case, is one of some that have spaces between them.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A parser takes a hyphen for the end of a word, so it is this part of a name that could be mistaken.
pub fn first_word(name: &str) -> &str {
    name.split(['-', '_']).next().unwrap_or(name)
}

/// A name as an order spells it: `Château d'Hougoumont` is `chateau-dhougoumont`.
pub fn spelling(name: &str) -> String {
    let letters = deunicode::deunicode(name).into_bytes().into_iter().filter(|byte| !matches!(byte, b'\'' | b'.'));
    letters.map(|byte| if byte == b' ' { '-' } else { char::from(byte.to_ascii_lowercase()) }).collect()
}

/// An ASCII letter, and then letters, digits or hyphens.
pub fn is_well_formed(name: &str, lengths: RangeInclusive<usize>) -> bool {
    lengths.contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

/// Refuses a new game with a piece whose orders a mail's reader would take for a command. `pinned` and `given` are
/// the game's headers, and `sample_orders` spells a few orders for a name as the judge would offer them.
///
/// Most command words are harmless, as `Luck: ahead 4` is not the command `luck`. So the reader itself is asked.
pub fn refuse_commands<R: Rules>(
    pinned: &[Header],
    given: &[Header],
    sample_orders: fn(&str) -> Vec<String>,
) -> Result<(), InputError> {
    if given.is_empty() {
        return Ok(());
    }
    // The caller sets the game up too, and can point at the line of an error.
    let Ok(game) = R::set_up(&[pinned, given].concat()) else { return Ok(()) };
    let seats = (0..game.seats().len() as u8).map(Seat);
    for name in seats.flat_map(|seat| game.roster(seat)) {
        let Some(command) = vocabulary::commands().find(|word| word.eq_ignore_ascii_case(first_word(&name))) else {
            continue;
        };
        if let Some(order) = sample_orders(&name).into_iter().find(|order| !is_read_as_order::<R>(order)) {
            return Err(InputError::new(0..0, reason!("table.name_is_a_command", name, command, order)));
        }
    }
    Ok(())
}

fn is_read_as_order<R: Rules>(line: &str) -> bool {
    let Ok(reply) = Reply::read(line, &OrdersOf::<R>(PhantomData)) else { return false };
    matches!(&reply.instructions[..], [only] if matches!(only.command, Command::Order(_)))
}

struct OrdersOf<R>(PhantomData<R>);

impl<R: Rules> Dialect for OrdersOf<R> {
    fn read(&self, text: &str) -> Reading<String> {
        R::read(text).map(|order| order.to_string())
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        R::continues(order, next, between)
    }
}
