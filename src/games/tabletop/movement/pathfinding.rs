//! Finds one unit's route round the others and over slow ground, its cost, and where there is room to stand.

use crate::games::tabletop::position::{Battle, CONTACT, STAND_OFF};
use crate::games::tabletop::terrain::{Feature, Outline};
use crate::games::tabletop::troops::Drill;
use crate::games::tabletop::unit::{MOVE, UnitId};
use crate::games::tabletop::variant::Version;
use crate::rules::geometry::{Block, Heading, Inches, Maze, Octagon, Point, Pose, Route, Segment};

/// The ground is looked at afresh after each such stride.
const STRIDE: Inches = Inches::from_hundredths(25);
/// What a unit likes to leave between itself and a friend.
const FRIEND_MARGIN: Inches = Inches::from_hundredths(25);
/// The furthest that a unit will shuffle to find room, in whole inches.
const LONGEST_SHUFFLE: i64 = 3;

#[derive(Clone, Copy)]
pub struct Stride {
    pub place: Point,
    /// Both from the start of the route.
    pub distance: Inches,
    pub cost: i64,
    pub slowed_by: Option<usize>,
}

/// What so much distance costs at a pace, out of [`MOVE`].
pub fn cost(distance: Inches, pace: Inches) -> i64 {
    (distance.hundredths() * MOVE + pace.hundredths() - 1) / pace.hundredths()
}

/// One unit among the others, as they now stand.
pub struct Pathfinder<'a> {
    pub battle: &'a Battle,
    pub id: UnitId,
    pub others: Vec<(UnitId, Octagon)>,
    /// Whether friends who have orders to move are expected to get out of the way.
    foresees_moves: bool,
}

impl<'a> Pathfinder<'a> {
    pub fn new(battle: &'a Battle, id: UnitId) -> Self {
        let others = if battle.units[id].is_general() { Vec::new() } else { battle.others(id) };
        Self { battle, id, others, foresees_moves: battle.version == Version::One }
    }

    pub fn on_the_march(battle: &'a Battle, id: UnitId) -> Self {
        Self { foresees_moves: true, ..Self::new(battle, id) }
    }

    /// A unit that is already nearer to another than it should be may stay as near. The obstacles are in the
    /// order of `others`, and `is_end` says which of them it would be content to stop at.
    pub fn maze(&self, block: Block, stand_off: Inches, is_end: impl Fn(UnitId, &Octagon) -> bool) -> Maze {
        let outline = block.outline();
        let fastest = self.battle.units[self.id].troops.drills.iter().map(|drill| drill.pace).max().unwrap_or_default();
        let obstacle = |(other, body): &(UnitId, Octagon)| {
            // A friend who is on the march, and out of reach for now, will have moved on.
            let is_leader = !self.battle.are_enemies(self.id, *other) && !self.battle.units[*other].tasks.is_empty();
            if self.foresees_moves && is_leader && outline.clearance(body) > fastest {
                return (Octagon::around(&[]), false);
            }
            let margin = if self.battle.are_enemies(self.id, *other) { stand_off } else { FRIEND_MARGIN };
            let barred = body.excluding(block).grown(margin.min(outline.clearance(body)).max(Inches::ZERO));
            (barred, is_end(*other, &barred))
        };
        Maze { obstacles: self.others.iter().map(obstacle).collect(), block, table: self.battle.ground.table }
    }

    /// The shortest route, unless one that keeps out of slow ground is quicker.
    pub fn quickest(&self, mut maze: Maze, goal: Point, drill: Drill, pace: Inches) -> Route {
        let Some(shortest) = maze.route(goal) else { return maze.straight(goal) };
        let going = self.battle.units[self.id].going_in(drill);
        let is_needless = |feature: &&Feature| {
            feature.paces.of(going) < 100
                && matches!(feature.outline, Outline::Area(_))
                && !feature.bounds.holds(maze.block.pose.place)
                && !feature.bounds.holds(goal)
                && shortest.points.windows(2).any(|leg| feature.is_crossed_by(Segment(leg[0], leg[1])))
        };
        let slow: Vec<_> =
            self.battle.ground.features.iter().filter(is_needless).map(|feature| (feature.bounds, false)).collect();
        if slow.is_empty() {
            return shortest;
        }
        maze.obstacles.extend(slow);
        let is_barred = |leg: &[Point]| self.battle.ground.bar_on(Segment(leg[0], leg[1]), going).is_some();
        let cost = |route: &Route| {
            let cost = self.strides(route, drill, pace, i64::MAX).last().map_or(0, |last| last.cost);
            (route.points.windows(2).any(is_barred), cost)
        };
        let is_quicker = |route: &Route| route.stop == shortest.stop && cost(route) < cost(&shortest);
        maze.route(goal).filter(is_quicker).unwrap_or(shortest)
    }

    /// As much of a route as so much of a move will cover, short of any ground that the unit cannot enter.
    pub fn strides(&self, route: &Route, drill: Drill, pace: Inches, allowed: i64) -> Vec<Stride> {
        let ground = &self.battle.ground;
        let going = self.battle.units[self.id].going_in(drill);
        let mut strides = Vec::new();
        let mut distance = Inches::ZERO;
        let mut spent = 0;
        for leg in route.points.windows(2) {
            let from = leg[0];
            let to = leg[1];
            let met = ground.met_by(Segment(from, to), going);
            let length = from.range_to(to).rounded_down();
            let mut run = Inches::ZERO;
            let (mut share, mut under) = ground.pace_at(from, going, &met);
            while run < length {
                let slowed_by = under.filter(|_| share < 100);
                let pace = (pace.hundredths() * share / 100).max(1);
                let affordable = Inches::from_hundredths((allowed - spent).min(MOVE * 100) * pace / MOVE);
                let stride = STRIDE.min(length - run).min(affordable);
                let place = from.towards(to, run + stride);
                (share, under) = ground.pace_at(place, going, &met);
                if stride == Inches::ZERO || share == 0 {
                    return strides;
                }
                spent += cost(stride, Inches::from_hundredths(pace));
                run = run + stride;
                distance = distance + stride;
                strides.push(Stride { place, distance, cost: spent, slowed_by });
            }
        }
        strides
    }

    /// The same, less any last strides that would leave the unit on top of another.
    pub fn strides_of(&self, block: Block, route: &Route, drill: Drill, pace: Inches, allowed: i64) -> Vec<Stride> {
        let mut strides = self.strides(route, drill, pace, allowed);
        while strides.pop_if(|last| self.overlaps(block.at(last.place))).is_some() {}
        strides
    }

    fn overlaps(&self, block: Block) -> bool {
        let outline = block.outline();
        self.others.iter().any(|(_, other)| outline.clearance(other) < Inches::ZERO)
    }

    /// On the table, clear of friends, and out of contact with the enemy.
    pub fn has_room(&self, block: Block) -> bool {
        let outline = block.outline();
        let least = |other| if self.battle.are_enemies(self.id, other) { CONTACT * 3 } else { Inches::ZERO };
        outline.is_within(self.battle.ground.table)
            && self.others.iter().all(|(other, body)| outline.clearance(body) >= least(*other))
    }

    /// The nearest place with room for the block, no further off than `limit`, and how far that is.
    pub fn room_near(&self, block: Block, limit: Inches) -> Option<(Point, Inches)> {
        let from = block.pose.place;
        let middle = self.battle.ground.middle();
        if self.has_room(block) {
            return Some((from, Inches::ZERO));
        }
        let is_open = |to: Point| {
            self.others.iter().all(|(_, body)| body.holds(from) || body.entry(Segment(from, to)).is_none())
                && self.battle.ground.bar_on(Segment(from, to), self.battle.units[self.id].going()).is_none()
        };
        (1..=2 * LONGEST_SHUFFLE).map(|halves| Inches::whole(halves).half()).take_while(|by| *by <= limit).find_map(
            |by| {
                let places = Heading::ALL.map(|heading| (heading, Pose { place: from, heading }.advanced(by).place));
                let free = places.into_iter().filter(|(_, to)| is_open(*to) && self.has_room(block.at(*to)));
                let best =
                    free.min_by_key(|(heading, to)| (-heading.turns_to(block.pose.heading), middle.range_to(*to)));
                best.map(|(_, to)| (to, by))
            },
        )
    }

    /// The nearest place to `goal` at which the block is all on the table.
    pub fn on_the_table(&self, block: Block, goal: Point) -> Point {
        let centre = block.pose.place;
        let table = self.battle.ground.table;
        let within = |axis: fn(Point) -> Inches| {
            let reach = block.corners().map(|corner| axis(corner) - axis(centre)).into_iter().max().unwrap_or_default();
            axis(goal).min(axis(table) - reach).max(reach)
        };
        Point { x: within(|point| point.x), y: within(|point| point.y) }
    }

    /// Where so many inches on a heading end, and whether the table ended first.
    pub fn straight_on(&self, block: Block, heading: Heading, distance: Inches) -> (Point, bool) {
        let after = |distance| Pose { heading, ..block.pose }.advanced(distance).place;
        let over =
            distance.first_where(|distance| !block.at(after(distance)).outline().is_within(self.battle.ground.table));
        (after(over.map_or(distance, |over| (over - Inches::HAIR).max(Inches::ZERO))), over.is_some())
    }

    /// The shortest route up to an enemy, stopping `stand_off` short of him and of any other.
    pub fn route_to(&self, block: Block, target: UnitId, stand_off: Inches, drill: Drill, pace: Inches) -> Route {
        let maze = self.maze(block, stand_off, |other, _| other == target);
        let reaches = |route: &Route| route.stop.is_some_and(|index| maze.obstacles[index].1);
        let goal = self.on_the_table(block, self.battle.units[target].place());
        let far = block.pose.place.range_to(goal).rounded_up() + STAND_OFF;
        // Two lines that face each other meet sooner by going straight ahead than by making for each other's middles.
        let ahead = Some(maze.straight(self.straight_on(block, block.pose.heading, far).0)).filter(reaches);
        ahead.unwrap_or_else(|| self.quickest(maze, goal, drill, pace))
    }
}
