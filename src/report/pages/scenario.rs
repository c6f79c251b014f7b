//! A scenario: the file to start from, and what `scenario --check` says of one.

use serde_json::json;

use crate::engine::registry;
use crate::orders_file::ScenarioFile;
use crate::report::layout::render_text;
use crate::report::narrator::Narrator;
use crate::report::render_position::ascii_board;
use crate::report::templates::{reason, render};
use crate::rules::StarterFile;

pub fn starter_text(StarterFile { rules, scenario, lines }: &StarterFile) -> String {
    let others: Vec<_> = rules.scenario_names().into_iter().filter(|name| Some(*name) != *scenario).collect();
    let advice = render("house.starter", json!({"rules": rules.name, "scenario": scenario, "others": others}));
    let options = textwrap::Options::new(100).initial_indent("# ").subsequent_indent("# ");
    let comments: String = advice
        .lines()
        .flat_map(|line| textwrap::wrap(line, &options))
        .map(|line| format!("{}\n", line.trim_end()))
        .collect();
    let file = format!("{comments}\nRules: {}\nVersion: {}\n\n{lines}", rules.name, rules.version);
    format!("{}\n", file.trim_end())
}

/// The field, and the differences from the usual game.
pub fn scenario_summary(file: &ScenarioFile) -> String {
    let (game, rules) = (&file.start.game, file.rules());
    let who = Narrator::new(&game.state, &game.commanders, "").who;
    let facts = json!({
        "title": game.title.join(" "),
        "rules": rules.name,
        "version": rules.version,
        "newest_version": registry::newest(rules).version,
        "board": game.state.judged().map(|judged| ascii_board(rules.name, &judged.view(None), &who, None, None)),
        "house_rules": file.house_rules(),
        "not_by_mail": file.require_fit_for_mail().err().as_ref().map(reason),
    });
    render_text("cli/scenario.txt", facts)
}
