//! Sitting a mock exam.

use super::review::Review;
use super::{Choice, Menu, Prompt};
use crate::fault::{Result, refuse};
use crate::problem::Kind;
use crate::progress::{Change, ExamChange};
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::{Flow, Offer, Reply, Screen, offers};
use crate::terminal::tui::widgets::{Card, View};
use crate::tutor::{Exam, Slot, Standing, skills};
use crate::words::clock;
use crossterm::event::Event;
use itertools::Itertools;
use ratatui::text::{Line, Span};
use std::time::Duration;

/// A longer gap between ticks means that the computer slept, and is not counted.
const LONGEST_TICK: u64 = 30;
const SAVE_EVERY: u64 = 5;
const PALETTE_WIDTH: u16 = 30;

pub struct Hall {
    id: i64,
    exam: Exam,
    card: Card,
    /// The saved response that the card was last filled in with.
    shown_response: String,
    /// The time up to which the clock has been charged.
    counted: Duration,
}

fn look(standing: Standing) -> (&'static str, Role) {
    [("·", Role::Text), ("○", Role::Bad), ("●", Role::Good), ("?", Role::Notice), ("♦", Role::Notice)]
        [standing as usize]
}

impl Hall {
    pub fn start(questions: usize, beyond_syllabus: bool, context: &mut Context) -> Result<Self> {
        let exam = Exam::new(&skills(&context.sets), questions, beyond_syllabus, &mut context.dice)?;
        let id = (context.now.as_micros() as i64).max(crate::progress::Records::greatest_exam_id(&context.store) + 1);
        context.save([Change::Exam { id, change: ExamChange::Start(exam.paper.clone()) }]);
        Self::new(id, exam, context)
    }

    pub fn new(id: i64, exam: Exam, context: &mut Context) -> Result<Self> {
        let card = Card::new(exam.item(exam.current), "")?;
        let mut hall = Self { id, exam, card, shown_response: String::new(), counted: context.now };
        hall.show(hall.exam.current, context)?;
        Ok(hall)
    }

    /// Saves these changes with the time spent so far, and takes in what another copy has saved.
    fn save(&mut self, changes: impl IntoIterator<Item = ExamChange>, context: &mut Context) {
        let position = self.exam.current;
        self.exam.slots[position].is_visited = true;
        let visit = ExamChange::Visit { position, seconds: self.exam.slots[position].seconds };
        context.save(changes.into_iter().chain([visit]).map(|change| Change::Exam { id: self.id, change }));
        if !context.has_unsent_changes()
            && let Ok(stored) = context.store.exam_slots(self.id, self.exam.slots.len())
        {
            // Each copy keeps its own clock, or two open at once would run it twice as fast.
            for (own, stored) in self.exam.slots.iter_mut().zip(stored) {
                *own = Slot { seconds: own.seconds, ..stored };
            }
        }
    }

    fn show(&mut self, position: usize, context: &mut Context) -> Result<()> {
        let left =
            ExamChange::Visit { position: self.exam.current, seconds: self.exam.slots[self.exam.current].seconds };
        self.exam.current = position;
        self.save([left, ExamChange::Show { position }], context);
        self.shown_response.clone_from(&self.exam.slots[position].response);
        self.card = Card::new(self.exam.item(position), &self.shown_response)?;
        Ok(())
    }

    fn go(&mut self, position: usize, context: &mut Context) -> Result<()> {
        if self.card.typed() != self.shown_response {
            let left = self.exam.current + 1;
            context.tell(format!("As in GATE, what you entered for question {left} was not saved. Enter saves."));
        }
        self.show(position % self.exam.slots.len(), context)
    }

    /// A response that is as it was shown is not written again, since another copy may have changed it.
    fn respond(&mut self, response: String, is_marked: bool, context: &mut Context) {
        let position = self.exam.current;
        let changed =
            (response != self.shown_response).then(|| ExamChange::Respond { position, response: response.clone() });
        let slot = &mut self.exam.slots[position];
        (slot.response, slot.is_marked) = (response.clone(), is_marked);
        self.shown_response = response;
        self.save(changed.into_iter().chain([ExamChange::MarkForReview { position, is_marked }]), context);
    }

    fn finish(&mut self, context: &mut Context) -> Result<Flow> {
        self.save([], context);
        let report = self.exam.report()?;
        let finish = ExamChange::Finish { report: report.clone(), at: context.seconds() };
        context.save([Change::Exam { id: self.id, change: finish }]);
        Flow::replace(Review::new("Mock exam", report))
    }

    fn count(&self, standing: Standing) -> usize {
        self.exam.slots.iter().filter(|slot| slot.standing() == standing).count()
    }

    fn cell(&self, view: &View, position: usize) -> Span<'static> {
        let (sign, role) = look(self.exam.slots[position].standing());
        let (arrow, role) = if position == self.exam.current { ("►", Role::Selected) } else { (" ", role) };
        view.span(format!("{arrow}{:>2}{sign}", position + 1), role)
    }

    fn draw_palette(&self, view: &mut View) {
        let count = self.exam.slots.len();
        let legend = Standing::ALL.map(|standing| (look(standing), self.count(standing), standing.name()));
        if view.area.width >= 80 + PALETTE_WIDTH {
            let area = view.take_right(PALETTE_WIDTH);
            let rows = (0..count).chunks(6);
            let rows = rows.into_iter().map(|row| row.map(|position| self.cell(view, position)).collect::<Line>());
            let legend = legend.map(|((sign, role), count, name)| {
                Line::from(vec![view.span(format!(" {sign} {count:>2} "), role), name.into()])
            });
            let lines = rows.chain([Line::default()]).chain(legend).collect_vec();
            let inside = view.pane(area, "Questions");
            return view.rows(inside, &lines);
        }
        let (area, shown) = (view.take_bottom(2), usize::from(view.area.width / 4));
        let first = self.exam.current.saturating_sub(shown / 2).min(count.saturating_sub(shown));
        let cells: Line = (first..count.min(first + shown)).map(|position| self.cell(view, position)).collect();
        let legend = legend
            .into_iter()
            .flat_map(|((sign, role), _, name)| [view.span(format!(" {sign}"), role), format!(" {name} ").into()]);
        let lines = [cells, legend.collect()];
        view.rows(area, &lines);
    }
}

impl Screen for Hall {
    fn offers(&self) -> Vec<Offer> {
        use Command::*;
        offers![
            Accept.called("save & next"), Review, Clear, Right.shown("←→", "move"), Submit, Calculator, Left, GoTo,
            Toggle.called(""); if self.card.kind() != Kind::Nat,
            Up, Down, PageUp, PageDown,
        ]
    }

    fn act(&mut self, command: Command, context: &mut Context) -> Result<Flow> {
        let (current, count) = (self.exam.current, self.exam.slots.len());
        match command {
            Command::Accept | Command::Review => {
                if !self
                    .card
                    .field
                    .text()
                    .trim()
                    .chars()
                    .all(|letter| letter.is_ascii_digit() || "+-.".contains(letter))
                {
                    refuse!("as in GATE, a NAT takes a plain decimal"; "= opens the calculator");
                }
                if !self.card.typed().is_empty() {
                    self.card.response()?;
                }
                self.respond(self.card.typed(), command == Command::Review, context);
                self.go(current + 1, context)?;
                if current + 1 == count {
                    context.tell("That was the last question, so here is the first again. S submits the paper.");
                }
            }
            Command::Clear => {
                self.card = Card::new(self.exam.item(current), "")?;
                self.respond(String::new(), self.exam.slots[current].is_marked, context);
            }
            Command::Right => self.go(current + 1, context)?,
            Command::Left => self.go(current + count - 1, context)?,
            Command::GoTo => return Flow::open(Prompt::go_to(command, "question", count)),
            Command::Calculator => return Flow::open(super::Calculator::plain()?),
            Command::Submit => {
                let answered = self.count(Standing::Answered) + self.count(Standing::AnsweredAndMarked);
                let submit = Choice::new("Submit the paper", "", |_| {
                    Ok(Flow::Reply(Reply::Text(Command::Submit, String::new())))
                });
                let title = format!("{answered} of {count} saved as answered");
                return Flow::open(Menu::popup(
                    &title,
                    vec![Choice::new("Go back to it", "", |_| Ok(Flow::Close)), submit],
                ));
            }
            _ => self.card.act(command),
        }
        Ok(Flow::Stay)
    }

    fn back(&mut self, context: &mut Context) -> Result<Flow> {
        context.tell("The clock has stopped. Mock exam, then Resume, goes on from there.");
        Ok(Flow::Close)
    }

    fn leave(&mut self, context: &mut Context) {
        self.save([], context);
    }

    fn input(&mut self, event: &Event, _context: &mut Context) -> Result<Flow> {
        self.card.input(event);
        Ok(Flow::Stay)
    }

    fn reply(&mut self, reply: Reply, context: &mut Context) -> Result<Flow> {
        match reply {
            Reply::Text(Command::GoTo, text) => {
                self.go(Prompt::position(&text, self.exam.slots.len())?, context).map(|()| Flow::Stay)
            }
            _ => self.finish(context),
        }
    }

    fn timer(&self) -> Option<Duration> {
        Some(Duration::from_millis(500))
    }

    fn tick(&mut self, context: &mut Context) -> Result<Flow> {
        if context.store.is_exam_finished(self.id).unwrap_or(false) {
            context.tell("This paper has been submitted in another window.");
            return self.finish(context);
        }
        let seconds = context.now.saturating_sub(self.counted).as_secs();
        self.counted = (self.counted + Duration::from_secs(seconds)).min(context.now);
        let (charged, current) =
            (if seconds > LONGEST_TICK { 0 } else { seconds.min(self.exam.seconds_left()) }, self.exam.current);
        let before = self.exam.slots[current].seconds;
        self.exam.slots[current].seconds += charged;
        if self.exam.seconds_left() == 0 {
            context.tell("Time is up, and the paper has been submitted.");
            return self.finish(context);
        }
        if (before + charged) / SAVE_EVERY != before / SAVE_EVERY {
            self.save([], context);
        }
        Ok(Flow::Stay)
    }

    fn draw(&self, view: &mut View) {
        let penalty = if self.card.kind() == Kind::Mcq {
            format!(", {} if wrong", crate::tutor::Marks(-(self.card.item.question().marks as i64)))
        } else {
            String::new()
        };
        let title =
            format!("Question {} of {} · {}{penalty}", self.exam.current + 1, self.exam.slots.len(), self.card.badge());
        let unsaved = if view.context.unsaved().is_some() { "not saving · " } else { "" };
        view.title(&title, &format!("{unsaved}{} left", clock(self.exam.seconds_left())));
        self.draw_palette(view);
        self.card.draw(view);
    }
}
