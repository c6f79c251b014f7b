//! Ten times the record, the mail and the mailbox must cost no more than ten times as much.

use std::fs;
use std::path::Path;

use galloper::bench::Result;

use crate::long_games::{self, ORIGINALS, configure};
use crate::meter::{Cost, GALLOPER, heading, measure, verdict};

/// Ten, and a fifth more for noise.
const MOST: f64 = 12.0;

pub fn run(folder: &Path) -> Result<()> {
    let folder = folder.join("growth");
    let path = |name: &str, times: usize| folder.join(format!("{name}-{times}")).display().to_string();
    let (club, mut games) = long_games::play_games(&configure(&folder, "")?, 1, 0)?;
    for (name, times) in [("received", 1), ("received", 10), ("sent", 1), ("sent", 10)] {
        fs::create_dir(path(name, times))?;
    }
    for number in 1..=2_000 {
        let (order, answers) = games[0].play(&club)?;
        for times in [1, 10].into_iter().filter(|times| number <= 200 * times) {
            let keep = |name, mail: &[u8]| fs::write(format!("{}/{number}.eml", path(name, times)), mail);
            for letter in answers.iter().filter(|letter| letter.to.starts_with("white")) {
                keep("received", letter.raw.as_bytes())?;
            }
            if String::from_utf8_lossy(&order).lines().any(|line| line.starts_with("From:") && line.contains("white")) {
                keep("sent", &order)?;
            }
            if number == 200 * times {
                fs::write(path("record", times), club.record_of(&games[0].id))?;
            }
        }
    }
    for times in [1, 10] {
        let line = "In the centre, a knight charged a spearman, and slew him where he stood.";
        let lines = 1_000 * times;
        let head = "From: ann@club.test\nSubject: Re: Your move\nContent-Type: text";
        let plain = format!("> {line}\n").repeat(lines);
        let html = format!("<p><b>{line}</b></p>\n").repeat(lines);
        fs::write(path("plain", times), format!("{head}/plain\n\nc3-c4\n\nOn Monday, Bob wrote:\n{plain}"))?;
        fs::write(path("html", times), format!("{head}/html\n\n<p>c3-c4</p><blockquote>{html}</blockquote>"))?;
    }

    heading(&["Command", "Input", "Time", "Ten times the input", "Ratio", "Ratio of memory", "Goal: 10"]);
    let best = |words: &[&str], expected: &str| {
        (0..5).try_fold(Cost::UNKNOWN, |least, _| match measure(1, GALLOPER, words)? {
            (cost, printed) if printed.contains(expected) => Ok(least.least(cost)),
            (_, printed) => Err(format!("expected {expected:?} in {printed:.2000}").into()),
        })
    };
    for command in ["adjudicate", "audit", "report"] {
        compare(command, "a record of 200 orders", |times| best(&[command, &path("record", times)], "White"))?;
    }
    for kind in ["plain", "html"] {
        let input = format!("a mail that quotes 1,000 lines, {kind}");
        compare("read", &input, |times| best(&["read", "--json", &path(kind, times)], "[\"c3-c4\"]"))?;
    }
    compare("audit --mail --sent", "a player's mail of 200 orders", |times| {
        let [record, received, sent] = ["record", "received", "sent"].map(|name| path(name, times));
        best(&["audit", "--json", &record, "--mail", &received, "--sent", &sent], "\"valid\":true")
    })?;
    compare("serve --once", "a mailbox of 200 orders", |times| {
        let config = configure(path("mailbox", times).as_ref(), "")?;
        let (club, mut games) = long_games::copy_many(&config, 200 * times, ORIGINALS)?;
        long_games::post(&config, &club, &mut games)?;
        drop(club);
        match measure(1, GALLOPER, &["serve", "--once", "--config", &config.display().to_string()])? {
            (cost, log) if log.matches("answers=report,report").count() == games.len() => Ok(cost),
            (_, log) => Err(format!("not every order was reported:\n{log:.2000}").into()),
        }
    })
}

fn compare(command: &str, input: &str, cost: impl Fn(usize) -> Result<Cost>) -> Result<()> {
    let usual = cost(1)?;
    let large = cost(10)?;
    let time = large.wall / usual.wall;
    let memory = large.memory / usual.memory;
    let [usual, large] = [usual, large].map(|cost| cost.wall * 1e3);
    let verdict = verdict(time.max(memory) <= MOST);
    println!("| `{command}` | {input} | {usual:.0} ms | {large:.0} ms | {time:.1} | {memory:.1} | {verdict} |");
    Ok(())
}
