//! The position as a picture with a roster, as a casualty return, and as JSON.

use serde_json::{Map, Value, json};

use super::ground::{BEFORE_WORKS, Band, OUTERMOST, Zone};
use super::unit::{Toll, Unit};
use super::{RangeBands, Stage, picture};
use crate::rules::picture::Sketch;
use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Cell, Diagram, Loss, View};

/// Units side by side in one zone; more take another line.
const ABREAST: usize = 2;
/// Columns for a letter and up to two digits, with a space.
const UNIT_WIDTH: usize = 4;
const ZONE_WIDTH: usize = ABREAST * UNIT_WIDTH;

pub fn view(game: &RangeBands, viewer: Option<Colour>) -> View {
    let unit = |unit: &Unit| {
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
            "target": unit.target.map(|target| &game.units[target]).filter(|target| target.strength() > 0).map(|target| &target.tag.name),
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
    View { diagram: diagram(game, viewer), sketch, facts }
}

/// The semicircle unrolled, and the same way up for both sides so that "left" means one thing.
fn diagram(game: &RangeBands, viewer: Option<Colour>) -> Diagram {
    let zones = &game.ground.zones;
    let mut diagram = Diagram::default();
    for zone in zones {
        diagram.columns.extend([String::new(), zone.to_string()]);
        diagram.columns.extend(std::iter::repeat_n(String::new(), ZONE_WIDTH / 2 - 1));
    }
    for band in (game.ground.innermost()..=OUTERMOST).rev() {
        let boxes: Vec<_> = zones.iter().map(|zone| lines_in(game, viewer, *zone, band)).collect();
        for depth in 0..boxes.iter().map(Vec::len).max().unwrap_or(0) {
            let label = if depth == 0 { band.to_string() } else { String::new() };
            diagram.rows.push((label, row(boxes.iter().map(|lines| lines.get(depth).cloned().unwrap_or_default()))));
        }
        if band == BEFORE_WORKS && !game.ground.works.is_empty() {
            let wall = |zone| if game.ground.works.contains(zone) { "=".repeat(ZONE_WIDTH - 1) } else { String::new() };
            diagram.rows.push((String::new(), row(zones.iter().map(wall))));
        }
    }
    diagram
}

fn lines_in(game: &RangeBands, viewer: Option<Colour>, zone: Zone, band: Band) -> Vec<String> {
    let is_shown = |unit: &&Unit| game.deployed[unit.side()] || viewer == Some(unit.side());
    let here = game.units.iter().filter(is_shown).filter(|unit| unit.band == band && unit.figures[zone] > 0);
    let mut marks: Vec<_> = here.map(|unit| format!("{}{}", unit.tag.letter, unit.figures[zone])).collect();
    match game.ground.is_rough(zone, band) {
        true => marks.push("^^^".to_owned()),
        false if marks.is_empty() => marks.push(".".to_owned()),
        false => {}
    }
    marks.chunks(ABREAST).map(|line| line.iter().map(|mark| format!("{mark:UNIT_WIDTH$}")).collect()).collect()
}

/// A cell and its badge are two columns of text.
fn row(zones: impl Iterator<Item = String>) -> Vec<Cell> {
    let text: Vec<char> =
        zones.flat_map(|zone| format!("| {zone:ZONE_WIDTH$}").chars().collect::<Vec<_>>()).chain(['|']).collect();
    text.chunks(2)
        .map(|pair| Cell { badge: pair.get(1).copied().filter(|badge| *badge != ' '), ..Cell::plain(pair[0]) })
        .collect()
}

pub fn losses(game: &RangeBands) -> Vec<Loss> {
    let row = |side: Colour, what: &str, count: fn(Toll) -> u8| {
        let tolls = game.units.iter().filter(|unit| unit.side() == side).map(|unit| u32::from(count(unit.toll)));
        Loss { side: side.name(), what: what.to_owned(), count: tolls.sum() }
    };
    let rows = |side| {
        [
            row(side, "dead", |toll| toll.dead),
            row(side, "wounded", |toll| toll.wounded),
            row(side, "fled", |toll| toll.fled),
        ]
    };
    Colour::BOTH.into_iter().flat_map(rows).collect()
}

pub fn fields(game: &RangeBands) -> Map<String, Value> {
    let post = |unit: &Unit| {
        let post = json!({
            "band": unit.band,
            "zones": zones(unit),
            "pinned": unit.pinned,
            "inside": unit.inside,
            "orders": unit.stance.to_string(),
        });
        (unit.tag.name.clone(), post)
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
        ("units".to_owned(), on_field.map(post).collect::<Map<_, _>>().into()),
        ("losses".to_owned(), game.units.iter().map(toll).collect()),
    ])
}

fn zones(unit: &Unit) -> Map<String, Value> {
    unit.figures.zones().map(|zone| (zone.to_string(), json!(unit.figures[zone]))).collect()
}
