//! A game as frames for `web/replay.js`.

use std::mem::take;

use serde::Serialize;
use serde_json::{Value, json};

use crate::engine::Event;
use crate::record::Step;
use crate::report::svg::SpriteSheet;
use crate::report::{Narrator, Standing};
use crate::rules::Scene;
use crate::rules::picture::{Interlude, Mark};

#[derive(Serialize)]
pub struct Replay {
    pub frames: Vec<Frame>,
    /// The last position, with every mark that the others need.
    svg: String,
    /// As JSON.
    #[serde(rename = "placings")]
    placements: String,
}

#[derive(Serialize)]
pub struct Frame {
    /// Which of the game's steps it shows, or a part of.
    step: usize,
    /// The numbers of its placements, such as `0-2 7`.
    marks: String,
    story: Vec<String>,
    throws: Vec<Value>,
    /// These have a figure for each side. Luck is not known in the middle of a step.
    #[serde(skip)]
    pub strength: Vec<f64>,
    #[serde(skip)]
    pub luck: Option<Vec<f64>>,
}

impl Replay {
    /// `positions` has an item for each step.
    pub fn of(steps: &[Step], positions: &[(Scene, Vec<Standing>)], narrator: &Narrator, alt: &str) -> Self {
        let mut sheet = SpriteSheet::default();
        let mut frames = Vec::new();
        let mut shown = Vec::new();
        let mut story = Vec::new();
        let mut throws = Vec::new();
        let mut last_picture = None;
        for (index, (step, (scene, standings))) in steps.iter().zip(positions).enumerate() {
            let is_last = index + 1 == steps.len();
            if !step.events.iter().any(|event| matches!(event, Event::Sealed { .. })) {
                story.extend(narrator.story(&steps[index..=index]));
            }
            throws.extend(narrator.throws(&steps[index..=index]));
            let sketch = scene.view().sketch;
            let picture = sketch.draw();
            let is_new = last_picture.as_ref() != Some(&picture);
            let is_manned = picture.marks.iter().any(|(_, mark)| matches!(mark, Mark::Counter(_)));
            let is_drawn_up = is_manned && standings.iter().all(|standing| standing.strength > 0);
            // Until there is something to see, the words wait for the next frame.
            let is_worth_a_frame =
                if frames.is_empty() { is_drawn_up && step.story.is_some() } else { is_new || !story.is_empty() };
            if !is_last && !is_worth_a_frame {
                continue;
            }
            let interludes = if is_new { sketch.interludes() } else { Vec::new() };
            for Interlude { turn, picture, roll_call } in interludes {
                let strength = |standing: &Standing| {
                    roll_call
                        .iter()
                        .filter(|entry| entry.actor.side == standing.side)
                        .map(|entry| f64::from(entry.worth))
                        .sum()
                };
                frames.push(Frame {
                    step: index,
                    marks: as_ranges(&sheet.add(&picture)),
                    story: vec![narrator.render("site.interlude", json!({"turn": turn}))],
                    throws: Vec::new(),
                    strength: standings.iter().map(strength).collect(),
                    luck: (turn == 0).then(|| vec![0.0; standings.len()]),
                });
            }
            shown = sheet.add(&picture);
            frames.push(Frame {
                step: index,
                marks: as_ranges(&shown),
                story: take(&mut story),
                throws: take(&mut throws),
                strength: standings.iter().map(|standing| standing.strength.into()).collect(),
                luck: Some(standings.iter().map(|standing| standing.luck).collect()),
            });
            last_picture = Some(picture);
        }
        Self { frames, svg: sheet.svg(&shown, alt), placements: json!(sheet.placements()).to_string() }
    }

    /// The frame that shows the position after a step.
    pub fn frame_of(&self, step: usize) -> usize {
        self.frames.iter().rposition(|frame| frame.step <= step).unwrap_or(0)
    }
}

/// Such as `0-2 7`.
fn as_ranges(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(" ")
}
