//! Partitions that were written again, wholly or in part, as when a job that appends is run twice.

use std::collections::BTreeMap;

use super::layout::{Part, some_of};
use super::sharing::{Likeness, Sharing};
use super::{Inquiry, Story};
use crate::report::check::findings::FindingKind::WrittenAgain;
use crate::report::check::findings::Severity;
use crate::report::check::phrases::agreeing;
use crate::words::{count, counted};

/// Fewer rows than this may all be doubled by chance.
const FEWEST_DOUBLED: usize = 4;
/// More writes than this of the same keys with other values look like a schedule, not a rerun.
const MOST_RUNS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    /// Each row is in this many files.
    Whole(usize),
    /// Nine rows in ten are in several files.
    Most,
    /// Over half are, or some file has no row of its own.
    Part,
    /// Each row is there this many times, but not from as many writes.
    Multiplied(usize),
}

struct Rewrite {
    partition: usize,
    extent: Extent,
    /// The rows that it has too many, and how many of them differ from the row that they repeat.
    surplus: usize,
    changed: usize,
    /// A file and the one that it copies, if that is all there is to it.
    copy: Option<[usize; 2]>,
}

pub async fn stories(inquiry: &Inquiry<'_>) -> Vec<Story> {
    let mut by_extent = BTreeMap::<Extent, Vec<Rewrite>>::new();
    for partition in 0..inquiry.layout.partitions.len() {
        if let Some(rewrite) = Rewrite::of(inquiry, partition).await {
            by_extent.entry(rewrite.extent).or_default().push(rewrite);
        }
    }
    by_extent.into_iter().map(|(extent, rewrites)| story(inquiry, extent, &rewrites)).collect()
}

impl Rewrite {
    async fn of(inquiry: &Inquiry<'_>, partition: usize) -> Option<Self> {
        let Part { files, .. } = &inquiry.layout.partitions[partition];
        let each = Vec::from_iter(files.chunks(1));
        let is_one_job = inquiry.layout.jobs(files) == Some(1);
        let contents = inquiry.sharing(&each, Likeness::Content).await;
        let mut found = extent(&contents, is_one_job).map(|extent| (extent, contents.again()));
        // Each run may stamp its rows, or find the source changed. Where most rows differ, they are updates,
        // unless the partition's every key came again.
        if inquiry.has_key && !matches!(found, Some((Extent::Whole(_), _))) {
            let keys = inquiry.sharing(&each, Likeness::Key).await;
            let are_copies = contents.again() > 0 && contents.again() * 2 >= keys.again();
            let by_key = extent(&keys, is_one_job).filter(|it| are_copies || matches!(it, Extent::Whole(..=MOST_RUNS)));
            found = found.into_iter().chain(by_key.map(|extent| (extent, keys.again()))).min();
        }
        let (extent, again) = found?;
        let rows = contents.sum(|file| file.rows);
        let (surplus, changed) = match extent {
            Extent::Multiplied(times) => (rows - rows / times, 0),
            Extent::Whole(times) => (rows - rows / times, again.saturating_sub(contents.again())),
            Extent::Most | Extent::Part => (again, again.saturating_sub(contents.again())),
        };
        let last = contents.parts.iter().position(|file| file.again.len() == again);
        let copy = last.and_then(|last| Some([files[last], files[contents.copied_by(last)?]]));
        Some(Self { partition, extent, surplus, changed, copy })
    }
}

fn extent(files: &Sharing, is_one_job: bool) -> Option<Extent> {
    let (is_telling, items) = (files.are_telling(), files.items());
    let is_multiplied = files.multiple > 1 && items * files.multiple * 2 > files.sum(|file| file.rows);
    let writes = (2..=files.fewest_parts).rev().find(|&times| files.multiple.is_multiple_of(times));
    let has_idle_file = files.parts.iter().any(|file| file.shared == file.items && file.is_telling());
    match writes {
        Some(times) if is_telling && !is_one_job => Some(Extent::Whole(times)),
        _ if is_multiplied && items >= FEWEST_DOUBLED => Some(Extent::Multiplied(files.multiple)),
        _ if !has_idle_file && !(is_telling && files.shared * 2 > items) => None,
        _ => Some(if files.shared * 10 >= items * 9 { Extent::Most } else { Extent::Part }),
    }
}

fn story(inquiry: &Inquiry, extent: Extent, rewrites: &[Rewrite]) -> Story {
    let layout = &inquiry.layout;
    let chosen = Vec::from_iter(rewrites.iter().map(|rewrite| rewrite.partition));
    let names = layout.names_of(&chosen);
    let is_all = chosen.len() == layout.partitions.len() && (chosen.len() > 1 || names == [""]);
    let (words, name) = match is_all {
        true => ("the whole table", String::new()),
        false if names == [""] => ("the top folder", String::new()),
        false => ("", some_of(&names, layout.noun())),
    };
    let [was, holds] = if is_all || names.len() == 1 { ["was", "holds"] } else { ["were", "hold"] };
    let place = match chosen.len() {
        1 if is_all => "the table".into(),
        _ if is_all => format!("every {}", layout.noun()),
        _ => format!("{words}{name}"),
    };
    let copy = if let [only] = rewrites { only.copy } else { None };
    let copy = copy.map(|files| files.map(|file| layout.file_name(file))).map(|[a, b]| format!("{a} is a copy of {b}"));
    let clause = match (extent, &copy) {
        (Extent::Whole(times), _) => (words, format!("{name} {was} written {}", how_often(times))),
        (Extent::Multiplied(times), _) => (words, format!("{name} {holds} every row {}", how_often(times))),
        (_, Some(_)) => ("one file", format!(" of {place} is a copy of another")),
        (Extent::Most, None) => ("most", format!(" of {place} was written again")),
        (Extent::Part, None) => ("part", format!(" of {place} was written again")),
    };

    let sum = |of: fn(&Rewrite) -> usize| rewrites.iter().map(of).sum::<usize>();
    let (surplus, changed) = (sum(|rewrite| rewrite.surplus), sum(|rewrite| rewrite.changed));
    let mut text = match (extent, copy) {
        (Extent::Whole(times), _) => {
            format!("Each row of {place} is in {} files{}.", count(times), inquiry.but_stamps())
        }
        (Extent::Multiplied(_), _) => {
            format!(
                "The files of {place} show no second run. Look for a union or a join, or a rerun that was compacted since."
            )
        }
        (_, Some(copy)) => format!("In {place}, {copy}{}.", inquiry.but_stamps()),
        (_, None) => format!("In {place}, the same rows are in several files{}.", inquiry.but_stamps()),
    };
    if changed > 0 {
        text += &format!(" {} other values under the same {}.", agreeing(changed, "row", "has", "have"), inquiry.key());
    }
    let files = Vec::from_iter(chosen.iter().flat_map(|&at| &layout.partitions[at].files).copied());
    if let Extent::Whole(times) = extent {
        if chosen.iter().all(|&at| layout.jobs(&layout.partitions[at].files) == Some(times)) {
            text += &format!(" Their names carry the ids of {}.", counted(times, "Spark job"));
        }
        text += " A job that appends does this when it is run again. One that overwrites its partition doesn't.";
    }
    let title = match extent {
        Extent::Multiplied(_) => format!("{} from multiplying {place}", agreeing(surplus, "row", "comes", "come")),
        _ => format!("{} written again in {place}", agreeing(surplus, "row", "was", "were")),
    };
    Story { clause, kind: WrittenAgain, severity: Severity::Warning, count: surplus, title, text, files, fixes: vec![] }
}

fn how_often(times: usize) -> String {
    if times == 2 { "twice".into() } else { format!("{} times", count(times)) }
}
