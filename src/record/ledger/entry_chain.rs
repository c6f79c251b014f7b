//! The hash chain through a record's entries, and the entries that are written but not yet stored.

use serde::{Deserialize, Serialize};

use crate::dice::{Digest, SCHEME};
use crate::record::entry::Entry;
use crate::record::line_folding;
use crate::record::signature::Receipt;
use crate::record::step::{GivenOrder, Step};
use crate::rules::Detail;

/// What has been added to a record since it was loaded.
pub struct Pending {
    pub(in crate::record) detail: Detail,
    /// Unfolded, as they are hashed.
    pub entries: Vec<String>,
    pub steps: Vec<Step>,
    /// How many of the steps the players' stored orders have taken into account.
    pub steps_seen: usize,
}

impl Pending {
    pub fn new(detail: Detail) -> Self {
        Self { detail: detail.max(Detail::Rulings), entries: Vec::new(), steps: Vec::new(), steps_seen: 0 }
    }

    /// Those of the steps after the first so many.
    pub(super) fn orders_since(&mut self, steps: usize) -> impl Iterator<Item = &mut GivenOrder> {
        self.steps[steps..].iter_mut().flat_map(|step| &mut step.given)
    }

    /// The entries as they stand in the file.
    pub fn text(&self) -> String {
        line_folding::fold(&self.entries)
    }
}

pub fn first_head() -> Digest {
    Digest::of_text(format_args!("{SCHEME} record"))
}

pub fn next_head(head: Digest, entry: &str) -> Digest {
    Digest::of_text(format_args!("{head} {entry}"))
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Writer {
    pub entries: u64,
    pub head: Digest,
    /// The latest signature.
    pub receipt: Option<Receipt>,
}

impl Writer {
    pub fn new() -> Self {
        Self { entries: 0, head: first_head(), receipt: None }
    }

    pub fn write(&mut self, entry: &Entry, pending: &mut Pending) {
        let text = entry.to_string();
        self.head = next_head(self.head, &text);
        self.entries += 1;
        pending.entries.push(text);
    }

    pub fn has_signed(&self, entries: u64) -> bool {
        self.receipt.is_some_and(|receipt| receipt.entries >= entries)
    }
}
