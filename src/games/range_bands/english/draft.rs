//! Fits each clause to its units in this position, and writes the side's order in notation.

use super::Force;
use super::phrase::{Halt, Phrase, Places, Verb};
use crate::games::range_bands::ground::{Band, Zone};
use crate::games::range_bands::limits::MOST_TURNS;
use crate::games::range_bands::order::{CarryOn, Command, Order, Posting, Stance, Who};
use crate::games::range_bands::unit::Unit;
use crate::reason::{Reason, reason};
use crate::rules::english::{Clause, Draft, Reach, Trouble, Whose};

pub(super) fn draft(force: &Force, clauses: &[Clause<Phrase>]) -> Draft {
    let mut draft = Draft::default();
    let mut clauses = clauses.to_vec();
    for clause in clauses.iter_mut().filter(|clause| clause.subject.reach == Reach::Unsaid) {
        let phrase = &clause.command;
        let suits_all = matches!(phrase.verb, Verb::Continue | Verb::Deploy)
            || (phrase.verb == Verb::Fire && phrase.target.is_none());
        if clause.subject.units.is_empty() || suits_all {
            clause.subject.units = force.names.all(Whose::Own);
            clause.subject.reach = Reach::All;
        } else {
            clause.subject.reach = Reach::Named;
            draft.troubles.push(Trouble {
                sentence: clause.sentence,
                reason: reason!("range-bands.which_unit"),
                has_guess: true,
            });
        }
    }
    let sentences = draft.add_parts(&clauses, |own| write_order(force, own, &mut Vec::new()).to_string());
    let Some(&first) = sentences.first() else { return draft };
    let mut order = write_order(force, &clauses, &mut draft.troubles);
    if !force.game.deployed[force.side] && !order.deploy && order.carry_on.is_none() {
        order.deploy = true;
        draft.troubles.push(Trouble { sentence: first, reason: reason!("range-bands.deploy_first"), has_guess: true });
    }
    draft.orders.push((sentences, order.to_string()));
    draft
}

/// What one unit has been told, with how closely each order named it.
#[derive(Clone, Default)]
struct Given {
    stance: Option<(Reach, Stance)>,
    target: Option<(Reach, Option<usize>)>,
    posting: Option<(Reach, Places)>,
    shift: Option<(Option<Zone>, Zone)>,
}

fn write_order(force: &Force, clauses: &[Clause<Phrase>], troubles: &mut Vec<Trouble>) -> Order {
    let game = force.game;
    let mut order = Order::default();
    let mut given = vec![Given::default(); game.units.len()];
    for clause in clauses {
        let phrase = &clause.command;
        let mut note = |reason, has_guess| troubles.push(Trouble { sentence: clause.sentence, reason, has_guess });
        match (phrase.verb, phrase.carry_on) {
            (Verb::Continue, CarryOn::Turns(turns)) if !(1..=MOST_TURNS).contains(&turns) => {
                note(reason!("range-bands.out_of_range", least = 1, most = MOST_TURNS), false);
            }
            (Verb::Continue, CarryOn::Once) => {}
            (Verb::Continue, _) if clause.subject.reach != Reach::All => {
                note(reason!("range-bands.all_continue"), false)
            }
            (Verb::Continue, how_long) => order.carry_on = Some(how_long),
            (Verb::Deploy, _) if phrase.places.is_empty() => order.deploy = true,
            (Verb::HoldFire, _) => note(reason!("range-bands.always_fire"), true),
            _ => {}
        }
        for &id in &clause.subject.units {
            match give(force, id, clause, &mut given[id]) {
                Ok(Some(reason)) => note(reason, true),
                Ok(None) => {}
                Err(reason) => note(reason, false),
            }
        }
    }

    let name = |id: usize| game.units[id].tag.name.to_ascii_lowercase();
    // A unit that is to go on as it was must be kept out of `all`.
    let is_left_alone =
        |clause: &Clause<Phrase>| clause.command.verb == Verb::Continue && clause.subject.reach > Reach::All;
    for id in clauses.iter().filter(|clause| is_left_alone(clause)).flat_map(|clause| &clause.subject.units) {
        given[*id].stance.take_if(|(reach, _)| *reach == Reach::All);
    }
    let own = force.names.all(Whose::Own);
    let stances = given.iter().map(|it| it.stance.map(|(reach, stance)| (reach, Command::Stance(stance))));
    let targets = given.iter().map(|it| it.target.map(|(reach, target)| (reach, Command::FireAt(target.map(name)))));
    for commands in [stances.collect::<Vec<_>>(), targets.collect()] {
        let for_all =
            || commands.iter().flatten().filter(|(reach, _)| *reach == Reach::All).map(|(_, command)| command);
        let is_shared =
            |first: &&Command| own.iter().all(|id| commands[*id].is_some()) && for_all().all(|it| it == *first);
        let shared = for_all().next().filter(is_shared);
        order.commands.extend(shared.map(|command| (Who::All, command.clone())));
        for (id, (reach, command)) in commands.iter().enumerate().filter_map(|(id, it)| Some((id, it.as_ref()?))) {
            if shared.is_none() || *reach != Reach::All {
                order.commands.push((Who::Unit(name(id)), command.clone()));
            }
        }
    }
    for (id, given) in given.into_iter().enumerate() {
        order.postings.extend(given.posting.map(|(_, places)| Posting { unit: name(id), places }));
        order.commands.extend(given.shift.map(|(from, to)| (Who::Unit(name(id)), Command::Shift { from, to })));
    }
    order.deploy |= !order.postings.is_empty();
    if order == Order::default() { Order::carrying_on(CarryOn::Once) } else { order }
}

/// Gives a reason if what it does is only a guess.
fn give(force: &Force, id: usize, clause: &Clause<Phrase>, given: &mut Given) -> Result<Option<Reason>, Reason> {
    let game = force.game;
    let unit = &game.units[id];
    let Clause { command: phrase, subject, .. } = clause;
    let reach = subject.reach;
    let mut doubt = None;

    // To go to a friend is to go to his zone.
    let friend =
        phrase.target.as_ref().map(|found| &game.units[found.ids[0]]).filter(|other| other.side() == force.side);
    let mut places = phrase.places.clone();
    match friend.map(|friend| friend.figures.zones().collect::<Vec<_>>()).as_deref() {
        None => {}
        Some(_) if phrase.verb == Verb::Fire => {}
        Some(_) if phrase.verb == Verb::Move && given.shift.is_some() => return Ok(None),
        Some(&[zone]) if phrase.verb == Verb::Move && game.deployed[force.side] => places.push((None, zone)),
        Some(_) => return Err(reason!("range-bands.shift_where")),
    }
    let is_counted = |places: &[(Option<u8>, Zone)]| places.iter().all(|(figures, _)| figures.is_some());
    match places[..] {
        [] => {}
        _ if !game.deployed[force.side] => match &mut given.posting {
            Some((earlier, so_far)) if *earlier == reach && is_counted(so_far) && is_counted(&places) => {
                so_far.extend(&places)
            }
            Some((earlier, so_far)) if *earlier == reach && *so_far != places => {
                return Err(reason!("range-bands.posted_twice"));
            }
            posting => set(posting, reach, places.clone()),
        },
        [(None, zone)]
            if unit.figures[zone] > 0 && (phrase.verb != Verb::Move || unit.figures.zones().count() == 1) => {}
        [(None | Some(1), zone)] => given.shift = Some((phrase.from, zone)),
        _ => return Err(reason!("range-bands.already_deployed")),
    }

    let is_in_his_zone = |enemy: &usize| game.units[*enemy].figures.zones().any(|zone| unit.figures[zone] > 0);
    let target = match &phrase.target {
        Some(found) if found.is_by_name || found.ids.len() == 1 => Some(found.ids[0]),
        Some(found) if found.is_nearest || found.ids == force.names.all(Whose::Enemy) => None,
        Some(found) => {
            found.ids.iter().copied().min_by_key(|it| (!is_in_his_zone(it), unit.range_to(&game.units[*it])))
        }
        None => given.target.and_then(|(_, target)| target).filter(|_| phrase.is_same_target),
    };
    let halt = phrase.band.map(|halt| band_for(force, unit, halt, phrase.verb == Verb::Retreat));
    let is_forward = |band: Band| (band - unit.band).signum() != -game.forward(unit);
    let towards = |band| if is_forward(band) { Stance::Advance(Some(band)) } else { Stance::Retreat(Some(band)) };
    let earlier = given.stance.filter(|(earlier, _)| *earlier == reach).map(|(_, stance)| stance);
    let verb = match phrase.verb {
        Verb::Fight if unit.weapon.reach() > 1 => Verb::Fire,
        Verb::Fight => Verb::Charge,
        verb => verb,
    };
    let stance = match (verb, halt, earlier) {
        (Verb::Fire, ..) => {
            // "At the uVe, fire"
            if target.is_some() || given.target.is_none_or(|(earlier, _)| earlier != reach) {
                set(&mut given.target, reach, target);
            }
            None
        }
        // "Advance to 2 and hold"
        (Verb::Hold, None, Some(Stance::Advance(Some(_)) | Stance::Retreat(Some(_)))) => None,
        (Verb::Hold, None, _) => Some(Stance::Hold),
        (Verb::Hold | Verb::Move, Some(band), _) if band == unit.band => Some(Stance::Hold),
        (Verb::Hold | Verb::Move, Some(band), _) => Some(towards(band)),
        (Verb::Move, None, _) if !places.is_empty() => None,
        (Verb::Move, None, _) if phrase.target.is_none() => return Err(reason!("range-bands.shift_where")),
        (Verb::Advance | Verb::Charge | Verb::Move, ..) => {
            if let Some(enemy) = target.filter(|enemy| {
                !is_in_his_zone(enemy) && reach == Reach::Named && given.shift.is_none() && given.posting.is_none()
            }) {
                doubt = Some(reason!(
                    "range-bands.own_zone_only",
                    unit = unit.tag.name,
                    enemy = game.units[enemy].tag.name
                ));
            }
            Some(Stance::Advance(halt))
        }
        (Verb::Retreat, ..) => Some(Stance::Retreat(halt)),
        (Verb::Discretion, ..) => Some(Stance::Discretion),
        (Verb::DoNotCharge, _, Some(Stance::Advance(None))) => {
            Some(Stance::Advance(Some(band_for(force, unit, Halt::AtRange(2), false))))
        }
        (Verb::DoNotCharge, _, Some(_)) | (Verb::DoNotAdvance, _, Some(Stance::Retreat(_))) => None,
        (Verb::DoNotRetreat, _, Some(Stance::Advance(_))) => None,
        (Verb::DoNotAdvance | Verb::DoNotCharge | Verb::DoNotRetreat, ..) => Some(Stance::Hold),
        (Verb::Continue | Verb::Deploy | Verb::HoldFire | Verb::Fight, ..) => None,
    };
    let Some(stance) = stance else { return Ok(doubt) };
    // A later command may only say where the earlier is to halt.
    let refines = matches!(
        (earlier, stance),
        (Some(Stance::Advance(None)), Stance::Advance(_)) | (Some(Stance::Retreat(None)), Stance::Retreat(_))
    );
    if earlier.is_some_and(|earlier| earlier != stance) && !refines {
        return Ok(Some(reason!("range-bands.one_standing_order", unit = unit.tag.name)));
    }
    set(&mut given.stance, reach, stance);
    Ok(doubt)
}

fn set<T>(slot: &mut Option<(Reach, T)>, reach: Reach, order: T) {
    if slot.as_ref().is_none_or(|(earlier, _)| *earlier <= reach) {
        *slot = Some((reach, order));
    }
}

fn band_for(force: &Force, unit: &Unit, halt: Halt, is_back: bool) -> Band {
    let game = force.game;
    let forward = game.forward(unit);
    let enemies = game.force(!force.side).map(|(_, enemy)| enemy);
    let is_opposite = |enemy: &Unit| enemy.figures.zones().any(|zone| unit.figures[zone] > 0);
    let enemy_band =
        enemies.min_by_key(|enemy| (!is_opposite(enemy), unit.range_to(enemy))).map_or(unit.band, |it| it.band);
    let at_range = |range: Band| {
        let band = enemy_band.saturating_sub(forward * range.clamp(0, 9));
        // A unit that is near enough already does not go back for it.
        if !is_back && (band - unit.band).signum() == -forward { unit.band } else { band }
    };
    match halt {
        Halt::Band(band) => band.clamp(-99, 99),
        Halt::By(bands) => unit.band + bands * if is_back { -forward } else { forward },
        Halt::AtRange(range) => at_range(range),
        Halt::InRange => at_range(Band::try_from(unit.weapon.reach().max(1)).unwrap_or(1)),
    }
}
