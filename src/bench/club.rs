//! A judge's office with no mailbox, and players who write to it.

use std::collections::BTreeSet;
use std::path::Path;

use mail_builder::MessageBuilder;
use mail_parser::MessageParser;

use super::Result;
use crate::daemon::{self, Config, MailHandler};
use crate::dice::Digest;
use crate::judge::{Game, Token};
use crate::mail::Arrival;
use crate::notation::GameId;
use crate::store::Transaction;

pub struct Club {
    office: MailHandler,
    /// The judge's latest letter, as a reply would quote it.
    quotation: String,
}

/// What the player who is awaited has before him.
pub struct Prospects {
    pub legal: Vec<String>,
    pub orders: usize,
    pub casualties: u64,
}

/// What the addresses of one pair of players have in common.
fn pair(number: usize) -> String {
    format!("-{number:06}@club.test")
}

impl Club {
    pub fn open(config: &Path) -> Result<Self> {
        let config = Config::load(config)?;
        daemon::keyring(&config.data, false)?;
        Ok(Self { office: MailHandler::open(&config, daemon::open_store(&config.data)?)?, quotation: String::new() })
    }

    /// A game between this pair of players, which both have accepted. Gives its ID.
    pub fn begin(&mut self, players: usize, terms: &str) -> Result<String> {
        let [white, black] = ["white", "black"].map(|side| format!("{side}{}", pair(players)));
        self.open_game(&white, &format!("challenge {black} {terms}"))
    }

    /// Everybody accepts. Gives its ID.
    pub fn open_game(&mut self, from: &str, challenge: &str) -> Result<String> {
        self.judge(self.mail(from, "A game", challenge)?)?;
        let invitation = self.collect()?.pop().ok_or("the challenge had no answer")?.1;
        let token = Token::find_in(&String::from_utf8_lossy(&invitation)).next().ok_or("the challenge was refused")?;
        for player in self.game(token.game.as_str())?.players() {
            self.judge(self.reply_from(token.game.as_str(), player, "accept", &[])?)?;
        }
        self.collect().map(|_| token.game.to_string())
    }

    /// `None` once the game is over.
    pub fn prospects(&self, id: &str) -> Result<Option<Prospects>> {
        let game = self.game(id)?;
        let table = game.ledger.state();
        let casualties = table.losses().iter().map(|loss| u64::from(loss.count)).sum();
        Ok(table.waiting().first().map(|seat| Prospects {
            legal: table.legal(seat),
            orders: table.orders(),
            casualties,
        }))
    }

    /// A mail from the first player who is awaited.
    pub fn reply(&self, id: &str, text: &str) -> Result<Vec<u8>> {
        let game = self.game(id)?;
        let player = game.players().find(|player| game.ledger.waits_for(*player)).ok_or("the game is over")?;
        self.reply_from(id, player, text, &[])
    }

    pub fn reply_from(&self, id: &str, player: usize, text: &str, files: &[Vec<u8>]) -> Result<Vec<u8>> {
        let game = self.game(id)?;
        let subject = format!("Re: Your move [{}]", game.current_token(player));
        let mut mail = self.draft(game.address(player).as_str(), &subject, text)?;
        for (file, number) in files.iter().zip(1..) {
            mail = mail.attachment("image/jpeg", format!("{number}.jpg"), &file[..]);
        }
        Ok(mail.write_to_vec()?)
    }

    /// A player of that game asks to be forgotten. Gives the mail by which he confirms it.
    pub fn farewell(&mut self, id: &str) -> Result<Vec<u8>> {
        self.judge(self.reply(id, "forget me")?)?;
        let (player, question) = self.collect()?.pop().ok_or("he was not asked to confirm it")?;
        let question = MessageParser::default().parse(&question).ok_or("the judge's mail cannot be read")?;
        self.mail(&player, question.subject().unwrap_or_default(), "forget me")
    }

    /// All that the daemon does between fetching a mail and marking it.
    pub fn judge(&self, raw: Vec<u8>) -> Result<()> {
        self.office.handle(&Arrival { raw, ..Arrival::default() }, daemon::now())?;
        Ok(())
    }

    /// Empties the outbox. Gives each mail's reader, and the mail.
    pub fn collect(&mut self) -> Result<Vec<(String, Vec<u8>)>> {
        let mut mails = Vec::new();
        for parcel in self.office.store.outbox() {
            let parcel = parcel?;
            let (raw, _) = self.office.store.unpack(&parcel)?.ok_or("the judge's mail is lost")?;
            self.office.store.sent(&parcel)?;
            let mail = MessageParser::default().parse(&raw).ok_or("the judge's mail cannot be read")?;
            let text = mail.body_text(0).unwrap_or_default();
            if parcel.headers().contains("X-Galloper-Kind: refusal") {
                return Err(text.into());
            }
            self.quotation = text.lines().map(|line| format!("> {line}\n")).collect();
            mails.push((parcel.to.to_string(), raw));
        }
        Ok(mails)
    }

    pub fn record(&self, id: &str) -> Result<String> {
        Ok(self.office.store.record(&id.parse()?)?.ok_or("no such game")?)
    }

    /// Stores copies of the games that pairs 0, 1 and so on have in `original`, under new IDs and with as many
    /// mails marked as handled. The copies are dealt round so many `pairs`. They can be played on, but their
    /// records fail an audit, which would take a real game's time to put right.
    pub fn copy(&self, original: &Self, games: &[String], copies: usize, pairs: usize) -> Result<Vec<String>> {
        let (mut patterns, mut mails) = (Vec::new(), 0);
        let contents: Vec<_> = original.office.store.contents().collect::<std::result::Result<_, _>>()?;
        for (players, id) in games.iter().enumerate() {
            let items = contents.iter().map(|(key, value)| [key, value].map(|bytes| String::from_utf8_lossy(bytes)));
            let items = items.filter(|[key, _]| key.contains(id) || key.contains(&pair(players)));
            patterns.push((id, pair(players), items.collect::<Vec<_>>()));
            mails = mails.max(original.record(id)?.matches("Signed:").count());
        }
        let (store, mut handled) = (&self.office.store, Transaction::default());
        let mut taken = BTreeSet::new();
        let ids = (0_usize..).map(|n| GameId::from_entropy(&Digest::of(n.to_le_bytes()).0).to_string());
        let ids: Vec<_> = ids.filter(|id| taken.insert(id.clone())).take(copies).collect();
        for ((n, id), (old_id, old_pair, items)) in ids.iter().enumerate().zip(patterns.iter().cycle()) {
            let new_pair = pair(n % pairs);
            let renamed = |text: &str| text.replace(*old_id, id).replace(old_pair, &new_pair);
            for [key, value] in items {
                store.load(renamed(key).as_bytes(), renamed(value).as_bytes())?;
            }
            // A mail is known both by its bytes and by what it says.
            (0..2 * mails).for_each(|mail| handled.handled(Digest::of(format!("{id} {mail}"))));
        }
        store.commit(handled)?;
        Ok(ids)
    }

    fn game(&self, id: &str) -> Result<Game> {
        Ok(self.office.store.game(&id.parse()?)?.ok_or("no such game")?)
    }

    pub fn mail(&self, from: &str, subject: &str, text: &str) -> Result<Vec<u8>> {
        Ok(self.draft(from, subject, text)?.write_to_vec()?)
    }

    fn draft<'a>(&'a self, from: &'a str, subject: &'a str, text: &str) -> Result<MessageBuilder<'a>> {
        let judge = self.office.address.as_str();
        let mail = MessageBuilder::new().from(from).to(judge).subject(subject);
        let mail = mail.message_id(format!("{:.16}@club.test", daemon::entropy()?.to_string()));
        Ok(mail.text_body(format!("{text}\n\nOn Monday, Galloper <{judge}> wrote:\n{}", self.quotation)))
    }
}
