//! Choosing a second run, and finding where the two part.

use super::{Playback, run};
use crate::app::Turn;
use crate::data::{K, Setting, Value};
use crate::fault::{Result, refuse};
use crate::method::{METHODS, Method, Trace};
use crate::metric::{METRIC, SCALE};
use crate::problem::{read_setting, setting_text};
use crate::trace::Hand;
use itertools::Itertools;
use std::sync::Arc;

/// Problems up to this size are quick enough to try before a comparison is offered.
const TRIED_LIMIT: usize = 30;
const STEPS_COMPARED: usize = 20_000;
/// Other methods are offered after this many changes of a setting.
const SETTINGS_OFFERED_FIRST: usize = 6;

/// What sets the second run apart.
#[derive(Clone)]
pub enum Comparison {
    OtherTie,
    Choice {
        setting: &'static Setting,
        word: &'static str,
    },
    /// It gets as many clusters as this run finds.
    Method(&'static Method),
    /// A setting whose value has yet to be typed.
    Unfilled(&'static Setting),
    /// `setting = value`.
    Typed(String),
}

impl Comparison {
    pub fn label(&self) -> String {
        match self {
            Self::OtherTie => "the other choice at this tie".into(),
            Self::Choice { setting, word } => format!("{} = {word}", setting.name),
            Self::Method(method) => format!("method = {}", method.name),
            Self::Unfilled(setting) => format!("{} = …", setting.name),
            Self::Typed(text) => text.clone(),
        }
    }
}

impl Playback {
    /// Those worth offering, the likeliest first.
    pub fn comparisons(&self) -> Vec<Comparison> {
        let spec = &self.problem.spec;
        let tie = self.scenes[0].tie.as_ref().map(|_| Comparison::OtherTie);
        let mut offered = tie.into_iter().chain(self.changes_of_a_setting()).collect_vec();
        let methods =
            METHODS.iter().filter(|method| method.is_comparable && method.name != spec.method.name);
        let place = offered.len().min(SETTINGS_OFFERED_FIRST);
        offered.splice(place..place, methods.map(|method| Comparison::Method(method)));
        offered.retain(|comparison| spec.data.len() > TRIED_LIMIT || self.can_run(comparison));
        offered
    }

    fn changes_of_a_setting(&self) -> Vec<Comparison> {
        let spec = &self.problem.spec;
        let measures_points = |setting: &Setting| {
            [METRIC.name, SCALE.name].contains(&setting.name) && spec.data.points().is_some()
        };
        let is_the_methods_own =
            |setting: &Setting| spec.method.settings.iter().any(|own| own.name == setting.name);
        let applies = |setting: &Setting| {
            setting.needs.is_none_or(|[other, choice]| {
                spec.setting(other).is_ok_and(|other| spec.settings.choice(other) == choice)
            })
        };
        let mut changes = vec![];
        for setting in spec.method.all_settings() {
            if (measures_points(setting) || is_the_methods_own(setting)) && applies(setting) {
                let others = setting.words().filter(|word| *word != spec.settings.choice(setting));
                changes.extend(others.map(|word| Comparison::Choice { setting, word }));
                changes.extend(setting.choices.is_empty().then_some(Comparison::Unfilled(setting)));
            }
        }
        changes
    }

    fn can_run(&self, comparison: &Comparison) -> bool {
        let story = || Trace::of(&self.problem.spec.changed(&self.changes(comparison)?)?)?.story();
        matches!(comparison, Comparison::OtherTie | Comparison::Unfilled(_)) || story().is_ok()
    }

    /// `setting = value` as it stands, for the person to change.
    pub fn current_text(&self, setting: &'static Setting) -> String {
        let spec = &self.problem.spec;
        let value =
            spec.settings.get(setting).map(|value| setting_text(&spec.data, setting, value));
        format!("{} = {}", setting.name, value.unwrap_or_default())
    }

    fn changes(&self, comparison: &Comparison) -> Result<Vec<(String, Value)>> {
        let spec = &self.problem.spec;
        match comparison {
            Comparison::Choice { setting, word } => Ok(vec![(setting.name.into(), (*word).into())]),
            Comparison::Method(method) => {
                let mut changes = vec![("method".to_string(), method.name.into())];
                if method.takes(K.name) {
                    changes.push((
                        K.name.into(),
                        Value::count(self.story().cluster_count().unwrap_or(2)),
                    ));
                }
                Ok(changes)
            }
            Comparison::Typed(text) if let Some((name, value)) = text.split_once('=') => match name
                .trim()
            {
                "method" => self.changes(&Comparison::Method(Method::named(value.trim())?)),
                name => {
                    Ok(vec![(name.into(), read_setting(spec, spec.setting(name)?, value.trim())?)])
                }
            },
            _ => refuse!("write a setting and its value"; "as in k = 3"),
        }
    }

    pub(super) fn compare(&mut self, comparison: Comparison, turn: &mut Turn) -> Result<()> {
        if !matches!(comparison, Comparison::OtherTie) {
            return self.compare_with(self.changes(&comparison)?, turn);
        }
        let second = self.other_branch(turn)?;
        Arc::make_mut(&mut self.problem).compare.clear();
        self.show(vec![self.story().clone(), second], turn)
    }

    pub(super) fn compare_with(
        &mut self,
        changes: Vec<(String, Value)>,
        turn: &mut Turn,
    ) -> Result<()> {
        let second = run(&self.problem.spec.changed(&changes)?, &Hand::default(), turn)?;
        Arc::make_mut(&mut self.problem).compare = changes;
        self.show(vec![self.story().clone(), second], turn)
    }

    /// What sets each of two runs apart.
    pub fn side_names(&self) -> [String; 2] {
        let phrases = [0, 1].map(|side| {
            let story = &self.stories[side];
            story.spec.phrases(&[]).into_iter().chain(story.space.described()).collect_vec()
        });
        [0, 1].map(|side| {
            let own = phrases[side]
                .iter()
                .filter(|phrase| !phrases[1 - side].contains(phrase))
                .join(", ");
            match own.is_empty() {
                _ if !self.has_one_method() => self.stories[side].summary(),
                true if phrases[0] == phrases[1] => {
                    ["one choice at the tie", "the other choice"][side].into()
                }
                true => "the problem as given".into(),
                false => own,
            }
        })
    }

    pub(super) fn go_to_the_first_difference(&mut self, turn: &mut Turn) -> Result<()> {
        let [left, right] = &*self.stories else { return Ok(()) };
        let [left_name, right_name] = self.side_names();
        let (step, message) =
            match turn.long_job(|_| Ok(left.first_difference(right, STEPS_COMPARED)))? {
                _ if !self.has_one_method() => {
                    (usize::MAX, "Two methods share no steps, so here are their results.".into())
                }
                Some(step) => {
                    (step, format!("The runs first differ here: {left_name} against {right_name}."))
                }
                None => {
                    let agreed = left.timeline.steps().min(STEPS_COMPARED);
                    (self.step, format!("The runs agree on the first {agreed} steps."))
                }
            };
        self.go_uncut(step, turn)?;
        self.is_on_tables = self.scenes.iter().all(|scene| !scene.asks.is_empty());
        turn.tell(message);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::playback::PlaybackAction::{Compare, FirstDifference};
    use crate::app::testing::{FrontEnd, problem};

    #[test]
    fn only_runs_that_work_are_offered_and_they_part_at_the_first_update() {
        let mut front = FrontEnd::new();
        let matrix = problem("method = 'agglomerative'; distances = [[1], [4, 3], [9, 8, 6]]");
        let mut playback = front.start(|turn| Playback::start(&matrix, turn));
        let offered = playback.comparisons();
        let labelled = |label: &str| offered.iter().find(|own| own.label() == label).cloned();
        assert!(labelled("method = kmeans").is_none() && labelled("method = diana").is_some());
        front.act(
            &mut playback,
            [Compare(labelled("linkage = complete").unwrap()), FirstDifference],
        );
        assert_eq!(playback.heading_of(0), "Merge 1 of 3 · Update");
    }
}
