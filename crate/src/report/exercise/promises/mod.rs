//! What a problem promises about its tables. A right answer may rely on all of it, so every variant keeps to it.
//!
//! What the exercise doesn't say is taken from the given rows: what holds for them counts as promised, unless it is
//! likely to be an accident.

mod pairs;
mod references;
mod stream;

use super::options::TablePromises;
use super::sample::{Columns, Sample};
use crate::error::{Error, ExerciseError, Result};
pub use pairs::{Agreement, PairRules};
pub use references::References;
pub use stream::{Feed, Timing};

/// By table.
pub fn stated<'a>(data: &'a [(String, TablePromises)], samples: &[Sample]) -> Result<Vec<&'a TablePromises>> {
    let mut stated = vec![&TablePromises::NONE; samples.len()];
    for (name, promises) in data {
        stated[table_named(samples, name)?] = promises;
    }
    Ok(stated)
}

fn table_named(samples: &[Sample], name: &str) -> Result<usize> {
    let table = samples.iter().position(|sample| sample.name.eq_ignore_ascii_case(name));
    table.ok_or_else(|| ExerciseError::UnknownTable(name.into()).into())
}

fn column_named(sample: &Sample, name: &str) -> Result<usize> {
    let unknown = || ExerciseError::UnknownColumn { table: sample.name.clone(), column: name.into() }.into();
    sample.column_named(name).ok_or_else(unknown)
}

fn columns_named(sample: &Sample, names: &[String]) -> Result<Columns> {
    names.iter().try_fold(0, |columns, name| Ok(columns | 1 << column_named(sample, name)?))
}

fn broken(sample: &Sample, promise: &'static str, rows: &[usize]) -> Error {
    ExerciseError::BrokenPromise { table: sample.name.clone(), promise, rows: rows.into() }.into()
}
