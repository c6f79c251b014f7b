//! A judge with 100,000 live games: its time for an order, and its memory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::{Duration, Instant};

use galloper::bench::{self, Result};
use galloper::testing::Club;

use crate::long_games::{self, Game, configure};
use crate::meter::{GALLOPER, fact, heading, measure, megabytes, percentile, time_on_a_core, verdict};

const GAMES: usize = 100_000;
const SAMPLES: usize = 1_000;
/// Judged by the daemon whose memory is measured.
const ORDERS: usize = 5_000;
/// The least share of a core, in hundredths, that `top` can show.
const IDLE: f64 = 0.1;

/// Both benchmarks use the same judge. Gives its configuration and its games.
fn many_games(folder: &Path) -> Result<(PathBuf, Vec<Game>)> {
    let config = configure(&folder.join("crowd"), "")?;
    let list = folder.join("crowd/games");
    if !list.exists() {
        let games = long_games::copy_many(&config, GAMES, GAMES)?.1;
        fs::write(&list, games.iter().map(|game| format!("{}\n", game.id)).collect::<String>())?;
    }
    Ok((
        config,
        fs::read_to_string(list)?.lines().map(|id| id.parse().map(Game::new)).collect::<std::result::Result<_, _>>()?,
    ))
}

pub fn order(folder: &Path) -> Result<()> {
    let (config, mut games) = many_games(folder)?;
    let first = Club::open(&config)?;
    let mut orders = Vec::new();
    games[0].play(&first)?;
    for game in &mut games[1..=SAMPLES] {
        orders.push(game.next_order(&first)?);
    }
    // Opened afresh, so that no game is in memory when its order comes.
    drop(first);
    let many = Club::open(&config)?;

    let (early, mut young) = long_games::play_games(&configure(&folder.join("early"), "")?, 100, 5)?;
    let (late, mut old) = long_games::play_games(&configure(&folder.join("late"), "")?, 100, 5)?;
    for _ in 5..2_000 - SAMPLES / 2 {
        old[0].play(&late)?;
    }

    // By turns, so that all three meet the same disk and the same neighbours.
    let mut times = [const { Vec::new() }; 3];
    for (sample, order) in orders.into_iter().enumerate() {
        let mails = [young[sample % 100].next_order(&early)?, old[0].next_order(&late)?, order];
        for ((club, mail), times) in [&early, &late, &many].into_iter().zip(mails).zip(&mut times) {
            let start = Instant::now();
            club.post(mail);
            times.push(start.elapsed().as_secs_f64() * 1e3);
            if bench::unrefused(club.collect())?.len() != 2 {
                return Err("an order was not reported to both players".into());
            }
        }
    }
    let figures = times.map(|mut times| [50, 99].map(|percent| percentile(&mut times, percent)));
    let [usual, slow] = figures[0];
    heading(&["An order", "p50", "p99", "Ratio of p50", "Ratio of p99", "Goal: 1.5"]);
    println!("| Turn 10, 100 games | {usual:.2} ms | {slow:.2} ms | | | |");
    for (name, [p50, p99]) in ["Turn 2,000, 100 games", "Turn 10, 100,000 games"].into_iter().zip(&figures[1..]) {
        let of_p50 = p50 / usual;
        let of_p99 = p99 / slow;
        let verdict = verdict(of_p50.max(of_p99) <= 1.5);
        println!("| {name} | {p50:.2} ms | {p99:.2} ms | {of_p50:.2} | {of_p99:.2} | {verdict} |");
    }
    Ok(())
}

pub fn memory(folder: &Path) -> Result<()> {
    let (config, mut games) = many_games(folder)?;
    let home = folder.join("crowd");
    let path = config.display().to_string();
    let club = Club::open(&config)?;
    games[0].play(&club)?;
    let waiting = configure(&folder.join("waiting"), "")?;
    long_games::post(&waiting, &club, &mut games[GAMES - ORDERS..])?;
    let [question] = club.send(bench::awaited_mail(&club, &games[GAMES / 2].id, "forget me")?);
    let farewell = question.reply("forget me").to_bytes();
    drop(club);
    // A database's first start looks at every game, for a key that may be lost.
    measure(1, GALLOPER, &["serve", "--once", "--config", &path])?;

    let start = Instant::now();
    let daemon = Daemon(
        Command::new(GALLOPER).args(["serve", "--config", &path]).stderr(File::create(home.join("log"))?).spawn()?,
    );
    await_that("the judge to start", || Ok(home.join("data/db/control").exists()))?;
    let start_up = start.elapsed().as_secs_f64();
    let at_start = daemon.peak()?;

    let answers = || Ok::<_, std::io::Error>(fs::read_dir(home.join("out/new"))?.count());
    for mail in fs::read_dir(waiting.with_file_name("in/new"))? {
        let mail = mail?;
        fs::rename(mail.path(), home.join("in/new").join(mail.file_name()))?;
    }
    await_that("the reports", || Ok(answers()? == 2 * ORDERS))?;
    let at_work = daemon.peak()?;

    measure(1, GALLOPER, &["status", "--games", "--json", "--config", &path])?;
    measure(1, GALLOPER, &["backup", "--config", &path, &home.join("backup").display().to_string()])?;
    let at_backup = daemon.peak()?;
    fs::write(home.join("farewell"), farewell)?;
    fs::rename(home.join("farewell"), home.join("in/new/farewell"))?;
    await_that("the farewell", || Ok(answers()? == 2 * ORDERS + 2))?;
    let start = Instant::now();
    await_that("the rewriting", || Ok(fs::read_to_string(home.join("log"))?.contains("rewrote the database")))?;
    let editable = start.elapsed().as_secs_f64();

    // sled's spare threads take a few seconds to end.
    sleep(Duration::from_secs(10));
    let before = daemon.time_on_a_core()?;
    let rest = Duration::from_secs(20);
    sleep(rest);
    let idle = 100.0 * (daemon.time_on_a_core()? - before) / rest.as_secs_f64();
    let at_most = daemon.peak()?;
    let du = measure(1, "du", &["-sk", &home.join("data/db").display().to_string()])?.1;
    let disk = megabytes(du.split('\t').next().unwrap_or_default().parse()?) * 1e3 / GAMES as f64;

    heading(&["With 100,000 live games", "", "Goal"]);
    for (when, peak) in [
        ("at the start", at_start),
        ("after 5,000 orders", at_work),
        ("after every game is listed and backed up", at_backup),
        ("after a `forget me` has had the database rewritten", at_most),
    ] {
        println!("| Most resident memory {when} | {peak:.0} MB | 300 MB: {} |", verdict(peak < 300.0));
    }
    println!("| Idle, of one core | {idle:.2}% | {IDLE}%: {} |", verdict(idle <= IDLE));
    println!("| Rewriting, while no mail is judged | {editable:.0} s | |");
    println!("| Start-up | {start_up:.1} s | |\n| Disk for each game | {disk:.1} kB | |");
    Ok(())
}

struct Daemon(Child);

impl Daemon {
    fn peak(&self) -> Result<f64> {
        Ok(megabytes(fact(&format!("/proc/{}/status", self.0.id()), "VmHWM")?.trim_end_matches(" kB").parse()?))
    }

    fn time_on_a_core(&self) -> Result<f64> {
        fs::read_dir(format!("/proc/{}/task", self.0.id()))?.map(|task| time_on_a_core(&task?.path())).sum()
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn await_that(what: &str, mut has_come: impl FnMut() -> Result<bool>) -> Result<()> {
    let start = Instant::now();
    while !has_come()? {
        if start.elapsed() > Duration::from_secs(300) {
            return Err(format!("waited five minutes for {what}").into());
        }
        sleep((start.elapsed() / 50).max(Duration::from_millis(5)));
    }
    Ok(())
}
