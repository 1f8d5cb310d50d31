//! Choosing a second run, and finding where the two part.

use super::{Player, run};
use crate::data::{K, Setting, Value};
use crate::fault::Result;
use crate::method::{METHODS, Method, Trace};
use crate::problem::{read_setting, setting_text};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Reply};
use crate::terminal::tui::screens::{Choice, Menu, Prompt};
use crate::trace::Hand;
use itertools::Itertools;
use std::sync::Arc;

const OTHER_TIE: &str = "the other choice at this tie";
const TRIED_LIMIT: usize = 30;
const STEPS_COMPARED: usize = 20_000;

impl Player {
    pub(super) fn toggle_comparison(&mut self, context: &mut Context) -> Result<Flow> {
        if self.is_comparing() {
            return self.show(vec![self.story().clone()], context).map(|()| Flow::Stay);
        }
        let spec = &self.problem.spec;
        let tie = self.scenes[0].tie.as_ref().map(|_| OTHER_TIE.to_string());
        let is_near = |name: &str| ["metric", "scale"].contains(&name) && spec.data.points().is_some();
        let settings = spec
            .method
            .all_settings()
            .filter(|setting| is_near(setting.name) || spec.method.settings.iter().any(|own| own.name == setting.name));
        let applies = |setting: &&Setting| {
            setting.needs.is_none_or(|[other, choice]| {
                spec.setting(other).is_ok_and(|other| spec.settings.choice(other) == choice)
            })
        };
        let variations = settings.filter(applies).flat_map(|setting| {
            let others = setting
                .words()
                .filter(|word| *word != spec.settings.choice(setting))
                .map(|word| format!("{} = {word}", setting.name));
            others.chain(setting.choices.is_empty().then(|| format!("{} = …", setting.name))).collect_vec()
        });
        let methods = METHODS
            .iter()
            .filter(|method| method.name != spec.method.name && method.rules.len() + method.settings.len() > 1);
        let mut options = tie.into_iter().chain(variations).collect_vec();
        let methods = methods.map(|method| format!("method = {}", method.name));
        options.splice(options.len().min(6)..options.len().min(6), methods);
        // Small problems are quick enough to try first.
        let runs =
            |changes: Vec<(String, Value)>| spec.changed(&changes).and_then(|spec| Trace::of(&spec)?.story()).is_ok();
        options.retain(|text| {
            !text.contains('=')
                || text.ends_with('…')
                || spec.data.len() > TRIED_LIMIT
                || self.changes(text).is_ok_and(runs)
        });
        let choice = |text: &String| {
            let own = text.clone();
            Choice::new(text, "", move |_| Ok(Flow::Reply(Reply::Text(Command::Compare, own.clone()))))
        };
        Flow::open(Menu::popup("Compare with", options.iter().map(choice).collect()))
    }

    /// `text` is `setting = value`. Another method gets as many clusters as this one finds.
    fn changes(&self, text: &str) -> Result<Vec<(String, Value)>> {
        let spec = &self.problem.spec;
        match text.split_once('=').map(|(name, value)| (name.trim(), value.trim())) {
            None => crate::fault::refuse!("write a setting and its value"; "as in k = 3"),
            Some(("method", name)) => {
                let count = self
                    .story()
                    .outcome()
                    .and_then(|clusters| clusters.items().ok())
                    .map_or(2, |clusters| clusters.len());
                let k = Method::named(name)?.takes(K.name).then(|| (K.name.to_string(), Value::count(count)));
                Ok([("method".to_string(), name.into())].into_iter().chain(k).collect())
            }
            Some((name, value)) => Ok(vec![(name.to_string(), read_setting(spec, spec.setting(name)?, value)?)]),
        }
    }

    pub(super) fn comparison_chosen(&mut self, text: &str, context: &mut Context) -> Result<Flow> {
        let spec = &self.problem.spec;
        if let Some(name) = text.strip_suffix(" = …") {
            let setting = spec.setting(name)?;
            let value =
                spec.settings.get(setting).map(|value| setting_text(&spec.data, setting, value)).unwrap_or_default();
            return Flow::open(Prompt::new(Command::Compare, "Compare with", &format!("{name} = {value}")));
        } else if text == OTHER_TIE {
            let stories = vec![self.story().clone(), self.other_branch(context)?];
            Arc::make_mut(&mut self.problem).compare.clear();
            self.show(stories, context)?;
        } else {
            self.compare_with(self.changes(text)?, context)?;
        }
        Ok(Flow::Stay)
    }

    pub(super) fn compare_with(&mut self, changes: Vec<(String, Value)>, context: &mut Context) -> Result<()> {
        let second = run(&self.problem.spec.changed(&changes)?, &Hand::default(), context)?;
        Arc::make_mut(&mut self.problem).compare = changes;
        self.show(vec![self.story().clone(), second], context)
    }

    /// What sets each run apart.
    pub(super) fn side_names(&self) -> Vec<String> {
        let phrases = |side: usize| {
            self.stories[side].spec.phrases(&[]).into_iter().chain(self.stories[side].space.described()).collect_vec()
        };
        let name = |side: usize| {
            let own = phrases(side).into_iter().filter(|phrase| !phrases(1 - side).contains(phrase)).join(", ");
            match own.is_empty() {
                _ if !self.has_one_method() => self.stories[side].summary(),
                true if phrases(0) == phrases(1) => ["one choice at the tie", "the other choice"][side].into(),
                true => "the problem as given".into(),
                false => own,
            }
        };
        (0..2).map(name).collect()
    }

    pub(super) fn first_difference(&mut self, context: &mut Context) -> Result<()> {
        let (left, right, names) = (&self.stories[0], &self.stories[1], self.side_names());
        let (step, message) = match context.wait(|_| Ok(left.first_difference(right, STEPS_COMPARED)))? {
            _ if !self.has_one_method() => {
                (usize::MAX, "Two methods share no steps, so here are their results.".into())
            }
            Some(step) => (step, format!("The runs first differ here: {} against {}.", names[0], names[1])),
            None => {
                (self.step, format!("The runs agree on the first {} steps.", left.timeline.steps().min(STEPS_COMPARED)))
            }
        };
        self.cut = None;
        self.go(step, context)?;
        self.is_on_tables = self.scenes.iter().all(|scene| !scene.asks.is_empty());
        context.tell(message);
        Ok(())
    }
}
