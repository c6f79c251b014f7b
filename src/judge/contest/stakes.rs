//! What hangs on one game, and counting it when it ends.

use serde::{Deserialize, Serialize};

use super::CompetitionChanges;
use super::gazette::{Occasion, Subject};
use super::rating::Score;
use crate::judge::{Context, Effects, Game, Notice, Storage, Topic};
use crate::notation::{Address, GameId};
use crate::record::Ledger;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::judge) struct Stakes {
    /// By the challenge.
    unrated: Option<Unrated>,
    pub(super) tournament: Option<GameId>,
    /// Written with the result, which is what makes a game count once.
    reckoning: Option<Reckoning>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Unrated {
    Asked,
    OwnTerms,
    Free,
    Partners,
    OneMailbox,
    AgainstTheJudge,
    /// Under 0.1.0, which did not keep who had begun.
    Replaced,
    /// Told to a substitute; the game is rated for the player who began it.
    Substitute,
    Void,
    Unplayed,
    BothForfeited,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Reckoning {
    Rated { changes: [Change; 2], is_public: bool },
    Unrated(Unrated),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Change {
    before: i32,
    after: i32,
    deviation: i32,
}

/// The stakes, as one player is told them.
#[derive(Serialize)]
struct Told<'a> {
    tournament: Option<&'a GameId>,
    unrated: Option<Unrated>,
    change: Option<Change>,
}

impl Stakes {
    pub fn new(is_unrated: bool, has_own_terms: bool) -> Self {
        let unrated = is_unrated.then_some(Unrated::Asked).or(has_own_terms.then_some(Unrated::OwnTerms));
        Self { unrated, ..Self::default() }
    }

    pub fn is_in_a_tournament(&self) -> bool {
        self.tournament.is_some()
    }

    pub fn of_rematch(&self) -> Self {
        Self { unrated: self.unrated, ..Self::default() }
    }
}

impl Game {
    pub fn stakes(&self, player: usize) -> impl Serialize {
        let stakes = &self.private.stakes;
        let (unrated, change) = match &stakes.reckoning {
            Some(Reckoning::Rated { changes, .. }) => (None, changes.get(player).copied()),
            Some(Reckoning::Unrated(why)) => (Some(*why), None),
            None => (self.why_unrated(), None),
        };
        let (unrated, change) = match self.ledger.replaced().contains(&player) {
            true => (unrated.or(Some(Unrated::Substitute)), None),
            false => (unrated, change),
        };
        Told { tournament: stakes.tournament.as_ref(), unrated, change }
    }

    /// The address and the name of whoever had this place when the game began.
    fn first_holder(&self, player: usize) -> (&Address, Option<&str>) {
        match self.private.former.iter().find(|former| former.player == player) {
            Some(former) => (&former.address, former.name.as_deref()),
            None => (self.address(player), self.ledger.name(player)),
        }
    }

    fn why_unrated(&self) -> Option<Unrated> {
        let ledger = &self.ledger;
        let was_played = ledger.has_begun() && (ledger.state().has_every_side_moved() || ledger.adjudged().is_some());
        match self.private.stakes.unrated {
            _ if ledger.state().rules().is_free() => Some(Unrated::Free),
            Some(why) => Some(why),
            None if self.is_against_the_judge() => Some(Unrated::AgainstTheJudge),
            None if self.players().len() > 2 => Some(Unrated::Partners),
            None if self.first_holder(0).0.same_mailbox(self.first_holder(1).0) => Some(Unrated::OneMailbox),
            None if ledger.replaced().len() > self.private.former.len() => Some(Unrated::Replaced),
            None if ledger.state().is_void() => Some(Unrated::Void),
            None if !ledger.is_finished() => None,
            None if !was_played => Some(Unrated::Unplayed),
            None => (scores(ledger) == [Score::Loss; 2]).then_some(Unrated::BothForfeited),
        }
    }
}

/// For a finished game of two. One that never began is lost by whoever kept it from beginning.
fn scores(ledger: &Ledger) -> [Score; 2] {
    let table = ledger.state();
    [0, 1].map(|player| match ledger.seat_of(player).zip(table.outcome()) {
        _ if ledger.forfeited_by().contains(&player) || table.is_void() => Score::Loss,
        Some((seat, outcome)) => match outcome.winner {
            Some(winner) if *winner == *table.side(seat) => Score::Win,
            Some(_) => Score::Loss,
            None => Score::Draw,
        },
        None if ledger.adjudged().is_some() || ledger.declined_by() == Some(player) => Score::Loss,
        None => Score::Win,
    })
}

impl Context<'_> {
    /// For a finished game, whenever it is changed.
    pub(super) fn count<C: Storage>(&self, decision: &mut Effects, index: usize, cabinet: &C) -> Result<(), C::Error> {
        if decision.games[index].game.private.stakes.reckoning.is_some() {
            return decision.contests.respect_privacy(&mut decision.games[index].game, cabinet);
        }
        decision.apply_standing_consents(index, cabinet)?;
        let (game, contests) = (&mut decision.games[index].game, &mut decision.contests);
        game.private.ended = Some(self.now);
        game.private.stakes.reckoning = Some(match game.why_unrated() {
            Some(why) => Reckoning::Unrated(why),
            None => contests.rate(game, self.now, cabinet)?,
        });

        let Some(id) = &game.private.stakes.tournament else { return Ok(()) };
        let Some(mut tournament) = contests.tournament(id, cabinet)? else { return Ok(()) };
        let mut scores = scores(&game.ledger);
        // In a tournament nobody scores by a substitute.
        game.ledger.replaced().iter().for_each(|player| scores[*player] = Score::Loss);
        tournament.pairing_of(game.id()).into_iter().for_each(|pairing| pairing.scores = Some(scores));
        if tournament.is_finished() {
            contests.tell_all(&tournament, &Subject::Tournament(tournament.id.clone(), Occasion::Finished));
        }
        contests.keep(tournament);
        // An entrant is owed the news even if he has not answered his invitation.
        let has_begun = game.ledger.has_begun();
        for player in game.players().filter(|_| !has_begun) {
            if !decision.tells(index, player) {
                decision.notices.push(Notice::ToPlayer { game: index, player, matter: Topic::Declined });
            }
        }
        Ok(())
    }
}

impl CompetitionChanges {
    fn rate<C: Storage>(&mut self, game: &Game, now: u64, cabinet: &C) -> Result<Reckoning, C::Error> {
        let (rules, is_public) = (&game.ledger.opening().rules, !game.private.is_private);
        let mut strengths = Vec::new();
        for player in game.players() {
            let place = self.card(game.first_holder(player).0, cabinet)?.0.entry(rules.clone()).or_default();
            strengths.push(place.rating.as_week_began(now));
        }
        let mut changes = [Change::default(); 2];
        for (player, score) in scores(&game.ledger).into_iter().enumerate() {
            let place = self.card(game.first_holder(player).0, cabinet)?.0.entry(rules.clone()).or_default();
            let before = place.rating.at(now);
            place.rating.add(strengths[1 - player], score, now);
            let after = place.rating.at(now);
            let [before, after, deviation] = [before.rating, after.rating, after.deviation].map(|it| it.round() as i32);
            changes[player] = Change { before, after, deviation };
            *match score {
                Score::Win => &mut place.won,
                Score::Draw => &mut place.drawn,
                Score::Loss => &mut place.lost,
            } += 1;
            if is_public {
                place.needs_consent |= place.public_games == 0;
                place.public_games += 1;
                place.name = game.first_holder(player).1.map(str::to_owned).or(place.name.take());
            }
        }
        // Nothing is kept of somebody who has been forgotten since he began.
        for gone in game.players().map(|player| game.first_holder(player).0).filter(|it| it.is_nobody()) {
            self.cards.remove(&gone.mailbox());
        }
        Ok(Reckoning::Rated { changes, is_public })
    }

    /// A game may be made private after it has put its players' names on a ladder.
    fn respect_privacy<C: Storage>(&mut self, game: &mut Game, cabinet: &C) -> Result<(), C::Error> {
        if let Some(Reckoning::Rated { is_public, .. }) = &mut game.private.stakes.reckoning
            && game.private.is_private
            && std::mem::take(is_public)
        {
            for player in game.players() {
                let card = self.card(game.first_holder(player).0, cabinet)?;
                if let Some(place) = card.0.get_mut(&game.ledger.opening().rules) {
                    place.public_games = place.public_games.saturating_sub(1);
                }
            }
        }
        Ok(())
    }
}
