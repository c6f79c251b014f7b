//! What a player's sent mail had left with the judge, followed through the record.
//!
//! It shows that an order which is marked as stored was provided for, and that its condition was met.
//! It cannot show that he had not cancelled it, for a mail does not say when it was sent.

use crate::judge::{Forces, Line, Plan, Upshot, Verdict, has_become_an_attack};
use crate::notation::{Command, StoredCommand};
use crate::record::Ledger;
use crate::rules::{Scene, Seat};

#[derive(Default)]
pub(super) struct Provisions {
    lines: Vec<Line>,
    /// Each with the prompt number that its mail answered.
    plans: Vec<(u64, Plan)>,
    habits: Vec<String>,
    /// The newest prompt that was answered by a mail which could set a stored order off.
    pub stirred_at: Option<u64>,
    /// The forces before his last order, until its dice are known; and then what came of it.
    before: Option<Forces>,
    upshot: Option<Upshot>,
}

impl Provisions {
    /// To be called before each order of anybody's, when the one before it has been carried out.
    pub fn catch_up(&mut self, scene: &Scene, side: &str) {
        if let Some(before) = self.before.take() {
            let upshot = before.upshot(Forces::of(scene, side));
            self.lines.iter_mut().for_each(|line| line.hear_own(upshot));
            self.upshot = Some(upshot);
        }
    }

    pub fn add_mail(&mut self, prompt: u64, commands: &[Command]) {
        let mut plan = Plan::default();
        for command in commands {
            match command {
                Command::Forethought(StoredCommand::If(provisos)) => self.lines.push(Line::new(provisos, self.upshot)),
                Command::Forethought(StoredCommand::Plan(legs)) => plan.0.extend(legs.iter().cloned()),
                Command::Forethought(StoredCommand::Always(order)) => self.habits.push(order.clone()),
                Command::Forethought(StoredCommand::Continue) => {}
                _ => continue,
            }
            self.stirred_at = self.stirred_at.max(Some(prompt));
        }
        self.plans.extend((!plan.0.is_empty()).then_some((prompt, plan)));
    }

    pub fn hear_reply(&mut self, scene: &Scene, seat: Seat, order: &str) {
        self.lines.iter_mut().for_each(|line| line.hear_reply(|written| scene.is_same(seat, written, order)));
    }

    /// An order that he sent as it stands. The plans of mails from `since` on were stored after it.
    pub fn hear_own(&mut self, ledger: &Ledger, seat: Seat, order: &str, since: u64) {
        let scene = ledger.state().scene();
        self.lines.retain(|line| !line.is_answered() || line.verdict() == Verdict::Open);
        let earlier = self.plans.iter_mut().filter(|(prompt, _)| *prompt < since);
        earlier.for_each(|(_, plan)| plan.follow(&scene, seat, order));
        self.before = Some(Forces::of(&scene, ledger.state().side(seat)));
    }

    /// Says whether a stored order was provided for. Each provision but a standing order serves once.
    pub fn spend(&mut self, ledger: &Ledger, seat: Seat, order: &str) -> bool {
        let (table, scene) = (ledger.state(), ledger.state().scene());
        let is_it = |written: &str| scene.is_same(seat, written, order) && !has_become_an_attack(written, order);
        let mut is_due = self
            .plans
            .iter()
            .any(|(_, plan)| plan.next(table, seat).is_some_and(|next| next.is_ok_and(|it| is_it(&it))));
        for line in &mut self.lines {
            if line.verdict() == Verdict::Met && line.next().is_some_and(|next| is_it(&next.order)) {
                line.advance();
                is_due = true;
            }
        }
        let is_habit = self.habits.iter().any(|habit| is_it(habit));
        if is_due || !is_habit {
            self.hear_own(ledger, seat, order, u64::MAX);
        }
        is_due || is_habit
    }
}
