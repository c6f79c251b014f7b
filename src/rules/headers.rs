//! Reading the headers that several games have, such as `First:` and `Place:`.

use nom::Parser;
use nom::sequence::terminated;

use super::HeaderFault;
use super::seat::Colour;
use crate::notation::lex::{self, Miss, comma};
use crate::notation::{Fault, Header};
use crate::reason::reason;

/// Hands over each header in turn. Only the `repeatable` keys may be given twice.
pub fn take_each(
    headers: &[Header],
    repeatable: &[&str],
    mut take: impl FnMut(&Header) -> Result<(), Fault>,
) -> Result<(), HeaderFault> {
    for (index, header @ Header { key, value }) in headers.iter().enumerate() {
        if !repeatable.contains(&key.as_str()) && headers[..index].iter().any(|earlier| earlier.key == *key) {
            return Err(HeaderFault { index, fault: Fault::of(value, reason!("file.repeated_header", key)) });
        }
        take(header).map_err(|fault| HeaderFault { index, fault })?;
    }
    Ok(())
}

/// A value such as `black`.
pub fn colour(value: &str) -> Result<Colour, Fault> {
    lex::read(value, Colour::parse).required(value, || reason!("table.which_colour"))
}

/// A value such as `white foot c3 d3`. The parser of the `rest` must give its own reasons.
pub fn colour_and<'a, T>(
    value: &'a str,
    rest: impl Parser<&'a str, Output = T, Error = Miss<'a>>,
) -> Result<(Colour, T), Fault> {
    lex::read(value, (terminated(Colour::parse, comma), rest)).required(value, || reason!("table.which_colour"))
}
