//! Home, and the menus one step from it.

use crate::app::{Destination, Navigation};
use crate::fault::{Result, refuse};
use crate::problem::Problem;
use crate::progress::{Change, Records, SavedSheet, SheetChange};
use crate::terminal::paint::Role;
use crate::terminal::tui::Context;
use crate::terminal::tui::dialogs::{Choice, Menu, Prompt};
use crate::terminal::tui::keys::Command;
use crate::terminal::tui::screen::Flow;
use crate::terminal::tui::widgets::Cursor;
use crate::tutor::{Exam, LENGTHS, Plan, skills};
use crate::words::{clipped, clock, counted};
use itertools::Itertools;
use std::cell::Cell;
use std::rc::Rc;

/// Older worksheets are listed after the other choices.
const LATEST_SHEETS: usize = 4;
const EMBLEM: [&str; 4] = [
    "      ┌───────┴───────┐",
    "   ┌──┴───┐        ┌──┴──┐       Clustering, one step at a time.",
    " ┌─┴─┐    │      ┌─┴─┐   │       Every number is worked out exactly,",
    " ●   ●    ●      ■   ■   ■       and every legal tie is accepted.",
];

pub fn home(context: &mut Context) -> Result<Menu> {
    let mut menu = Menu::new("cluster-tutor", "", context, |context| {
        let exam = if context.store.has_open_exam()? {
            "Resume the paper that you left"
        } else {
            "A timed paper under GATE's rules"
        };
        Ok(vec![
            Choice::new("Practice", "Fresh questions, picked for you", |context| {
                Flow::open(practice(false, context)?)
            }),
            Choice::new("Step through", "The course: lessons, worked problems and quizzes", |_| {
                Flow::go(Destination::Catalog)
            }),
            Choice::new(
                "Check my working",
                "Enter a problem and your page; find the first slip",
                |context| Flow::open(checking(context)?),
            ),
            Choice::new("Mock exam", exam, |context| Flow::open(exams(false, context)?)),
            Choice::new("Progress", "Mastery by skill, and your own mistakes", |_| {
                Flow::go(Destination::Progress)
            }),
            Choice::new("Open a file", "A problem set, saved working, or a table of data", |_| {
                Flow::go(Destination::OpenFile)
            }),
        ])
    })?;
    (menu.banner, menu.cursor) = (EMBLEM.map(|row| (row.into(), Role::Accent)).into(), Cursor(1));
    Ok(menu)
}

fn topics(beyond: &Rc<Cell<bool>>) -> Choice {
    let (beyond, detail) = (
        beyond.clone(),
        if beyond.get() { "Everything in the course" } else { "The GATE syllabus only" },
    );
    Choice::new("Topics", detail, move |_| {
        beyond.set(!beyond.get());
        Ok(Flow::Stay)
    })
}

pub fn practice(beyond_syllabus: bool, context: &mut Context) -> Result<Menu> {
    let beyond = Rc::new(Cell::new(beyond_syllabus));
    let about = "Skills that are due come first, then those you keep missing, then new ones. The numbers are new each time.";
    Menu::new("Practice", about, context, move |context| {
        let plan = Plan { beyond_syllabus: beyond.get(), ..Plan::default() };
        let timed = |(label, minutes): (&str, u64)| {
            let plan = plan.clone();
            Choice::new(label, &format!("{minutes} minutes"), move |_| {
                Flow::go(Destination::Practice { plan: plan.clone(), minutes })
            })
        };
        let date = context.store.exam_date()?.map(|date| date.to_string());
        let others = [
            Choice::new("Drill one skill", "Pick it from the list", |context| {
                Flow::open(drills(context))
            }),
            Choice::new("Redo what I missed", "The same questions again", |context| match context
                .store
                .missed(&context.sets)?
            {
                items if items.is_empty() => refuse!("nothing is missed yet"),
                items => Flow::go(Destination::Quiz { title: "Missed questions".into(), items }),
            }),
            topics(&beyond),
            Choice::new(
                "Exam date",
                date.as_deref().unwrap_or("Not set. No review falls after it"),
                |_| {
                    Flow::open(Prompt::new(
                        Command::Accept,
                        "Exam date, like 2027-02-14 (empty for none)",
                        "",
                    ))
                },
            ),
        ];
        let lengths = [("Short", 10), ("Medium", 20), ("Long", 40)];
        Ok(lengths.into_iter().map(timed).chain(others).collect())
    })
}

fn drills(context: &Context) -> Menu {
    let drill = |skill: crate::tutor::Skill| {
        let label = format!("{}{}", skill.title, if skill.on_syllabus { "" } else { " *" });
        Choice::new(&label, "", move |_| {
            Ok(Navigation::Replace(Destination::drill(skill.id.clone())).into())
        })
    };
    Menu::popup(
        "Drill (* beyond the syllabus)",
        skills(&context.sets).into_iter().map(drill).collect(),
    )
}

pub fn checking(context: &mut Context) -> Result<Menu> {
    let about =
        "Give the problem, then as much of your working as you like, even the final answer alone.";
    Menu::new("Check my working", about, context, |context| {
        let resume = |saved: SavedSheet| {
            Choice::new("Go on with", &described(&saved), move |_| {
                Flow::go(Destination::SavedWorksheet(Box::new(saved.clone())))
            })
        };
        let enter =
            Choice::new("Enter a problem", "Type or paste it as the book prints it", |_| {
                Flow::go(Destination::NewProblem)
            });
        let others = [
            Choice::new("From the course", "Pick a problem, then press w", |_| {
                Flow::go(Destination::Catalog)
            }),
            Choice::new("Open saved working", "From a file", |_| Flow::go(Destination::OpenFile)),
        ];
        let mut latest = context.records().worksheets()?;
        let delete = (!latest.is_empty()).then(|| {
            Choice::new("Delete a worksheet", "They are kept until you do", |context| {
                Flow::open(deleting(context)?)
            })
        });
        let older = latest.split_off(latest.len().min(LATEST_SHEETS));
        let first = [enter].into_iter().chain(latest.into_iter().map(resume));
        Ok(first.chain(others).chain(delete).chain(older.into_iter().map(resume)).collect())
    })
}

fn described(saved: &SavedSheet) -> String {
    let Problem { spec, working, book, .. } = &saved.problem;
    let first_items =
        (0..spec.data.len().min(3)).map(|point| spec.data.brief(&spec.data.item(point))).join(" ");
    let cells = counted(working.len() + book.len(), "cell");
    format!("{} on {} …, {cells} filled in", spec.method.title, clipped(&first_items, 22))
}

fn deleting(context: &Context) -> Result<Menu> {
    let choice = |saved: SavedSheet| {
        let title = described(&saved);
        Choice::new(&title.clone(), "", move |_| {
            let name = saved.name.clone();
            let delete = Choice::new("Delete it for good", "", move |context| {
                context
                    .save([Change::Worksheet { name: name.clone(), change: SheetChange::Delete }]);
                Ok(Flow::Close)
            });
            Flow::replace(Menu::popup(
                &title,
                vec![Choice::new("Keep it", "", |_| Ok(Flow::Close)), delete],
            ))
        })
    };
    Ok(Menu::popup(
        "Delete which?",
        context.records().worksheets()?.into_iter().map(choice).collect(),
    ))
}

pub fn exams(beyond_syllabus: bool, context: &mut Context) -> Result<Menu> {
    let beyond = Rc::new(Cell::new(beyond_syllabus));
    let about = "1.8 minutes a mark, and no hints. A wrong MCQ costs a third of its marks; MSQ and NAT have no penalty and no partial credit. If you leave, the clock stops.";
    Menu::new("Mock exam", about, context, move |context| {
        let resume = context.records().open_exam()?.map(|(id, exam)| {
            let detail = format!(
                "{}, {} left",
                counted(exam.slots.len(), "question"),
                clock(exam.seconds_left())
            );
            Choice::new("Resume", &detail, move |_| {
                Flow::go(Destination::Exam { id, exam: exam.clone() })
            })
        });
        let fresh = LENGTHS.map(|(label, questions)| {
            let (beyond, detail) = (
                beyond.get(),
                format!(
                    "{}, {} minutes",
                    counted(questions, "question"),
                    Exam::minutes_for(questions)
                ),
            );
            Choice::new(label, &detail, move |_| {
                Flow::go(Destination::NewExam { questions, beyond_syllabus: beyond })
            })
        });
        let report = context.store.last_exam(true)?.map(|(_, exam)| {
            Choice::new("My last report", "", move |_| {
                Flow::go(Destination::Review { title: "Mock exam".into(), report: exam.report()? })
            })
        });
        Ok(resume.into_iter().chain(fresh).chain([topics(&beyond)]).chain(report).collect())
    })
}
