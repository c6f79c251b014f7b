//! The stored orders in a player's sent mail, followed through the record.
//!
//! It shows that an order which is marked as stored was provided for, and that its condition was met.
//! It cannot show that he had not cancelled it, for a mail does not say when it was sent.

use crate::engine::GameState;
use crate::judge::{ConditionStatus, ConditionalLine, Forces, Losses, Plan, has_become_an_attack};
use crate::notation::{Command, StoredCommand};
use crate::rules::{Scene, Seat};

#[derive(Default)]
pub struct StoredOrderTracker {
    conditionals: Vec<ConditionalLine>,
    /// Each with the prompt number that its mail answered.
    plans: Vec<(u64, Plan)>,
    standing_orders: Vec<String>,
    /// The newest prompt that was answered by a mail which could set a stored order off.
    pub last_trigger: Option<u64>,
    /// The forces before his last order, until its dice are known; and then what came of it.
    forces_before: Option<Forces>,
    last_result: Option<Losses>,
    /// The position before the last order of anybody's, and that order if it was his and no standing one.
    last_scene: Option<Scene>,
    own_order: Option<OwnOrder>,
}

struct OwnOrder {
    seat: Seat,
    text: String,
    /// The plans of mails from this prompt on were stored after it.
    since: u64,
}

impl StoredOrderTracker {
    /// To be called before each order of anybody's, when the one before it has been carried out.
    pub fn catch_up(&mut self, scene: &Scene, side: &str) {
        if let Some(forces_before) = self.forces_before.take() {
            let result = forces_before.losses_until(Forces::of(scene, side));
            for conditional in &mut self.conditionals {
                conditional.note_own_order(result);
            }
            self.last_result = Some(result);
        }
        let own = self.own_order.take();
        let Some(before) = self.last_scene.replace(scene.clone()) else { return };
        for (prompt, plan) in &mut self.plans {
            if own.as_ref().is_none_or(|own| *prompt < own.since) {
                plan.keep_up(&before, scene, side, own.as_ref().map(|own| (own.seat, own.text.as_str())));
            }
        }
    }

    pub fn add_mail(&mut self, prompt: u64, commands: &[Command]) {
        let mut plan = Plan::default();
        for command in commands {
            match command {
                Command::Stored(StoredCommand::If(conditions)) => {
                    self.conditionals.push(ConditionalLine::new(conditions, self.last_result))
                }
                Command::Stored(StoredCommand::Plan(steps)) => plan.0.extend(steps.iter().cloned()),
                Command::Stored(StoredCommand::Always(order)) => self.standing_orders.push(order.clone()),
                Command::Stored(StoredCommand::Continue { .. }) => {}
                _ => continue,
            }
            self.last_trigger = self.last_trigger.max(Some(prompt));
        }
        if !plan.0.is_empty() {
            self.plans.push((prompt, plan));
        }
    }

    pub fn note_enemy_order(&mut self, scene: &Scene, seat: Seat, order: &str) {
        for conditional in &mut self.conditionals {
            conditional.note_reply(|written| scene.is_same(seat, written, order));
        }
    }

    /// An order that he sent as it stands. The plans of mails from `since` on were stored after it.
    pub fn note_own_order(&mut self, state: &GameState, scene: &Scene, seat: Seat, order: &str, since: u64) {
        self.conditionals
            .retain(|conditional| !conditional.is_answered() || conditional.verdict() == ConditionStatus::Open);
        self.own_order = Some(OwnOrder { seat, text: order.to_owned(), since });
        self.forces_before = Some(Forces::of(scene, state.side(seat)));
    }

    /// Says whether a stored order was provided for. Each but a standing order serves once.
    pub fn use_up(&mut self, state: &GameState, scene: &Scene, seat: Seat, order: &str) -> bool {
        let matches_order =
            |written: &str| scene.is_same(seat, written, order) && !has_become_an_attack(written, order);
        let mut is_due = self
            .plans
            .iter()
            .any(|(_, plan)| plan.next(state, seat).is_some_and(|next| next.is_ok_and(|it| matches_order(&it))));
        for conditional in &mut self.conditionals {
            if conditional.verdict() == ConditionStatus::Met
                && conditional.next().is_some_and(|next| matches_order(&next.order))
            {
                conditional.advance();
                is_due = true;
            }
        }
        let is_standing = self.standing_orders.iter().any(|standing| matches_order(standing));
        if is_due || !is_standing {
            self.note_own_order(state, scene, seat, order, u64::MAX);
        }
        is_due || is_standing
    }
}
