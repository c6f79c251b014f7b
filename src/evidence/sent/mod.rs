//! What a player really sent, as a witness to what the record says that he did.
//!
//! His Sent folder may be only a part of what he sent. So an order that is missing from it is no
//! more than unproved; it takes a mail that says something else to fail an audit.

mod acts;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use serde::Serialize;

use super::Papers;
use super::cover::Cover;
use super::papers::{Pledges, SentMail};
use super::places::Places;
use super::provisions::Provisions;
use crate::dice::Digest;
use crate::judge::Token;
use crate::mail::Incoming;
use crate::notation::{AcceptOptions, Address, Command, DiceChoice, GameId, Reply, ResignOrDraw};
use crate::reason::{Reason, reason};
use crate::record::{Entry, Ledger, SaltSource, Witness};
use crate::rules::{Seat, Turn};

#[derive(Default)]
pub struct Testimony<'a> {
    mails: Vec<Sent<'a>>,
    pub(super) players: BTreeSet<usize>,
    pledges: Vec<&'a Pledges>,
    /// A second accuses nobody: it only wants to know what it cannot find.
    errand: Option<Errand>,
    /// By player, from his mails that answered a prompt below `unread`.
    provisions: BTreeMap<usize, Provisions>,
    unread: u64,
    pub found: Found,
}

struct Errand {
    /// The orders before this entry were checked for an earlier answer.
    since: u64,
    /// Those that the player says he sent. Each serves once.
    confirmed: Vec<String>,
}

/// What became of the player's own entries.
#[derive(Default, Serialize)]
pub struct Found {
    /// His mails to the judge, and his orders that were found in them.
    pub sent: usize,
    pub orders: usize,
    /// Those of them that he had stored in advance.
    pub stored: usize,
    /// His orders that were not.
    pub missing: Vec<String>,
    /// Entries for which he also sent something else, so that the judge had a choice.
    pub doubled: Vec<String>,
    /// His salts, and his commitments, that could not be held against what he sent.
    pub unchecked_salts: usize,
    pub unchecked_commitments: usize,
    pub commitments: usize,
}

struct Sent<'a> {
    player: usize,
    /// The newest that it answers.
    prompt: u64,
    mail: &'a Incoming,
    /// Read once the rules are known. An order is taken out when the record is found to have it.
    commands: Option<Vec<Command>>,
    /// The same, in a free game.
    gists: Option<Vec<String>>,
}

/// What one mail, or a chain, says to a salt or a commitment.
#[derive(PartialEq)]
enum Says {
    Yes,
    No,
    /// It had no phrase, and a provider may have rewritten its Message-ID.
    Perhaps,
}

impl<'a> Testimony<'a> {
    /// A mail is a player's if it went to the judge with a token that the judge gave him, from whatever address.
    pub(super) fn for_audit(papers: &'a Papers, places: &Places, pledges: Vec<&'a Pledges>) -> Self {
        let answered = |sent: &'a SentMail| {
            // A long thread bears old tokens too. It answers the newest.
            let was_issued = |cover: &Cover, prompt| {
                let bore =
                    |token: &Token| token.game == cover.game && token.prompt == prompt && sent.tokens.contains(token);
                cover.tokens.iter().any(bore) && sent.went_to(cover.from.as_ref())
            };
            places.0.iter().find_map(|&(player, cover)| {
                let prompt = sent.prompt(&cover.game).filter(|prompt| was_issued(cover, *prompt))?;
                Some(Sent { player, prompt, mail: &sent.mail, commands: None, gists: None })
            })
        };
        let mails: Vec<_> = papers.sent.iter().filter_map(answered).collect();
        let players = places.players().chain(pledges.iter().map(|kept| kept.player)).collect();
        Self { found: Found { sent: mails.len(), ..Found::default() }, mails, players, pledges, ..Self::default() }
    }

    /// A second may have seen no mail but the request, so it cannot know which tokens were issued.
    pub fn for_second(
        papers: &'a Papers,
        (game, judge): (&GameId, Option<&Address>),
        player: usize,
        since: u64,
        confirmed: &[String],
    ) -> Self {
        let mails = papers.sent.iter().filter(|sent| sent.went_to(judge));
        let mails = mails.filter_map(|sent| {
            Some(Sent { player, prompt: sent.prompt(game)?, mail: &sent.mail, commands: None, gists: None })
        });
        let errand = Some(Errand { since, confirmed: confirmed.to_vec() });
        Self { mails: mails.collect(), players: [player].into(), errand, ..Self::default() }
    }

    fn of<'s>(
        &'s mut self,
        player: usize,
        window: RangeInclusive<u64>,
        ledger: &'s Ledger,
    ) -> impl Iterator<Item = (&'a Incoming, &'s mut Vec<Command>)> {
        self.mails.iter_mut().filter(move |sent| sent.player == player && window.contains(&sent.prompt)).map(|sent| {
            let mail = sent.mail;
            (mail, sent.commands(ledger))
        })
    }

    /// Brings each player's provisions up to an order that is about to be given.
    fn provide(&mut self, ledger: &Ledger, seat: Seat, order: &str, prompt: u64) {
        let (table, scene, fresh) = (ledger.state(), ledger.state().scene(), self.unread..=prompt);
        self.unread = self.unread.max(prompt + 1);
        for &player in &self.players {
            let Some(side) = ledger.seat_of(player).map(|seat| table.side(seat)) else { continue };
            let provisions = self.provisions.entry(player).or_default();
            provisions.catch_up(&scene, side);
            for sent in self.mails.iter_mut().filter(|sent| sent.player == player && fresh.contains(&sent.prompt)) {
                provisions.add_mail(sent.prompt, sent.commands(ledger));
            }
            if table.side(seat) != side && table.turn() == Turn::Open(seat) {
                provisions.hear_reply(&scene, seat, order);
            }
        }
    }

    fn provisions_at(&mut self, ledger: &Ledger, seat: Seat) -> Option<&mut Provisions> {
        self.provisions.get_mut(&ledger.player_at(seat)?)
    }
}

impl Sent<'_> {
    fn commands(&mut self, ledger: &Ledger) -> &mut Vec<Command> {
        self.commands.get_or_insert_with(|| {
            let reply = self.mail.texts.iter().flat_map(|texts| Reply::read_first(texts, ledger.state().rules()));
            reply.flat_map(|reply| reply.instructions).map(|instruction| instruction.command).collect()
        })
    }
}

impl SentMail {
    fn went_to(&self, judge: Option<&Address>) -> bool {
        judge.is_some_and(|judge| self.to.iter().any(|to| to.same_mailbox(judge)))
    }

    fn prompt(&self, game: &GameId) -> Option<u64> {
        self.tokens.iter().filter(|token| token.game == *game).map(|token| token.prompt).max()
    }
}

impl Says {
    fn of(command: &Command, mail: &Incoming, entry: &Entry) -> Option<Self> {
        let agrees = match (command, entry) {
            // Records of 0.1.0 take a choice of dice for part of the phrase.
            (Command::Accept(Some(words)), Entry::Salt { salt, .. }) if Digest::of(words) == *salt => true,
            (Command::Accept(words), Entry::Salt { salt, .. })
                if let Some(phrase) = AcceptOptions::read(words.as_deref()).phrase =>
            {
                Digest::of(phrase) == *salt
            }
            (Command::Accept(words), Entry::Declined(_))
                if AcceptOptions::read(words.as_deref()).choice == Some(DiceChoice::Sealed) =>
            {
                true
            }
            (Command::Accept(_), Entry::Salt { salt, source, .. }) => {
                let agrees = mail.message_id.as_ref().is_some_and(|id| Digest::of(format!("<{id}>")) == *salt);
                if !agrees && *source != SaltSource::Phrase {
                    return Some(Self::Perhaps);
                }
                agrees
            }
            (Command::Commit(sent), Entry::Commit { commitment, .. }) => sent == commitment,
            (Command::Decline, Entry::Declined(_)) => true,
            _ => return None,
        };
        Some(if agrees { Self::Yes } else { Self::No })
    }
}

impl Witness for Testimony<'_> {
    fn answer(&mut self, ledger: &Ledger, entry: &Entry) -> Result<(), Reason> {
        let (Entry::Salt { player, .. } | Entry::Commit { player, .. } | Entry::Declined(player)) = *entry else {
            return Ok(());
        };
        if self.errand.is_some() || !self.players.contains(&player) {
            return Ok(());
        }
        let round = ledger.round();
        let since = if round.number == 1 { 0 } else { round.committed_at };
        // The judge takes a mail's first, and refuses any other.
        let mut said: Vec<_> = self
            .of(player, since..=ledger.head().0, ledger)
            .filter_map(|(mail, commands)| commands.iter().find_map(|command| Says::of(command, mail, entry)))
            .collect();
        if let Entry::Commit { commitment, .. } = entry {
            let kept = self.pledges.iter().filter(|kept| kept.player == player);
            let kept = kept.filter_map(|kept| kept.commitments.get(&round.number));
            said.extend(kept.map(|kept| if kept == commitment { Says::Yes } else { Says::No }));
        }

        let is_commitment = matches!(entry, Entry::Commit { .. });
        if said.contains(&Says::No) {
            if said.iter().all(|says| *says == Says::No) {
                let reason =
                    if is_commitment { reason!("evidence.unsent_commitment") } else { reason!("evidence.unsent_salt") };
                return Err(reason);
            }
            self.found.doubled.push(entry.to_string());
        }
        match (entry, said.contains(&Says::Yes)) {
            (Entry::Commit { .. }, true) => self.found.commitments += 1,
            (_, true) => {}
            (Entry::Commit { .. }, false) => self.found.unchecked_commitments += 1,
            (Entry::Salt { .. }, false) => self.found.unchecked_salts += 1,
            (_, false) => self.found.missing.push(entry.to_string()),
        }
        Ok(())
    }

    fn order(&mut self, ledger: &Ledger, seat: Seat, order: &str, window: RangeInclusive<u64>) -> Result<(), Reason> {
        if let Some(affair) = ledger.state().affair() {
            self.find_act(ledger, affair, seat, order);
            return Ok(());
        }
        if ResignOrDraw::read(order).is_none() && ledger.state().turn() == Turn::Open(seat) {
            self.provide(ledger, seat, order, *window.end());
            if let Some(provisions) = self.provisions_at(ledger, seat) {
                provisions.hear_own(ledger, seat, order, *window.start());
            }
        }
        self.find_order(ledger, seat, order, window)
    }

    fn stored_order(
        &mut self,
        ledger: &Ledger,
        seat: Seat,
        order: &str,
        window: RangeInclusive<u64>,
        was_asked: bool,
    ) -> Result<(), Reason> {
        self.provide(ledger, seat, order, *window.end());
        let Some(provisions) = self.provisions_at(ledger, seat) else { return Ok(()) };
        // Once he has been asked, only his own next mail can set anything off.
        let is_stirred = !was_asked || provisions.stirred_at.is_some_and(|prompt| window.contains(&prompt));
        if provisions.spend(ledger, seat, order) && is_stirred {
            (self.found.orders, self.found.stored) = (self.found.orders + 1, self.found.stored + 1);
            return Ok(());
        }
        // No mail answered a position that he was never shown, so none can gainsay the order.
        self.find_order(ledger, seat, order, if was_asked { window } else { u64::MAX..=u64::MAX })
    }
}

impl Testimony<'_> {
    fn find_order(
        &mut self,
        ledger: &Ledger,
        seat: Seat,
        order: &str,
        window: RangeInclusive<u64>,
    ) -> Result<(), Reason> {
        let Some(player) = ledger.player_at(seat).filter(|player| self.players.contains(player)) else { return Ok(()) };
        let (table, gesture) = (ledger.state(), ResignOrDraw::read(order));
        let is_this = |command: &Command| match command {
            Command::Order(_) | Command::Gesture(_) => {
                table.spell(seat, &command.to_string()).is_ok_and(|it| it == order)
            }
            accept => accept.takes_the_draw() && gesture == Some(ResignOrDraw::Draw),
        };
        // Any token will do for a resignation.
        let tokens = if gesture == Some(ResignOrDraw::Resign) { 0..=*window.end() } else { window.clone() };
        let mut agreeing = Vec::new();
        for (mail, commands) in self.of(player, tokens, ledger) {
            if let Some(index) = commands.iter().position(is_this) {
                commands.remove(index);
                agreeing.push(mail.identity);
            }
        }
        let was_sent = !agreeing.is_empty();

        if let Some(Errand { since, confirmed }) = &mut self.errand {
            if !was_sent && ledger.head().0 >= *since {
                match confirmed.iter().position(|typed| table.spell(seat, typed).is_ok_and(|typed| typed == order)) {
                    Some(index) => _ = confirmed.remove(index),
                    None => self.found.missing.push(order.to_owned()),
                }
            }
            return Ok(());
        }

        // What the judge would have had to enter here for another of his mails. An offer of a draw uses up no turn.
        let could_be_entered = |sent: &String| match gesture {
            None => true,
            Some(ResignOrDraw::Resign) => ledger.check(seat, sent).is_ok(),
            Some(ResignOrDraw::Draw) => false,
        };
        let others = self.of(player, window, ledger).filter(|(mail, _)| !agreeing.contains(&mail.identity));
        let instead = others
            .filter_map(|(_, commands)| commands.iter().find(|command| matches!(command, Command::Order(_))))
            .filter_map(|command| table.spell(seat, &command.to_string()).ok())
            .find(could_be_entered);
        let line = |order: &str| format!("{}: {order}", table.name(seat));
        match (was_sent, instead) {
            (false, Some(sent)) => return Err(reason!("evidence.altered_order", expected = line(&sent))),
            (false, None) => self.found.missing.push(line(order)),
            (true, Some(_)) => self.found.doubled.push(line(order)),
            (true, None) => {}
        }
        self.found.orders += usize::from(was_sent);
        Ok(())
    }
}
