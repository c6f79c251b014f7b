//! Carrying out a legal order, and passing the turn.

use super::check::{Legal, Stride};
use super::combat::{Blow, Contest, SIX};
use super::event::{Arrow, Event, Fight, Ground};
use super::field::{Soldier, base, in_contact};
use super::order::Shot;
use super::{ChessboardWar, Stage, Step};
use crate::dice::Dice;
use crate::notation::Square;
use crate::rules::grid::{Heading, Track};
use crate::rules::seat::Colour;

const TURNS_LOST_FOR_A_GENERAL: u8 = 4;
/// This many turns in a row without a casualty draw the game.
pub const LONGEST_LULL: u16 = 200;

impl ChessboardWar {
    pub(super) fn carry_out(&mut self, order: Legal, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        if matches!(self.stage, Stage::Turn { step: Step::VolleyOrMove, .. }) {
            self.tracks.clear();
        }
        match order {
            Legal::Deploy { side, muster, men } => {
                men.soldiers(side).for_each(|(square, soldier)| self.field.put(square, soldier));
                events.push(Event::Deployed {
                    side,
                    strength: men.soldiers(side).map(|(_, soldier)| soldier.kind).collect(),
                    array: muster.array.map(|array| array.name()),
                    general: muster.general.and_then(|square| men.soldier(square)),
                });
                if let Stage::Deploying { deployed } = &mut self.stage {
                    deployed[side] = true;
                    if deployed[!side] {
                        self.join_battle(dice, events);
                    }
                }
            }
            Legal::Move(stride) => self.advance(stride, dice, events),
            Legal::Volley { side, shots } => self.loose(side, &shots, dice, events),
            Legal::Hold(square, man) => {
                self.tracks.mark(square, Track::Arrived);
                events.push(Event::Held { man });
                self.end_turn(events);
            }
            Legal::Pass(side) => {
                events.push(Event::Passed { side });
                self.end_turn(events);
            }
        }
    }

    pub(super) fn join_battle(&mut self, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let first = self.first.unwrap_or_else(|| {
            let face = dice.roll(2);
            let first = if face == 1 { Colour::White } else { Colour::Black };
            events.push(Event::Toss { face, first });
            first
        });
        self.give_turn(first, events);
    }

    fn loose(
        &mut self,
        side: Colour,
        shots: &[(Shot, Soldier, Soldier)],
        dice: &mut dyn Dice,
        events: &mut Vec<Event>,
    ) {
        let arrow = |&(Shot { from, to }, archer, target)| Arrow { from, to, archer, target, face: dice.roll(6) };
        let arrows: Vec<_> = shots.iter().map(arrow).collect();
        arrows.iter().for_each(|arrow| self.tracks.mark(arrow.from, Track::Aimed(arrow.to)));
        let mut slain = Vec::new();
        let mut mourning = Vec::new();
        for arrow in arrows.iter().filter(|arrow| arrow.face == SIX) {
            if !slain.contains(&arrow.target) {
                slain.push(arrow.target);
                self.fall(arrow.to, arrow.target, &mut mourning);
            }
        }
        events.push(Event::Volley { side, arrows, slain });
        events.append(&mut mourning);
        if self.field.can_move(side) {
            self.stage = Stage::Turn { side, step: Step::Move };
        } else {
            self.end_turn(events);
        }
    }

    fn advance(&mut self, stride: Stride, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let Stride { soldier, from, to, direction, defender } = stride;
        let extra = matches!(self.stage, Stage::Turn { step: Step::ExtraMove(_), .. });
        let ground = Ground::of(soldier.side, to);
        let mut has_slain = false;
        if let Some(defender) = defender {
            let contest = Contest::between(soldier.kind, defender.kind);
            let (blow, throws) = contest.fight(dice);
            let fight = Fight {
                attacker: soldier,
                defender,
                from,
                at: to,
                ground,
                extra,
                contest,
                odds: contest.odds(),
                throws,
            };
            match (blow, self.field.retirement(defender, to, direction)) {
                (Blow::IsSlain, _) => {
                    events.push(Event::AttackerSlain(fight));
                    self.fall(from, soldier, events);
                    self.tracks.mark(from, Track::Aimed(to));
                    self.tracks.mark(to, Track::Arrived);
                    return self.offer_extra_move(to, defender, events);
                }
                (Blow::Kills, _) => {
                    events.push(Event::DefenderSlain(fight));
                    self.fall(to, defender, events);
                    has_slain = true;
                }
                (Blow::DrivesBack, Some(refuge)) => {
                    events.push(Event::Retired { fight, refuge });
                    self.shift(defender, to, refuge);
                }
                (Blow::DrivesBack, None) => {
                    events.push(Event::CapturedForWantOfRoom(fight));
                    self.fall(to, defender, events);
                }
            }
        } else {
            let heading = Heading::of(soldier.side, from, to);
            events.push(Event::Marched { man: soldier, from, to, heading, ground, extra });
        }
        self.shift(soldier, from, to);
        if in_contact(soldier.side, to) {
            self.challenge(soldier, to, dice, events);
        } else if has_slain {
            self.offer_extra_move(to, soldier, events);
        } else {
            self.end_turn(events);
        }
    }

    fn challenge(&mut self, man: Soldier, at: Square, dice: &mut dyn Dice, events: &mut Vec<Event>) {
        let face = dice.roll(6);
        if face == SIX {
            events.push(Event::KingSlain { man, at, face });
            self.tracks.mark(base(!man.side), Track::Fell);
            self.stage = Stage::KingSlain { by: man.side };
        } else {
            events.push(Event::ChallengerSlain { man, at, face });
            self.fall(at, man, events);
            self.end_turn(events);
        }
    }

    fn shift(&mut self, soldier: Soldier, from: Square, to: Square) {
        self.field.lift(from);
        self.field.put(to, soldier);
        self.tracks.mark(from, Track::Left);
        self.tracks.mark(to, Track::Arrived);
    }

    fn fall(&mut self, square: Square, soldier: Soldier, events: &mut Vec<Event>) {
        self.field.lift(square);
        self.tracks.mark(square, Track::Fell);
        self.losses[soldier.side][soldier.kind] += 1;
        self.blood_this_turn = true;
        if soldier.general {
            self.leaderless[soldier.side] = TURNS_LOST_FOR_A_GENERAL;
            events.push(Event::GeneralLost { side: soldier.side });
        }
    }

    fn offer_extra_move(&mut self, square: Square, victor: Soldier, events: &mut Vec<Event>) {
        let can_move = self.field.reach(victor, square).next().is_some();
        match &mut self.stage {
            Stage::Turn { step, .. } if can_move => *step = Step::ExtraMove(square),
            _ => self.end_turn(events),
        }
    }

    fn end_turn(&mut self, events: &mut Vec<Event>) {
        if let Stage::Turn { side, .. } = self.stage {
            self.lull = if std::mem::take(&mut self.blood_this_turn) { 0 } else { self.lull + 1 };
            self.give_turn(!side, events);
        }
    }

    /// To `side` if it can use it. A turn that is lost or passed over still counts towards the lull.
    fn give_turn(&mut self, mut side: Colour, events: &mut Vec<Event>) {
        let can_act = |game: &Self, side| game.field.can_move(side) || game.field.can_shoot(side);
        while self.lull < LONGEST_LULL {
            if self.leaderless[side] > 0 {
                self.leaderless[side] -= 1;
                events.push(Event::TurnLost { side, left: self.leaderless[side] });
            } else if can_act(self, side) {
                self.stage = Stage::Turn { side, step: Step::VolleyOrMove };
                return;
            } else if can_act(self, !side) {
                events.push(Event::PassedOver { side });
            }
            self.lull += 1;
            side = !side;
        }
        self.stage = Stage::Drawn;
    }
}
