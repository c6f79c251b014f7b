//! The facts that a letter shows of the position, and the fields of the JSON. A side's orders are shown to it alone.

use serde_json::{Map, Value, json};

use super::commanders::Commander;
use super::order::{Aim, Command, Task};
use super::position::{Battle, Objective};
use super::record_spelling::{self, compass};
use super::terrain::Feature;
use super::unit::{Object, State, Unit, UnitId};
use super::variant::Version;
use super::{deployment, diagram, forecast, picture};
use crate::rules::View;
use crate::rules::geometry::{Heading, Inches, Range};
use crate::rules::picture::Sketch;
use crate::rules::seat::ByColour;

/// How many enemies a unit is told the distance of, besides any that it could shoot at.
const NEAREST_ENEMIES: usize = 3;
const NEAREST_PLACES: usize = 2;

pub fn view(battle: &Battle, commander: Option<Commander>) -> View {
    let viewer = commander.map(|commander| commander.side);
    let letters = diagram::letters(battle);
    let ground = &battle.ground;
    let entry = |(id, unit): (UnitId, &Unit)| {
        let mut entry = unit_json(battle, id);
        entry["letter"] = json!(letters[id]);
        entry["has_drills"] = json!(unit.troops.drills.len() > 1);
        entry["pace"] = json!(unit.drill.pace);
        entry["reach"] = json!(unit.troops.reach());
        let is_own = viewer == Some(unit.side()) && battle.outcome.is_none() && !unit.is_gone();
        entry["orders"] = json!(is_own.then(|| standing_orders(battle, unit)));
        let zone = battle.deployment.and_then(|deployment| deployment.zones[unit.side()]);
        entry["is_to_deploy"] = json!(zone.is_some_and(|zone| deployment::is_free(zone, unit)));
        let is_measured = is_own && unit.is_in_the_field() && battle.deployment.is_none();
        entry["enemies"] = json!(if is_measured { enemies(battle, id) } else { Vec::new() });
        entry["places"] = json!(if is_measured { places(battle, unit) } else { Vec::new() });
        entry
    };
    let place = |(index, feature): (usize, &Feature)| {
        let is_central = feature.middle.range_to(ground.middle()).is_within(diagram::square(battle) * 2);
        let lies = if is_central { None } else { Heading::between(ground.middle(), feature.middle).map(compass) };
        json!({
            "name": feature.name,
            "side": null,
            "kind": feature.kind,
            "glyph": diagram::glyph(feature.kind),
            "lies": lies,
            "is_objective": battle.is_objective(index),
        })
    };
    let objective = |objective: &Objective| {
        let mut entry = place((objective.place, &ground.features[objective.place]));
        entry["points"] = json!(objective.points);
        entry["holder"] = json!(objective.holder);
        entry
    };
    let force =
        |side| battle.units.iter().enumerate().filter(|(_, unit)| unit.side() == side).map(entry).collect::<Vec<_>>();
    let facts = json!({
        "turn": battle.turn,
        "last_turn": battle.last_turn,
        "first": (!battle.variant.is_simultaneous()).then_some(battle.first),
        "is_over": battle.outcome.is_some(),
        "table": ground.table,
        "square": diagram::square(battle),
        "places": ground.features.iter().enumerate().map(place).collect::<Vec<_>>(),
        "objective": battle.objectives.first().map(objective),
        "holder": battle.objectives.first().and_then(|objective| objective.holder),
        "objectives": battle.objectives.iter().map(objective).collect::<Vec<_>>(),
        "points": ByColour::new(|side| battle.points(side)),
        "shares": ByColour::new(|side| 100 * battle.worth(side).0 / battle.worth(side).1),
        "margin": battle.margin,
        "deployment": battle.deployment,
        "has_second": battle.commanders.has_second,
        "commander": commander,
        "hides_orders": battle.hides_orders,
        "is_first_version": battle.version == Version::One,
        "has_morale": battle.has_morale,
        "has_house_tables": battle.has_house_tables,
        "forces": ByColour::new(force),
        "survivors": survivors(battle),
    });
    View { diagram: diagram::draw(battle), sketch: Sketch::of(battle, picture::draw), facts }
}

fn standing_orders(battle: &Battle, unit: &Unit) -> String {
    // A march that has begun is shown as what is left of it.
    let left = |(index, task): (usize, &Task<Object>)| match (*task, unit.mark) {
        (Task::March(course, Some(_)), Some(mark)) if index == 0 => {
            let tenths = (unit.place().range_to(mark).rounded_down().hundredths() + 5) / 10;
            Task::March(course, Some(Inches::from_hundredths(10 * tenths.max(1))))
        }
        (task, _) => task,
    };
    let tasks = unit.tasks.iter().enumerate().map(left).map(Command::Task);
    let commands = tasks.chain((unit.aim != Aim::AtWill).then_some(Command::Aim(unit.aim)));
    record_spelling::join_commands(&commands.map(|command| battle.spelt(&command)).collect::<Vec<_>>())
}

fn enemies(battle: &Battle, id: UnitId) -> Vec<Value> {
    let unit = &battle.units[id];
    let mut enemies: Vec<_> =
        battle.enemies_of(id).map(|(enemy, other)| (unit.block().range_to(other.block()), enemy)).collect();
    enemies.sort();
    let is_wanted =
        |enemy| unit.aim == Aim::At(Object::Unit(enemy)) || goals(unit).any(|goal| goal == Object::Unit(enemy));
    let entry = |(rank, (range, enemy)): (usize, (Range, UnitId))| {
        let sight = battle.sight(id, enemy);
        let is_in_reach = forecast::would_reach(battle, id, enemy);
        if rank >= NEAREST_ENEMIES && sight.is_err() && !is_wanted(enemy) && !is_in_reach {
            return None;
        }
        let is_covered = sight
            .as_ref()
            .is_ok_and(|shot| shot.is_covered && (shot.band.shelter < 100 || shot.band.at_cover > shot.band.needs));
        let is_outflanked =
            unit.tag.arm.can_charge() && battle.outflanks(id, enemy) && range.is_within(unit.drill.pace * 2);
        Some(json!({
            "name": battle.units[enemy].tag.name,
            "range": range,
            "way": Heading::between(unit.place(), battle.units[enemy].place()),
            "is_covered": is_covered,
            "hindrance": sight.err(),
            "can_fire": battle.can_fire(id).is_ok(),
            "is_outflanked": is_outflanked,
            "is_in_reach": is_in_reach,
        }))
    };
    enemies.into_iter().enumerate().filter_map(entry).collect()
}

fn goals(unit: &Unit) -> impl Iterator<Item = Object> {
    unit.tasks.iter().filter_map(|task| match *task {
        Task::Advance(goal) | Task::Charge(goal) | Task::Close(_, goal) => goal,
        Task::Flank(goal) | Task::Edge(_, goal) => Some(goal),
        _ => None,
    })
}

/// The objective, wherever it is bound for, and the nearest; but not where it is.
fn places(battle: &Battle, unit: &Unit) -> Vec<Value> {
    let features = &battle.ground.features;
    let elsewhere = (0..features.len()).filter(|index| !features[*index].holds(unit.place()));
    let mut places: Vec<_> = elsewhere.map(|index| (features[index].outline.range_from(unit.place()), index)).collect();
    places.sort();
    let matters = |rank, range: Range, index| {
        (rank < NEAREST_PLACES && range.is_within(unit.drill.pace))
            || battle.is_objective(index)
            || goals(unit).any(|goal| goal == Object::Place(index))
    };
    let places = places.into_iter().enumerate().filter(|(rank, (range, index))| matters(*rank, *range, *index));
    let entry = |(range, index): (_, usize)| {
        let way = Heading::between(unit.place(), features[index].heart_from(unit.place()));
        json!({"name": features[index].name, "range": range, "way": way})
    };
    places.map(|(_, place)| entry(place)).collect()
}

fn unit_json(battle: &Battle, id: UnitId) -> Value {
    let unit = &battle.units[id];
    let block = battle.units[id].block();
    let (state, due) = match unit.state {
        State::Reserve(due) => ("reserve", due),
        State::Present => ("present", None),
        State::Destroyed => ("destroyed", None),
        State::Fled => ("fled", None),
    };
    let ground = battle.ground.at(unit.place());
    let name = |id: UnitId| &battle.units[id].tag.name;
    json!({
        "name": unit.tag.name,
        "side": unit.side(),
        "troops": unit.troops.name,
        "quality": unit.quality.name,
        "is_seconds": unit.is_seconds,
        "arm": unit.tag.arm,
        "state": state,
        "due": due,
        "strength": unit.strength,
        "started": unit.started,
        "formation": unit.formation(),
        "x": unit.place().x,
        "y": unit.place().y,
        "facing": unit.pose.heading,
        "frontage": block.frontage,
        "depth": block.depth,
        "ground": ground.map(|feature| json!({"name": feature.name, "side": null, "kind": feature.kind})),
        "lies": Heading::between(battle.ground.middle(), unit.place()).map(compass),
        "with": unit.escort.map(name),
        "foes": battle.foes(id).map(name).collect::<Vec<_>>(),
        "is_rallying": battle.is_rallying(id) && battle.outcome.is_none(),
    })
}

/// As the header that carries each into another battle. Those who fled have come back by then.
fn survivors(battle: &Battle) -> Vec<String> {
    let units = battle.units.iter().filter(|unit| !unit.is_general());
    units
        .map(|unit| {
            format!("Survivors: {} {} of {}", unit.tag.name, unit.strength, unit.started.max(unit.troops.strength))
        })
        .collect()
}

pub fn fields(battle: &Battle) -> Map<String, Value> {
    let units = (0..battle.units.len()).map(|id| (battle.units[id].tag.name.clone(), unit_json(battle, id)));
    let losses = |unit: &Unit| {
        let fled = unit.strength - unit.remaining();
        json!({"unit": unit.tag.name, "started": unit.started, "fallen": unit.started - unit.strength, "fled": fled})
    };
    let objective = |it: &Objective| json!({"name": battle.ground.features[it.place].name, "points": it.points, "holder": it.holder});
    let fighting = |side| battle.units.iter().filter(move |unit| unit.side() == side && !unit.is_general());
    let fields = [
        ("turn", json!(battle.turn)),
        ("last_turn", json!(battle.last_turn)),
        ("holder", json!(battle.objectives.first().and_then(|objective| objective.holder))),
        ("objectives", battle.objectives.iter().map(objective).collect()),
        ("units", units.collect::<Map<_, _>>().into()),
        ("losses", json!(ByColour::new(|side| fighting(side).map(losses).collect::<Vec<_>>()))),
        ("survivors", json!(survivors(battle))),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
