//! A run, written out step by step.

use super::Block;
use crate::method::Story;
use crate::trace::{END, Mark, Pace, Table};
use itertools::Itertools;

/// The steps up to `last` that a written solution shows: all of them, unless the run is in floats.
pub(super) fn written_steps(story: &Story, last: usize) -> Vec<usize> {
    let timeline = &story.timeline;
    if story.space.is_exact() {
        return (0..=last).collect();
    }
    let opening = std::iter::successors(Some(0), |step| timeline.next(*step, Pace::Lesson));
    let opening =
        opening.take_while(|step| *step < last && timeline.place(*step).round <= 1).take(12);
    opening.chain([last]).collect()
}

/// The steps up to `last`, with a table at the end of each phase and a figure at the end of each round.
pub fn solution(story: &Story, last: usize) -> Vec<Block> {
    let (timeline, steps) = (&story.timeline, written_steps(story, last));
    let mut blocks = vec![];
    let mut next = 0;
    for (heading, phase) in &steps.iter().copied().chunk_by(|step| story.heading(*step)) {
        let (mut phase, mut sentence) = (phase.peekable(), String::new());
        let mut part = vec![Block::Heading(4, heading)];
        while let Some(step) = phase.next() {
            if step > std::mem::replace(&mut next, step + 1) {
                part.push(Block::Text(
                    "(Steps of the same kinds are left out here. `step` shows them all.)".into(),
                ));
            }
            let scene = story.scene(step);
            part.extend(Block::paragraph(&scene.sentence).filter(|_| scene.sentence != sentence));
            sentence = scene.sentence;
            part.extend((!scene.working.is_empty()).then_some(Block::Working(scene.working)));
            if phase.peek().is_none() {
                let round = timeline.place(step).round;
                let ends_round =
                    step == last || (round != END && timeline.place(step + 1).round != round);
                let is_tree = matches!(scene.figure, Some(crate::trace::Figure::Dendrogram(_)));
                let figure = scene.figure.filter(|_| step == last || (ends_round && !is_tree));
                let texts = |table: &Table| {
                    table.rows.iter().flatten().map(|cell| cell.text.clone()).collect_vec()
                };
                let following = (step < last && timeline.phase(step + 1).steps == 1)
                    .then(|| story.scene(step + 1).tables.pop())
                    .flatten();
                // The next step would print the same table again, with its own marks.
                let mut table = scene
                    .tables
                    .into_iter()
                    .next_back()
                    .filter(|table| following.is_none_or(|next| texts(&next) != texts(table)));
                // This table stands for the whole phase, so the last step's marks would mislead.
                let cells = table.iter_mut().flat_map(|table| table.rows.iter_mut().flatten());
                cells
                    .filter(|_| timeline.phase(step).steps > 1)
                    .for_each(|cell| cell.mark = Mark::Plain);
                part.push(Block::Exhibit(table.into_iter().collect(), figure));
            }
            blocks.push(Block::Together(std::mem::take(&mut part)));
        }
    }
    blocks
}
