//! `solve`: the whole worked solution.

use super::{Status, console, json_switch, source};
use crate::export::{Block, json, solution};
use crate::fault::Result;
use crate::method::Trace;
use crate::terminal::text::plain_text;
use crate::trace::Hand;
use clap::{ArgMatches, Command};

pub fn command() -> Command {
    source::taking_a_problem("solve", None)
        .about("Print the whole worked solution")
        .arg(json_switch())
        .after_help("Example:\n  cluster-tutor solve --points \"2 3 4 10 11 12\" --method kmeans --centers \"3 10\"")
}

pub fn run(matches: &ArgMatches) -> Result<Status> {
    let set = source::only_problem(matches)?;
    let problem = &set.problems[0];
    let story =
        console::with_progress(|watch| Trace::new(&problem.spec, Hand::watched(watch))?.story());
    let story = story.map_err(|fault| problem.locate(fault))?;
    if matches.get_flag("json") {
        console::print_json(&serde_json::json!({
            "id": problem.id,
            "method": problem.spec.method.name,
            "exact": story.space.is_exact(),
            "total_steps": story.timeline.steps(),
            "steps": json::steps(&story),
        }))?;
    } else {
        let title = Block::Heading(
            1,
            [problem.title.as_str(), &story.summary()]
                .join(" · ")
                .trim_end_matches([' ', '·'])
                .into(),
        );
        let opening = [problem.text.trim(), story.precision_note()]
            .into_iter()
            .filter(|text| !text.is_empty());
        let opening = [title].into_iter().chain(opening.map(|text| Block::Text(text.into())));
        console::print(
            matches,
            &plain_text(
                &opening.chain(solution(&story, story.timeline.last())).collect::<Vec<_>>(),
            ),
        )?;
    }
    Ok(Status::Fine)
}
