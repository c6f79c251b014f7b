//! Gathers each ship's clauses, and writes her order in notation.

use super::gunnery::Shot;
use super::phrase::Phrase;
use super::shots::{self, Placing, Point};
use super::{Fleet, course};
use crate::games::naval::class::Weapon;
use crate::games::naval::order::{self, Order};
use crate::games::naval::ship::{Preference, ShipId};
use crate::reason::{Reason, reason};
use crate::rules::english::{Clause, Draft, Reach, Trouble};
use crate::rules::geometry::Inches;

pub(super) fn draft(fleet: &Fleet, clauses: &[Clause<Phrase>]) -> Draft {
    let sea = &fleet.game.sea;
    let ready: Vec<_> = sea.ready(fleet.side).map(|(id, _)| id).collect();
    let torpedo_boats: Vec<_> =
        ready.iter().copied().filter(|id| sea[*id].weapons().any(|it| it == Weapon::Tube)).collect();
    let mut draft = Draft::default();
    let mut ships: Vec<(ShipId, Vec<&Clause<Phrase>>)> = Vec::new();
    let mut repairs = (Vec::new(), Vec::new());
    for clause in clauses {
        if let Phrase::Repair(parts) = &clause.command {
            repairs.0.push(clause.sentence);
            repairs.1.extend(parts);
            continue;
        }
        let named: Vec<_> = ships.iter().map(|(id, _)| *id).collect();
        let addressed = match (clause.subject.reach, &named[..], &ready[..]) {
            (Reach::Unsaid, [only], _) | (Reach::Unsaid, [], [only]) => vec![*only],
            (Reach::Unsaid, [], _)
                if let [only] = torpedo_boats[..]
                    && matches!(&clause.command, Phrase::Shot(shot) if shot.is_torpedo) =>
            {
                vec![only]
            }
            (Reach::Unsaid, ..) => {
                let guess = named.last().copied();
                draft.troubles.push(Trouble {
                    sentence: clause.sentence,
                    reason: reason!("naval.which_ship"),
                    has_guess: guess.is_some(),
                });
                Vec::from_iter(guess)
            }
            (Reach::Named, ..) => clause.subject.units.clone(),
            _ => {
                let is_named =
                    |id| clauses.iter().any(|it| it.subject.reach == Reach::Named && it.subject.units.contains(id));
                clause.subject.units.iter().filter(|id| ready.contains(id) && !is_named(id)).copied().collect()
            }
        };
        if addressed.is_empty() && clause.subject.reach != Reach::Unsaid {
            draft.troubles.push(Trouble {
                sentence: clause.sentence,
                reason: reason!("naval.nobody_left"),
                has_guess: false,
            });
        }
        for id in addressed {
            match ships.iter_mut().find(|(known, _)| *known == id) {
                Some((_, hers)) => hers.push(clause),
                None => ships.push((id, vec![clause])),
            }
        }
    }
    if !repairs.0.is_empty() {
        draft.orders.push((repairs.0, Order::Repair(Preference::starting_with(&repairs.1)).to_string()));
    }

    let mut orders = Vec::new();
    for (id, hers) in ships {
        let sentences: Vec<_> = hers.iter().map(|clause| clause.sentence).collect();
        match activation(fleet, id, &hers, &mut draft.troubles) {
            Ok(order) => orders.push((sentences, order.to_string())),
            Err(reason) => {
                draft.troubles.push(Trouble { sentence: sentences[sentences.len() - 1], reason, has_guess: false })
            }
        }
    }
    // The enemy acts between one ship and the next, so the later ones must wait.
    let later =
        if sea.unmoved(!fleet.side).next().is_some() { orders.split_off(orders.len().min(1)) } else { Vec::new() };
    draft.orders.extend(orders);
    if !later.is_empty() {
        let (sentences, legs): (Vec<_>, Vec<_>) = later.into_iter().unzip();
        draft.orders.push((sentences.concat(), format!("plan {}", legs.join(" then "))));
    }
    draft
}

fn activation(
    fleet: &Fleet,
    id: ShipId,
    hers: &[&Clause<Phrase>],
    troubles: &mut Vec<Trouble>,
) -> Result<Order, Reason> {
    let sea = &fleet.game.sea;
    let phrases: Vec<_> = hers.iter().map(|clause| &clause.command).collect();
    let course::Move { mut steps, is_by_legs, doubt } = course::work_out(sea, id, &phrases)?;
    let mut guess = |sentence, reason| troubles.push(Trouble { sentence, reason, has_guess: true });
    let of_the_move = hers
        .iter()
        .rfind(|clause| !matches!(clause.command, Phrase::Shot(_) | Phrase::HoldFire | Phrase::Nothing))
        .unwrap_or(&hers[0]);
    if let Some(reason) = doubt {
        guess(of_the_move.sentence, reason);
    }
    let has = |test: fn(&Phrase) -> bool| phrases.iter().any(|phrase| test(phrase));
    if has(|it| matches!(it, Phrase::HoldFire)) && has(|it| matches!(it, Phrase::Shot(shot) if !shot.is_torpedo)) {
        return Err(reason!("english.contradiction", name = sea[id].name));
    }

    let end = Point { run: order::distance(&steps), has_turned: true };
    let is_moving = has(|it| !matches!(it, Phrase::Shot(_) | Phrase::HoldFire | Phrase::Nothing));
    let mut written_at = if is_moving { Point { run: Inches::ZERO, has_turned: false } } else { end };
    let mut last_target = None;
    for (index, clause) in hers.iter().enumerate() {
        match &clause.command {
            Phrase::Shot(shot) => {
                let shot = &match phrases.get(index + 1) {
                    Some(Phrase::Shot(next)) if shot.is_joined => {
                        Shot { target: next.target.clone(), moment: shot.moment.or(next.moment), ..shot.clone() }
                    }
                    _ => shot.clone(),
                };
                let placing = Placing { shot, written_at, is_chosen: is_by_legs, last_target };
                let (target, doubt) = shots::place(sea, id, &mut steps, &placing);
                last_target = target.or(last_target);
                if let Some(reason) = doubt {
                    guess(clause.sentence, reason);
                }
            }
            Phrase::Impossible(at) => guess(clause.sentence, reason!("naval.no_such_command", at)),
            Phrase::Ahead(leg) if is_by_legs => written_at = Point { run: written_at.run + *leg, has_turned: false },
            // "Six inches east" is no turn for a ship that is heading east.
            Phrase::Helm(helm) if is_by_legs => written_at.has_turned |= helm.heading != Some(sea[id].pose.heading),
            Phrase::HoldFire | Phrase::Nothing | Phrase::Repair(_) => {}
            Phrase::Approach(_, other) => {
                last_target = other.as_ref().map(|found| found.ids[0]).filter(|other| sea[*other].side != fleet.side);
                written_at = end;
            }
            _ if is_by_legs => {}
            _ => written_at = end,
        }
    }
    Ok(Order::Activate { ship: sea[id].name.clone(), steps })
}
