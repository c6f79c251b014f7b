//! The ships' last moves and shots, kept for the picture. No rule looks at them.

use serde::{Deserialize, Serialize};

use super::event::Event;
use super::sea::Sea;
use super::ship::ShipId;
use crate::rules::geometry::{Heading, Point};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Wakes {
    /// The last run of each ship that is under way.
    pub runs: Vec<Wake>,
    /// Those of the last order.
    pub shots: Vec<Shot>,
}

/// It ends where she now lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wake {
    pub ship: ShipId,
    pub from: Point,
    /// Her heading at `from`.
    pub heading: Heading,
    /// Whether it came of the last order.
    pub is_fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub ship: ShipId,
    pub target: ShipId,
    pub has_hit: bool,
}

impl Wakes {
    /// `events` are all that came of one order.
    pub fn record(&mut self, sea: &Sea, events: &[Event]) {
        self.shots.clear();
        for wake in &mut self.runs {
            wake.is_fresh = false;
        }
        for event in events {
            match event {
                Event::Steamed(run) | Event::RanOn(run) => {
                    let Some(ship) = sea.named(&run.ship.name) else { continue };
                    let was = |heading: &Heading| run.turned.is_some_and(|hand| heading.turned(hand) == run.to.heading);
                    let heading = Heading::ALL.into_iter().find(was).unwrap_or(run.to.heading);
                    self.runs.retain(|wake| wake.ship != ship);
                    self.runs.push(Wake { ship, from: run.from, heading, is_fresh: true });
                }
                Event::Held { ship, .. } => self.runs.retain(|wake| sea[wake.ship].name != ship.name),
                Event::Fired(salvo) | Event::Torpedoed(salvo) => {
                    if let Some(ship) = sea.named(&salvo.ship.name)
                        && let Some(target) = sea.named(&salvo.target.name)
                    {
                        self.shots.push(Shot { ship, target, has_hit: salvo.hits > 0 });
                    }
                }
                _ => {}
            }
        }
    }
}
