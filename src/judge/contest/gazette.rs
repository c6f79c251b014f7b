//! The letters about ladders and tournaments. They carry no code, for people pass them on.

use serde::Serialize;

use super::{CompetitionChanges, Ladder, Standings, Tournament};
use crate::judge::correspondent::DAY;
use crate::judge::{Context, Effects, Notice, Storage, Topic};
use crate::notation::{Address, GameId};

/// How many rungs a letter shows of one ladder, and of each of several. The reader's own is added.
const MOST_RUNGS: [usize; 2] = [100, 10];
const LONGEST_LIST: usize = 50;

#[derive(Serialize)]
#[serde(tag = "what", rename_all = "snake_case")]
pub enum CompetitionNotice {
    /// The only one with a pass: it asks for a command again, in a reply.
    Confirm {
        command: String,
        sheet: Sheet,
    },
    Ladders {
        asked: Option<&'static str>,
        ladders: Vec<Extract>,
    },
    Tournaments {
        sheets: Vec<Sheet>,
    },
    Tournament {
        occasion: Occasion,
        sheet: Sheet,
    },
}

/// A bulletin that is yet to be written.
#[derive(Clone)]
pub(super) enum Subject {
    Ladders(Option<&'static str>),
    Tournaments,
    Tournament(GameId, Occasion),
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Asked,
    Opened,
    Entered,
    Withdrawn,
    Begun,
    Finished,
    Cancelled,
    /// Its entries closed, and it could not begin.
    Lapsed,
}

/// The top of a ladder, and the reader's rung.
#[derive(Serialize)]
pub struct Extract {
    #[serde(flatten)]
    ladder: Ladder,
    players: usize,
    /// An index of the rungs.
    mine: Option<usize>,
}

/// A tournament, for one reader.
#[derive(Serialize)]
pub struct Sheet {
    #[serde(flatten)]
    standings: Standings,
    is_private: bool,
    is_organiser: bool,
    has_entered: bool,
    days_left: Option<u64>,
}

impl Sheet {
    pub(super) fn of(tournament: &Tournament, reader: &Address, now: u64) -> Self {
        Self {
            standings: Standings::of(tournament, Some(reader)),
            is_private: tournament.is_private,
            is_organiser: tournament.organiser.is(reader),
            has_entered: tournament.has_entered(reader),
            days_left: tournament.closes().map(|closes| closes.saturating_sub(now) / DAY),
        }
    }
}

impl Extract {
    fn of(mut ladder: Ladder, most: usize, reader: &str) -> Self {
        let players = ladder.rungs.len();
        let rungs = std::mem::take(&mut ladder.rungs).into_iter().enumerate();
        ladder.rungs = rungs.filter(|(at, rung)| *at < most || rung.mailbox == reader).map(|(_, rung)| rung).collect();
        Self { mine: ladder.rungs.iter().position(|rung| rung.mailbox == reader), ladder, players }
    }
}

impl CompetitionChanges {
    pub(super) fn tell(&mut self, to: &Address, topic: Subject) {
        self.owed.push((to.clone(), topic));
    }

    pub(super) fn tell_all(&mut self, tournament: &Tournament, topic: &Subject) {
        tournament.readers().for_each(|reader| self.tell(reader, topic.clone()));
    }
}

impl Context<'_> {
    pub(super) fn publish<C: Storage>(&self, decision: &mut Effects, cabinet: &C) -> Result<(), C::Error> {
        for (to, topic) in std::mem::take(&mut decision.contests.owed) {
            if !decision.has_stopped(&to, cabinet)?
                && let Some(bulletin) = self.bulletin(&decision.contests, &to, topic, cabinet)?
            {
                decision.notices.push(Notice::ToReader { to, matter: Topic::Contest(bulletin.into()) });
            }
        }
        Ok(())
    }

    fn bulletin<C: Storage>(
        &self,
        contests: &CompetitionChanges,
        to: &Address,
        topic: Subject,
        cabinet: &C,
    ) -> Result<Option<CompetitionNotice>, C::Error> {
        Ok(match topic {
            Subject::Ladders(asked) => {
                let mut cards = cabinet.cards()?;
                cards.extend(contests.cards.clone());
                let mut ladders = Ladder::all(&cards, self.now);
                ladders.retain(|ladder| asked.is_none_or(|rules| rules == ladder.rules));
                let most = MOST_RUNGS[usize::from(ladders.len() > 1)];
                let ladders = ladders.into_iter().map(|ladder| Extract::of(ladder, most, &to.mailbox())).collect();
                Some(CompetitionNotice::Ladders { asked, ladders })
            }
            Subject::Tournaments => {
                let mut all = contests.all_tournaments(cabinet)?;
                // A closed club does not advertise to strangers.
                all.retain(|it| it.concerns(to) || (!it.is_private && !it.is_finished() && self.policy.may_open(to)));
                all.sort_by_key(|it| (it.is_finished(), !it.concerns(to), it.closes().is_none()));
                let sheets = all.iter().take(LONGEST_LIST).map(|it| Sheet::of(it, to, self.now)).collect();
                Some(CompetitionNotice::Tournaments { sheets })
            }
            Subject::Tournament(id, occasion) => contests.tournament(&id, cabinet)?.map(|tournament| {
                CompetitionNotice::Tournament { occasion, sheet: Sheet::of(&tournament, to, self.now) }
            }),
        })
    }
}
