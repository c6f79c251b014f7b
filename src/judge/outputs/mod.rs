//! What the judge gives back: [`Effects`], which are changes to store and [`Notice`]s to send.

mod competition_changes;
mod competition_notice;
mod effects;
mod game_summary;
mod notice;
mod preview;
mod social_notice;
mod turn_report;

pub use self::competition_changes::CompetitionChanges;
pub use self::competition_notice::{
    CompetitionNotice, CompetitionSubject, LadderExtract, TournamentEvent, TournamentView,
};
pub use self::effects::{ChangedGame, Effects, Postscript};
pub use self::game_summary::GameSummary;
pub use self::notice::{AccountNotice, GameNotice, Invitation, Notice, PlayerNotices, RequestedScenario, Topic};
pub use self::preview::{Odds, Preview};
pub use self::social_notice::{ListedSeek, PublicView, SocialNotice};
pub use self::turn_report::{FreeGameReport, Hint, Remarks, ReportScope, TurnReport};
