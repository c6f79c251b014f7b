//! An article's account of the fighting, episode by episode.

use std::collections::BTreeSet;
use std::ptr;

use serde_json::{Value, json};

use super::episode_choice::EpisodeChoice;
use super::paragraph_builder::Writer;
use super::part::Part;
use crate::engine::LULL;
use crate::record::Step;
use crate::report::analysis::{Chapter, Episode, EpisodeKind, GameHistory, SideTotals, TimedBlow, chapters};
use crate::report::templates::sentence;
use crate::rules::{Actor, Blow, Manner, Milestone};

pub fn write(writer: &mut Writer, most_episodes: usize) {
    write_first_blood(writer);
    writer.end_paragraph();

    let history = writer.history;
    let chapters = chapters(history);
    let choice = EpisodeChoice::new(history, &chapters, most_episodes);
    let mut lull = history.blows.iter().skip(1).max_by_key(|it| it.quiet).filter(|it| it.quiet > LULL as usize);
    let mut told = Vec::new();
    for (number, chapter) in chapters.iter().enumerate() {
        if chapter.survey.is_some() {
            writer.end_paragraph();
        } else {
            writer.end_long_paragraph();
        }
        // One front does not follow another in time.
        let is_later = number > 0 && chapter.survey.as_ref().is_none_or(|it| it.kind == EpisodeKind::Phase);
        if let Some(lull) = lull.take_if(|lull| is_later && lull.index <= chapter.end) {
            writer.add("lull", json!({"moves": lull.quiet}));
        }
        if let Some(survey) = &chapter.survey {
            write_survey(writer, survey, number, chapters.len());
        }
        let mut diagram = None;
        for episode in chapter.episodes.iter().filter(|episode| choice.contains(episode)) {
            write_episode(writer, episode, chapter, &told);
            told.push(episode);
            if choice.is_turning_point(episode) {
                diagram = Some(write_turning_point(writer, episode, choice.had_several));
            }
        }
        if let Some(diagram) = diagram {
            writer.end_paragraph();
            writer.body.push(diagram);
        }
    }
    writer.end_long_paragraph();

    let last = chapters.last().and_then(|chapter| chapter.episodes.last());
    let last_hero = match (told.last(), last) {
        (Some(told), Some(last)) if ptr::eq(*told, last) => last.hero,
        _ => None,
    };
    write_finale(writer, last_hero);
}

/// The blow that ended the game, if one did. `last_hero` is the one who has just been spoken of.
pub fn write_finale(writer: &mut Writer, last_hero: Option<&Actor>) {
    let history = writer.history;
    let Some(&TimedBlow { blow, .. }) = history.finale() else { return };
    let is_same_challenge = |it: &&TimedBlow| it.blow.manner == Manner::Challenge && it.blow.target == blow.target;
    let mut facts = blow_facts(history, blow);
    facts["challenges"] = history.blows.iter().filter(is_same_challenge).count().into();
    facts["is_same"] = (last_hero.is_some() && last_hero == blow.by.as_ref()).into();
    writer.add(&format!("finale.{}", blow.target.title.unwrap_or(blow.how)), facts);
}

fn write_first_blood(writer: &mut Writer) {
    let history = writer.history;
    let Some((first, by)) = history.harmful_blows().find_map(|it| Some((it.blow, it.blow.by.as_ref()?))) else {
        return;
    };
    let key = match toss_winner(&writer.game.steps) {
        None => "opening.plain",
        Some(side) if side == by.side => "opening.toss",
        Some(_) => "opening.against_toss",
    };
    let quiet = history.blows[0].quiet;
    writer.add(key, json!({"a": {"side": by.side}, "b": {"side": first.target.side}, "blow": first, "quiet": quiet}));
}

fn toss_winner(steps: &[Step]) -> Option<&'static str> {
    steps.iter().flat_map(|step| &step.events).find_map(|event| match event.milestone() {
        Some(Milestone::Toss { first }) => Some(first),
        _ => None,
    })
}

fn write_survey(writer: &mut Writer, survey: &Episode, chapter_index: usize, chapter_count: usize) {
    let stage = if chapter_count == 1 {
        "only"
    } else if chapter_index == 0 {
        "opening"
    } else if chapter_index + 1 == chapter_count {
        "closing"
    } else {
        "middle"
    };
    let mut facts = episode_facts(writer.history, survey);
    facts["is_first"] = (survey.span().0 == 0).into();
    writer.add(&format!("survey.{}.{stage}", survey.kind.phrase_key()), facts);
}

/// `earlier` are those that have been told already.
fn write_episode(writer: &mut Writer, episode: &Episode, chapter: &Chapter, earlier: &[&Episode]) {
    let mut key = episode.kind.phrase_key();
    let mut facts = episode_facts(writer.history, episode);
    facts["link"] = link_word(episode, earlier).into();
    facts["is_again"] = is_like_an_earlier(episode, earlier).into();
    if let Some(hero) = episode.hero {
        let kills: Vec<_> = episode.harmful_blows().filter(|it| it.is_by(hero)).collect();
        if !kills.iter().all(|kill| chapter.surveys(kill)) {
            key = "career".to_owned();
        }
        facts["hero"] = json!(hero);
        facts["is_swift"] = kills.windows(2).all(|pair| pair[1].step <= pair[0].step + 1).into();
    }
    match episode.kind {
        EpisodeKind::Challenges => {
            let is_told = |it: &&TimedBlow| earlier.iter().flat_map(|it| &it.blows).any(|told| told.index == it.index);
            let told = episode.blows.iter().filter(|it| it.blow.manner == Manner::Challenge).filter(is_told).count();
            if SideTotals::of(episode.side, &episode.fighting()).toll as usize != told {
                facts["is_again"] = (told > 0).into();
                writer.add("episode.challenges", facts);
            }
        }
        EpisodeKind::Mishap => write_consequences(writer, episode),
        _ => {
            writer.add(&format!("episode.{key}"), facts);
            write_consequences(writer, episode);
        }
    }
}

/// How an episode follows on from the one told before it.
fn link_word(episode: &Episode, earlier: &[&Episode]) -> &'static str {
    let Some(end) = earlier.last().and_then(|last| last.harmful_blows().last()) else { return "first" };
    match episode.harmful_blows().next() {
        Some(start) if start.index < end.index || start.moment == end.moment => "meanwhile",
        _ => "then",
    }
}

fn is_like_an_earlier(episode: &Episode, earlier: &[&Episode]) -> bool {
    if let Some(hero) = episode.hero {
        let last_hero = earlier.last().and_then(|it| it.hero);
        last_hero.is_some_and(|it| it.side == hero.side && it.kind == hero.kind)
    } else if episode.place.is_some() {
        earlier.iter().any(|it| it.kind == episode.kind && it.place == episode.place)
    } else {
        earlier.iter().any(|it| actor_ids(it) == actor_ids(episode))
    }
}

fn actor_ids<'a>(episode: &Episode<'a>) -> BTreeSet<&'a str> {
    let mut ids = BTreeSet::new();
    for TimedBlow { blow, .. } in episode.blows.iter().copied() {
        ids.insert(blow.target.id.as_str());
        if let Some(by) = &blow.by {
            ids.insert(by.id.as_str());
        }
    }
    ids
}

/// What came of an episode: the hero's end, the loss of anybody with a title, units finished, and mishaps.
fn write_consequences(writer: &mut Writer, episode: &Episode) {
    let history = writer.history;
    let is_great_loss = |blow: &&Blow| blow.is_final && blow.target.title.is_some() && blow.target.side != episode.side;
    let great_losses: Vec<_> = episode.blows.iter().map(|timed| timed.blow).filter(is_great_loss).collect();
    if let Some(hero) = episode.hero
        && let (_, Some(fate)) = history.career(hero)
        && (fate.blow.target.title.is_some() || great_losses.is_empty())
    {
        let is_by_a_leader = fate.blow.by.as_ref().is_some_and(|by| by.title.is_some());
        writer.add(if is_by_a_leader { "fate.challenge" } else { "fate.any" }, blow_facts(history, fate.blow));
    }
    for blow in great_losses {
        let key = format!("loss.{}", blow.target.title.unwrap_or_default());
        if writer.can_render(&format!("article.{key}")) {
            writer.add(&key, blow_facts(history, blow));
        }
    }
    write_exits(writer, episode);
}

/// One sentence on the named units that were finished or came to grief, with a clause for each cause.
fn write_exits(writer: &mut Writer, episode: &Episode) {
    let mut exits: Vec<(&str, Vec<&Blow>)> = Vec::new();
    let blows = episode.blows.iter().map(|timed| timed.blow);
    for blow in blows.filter(|blow| blow.target.is_named && (blow.is_final || blow.by.is_none())) {
        let how = if blow.by.is_some() { "destroyed" } else { blow.how };
        match exits.iter_mut().find(|(known, _)| *known == how) {
            Some((_, alike)) => alike.push(blow),
            None => exits.push((how, vec![blow])),
        }
    }
    let mut clauses = Vec::new();
    for (how, blows) in exits {
        let mut actors: Vec<_> = blows.iter().map(|blow| &blow.target).collect();
        actors.sort_by_key(|actor| (actor.side, &actor.id));
        actors.dedup();
        let gone: Vec<_> = blows.iter().filter(|blow| blow.is_final).map(|blow| &blow.target).collect();
        let facts = json!({"actors": actors, "gone": gone, "is_sequel": episode.kind != EpisodeKind::Mishap});
        clauses.push(writer.clause(&format!("exit.{how}"), facts));
    }
    clauses.retain(|clause| !clause.is_empty());
    writer.add_sentence(&clauses.join("; "));
}

/// Gives its diagram. The only episode of a game is not called its turning point.
fn write_turning_point(writer: &mut Writer, episode: &Episode, is_one_of_several: bool) -> Part {
    let history = writer.history;
    let [first, second] = history.sides;
    let gainer = if episode.swing(first) < 0 { second } else { first };
    let is_decisive = history.is_won && gainer == first;
    let step = episode.climax(gainer);
    let mut facts = json!({
        "a": {"side": gainer},
        "b": {"side": history.other(gainer)},
        "hero": episode.hero,
        "is_last": step + 1 == writer.game.steps.len(),
    });
    if is_one_of_several {
        let key = if is_decisive {
            "turning.decisive"
        } else if history.is_won {
            "turning.wasted"
        } else {
            "turning.open"
        };
        writer.add(key, facts.clone());
    }
    facts["is_decisive"] = is_decisive.into();
    Part::Diagram { step, caption: sentence(&writer.clause("caption", facts)) }
}

fn episode_facts(history: &GameHistory, episode: &Episode) -> Value {
    let fighting = episode.fighting();
    json!({
        "a": SideTotals::of(episode.side, &fighting),
        "b": SideTotals::of(history.other(episode.side), &fighting),
        "place": episode.place,
        "blow": fighting.iter().find(|it| it.side() == Some(episode.side)).map(|it| it.blow),
        "steps": [episode.blows[0].step, episode.blows[episode.blows.len() - 1].step],
    })
}

/// One blow, with `b` the side that suffered it.
fn blow_facts(history: &GameHistory, blow: &Blow) -> Value {
    json!({"a": {"side": history.other(blow.target.side)}, "b": {"side": blow.target.side}, "blow": blow})
}
