//! Reading a unit's lesson, and following its links to problems.

use super::{Activity, Destination, Turn};
use crate::fault::Result;
use crate::problem::ProblemSet;
use crate::tutor::{Item, find_problem};
use std::sync::Arc;

pub struct Lesson {
    pub set: Arc<ProblemSet>,
}

pub enum LessonAction {
    /// By its position among the lesson's links.
    FollowLink(usize),
    OpenQuiz,
}

impl Lesson {
    pub fn markdown(&self) -> &str {
        if self.set.lesson.is_empty() { "This set has no lesson." } else { &self.set.lesson }
    }

    pub fn has_questions(&self) -> bool {
        Item::all(&self.set).next().is_some()
    }
}

impl Activity for Lesson {
    type Action = LessonAction;

    fn update(&mut self, action: LessonAction, turn: &mut Turn) -> Result<()> {
        match action {
            LessonAction::FollowLink(link) => {
                if let Some(id) = self.set.links().get(link) {
                    let own_set_first = [std::slice::from_ref(&self.set), turn.sets].concat();
                    let (set, problem) = find_problem(&own_set_first, id)?;
                    turn.open(Destination::of_problem(&set.id, problem));
                }
            }
            LessonAction::OpenQuiz => {
                turn.open(Destination::Quiz {
                    title: self.set.title.clone(),
                    items: Item::all(&self.set).collect(),
                });
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::Navigation;
    use crate::app::testing::{FrontEnd, set};

    #[test]
    fn a_link_may_lead_into_the_course() {
        let mut front = FrontEnd::new();
        let mut lesson = Lesson { set: Arc::new(set("lesson = 'See [this](#han-kamber).'")) };
        front.act(&mut lesson, [LessonAction::FollowLink(1)]);
        assert!(front.navigation.is_none());
        front.act(&mut lesson, [LessonAction::FollowLink(0)]);
        let Some(Navigation::Open(Destination::Steps { problem, .. })) = front.navigation else {
            panic!()
        };
        assert_eq!(problem.id, "han-kamber");
    }
}
