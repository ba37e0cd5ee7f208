//! A run's keys, ordering and join, as Spark expressions.

use super::expr::Expr;
use super::source::{Mode, Source};
use super::{refusal, values};
use crate::engine::batch::ranking::{Criterion, Term};
use crate::engine::job::Job;
use crate::engine::run::Run;
use crate::error::Result;
use crate::plan::recipe::NullPlacement;
use crate::table::column::ColumnType;
use crate::table::keys::{KeyMatch, KeySpec};
use crate::table::{Field, Table};
use crate::values::Purpose;
use crate::words::quoted;
use crate::work::Slices;

pub struct Plan<'a> {
    pub run: &'a Run,
    pub keys: Vec<Expr>,
    /// With direction and nulls.
    pub order: Vec<Expr>,
    /// A stream's event-time column, and its value as a timestamp.
    pub event_time: Option<(String, Expr)>,
    /// An anti-join's conditions on the frames `df` and `processed`.
    pub join: Vec<Expr>,
}

impl<'a> Plan<'a> {
    pub async fn new(run: &'a Run) -> Result<Self> {
        let (Job { table, key_spec, .. }, recipe) = (&run.job, &run.recipe);
        let column = |column: usize| Expr::column(&table.fields[column].name);
        check_keys(table, key_spec).await?;
        let key = |&at: &usize| match key_spec.event_time {
            Some((time, _)) if time == at => column(at),
            _ => matched(table, at, column(at), key_spec.matching),
        };

        let mut order = Vec::new();
        for (term, set) in run.job.ranking.terms.iter().zip(recipe.order_by.iter().flatten()) {
            let value = match &term.criterion {
                Criterion::Column(at, _) => {
                    check_comparable(table, *at)?;
                    values::read(table, *at, column(*at), Purpose::Ordering, set.value_options()).await?
                }
                Criterion::Completeness(columns) => {
                    Expr::joined("+", &Vec::from_iter(columns.iter().map(|&at| column(at).is_not_null().cast("int"))))
                }
            };
            order.push(match (term.descending, set.nulls) {
                (true, Some(NullPlacement::First)) => value.suffixed(".desc_nulls_first()", " DESC NULLS FIRST"),
                (true, _) => value.suffixed(".desc()", " DESC"),
                (false, Some(NullPlacement::Last)) => value.suffixed(".asc_nulls_last()", " ASC NULLS LAST"),
                (false, _) => value.suffixed(".asc()", " ASC"),
            });
        }

        let mut event_time = None;
        if let Some(stream) = &recipe.stream
            && let Some(name) = &stream.event_time
        {
            let at = table.find(name)?;
            let time = values::read(table, at, column(at), Purpose::Time, stream.value_options()).await?;
            event_time = Some((table.fields[at].name.clone(), time));
        }
        let keys = key_spec.columns.iter().map(key).collect();
        Ok(Self { run, keys, order, event_time, join: super::join::conditions(&run.job) })
    }

    pub async fn input(&self, mode: Mode) -> Result<Source> {
        let ordered = self.run.job.ranking.terms.iter().filter_map(|term| match term.criterion {
            Criterion::Column(column, _) => Some(column),
            Criterion::Completeness(_) => None,
        });
        Source::of(&self.run.job.table, mode, &Vec::from_iter(ordered)).await
    }

    pub async fn processed(&self, mode: Mode) -> Result<Option<(Source, &'a Table)>> {
        let Some(processed) = &self.run.job.processed else { return Ok(None) };
        Ok(Some((Source::of(&processed.table, mode, &[]).await?, &processed.table)))
    }

    pub fn tables(&self) -> impl Iterator<Item = &'a Table> {
        let job = &self.run.job;
        [&*job.table].into_iter().chain(job.processed.as_ref().map(|processed| &*processed.table))
    }

    /// A comment, if an ordering column can be read in two ways. Both gave this result, but may not on other data.
    pub fn caution(&self, comment_mark: &str) -> String {
        let is_in_doubt = |term: &Term| matches!(&term.criterion, Criterion::Column(_, read) if read.doubt.is_some());
        if !self.run.job.ranking.terms.iter().any(is_in_doubt) {
            return String::new();
        }
        format!(
            "{comment_mark} Check the formats below: the file allows other readings, which keep the same rows today."
        )
    }

    /// Whether the key is the whole row as it is, which Spark has shorter words for.
    pub fn is_whole_row(&self) -> bool {
        let (recipe, table) = (&self.run.recipe, &self.run.job.table);
        // Those words would take in a column that we added.
        recipe.keys.is_empty()
            && self.keys.len() == table.fields.len()
            && self.keys.iter().all(|key| key.column.is_some())
    }

    /// A name for a column of the job's own.
    pub fn spare(&self, name: &str) -> String {
        crate::table::unused_name(&self.run.job.table, name)
    }
}

pub fn matched(table: &Table, column: usize, cell: Expr, matching: KeyMatch) -> Expr {
    let steps = [(matching.trim, "trim"), (matching.ignore_case, "lower")].into_iter();
    let is_text = table.fields[column].kind == ColumnType::Text;
    steps.filter(|(on, _)| *on && is_text).fold(cell, |cell, (_, function)| cell.through(function, &[]))
}

fn check_comparable(table: &Table, column: usize) -> Result<()> {
    let field = &table.fields[column];
    if field.kind != ColumnType::Nested || !field.exact_type.contains("Map(") {
        return Ok(());
    }
    Err(refusal(format!(
        "Spark can't compare the maps in {}. Leave the column out, or convert it with to_json first.",
        quoted(&field.name)
    )))
}

/// Refuses a key that Spark would compare otherwise than we do.
pub async fn check_keys(table: &Table, spec: &KeySpec) -> Result<()> {
    spec.columns.iter().try_for_each(|&column| check_comparable(table, column))?;
    let is_json = table.is_from_json();
    if !is_json || spec.matching != KeyMatch::default() {
        return Ok(());
    }
    let (keys, mut respelled) = (table.key_ids(spec).await?, None);
    let compare = |row| {
        let first = keys.first_rows[keys.of_row(row)] as usize;
        let mut fields = spec.columns.iter().map(|&column| &table.fields[column]);
        let is_respelled = |field: &&Field| {
            field.cells.text(row) != field.cells.text(first) && field.cells.value(row) == field.cells.value(first)
        };
        respelled = respelled.or_else(|| fields.find(is_respelled));
    };
    Slices::new("Comparing keys", table.rows).costing(spec.columns.len()).for_each(compare).await;
    respelled.map_or(Ok(()), |field| {
        Err(refusal(format!(
            "Equal values of {} differ in spacing or member order, and Spark would compare their text. Convert the \
             file with `jq -cS .` first.",
            quoted(&field.name)
        )))
    })
}
