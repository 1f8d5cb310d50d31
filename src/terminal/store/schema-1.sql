-- Times are seconds since 1970. A generated problem has an empty set id.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    set_id TEXT NOT NULL,
    problem_id TEXT NOT NULL,
    question_id TEXT NOT NULL,
    skill TEXT NOT NULL,
    mode TEXT NOT NULL,
    response TEXT NOT NULL,
    is_right INTEGER NOT NULL,
    thirds_of_marks INTEGER NOT NULL,
    seconds INTEGER NOT NULL
);
CREATE INDEX answers_by_time ON answers (at, is_right);

CREATE TABLE mistakes (answer INTEGER PRIMARY KEY, at INTEGER NOT NULL, skill TEXT NOT NULL, rule TEXT NOT NULL);
CREATE INDEX mistakes_by_time ON mistakes (at);

-- The last answer to each written question, and to each generated one that is still missed, with its problem file.
CREATE TABLE latest (
    set_id TEXT NOT NULL,
    problem_id TEXT NOT NULL,
    question_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    is_right INTEGER NOT NULL,
    problem TEXT,
    PRIMARY KEY (set_id, problem_id, question_id)
);

CREATE TABLE skills (
    skill TEXT PRIMARY KEY,
    stability REAL NOT NULL,
    difficulty REAL NOT NULL,
    reviewed INTEGER NOT NULL,
    due INTEGER NOT NULL,
    asked INTEGER NOT NULL,
    right_count INTEGER NOT NULL,
    streak INTEGER NOT NULL
);

-- `paper` is a problem set, so that an exam outlives any change to the course or the generator.
CREATE TABLE exams (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    paper TEXT NOT NULL,
    position INTEGER NOT NULL DEFAULT 0,
    finished INTEGER,
    thirds_scored INTEGER,
    thirds_possible INTEGER
);
CREATE TABLE exam_slots (
    exam INTEGER NOT NULL,
    position INTEGER NOT NULL,
    is_marked INTEGER NOT NULL,
    response TEXT NOT NULL,
    seconds INTEGER NOT NULL,
    PRIMARY KEY (exam, position)
);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `problem` is the data and settings alone; `file` has the working too.
CREATE TABLE worksheets (id INTEGER PRIMARY KEY AUTOINCREMENT, problem TEXT NOT NULL UNIQUE, file TEXT NOT NULL);
