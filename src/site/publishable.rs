//! Checking that a record may be published: it passes its audit, has a result, and names no address.

use crate::dice::Digest;
use crate::notation::{Address, Diagnostic, GameId};
use crate::reason::reason;
use crate::record::{Audit, DiceMode, Transcript};
use crate::rules::{Detail, Outcome, RuleSet, RulesKind};

pub struct PublishableRecord {
    pub id: GameId,
    pub head: Digest,
    pub outcome: Outcome,
    pub is_sealed: bool,
    pub is_by_bots: bool,
    /// Whatever was written round the entries, such as a mail's headers, is left out.
    pub text: String,
}

impl PublishableRecord {
    /// `text` has been cleaned.
    pub fn check(text: &str) -> Result<Self, Box<Diagnostic>> {
        let transcript = Transcript::of(text);
        let audit = Audit::with_witness(&mut (), &transcript, None, Detail::Rulings);
        if let Some(error) = audit.error {
            return Err(error);
        }
        let Some(ledger) = audit.ledger else { return Err(Diagnostic::general(reason!("audit.no_proof"))) };
        let id = ledger.opening().game.clone();
        let Some(outcome) = ledger.state().outcome().filter(|_| ledger.has_begun()) else {
            return Err(Diagnostic::general(reason!("site.unfinished", game = id)));
        };
        if let Some(at) = (0..transcript.len()).find(|at| transcript.entry(*at).is_some_and(has_address)) {
            return Err(transcript.diagnostic(at, reason!("site.address")));
        }
        let comment = bot_game_comment(ledger.state().rules());
        let is_by_bots = text.lines().any(|line| line == comment.trim_end());
        Ok(Self {
            id,
            head: ledger.head().1,
            outcome,
            is_sealed: ledger.opening().dice == DiceMode::Sealed,
            is_by_bots,
            text: format!("{}{}", if is_by_bots { comment } else { "" }, transcript.clean_copy()),
        })
    }
}

/// The comment by which a record says that no person played it.
pub fn bot_game_comment(rules: &RuleSet) -> &'static str {
    match rules.kind {
        RulesKind::Judged(_) => "# Played by the built-in player.\n",
        RulesKind::Free(_) => "# Played from the manual's script.\n",
    }
}

/// The judge writes none, but a name or a reason is free text.
pub fn has_address(entry: &str) -> bool {
    let words = entry.split(|c: char| !c.is_ascii_alphanumeric() && !"@.-_".contains(c));
    let mut addresses = words.filter_map(|word| word.trim_matches('.').parse::<Address>().ok());
    entry.contains('@') && addresses.any(|address| address.domain().contains('.'))
}
