//! A judge on a Maildir, and two built-in players who answer it as a mail program would.

use std::path::{Path, PathBuf};
use std::{fs, io};

use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use crate::cli::Failure;
use crate::daemon::{self, Config, Daemon};
use crate::dice::Stream;
use crate::mail::{FirstRun, Maildir};
use crate::notation::GameId;

const JUDGE: &str = "judge@club.example";
const PLAYERS: [(&str, &str); 2] = [("Arthur", "arthur@club.example"), ("Modred", "modred@club.example")];

pub struct Club {
    daemon: Daemon,
    /// The database and the key, which are of no use once the game is over.
    _data: tempfile::TempDir,
    mail: PathBuf,
    inbox: Maildir,
    posted: u64,
    whim: Stream,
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
        let daemon = Daemon::open(&Config::load(&config)?, Default::default())?;
        let inbox = Maildir::open(&mail.join("in"), FirstRun(0)).map_err(daemon::Error::from)?;
        Ok(Self { daemon, _data: data, mail, inbox, posted: 0, whim: Stream::new(daemon::entropy()?) })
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
            let id = self.collect(&mut latest, &mut show)?;
            let stuck = || Failure::Usage(format!("the demo is stuck; its mail is in {}", self.mail.display()));
            let store = self.daemon.store();
            let game = id.and_then(|id| store.game(&id).transpose()).ok_or_else(stuck)?.map_err(daemon::Error::from)?;
            if game.ledger.is_finished() {
                return store.record(game.id()).map_err(daemon::Error::from)?.ok_or_else(stuck);
            }
            let player = game.players().find(|player| game.ledger.waits_for(*player)).ok_or_else(stuck)?;
            let order = match game.ledger.seat_of(player) {
                Some(seat) => game.ledger.table().advise(seat, &mut self.whim).ok_or_else(stuck)?,
                None => format!("accept for {} and {:.8}", PLAYERS[player].0, daemon::entropy()?.to_string()),
            };
            let (subject, message_id) = latest[player].clone().ok_or_else(stuck)?;
            self.write(player, &format!("Re: {subject}"), Some(message_id), &order, &mut show)?;
        }
    }

    /// Reads the judge's new mail, noting each player's latest. Gives the game, unless something was refused.
    fn collect(&mut self, latest: &mut [Option<(String, String)>; 2], show: Show) -> io::Result<Option<GameId>> {
        let mut paths =
            fs::read_dir(self.mail.join("out/new"))?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        let mut id = None;
        for path in paths {
            let raw = fs::read(&path)?;
            fs::rename(&path, self.mail.join("out/cur").join(path.file_name().unwrap_or_default()))?;
            let mail = MessageParser::default().parse(&raw).ok_or(io::ErrorKind::InvalidData)?;
            let header = |name: &'static str| mail.header_raw(name).unwrap_or_default().trim().to_owned();
            let letter = Letter {
                from: JUDGE.to_owned(),
                to: mail.to().and_then(|to| to.first()?.address()).unwrap_or_default().to_owned(),
                subject: mail.subject().unwrap_or_default().to_owned(),
                text: mail.body_text(0).unwrap_or_default().replace("\r\n", "\n"),
                kind: header("X-Galloper-Kind"),
                is_opening: self.posted <= 5,
                is_closing: mail.attachment_count() > 0,
            };
            let player = usize::from(letter.to != PLAYERS[0].1);
            if player == 0 || letter.kind == "refusal" {
                show(&letter)?;
            }
            if letter.kind == "refusal" {
                return Ok(None);
            }
            id = header("X-Galloper-Game").parse().ok();
            latest[player] = Some((letter.subject, mail.message_id().unwrap_or_default().to_owned()));
        }
        Ok(id)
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
