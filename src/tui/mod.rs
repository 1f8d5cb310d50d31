use crate::problem::ProblemSet;
pub struct Looks {
    pub palette: Option<crate::paint::Palette>,
    pub is_plain: bool,
    pub is_ascii: bool,
}
pub enum Start {
    Home,
    Entry,
    Step(ProblemSet),
    Present(ProblemSet),
    Worksheet(ProblemSet),
    Practice(crate::tutor::Plan, Option<u64>),
    Exam { questions: Option<usize>, beyond_syllabus: bool },
}
pub fn has_terminal() -> bool {
    false
}
pub fn run(_: Vec<std::sync::Arc<ProblemSet>>, _: Start, _: Looks) -> crate::fault::Result<()> {
    crate::fault::refuse!("the screens are not built")
}
