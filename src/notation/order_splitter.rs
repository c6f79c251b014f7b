//! Cuts a text into orders: one a line, or several with `;` between, less any comment.
//!
//! Every piece is a slice of the text, so an error in it can be traced to its line.

use nom::Offset;

use super::dialect_trait::Break;

#[derive(Clone)]
pub struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
    /// The next piece and what follows it, if [`Cursor::extend`] has just looked at it.
    peeked: Option<(&'a str, &'a str)>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, peeked: None }
    }

    pub fn is_done(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    pub fn at_line_start(&self) -> bool {
        let taken = &self.text[..self.text.offset(self.rest)];
        taken.is_empty() || taken.ends_with('\n') || self.is_done()
    }

    /// The rest of this line, as it was written.
    pub fn peek_line(&self) -> &'a str {
        self.rest.split_once('\n').map_or(self.rest, |(line, _)| line)
    }

    pub fn take_line(&mut self) -> &'a str {
        let line = self.peek_line();
        self.skip(line.len() + 1);
        line
    }

    /// The rest of this line, trimmed and without its comment.
    pub fn take_uncommented(&mut self) -> &'a str {
        let line = self.take_line();
        line[..unquoted_end(line, b"#")].trim_ascii()
    }

    /// The next order's text, trimmed. It is empty for a blank line or a comment.
    pub fn take_piece(&mut self) -> &'a str {
        if let Some((piece, rest)) = self.peeked.take() {
            self.rest = rest;
            return piece;
        }
        let plain = self.rest.bytes().position(|byte| matches!(byte, b'\n' | b';' | b'#' | b'"'));
        if let Some((piece, rest)) = plain.and_then(|end| self.rest.split_at_checked(end))
            && let Some(rest) = rest.strip_prefix('\n')
        {
            self.rest = rest;
            return piece.trim_ascii();
        }
        let end = unquoted_end(self.rest, b"\n;#");
        let piece = self.rest[..end].trim_ascii();
        if self.rest[end..].starts_with('#') {
            self.take_line();
        } else {
            self.skip(end + 1);
        }
        piece
    }

    /// Grows `order`, just taken, by each further line that `continues` claims for it.
    pub fn extend(
        &mut self,
        mut order: &'a str,
        between: Break,
        continues: impl Fn(&str, &str, Break) -> bool,
    ) -> &'a str {
        let mut ahead = self.clone();
        // In a file, what follows a semicolon may be the other side's order.
        while (self.at_line_start() || between == Break::Mail) && !ahead.is_done() {
            let next = ahead.take_piece();
            self.peeked.get_or_insert((next, ahead.rest));
            if next.is_empty() {
                continue;
            }
            let is_next_line = || self.at_line_start() && self.peek_line().contains(|c: char| !c.is_whitespace());
            if !continues(order, next, if between == Break::File || is_next_line() { between } else { Break::Pause }) {
                break;
            }
            order = self.through(order, next);
            *self = ahead.clone();
        }
        order
    }

    /// From the start of one slice of the text to the end of a later one.
    pub fn through(&self, first: &str, last: &str) -> &'a str {
        &self.text[self.text.offset(first)..self.text.offset(last) + last.len()]
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes.min(self.rest.len())..];
        self.peeked = None;
    }
}

/// Where the first of `stops` stands outside double quotes. A quotation ends with its line.
fn unquoted_end(text: &str, stops: &[u8]) -> usize {
    let mut quoted = false;
    let mut escaped = false;
    let mut last = b' ';
    for (at, byte) in text.bytes().enumerate() {
        if (!quoted || byte == b'\n') && stops.contains(&byte) {
            return at;
        }
        if byte == b'"' && !escaped {
            // After a digit it is a mark of inches.
            quoted = !quoted && !last.is_ascii_digit();
        }
        escaped = quoted && !escaped && byte == b'\\';
        last = byte;
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pieces(text: &str) -> Vec<&str> {
        let mut cursor = Cursor::new(text);
        std::iter::from_fn(|| (!cursor.is_done()).then(|| cursor.take_piece())).filter(|p| !p.is_empty()).collect()
    }

    #[test]
    fn semicolons_and_hashes_count_only_outside_quotes() {
        assert_eq!(pieces("a; b # c; d\n\n e \"f; \\\" # g\"; h"), ["a", "b", "e \"f; \\\" # g\"", "h"]);
        assert_eq!(pieces("ahead 4\"; a \"open\nb"), ["ahead 4\"", "a \"open", "b"]);
    }

    #[test]
    fn an_order_is_extended_over_blank_lines_but_not_semicolons() {
        let mut cursor = Cursor::new("a\n\n+b; +c\n+d");
        let first = cursor.take_piece();
        assert_eq!(cursor.extend(first, Break::File, |_, next, _| next.starts_with('+')), "a\n\n+b");
        assert_eq!(cursor.take_piece(), "+c");
    }
}
