//! Moves an army's units in turn, or both armies' at once.

use super::mover::{Frame, Track};
use super::unit_move::plan_move;
use crate::games::tabletop::event::{Event, Hitch, March};
use crate::games::tabletop::order::{Course, Task};
use crate::games::tabletop::outward::{Outward, Sight};
use crate::games::tabletop::position::{Battle, CONTACT, STAND_OFF};
use crate::games::tabletop::record_spelling::compass;
use crate::games::tabletop::troops::Formation;
use crate::games::tabletop::unit::{MOVE, Object, State, UnitId};
use crate::games::tabletop::variant::Version;
use crate::rules::Events;
use crate::rules::Heading as Trend;
use crate::rules::geometry::{Inches, Octagon};
use crate::rules::seat::Colour;

/// A simultaneous move is made in so many instants. In one of them nobody covers more than half an inch.
const INSTANTS: i64 = 48;

impl Battle {
    /// Whatever keeps a unit from moving at all.
    pub fn restraint(&self, id: UnitId) -> Option<Hitch> {
        if self.is_engaged(id) {
            return Some(Hitch::Engaged);
        }
        if self.is_rallying(id) {
            return Some(Hitch::Rallying);
        }
        let is_upon_it = |enemy: UnitId| {
            self.units[enemy].this_turn.quarry == Some(id)
                && self.clearance(id, enemy) <= STAND_OFF + CONTACT
                && self.contact_point(enemy, id).is_some()
        };
        let charger = self.enemies_of(id).map(|(enemy, _)| enemy).find(|enemy| is_upon_it(*enemy));
        charger.map(|charger| Hitch::Pinned(self.named(Object::Unit(charger))))
    }

    pub fn move_army(&mut self, side: Colour, events: &mut Events<Event>) {
        let tracks = self.plan_army(side);
        self.apply_tracks(side, tracks, events);
    }

    /// Each army plans against the other as it stood. Then they set off together, and stop where they meet.
    pub fn move_together(&mut self, events: &mut Events<Event>) {
        let mut tracks: Vec<_> = Colour::BOTH.into_iter().flat_map(|side| self.plan_army(side)).collect();
        self.cut_short(&mut tracks);
        let (white, black) = tracks.into_iter().partition(|track| self.units[track.id].side() == Colour::White);
        self.apply_tracks(Colour::White, white, events);
        self.apply_tracks(Colour::Black, black, events);
    }

    /// Straight to where they were seen to end.
    pub fn move_army_as_seen(&mut self, side: Colour, outward: &Outward, events: &mut Events<Event>) {
        let mut tracks = Vec::new();
        for &(id, sight) in &outward.0 {
            let unit = &mut self.units[id];
            match sight {
                Sight::With(escort) if unit.side() == side => unit.escort = Some(escort),
                Sight::At(pose, formation) if unit.side() == side => {
                    unit.escort = None;
                    let start = Frame::at_rest(unit);
                    let drill = unit.troops.drill(formation).unwrap_or(unit.drill);
                    let end =
                        Frame { pose, drill, distance: unit.place().range_to(pose.place).rounded_down(), ..start };
                    tracks.push(Track { id, frames: vec![start, end], hitch: None, quarry: None });
                }
                _ => {}
            }
        }
        self.apply_tracks(side, tracks, events);
    }

    /// The foremost go first, so that they clear the way for those behind. Followers come after their leaders, and
    /// generals last.
    fn plan_army(&mut self, side: Colour) -> Vec<Track> {
        let is_here = |id: &UnitId| self.units[*id].side() == side && self.units[*id].state == State::Present;
        let mut movers: Vec<_> = (0..self.units.len()).filter(is_here).collect();
        movers.sort_by_cached_key(|id| (self.units[*id].is_general(), self.leaders_of(*id), self.distance_left(*id)));
        let mut tracks = Vec::new();
        for id in movers {
            let track = plan_move(self, id);
            if let Some(last) = track.frames.last() {
                self.put_at(id, last);
            }
            tracks.push(track);
        }
        for track in &tracks {
            self.put_at(track.id, &track.frames[0]);
        }
        tracks
    }

    /// How many units it takes its place from, one through another.
    fn leaders_of(&self, id: UnitId) -> usize {
        let leader = |id: &UnitId| self.units[*id].tasks.iter().find_map(Task::leader);
        std::iter::successors(leader(&id), leader).take(self.units.len()).count()
    }

    /// To whatever it is marching for, or else to the enemy.
    fn distance_left(&self, id: UnitId) -> Inches {
        let unit = &self.units[id];
        let named = unit.tasks.iter().find_map(|task| match task {
            Task::Advance(goal) | Task::Charge(goal) => *goal,
            _ => None,
        });
        let goal = named.or_else(|| self.nearest_enemy(id).map(Object::Unit));
        let distance = goal.map_or(Inches::ZERO, |goal| unit.place().range_to(self.middle_of(goal)).rounded_down());
        let is_retiring = matches!(unit.tasks.first(), Some(Task::March(Course::Back, _)));
        if is_retiring { distance * -1 } else { distance }
    }

    fn put_at(&mut self, id: UnitId, frame: &Frame) {
        self.units[id].pose = frame.pose;
        self.units[id].drill = frame.drill;
    }

    fn cut_short(&self, tracks: &mut [Track]) {
        let mut tracks: Vec<_> = tracks.iter_mut().filter(|track| !self.units[track.id].is_general()).collect();
        let outline = |id: UnitId, frame: &Frame| self.units[id].block_in(frame.drill, frame.pose).outline();
        let outlines: Vec<Vec<Octagon>> =
            tracks.iter().map(|track| track.frames.iter().map(|frame| outline(track.id, frame)).collect()).collect();
        let ids: Vec<_> = tracks.iter().map(|track| track.id).collect();
        let pairs = || {
            (0..ids.len())
                .flat_map(|one| (0..ids.len()).filter(move |other| *other != one).map(move |other| (one, other)))
        };
        let enemies: Vec<_> = pairs().filter(|(one, other)| self.are_enemies(ids[*one], ids[*other])).collect();
        let gap =
            |one: usize, frame: usize, other: usize, at: usize| outlines[one][frame].clearance(&outlines[other][at]);
        let mut at = vec![0; ids.len()];
        let mut stopped_by = vec![None; ids.len()];

        for instant in 0..=INSTANTS {
            let due =
                |track: &Track| track.frames.partition_point(|frame| frame.spent * INSTANTS <= MOVE * instant) - 1;
            let mut next: Vec<_> =
                (0..ids.len()).map(|one| if stopped_by[one].is_some() { at[one] } else { due(tracks[one]) }).collect();
            // Whoever would himself close to within the stand-off halts, and that may halt another.
            loop {
                let closes = |(one, other): &&(usize, usize)| {
                    let after = gap(*one, next[*one], *other, next[*other]);
                    after < STAND_OFF - CONTACT && after < gap(*one, at[*one], *other, next[*other])
                };
                let halts: Vec<_> = enemies.iter().filter(closes).copied().collect();
                if halts.is_empty() {
                    break;
                }
                for (one, other) in halts {
                    next[one] = at[one];
                    stopped_by[one] = Some(other);
                }
            }
            at = next;
        }
        // A unit that was halted may be where a friend meant to end. All were clear of each other at the start.
        loop {
            let is_halted = |one: usize| at[one] + 1 < outlines[one].len();
            let gives_way = |(one, other): &(usize, usize)| {
                let least =
                    if self.are_enemies(ids[*one], ids[*other]) { CONTACT + Inches::HAIR } else { Inches::ZERO };
                let is_first = at[*other] > 0 && is_halted(*one) && !is_halted(*other);
                at[*one] > 0
                    && !is_first
                    && gap(*one, at[*one], *other, at[*other]) < least.min(gap(*one, 0, *other, 0))
            };
            let mut clashes: Vec<_> = pairs().filter(gives_way).collect();
            clashes.dedup_by_key(|(one, _)| *one);
            if clashes.is_empty() {
                break;
            }
            for (one, other) in clashes {
                at[one] -= 1;
                stopped_by[one] = Some(other);
            }
        }
        for (one, track) in tracks.iter_mut().enumerate() {
            if let Some(by) = stopped_by[one].map(|other| ids[other]) {
                track.frames.truncate(at[one] + 1);
                track.hitch = (track.quarry != Some(by)).then(|| Hitch::Blocked(self.named(Object::Unit(by))));
            }
        }
    }

    fn apply_tracks(&mut self, side: Colour, mut tracks: Vec<Track>, events: &mut Events<Event>) {
        tracks.sort_by_key(|track| track.id);
        let marches = tracks.into_iter().filter_map(|track| self.apply_track(track)).collect();
        self.generals_follow();
        events.push(Event::Marched {
            turn: self.turn,
            side,
            marches,
            is_plainly_recorded: self.version > Version::One,
        });
    }

    /// `None` if there is nothing to tell.
    fn apply_track(&mut self, Track { id, frames, hitch, quarry }: Track) -> Option<March> {
        let first = frames[0];
        let last = *frames.last()?;
        let nearest = self.nearest_enemy(id).map(|enemy| self.units[enemy].place());
        self.put_at(id, &last);
        let unit = &mut self.units[id];
        let has_joined = unit.tasks.drain(..last.done).next_back().is_some_and(|task| matches!(task, Task::Join(_)));
        let formed = (last.drill != first.drill).then_some(last.drill.formation);
        unit.mark = last.mark;
        unit.this_turn.spent = last.spent;
        unit.this_turn.quarry = quarry;
        unit.this_turn.is_charging = quarry.is_some();
        unit.this_turn.has_unlimbered = frames.iter().any(|frame| frame.drill.formation == Formation::Limbered);
        if has_joined
            && last.has_arrived
            && unit.is_general()
            && let Some(Object::Unit(friend)) = last.goal
        {
            unit.escort = Some(friend);
        }
        if last.pose == first.pose && formed.is_none() && hitch.is_none() && !has_joined {
            return None;
        }
        self.traces.moves.push((id, first.pose.place));
        let range =
            |frame: Frame| nearest.map_or(Inches::ZERO, |enemy| frame.pose.place.range_to(enemy).rounded_down());
        let unit = &self.units[id];
        let slowed_by = if last.has_arrived { None } else { last.slowed_by };
        Some(March {
            unit: unit.tag.clone(),
            distance: last.distance,
            to: last.pose,
            formed,
            faced: (last.pose.heading != first.pose.heading).then(|| compass(last.pose.heading)),
            goal: last.goal.map(|goal| self.named(goal)),
            has_arrived: last.has_arrived,
            is_charging: quarry.is_some(),
            is_retiring: last.is_retiring,
            slowed_by: slowed_by.map(|index| self.named(Object::Place(index))),
            hitch,
            has_changed: last.pose != first.pose || formed.is_some(),
            is_goal_plain: match last.goal {
                Some(Object::Place(index)) => last.has_arrived && self.ground.features[index].holds(last.pose.place),
                _ => self.plain_quarry(id).is_some(),
            },
            trend: match (range(first) - range(last)) * 3 {
                gain if gain > last.distance => Trend::Forward,
                gain if gain * -1 > last.distance => Trend::Back,
                _ => Trend::Across,
            },
            wing: self.wing_at(unit.side(), last.pose.place),
        })
    }

    /// A general goes wherever his escort does, and is left on his own if it is lost.
    pub fn generals_follow(&mut self) {
        for id in 0..self.units.len() {
            let Some(escort) = self.units[id].escort.map(|escort| &self.units[escort]) else { continue };
            let is_gone = escort.is_gone();
            let pose = escort.pose;
            let state = escort.state;
            let general = &mut self.units[id];
            if is_gone {
                general.escort = None;
            } else {
                general.pose = pose;
                general.state = state;
            }
        }
    }
}
