//! Expressions that give a key's spellings one form, for what `match` can't do.

use std::borrow::Cow;

use super::{Case, Fix, RecipeChange};
use crate::report::check::sql;
use crate::table::column::ColumnType;
use crate::unicode::nfc;

/// Spark has no function for Unicode forms, so each sequence takes a `replace` of its own.
const MOST_REPLACEMENTS: usize = 24;
const OUTER_SPACES: &str = r"^[\s\p{Z}]+|[\s\p{Z}]+$";

impl Case<'_> {
    /// `rows` has a row of each key that has a lookalike.
    pub(super) fn unicode_fix(&self, rows: &[u32]) -> Option<Fix> {
        let sequences = |column| sequences_to_compose(&self.spellings(column, rows));
        if self.run.job.key_spec.columns.iter().any(|&column| sequences(column).len() > MOST_REPLACEMENTS) {
            return None;
        }
        let change = self.respelling("normalised", |column| {
            let mut sql = self.without_odd_spaces(column, rows);
            for sequence in sequences(column) {
                sql = format!("replace({sql}, {})", sql::strings([&*sequence, &nfc(&sequence)]));
            }
            sql
        });
        change.map(|change| change.labelled("Give these keys one spelling"))
    }

    pub(super) fn leading_zeros_fix(&self, rows: &[u32]) -> Option<Fix> {
        let change = self.respelling("unpadded", |column| {
            let (spellings, mut sql) = (self.spellings(column, rows), sql::column(self.table, column));
            let is_padded =
                |text: &str| text.len() > 1 && text.starts_with('0') && text.bytes().all(|it| it.is_ascii_digit());
            if !spellings.iter().any(|text| is_padded(text.trim())) {
                return sql;
            }
            if spellings.iter().any(|text| text.trim() != text) {
                sql = Some(self.without_odd_spaces(column, rows))
                    .filter(|it| *it != sql)
                    .unwrap_or(format!("trim({sql})"));
            }
            // A cast would fail on the ids that are no numbers, and round the long ones.
            format!("regexp_replace({sql}, '^0+([0-9]+)$', '$1')")
        });
        change.map(|change| change.labelled("Drop leading zeros from the keys"))
    }

    /// None for an anti-join with processed ids, which would keep their old spellings and so stop matching.
    fn respelling(&self, suffix: &str, spell: impl Fn(usize) -> String) -> Option<RecipeChange> {
        let expression = |column| Some(spell(column)).filter(|sql| *sql != sql::column(self.table, column));
        Some(self.computing_keys(suffix, expression)).filter(|it| it.keys.is_some() && self.run.job.processed.is_none())
    }

    fn spellings(&self, column: usize, rows: &[u32]) -> Vec<Cow<'_, str>> {
        let field = &self.table.fields[column];
        let rows = if field.kind == ColumnType::Text { rows } else { &[] };
        rows.iter().filter_map(|&row| field.cells.text(row as usize)).collect()
    }

    /// Spark's `trim` takes only plain spaces.
    fn without_odd_spaces(&self, column: usize, rows: &[u32]) -> String {
        let name = sql::column(self.table, column);
        match self.spellings(column, rows).iter().any(|text| text.trim() != text.trim_matches(' ')) {
            true => format!("regexp_replace({name}, {}, '')", sql::string(OUTER_SPACES)),
            false => name,
        }
    }
}

/// The runs of characters that NFC writes another way, the longest first. It stops once there are too many.
fn sequences_to_compose(texts: &[Cow<str>]) -> Vec<String> {
    let mut sequences = Vec::new();
    for text in texts.iter().filter(|text| !text.is_ascii() && nfc(text) != **text) {
        let mut runs: Vec<String> = Vec::new();
        for next in text.chars().map(String::from) {
            match runs.last_mut() {
                Some(run) if nfc(&format!("{run}{next}")) != nfc(run) + &nfc(&next) => *run += &next,
                _ => runs.push(next),
            }
        }
        for run in runs {
            if nfc(&run) != run && !sequences.contains(&run) {
                sequences.push(run);
            }
        }
        if sequences.len() > MOST_REPLACEMENTS {
            break;
        }
    }
    sequences.sort_by_key(|sequence| std::cmp::Reverse(sequence.len()));
    sequences
}
