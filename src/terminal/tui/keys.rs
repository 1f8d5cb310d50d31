//! Every key, declared once. Dispatch, the footer, the help and the docs all read this table.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub struct Key {
    pub command: Command,
    /// Key names between spaces. The footer shows the first.
    pub names: &'static str,
    /// For the footer. Empty for a key that only the help lists.
    pub short: &'static str,
    pub help: &'static str,
    pub group: &'static str,
}

macro_rules! keys {
    ($($group:literal { $($command:ident $names:literal $short:literal $help:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Command { $($($command),*),* }

        pub const KEYS: &[Key] =
            &[$($(Key { command: Command::$command, names: $names, short: $short, help: $help, group: $group }),*),*];
    };
}

keys! {
    "Everywhere" {
        Help "? F1" "keys" "List this screen's keys";
        Back "Esc" "back" "Go back";
        Quit "q Ctrl-C" "" "Quit (while typing, only Ctrl-C)";
        Calculator "=" "calculator" "Open the calculator";
        Colors "T F2" "" "Change the colors: the terminal's, light or dark";
        Resume "F5" "" "Present, or return to the presentation";
    }
    "Lists and pages" {
        Up "↑" "" "Move or scroll up";
        Down "↓" "" "Move or scroll down";
        Left "←" "" "Move left";
        Right "→" "" "Move right";
        PageUp "PgUp" "" "Up a page";
        PageDown "PgDn" "" "Down a page";
        First "Home" "" "Go to the start";
        Last "End" "" "Go to the end";
        Accept "Enter" "open" "Open or accept";
        Toggle "Space" "tick" "Tick or untick";
        Search "/" "search" "Search the problems";
        Lesson "l" "lesson" "Read the unit's lesson";
        Quiz "z" "quiz" "Answer the questions";
        Worksheet "w" "worksheet" "Check your own working on this problem";
        Present "P" "present" "Present on a projector";
        Complete "Tab" "complete" "Complete the name";
    }
    "Stepping and presenting" {
        Next "→ PgDn Space" "next" "Step forward";
        Previous "← PgUp" "" "Step back";
        NextRound "]" "round" "Go to the next iteration or merge";
        PreviousRound "[" "" "Go to the start of this iteration or merge, or the one before";
        GoTo "g" "go to" "Go to a step or question by its number";
        Autoplay "a" "" "Play or pause";
        OtherTie "t" "other tie" "Take the other choice at this tie";
        Cut "c" "cut" "Cut the dendrogram; ↑ and ↓ move the line";
        Predict "p" "predict" "Hide each result until it is predicted";
        Reveal "Tab" "show me" "Show the result";
        Zoom "f" "" "Show only the figure, only the table, only the text, or all";
        OtherFigure "o" "other figure" "Switch between the cut dendrogram and its points";
        AxisAcross "x" "axes" "Plot another column across";
        AxisUp "y" "" "Plot another column upward";
        ScrollLeft "<" "" "Scroll the table left";
        ScrollRight ">" "" "Scroll the table right";
        Compare "v" "compare" "Compare with another run, or stop comparing";
        Difference "d" "difference" "Go to the first step where the runs differ";
        WhatIf "i" "what if" "Start or stop changing the problem";
        Pace "s" "pace" "Change the pace: lesson, step, phase or iteration";
        Blank "b ." "" "Blank the screen";
        Edit "e Ctrl-E" "edit" "Edit the method, data and settings";
        Save "Ctrl-S" "save" "Save as a problem file";
    }
    "What if" {
        NextField "Tab" "next" "Go to the next point, center, field or cell";
        PreviousField "Shift-Tab" "" "Go to the one before";
        AddPoint "n" "new point" "Add a point beside this one (or click the right button)";
        AddCenter "N" "" "Add a center here";
        Remove "Del Backspace" "remove" "Remove this point or center";
        MoreClusters "+" "K" "Raise K";
        FewerClusters "-" "" "Lower K";
        Metric "m" "metric" "Take the next metric";
        Variant "l" "linkage" "Take the next linkage, or variant of the method";
        Undo "u Ctrl-Z" "undo" "Undo the last change";
    }
    "Questions" {
        Hint "h" "hint" "Show a hint";
        Skip "Tab" "skip" "Skip this question";
        Working "t" "working" "Open the trace at the step that decides it, or the option's evidence";
        Review "m" "review" "Mark for Review & Next";
        Clear "x Del" "clear" "Clear Response";
        Submit "S" "submit" "Submit the paper";
    }
    "Checking your working" {
        Mark "Ctrl-K" "mark" "Mark the working and go to the first slip";
        Unknown "Ctrl-N" "no value" "Say that you have no value for the cell asked";
        Report "Ctrl-R" "report" "Read every verdict in full";
        Trace "Ctrl-T" "steps" "Step through the problem";
        AddRound "+" "iteration" "Add an iteration";
        DropRound "Ctrl-X" "" "Take the last iteration away";
        Amend "Ctrl-A" "" "Amend this cell rather than retype it";
    }
}

impl Command {
    pub fn key(self) -> &'static Key {
        &KEYS[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.key().names.split(' ').next().unwrap_or_default()
    }

    pub fn answers_to(self, name: &str) -> bool {
        self.key().names.split(' ').any(|own| own == name)
    }
}

/// A key's name as the table has it.
pub fn name_of(key: KeyEvent) -> String {
    // AltGr, which types characters on many keyboards, arrives as Ctrl and Alt together.
    let is_control =
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    let name = match key.code {
        KeyCode::Char(letter) if is_control => {
            return format!("Ctrl-{}", letter.to_ascii_uppercase());
        }
        KeyCode::Char(' ') => "Space",
        KeyCode::Char(letter) => return letter.into(),
        KeyCode::F(number) => return format!("F{number}"),
        KeyCode::Up => "↑",
        KeyCode::Down => "↓",
        KeyCode::Left => "←",
        KeyCode::Right => "→",
        KeyCode::PageUp => "PgUp",
        KeyCode::PageDown => "PgDn",
        KeyCode::Home => "Home",
        KeyCode::End => "End",
        KeyCode::Enter => "Enter",
        KeyCode::Esc => "Esc",
        KeyCode::Tab => "Tab",
        KeyCode::BackTab => "Shift-Tab",
        KeyCode::Delete => "Del",
        KeyCode::Backspace => "Backspace",
        _ => "",
    };
    name.into()
}
