//! A person in a game. He may hold several seats.

/// His place in the invitation: from 0 here, and from 1 in the record's text.
pub type PlayerId = usize;
