//! Changes to a problem's points, centers and settings. Each gives a new spec.

use crate::app::Direction;
use crate::data::{CENTERS, Data, K, Setting, Shape, Value};
use crate::fault::{Fault, Result, refuse};
use crate::method::{Spec, Story, all_settings};
use crate::number::{Number, Scalar};
use crate::problem::Problem;
use crate::words::letter;
use itertools::Itertools;
use std::sync::Arc;

type Coordinates = Vec<Number>;

/// A problem taken apart into the things that can be moved.
pub struct Pieces {
    spec: Spec,
    pub points: Vec<Coordinates>,
    pub centers: Vec<Coordinates>,
    /// For each point, the one of the original that it is, or was copied from.
    origins: Vec<usize>,
    labels: Option<Vec<String>>,
    centers_before: Vec<Coordinates>,
}

impl Pieces {
    pub fn of(story: &Story) -> Result<Self> {
        let (spec, data) = (&story.spec, &story.spec.data);
        let is_as_drawn = |points: &&Arc<_>| {
            story.space.is_exact()
                && story.space.vectors().is_some_and(|drawn| Arc::ptr_eq(drawn, points))
        };
        let Some(points) = data.points().filter(is_as_drawn) else {
            refuse!("only up to 200 unscaled points can be moved here"; "edit the data instead")
        };
        let centers = spec
            .settings
            .read(&CENTERS, |centers| centers.each(|center| story.space.locate(center)))?
            .unwrap_or_default();
        Ok(Self {
            spec: spec.clone(),
            points: (0..data.len()).map(|point| points.row::<Number>(point).into_owned()).collect(),
            centers_before: centers.clone(),
            centers,
            origins: (0..data.len()).collect(),
            labels: data.given_labels().map(<[String]>::to_vec),
        })
    }

    /// Points count first, then centers.
    pub fn count(&self) -> usize {
        self.points.len() + self.centers.len()
    }

    pub fn place(&self, piece: usize) -> &Coordinates {
        piece
            .checked_sub(self.points.len())
            .map_or_else(|| &self.points[piece], |center| &self.centers[center])
    }

    pub(super) fn place_mut(&mut self, piece: usize) -> &mut Coordinates {
        match piece.checked_sub(self.points.len()) {
            Some(center) => &mut self.centers[center],
            None => &mut self.points[piece],
        }
    }

    /// A round step that is small beside the spread on an axis.
    fn stride(&self, axis: usize) -> Number {
        let values = self.points.iter().map(|point| point[axis].float()).minmax().into_option();
        let spread =
            values.map(|(low, high)| high - low).filter(|spread| *spread > 0.0).unwrap_or(10.0);
        Number::whole(10).pow(Number::whole(((spread / 4.0).log10().floor() as i64).clamp(-9, 40)))
    }

    pub(super) fn nudge(&mut self, piece: usize, axis: usize, direction: Direction) {
        let stride =
            if direction == Direction::Forward { self.stride(axis) } else { -self.stride(axis) };
        let coordinate = &mut self.place_mut(piece)[axis];
        *coordinate = coordinate.clone() + stride;
    }

    /// A piece's place with these axes changed, each to a whole number of strides.
    pub(super) fn moved(&self, piece: usize, values: &[(usize, f64)]) -> Coordinates {
        let mut place = self.place(piece).clone();
        for (axis, value) in values {
            let strides = (value / self.stride(*axis).float()).round().clamp(-1e9, 1e9);
            place[*axis] = Number::whole(strides as i64) * self.stride(*axis);
        }
        place
    }

    /// Returns the new piece.
    pub(super) fn add_point(&mut self, place: Coordinates, like: usize) -> usize {
        if let Some(labels) = &mut self.labels {
            let mut names = (0..26)
                .map(|index| letter(index).to_string())
                .chain((1..).map(|number| format!("N{number}")));
            let fresh =
                names.find(|name| labels.iter().all(|label| !label.eq_ignore_ascii_case(name)));
            labels.extend(fresh);
        }
        self.origins.push(self.origins[like.min(self.points.len() - 1)]);
        self.points.push(place);
        self.points.len() - 1
    }

    pub fn remove(&mut self, piece: usize) -> Result<()> {
        match piece.checked_sub(self.points.len()) {
            Some(center) if self.centers.len() > 1 => drop(self.centers.remove(center)),
            None if self.points.len() > 1 => {
                self.points.remove(piece);
                self.origins.remove(piece);
                self.labels.iter_mut().for_each(|labels| drop(labels.remove(piece)));
            }
            _ => refuse!("the last one must stay"),
        }
        Ok(())
    }

    /// A setting, rewritten so that it still means the same points.
    fn carried(&self, setting: &Setting, value: &Value, data: &Data) -> Result<Value> {
        let (old, named) = (&self.spec.data, |point: usize| Value::Name(data.label(point)));
        let members = |points: &Value| old.group(&Value::Set(points.items()?));
        let place = |center: &Value| {
            Ok(center
                .word()
                .ok()
                .and_then(|label| old.by_label(&label))
                .map_or(center.clone(), |point| old.item(point)))
        };
        let group = |cluster: &Value| {
            let members = members(cluster)?;
            Ok(Value::List(
                self.origins
                    .iter()
                    .positions(|origin| members.contains(origin))
                    .map(named)
                    .collect(),
            ))
        };
        let gone = || {
            Fault::new(format!("that point is one of the starting {}", setting.name))
                .help("edit the problem to change them first")
        };
        let point = |origin: usize| {
            self.origins.iter().position(|own| *own == origin).map(named).ok_or_else(gone)
        };
        Ok(Value::List(match setting.shape {
            Shape::Plain | Shape::Place => return Ok(value.clone()),
            Shape::Places => value.each(place)?,
            Shape::Groups => value.each(group)?,
            Shape::Points => members(value)?.into_iter().map(point).try_collect()?,
            Shape::Rows | Shape::Classes => {
                let items = value.items()?;
                self.origins.iter().filter_map(|origin| items.get(*origin).cloned()).collect()
            }
        }))
    }

    /// The changed problem, with the settings of its second run carried over too.
    pub fn problem(&self, before: &Problem) -> Result<Problem> {
        let mut problem = before.clone();
        problem.change(self.spec()?);
        for (name, value) in &mut problem.compare {
            if let Some(setting) = all_settings()
                .find(|setting| setting.answers_to(name) && setting.shape != Shape::Places)
            {
                *value = self.carried(setting, value, &problem.spec.data)?;
            }
        }
        Ok(problem)
    }

    fn spec(&self) -> Result<Spec> {
        let places = |places: &[Coordinates]| {
            Value::List(places.iter().cloned().map(Value::place).collect())
        };
        let mut data = Data::build("points", &places(&self.points), self.labels.clone())?;
        data.columns.clone_from(&self.spec.data.columns);
        let mut spec = Spec { data: Arc::new(data), ..self.spec.clone() };
        for (name, value) in self.spec.settings.iter() {
            spec.set(name, self.carried(spec.setting(name)?, value, &spec.data.clone())?)?;
        }
        if self.centers == self.centers_before {
            Ok(spec)
        } else {
            spec.changed(&[(CENTERS.name.into(), places(&self.centers))])
        }
    }
}

/// With one cluster more or fewer, in the second run too. Given centers stay, and a new one starts at the farthest point.
pub fn with_other_k(before: &Problem, story: &Story, direction: Direction) -> Result<Problem> {
    let is_more = direction == Direction::Forward;
    let found = || story.cluster_count().map(|count| count as i64);
    let k = story.spec.settings.read(&K, Value::whole)?.or_else(found).unwrap_or(2)
        + if is_more { 1 } else { -1 };
    let mut problem = before.clone();
    problem.change(match Pieces::of(story).ok().filter(|pieces| !pieces.centers.is_empty()) {
        Some(mut pieces) => {
            let gap = |point: &&Coordinates| {
                pieces
                    .centers
                    .iter()
                    .map(|center| story.space.between(point, center).float())
                    .fold(f64::MAX, f64::min)
            };
            let farthest = pieces.points.iter().max_by(|a, b| gap(a).total_cmp(&gap(b))).cloned();
            if is_more {
                pieces.centers.extend(farthest)
            } else {
                pieces.remove(pieces.count() - 1)?
            }
            pieces.spec()?
        }
        None => story.spec.changed(&[(K.name.into(), k.into())])?,
    });
    let is_start =
        |(name, _): &mut (String, Value)| K.answers_to(name) || K.replaces.contains(&name.as_str());
    if problem.compare.extract_if(.., is_start).count() > 0 {
        problem.compare.push((K.name.into(), k.into()));
    }
    Ok(problem)
}

/// The spec with each of a setting's other choices, starting from the next.
pub fn with_other_choices(spec: &Spec, setting: &'static Setting) -> Vec<Spec> {
    let current = spec.settings.choice(setting);
    let words = setting
        .words()
        .chain(setting.words())
        .skip_while(|word| *word != current)
        .skip(1)
        .take_while(|word| *word != current);
    words.filter_map(|word| spec.changed(&[(setting.name.into(), word.into())]).ok()).collect()
}
