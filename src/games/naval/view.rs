//! The facts that a letter shows of the position, with ranges and bearings, and the fields of the JSON.

use serde_json::{Map, Value, json};

use super::class::Weapon;
use super::gunnery::{Hindrance, Sight};
use super::movement::{Mishap, Movement};
use super::position::{Naval, Stage};
use super::sea::Sea;
use super::ship::{Ship, ShipId, State};
use super::{diagram, picture};
use crate::rules::View;
use crate::rules::geometry::Inches;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};

/// Nothing is hidden, but the ranges are the viewer's own; the public gets those of the side to act.
pub fn view(game: &Naval, viewer: Option<Colour>) -> View {
    let sea = &game.sea;
    let acting = if let Stage::Acting { side, .. } = game.stage { Some(side) } else { None };
    let measuring_side = acting.map(|acting| viewer.unwrap_or(acting));
    let entry = |(id, letter): (ShipId, char)| {
        let mut entry = ship_json(sea, &sea[id]);
        entry["letter"] = json!(letter);
        entry["sinks_at"] = json!(sea[id].class.sinks_at);
        entry["blind_run"] = json!(sea[id].blind_run());
        entry
    };
    let lookout = |(id, ship): (ShipId, &Ship)| {
        let targets: Vec<_> = sea.fleet(!ship.side).map(|(enemy, _)| target(sea, id, enemy)).collect();
        json!({"name": ship.name, "targets": targets, "danger": danger(sea, id)})
    };
    let ready = |(_, ship): (ShipId, &Ship)| json!({"name": ship.name, "speed": ship.longest_move()});
    let areas = sea.areas.iter().map(|area| json!({"ground": area.ground, "corners": area.outline.corners()}));
    let facts = json!({
        "sea": {"width": sea.corner.x, "depth": sea.corner.y, "square": diagram::square(sea)},
        "turn": game.turn,
        "last_turn": game.last_turn,
        "first": if let Stage::NotStarted { first } = game.stage { first } else { None },
        "is_over": matches!(game.stage, Stage::Over(_)),
        "ships": diagram::letters(sea).into_iter().enumerate().map(entry).collect::<Vec<_>>(),
        "areas": areas.collect::<Vec<_>>(),
        "value": ByColour::new(|side| sea.value(side)),
        "preference": game.preference,
        "lookouts": measuring_side.iter().flat_map(|side| sea.fleet(*side)).map(lookout).collect::<Vec<_>>(),
        "ready": measuring_side.iter().flat_map(|side| sea.ready(*side)).map(ready).collect::<Vec<_>>(),
    });
    View { diagram: diagram::draw(sea), sketch: Sketch::of(game, picture::draw), facts }
}

fn target(sea: &Sea, id: ShipId, enemy: ShipId) -> Value {
    let ship = &sea[id];
    let sight = Sight::new(sea, id, ship.pose, enemy);
    let (tube, turrets): (Vec<_>, Vec<_>) = ship.weapons().partition(|weapon| *weapon == Weapon::Tube);
    // Turret A stands for any gun, whether or not she still has it.
    let hindrance = match sight.needs(Weapon::A) {
        Err(Hindrance::Beyond(_)) => "range",
        Err(Hindrance::Land | Hindrance::Ship(_)) => "screen",
        _ => "arc",
    };
    json!({
        "name": sea[enemy].name,
        "range": sight.range,
        "bearing": ship.pose.place.bearing_to(sea[enemy].pose.place),
        "quarters": sight.quarters(),
        "guns": sight.bearing(&turrets).ok().map(|(turrets, needs)| json!({"turrets": turrets, "needs": needs})),
        "torpedo": sight.bearing(&tube).ok().map(|(_, needs)| needs),
        "hindrance": hindrance,
    })
}

/// What she would meet by going straight on at full speed, and the longest move that is clear of it.
fn danger(sea: &Sea, id: ShipId) -> Option<Value> {
    let mut movement = Movement::new(sea, id);
    movement.advance(sea, sea[id].longest_move());
    Some(match movement.mishap? {
        Mishap::Rams(others) => {
            json!({"what": "ship", "name": sea[*others.first()?].name, "clear": movement.sailed - Inches::HAIR})
        }
        Mishap::Strikes(ground) => json!({"what": ground, "clear": movement.sailed}),
        Mishap::Leaves => json!({"what": "edge", "clear": movement.sailed}),
    })
}

fn ship_json(sea: &Sea, ship: &Ship) -> Value {
    let fouled = if let State::Fouled(others) = &ship.state { &others[..] } else { &[] };
    json!({
        "name": ship.name,
        "side": ship.side,
        "class": ship.class.name,
        "x": ship.pose.place.x,
        "y": ship.pose.place.y,
        "heading": ship.pose.heading,
        "state": ship.state.name(),
        "fouling": fouled.iter().map(|other| &sea[*other].name).collect::<Vec<_>>(),
        "speed": ship.speed(),
        "last_speed": ship.last_speed,
        "weapons": ship.weapons().collect::<Vec<_>>(),
        "damage": ship.damage,
        "has_acted": ship.has_acted,
    })
}

pub fn fields(game: &Naval) -> Map<String, Value> {
    let ships = game.sea.ships.iter().map(|ship| (ship.name.to_string(), ship_json(&game.sea, ship)));
    let fields = [
        ("turn", json!(game.turn)),
        ("last_turn", json!(game.last_turn)),
        ("value", json!(ByColour::new(|side| game.sea.value(side)))),
        ("repair", json!(game.preference)),
        ("ships", ships.collect::<Map<_, _>>().into()),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
