//! A sentence for every row, with the real values. Sentences count rows from 1, as the page does.

mod batch;
#[cfg(feature = "code")]
mod code;
mod conditions;
#[cfg(feature = "code")]
mod contest;
mod fills;
mod stream;

use serde::Serialize;
use ts_rs::TS;

use crate::engine::batch::ranking::Criterion;
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate, LEAKED, LOST, Mark, UNCOMPARED, Verdict};
use crate::error::Result;
use crate::table::keys::KeySpec;
use crate::values::ValueType;
use crate::words::{listed, quoted, row_number};

/// A verdict in a few words, for a grid's cell.
#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct Badge {
    pub verdict: Verdict,
    pub mark: Mark,
    pub label: String,
    /// Spark could keep a different row in this one's place.
    pub arbitrary: bool,
    /// For code: the line of the step that dropped the row.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub line: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Explanation {
    #[serde(flatten)]
    pub badge: Badge,
    pub text: String,
    /// The row of this table that decided the verdict.
    pub related_row: Option<usize>,
    /// Whether it lost to that row only by coming later, so that Spark could keep this one instead.
    pub interchangeable: bool,
    /// Streams: the batch in which the row arrived.
    pub batch: Option<usize>,
    /// For code: the row of the output that it is, or that its group is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub output_row: Option<usize>,
    /// The cells that it takes from other rows of its key.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<fills::FilledCell>>", optional)]
    pub filled: Vec<fills::FilledCell>,
}

/// One row of one run, and the phrases that sentences about it share.
struct Subject<'a> {
    run: &'a Run,
    row: usize,
    fate: Fate,
    /// The related row, or this one where there is none.
    other: usize,
}

impl Run {
    fn subject(&self, row: usize) -> Subject<'_> {
        Subject { run: self, row, fate: self.verdicts.fates[row], other: self.verdicts.related_row(row).unwrap_or(row) }
    }

    /// For code: the line of the step that dropped the row.
    pub fn dropping_line(&self, row: usize) -> Option<usize> {
        #[cfg(feature = "code")]
        let step = self.trace.as_ref().map(|trace| trace.end(row).cause.step.at.line());
        #[cfg(not(feature = "code"))]
        let step = None;
        step.filter(|_| !self.verdicts.fates[row].is_kept())
    }

    pub fn badge(&self, row: usize) -> Badge {
        let subject = self.subject(row);
        #[cfg(feature = "code")]
        let label = code::Story::of(&subject).map_or_else(|| subject.label(), |story| story.label());
        #[cfg(not(feature = "code"))]
        let label = subject.label();
        Badge {
            verdict: subject.fate.verdict(),
            mark: self.verdicts.mark(row),
            label,
            arbitrary: subject.has(ARBITRARY),
            line: self.dropping_line(row),
        }
    }

    /// The text of `explain`, for a recipe's run.
    #[cfg(feature = "full")]
    pub fn sentence(&self, row: usize) -> String {
        self.subject(row).sentence()
    }

    /// For code it may have to work out columns that the run did without.
    pub async fn explain(&self, row: usize) -> Result<Explanation> {
        let subject = self.subject(row);
        let explanation = |text, output_row| Explanation {
            badge: self.badge(row),
            text,
            related_row: subject.related_row(),
            interchangeable: subject.fate == Fate::Tied,
            batch: self.timeline.as_ref().map(|timeline| timeline.batch_of_row(row)),
            output_row,
            filled: fills::filled_cells(self, row),
        };
        #[cfg(feature = "code")]
        if let Some(story) = code::Story::of(&subject) {
            let text = if story.is_streamed() { subject.sentence() } else { story.sentence().await? };
            return Ok(explanation(text, story.output_row().await?));
        }
        Ok(explanation(subject.sentence(), None))
    }
}

impl Subject<'_> {
    fn has(&self, flag: u8) -> bool {
        self.run.verdicts.has(self.row, flag)
    }

    /// Of an arbitrary row: `sure`, or `unsure` if the table is too large for its rivals to have been compared with it.
    fn as_compared(&self, sure: &'static str, unsure: &'static str) -> &'static str {
        if cfg!(feature = "full") && self.has(UNCOMPARED) { unsure } else { sure }
    }

    fn related_row(&self) -> Option<usize> {
        self.run.verdicts.related_row(self.row).filter(|_| self.fate != Fate::Processed)
    }

    fn sentence(&self) -> String {
        let mut text = match &self.run.timeline {
            Some(timeline) => stream::sentence(self, timeline, timeline.batch_of_row(self.row)),
            None => batch::sentence(self),
        };
        text.extend(fills::sentence(self));
        if let Some(deleted) = self.related_row().filter(|&other| self.run.verdicts.fates[other] == Fate::Deleted) {
            text += &format!(" Row {} is itself deleted.", row_number(deleted));
        }
        if self.has(LOST) && self.fate != Fate::Late {
            text += &format!(" No row with {} comes out, so that record is lost.", self.business_key());
        }
        text
    }

    fn is_copy(&self) -> bool {
        self.run.job.table.unequal_pairs(vec![[self.row as u32, self.other as u32]]).is_empty()
    }

    /// A grid wants many labels at once, and in a large table a comparison costs two pages of every column.
    fn is_labelled_a_copy(&self) -> bool {
        !self.run.job.table.is_too_large_to_hold() && self.other != self.row && self.is_copy()
    }

    fn label(&self) -> String {
        let (other, is_stream) = (row_number(self.other), self.run.timeline.is_some());
        match self.fate {
            Fate::Kept if self.has(LEAKED) => "leaked duplicate".into(),
            Fate::Kept if is_stream => "emitted".into(),
            Fate::Kept => match fills::filled_cells(self.run, self.row).len() {
                0 => "kept".into(),
                filled => format!("kept, {filled} filled"),
            },
            Fate::Filtered => "filtered out".into(),
            Fate::Unkeyed => "kept, null key".into(),
            Fate::Deleted => "deleted".into(),
            Fate::Update => format!("replaces {other}"),
            Fate::Trigger => format!("emits {other} again"),
            Fate::Processed | Fate::Stored => "already processed".into(),
            Fate::Late if self.has(LOST) => "late, data lost".into(),
            Fate::Late => "late copy".into(),
            _ if self.has(LOST) => format!("lost to {other}"),
            Fate::Superseded => format!("{} {other}", self.shortfall()),
            _ if self.is_labelled_a_copy() => format!("copy of {other}"),
            Fate::Tied if !self.run.job.ranking.terms.is_empty() => format!("tied with {other}"),
            Fate::Tied | Fate::Duplicate => format!("same key as {other}"),
        }
    }

    fn shortfall(&self) -> &'static str {
        let ranking = &self.run.job.ranking;
        let Some((term, _)) = ranking.deciding(self.row, self.other) else { return "older than" };
        let term = &ranking.terms[term];
        match &term.criterion {
            Criterion::Completeness(_) if term.descending => "less complete than",
            Criterion::Column(_, read)
                if read.reading.kind == ValueType::Time
                    && !term.values.get(self.row).is_null()
                    && !term.values.get(self.other).is_null() =>
            {
                if term.descending {
                    "older than"
                } else {
                    "newer than"
                }
            }
            _ => "ranks below",
        }
    }

    fn cell(&self, column: usize, row: usize) -> String {
        self.run.job.table.fields[column].cells.text(row).map_or("null".into(), |text| quoted(&text))
    }

    fn name(&self, column: usize) -> &str {
        &self.run.job.table.fields[column].name
    }

    /// The values of `spec` in `row`. Where this row spells one differently, it is added.
    fn values_of(&self, spec: &KeySpec, row: usize) -> String {
        if spec.columns.len() > 3 && self.run.job.table.is_whole_row(&spec.columns) {
            let is_respelled = spec.columns.iter().any(|&column| self.cell(column, row) != self.cell(column, self.row));
            let leeway = if is_respelled { leeway(spec) } else { "" };
            return format!("these values in every column{leeway}");
        }
        let part = |&column: &usize| match (self.name(column), self.cell(column, row), self.cell(column, self.row)) {
            (name, theirs, ours) if theirs == ours => format!("{name} {ours}"),
            (name, theirs, ours) => format!("{name} {theirs} (written {ours} here)"),
        };
        listed(spec.columns.iter().take(4).map(part), spec.columns.len())
    }

    /// `order_id "o-1001"`.
    fn key(&self) -> String {
        self.values_of(&self.run.job.key_spec, self.row)
    }

    /// The key as the related row spells it.
    fn others_key(&self) -> String {
        self.values_of(&self.run.job.key_spec, self.other)
    }

    /// The key, for a sentence about all the rows that have it.
    fn shared_key(&self) -> String {
        self.key() + leeway(&self.run.job.key_spec)
    }

    fn business_key(&self) -> String {
        self.values_of(&self.run.job.business_spec, self.row)
    }

    fn others_business_key(&self) -> String {
        self.values_of(&self.run.job.business_spec, self.other)
    }

    fn shares_key_with_other(&self) -> bool {
        self.run.job.keys.ids[self.row] == self.run.job.keys.ids[self.other]
    }

    /// Why a row with a new key is still the same record as an earlier one.
    fn key_differs(&self) -> String {
        let (job, other) = (&self.run.job, self.other);
        let differs = |&&column: &&usize| {
            let cells = job.key_spec.matching.apply_to(&job.table.fields[column]);
            cells.value(self.row) != cells.value(other)
        };
        let column = *job.key_spec.columns.iter().find(differs).unwrap_or(&job.key_spec.columns[0]);
        format!(
            "Row {} is the same record, {}, but the key includes {}, and that differs: {} here, {} there.",
            row_number(other),
            self.others_business_key(),
            self.name(column),
            self.cell(column, self.row),
            self.cell(column, other),
        )
    }

    fn is_unmatchable(&self) -> bool {
        let job = &self.run.job;
        job.is_anti_join() && !job.can_match(job.keys.of_row(self.row))
    }
}

/// How two spellings of a key may differ.
fn leeway(spec: &KeySpec) -> &'static str {
    match (spec.matching.ignore_case, spec.matching.trim) {
        (true, true) => " (ignoring case and outer spaces)",
        (true, false) => " (ignoring case)",
        (false, true) => " (ignoring outer spaces)",
        (false, false) => "",
    }
}
