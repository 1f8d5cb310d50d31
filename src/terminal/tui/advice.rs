//! The notices that name keys.

use crate::app::{Advice, Tone};
use crate::terminal::paint::Role;

pub fn role_of(tone: Tone) -> Role {
    match tone {
        Tone::Neutral => Role::Notice,
        Tone::Good => Role::Good,
        Tone::Bad => Role::Bad,
    }
}

pub fn worded(advice: Advice) -> (Role, String) {
    let refusal = |text: &str| (Role::Bad, text.to_string());
    let notice = |text: &str| (Role::Notice, text.to_string());
    match advice {
        Advice::ChooseAnOption => {
            refusal("Choose an option first, with its letter or with ↑ ↓ and Space")
        }
        Advice::TypeAPlainDecimal => {
            refusal("As in GATE, a NAT takes a plain decimal; = opens the calculator")
        }
        Advice::TypeAPrediction => refusal("Type your value, or press Tab to be shown"),
        Advice::AnswerWasNotSaved(number) => notice(&format!(
            "As in GATE, what you entered for question {number} was not saved. Enter saves."
        )),
        Advice::PaperHasComeRound => {
            notice("That was the last question, so here is the first again. S submits the paper.")
        }
        Advice::ExamClockHasStopped => {
            notice("The clock has stopped. Mock exam, then Resume, goes on from there.")
        }
        Advice::ChooseAMethod => notice("No method is set. Press e to choose one."),
        Advice::PredictingHasBegun => {
            notice("Predict mode: press →, and each result waits for your value.")
        }
        Advice::UndoRestoresWhatIf => notice("The file has changed. u brings back your what-if."),
        Advice::WorksheetIsNotKept => {
            notice("A worksheet on so many points is not kept. Ctrl-S saves it as a file.")
        }
        Advice::PresentationCanResume => {
            notice("F5 returns to the presentation, where you left it.")
        }
    }
}
