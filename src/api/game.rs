//! Setting up a game, listing and playing its orders, and playing a whole file.

use super::board::Board;
use super::error::Error;
use super::throw::Die;
use crate::engine::{GameState, JudgedGame, registry};
use crate::notation::text;
use crate::orders_file::{self, FileInputs, PlayedGame, Provenance, Runner};
use crate::rules::{Detail, Seat};

/// The name of every rule set. [`Game::new`] takes all but those with no board, `umpired` and `dice-table`.
///
/// ```
/// assert!(galloper::rule_sets().contains(&"naval"));
/// ```
pub fn rule_sets() -> Vec<&'static str> {
    registry::all().map(|rules| rules.name).collect()
}

/// Plays an orders file, or a record with any further orders below it, as `galloper adjudicate` does.
///
/// The dice come from `seed` if the file gives neither their faces nor a `Seed:`. No other file is read,
/// so `Include:` is refused.
///
/// ```
/// let game = galloper::adjudicate("Rules: battle\n\nwhite: resign\n", "any seed")?;
/// assert_eq!(game.outcome().unwrap().winner.as_deref(), Some("black"));
///
/// let error = galloper::adjudicate("Rules: battle\n\na1-a8\n", "any seed").unwrap_err();
/// assert!(matches!(error, galloper::Error::File { line: 3, .. }));
/// # Ok::<(), galloper::Error>(())
/// ```
pub fn adjudicate(file: &str, seed: &str) -> Result<Game, Error> {
    let refuse =
        |name: &str| (name.to_owned(), Err("the library reads no files; put its headers in this one".to_owned()));
    let inputs = FileInputs { fresh_seed: seed, include: &refuse, ..FileInputs::NOTHING };
    let played = orders_file::play_through(&text::clean(file), &inputs, Detail::Nothing);
    let mut runner = played.map_err(|error| Error::in_file(&error))?;
    runner.begin();
    Ok(Game(runner))
}

/// A game in progress. Its dice come from a seed, so a clone plays on with the same dice.
///
/// Seats are named as in an orders file: `white` and `black` in most games. Orders are written as a player would
/// write them.
#[derive(Clone)]
pub struct Game(Runner);

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// The winning side, or `None` for a draw.
    pub winner: Option<String>,
    /// One word, as the record's `Result:` has it, such as `resignation`.
    pub how: String,
}

impl Outcome {
    pub(super) fn of(state: &GameState) -> Option<Self> {
        let outcome = state.outcome()?;
        Some(Self { winner: outcome.winner.map(String::from), how: outcome.how.into() })
    }
}

impl Game {
    /// A game on a board. `options` are the rule set's own, such as a scenario, and may be empty. It has no clock.
    ///
    /// ```
    /// let game = galloper::Game::new("naval", "patrol", "any seed")?;
    /// assert_eq!(game.seats(), ["white", "black"]);
    /// assert!(galloper::Game::new("ludo", "", "any seed").is_err());
    /// # Ok::<(), galloper::Error>(())
    /// ```
    pub fn new(rules: &str, options: &str, seed: &str) -> Result<Self, Error> {
        let rules = registry::named(rules).map_err(Error::setup)?.require_judged().map_err(Error::no_board)?;
        let terms = rules.terms(options, &[]).map_err(|error| Error::setup(error.reason))?;
        let state = GameState::set_up(rules, &terms).map_err(|refused| Error::setup(refused.error.reason))?;
        let game = PlayedGame {
            title: Vec::new(),
            commanders: state.sides().into_iter().map(|side| (side.to_owned(), Vec::new())).collect(),
            headers: terms.into(),
            state,
            steps: Vec::new(),
            dice: Provenance::default(),
            adjudged: None,
        };
        let mut runner = Runner::new(game, Some(seed.to_owned()), seed, Detail::Nothing);
        runner.begin();
        Ok(Self(runner))
    }

    /// The name of its rule set.
    pub fn rules(&self) -> &'static str {
        self.state().rules().name
    }

    /// Every seat's name.
    pub fn seats(&self) -> Vec<&str> {
        self.state().seats().map(|seat| self.state().name(seat)).collect()
    }

    /// The seats whose orders are wanted: several in a turn of sealed orders, and none when the game is over.
    pub fn to_move(&self) -> Vec<&str> {
        self.state().waiting().iter().map(|seat| self.state().name(seat)).collect()
    }

    /// `None` while the game goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        Outcome::of(self.state())
    }

    /// The rule set's own fields of `galloper adjudicate --json`, as one JSON object. It hides nothing that has been played.
    ///
    /// ```
    /// let game = galloper::Game::new("battle", "", "any seed")?;
    /// assert!(game.position_json().starts_with(r#"{"pieces":{"#));
    /// # Ok::<(), galloper::Error>(())
    /// ```
    pub fn position_json(&self) -> String {
        serde_json::json!(self.state().json()).to_string()
    }

    /// Every legal order, or where they are past counting, a fair choice of them. It is empty out of turn.
    ///
    /// ```
    /// let game = galloper::Game::new("battle", "", "any seed")?;
    /// assert!(!game.legal_orders("white")?.is_empty());
    /// assert!(game.legal_orders("black")?.is_empty());
    /// # Ok::<(), galloper::Error>(())
    /// ```
    pub fn legal_orders(&self, seat: &str) -> Result<Vec<String>, Error> {
        Ok(self.judged()?.legal(self.seat(seat)?))
    }

    /// Plays one order, and gives the dice that it threw. A sealed order waits for the rest of its turn.
    /// `resign` and `draw` are orders too, even out of turn, though they are not listed among the legal ones.
    ///
    /// ```
    /// use galloper::{Error, Game};
    ///
    /// let mut game = Game::new("battle", "", "any seed")?;
    /// let Err(Error::Refused { nearest, .. }) = game.play("white", "a1-a8") else { unreachable!() };
    /// game.play("white", &nearest[0])?;
    /// # Ok::<(), Error>(())
    /// ```
    pub fn play(&mut self, seat: &str, order: &str) -> Result<Vec<Die>, Error> {
        self.judged()?;
        let seat = self.seat(seat)?;
        let dice = self.0.give(seat, text::clean(order).trim()).map_err(Error::refused)?;
        Ok(dice.into_iter().map(Die::of).collect())
    }

    /// The board as one seat may see it, or with `None` the public.
    ///
    /// ```
    /// let game = galloper::Game::new("battle", "", "any seed")?;
    /// assert!(game.board(Some("black"))?.ascii().contains("h g f e d c b a"));
    /// assert!(game.board(None)?.svg().contains("<svg"));
    /// assert!(game.board(None)?.png().starts_with(b"\x89PNG"));
    /// # Ok::<(), galloper::Error>(())
    /// ```
    pub fn board(&self, viewer: Option<&str>) -> Result<Board<'_>, Error> {
        let viewer = viewer.map(|name| self.seat(name)).transpose()?;
        let side = viewer.map(|seat| self.state().side(seat));
        Ok(Board::new(&self.0.game, self.judged()?.view(viewer), side))
    }

    fn state(&self) -> &GameState {
        &self.0.game.state
    }

    fn judged(&self) -> Result<&JudgedGame, Error> {
        self.state().require_judged().map_err(Error::no_board)
    }

    fn seat(&self, name: &str) -> Result<Seat, Error> {
        self.state().seat_named(name).ok_or_else(|| Error::UnknownSeat {
            name: name.to_owned(),
            seats: self.seats().into_iter().map(str::to_owned).collect(),
        })
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Game").field("rules", &self.rules()).field("to_move", &self.to_move()).finish_non_exhaustive()
    }
}
