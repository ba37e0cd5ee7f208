//! What happened to a table of several files, told only as far as its rows prove it.
//!
//! Rows are compared without the columns that date their partition. `rewrites` looks within each partition, and
//! `snapshots` and `periods` across them.

mod counts;
mod inquiry;
mod layout;
mod periods;
mod rewrites;
mod sharing;
mod snapshots;

use super::{Case, Finding, FindingKind, Fix, Severity};
use crate::error::Result;
use crate::report::check::evidence::Evidence;
use crate::words::{count, counted};
pub use counts::Spread;
use inquiry::Inquiry;
use layout::{Layout, Part};
use periods::Periods;

pub struct Account {
    pub sentence: String,
    pub spread: Spread,
    pub findings: Vec<Finding>,
}

/// A clause of the sentence, and the finding that goes with it.
struct Story {
    /// Its opening words, which take a capital as a name must not, and the rest.
    clause: (&'static str, String),
    kind: FindingKind,
    severity: Severity,
    count: usize,
    title: String,
    text: String,
    /// Its rows are those of these files whose key repeats.
    files: Vec<usize>,
    fixes: Vec<Fix>,
}

impl Account {
    /// None for a table of one file.
    pub(super) async fn of(case: &Case<'_>, evidence: &mut Evidence) -> Result<Option<Self>> {
        let Some(layout) = Layout::of(case.table) else { return Ok(None) };
        let Some(inquiry) = Inquiry::of(case, layout).await? else { return Ok(None) };
        let is_one_write = inquiry.layout.has_files_as_periods && inquiry.layout.has_part_files();
        let mut stories = match is_one_write || !inquiry.layout.has_files_as_periods {
            true => rewrites::stories(&inquiry).await,
            false => Vec::new(),
        };
        let mut are_snapshots = false;
        if !is_one_write || stories.is_empty() {
            let periods = Periods::of(&inquiry).await;
            let snapshots = snapshots::stories(&inquiry, &periods, &stories).filter(|_| !is_one_write);
            are_snapshots = snapshots.is_some();
            stories.extend(if let Some(told) = snapshots { told } else { periods.stories(&inquiry).await });
        }
        let spread = Spread::of(&inquiry, are_snapshots, evidence).await;
        let sentence = sentence(&stories).unwrap_or_else(|| without_cause(&spread, inquiry.layout.noun()));
        let finding = |Story { kind, severity, count, title, text, files, fixes, .. }| {
            let (keys, holds) = (inquiry.records.keys.clone(), inquiry.layout.has_row(&files));
            let rows = evidence.rows_by(&keys.clone(), move |row| keys.sizes[keys.of_row(row)] > 1 && holds(row));
            Finding::new(kind, severity, count, rows).saying(title, text).fixed_by(fixes)
        };
        Ok(Some(Self { sentence, spread, findings: stories.into_iter().map(finding).collect() }))
    }

    /// Whether rows repeat only from one snapshot to another.
    pub fn is_clean_snapshots(&self) -> bool {
        self.spread.snapshots && self.spread.files.iter().all(|file| file.duplicates == 0)
    }

    /// Whether a finding would only say again what this has told, or take snapshots for a fault.
    pub(super) fn explains(&self, kind: FindingKind) -> bool {
        use FindingKind::*;
        match kind {
            Cluster => !self.findings.is_empty(),
            WideKey | NarrowKey | OutOfOrder => self.spread.snapshots,
            Versions | Replays | DeliveryId | FreshIds => self.is_clean_snapshots(),
            _ => false,
        }
    }
}

/// Every fault, up to three, and that the rest are snapshots. Updates are told only where nothing went wrong.
fn sentence(stories: &[Story]) -> Option<String> {
    let (first, rest) = stories.split_first()?;
    let faults = rest.iter().filter(|story| story.severity != Severity::Note).take(2);
    let rest = Vec::from_iter(faults.chain(rest.iter().filter(|story| story.kind == FindingKind::Snapshots)));
    let (initial, words) = first.clause.0.split_at(first.clause.0.len().min(1));
    let mut sentence = format!("{}{words}{}", initial.to_uppercase(), first.clause.1);
    for (at, Story { clause: (words, said), .. }) in rest.iter().enumerate() {
        sentence += &format!(", {}{words}{said}", if at + 1 == rest.len() { "and " } else { "" });
    }
    Some(sentence + ".")
}

fn without_cause(spread: &Spread, noun: &str) -> String {
    let (parts, noun) = if spread.partitions.is_empty() { (&spread.files, "file") } else { (&spread.partitions, noun) };
    let affected = Vec::from_iter(parts.iter().filter(|part| part.duplicates + part.recurring > 0));
    match affected[..] {
        [] => format!("Nothing was written twice in these {}.", counted(parts.len(), noun)),
        [only] => format!("All the repeated rows are in {}, with no sign of a second write.", only.name),
        _ => format!(
            "Repeated rows are scattered over {} of {}, with no sign of a second write.",
            count(affected.len()),
            counted(parts.len(), noun),
        ),
    }
}

fn each_of(parts: &[Part]) -> Vec<&[usize]> {
    parts.iter().map(|part| &part.files[..]).collect()
}
