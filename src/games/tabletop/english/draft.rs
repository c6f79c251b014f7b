//! Decides which clauses each unit obeys, and writes the army's order in notation.

use super::Army;
use super::phrase::{Phrase, Target};
use super::unit_orders::UnitOrders;
use super::verbs::Verb;
use crate::games::tabletop::check::check_command;
use crate::games::tabletop::order::{self, Command, Order};
use crate::games::tabletop::unit::{Object, UnitId};
use crate::reason::reason;
use crate::rules::english::{Clause, Draft, Found, Reach, Trouble, Whose};

pub(super) fn draft(army: &Army, clauses: &[Clause<Phrase>]) -> Draft {
    let mut draft = Draft::default();
    let mut clauses = clauses.to_vec();
    for clause in clauses.iter_mut().filter(|clause| clause.subject.reach == Reach::Unsaid) {
        if clause.command.verb == Verb::Continue {
            clause.subject.units.clear();
            continue;
        }
        draft.troubles.push(Trouble {
            sentence: clause.sentence,
            reason: reason!("tabletop.which_unit"),
            has_guess: true,
        });
        clause.subject.reach = if clause.subject.units.is_empty() { Reach::All } else { Reach::Named };
        if clause.subject.units.is_empty() {
            clause.subject.units = army.names.all(Whose::Own);
        }
    }
    // "The infantry" are those of his own command.
    for clause in clauses.iter_mut().filter(|clause| clause.subject.reach != Reach::Named) {
        clause.subject.units.retain(|id| army.battle.obeys(&army.battle.units[*id], army.commander));
    }
    fill_in_pronouns(&mut clauses);
    let sentences = draft.add_parts(&clauses, |own| write_order(army, own, &mut Vec::new()).to_string());
    if sentences.is_empty() {
        return draft;
    }
    draft.orders.push((sentences, write_order(army, &clauses, &mut draft.troubles).to_string()));
    draft
}

/// One follows the units last ordered, and does anything else to the last target.
fn fill_in_pronouns(clauses: &mut [Clause<Phrase>]) {
    for index in 0..clauses.len() {
        let (earlier, [clause, ..]) = clauses.split_at_mut(index) else { continue };
        if !matches!(clause.command.target, Some(Target::Same)) {
            continue;
        }
        let leaders = earlier.iter().rfind(|it| it.subject != clause.subject).map(|it| it.subject.units.clone());
        let followed = |ids| {
            Target::Found(Found { ids, is_by_name: false, is_singular: true, is_nearest: true, word: String::new() })
        };
        let meant = match clause.command.verb {
            Verb::Join => leaders.filter(|ids| !ids.is_empty()).map(followed),
            _ => earlier.iter().rev().find_map(|it| it.command.target.clone()),
        };
        clause.command.target = meant.or(Some(Target::Same));
    }
}

fn write_order(army: &Army, clauses: &[Clause<Phrase>], troubles: &mut Vec<Trouble>) -> Order {
    let battle = army.battle;
    let mut mentioned: Vec<UnitId> = Vec::new();
    for id in clauses.iter().flat_map(|clause| clause.subject.units.iter().chain(&clause.subject.excepted)) {
        if !mentioned.contains(id) {
            mentioned.push(*id);
        }
    }
    let mut given = Vec::new();
    let mut refusals = Vec::new();
    for id in mentioned {
        let (reach, his) = clauses_for(id, clauses);
        let mut orders = UnitOrders::new(army, id, troubles);
        refusals.extend(his.into_iter().map(|clause| (clause, orders.add(clause))));
        given.push((id, reach, orders.finish()));
    }
    // An order to many is good if any one of them can obey it.
    for clause in clauses {
        let reasons =
            refusals.iter().filter(|(refused, _)| std::ptr::eq(*refused, clause)).map(|(_, reason)| reason.clone());
        if let Some(reason) = reasons.collect::<Option<Vec<_>>>().and_then(|reasons| reasons.into_iter().next()) {
            troubles.push(Trouble { sentence: clause.sentence, reason, has_guess: false });
        }
    }

    // Where `all` would say the same, it is shorter.
    let for_all = || given.iter().filter(|(id, reach, _)| *reach == Reach::All && !battle.units[*id].is_general());
    let fullest = for_all().map(|(.., commands)| commands).max_by_key(|commands| commands.len());
    let shared = fullest.filter(|fullest| {
        let share_of = |id: UnitId| fullest.iter().filter(move |it| check_command(id, &battle.units[id], it).is_ok());
        !fullest.is_empty() && for_all().all(|(id, _, commands)| commands.iter().eq(share_of(*id)))
    });
    let spelt = |commands: &[Command<Object>]| commands.iter().map(|command| battle.spelt(command)).collect();
    let mut order =
        Order(Vec::from_iter(shared.map(|commands| order::Clause { unit: None, commands: spelt(commands) })));
    for (id, reach, commands) in &given {
        let is_needed = if shared.is_some() { *reach != Reach::All } else { !commands.is_empty() };
        if is_needed {
            order.0.push(order::Clause { unit: Some(battle.spell(Object::Unit(*id))), commands: spelt(commands) });
        }
    }
    order
}

/// Those that a unit obeys, and how closely they name it. A drill or a target for its kind goes with its own orders.
fn clauses_for(id: UnitId, clauses: &[Clause<Phrase>]) -> (Reach, Vec<&Clause<Phrase>>) {
    let his = || clauses.iter().filter(|clause| clause.subject.units.contains(&id));
    let is_only_a_limit = |clause: &&Clause<Phrase>| matches!(clause.command.verb, Verb::DoNotCharge);
    let closest = his().map(|clause| clause.subject.reach).max().unwrap_or(Reach::Named);
    let reach =
        his().filter(|clause| !is_only_a_limit(clause)).map(|clause| clause.subject.reach).max().unwrap_or(closest);
    let is_of_fire =
        |clause: &Clause<Phrase>| matches!(clause.command.verb, Verb::Fire | Verb::HoldFire | Verb::CounterBattery);
    let has_only_targets = his().filter(|clause| clause.subject.reach == reach).all(is_of_fire);
    let has_no_target = !his().filter(|clause| clause.subject.reach == reach).any(is_of_fire);
    let is_obeyed = |clause: &&Clause<Phrase>| {
        let goes_with_his_own =
            if is_of_fire(clause) { has_no_target } else { has_only_targets || clause.command.verb == Verb::Form };
        clause.subject.reach >= reach || (clause.subject.reach == Reach::Kind && goes_with_his_own)
    };
    (closest, his().filter(is_obeyed).collect())
}
