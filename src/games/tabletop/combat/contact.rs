//! Which men are in contact with which enemy, and how a charger squares up to his target.

use crate::games::tabletop::position::{Battle, CONTACT};
use crate::games::tabletop::troops::Arm;
use crate::games::tabletop::unit::UnitId;
use crate::rules::geometry::{Block, Hand, Inches, Pose, Segment};

/// How far a charger may slide along its enemy's face, in half inches.
const LONGEST_SLIDE: i64 = 6;
/// What it leaves between them, since a diagonal is rounded.
const SEAM: Inches = Inches::from_hundredths(4);

impl Battle {
    /// The men that a unit sets against each of its foes. A base fights whole, with those behind it, and divides its
    /// men if it touches two enemies. Losses are spread over all the bases, so those who are not fighting feed the fight.
    pub fn men_against(&self, id: UnitId) -> Vec<(UnitId, u16)> {
        // Any number of foes that one base can touch divides this.
        const WHOLE_BASE: u32 = 840;
        let unit = &self.units[id];
        let block = unit.block();
        let files = unit.drill.files(unit.drawn_up);
        let ranks = unit.drawn_up.div_ceil(files).max(1);
        let bases =
            i64::from(if unit.tag.arm == Arm::Gun { 1 } else { files.div_ceil(unit.troops.base.div_ceil(ranks)) });
        let half_a_base = Inches::from_hundredths(block.frontage.hundredths() / (2 * bases));
        let leftwards = block.pose.turned(Hand::Left).turned(Hand::Left);
        let mut shares: Vec<_> = self.foes(id).map(|foe| (foe, 0)).collect();
        for index in 0..bases {
            let place = leftwards.advanced(half_a_base * (2 * index + 1 - bases)).place;
            let base = Block { frontage: half_a_base * 2, ..block.at(place) }.outline();
            let touches = |foe: UnitId| base.clearance(&self.units[foe].block().outline()) <= CONTACT + SEAM * 2;
            let touched = shares.iter().filter(|(foe, _)| touches(*foe)).count() as u32;
            for (_, share) in shares.iter_mut().filter(|(foe, _)| touches(*foe)) {
                *share += WHOLE_BASE / touched;
            }
        }
        let mut left = unit.strength;
        let men = |(foe, share): (UnitId, u32)| {
            let men = (u32::from(unit.strength) * share).div_ceil(bases as u32 * WHOLE_BASE).min(left.into()) as u16;
            left -= men;
            (foe, men)
        };
        shares.into_iter().map(men).collect()
    }

    /// Where a charger that has made contact ends: flush with the face that it has struck, and as near to the middle
    /// of it as there is room for. `None` if it has no room to turn.
    pub fn squared_up(&self, id: UnitId, target: UnitId) -> Option<Pose> {
        let unit = &self.units[id];
        let block = unit.block();
        let enemy = self.units[target].block();
        let (ahead, left) = enemy.pose.ahead_and_left(unit.place());
        let is_abreast = left.max(left * -1) > enemy.frontage.half();
        let (outwards, to_the_face) = if !enemy.is_outflanked_from(unit.place()) {
            (enemy.pose, enemy.depth.half())
        } else if is_abreast || ahead > enemy.depth.half() * -1 {
            let hand = if left > Inches::ZERO { Hand::Left } else { Hand::Right };
            (enemy.pose.turned(hand).turned(hand), enemy.frontage.half())
        } else {
            (Pose { heading: enemy.pose.heading.reversed(), ..enemy.pose }, enemy.depth.half())
        };
        let opposite = outwards.advanced(to_the_face + SEAM + block.depth.half());
        let (_, aside) = opposite.ahead_and_left(unit.place());
        let hand = if aside > Inches::ZERO { Hand::Left } else { Hand::Right };
        let others = self.others(id);
        let slid = |halves: i64| {
            let aside = (aside.max(aside * -1) - Inches::whole(halves).half()).max(Inches::ZERO);
            let place = opposite.turned(hand).turned(hand).advanced(aside).place;
            Block { pose: Pose { place, heading: outwards.heading.reversed() }, ..block }
        };
        let has_room = |block: &Block| {
            let outline = block.outline();
            let is_clear = |other: UnitId, gap: Inches| match self.are_enemies(id, other) {
                true if other == target => (Inches::ZERO..=CONTACT).contains(&gap),
                _ => gap >= Inches::ZERO,
            };
            outline.is_within(self.ground.table)
                && others.iter().all(|(other, body)| is_clear(*other, outline.clearance(body)))
                && self.ground.bar_on(Segment(unit.place(), block.pose.place), unit.going()).is_none()
        };
        (0..=LONGEST_SLIDE).rev().map(slid).find(has_room).map(|block| block.pose)
    }
}
