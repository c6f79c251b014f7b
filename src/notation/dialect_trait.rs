//! What a rule set provides so that its orders can be found in a mail or a file.

use super::order_or_prose::Reading;

/// What stands between an order and the text that may be more of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Break {
    /// A new line in a file.
    File,
    /// A new line in a mail, where a program may have broken a long one.
    Mail,
    /// A blank line or a semicolon in a mail: the writer's own doing.
    Pause,
}

/// The orders of one rule set, or of any, as far as they can be read with no board.
pub trait Dialect {
    /// One order, tidied.
    fn read(&self, text: &str) -> Reading<String>;

    /// Whether the line `next` belongs to `order`, as a row of a diagram does.
    fn continues(&self, order: &str, next: &str, between: Break) -> bool;
}
