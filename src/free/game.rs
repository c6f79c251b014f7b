//! Where a free game stands, and what each seat may know of that.
//!
//! The public's copy has had only the open acts, and the kinds of the rest. The true one has had them all.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::act::RollKind;
use super::act_outcome::{Belief, Message, UnitReview};
use super::outcome_table::OutcomeTable;
use super::participants::Participants;
use super::units::{GameTime, Unit, Units};
use crate::reason::{Reason, closest_match, reason};
use crate::rules::{Outcome, Seat, Seats, SecretKind, Turn};

/// The table that is built in.
const WOUNDS: &str = "wounds";

#[derive(Clone, Serialize, Deserialize)]
pub struct FreeGame {
    /// Of its rule set.
    pub(super) version: u32,
    pub(super) title: Option<String>,
    pub(super) participants: Participants,
    /// The briefing is turn 0.
    pub(super) turn: u32,
    /// Whose orders are wanted. With nobody's, it is for the umpire to rule.
    pub(super) awaited: Seats,
    pub(super) excused: Seats,
    pub(super) outcome: Option<Outcome>,
    /// An ending that was no act: a forfeit, or the operator's word.
    stopped: Option<Outcome>,
    pub(super) open: DiceLog,
    /// How many public passages there have been.
    pub(super) public_passages: u32,
    /// For each seat and each kind of die, how many it has thrown in the open, and their pips.
    pub(super) dice_thrown: Vec<BTreeMap<u16, (u64, u64)>>,
    pub(super) briefings: Vec<(Seats, String)>,
    /// Empty in the public's copy, and so never stored.
    #[serde(skip)]
    pub(super) secrets: Secrets,
}

/// The rolls and tables that are open, or those that are secret.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct DiceLog {
    pub rolls: u32,
    pub overrides: usize,
    /// What each roll came to, kept only where an umpire may override it.
    pub results: Vec<String>,
    pub tables: BTreeMap<String, OutcomeTable>,
}

#[derive(Clone, Default)]
pub(super) struct Secrets {
    pub dice_log: DiceLog,
    pub orders: Vec<(Seat, String)>,
    pub roster: Units,
    pub known_units: BTreeMap<Seat, Units>,
    pub couriers: Vec<Courier>,
    /// How much each seat has written in secret.
    pub written: BTreeMap<Seat, usize>,
    /// The last that was taken.
    pub last_review: Vec<UnitReview>,
    pub omits_reviews: bool,
}

#[derive(Clone)]
pub(super) struct Courier {
    pub to: Vec<String>,
    pub sent: u32,
    /// He arrives as this turn begins.
    pub due: u32,
    pub word: Message,
    pub units: Vec<Unit>,
}

impl FreeGame {
    pub(super) fn new(version: u32, title: Option<String>, participants: Participants) -> Self {
        Self {
            version,
            title,
            turn: 0,
            awaited: Seats::default(),
            excused: Seats::default(),
            outcome: None,
            stopped: None,
            open: DiceLog::default(),
            public_passages: 0,
            dice_thrown: vec![BTreeMap::new(); participants.seats().len()],
            briefings: Vec::new(),
            secrets: Secrets::default(),
            participants,
        }
    }

    pub fn participants(&self) -> &Participants {
        &self.participants
    }

    /// Whether 0.1.0 may have read some of its mail.
    pub fn is_of_version_1(&self) -> bool {
        self.version == 1
    }

    pub fn turn_number(&self) -> u32 {
        self.turn
    }

    /// For a copy from which no closing report will be made. Reviewing the units is most of the work.
    pub fn omit_unit_reviews(&mut self) {
        self.secrets.omits_reviews = true;
    }

    pub fn overrides(&self) -> usize {
        self.open.overrides + self.secrets.dice_log.overrides
    }

    /// Whether this player's prose would now be orders for the digest.
    pub fn takes_orders_from(&self, seat: Seat) -> bool {
        let is_player = self.participants.umpire().is_some_and(|umpire| umpire != seat);
        is_player && self.awaited.first().is_some() && !self.excused.contains(seat)
    }

    /// The tables that a roll may name.
    pub fn tables(&self) -> Vec<String> {
        let mailed = self.open.tables.keys().chain(self.secrets.dice_log.tables.keys());
        mailed.cloned().chain([WOUNDS.to_owned()]).collect()
    }

    pub fn whose_turn(&self) -> Turn {
        match (self.stopped.as_ref().or(self.outcome.as_ref()), self.participants.umpire(), self.awaited.first()) {
            (Some(outcome), ..) => Turn::Over(outcome.clone()),
            (None, Some(seat), None) | (None, None, Some(seat)) => Turn::Open(seat),
            // At a table where nobody has said "over", it is nobody's turn in particular.
            _ => Turn::Sealed(self.awaited),
        }
    }

    pub fn stop(&mut self, outcome: Outcome) {
        self.stopped = Some(outcome);
    }

    pub(super) fn allow_secret(&self, seat: Seat, kind: SecretKind) -> Result<(), Reason> {
        let is_in_play = self.outcome.is_none() && self.participants.umpire().is_some();
        if is_in_play && (kind == SecretKind::Note || self.takes_orders_from(seat)) {
            Ok(())
        } else {
            Err(reason!("free.no_orders_wanted"))
        }
    }

    /// For the public's copy, in place of a secret act.
    pub fn conceal(&mut self, seat: Seat, kind: SecretKind) -> Result<(), Reason> {
        self.allow_secret(seat, kind)?;
        if kind == SecretKind::Orders {
            self.awaited = self.awaited.without(Seats::only(seat));
        }
        Ok(())
    }

    /// Turns the public's copy into the true one.
    pub fn disclose(&mut self, truth: Self) {
        *self = Self { stopped: self.stopped.take(), ..truth };
    }

    pub(super) fn dice_log(&self, is_secret: bool) -> &DiceLog {
        if is_secret { &self.secrets.dice_log } else { &self.open }
    }

    pub(super) fn outcome_table(&self, kind: &RollKind, is_secret: bool) -> Result<OutcomeTable, Reason> {
        let at = match kind {
            RollKind::Written(outcome_table) => return Ok(outcome_table.clone()),
            RollKind::Named { name, .. } => name,
        };
        match self.dice_log(is_secret).tables.get(at).or(self.open.tables.get(at)) {
            Some(outcome_table) => Ok(outcome_table.clone()),
            None if at == WOUNDS => Ok(OutcomeTable::wounds()),
            None if self.secrets.dice_log.tables.contains_key(at) => Err(reason!("roll.table_is_secret", at)),
            None => {
                let known = self.tables();
                Err(reason!(
                    "roll.unknown_table",
                    at,
                    likely = closest_match(at, known.iter().map(String::as_str)),
                    known
                ))
            }
        }
    }

    /// Its part of `adjudicate --json`.
    pub fn fields(&self) -> Map<String, Value> {
        let mut fields = Map::new();
        fields.insert("rolls".to_owned(), self.open.rolls.into());
        if self.participants.umpire().is_some() {
            fields.insert("turn".to_owned(), self.turn.into());
            fields.insert("secret_rolls".to_owned(), self.secrets.dice_log.rolls.into());
            fields.insert("units".to_owned(), json!(self.unit_reviews()));
        }
        fields
    }

    pub(super) fn time(&self) -> GameTime {
        GameTime { turn: self.turn, played: self.turn.saturating_sub(self.awaited.first().is_some().into()) }
    }

    pub(super) fn ids(&self, seats: Seats) -> Vec<String> {
        seats.iter().map(|seat| self.participants.id(seat).to_owned()).collect()
    }

    /// What to call each side and seat, by its ID. `ID/name` is the real name of one who plays a part.
    pub fn display_names<'a>(&self, name: impl Fn(Seat) -> Option<&'a str>) -> Vec<(String, Vec<String>)> {
        let mut called: Vec<_> =
            self.participants.sides().iter().filter(|_| self.participants.umpire().is_some()).cloned().collect();
        for seat in self.participants.everybody().iter() {
            let id = self.participants.id(seat);
            let part = self.participants.part(seat);
            let numbered = || id[..1].to_uppercase() + &id[1..].replace('-', " ");
            called.push((id.to_owned(), part.or(name(seat)).map_or_else(numbered, str::to_owned)));
            called.extend(
                part.and(name(seat)).filter(|name| Some(*name) != part).map(|it| (format!("{id}/name"), it.to_owned())),
            );
        }
        called.into_iter().map(|(id, name)| (id, vec![name])).collect()
    }

    /// What anybody may know.
    pub fn outline(&self) -> Value {
        let seat = |seat: Seat| {
            let thrown_by_sides = self.dice_thrown[usize::from(seat.0)].iter();
            let thrown_by_sides: Vec<_> = thrown_by_sides
                .map(|(sides, (dice, pips))| json!({"sides": sides, "dice": dice, "pips": pips}))
                .collect();
            json!({
                "id": self.participants.id(seat), "side": self.participants.side_of(seat), "part": self.participants.part(seat),
                "is_excused": self.excused.contains(seat), "fortune": thrown_by_sides,
            })
        };
        let sides: Vec<_> =
            self.participants.sides().iter().map(|(id, name)| json!({"id": id, "name": name})).collect();
        json!({
            "title": self.title,
            "has_umpire": self.participants.umpire().is_some(),
            "sides": sides,
            "seats": self.participants.everybody().iter().map(seat).collect::<Vec<_>>(),
            "turn": self.turn,
            "is_ordering": self.awaited.first().is_some(),
            "rolls": self.open.rolls,
            "passages": self.public_passages,
        })
    }

    /// What one seat has to go on.
    pub fn situation(&self, seat: Seat) -> Value {
        let time = self.time();
        let secrets = &self.secrets;
        if self.participants.umpire() == Some(seat) {
            let courier = |it: &Courier| json!({"to": it.to, "due": it.due, "word": it.word});
            let couriers: Vec<_> = secrets.couriers.iter().map(courier).collect();
            return json!({"accounts": self.unit_reviews(), "couriers": couriers, "tables": self.tables()});
        }
        let briefings: Vec<_> = self.briefings.iter().filter(|it| it.0.contains(seat)).map(|it| &it.1).collect();
        let orders: Vec<_> = secrets.orders.iter().filter(|it| it.0 == seat).map(|it| &it.1).collect();
        let roster = secrets.known_units.get(&seat).map(|known| known.lines(time)).unwrap_or_default();
        json!({"briefings": briefings, "orders": orders, "roster": roster})
    }

    /// Every unit, beside what each side believes of it.
    pub(super) fn unit_reviews(&self) -> Vec<UnitReview> {
        let time = self.time();
        let review = |unit: &Unit| {
            let truth = unit.line(time);
            let mut beliefs = Vec::new();
            for (side, _) in self.participants.sides() {
                let belief = |seat: Seat| {
                    let unit = self.secrets.known_units.get(&seat).and_then(|it| it.get(unit.name()));
                    let unit = unit.map(|unit| unit.line(time));
                    let is_true = unit.as_ref().is_some_and(|unit| unit.agrees_with(&truth));
                    Belief { held_by: self.participants.id(seat).to_owned(), unit, is_true }
                };
                let each: Vec<_> = self.participants.seats_of(std::slice::from_ref(side)).iter().map(belief).collect();
                if each.iter().all(|belief| belief.unit == each[0].unit) {
                    beliefs.push(Belief { held_by: side.clone(), ..each[0].clone() })
                } else {
                    beliefs.extend(each)
                }
            }
            UnitReview { truth, beliefs }
        };
        self.secrets.roster.units().iter().map(review).collect()
    }
}
