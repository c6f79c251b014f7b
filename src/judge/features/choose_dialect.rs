//! Choosing how one mail is read: which of its lines can be orders.

use crate::engine::{AnyRules, GameKind, registry};
use crate::notation::{Break, Command, Dialect, InputError, MailTexts, Reading, Reply, Roster};
use crate::orders_file::scenario_headers;
use crate::reason::reason;
use crate::record::{Ledger, PlayerId};
use crate::rules::{RuleSet, RulesKind};

/// `player` is the writer's game and his place in it, if he has shown a token.
pub fn dialect_for(texts: &MailTexts, player: Option<(&Ledger, PlayerId)>) -> Box<dyn Dialect> {
    let is_in_a_live_game = player.is_some_and(|(ledger, _)| !ledger.is_finished());
    if !is_in_a_live_game && brings_a_scenario(texts) {
        return Box::new(NoOrders);
    }
    let Some((ledger, player)) = player else { return Box::new(AnyRules) };
    match ledger.state().kind() {
        GameKind::Judged(game) => {
            let roster = ledger.seat_of(player).map(|seat| game.roster(seat));
            Box::new(PlayerDialect { rules: ledger.state().rules(), roster: roster.unwrap_or_default() })
        }
        GameKind::Free(_) => Box::new(NoOrders),
    }
}

/// It refuses some lines that the rules alone pass over, but never reads a mail as other orders than
/// they do. So an audit needs only the rules.
struct PlayerDialect {
    rules: &'static RuleSet,
    roster: Roster,
}

impl Dialect for PlayerDialect {
    fn read(&self, text: &str) -> Reading<String> {
        match (self.rules.read(text), self.roster.addressee(text)) {
            (Reading::Prose, Some(name)) => {
                Reading::Malformed(InputError::of(text, reason!("notation.not_for_that_name", name)))
            }
            (reading, _) => reading,
        }
    }

    fn continues(&self, order: &str, next: &str, between: Break) -> bool {
        self.rules.continues(order, next, between)
    }
}

/// For a free game; or for a challenge with a scenario, whose title and headers may look like orders.
pub struct NoOrders;

impl Dialect for NoOrders {
    fn read(&self, _text: &str) -> Reading<String> {
        Reading::Prose
    }

    fn continues(&self, _order: &str, _next: &str, _between: Break) -> bool {
        false
    }
}

fn brings_a_scenario(texts: &MailTexts) -> bool {
    let instructions = Reply::read_first(texts, &NoOrders).map(|reply| reply.instructions).unwrap_or_default();
    instructions.iter().any(|instruction| match &instruction.command {
        Command::Challenge(challenge) => registry::named(&challenge.rules).is_ok_and(|rules| match rules.kind {
            RulesKind::Judged(_) => !scenario_headers::in_mail(texts, rules).is_ok_and(|headers| headers.is_empty()),
            RulesKind::Free(_) => true,
        }),
        _ => false,
    })
}
