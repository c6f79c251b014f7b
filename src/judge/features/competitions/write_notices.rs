//! Writing the notices about ladders and tournaments, once all the changes that they show have been made.

use std::mem;

use crate::judge::inputs::{Context, Storage};
use crate::judge::outputs::{
    CompetitionChanges, CompetitionNotice, CompetitionSubject, Effects, LadderExtract, Notice, TournamentView,
};
use crate::judge::state::{Ladder, Tournament};
use crate::notation::Address;

/// How many rungs a letter shows of one ladder, and of each of several. The reader's own is added.
const MOST_RUNGS_OF_ONE: usize = 100;
const MOST_RUNGS_OF_SEVERAL: usize = 10;
const LONGEST_LIST: usize = 50;

pub fn write_all<S: Storage>(context: &Context, effects: &mut Effects, storage: &S) -> Result<(), S::Error> {
    for (to, subject) in mem::take(&mut effects.competitions.queued) {
        if !effects.has_stopped(&to, storage)?
            && let Some(notice) = notice_about(subject, &to, context, &effects.competitions, storage)?
        {
            effects.notices.push(Notice::ToReader { to, topic: notice.into() });
        }
    }
    Ok(())
}

fn notice_about<S: Storage>(
    subject: CompetitionSubject,
    to: &Address,
    context: &Context,
    changes: &CompetitionChanges,
    storage: &S,
) -> Result<Option<CompetitionNotice>, S::Error> {
    let now = context.now;
    match subject {
        CompetitionSubject::Ladders(asked) => {
            let mut everybody = storage.ratings()?;
            everybody.extend(changes.ratings.clone());
            let mut ladders = Ladder::all(&everybody, now);
            ladders.retain(|ladder| asked.is_none_or(|rules| rules == ladder.rules));
            let most = if ladders.len() > 1 { MOST_RUNGS_OF_SEVERAL } else { MOST_RUNGS_OF_ONE };
            let ladders = ladders.into_iter().map(|ladder| LadderExtract::of(ladder, most, &to.mailbox())).collect();
            Ok(Some(CompetitionNotice::Ladders { asked, ladders }))
        }
        CompetitionSubject::Tournaments => {
            let mut all = changes.all_tournaments(storage)?;
            // A closed club does not advertise to strangers.
            let is_advertised = |one: &Tournament| !one.is_private && !one.is_finished() && context.policy.may_open(to);
            all.retain(|one| one.concerns(to) || is_advertised(one));
            all.sort_by_key(|one| (one.is_finished(), !one.concerns(to), one.closes().is_none()));
            let sheets = all.iter().take(LONGEST_LIST).map(|one| TournamentView::of(one, to, now)).collect();
            Ok(Some(CompetitionNotice::Tournaments { sheets }))
        }
        CompetitionSubject::Tournament(id, occasion) => {
            let Some(tournament) = changes.tournament(&id, storage)? else { return Ok(None) };
            Ok(Some(CompetitionNotice::Tournament { occasion, sheet: TournamentView::of(&tournament, to, now) }))
        }
    }
}
