//! Ids that can't do their job: rounded by a spreadsheet, or missing from a file.

use std::rc::Rc;

use super::FindingKind::{LackedKeyColumns, RoundedIds};
use super::{Case, Finding, RecipeChange, Severity};
use crate::report::check::advice::is_rounded;
use crate::report::check::advice::roles::{Role, names_an_id};
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, cell, names};
use crate::report::check::{best, ids_among, is_in_spans, sql};
use crate::table::block::with_texts;
use crate::table::column::ColumnType;
use crate::table::name::Name;
use crate::words::{counted, row_number};
use crate::work::Slices;

/// Columns that are searched for rounded ids.
const SEARCHED_COLUMNS: usize = 8;
const NAMED_FILES: usize = 3;

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Vec<Finding> {
    let found = [lacked(case, evidence), rounded(case, evidence).await];
    found.into_iter().flatten().collect()
}

fn lacked(case: &Case, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table) = (&case.run.job, case.table);
    let (mut files, mut spans, mut start) = (Vec::new(), Vec::new(), 0);
    for file in &table.reports {
        let is_lacked = |&column: &usize| file.lacked_columns.contains(&table.fields[column].name);
        let columns = Vec::from_iter(job.key_spec.columns.iter().copied().filter(is_lacked));
        if !columns.is_empty() && (start..start + file.rows).any(|row| table.is_in_scope(row)) {
            files.push((&file.name, columns));
            spans.push(start..start + file.rows);
        }
        start += file.rows;
    }
    if files.is_empty() {
        return None;
    }
    let (severity, lacked, cost) = match case.has_named_key() {
        false => (Severity::Warning, "another file's columns", "they are no copies of rows that have a value there"),
        true => (
            Severity::Problem,
            "a key column",
            "they can't match the other files' rows, and may be taken for one another",
        ),
    };
    let n = spans.iter().cloned().flatten().filter(|&row| table.is_in_scope(row)).count();
    let origin = if files.len() == 1 { "a file that lacks" } else { "files that lack" };
    let title = format!("{} from {origin} {lacked}", agreeing(n, "row", "comes", "come"));
    let lacks =
        files.iter().take(NAMED_FILES).map(|(file, columns)| format!("{file} lacks {}. ", names(table, columns)));
    let mut text = String::from_iter(lacks);
    if files.len() > NAMED_FILES {
        text += &format!("{} columns too. ", agreeing(files.len() - NAMED_FILES, "more file", "lacks", "lack"));
    }
    text += &format!(
        "Rows are null in a column that their file lacks, so {cost}. If a file has the column under another name, \
         rename it there and open the files again."
    );
    let scoped = job.table.clone();
    let rows = evidence.rows(move |row| scoped.is_in_scope(row) && is_in_spans(&spans, row));
    let fix = RecipeChange::default().keeping_null_keys().labelled("Keep every row that has no key");
    let finding = Finding::new(LackedKeyColumns, severity, n, rows).saying(title, text);
    Some(finding.fixed_by(case.has_named_key().then_some(fix)))
}

async fn rounded(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let (job, table) = (&case.run.job, case.table);
    let is_named_key = |column: &usize| case.has_named_key() && job.key_spec.columns.contains(column);
    let is_id = |column: &usize| {
        let field = &table.fields[*column];
        let is_first = *column == 0 && case.guess.role(0) != Role::Measure;
        field.kind == ColumnType::Text && (is_named_key(column) || is_first || names_an_id(&Name::new(&field.name)))
    };
    for column in best(case.guess.leaves(table).into_iter().filter(is_id), SEARCHED_COLUMNS, is_named_key) {
        let (cells, mut rows) = (table.scoped_field(column).cells, Vec::new());
        let visit = |block: &[u32]| {
            let is_hit = |(_, text): &(&u32, &Option<&str>)| text.is_some_and(is_rounded);
            with_texts(&*cells, block, |texts| rows.extend(block.iter().zip(texts).filter(is_hit).map(|(row, _)| row)));
        };
        Slices::new("Looking for rounded ids", table.rows).for_each_block(visit).await;
        let Some(&first) = rows.first() else { continue };
        let (n, rows) = (rows.len(), Rc::new(rows));
        let spellings = ids_among(table, &[column], &rows).await.count();
        let is_lossy = is_named_key(&column) && spellings < n;
        let text = format!(
            "Row {} has {} {}. A spreadsheet saves a long number that way, and its last digits are lost.{} Export the \
             file again with this column as text.",
            row_number(first as usize),
            case.name(column),
            cell(table, column, first as usize),
            match spellings < n {
                true => format!(
                    " These rows have only {} left, so different ids may look the same.",
                    counted(spellings, "value")
                ),
                false => " These ids no longer match the real ones.".into(),
            },
        );
        let title = format!("{} rounded in {}", agreeing(n, "id", "was", "were"), case.name(column));
        let severity = if is_lossy { Severity::Problem } else { Severity::Warning };
        let rows = evidence.rows(move |row| rows.binary_search(&(row as u32)).is_ok());
        let name = sql::column(table, column);
        let whole = format!("CASE WHEN {name} RLIKE '^ *[0-9]([.,][0-9]*)?[Ee][+][0-9]+ *$' THEN NULL ELSE {name} END");
        let fix = case.computing_keys("whole", |it| (it == column).then(|| whole.clone())).keeping_null_keys();
        let fix = is_lossy.then(|| fix.labelled("Keep every row whose id was rounded"));
        return Some(Finding::new(RoundedIds, severity, n, rows).saying(title, text).fixed_by(fix));
    }
    None
}
