//! Open challenges. Strangers read the list, so it has no address, no name, and no word that a rule
//! set has not read as an option.

use serde::{Deserialize, Serialize};

use super::SocialNotice;
use crate::dice::Digest;
use crate::engine::RuleSet;
use crate::judge::challenge::{Endowment, Opened, Proposal};
use crate::judge::correspondent::DAY;
use crate::judge::porter::{Heard, Porter};
use crate::judge::{ChangedGame, Context, Effects, Invitation, Storage, Topic};
use crate::notation::{Address, Challenge, Diagnostic, GameId, MailTexts, Seek, SocialCommand};
use crate::reason::{Reason, likeliest, reason};

const LIFE: u64 = 14 * DAY;
const MOST_EACH: u32 = 5;
const MOST_IN_ALL: usize = 500;
const LONGEST_LIST: usize = 100;
const LONGEST_TERMS: usize = 150;

/// Stored as it stands, so a field that is added needs a default.
#[derive(Serialize, Deserialize)]
pub struct OpenChallenge {
    id: GameId,
    pub(super) seeker: Address,
    rules: String,
    /// As they follow the word `seek`.
    terms: String,
    until: u64,
}

/// A posting as anybody may see it.
#[derive(Serialize)]
pub struct Listed {
    id: GameId,
    rules: String,
    terms: String,
    days: u64,
    is_mine: bool,
}

impl OpenChallenge {
    pub(in crate::judge) fn follow(&mut self, leap: crate::judge::ClockJump) {
        self.until = leap.future(self.until, LIFE);
    }

    fn listed(&self, reader: &Address, now: u64) -> Listed {
        Listed {
            id: self.id.clone(),
            rules: self.rules.clone(),
            terms: self.terms.clone(),
            days: self.until.saturating_sub(now).div_ceil(DAY),
            is_mine: self.seeker.same_mailbox(reader),
        }
    }
}

impl Seek {
    /// "Seek cover" names no game, nor anything like one.
    pub(in crate::judge) fn is_prose(&self) -> bool {
        let name = &self.0.rules;
        RuleSet::named(name).is_err() && likeliest(name, RuleSet::all().map(|set| set.name)).is_none()
    }
}

impl Effects {
    pub(super) fn postings<C: Storage>(&mut self, cabinet: &C) -> Result<&mut Vec<OpenChallenge>, C::Error> {
        let postings = self.seeks.take().map_or_else(|| cabinet.seeks(), Ok)?;
        Ok(self.seeks.insert(postings))
    }

    /// His seeks go with him to a new address, or with none they are withdrawn.
    pub(in crate::judge) fn move_seeks<C: Storage>(
        &mut self,
        old: &Address,
        new: Option<&Address>,
        cabinet: &C,
    ) -> Result<(), C::Error> {
        self.postings(cabinet)?.retain_mut(|posting| {
            !posting.seeker.same_mailbox(old) || new.inspect(|new| posting.seeker.clone_from(new)).is_some()
        });
        Ok(())
    }
}

impl Context<'_> {
    /// `None` if no seek has run its time.
    pub fn lapse_seeks<C: Storage>(&self, cabinet: &C) -> Result<Option<Effects>, C::Error> {
        let (lapsed, live): (Vec<_>, _) = cabinet.seeks()?.into_iter().partition(|posting| posting.until <= self.now);
        let mut decision = Effects { seeks: Some(live), ..Effects::default() };
        for OpenChallenge { id, seeker, rules, .. } in lapsed {
            decision.write(&seeker, SocialNotice::Lapsed { id, rules }.into(), cabinet, self.now)?;
        }
        Ok((!decision.notices.is_empty()).then_some(decision))
    }

    fn open_seek(
        &self,
        seeker: &Address,
        seek: &Challenge,
        texts: &MailTexts,
        with: Endowment,
    ) -> Result<Opened, Reason> {
        let proposal = Proposal::of_challenge(seeker, seek, texts, Diagnostic::general).map_err(|slip| slip.reason)?;
        let mut opened = self.open_game(proposal, with)?;
        opened.game.private.is_from_seek = true;
        Ok(opened)
    }
}

impl<C: Storage> Porter<'_, C> {
    pub(super) fn list(&self, decision: &mut Effects, owner: &Address) -> Heard<C::Error> {
        let now = self.desk.now;
        let live = decision.postings(self.cabinet)?.iter().filter(|posting| self.is_live(posting));
        let mut seeks: Vec<_> = live.map(|posting| posting.listed(owner, now)).collect();
        let more = seeks.len().saturating_sub(LONGEST_LIST);
        seeks.truncate(LONGEST_LIST);
        self.write(decision, owner, SocialNotice::Seeks { seeks, more }).map(|()| None)
    }

    pub(super) fn seek(&self, decision: &mut Effects, owner: &Address, seek: &Seek) -> Heard<C::Error> {
        let seek = match self.vet_seek(owner, seek) {
            Ok(seek) if self.is_proved => seek,
            Ok(seek) => return self.ask_to_confirm(decision, owner, &SocialCommand::Seek(seek)),
            Err(reason) => return Ok(Some(reason)),
        };
        let (now, terms, most) = (self.desk.now, seek.terms(), self.desk.policy.open_challenges.min(MOST_EACH));
        let postings = decision.postings(self.cabinet)?;
        let his: Vec<_> = postings.iter().filter(|it| it.seeker.same_mailbox(owner) && self.is_live(it)).collect();
        match his.iter().find(|posting| posting.terms == terms) {
            Some(same) => return Ok(Some(reason!("seek.twice", id = same.id))),
            None if his.len() >= most as usize => return Ok(Some(reason!("seek.too_many", most))),
            None if postings.len() >= MOST_IN_ALL => return Ok(Some(reason!("seek.list_full"))),
            None => {}
        }
        // Made from the mail, so that it is the same when the mail is judged again after a restore.
        let mut seed = self.post.hash;
        while postings.iter().any(|posting| posting.id == GameId::from_entropy(&seed.0)) {
            seed = Digest::of(seed.0);
        }
        let id = GameId::from_entropy(&seed.0);
        let posting = OpenChallenge { id, seeker: owner.clone(), rules: seek.0.rules, terms, until: now + LIFE };
        let seek = posting.listed(owner, now);
        postings.push(posting);
        self.write(decision, owner, SocialNotice::Sought { seek }).map(|()| None)
    }

    pub(super) fn unseek(&self, decision: &mut Effects, owner: &Address, id: Option<&GameId>) -> Heard<C::Error> {
        let is_meant = |it: &mut OpenChallenge| it.seeker.same_mailbox(owner) && id.is_none_or(|id| *id == it.id);
        let ids: Vec<_> = decision.postings(self.cabinet)?.extract_if(.., is_meant).map(|it| it.id).collect();
        if ids.is_empty() {
            return Ok(Some(reason!("seek.not_yours", id)));
        }
        self.write(decision, owner, SocialNotice::Unsought { ids }).map(|()| None)
    }

    /// The seeker is the challenger, but the game counts against the joiner's limit: it is he who
    /// could empty the list.
    pub(super) fn join(&self, decision: &mut Effects, owner: &Address, id: &GameId) -> Heard<C::Error> {
        let postings = decision.postings(self.cabinet)?;
        let Some(place) = postings.iter().position(|posting| posting.id == *id && self.is_live(posting)) else {
            return Ok(Some(reason!("seek.unknown", id)));
        };
        let OpenChallenge { seeker, terms, .. } = &postings[place];
        if seeker.same_mailbox(owner) {
            return Ok(Some(reason!("seek.your_own", id)));
        }
        if self.post.is_replay {
            // The game's secrets went with the store.
            postings.remove(place);
            decision.is_apology = true;
            return Ok(Some(reason!("mail.lost_challenge")));
        }
        let endowment = Endowment::draw(self.cabinet, &[])?;
        let seek = Seek::read(terms).required(terms, || reason!("seek.unknown", id)).map_err(|fault| fault.reason);
        let opened = seek.and_then(|Seek(challenge)| {
            let challenge = Challenge { opponents: vec![owner.clone()], ..*challenge };
            self.desk.open_seek(seeker, &challenge, &MailTexts::default(), endowment)
        });
        let Opened { game, minutes } = match opened {
            Ok(opened) => opened,
            Err(reason) => return Ok(Some(reason)),
        };
        if let Some(reason) = self.count_challenge(decision, game.id())? {
            return Ok(Some(reason));
        }
        decision.postings(self.cabinet)?.remove(place);
        // Both have asked for it, so neither invitation is kept back.
        let tidings = game.players().map(|player| (player, Topic::Invitation(Invitation::Whole))).collect();
        decision.add(ChangedGame::new(game, minutes, true), tidings);
        Ok(None)
    }

    fn is_live(&self, posting: &OpenChallenge) -> bool {
        self.desk.now < posting.until && self.desk.policy.may_open(&posting.seeker)
    }

    /// Opens the game on paper, so that whoever joins it cannot be refused for the seeker's mistake.
    fn vet_seek(&self, owner: &Address, seek: &Seek) -> Result<Seek, Reason> {
        let mut seek = seek.clone();
        RuleSet::named(&seek.0.rules)?.require_judged()?.name.clone_into(&mut seek.0.rules);
        match () {
            () if !self.desk.policy.may_open(owner) => return Err(reason!("judge.not_an_opener", from = owner)),
            () if !seek.0.partners.is_empty() => return Err(reason!("seek.names_somebody")),
            () if seek.terms().len() > LONGEST_TERMS => return Err(reason!("seek.too_long", most = LONGEST_TERMS)),
            () => {}
        }
        let (none, blank) = (MailTexts::default(), Digest::default());
        let endowment = Endowment { id: GameId::from_entropy(&blank.0), secret: blank, last_link: blank };
        let opened = self.desk.open_seek(owner, &seek.0, self.post.texts.as_ref().unwrap_or(&none), endowment)?;
        if opened.game.private.origin.given.is_empty() { Ok(seek) } else { Err(reason!("seek.own_scenario")) }
    }
}
