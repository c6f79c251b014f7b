//! What one player is told of what has just happened in his game.

use std::rc::Rc;

use serde::Serialize;
use serde_json::Value;

use crate::free::Passage;
use crate::judge::state::SaltReceipt;
use crate::notation::Attachment;
use crate::record::{PlayerId, Step};

#[derive(Clone, Default)]
pub struct TurnReport {
    pub steps: Rc<[Step]>,
    pub has_just_begun: bool,
    /// Whether the last salt has just come in.
    pub has_genesis: bool,
    /// Who wrote, and what he had passed on.
    pub speaker: PlayerId,
    pub said: Vec<String>,
    /// For the writer alone: his commands as the judge read them, and his salt.
    pub understood: Vec<String>,
    pub salt: Option<SaltReceipt>,
    /// Also for him alone: the sealed order whose place his new one has taken.
    pub replaced_order: Option<String>,
    /// It only tells the writer what came of his own orders, and he has nothing more to do.
    pub is_receipt: bool,
    pub hint: Option<Hint>,
    /// In a free game, this reader's share of it.
    pub free_game: Option<FreeGameReport>,
}

#[derive(Clone, Serialize)]
pub struct Hint {
    pub order: Option<String>,
    /// From 0. Each has a lesson of its own.
    pub number: u32,
}

/// All that one letter tells its reader of a free game, beyond what anybody may know.
#[derive(Clone, Default, Serialize)]
pub struct FreeGameReport {
    pub passages: Vec<Passage>,
    pub situation: Value,
    #[serde(rename = "recital")]
    pub scope: ReportScope,
    /// What the judge made of his own mail.
    pub remarks: Remarks,
    #[serde(skip)]
    pub files: Vec<Attachment>,
}

/// How far back a letter goes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ReportScope {
    #[default]
    News,
    /// This turn and the last, with his briefing.
    Situation,
    History,
}

#[derive(Clone, Default, Serialize)]
pub struct Remarks {
    /// Lines of his prose that would have been commands in a mail of their own.
    pub look_alikes: Vec<String>,
    /// His orders answered an earlier turn, and so were passed on as a message.
    pub was_stale: bool,
    /// The umpire's attachments that he sent to nobody.
    pub unsent: Vec<String>,
    /// How many lines were taken for his signature.
    pub left_out: Option<usize>,
    /// How many pictures were.
    pub logos: usize,
    /// All below the headers of an earlier mail was taken to be that mail.
    pub has_unmarked_mail: bool,
    /// His note speaks of a roll.
    pub unthrown: bool,
}
