//! The whole loop, through failing servers, outages and a clock that jumps.

mod fake_provider;

use self::fake_provider::{Reading, Sending, Shared};
use super::clocks::begin;
use super::*;
use crate::daemon::admin::health;
use crate::daemon::data::folder;
use crate::daemon::sending::rate_limit::{Quota, RateLimiter};
use crate::daemon::sending::sender::Sender;
use crate::daemon::{Daemon, Error, StartOptions};
use crate::dice::{Dice, Stream};
use crate::mail::{Stage, Waker};
use crate::record::PlayerId;
use crate::time::{Seconds, Timestamp};

const TURN: Seconds = Seconds::days(5);
const GRACE: Seconds = Seconds::days(2);
/// For delays and errors of the clock that are too small for the judge to mind.
const SLACK: Seconds = Seconds::minutes(30);
const ORDERS: [&str; 4] = ["a1-a2", "r18-r17", "a2-a1", "r17-r18"];
const SENDING: [Sending; 10] = [
    Sending::Works,
    Sending::Down,
    Sending::RefusesTheLogin,
    Sending::Refuses(Stage::Recipient, 550, "Failure sending mail. Try again later"),
    Sending::Refuses(Stage::Recipient, 450, "4.7.1 Greylisted"),
    Sending::Refuses(Stage::Message, 554, "5.2.2 mailbox full; STOREDRV.Submission.Exception"),
    Sending::Refuses(Stage::Message, 554, "5.2.252 SendAsDenied"),
    Sending::Refuses(Stage::Message, 552, "5.7.0 This message was blocked"),
    Sending::RefusesPictures,
    Sending::Bounces,
];
const READING: [Reading; 6] = [
    Reading::Works,
    Reading::Down,
    Reading::FilesAsJunk,
    Reading::LocksUpJunk,
    Reading::GivesOnlyHeaders,
    Reading::GivesNothing,
];
/// In hours.
const SKEWS: [i64; 10] = [0, 0, 3, -3, 40, -40, 24 * 9, -24 * 9, 24 * 400, -24 * 3650];

struct Simulation {
    club: Club,
    world: Shared,
    daemon: Option<Daemon>,
    /// How many orders the players have sent.
    orders: usize,
    /// When the player who is to give the next was first asked for it, and first warned; and the subject to answer.
    asked: Option<(Timestamp, String)>,
    warned: Option<Timestamp>,
    /// The last order's mail, which its writer sends again if he is told that it has not come.
    last_sent: String,
    history: Vec<String>,
}

impl Simulation {
    fn new(is_a_maildir: bool) -> Self {
        let (mut club, _) = begin("clock 5 a move");
        club.judge.handler.data.push("data");
        folder::make(&folder::database(&club.handler().data)).unwrap();
        let world = Shared::default();
        world.lock().time = club.now();
        world.lock().is_a_maildir = is_a_maildir;
        let asked = Some((club.now(), club.latest(ANN).subject));
        let mut simulation = Self {
            club,
            world,
            daemon: None,
            orders: 0,
            asked,
            warned: None,
            last_sent: String::new(),
            history: Vec::new(),
        };
        simulation.start();
        simulation.pass(Seconds::ZERO);
        simulation
    }

    fn start(&mut self) {
        let store = self.club.store().clone();
        let world = || self.world.clone();
        let sender = Sender::new(store.clone(), Box::new(world()), RateLimiter::new(Quota::default(), store).unwrap());
        let handler = self.club.fresh_handler();
        let inbox = Box::new(world());
        let clocks = Arc::new(world());
        self.daemon =
            Daemon::with_handler(handler, inbox, sender, clocks, Waker::default(), StartOptions::default()).ok();
        assert!(self.daemon.is_some());
    }

    fn now(&self) -> Timestamp {
        self.world.lock().time
    }

    /// The judge, if it is running, then does all that it can. Gives the mail that has been delivered.
    fn pass(&mut self, seconds: Seconds) -> Vec<String> {
        self.world.lock().time += seconds;
        while let Some(daemon) = &mut self.daemon {
            match daemon.round() {
                Ok(None) => {}
                Ok(Some(_)) | Err(Error::Mail(_)) => break,
                Err(error) => panic!("{error}"),
            }
        }
        let delivered = std::mem::take(&mut self.world.lock().delivered);
        let game = self.club.game();
        let mover = self.orders % 2;
        let mut texts = Vec::new();
        for (time, to, raw) in delivered {
            let mail = MessageParser::default().parse(&raw).unwrap();
            let text = mail.body_text(0).unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
            let subject = mail.subject().unwrap();
            self.history.push(format!("hour {}: {to} is sent {subject:?}", time.since(self.club.now()) / HOUR));
            let is_current = subject.contains(&game.current_token(PlayerId::from_index(mover)).to_string())
                && game.ledger.state().orders() == self.orders;
            if to.as_str() == PLAYERS[mover] && raw.contains("X-Galloper-Waiting: yes") && is_current {
                self.asked.get_or_insert((time, subject.to_owned()));
                self.warned = self.warned.or(text.contains("You forfeit unless").then_some(time));
            }
            if text.contains("send it again") && self.last_sent.contains(&subject[subject.rfind('[').unwrap_or(0)..]) {
                self.last_sent = self.last_sent.replace("Message-ID: <", "Message-ID: <again.");
                let now = self.now();
                self.world.lock().post(self.last_sent.clone(), now);
            }
            texts.push(text);
        }
        texts
    }

    /// The player whose turn it is answers, if he has thought for so long by then.
    fn answer(&mut self, thought: Seconds, until: Timestamp) {
        let Some((asked, subject)) = self.asked.take_if(|(asked, _)| *asked + thought <= until) else { return };
        let from = PLAYERS[self.orders % 2];
        let order = ORDERS[self.orders % 4];
        let raw =
            format!("From: {from}\r\nSubject: Re: {subject}\r\nMessage-ID: <{asked}@club.test>\r\n\r\n{order}\r\n");
        self.world.lock().post(raw.clone(), asked + thought);
        self.last_sent = raw;
        self.history.push(format!("hour {}: {from} sends {order}", (asked + thought).since(self.club.now()) / HOUR));
        self.orders += 1;
        self.warned = None;
    }

    fn change_the_faults(&mut self, pick: &mut impl FnMut(usize) -> usize) {
        let mut world = self.world.lock();
        match pick(5) {
            0 => (world.sending, world.reading) = Default::default(),
            1 => (world.sending, world.victim) = (SENDING[pick(SENDING.len())], PLAYERS.get(pick(4)).copied()),
            2 => world.reading = READING[pick(READING.len())],
            // With no other clock, a jump that the judge has not seen is just like an outage.
            3 if self.daemon.is_some() || !world.is_a_maildir => world.skew = SKEWS[pick(SKEWS.len())] * HOUR.0 as i64,
            _ if self.daemon.take().is_some() && pick(2) == 0 => {}
            _ => {
                drop(world);
                self.start();
                world = self.world.lock();
            }
        }
        let hour = world.time.since(self.club.now()) / HOUR;
        let is_up = self.daemon.is_some();
        let sending = world.sending;
        let victim = world.victim;
        let reading = world.reading;
        let skew = world.skew / HOUR.0 as i64;
        self.history
            .push(format!("hour {hour}: {sending:?} for {victim:?}, {reading:?}, skew {skew}, running: {is_up}"));
    }

    fn troubles(&self) -> String {
        let handler = self.club.handler();
        let now = self.daemon.as_ref().unwrap().time.now();
        health::problems(&handler.store, &handler.data, HOUR, now).unwrap().into_iter().map(|it| it.what).collect()
    }
}

/// Each player uses any part of his time and his grace, until one falls silent.
fn simulate(seed: u32) {
    let mut luck = Stream::new(Digest::of(seed.to_le_bytes()));
    let mut pick = |choices: usize| usize::from(luck.roll(choices as u16) - 1);
    let mut simulation = Simulation::new(seed.is_multiple_of(4));
    let thoughts: Vec<_> = (0..pick(4)).map(|_| [HOUR, 3 * DAY, TURN + GRACE - SLACK][pick(3)]).collect();
    let calm = simulation.now() + 40 * DAY;
    let often = 3 + pick(12);
    while !simulation.club.game().ledger.is_finished() {
        if simulation.now() >= calm {
            let mut world = simulation.world.lock();
            (world.sending, world.reading) = Default::default();
            drop(world);
            if simulation.daemon.is_none() {
                simulation.start();
            }
        } else if pick(often) == 0 {
            simulation.change_the_faults(&mut pick);
            simulation.pass(Seconds::ZERO);
        }
        let step = (1 + pick(12) as u64) * HOUR;
        if let Some(thought) = thoughts.get(simulation.orders) {
            simulation.answer(*thought, simulation.now() + step);
        }
        simulation.pass(step);
        assert!(simulation.now() < calm + 40 * DAY, "seed {seed}: nobody forfeits\n{}", simulation.history.join("\n"));
    }
    let end = simulation.now() + SLACK;
    let asked = simulation.asked.as_ref().map(|(time, _)| *time);
    let is_fair = simulation.orders == thoughts.len()
        && simulation.club.game().ledger.state().orders() == simulation.orders
        && asked.is_some_and(|time| time + TURN + GRACE <= end)
        && simulation.warned.is_some_and(|time| time + GRACE <= end);
    assert!(
        is_fair,
        "seed {seed}: a forfeit at hour {}\n{}",
        end.since(simulation.club.now()) / HOUR,
        simulation.history.join("\n")
    );
    assert!(
        dice_deadlines::verdict(&simulation.club)
            .contains(&format!("run out for player {}", simulation.orders % 2 + 1))
    );
}

/// `STORMS=N` tries so many. In the last two, a warning bounces again and again.
#[test]
fn nobody_forfeits_without_his_report_his_warning_and_his_full_time_and_a_silent_player_does() {
    let storms = std::env::var("STORMS").map_or(24, |count| count.parse().unwrap());
    let failures: Vec<_> =
        (0..storms).chain([174, 248]).filter(|seed| std::panic::catch_unwind(|| simulate(*seed)).is_err()).collect();
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn a_report_that_goes_late_gives_the_true_deadline() {
    let mut simulation = Simulation::new(false);
    simulation.world.lock().sending = SENDING[3];
    simulation.answer(Seconds::ZERO, simulation.now());
    assert!((0..20).all(|_| simulation.pass(DAY).is_empty()));
    assert!(simulation.troubles().contains("clocks are stopped"));

    simulation.world.lock().sending = Sending::Works;
    let sent = simulation.pass(DAY);
    let deadline = "Thursday 15 April 2027 at 12:00 UTC";
    assert!(sent[0].contains(&format!("has until {deadline}")), "{}", sent[0]);
    assert!(
        sent[1].contains(&format!("Your time runs out on {deadline}"))
            && sent[1].contains("could not send it until now")
    );
    assert!(sent.len() == 2 && !sent.concat().contains("26 March") && simulation.troubles().is_empty());
}

#[test]
fn a_clock_that_jumps_is_reported_and_costs_nobody_time() {
    for (is_a_maildir, days) in [(false, 400), (false, -400), (true, 400), (true, -400)] {
        let mut simulation = Simulation::new(is_a_maildir);
        simulation.pass(DAY);
        simulation.world.lock().skew = days * DAY.0 as i64;
        assert!(
            simulation.pass(HOUR).is_empty() && simulation.troubles().contains("400 days"),
            "{}",
            simulation.troubles()
        );
        simulation.world.lock().skew = 0;
        assert!(simulation.pass(HOUR).is_empty() && simulation.troubles().is_empty());
        assert_eq!(simulation.club.game().clock(PlayerId::CHALLENGER).deadline(), Some(simulation.club.now() + TURN));
    }
}

#[test]
fn a_reply_or_a_bounce_that_is_out_of_reach_for_days_costs_no_time() {
    for (sending, reading, days) in [
        (Sending::Works, Reading::LocksUpJunk, 30),
        (Sending::Works, Reading::GivesNothing, 10),
        (Sending::Bounces, Reading::GivesOnlyHeaders, 4),
    ] {
        let mut simulation = Simulation::new(false);
        simulation.world.lock().sending = sending;
        if matches!(sending, Sending::Bounces) {
            let raw =
                format!("From: {}\r\nSubject: {}\r\n\r\na1-a2\r\n", PLAYERS[0], simulation.club.latest(ANN).subject);
            simulation.club.post(raw);
        } else {
            simulation.world.lock().reading = reading;
            simulation.answer(Seconds::ZERO, simulation.now());
        }
        simulation.world.lock().reading = reading;
        for _ in 0..days * 4 {
            simulation.pass(6 * HOUR);
        }
        let mut world = simulation.world.lock();
        (world.sending, world.reading) = Default::default();
        drop(world);
        simulation.pass(HOUR);
        assert!(
            simulation.club.game().clock(PlayerId::OPPONENT).deadline() >= Some(simulation.now() + TURN),
            "{reading:?}"
        );
    }
}
