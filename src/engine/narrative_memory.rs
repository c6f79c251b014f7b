//! What a turn's narrative needs to know of the turns before. It grows with the forces, never with
//! the length of the game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::rules::{Actor, Blow, Deed, Manner};

/// This many moves with no blow struck are a lull.
pub const LULL: u32 = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NarrativeMemory {
    /// By actor, for those who have struck a blow and are still on the field.
    careers: BTreeMap<String, Career>,
    sides: BTreeMap<String, Lately>,
    /// The side whose soldier made the last step, if one did.
    latest: String,
    steps: u32,
    quiet: u32,
    has_seen_blood: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Career {
    kills: u32,
    last_kill: u32,
    target: String,
    /// In how many steps running it has tried for that target, and the last of them.
    times: u32,
    step: u32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Lately {
    /// Who last acted, and how many times running.
    actor: String,
    times: u32,
    challenges: u32,
    /// Shots since the last that hit.
    misses: u32,
}

/// What the past adds to one step. The least worth saying comes first.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum Remark {
    Lull { moves: u32 },
    Again { actor: Actor, target: Actor, times: u32 },
    LullEnds { moves: u32 },
    DroughtEnds { side: &'static str, how: &'static str, misses: u32 },
    Tally { actor: Actor, kills: u32, by_shot: bool },
    Revenge { actor: Actor, side: &'static str, kills: u32 },
    Challenge { side: &'static str, times: u32 },
    FirstBlood { side: &'static str },
}

impl Remark {
    fn rank(&self) -> u8 {
        match self {
            Self::Lull { .. } => 0,
            Self::Again { .. } => 1,
            Self::LullEnds { .. } => 2,
            Self::DroughtEnds { .. } => 3,
            Self::Tally { .. } => 4,
            Self::Revenge { .. } => 5,
            Self::Challenge { .. } => 6,
            Self::FirstBlood { .. } => 7,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recollection {
    pub same: Option<Same>,
    pub remark: Option<Remark>,
}

/// The one who acts, if he was also the last of his side to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Same {
    id: String,
    times: u32,
    /// Whether nothing else has happened in between.
    is_running: bool,
}

impl Same {
    /// For a reader who has, or has not, just been told of the step before.
    pub fn told_after(self, has_been_told: bool) -> Self {
        Self { is_running: self.is_running && has_been_told, ..self }
    }
}

impl NarrativeMemory {
    pub fn add(&mut self, deeds: &[Deed]) -> Recollection {
        self.steps += u32::from(!deeds.is_empty());
        let mut remarks = Vec::new();
        let mut is_fight = false;
        for deed in deeds {
            if let Deed::Blow(blow) = deed {
                is_fight |= blow.by.is_some();
                self.add_blow(blow, &mut remarks);
            }
        }
        // Where losses come off together, one who has fallen may strike afterwards.
        let has_fallen =
            |id: &str| deeds.iter().any(|it| matches!(it, Deed::Blow(it) if it.is_final && it.target.id == id));
        self.careers.retain(|id, _| !has_fallen(id));
        if is_fight {
            let moves = std::mem::take(&mut self.quiet);
            remarks.extend((moves >= LULL && self.has_seen_blood).then_some(Remark::LullEnds { moves }));
        } else if deeds.iter().any(|deed| matches!(deed, Deed::Move(_))) {
            self.quiet += 1;
            let is_due = self.quiet > LULL && self.quiet.is_power_of_two();
            remarks.extend(is_due.then_some(Remark::Lull { moves: self.quiet }));
        }
        Recollection { same: self.follow(deeds), remark: remarks.into_iter().max_by_key(Remark::rank) }
    }

    fn follow(&mut self, deeds: &[Deed]) -> Option<Same> {
        let latest = std::mem::take(&mut self.latest);
        // A volley that is not all one man's, or that does nothing, does not take the eye off the last to move.
        let actor = match deeds.first()? {
            Deed::Move(made) => &made.actor,
            Deed::Blow(blow) if blow.manner == Manner::Melee => blow.by.as_ref()?,
            Deed::Blow(first) => {
                let is_his = |deed: &Deed| matches!(deed, Deed::Blow(blow) if blow.by == first.by && blow.tells());
                first.by.as_ref().filter(|_| deeds.iter().all(is_his))?
            }
        };
        self.latest = actor.side.to_owned();
        let lately = self.sides.entry(actor.side.to_owned()).or_default();
        if lately.actor != actor.id {
            lately.actor = actor.id.clone();
            lately.times = 0;
        }
        lately.times += 1;
        (lately.times > 1).then(|| Same { id: actor.id.clone(), times: lately.times, is_running: latest == actor.side })
    }

    fn add_blow(&mut self, blow: &Blow, remarks: &mut Vec<Remark>) {
        const DROUGHT: u32 = 12;
        let fallen = blow.is_final.then(|| self.careers.remove(&blow.target.id)).flatten();
        let Some(actor) = &blow.by else { return };
        let side = actor.side;
        if blow.tells() && !std::mem::replace(&mut self.has_seen_blood, true) {
            remarks.push(Remark::FirstBlood { side });
        }
        // A single death is forgotten unless it is paid for at once.
        let is_owed = |career: &Career| career.kills > 1 || (career.kills == 1 && career.last_kill + 2 >= self.steps);
        if let Some(Career { kills, .. }) = fallen.filter(is_owed) {
            remarks.push(Remark::Revenge { actor: blow.target.clone(), side, kills });
        }

        let lately = self.sides.entry(side.to_owned()).or_default();
        match blow.manner {
            Manner::Challenge => {
                lately.challenges += 1;
                remarks.extend((lately.challenges > 1).then_some(Remark::Challenge { side, times: lately.challenges }));
            }
            Manner::Missile if blow.hits == 0 => lately.misses += blow.tries,
            Manner::Missile => {
                let misses = std::mem::take(&mut lately.misses);
                remarks.extend((misses >= DROUGHT).then_some(Remark::DroughtEnds { side, how: blow.how, misses }));
            }
            _ => {}
        }

        let career = self.careers.entry(actor.id.clone()).or_default();
        if career.target != blow.target.id {
            career.target = blow.target.id.clone();
            career.times = 0;
            career.step = 0;
        }
        if std::mem::replace(&mut career.step, self.steps) != self.steps {
            career.times += 1;
            // Often enough to be noticed, and no oftener.
            if [3, 5, 10].contains(&career.times) && blow.manner == Manner::Missile {
                remarks.push(Remark::Again { actor: actor.clone(), target: blow.target.clone(), times: career.times });
            }
        }
        if blow.is_final {
            career.kills += 1;
            career.last_kill = self.steps;
        }
        if blow.is_final && career.kills > 1 {
            remarks.push(Remark::Tally {
                actor: actor.clone(),
                kills: career.kills,
                by_shot: blow.manner == Manner::Missile,
            });
        }
    }
}
