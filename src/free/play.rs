//! Carries out an act, and says who may read what came of it.

use super::act::{Act, Roll, RollKind};
use super::act_outcome::{Message, Passage, PassageKind, Rolled, UnitReview};
use super::check::CheckedAct;
use super::game::{Courier, DiceLog, FreeGame};
use super::participants::ALL;
use super::units::{Unit, UnitDetails};
use crate::dice::Dice;
use crate::rules::{Outcome, Seat, Seats};

/// Carries out one act, and collects its passages.
struct ActRunner<'a> {
    game: &'a mut FreeGame,
    seat: Seat,
    passages: Vec<Passage>,
}

pub fn apply(game: &mut FreeGame, checked: CheckedAct, dice: &mut dyn Dice) -> Vec<Passage> {
    let CheckedAct { seat, act, length } = checked;
    if act.secret_kind().is_some() {
        *game.secrets.written.entry(seat).or_default() += length;
    }
    let mut runner = ActRunner { game, seat, passages: Vec::new() };
    runner.carry_out(act, dice);
    runner.passages
}

/// The last passages of a game that was ended by no act.
pub fn wind_up(game: &mut FreeGame) -> Vec<Passage> {
    let mut runner = ActRunner { game, seat: Seat(0), passages: Vec::new() };
    runner.review_units();
    runner.passages
}

impl ActRunner<'_> {
    fn carry_out(&mut self, act: Act, dice: &mut dyn Dice) {
        let seat = self.seat;
        let time = self.game.time();
        match act {
            Act::Orders(text) => {
                self.game.secrets.orders.push((seat, text.clone()));
                self.write_to_self(PassageKind::Ordered { text });
                self.stop_waiting_for(Seats::only(seat));
            }
            Act::Question(text) => self.write(self.umpire().with(seat), PassageKind::Asked { text }),
            Act::Note(text) => self.announce(PassageKind::Noted { text }),
            Act::File { name, hash, to } => self.send(to, 0, Message::File { name, hash }, Vec::new()),
            Act::Tell { to, delay, is_briefing, text } => self.send(
                to,
                delay,
                if is_briefing { Message::Briefing { text } } else { Message::Ruling { text } },
                Vec::new(),
            ),
            Act::Truth(text) => self.write_to_self(PassageKind::Truth { text }),
            Act::Unit { name, details } => {
                let unit = self.game.secrets.roster.change(&name, &details, time);
                self.write_to_self(PassageKind::Unit { unit });
            }
            Act::Show { units, to, delay, disguise } => self.show(&units, to, delay, disguise.as_ref()),
            Act::ShowOwn => self.show_own(),
            Act::Hide { units, from } => self.hide(&units, from),
            Act::Table { is_secret, name, outcome_table } => {
                let dice = outcome_table.dice().to_string();
                let rows = outcome_table.rows().to_vec();
                self.dice_log(is_secret).tables.insert(name.clone(), outcome_table);
                self.tell(is_secret, PassageKind::Table { is_secret, name, dice, rows });
            }
            Act::Rolls { is_secret, rolls } => {
                for roll in rolls {
                    self.roll(roll, is_secret, dice);
                }
            }
            Act::Override { is_secret, roll, text } => {
                self.dice_log(is_secret).overrides += 1;
                let was = self.dice_log(is_secret).results[roll as usize - 1].clone();
                self.tell(is_secret, PassageKind::Overrode { is_secret, roll, was, text });
            }
            Act::CloseOrders => {
                self.announce(PassageKind::Closed);
                self.stop_waiting_for(self.game.awaited);
            }
            Act::NextTurn => self.next_turn(),
            Act::Excuse(who) => self.excuse(self.seats_of(&who), PassageKind::Excused { who }),
            Act::Recall(who) => {
                self.game.excused = self.game.excused.without(self.seats_of(&who));
                self.announce(PassageKind::Recalled { who });
            }
            Act::Over(to) => {
                let to = to.unwrap_or_default();
                self.game.awaited = self.seats_of(&to);
                self.announce(PassageKind::Over { to });
            }
            Act::Late => {
                self.announce(PassageKind::Late);
                self.stop_waiting_for(Seats::only(seat));
            }
            Act::Resign => self.resign(),
            Act::End { winner, text } => {
                let how = if self.game.participants.umpire().is_some() { "ruling" } else { "closed" };
                self.end(PassageKind::Ended { text }, winner, how);
            }
        }
    }

    fn write(&mut self, readers: Seats, what: PassageKind) {
        let by = self.game.participants.id(self.seat).to_owned();
        self.passages.push(Passage { turn: self.game.turn, by, readers, is_public: false, what });
    }

    /// For the writer alone.
    fn write_to_self(&mut self, what: PassageKind) {
        self.write(Seats::only(self.seat), what);
    }

    fn announce(&mut self, what: PassageKind) {
        self.write(self.game.participants.everybody(), what);
        self.make_the_last_public();
    }

    fn make_the_last_public(&mut self) {
        self.game.public_passages += 1;
        if let Some(passage) = self.passages.last_mut() {
            passage.is_public = true;
        }
    }

    fn tell(&mut self, is_secret: bool, what: PassageKind) {
        if is_secret { self.write_to_self(what) } else { self.announce(what) }
    }

    fn umpire(&self) -> Seats {
        self.game.participants.umpire().into_iter().collect()
    }

    fn seats_of(&self, id: &str) -> Seats {
        self.game.participants.seats_of(&[id.to_owned()])
    }

    fn readers(&self, to: &[String]) -> Seats {
        self.game.participants.seats_of(to).without(Seats::only(self.seat))
    }

    fn dice_log(&mut self, is_secret: bool) -> &mut DiceLog {
        if is_secret { &mut self.game.secrets.dice_log } else { &mut self.game.open }
    }

    fn send(&mut self, to: Vec<String>, delay: u32, word: Message, units: Vec<Unit>) {
        let time = self.game.time();
        let due = (delay > 0).then_some(time.played + delay + 1);
        let readers = self.game.ids(self.readers(&to));
        self.write_to_self(PassageKind::Sent { to: to.clone(), readers, due, word: word.clone() });
        let is_open = to == [ALL] && !matches!(word, Message::Sighting { .. });
        match due {
            Some(due) => self.game.secrets.couriers.push(Courier { to, sent: time.turn, due, word, units }),
            None => {
                self.deliver(&to, None, word, &units);
                if is_open {
                    self.make_the_last_public();
                }
            }
        }
    }

    fn deliver(&mut self, to: &[String], sent: Option<u32>, word: Message, units: &[Unit]) {
        let readers = self.readers(to);
        for (seat, unit) in readers.iter().flat_map(|seat| units.iter().map(move |unit| (seat, unit))) {
            self.game.secrets.known_units.entry(seat).or_default().learn(unit.clone());
        }
        if let Message::Briefing { text } = &word {
            self.game.briefings.push((readers, text.clone()));
        }
        self.write(readers, PassageKind::Received { sent, word });
    }

    fn show(&mut self, names: &[String], to: Vec<String>, delay: u32, disguise: Option<&UnitDetails>) {
        let time = self.game.time();
        let roster = &self.game.secrets.roster;
        let units: Vec<_> =
            names.iter().filter_map(|name| roster.get(name)).map(|it| it.shown(disguise, time)).collect();
        self.send(to, delay, Message::Sighting { units: units.iter().map(|unit| unit.line(time)).collect() }, units);
    }

    fn show_own(&mut self) {
        for (side, _) in self.game.participants.sides().to_vec() {
            let own = self.game.secrets.roster.units().iter().filter(|unit| unit.side() == Some(&side));
            let names: Vec<_> = own.map(|unit| unit.name().to_owned()).collect();
            if !names.is_empty() {
                self.show(&names, vec![side], 0, None);
            }
        }
    }

    /// Each reader hears only of what he had been shown, and by the name that he knew.
    fn hide(&mut self, names: &[String], from: Vec<String>) {
        let time = self.game.time();
        let readers = self.readers(&from);
        let units = names.iter().filter_map(|name| self.game.secrets.roster.get(name)).map(|it| it.line(time));
        let word = Message::Vanishing { units: units.collect() };
        self.write_to_self(PassageKind::Sent { to: from, readers: self.game.ids(readers), due: None, word });
        for seat in readers.iter() {
            let known = self.game.secrets.known_units.entry(seat).or_default();
            let units: Vec<_> = names.iter().filter_map(|name| known.remove(name)).map(|it| it.line(time)).collect();
            if !units.is_empty() {
                self.write(Seats::only(seat), PassageKind::Received { sent: None, word: Message::Vanishing { units } });
            }
        }
    }

    fn roll(&mut self, Roll { kind, question }: Roll, is_secret: bool, dice: &mut dyn Dice) {
        let Ok(outcome_table) = self.game.outcome_table(&kind, is_secret) else { return };
        let fall = outcome_table.dice().throw(dice, kind.added_modifier());
        let mut thrown = outcome_table.dice().to_string();
        let mut table = None;
        if let RollKind::Named { name, modifier } = kind {
            table = Some(name);
            if modifier != 0 {
                thrown += &format!("{modifier:+}");
            }
        }
        let thrown_by_sides = &mut self.game.dice_thrown[usize::from(self.seat.0)];
        for handful in fall.groups.iter().filter(|_| !is_secret) {
            let (dice, pips) = thrown_by_sides.entry(handful.sides).or_default();
            *dice += handful.thrown.len() as u64;
            *pips += handful.thrown.iter().copied().map(u64::from).sum::<u64>();
        }
        let outcome = outcome_table.outcome(fall.total).map(str::to_owned);
        let has_umpire = self.game.participants.umpire().is_some();
        let dice_log = self.dice_log(is_secret);
        dice_log.rolls += 1;
        if has_umpire {
            dice_log.results.push(outcome.clone().unwrap_or_else(|| fall.total.to_string()));
        }
        let roll = dice_log.rolls;
        let rows = outcome_table.rows().to_vec();
        let rolled = Rolled { is_secret, roll, question, dice: thrown, table, rows, fall, outcome };
        self.tell(is_secret, PassageKind::Rolled(rolled.into()));
    }

    /// When nobody is left to wait for, the umpire gets his digest.
    fn stop_waiting_for(&mut self, seats: Seats) {
        let was_ordering = self.game.awaited.first().is_some();
        self.game.awaited = self.game.awaited.without(seats);
        if was_ordering && self.game.awaited.first().is_none() {
            let participants = &self.game.participants;
            let mut orders = self.game.secrets.orders.clone();
            orders.sort_by_key(|(seat, _)| *seat);
            let silent =
                participants.players().without(self.game.excused).without(orders.iter().map(|it| it.0).collect());
            let orders = orders.into_iter().map(|(seat, text)| (participants.id(seat).to_owned(), text)).collect();
            self.write(self.umpire(), PassageKind::Digest { orders, silent: self.game.ids(silent) });
        }
    }

    fn next_turn(&mut self) {
        self.review_units();
        self.game.turn += 1;
        self.game.awaited = self.game.participants.players().without(self.game.excused);
        self.game.secrets.orders.clear();
        self.announce(PassageKind::Turn);
        let turn = self.game.turn;
        let arrived: Vec<_> = self.game.secrets.couriers.extract_if(.., |courier| courier.due <= turn).collect();
        for Courier { to, sent, word, units, .. } in arrived {
            self.write_to_self(PassageKind::Delivered { to: to.clone(), sent, word: word.clone() });
            self.deliver(&to, Some(sent), word, &units);
        }
    }

    /// Only the units of which the truth, or anybody's belief, is new.
    fn review_units(&mut self) {
        if self.game.secrets.omits_reviews {
            return;
        }
        let all = self.game.unit_reviews();
        let last = std::mem::replace(&mut self.game.secrets.last_review, all.clone());
        let is_new = |(place, review): &(usize, UnitReview)| last.get(*place) != Some(review);
        let units: Vec<_> = all.into_iter().enumerate().filter(is_new).map(|(_, review)| review).collect();
        if !units.is_empty() {
            self.write(Seats::default(), PassageKind::Stock { units });
        }
    }

    fn excuse(&mut self, seats: Seats, what: PassageKind) {
        self.game.excused = self.game.excused.iter().chain(seats.iter()).collect();
        self.announce(what);
        self.stop_waiting_for(seats);
    }

    /// Under an umpire a player only leaves the field, and the game goes on.
    fn resign(&mut self) {
        let others = self.game.ids(self.readers(&[ALL.to_owned()]));
        match (self.game.participants.umpire(), &others[..]) {
            (Some(umpire), _) if umpire != self.seat => self.excuse(Seats::only(self.seat), PassageKind::Resigned),
            (None, [winner]) => self.end(PassageKind::Resigned, Some(winner.clone()), "resignation"),
            _ => self.end(PassageKind::Resigned, None, "abandoned"),
        }
    }

    fn end(&mut self, what: PassageKind, winner: Option<String>, how: &'static str) {
        self.review_units();
        self.announce(what);
        self.game.outcome = Some(Outcome { winner: winner.map(Into::into), how: how.into() });
    }
}
