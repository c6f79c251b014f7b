//! Puts a clause's subject before its verb, wherever it was written.

use super::grammar_trait::{Grammar, Reach};
use super::subjects::subjects;
use super::words::{Word, Words};
use super::{numbers, remarks};

/// They may stand before the unit, as in "move the gun".
const TRANSITIVE: &str = "move/advance/march/send/bring/push/pull/put/place/position/post/station/keep/leave/hold/halt/\
    stop/withdraw/retire/retreat/turn/wheel/face/form/deploy/limber/unlimber/shift/rush/get/swing/sail/steam/steer/\
    split/divide/rally/head/fall/run/transfer/throw/switch/direct/concentrate/slow/slide/alter/change/drive/roll/reposition/go/forward/onward/walk/detach/spread/set/unhitch/attach/point/trundle/hurry/race/nudge/edge";
/// The same, but only at the head of a sentence, since "the gun" after them is as likely the enemy's.
const HOSTILE: &str = "charge/fire/take/aim";
const CAUSATIVE: &str = "have/let/order/tell/get/make/want/use/keep/send/leave/cause/instruct/command";
/// After these, "them" is the unit that has the order.
const REFLEXIVE: &str = "move/advance/march/send/bring/pull/put/keep/withdraw/retire/turn/wheel/form/deploy/limber/\
    unlimber/get/swing/steer/shift/have/take/push/sail/run/walk/point/set/unhitch";

/// "Send the gun to the hill" becomes "the gun: send to the hill", and "attack it with the Buffs" likewise.
pub fn put_subject_first<G: Grammar>(grammar: &G, words: &mut Vec<Word>, at: usize, is_first: bool) {
    let place = |words: &[Word], rest: Words| words.len() - rest.0.len();
    let longest_subject = |rest| subjects(grammar, rest).ok().and_then(|mut found| found.pop());
    if longest_subject(Words(&words[at..])).is_some_and(|(_, after)| !after.is_done())
        && !Words(&words[at..]).sees(TRANSITIVE)
    {
        return;
    }

    let is_after_a_companion =
        |index: usize| words[index - 1].is_among("stay stays remain ride go close keep up along line contact");
    let trailing = (at + 1..words.len()).take_while(|index| words[*index].text != "then").find_map(|index| {
        let rest = Words(&words[index + 1..]);
        let is_marked = words[index].is_among("with using for") && !is_after_a_companion(index);
        // "Stand fast, all of you"
        let is_vocative = words[index].text == ";" && rest.sees("all/everyone/everybody, the lot");
        let is_marked = is_marked && !rest.sees("the rest/remainder of her/the move/way");
        let (_, after) = longest_subject(rest).filter(|_| is_marked || is_vocative)?;
        (is_marked || after.is_done()).then(|| (index, place(words, after)))
    });
    let mut after_verb = Words(&words[at..]);
    let names_one_sooner = after_verb.take_verb(TRANSITIVE) && longest_subject(after_verb).is_some();
    if let Some((mark, end)) = trailing.filter(|_| {
        is_first && !names_one_sooner && !Words(&words[at..]).sees(CAUSATIVE) || is_first && words[at].text == "keep"
    }) {
        words[mark] = Word::new(":");
        words[mark..end].rotate_left(1);
        words[at..end].rotate_right(end - mark);
        return;
    }
    if words.get(at).is_some_and(|verb| REFLEXIVE.split('/').any(|it| verb.is_form_of_any(it)))
        && Words(&words[at + 1..]).sees("it/them/her/him")
    {
        let is_possessive =
            Words(&words[at + 1..]).sees("her course/heading/speed/guns/full/present/current/fire/turrets/torpedoes");
        if !is_possessive {
            words.drain(if words[at].text == "have" { at..at + 2 } else { at + 1..at + 2 });
            return;
        }
    }

    let mut rest = Words(&words[at..]);
    let is_negated = rest.take("do not");
    let is_causative = rest.sees(CAUSATIVE);
    let is_hostile = is_first && rest.sees(HOSTILE);
    if !(is_causative || is_hostile || rest.take_verb(TRANSITIVE)) {
        return;
    }
    rest.skip(usize::from(is_causative || is_hostile));
    rest.take("up/back/forward/out/in/off");
    // "Forward, Buffs!"
    rest.after(";", |rest| subjects(grammar, *rest).ok()?.pop().filter(|(_, after)| is_first && after.is_done()));
    let start = place(words, rest);
    // A name at the head of a line begins a clause of its own.
    let is_new_line = rest.peek().is_some_and(|word| word.starts_line && !word.is_among("the my"));
    let mut found = subjects(grammar, rest).unwrap_or_default();
    let is_followed_by_verb = |after: Words| {
        after.peek().is_some_and(|word| {
            word.text == ":"
                || word.is_among(G::VERBS) && !word.is_among("forward ahead full half slow hard port starboard about")
                || word.is_among("will shall")
        })
    };
    let is_of_fire = Words(&words[at..]).sees("switch/shift/direct/concentrate/hold");
    found.retain(|(_, after)| is_causative || (is_of_fire && after.sees("'s? fire")) || !is_followed_by_verb(*after));
    let Some((subject, mut after)) = found.pop().filter(|_| !is_new_line) else { return };
    if is_hostile
        && !after.sees("'s")
        && (subject.reach != Reach::Named
            || !(after.sees(
                "at/on/into/against/to/forward/ahead/straight/round/around/up/back/over/across/north/east/south/west",
            ) || numbers::inches(&mut { after }).is_some()))
    {
        return;
    }
    after.take("'s");
    let end = place(words, after);
    after.take("to");
    let has_own_verb =
        after.peek().is_some_and(|word| remarks::is_verb(word, G::VERBS) && !word.is_among("forward ahead"));
    let needs_own_verb = Words(&words[at + 2 * usize::from(is_negated)..])
        .sees("have/let/order/tell/make/want/use/cause/instruct/command");
    if is_causative && (has_own_verb || needs_own_verb) && !is_negated {
        words.drain(at..start);
    } else {
        words[at..end].rotate_right(end - start);
        words.insert(at + end - start, Word::new(":"));
    }
}
