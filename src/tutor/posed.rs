//! A question with its key worked out by the engine.

use crate::data::{Data, TIES, Value};
use crate::fault::{Fault, Result, refuse};
use crate::method::Story;
use crate::number::Number;
use crate::problem::{Basis, Choice, Kind, Problem, Question, Show};
use crate::query::{Outcome, Query, Solver};
use crate::trace::{Dendrogram, Figure, Hand, Rule, Scene};
use crate::words::{counted, letter};
use itertools::Itertools;
use std::sync::Arc;

/// The true value rounded down to rounded up.
pub fn accepted_range(value: &Number, decimals: usize) -> [Number; 2] {
    [value.rounded_down(decimals), value.rounded_up(decimals)]
}

/// An answer, whether the student's or the key.
#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    Options(Vec<usize>),
    Number(Number),
}

impl Response {
    pub fn text(&self) -> String {
        match self {
            Self::Options(options) => options.iter().copied().map(letter).join(", "),
            Self::Number(number) => number.to_string(),
        }
    }
}

#[derive(Clone)]
pub struct Posed {
    pub problem: Arc<Problem>,
    pub index: usize,
    pub key: Response,
    /// The keys that other legal tie choices give.
    pub other_keys: Vec<Response>,
    /// False if there are ties with too many branches to walk.
    pub knows_all_keys: bool,
    /// For each option that is a value, that value.
    pub values: Vec<Option<Value>>,
    /// The outcome of the question's `answer`.
    pub answer: Option<Outcome>,
    pub(super) solver: Solver,
    /// All the queries that decide it, as one.
    joint: (Query, Outcome),
}

impl Posed {
    pub fn new(problem: &Arc<Problem>, index: usize) -> Result<Self> {
        let solver = Solver::of(&problem.spec).map_err(|fault| problem.locate(fault))?;
        Self::on(&solver, problem, index)
    }

    pub fn all(problem: &Arc<Problem>) -> Result<Vec<Self>> {
        let solver = problem.solver()?;
        (0..problem.questions.len()).map(|index| Self::on(&solver, problem, index)).collect()
    }

    /// `solver` must be the problem's.
    pub fn on(solver: &Solver, problem: &Arc<Problem>, index: usize) -> Result<Self> {
        let question = &problem.questions[index];
        let at_question = |fault| problem.locate_at(fault, &question.span);
        let answer = question
            .answer
            .as_ref()
            .map(|query| solver.evaluate(query))
            .transpose()
            .map_err(at_question)?;
        let value = |option: &Choice| {
            let value = match (&option.basis, &answer) {
                (Basis::Value(query), Some(answer)) => {
                    let evaluated = |fault| {
                        solver.evaluate(query).map(|outcome| outcome.value).map_err(|_| fault)
                    };
                    solver.read_typed(&query.text, &answer.value).or_else(evaluated).map(Some)
                }
                (Basis::Claim(claim), _) => {
                    solver.evaluate(claim).and_then(|claim| claim.value.truth()).map(|_| None)
                }
                _ => Ok(None),
            };
            value.map_err(|fault| problem.locate_at(fault, &option.span))
        };
        let values = question.options.iter().map(value).collect::<Result<_>>()?;
        let query = Query::list(question.queries());
        let all = solver.answer(&query).map_err(at_question)?;
        let mut posed = Self {
            problem: problem.clone(),
            index,
            key: Response::Options(vec![]),
            other_keys: vec![],
            knows_all_keys: all.all_ties || all.outcome.ties().is_empty(),
            values,
            answer,
            solver: solver.clone(),
            joint: (query, all.outcome),
        };
        posed.key = posed.key_from(&posed.joint.1.value).map_err(at_question)?;
        for key in
            all.alternatives.iter().filter_map(|values| posed.key_from(values).ok()).collect_vec()
        {
            if key != posed.key && !posed.other_keys.contains(&key) {
                posed.other_keys.push(key);
            }
        }
        Ok(posed)
    }

    pub fn question(&self) -> &Question {
        &self.problem.questions[self.index]
    }

    pub fn data(&self) -> &Data {
        &self.problem.spec.data
    }

    /// The key, given the values of the question's queries.
    fn key_from(&self, values: &Value) -> Result<Response> {
        let mut values = values.items()?.into_iter();
        let answer = self.answer.as_ref().and_then(|_| values.next());
        match (self.question().kind, &answer) {
            (Kind::Nat, Some(Value::Number(number))) => {
                return Ok(Response::Number(number.clone()));
            }
            (Kind::Nat, Some(Value::Point(point)))
                if let Value::Number(number) = self.data().item(*point) =>
            {
                return Ok(Response::Number(number));
            }
            (Kind::Nat, Some(other)) => {
                refuse!("a NAT's answer must be a number, and this is {}", other.kind(); "pick one with [1], or make it an MCQ")
            }
            _ => {}
        }
        let is_right = |(option, value): (&Choice, &Option<Value>)| match &option.basis {
            Basis::Theory(correct) => *correct,
            Basis::Claim(_) => values.next() == Some(Value::Truth(true)),
            Basis::Value(_) => {
                answer.as_ref().zip(value.as_ref()).is_some_and(|(a, b)| self.prints(a, b))
            }
        };
        Ok(Response::Options(
            self.question().options.iter().zip(&self.values).positions(is_right).collect(),
        ))
    }

    /// Whether an option's value is this answer, as an exam would print it.
    pub(super) fn prints(&self, answer: &Value, option: &Value) -> bool {
        self.answer.iter().any(|outcome| {
            self.data().agree(&outcome.as_an_answer(answer), option, &Number::rounds_to)
        })
    }

    /// The range that earns a NAT's marks.
    pub fn range(&self) -> Option<[Number; 2]> {
        let Response::Number(key) = &self.key else { return None };
        Some(
            self.question()
                .range
                .clone()
                .unwrap_or_else(|| accepted_range(key, self.question().decimals)),
        )
    }

    /// The keys that earn the marks: those of other tie choices too, unless the question states its rule.
    pub fn accepted_keys(&self) -> impl Iterator<Item = &Response> {
        let states_its_rule = self.problem.spec.settings.get(&TIES).is_some();
        [&self.key].into_iter().chain(self.other_keys.iter().filter(move |_| !states_its_rule))
    }

    /// Refuses a question that nobody could answer as it is asked.
    pub fn check_options(&self) -> Result<()> {
        let Response::Options(right) = &self.key else { return Ok(()) };
        let truth = self
            .answer
            .as_ref()
            .map(|answer| format!("; the answer is {}", self.data().show(&answer.value)));
        match (self.question().kind, right.len()) {
            (_, 0) => {
                refuse!("no option is right{}", truth.unwrap_or_default(); "correct an option")
            }
            (Kind::Mcq, 2..) => {
                refuse!("this MCQ has {}: {}", counted(right.len(), "right option"), self.key.text(); "leave one, or make it an MSQ")
            }
            _ => Ok(()),
        }
    }

    /// As `new`, for a question that is about to be asked.
    pub fn sound(problem: &Arc<Problem>, index: usize) -> Result<Self> {
        Self::new(problem, index)?.checked()
    }

    pub fn checked(self) -> Result<Self> {
        self.check_options()
            .map_err(|fault| self.problem.locate_at(fault, &self.question().span))?;
        Ok(self)
    }

    /// The key, with a NAT's range or an option's wording.
    pub fn key_text(&self) -> String {
        match (&self.key, self.range()) {
            (_, Some([low, high])) if low != high => {
                format!("{} (accepted: {} to {})", self.key.text(), low.brief(), high.brief())
            }
            _ => self.key.text(),
        }
    }

    /// What the type of question asks of the student.
    pub fn instruction(&self) -> String {
        let decimals = self.question().decimals;
        match self.question().kind {
            Kind::Mcq => "Choose one option.".into(),
            Kind::Msq => "Choose every right option; there may be one or more.".into(),
            Kind::Nat if decimals == 0 => "Give a whole number.".into(),
            Kind::Nat => format!(
                "Give a number, to {} if it is not exact.",
                counted(decimals, "decimal place")
            ),
        }
    }

    /// Reads letters, or a number.
    pub fn read(&self, text: &str) -> Result<Response> {
        if self.question().kind == Kind::Nat {
            return Solver::calculator()?
                .read_typed(text, &0.into())?
                .number()
                .map(Response::Number);
        }
        let count = self.question().options.len();
        let option = |typed: char| {
            let unknown = || {
                Fault::new(format!("there is no option {typed}"))
                    .help(format!("use A to {}", letter(count - 1)))
            };
            (0..count)
                .find(|option| letter(*option) == typed.to_ascii_uppercase())
                .ok_or_else(unknown)
        };
        let options: Vec<usize> = text
            .replace("and", "")
            .chars()
            .filter(|typed| typed.is_alphanumeric())
            .map(option)
            .try_collect()?;
        Ok(Response::Options(options.into_iter().sorted().dedup().collect()))
    }

    pub fn option_text(&self, option: usize) -> String {
        let choice = &self.question().options[option];
        match &choice.basis {
            // A bare letter would be taken for an option's.
            Basis::Value(query)
                if choice.text.is_empty()
                    && query.text.len() == 1
                    && query.text.starts_with(char::is_alphabetic)
                    && matches!(self.values[option], Some(Value::Point(_))) =>
            {
                format!("point {}", query.text)
            }
            Basis::Value(query) if choice.text.is_empty() => {
                query.text.trim_matches('"').replace('-', "−")
            }
            _ => choice.text.clone(),
        }
    }

    /// An option that is a whole tree, drawn.
    pub fn option_figure(&self, option: usize) -> Option<Figure> {
        let is_tree = self.answer.as_ref()?.call()?.function.is_tree;
        let is_plain = self.question().options[option].text.is_empty();
        Dendrogram::of_shape(
            self.data(),
            self.values[option].as_ref().filter(|_| is_tree && is_plain)?,
        )
        .map(Figure::from)
    }

    /// The data and settings, with any tie rule or convention on which the key rests, and no result.
    pub fn statement(&self) -> Result<Scene> {
        let (spec, reads) = (&self.problem.spec, &self.joint.1.reads);
        let changed = |name: &&String| {
            reads.iter().all(|read| read.changes.iter().any(|(own, _)| own == *name))
        };
        let names =
            reads.iter().flat_map(|read| &read.changes).map(|(name, _)| name).filter(changed);
        let displaced =
            |name: &String| spec.setting(name).map_or(&[][..], |setting| setting.replaces);
        let except = names.flat_map(|name| {
            displaced(name).iter().map(|own| own.to_string()).chain([name.clone()])
        });
        let mut scene =
            self.solver.trace.statement(&except.chain([TIES.name.into()]).collect_vec())?;
        // In two of its columns, the nearest pair need not be the one that looks it.
        scene.figure = scene.figure.filter(|figure| !figure.is_projection());
        match self.question().show {
            Show::Data => {}
            Show::Table => scene.figure = None,
            Show::Plot => scene.tables.retain(|_| scene.figure.is_none()),
            Show::Dendrogram => {
                let figure = self.solver.trace.story()?.dendrogram();
                let missing =
                    || Fault::new("this method has no dendrogram to show").help("change `show`");
                (scene.figure, scene.tables) = (Some(figure.ok_or_else(missing)?), vec![]);
            }
            Show::Nothing => scene = Scene::default(),
        }
        let tie_rule = spec.settings.get(&TIES).map(|_| match spec.settings.choice(&TIES) {
            "stay" => "On a tie, a point stays in its cluster; if it has none, it takes the lowest-numbered center.",
            _ => "On a tie, take the lowest-numbered center, or the point or pair that comes first in the table.",
        });
        let rules =
            tie_rule.into_iter().chain(self.conventions().into_iter().map(|rule| rule.ours));
        Ok(scene.working(rules.unique().map(String::from)))
    }

    /// The key that a rule would give.
    pub fn key_under(&self, rule: &'static Rule) -> Option<Response> {
        let solver = Solver::new(&self.problem.spec, Hand::default().following(rule)).ok()?;
        self.key_from(&solver.evaluate(&self.joint.0).ok()?.value).ok()
    }

    /// The mistakes and conventions that lead to another key, with that key.
    pub fn wrong_keys(&self, wanted: impl Fn(&Rule) -> bool) -> Vec<(&'static Rule, Response)> {
        let rules = self
            .joint
            .1
            .rules()
            .into_iter()
            .filter(|rule| wanted(rule) && self.solver.trace.space.is_exact());
        rules
            .filter_map(|rule| Some((rule, self.key_under(rule).filter(|key| *key != self.key)?)))
            .collect()
    }

    fn conventions(&self) -> Vec<&'static Rule> {
        let open = self.wrong_keys(|rule| rule.is_open_in(&self.problem.spec.settings));
        open.into_iter().map(|(rule, _)| rule).collect()
    }

    /// The step that decides one option, or else the answer.
    pub fn working(&self, option: Option<usize>) -> Result<(Story, usize)> {
        let basis = option
            .and_then(|option| self.question().options.get(option))
            .map(|option| &option.basis);
        match (basis, &self.answer) {
            (Some(Basis::Claim(claim)), _) => self.solver.evaluate(claim)?.working(),
            (_, Some(answer)) => answer.working(),
            _ if self.joint.1.reads.is_empty() && !self.data().is_empty() => {
                Ok((self.solver.trace.story()?, 0))
            }
            _ => self.joint.1.working(),
        }
    }
}
