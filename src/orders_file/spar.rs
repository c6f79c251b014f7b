//! Practice games for the built-in opponent, to measure its strength.

use crate::dice::{Digest, Stream};
use crate::engine::{Checked, GameState, RuleSet};
use crate::notation::{Header, Level};
use crate::reason::Reason;
use crate::rules::{Detail, StepLog};

pub struct PracticeMatch {
    table: GameState,
    level: Level,
    /// `None` plays at random.
    against: Option<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Score {
    Won,
    Drawn,
    Lost,
}

impl PracticeMatch {
    /// `options` are a challenge's.
    pub fn new(rules: &'static RuleSet, options: &str, level: Level, against: Option<Level>) -> Result<Self, Reason> {
        let terms: Vec<Header> = rules.terms(options, &[]).map_err(|fault| fault.reason)?;
        Ok(Self { table: GameState::set_up(rules, &terms).map_err(|refused| refused.fault.reason)?, level, against })
    }

    /// Game `n` is always the same game, and sides alternate. Each of the measured player's thoughts
    /// goes through `watch`, which may time it.
    pub fn play(&self, n: u32, mut watch: impl FnMut(&mut dyn FnMut())) -> Result<Score, Reason> {
        let stream = |name| Stream::new(Digest::of_text(format_args!("spar {n} {name}")));
        let mut dice = stream("dice");
        let mut whim = stream("whim");
        let log = &mut StepLog::new(Detail::Nothing);
        let sides = self.table.sides();
        let mut table = self.table.clone();
        let mut secrets = Vec::new();
        let ours = sides[n as usize % sides.len()];
        table.begin(&mut dice, log);
        while let Some(seat) = table.waiting().first() {
            let mut order = None;
            match self.against {
                _ if table.side(seat) == ours => watch(&mut || order = table.think(seat, self.level, &mut whim)),
                Some(level) => order = table.think(seat, level, &mut whim),
                None => order = table.at_random(seat, &mut whim),
            }
            match table.check(seat, &order.unwrap_or_default()).map_err(|fault| fault.reason)? {
                Checked::Open(order) => table.play(seat, &order, &mut dice, log).map_err(|fault| fault.reason)?,
                Checked::Secret(order) => table.seal(seat, log).map(|()| secrets.push((seat, order)))?,
            }
            if table.is_ready_to_open() {
                let orders: Vec<_> = secrets.iter().map(|(seat, order)| (*seat, order.as_str())).collect();
                table.open(&orders, &mut dice, log).map_err(|fault| fault.reason)?;
                secrets.clear();
            }
        }
        let winner = table.outcome().and_then(|outcome| outcome.winner);
        Ok(winner.map_or(Score::Drawn, |winner| if winner == ours { Score::Won } else { Score::Lost }))
    }
}
