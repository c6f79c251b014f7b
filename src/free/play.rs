//! Carries out an act, and says who may read what came of it.

use super::act::{Act, Hazard, Roll};
use super::affair::{Courier, FreeGame, Tray};
use super::cast::ALL;
use super::check::CheckedAct;
use super::passage::{Account, Passage, PassageKind, Rolled, Word};
use super::roster::{Particulars, Unit};
use crate::dice::Dice;
use crate::rules::{Outcome, Seat, Seats};

/// One act in hand.
struct Clerk<'a> {
    affair: &'a mut FreeGame,
    seat: Seat,
    passages: Vec<Passage>,
}

pub fn apply(game: &mut FreeGame, checked: CheckedAct, dice: &mut dyn Dice) -> Vec<Passage> {
    let CheckedAct { seat, act, length } = checked;
    if act.cover().is_some() {
        *game.screened.written.entry(seat).or_default() += length;
    }
    let mut clerk = Clerk { affair: game, seat, passages: Vec::new() };
    clerk.carry_out(act, dice);
    clerk.passages
}

/// The last passages of a game that was ended by no act.
pub fn wind_up(game: &mut FreeGame) -> Vec<Passage> {
    let mut clerk = Clerk { affair: game, seat: Seat(0), passages: Vec::new() };
    clerk.take_stock();
    clerk.passages
}

// TEMP use free::apply instead
impl FreeGame {
    pub fn apply(&mut self, checked: CheckedAct, dice: &mut dyn Dice, passages: &mut Vec<Passage>) {
        passages.extend(apply(self, checked, dice));
    }
}

impl Clerk<'_> {
    fn carry_out(&mut self, act: Act, dice: &mut dyn Dice) {
        let seat = self.seat;
        let hour = self.affair.hour();
        match act {
            Act::Orders(text) => {
                self.affair.screened.orders.push((seat, text.clone()));
                self.keep(PassageKind::Ordered { text });
                self.stop_waiting_for(Seats::only(seat));
            }
            Act::Question(text) => self.write(self.umpire().with(seat), PassageKind::Asked { text }),
            Act::Note(text) => self.proclaim(PassageKind::Noted { text }),
            Act::File { name, hash, to } => self.send(to, 0, Word::File { name, hash }, Vec::new()),
            Act::Tell { to, delay, is_briefing, text } => self.send(
                to,
                delay,
                if is_briefing { Word::Briefing { text } } else { Word::Ruling { text } },
                Vec::new(),
            ),
            Act::Truth(text) => self.keep(PassageKind::Truth { text }),
            Act::Unit { name, particulars } => {
                let unit = self.affair.screened.roster.change(&name, &particulars, hour);
                self.keep(PassageKind::Unit { unit });
            }
            Act::Show { units, to, delay, guise } => self.show(&units, to, delay, guise.as_ref()),
            Act::ShowOwn => self.show_own(),
            Act::Hide { units, from } => self.hide(&units, from),
            Act::Table { is_secret, name, stakes } => {
                let dice = stakes.dice().to_string();
                let rows = stakes.rows().to_vec();
                self.tray(is_secret).tables.insert(name.clone(), stakes);
                self.tell(is_secret, PassageKind::Table { is_secret, name, dice, rows });
            }
            Act::Rolls { is_secret, rolls } => rolls.into_iter().for_each(|roll| self.roll(roll, is_secret, dice)),
            Act::Override { is_secret, roll, text } => {
                self.tray(is_secret).overrides += 1;
                let was = self.tray(is_secret).results[roll as usize - 1].clone();
                self.tell(is_secret, PassageKind::Overrode { is_secret, roll, was, text });
            }
            Act::CloseOrders => {
                self.proclaim(PassageKind::Closed);
                self.stop_waiting_for(self.affair.awaited);
            }
            Act::NextTurn => self.next_turn(),
            Act::Excuse(who) => self.excuse(self.seats_of(&who), PassageKind::Excused { who }),
            Act::Recall(who) => {
                self.affair.excused = self.affair.excused.without(self.seats_of(&who));
                self.proclaim(PassageKind::Recalled { who });
            }
            Act::Over(to) => {
                let to = to.unwrap_or_default();
                self.affair.awaited = self.seats_of(&to);
                self.proclaim(PassageKind::Over { to });
            }
            Act::Late => {
                self.proclaim(PassageKind::Late);
                self.stop_waiting_for(Seats::only(seat));
            }
            Act::Resign => self.resign(),
            Act::End { winner, text } => {
                let how = if self.affair.cast.umpire().is_some() { "ruling" } else { "closed" };
                self.end(PassageKind::Ended { text }, winner, how);
            }
        }
    }

    fn write(&mut self, readers: Seats, what: PassageKind) {
        let by = self.affair.cast.id(self.seat).to_owned();
        self.passages.push(Passage { turn: self.affair.turn, by, readers, is_public: false, what });
    }

    /// For the writer alone.
    fn keep(&mut self, what: PassageKind) {
        self.write(Seats::only(self.seat), what);
    }

    fn proclaim(&mut self, what: PassageKind) {
        self.write(self.affair.cast.everybody(), what);
        self.make_the_last_public();
    }

    fn make_the_last_public(&mut self) {
        self.affair.told += 1;
        self.passages.last_mut().into_iter().for_each(|passage| passage.is_public = true);
    }

    fn tell(&mut self, is_secret: bool, what: PassageKind) {
        if is_secret { self.keep(what) } else { self.proclaim(what) }
    }

    fn umpire(&self) -> Seats {
        self.affair.cast.umpire().into_iter().collect()
    }

    fn seats_of(&self, id: &str) -> Seats {
        self.affair.cast.seats_of(&[id.to_owned()])
    }

    fn readers(&self, to: &[String]) -> Seats {
        self.affair.cast.seats_of(to).without(Seats::only(self.seat))
    }

    fn tray(&mut self, is_secret: bool) -> &mut Tray {
        if is_secret { &mut self.affair.screened.tray } else { &mut self.affair.open }
    }

    fn send(&mut self, to: Vec<String>, delay: u32, word: Word, units: Vec<Unit>) {
        let hour = self.affair.hour();
        let due = (delay > 0).then_some(hour.played + delay + 1);
        let readers = self.affair.ids(self.readers(&to));
        self.keep(PassageKind::Sent { to: to.clone(), readers, due, word: word.clone() });
        let is_open = to == [ALL] && !matches!(word, Word::Sighting { .. });
        match due {
            Some(due) => self.affair.screened.couriers.push(Courier { to, sent: hour.turn, due, word, units }),
            None => {
                self.deliver(&to, None, word, &units);
                if is_open {
                    self.make_the_last_public();
                }
            }
        }
    }

    fn deliver(&mut self, to: &[String], sent: Option<u32>, word: Word, units: &[Unit]) {
        let readers = self.readers(to);
        for (seat, unit) in readers.iter().flat_map(|seat| units.iter().map(move |unit| (seat, unit))) {
            self.affair.screened.pictures.entry(seat).or_default().learn(unit.clone());
        }
        if let Word::Briefing { text } = &word {
            self.affair.briefings.push((readers, text.clone()));
        }
        self.write(readers, PassageKind::Received { sent, word });
    }

    fn show(&mut self, names: &[String], to: Vec<String>, delay: u32, guise: Option<&Particulars>) {
        let hour = self.affair.hour();
        let roster = &self.affair.screened.roster;
        let units: Vec<_> = names.iter().filter_map(|name| roster.get(name)).map(|it| it.shown(guise, hour)).collect();
        self.send(to, delay, Word::Sighting { units: units.iter().map(|unit| unit.line(hour)).collect() }, units);
    }

    fn show_own(&mut self) {
        for (side, _) in self.affair.cast.sides().to_vec() {
            let own = self.affair.screened.roster.units().iter().filter(|unit| unit.side() == Some(&side));
            let names: Vec<_> = own.map(|unit| unit.name().to_owned()).collect();
            if !names.is_empty() {
                self.show(&names, vec![side], 0, None);
            }
        }
    }

    /// Each reader hears only of what he had been shown, and by the name that he knew.
    fn hide(&mut self, names: &[String], from: Vec<String>) {
        let hour = self.affair.hour();
        let readers = self.readers(&from);
        let units = names.iter().filter_map(|name| self.affair.screened.roster.get(name)).map(|it| it.line(hour));
        let word = Word::Vanishing { units: units.collect() };
        self.keep(PassageKind::Sent { to: from, readers: self.affair.ids(readers), due: None, word });
        for seat in readers.iter() {
            let picture = self.affair.screened.pictures.entry(seat).or_default();
            let units: Vec<_> = names.iter().filter_map(|name| picture.remove(name)).map(|it| it.line(hour)).collect();
            if !units.is_empty() {
                self.write(Seats::only(seat), PassageKind::Received { sent: None, word: Word::Vanishing { units } });
            }
        }
    }

    fn roll(&mut self, Roll { hazard, question }: Roll, is_secret: bool, dice: &mut dyn Dice) {
        let Ok(stakes) = self.affair.stakes(&hazard, is_secret) else { return };
        let mut fall = stakes.dice().throw(dice);
        let mut thrown = stakes.dice().to_string();
        let mut table = None;
        if let Hazard::Table { name, modifier } = hazard {
            fall.modifier = fall.modifier + modifier;
            fall.total = fall.total + modifier;
            table = Some(name);
            thrown.extend((modifier != 0).then(|| format!("{modifier:+}")));
        }
        let fortune = &mut self.affair.fortunes[usize::from(self.seat.0)];
        for handful in fall.handfuls.iter().filter(|_| !is_secret) {
            let (dice, pips) = fortune.entry(handful.sides).or_default();
            *dice += handful.faces.len() as u64;
            *pips += handful.faces.iter().copied().map(u64::from).sum::<u64>();
        }
        let outcome = stakes.outcome(fall.total).map(str::to_owned);
        let has_umpire = self.affair.cast.umpire().is_some();
        let tray = self.tray(is_secret);
        tray.rolls += 1;
        tray.results.extend(has_umpire.then(|| outcome.clone().unwrap_or_else(|| fall.total.to_string())));
        let roll = tray.rolls;
        let rows = stakes.rows().to_vec();
        let rolled = Rolled { is_secret, roll, question, dice: thrown, table, rows, fall, outcome };
        self.tell(is_secret, PassageKind::Rolled(rolled.into()));
    }

    /// When nobody is left to wait for, the umpire gets his digest.
    fn stop_waiting_for(&mut self, seats: Seats) {
        let was_ordering = self.affair.awaited.first().is_some();
        self.affair.awaited = self.affair.awaited.without(seats);
        if was_ordering && self.affair.awaited.first().is_none() {
            let cast = &self.affair.cast;
            let mut orders = self.affair.screened.orders.clone();
            orders.sort_by_key(|(seat, _)| *seat);
            let silent = cast.players().without(self.affair.excused).without(orders.iter().map(|it| it.0).collect());
            let orders = orders.into_iter().map(|(seat, text)| (cast.id(seat).to_owned(), text)).collect();
            self.write(self.umpire(), PassageKind::Digest { orders, silent: self.affair.ids(silent) });
        }
    }

    fn next_turn(&mut self) {
        self.take_stock();
        self.affair.turn += 1;
        self.affair.awaited = self.affair.cast.players().without(self.affair.excused);
        self.affair.screened.orders.clear();
        self.proclaim(PassageKind::Turn);
        let turn = self.affair.turn;
        let arrived: Vec<_> = self.affair.screened.couriers.extract_if(.., |courier| courier.due <= turn).collect();
        for Courier { to, sent, word, units, .. } in arrived {
            self.keep(PassageKind::Delivered { to: to.clone(), sent, word: word.clone() });
            self.deliver(&to, Some(sent), word, &units);
        }
    }

    /// Only the units of which the truth, or anybody's belief, is new.
    fn take_stock(&mut self) {
        if self.affair.screened.skips_stock {
            return;
        }
        let all = self.affair.accounts();
        let last = std::mem::replace(&mut self.affair.screened.stock, all.clone());
        let is_new = |(place, account): &(usize, Account)| last.get(*place) != Some(account);
        let units: Vec<_> = all.into_iter().enumerate().filter(is_new).map(|(_, account)| account).collect();
        if !units.is_empty() {
            self.write(Seats::default(), PassageKind::Stock { units });
        }
    }

    fn excuse(&mut self, seats: Seats, what: PassageKind) {
        self.affair.excused = self.affair.excused.iter().chain(seats.iter()).collect();
        self.proclaim(what);
        self.stop_waiting_for(seats);
    }

    /// Under an umpire a player only leaves the field, and the game goes on.
    fn resign(&mut self) {
        let others = self.affair.ids(self.readers(&[ALL.to_owned()]));
        match (self.affair.cast.umpire(), &others[..]) {
            (Some(umpire), _) if umpire != self.seat => self.excuse(Seats::only(self.seat), PassageKind::Resigned),
            (None, [winner]) => self.end(PassageKind::Resigned, Some(winner.clone()), "resignation"),
            _ => self.end(PassageKind::Resigned, None, "abandoned"),
        }
    }

    fn end(&mut self, what: PassageKind, winner: Option<String>, how: &'static str) {
        self.take_stock();
        self.proclaim(what);
        self.affair.outcome = Some(Outcome { winner: winner.map(Into::into), how: how.into() });
    }
}
