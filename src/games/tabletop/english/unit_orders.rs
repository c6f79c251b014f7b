//! One unit's phrases as commands, in this position.

use super::Army;
use super::phrase::{Distance, Escort, Facing, Phrase, Target};
use super::stations;
use super::verbs::Verb;
use crate::games::tabletop::check::check_command;
use crate::games::tabletop::order::{Aim, Command, Course, Site, Task};
use crate::games::tabletop::record_spelling::LONGEST_MARCH;
use crate::games::tabletop::terrain::Terrain;
use crate::games::tabletop::troops::{Drill, Formation};
use crate::games::tabletop::unit::{Object, Unit, UnitId};
use crate::games::tabletop::variant::Version;
use crate::reason::{Reason, reason};
use crate::rules::english::{Clause, Reach, Trouble};
use crate::rules::geometry::{Hand, Heading, Inches};

/// One unit's commands, as they are added.
pub(super) struct UnitOrders<'w> {
    army: &'w Army<'w>,
    id: UnitId,
    unit: &'w Unit,
    commands: Vec<Command<Object>>,
    /// As the commands so far will leave them. The heading is unknown after a march to some goal.
    drill: Drill,
    heading: Option<Heading>,
    last_object: Option<Object>,
    /// The sentences that forbid it to move, and to charge.
    no_move: Option<usize>,
    no_charge: Option<usize>,
    sentence: usize,
    troubles: &'w mut Vec<Trouble>,
}

impl<'w> UnitOrders<'w> {
    pub(super) fn new(army: &'w Army, id: UnitId, troubles: &'w mut Vec<Trouble>) -> Self {
        let unit = &army.battle.units[id];
        Self {
            army,
            id,
            unit,
            commands: Vec::new(),
            drill: unit.drill,
            heading: Some(unit.pose.heading),
            last_object: None,
            no_move: None,
            no_charge: None,
            sentence: 0,
            troubles,
        }
    }

    /// Gives the reason if the clause is for many, and this one can do none of it.
    pub fn add(&mut self, clause: &Clause<Phrase>) -> Option<Reason> {
        self.sentence = clause.sentence;
        let first_new = self.commands.len();
        if let Err(reason) = self.add_phrase(&clause.command) {
            self.troubles.push(Trouble { sentence: self.sentence, reason, has_guess: false });
        }
        if clause.subject.reach == Reach::Named {
            return None;
        }
        // Each of many takes as much as it can, and a general stays with his escort.
        let new = self.commands.split_off(first_new.min(self.commands.len()));
        let (fit, unfit): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|it| check_command(self.id, self.unit, it).is_ok());
        let refusal =
            unfit.first().filter(|_| fit.is_empty()).and_then(|it| check_command(self.id, self.unit, it).err());
        if !(self.unit.is_general() && clause.subject.reach == Reach::All) {
            self.commands.extend(fit);
        }
        refusal
    }

    pub fn finish(mut self) -> Vec<Command<Object>> {
        let is_charge = Task::<Object>::is_charge;
        let is_move = |task: &Task<Object>| {
            is_charge(task)
                || task.leader().is_some()
                || matches!(task, Task::AdvanceToPoint(_) | Task::Edge(..) | Task::Close(..))
                || matches!(task, Task::Advance(_) | Task::Join(_) | Task::March(Course::Ahead | Course::Compass(_), _))
        };
        let tasks = || {
            self.commands.iter().filter_map(|command| if let Command::Task(task) = command { Some(task) } else { None })
        };
        let clash = self.no_move.filter(|_| tasks().any(is_move)).or(self.no_charge.filter(|_| tasks().any(is_charge)));
        let has_tasks = tasks().next().is_some() || self.commands.contains(&Command::Hold);
        if let Some(sentence) = clash {
            let reason = reason!("english.contradiction", name = self.unit.tag.name);
            self.troubles.push(Trouble { sentence, reason, has_guess: false });
        } else if !has_tasks
            && (self.no_move.is_some() || (self.no_charge.is_some() && self.unit.tasks.iter().any(is_charge)))
        {
            self.commands.insert(0, Command::Hold);
        }
        self.commands
    }

    fn add_phrase(&mut self, phrase: &Phrase) -> Result<(), Reason> {
        let object = phrase.target.as_ref().map(|target| self.choose(target)).transpose()?;
        let is_any_enemy = matches!(&phrase.target, Some(Target::Found(found)) if found.is_any_enemy());
        let has_own_drill = matches!(phrase.verb, Verb::Form | Verb::Unlimber);
        if let Some(formation) = phrase.formation.filter(|_| !has_own_drill) {
            self.form(formation);
        }
        match phrase.verb {
            Verb::Continue => {}
            Verb::Deploy => self.task(Task::Deploy(Site::Wing(phrase.hand))),
            Verb::Move | Verb::Retire | Verb::Seize | Verb::Hold if let Some(point) = phrase.point => {
                self.task(Task::AdvanceToPoint(point));
            }
            Verb::Move | Verb::Retire | Verb::Oblique => self.march(phrase, object.filter(|_| !is_any_enemy))?,
            Verb::Seize | Verb::Hold => match object {
                Some(object) => self.seize(phrase, object),
                None if phrase.verb == Verb::Hold => self.commands.push(Command::Hold),
                None => return Err(reason!("tabletop.advance_where")),
            },
            Verb::Rally => {
                self.guess(reason!("tabletop.no_rally"));
                self.commands.push(Command::Hold);
            }
            Verb::Join => self.join(phrase.escort, object.ok_or_else(|| reason!("tabletop.join_whom"))?),
            Verb::Charge | Verb::Attack | Verb::Engage | Verb::Flank => {
                self.attack(phrase.verb, object.filter(|_| !is_any_enemy || phrase.verb == Verb::Flank))?;
            }
            Verb::Turn => self.turn(phrase, object)?,
            Verb::AboutFace => self.turn_by(Hand::Left, 180)?,
            Verb::Form | Verb::Unlimber => {
                match (object, phrase.point) {
                    (Some(object), _) => self.go_to(phrase, object),
                    (_, Some(point)) => self.task(Task::AdvanceToPoint(point)),
                    _ => {}
                }
                let usual = if phrase.verb == Verb::Form {
                    self.unit.troops.fighting_drill().formation
                } else {
                    Formation::Unlimbered
                };
                // To keep its place by a friend is the last thing that a unit does.
                let station = self.commands.pop_if(|it| object.is_some() && it.task().and_then(Task::leader).is_some());
                if station.is_none() || phrase.formation.is_some() || self.drill.formation != usual {
                    self.form(phrase.formation.unwrap_or(usual));
                }
                self.commands.extend(station);
            }
            Verb::Limber => self.form(Formation::Limbered),
            Verb::Fire => match object.filter(|_| !is_any_enemy) {
                Some(object) => self
                    .commands
                    .push(Command::Aim(Aim::At(self.occupant(object).ok_or_else(|| self.is_empty(object))?))),
                // "Aim at the Buffs, and fire"
                None if self.commands.iter().any(|it| matches!(it, Command::Aim(Aim::At(_)))) => {}
                None => self.commands.push(Command::Aim(Aim::AtWill)),
            },
            Verb::CounterBattery => {
                let guns = self
                    .army
                    .battle
                    .enemies_of(self.id)
                    .filter(|(_, enemy)| enemy.troops.drill(Formation::Unlimbered).is_some());
                let gun = guns.min_by_key(|(_, gun)| self.unit.place().range_to(gun.place()));
                self.commands
                    .push(Command::Aim(Aim::At(Object::Unit(gun.ok_or_else(|| reason!("tabletop.no_enemy_gun"))?.0))));
            }
            Verb::HoldFire => self.commands.push(Command::Aim(Aim::Withheld)),
            Verb::DoNotMove => self.no_move = Some(self.sentence),
            Verb::DoNotCharge => self.no_charge = Some(self.sentence),
        }
        match &phrase.facing {
            Some(Facing::Compass(heading)) => self.front(*heading),
            Some(Facing::Hand(hand)) => self.turn_by(*hand, 90)?,
            Some(Facing::Target(target)) => {
                let object = self.choose(target)?;
                self.task(Task::Face(object));
            }
            None => {}
        }
        self.last_object = object.or(self.last_object);
        Ok(())
    }

    /// Of several that fit, the nearest.
    fn choose(&mut self, target: &Target) -> Result<Object, Reason> {
        let Target::Found(found) = target else {
            return self.last_object.ok_or_else(|| reason!("english.no_antecedent"));
        };
        let battle = self.army.battle;
        let range = |object: &Object| self.unit.place().range_to(battle.middle_of(*object)).rounded_down();
        let mut objects: Vec<_> = found.ids.iter().map(|id| self.army.object(*id)).collect();
        if !found.is_by_name {
            let is_there =
                |object: &Object| !matches!(*object, Object::Unit(id) if !battle.units[id].is_in_the_field());
            if objects.iter().any(is_there) {
                objects.retain(is_there);
            }
        }
        objects.sort_by_key(range);
        if let [nearest @ Object::Place(_), next, ..] = &objects[..]
            && !found.is_nearest
            && range(nearest) * 5 > range(next) * 4
        {
            let known: Vec<_> = objects.iter().map(|object| battle.name_of(*object)).collect();
            self.guess(reason!("english.which_one", at = found.word, known));
        }
        Ok(objects[0])
    }

    fn march(&mut self, phrase: &Phrase, object: Option<Object>) -> Result<(), Reason> {
        let is_back = phrase.verb == Verb::Retire;
        let pace = if is_back { self.drill.pace.half() } else { self.drill.pace };
        let distance = phrase.distance.map(|distance| match distance {
            Distance::Inches(inches) => inches,
            Distance::Share(share) => Inches::from_hundredths(pace.hundredths() * share / 100),
        });
        if distance.is_some_and(|distance| !(Inches::HAIR..=LONGEST_MARCH).contains(&distance)) {
            return Err(reason!("tabletop.how_far", most = LONGEST_MARCH));
        }
        if let Some(within) = phrase.within.filter(|within| Some(*within) != self.unit.troops.reach()) {
            if distance.is_some() || phrase.compass.is_some() || phrase.hand.is_some() || is_back {
                return Err(reason!("tabletop.goal_or_distance"));
            }
            self.task(Task::Close(within, object));
            return Ok(());
        }
        if let Some(object) = object {
            let bearing = Heading::between(self.unit.place(), self.army.battle.middle_of(object));
            let has_moved =
                self.commands.iter().any(|it| matches!(it, Command::Task(Task::Advance(_) | Task::March(..))));
            match (distance, bearing) {
                (Some(_), Some(bearing)) if !has_moved && !is_back => {
                    self.march_on(phrase.compass.unwrap_or(bearing), distance)
                }
                (Some(_), _) => return Err(reason!("tabletop.goal_or_distance")),
                (None, _) => {
                    let is_astray =
                        phrase.compass.zip(bearing).is_some_and(|(said, bearing)| said.turns_to(bearing) > 1);
                    if is_astray && !has_moved {
                        self.guess(reason!("tabletop.goal_or_distance"));
                    }
                    self.go_to(phrase, object);
                }
            }
            return Ok(());
        }
        match (phrase.compass, phrase.hand, self.heading) {
            (Some(heading), _, Some(facing)) if is_back && heading == facing.reversed() => {
                self.task(Task::March(Course::Back, distance))
            }
            (Some(heading), None, _) => self.march_on(heading, distance),
            (None, Some(hand), Some(facing)) if !is_back => {
                let slant = facing.turned(hand);
                let heading = if phrase.verb == Verb::Oblique { slant } else { slant.turned(hand) };
                self.march_on(heading, distance.or(Some(pace)));
                if phrase.verb == Verb::Oblique {
                    self.front(facing);
                }
            }
            (None, None, _) if is_back && self.commands.last() == Some(&Command::Task(Task::AboutFace)) => {
                self.guess(reason!("tabletop.back_which_way"));
                self.task(Task::March(Course::Ahead, distance.or(Some(self.drill.pace))));
            }
            (None, None, _) if is_back => self.task(Task::March(Course::Back, distance)),
            (None, None, _) if phrase.verb == Verb::Move => {
                self.task(distance.map_or(Task::Advance(None), |_| Task::March(Course::Ahead, distance)));
            }
            _ => return Err(reason!("tabletop.which_way")),
        }
        Ok(())
    }

    fn march_on(&mut self, heading: Heading, distance: Option<Inches>) {
        self.task(Task::March(Course::Compass(heading), distance));
        self.heading = Some(heading);
    }

    fn go_to(&mut self, phrase: &Phrase, object: Object) {
        if let Some(task) = stations::task(self.army.battle, self.id, phrase, object) {
            return self.task(task);
        }
        // A unit that is sent to a wall lines it, and one that goes up to a friend stops behind him.
        let is_sheltered = match object {
            Object::Place(index) => self.army.battle.ground.features[index].kind == Terrain::Wall,
            Object::Unit(id) => !self.army.battle.are_enemies(id, self.id),
        };
        let is_retiring_on_a_unit = phrase.verb == Verb::Retire && matches!(object, Object::Unit(_));
        let behind = (phrase.is_behind && (!is_sheltered || is_retiring_on_a_unit)).then(|| "behind".to_owned());
        if let Some(words) = phrase.nicety.clone().or(behind) {
            self.guess(reason!("tabletop.no_part", words, name = self.army.battle.name_of(object)));
        }
        let is_friend = matches!(object, Object::Unit(_)) && is_sheltered;
        self.task(if is_friend && self.unit.is_general() { Task::Join(object) } else { Task::Advance(Some(object)) });
    }

    fn seize(&mut self, phrase: &Phrase, object: Object) {
        let is_there =
            matches!(object, Object::Place(index) if self.army.battle.ground.features[index].holds(self.unit.place()));
        let is_on_its_way = self.commands.contains(&Command::Task(Task::Advance(Some(object))));
        match object {
            _ if is_on_its_way => {}
            Object::Unit(id) if self.army.battle.are_enemies(id, self.id) => {
                self.guess(reason!("tabletop.seize_a_unit", name = self.army.battle.name_of(object)));
                self.task(Task::Charge(Some(object)));
            }
            _ if is_there && phrase.verb == Verb::Hold && phrase.nicety.is_none() => self.commands.push(Command::Hold),
            _ => self.go_to(phrase, object),
        }
    }

    /// A general rides with a unit, and version 1 knows no other way of going with one.
    fn join(&mut self, escort: Escort, object: Object) {
        let keeps_station =
            !self.unit.is_general() && self.army.battle.version > Version::One && matches!(object, Object::Unit(_));
        if matches!(self.commands.last(), Some(Command::Task(Task::Advance(Some(_)) | Task::March(..))))
            && !self.unit.is_general()
        {
            self.guess(reason!("tabletop.no_support"));
        } else if let Object::Place(_) = object {
            self.task(Task::Advance(Some(object)));
        } else {
            self.task(match escort {
                Escort::Follow if keeps_station => Task::Follow(object),
                Escort::Support if keeps_station => Task::Support(object),
                _ => Task::Join(object),
            });
        }
    }

    fn attack(&mut self, verb: Verb, object: Option<Object>) -> Result<(), Reason> {
        // "Advance to the Buffs and charge"
        let approached =
            self.last_object.filter(|it| matches!(*it, Object::Unit(id) if self.army.battle.are_enemies(id, self.id)));
        let object = object.or(approached);
        let enemy = object.and_then(|object| self.occupant(object));
        let can_shoot = !self.unit.troops.bands.is_empty();
        let shoots = can_shoot && (verb == Verb::Engage || (verb == Verb::Attack && !self.unit.tag.arm.can_charge()));
        match (object, enemy) {
            (Some(place), None) if verb != Verb::Flank => self.task(Task::Advance(Some(place))),
            _ if shoots => {
                if self.unit.tag.arm.can_charge() {
                    self.task(Task::Advance(enemy));
                }
                // Nobody fires in column, or limbered.
                if self.drill.formation.is_of_march() {
                    self.form(self.unit.troops.fighting_drill().formation);
                }
                self.commands.push(Command::Aim(enemy.map_or(Aim::AtWill, Aim::At)));
            }
            _ if verb == Verb::Flank => self.task(Task::Flank(enemy.ok_or_else(|| reason!("tabletop.flank_whom"))?)),
            _ => self.task(Task::Charge(enemy)),
        }
        Ok(())
    }

    fn turn(&mut self, phrase: &Phrase, object: Option<Object>) -> Result<(), Reason> {
        match (object, phrase.compass, phrase.hand, phrase.degrees) {
            (Some(object), ..) => self.task(Task::Face(object)),
            (_, Some(heading), ..) => self.front(heading),
            (_, _, Some(hand), degrees) => self.turn_by(hand, degrees.unwrap_or(45))?,
            (.., Some(180)) => self.turn_by(Hand::Left, 180)?,
            _ => return Err(reason!("tabletop.turn_how")),
        }
        Ok(())
    }

    fn turn_by(&mut self, hand: Hand, degrees: i64) -> Result<(), Reason> {
        if !(1..=180).contains(&degrees) {
            return Err(reason!("tabletop.turn_how"));
        }
        if degrees % 45 != 0 {
            self.guess(reason!("tabletop.turn_how"));
        }
        let turns = ((degrees + 22) / 45).max(1) as u8;
        let heading = self.heading.map(|heading| (0..turns).fold(heading, |heading, _| heading.turned(hand)));
        self.task(if turns == 4 { Task::AboutFace } else { Task::Wheel(hand, turns) });
        self.heading = heading;
        Ok(())
    }

    fn front(&mut self, heading: Heading) {
        self.task(Task::Front(heading));
        self.heading = Some(heading);
    }

    fn form(&mut self, formation: Formation) {
        self.drill = self.unit.troops.drill(formation).unwrap_or(self.drill);
        self.commands.push(Command::Task(Task::Form(formation)));
    }

    fn task(&mut self, task: Task<Object>) {
        let task = match task {
            _ if self.army.battle.deployment.is_none() => task,
            Task::AdvanceToPoint(point) => Task::Deploy(Site::Point(point)),
            Task::Advance(Some(place @ Object::Place(_))) => Task::Deploy(Site::In(place)),
            _ => task,
        };
        // "Advance and take the village" is one march, and not first one on the nearest enemy.
        let has_goal = task.is_charge()
            || task.leader().is_some()
            || matches!(
                task,
                Task::Advance(Some(_)) | Task::Join(_) | Task::AdvanceToPoint(_) | Task::Edge(..) | Task::Close(..)
            );
        let is_measured = matches!(task, Task::March(Course::Ahead | Course::Compass(_), _));
        if (has_goal || is_measured) && self.commands.last() == Some(&Command::Task(Task::Advance(None))) {
            self.commands.pop();
        }
        if has_goal || matches!(task, Task::Advance(None) | Task::Face(_)) {
            self.heading = None;
        }
        self.commands.push(Command::Task(task));
    }

    /// A unit is itself; for a place, the nearest enemy in it.
    fn occupant(&self, object: Object) -> Option<Object> {
        let Object::Place(index) = object else { return Some(object) };
        let battle = self.army.battle;
        let inside = battle.enemies_of(self.id).filter(|(_, enemy)| battle.ground.features[index].holds(enemy.place()));
        inside.min_by_key(|(_, enemy)| self.unit.place().range_to(enemy.place())).map(|(id, _)| Object::Unit(id))
    }

    fn is_empty(&self, place: Object) -> Reason {
        reason!("tabletop.nobody_there", name = self.army.battle.name_of(place))
    }

    fn guess(&mut self, reason: Reason) {
        self.troubles.push(Trouble { sentence: self.sentence, reason, has_guess: true });
    }
}
