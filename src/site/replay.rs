//! A game as frames for `web/replay.js`.

use std::mem::take;

use serde::Serialize;
use serde_json::{Value, json};

use crate::record::Step;
use crate::report::analysis::Standing;
use crate::report::narrative::Narrator;
use crate::report::picture::svg::Album;
use crate::rules::Scene;
use crate::rules::picture::{Interlude, Mark};

#[derive(Serialize)]
pub struct Replay {
    pub frames: Vec<Frame>,
    /// The last position, with every mark that the others need.
    svg: String,
    /// As JSON.
    placings: String,
}

#[derive(Serialize)]
pub struct Frame {
    /// Which of the game's steps it shows, or a part of.
    step: usize,
    /// The numbers of its placings, such as `0-2 7`.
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
    /// `course` has an item for each step.
    pub fn of(steps: &[Step], course: &[(Scene, Vec<Standing>)], narrator: &Narrator, alt: &str) -> Self {
        let (mut album, mut frames, mut shown) = (Album::default(), Vec::new(), Vec::new());
        let (mut story, mut throws, mut before) = (Vec::new(), Vec::new(), None);
        for (index, (step, (scene, standings))) in steps.iter().zip(course).enumerate() {
            let is_last = index + 1 == steps.len();
            if step.events.iter().all(|event| event.what() != "sealed") {
                story.extend(narrator.story(&steps[index..=index]));
            }
            throws.extend(narrator.throws([step]));
            let sketch = scene.view().sketch;
            let picture = sketch.draw();
            let is_new = before.as_ref() != Some(&picture);
            let is_manned = picture.marks.iter().any(|(_, mark)| matches!(mark, Mark::Counter(_)));
            let is_drawn_up = is_manned && standings.iter().all(|standing| standing.strength > 0);
            // Until there is something to see, the words wait for the next frame.
            let is_worth_a_frame = match frames.is_empty() {
                true => is_drawn_up && step.tale.is_some(),
                false => is_new || !story.is_empty(),
            };
            if !is_last && !is_worth_a_frame {
                continue;
            }
            for Interlude { turn, picture, roll_call } in if is_new { sketch.interludes() } else { Vec::new() } {
                let strength = |standing: &Standing| {
                    roll_call
                        .iter()
                        .filter(|post| post.actor.side == standing.side)
                        .map(|post| f64::from(post.worth))
                        .sum()
                };
                frames.push(Frame {
                    step: index,
                    marks: runs(&album.add(&picture)),
                    story: vec![narrator.say("site.interlude", json!({"turn": turn}))],
                    throws: Vec::new(),
                    strength: standings.iter().map(strength).collect(),
                    luck: (turn == 0).then(|| vec![0.0; standings.len()]),
                });
            }
            shown = album.add(&picture);
            frames.push(Frame {
                step: index,
                marks: runs(&shown),
                story: take(&mut story),
                throws: take(&mut throws),
                strength: standings.iter().map(|standing| standing.strength.into()).collect(),
                luck: Some(standings.iter().map(|standing| standing.luck).collect()),
            });
            before = Some(picture);
        }
        Self { frames, svg: album.svg(&shown, alt), placings: json!(album.placings()).to_string() }
    }

    /// The frame that shows the position after a step.
    pub fn frame_of(&self, step: usize) -> usize {
        self.frames.iter().rposition(|frame| frame.step <= step).unwrap_or(0)
    }
}

fn runs(numbers: &[usize]) -> String {
    let run = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|a, b| a + 1 == *b).map(run).collect::<Vec<_>>().join(" ")
}
