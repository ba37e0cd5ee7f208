//! A plan's steps in Spark SQL, over the views `df` and `processed`.

use super::expr::{sql_list, unbracketed};
use super::query::{Query, indented, items};
use super::source::{Inputs, Mode};
use super::template::stacked;
use super::terms::{BARRIER, BARRIER_REASON, Terms};
use super::{Code, join, sql_job};
use crate::error::{CodeError, Result};
use crate::plan::recipe::WindowFunction;
use crate::plan::{SortKey, Step};
use crate::table::keys::KeySpec;

pub async fn snippet(terms: &Terms<'_>) -> Result<Code> {
    sql_job::snippet(&Steps::all(terms, Ranks::Column).await?.text(&[]), &terms.session().await)
}

pub async fn job(terms: &Terms<'_>) -> Result<Code> {
    let query = Steps::all(terms, Ranks::Column).await?.text(&[]);
    sql_job::job("deduplicated", &query, &Inputs::of(terms.run, Mode::Sql).await?)
}

/// How a window's best rows are picked.
#[derive(Clone, Copy, PartialEq)]
pub enum Ranks {
    Column,
    /// Shorter, but Spark 3.5 lacks it.
    Qualify,
}

pub struct Steps<'a> {
    terms: &'a Terms<'a>,
    ranks: Ranks,
    pub query: Query,
    /// What to call the open SELECT, if it becomes a stage.
    stage: &'static str,
    has_computed: bool,
    has_rank: bool,
    /// The SELECT of the rows that wait to join the others again.
    keyless: Option<Query>,
}

impl<'a> Steps<'a> {
    pub fn new(terms: &'a Terms<'a>, ranks: Ranks, from: &str) -> Self {
        let query = Query::on(from);
        Self { terms, ranks, query, stage: "filtered", has_computed: false, has_rank: false, keyless: None }
    }

    /// The whole plan, giving the file's own columns.
    pub async fn all(terms: &'a Terms<'a>, ranks: Ranks) -> Result<Query> {
        let mut steps = Self::new(terms, ranks, "df");
        let mut columns = Vec::from_iter(terms.stored_names().map(|name| terms.columns.sql_name(name)));
        // A script can't hold some names, so their row travels whole.
        let packs = terms.stored_names().any(sql_job::is_unsafe_name);
        if packs {
            let row = terms.spare("_row");
            steps.query.add_column(format!("struct(*) AS {row}"));
            (steps.stage, columns) = ("packed", vec![format!("{row}.*")]);
        }
        for step in &terms.plan.steps {
            steps.add(step).await?;
        }
        steps.rejoin();
        if packs || steps.has_computed || steps.has_rank {
            steps.select(columns);
        }
        Ok(steps.query)
    }

    pub async fn add(&mut self, step: &Step) -> Result<()> {
        let terms = self.terms;
        match step {
            Step::Filter { condition, .. } => {
                let condition = terms.filter(condition).await?.sql;
                self.query.conditions.push(condition);
            }
            Step::Compute { column, expression } => {
                if expression.columns().iter().any(|&column| terms.columns.is_computed(column)) {
                    self.settle();
                }
                let (value, name) = (terms.expression(expression).await?, &terms.plan.table.fields[*column].name);
                self.query.add_column(format!("{} AS {}", value.sql, terms.columns.sql_name(name)));
                (self.stage, self.has_computed) = ("computed", true);
            }
            Step::PassNullKeys { key } => {
                self.barrier(terms.needs_barrier(false, &key.columns));
                self.query.close(self.stage);
                let has_key = terms.has_key(key).await?.sql;
                let mut keyless = Query::on(&self.query.from);
                keyless.conditions.push(format!("NOT ({})", unbracketed(&has_key)));
                self.query.conditions.push(has_key);
                (self.stage, self.keyless) = ("keyed", Some(keyless));
            }
            Step::Watermark { .. } | Step::KeyedState { .. } | Step::AntiJoin { processed: None, .. } => {
                return Err(CodeError::StreamInSql.into());
            }
            Step::AntiJoin { key, processed: Some(processed), null_safe, .. } => {
                self.query.close(self.stage);
                let conditions = join::conditions(terms, key, processed, *null_safe).await?;
                let on = Vec::from_iter(conditions.iter().map(|condition| &*condition.sql)).join("\n  AND ");
                let alias = if self.query.from == "df" { "" } else { " AS df" };
                self.query.from += &format!("{alias}\nLEFT ANTI JOIN processed ON {on}");
                self.stage = "unprocessed";
            }
            Step::DropDuplicates { key, .. } if terms.is_whole_row(&terms.columns.key(key).await?) => {
                self.begin("deduplicated_rows");
                self.query.columns.push("DISTINCT *".into());
            }
            // SQL has no dropDuplicates. With nothing to order by, row_number keeps any one row.
            Step::DropDuplicates { key, .. } => self.rank("row_number", key, &[]).await?,
            // Filling ranks the rows too, since they must be ranked by the values that they came with.
            Step::Rank { .. } if self.has_rank => {}
            Step::Rank { key, order, function: WindowFunction::RowNumber } => {
                self.rank("row_number", key, order).await?
            }
            Step::Rank { key, order, function: WindowFunction::Rank } => self.rank("rank", key, order).await?,
            Step::Fill { key, order } => {
                self.begin("filled");
                let window = self.window(key, order).await?;
                let names = terms.frame_fields().map(|field| terms.columns.sql_name(&field.name));
                self.query.columns =
                    names.map(|name| format!("first({name}) IGNORE NULLS OVER all_rows AS {name}")).collect();
                let frame = "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING";
                self.query.ending = format!("WINDOW all_rows AS (\n  {window}\n  {frame}\n)");
                self.keep_first(&format!("row_number() OVER (\n  {window}\n)"));
            }
            Step::First { key } => {
                self.begin("grouped");
                let row = terms.spare("first_row");
                self.query.columns.push(format!("first(struct(*)) AS {row}"));
                self.query.ending = format!("GROUP BY {}", sql_list(&terms.columns.key(key).await?));
                self.begin("first_rows");
                self.query.columns.push(format!("{row}.*"));
            }
            Step::Delete { condition } => {
                self.rejoin();
                self.barrier(terms.needs_barrier(condition.can_fail(), &condition.columns()));
                self.settle();
                let condition = terms.expression(condition).await?.sql;
                self.query.conditions.push(format!("({condition}) IS NOT TRUE"));
            }
        }
        Ok(())
    }

    /// Ends the steps that deduplicate.
    pub fn rejoin(&mut self) {
        let Some(mut keyless) = self.keyless.take() else { return };
        if self.has_rank {
            keyless.add_column("1".into());
        }
        self.query.ending = stacked(&[&*self.query.ending, "UNION ALL", &keyless.select()], "\n");
        self.begin("rejoined");
    }

    /// Makes these the result's columns.
    pub fn select(&mut self, columns: Vec<String>) {
        if !self.query.columns.is_empty() {
            self.settle();
        }
        self.query.columns = columns;
    }

    pub fn settle(&mut self) {
        self.query.settle(self.stage);
    }

    fn begin(&mut self, stage: &'static str) {
        self.settle();
        self.stage = stage;
    }

    fn barrier(&mut self, is_needed: bool) {
        if is_needed {
            if !self.query.ending.is_empty() {
                self.settle();
            }
            // The filter's condition may have an OR.
            self.query.conditions.iter_mut().for_each(|condition| *condition = format!("({condition})"));
            self.query.conditions.push(format!("{BARRIER} -- {BARRIER_REASON}"));
            self.query.close(self.stage);
        }
    }

    async fn window(&self, key: &KeySpec, order: &[SortKey]) -> Result<String> {
        let key = Vec::from_iter(self.terms.columns.key(key).await?.into_iter().map(|part| part.sql));
        let mut order = Vec::from_iter(self.terms.order(order).await?.iter().map(|term| term.sorted().sql));
        order.extend(order.is_empty().then(|| "NULL".into()));
        let clauses =
            [format!("PARTITION BY{}", items(&key)), self.terms.caution("--"), format!("ORDER BY{}", items(&order))];
        Ok(indented(&stacked(&clauses, "\n")))
    }

    async fn rank(&mut self, function: &str, key: &KeySpec, order: &[SortKey]) -> Result<()> {
        self.begin("ranked");
        let rank = format!("{function}() OVER (\n  {}\n)", self.window(key, order).await?);
        match self.ranks {
            Ranks::Column => self.keep_first(&rank),
            Ranks::Qualify => self.query.ending = format!("QUALIFY {rank} = 1"),
        }
        Ok(())
    }

    fn keep_first(&mut self, rank: &str) {
        let name = self.terms.spare("_rank");
        self.query.add_column(format!("{rank} AS {name}"));
        self.begin("best");
        self.query.conditions.push(format!("{name} = 1"));
        self.has_rank = true;
    }
}
