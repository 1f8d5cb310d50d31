//! Queries about the data themselves.

use super::medoid;
use crate::data::{Content, Value};
use crate::fault::{Result, refuse};
use crate::method::{Call, Function, Reading, Working};
use crate::metric::{
    Metric, Space, cell_address, edit_table, pair_address, scaled_address, scenes, term_weight,
};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Address, Scene, group_name, stage};

pub const DISTANCE: Function = Function::new(
    "distance(a, b)",
    "The distance between two points or places",
    "distance(P1, P2)",
    distance,
)
.explained(explain_pair);

pub const FUNCTIONS: &[Function] = &[
    DISTANCE,
    Function::new(
        "similarity(a, b)",
        "Their similarity, under cosine, Jaccard or Gower",
        "similarity(P1, P2, metric=cosine)",
        similarity,
    )
    .worked(work_similarity)
    .explained(explain_pair),
    Function::new(
        "prefix_distance(a, b, i, j)",
        "The edit table's cell for i letters of a and j of b",
        "prefix_distance(P1, P2, 1, 1)",
        prefix_distance,
    )
    .worked(work_prefix)
    .explained(explain_pair),
    Function::new(
        "vector(p)",
        "A point's row of numbers, after encoding and scaling",
        "vector(P1, scale=zscore)",
        vector,
    )
    .explained(explain_vector),
    Function::new(
        "tfidf(document, term)",
        "A word's tf-idf weight in one document",
        "tfidf(P1, \"red\")",
        tfidf,
    )
    .explained(explain_tfidf),
    Function::new("mean(set)", "The mean of some points", "mean({P1, P2})", mean)
        .explained(|call| Ok(vec![mean_scene(call.space(), &call.group(0)?)])),
    medoid::FUNCTION,
];

/// The two points, if both arguments name points of the data.
fn points_named(call: &Call) -> Result<Option<(usize, usize)>> {
    let found =
        |argument: usize| call.data().candidates(&call.arguments[argument]).first().copied();
    match (found(0), found(1)) {
        (Some(a), Some(b)) => call.space().check_pair(a, b).map(|()| Some((a, b))),
        _ if call.space().vectors().is_some() => Ok(None),
        (first, _) => Err(call.data().no_such_point(&call.arguments[usize::from(first.is_some())])),
    }
}

fn places<T: Scalar>(call: &Call) -> Result<(Vec<T>, Vec<T>)> {
    let place = |argument: usize| {
        let place = call.space().locate(&call.arguments[argument])?;
        call.space()
            .check_row(&f64::all(&place), || call.data().brief(&call.arguments[argument]))?;
        Result::Ok(T::all(&place))
    };
    Ok((place(0)?, place(1)?))
}

fn distance(call: &Call) -> Result<Reading> {
    let space = call.space();
    if space.is_similarity() {
        refuse!("this problem gives similarities, not distances"; "ask for similarity(a, b)");
    }
    match points_named(call)? {
        Some((a, b)) => Ok(Reading::blank(space.compared_distance(a, b), pair_address(a, b))),
        None => {
            let (a, b) = places::<Number>(call)?;
            let point = |argument: usize| {
                call.data().candidates(&call.arguments[argument]).first().copied()
            };
            Ok(match point(0).map(|point| (point, &b)).or(point(1).map(|point| (point, &a))) {
                Some((point, place)) => Reading::blank(
                    space.distance_to_place(point, place),
                    space.place_address(point, place),
                ),
                None => Reading::new(space.between(&a, &b), pair_address(0, 0)),
            })
        }
    }
}

fn work_similarity(call: &Call, _: Address) -> Result<Working> {
    let line = |(a, b): (usize, usize)| {
        call.space().similarity::<Worked>(a, b).line(&format!(
            "s({}, {})",
            call.data().name(a),
            call.data().name(b)
        ))
    };
    Ok(Working::of(points_named(call)?.map(line)))
}

fn similarity(call: &Call) -> Result<Reading> {
    let space = call.space();
    let own_step = space.metric.has_similarity();
    if !(own_step || space.is_similarity() || matches!(space.metric, Metric::Gower(_))) {
        refuse!("{} distance has no similarity", space.metric.title(); "add metric=cosine, metric=jaccard or metric=gower");
    }
    match points_named(call)? {
        Some((a, b)) if space.is_similarity() => {
            Ok(Reading::blank(space.distance::<Number>(a, b), pair_address(a, b)))
        }
        Some((a, b)) => {
            Ok(Reading::blank(space.similarity::<Number>(a, b), pair_address(a, b).part(1)))
        }
        None => places::<Number>(call).map(|(a, b)| {
            Reading::new(Number::whole(1) - space.between(&a, &b), pair_address(0, 0))
        }),
    }
}

fn explain_pair(call: &Call) -> Result<Vec<Scene>> {
    match points_named(call)? {
        Some((a, b)) => Ok(scenes::pair_scenes(call.space(), a, b)),
        None => {
            let (a, b) = places::<Worked>(call)?;
            let scene = Scene::new(call.space().metric.recipe())
                .working([call.space().between(&a, &b).line("d")]);
            Ok(vec![scene.table(call.space().data_table(&[]))])
        }
    }
}

/// The strings, two of them by position, and how many letters of each.
fn prefixes<'a>(call: &'a Call) -> Result<(&'a [Vec<char>], [usize; 4])> {
    let Content::Strings(strings) = &call.data().content else {
        refuse!("an edit table needs strings"; "give the problem `strings`")
    };
    let (a, b) = (call.point(0)?, call.point(1)?);
    let (i, j) = (
        call.index(2, strings[a].len(), "letter")? + 1,
        call.index(3, strings[b].len(), "letter")? + 1,
    );
    Ok((strings, [a, b, i, j]))
}

fn prefix_distance(call: &Call) -> Result<Reading> {
    let (strings, [a, b, i, j]) = prefixes(call)?;
    Ok(Reading::blank(
        edit_table::<Number>(strings, a, b, &call.space().hand)[i][j].clone(),
        cell_address(a, b, i, j),
    ))
}

fn work_prefix(call: &Call, _: Address) -> Result<Working> {
    let (strings, [a, b, i, j]) = prefixes(call)?;
    let table = edit_table(strings, a, b, &call.space().hand);
    Ok(Working::of([scenes::edit_line(call.space(), &table, &strings[a][..i], &strings[b][..j])]))
}

fn vector(call: &Call) -> Result<Reading> {
    let point = call.point(0)?;
    Ok(Reading::blank(
        Value::place(call.space().coordinates("vector")?.row(point).into_owned()),
        scaled_address(point),
    ))
}

fn explain_vector(call: &Call) -> Result<Vec<Scene>> {
    let last = scenes::preparation(call.space()).into_iter().rfind(|phase| phase.steps > 0);
    let point = call.point(0)?;
    Ok(vec![match last {
        Some(phase) => {
            scenes::preparation_scene(call.space(), Address::new(0, phase.stage, point).place)
        }
        None => Scene::new("Read it from the data.").table(call.space().data_table(&[point])),
    }])
}

fn weight<T: Scalar>(call: &Call) -> Result<(T, Address)> {
    let Content::Documents(documents) = &call.data().content else {
        refuse!("tf-idf needs documents"; "give the problem `documents`")
    };
    Ok(term_weight(documents, call.point(0)?, &call.arguments[1].word()?, &call.space().hand))
}

fn tfidf(call: &Call) -> Result<Reading> {
    weight::<Number>(call).map(|(weight, at)| Reading::blank(weight, at))
}

fn explain_tfidf(call: &Call) -> Result<Vec<Scene>> {
    let scene =
        Scene::new("Multiply the word's count by ln(all documents / documents that have it).");
    Ok(vec![
        scene
            .working([weight::<Worked>(call)?.0.line("tf-idf")])
            .table(call.space().data_table(&[call.point(0)?])),
    ])
}

pub fn mean_address(members: &[usize]) -> Address {
    Address::new(0, stage::MEASURE, 0).about(group_name(members))
}

/// The mean of some points, as written.
pub fn written_mean<T: Scalar>(space: &Space, members: &[usize]) -> Vec<T> {
    space.hand.coordinates(mean_address(members), space.mean(members))
}

fn mean(call: &Call) -> Result<Reading> {
    call.space().coordinates("a mean")?;
    let members = call.group(0)?;
    Ok(Reading::blank(Value::place(written_mean(call.space(), &members)), mean_address(&members)))
}

pub fn mean_scene(space: &Space, members: &[usize]) -> Scene {
    let mean: Vec<Worked> = space.mean(members);
    let lines = mean
        .iter()
        .zip(space.axes())
        .take(4)
        .map(|(value, axis)| value.line(&format!("mean {axis}")));
    let plot = space
        .plot(|point| members.contains(&point).then_some(0), &[])
        .map(|plot| space.with_centers(plot, &[Worked::numbers(&mean)], "μ"));
    Scene::new(format!(
        "The mean of {}: on each axis, add the values and divide by {}.",
        space.data.set(members),
        members.len()
    ))
    .working(lines)
    .table(space.data_table(members))
    .figure(plot)
    .ask(
        format!("the mean of {}", space.data.set(members)),
        format!("mean({})", space.data.text(&Value::group(members))),
    )
}
