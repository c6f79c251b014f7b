//! The games that Ann plays from a mail program. Bob's mail is written here.

use mail_parser::{MessageParser, PartType};

use super::program::{MailProgram, Style};
use crate::support::{ANN, BOB, Draft, JUDGE, Letter, MailServers, Running, eventually, finish, run_on, sha};

/// Ann's and Bob's, in Battle: one turn for each style of reply.
const TURNS: [(&str, &str); 4] = [("a2-a3", "h7-h6"), ("c2-c4", "g7-g6"), ("h2-h3", "a7-a6"), ("e2-e3", "b7-b6")];
/// Dice and purposes, likewise.
const ROLLS: [(&str, &str); 4] =
    [("2d6", "attack"), ("d20+1", "air strike on hex 1204"), ("12d6>=5", "flak over Orsha"), ("d100", "supply")];
const PHRASE: &str = "For the King";

pub fn play_from<P: MailProgram>() {
    let servers = MailServers::start();
    let _judge = Running(servers.judge(&servers.configuration("tls")).spawn().unwrap());
    let mut players = Players { program: P::start(&servers), servers: &servers };
    players.play_turns();
    players.roll_dice();
}

struct Players<'a, P> {
    servers: &'a MailServers,
    program: P,
}

impl<P: MailProgram> Players<'_, P> {
    fn play_turns(&mut self) {
        let mut latest = self.begin("battle as black");
        let mut typed = Vec::new();
        for (&style, (anns, bobs)) in P::STYLES.iter().zip(TURNS) {
            let [_, to_bob] = self.ann_replies(&latest, anns, style);
            self.servers.send(&to_bob.reply(bobs));
            self.report_to(BOB);
            latest = self.report_to(ANN);
            typed.extend([format!("white: {anns}"), format!("black: {bobs}")]);
        }
        self.expect_record(&latest.game, &typed);
    }

    fn roll_dice(&mut self) {
        let mut latest = self.begin("dice");
        let mut typed = Vec::new();
        for (&style, (dice, purpose)) in P::STYLES.iter().zip(ROLLS) {
            [latest, _] = self.ann_replies(&latest, &format!("roll {dice} {purpose}"), style);
            typed.push(format!("player-2: roll {dice} \"{purpose}\""));
        }
        self.expect_record(&latest.game, &typed);
    }

    /// Bob challenges Ann, and both accept. Gives her first report.
    fn begin(&mut self, game: &str) -> Letter {
        self.servers.send(&Draft::new(BOB, &format!("challenge {ANN} {game}")));
        self.servers.send(&self.servers.receive(BOB).reply("accept"));
        self.servers.receive(BOB).expect("notice", "");
        let invitation = self.servers.receive(ANN);
        let [to_ann, _] = self.ann_replies(&invitation, &format!("accept {PHRASE}"), P::STYLES[0]);
        to_ann
    }

    /// Gives the reports to Ann and to Bob.
    fn ann_replies(&mut self, letter: &Letter, line: &str, style: Style) -> [Letter; 2] {
        eprintln!("Ann replies {line:?} to {:?}, in {style:?}", letter.subject);
        self.program.reply(letter, line, style);
        expect_style(&self.reply_to(letter), line, style);
        [self.report_to(ANN), self.report_to(BOB)]
    }

    /// The mail in the judge's inbox that answers this letter.
    fn reply_to(&self, letter: &Letter) -> String {
        let mut inbox = self.servers.mailbox(JUDGE);
        let uid = eventually("Ann's reply to reach the judge", || {
            inbox.noop().unwrap();
            inbox.uid_search(format!("HEADER In-Reply-To {:?}", letter.message_id)).unwrap().into_iter().next()
        });
        let fetched = inbox.uid_fetch(uid.to_string(), "BODY.PEEK[]").unwrap();
        String::from_utf8_lossy(fetched.iter().find_map(|mail| mail.body()).unwrap()).into_owned()
    }

    fn report_to(&self, player: &str) -> Letter {
        self.servers.receive(player).expect("report", "").clone()
    }

    /// The record is sound, and has Ann's phrase, these orders, and nothing else that a player wrote.
    fn expect_record(&self, game: &str, typed: &[String]) {
        let record = finish(&mut self.servers.operator(&["export", game]), b"").ok().out;
        run_on("audit", &record).ok();
        let unfolded = record.replace("\n  ", " ");
        assert!(unfolded.contains(&format!("Salt: 2 phrase {}", sha(PHRASE))), "{record}");

        let play = unfolded.lines().skip_while(|entry| !entry.starts_with("Genesis:"));
        let judges_own = ["Genesis:", "Signed:", "Throw:", "Ruling:"];
        let written: Vec<&str> = play.filter(|entry| !judges_own.iter().any(|word| entry.starts_with(word))).collect();
        assert_eq!(written, typed, "{record}");
    }
}

/// A program that ignored a setting would otherwise pass, and leave that style untested.
fn expect_style(raw: &str, line: &str, style: Style) {
    let mail = MessageParser::default().parse(raw).unwrap();
    let is_html = mail.parts.iter().any(|part| matches!(part.body, PartType::Html(_)));
    assert_eq!(is_html, style.is_html, "whether this reply has HTML:\n{raw}");

    let text = mail.body_text(0).unwrap();
    let typed = text.lines().position(|found| found.trim() == line);
    let quotation = text.lines().position(|found| found.starts_with('>'));
    assert!(typed.is_some() && quotation.is_some(), "wanted {line:?} and a quotation in:\n{text}");
    assert_eq!(typed < quotation, style.is_above_quotation, "whether {line:?} is above the quotation:\n{text}");
}
