//! Melees. All who touch, or touch somebody who does, are in one fight.

use std::cmp::{Ordering, Reverse};

use crate::dice::{Dice, DiceCall, Role};
use crate::games::tabletop::event::{Bout, Combatant, DiceRoll, Event, Melee, Throws};
use crate::games::tabletop::position::Battle;
use crate::games::tabletop::unit::{Object, UnitId};
use crate::games::tabletop::variant::Variant;
use crate::rules::Events;
use crate::rules::geometry::Inches;
use crate::rules::seat::{ByColour, Colour};

/// The strongest of each side first.
type Parties = ByColour<Vec<UnitId>>;
/// The dice, and the hits on each unit in its party's order.
type Fought = (Throws, ByColour<Vec<u32>>);

impl Battle {
    pub fn fight_melees(&mut self, dice: &mut dyn Dice, events: &mut Events<Event>) {
        for parties in self.melees() {
            events.push(Event::Melee(self.fight(&parties, dice)));
        }
    }

    fn melees(&self) -> Vec<Parties> {
        let mut melees = Vec::new();
        let mut seen = Vec::new();
        for id in 0..self.units.len() {
            if seen.contains(&id) || !self.is_engaged(id) {
                continue;
            }
            let mut all = vec![id];
            let mut next = 0;
            while let Some(&one) = all.get(next) {
                let fresh: Vec<_> = self.foes(one).filter(|foe| !all.contains(foe)).collect();
                all.extend(fresh);
                next += 1;
            }
            all.sort_by_key(|id| (Reverse(self.units[*id].worth()), *id));
            melees
                .push(ByColour::new(|side| all.iter().copied().filter(|id| self.units[*id].side() == side).collect()));
            seen.extend(all);
        }
        melees
    }

    fn is_outflanked(&self, id: UnitId) -> bool {
        self.foes(id).any(|foe| self.outflanks(foe, id))
    }

    fn fight(&mut self, parties: &Parties, dice: &mut dyn Dice) -> Melee {
        let (throws, hits) = match self.variant {
            Variant::JuniorGeneral => self.die_against_die(parties, dice),
            Variant::Charge => self.man_against_man(parties, dice),
            Variant::HundredYears => self.by_points(parties, dice),
        };
        let [white, black] = Colour::BOTH.map(|side| self.units[parties[side][0]].place());
        let spot = white.towards(black, white.range_to(black).rounded_down().half());
        self.traces.melees.push(spot);
        let foes: Vec<Vec<_>> = (0..self.units.len()).map(|id| self.foes(id).collect()).collect();
        let mut combatants = ByColour::new(|side| {
            let combatant = |(id, hits): (&UnitId, &u32)| Combatant {
                unit: self.units[*id].tag.clone(),
                is_outflanked: self.is_outflanked(*id),
                harm: self.save(*id, *hits, dice),
            };
            parties[side].iter().zip(&hits[side]).map(combatant).collect::<Vec<_>>()
        });
        for side in Colour::BOTH {
            for (id, combatant) in parties[side].iter().zip(&mut combatants[side]) {
                combatant.harm = self.inflict(*id, std::mem::take(&mut combatant.harm));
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
                for &id in &parties[side] {
                    if self.variant == Variant::Charge {
                        self.units[id].rallies_until = self.turn + 1;
                    }
                    if loser != Some(!side) && self.units[id].is_in_the_field() && !self.is_broken(id) {
                        retreats.push(self.retire(id, &foes[id]));
                    }
                }
            }
        }
        let ground = self.ground.features.iter().rposition(|feature| feature.holds(spot));
        let place = self.part_at(spot);
        let ground = ground.map(|index| self.named(Object::Place(index)));
        Melee { parties: combatants, throws, lost, loser, retreats, place, ground }
    }

    fn melee_call(&self, parties: &Parties, side: Colour) -> DiceCall {
        let names = |side: Colour| parties[side].iter().map(|id| &self.units[*id].tag.name);
        DiceCall::new("melee", Role::Melee).by(side.name(), names(side)).against(names(!side))
    }

    /// A side's advantages under Junior General, each counted once.
    fn edges(&self, parties: &Parties, side: Colour) -> Vec<(&'static str, i32)> {
        let own = || parties[side].iter().map(|id| &self.units[*id]);
        let bases = |side| parties[side].iter().map(|id| self.units[*id].strength).sum::<u16>();
        let generals = parties[side].iter().filter_map(|id| self.general_with(*id));
        let has_flank = parties[!side].iter().any(|enemy| self.is_outflanked(*enemy));
        let edges = [
            ("numbers", (bases(side) > bases(!side)).then_some(self.figures.numbers)),
            ("general", generals.map(|general| general.troops.melee).max()),
            ("quality", own().map(|unit| unit.troops.melee).max()),
            ("ground", own().flat_map(|unit| self.ground.under(unit.place())).map(|feature| feature.melee).max()),
            ("flank", has_flank.then_some(self.figures.flank)),
        ];
        let handicap = ("handicap", -i32::from(own().map(|unit| unit.troops.handicap).min().unwrap_or(0)));
        let edges = edges.into_iter().map(|(name, edge)| (name, edge.map_or(0, i32::from))).chain([handicap]);
        edges.filter(|(_, edge)| *edge != 0).collect()
    }

    fn die_against_die(&self, parties: &Parties, dice: &mut dyn Dice) -> Fought {
        let edges = ByColour::new(|side| self.edges(parties, side));
        let bonus = ByColour::new(|side| edges[side].iter().map(|(_, edge)| edge).sum::<i32>());
        let mut rounds = Vec::new();
        let loser = loop {
            let round = ByColour::new(|side| {
                dice.call(&|| self.melee_call(parties, side));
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
            ByColour::new(|side| (0..parties[side].len()).map(|at| u32::from(side == loser && at == 0)).collect());
        (Throws::Opposed { edges, bonus, rounds }, hits)
    }

    /// A unit sets its front rank against each enemy, or an equal share of its men if that is fewer.
    fn man_against_man(&self, parties: &Parties, dice: &mut dyn Dice) -> Fought {
        let men = |id: UnitId| {
            let unit = &self.units[id];
            let foes = self.foes(id).count().max(1) as u16;
            let front = if unit.tag.arm.can_charge() { unit.drill.files(unit.drawn_up) } else { unit.strength };
            front.min(unit.strength.div_ceil(foes))
        };
        let mut hits = ByColour::new(|side| vec![0; parties[side].len()]);
        let mut bouts = Vec::new();
        for (one, &white) in parties.white.iter().enumerate() {
            for (other, &black) in
                parties.black.iter().enumerate().filter(|(_, id)| self.foes(white).any(|foe| foe == **id))
            {
                let pair = ByColour { white: vec![white], black: vec![black] };
                let count = men(white).min(men(black)).into();
                let thrown = ByColour::new(|side| DiceRoll::throw(count, &|| self.melee_call(&pair, side), dice));
                let kills = ByColour::new(|side| {
                    let pairs = thrown[side].faces.iter().zip(&thrown[!side].faces);
                    pairs.filter(|(own, enemy)| **own >= **enemy + self.figures.margin).count() as u32
                });
                hits.white[one] += kills.black;
                hits.black[other] += kills.white;
                let units = ByColour { white: self.units[white].tag.clone(), black: self.units[black].tag.clone() };
                bouts.push(Bout { units, dice: thrown, kills });
            }
        }
        (Throws::Paired { bouts, margin: self.figures.margin }, hits)
    }

    fn by_points(&self, parties: &Parties, dice: &mut dyn Dice) -> Fought {
        let points = |side: Colour| -> Vec<i64> {
            parties[side]
                .iter()
                .map(|id| &self.units[*id])
                .map(|unit| unit.troops.points * i64::from(unit.strength))
                .collect()
        };
        let total = ByColour::new(|side| points(side).iter().sum::<i64>());
        let each = self.figures.points;
        let thrown = ByColour::new(|side| {
            let count = ((2 * total[side] + each) / (2 * each)) as u32;
            DiceRoll::throw(count, &|| self.melee_call(parties, side).for_the_total(), dice)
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
