//! Fighting a melee, as each variant throws for it.

use std::cmp::{Ordering, Reverse};

use super::tangle::{Combat, Party};
use crate::dice::{Dice, DiceCall, Role};
use crate::games::tabletop::event::{Bout, Combatant, DiceRoll, Event, Melee, Throws};
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::troops::{Arm, Formation};
use crate::games::tabletop::unit::UnitId;
use crate::games::tabletop::variant::{Variant, Version};
use crate::rules::Events;
use crate::rules::geometry::Inches;
use crate::rules::seat::{ByColour, Colour};

/// The dice, and the hits on each party in its order.
type Fought = (Throws, ByColour<Vec<u32>>);

impl Battle {
    pub fn fight_melees(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        for combat in self.combats() {
            events.push(Event::Melee(self.fight(&combat, dice)));
        }
    }

    fn is_outflanked(&self, id: UnitId) -> bool {
        self.foes(id).any(|foe| self.outflanks(foe, id))
    }

    fn fight(&mut self, combat: &Combat, dice: &mut dyn Dice) -> Melee {
        let (throws, hits) = match self.variant {
            Variant::JuniorGeneral => self.die_against_die(combat, dice),
            Variant::Charge => self.man_against_man(combat, dice),
            Variant::HundredYears => self.by_points(combat, dice),
        };
        let [white, black] = Colour::BOTH.map(|side| self.units[combat[side][0].id].place());
        let spot = white.towards(black, white.range_to(black).rounded_down().half());
        self.traces.melees.push(spot);
        let foes: Vec<Vec<_>> = (0..self.units.len()).map(|id| self.foes(id).collect()).collect();
        let mut combatants = ByColour::new(|side| {
            let combatant = |(party, hits): (&Party, &u32)| Combatant {
                unit: self.units[party.id].tag.clone(),
                men: party.men,
                strength: self.units[party.id].strength,
                is_outflanked: self.is_outflanked(party.id),
                harm: self.save(party.id, *hits, dice),
            };
            combat[side].iter().zip(&hits[side]).map(combatant).collect::<Vec<_>>()
        });
        for side in Colour::BOTH {
            for (party, combatant) in combat[side].iter().zip(&mut combatants[side]) {
                combatant.harm = self.inflict(party.id, std::mem::take(&mut combatant.harm), party.men);
            }
        }
        let lost = ByColour::new(|side| combatants[side].iter().map(|combatant| combatant.harm.fallen).sum::<u16>());
        // Under Charge! a level fight goes against the side that was taken in flank.
        let badness = |side| {
            (
                lost[side],
                self.variant == Variant::Charge && combatants[side].iter().any(|combatant| combatant.is_outflanked),
            )
        };
        let loser = match badness(Colour::White).cmp(&badness(Colour::Black)) {
            Ordering::Greater => Some(Colour::White),
            Ordering::Less => Some(Colour::Black),
            Ordering::Equal => None,
        };
        let mut retreats = Vec::new();
        if self.variant != Variant::HundredYears {
            for side in Colour::BOTH {
                for &Party { id, .. } in &combat[side] {
                    let is_led = self.version >= Version::Two && self.general_with(id).is_some();
                    if self.variant == Variant::Charge && !is_led {
                        self.units[id].rallies_until = self.turn + 1;
                    }
                    if loser != Some(!side) && self.units[id].is_in_the_field() && !self.is_broken(id) {
                        retreats.push(self.retire(id, &foes[id]));
                    }
                }
            }
        }
        let (place, ground) = (self.part_at(spot), self.ground_at(spot));
        Melee { parties: combatants, throws, lost, loser, retreats, place, ground }
    }

    fn melee_call(&self, combat: &Combat, side: Colour) -> DiceCall {
        let names = |side: Colour| combat[side].iter().map(|party| &self.units[party.id].tag.name);
        DiceCall::new("melee", Role::Melee).by(side.name(), names(side)).against(names(!side))
    }

    /// What horse gain against foot or guns in the open, or lose against a square.
    pub fn shock(&self, id: UnitId, foe: UnitId) -> i32 {
        let enemy = &self.units[foe];
        match (self.units[id].tag.arm, enemy.tag.arm) {
            (Arm::Horse, _) if enemy.formation() == Formation::Square => -i32::from(self.figures.square),
            (Arm::Horse, Arm::Horse) => 0,
            (Arm::Horse, _) if self.ground.under(enemy.place()).any(|feature| feature.gives_cover) => 0,
            (Arm::Horse, _) => self.figures.shock.into(),
            _ => 0,
        }
    }

    /// A side's advantages under Junior General, each counted once.
    fn edges(&self, combat: &Combat, side: Colour) -> Vec<(&'static str, i32)> {
        let ids = |side: Colour| combat[side].iter().map(|party| party.id);
        let own = || ids(side).map(|id| &self.units[id]);
        let bases = |side: Colour| combat[side].iter().map(|party| party.men).sum::<u16>();
        let generals = ids(side).filter_map(|id| self.general_with(id));
        let has_flank = ids(!side).any(|enemy| self.is_outflanked(enemy));
        let shock = ids(side).flat_map(|id| self.foes(id).map(move |foe| self.shock(id, foe))).max().unwrap_or(0);
        let edges = [
            ("numbers", (bases(side) > bases(!side)).then_some(self.figures.numbers)),
            ("general", generals.map(|general| general.troops.melee).max()),
            ("quality", own().map(|unit| unit.troops.melee).max()),
            ("ground", own().flat_map(|unit| self.ground.under(unit.place())).map(|feature| feature.melee).max()),
            ("flank", has_flank.then_some(self.figures.flank)),
        ];
        let signed = [
            ("handicap", -i32::from(own().map(|unit| unit.troops.handicap).min().unwrap_or(0))),
            ("mettle", own().map(|unit| unit.quality.melee).max().unwrap_or(0)),
            (if shock < 0 { "square" } else { "shock" }, shock),
        ];
        let edges = edges.into_iter().map(|(name, edge)| (name, edge.map_or(0, i32::from))).chain(signed);
        edges.filter(|(_, edge)| *edge != 0).collect()
    }

    fn die_against_die(&self, combat: &Combat, dice: &mut dyn Dice) -> Fought {
        let edges = ByColour::new(|side| self.edges(combat, side));
        let bonus = ByColour::new(|side| edges[side].iter().map(|(_, edge)| edge).sum::<i32>());
        let mut rounds = Vec::new();
        let loser = loop {
            let round = ByColour::new(|side| {
                dice.call(&|| self.melee_call(combat, side));
                dice.roll(6)
            });
            rounds.push(round);
            match (i32::from(round.white) + bonus.white).cmp(&(i32::from(round.black) + bonus.black)) {
                Ordering::Less => break Colour::White,
                Ordering::Greater => break Colour::Black,
                Ordering::Equal => {}
            }
        };
        let hits =
            ByColour::new(|side| (0..combat[side].len()).map(|at| u32::from(side == loser && at == 0)).collect());
        (Throws::Opposed { edges, bonus, rounds }, hits)
    }

    /// What a unit adds to each of its dice against a foe under Charge!
    pub fn bonus_in_a_bout(&self, id: UnitId, foe: UnitId) -> i32 {
        let unit = &self.units[id];
        let flank = if self.outflanks(id, foe) { self.figures.flank } else { 0 };
        i32::from(unit.troops.melee + flank) - i32::from(unit.troops.handicap)
            + unit.quality.melee
            + self.shock(id, foe)
    }

    /// How many pairs of dice two units throw under Charge!
    fn pairs(&self, white: UnitId, black: UnitId) -> u16 {
        // In version 1 it is the front rank against each enemy, or an equal share of the men if that is fewer.
        let front_rank = |id: UnitId| {
            let unit = &self.units[id];
            let foes = self.foes(id).count().max(1) as u16;
            let front = if unit.tag.arm.can_charge() { unit.drill.files(unit.drawn_up) } else { unit.strength };
            front.min(unit.strength.div_ceil(foes))
        };
        match self.version {
            Version::One => front_rank(white).min(front_rank(black)),
            Version::Two => {
                let front = self.front(white, black);
                front.white.men.min(front.black.men)
            }
        }
    }

    fn man_against_man(&self, combat: &Combat, dice: &mut dyn Dice) -> Fought {
        let mut hits = ByColour::new(|side| vec![0; combat[side].len()]);
        let mut bouts = Vec::new();
        for (one, &white) in combat.white.iter().enumerate() {
            let is_foe = |(_, black): &(usize, &Party)| self.foes(white.id).any(|foe| foe == black.id);
            for (other, &black) in combat.black.iter().enumerate().filter(is_foe) {
                let pair = ByColour { white: vec![white], black: vec![black] };
                let ids = ByColour { white: white.id, black: black.id };
                let count = self.pairs(white.id, black.id).into();
                let bonus = ByColour::new(|side| self.bonus_in_a_bout(ids[side], ids[!side]));
                let thrown = ByColour::new(|side| DiceRoll::throw(count, &|| self.melee_call(&pair, side), dice));
                let kills = ByColour::new(|side| {
                    let needed = i32::from(self.figures.margin) + bonus[!side] - bonus[side];
                    let pairs = thrown[side].faces.iter().zip(&thrown[!side].faces);
                    pairs.filter(|(own, enemy)| i32::from(**own) - i32::from(**enemy) >= needed).count() as u32
                });
                hits.white[one] += kills.black;
                hits.black[other] += kills.white;
                let units = ByColour::new(|side| self.units[ids[side]].tag.clone());
                bouts.push(Bout { units, dice: thrown, bonus, kills });
            }
        }
        (Throws::Paired { bouts, margin: self.figures.margin }, hits)
    }

    fn by_points(&self, combat: &Combat, dice: &mut dyn Dice) -> Fought {
        let points = |side: Colour| -> Vec<i64> {
            combat[side].iter().map(|party| self.units[party.id].troops.points * i64::from(party.men)).collect()
        };
        let total = ByColour::new(|side| points(side).iter().sum::<i64>());
        let each = self.figures.points;
        // Without the one die, two remnants would stand locked together for ever.
        let fewest = u32::from(self.version >= Version::Two);
        let thrown = ByColour::new(|side| {
            let count = (((2 * total[side] + each) / (2 * each)) as u32).max(fewest);
            DiceRoll::throw(count, &|| self.melee_call(combat, side).for_the_total(), dice)
        });
        let hits = ByColour::new(|side| share_out(thrown[!side].pips, &points(side)));
        (Throws::Pooled { points: ByColour::new(|side| Inches::from_hundredths(total[side])), dice: thrown }, hits)
    }
}

/// In proportion to some weights. The odd ones go to the greatest remainders.
fn share_out(hits: u32, weights: &[i64]) -> Vec<u32> {
    let hits = i64::from(hits);
    let total = weights.iter().sum::<i64>().max(1);
    let mut shares: Vec<_> = weights.iter().map(|weight| hits * weight / total).collect();
    let mut claims: Vec<_> = (0..weights.len()).collect();
    claims.sort_by_key(|index| Reverse(hits * weights[*index] % total));
    let odd = hits - shares.iter().sum::<i64>();
    for index in claims.into_iter().take(odd as usize) {
        shares[index] += 1;
    }
    shares.into_iter().map(|share| share as u32).collect()
}
