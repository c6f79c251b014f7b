//! Rate limits: how much of one sender's mail is answered, and how often anybody is written to unasked.

use std::mem;

use crate::dice::Digest;
use crate::judge::inputs::Storage;
use crate::judge::mail_context::MailContext;
use crate::judge::outputs::{AccountNotice, Effects, Notice, Topic};
use crate::judge::state::{Admission, IdleMail, Quota};
use crate::notation::{AccountCommand, Address};
use crate::time::{DAY, HOUR, Seconds};

/// For mail without a code, from somebody who has never played. It counts answers, for one mail can ask for many.
const STRANGERS_QUOTA: Quota = Quota { most: 30, period: DAY };
/// A stranger who has ignored an invitation for this long may be sent another.
const BETWEEN_MAILS_TO_A_STRANGER: Seconds = Seconds::days(90);

/// What the limits need to know of a mail.
pub struct Activity {
    /// Alike for mails that come to the same thing.
    pub fingerprint: Digest,
    pub idle_mail: Option<IdleMail>,
    /// Whether it moved a game on, or did something else that no robot does and that nobody may be kept from.
    pub is_significant: bool,
}

/// Whether a mail that he has not asked for may go to this address now. If so, it is counted.
pub fn allow_unsolicited<S: Storage>(
    cx: &MailContext<S>,
    effects: &mut Effects,
    address: &Address,
) -> Result<bool, S::Error> {
    let person = effects.correspondent(address, cx.storage)?;
    let quota = if person.has_played {
        Quota { most: cx.context.policy.open_challenges, period: DAY }
    } else {
        Quota { most: 1, period: BETWEEN_MAILS_TO_A_STRANGER }
    };
    Ok(!person.has_stopped && person.unsolicited.add(1, cx.context.now, quota.period) < quota.most)
}

/// Counts a mail. Past a limit none of its effects is kept. An authenticated mail that moves a game on is never
/// counted, so no flood can keep a player from his turn.
pub fn apply<S: Storage>(cx: &MailContext<S>, mut effects: Effects, activity: Activity) -> Result<Effects, S::Error> {
    // It was counted when it came, and a month's mail is now replayed in a moment.
    if cx.mail.is_replay {
        return Ok(effects);
    }
    let from = &cx.mail.from;
    let now = cx.context.now;
    let answers = count_answers(&effects, from);
    let person = effects.correspondent(from, cx.storage)?;
    if cx.is_authenticated && activity.is_significant {
        person.with_token.reset_robot_counts();
        return Ok(effects);
    }
    let (cost, quota) = if cx.is_authenticated || person.has_played {
        (1, Quota { most: cx.context.policy.mails_an_hour, period: HOUR })
    } else {
        (answers.max(1), STRANGERS_QUOTA)
    };
    let fingerprint = (!activity.is_significant).then_some(activity.fingerprint);
    let traffic = person.traffic(cx.is_authenticated);
    let refusal = match traffic.admit(fingerprint, activity.idle_mail, cost, quota, now) {
        Admission::Answer => return Ok(effects),
        Admission::Warn(reason) => {
            effects.postscript.warning = Some(reason);
            return Ok(effects);
        }
        Admission::Refuse(reason) => Some(reason),
        Admission::Ignore => None,
    };

    let mut limited = Effects::ignoring("its sender is past a limit, or is taken for a robot");
    let person = limited.correspondent(from, cx.storage)?;
    *person.traffic(cx.is_authenticated) = mem::take(traffic);
    // The victim of a flood in his name is the one who most wants to stop.
    if asks_to_stop(&effects) && person.stops_past_limit.add(1, now, DAY) == 0 {
        cx.send_confirmation(&mut limited, from, &AccountCommand::Stop, AccountNotice::ConfirmStop)?;
    } else if let Some(reason) = refusal {
        limited.refuse(reason);
    }
    Ok(limited)
}

fn count_answers(effects: &Effects, from: &Address) -> u32 {
    let is_answer = |notice: &&Notice| match notice {
        Notice::ToPlayer { game, player, .. } => effects.games[*game].game.address(*player).same_mailbox(from),
        _ => true,
    };
    effects.notices.iter().filter(is_answer).count() as u32
}

fn asks_to_stop(effects: &Effects) -> bool {
    effects.notices.iter().any(|notice| matches!(notice.topic(), Topic::Account(AccountNotice::ConfirmStop)))
}
