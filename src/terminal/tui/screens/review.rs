//! The score and review after a quiz, practice or a mock exam.

use super::stepper;
use crate::fault::Result;
use crate::problem::Basis;
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Screen, offers};
use crate::terminal::tui::widgets::{Card, Cursor, Page, Scroll, View};
use crate::tutor::{Marks, Report, find_problem};
use crate::words::clock;
use crossterm::event::Event;
use itertools::Itertools;

pub struct Review {
    title: String,
    report: Report,
    cursor: Cursor,
    /// The question being looked at.
    card: Option<Card>,
}

/// The option under the cursor if it has evidence or working of its own, or else the first that has.
fn explained_option(card: &Card) -> Option<usize> {
    let options = &card.item.question().options;
    let has_own =
        |option: &usize| options[*option].evidence.is_some() || matches!(options[*option].basis, Basis::Claim(_));
    card.cursor.into_iter().chain(0..options.len()).find(has_own)
}

/// The keys of a question whose answer is on screen.
pub fn card_offers(card: &Card) -> Vec<Offer> {
    let evidence = explained_option(card).map(|option| &card.item.question().options[option]);
    offers![
        Command::Working.called(if evidence.is_some_and(|option| option.evidence.is_some()) { "evidence" } else { "working" }); if evidence.is_some() || !card.posed.data().is_empty(),
        Command::Up.shown("↑↓", "option"); if evidence.is_some(),
    ]
}

pub fn open_working(card: &Card, context: &mut Context) -> Result<Flow> {
    let (options, option) = (&card.item.question().options, explained_option(card));
    let Some((id, claim)) = option.and_then(|option| options[option].evidence.as_ref()) else {
        let posed = &card.posed;
        return stepper::open_at(&card.item.problem, context.wait(|_| posed.working(option))?, context);
    };
    let sets = context.sets.iter().cloned().sorted_by_key(|set| set.id != card.item.set).collect_vec();
    let (_, problem) = find_problem(&sets, id)?;
    let working = context.wait(|_| problem.solver()?.evaluate(claim)?.working())?;
    stepper::open_at(problem, working, context)
}

impl Review {
    pub fn new(title: &str, report: Report) -> Self {
        Self { title: title.into(), report, cursor: Cursor::default(), card: None }
    }

    fn look(&mut self) -> Result<&Card> {
        let (item, slot, grade) = &self.report.rows[self.cursor.0];
        let mut card = Card::new(item.clone(), &slot.response)?;
        card.reveal(grade.clone());
        Ok(self.card.insert(card))
    }

    fn summary(&self, page: &mut Page) {
        let (report, grades) =
            (&self.report, || self.report.rows.iter().map(|(_, _, grade)| grade.as_ref().map(|grade| grade.is_right)));
        let [right, wrong, left] =
            [Some(true), Some(false), None].map(|wanted| grades().filter(|grade| *grade == wanted).count());
        let time = clock(report.rows.iter().map(|(_, slot, _)| slot.seconds).sum());
        let counts = format!("{right} right, {wrong} wrong, {left} not answered, in {time}.");
        page.led(&format!("Score {} of {}.  ", report.score(), report.possible()), Role::Accent, &counts, Role::Text);
        let named = report
            .lost_to_mistakes()
            .into_iter()
            .map(|(rule, marks)| (marks, format!("the mistake where you {}", rule.deed)))
            .collect_vec();
        let worth = |wanted: Option<bool>| {
            let rows = report.rows.iter().zip(grades()).filter(|(_, grade)| *grade == wanted);
            rows.map(|((item, ..), _)| Marks::whole(item.question().marks)).sum::<Marks>()
        };
        let unexplained = Marks(worth(Some(false)).0 - named.iter().map(|(marks, _)| marks.0).sum::<i64>());
        let others = [
            (unexplained, if named.is_empty() { "wrong answers" } else { "other wrong answers" }),
            (worth(None), "questions not answered"),
            (report.lost_to_negative_marking(), "negative marking, on top"),
        ];
        for (marks, reason) in named
            .into_iter()
            .chain(others.map(|(marks, reason)| (marks, reason.into())))
            .filter(|(marks, _)| marks.0 > 0)
        {
            page.led(&format!("{marks:>6} lost to "), Role::Bad, &reason, Role::Text);
        }
    }

    fn row(&self, index: usize) -> (String, String, Role) {
        let (item, slot, grade) = &self.report.rows[index];
        let (sign, role) = match grade {
            Some(grade) if grade.is_right => ("✓", Role::Cluster(2)),
            Some(_) => ("✗", Role::Strong),
            None => ("·", Role::Text),
        };
        let (question, marks) = (item.question(), grade.as_ref().map_or(Marks(0), |grade| grade.marks));
        let text = format!(
            "{sign} {:>2} {} {}",
            index + 1,
            question.kind.name().to_uppercase(),
            question.text.split_whitespace().join(" ")
        );
        (text, format!("{marks:>5}/{} {:>6}", question.marks, clock(slot.seconds)), role)
    }
}

impl Screen for Review {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        match &self.card {
            Some(card) => {
                [card_offers(card), offers![Right.shown("←→", "question"), Left, Up, Down, PageUp, PageDown]].concat()
            }
            None if self.report.rows.is_empty() => vec![],
            None => [Cursor::offers(), offers![Accept.called("see the question"), Working]].concat(),
        }
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        match (command, &mut self.card) {
            (Command::Working, Some(card)) => return open_working(card, context),
            (Command::Working, None) => return open_working(self.look()?, context),
            (Command::Accept | Command::Left | Command::Right, _) => {
                let direction = [(Command::Left, Command::Up), (Command::Right, Command::Down)]
                    .into_iter()
                    .find(|(key, _)| *key == command);
                direction.into_iter().for_each(|(_, direction)| self.cursor.act(direction, self.report.rows.len()));
                self.look()?;
            }
            (_, Some(card)) => card.act(command),
            (_, None) => self.cursor.act(command, self.report.rows.len()),
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, _context: &mut Context) -> Result<Flow> {
        Ok(if self.card.take().is_some() { Flow::Stay } else { Flow::Close })
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        self.card.iter_mut().for_each(|card| card.input(event));
        Ok(Flow::Stay)
    }

    fn draw(&self, view: &mut View) {
        if let Some(card) = &self.card {
            view.title(
                &card.item.problem.title,
                &format!("{} of {} · {}", self.cursor.0 + 1, self.report.rows.len(), card.badge()),
            );
            return card.draw(view);
        }
        view.title(&self.title, "Review");
        view.narrow_to(110);
        let mut page = Page::new(view);
        page.gap();
        self.summary(&mut page);
        let top = view.take_top((page.height() as u16).min(view.area.height / 2));
        view.within(top, |view| page.draw(view, &Scroll::default(), ""));
        let list = view.take_top(self.report.rows.len().min(1000) as u16 + 2);
        self.cursor.draw(view, list, "Questions, marks and time", self.report.rows.len(), |index| self.row(index));
    }
}
