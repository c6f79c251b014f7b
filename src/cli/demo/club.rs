//! A judge on a Maildir, and two built-in players who answer it as a mail program would.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use crate::cli::Failure;
use crate::daemon::{self, Config, Daemon};
use crate::dice::Stream;
use crate::evidence::{Dispatch, Papers};
use crate::mail::{Maildir, Tenure};
use crate::record::{Ledger, Phase};
use crate::second::{Second, Word};

const JUDGE: &str = "judge@club.example";
const PLAYERS: [(&str, &str); 2] = [("Arthur", "arthur@club.example"), ("Modred", "modred@club.example")];

pub struct Club {
    daemon: Daemon,
    /// The database and the key, which are of no use once the game is over.
    data: tempfile::TempDir,
    mail: PathBuf,
    inbox: Maildir,
    posted: u64,
    whim: Stream,
    /// Each player's orders that his second has yet to be told of.
    given: [Vec<String>; 2],
}

/// A mail to the judge, or from the judge to the challenger.
pub struct Letter {
    pub from: String,
    pub to: String,
    pub subject: String,
    pub text: String,
    /// Empty for a player's mail.
    pub kind: String,
    pub is_opening: bool,
    pub is_closing: bool,
}

type Show<'a> = &'a mut dyn FnMut(&Letter) -> io::Result<()>;

impl Club {
    pub fn found(folder: &Path) -> Result<Self, Failure> {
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
            format!("address = {JUDGE:?}\n[maildir]\ninbox = {}\noutbox = {}\n", path("in"), path("out")),
        )?;
        let daemon = Daemon::judge(&Config::load(&config)?, Default::default())?;
        let inbox = Maildir::open(&mail.join("in"), Tenure::Owner { first_run: 0 }).map_err(daemon::Error::from)?;
        Ok(Self {
            daemon,
            data,
            mail,
            inbox,
            posted: 0,
            whim: Stream::new(daemon::entropy()?),
            given: Default::default(),
        })
    }

    /// From the challenge to the closing report. Gives the record.
    pub fn play(
        &mut self,
        rules: &str,
        options: &str,
        mut show: impl FnMut(&Letter) -> io::Result<()>,
    ) -> Result<String, Failure> {
        let challenge = format!("challenge {} {rules} as white {options}", PLAYERS[1].1);
        self.write(0, "A game", None, challenge.trim_end(), &mut show)?;
        let mut latest = [None, None];
        loop {
            self.daemon.once()?;
            // A good link gets no answer, so there may be no new mail.
            self.collect(&mut latest, &mut show)?;
            let id = latest[0].as_ref().map(|dispatch: &Dispatch| dispatch.voucher.game.clone());
            let mail = self.mail.display().to_string();
            let stuck = || Failure::Usage(format!("the demo is stuck; its mail is in {mail}"));
            let store = self.daemon.store();
            let game = id.and_then(|id| store.game(&id).transpose()).ok_or_else(stuck)?.map_err(daemon::Error::from)?;
            if game.ledger.is_finished() {
                return store.record(game.id()).map_err(daemon::Error::from)?.ok_or_else(stuck);
            }
            let player = game.players().find(|player| game.ledger.waits_for(*player)).ok_or_else(stuck)?;
            let dispatch = latest[player].as_ref().ok_or_else(stuck)?;
            let text = self.answer(&game.ledger, player, dispatch)?.ok_or_else(stuck)?;
            self.write(player, &format!("Re: {}", dispatch.subject), dispatch.message_id.clone(), &text, &mut show)?;
        }
    }

    /// With sealed dice, each player has a second.
    fn answer(&mut self, ledger: &Ledger, player: usize, dispatch: &Dispatch) -> io::Result<Option<String>> {
        if let Some(seat) = ledger.seat_of(player).filter(|_| ledger.phase() == Phase::Playing) {
            let order = ledger.table().advise(seat, &mut self.whim);
            self.given[player].extend(order.clone());
            return Ok(order);
        }
        let confirmed = std::mem::take(&mut self.given[player]);
        let second = Second::new(&self.data.path().join(PLAYERS[player].0));
        let said =
            second.answer(dispatch, &Word { papers: &Papers::default(), confirmed: &confirmed }, daemon::entropy()?);
        let phrase = format!("accept for {} and {:.8}", PLAYERS[player].0, daemon::entropy()?.to_string());
        let lines: Vec<_> = ledger
            .round()
            .wants_salt(player)
            .then_some(phrase)
            .into_iter()
            .chain(said.ok().map(|command| command.to_string()))
            .collect();
        Ok(Some(lines.join("\n")).filter(|text| !text.is_empty()))
    }

    /// Reads the judge's new mail, noting each player's latest.
    fn collect(&mut self, latest: &mut [Option<Dispatch>; 2], show: Show) -> Result<(), Failure> {
        let mut paths =
            fs::read_dir(self.mail.join("out/new"))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        for path in paths {
            let raw = fs::read(&path)?;
            fs::rename(&path, self.mail.join("out/cur").join(path.file_name().unwrap_or_default()))?;
            let mail = MessageParser::default().parse(&raw).ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
            let header = |name: &'static str| mail.header_raw(name).unwrap_or_default().trim().to_owned();
            let letter = Letter {
                from: JUDGE.to_owned(),
                to: mail.to().and_then(|to| to.first()?.address()).unwrap_or_default().to_owned(),
                subject: mail.subject().unwrap_or_default().to_owned(),
                text: mail.body_text(0).unwrap_or_default().replace("\r\n", "\n"),
                kind: header("X-Galloper-Kind"),
                is_opening: self.posted <= 5,
                is_closing: mail.attachments().any(|part| part.is_text()) && header("X-Galloper-Kind") == "report",
            };
            let player = usize::from(letter.to != PLAYERS[0].1);
            if player == 0 || letter.kind == "refusal" {
                show(&letter)?;
            }
            if letter.kind == "refusal" {
                return Err(Failure::Usage("the judge refused that; its mail above says why".to_owned()));
            }
            latest[player] = Dispatch::read(&mail);
        }
        Ok(())
    }

    fn write(
        &mut self,
        player: usize,
        subject: &str,
        parent: Option<String>,
        text: &str,
        show: Show,
    ) -> io::Result<()> {
        self.posted += 1;
        let mut mail = MessageBuilder::new().from(PLAYERS[player]).to(JUDGE).subject(subject).text_body(text);
        mail = mail.message_id(format!("{}.{}", self.posted, PLAYERS[player].1));
        if let Some(parent) = parent {
            mail = mail.in_reply_to(parent);
        }
        self.inbox.deliver(self.posted, &mail.write_to_vec()?)?;
        let (from, to) = (PLAYERS[player].1.to_owned(), JUDGE.to_owned());
        let (subject, text) = (subject.to_owned(), text.to_owned());
        show(&Letter { from, to, subject, text, kind: String::new(), is_opening: false, is_closing: false })
    }
}
