//! The screens, driven by keys.

use crate::support::*;
use cluster_tutor::number::Dice;
use cluster_tutor::problem::{ProblemSet, course};
use cluster_tutor::terminal::files::load_file;
use cluster_tutor::terminal::paint::rows_of;
use cluster_tutor::terminal::store::Store;
use cluster_tutor::terminal::tui::{App, Context, KEYS, Looks, Start};
use cluster_tutor::trace::{Figure, Mark};
use cluster_tutor::tutor::{Plan, find_problem};
use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use insta::assert_snapshot;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::path::Path;
use std::time::Duration;

const NOW: Duration = Duration::from_secs(1_800_000_000);

struct Driver {
    app: App,
    size: (u16, u16),
}

fn key(name: &str) -> Option<KeyEvent> {
    use KeyCode::*;
    let named = [
        ("↑", Up),
        ("↓", Down),
        ("←", Left),
        ("→", Right),
        ("PgUp", PageUp),
        ("PgDn", PageDown),
        ("Home", Home),
        ("End", End),
    ];
    let more = [
        ("Enter", Enter),
        ("Esc", Esc),
        ("Tab", Tab),
        ("Shift-Tab", BackTab),
        ("Del", Delete),
        ("Backspace", Backspace),
        ("Space", Char(' ')),
    ];
    let code = named
        .into_iter()
        .chain(more)
        .chain([("F1", F(1)), ("F2", F(2)), ("F5", F(5))])
        .find(|(own, _)| *own == name);
    let control = || {
        Some(KeyEvent::new(
            Char(name.strip_prefix("Ctrl-")?.chars().next()?.to_ascii_lowercase()),
            KeyModifiers::CONTROL,
        ))
    };
    code.map(|(_, code)| code.into()).or_else(control)
}

fn only(id: &str) -> ProblemSet {
    let (set, problem) = find_problem(course().unwrap(), id).unwrap();
    ProblemSet { problems: vec![problem.clone()], lesson: String::new(), ..(**set).clone() }
}

impl Driver {
    fn with(start: Start, looks: Looks) -> Self {
        Self {
            app: App::new(Context::new(vec![], Store::in_memory(), looks, NOW).unwrap(), start)
                .unwrap(),
            size: (80, 24),
        }
    }

    /// One of several copies that share a file of progress.
    fn sharing(path: &Path, start: Start) -> Self {
        let context = Context::new(vec![], Store::open(path), Looks::default(), NOW).unwrap();
        Self { app: App::new(context, start).unwrap(), size: (80, 24) }
    }

    fn new(start: Start) -> Self {
        Self::with(start, Looks::default())
    }

    /// Key names and text to type, between spaces. Each is pressed and released, as on Windows.
    fn press(&mut self, keys: &str) -> String {
        for word in keys.split_whitespace() {
            for key in key(word).map_or_else(
                || word.chars().map(|letter| KeyCode::Char(letter).into()).collect(),
                |key| vec![key],
            ) {
                self.app.handle(&Event::Key(key));
                self.app.handle(&Event::Key(KeyEvent { kind: KeyEventKind::Release, ..key }));
                self.screen();
            }
        }
        self.screen()
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) -> String {
        self.app.handle(&Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
        self.screen()
    }

    fn wait(&mut self, seconds: u64) -> String {
        (0..seconds).for_each(|_| self.app.tick(self.app.context.now + Duration::from_secs(1)));
        self.screen()
    }

    fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.draw(&mut buffer);
        buffer
    }

    fn screen(&self) -> String {
        rows_of(&self.buffer()).join("\n")
    }
}

fn shows(screen: &str, words: &str) -> bool {
    let bare = |text: &str| text.split_whitespace().join("");
    bare(screen).contains(&bare(words))
}

#[track_caller]
fn expect(screen: String, words: &str) {
    assert!(shows(&screen, words), "no `{words}` in\n{screen}");
}

#[test]
fn two_keys_from_launch_to_a_trace() {
    let mut driver = Driver::new(Start::Home);
    assert_snapshot!("home", driver.screen());
    assert_snapshot!("number_line", driver.press("Enter Enter → → →"));
    expect(driver.press("]"), "Iteration 2");
    expect(driver.press("Home a"), "► Start");
    expect(driver.wait(4), "Assign · 3/");
    expect(driver.press("Esc / han-kamber Enter"), "1 problem");
}

#[test]
fn a_dendrogram_grows_and_is_cut() {
    let mut driver = Driver::new(Start::Step(only("five-points")));
    assert_snapshot!("matrix_update", driver.press("g 9 Enter"));
    assert_snapshot!("cut", driver.press("c ↓"));
    assert_snapshot!("compared", driver.press("Esc v 1 d"));
}

#[test]
fn one_key_takes_the_other_tie() {
    let mut driver = Driver::new(Start::Step(
        (*set("method = 'kmeans'; points = [1, 2, 6, 7, 15]; centers = [2.5, 10]")).clone(),
    ));
    expect(driver.press("] ] → → →"), "Tie! 7 is equally near");
    expect(driver.press("t End"), "{7, 15}");
}

#[test]
fn predicting_hides_marks_and_retries() {
    let mut driver = Driver::new(Start::Step(only("han-kamber")));
    assert_snapshot!("predict", driver.press("→ p →"));
    expect(driver.press("7 Enter"), "Not 7");
    expect(driver.press("5 Enter 4.24 Enter sqrt(10) Enter 3 Enter"), "A2 is nearest to μ₃");
}

#[test]
fn a_quiz_marks_explains_and_returns_from_the_working() {
    let mut driver = Driver::new(Start::Step(only("gate-2024-q42")));
    assert_snapshot!("drawn_options", driver.press("z"));
    expect(driver.press("Enter"), "Choose an option first");
    let marked = driver.press("b Enter");
    expect(marked.clone(), "Wrong, −0.67");
    expect(driver.press("t"), "The dendrogram is complete");
    assert_eq!(driver.press("Esc"), marked);
    expect(driver.press("Enter"), "Score −0.67 of 2");
}

#[test]
fn an_unreadable_answer_costs_nothing() {
    let mut driver = Driver::new(Start::Step(only("two-groups")));
    expect(driver.press("z Tab 33/ Enter"), "Your answer: 33/");
    assert!(driver.app.context.store.log().unwrap().is_empty());
    expect(driver.press("3"), "Read as 11");
    expect(driver.press("Backspace sqrt(9) Enter"), "Right, +1");
}

#[test]
fn a_typed_problem_is_checked_and_its_slip_narrowed_down() {
    let mut driver = Driver::new(Start::Entry);
    driver.press("Enter");
    driver.app.handle(&Event::Paste("A(1,1), B(2,1), C(4,3), D(5,x)".into()));
    expect(driver.screen(), "»x«");
    assert_snapshot!("entry", driver.press("Backspace Backspace 4) Tab A Space B"));
    assert_snapshot!("narrowing", driver.press("Enter ↓ ↓ ↓ ↓ ↓ (4.5,3.5) Ctrl-K"));
    expect(driver.press("1 Enter Ctrl-N"), "First slip. It should be 2");
    expect(driver.press("Esc"), "K-Means on (1, 1) (2, 1) (4, 3) …");
    expect(driver.press("2"), "(4.5,3.5)");
}

#[test]
fn a_slip_is_shown_beside_the_right_route() {
    let mut driver = Driver::new(Start::Worksheet(
        (*set("method = 'kmeans'; points = [0, 2, 6, 10, 17]; centers = [3, 10]")).clone(),
    ));
    assert_snapshot!(
        "routes",
        driver.press("→ → 1 ↓ 1 ↓ 1 ↓ 2 ↓ 2 Tab 2.75 Tab 13.5 Tab 43.19 Ctrl-K")
    );
    expect(driver.press("PgDn PgDn ↓ 3 Enter ↑"), "The book is wrong");
}

#[test]
fn saving_asks_before_it_replaces_a_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    std::fs::write(&path, "precious").unwrap();
    let mut driver = Driver::new(Start::Worksheet(only("two-groups")));
    for (answer, is_replaced) in [("Enter", false), ("2", true)] {
        driver.press(&format!("1 Ctrl-S {}", "Backspace ".repeat(30)));
        driver.app.handle(&Event::Paste(path.display().to_string()));
        expect(driver.press("Enter"), "Replace it");
        driver.press(answer);
        assert_eq!(
            load_file(&path).is_ok_and(|set| set.problems[0].working.len() == 1),
            is_replaced
        );
    }
}

#[test]
fn the_mean_follows_a_dragged_outlier_and_the_medoid_stays() {
    let toml = "method = 'kmeans'; points = { A = 1, B = 2, C = 3, D = 4, E = 10 }; k = 1; compare = { method = 'kmedoids', k = 1 }";
    let mut driver = Driver::new(Start::Step((*set(toml)).clone()));
    let before = driver.press("End");
    let row = before.lines().position(|line| line.contains('●')).unwrap() as u16;
    driver.mouse(MouseEventKind::Down(MouseButton::Left), 76, row);
    assert_snapshot!("what_if", driver.mouse(MouseEventKind::Drag(MouseButton::Left), 44, row));
    expect(driver.press("→"), "E is at 7");
    assert_eq!(driver.press("u u Esc"), before);
}

#[test]
fn an_exam_keeps_its_palette_and_submits_itself() {
    let mut driver = Driver::new(Start::Exam { questions: Some(10), beyond_syllabus: false });
    expect(driver.press("a Backspace 1 Enter m → a Backspace 1 m"), "1● 2? 3○ 4♦ ►5○ 6·");
    expect(driver.wait(60), "26:00 left");
    driver.press("Esc");
    driver.wait(600);
    expect(driver.press("4 Enter"), "26:00 left");
    driver.press("=");
    expect(driver.wait(26 * 60), "Time is up");
    assert_eq!(driver.app.context.store.log().unwrap().len(), 2);
}

#[test]
fn an_exam_never_saves_a_fraction_as_other_digits() {
    let mut driver = Driver::new(Start::Exam { questions: Some(10), beyond_syllabus: false });
    expect(driver.press("← 14/2 Enter"), "takes a plain decimal");
    expect(driver.screen(), "Your answer: 14/2");
}

#[test]
fn a_faulty_question_is_kept_out_of_practice_and_exams() {
    let faulty = set(
        "method = 'kmeans'; points = [1, 5]; k = 2; [[question]]; type = 'nat'; text = '?'; answer = 'center(3)'",
    );
    let skills = cluster_tutor::tutor::skills(&[ProblemSet {
        path: Some("mine.toml".into()),
        ..(*faulty).clone()
    }
    .into()]);
    assert!(skills.iter().all(|skill| skill.items.is_empty()));
    assert!(
        cluster_tutor::export::moodle(
            &[set("points = [1]; [[question]]; type = 'mcq'; text = '?'; answer = '1'; options = [2, 3]")],
            false
        )
        .is_err()
    );
}

#[test]
fn a_tree_beside_flat_clusters_is_shown_cut() {
    let mut driver = Driver::new(Start::Present(only("demo-rings")));
    assert_snapshot!("rings", driver.press("PgDn PgDn"));
}

#[test]
fn the_clicker_carries_every_unit_at_sixty_by_eighteen() {
    for set in course().unwrap() {
        let mut driver = Driver::new(Start::Present((**set).clone()));
        driver.size = (60, 18);
        driver.press("s");
        for problem in set.problems.iter().filter(|problem| !problem.spec.data.is_empty()) {
            let story = problem.solver().unwrap().trace.story().unwrap();
            for step in 0..story.timeline.steps() {
                let has_arrived = |screen: &str| {
                    let top = screen.lines().next().unwrap();
                    top.split('/')
                        .nth_back(1)
                        .is_some_and(|before| before.ends_with(&format!(" {}", step + 1)))
                };
                let screen =
                    (0..200).map(|_| driver.press("PgDn")).find(|screen| has_arrived(screen));
                let screen =
                    screen.unwrap_or_else(|| panic!("{} never reaches step {step}", problem.id));
                let scene = story.scene(step);
                // A step with nothing to work out shows its figure, as does a curve.
                let is_figure = scene.figure.as_ref().is_some_and(|figure| {
                    scene.asks.is_empty() || matches!(figure, Figure::Curve(_))
                });
                let active =
                    scene.tables.last().filter(|_| !is_figure).and_then(|table| {
                        table.focus.map(|(row, column)| &table.rows[row][column])
                    });
                let is_seen = |cell: &cluster_tutor::trace::Cell| {
                    let opening = |narrow| {
                        cell.marked(narrow)
                            .chars()
                            .take(if cell.mark == Mark::Best { 16 } else { 12 })
                            .collect::<String>()
                    };
                    screen.lines().any(|line| {
                        line.contains('►')
                            && [false, true].iter().any(|narrow| shows(line, &opening(*narrow)))
                    })
                };
                let is_whole = shows(&screen, &scene.sentence) && active.is_none_or(is_seen);
                assert!(
                    is_whole || !problem.compare.is_empty(),
                    "{}, step {step}:\n{screen}",
                    problem.id
                );
                assert!(!screen.contains("more (f"), "{}, step {step}:\n{screen}", problem.id);
            }
        }
        let forward = (0..99_999).position(|_| shows(&driver.press("PgDn"), "That is the end"));
        assert!(forward.is_some() && !shows(&driver.press("PgUp"), "That is the end"));
        assert!(driver.app.context.store.log().unwrap().is_empty());
    }
}

#[test]
fn a_presentation_keeps_its_place_through_escape_and_edits() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lesson.toml");
    let write = |points: &str| {
        std::fs::write(&path, format!("method = 'kmeans'\ncenters = [3, 10]\npoints = {points}"))
            .unwrap()
    };
    write("[2, 3, 10]");
    let mut driver = Driver::new(Start::Present(load_file(&path).unwrap()));
    let place = driver.press("PgDn PgDn");
    assert_eq!(driver.press("Esc Esc F5 F5"), place);
    assert_eq!(driver.press("b").trim(), "");
    assert_eq!(driver.press("PgDn"), place);
    write("[2, 44, 10]");
    expect(driver.wait(1), "44 is nearest to μ₂");
    write("[2, 44,, 10]");
    expect(driver.wait(1), "44 is nearest to μ₂");
    expect(driver.screen(), "last good version");
    expect(driver.press("p PgDn"), "Work out the number of the cluster that 10 joins.");
}

#[test]
fn ascii_and_no_color_use_nothing_else() {
    let mut driver = Driver::with(
        Start::Step(only("han-kamber")),
        Looks { palette: None, is_plain: true, is_ascii: true },
    );
    assert!(driver.press("T → → →").is_ascii());
    assert!(
        driver
            .buffer()
            .content
            .iter()
            .all(|cell| [cell.fg, cell.bg] == [ratatui::style::Color::Reset; 2])
    );
}

#[test]
fn random_events_at_any_size_never_panic() {
    let names = KEYS
        .iter()
        .flat_map(|key| key.names.split(' '))
        .filter(|name| !["q", "Ctrl-C", "Ctrl-S"].contains(name))
        .collect_vec();
    let common = ["Enter", "Enter", "→", "PgDn", "Tab", "↓", "1", "2", "3", "7", "a", "P1", "A"];
    let pastes = [
        "1 2 3 9",
        "A(1,2) B(3,4) C(9,9)",
        "0 1\r\n1 0",
        "東京 e\u{301}\t\u{1b}[2J",
        "{P1, P2}",
        "(1, 2)",
        "-1e50",
        "2.5",
    ];
    let problems = course()
        .unwrap()
        .iter()
        .flat_map(|set| &set.problems)
        .filter(|problem| !problem.spec.data.is_empty())
        .collect_vec();
    let sitting = |seed: usize| {
        let dice = &mut Dice::new(seed as u64);
        let method = dice.one_of(&[
            "'kmeans'; k = 3",
            "'agglomerative'; linkage = 'average'",
            "'diana'",
            "'kmedoids'; k = 2",
            "'elbow'; k = 3",
            "'fuzzy'; k = 2; max_iterations = 3",
        ]);
        let large = (seed % 11 == 10).then(|| {
            (*set(&format!("method = {method}; points = {:?}", blobs(210, 1 + seed % 3, 1))))
                .clone()
        });
        let set = large.unwrap_or_else(|| only(&dice.one_of(&problems).id));
        let mut driver = Driver::new(match seed % 8 {
            0 => Start::Home,
            1 => Start::Entry,
            2 => Start::Present(set),
            3 if set.problems[0].spec.method.name != "none" => Start::Worksheet(set),
            4 => Start::Practice(Plan { beyond_syllabus: true, ..Plan::default() }, Some(10)),
            5 => Start::Exam { questions: Some(4), beyond_syllabus: true },
            _ => Start::Step(set),
        });
        for _ in 0..250 {
            let buttons = [
                MouseEventKind::Down(MouseButton::Left),
                MouseEventKind::Drag(MouseButton::Left),
                MouseEventKind::Down(MouseButton::Right),
                MouseEventKind::ScrollDown,
            ];
            let (width, height) = dice.one_of(&[(6, 6), (30, 12), (90, 30), (90, 30), (401, 121)]);
            match dice.below(20) {
                0 | 1 => driver.size = (dice.below(width) as u16, dice.below(height) as u16),
                2 => driver.app.handle(&Event::Paste(dice.one_of(&pastes).into())),
                3 | 4 => drop(driver.mouse(
                    dice.one_of(&buttons),
                    dice.below(driver.size.0 as usize + 1) as u16,
                    dice.below(driver.size.1 as usize + 1) as u16,
                )),
                5 => drop(driver.wait(2)),
                6..=11 => drop(driver.press(dice.one_of(&common))),
                _ => drop(driver.press(dice.one_of(&names))),
            }
            assert!(
                !driver.screen().contains(|letter: char| letter.is_control() && letter != '\n')
            );
        }
    };
    let failed = (0..scaled(40)).filter(|seed| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| sitting(*seed))).is_err()
    });
    assert_eq!(failed.collect_vec(), [0; 0], "these seeds panicked");
}

fn saved_cells(store: &Store) -> Vec<usize> {
    store.worksheets().unwrap().iter().map(|saved| saved.problem.working.len()).collect()
}

#[test]
fn a_worksheet_reopens_as_it_was_left() {
    let mut driver = Driver::new(Start::Step(only("han-kamber")));
    let left = driver.press("w 0 Tab 3.61 Tab 8.06 Tab 1 Tab 5 Tab + Tab");
    assert_eq!(driver.press("Esc w"), left);
    driver.press("2.5 Tab");
    assert_eq!(saved_cells(&driver.app.context.store), [6]);
}

#[test]
fn a_worksheet_is_deleted_only_when_asked() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.sqlite");
    for last in 10..17 {
        let set = set(&format!("method = 'kmeans'; points = [1, 2, {last}]; k = 2"));
        Driver::sharing(&path, Start::Worksheet((*set).clone())).press("0 Ctrl-C");
    }
    let mut driver = Driver::sharing(&path, Start::Entry);
    assert_eq!(saved_cells(&driver.app.context.store), [1; 7]);
    expect(driver.press("8 Enter"), "Keep it");
    driver.press("2");
    assert_eq!(saved_cells(&driver.app.context.store), [1; 6]);
}

#[test]
fn two_copies_keep_each_others_cells() {
    let folder = tempfile::tempdir().unwrap();
    let open = || {
        Driver::sharing(
            &folder.path().join("progress.sqlite"),
            Start::Worksheet(only("han-kamber")),
        )
    };
    let (mut first, mut second) = (open(), open());
    first.press("0 Tab");
    second.press("Tab 3.61 Tab");
    assert_eq!(saved_cells(&first.app.context.store), [2]);
}

/// Saves an answer to the question on screen, whatever its kind, and returns it.
fn answer(driver: &mut Driver) -> &'static str {
    let (keys, answer) =
        if driver.screen().contains("NAT") { ("7 Enter", "7") } else { ("a Enter", "A") };
    driver.press(keys);
    answer
}

fn saved_responses(store: &Store) -> Vec<String> {
    store.last_exam(false).unwrap().unwrap().1.slots[..2]
        .iter()
        .map(|slot| slot.response.clone())
        .collect()
}

#[test]
fn two_copies_keep_each_others_answers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("progress.sqlite");
    let mut first =
        Driver::sharing(&path, Start::Exam { questions: Some(10), beyond_syllabus: false });
    let mut second =
        Driver::sharing(&path, Start::Exam { questions: None, beyond_syllabus: false });
    let first_answer = answer(&mut first);
    second.press("Enter");
    let second_answer = answer(&mut second);
    first.wait(6);
    first.press("→");
    assert_eq!(saved_responses(&first.app.context.store), [first_answer, second_answer]);
    first.press("S 2");
    assert_eq!(first.app.context.store.log().unwrap().len(), 2);
    expect(second.wait(1), "submitted in another window");
    assert_eq!(first.app.context.store.log().unwrap().len(), 2);
}

const FILL_THE_DISK: &str = "CREATE TRIGGER full BEFORE UPDATE ON exam_slots \
    BEGIN SELECT raise(FAIL, 'the disk is full'); END";

fn mock_with_its_database(folder: &Path) -> (Driver, rusqlite::Connection) {
    let path = folder.join("progress.sqlite");
    let driver =
        Driver::sharing(&path, Start::Exam { questions: Some(10), beyond_syllabus: false });
    (driver, rusqlite::Connection::open(&path).unwrap())
}

#[test]
fn a_write_that_failed_is_tried_again() {
    let folder = tempfile::tempdir().unwrap();
    let (mut driver, disk) = mock_with_its_database(folder.path());
    disk.execute_batch(FILL_THE_DISK).unwrap();
    let answers = [answer(&mut driver), answer(&mut driver)];
    expect(driver.screen(), "not saving");
    expect(driver.press("Ctrl-C"), "quit again to lose it");
    assert!(!driver.app.has_quit);
    disk.execute_batch("DROP TRIGGER full").unwrap();
    expect(driver.wait(4), "Everything has been saved");
    assert_eq!(saved_responses(&driver.app.context.store), answers);
}

#[test]
fn a_plot_holds_still_from_step_to_step() {
    for (id, width, height) in
        [("han-kamber", 80, 24), ("han-kamber", 120, 36), ("demo-local-optima", 80, 24)]
    {
        let mut driver = Driver::new(Start::Step(only(id)));
        driver.size = (width, height);
        let axes = |screen: String| {
            let is_axis = |letter: char| "┤┬".contains(letter);
            screen.lines().map(|line| line.chars().positions(is_axis).collect_vec()).collect_vec()
        };
        let first = axes(driver.press("→"));
        assert!(first.iter().flatten().count() > 4);
        (0..25).for_each(|step| assert_eq!(axes(driver.press("→")), first, "{id}, step {step}"));
    }
}

#[test]
fn a_small_projector_shows_every_distance_that_decides() {
    let mut driver = Driver::new(Start::Present(only("demo-local-optima")));
    driver.size = (60, 18);
    expect(driver.press("PgDn PgDn PgDn PgDn"), "d(I, μ₃) ≈ 7.81");
}

#[test]
fn a_mock_that_could_not_be_written_resumes_whole_and_each_loss_is_warned_of() {
    let folder = tempfile::tempdir().unwrap();
    let (mut driver, disk) = mock_with_its_database(folder.path());
    for (answered, resume) in [(1, "Esc 4 Enter S"), (2, "Esc Enter S")] {
        disk.execute_batch(FILL_THE_DISK).unwrap();
        answer(&mut driver);
        expect(driver.press("Ctrl-C"), "quit again to lose it");
        expect(driver.press(resume), &format!("{answered} of 10 saved as answered"));
        driver.press("Esc");
        disk.execute_batch("DROP TRIGGER full").unwrap();
        driver.wait(4);
    }
}

#[test]
fn a_worksheet_that_is_gone_on_with_stays_one_worksheet() {
    let mut driver = Driver::new(Start::Worksheet(only("han-kamber")));
    driver.press("0 Tab Esc");
    driver.press("3 2 Ctrl-T w 3.61 Tab Esc Esc");
    assert_eq!(saved_cells(&driver.app.context.store), [2]);
}
