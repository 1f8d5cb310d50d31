//! Progress in SQLite. Each answer is one transaction.

mod answers;
mod exams;
mod summary;
mod working;

use crate::fault::{Fault, Result, refuse};
use crate::progress::{Change, Records, SavedSheet, SheetName};
use crate::tutor::{Exam, History, Slot};
use etcetera::BaseStrategy;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use rusqlite::{Connection, OptionalExtension, Transaction, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Entry `i` takes the schema from version `i` to `i + 1`. Never edit one that has been released.
const MIGRATIONS: [&str; 2] = [include_str!("schema-1.sql"), include_str!("schema-2.sql")];
const EXAM_DATE: &str = "exam_date";

pub struct Store {
    connection: Connection,
}

impl From<rusqlite::Error> for Fault {
    fn from(error: rusqlite::Error) -> Self {
        Self::new(error.to_string())
    }
}

/// Where progress is kept: in `CLUSTER_TUTOR_HOME`, or else the platform's data folder.
pub fn default_path() -> Result<PathBuf> {
    let own =
        std::env::var_os("CLUSTER_TUTOR_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    let native = || {
        Some(
            etcetera::base_strategy::choose_native_strategy()
                .ok()?
                .data_dir()
                .join("cluster-tutor"),
        )
    };
    let missing = || Fault::new("there is no data folder").help("set CLUSTER_TUTOR_HOME");
    Ok(own.or_else(native).ok_or_else(missing)?.join("progress.sqlite"))
}

impl Change {
    /// Empty text, or `none`, clears the date.
    pub fn exam_date(text: &str) -> Result<Self> {
        let value = match text.trim() {
            "" | "none" => String::new(),
            text if let Ok(date) = text.parse::<Date>() => date.to_string(),
            text => {
                refuse!("`{text}` is not a date"; "write the year, month and day, like 2027-02-14")
            }
        };
        Ok(Self::Setting { name: EXAM_DATE, value })
    }
}

impl Store {
    /// Leaves a file that it cannot use exactly as it is.
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            path.parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .map_err(|error| Fault::new(error.to_string()))?;
            Self::migrated(Connection::open(path)?)
        };
        open().map_err(|fault| {
            let help = fault
                .help
                .clone()
                .unwrap_or("move it away, or set CLUSTER_TUTOR_HOME to a writable folder".into());
            fault.prefixed(format!("cannot use {}", path.display())).help(help)
        })
    }

    /// For a sitting that cannot be saved.
    pub fn in_memory() -> Result<Self> {
        Self::migrated(Connection::open_in_memory()?)
    }

    fn migrated(connection: Connection) -> Result<Self> {
        connection.busy_timeout(Duration::from_secs(5))?;
        let version = |connection: &Connection| {
            connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))
        };
        let (store, newest) = (Self { connection }, MIGRATIONS.len() as u32);
        if version(&store.connection)? == newest {
            return Ok(store);
        }
        // Another copy may be doing the same, so look again under the lock.
        store.write(|transaction| {
            let found = version(transaction)?;
            if found > newest {
                refuse!("it was saved by a newer version (schema {found})"; "install a newer cluster-tutor");
            }
            if found == 0 && transaction.prepare("SELECT 1 FROM sqlite_schema")?.exists([])? {
                refuse!("it is another program's database");
            }
            MIGRATIONS[found as usize..].iter().try_for_each(|migration| transaction.execute_batch(migration))?;
            Ok(transaction.pragma_update(None, "user_version", newest)?)
        })?;
        Ok(store)
    }

    /// All of them, in one transaction, or none.
    pub fn apply<'a>(&self, changes: impl IntoIterator<Item = &'a Change>) -> Result<()> {
        self.write(|transaction| {
            changes.into_iter().try_for_each(|change| match change {
                Change::Answer(attempt) => answers::record(transaction, attempt),
                Change::Exam { id, change } => exams::change(transaction, *id, change),
                Change::Worksheet { name, change } => working::change(transaction, name, change),
                Change::Setting { name, value } => self.set(name, value),
            })
        })
    }

    fn write<T>(&self, change: impl FnOnce(&Transaction) -> Result<T>) -> Result<T> {
        let transaction =
            Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    fn rows<T, C: FromIterator<T>>(
        &self,
        sql: &str,
        parameters: impl rusqlite::Params,
        read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self
            .connection
            .prepare(sql)?
            .query_map(parameters, read)?
            .collect::<rusqlite::Result<C>>()?)
    }

    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        Ok(self
            .connection
            .query_row("SELECT value FROM settings WHERE name = ?", [name], |row| row.get(0))
            .optional()?)
    }

    fn set(&self, name: &str, value: &str) -> Result<()> {
        self.connection.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [name, value])?;
        Ok(())
    }

    pub fn exam_date(&self) -> Result<Option<Date>> {
        Ok(self.setting(EXAM_DATE)?.and_then(|text| text.parse().ok()))
    }

    /// For a caller that tries again by itself, and must not hang while another copy holds the file.
    pub fn wait_only_briefly(&self) -> Result<()> {
        Ok(self.connection.busy_timeout(Duration::from_millis(300))?)
    }

    fn exam_start(&self) -> Result<Option<i64>> {
        Ok(self
            .exam_date()?
            .and_then(|date| TimeZone::system().to_timestamp(date.into()).ok())
            .map(|day| day.as_second()))
    }

    /// Forgets every answer and exam, but not the settings.
    pub fn reset(&self) -> Result<()> {
        let tables = ["answers", "mistakes", "latest", "skills", "exam_slots", "exams"];
        self.write(|transaction| {
            Ok(transaction
                .execute_batch(&tables.map(|table| format!("DELETE FROM {table};")).concat())?)
        })
    }
}

impl Records for Store {
    fn history(&self, now: i64) -> Result<History> {
        Self::history(self, now)
    }

    fn worksheet(&self, name: &SheetName) -> Result<Option<SavedSheet>> {
        Self::worksheet(self, name)
    }

    fn worksheets(&self) -> Result<Vec<SavedSheet>> {
        Self::worksheets(self)
    }

    fn open_exam(&self) -> Result<Option<(i64, Exam)>> {
        self.last_exam(false)
    }

    fn exam_slots(&self, id: i64, count: usize) -> Result<Vec<Slot>> {
        Self::exam_slots(self, id, count)
    }

    fn is_exam_finished(&self, id: i64) -> Result<bool> {
        Self::is_exam_finished(self, id)
    }

    fn greatest_exam_id(&self) -> i64 {
        Self::greatest_exam_id(self)
    }
}
