//! What the games ask of a mail program.

use crate::support::{Letter, MailServers};

/// How a player has set his program to reply.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub is_html: bool,
    pub is_above_quotation: bool,
}

impl Style {
    pub const PLAIN_ABOVE: Self = Self { is_html: false, is_above_quotation: true };
    pub const PLAIN_BELOW: Self = Self { is_html: false, is_above_quotation: false };
    pub const HTML_ABOVE: Self = Self { is_html: true, is_above_quotation: true };
    pub const HTML_BELOW: Self = Self { is_html: true, is_above_quotation: false };
}

pub trait MailProgram {
    /// Those that it can write. The first is how it comes.
    const STYLES: &[Style];

    /// With Ann's account set up.
    fn start(servers: &MailServers) -> Self;

    /// Opens the letter, presses Reply, types a line, and sends it.
    fn reply(&mut self, letter: &Letter, line: &str, style: Style);
}
