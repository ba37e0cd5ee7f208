//! What a result leaves the playground as: its rows, its policy, and code that does the same in Spark.

mod arrays;
mod arrow;
mod batch_files;
mod column;
mod csv;
mod json;
mod pace;
mod parquet;
mod parts;
mod policy;
mod sheet;
mod text_buffer;
mod verdicts;
mod widened;
mod xlsx;

use std::rc::Rc;

use serde::Deserialize;
use ts_rs::TS;

use crate::code::read::CodeRun;
use crate::engine::batch::ranking::Criterion;
use crate::engine::run::Run;
use crate::error::{CallError, Result};
use crate::plan::recipe::Recipe;
use csv::Dialect;
use json::Layout;
pub use parts::Export;
use parts::Parts;
use sheet::Sheet;

#[derive(Debug, Clone, Copy, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ExportFormat {
    /// Values exactly as read.
    Csv,
    /// CSV in which no cell runs as a formula.
    SpreadsheetCsv,
    /// An object on each line.
    JsonLines,
    /// The same objects in one array.
    Json,
    Parquet,
    Arrow,
    /// An Excel workbook. With the kept rows, it has the dropped ones and their reasons on a second sheet.
    Xlsx,
    /// The rules and the measured rates, in Markdown.
    Policy,
    Recipe,
    /// A stream's input as a zip, with a CSV file for each micro-batch and the job that replays them.
    BatchFiles,
}

impl ExportFormat {
    fn is_csv(self) -> bool {
        matches!(self, Self::Csv | Self::SpreadsheetCsv)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ExportRows {
    #[default]
    Kept,
    Dropped,
    /// Every row, with columns that give its verdict.
    All,
    /// After an anti-join: the processed ids, then the ones that this run adds.
    Ids,
    /// Every row and nothing more, for a job that can't read the original file.
    Input,
    /// The same for an anti-join's processed table.
    Processed,
}

impl ExportRows {
    fn sheet_name(self) -> &'static str {
        match self {
            Self::Kept => "Kept",
            Self::Dropped => "Dropped",
            Self::All => "All rows",
            Self::Ids => "Ids",
            Self::Input => "Input",
            Self::Processed => "Processed",
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct ExportOptions {
    pub format: ExportFormat,
    #[serde(default)]
    #[ts(as = "Option<ExportRows>", optional)]
    pub rows: ExportRows,
    /// Whether the recipe's computed columns follow the file's own.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub computed: bool,
    /// For CSV. A comma by default.
    #[ts(optional)]
    pub delimiter: Option<char>,
}

pub fn export(run: Rc<Run>, options: ExportOptions) -> Export {
    Export::new(async move |out| {
        let bytes = match options.format {
            ExportFormat::Policy => run.check_is_recipe().map(|()| policy::write(&run))?.into(),
            ExportFormat::Recipe => run.check_is_recipe().map(|()| recipe_json(&run))?.into(),
            ExportFormat::BatchFiles => batch_files::write(&run).await?,
            ExportFormat::Xlsx => return xlsx::write(&named_sheets(&run, options).await?, out).await,
            _ => return write(Sheet::new(&run, options.rows, options.computed).await?, options, out).await,
        };
        out.push(&bytes);
        Ok(())
    })
}

/// What the code shows or writes, where `export` has the rows of its input.
pub async fn export_output(code: &CodeRun, options: ExportOptions) -> Result<Export> {
    let sheet =
        if options.format.is_csv() { Sheet::of_output_as_text(code).await? } else { Sheet::of_output(code).await? };
    Ok(Export::new(async move |out| write(sheet, options, out).await))
}

async fn write(mut sheet: Sheet, ExportOptions { format, delimiter, .. }: ExportOptions, out: &Parts) -> Result<()> {
    if !format.is_csv() {
        sheet.widen_types().await;
    }
    match format {
        ExportFormat::Csv | ExportFormat::SpreadsheetCsv => {
            csv::write(&sheet, Dialect::new(delimiter, format == ExportFormat::SpreadsheetCsv)?, out).await
        }
        ExportFormat::JsonLines => json::write(&sheet, Layout::Lines, out).await,
        ExportFormat::Json => json::write(&sheet, Layout::Array, out).await,
        ExportFormat::Parquet => parquet::write(&sheet, out).await,
        ExportFormat::Arrow => arrow::write(&sheet, out).await,
        ExportFormat::Xlsx => xlsx::write(&[("Output", sheet)], out).await,
        ExportFormat::Policy | ExportFormat::Recipe | ExportFormat::BatchFiles => Err(CallError::NotARecipe.into()),
    }
}

async fn named_sheets(run: &Rc<Run>, options: ExportOptions) -> Result<Vec<(&'static str, Sheet)>> {
    let choices =
        if options.rows == ExportRows::Kept { &[ExportRows::Kept, ExportRows::Dropped] } else { &[options.rows][..] };
    let mut sheets = Vec::new();
    for &rows in choices {
        let mut sheet = Sheet::new(run, rows, options.computed).await?;
        sheet.widen_types().await;
        if rows == ExportRows::Dropped {
            sheet.columns.extend(verdicts::reasons(run));
        }
        sheets.push((rows.sheet_name(), sheet));
    }
    Ok(sheets)
}

/// How many cells of a CSV export, its header included, a spreadsheet would run.
pub async fn formula_cells(run: &Rc<Run>, options: ExportOptions) -> Result<usize> {
    // No verdict is a formula.
    let sheet = Sheet::without_verdicts(run, options.rows, options.computed).await?;
    csv::count_formulas(&sheet, Dialect::new(options.delimiter, true)?).await
}

fn recipe_json(run: &Run) -> String {
    serde_json::to_string_pretty(&with_proven_formats(run)).expect("a recipe is plain data") + "\n"
}

/// Today's file may prove that days come first, and tomorrow's leave it open.
fn with_proven_formats(run: &Run) -> Recipe {
    let mut recipe = run.recipe.clone();
    for (term, ranked) in recipe.order_by.iter_mut().flatten().zip(&run.job.ranking.terms) {
        if let Criterion::Column(_, read) = &ranked.criterion
            && read.doubt.is_none()
        {
            term.format = term.format.or(read.reading.format);
        }
    }
    if let (Some(options), Some(timeline)) = (&mut recipe.stream, &run.timeline) {
        let stream = &timeline.stream;
        if options.event_time.is_some() {
            options.format = options.format.or(stream.readings[0].format);
        }
        options.batches.format = options.batches.format.or(stream.arrival.reading.as_ref().and_then(|at| at.format));
    }
    recipe
}
