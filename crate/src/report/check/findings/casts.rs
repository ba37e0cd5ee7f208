//! What Spark's casts do to a join of text with a typed column.

use std::rc::Rc;

use super::FindingKind::Casts;
use super::{Finding, Severity};
use crate::report::check::evidence::{Evidence, RowSet};
use crate::report::check::phrases::{agreeing, cell};
use crate::table::Table;
use crate::table::column::ColumnType;
use crate::table::keys::KeyIds;
use crate::values::casts::CommonType;
use crate::words::row_number;
use crate::work::Slices;

/// One side's key column of text, which meets a column of another type.
pub struct CastColumn<'a> {
    table: &'a Rc<Table>,
    keys: &'a Rc<KeyIds>,
    column: usize,
    to: CommonType,
    /// By key: whether Spark can't cast it.
    fails: Vec<bool>,
    failing_rows: usize,
}

impl<'a> CastColumn<'a> {
    pub async fn of(table: &'a Rc<Table>, keys: &'a Rc<KeyIds>, column: usize, to: Option<CommonType>) -> Option<Self> {
        let field = table.scoped_field(column);
        let to = to.filter(|&to| to != CommonType::String && field.kind == ColumnType::Text)?;
        let (mut fails, mut failing_rows) = (vec![false; keys.count()], 0);
        let visit = |key: usize| {
            fails[key] = field.cells.text(keys.first_rows[key] as usize).is_some_and(|text| !to.accepts(&text));
            failing_rows += usize::from(fails[key]) * keys.sizes[key] as usize;
        };
        Slices::new("Casting keys", keys.count()).for_each(visit).await;
        Some(Self { table, keys, column, to, fails, failing_rows })
    }

    fn name(&self) -> &str {
        &self.table.fields[self.column].name
    }

    fn rows(&self, evidence: &mut Evidence, holds: impl Fn(usize) -> bool + 'static) -> RowSet {
        evidence.keys_in(self.table, self.keys, holds)
    }

    /// The rows that can't be cast, if there are any. `effect` says what becomes of them.
    pub fn failures(&self, severity: Severity, effect: &str, evidence: &mut Evidence) -> Option<Finding> {
        let row = self.keys.first_rows[self.fails.iter().position(|&fails| fails)?] as usize;
        let (name, to, fails) = (self.name(), self.to.name(), self.fails.clone());
        let title = format!("{} {name} that can't be cast to {to}", agreeing(self.failing_rows, "row", "has", "have"));
        let text = format!(
            "The first is row {}, with {}. The column is text, and the other table's is typed. {effect}",
            row_number(row),
            cell(self.table, self.column, row),
        );
        let rows = self.rows(evidence, move |key| fails[key]);
        Some(Finding::new(Casts, severity, self.failing_rows, rows).saying(title, text))
    }

    /// `rounds` says that the other column has more digits than the cast keeps.
    pub fn remark(&self, rounds: bool, evidence: &mut Evidence) -> Finding {
        let (severity, effect) = match self.to {
            _ if rounds => (
                Severity::Warning,
                "A double holds about 15 digits, so longer ids that differ can match. Cast the text to a decimal first.",
            ),
            CommonType::Date => (Severity::Note, "A time of day is cut off."),
            CommonType::Bigint | CommonType::Double => (Severity::Note, "Leading zeros and outer spaces don't count."),
            _ => (Severity::Note, "Two spellings of one value are one key."),
        };
        let title = format!("Spark casts the text in {} to {}", self.name(), self.to.name());
        let text = format!("The other table's column is typed, so the join compares values. {effect}");
        Finding::new(Casts, severity, self.table.rows, self.rows(evidence, |_| true)).saying(title, text)
    }
}
