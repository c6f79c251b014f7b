//! What a player really sent, as a witness to what the record says that he did.
//!
//! His Sent folder may be only a part of what he sent. So an order that is missing from it is no
//! more than unproved; it takes a mail that says something else to fail an audit.

mod acceptance;
mod findings;
mod free_acts;
mod match_entries;
mod replies;
mod stored_orders;

pub use self::findings::SentFindings;
pub use self::match_entries::SentMailWitness;
