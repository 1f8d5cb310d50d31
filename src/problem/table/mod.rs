//! CSV, TSV and xlsx tables as people save them, and typed ones.

mod columns;
mod layout;
mod matrix;
mod sheet;

pub use columns::{Column, Role};
pub(super) use matrix::{read_matrix, recognized};
pub(super) use sheet::Sheet;

use super::{File, Problem};
use crate::data::{Data, Value};
use crate::fault::{Blame, Result};
use crate::method::Spec;
use crate::words::{folded, printable};
use std::path::Path;
use std::sync::Arc;

/// What a table holds, and how it was read.
#[derive(Clone, Debug)]
pub struct Tabulated {
    pub data: Arc<Data>,
    pub columns: Vec<Column>,
    /// Each point's class, where a column gives it.
    pub classes: Option<Value>,
    pub notes: Vec<String>,
}

pub fn is_table(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["csv", "tsv", "tab", "txt", "data", "dat"].contains(&extension.as_str()) || is_workbook(path)
}

fn is_workbook(path: &Path) -> bool {
    ["xlsx", "xlsm", "xls", "ods"]
        .iter()
        .any(|own| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(own)))
}

pub(super) fn read_typed_points(sheet: &Sheet, wants_records: bool) -> Result<Data> {
    columns::read_points(sheet, &[], wants_records).map(|table| Arc::unwrap_or_clone(table.data))
}

impl Tabulated {
    /// `columns` picks by heading or by position from 1. With `wants_records`, columns of words count too.
    pub fn read(file: File, columns: &[String], wants_records: bool) -> Result<Self> {
        let name = file.name.clone();
        let sheet = if is_workbook(name.as_ref()) {
            Sheet::of_workbook(&file)?
        } else {
            Sheet::of_csv(file.into_text())
        };
        let table = match matrix::recognized(&sheet).filter(|_| columns.is_empty()) {
            Some(key) => read_matrix(&sheet, key, None).map(|matrix| {
                let note = format!(
                    "Read as a matrix of {key}, since it has that shape. To read its rows as points, choose the columns."
                );
                Self { notes: vec![note], ..Self::of(matrix) }
            }),
            None => columns::read_points(&sheet, columns, wants_records),
        };
        table.map_err(|fault| fault.unplaced().within(&name, ""))
    }

    pub(super) fn of(data: Data) -> Self {
        Self { data: Arc::new(data), columns: vec![], classes: None, notes: vec![] }
    }

    /// Whether a setting makes sense only if columns of words are kept.
    pub fn wants_records(setting: &str, word: &str) -> bool {
        matches!((setting, folded(word).as_str()), ("metric", "gower") | ("encoding", "onehot"))
    }

    pub fn relabelled(self, labels: Option<Vec<String>>) -> Result<Self> {
        let Some(labels) = labels else { return Ok(self) };
        Ok(Self {
            data: Arc::new(Arc::unwrap_or_clone(self.data).labelled(labels).on("labels")?),
            ..self
        })
    }

    /// Gives the class column to a method that takes classes.
    pub fn supply_classes(&self, spec: &mut Spec) -> Result<()> {
        let wanted = spec.method.takes("classes") && !spec.settings.names("classes");
        self.classes
            .iter()
            .filter(|_| wanted)
            .try_for_each(|classes| spec.set("classes", classes.clone()))
    }

    pub fn problem(&self, path: &Path) -> Problem {
        let name = printable(&path.file_stem().unwrap_or_default().to_string_lossy());
        Problem {
            notes: self.notes.clone(),
            ..Problem::new(&name, &name, Spec::new(self.data.clone()))
        }
    }
}
