//! Why rows come again in a later partition or file, where those are no snapshots: a reload, an overlap or updates.

use super::layout::{Part, some_of};
use super::sharing::{Likeness, Sharing};
use super::{Inquiry, Story, each_of};
use crate::read::folder::names::folder_of;
use crate::report::check::findings::FindingKind::{LoadedAgain, Overlap, Updates};
use crate::report::check::findings::Severity;
use crate::report::check::phrases::agreeing;
use crate::values::MISSING;
use crate::words::{count, counted};

/// One row in common shows no pattern.
const FEWEST_ROWS: usize = 2;

/// What the periods have in common.
pub struct Periods {
    pub keys: Sharing,
    pub contents: Sharing,
    /// Whether the rows that a period repeats are one stretch of it, and are those of the period before.
    pub overlap: bool,
}

impl Periods {
    pub async fn of(inquiry: &Inquiry<'_>) -> Self {
        let parts = each_of(&inquiry.layout.periods);
        let keys = inquiry.sharing(&parts, Likeness::Key).await;
        let contents = inquiry.sharing(&parts, Likeness::Content).await;
        let mut overlap = false;
        if contents.are_telling() && contents.sum(|period| period.from_previous) * 10 >= contents.again() * 9 {
            overlap = lie_together(inquiry, &contents, |row| row as i64).await;
            if let Some((_, times)) = inquiry.case.times.as_ref().filter(|(it, _)| !inquiry.is_period_column(*it)) {
                overlap = overlap || lie_together(inquiry, &contents, |row| times[row]).await;
            }
        }
        Self { keys, contents, overlap }
    }

    /// How often a key comes again with other values.
    pub fn changes(&self) -> usize {
        self.keys.again().saturating_sub(self.contents.again())
    }

    pub async fn stories(&self, inquiry: &Inquiry<'_>) -> Vec<Story> {
        let layout = &inquiry.layout;
        let mut copies = loaded_again(inquiry, &layout.periods, &self.contents, layout.has_files_as_periods);
        if copies.is_none() && self.contents.again() > 0 && !layout.has_files_as_periods {
            let files = inquiry.sharing(&each_of(&layout.files), Likeness::Content).await;
            copies = loaded_again(inquiry, &layout.files, &files, true);
        }
        let is_explained = copies.as_ref().is_some_and(|story| story.count >= self.contents.again());
        let overlap = (self.overlap && !is_explained).then(|| self.overlapping(inquiry));
        [copies, overlap, self.updates(inquiry)].into_iter().flatten().collect()
    }

    fn overlapping(&self, inquiry: &Inquiry) -> Story {
        let (periods, noun, n) = (&inquiry.layout.periods, inquiry.period_noun(), self.contents.again());
        let later = Vec::from_iter((1..periods.len()).filter(|&at| self.contents.parts[at].from_previous > 0));
        let names = Vec::from_iter(later.iter().map(|&at| periods[at].name.clone()));
        let clause = match later[..] {
            [only] => ("", format!("{} overlaps {} by {}", names[0], periods[only - 1].name, counted(n, "row"))),
            _ if later.len() + 1 == periods.len() => {
                ("the extracts", format!(" overlap: each {noun} repeats part of the one before"))
            }
            _ => ("the extracts", format!(" overlap: {} each repeat part of the {noun} before", some_of(&names, noun))),
        };
        let text = format!(
            "They are one stretch of their {noun}, and equal rows of the one before{}. Extracts do this when each \
             starts before the last one ended.",
            inquiry.but_period(),
        );
        Story {
            clause,
            kind: Overlap,
            severity: Severity::Warning,
            count: n,
            title: format!("{} in an overlap of two {noun}s", agreeing(n, "row", "is", "are")),
            text,
            files: files_of(periods, later.iter().flat_map(|&at| [at - 1, at])),
            fixes: Vec::from_iter(inquiry.across_periods()),
        }
    }

    fn updates(&self, inquiry: &Inquiry) -> Option<Story> {
        let (n, noun, key) = (Some(self.changes()).filter(|&n| n > 0)?, inquiry.period_noun(), inquiry.key());
        let other = if inquiry.has_ordered_periods() { "a later" } else { "another" };
        let repeated = agreeing(n, "row", "repeats", "repeat");
        Some(Story {
            clause: (
                "records",
                format!(
                    " were updated: {} in {other} {noun} with other values",
                    agreeing(n, "key", "comes again", "come again")
                ),
            ),
            kind: Updates,
            severity: Severity::Note,
            count: n,
            title: format!("{repeated} the {key} of another {noun}, with other values"),
            text: "That is ordinary for a table of changes. For the current state, keep each key's latest row.".into(),
            files: files_of(&inquiry.layout.periods, 0..inquiry.layout.periods.len()),
            fixes: Vec::from_iter(inquiry.latest()),
        })
    }
}

/// Whether, period by period, the range of `place` that the repeated rows take holds little else.
async fn lie_together(inquiry: &Inquiry<'_>, contents: &Sharing, place: impl Fn(usize) -> i64) -> bool {
    let (mut within, mut periods) = (0, 0);
    for (period, share) in inquiry.layout.periods.iter().zip(&contents.parts) {
        let places = || share.again.iter().map(|&row| place(row as usize));
        let Some((from, to)) = places().min().zip(places().max()) else { continue };
        if from == MISSING {
            return false;
        }
        periods += 1;
        inquiry.layout.each_row(&period.files, |row| within += usize::from((from..=to).contains(&place(row)))).await;
    }
    periods > 0 && contents.again() >= FEWEST_ROWS * periods && contents.again() * 10 >= within * 8
}

/// Parts that have all the rows of an earlier one. Files within a partition are left to `rewrites`.
fn loaded_again(inquiry: &Inquiry, parts: &[Part], contents: &Sharing, are_files: bool) -> Option<Story> {
    let folder = |part: usize| folder_of(&parts[part].name);
    let source = |part: usize| match are_files && !inquiry.layout.has_files_as_periods {
        true => contents.copied_by(part).filter(|&source| folder(source) != folder(part)),
        false => contents.repeated_by(part),
    };
    let mut pairs = Vec::from_iter((0..parts.len()).filter_map(|part| Some([source(part)?, part])));
    pairs.retain(|&[source, _]| contents.parts[source].items >= FEWEST_ROWS);
    let &[source, part] = pairs.first()?;
    let (first, again) = (&parts[source].name, &parts[part].name);
    let noun = if are_files { "file" } else { inquiry.period_noun() };
    let (words, mut rest) = match are_files {
        true if contents.copied_by(part).is_some() => ("", format!("{again} is a copy of {first}")),
        true => ("", format!("{again} repeats every row of {first}")),
        false => ("the rows", format!(" of {first} were loaded again under {again}")),
    };
    if pairs.len() > 1 {
        rest += &format!(", as with {}", counted(pairs.len() - 1, &format!("more {noun}")));
    }
    let n = pairs.iter().map(|&[source, _]| contents.parts[source].items).sum();
    let mut text = format!(
        "All {} different rows of {first} are in {again} too{}.",
        count(contents.parts[source].items),
        inquiry.but_period(),
    );
    if parts.len() == 2 && !are_files {
        text += " If the two are snapshots of a table in which no row changed, that is no fault.";
    }
    Some(Story {
        clause: (words, rest),
        kind: LoadedAgain,
        severity: Severity::Warning,
        count: n,
        title: format!("{} loaded again in another {noun}", agreeing(n, "row", "was", "were")),
        text,
        files: files_of(parts, pairs.into_iter().flatten()),
        fixes: Vec::from_iter(inquiry.across_periods()),
    })
}

pub fn files_of(parts: &[Part], chosen: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let chosen = std::collections::BTreeSet::from_iter(chosen);
    chosen.into_iter().flat_map(|part| &parts[part].files).copied().collect()
}
