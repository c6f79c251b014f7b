//! Free games, in which people make the rulings: Free Kriegspiel under an umpire, and a plain dice table.
//!
//! The judge is only the clerk. It carries the post, keeps the secrets and throws the dice.

mod act;
mod affair;
mod cast;
mod check;
mod expression;
mod muster;
mod passage;
mod play;
mod reading;
mod roster;
mod spelling;
mod stakes;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::act::{Act, Cover};
pub use self::affair::FreeGame;
use self::cast::Cast;
pub use self::cast::{ALL, UMPIRE, may_be_seat};
pub use self::check::MOST_ROLLS;
pub use self::muster::Lineup;
pub use self::passage::{Passage, PassageKind};
pub use self::reading::{Reader, WrittenAct, is_courtesy, is_roll, is_sign_off, mentions_a_roll};
use crate::dice::Dice;
use crate::notation::{Header, InputError, Reading};
use crate::reason::{Reason, reason};
use crate::rules::picture::{Picture, Sketch};
use crate::rules::search::Effort;
use crate::rules::{
    Advisor, Conduct, Deed, Diagram, HeaderError, Loss, Recorded, Reporter, RollCallEntry, Rules, Seat, SeatName, Turn,
    View, headers,
};

/// The table that is built in.
const WOUNDS: &str = "wounds";
const LONGEST_TITLE: usize = 60;

#[derive(Clone, Serialize, Deserialize)]
pub struct Free<const HAS_UMPIRE: bool>(FreeGame);

pub type Umpired = Free<true>;
pub type DiceTable = Free<false>;

impl Passage {
    /// As the record has them.
    pub fn rulings(passages: &[Self]) -> Vec<String> {
        passages.iter().filter_map(Recorded::ruling).collect()
    }
}

impl<const HAS_UMPIRE: bool> Rules for Free<HAS_UMPIRE> {
    const NAME: &'static str = if HAS_UMPIRE { "umpired" } else { "dice-table" };
    const NICKNAME: Option<&'static str> = Some(if HAS_UMPIRE { UMPIRE } else { "dice" });
    const VERSION: u32 = 1;
    const MANUAL: &'static str = if HAS_UMPIRE {
        include_str!("../../docs/rules/umpired.md")
    } else {
        include_str!("../../docs/rules/dice-table.md")
    };
    const CONDUCT: Conduct = if HAS_UMPIRE { Conduct::Umpire } else { Conduct::Players };
    const HEADERS: &'static [&'static str] = if HAS_UMPIRE { &["Title", "Side"] } else { &["Title", "Players"] };
    const SAMPLE_OPTIONS: &'static [&'static str] = &[""];

    type Order = Act;
    type Legal = check::CheckedAct;
    type Event = Passage;

    /// Only as the record spells it. Mail is read whole, by a [`Reader`].
    fn read(text: &str) -> Reading<Act> {
        Act::parse(text).map_or(Reading::Prose, Reading::Order)
    }

    fn terms(options: &str, _given: &[Header]) -> Result<Vec<Header>, InputError> {
        if options.is_empty() {
            Ok(Vec::new())
        } else {
            Err(InputError::of(options, reason!("free.no_options", at = options)))
        }
    }

    fn set_up(headers: &[Header]) -> Result<Self, HeaderError> {
        let mut title = None;
        headers::take_each(headers, &["Side"], |Header { key, value }| {
            match (key == "Title").then(|| cast::unquoted(value)) {
                Some(text) if text.chars().count() > LONGEST_TITLE || text.contains(['@', '\n']) => {
                    return Err(InputError::of(value, reason!("free.unfit_title", most = LONGEST_TITLE)));
                }
                text => title = text.filter(|text| !text.is_empty()).or(title.take()),
            }
            Ok(())
        })?;
        let cast = if HAS_UMPIRE { Cast::with_an_umpire(headers) } else { Cast::at_a_table(headers) }?;
        Ok(Self(FreeGame::new(title, cast)))
    }

    fn seats(&self) -> &[SeatName] {
        self.0.cast.seats()
    }

    fn affair(&self) -> Option<&FreeGame> {
        Some(&self.0)
    }

    fn affair_mut(&mut self) -> Option<&mut FreeGame> {
        Some(&mut self.0)
    }

    fn turn(&self) -> Turn {
        self.0.whose_turn()
    }

    fn check(&self, seat: Seat, act: &Act) -> Result<check::CheckedAct, Reason> {
        self.0.check(seat, act, &[])
    }

    fn apply(&mut self, deed: check::CheckedAct, dice: &mut dyn Dice, passages: &mut Vec<Passage>) {
        self.0.apply(deed, dice, passages);
    }

    // There is no list of what may be written, and no built-in player to write it.
    fn legal(&self, _seat: Seat) -> Vec<Act> {
        Vec::new()
    }

    // The map is the players' own, so there is nothing to draw or to count.
    fn view(&self, _viewer: Option<Seat>) -> View {
        let sketch = Sketch::of(&(), |()| Picture { height: 0.0, marks: Vec::new() });
        View { diagram: Diagram::default(), sketch, facts: self.0.outline() }
    }

    fn fields(&self) -> Map<String, Value> {
        let affair = &self.0;
        let mut fields = Map::from_iter([("rolls".to_owned(), affair.open.rolls.into())]);
        if HAS_UMPIRE {
            fields.insert("turn".to_owned(), affair.turn.into());
            fields.insert("secret_rolls".to_owned(), affair.screened.tray.rolls.into());
            fields.insert("units".to_owned(), serde_json::json!(affair.accounts()));
        }
        fields
    }
}

impl<const HAS_UMPIRE: bool> Advisor for Free<HAS_UMPIRE> {
    fn example(&self, _seat: Seat) -> Option<Act> {
        None
    }

    fn advise(&self, _seat: Seat, _whim: &mut dyn Dice) -> Option<Act> {
        None
    }

    fn search(&self, _seat: Seat, _effort: Effort, _whim: &mut dyn Dice) -> Option<Act> {
        None
    }
}

impl<const HAS_UMPIRE: bool> Reporter for Free<HAS_UMPIRE> {
    fn losses(&self) -> Vec<Loss> {
        Vec::new()
    }

    fn roll_call(&self) -> Vec<RollCallEntry> {
        Vec::new()
    }

    fn deeds(_passage: &Passage) -> Vec<Deed> {
        Vec::new()
    }
}
