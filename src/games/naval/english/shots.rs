//! Puts a ship's shots into her move, each at the point that was meant.

use super::gunnery::{Moment, Shot};
use crate::games::naval::check::rehearse;
use crate::games::naval::order::{self, Step};
use crate::games::naval::sea::Sea;
use crate::games::naval::ship::ShipId;
use crate::reason::{Reason, reason};
use crate::rules::english::Found;
use crate::rules::geometry::Inches;

/// A point of a move: so far along it, and before or after any turn that is made there.
#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub run: Inches,
    pub has_turned: bool,
}

pub struct Placing<'s> {
    pub shot: &'s Shot,
    /// Where it stands among the commands.
    pub written_at: Point,
    /// Whether he gave the legs of the move himself, and so chose that point.
    pub is_chosen: bool,
    /// The enemy last spoken of.
    pub last_target: Option<ShipId>,
}

/// Gives the target, and a reason if the shot is only a guess.
pub fn place(sea: &Sea, id: ShipId, steps: &mut Vec<Step>, placing: &Placing) -> (Option<ShipId>, Option<Reason>) {
    let Placing { shot, written_at, is_chosen, last_target } = *placing;
    let ship = &sea[id];
    let whole = order::distance(steps);
    let end = Point { run: whole, has_turned: true };
    let wanted = match shot.moment {
        Some(Moment::Start) => Point { run: Inches::ZERO, has_turned: false },
        Some(Moment::Halfway) => Point { run: whole.half(), has_turned: true },
        Some(Moment::After(run)) => Point { run: run.min(whole), has_turned: true },
        Some(Moment::End) => end,
        _ => written_at,
    };
    let mut targets = match (&shot.target, last_target) {
        (Some(found), _) => found.ids.clone(),
        (None, Some(last)) if !shot.is_at_will => vec![last],
        (None, _) => sea.fleet(!ship.side).map(|(enemy, _)| enemy).collect(),
    };
    targets.sort_by_key(|target| ship.pose.place.range_to(sea[*target].pose.place));
    let is_free = shot.is_at_will || shot.target.as_ref().map_or(last_target.is_none(), Found::is_any_enemy);
    let mut doubt = None;
    if let Some(found) = shot.target.as_ref().filter(|found| found.ids.len() > 1 && !found.is_nearest) {
        let known: Vec<_> = targets.iter().map(|target| sea[*target].name.as_str()).collect();
        doubt = Some(reason!("english.which_one", at = found.word, known));
    }

    // The shortest range is most often at the end.
    let elsewhere = (0..=whole.hundredths() / 50).rev().map(|half| Inches::from_hundredths(50 * half));
    let elsewhere = elsewhere.flat_map(|run| [true, false].map(|has_turned| Point { run, has_turned }));
    let points: Vec<_> = [wanted, end].into_iter().chain(elsewhere).collect();
    let with_shot = |target: ShipId, point| {
        let target = sea[target].name.clone();
        insert(
            steps,
            point,
            if shot.is_torpedo { Step::Torpedo(target) } else { Step::Fire { target, mounts: shot.mounts.clone() } },
        )
    };
    let mut tries = targets.iter().flat_map(|target| points.iter().map(move |point| (*target, *point)));
    let (target, point) = match tries.find(|(target, point)| rehearse(sea, id, &with_shot(*target, *point)).is_ok()) {
        Some(found) => found,
        None if shot.moment == Some(Moment::IfAble) || (is_free && !shot.is_torpedo) || targets.is_empty() => {
            return (None, None);
        }
        // The rules will say why not.
        None => (targets[0], wanted),
    };
    let may_move = matches!(shot.moment, Some(Moment::WhenAble | Moment::IfAble))
        || (shot.moment.is_none() && (is_free || !is_chosen));
    if point != wanted && !may_move {
        doubt = rehearse(sea, id, &with_shot(target, wanted)).err();
    }
    *steps = with_shot(target, point);
    (Some(target), doubt)
}

/// After any other shots from the same point.
fn insert(steps: &[Step], point: Point, shot: Step) -> Vec<Step> {
    let mut steps = steps.to_vec();
    let mut run = Inches::ZERO;
    for index in 0..steps.len() {
        match steps[index] {
            Step::Turn(_) if run == point.run && !point.has_turned => {
                steps.insert(index, shot);
                return steps;
            }
            Step::Ahead(leg) if run + leg > point.run => {
                let before = Some(point.run - run).filter(|before| *before > Inches::ZERO);
                let after = Step::Ahead(run + leg - point.run);
                steps.splice(index..=index, before.map(Step::Ahead).into_iter().chain([shot, after]));
                return steps;
            }
            Step::Ahead(leg) => run = run + leg,
            _ => {}
        }
    }
    steps.push(shot);
    steps
}
