//! The judge's decisions: one mail's commands in, changes to store and notices to send out.
//!
//! It is pure: stored games, the signing key, the time and fresh entropy are all handed in. A mail goes through
//! [`dispatch()`] and then [`finalize()`]. The other public functions give the effects of what no mail causes, such as
//! a deadline, and those are finalized too.
//!
//! Each module imports only from those above it in this table.
//!
//! | Module | Job |
//! |---|---|
//! | `club_scenarios`, `operator_settings` | the club's own scenarios, and the operator's settings |
//! | `state` | what is stored: games, correspondents, seeks, ratings, tournaments |
//! | `inputs` | what a decision is given: a [`Mail`], a [`Context`] and [`Storage`] |
//! | `outputs` | what it gives back: [`Effects`] and [`Notice`]s |
//! | `command_error`, `mail_context` | what every command's handler shares |
//! | `features` | clocks, challenges, stored orders, tournaments and the rest, each as functions |
//! | `session` | one mail's commands for one game |
//! | `bot_move`, `forget_me`, `restore_memos` | what opens a session on a player's behalf |
//! | `dispatch` | authenticates a mail and routes its commands |
//! | `finalize` | what follows from any effects |

mod bot_move;
mod club_scenarios;
mod command_error;
mod dispatch;
mod features;
mod finalize;
mod forget_me;
mod inputs;
mod mail_context;
mod operator_settings;
mod outputs;
mod restore_memos;
mod session;

mod state;

pub use self::bot_move::play_bot_move;
pub use self::club_scenarios::{ClubScenario, ClubScenarios};
pub use self::dispatch::{dispatch, has_good_code};
pub use self::features::bot::thread_task::{BotMove, BotTask};
pub use self::features::clocks::deadlines::{DAYS_OF_WARNING, NEGLIGIBLE_DELAY};
pub use self::features::clocks::expiry::{Outages, expire};
pub use self::features::clocks::late_letters::{Delay, describe_delay, excuse_late_letter, report_files_left_out};
pub use self::features::clocks::shift_deadlines::{shift_game, shift_seeks_and_tournaments};
pub use self::features::clocks::unreachable::note_bounce;
pub use self::features::competitions::archive_standings::Rankings;
pub use self::features::competitions::results::rating_summary;
pub use self::features::competitions::tournaments::close_entries;
pub use self::features::free_games::read_mail::text_of;
pub use self::features::free_games::redact::redact;
pub use self::features::free_games::reports::situation_report;
pub use self::features::operator::end_game::{OperatorRuling, adjudge};
pub use self::features::operator::restore::{hold, recover, resume};
pub use self::features::social::seeks::lapse_seeks;
pub use self::features::stored_orders::preview_odds::preview;
pub use self::finalize::finalize;
pub use self::inputs::{Context, Mail, Mentions, Storage};
pub use self::operator_settings::{Opener, Policy};
pub use self::outputs::{
    ChangedGame, CompetitionChanges, Effects, GameNotice, Invitation, Notice, Postscript, Preview, PublicView,
    RequestedScenario, SocialNotice, Topic, TurnReport,
};
pub use self::restore_memos::replay_memo;
pub use self::state::{
    ClockJump, ConditionStatus, ConditionalLine, Correspondent, Forces, Game, GuessCode, Ladder, Losses, Memo,
    OpenChallenge, Pass, Plan, PlayerRatings, PrivateState, StoredOrderNote, StoredOrders, Token, Tournament,
    has_become_an_attack, week_of,
};
