//! A wrong value that is the true value of a neighboring step or subject.

use super::Judgement;
use super::cause::Cause;
use super::line::Claim;
use crate::data::{Data, Value};
use crate::method::Numbering;
use crate::query::{Read, Solver};
use crate::trace::NEIGHBORING_VALUE;
use crate::words::counted;

/// The same call with one thing changed.
struct Neighbor {
    arguments: Vec<Value>,
    named: Vec<(String, Value)>,
    /// Completes "give the value …".
    relation: String,
}

pub(super) fn neighbors_that_fit(judgement: &Judgement) -> Vec<Cause> {
    let own = &judgement.own;
    // With so few possible values, a neighbor has the same one by chance.
    let is_telling = own.numbering() != Numbering::Result
        && !matches!(own.value, Value::Truth(_) | Value::Name(_));
    let Some(read) = own.call().filter(|read| is_telling && read.changes.is_empty()) else {
        return vec![];
    };
    let run = Solver::on(read.trace.clone());
    let fitting = |neighbor: Neighbor| {
        let query = read.query_with(&neighbor.arguments, &neighbor.named).ok()?;
        let outcome = run.evaluate(&query).ok()?;
        let claim = Claim { query, ..judgement.claim.clone() };
        claim.fits(run.data(), &outcome).then(|| Cause {
            rule: &NEIGHBORING_VALUE,
            deed: format!("give the value {}", neighbor.relation),
            hand: run.hand().clone(),
            query: claim.query,
            address: outcome.address(),
        })
    };
    other_steps(read, &run)
        .into_iter()
        .chain(other_subjects(read, run.data()))
        .filter_map(fitting)
        .collect()
}

fn either_side(number: &Value) -> Vec<(Value, &'static str)> {
    let sides = |whole: i64| {
        vec![((whole - 1).into(), "of the step before"), ((whole + 1).into(), "of the step after")]
    };
    number
        .whole()
        .ok()
        .filter(|whole| whole.unsigned_abs() < 1 << 32)
        .map(sides)
        .unwrap_or_default()
}

fn with_argument(read: &Read, position: usize, argument: Value, relation: String) -> Neighbor {
    let mut arguments = read.arguments.clone();
    arguments[position] = argument;
    Neighbor { arguments, named: read.named.clone(), relation }
}

fn other_steps(read: &Read, run: &Solver) -> Vec<Neighbor> {
    let with_named = |name: &str, value: Value, relation: String| Neighbor {
        arguments: read.arguments.clone(),
        named: vec![(name.into(), value)],
        relation,
    };
    match read.named.as_slice() {
        _ if read.function.counts_steps => either_side(&read.arguments[0])
            .into_iter()
            .map(|(step, relation)| with_argument(read, 0, step, relation.into()))
            .collect(),
        [(name, count)] if name == "k" => either_side(count)
            .into_iter()
            .filter_map(|(k, _)| {
                Some(with_named(
                    name,
                    k.clone(),
                    format!("for {}", counted(k.whole().ok()? as usize, "cluster")),
                ))
            })
            .collect(),
        [(name, round)] if name == "after" => either_side(round)
            .into_iter()
            .map(|(round, relation)| with_named(name, round, relation.into()))
            .collect(),
        // A final answer. The last iteration changes nothing, so the state before it is two back.
        [] if read.function.takes("after") => {
            let last =
                run.ask("iterations()").and_then(|outcome| outcome.value.whole()).unwrap_or(0);
            let earlier = [last - 1, last - 2].into_iter().filter(|round| *round > 0);
            earlier
                .map(|round| {
                    with_named("after", round.into(), "from before the last change".into())
                })
                .collect()
        }
        _ => vec![],
    }
}

fn other_subjects(read: &Read, data: &Data) -> Vec<Neighbor> {
    let mut neighbors = vec![];
    for (position, argument) in
        read.arguments.iter().enumerate().skip(read.function.counts_steps.into())
    {
        if read.function.numbering == Numbering::Argument(position) {
            for (cluster, _) in either_side(argument) {
                let relation = format!("for cluster {}", data.brief(&cluster));
                neighbors.push(with_argument(read, position, cluster, relation));
            }
        } else if let Ok([point]) = data.group(argument).as_deref() {
            for other in [point.checked_sub(1), Some(point + 1)]
                .into_iter()
                .flatten()
                .filter(|other| *other < data.len())
            {
                let relation =
                    format!("for {} in place of {}", data.name(other), data.name(*point));
                neighbors.push(with_argument(read, position, Value::Point(other), relation));
            }
        }
    }
    neighbors
}

#[cfg(test)]
mod tests {
    use crate::tutor::marking::tests::marked;

    fn first_deed(toml: &str, line: &str) -> String {
        marked(toml, &[line]).first_slip().unwrap().1.causes[0].deed.clone()
    }

    #[test]
    fn names_the_step_or_subject_whose_value_it_is() {
        let average = "method = 'agglomerative'; linkage = 'average'; distances = [[15, 1, 3], [4, 11], [12]]";
        assert_eq!(first_deed(average, "height(-1) = 7.5"), "give the value of the step before");
        let plane = "method = 'kmeans'; points = 'A(1,1) B(2,1) C(5,4) D(6,5) E(7,7)'; centers = ['A', 'C']";
        assert_eq!(
            first_deed(plane, "center(2, after=1) = (1.5, 1)"),
            "give the value for cluster 1"
        );
        assert_eq!(
            first_deed(plane, "distance_to(D, 1, after=0) = 8.49"),
            "give the value for E in place of D"
        );
    }
}
