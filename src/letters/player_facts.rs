//! A game as one player is told of it: the template facts of his letters.

use serde_json::{Value, json};

use super::{order_facts, scenario_facts, stored_order_facts};
use crate::dice::seed_derivation;
use crate::engine::{Event, GameKind, JudgedGame};
use crate::free::FreeGame;
use crate::judge::{Game, TurnReport, rating_summary, situation_report};
use crate::record::{Phase, PlayerId, Step};
use crate::report::{self, LetterImages, Narrator, illustrated_board, luck_summary, render};
use crate::rules::{Seat, Turn, View};

pub struct PlayerFacts<'a> {
    pub game: &'a Game,
    /// The player who will read the letter.
    pub reader: PlayerId,
    narrator: Narrator<'a>,
    images: &'a LetterImages,
}

impl<'a> PlayerFacts<'a> {
    pub fn new(game: &'a Game, reader: PlayerId, images: &'a LetterImages) -> Self {
        let ledger = &game.ledger;
        let wording_seed = format!("{} {}", game.id(), ledger.head().0);
        let narrator =
            Narrator::for_reader(ledger.state(), &ledger.commanders(), &wording_seed, judged_side(game, reader));
        Self { game, reader, narrator, images }
    }

    /// The side that is called "you".
    pub fn side(&self) -> Option<&str> {
        judged_side(self.game, self.reader)
    }

    /// What each side's commander is called.
    pub fn who(&self) -> &Value {
        &self.narrator.who
    }

    pub fn game(&self) -> Value {
        let game = self.game;
        let ledger = &game.ledger;
        let state = ledger.state();
        let opening = ledger.opening();
        let side = ledger.seat_of(self.reader).map(|seat| state.side(seat));
        let (view_facts, board) = match state.kind() {
            GameKind::Judged(judged) => {
                let view = game.view(judged, self.reader);
                let board = side.is_some().then(|| self.board(&view, side));
                (view.facts, board)
            }
            GameKind::Free(free) => (free.outline(), None),
        };
        let players = game.players().map(|player| self.player(player));
        let outcome = state.outcome().filter(|_| ledger.has_begun());
        let mut facts = json!({
            "id": game.id(),
            "rules": opening.rules,
            "has_dice": state.rules().has_dice,
            "opening": opening,
            "is_from_seek": game.private.is_from_seek,
            "watchers": game.private.gallery.size(),
            "blind": game.private.blind(self.reader),
            "me": self.player(self.reader),
            "players": players.collect::<Vec<_>>(),
            "begun": ledger.has_begun(),
            "declined_by": ledger.declined_by().map(|player| self.player(player)),
            "winner": outcome.as_ref().map(|outcome| &outcome.winner),
            "ending": outcome.as_ref().map(|outcome| self.narrator.ending(outcome)),
            "sealed": matches!(state.turn(), Turn::Sealed(_)),
            "draw_offered_by": state.draw_offered_by().map(|seat| state.side(seat)),
            "example": self.seat_in_play().and_then(|(game, seat)| game.example(seat)),
            "affair": state.free().map(FreeGame::outline),
            "board": board,
            "view": view_facts,
            "stored": stored_order_facts::stored_orders(game.stored_orders(self.reader)),
            "phase": ledger.phase(),
            "round": ledger.round(),
            "wants_salt": ledger.round().wants_salt(self.reader),
            "wants_pledge": ledger.round().wants_pledge(self.reader),
            "request": self.link_request(),
            "days": game.days_allowed(),
            "is_paused": game.is_paused(),
            "forfeited": !ledger.forfeited_by().is_empty(),
            "adjudged": ledger.adjudged(),
            "stakes": rating_summary(game, self.reader),
            "hold": game.private.hold,
            "has_hints": game.has_hints(),
            "is_private": game.private.is_private,
            "is_agreed_public": game.is_agreed_public(),
            "names_somebody_gone": game.names_somebody_gone(),
            "is_void": state.is_void(),
            "awaits_proof": game.players().any(|player| !game.concerns(player)),
            "receipt": ledger.receipt(),
        });
        facts["house_rules"] = scenario_facts::house_rules(game);
        facts["orders"] = ledger.orders_played().into();
        for (name, fact) in self.own_orders() {
            facts[name] = fact;
        }
        facts
    }

    /// Those that the reader could give at a tap, and those of his that are in and still secret.
    fn own_orders(&self) -> [(&'static str, Value); 5] {
        let Self { game, reader, .. } = *self;
        let ledger = &game.ledger;
        let ready = self.seat_in_play().map(|(game, seat)| game.ready_orders(seat));
        let before_play = ledger.state().judged().filter(|_| !ledger.has_begun());
        [
            ("ready_orders", json!(ready.unwrap_or_default())),
            ("early_deployments", json!(before_play.map(JudgedGame::early_deployments))),
            ("early_deployment", json!(game.early_deployment(reader))),
            ("sealed_order", json!(game.sealed_order(reader).map(|sealed| &sealed.order))),
            ("may_change_seal", json!(ledger.seat_of(reader).is_some_and(|seat| ledger.may_change_seal(seat)))),
        ]
    }

    pub fn corrections_asked(&self) -> Vec<Value> {
        let facts = |(text, agreed): &(String, Vec<PlayerId>)| json!({"line": format!("correct: {text}"), "has_agreed": agreed.contains(&self.reader)});
        self.game.corrections_asked().iter().map(facts).collect()
    }

    pub fn luck(&self) -> String {
        luck_summary(&self.game.ledger, &self.narrator.who)
    }

    /// A free game has none.
    pub fn public_board(&self) -> Option<String> {
        let view = self.game.ledger.state().judged()?.view(None);
        Some(self.board(&view, None))
    }

    /// The position as the reader may see it, as a PNG.
    pub fn picture(&self) -> Option<Vec<u8>> {
        let view = self.game.view(self.game.ledger.state().judged()?, self.reader);
        Some(report::png_of(&view))
    }

    /// What stands below the board in a letter.
    pub fn legend(&self) -> Option<String> {
        let state = self.game.ledger.state();
        let view = self.game.view(state.judged()?, self.reader);
        Some(
            self.narrator
                .render(&format!("{}.board", state.rules().name), json!({"view": view.facts, "side": self.side()})),
        )
    }

    pub fn player(&self, player: PlayerId) -> Value {
        let ledger = &self.game.ledger;
        let invited = ledger.opening().invited[player];
        let unknown = || render("company.unknown", json!({"number": player.number()}));
        let address = self.game.address_shown(player, self.reader).map_or_else(unknown, ToString::to_string);
        json!({
            "number": player.number(),
            "is_me": player == self.reader,
            "address": address,
            "name": ledger.name(player).unwrap_or(address.as_str()),
            "camp": invited.camp,
            "seat": ledger.state().free().map(|_| ledger.state().name(player.free_seat())),
            "mark": invited.mark,
            "side": ledger.seat_of(player).map(|seat| ledger.state().side(seat)),
            "awaited": ledger.waits_for(player),
            "publishes": self.game.publishes(player),
            "absence": self.game.absence(player),
            "will_resend": self.game.will_resend(player),
            "clock": self.clock(player),
        })
    }

    pub fn turn_report(&self, report: &TurnReport) -> Value {
        let mut throws = self.narrator.throws(&report.steps);
        let thrown = report.steps.iter().filter_map(|step| step.throw.as_ref().zip(step.proof.as_ref()));
        for (row, (throw, proof)) in throws.iter_mut().zip(thrown) {
            row["genesis"] = json!(proof.genesis);
            row["seed"] = json!(seed_derivation::throw(proof.genesis, throw.n, &throw.links));
        }
        let state = self.game.ledger.state();
        let (story, orders) = match state.kind() {
            GameKind::Judged(_) => (self.narrator.story(&report.steps), self.orders(&report.steps)),
            GameKind::Free(_) => (Vec::new(), Vec::new()),
        };
        let last_word_on_a_draw = report
            .steps
            .iter()
            .flat_map(|step| &step.events)
            .rfind(|event| matches!(event, Event::OfferedDraw { .. } | Event::AcceptedDraw { .. }));
        let is_offer_open = matches!(last_word_on_a_draw, Some(Event::OfferedDraw { .. }));
        json!({
            "bot_declines_draw": is_offer_open && self.game.is_against_bot(),
            "story": story,
            "orders": orders,
            "losses": order_facts::losses(state, &report.steps),
            "is_awaited": self.game.ledger.waits_for(self.reader),
            "is_over": state.outcome().is_some(),
            "is_receipt": report.is_receipt,
            "replaced_order": report.replaced_order,
            "packet": report.free_game.clone().or_else(|| situation_report(self.game, self.reader)),
            "throws": throws,
            "has_just_begun": report.has_just_begun,
            "has_genesis": report.has_genesis,
            "speaker": self.player(report.speaker),
            "said": report.said,
            "understood": report.understood,
            "salting": report.salt,
            "hint": report.hint,
        })
    }

    pub fn orders(&self, steps: &[Step]) -> Vec<Value> {
        order_facts::orders(self.game.ledger.state(), steps, judged_side(self.game, self.reader))
    }

    pub fn legal_orders(&self) -> Vec<String> {
        self.seat_in_play().map(|(game, seat)| game.legal(seat)).unwrap_or_default()
    }

    /// The reader's, while a judged game takes orders.
    fn seat_in_play(&self) -> Option<(&JudgedGame, Seat)> {
        let ledger = &self.game.ledger;
        if ledger.phase() != Phase::Playing {
            return None;
        }
        Some((ledger.state().judged()?, ledger.seat_of(self.reader)?))
    }

    fn board(&self, view: &View, side: Option<&str>) -> String {
        illustrated_board(self.images, self.game.ledger.state().rules().name, view, self.who(), side)
    }

    /// The throw that waits for the players' links, in a sealed game.
    fn link_request(&self) -> Option<Value> {
        let ledger = &self.game.ledger;
        let request = ledger.request()?;
        let orders = request.orders().into_iter();
        let orders: Vec<_> =
            orders.map(|(seat, order)| json!({"side": ledger.state().side(seat), "order": order})).collect();
        Some(json!({"n": request.n, "is_lot": request.is_lot(), "orders": orders}))
    }

    /// In the reader's own zone.
    fn clock(&self, player: PlayerId) -> Value {
        let clock = self.game.clock(player);
        json!({
            "deadline": self.game.deadline_shown(player, self.reader),
            "is_in_grace": clock.is_in_grace(),
            "leave_until": self.game.zone(self.reader).show(clock.leave_until),
        })
    }
}

fn judged_side(Game { ledger, .. }: &Game, player: PlayerId) -> Option<&str> {
    ledger.state().judged()?;
    Some(ledger.state().side(ledger.seat_of(player)?))
}
