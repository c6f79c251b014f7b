//! Who gives orders: one commander to a side, or two.

use serde::{Deserialize, Serialize};

use crate::rules::seat::{ByColour, Colour};
use crate::rules::{Seat, SeatName};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commander {
    pub side: Colour,
    pub is_second: bool,
}

impl Commander {
    pub fn chief(side: Colour) -> Self {
        Self { side, is_second: false }
    }
}

/// The seats of a battle: the two chiefs, and then each second in command.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Commanders {
    pub has_second: ByColour<bool>,
}

impl Commanders {
    pub fn seat_names(self) -> &'static [SeatName] {
        const WHITE: SeatName = SeatName::new("white", "white");
        const BLACK: SeatName = SeatName::new("black", "black");
        const WHITE_SECOND: SeatName = SeatName::new("white-second", "white");
        const BLACK_SECOND: SeatName = SeatName::new("black-second", "black");
        match (self.has_second.white, self.has_second.black) {
            (false, false) => Colour::SEATS,
            (true, false) => const { &[WHITE, BLACK, WHITE_SECOND] },
            (false, true) => const { &[WHITE, BLACK, BLACK_SECOND] },
            (true, true) => const { &[WHITE, BLACK, WHITE_SECOND, BLACK_SECOND] },
        }
    }

    /// In the order of their seats.
    pub fn all(self) -> impl Iterator<Item = Commander> {
        let seconds = Colour::BOTH.into_iter().filter(move |side| self.has_second[*side]);
        Colour::BOTH.map(Commander::chief).into_iter().chain(seconds.map(|side| Commander { side, is_second: true }))
    }

    pub fn at(self, seat: Seat) -> Commander {
        self.all().nth(seat.0.into()).unwrap_or(Commander::chief(Colour::Black))
    }

    pub fn seat(self, commander: Commander) -> Seat {
        Seat(self.all().take_while(|other| *other != commander).count() as u8)
    }
}
