//! Entering or editing a problem, with a live preview of how it is understood.

mod form;

pub use form::{Form, FormRow};

use super::{Activity, Destination, Direction, Navigation, Turn};
use crate::data::K;
use crate::fault::Result;
use crate::method::{Method, Spec, Trace};
use crate::problem::{Problem, Tabulated};
use crate::progress::{Change, SheetChange, SheetName};
use crate::trace::Scene;
use std::sync::Arc;

/// Larger problems are not run at every change.
const LIVE_LIMIT: usize = 30;
/// The set under which answers about a typed problem are kept.
const TYPED_SET: &str = "typed";

pub struct ProblemEntry {
    pub problem: Problem,
    pub form: Form,
    /// A position in the form's rows.
    pub row: usize,
    pub purpose: Purpose,
    pub preview: Scene,
    pub outcome: Result<Spec>,
    /// Whether leaving would lose something typed.
    pub has_unused_text: bool,
}

/// What is done with the problem once it is sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Worksheet,
    Steps,
    /// It is handed back to whatever asked for the edit.
    Edit,
    Save,
}

pub enum EntryAction {
    /// The whole text of the current row.
    Type(String),
    Cycle(Direction),
    Move(Direction),
    GoToTheData,
    /// Finishes if the problem is sound, and otherwise moves on.
    Accept,
    Finish(Purpose),
}

impl ProblemEntry {
    pub fn blank() -> Self {
        let spec = Spec::new(Arc::default()).with_method(Method::first_for_points());
        Self::on(Problem::new("problem", "Your problem", spec), Purpose::Worksheet)
    }

    pub fn editing(problem: Problem) -> Self {
        Self::on(problem, Purpose::Edit)
    }

    pub fn on_table(table: &Tabulated, mut problem: Problem) -> Self {
        let method = match table.data.points() {
            Some(_) => Method::first_for_points(),
            None => Method::first_for_distances(),
        };
        problem.spec = problem.spec.with_method(method);
        let mut entry = Self::on(problem, Purpose::Steps);
        entry.form.classes.clone_from(&table.classes);
        entry.form.is_typed = false;
        entry.form.fields.insert(K.name, "3".into());
        entry.read();
        entry
    }

    fn on(problem: Problem, purpose: Purpose) -> Self {
        let mut entry = Self {
            form: Form::of(&problem.spec),
            outcome: Ok(problem.spec.clone()),
            problem,
            row: 0,
            purpose,
            preview: Scene::default(),
            has_unused_text: false,
        };
        entry.read();
        entry
    }

    pub fn current(&self) -> FormRow {
        let rows = self.form.rows();
        rows[self.row.min(rows.len() - 1)]
    }

    fn read(&mut self) {
        self.preview = Scene::default();
        self.outcome = self.form.read_data().and_then(|data| {
            if let Ok(plain) = Trace::of(&Spec::new(data.clone())) {
                self.preview = Scene::default().table(plain.space.data_table(&[]));
            }
            let spec = self.form.spec(data)?;
            if spec.data.len() <= LIVE_LIMIT {
                self.preview = Trace::of(&spec)?.statement(&[])?;
            }
            Ok(spec)
        });
    }

    /// With a fault, it moves to the row that is to blame.
    fn finish(&mut self, purpose: Purpose, turn: &mut Turn) -> Result<()> {
        let spec = self.outcome.clone().inspect_err(|fault| {
            let blamed =
                self.form.rows().iter().position(|row| Some(self.form.key(*row)) == fault.key);
            self.row = blamed.unwrap_or(self.row);
        })?;
        let mut problem = self.problem.clone();
        problem.change(spec);
        if let Some(name) = SheetName::of(&problem).filter(|_| self.purpose == Purpose::Worksheet) {
            turn.save(Change::Worksheet {
                name,
                change: SheetChange::Start(Box::new(problem.clone())),
            });
        }
        self.has_unused_text = false;
        turn.navigate(match purpose {
            Purpose::Worksheet => Navigation::Replace(Destination::Worksheet(Arc::new(problem))),
            Purpose::Steps => {
                Navigation::Open(Destination::of_problem(TYPED_SET, &Arc::new(problem)))
            }
            Purpose::Edit => Navigation::Return(Box::new(problem)),
            Purpose::Save => Navigation::Open(Destination::SaveFile(Box::new(problem))),
        });
        Ok(())
    }
}

impl Activity for ProblemEntry {
    type Action = EntryAction;

    fn update(&mut self, action: EntryAction, turn: &mut Turn) -> Result<()> {
        let rows = self.form.rows();
        match action {
            EntryAction::Type(_) if self.current().has_choices() => {}
            EntryAction::Type(text) => {
                self.form.set(self.current(), text);
                self.has_unused_text = true;
                self.read();
            }
            EntryAction::Cycle(direction) => {
                self.form.cycle(self.current(), direction);
                self.read();
            }
            EntryAction::Move(direction) => self.row = direction.cycled(self.row, rows.len()),
            EntryAction::GoToTheData => {
                self.row =
                    rows.iter().position(|row| matches!(row, FormRow::Data)).unwrap_or(self.row);
            }
            EntryAction::Accept if self.outcome.is_ok() => self.finish(self.purpose, turn)?,
            EntryAction::Accept => self.row = Direction::Forward.cycled(self.row, rows.len()),
            EntryAction::Finish(purpose) => self.finish(purpose, turn)?,
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::EntryAction::*;
    use super::*;
    use crate::app::testing::{FrontEnd, LINE, problem};
    use crate::progress::Records;

    #[test]
    fn a_typed_problem_is_kept_and_opens_its_worksheet() {
        let mut front = FrontEnd::new();
        let mut entry = ProblemEntry::blank();
        front.act(&mut entry, [GoToTheData, Type("A(1,1) B(2,1) C(5,4)".into()), Accept]);
        assert!(front.navigation.is_none(), "it has no start yet");
        front.act(&mut entry, [Type("A C".into()), Accept]);
        assert!(matches!(front.navigation, Some(Navigation::Replace(Destination::Worksheet(_)))));
        assert_eq!(front.records().worksheets().unwrap().len(), 1);
    }

    #[test]
    fn finishing_with_a_fault_goes_to_its_row() {
        let mut front = FrontEnd::new();
        let mut entry = ProblemEntry::editing((*problem(LINE)).clone());
        front.act(
            &mut entry,
            [GoToTheData, Move(Direction::Forward), Type("3 x".into()), GoToTheData],
        );
        assert!(front.take_turn(|turn| entry.update(Finish(Purpose::Edit), turn)).is_err());
        assert_eq!(entry.form.key(entry.current()), "centers");
    }

    #[test]
    fn what_was_typed_outlives_a_change_of_method() {
        let mut front = FrontEnd::new();
        let mut entry = ProblemEntry::editing((*problem(LINE)).clone());
        front.act(&mut entry, [Cycle(Direction::Forward), Cycle(Direction::Backward)]);
        assert_eq!(entry.outcome.unwrap().settings, problem(LINE).spec.settings);
    }
}
