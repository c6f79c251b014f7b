//! Where a unit stands when it is told to be beside or behind a friend, or at an edge of a place.

use crate::games::tabletop::ground::Ground;
use crate::games::tabletop::terrain::{Feature, Going};
use crate::rules::geometry::{Block, Hand, Heading, Inches, Point, Pose};

/// Between the flanks of two units in one line.
const INTERVAL: Inches = Inches::from_hundredths(50);
/// Between a unit and the one that it follows.
const DISTANCE: Inches = Inches::whole(2);
const STEP: Inches = Inches::from_hundredths(25);

/// With their fronts level.
pub fn beside(friend: Block, hand: Hand, block: Block) -> Pose {
    let place = friend.beside(hand, INTERVAL + block.frontage.half());
    Pose { place, heading: friend.pose.heading }.advanced(friend.depth.half() - block.depth.half())
}

pub fn behind(friend: Block, block: Block) -> Pose {
    friend.pose.advanced((friend.depth.half() + DISTANCE + block.depth.half()) * -1)
}

/// Just inside it, and facing out. For water, or ground that it cannot enter, it is just outside, and facing in.
pub fn at_edge(ground: &Ground, feature: &Feature, side: Heading, block: Block, going: Going) -> Pose {
    let from = Pose { place: feature.heart_from(block.pose.place), heading: side };
    let is_on_the_table = |Point { x, y }: Point| {
        (Inches::ZERO..=ground.table.x).contains(&x) && (Inches::ZERO..=ground.table.y).contains(&y)
    };
    let is_inside = |pose: &Pose| feature.holds(pose.place) && is_on_the_table(pose.place);
    let edge = (0..).map(|steps| from.advanced(STEP * steps)).take_while(is_inside).last().unwrap_or(from);
    if feature.kind.is_water() || feature.paces.of(going) == 0 {
        return Pose { heading: side.reversed(), ..edge.advanced(STEP + block.depth.half()) };
    }
    Some(edge.advanced(block.depth.half() * -1)).filter(is_inside).unwrap_or(from)
}

/// The side of a place that faces a point. That of a river is its nearer bank.
pub fn side_towards(feature: &Feature, point: Point) -> Option<Heading> {
    Heading::between(feature.heart_from(point), point)
}
