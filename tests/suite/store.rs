//! Progress is kept, shared and never overwritten.

use crate::support::*;
use cluster_tutor::problem::{course, load_text};
use cluster_tutor::progress::{Attempt, Change, SheetName};
use cluster_tutor::terminal::store::Store;
use cluster_tutor::tutor::{Item, Posed, Worksheet, find_problem, lint};
use std::path::Path;

type Maker<'a> = &'a dyn Fn(&Path);

const QUESTION: &str = "method = 'kmeans'; points = [1, 2, 9]; centers = [1, 9]; [[question]]; id = 'q'; type = 'nat'; answer = 'center(1)'";

fn answer(store: &Store, set: &str, wording: &str, typed: &str) {
    let item = Item {
        set: set.into(),
        problem: problem(&format!("{QUESTION}; text = '{wording}'")),
        index: 0,
    };
    let posed = Posed::new(&item.problem, 0).unwrap();
    let grade = posed.grade(&posed.read(typed).unwrap());
    let attempt = Attempt {
        item,
        mode: "quiz",
        response: typed.into(),
        grade,
        seconds: 9,
        at: 1_800_000_000,
    };
    store.apply(&[Change::Answer(attempt.into())]).unwrap();
}

#[test]
fn history_outlives_a_change_of_wording() {
    let store = Store::in_memory().unwrap();
    answer(&store, "case", "Where?", "1");
    let reworded = [set(&format!("{QUESTION}; text = 'Where is it?'"))];
    assert_eq!(store.missed(&reworded).unwrap()[0].question().text, "Where is it?");
    assert_eq!(store.summary(1_800_000_000).unwrap().mistakes.len(), 1);
    answer(&store, "case", "Where is it?", "1.5");
    assert!(store.missed(&reworded).unwrap().is_empty());
    assert_eq!(store.summary(1_800_000_000).unwrap().totals(), (2, 1));
}

#[test]
fn a_missed_generated_problem_is_kept_until_it_is_answered() {
    let store = Store::in_memory().unwrap();
    answer(&store, "", "Where?", "7");
    assert_eq!(store.missed(&[]).unwrap()[0].ids(), ["", "case", "q"]);
    answer(&store, "", "Where?", "1.5");
    assert!(store.missed(&[]).unwrap().is_empty());
}

#[test]
fn two_copies_write_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.sqlite");
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                let store = Store::open(&path).unwrap();
                (0..15).for_each(|_| answer(&store, "case", "?", "1.5"));
            });
        }
    });
    let store = Store::open(&path).unwrap();
    assert_eq!((store.log().unwrap().len(), store.summary(0).unwrap().totals()), (30, (30, 30)));
}

#[test]
fn a_database_that_cannot_be_used_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let database = |sql: &'static str| {
        move |path: &Path| rusqlite::Connection::open(path).unwrap().execute_batch(sql).unwrap()
    };
    let makers: [(Maker, &str); 3] = [
        (
            &|path| std::fs::write(path, "Notes, not a database. ".repeat(99)).unwrap(),
            "not a database",
        ),
        (&database("PRAGMA user_version = 99"), "newer version"),
        (&database("CREATE TABLE recipes (name)"), "another program"),
    ];
    for (index, (make, reason)) in makers.into_iter().enumerate() {
        let path = folder.path().join(index.to_string());
        make(&path);
        let before = std::fs::read(&path).unwrap();
        assert!(Store::open(&path).err().unwrap().message.contains(reason));
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
}

#[test]
fn what_the_first_release_stored_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.sqlite");
    std::fs::write(&path, include_bytes!("../data/schema-1.sqlite")).unwrap();
    let store = Store::open(&path).unwrap();
    let summary = store.summary(1_799_100_000).unwrap();
    assert_eq!(
        (summary.totals().0, summary.history.memories.len(), summary.mistakes.len()),
        (24, 18, 1)
    );
    assert_eq!(store.exam_date().unwrap().unwrap().to_string(), "2027-02-14");
    let count_missed = "SELECT count(*) FROM latest WHERE NOT is_right";
    let missed: u32 = rusqlite::Connection::open(&path)
        .unwrap()
        .query_row(count_missed, [], |row| row.get(0))
        .unwrap();
    assert_eq!(store.missed(course().unwrap()).unwrap().len(), missed as usize);

    let report = store.last_exam(true).unwrap().unwrap().1.report().unwrap();
    assert_eq!((report.rows.len(), report.score().0, report.possible().0), (10, 1, 45));
    let (_, open) = store.last_exam(false).unwrap().unwrap();
    let responses: Vec<&str> = open.slots[..4].iter().map(|slot| slot.response.as_str()).collect();
    assert_eq!((open.current, responses), (3, vec!["B", "B", "B", ""]));

    let (_, han_kamber) = find_problem(course().unwrap(), "han-kamber").unwrap();
    let saved = store.worksheet(&SheetName::of(han_kamber).unwrap()).unwrap().unwrap();
    assert_eq!(
        Worksheet::new(saved.problem.into()).unwrap().marking().tally(),
        "2 right and 1 wrong"
    );
}

#[test]
fn a_set_that_the_first_release_generated_is_still_sound() {
    let set = load_text("generated.toml", include_str!("../data/format-1.toml"), None).unwrap();
    assert_eq!(set.problems.len(), 43);
    assert_eq!(lint(&[set.into()], course().unwrap()), []);
}
