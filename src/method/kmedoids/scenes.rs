//! The steps of K-Medoids as scenes, and its worksheet.

use super::search::{Stand, Swap, Variant, distance_to, share, step_of, total};
use super::{KMedoids, SWAP, TRY};
use crate::method::centered::{ASSIGN, SCORE};
use crate::method::measures::medoid::total_distance;
use crate::method::measures::partition::{cluster_table, in_number_type};
use crate::number::{Number, Scalar, Worked};
use crate::trace::{Cell, END, Grid, Place, Plot, Scene, Table, stage, window};
use crate::words::{counted, listed, numbered};
use itertools::Itertools;

/// With more points, a table of swaps gives totals only.
const SHARES_SHOWN: usize = 16;
const SWAPS_ON_SHEET: usize = 40;

pub fn scene(run: &KMedoids, Place { round, stage, step }: Place) -> Scene {
    match stage {
        stage::START => build(run, step),
        TRY if run.variant == Variant::Alternate => own_medoid(run, round, step),
        TRY => trial(run, round, &run.stands[round - 1], &tried(run, round), step),
        SWAP if round == 0 => {
            let medoids = &run.stands[0].medoids;
            let scene = Scene::new(format!(
                "The search starts from {}. A medoid is always one of the points.",
                names(run, medoids)
            ));
            scene.table(run.space.data_table(medoids)).figure(plot(run, medoids, |_| None, &[]))
        }
        SWAP => decision(run, round),
        ASSIGN => assignment(run, round, step),
        SCORE => {
            standing(run, round, "The cost adds each point's distance to its own medoid.".into())
                .ask("the cost", format!("cost(after={round})"))
        }
        _ => standing(
            run,
            END,
            format!(
                "The search ends at {}, after {}.",
                names(run, &run.stand(END).medoids),
                counted(run.stands.len() - 1, "change")
            ),
        ),
    }
}

fn names(run: &KMedoids, points: &[usize]) -> String {
    listed(points.iter().map(|point| run.space.data.name(*point)))
}

fn plot(
    run: &KMedoids,
    medoids: &[usize],
    cluster: impl Fn(usize) -> Option<usize>,
    active: &[usize],
) -> Option<Plot> {
    let places = medoids
        .iter()
        .filter_map(|medoid| Some(run.space.vectors()?.row(*medoid).into_owned()))
        .collect_vec();
    Some(run.space.with_regions(
        run.space.with_centers(run.space.plot(cluster, active)?, &places, "m"),
        &places,
    ))
}

/// A sum over all the points: in full for small data, and as its result for large.
fn summed(run: &KMedoids, medoids: &[usize]) -> Worked {
    if run.space.is_exact() {
        total(&run.space, medoids)
    } else {
        Worked::of(&total::<f64>(&run.space, medoids).number())
    }
}

/// A row for each set of medoids: what each point pays, and the total. Rows after `reached` are still open.
fn costs(
    run: &KMedoids,
    title: &str,
    count: usize,
    reached: usize,
    active: usize,
    row: impl Fn(usize) -> (String, Vec<usize>),
) -> Table {
    let space = &run.space;
    let points = 0..if space.len() <= SHARES_SHOWN { space.len() } else { 0 };
    let header = std::iter::once(String::new())
        .chain(points.clone().map(|point| space.data.name(point)))
        .chain(["total".into()]);
    let shown = window(count, &[active], if space.is_exact() { 60 } else { 9 });
    let at = shown.iter().position(|index| *index == active);
    let table = Table::new(title, header).rows(shown.len(), at, |index| {
        let (index, (heading, medoids)) = (shown[index], row(shown[index]));
        let cell = |value: &dyn Fn() -> Number| {
            if index <= reached {
                Cell::number(&value()).fresh(index == reached)
            } else {
                Cell::pending()
            }
        };
        let total = cell(&|| in_number_type!(space, T => total::<T>(space, &medoids).number()))
            .best(index == active);
        std::iter::once(Cell::new(heading))
            .chain(points.clone().map(|point| cell(&|| share(space, point, &medoids))))
            .chain([total])
            .collect()
    });
    Table { omitted: count - shown.len(), ..table }
}

fn build(run: &KMedoids, step: usize) -> Scene {
    let built = run.built.as_deref().unwrap_or_default();
    let candidates =
        (0..run.space.len()).filter(|point| !built[..step].contains(point)).collect_vec();
    let (chosen, name) = (
        candidates.iter().position(|point| *point == built[step]).unwrap_or(0),
        run.space.data.name(built[step]),
    );
    let sentence = match step {
        0 => format!(
            "BUILD starts with the point whose distances to all the others add up least: {name}."
        ),
        _ => format!(
            "With {} chosen, BUILD adds the point that leaves the least cost: {name}.",
            names(run, &built[..step])
        ),
    };
    let row = |index: usize| {
        (
            format!("add {}", run.space.data.name(candidates[index])),
            [&built[..step], &candidates[index..=index]].concat(),
        )
    };
    Scene::new(sentence)
        .working([summed(run, &built[..=step]).line(&format!("cost with {name}"))])
        .table(costs(run, "What each point would pay", candidates.len(), usize::MAX, chosen, row))
        .figure(plot(run, &built[..=step], |_| None, &[built[step]]))
        .ask(format!("medoid number {}", step + 1), format!("medoids(after=0)[{}]", step + 1))
}

/// The swaps that a round tries. Within clusters, it stops at the first cluster that has a gain.
fn tried(run: &KMedoids, round: usize) -> Vec<Swap> {
    let mut swaps = run.stands[round - 1].swaps(run.variant);
    if let (Variant::Within, Some((slot, _))) = (run.variant, made(run, round).first()) {
        swaps.truncate(swaps.iter().rposition(|swap| swap.0 == *slot).map_or(0, |last| last + 1));
    }
    swaps
}

fn made(run: &KMedoids, round: usize) -> Vec<Swap> {
    let after = run.stands.get(round).map_or(&[][..], |stand| &stand.medoids);
    after
        .iter()
        .copied()
        .enumerate()
        .filter(|(slot, new)| run.stands[round - 1].medoids[*slot] != *new)
        .collect()
}

pub fn trial_count(run: &KMedoids, round: usize) -> usize {
    if run.variant == Variant::Alternate {
        run.stands[0].medoids.len()
    } else {
        tried(run, round).len()
    }
}

fn swap_name(run: &KMedoids, stand: &Stand, (slot, point): Swap) -> String {
    format!("{} → {}", run.space.data.name(stand.medoids[slot]), run.space.data.name(point))
}

fn swap_query(run: &KMedoids, round: usize, stand: &Stand, (slot, point): Swap) -> String {
    format!(
        "swap_cost({}, {}, after={})",
        run.space.data.reference(stand.medoids[slot]),
        run.space.data.reference(point),
        round - 1
    )
}

fn swap_table(
    run: &KMedoids,
    stand: &Stand,
    swaps: &[Swap],
    reached: usize,
    active: usize,
) -> Table {
    costs(run, "What each point would pay", swaps.len(), reached, active, |index| {
        (swap_name(run, stand, swaps[index]), stand.swapped(swaps[index]))
    })
}

pub fn trial(run: &KMedoids, round: usize, stand: &Stand, swaps: &[Swap], step: usize) -> Scene {
    let (swap @ (slot, point), data) = (swaps[step], &run.space.data);
    let (cost, current) = (summed(run, &stand.swapped(swap)), run.cost(round - 1));
    let verdict = match cost.number().partial_cmp(&current) {
        Some(std::cmp::Ordering::Less) => "less than",
        Some(std::cmp::Ordering::Equal) => "the same as",
        _ => "more than",
    };
    let (out, new) = (data.name(stand.medoids[slot]), data.name(point));
    Scene::new(format!("Try {new} in place of {out}, with every point going to its nearest medoid. The cost is {verdict} the present {}.", current.brief()))
        .working([cost.line(&format!("cost with {new} for {out}"))])
        .table(swap_table(run, stand, swaps, step, step))
        .figure(plot(run, &stand.swapped(swap), |_| None, &[point]))
        .ask(format!("the cost with {new} in place of {out}"), swap_query(run, round, stand, swap))
}

fn own_medoid(run: &KMedoids, round: usize, slot: usize) -> Scene {
    let (space, stand) = (&run.space, &run.stands[round - 1]);
    let (members, best) =
        (stand.partition.members(slot), run.stands.get(round).unwrap_or(stand).medoids[slot]);
    let sum = |member: usize| in_number_type!(space, T => total_distance::<T>(space, member, &members).number());
    let table = Table::new("Totals within the cluster", ["candidate", "total distance"]).rows(
        members.len(),
        members.iter().position(|member| *member == best),
        |row| {
            vec![
                Cell::new(space.heading(members[row])),
                Cell::number(&sum(members[row])).best(members[row] == best).fresh(true),
            ]
        },
    );
    let (name, cluster) = (space.data.name(best), numbered("C", slot));
    Scene::new(format!(
        "With the members of {cluster} = {} held fixed, its medoid is {name}: none has a smaller total distance to the others.",
        space.data.set(&members)
    ))
    .working(
        space.is_exact().then(|| total_distance::<Worked>(space, best, &members).line(&format!("total for {name}"))),
    )
    .table(table)
    .figure(plot(run, &stand.medoids, |point| Some(stand.partition.of[point]), &[best]))
    .ask(format!("the medoid of {cluster}"), format!("medoids(after={round})[{}]", slot + 1))
}

fn decision(run: &KMedoids, round: usize) -> Scene {
    let (stand, made) = (&run.stands[round - 1], made(run, round));
    let (before, after) = (run.cost(round - 1), run.cost(round));
    let sentence = match made.as_slice() {
        [] if matches!(run.variant, Variant::OneSwap(_)) => {
            format!("The swap does not lower the cost of {}, so the medoids stay.", before.brief())
        }
        [] => format!(
            "Nothing lowers the cost of {}, so the medoids stay and the search ends.",
            before.brief()
        ),
        _ => format!(
            "We swap {}, which lowers the cost from {} to {}.",
            listed(made.iter().map(|swap| swap_name(run, stand, *swap))),
            before.brief(),
            after.brief()
        ),
    };
    let swaps = if run.variant == Variant::Alternate { made.clone() } else { tried(run, round) };
    let chosen = made.first().map_or(usize::MAX - 100, |swap| {
        if run.variant == Variant::Alternate { 0 } else { step_of(stand, run.variant, *swap) }
    });
    let table = match chosen < swaps.len() && run.variant != Variant::Alternate {
        true => swap_table(run, stand, &swaps, usize::MAX, chosen),
        false => cluster_table(&run.space, &stand.partition.groups(), &["medoid"], None, |slot| {
            vec![Cell::new(run.space.data.name(run.stand(round).medoids[slot]))]
        }),
    };
    let new = made.iter().map(|swap| swap.1).collect_vec();
    let scene = Scene::new(sentence).table(table).figure(plot(
        run,
        &run.stand(round).medoids,
        |point| Some(stand.partition.of[point]),
        &new,
    ));
    scene.ask("the medoids after this round", format!("medoids(after={round})"))
}

fn assignment(run: &KMedoids, round: usize, point: usize) -> Scene {
    let (space, stand) = (&run.space, &run.stands[round]);
    let (slot, name) = (stand.partition.of[point], space.data.name(point));
    let columns = window(stand.medoids.len(), &[slot], 8);
    let distance = |point: usize, slot: usize| {
        distance_to::<Number>(space, round, point, slot, stand.medoids[slot])
    };
    let header = std::iter::once(String::new())
        .chain(columns.iter().map(|slot| format!("to {}", space.data.name(stand.medoids[*slot]))))
        .chain(["cluster".into()]);
    let table =
        Table::new("Distances", header).rows(space.len(), Some(point), |row| {
            let cells = columns
                .iter()
                .map(|own| Cell::number(&distance(row, *own)).best(row == point && *own == slot))
                .chain([Cell::cluster(stand.partition.of[row])]);
            std::iter::once(Cell::new(space.heading(row)))
                .chain(cells.map(|cell| {
                    if row <= point { cell.fresh(row == point) } else { Cell::pending() }
                }))
                .collect()
        });
    let equals = stand
        .medoids
        .iter()
        .copied()
        .enumerate()
        .filter(|(own, _)| distance(point, *own) == distance(point, slot))
        .map(|(_, medoid)| medoid)
        .collect_vec();
    let sentence = match (equals.len(), numbered("C", slot)) {
        (_, cluster) if stand.medoids[slot] == point => {
            format!("{name} is the medoid of {cluster}.")
        }
        (1, cluster) => {
            format!("{name} is nearest to {}, so it is in {cluster}.", names(run, &equals))
        }
        (_, cluster) => {
            format!(
                "{name} is equally near {}. Either choice is right; here it is in {cluster}.",
                names(run, &equals)
            )
        }
    };
    let others =
        columns.iter().map(|slot| stand.medoids[*slot]).filter(|medoid| *medoid != point).take(3);
    let lines = others.map(|medoid| {
        space
            .measured::<Worked>(point, medoid)
            .line(&format!("d({name}, {})", space.data.name(medoid)))
    });
    Scene::new(sentence)
        .working(lines)
        .table(table)
        .figure(plot(
            run,
            &stand.medoids,
            |other| (other <= point).then(|| stand.partition.of[other]),
            &[point],
        ))
        .ask(
            format!("the number of {name}'s cluster"),
            format!("cluster_of({}, after={round})", space.data.reference(point)),
        )
}

pub fn cost_line(run: &KMedoids, round: usize) -> String {
    let cost = if run.space.is_exact() { run.cost_as(round) } else { Worked::of(&run.cost(round)) };
    cost.line("cost")
}

fn standing(run: &KMedoids, round: usize, sentence: String) -> Scene {
    let (space, stand) = (&run.space, run.stand(round));
    let table = cluster_table(space, &stand.partition.groups(), &["medoid"], None, |slot| {
        vec![Cell::new(space.heading(stand.medoids[slot]))]
    });
    Scene::new(sentence).working([cost_line(run, round)]).table(table).figure(plot(
        run,
        &stand.medoids,
        |point| Some(stand.partition.of[point]),
        &[],
    ))
}

pub fn sheet(run: &KMedoids, round: usize) -> Vec<Grid> {
    let after = if round == END { String::new() } else { format!("after={round}") };
    let standing = |names: &[&'static str]| {
        Grid::list("Medoids and cost", names.iter().map(|name| (*name, format!("{name}({after})"))))
    };
    if round == END || round == 0 {
        return vec![standing(
            &["medoids", "clusters", "cost"][usize::from(round == 0 && run.built.is_none())..],
        )];
    }
    let stand = run.stand(round - 1);
    let swaps = stand.swaps(run.variant).into_iter().take(if run.variant == Variant::Alternate {
        0
    } else {
        SWAPS_ON_SHEET
    });
    let swaps = Grid::list(
        "Cost after each swap",
        swaps.map(|swap| (swap_name(run, &stand, swap), swap_query(run, round, &stand, swap))),
    );
    let known = (round > 1 || run.built.is_some()).then(|| format!("medoids(after={})", round - 1));
    let clusters =
        (run.variant == Variant::Within).then(|| format!("clusters(after={})", round - 1));
    vec![
        swaps.needing(known.into_iter().chain(clusters)),
        standing(&["medoids", "clusters", "cost"]),
    ]
}
