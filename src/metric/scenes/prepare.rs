//! Encoding and scaling, which come before any method.

use super::COLUMNS_SHOWN;
use crate::data::{Content, Points, Value};
use crate::metric::scale::shift_and_spread;
use crate::metric::{Space, term_weight};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, Grid, Phase, Place, Scene, Table, stage};

/// Larger data show their first rows only.
const ROWS_WORKED: usize = 20;

pub fn preparation(space: &Space) -> Vec<Phase> {
    let rows = space.len().min(ROWS_WORKED);
    let encodes = space.encoding.is_some() || matches!(space.data.content, Content::Documents(_));
    vec![
        Phase::new(0, stage::ENCODE, "Encode", if encodes { rows } else { 0 }, 0),
        Phase::new(0, stage::SCALE, "Scale", if space.scaling.is_some() { rows } else { 0 }, 0),
    ]
}

pub fn preparation_scene(space: &Space, place: Place) -> Scene {
    if place.stage == stage::ENCODE {
        encoding(space, place.step)
    } else {
        scaling(space, place.step)
    }
    .unwrap_or_default()
}

fn growing(space: &Space, title: &str, points: &Points, reached: usize) -> Table {
    let header =
        std::iter::once(String::new()).chain(space.axes().iter().take(COLUMNS_SHOWN).cloned());
    Table::new(title, header).rows(space.len(), Some(reached), |point| {
        let cell = |value: &Number| {
            if point <= reached {
                Cell::number(value).fresh(point == reached)
            } else {
                Cell::pending()
            }
        };
        std::iter::once(Cell::new(space.data.name(point)))
            .chain(points.row(point).iter().take(COLUMNS_SHOWN).map(cell))
            .collect()
    })
}

fn weight_query(space: &Space, point: usize, word: &str) -> String {
    format!("tfidf({}, {})", space.data.reference(point), space.data.text(&Value::name(word)))
}

fn encoding(space: &Space, point: usize) -> Option<Scene> {
    let (encoded, name) = (space.encoded.as_ref()?, space.data.name(point));
    let scene = match &space.data.content {
        Content::Documents(documents) if space.encoding == Some("tfidf") => {
            let weights =
                encoded.axes.iter().take(COLUMNS_SHOWN).map(|word| {
                    (word, term_weight::<Worked>(documents, point, word, &space.hand).0)
                });
            let sentence = format!(
                "Weigh each word of {name}: its count, times ln(all documents / documents that have it)."
            );
            weights.filter(|(_, weight)| weight.float() != 0.0).take(3).fold(
                Scene::new(sentence),
                |scene, (word, weight)| {
                    scene.working([weight.line(&format!("“{word}”"))]).ask(
                        format!("the weight of “{word}” in {name}"),
                        weight_query(space, point, word),
                    )
                },
            )
        }
        Content::Documents(_) => Scene::new(format!("Count how often each word occurs in {name}.")),
        _ => Scene::new(format!(
            "Each word gets a column of its own: 1 if {name} has it, 0 if not. Numbers stay as they are."
        )),
    };
    let scene = if scene.asks.is_empty()
        && space.scaling.is_none()
        && encoded.axes.len() <= COLUMNS_SHOWN
    {
        scene.ask(format!("the row of {name}"), format!("vector({})", space.data.reference(point)))
    } else {
        scene
    };
    Some(scene.table(space.data_table(&[point])).table(growing(
        space,
        "Encoded",
        &encoded.points,
        point,
    )))
}

fn scaling(space: &Space, point: usize) -> Option<Scene> {
    let (scaling, raw, name) =
        (space.scaling.as_ref()?, &space.encoded.as_ref()?.points, space.data.name(point));
    let (shift, spread) =
        if scaling.zscore { ("mean", "standard deviation") } else { ("least value", "range") };
    let mut scene = Scene::new(format!(
        "Scale {name}: in each column subtract the {shift}, then divide by the {spread}."
    ));
    if point == 0 && space.is_exact() {
        let column: Vec<Worked> = (0..space.len()).map(|point| raw.at(point, 0)).collect();
        let (first, second) = shift_and_spread(&column, scaling.zscore, &space.hand);
        scene = scene
            .working([first.line(&format!("{shift} of {}", space.axes()[0])), second.line(spread)]);
    }
    let scaled = scaling.row::<Worked>(&raw.row(point));
    let lines = scaled
        .iter()
        .zip(space.axes())
        .take(3)
        .map(|(value, axis)| value.line(&format!("{axis}′")));
    let scene = scene.working(lines).table(space.data_table(&[point])).table(growing(
        space,
        "Scaled",
        space.vectors()?,
        point,
    ));
    Some(
        scene.ask(
            format!("{name} after scaling"),
            format!("vector({})", space.data.reference(point)),
        ),
    )
}

pub fn preparation_grids(space: &Space) -> Vec<Grid> {
    let points = 0..space.len();
    let words = || space.axes().iter().take(COLUMNS_SHOWN);
    let weights = (space.encoding == Some("tfidf")).then(|| {
        let row = |grid: Grid, point| {
            grid.row(space.data.name(point), words().map(|word| weight_query(space, point, word)))
        };
        points.clone().fold(Grid::new("tf-idf weights", words()), row)
    });
    let vector =
        |point| (space.data.name(point), format!("vector({})", space.data.reference(point)));
    weights
        .into_iter()
        .chain(
            space.scaling.as_ref().map(|_| Grid::list("Scaled points", points.clone().map(vector))),
        )
        .collect()
}
