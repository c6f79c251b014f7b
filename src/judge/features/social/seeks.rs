//! Seeks, which are open challenges. Strangers read the list, so it has no address, no name, and no word that a
//! rule set has not read as an option.

use crate::dice::Digest;
use crate::engine::registry;
use crate::judge::command_error::CommandError::Refused;
use crate::judge::command_error::CommandResult;
use crate::judge::features::challenges::create_game::GameSeed;
use crate::judge::features::challenges::proposal::Proposal;
use crate::judge::features::challenges::{create_game, limits};
use crate::judge::features::notify;
use crate::judge::inputs::{Context, Storage};
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{ChangedGame, Effects, ListedSeek, SocialNotice};
use crate::judge::state::{OpenChallenge, SEEK_LIFE};
use crate::notation::{Address, Challenge, Diagnostic, GameId, MailTexts, Seek};
use crate::orders_file::scenario_headers;
use crate::reason::{Reason, reason};

const MOST_EACH: u32 = 5;
const MOST_IN_ALL: usize = 500;
const LONGEST_LIST: usize = 100;
const LONGEST_TERMS: usize = 150;

pub fn list<S: Storage>(cx: &MailContext<S>, effects: &mut Effects) -> Result<(), S::Error> {
    let live = effects.seeks_mut(cx.storage)?.iter().filter(|seek| is_live(cx.context, seek));
    let mut seeks: Vec<_> = live.map(|seek| ListedSeek::of(seek, &cx.owner, cx.context.now)).collect();
    let more = seeks.len().saturating_sub(LONGEST_LIST);
    seeks.truncate(LONGEST_LIST);
    cx.reply(effects, SocialNotice::Seeks { seeks, more })
}

/// Opens the game on trial, so that whoever joins it cannot be refused for the seeker's mistake. Gives the seek
/// with its rule set's proper name.
pub fn check<S: Storage>(cx: &MailContext<S>, seek: &Seek) -> Result<Seek, Reason> {
    let mut seek = seek.clone();
    let rules = registry::named(&seek.0.rules)?.require_judged()?;
    seek.0.rules = rules.name.to_owned();
    if !cx.context.policy.may_open(&cx.owner) {
        return Err(reason!("judge.not_an_opener", from = cx.owner));
    }
    if !seek.0.partners.is_empty() {
        return Err(reason!("seek.names_somebody"));
    }
    if seek.terms().len() > LONGEST_TERMS {
        return Err(reason!("seek.too_long", most = LONGEST_TERMS));
    }
    let blank = Digest::default();
    let seed = GameSeed { id: GameId::from_entropy(&blank.0), secret: blank, last_link: blank };
    if let Ok(texts) = &cx.mail.texts
        && !scenario_headers::in_mail(texts, rules).is_ok_and(|headers| headers.is_empty())
    {
        return Err(reason!("seek.own_scenario"));
    }
    let no_texts = MailTexts::default();
    open_game(cx.context, &cx.owner, &seek.0, cx.mail.texts.as_ref().unwrap_or(&no_texts), seed)?;
    Ok(seek)
}

/// For a seek that has been checked.
pub fn add<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, seek: Seek) -> CommandResult<S> {
    let Context { now, policy, .. } = *cx.context;
    let terms = seek.terms();
    let most = policy.open_challenges.min(MOST_EACH);
    let all = effects.seeks_mut(cx.storage)?;
    let his: Vec<_> =
        all.iter().filter(|other| other.seeker.same_mailbox(&cx.owner) && is_live(cx.context, other)).collect();
    if let Some(same) = his.iter().find(|other| other.terms == terms) {
        return Err(Refused(reason!("seek.twice", id = same.id)));
    }
    if his.len() >= most as usize {
        return Err(Refused(reason!("seek.too_many", most)));
    }
    if all.len() >= MOST_IN_ALL {
        return Err(Refused(reason!("seek.list_full")));
    }
    // Made from the mail, so that it is the same when the mail is judged again after a restore.
    let mut seed = cx.mail.hash;
    while all.iter().any(|other| other.id == GameId::from_entropy(&seed.0)) {
        seed = Digest::of(seed.0);
    }
    let id = GameId::from_entropy(&seed.0);
    let added = OpenChallenge { id, seeker: cx.owner.clone(), rules: seek.0.rules, terms, until: now + SEEK_LIFE };
    let notice = SocialNotice::Sought { seek: ListedSeek::of(&added, &cx.owner, now) };
    all.push(added);
    Ok(cx.reply(effects, notice)?)
}

/// With no `id`, all his seeks are withdrawn.
pub fn withdraw<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: Option<&GameId>) -> CommandResult<S> {
    let is_meant = |seek: &mut OpenChallenge| seek.seeker.same_mailbox(&cx.owner) && id.is_none_or(|id| *id == seek.id);
    let ids: Vec<_> = effects.seeks_mut(cx.storage)?.extract_if(.., is_meant).map(|seek| seek.id).collect();
    if ids.is_empty() {
        return Err(Refused(reason!("seek.not_yours", id)));
    }
    Ok(cx.reply(effects, SocialNotice::Unsought { ids })?)
}

/// The seeker is the challenger, but the game counts against the joiner's limit: it is he who could empty the list.
pub fn join<S: Storage>(cx: &MailContext<S>, effects: &mut Effects, id: &GameId) -> CommandResult<S> {
    let all = effects.seeks_mut(cx.storage)?;
    let Some(place) = all.iter().position(|seek| seek.id == *id && is_live(cx.context, seek)) else {
        return Err(Refused(reason!("seek.unknown", id)));
    };
    let OpenChallenge { seeker, terms, .. } = &all[place];
    if seeker.same_mailbox(&cx.owner) {
        return Err(Refused(reason!("seek.your_own", id)));
    }
    if cx.mail.is_replay {
        // The game's secrets went with the store.
        all.remove(place);
        effects.is_apology = true;
        return Err(Refused(reason!("mail.lost_challenge")));
    }
    let seed = GameSeed::draw(cx.storage, &[])?;
    let Seek(challenge) =
        Seek::read(terms).required(terms, || reason!("seek.unknown", id)).map_err(|error| Refused(error.reason))?;
    let challenge = Challenge { opponents: vec![cx.owner.clone()], ..*challenge };
    let opened = open_game(cx.context, seeker, &challenge, &MailTexts::default(), seed)
        .map_err(|reason| Refused(reason!("house.lost_terms").because(reason)))?;
    limits::count(cx, effects, opened.game.id())?;
    effects.seeks_mut(cx.storage)?.remove(place);
    let invitations = notify::invite_all(&opened.game);
    effects.add_game(opened, invitations);
    Ok(())
}

/// Withdraws his seeks, and tells nobody.
pub fn remove_all_of<S: Storage>(effects: &mut Effects, seeker: &Address, storage: &S) -> Result<(), S::Error> {
    effects.seeks_mut(storage)?.retain(|seek| !seek.seeker.same_mailbox(seeker));
    Ok(())
}

/// His seeks go with him to a new address.
pub fn readdress<S: Storage>(effects: &mut Effects, old: &Address, new: &Address, storage: &S) -> Result<(), S::Error> {
    for seek in effects.seeks_mut(storage)? {
        if seek.seeker.same_mailbox(old) {
            seek.seeker = new.clone();
        }
    }
    Ok(())
}

/// `None` if no seek has run its time.
pub fn lapse_seeks<S: Storage>(context: &Context, storage: &S) -> Result<Option<Effects>, S::Error> {
    let (lapsed, live): (Vec<_>, _) = storage.seeks()?.into_iter().partition(|seek| seek.until <= context.now);
    if lapsed.is_empty() {
        return Ok(None);
    }
    let mut effects = Effects { seeks: Some(live), ..Effects::default() };
    for OpenChallenge { id, seeker, rules, .. } in lapsed {
        effects.write_to(&seeker, SocialNotice::Lapsed { id, rules }.into(), storage, context.now)?;
    }
    Ok(Some(effects))
}

fn is_live(context: &Context, seek: &OpenChallenge) -> bool {
    context.now < seek.until && context.policy.may_open(&seek.seeker)
}

fn open_game(
    context: &Context,
    seeker: &Address,
    challenge: &Challenge,
    texts: &MailTexts,
    seed: GameSeed,
) -> Result<ChangedGame, Reason> {
    let proposal = Proposal::of_challenge(seeker, challenge, texts, &context.policy.scenarios, Diagnostic::general)
        .map_err(|diagnostic| diagnostic.reason)?;
    let mut opened = create_game::open_game(context, proposal, seed)?;
    opened.game.private.is_from_seek = true;
    Ok(opened)
}
