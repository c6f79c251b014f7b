//! What the judge keeps between mails: games, correspondents, seeks, ratings, tournaments and memos.
//!
//! These types are stored as they stand. A new field needs a default, and a renamed one keeps its stored name.

mod clock;
mod clock_jump;
mod correspondent;
mod game;
mod game_player;
mod issued_passes;
mod ladder;
mod private_state;
mod rate_counters;
mod rating;
mod rating_status;
mod redo_after_restore;
mod reply_codes;
mod seek;
mod standings;
mod stored_orders;
mod time_zone;
mod tournament;
mod zone_names;

pub use self::clock::{Clock, ClockEvent};
pub use self::clock_jump::ClockJump;
pub use self::correspondent::{AddressClaim, Correspondent, IssuedChallenge, Leave};
pub use self::game::Game;
pub use self::game_player::{Absence, FormerPlayer, Player};
pub use self::ladder::{Ladder, PlayerRatings};
pub use self::private_state::{
    AnswerDeadline, DeferredReport, Hold, Origin, PrivateState, Requests, SaltReceipt, SeatOffer, chain_links,
};
pub use self::rate_counters::{Admission, Counter, IdleMail, Quota};
pub use self::rating::{Score, week_of};
pub use self::rating_status::{RatingChange, RatingResult, RatingStatus, Unrated};
pub use self::redo_after_restore::Memo;
pub use self::reply_codes::{GuessCode, Pass, Token};
pub use self::seek::{OpenChallenge, SEEK_LIFE};
pub use self::standings::Standings;
pub use self::stored_orders::{
    ConditionStatus, ConditionalLine, Forces, Losses, Plan, StoredOrderNote, StoredOrders, has_become_an_attack,
};
pub use self::time_zone::Zone;
pub use self::tournament::{Pairing, Participant, TIME_FOR_ENTRIES, Tournament, TournamentStage};
