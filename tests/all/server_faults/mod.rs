//! Many games on the real servers, while everything that can go wrong does.
//!
//! The seed fixes the faults and the pauses before them; the machine decides what the judge is then doing.

mod relay;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use self::relay::Relay;
use crate::support::{Draft, JUDGE, Letter, MailServers, Running, finish, run_on};

/// Each game's two players have an address under these mailboxes, such as `white+3@club.test`.
const SIDES: [&str; 2] = ["white", "black"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Kill,
    Cut,
    Duplicate,
    RestartServers,
    Renumber,
}

struct Trial {
    servers: MailServers,
    relays: [Relay; 2],
    daemon: Running,
    luck: ChaCha8Rng,
    /// Every mail sent, by Message-ID, and the highest UID read in each side's mailbox.
    heard: HashMap<String, Letter>,
    read: [u32; 2],
    posted: Vec<Draft>,
    suffered: BTreeMap<Fault, usize>,
}

#[derive(Default)]
struct Game {
    id: String,
    /// Each that was sent, in order.
    orders: Vec<String>,
    is_resigned: bool,
    closings: Vec<Letter>,
}

impl Trial {
    fn begin(seed: u64) -> Self {
        let servers = MailServers::start();
        let ports = [servers.port("IMAPS"), servers.port("SMTPS")];
        let relays = ports.map(Relay::to);
        let reroute = |text: String, (port, relay): (&u16, &Relay)| {
            text.replace(&format!("= {port}\n"), &format!("= {}\n", relay.port))
        };
        let configuration = ports.iter().zip(&relays).fold(servers.configuration("tls"), reroute);
        let configuration = configuration + "[limits]\nmails_an_hour = 1000\nopen_challenges = 100\n";
        let daemon = Running(servers.judge(&configuration).stderr(servers.log("judge")).spawn().unwrap());
        let luck = ChaCha8Rng::seed_from_u64(seed);
        Self {
            servers,
            relays,
            daemon,
            luck,
            heard: HashMap::new(),
            read: [0; 2],
            posted: Vec::new(),
            suffered: BTreeMap::new(),
        }
    }

    fn below(&mut self, limit: usize) -> usize {
        self.luck.next_u32() as usize % limit
    }

    fn post(&mut self, draft: Draft) {
        self.servers.send(&draft);
        self.posted.push(draft);
    }

    fn suffer(&mut self, fault: Fault) {
        thread::sleep(Duration::from_millis(self.below(400) as u64));
        assert!(self.daemon.0.try_wait().unwrap().is_none(), "the judge has died:\n{}", self.servers.logged("judge"));
        *self.suffered.entry(fault).or_default() += 1;
        match fault {
            Fault::Kill => {
                self.daemon.0.kill().unwrap();
                self.daemon =
                    Running(self.servers.operator(&["serve"]).stderr(self.servers.log("judge")).spawn().unwrap());
            }
            Fault::Cut => self.relays.iter().for_each(Relay::cut),
            Fault::Duplicate => {
                let earlier = self.below(self.posted.len());
                self.servers.send(&self.posted[earlier]);
                self.servers.send(self.posted.last().unwrap());
            }
            Fault::RestartServers => {
                self.servers.control("start");
            }
            Fault::Renumber => {
                let validity = |servers: &MailServers| servers.mailbox(JUDGE).examine("INBOX").unwrap().uid_validity;
                let before = validity(&self.servers);
                self.servers.control("stop");
                for entry in fs::read_dir(self.servers.path("stack/mail/judge/Maildir")).unwrap().flatten() {
                    let name = entry.file_name().into_string().unwrap();
                    if name == "dovecot-uidlist" || name.starts_with("dovecot.") {
                        fs::remove_file(entry.path()).unwrap();
                    }
                }
                self.servers.control("start");
                assert_ne!(validity(&self.servers), before);
            }
        }
    }

    /// New mail, less any that has come before. That must be the very same mail.
    fn collect(&mut self) -> Vec<Letter> {
        let mut fresh = Vec::new();
        for (side, read) in SIDES.iter().zip(&mut self.read) {
            let fetched = self
                .servers
                .mailbox(&format!("{side}@club.test"))
                .uid_fetch(format!("{}:*", *read + 1), "(UID BODY.PEEK[])")
                .unwrap();
            for found in fetched.iter().filter(|found| found.body().is_some()) {
                *read = found.uid.unwrap().max(*read);
                let mail = Letter::parse(found.body().unwrap());
                match self.heard.insert(mail.message_id.clone(), mail.clone()) {
                    Some(earlier) => assert_eq!(earlier.text, mail.text),
                    None => fresh.push(mail),
                }
            }
        }
        fresh
    }

    /// What a player does about a mail. Each opens with his cavalry in reach of the enemy, so that dice fall.
    fn answer(&mut self, mail: &Letter, game: &mut Game, orders: usize) {
        assert_ne!(mail.kind, "refusal", "{}", mail.text);
        game.id = mail.game.clone();
        let text = match mail.kind.as_str() {
            "invitation" => "accept".to_owned(),
            _ if !mail.attachments.is_empty() => return game.closings.push(mail.clone()),
            _ if !mail.is_waiting => return,
            _ if game.orders.len() >= orders => {
                game.is_resigned = true;
                "resign".to_owned()
            }
            _ => {
                // The legal orders are worked out from the player's own mail, for the judge may be down.
                let moves = run_on("moves", self.record_in_mail(mail)).ok().out;
                let attacks: Vec<_> =
                    moves.lines().filter(|order| order.contains('x') || order.starts_with("fire")).collect();
                let choice = if attacks.is_empty() { moves.lines().collect() } else { attacks };
                game.orders.push(choice[self.below(choice.len())].to_owned());
                game.orders.last().unwrap().clone()
            }
        };
        let program = self.below(5);
        self.post(if mail.kind == "invitation" { mail.reply(&text) } else { mail.reply_in_program(program, &text) });
    }

    /// From the entries that the reader's mails have carried. A mail that is missing leaves a gap, which fails.
    fn record_in_mail(&self, latest: &Letter) -> String {
        let mut entries = BTreeMap::new();
        for mail in self.heard.values().filter(|mail| mail.to == latest.to) {
            let (end, carried) = mail.entries();
            entries.extend((end + 1 - carried.len()..).zip(carried));
        }
        entries.into_values().map(|entry| entry + "\n").collect()
    }
}

fn run_trial(seed: u64, count: usize, orders: usize, faults: &[(Fault, usize)]) {
    let mut trial = Trial::begin(seed);
    let mut plan: Vec<_> = faults.iter().flat_map(|(fault, times)| vec![*fault; *times]).collect();
    for place in 1..plan.len() {
        plan.swap(place, trial.below(place + 1));
    }
    let planned = plan.len();
    let mails = count * (orders + 3);
    let mut games: Vec<_> = (0..count).map(|_| Game::default()).collect();
    let mut challenges = (0..count).map(|n| {
        let field = "First: white\nPlace: white horse c8 e8 g8 k8 m8, foot d9 f9 h9 l9 n9 p9, general c8\n\
                     Place: black horse c11 e11 g11 k11 m11, foot d10 f10 h10 l10 n10 p10, general c11";
        Draft::new(
            &format!("white+{n}@club.test"),
            &format!("challenge black+{n}@club.test chessboard-war as white\n{field}"),
        )
    });
    trial.post(challenges.next().unwrap());
    let mut last_news = Instant::now();
    while games.iter().any(|game| game.closings.len() < 2) {
        for mail in trial.collect() {
            let n: usize = mail.to.split(['+', '@']).nth(1).unwrap().parse().unwrap();
            trial.answer(&mail, &mut games[n], orders);
            // Until they have played, the two mailboxes get few answers a day.
            for draft in challenges.by_ref().take(if mail.kind == "report" { count } else { 0 }) {
                trial.post(draft);
            }
            // Spread evenly over the mails, so that each finds the judge at work.
            while plan.len() > planned.saturating_sub(planned * trial.posted.len() / mails) {
                trial.suffer(plan.pop().unwrap());
            }
            last_news = Instant::now();
        }
        assert!(last_news.elapsed() < Duration::from_secs(200), "a mail is lost:\n{}", trial.servers.logged("judge"));
        thread::sleep(Duration::from_millis(100));
    }
    assert!(trial.suffered.iter().eq(faults.iter().map(|(fault, times)| (fault, times))), "{:?}", trial.suffered);

    let mut throws = 0;
    for game in &games {
        let record = finish(&mut trial.servers.operator(&["export", &game.id]), b"").ok().out;
        let audit = run_on("audit --json", &record).ok().json();
        assert!(audit["finished"] == true && game.is_resigned);
        throws += audit["throws"].as_array().unwrap().len();
        let played = record.lines().filter_map(|line| line.strip_prefix("white: ").or(line.strip_prefix("black: ")));
        assert!(played.eq(game.orders.iter().map(String::as_str).chain(["resign"])), "{:?}\n{record}", game.orders);
        for closing in &game.closings {
            assert_eq!(closing.attachments[0].1, record);
            let reports = trial.heard.values().filter(|mail| mail.to == closing.to && mail.kind == "report");
            let heads: Vec<_> = reports.map(|mail| mail.entries().0).collect();
            // The first position, each order and the resignation, once each.
            assert_eq!((heads.len(), heads.iter().collect::<HashSet<_>>().len()), (orders + 2, orders + 2));
        }
    }
    assert_eq!(trial.daemon.terminate(), Some(0));
    let status = finish(&mut trial.servers.operator(&["status", "--json"]), b"").ok().json();
    assert_eq!(status["games"], serde_json::json!({"live": 0, "held": 0, "finished": count, "list": []}));
    assert!(throws > count && !trial.servers.logged("judge").contains("ERROR"), "{}", trial.servers.logged("judge"));
    println!("{} orders and {throws} throws in {count} games, through {:?}", count * orders, trial.suffered);
}

/// `FAULTS=SEED` makes it 1,000 orders over 50 games.
#[test]
#[ignore = "needs root, Postfix and Dovecot: run scripts/test"]
fn no_order_is_lost_or_judged_twice_through_kills_cuts_restarts_duplicates_and_renumbering() {
    use Fault::*;
    match std::env::var("FAULTS") {
        Ok(seed) => run_trial(
            seed.parse().unwrap(),
            50,
            20,
            &[(Kill, 1000), (Cut, 30), (Duplicate, 50), (RestartServers, 5), (Renumber, 2)],
        ),
        Err(_) => run_trial(1, 5, 8, &[(Kill, 12), (Cut, 3), (Duplicate, 4), (RestartServers, 1), (Renumber, 1)]),
    }
}
