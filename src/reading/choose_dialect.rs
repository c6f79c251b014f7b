//! Chooses the notation in which one mail is read.

use crate::engine::{AnyRules, GameKind, GameState, registry};
use crate::notation::{Break, Command, Dialect, MailTexts, Reading, Reply};
use crate::orders_file::{has_orders, scenario_headers};
use crate::rules::RulesKind;

/// `game` is the writer's, if he has shown a token. `is_over` may be so of one that never began.
pub fn dialect_for(texts: &MailTexts, game: Option<&GameState>, is_over: bool) -> &'static dyn Dialect {
    if (game.is_none() || is_over) && brings_a_scenario(texts) {
        return &NoOrders;
    }
    match game.map(|state| (state.kind(), state.rules())) {
        None => &AnyRules,
        Some((GameKind::Judged(_), rules)) => rules,
        Some((GameKind::Free(_), _)) => &NoOrders,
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
            RulesKind::Judged(_) if texts.game_files.iter().any(|file| has_orders(file)) => true,
            RulesKind::Judged(_) => !scenario_headers::in_mail(texts, rules).is_ok_and(|headers| headers.is_empty()),
            RulesKind::Free(_) => true,
        }),
        _ => false,
    })
}
