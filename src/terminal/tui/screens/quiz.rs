//! Questions with instant feedback: a fixed list, or timed practice that picks each next one.

use super::review::{Review, open_working};
use crate::fault::{Fault, Result};
use crate::problem::Kind;
use crate::progress::{Attempt, Change};
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Card, View};
use crate::tutor::{Item, Marks, Plan, Report, SECONDS_PER_MARK, Skill, Slot, next_question, skills};
use crate::words::clock;
use crossterm::event::Event;
use std::time::Duration;

enum Source {
    List(Vec<Item>),
    Practice { plan: Plan, skills: Vec<Skill>, ends: Duration },
}

pub struct Quiz {
    title: String,
    source: Source,
    card: Card,
    /// When this question appeared.
    asked: Duration,
    report: Report,
    /// The questions left behind, answered or not.
    passed: usize,
}

impl Source {
    /// The next question and, in practice, a title that says why it was picked.
    fn next(&mut self, passed: usize, context: &mut Context) -> Result<Option<(Item, Option<String>)>> {
        match self {
            Self::List(items) => Ok(items.get(passed).map(|item| (item.clone(), None))),
            Self::Practice { ends, .. } if *ends <= context.now => Ok(None),
            Self::Practice { plan, skills, .. } => {
                let (history, now) = (context.store.history(context.seconds())?, context.seconds());
                let Some((item, reason)) = next_question(skills, &history, plan, now, &mut context.dice)? else {
                    return Ok(None);
                };
                plan.asked.push(item.skill().into());
                let title = format!("{} ({})", item.problem.title, reason.phrase());
                Ok(Some((item, Some(title))))
            }
        }
    }
}

impl Quiz {
    pub fn of(title: &str, items: Vec<Item>, context: &mut Context) -> Result<Self> {
        Self::new(title, Source::List(items), context)
    }

    pub fn practice(plan: Plan, minutes: u64, context: &mut Context) -> Result<Self> {
        let skills = skills(&context.sets);
        if let Some(id) = plan.skill.as_ref().filter(|id| skills.iter().all(|skill| skill.id != **id)) {
            return Err(Fault::unknown("skill", id, skills.iter().map(|skill| skill.id.as_str())));
        }
        Self::new(
            "Practice",
            Source::Practice { plan, skills, ends: context.now + Duration::from_secs(60 * minutes) },
            context,
        )
    }

    fn new(title: &str, mut source: Source, context: &mut Context) -> Result<Self> {
        let (item, own) = source.next(0, context)?.ok_or_else(|| Fault::new("there are no questions here"))?;
        let card = context.wait(|_| Card::new(item, ""))?;
        Ok(Self {
            title: own.unwrap_or(title.into()),
            source,
            card,
            asked: context.now,
            report: Report::default(),
            passed: 0,
        })
    }

    fn log(&mut self, context: &Context) {
        let seconds = context.now.saturating_sub(self.asked).as_secs();
        let response = if self.card.grade.is_some() { self.card.typed() } else { String::new() };
        let slot = Slot { is_visited: true, is_marked: false, response, seconds };
        self.report.rows.push((self.card.item.clone(), slot, self.card.grade.clone()));
    }

    fn submit(&mut self, context: &mut Context) -> Result<()> {
        let (response, posed) = (self.card.response()?, &self.card.posed);
        let grade = context.wait(|_| Ok(posed.grade(&response)))?;
        let (seconds, at) = (context.now.saturating_sub(self.asked).as_secs(), context.seconds());
        let mode = if matches!(self.source, Source::List(_)) { "quiz" } else { "practice" };
        let (item, response) = (self.card.item.clone(), self.card.typed());
        context.save([Change::Answer(Attempt { item, mode, response, grade: grade.clone(), seconds, at }.into())]);
        self.card.reveal(Some(grade));
        self.log(context);
        Ok(())
    }

    /// A question that cannot be posed is reported, and passed over on the next key.
    fn advance(&mut self, context: &mut Context) -> Result<Flow> {
        self.passed += 1;
        let next = self
            .source
            .next(self.passed, context)?
            .map(|(item, title)| Ok::<_, Fault>((context.wait(|_| Card::new(item, ""))?, title)))
            .transpose()?;
        if self.card.is_open {
            self.log(context);
        }
        let Some((card, title)) = next else { return Ok(self.finish()) };
        (self.card, self.asked) = (card, context.now);
        self.title = title.unwrap_or(std::mem::take(&mut self.title));
        Ok(Flow::Stay)
    }

    fn finish(&mut self) -> Flow {
        let title = if matches!(self.source, Source::List(_)) { &self.title } else { "Practice" };
        Flow::Replace(Box::new(Review::new(title, std::mem::take(&mut self.report))))
    }
}

impl Screen for Quiz {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        let (card, kind) = (&self.card, self.card.kind());
        let own = match card.is_open {
            true => offers![
                Up.shown(if kind == Kind::Msq { "a-d" } else { "a-d ↑↓" }, if kind == Kind::Msq { "tick" } else { "choose" }); if kind != Kind::Nat,
                Accept.called("answer"),
                Hint; if !card.item.question().hint.is_empty() && !card.shows_hint,
                Calculator,
                Skip,
                Toggle.called(""); if kind != Kind::Nat,
            ],
            false => [offers![Accept.called("next"), Next.called("")], super::review::card_offers(card)].concat(),
        };
        [offers![PageUp, PageDown; if card.is_open || card.scroll.is_needed()], own, offers![Up, Down]].concat()
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match command {
            Command::Accept if self.card.is_open => self.submit(context)?,
            Command::Accept | Command::Next | Command::Skip => return self.advance(context),
            Command::Working => return open_working(&self.card, context),
            Command::Calculator => return Flow::open(super::Calculator::plain()?),
            _ => self.card.act(command),
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(if self.report.rows.len() > 1 { self.finish() } else { Flow::Close })
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        self.card.input(event);
        Ok(Flow::Stay)
    }

    fn timer(&self) -> Option<Duration> {
        matches!(self.source, Source::Practice { .. }).then_some(Duration::from_secs(1))
    }

    /// Once an answer is begun, only the letters that no formula has stay commands.
    fn is_typing(&self) -> bool {
        self.card.is_open && self.card.field.text().chars().last().is_some_and(char::is_alphabetic)
    }

    fn draw(&self, view: &mut View) {
        let (now, score) = (view.context.now, self.report.score());
        let status = match &self.source {
            Source::List(items) => {
                format!("{} of {} · {}", (self.passed + 1).min(items.len()), items.len(), self.card.badge())
            }
            Source::Practice { ends, .. } if *ends <= now => format!("{} · time is up: last one", self.card.badge()),
            Source::Practice { ends, .. } => {
                let spent = self
                    .report
                    .rows
                    .last()
                    .filter(|_| !self.card.is_open)
                    .map_or(now.saturating_sub(self.asked).as_secs(), |(_, slot, _)| slot.seconds);
                let aim = self.card.item.question().marks as u64 * SECONDS_PER_MARK;
                format!(
                    "{} · {} of {} · {} left",
                    self.card.badge(),
                    clock(spent),
                    clock(aim),
                    clock((*ends - now).as_secs())
                )
            }
        };
        let is_scored = matches!(self.source, Source::List(_)) && score != Marks(0);
        let unsaved = if view.context.unsaved().is_some() { " · not saving" } else { "" };
        view.title(
            &self.title,
            &format!("{status}{}{unsaved}", if is_scored { format!(" · score {score}") } else { String::new() }),
        );
        self.card.draw(view);
    }
}
