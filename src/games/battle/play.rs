//! Carrying out a move, and finding who plays next or how the battle has ended.

use super::check::Legal;
use super::event::{Event, Ground, Retirement, Unit, Victim};
use super::field::{Field, Move};
use super::piece::{Kind, Piece};
use super::rota::{Command, Variant};
use super::squares::Squares;
use super::{Battle, Ending, Stage};
use crate::notation::Square;
use crate::rules::grid::{Heading, Track};
use crate::rules::seat::Colour;

/// The moves of the last cavalry that draw the battle.
pub const RETREAT: u8 = 10;
/// The moves in a row with no capture that draw it.
pub const LONGEST_LULL: u8 = 100;

impl Battle {
    /// A position that was set up may be lost already, or leave the first player with no move.
    pub(super) fn join_battle(&mut self, events: &mut Vec<Event>) {
        let Stage::Turn(first) = self.stage else { return };
        self.stage = match Colour::BOTH.map(|side| defeat(&self.field, side)) {
            [Some(_), Some(_)] => Stage::Over(Ending::Deadlock),
            [Some(ending), None] | [None, Some(ending)] => Stage::Over(ending),
            [None, None] => {
                Colour::BOTH.into_iter().for_each(|side| self.take_stock(side, &Field::opening(), events));
                self.call_on(first, events)
            }
        };
    }

    pub(super) fn carry_out(&mut self, Legal { command, made }: Legal, events: &mut Vec<Event>) {
        let (side, before) = (command.side, self.field);
        events.push(self.describe(command, &made));
        self.keep_account(command, &made);
        self.field = before.after(&made);
        self.lull = if made.hits.is_empty() { self.lull + 1 } else { 0 };
        if made.piece.kind == Kind::Cavalry && before.is_in_retreat(side) {
            self.retreat[side] += 1;
        }
        self.stage = match defeat(&self.field, !side) {
            Some(ending) => Stage::Over(ending),
            None if self.retreat[side] >= RETREAT => Stage::Over(Ending::RetreatCovered),
            None if self.lull >= LONGEST_LULL => Stage::Over(Ending::Lull),
            None => {
                self.take_stock(!side, &before, events);
                self.call_on(command.next(), events)
            }
        };
    }

    fn describe(&self, command: Command, &Move { piece, from, direction, to, hits }: &Move) -> Event {
        let unit = |piece: Piece, at: Square| Unit { piece, post: self.posts.get(at).unwrap_or(at) };
        let ground = Ground::of(piece.side, to);
        if hits.is_empty() {
            let (miles, heading) = (from.distance(to), Heading::of(piece.side, from, to));
            let in_lieu = command.leads_infantry() && piece.kind.is_passive();
            return Event::Marched { unit: unit(piece, from), from, to, miles, heading, ground, in_lieu };
        }
        let victim = |at| Some(Victim { unit: unit(self.field.piece(at)?, at), at });
        let victims: Vec<_> = hits.along(from, direction).filter_map(victim).collect();
        let flight = Squares::line(from, direction, victims.last().map_or(0, |last| from.distance(last.at)));
        let overhead = flight & self.field.occupied() != hits;
        Event::Attacked { unit: unit(piece, from), from, to, ground, victims, overhead }
    }

    /// What only the reports need: losses, who is who, and the marks on the diagram.
    fn keep_account(&mut self, command: Command, made: &Move) {
        // The diagram shows both moves of a side's round.
        if !self.last_to_move.replace(command).is_some_and(|last| last.leads_infantry() && last.next() == command) {
            self.tracks.clear();
        }
        for (at, Piece { side, kind }) in self.field.pieces(made.hits) {
            self.losses[side][kind as usize] += 1;
            self.posts.set(at, None);
            self.tracks.mark(at, Track::Fell);
        }
        let post = self.posts.set(made.from, None);
        self.posts.set(made.to, post);
        self.tracks.mark(made.from, Track::Left);
        self.tracks.mark(made.to, Track::Arrived);
    }

    /// What follows from a side's losses since `before`, short of defeat.
    fn take_stock(&mut self, side: Colour, before: &Field, events: &mut Vec<Event>) {
        let has_ammunition = self.field.has(side, Kind::Ammunition);
        if !has_ammunition && before.has(side, Kind::Ammunition) && !self.field.idle(side).is_empty() {
            events.push(Event::Paralysed { side, pieces: self.field.idle(side).len() });
        }
        if self.variant == Variant::Double && !self.field.retired[side] {
            if !self.field.has(side, Kind::Infantry) {
                self.retire(side, Retirement::NoInfantry, events);
            } else if !has_ammunition {
                self.retire(side, Retirement::NoAmmunition, events);
            }
        }
        if self.field.is_in_retreat(side) && !before.is_in_retreat(side) {
            events.push(Event::RetreatBegan { side });
        }
    }

    fn retire(&mut self, side: Colour, why: Retirement, events: &mut Vec<Event>) {
        self.field.retired[side] = true;
        events.push(Event::OfficerRetired { side, why });
    }

    /// Goes once round the rota, from `command`, for somebody with a move.
    fn call_on(&mut self, mut command: Command, events: &mut Vec<Event>) -> Stage {
        for _ in self.variant.seats() {
            if self.field.can_move(command.pieces(&self.field)) {
                return Stage::Turn(command);
            }
            if !command.leads_infantry() {
                events.push(Event::PassedOver(command));
            } else if !self.field.retired[command.side] {
                self.retire(command.side, Retirement::HemmedIn, events);
                if let Some(ending) = defeat(&self.field, command.side) {
                    return Stage::Over(ending);
                }
            }
            command = command.next();
        }
        Stage::Over(Ending::Deadlock)
    }
}

/// Rule 4.
pub fn defeat(field: &Field, side: Colour) -> Option<Ending> {
    if !field.has(side, Kind::General) {
        return Some(Ending::GeneralTaken { by: !side });
    }
    field.fighters(side).is_empty().then_some(Ending::Disarmed { by: !side })
}
