//! The real program: in a pseudo-terminal, and without one.

use std::path::Path;
use std::process::{Command, Output, Stdio};

pub const BINARY: &str = env!("CARGO_BIN_EXE_cluster-tutor");

pub fn run(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(BINARY)
        .args(arguments)
        .current_dir(folder)
        .env("CLUSTER_TUTOR_HOME", folder)
        .stdin(Stdio::null())
        .output()
        .unwrap()
}

#[test]
fn only_the_same_kind_of_output_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let export = |format: &'static str| vec!["export", "two-groups", "--to", format, "--out"];
    let commands =
        [export("html"), export("markdown"), export("moodle"), vec!["progress", "--export"]];
    let status = |command: &[&str], rest: &[&str]| {
        run(folder.path(), &[command, rest].concat()).status.code()
    };
    let mine = folder.path().join("mine");
    for (index, command) in commands.iter().enumerate() {
        std::fs::write(&mine, "# My notes").unwrap();
        assert_eq!(status(command, &["mine"]), Some(2));
        assert_eq!(std::fs::read_to_string(&mine).unwrap(), "# My notes");
        assert_eq!(status(command, &["mine", "--force"]), Some(0));
        assert_eq!(status(command, &["mine"]), Some(0));
        assert_eq!(status(&commands[(index + 1) % commands.len()], &["mine"]), Some(2));
    }
    assert_eq!(status(&commands[0], &["progress.sqlite", "--force"]), Some(2));
}

#[test]
fn exit_statuses_and_streams() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("work.txt"),
        "\u{feff}# page 3\r\ncenter(2) = 11\r\n\r\nsse() = x\r\n",
    )
    .unwrap();
    let cases: [(&[&str], i32, &str); 9] = [
        (
            &[
                "ask",
                "--points",
                "1 2 6 7 15",
                "--method",
                "k-means",
                "--centres",
                "2.5 10",
                "center(2)",
                "--json",
            ],
            0,
            "\"alternatives\": [\n      11",
        ),
        (&["check", "two-groups", "center(2) = 11"], 0, "1 right"),
        (&["check", "two-groups", "center(2) = 12"], 1, "First slip"),
        (&["check", "two-groups", "--work", "work.txt"], 2, "work.txt:4:1"),
        (&["solve", "two-grups"], 2, "did you mean `two-groups`"),
        (&["step", "two-groups"], 2, "needs a terminal"),
        (&["progress", "--reset"], 2, "--yes"),
        (&["completions", "powershell"], 0, "linkage"),
        (&["man"], 0, ".TH cluster-tutor"),
    ];
    for (arguments, status, words) in cases {
        let output = run(folder.path(), arguments);
        let stream =
            String::from_utf8(if status == 2 { output.stderr } else { output.stdout }).unwrap();
        assert!(
            output.status.code() == Some(status) && stream.contains(words),
            "{arguments:?}: {stream}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = Command::new(BINARY)
        .args(["generate", "--count", "500"])
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    let output =
        run(Path::new("."), &["export", "two-groups", "--to", "html", "--out", "/dev/full"]);
    assert!(
        output.status.code() == Some(2)
            && String::from_utf8_lossy(&output.stderr).contains("No space")
    );
}

#[cfg(unix)]
mod in_a_terminal {
    use super::*;
    use cluster_tutor::terminal::store::Store;
    use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
    use std::io::{Read, Write};
    use std::sync::mpsc::{Receiver, channel};
    use std::time::{Duration, Instant};

    struct Terminal {
        child: Box<dyn Child + Send + Sync>,
        master: Box<dyn MasterPty>,
        keyboard: Box<dyn Write + Send>,
        output: Receiver<Vec<u8>>,
        parser: vt100::Parser,
        modes_before: String,
    }

    impl Terminal {
        fn launch(home: &Path, arguments: &[&str]) -> Self {
            let pair = native_pty_system().openpty(PtySize::default()).unwrap();
            let modes_before = format!("{:?}", pair.master.get_termios());
            let mut command = CommandBuilder::new(BINARY);
            command.args(arguments);
            command.env("CLUSTER_TUTOR_HOME", home);
            let (child, mut reader) = (
                pair.slave.spawn_command(command).unwrap(),
                pair.master.try_clone_reader().unwrap(),
            );
            let (sender, output) = channel();
            std::thread::spawn(move || {
                let mut bytes = [0; 4096];
                while reader
                    .read(&mut bytes)
                    .is_ok_and(|count| count > 0 && sender.send(bytes[..count].to_vec()).is_ok())
                {
                }
            });
            let (keyboard, parser) = (
                pair.master.take_writer().unwrap(),
                vt100::Parser::new(24.try_into().unwrap(), 80.try_into().unwrap(), 0),
            );
            Self { child, master: pair.master, keyboard, output, parser, modes_before }
        }

        /// Types, and waits until the screen shows the words.
        fn expect(&mut self, keys: &str, words: &str) {
            self.keyboard.write_all(keys.as_bytes()).unwrap();
            let deadline = Instant::now() + Duration::from_secs(30);
            while !self.parser.screen().contents().contains(words) {
                let bytes =
                    self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()));
                self.parser.process(&bytes.unwrap_or_else(|_| {
                    panic!("no `{words}` in\n{}", self.parser.screen().contents())
                }));
            }
        }

        fn signal(&mut self, name: &str) -> u32 {
            let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
            self.child.wait().unwrap().exit_code()
        }

        fn assert_restored(mut self) {
            self.output.iter().for_each(|bytes| self.parser.process(&bytes));
            let screen = self.parser.screen();
            assert!(
                !screen.alternate_screen() && !screen.hide_cursor() && !screen.bracketed_paste()
            );
            assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
            assert_eq!(format!("{:?}", self.master.get_termios()), self.modes_before);
        }
    }

    fn stored(home: &Path) -> Store {
        Store::open(&home.join("progress.sqlite")).unwrap()
    }

    const QUESTIONS: &str = r#"
        method = "kmeans"
        points = [2, 4, 10]
        centers = [3, 9]
        question = [
          { type = "mcq", text = "First?", answer = "center(1)", options = [2, 3] },
          { type = "msq", text = "Second?", options = [{ text = "x", claim = "sse() == 2" }, { text = "y", claim = "true" }] },
          { type = "nat", text = "Third?", answer = "center(2)", marks = 2 },
        ]"#;

    #[test]
    fn stepping_and_one_question_of_each_type() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("mine.toml");
        std::fs::write(&file, QUESTIONS).unwrap();
        let mut terminal = Terminal::launch(home.path(), &[file.to_str().unwrap()]);
        terminal.expect("", "Check my working");
        terminal.expect("\r\r\x1b[C\x1b[6~", "4 is nearest to μ₁");
        terminal.expect("zb\r", "Right, +1");
        terminal.expect("\rab\r\r10\r", "Right, +2");
        terminal.expect("\r", "Score 4 of 4");
        terminal.expect("q", "");
        assert!(terminal.child.wait().unwrap().success());
        terminal.assert_restored();
    }

    #[test]
    fn a_signal_gives_the_terminal_back() {
        for (name, status) in [("TERM", 143), ("HUP", 129)] {
            let home = tempfile::tempdir().unwrap();
            let mut terminal = Terminal::launch(home.path(), &["step", "two-groups"]);
            terminal.expect("", "Esc back");
            assert_eq!(terminal.signal(name), status);
            terminal.assert_restored();
        }
    }

    #[test]
    fn practice_that_is_killed_keeps_every_answer() {
        let home = tempfile::tempdir().unwrap();
        let mut terminal = Terminal::launch(home.path(), &["practice", "--skill", "linkage-tree"]);
        for _ in 0..3 {
            terminal.expect("", "Enter answer");
            terminal.expect("c\r", "Enter next");
            terminal.expect("\r", "");
        }
        terminal.signal("KILL");
        assert_eq!(
            stored(home.path())
                .log()
                .unwrap()
                .iter()
                .map(|row| row[6].as_str())
                .collect::<Vec<_>>(),
            ["C"; 3]
        );
    }

    #[test]
    fn an_exam_that_is_killed_resumes_with_every_answer() {
        let home = tempfile::tempdir().unwrap();
        let mut terminal = Terminal::launch(home.path(), &["exam", "--questions", "10"]);
        terminal.expect("", "Question 1 of 10");
        // Each is an option on a question with options, and leaves a digit in a NAT.
        terminal.expect("b\x7f2\rb\x7f2mb\x7f2\r", "Question 4 of 10");
        terminal.signal("KILL");
        let (_, exam) = stored(home.path()).last_exam(false).unwrap().unwrap();
        assert!(
            exam.slots[..3].iter().all(|slot| ["B", "2"].contains(&slot.response.as_str()))
                && exam.slots[1].is_marked
        );
        let mut terminal = Terminal::launch(home.path(), &["exam"]);
        terminal.expect("", "Question 4 of 10");
        terminal.expect("S2", "7 not answered");
        terminal.signal("KILL");
        assert_eq!(stored(home.path()).log().unwrap().len(), 3);
    }

    #[test]
    fn with_no_writable_folder_it_runs_and_says_so() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut terminal = Terminal::launch(&file.path().join("folder"), &[]);
        terminal.expect("", "not being saved");
        terminal.expect("11a\r", "Enter next");
        terminal.signal("KILL");
    }
}
