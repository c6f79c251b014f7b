//! The heaviest legal mail of each kind, judged and answered by a judge that has just started.

use std::fs;
use std::path::Path;
use std::time::SystemTime;

use galloper::bench::{GameId, Result, awaited_mail, begin, open_game, unrefused};
use galloper::testing::{Club, Draft};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::long_games::{Game, configure};
use crate::meter::{GALLOPER, heading, measure, verdict};

const BYSTANDER: &str = "bystander@club.test";
const MOST_SECONDS: f64 = 2.0;
const MOST_MEGABYTES: f64 = 256.0;

/// Brings a club to the point, and gives the mail.
type Case = fn(&Club) -> Result<Draft>;

const CASES: [(&str, Case); 17] = [
    ("2 MB of HTML, with every page of help asked for", html),
    ("50 challenges", challenges),
    ("10 previews on a table with five reserves", previews_with_reserves),
    ("10 previews on the largest table", previews_on_the_largest_table),
    ("10 previews in the largest sea fight", previews_at_sea),
    ("An order that sets off the longest run of stored ones, on the largest table", stored_run),
    ("5 disputes, late in a battle on the largest table", disputes_on_the_largest_table),
    ("A resignation there, with its articles", resignation_on_the_largest_table),
    ("The acceptance that fights the largest range-band battle at a stroke", battle_at_a_stroke),
    ("5 disputes, the record and `luck`, after 2,000 orders of Chessboard War", disputes_in_a_long_game),
    ("A resignation there, with its articles", resignation_in_a_long_game),
    ("50 rolls of 500 dice, at a table for 12", rolls),
    ("25 MB of files, at a table for 12", files),
    ("The last orders of a full umpired game, with the umpire's digest", last_orders),
    ("`moves` and `board` from its umpire", umpires_history),
    ("`end game` there", end_game),
    ("`end game` after 200 turns, with four players", end_of_many_turns),
];

pub fn run(folder: &Path) -> Result<()> {
    heading(&["Mail", "The next mail is answered after", "CPU time in all", "Memory", "Goal: 2 s and 256 MB"]);
    for ((name, case), number) in CASES.into_iter().zip(1..) {
        let folder = folder.join(format!("worst-{number}"));
        let config = configure(&folder, "[limits]\nmails_an_hour = 100000\n")?;
        let serve = || measure(1, GALLOPER, &["serve", "--once", "--config", &config.display().to_string()]);
        serve()?;
        let mail = case(&Club::open(&config)?).map_err(|error| format!("{name}: {error}"))?;
        fs::write(folder.join("in/new/1"), mail.to_bytes())?;
        fs::write(folder.join("in/new/2"), format!("From: {BYSTANDER}\n\nhelp\n"))?;
        let start = SystemTime::now();
        let (cost, log) = serve()?;
        if log.matches("judged a mail").count() != 2 || log.contains("refusal") {
            return Err(format!("{name}: it was not carried out:\n{log:.2000}").into());
        }
        let wait = answered(&folder)?.duration_since(start)?.as_secs_f64();
        let verdict = verdict(wait <= MOST_SECONDS && cost.memory <= MOST_MEGABYTES);
        println!("| {name} | {wait:.1} s | {:.1} s | {:.0} MB | {verdict} |", cost.cpu, cost.memory);
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// When the bystander's answer was delivered.
fn answered(folder: &Path) -> Result<SystemTime> {
    for mail in fs::read_dir(folder.join("out/new"))? {
        let mail = mail?;
        if mail.metadata()?.len() < 100_000 && fs::read_to_string(mail.path())?.contains(BYSTANDER) {
            return Ok(mail.metadata()?.modified()?);
        }
    }
    Err("the next mail was not answered".into())
}

fn say(club: &Club, id: &GameId, player: usize, text: &str) -> Result<()> {
    unrefused(club.exchange(&club.mail_in_game(id, player, text)))?;
    Ok(())
}

fn html(_: &Club) -> Result<Draft> {
    let rules = ["chessboard-war", "battle", "naval", "range-bands", "charge", "junior-general", "hundred-years"];
    let asked: String = rules.iter().map(|name| format!("<p>rules {name}</p>")).collect();
    let quoted = "<p><b>A knight</b> charged <i>a spearman</i>, and slew him.</p>".repeat(24_000);
    Ok(Draft { is_html: true, ..Draft::unnamed("ann@club.test", &format!("<p>help</p>{asked}<blockquote>{quoted}")) })
}

fn challenges(club: &Club) -> Result<Draft> {
    let lines: String = (0..50).map(|n| format!("challenge p{n}@club.test hundred-years\n")).collect();
    let id = begin(club, 0, "battle")?;
    awaited_mail(club, &id, &lines)
}

/// Twelve units a side, among sixteen woods and hills of sixteen corners.
fn largest_table(reserves: usize) -> String {
    let mut lines = "junior-general as white\nTable: 144 96\nTurns: 50\nFirst: white\n".to_owned();
    for place in 0..16 {
        let x = 14.0 + 16.5 * f64::from(place % 8);
        let y = 36.0 + 24.0 * f64::from(place / 8);
        let corner = |n: i32| {
            let angle = f64::from(n) * std::f64::consts::TAU / 16.0;
            let reach = if n % 2 == 0 { 7.0 } else { 5.0 };
            format!(", {:.0} {:.0}", x + reach * angle.cos(), y + reach * angle.sin())
        };
        lines += &format!(
            "{}: place{place}{}\n",
            ["Hill", "Orchard"][place as usize % 2],
            (0..16).map(corner).collect::<String>()
        );
    }
    for (side, y, facing) in [("white", 6, "N"), ("black", 90, "S")] {
        for unit in 0..12 {
            let reserve = if side == "white" && unit < reserves { ", reserve" } else { "" };
            lines += &format!("Unit: {side} {side}{unit}, foot at {} {y} facing {facing}{reserve}\n", 10 + 11 * unit);
        }
    }
    lines + "Objective: place3"
}

/// Each unit makes for a far place, through all the others.
fn crossing(side: &str) -> String {
    let order = |unit: usize| {
        let places =
            [15 - unit, unit, (unit + 8) % 16, 15 - unit, unit].map(|place| format!("advance to place{place}"));
        format!("{side}{unit}: {}", places.join(", "))
    };
    (0..12).map(order).collect::<Vec<_>>().join(". ")
}

fn previews_with_reserves(club: &Club) -> Result<Draft> {
    let units =
        (0..6).map(|n| format!("Unit: white Line{n}, foot at {} 4 facing N{}\n", 8 + 10 * n, [", reserve", ""][n / 5]));
    let scenario = "junior-general as white\nFirst: white\nUnit: black Militia, foot at 30 44 facing S\n";
    let id = begin(club, 0, &(scenario.to_owned() + &units.collect::<String>()))?;
    say(club, &id, 0, "all: advance")?;
    awaited_mail(club, &id, &(1..=10).map(|inches| format!("preview all: advance {inches}\n")).collect::<String>())
}

fn previews_on_the_largest_table(club: &Club) -> Result<Draft> {
    let id = begin(club, 0, &largest_table(5))?;
    say(club, &id, 0, &crossing("white"))?;
    awaited_mail(club, &id, &format!("preview {}\n", crossing("black")).repeat(10))
}

fn battle_on_the_largest_table(club: &Club, turns: usize, reserves: usize) -> Result<GameId> {
    let id = begin(club, 0, &largest_table(reserves))?;
    for turn in 0..turns {
        for (player, side) in ["white", "black"].into_iter().enumerate() {
            let order = if turn == 0 { crossing(side) + ". all: hold fire" } else { "continue".to_owned() };
            say(club, &id, player, &order)?;
        }
    }
    Ok(id)
}

fn stored_run(club: &Club) -> Result<Draft> {
    let id = battle_on_the_largest_table(club, 1, 0)?;
    say(club, &id, 1, "always continue")?;
    awaited_mail(club, &id, "continue\nalways continue")
}

fn disputes_on_the_largest_table(club: &Club) -> Result<Draft> {
    let id = battle_on_the_largest_table(club, 48, 5)?;
    awaited_mail(club, &id, "dispute 1\ndispute 2\ndispute 3\ndispute 4\ndispute 5")
}

fn resignation_on_the_largest_table(club: &Club) -> Result<Draft> {
    let id = battle_on_the_largest_table(club, 48, 5)?;
    awaited_mail(club, &id, "resign")
}

fn previews_at_sea(club: &Club) -> Result<Draft> {
    let mut scenario = "naval as white\nFirst: white\n".to_owned();
    for ship in 0..12 {
        let x = 6 + 5 * ship;
        scenario += &format!(
            "Ship: white cruiser Ajax{ship} at {x} 20 heading N\nShip: black cruiser Kite{ship} at {x} 30 heading S\n"
        );
    }
    let id = begin(club, 0, &scenario)?;
    awaited_mail(
        club,
        &id,
        &(0..10).map(|ship| format!("preview Ajax{ship}: ahead 2, fire at Kite{ship}\n")).collect::<String>(),
    )
}

fn battle_at_a_stroke(club: &Club) -> Result<Draft> {
    let invitations =
        unrefused(club.mail("ann@club.test", "challenge bob@club.test range-bands square auto scale 20 turns 40"))?;
    let id = invitations[0].game.parse()?;
    say(club, &id, 0, "accept")?;
    awaited_mail(club, &id, "accept")
}

fn long_game(club: &Club) -> Result<GameId> {
    let mut game = Game::new(begin(club, 0, "chessboard-war as white")?);
    for _ in 0..2_000 {
        game.play(club)?;
    }
    Ok(game.id)
}

fn disputes_in_a_long_game(club: &Club) -> Result<Draft> {
    let id = long_game(club)?;
    awaited_mail(club, &id, "dispute 1\ndispute 2\ndispute 3\ndispute 4\ndispute 5\nrecord\nmoves\nluck\nboard")
}

fn resignation_in_a_long_game(club: &Club) -> Result<Draft> {
    let id = long_game(club)?;
    awaited_mail(club, &id, "resign")
}

fn table_for_twelve(club: &Club) -> Result<GameId> {
    let others: Vec<_> = (1..12).map(|n| format!("p{n}@club.test")).collect();
    open_game(club, "ann@club.test", &format!("challenge {} dice", others.join(", ")))
}

fn rolls(club: &Club) -> Result<Draft> {
    let id = table_for_twelve(club)?;
    Ok(club.mail_in_game(&id, 0, &"roll 500d256 for the whole front\n".repeat(50)))
}

fn files(club: &Club) -> Result<Draft> {
    let id = table_for_twelve(club)?;
    let mut photograph = vec![0; 25_000_000];
    ChaCha8Rng::seed_from_u64(0).fill_bytes(&mut photograph);
    Ok(club.mail_in_game(&id, 0, "The board, as it stands.").attach("1.jpg", photograph))
}

/// So many characters of Russian, no two texts alike.
fn prose(characters: usize, number: usize) -> String {
    let line = |n: usize| format!("Уланы идут рысью к броду, а обоз следует за ними в полуверсте, {number} и {n}.\n");
    (0..characters / 80).map(line).collect()
}

fn umpired_game(club: &Club, sides: usize, each: usize) -> Result<GameId> {
    let players = |side: usize| (0..each).map(|n| format!("p{side}{n}@club.test")).collect::<Vec<_>>().join(", ");
    let names = ["Red", "Blue", "Green", "Buff", "Grey", "Gold", "Pink", "Teal"];
    let lines: String = (0..sides).map(|side| format!("Side {}: {}\n", names[side], players(side))).collect();
    open_game(club, "umpire@club.test", &format!("umpire a game\n{lines}"))
}

/// Twenty-four players and their umpire have written nearly all that they may. One player's orders are awaited.
fn full_umpired_game(club: &Club) -> Result<GameId> {
    let id = umpired_game(club, 8, 3)?;
    for turn in 0..4 {
        for ruling in 0..5 {
            say(club, &id, 0, &format!("To all: {}", prose(49_000, 5 * turn + ruling)))?;
        }
        say(club, &id, 0, "next turn")?;
        for player in 1..if turn < 3 { 25 } else { 24 } {
            say(club, &id, player, &prose(49_000, 25 * turn + player))?;
        }
    }
    Ok(id)
}

fn last_orders(club: &Club) -> Result<Draft> {
    let id = full_umpired_game(club)?;
    Ok(club.mail_in_game(&id, 24, &prose(49_000, 0)))
}

fn umpires_history(club: &Club) -> Result<Draft> {
    let id = full_umpired_game(club)?;
    Ok(club.mail_in_game(&id, 0, "moves\nboard"))
}

fn end_game(club: &Club) -> Result<Draft> {
    let id = full_umpired_game(club)?;
    Ok(club.mail_in_game(&id, 0, "end game"))
}

fn end_of_many_turns(club: &Club) -> Result<Draft> {
    let id = umpired_game(club, 2, 2)?;
    for turn in 0..200 {
        let rolls = "roll d6 Do they stand? 1-3 no; 4-6 yes\nsecret roll d6 Does it rain? 1 yes; else no";
        say(club, &id, 0, &format!("{rolls}\nTo Red: {0}To Blue: {0}next turn", prose(2_000, turn)))?;
        for player in 1..=4 {
            say(club, &id, player, &prose(900, turn))?;
        }
    }
    Ok(club.mail_in_game(&id, 0, "end game"))
}
