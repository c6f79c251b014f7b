//! The facts that a letter shows of the position, and the fields of the JSON.

use serde_json::{Map, Value, json};

use super::position::{RangeBands, Stage};
use super::unit::Unit;
use super::{diagram, picture};
use crate::rules::View;
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};

pub fn view(game: &RangeBands, viewer: Option<Colour>) -> View {
    let unit = |unit: &Unit| {
        let target = unit.target.map(|target| &game.units[target]).filter(|target| target.strength() > 0);
        json!({
            "tag": unit.tag,
            "troops": unit.troops.name,
            "weapon": unit.weapon.name,
            "reach": unit.weapon.reach(),
            "figures": unit.strength(),
            "started": unit.started,
            "full": unit.full,
            "close_order": unit.close_order,
            "leader": unit.leader,
            "pinned": unit.pinned,
            "inside": unit.inside && !game.ground.works.is_empty(),
            "toll": unit.toll,
            "escaped": unit.escaped,
            "orders": unit.stance.to_string(),
            "target": target.map(|target| &target.tag.name),
            "band": unit.band,
            "zones": zones(unit),
        })
    };
    let force = |side| game.units.iter().filter(|unit| unit.side() == side).map(unit).collect::<Vec<_>>();
    let facts = json!({
        "over": matches!(game.stage, Stage::Over(_)),
        "turn": game.turn,
        "last_turn": game.last_turn,
        "defender": game.defender,
        "attacker": !game.defender,
        "deployed": game.deployed,
        "unasked_until": game.unasked_until,
        "ground": game.ground,
        "cards": game.cards,
        "house_tables": game.house_tables,
        "forces": ByColour::new(force),
        "shift": viewer.and_then(|side| game.open_shifts(side).next()).map(|shift| {
            json!({"unit": game.units[shift.unit].tag.name.to_ascii_lowercase(), "from": shift.from, "to": shift.to})
        }),
    });
    let sketch = Sketch::with_interludes(game, move |game| picture::draw(game, viewer), picture::interludes);
    View { diagram: diagram::draw(game, viewer), sketch, facts }
}

pub fn fields(game: &RangeBands) -> Map<String, Value> {
    let placing = |unit: &Unit| {
        let placing = json!({
            "band": unit.band,
            "zones": zones(unit),
            "pinned": unit.pinned,
            "inside": unit.inside,
            "orders": unit.stance.to_string(),
        });
        (unit.tag.name.clone(), placing)
    };
    let toll = |unit: &Unit| {
        json!({
            "side": unit.side(),
            "unit": unit.tag.name,
            "started": unit.started,
            "dead": unit.toll.dead,
            "wounded": unit.toll.wounded,
            "fled": unit.toll.fled,
            "left": unit.strength() + unit.escaped,
            "leader": unit.leader,
            "escaped": unit.escaped > 0,
        })
    };
    let on_field = game.units.iter().filter(|unit| unit.strength() > 0 && game.deployed[unit.side()]);
    Map::from_iter([
        ("turn".to_owned(), json!(game.turn)),
        ("units".to_owned(), on_field.map(placing).collect::<Map<_, _>>().into()),
        ("losses".to_owned(), game.units.iter().map(toll).collect()),
    ])
}

fn zones(unit: &Unit) -> Map<String, Value> {
    unit.figures.zones().map(|zone| (zone.to_string(), json!(unit.figures[zone]))).collect()
}
