//! The demo's game: the real daemon on a Maildir, and players who answer it as a mail program would: built in, or from a script.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use super::script::script;
use crate::cli::common::outcome::Failure;
use crate::daemon::{self, Config, Daemon};
use crate::dice::Stream;
use crate::evidence::{JudgeMail, PlayerEvidence};
use crate::mail::{Access, Maildir};
use crate::record::{Ledger, Phase, PlayerId};
use crate::rules::{RuleSet, RulesKind};
use crate::second::{Second, SentOrders};
use crate::store;
use crate::time::Timestamp;

const OPERATOR: &str = "secretary@club.example";
const JUDGE: &str = "judge@club.example";
const BUILT_IN: [&str; 2] = ["Arthur", "Modred"];

pub struct DemoGame {
    daemon: Daemon,
    /// The database and the key, which are of no use once the game is over.
    data: tempfile::TempDir,
    mail: PathBuf,
    inbox: Maildir,
    posted: u64,
    rng: Stream,
    /// In the invitation's order.
    players: Vec<Player>,
}

struct Player {
    name: &'static str,
    address: String,
    latest: Option<JudgeMail>,
    /// His orders that his second has yet to be told of.
    given: Vec<String>,
}

/// A mail to the judge, or from it.
#[derive(Clone, Default)]
pub struct ShownMail {
    pub from: String,
    pub to: String,
    pub subject: String,
    pub text: String,
    /// Empty for a player's mail.
    pub kind: String,
    pub is_for_the_opener: bool,
    pub is_opening: bool,
    pub is_closing: bool,
}

type Show<'a> = &'a mut dyn FnMut(&ShownMail) -> io::Result<()>;

impl DemoGame {
    pub fn set_up(folder: &Path) -> Result<Self, Failure> {
        let unusable =
            |error| Failure::Usage(format!("{} cannot be used ({error}); give another --out", folder.display()));
        fs::create_dir_all(folder).map_err(unusable)?;
        // An earlier demo's mail is left where it is.
        let names = (1..).map(|n| if n == 1 { "mail".to_owned() } else { format!("mail-{n}") });
        let mail = names.map(|name| folder.join(name)).find(|mail| !mail.exists()).unwrap_or_default();
        let mail = std::path::absolute(mail)?;
        fs::create_dir(&mail).map_err(unusable)?;

        let data = tempfile::tempdir()?;
        let path = |name| toml::Value::from(mail.join(name).display().to_string());
        let config = data.path().join("judge.toml");
        fs::write(
            &config,
            format!(
                "address = {JUDGE:?}\noperator = [{OPERATOR:?}]\n[maildir]\ninbox = {}\noutbox = {}\n",
                path("in"),
                path("out")
            ),
        )?;
        let daemon = Daemon::judge(&Config::load(&config)?, None, Default::default(), Default::default())?;
        let inbox = Maildir::open(&mail.join("in"), Access::Owner { first_run: Timestamp::EPOCH })
            .map_err(daemon::Error::from)?;
        Ok(Self { daemon, data, mail, inbox, posted: 0, rng: Stream::new(daemon::entropy()?), players: Vec::new() })
    }

    /// From the challenge to the closing report. Gives the record.
    pub fn play(
        &mut self,
        rules: &RuleSet,
        options: &str,
        mut show: impl FnMut(&ShownMail) -> io::Result<()>,
    ) -> Result<String, Failure> {
        let script = script(rules.manual);
        let is_scripted = match rules.kind {
            RulesKind::Judged(_) => false,
            RulesKind::Free(_) => true,
        };
        let (names, domain) = if is_scripted {
            (script.iter().map(|mail| mail.writer).collect(), "example.org")
        } else {
            (BUILT_IN.to_vec(), "club.example")
        };
        for name in names {
            if self.players.iter().all(|player| player.name != name) {
                let address = format!("{}@{domain}", name.to_lowercase());
                self.players.push(Player { name, address, latest: None, given: Vec::new() });
            }
        }
        let mut script = script.into_iter();
        let challenge = match script.next() {
            Some(opening) => opening.text.replacen('\n', &format!(" {options}\n"), 1).replacen(" \n", "\n", 1),
            None => format!("challenge {} {} as white {options}", self.players[1].address, rules.name),
        };
        self.write(PlayerId::CHALLENGER, challenge.trim_end(), &mut show)?;
        loop {
            self.daemon.once()?;
            // A good link gets no answer, so there may be no new mail.
            self.collect(is_scripted, &mut show)?;
            let id = self.players[0].latest.as_ref().map(|dispatch| dispatch.game_receipt.game.clone());
            let mail = self.mail.display().to_string();
            let stuck = || Failure::Usage(format!("the demo is stuck; its mail is in {mail}"));
            let store = self.daemon.store();
            let game = id
                .and_then(|id| store::games::load(store, &id).transpose())
                .ok_or_else(stuck)?
                .map_err(daemon::Error::from)?;
            if game.ledger.is_finished() {
                return store::games::record(store, game.id()).map_err(daemon::Error::from)?.ok_or_else(stuck);
            }
            let (player, text) = if is_scripted && game.ledger.phase() == Phase::Playing {
                let mail = script.next().ok_or_else(stuck)?;
                let player = self.players.iter().position(|player| player.name == mail.writer);
                let player = PlayerId::from_index(player.ok_or_else(stuck)?);
                self.players[player].given.push(mail.text.to_owned());
                (player, mail.text.to_owned())
            } else {
                let player = game.players().find(|player| game.ledger.waits_for(*player)).ok_or_else(stuck)?;
                (player, self.answer(&game.ledger, player)?.ok_or_else(stuck)?)
            };
            self.write(player, &text, &mut show)?;
        }
    }

    /// With sealed dice, each player has a second.
    fn answer(&mut self, ledger: &Ledger, player: PlayerId) -> io::Result<Option<String>> {
        let Player { name, latest: Some(dispatch), given, .. } = &mut self.players[player] else { return Ok(None) };
        if let Some(seat) = ledger.seat_of(player).filter(|_| ledger.phase() == Phase::Playing) {
            let order = ledger.state().judged().and_then(|game| game.advise(seat, &mut self.rng));
            given.extend(order.clone());
            return Ok(order);
        }
        let confirmed = std::mem::take(given);
        let second = Second::new(&self.data.path().join(*name));
        let said = second.answer(
            dispatch,
            &SentOrders { evidence: &PlayerEvidence::default(), confirmed: &confirmed },
            daemon::entropy()?,
        );
        let mut lines = Vec::new();
        if ledger.round().wants_salt(player) {
            lines.push(format!("accept for {name} and {:.8}", daemon::entropy()?.to_string()));
        }
        if let Ok(command) = said {
            lines.push(command.to_string());
        }
        Ok(Some(lines.join("\n")).filter(|text| !text.is_empty()))
    }

    /// Reads the judge's new mail, noting each player's latest.
    fn collect(&mut self, shows_all: bool, show: Show) -> Result<(), Failure> {
        let mut paths =
            fs::read_dir(self.mail.join("out/new"))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let raw = fs::read(&path)?;
            fs::rename(&path, self.mail.join("out/cur").join(path.file_name().unwrap_or_default()))?;
            let mail = MessageParser::default().parse(&raw).ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
            let header = |name: &'static str| mail.header_raw(name).unwrap_or_default().trim().to_owned();
            let to = mail.to().and_then(|to| to.first()?.address()).unwrap_or_default().to_owned();
            let player = self.players.iter().position(|player| player.address == to);
            let player = player.map_or(PlayerId::CHALLENGER, PlayerId::from_index);
            let shown = ShownMail {
                from: JUDGE.to_owned(),
                to,
                is_for_the_opener: player == PlayerId::CHALLENGER,
                subject: mail.subject().unwrap_or_default().to_owned(),
                text: mail.body_text(0).unwrap_or_default().replace("\r\n", "\n"),
                kind: header("X-Galloper-Kind"),
                is_opening: self.posted <= 5,
                is_closing: mail.attachments().any(|part| part.is_text()) && header("X-Galloper-Kind") == "report",
            };
            if shows_all || player == PlayerId::CHALLENGER || shown.kind == "refusal" {
                show(&shown)?;
            }
            if shown.kind == "refusal" {
                return Err(Failure::Usage("the judge refused that; its mail above says why".to_owned()));
            }
            self.players[player].latest = JudgeMail::read(&mail);
        }
        Ok(())
    }

    /// In answer to his latest mail, if he has one.
    fn write(&mut self, player: PlayerId, text: &str, show: Show) -> io::Result<()> {
        self.posted += 1;
        let Player { name, address, latest, .. } = &self.players[player];
        let subject = latest.as_ref().map_or("A game".to_owned(), |latest| format!("Re: {}", latest.subject));
        // A part such as the umpire's is nobody's name.
        let name = if name.starts_with(char::is_uppercase) { name } else { "" };
        let mut mail = MessageBuilder::new().from((name, &**address)).to(JUDGE).subject(&*subject).text_body(text);
        mail = mail.message_id(format!("{}.{address}", self.posted));
        if let Some(parent) = latest.as_ref().and_then(|latest| latest.message_id.as_deref()) {
            mail = mail.in_reply_to(parent);
        }
        self.inbox.deliver(self.posted, &mail.write_to_vec()?)?;
        show(&ShownMail {
            from: address.clone(),
            to: JUDGE.to_owned(),
            subject,
            text: text.to_owned(),
            ..ShownMail::default()
        })
    }
}
