//! The commands about ladders and tournaments, and opening a tournament's games.
//!
//! Nobody can name another in them, and none changes anything until its writer has proved his address.

use super::Tournament;
use super::gazette::{CompetitionNotice, Occasion, Sheet, Subject};
use super::tournament::{Pairing, Person, Stage};
use crate::engine::{GameState, RuleSet};
use crate::judge::challenge::{Endowment, Opened, Proposal};
use crate::judge::correspondent::DAY;
use crate::judge::porter::Porter;
use crate::judge::{ChangedGame, Context, Effects, Invitation, Notice, Storage, Topic};
use crate::notation::{Address, CompetitionCommand, Diagnostic, EntryAct, GameId, MailTexts, TournamentFormat};
use crate::reason::{Reason, reason};

const FEWEST: usize = 3;
const MOST: usize = 10;
/// How many tournaments one organiser may have taking entries.
const MOST_OPEN: usize = 3;
pub(super) const DAYS_FOR_ENTRIES: u64 = 14;

/// A tournament as a command would leave it, and what that would be.
type Change = Result<(Tournament, Occasion), Reason>;

impl<C: Storage> Porter<'_, C> {
    /// Heard after the rest of the mail, so that no order's fate depends on it when the mail is replayed.
    pub fn contest(
        &self,
        decision: &mut Effects,
        owner: &Address,
        contest: &CompetitionCommand,
    ) -> Result<(), C::Error> {
        let heard = match contest {
            CompetitionCommand::Ladder(_) if !self.is_member(owner)? => Err(reason!("contest.members_only")),
            CompetitionCommand::Ladder(name) => (name.as_deref().map(RuleSet::named).transpose())
                .map(|rules| decision.contests.tell(owner, Subject::Ladders(rules.map(|rules| rules.name)))),
            CompetitionCommand::Tournaments => {
                decision.contests.tell(owner, Subject::Tournaments);
                Ok(())
            }
            CompetitionCommand::Standings(id) => {
                self.standings(decision, owner, id.as_ref())?.map(|topic| decision.contests.tell(owner, topic))
            }
            // Any games that it opened went with the store.
            CompetitionCommand::Organise(_) | CompetitionCommand::Entry(..) if self.post.is_replay => {
                decision.is_apology = true;
                Err(reason!("tournament.lost"))
            }
            CompetitionCommand::Organise(programme) => {
                let change = self.organise(decision, owner, programme)?;
                self.make(decision, owner, contest, change)?
            }
            CompetitionCommand::Entry(act, id) => {
                let found = decision.contests.tournament(id, self.cabinet)?.filter(|it| !it.is_cancelled());
                let change = found.ok_or_else(|| unknown(id)).and_then(|found| self.amend(found, owner, *act));
                self.make(decision, owner, contest, change)?
            }
        };
        if let Err(reason) = heard {
            let line = contest.to_string();
            decision.postscript.understood.retain(|other| *other != line);
            let (slip, done) = (Diagnostic::at(&line, &line, reason), decision.postscript.understood.clone());
            decision.notices.push(Notice::ToSender(Topic::Refusal { slip, done, undone: Vec::new() }));
        }
        Ok(())
    }

    /// In a closed club: one who may open games, or has been a member's guest in one.
    fn is_member(&self, address: &Address) -> Result<bool, C::Error> {
        Ok(self.desk.policy.may_open(address) || !self.cabinet.games_of(address)?.is_empty())
    }

    /// With no ID: the tournament whose game he has answered, or else his latest, or else the list.
    fn standings(
        &self,
        decision: &Effects,
        owner: &Address,
        id: Option<&GameId>,
    ) -> Result<Result<Subject, Reason>, C::Error> {
        let answered = decision.games.first().and_then(|touched| touched.game.private.stakes.tournament.as_ref());
        let all = decision.contests.all_tournaments(self.cabinet)?;
        let is_member = self.is_member(owner)?;
        let is_his_to_see =
            |it: &&Tournament| (is_member && !it.is_private) || it.closes().is_some() || it.concerns(owner);
        let found = match id.or(answered) {
            Some(id) => all.iter().filter(is_his_to_see).find(|it| it.id == *id),
            None => all.iter().find(|it| it.concerns(owner)),
        };
        Ok(match (found, id) {
            (Some(found), _) => Ok(Subject::Tournament(found.id.clone(), Occasion::Asked)),
            (None, Some(id)) => Err(unknown(id)),
            (None, None) => Ok(Subject::Tournaments),
        })
    }

    fn organise(&self, decision: &Effects, owner: &Address, programme: &TournamentFormat) -> Result<Change, C::Error> {
        let (policy, now, places) = (self.desk.policy, self.desk.now, programme.places as usize);
        if !policy.may_open(owner) {
            return Ok(Err(reason!("tournament.not_an_opener", from = owner)));
        }
        if !(FEWEST..=MOST).contains(&places) {
            return Ok(Err(reason!("tournament.size", fewest = FEWEST, most = MOST)));
        }
        let games = places * (places - 1) / if programme.is_twice { 1 } else { 2 };
        if games > policy.open_challenges as usize {
            return Ok(Err(reason!("tournament.too_many_games", games, most = policy.open_challenges)));
        }
        let all = decision.contests.all_tournaments(self.cabinet)?;
        let open = all.iter().filter(|it| it.closes().is_some() && it.organiser.is(owner));
        let open: Vec<_> = open.map(|it| &it.id).collect();
        if open.len() >= MOST_OPEN {
            return Ok(Err(reason!("tournament.too_many_open", open)));
        }
        let id = fresh_id(decision, &[], self.cabinet)?;
        Ok(self.vet(programme, owner).map(|(rules, is_private)| {
            let tournament = Tournament {
                id,
                programme: TournamentFormat { rules: rules.name.to_owned(), ..programme.clone() },
                is_private,
                opened: now,
                organiser: self.person(owner),
                entrants: vec![self.person(owner)],
                stage: Stage::Entering { closes: now + DAYS_FOR_ENTRIES * DAY },
            };
            (tournament, Occasion::Opened)
        }))
    }

    /// Gives its rule set, and whether it is private.
    fn vet(&self, programme: &TournamentFormat, owner: &Address) -> Result<(&'static RuleSet, bool), Reason> {
        let rules = RuleSet::named(&programme.rules)?.require_judged()?;
        let has_scenario =
            |texts| !crate::orders_file::scenario::in_mail(texts, rules).is_ok_and(|given| given.is_empty());
        if self.post.texts.as_ref().is_ok_and(has_scenario) {
            return Err(reason!("tournament.own_terms"));
        }
        propose(programme, [owner, owner])?;
        Ok((rules, programme.challenge(owner)?.is_private))
    }

    fn amend(&self, mut tournament: Tournament, owner: &Address, act: EntryAct) -> Change {
        let (id, has_entered) = (tournament.id.clone(), tournament.has_entered(owner));
        let occasion = match act {
            _ if tournament.closes().is_none() => return Err(reason!("tournament.has_begun", id, has_entered)),
            EntryAct::Enter if has_entered => return Err(reason!("tournament.entered_already", id)),
            EntryAct::Enter => {
                tournament.entrants.push(self.person(owner));
                Occasion::Entered
            }
            EntryAct::Withdraw if !has_entered => return Err(reason!("tournament.not_entered", id, from = owner)),
            EntryAct::Withdraw => {
                tournament.entrants.retain(|entrant| !entrant.is(owner));
                Occasion::Withdrawn
            }
            _ if !tournament.organiser.is(owner) => return Err(reason!("tournament.not_the_organiser", id)),
            EntryAct::Start => Occasion::Begun,
            EntryAct::Cancel => Occasion::Cancelled,
        };
        Ok((tournament, occasion))
    }

    /// Makes a change, or asks its supposed writer whether he meant it.
    fn make(
        &self,
        decision: &mut Effects,
        owner: &Address,
        contest: &CompetitionCommand,
        change: Change,
    ) -> Result<Result<(), Reason>, C::Error> {
        let (mut tournament, occasion) = match change {
            Ok(change) => change,
            Err(reason) => return Ok(Err(reason)),
        };
        if !self.is_proved {
            let sheet = Sheet::of(&tournament, owner, self.desk.now);
            let bulletin = CompetitionNotice::Confirm { command: contest.to_string(), sheet };
            return self.write(decision, owner, Topic::Contest(bulletin.into())).map(Ok);
        }
        strike_the_silent(decision, &mut tournament, self.cabinet)?;
        let is_full = tournament.entrants.len() >= tournament.programme.places as usize;
        match occasion {
            Occasion::Cancelled => cancel(decision, tournament, occasion),
            _ if is_full || matches!(occasion, Occasion::Begun) => {
                return self.desk.begin(decision, tournament, self.cabinet);
            }
            _ => {
                decision.contests.tell(owner, Subject::Tournament(tournament.id.clone(), occasion));
                decision.contests.keep(tournament);
            }
        }
        Ok(Ok(()))
    }

    fn person(&self, owner: &Address) -> Person {
        Person { address: Some(owner.clone()), name: self.post.name.clone(), needs_consent: true }
    }
}

impl Context<'_> {
    /// When its time for entries is up, a tournament begins with those who have come, if it can.
    pub fn close_entries<C: Storage>(&self, mut tournament: Tournament, cabinet: &C) -> Result<Effects, C::Error> {
        let mut decision = Effects::default();
        strike_the_silent(&decision, &mut tournament, cabinet)?;
        if self.begin(&mut decision, tournament.clone(), cabinet)?.is_err() {
            cancel(&mut decision, tournament, Occasion::Lapsed);
        }
        Ok(decision)
    }

    /// Opens all its games, or none. The entrants have asked for these invitations, so none is kept back.
    fn begin<C: Storage>(
        &self,
        decision: &mut Effects,
        mut tournament: Tournament,
        cabinet: &C,
    ) -> Result<Result<(), Reason>, C::Error> {
        let pairs = tournament.draw(cabinet.entropy()?);
        let field: Vec<_> = tournament.entrants.iter().filter_map(|entrant| entrant.address.as_ref()).collect();
        if field.len() < FEWEST.max(tournament.entrants.len()) {
            return Ok(Err(reason!("tournament.too_few", fewest = FEWEST, has = field.len())));
        }
        let (mut games, mut pairings) = (Vec::new(), Vec::new());
        for players in pairs {
            let id = fresh_id(decision, &pairings, cabinet)?;
            pairings.push(Pairing { game: id.clone(), players, scores: None });
            let endowment = Endowment { id, secret: cabinet.entropy()?, last_link: cabinet.entropy()? };
            let proposal = propose(&tournament.programme, players.map(|entrant| field[entrant]));
            match proposal.and_then(|proposal| self.open_game(proposal, endowment)) {
                Ok(opened) => games.push(opened),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        for Opened { mut game, minutes } in games {
            game.private.stakes.tournament = Some(tournament.id.clone());
            let invitations = game.players().map(|player| (player, Topic::Invitation(Invitation::Whole))).collect();
            decision.add(ChangedGame::new(game, minutes, true), invitations);
        }
        tournament.stage = Stage::Begun(pairings);
        decision.contests.tell_all(&tournament, &Subject::Tournament(tournament.id.clone(), Occasion::Begun));
        decision.contests.keep(tournament);
        Ok(Ok(()))
    }
}

/// The first of the pair has the game's first side.
fn propose(programme: &TournamentFormat, [first, second]: [&Address; 2]) -> Result<Proposal, Reason> {
    let (rules, mut challenge) = (RuleSet::named(&programme.rules)?, programme.challenge(second)?);
    let terms = rules.terms(&challenge.options, &[]).map_err(|fault| fault.reason)?;
    let table = GameState::set_up(rules, &terms).map_err(|refused| refused.fault.reason)?;
    challenge.side = table.sides().first().map(|side| (*side).to_owned());
    Proposal::of_challenge(first, &challenge, &MailTexts::default(), Diagnostic::general).map_err(|slip| slip.reason)
}

fn cancel(decision: &mut Effects, mut tournament: Tournament, occasion: Occasion) {
    tournament.stage = Stage::Cancelled;
    decision.contests.tell_all(&tournament, &Subject::Tournament(tournament.id.clone(), occasion));
    decision.contests.keep(tournament);
}

/// An entrant who has since stopped his mail gives up his place.
fn strike_the_silent<C: Storage>(decision: &Effects, tournament: &mut Tournament, cabinet: &C) -> Result<(), C::Error> {
    for entrant in std::mem::take(&mut tournament.entrants) {
        if let Some(address) = &entrant.address
            && !decision.has_stopped(address, cabinet)?
        {
            tournament.entrants.push(entrant);
        }
    }
    Ok(())
}

/// One that no game or tournament has.
fn fresh_id<C: Storage>(decision: &Effects, pairings: &[Pairing], cabinet: &C) -> Result<GameId, C::Error> {
    loop {
        let id = GameId::from_entropy(&cabinet.entropy()?.0);
        let games = decision.games.iter().map(|touched| touched.game.id());
        let is_taken = games.chain(pairings.iter().map(|pairing| &pairing.game)).any(|taken| *taken == id);
        if !is_taken && cabinet.game(&id)?.is_none() && decision.contests.tournament(&id, cabinet)?.is_none() {
            return Ok(id);
        }
    }
}

fn unknown(at: &GameId) -> Reason {
    reason!("tournament.unknown", at)
}
