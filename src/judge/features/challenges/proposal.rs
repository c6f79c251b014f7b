//! The terms and players of a game that somebody has asked for, checked but not yet opened.

use super::terms::Terms;
use crate::engine::{GameState, registry};
use crate::free::Lineup;
use crate::judge::club_scenarios::ClubScenarios;
use crate::judge::state::{Correspondent, Game, Origin, RatingStatus};
use crate::notation::{Address, BotOptions, Challenge, Diagnostic, Header, MailTexts, Timing};
use crate::orders_file::{MovedGame, has_orders, scenario_headers};
use crate::reason::{Reason, reason};
use crate::record::{Camp, DiceMode, PlayerId, Prologue, is_record};
use crate::rules::{HouseRules, RuleSet, RulesKind};

const UMPIRED_TIMING: Timing = Timing::Turn { days: 7 };

pub struct Proposal {
    pub(super) rules: &'static RuleSet,
    pub(super) terms: Vec<Header>,
    pub(super) dice: DiceMode,
    /// The challenger first, and without the bot.
    pub(super) players: Vec<(Camp, Address)>,
    pub(super) challenger_side: Option<String>,
    pub(super) origin: Origin,
    pub(super) rating: RatingStatus,
    pub(super) is_private: bool,
    /// If the bot is the opponent.
    pub(super) bot: Option<BotOptions>,
    pub(super) timing: Timing,
    pub(super) prologue: Option<Prologue>,
}

impl Proposal {
    /// `refuse` points at the challenge's own line.
    pub fn of_challenge(
        challenger: &Address,
        challenge: &Challenge,
        texts: &MailTexts,
        club: &ClubScenarios,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        let rules =
            registry::named(&challenge.rules).map_err(|reason| refuse(club.explain(&challenge.rules, reason)))?;
        match rules.kind {
            RulesKind::Judged(_) => Self::of_judged_game(challenger, rules, challenge, texts, club, refuse),
            RulesKind::Free(_) => Self::of_free_game(challenger, rules, challenge, texts, refuse),
        }
    }

    fn of_judged_game(
        challenger: &Address,
        rules: &'static RuleSet,
        challenge: &Challenge,
        texts: &MailTexts,
        club: &ClubScenarios,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        if let Some(file) = texts.game_files.iter().find(|file| has_orders(file)) {
            let MovedGame { rules, terms, prologue } = moved_game(file, rules, challenge, texts, refuse)?;
            let rating = RatingStatus::new(challenge.is_unrated, true);
            let house_rules = Some(HouseRules::of_challenge(rules, "", &terms)).filter(|found| !found.is_empty());
            return Ok(Self {
                prologue: Some(prologue),
                origin: Origin { house_rules, ..Origin::default() },
                rating,
                ..Self::on_terms(challenger, rules, challenge, terms)
            });
        }
        let Terms { rules, headers, origin, are_usual, .. } =
            Terms::read(rules, &challenge.options, texts, club, refuse)?;
        let rating = RatingStatus::new(challenge.is_unrated, !are_usual);
        Ok(Self { origin, rating, ..Self::on_terms(challenger, rules, challenge, headers) })
    }

    fn on_terms(challenger: &Address, rules: &'static RuleSet, challenge: &Challenge, terms: Vec<Header>) -> Self {
        let mut players = vec![(Camp::Challenger, challenger.clone())];
        players.extend(challenge.partners.iter().map(|address| (Camp::Challenger, address.clone())));
        players.extend(challenge.opponents.iter().map(|address| (Camp::Opponent, address.clone())));
        Self {
            rules,
            terms,
            dice: dice_mode(challenge),
            players,
            challenger_side: challenge.side.clone(),
            origin: Origin::default(),
            rating: RatingStatus::default(),
            is_private: challenge.is_private,
            bot: challenge.bot,
            timing: challenge.timing.unwrap_or_default(),
            prologue: None,
        }
    }

    /// Its opener has the first seat.
    fn of_free_game(
        opener: &Address,
        rules: &'static RuleSet,
        challenge: &Challenge,
        texts: &MailTexts,
        refuse: impl Fn(Reason) -> Box<Diagnostic>,
    ) -> Result<Self, Box<Diagnostic>> {
        if challenge.bot.is_some() || challenge.side.is_some() {
            return Err(refuse(reason!("free.not_judged", rules = rules.name)));
        }
        if texts.game_files.iter().any(|file| has_orders(file)) {
            return Err(refuse(reason!("moving.free")));
        }
        rules.terms(&challenge.options, &[]).map_err(|error| refuse(error.reason))?;
        let Lineup { terms, lines, players: others } = Lineup::read(rules, challenge, &texts.body, &refuse)?;
        let state = GameState::set_up(rules, &terms).map_err(|error| match lines.get(error.index) {
            Some(Some(line)) => Diagnostic::at(&texts.body, line, error.error.reason),
            _ => refuse(error.error.reason),
        })?;
        let given = terms.iter().zip(&lines).filter(|(_, line)| line.is_some()).map(|(term, _)| term.clone()).collect();
        let mut players = vec![(Camp::Challenger, opener.clone())];
        players.extend(others.into_iter().map(|address| (Camp::Opponent, address)));
        let usual_timing = if rules.has_umpire() { UMPIRED_TIMING } else { Timing::None };
        Ok(Self {
            rules,
            dice: dice_mode(challenge),
            players,
            challenger_side: state.sides().first().map(|side| (*side).to_owned()),
            origin: Origin { given, ..Origin::default() },
            terms,
            rating: RatingStatus::new(true, false),
            is_private: challenge.is_private,
            bot: None,
            timing: challenge.timing.unwrap_or(usual_timing),
            prologue: None,
        })
    }

    /// The same players and terms, with sides exchanged. Whoever asks is the challenger.
    pub fn of_rematch(game: &Game, asker: PlayerId) -> Result<Self, Reason> {
        let ledger = &game.ledger;
        let state = ledger.state();
        ledger.require_begun()?;
        state.rules().require_judged().map_err(|_| reason!("free.no_rematch"))?;
        if !ledger.is_finished() {
            return Err(reason!("judge.not_over"));
        }
        if let Some(id) = &game.private.rematch {
            return Err(reason!("judge.rematch_exists", id));
        }
        let side = |player| ledger.seat_of(player).map(|seat| state.side(seat));
        let camp = |player| if side(player) == side(asker) { Camp::Challenger } else { Camp::Opponent };
        let mut players: Vec<_> = game.humans().collect();
        players.sort_by_key(|player| (*player != asker, side(*player) != side(asker)));
        Ok(Self {
            players: players.into_iter().map(|player| (camp(player), game.address(player).clone())).collect(),
            challenger_side: state.sides().into_iter().find(|other| Some(*other) != side(asker)).map(str::to_owned),
            origin: Origin { rematch_of: Some(game.id().clone()), in_place_of: None, ..game.private.origin.clone() },
            prologue: None,
            ..Self::copy_of(game)
        })
    }

    /// A game that has not begun, with sealed dice. Its signed opening cannot be changed, so this is another game.
    pub fn with_sealed_dice(game: &Game) -> Self {
        let mut proposal = Self::copy_of(game);
        proposal.dice = DiceMode::Sealed;
        proposal.origin.in_place_of = Some(game.id().clone());
        proposal
    }

    fn copy_of(game: &Game) -> Self {
        let opening = game.ledger.opening();
        Self {
            rules: game.ledger.state().rules(),
            terms: opening.terms.clone(),
            dice: opening.dice,
            players: game.humans().map(|player| (opening.invited[player].camp, game.address(player).clone())).collect(),
            challenger_side: opening.challenger_side.clone(),
            origin: game.private.origin.clone(),
            rating: game.private.rating.of_rematch(),
            is_private: game.private.is_private,
            bot: opening.bot.map(|bot| BotOptions { level: bot.level, hints: None }),
            timing: opening.timing,
            prologue: opening.prologue.clone(),
        }
    }

    /// Unless he has chosen, the challenger gets hints in a rule set that he has not played against the bot before.
    pub fn offer_hints(&mut self, challenger: &Correspondent) {
        if let Some(bot) = &mut self.bot {
            bot.hints.get_or_insert(!challenger.played_against_bot.contains(self.rules.name));
        }
    }
}

fn dice_mode(challenge: &Challenge) -> DiceMode {
    if challenge.has_sealed_dice { DiceMode::Sealed } else { DiceMode::Judge }
}

/// The game in an attached file. The challenge may add nothing to its terms.
fn moved_game(
    file: &str,
    rules: &'static RuleSet,
    challenge: &Challenge,
    texts: &MailTexts,
    refuse: impl Fn(Reason) -> Box<Diagnostic>,
) -> Result<MovedGame, Box<Diagnostic>> {
    let moved = MovedGame::read(file).map_err(|error| {
        if error.source.is_empty() { refuse(error.reason) } else { error.in_file(Some("attachment")) }
    })?;
    let body = MailTexts { body: texts.body.clone(), ..MailTexts::default() };
    let has_other_files = texts.game_files.len() > 1 || texts.files.len() > usize::from(!is_record(file));
    if moved.rules.name != rules.name {
        Err(refuse(reason!("moving.other_rules", rules = moved.rules.name)))
    } else if !challenge.options.is_empty() || has_other_files || !scenario_headers::in_mail(&body, rules)?.is_empty() {
        Err(refuse(reason!("moving.more_terms")))
    } else if challenge.side.is_none() {
        Err(refuse(reason!("moving.which_side")))
    } else {
        Ok(moved)
    }
}
