//! What a player really sent, as a witness to what the record says that he did.

use std::ops::RangeInclusive;

use super::{Dispatch, Papers};
use crate::dice::Digest;
use crate::mail::Incoming;
use crate::notation::{Command, GameId, Reply};
use crate::reason::{Reason, reason};
use crate::record::{Entry, Ledger, SaltSource, Witness};
use crate::rules::Seat;

pub struct Testimony<'a> {
    mails: Vec<Sent<'a>>,
    /// If so, an order that was not sent fails the audit; if not, it is only noted.
    is_strict: bool,
    /// Each of the player's own orders, and whether he sent it.
    pub orders: Vec<(Seat, bool)>,
    pub unchecked: usize,
    players: Vec<usize>,
}

struct Sent<'a> {
    player: usize,
    /// The newest that it answers.
    prompt: u64,
    mail: &'a Incoming,
    /// Read once the rules are known. An order is taken out when the record is found to have it.
    commands: Option<Vec<Command>>,
}

impl<'a> Testimony<'a> {
    /// The `dispatches` say whose mail this is.
    pub fn new(papers: &'a Papers, game: &GameId, dispatches: &[&Dispatch], is_strict: bool) -> Self {
        let sent = papers.replies.iter().filter_map(|(tokens, mail)| {
            let player = dispatches.iter().find(|dispatch| Some(&dispatch.to) == mail.from.as_ref())?.player;
            let prompt = tokens.iter().filter(|token| token.game == *game).map(|token| token.prompt).max()?;
            Some(Sent { player, prompt, mail, commands: None })
        });
        let players = dispatches.iter().map(|dispatch| dispatch.player).collect();
        Self { mails: sent.collect(), is_strict, orders: Vec::new(), unchecked: 0, players }
    }

    pub fn mails(&self) -> usize {
        self.mails.len()
    }

    pub fn confirmed(&self) -> usize {
        self.orders.iter().filter(|(_, was_sent)| *was_sent).count()
    }

    fn of<'s>(
        &'s mut self,
        player: usize,
        ledger: &'s Ledger,
    ) -> impl Iterator<Item = (u64, &'a Incoming, &'s mut Vec<Command>)> {
        self.mails.iter_mut().filter(move |sent| sent.player == player).map(|sent| {
            let read = || {
                let reply = sent.mail.texts.iter().flat_map(|texts| Reply::read_first(texts, ledger.table().rules()));
                reply.flat_map(|reply| reply.instructions).map(|instruction| instruction.command).collect()
            };
            (sent.prompt, sent.mail, sent.commands.get_or_insert_with(read))
        })
    }
}

impl Witness for Testimony<'_> {
    fn answer(&mut self, ledger: &Ledger, entry: &Entry) -> Result<(), Reason> {
        let (Entry::Salt { player, .. } | Entry::Commit { player, .. } | Entry::Declined(player)) = *entry else {
            return Ok(());
        };
        if !self.is_strict || !self.players.contains(&player) {
            return Ok(());
        }
        let since = if ledger.round().number == 1 { 0 } else { ledger.round().committed_at };
        let (mut is_contradicted, mut may_be_rewritten) = (false, false);
        for (_, mail, commands) in self.of(player, ledger).filter(|(prompt, ..)| *prompt >= since) {
            for command in commands.iter() {
                let agrees = match (command, entry) {
                    (Command::Accept(Some(phrase)), Entry::Salt { salt, .. }) => Digest::of(phrase) == *salt,
                    (Command::Accept(None), Entry::Salt { salt, source, .. }) => {
                        may_be_rewritten |= *source != SaltSource::Phrase;
                        mail.message_id.as_ref().is_some_and(|id| Digest::of(format!("<{id}>")) == *salt)
                    }
                    (Command::Commit(sent), Entry::Commit { commitment, .. }) => sent == commitment,
                    (Command::Decline, Entry::Declined(_)) => true,
                    _ => continue,
                };
                if agrees {
                    return Ok(());
                }
                is_contradicted = true;
            }
        }
        if is_contradicted && !may_be_rewritten {
            return Err(reason!("evidence.unsent_salt"));
        }
        self.unchecked += 1;
        Ok(())
    }

    fn order(&mut self, ledger: &Ledger, seat: Seat, order: &str, window: RangeInclusive<u64>) -> Result<(), Reason> {
        let Some(player) = ledger.player_at(seat).filter(|player| self.players.contains(player)) else { return Ok(()) };
        let spell = |command: &Command| match command {
            Command::Order(_) | Command::Gesture(_) => ledger.table().spell(seat, &command.to_string()).ok(),
            accept => accept.takes_the_draw().then(|| "draw".to_owned()),
        };
        let (mut has_mail, mut instead) = (false, None);
        let was_sent = self.of(player, ledger).any(|(prompt, _, commands)| {
            has_mail = true;
            // Any token will do for a resignation.
            if !window.contains(&prompt) && order != "resign" {
                return false;
            }
            let found = commands.iter().position(|command| spell(command).is_some_and(|sent| sent == order));
            instead = instead.take().or_else(|| commands.iter().find_map(spell).filter(|_| window.contains(&prompt)));
            found.map(|index| commands.remove(index)).is_some()
        });
        self.orders.push((seat, was_sent));
        match instead {
            _ if was_sent || !has_mail || !self.is_strict => Ok(()),
            Some(sent) => {
                Err(reason!("evidence.altered_order", expected = format!("{}: {sent}", ledger.table().name(seat))))
            }
            None => Err(reason!("evidence.unsent_order")),
        }
    }
}
