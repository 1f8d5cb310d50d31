//! Problem files, typed data, tables and lint.

use crate::support::*;
use cluster_tutor::data::Data;
use cluster_tutor::fault::Result;
use cluster_tutor::problem::{Tabulated, course, load_text, read_data, write_set};
use cluster_tutor::terminal::files::read_table;
use cluster_tutor::tutor::{Posed, lint};

fn described(data: &Data) -> String {
    format!(
        "{} {} {}",
        data.key(),
        data.given_labels().unwrap_or_default().concat(),
        data.text(&data.written())
    )
}

#[test]
fn errors_point_into_the_file() {
    let cases = [
        (
            "points = [1, 2]\nmethd = 'kmeans'",
            "case.toml:2:1: unknown key `methd`; did you mean `method`?",
        ),
        ("format = 9\npoints = [1]", "case.toml:1:10: this file has format 9"),
        ("points = [[1, 2],\n  [3]]", "case.toml:2:3: "),
        ("distances = [[0, 1], [2, 0]]", "case.toml:1:"),
        ("method = “kmeans”", "replace the curly quotes"),
        (
            "points = [1, 2]\nmethod = 'kmeans'\nk = 5",
            "case.toml:3:5: k = 5 is out of range here; use a whole number from 1 to 2",
        ),
        (
            "method = 'agglomerative'\nlinkage = 'ward'\nmetric = 'manhattan'\npoints = [1, 2]",
            "Euclidean",
        ),
        ("points = [1]\n[[question]]\ntype = 'nat'\ntext = '?'\nanswer = 'sse(('", "case.toml:5:"),
    ];
    for (toml, expected) in cases {
        let fault = load_text("case.toml", toml, None)
            .and_then(|set| set.problems[0].solver())
            .err()
            .unwrap();
        assert!(fault.located().contains(expected), "{}", fault.located());
    }
}

#[test]
fn lint_finds_each_kind_of_fault() {
    let nat = "[[question]]; type = 'nat'; text = '?'; answer = 'center(2, after=1)'";
    let mcq = "[[question]]; type = 'mcq'; text = '?'; answer = 'center(2, after=1)'";
    let cases = [
        (format!("{nat}; key = 11; range = [10.9, 11.1]"), ""),
        (format!("{nat}; key = 15"), "the key is 15, but the engine gives 11"),
        (format!("{nat}; range = [14, 16]"), "the range is 14 to 16"),
        (nat.replace(", after=1", ""), "rests on a tie: 15 here, but 11"),
        (format!("ties = 'first'; {}", nat.replace(", after=1", "")), ""),
        (format!("{mcq}; options = [1, 2]"), "no option is right"),
        (format!("{mcq}; options = [11, 3]; key = 'B'"), "the key is B, but the engine gives A"),
        (format!("{mcq}; options = [11, {{ text = 'x', correct = true }}]"), "2 right options"),
        (format!("{mcq}; options = [11, 3, '6/2']"), "B and C are duplicates"),
        (format!("{nat}; id = 'a'; {nat}; id = 'a'"), "duplicate question id"),
        (
            format!(
                "{mcq}; options = [11, {{ text = 'x', correct = false, evidence = 'case', shows = 'sse(after=1) == 1' }}]"
            ),
            "does not show",
        ),
    ];
    for (questions, expected) in cases {
        let faults = lint(
            &[set(&format!(
                "method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [2.5, 10]; {questions}"
            ))],
            &[],
        );
        assert_eq!(faults.len(), usize::from(!expected.is_empty()), "{questions}: {faults:?}");
        assert!(
            faults
                .iter()
                .all(|fault| fault.message.contains(expected) && fault.position().is_some()),
            "{faults:?}"
        );
    }
}

#[test]
fn a_written_set_reads_back_with_the_same_keys() {
    for set in course().unwrap() {
        let again = load_text("again.toml", &write_set(set), None).unwrap();
        assert_eq!(write_set(&again), write_set(set));
        for (a, b) in set.problems.iter().zip(&again.problems) {
            let [a, b] = [a, b].map(|problem| {
                Posed::all(problem).unwrap().into_iter().map(|posed| posed.key).collect::<Vec<_>>()
            });
            assert_eq!(a, b);
        }
    }
}

#[test]
fn data_are_read_as_books_print_them() {
    let same: [(&str, &[&str]); 5] = [
        (
            "points  [2, -3, 4]",
            &["2 -3 4", "{2, −3, 4}", "2,-3,4", "X = {2, –3, 4}.", "2\n-3\n4", "2, -3 and 4"],
        ),
        (
            "points  [(2, 10), (2, 5)]",
            &[
                "(2,10) (2,5)",
                "2 10\n2 5",
                "2,10\r\n2,5\r\n",
                "[[2, 10], [2, 5]]",
                "x\ty\n2\t10\n2\t5",
                "2 10; 2 5",
            ],
        ),
        (
            "points AB [(2, 10), (2, 5)]",
            &[
                "A(2,10), B(2,5)",
                "A = (2, 10); B = (2, 5)",
                "A 2 10\nB 2 5",
                "Point x y\nA 2 10\nB 2 5",
            ],
        ),
        (
            "distances  [[0], [2, 0], [6, 5, 0]]",
            &["0 2 6\n2 0 5\n6 5 0", "2\n6 5", "2 6\n5", "0\n2 0\n6 5 0", "0 2 6; 0 5; 0"],
        ),
        (
            "distances ABC [[0], [2, 0], [6, 5, 0]]",
            &[
                "  A B C\nA 0 2 6\nB 2 0 5\nC 6 5 0",
                "A 0\nB 2 0\nC 6 5 0",
                "\tA\tB\tC\nA\t0\t2\t6\nB\t\t0\t5\nC\t\t\t0",
            ],
        ),
    ];
    for (expected, texts) in same {
        for text in texts {
            let key = expected.split(' ').next().unwrap();
            assert_eq!(
                read_data(key, text, None).map(|data| described(&data)),
                Ok(expected.into()),
                "{text}"
            );
        }
    }
    for matrix in ["0 2 6\n2 0 5\n6 5 0", "2\n6 5\n1 1 7"] {
        assert_eq!(read_data("points", matrix, None).unwrap_err().key, Some("distances"));
    }
    for (text, spot) in [
        ("A(2,10), B(2,x)", "x"),
        ("(1, 2) (3", "("),
        ("1,2 5,4", "1,2 5,4"),
        ("A(1,2) (3,4)", "(3,4)"),
    ] {
        assert_eq!(&text[read_data("points", text, None).unwrap_err().span.clone().unwrap()], spot);
    }
}

fn table(bytes: &[u8], columns: &[&str]) -> Result<Tabulated> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("table.csv"), bytes).unwrap();
    read_table(
        &folder.path().join("table.csv"),
        &columns.iter().map(ToString::to_string).collect::<Vec<_>>(),
        false,
    )
}

#[test]
fn tables_are_read_as_people_save_them() {
    let clean = "name,x,y\nÉ,1.5,2\nB,3,4.25\nC,5,6\n";
    let wide: Vec<u8> = format!("\u{feff}{}", clean.replace(',', "\t"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let saved = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace(',', ";").replace('.', ",").into_bytes(),
        format!("Class marks,,\n,,\n{clean},,\n").into_bytes(),
        b"name,x,y\n\xc9,1.5,2\nB,3,4.25\nC,5,6\n".to_vec(),
        "No,name,x,y,class\n1,É,1.5,2,a\n2,B,3,4.25,a\n3,C,5,6,b\n".into(),
        wide,
    ];
    for bytes in saved {
        assert_eq!(
            described(&table(&bytes, &[]).unwrap().data),
            "points ÉBC [(1.5, 2), (3, 4.25), (5, 6)]",
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
    assert_eq!(
        described(&table(clean.as_bytes(), &["y"]).unwrap().data),
        "points ÉBC [2, 4.25, 6]"
    );
    let matrix = table(b",A,B,C\nA,0,2,6\nB,2,0,5\nC,6,5,0\n", &[]).unwrap();
    assert!(matrix.data.key() == "distances" && !matrix.notes.is_empty());
    assert_eq!(
        described(
            &table(b",ba,fi,mi\nBari,0,2,6\nFirenze,2,0,5\nMilano,6,5,0\n", &[]).unwrap().data
        ),
        "distances BariFirenzeMilano [[0], [2, 0], [6, 5, 0]]"
    );
    assert!(table(b"name,x,y\n", &[]).unwrap_err().message.contains("no rows"));
    let message = table(b"x,height\n1,2\n3,\n5,6\n", &[]).unwrap_err().located();
    assert!(message.contains("row 3") && message.contains("height"), "{message}");
}

#[test]
fn a_large_table_names_its_bad_row() {
    let rows = |bad: usize| {
        (1..40_000).map(move |row| {
            if row == bad { "7.5,?\r\n".into() } else { format!("{row}.5,{}\r\n", row % 7) }
        })
    };
    let file = |bad: usize| format!("x,y\r\n\r\n{}", rows(bad).collect::<String>());
    assert_eq!(table(file(0).as_bytes(), &[]).unwrap().data.len(), 39_999);
    assert!(
        table(file(30_000).as_bytes(), &[]).unwrap_err().message.contains("row 30002, column y")
    );
}

#[test]
fn a_workbook_is_read_like_its_csv() {
    let table = read_table(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/marks.xlsx").as_ref(),
        &[],
        false,
    )
    .unwrap();
    assert_eq!(described(&table.data), "points ABC [(0.1, 2), (3, 4.25), (5, 6)]");
}
