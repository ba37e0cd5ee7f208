//! Snapshots: each period has each key once, and most of the keys of the period before. Their repeats are no fault.

use super::layout::some_of;
use super::periods::{Periods, files_of};
use super::{Inquiry, Story};
use crate::report::check::findings::FindingKind::{BadSnapshots, Snapshots};
use crate::report::check::findings::Severity;
use crate::report::check::phrases::{agreeing, names, percent};
use crate::table::column::ColumnType;
use crate::table::name::Name;
use crate::words::{count, counted};

/// None unless the periods are snapshots. The last story says so, and the others are of what `told` left unexplained.
pub fn stories(inquiry: &Inquiry, periods: &Periods, told: &[Story]) -> Option<Vec<Story>> {
    let (parts, keys) = (&inquiry.layout.periods, &periods.keys.parts);
    let those = |test: &dyn Fn(usize) -> bool| Vec::from_iter((0..parts.len()).filter(|&at| test(at)));
    // A filter may have emptied some.
    let filled = those(&|at| keys[at].rows > 0);
    let follows = |at: usize| at > 0 && keys[at].rows > 0 && keys[at - 1].rows > 0;
    let thin = those(&|at| follows(at) && keys[at].from_previous * 2 <= keys[at - 1].items);
    let explained = hashbrown::HashSet::<_>::from_iter(told.iter().flat_map(|story| &story.files));
    let repeating = those(&|at| keys[at].rows > keys[at].items);
    let is_unexplained = |&at: &usize| !parts[at].files.iter().any(|file| explained.contains(file));
    let unexplained = Vec::from_iter(repeating.iter().copied().filter(is_unexplained));
    let steps = filled.len().checked_sub(1)?;
    if thin.len() * 3 >= steps || unexplained.len() * 2 > filled.len() || periods.keys.again() == 0 {
        return None;
    }
    let (stayed, before) = (periods.keys.sum(|it| it.from_previous), filled[..steps].iter().map(|&at| keys[at].items));
    let before: usize = before.sum();
    // Where no row ever changes, these are likelier: a window that moves on, a day loaded twice, a file's copies.
    let are_copies = inquiry.layout.has_files_as_periods && periods.keys.items() == keys[filled[0]].items;
    if periods.changes() == 0
        && (periods.overlap && stayed * 10 < before * 9 || stayed == before && (steps == 1 || are_copies))
    {
        return None;
    }

    let (key, noun) = (inquiry.key(), inquiry.period_noun());
    let fault = |chosen: &[usize], n: usize, [one, many]: [&str; 2], what: String, title: String| {
        let name = some_of(&Vec::from_iter(chosen.iter().map(|&at| parts[at].name.clone())), noun);
        let said = format!("{name} {} {what}", if chosen.len() == 1 { one } else { many });
        (!chosen.is_empty()).then(|| Story {
            text: format!("{said}. A snapshot should have each {key} of the table, once."),
            clause: ("", said),
            kind: BadSnapshots,
            severity: Severity::Warning,
            count: n,
            title,
            files: files_of(parts, chosen.iter().copied()),
            fixes: Vec::new(),
        })
    };
    let surplus = unexplained.iter().map(|&at| keys[at].rows - keys[at].items).sum();
    let title = format!("{} a key within a snapshot", agreeing(surplus, "row", "repeats", "repeat"));
    let doubled = fault(&unexplained, surplus, ["has", "have"], counted(surplus, "duplicate"), title);
    let title = format!("{} most of the keys", agreeing(thin.len(), "snapshot", "lacks", "lack"));
    let short = fault(&thin, thin.len(), ["lacks", "lack"], "most keys of the snapshot before".into(), title);

    let clean = filled.iter().filter(|at| repeating.binary_search(at).is_err() && thin.binary_search(at).is_err());
    let (clean, all) = (clean.count(), filled.len());
    let snapshot = if is_daily(inquiry) { "daily snapshot" } else { "snapshot" };
    let clause = match clean {
        _ if !inquiry.has_ordered_periods() => ("the same keys", format!(" are in each {noun}, as in snapshots")),
        0 => ("the table", format!(" is {}", counted(all, snapshot))),
        1 => ("the other", format!(" {snapshot} is clean")),
        _ if clean < all => ("the other", format!(" {} are clean", counted(clean, snapshot))),
        _ => ("these", format!(" are {} clean {snapshot}s", count(all))),
    };
    let n = periods.keys.again();
    let columns = &inquiry.layout.period_columns;
    let way_on = match columns.is_empty() {
        true => "Open one of them to check it alone.".into(),
        false => format!(
            "Keep {} in the key for the history, or take the latest of each key.",
            names(inquiry.case.table, columns)
        ),
    };
    let snapshots = Story {
        clause,
        kind: Snapshots,
        severity: Severity::Note,
        count: n,
        title: format!(
            "{} a record of an earlier snapshot, which is no fault",
            agreeing(n, "row", "repeats", "repeat")
        ),
        text: format!(
            "Going by {key}, {} of a snapshot's records are in the next one, and {} with other values. {way_on}",
            percent(stayed, before),
            agreeing(periods.changes(), "row", "comes", "come"),
        ),
        files: files_of(parts, filled),
        fixes: [inquiry.within_periods(), inquiry.latest()].into_iter().flatten().collect(),
    };
    Some([doubled, short, Some(snapshots)].into_iter().flatten().collect())
}

/// Whether most periods are a day after the one before.
fn is_daily(inquiry: &Inquiry) -> bool {
    let layout = &inquiry.layout;
    let Some(field) = layout.period_columns.last().map(|&column| &inquiry.case.table.fields[column]) else {
        return false;
    };
    let is_day = field.kind == ColumnType::Date || Name::new(&field.name).has("day date dt ds");
    let days = layout.periods.iter().map(|period| {
        let text = field.cells.text(layout.spans[period.files[0]].start)?;
        text.get(text.len().saturating_sub(2)..)?.parse::<u8>().ok()
    });
    let days = Vec::from_iter(days);
    let steps = days.array_windows().filter(|[a, b]| a.is_some() && *b == a.map(|day| day + 1)).count();
    is_day && steps * 2 >= days.len()
}
