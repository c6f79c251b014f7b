//! What hangs on one game, and counting it when it ends.

use serde::{Deserialize, Serialize};

use super::Contests;
use super::gazette::{Occasion, Topic};
use super::rating::Score;
use crate::judge::{Cabinet, Decision, Desk, Game, Matter, Notice};
use crate::notation::GameId;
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
    Replaced,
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

    pub fn of_rematch(&self) -> Self {
        Self { unrated: self.unrated, ..Self::default() }
    }
}

impl Game {
    pub fn stakes(&self, player: usize) -> impl Serialize {
        let stakes = &self.dossier.stakes;
        let (unrated, change) = match &stakes.reckoning {
            Some(Reckoning::Rated { changes, .. }) => (None, changes.get(player).copied()),
            Some(Reckoning::Unrated(why)) => (Some(*why), None),
            None => (self.why_unrated(), None),
        };
        Told { tournament: stakes.tournament.as_ref(), unrated, change }
    }

    fn why_unrated(&self) -> Option<Unrated> {
        let ledger = &self.ledger;
        let was_played = ledger.has_begun() && (ledger.table().has_every_side_moved() || ledger.adjudged().is_some());
        match self.dossier.stakes.unrated {
            _ if ledger.table().rules().is_free() => Some(Unrated::Free),
            Some(why) => Some(why),
            None if self.is_against_the_judge() => Some(Unrated::AgainstTheJudge),
            None if self.players().len() > 2 => Some(Unrated::Partners),
            None if self.address(0).same_mailbox(self.address(1)) => Some(Unrated::OneMailbox),
            None if !ledger.replaced().is_empty() => Some(Unrated::Replaced),
            None if !ledger.is_finished() => None,
            None if !was_played => Some(Unrated::Unplayed),
            None => (scores(ledger) == [Score::Loss; 2]).then_some(Unrated::BothForfeited),
        }
    }
}

/// For a finished game of two. One that never began is lost by whoever kept it from beginning, and
/// nobody scores by a stand-in.
fn scores(ledger: &Ledger) -> [Score; 2] {
    let table = ledger.table();
    [0, 1].map(|player| match ledger.seat_of(player).zip(table.outcome()) {
        _ if ledger.forfeited_by().contains(&player) || ledger.replaced().contains(&player) => Score::Loss,
        Some((seat, outcome)) => match outcome.winner {
            Some(winner) if *winner == *table.side(seat) => Score::Win,
            Some(_) => Score::Loss,
            None => Score::Draw,
        },
        None if ledger.adjudged().is_some() || ledger.declined_by() == Some(player) => Score::Loss,
        None => Score::Win,
    })
}

impl Desk<'_> {
    /// For a finished game, whenever it is changed.
    pub(super) fn count<C: Cabinet>(&self, decision: &mut Decision, index: usize, cabinet: &C) -> Result<(), C::Error> {
        let (game, contests) = (&mut decision.games[index].game, &mut decision.contests);
        if game.dossier.stakes.reckoning.is_some() {
            return contests.respect_privacy(game, cabinet);
        }
        game.dossier.stakes.reckoning = Some(match game.why_unrated() {
            Some(why) => Reckoning::Unrated(why),
            None => contests.rate(game, self.now, cabinet)?,
        });

        let Some(id) = &game.dossier.stakes.tournament else { return Ok(()) };
        let Some(mut tournament) = contests.tournament(id, cabinet)? else { return Ok(()) };
        tournament.enter_result(game.id(), scores(&game.ledger));
        if tournament.is_finished() {
            contests.tell_all(&tournament, &Topic::Tournament(tournament.id.clone(), Occasion::Finished));
        }
        contests.keep(tournament);
        // An entrant is owed the news even if he has not answered his invitation.
        for player in game.players().filter(|_| !game.ledger.has_begun()) {
            let is_his = |notice: &Notice| matches!(notice, Notice::ToPlayer { game, player: to, .. } if (*game, *to) == (index, player));
            if !decision.notices.iter().any(is_his) {
                decision.notices.push(Notice::ToPlayer { game: index, player, matter: Matter::Declined });
            }
        }
        Ok(())
    }
}

impl Contests {
    fn rate<C: Cabinet>(&mut self, game: &Game, now: u64, cabinet: &C) -> Result<Reckoning, C::Error> {
        let (rules, is_public) = (&game.ledger.opening().rules, !game.dossier.is_private);
        let mut strengths = Vec::new();
        for player in game.players() {
            let place = self.card(game.address(player), cabinet)?.0.entry(rules.clone()).or_default();
            strengths.push(place.rating.as_week_began(now));
        }
        let mut changes = [Change::default(); 2];
        for (player, score) in scores(&game.ledger).into_iter().enumerate() {
            let place = self.card(game.address(player), cabinet)?.0.entry(rules.clone()).or_default();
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
                place.public_games += 1;
                place.name = game.ledger.name(player).map(str::to_owned).or(place.name.take());
            }
        }
        Ok(Reckoning::Rated { changes, is_public })
    }

    /// A game may be made private after it has put its players' names on a ladder.
    fn respect_privacy<C: Cabinet>(&mut self, game: &mut Game, cabinet: &C) -> Result<(), C::Error> {
        if let Some(Reckoning::Rated { is_public, .. }) = &mut game.dossier.stakes.reckoning
            && game.dossier.is_private
            && std::mem::take(is_public)
        {
            for player in game.players() {
                let card = self.card(game.address(player), cabinet)?;
                if let Some(place) = card.0.get_mut(&game.ledger.opening().rules) {
                    place.public_games = place.public_games.saturating_sub(1);
                }
            }
        }
        Ok(())
    }
}
