//! The closing articles of 50 seeded games of each rule set, held against their records.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use rayon::prelude::*;
use serde_json::Value;

use super::{Recorder, SeededRng, assert_well_worded};
use crate::engine::{GameState, StepLog};
use crate::orders_file;
use crate::orders_file::{FileInputs, PlayedGame};
use crate::record::{self, DiceMode};
use crate::report::{self, Article};
use crate::rules::{Deed, Detail, Loss, RuleSet, Seat};

const GAMES: usize = 50;
/// So many of each rule set are fought out by the built-in player, on its first terms.
const FULL_GAMES: usize = 20;

struct Played {
    name: String,
    is_full: bool,
    record: String,
    luck: record::Luck,
    game: PlayedGame,
    article: Article,
}

static PLAYED: LazyLock<Vec<Played>> = LazyLock::new(|| {
    let sets: Vec<_> = super::reported().collect();
    (0..GAMES * sets.len()).into_par_iter().map(|game| play(sets[game % sets.len()], game / sets.len())).collect()
});

/// The other games take each of the terms in turn, are half played at random, and may be given up early.
fn play(rules: &'static RuleSet, number: usize) -> Played {
    let name = format!("{}-{number}", rules.name);
    let is_full = number < FULL_GAMES;
    let options = rules.sample_options[if is_full { 0 } else { number % rules.sample_options.len() }];
    let mut recorder = Recorder::begin(DiceMode::Judge, rules, rules.terms(options, &[]).unwrap(), &name);
    let mut luck = SeededRng::new(&name);
    let most_orders = if is_full { usize::MAX } else { [luck.below(8), 40][luck.below(3).min(1)] };
    while let Some(seat) = recorder.ledger.state().waiting().first() {
        let state = recorder.ledger.state();
        let order = if state.orders() >= most_orders {
            ["resign", "draw"][number % 2].to_owned()
        } else if !is_full && luck.below(2) == 0 {
            luck.pick(&state.judged().unwrap().legal(seat)).clone()
        } else {
            state.judged().unwrap().advise(seat, &mut luck.0).unwrap()
        };
        let is_offered = state.draw_offered_by().is_some();
        let enemy = state.seats().find(|other| state.side(*other) != state.side(seat)).unwrap();
        recorder.give(if is_offered { enemy } else { seat }, &order);
    }
    let record = recorder.record();
    let game = orders_file::adjudicate(&record, &FileInputs::NOTHING, Detail::Story).unwrap();
    Played { name, is_full, article: Article::of(&game), luck: recorder.ledger.luck().clone(), record, game }
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty()).collect()
}

fn sentences(article: &Article) -> Vec<&str> {
    let paragraphs = article.body.iter().filter_map(|part| match part {
        report::Part::Paragraph { text } => Some(text),
        _ => None,
    });
    let prose = paragraphs.chain(&article.lessons).chain([&article.note]);
    prose.flat_map(|text| text.split_inclusive(". ")).map(str::trim).collect()
}

/// A number as prose writes it. "One" and "first" have too many other uses.
fn number(word: &str) -> Option<u64> {
    let word = word.to_lowercase();
    let among = |words: &str| words.split(' ').zip(2..).find(|(known, _)| *known == word).map(|(_, number)| number);
    among("two three four five six seven eight nine ten eleven twelve")
        .or_else(|| among("second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"))
        .or_else(|| among("twice"))
        .or_else(|| word.trim_end_matches(char::is_alphabetic).parse().ok())
}

/// Every value within some facts, with its key. The view of a position is too rich to prove much.
fn within<'a>(key: &'a str, facts: &'a Value) -> Vec<(&'a str, &'a Value)> {
    let inner: Vec<_> = match facts {
        Value::Object(fields) => {
            let fields = fields.iter().filter(|(name, _)| key != "view" || ["turn", "value"].contains(&name.as_str()));
            fields.flat_map(|(name, fact)| within(name, fact)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| within(key, item)).collect(),
        _ => Vec::new(),
    };
    [vec![(key, facts)], inner].concat()
}

fn lost(losses: &[Loss], side: &str) -> u64 {
    losses.iter().filter(|loss| loss.side == side).map(|loss| u64::from(loss.count)).sum()
}

/// Every word that a template could supply.
static VOCABULARY: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    report::built_in_files().iter().flat_map(|(_, text)| words(text)).map(str::to_lowercase).collect()
});

fn is_in_the_templates(word: &str) -> bool {
    [word, word.trim_end_matches('s')].iter().any(|word| VOCABULARY.contains(&word.to_lowercase()))
}

#[test]
fn the_deeds_of_each_step_are_what_the_casualty_return_says() {
    for Played { name, game, .. } in &*PLAYED {
        for story in game.steps.iter().filter_map(|step| step.story.as_ref()) {
            for side in game.state.sides() {
                let fallen = story.deeds.iter().map(|deed| match deed {
                    Deed::Blow(blow) if blow.target.side == side => u64::from(blow.fallen),
                    _ => 0,
                });
                assert_eq!(
                    fallen.sum::<u64>(),
                    lost(&story.after.losses(), side) - lost(&story.before.losses(), side),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn the_facts_behind_each_sentence_are_those_of_the_record() {
    let mut checked: HashMap<&str, usize> = HashMap::new();
    for Played { name, record, luck, game, article, .. } in &*PLAYED {
        let course = report::timeline(game);
        let losses = game.state.judged().unwrap().losses();
        let result = record.lines().find_map(|line| line.strip_prefix("Result: ")).unwrap();
        let (winner, how) = result.split_once(' ').unwrap();
        let mut told: HashMap<&str, u64> = HashMap::new();
        for (key, facts, text) in &article.claims {
            let about = format!("{name}: {key}: {text}");
            let parties = || ["a", "b"].into_iter().filter_map(|it| Some((facts[it]["side"].as_str()?, &facts[it])));
            let sort = key.split('.').next().unwrap();
            *checked.entry(sort).or_default() += 1;
            if let Some(is_won) = facts["is_won"].as_bool() {
                assert_eq!(if is_won { facts["a"]["side"].as_str().unwrap() } else { "draw" }, winner, "{about}");
                for (side, party) in parties() {
                    assert_eq!(party["toll"], lost(&losses, side), "{about}");
                }
            }
            match (sort, key.as_str()) {
                ("end", _) => assert_eq!(*key, format!("end.{how}"), "{about}"),
                ("forces", _) => {
                    for (side, party) in parties() {
                        let pieces = course[course.len() - 1].0.roll_call();
                        let left: u32 = pieces.iter().filter(|it| it.actor.side == side).map(|it| it.figures).sum();
                        assert_eq!(party["total"], u64::from(left) + lost(&losses, side), "{about}");
                    }
                }
                ("episode" | "survey", _) => {
                    for (side, party) in parties() {
                        let [first, last] = [0, 1].map(|end| facts["steps"][end].as_u64().unwrap() as usize);
                        let before = lost(&game.steps[first].story.as_ref().unwrap().before.losses(), side);
                        let toll = party["toll"].as_u64().unwrap();
                        assert!(toll <= lost(&course[last].0.losses(), side) - before, "{about}");
                        // A soldier's career is part of some survey.
                        let is_detail = facts.get("hero").is_some() || key == "episode.challenges";
                        *told.entry(side).or_default() += if is_detail { 0 } else { toll };
                    }
                }
                (_, "opening.toss" | "opening.against_toss") => {
                    let first = facts[if key == "opening.toss" { "a" } else { "b" }]["side"].as_str().unwrap();
                    let is_ruled =
                        |line: &str| line.starts_with(&format!("Ruling: {first} ")) && line.ends_with(" first");
                    assert!(record.lines().any(is_ruled), "{about}");
                }
                (_, "luck.fair") => {
                    for (side, party) in parties() {
                        assert_eq!(party["won"], luck.0[side].runs.iter().map(|run| run.won).sum::<u32>(), "{about}");
                    }
                }
                (_, "turning.decisive" | "lesson.price" | "lesson.thrift" | "lesson.challenge") | ("finale", _) => {
                    assert_eq!(facts["a"]["side"], winner, "{about}");
                }
                (_, "turning.wasted") => assert_eq!(facts["b"]["side"], winner, "{about}"),
                _ => {}
            }
            if let Some(instance) = facts.get("instance") {
                let runs =
                    luck.0[instance["side"].as_str().unwrap()].runs.iter().filter(|run| instance["what"] == run.what);
                let (tried, won) = runs.fold((0, 0), |(tried, won), run| (tried + run.tried, won + run.won));
                assert_eq!((&instance["tried"], &instance["won"]), (&tried.into(), &won.into()), "{about}");
            }
        }
        // Nobody is killed twice.
        for (side, toll) in &told {
            assert!(*toll <= lost(&losses, side), "{name}");
        }
        // And between them the surveys account for all but the last to fall.
        if article.claims.iter().any(|(key, ..)| key.starts_with("survey")) {
            for (side, toll) in &told {
                assert!(toll + 1 >= lost(&losses, side), "{name}");
            }
        }
    }
    for sort in ["forces", "opening", "episode", "turning", "finale", "end", "luck", "lesson", "brief"] {
        assert!(checked[sort] >= 40, "{sort}: {checked:?}");
    }
}

#[test]
fn each_number_and_name_in_a_sentence_is_among_its_facts() {
    /// The figures of the rules themselves, and "the two sides".
    const CONSTANTS: [&str; 8] =
        ["four turns", "ten moves", "two hundred", "two moves", "the two ", "second", "Two turrets", "let in ten"];
    for Played { name, record, game, article, .. } in &*PLAYED {
        let commanders: Vec<_> = game.commanders.iter().flat_map(|(_, names)| names).flat_map(|it| words(it)).collect();
        for (key, facts, text) in article.claims.iter().filter(|(key, ..)| key != "byline") {
            let facts = within("", facts);
            let mut numbers: BTreeSet<_> = facts.iter().filter_map(|(_, fact)| fact.as_u64()).collect();
            for (key, fact) in &facts {
                // Lists are counted, by side too; and all challengers but the last failed.
                let items = fact.as_array().map(Vec::as_slice).unwrap_or_default();
                let white = items.iter().filter(|item| item["side"] == "white").count();
                numbers.extend([items.len(), white, items.len() - white].map(|count| count as u64));
                numbers.extend(fact.as_u64().filter(|_| *key == "challenges").map(|count| count.saturating_sub(1)));
            }
            let without = |text: String, it: &&str| text.replace(it, " ").replace(&it.to_lowercase(), " ");
            let text =
                if key.starts_with("finale") { text.clone() } else { CONSTANTS.iter().fold(text.clone(), without) };
            for word in words(&text) {
                if let Some(number) = number(word) {
                    assert!(numbers.contains(&number), "{name}: {key}: {word} in {text}");
                } else if !is_in_the_templates(word) && !commanders.contains(&word) {
                    let is_actor = facts.iter().any(|(key, fact)| *key == "id" && *fact == word);
                    assert!(is_actor && record.contains(word), "{name}: {key}: {word} in {text}");
                }
            }
        }
    }
}

/// Read from the prose alone: what follows a commander's name, up to the other's, is that side's.
#[test]
fn the_losses_and_the_result_are_put_down_to_the_right_commander() {
    for Played { name, game, article, .. } in PLAYED.iter().filter(|played| !played.article.is_brief) {
        let claim = |sort: &str| &article.claims.iter().find(|(key, ..)| key.starts_with(sort)).unwrap().2;
        let survivors = game.state.judged().unwrap().scene().roll_call();
        let outcome = game.state.outcome().unwrap();
        for (side, names) in &game.commanders {
            let other = &game.commanders.iter().find(|(other, _)| other != side).unwrap().1[0];
            let own: Vec<_> =
                claim("losses").split(&names[0]).skip(1).filter_map(|it| it.split(other).next()).collect();
            let own = own.join(" ");
            let toll = lost(&game.state.judged().unwrap().losses(), side);
            let pieces = game.steps.iter().find_map(|step| step.story.as_ref()).unwrap().before.roll_call();
            let (ships, others): (Vec<_>, Vec<_>) =
                pieces.iter().filter(|it| it.actor.side == side).partition(|it| it.actor.is_named && it.figures == 1);
            if others.is_empty() && !ships.is_empty() {
                for ship in ships {
                    let is_sunk = !survivors.iter().any(|piece| piece.actor == ship.actor);
                    assert_eq!(words(&own).contains(&&*ship.actor.id), is_sunk, "{name}: {own}");
                }
            } else {
                // "Of 45" is the strength, and "the General" is one.
                let own = words(own.split(" of ").next().unwrap().split(" out").next().unwrap());
                let one = |word: &str| u64::from(["a", "an", "one", "General", "Ammunition"].contains(&word));
                assert_eq!(
                    own.iter().map(|word| number(word).unwrap_or(one(word))).sum::<u64>(),
                    toll,
                    "{name}: {own:?}"
                );
            }
            if outcome.winner.as_deref() == Some(side) {
                assert!(claim("end").contains(&names[0]), "{name}: {}", claim("end"));
            }
        }
        assert_eq!(claim("end").contains("draw"), outcome.winner.is_none(), "{name}: {}", claim("end"));
    }
}

#[test]
fn the_english_is_sound() {
    let phrases = report::built_in_files().into_iter().filter(|(path, _)| path.ends_with("article.toml"));
    let nouns: Vec<(String, String)> = phrases
        .flat_map(|(_, text)| text.parse::<toml::Table>().unwrap())
        .filter_map(|(_, book)| Some((book.get("words")?["one"].clone(), book["words"]["many"].clone())))
        .flat_map(|(one, many)| {
            let pair = |(kind, noun): (&String, &toml::Value)| {
                Some((one.get(kind)?.as_str()?.to_owned(), noun.as_str()?.to_owned()))
            };
            many.as_table().unwrap().iter().filter_map(pair).collect::<Vec<_>>()
        })
        .chain(
            ["hit", "move", "order", "turn", "time", "unit", "point", "shell"].map(|it| (it.into(), format!("{it}s"))),
        )
        .collect();
    for Played { name, game, article, .. } in &*PLAYED {
        assert_well_worded(&article.text(game));
        for passage in article.passages() {
            for flaw in ["  ", " .", ",.", ",,", " ;", ";.", "None", "[", "'s's", " no times", "not at all in"] {
                assert!(!passage.contains(flaw), "{name}: {flaw:?} in {passage}");
            }
            let bare: Vec<_> = passage.split(' ').map(|word| word.trim_end_matches(['.', ',', ';', ':'])).collect();
            for pair in bare.windows(2).map(|pair| [pair[0].to_lowercase(), pair[1].to_lowercase()]) {
                let is_plural =
                    nouns.iter().any(|(_, many)| *many == pair[1]) && !passage.contains("infantry battalion");
                let is_wrong = match &*pair[0] {
                    "a" | "an" | "one" | "1" if is_plural => true,
                    "an" => !pair[1].starts_with(['a', 'e', 'i', 'o', 'u']),
                    "0" | "the" | "a" | "of" | "and" | "to" => pair[0] == pair[1] || pair[0] == "0",
                    _ => false,
                };
                assert!(!is_wrong, "{name}: {pair:?} in {passage}");
            }
        }
        for sentence in sentences(article) {
            assert!(sentence.starts_with(char::is_uppercase) && sentence.ends_with('.'), "{name}: {sentence}");
        }
    }
}

#[test]
fn a_full_game_has_an_article_of_the_right_length_and_a_slight_one_three_sentences() {
    for Played { name, is_full, game, article, .. } in &*PLAYED {
        let words = article.word_count();
        assert!(words <= 700 && (words >= 300 || !is_full), "{name}: {words} words");
        assert!(!is_full || (2..=3).contains(&article.lessons.len()), "{name}: {:?}", article.lessons);
        let has_diagram = article.body.iter().any(|part| matches!(part, report::Part::Diagram { .. }));
        assert!(!is_full || has_diagram, "{name}");
        assert!(!article.is_brief || sentences(article).len() == 3, "{name}: {:?}", sentences(article));
        let throws = game.steps.iter().filter_map(|step| step.throw.as_ref()).map(|it| it.dice.len()).sum::<usize>();
        assert!(article.is_brief || game.state.orders() > 4 || throws > 10, "{name}");
    }
}

#[test]
fn no_article_repeats_itself_and_twenty_seldom_repeat_each_other() {
    for Played { name, article, .. } in &*PLAYED {
        let sentences = sentences(article);
        assert_eq!(sentences.iter().collect::<BTreeSet<_>>().len(), sentences.len(), "{name}: {sentences:#?}");
    }
    for rules in super::reported() {
        let full = PLAYED.iter().filter(|played| played.is_full && played.game.state.rules().name == rules.name);
        let all: Vec<_> = full.flat_map(|played| sentences(&played.article)).collect();
        let mut repeated: Vec<_> = all.iter().filter(|it| all.iter().filter(|other| other == it).count() > 1).collect();
        repeated.sort();
        println!("{}: {} of {} sentences occur more than once", rules.name, repeated.len(), all.len());
        assert!(5 * repeated.len() < all.len(), "{}: {} of {}: {repeated:#?}", rules.name, repeated.len(), all.len());
    }
}

#[test]
fn the_same_record_always_has_the_same_article() {
    for Played { record, game, article, .. } in PLAYED.iter().take(8) {
        let again = orders_file::adjudicate(record, &FileInputs::NOTHING, Detail::Story).unwrap();
        assert_eq!(Article::of(&again).text(&again), article.text(game));
    }
}

#[test]
fn a_forfeit_and_a_game_that_is_not_over_are_told_as_such() {
    for Played { game, .. } in PLAYED.iter().take(super::reported().count()) {
        let mut game = game.clone();
        let rules = game.state.rules();
        let terms = rules.terms(rules.sample_options[0], &[]).unwrap();
        game.steps.pop();
        game.state = GameState::set_up(rules, &terms).unwrap();
        let unfinished = Article::of(&game);
        assert!(unfinished.text(&game).contains("undecided") && unfinished.lessons.is_empty());
        game.state.forfeit(&[Seat(0)], &mut StepLog::new(Detail::Nothing));
        let forfeited = Article::of(&game);
        assert!(forfeited.passages().any(|passage| passage.contains("won by forfeit")));
        for article in [unfinished, forfeited] {
            assert_well_worded(&article.text(&game));
        }
    }
}
