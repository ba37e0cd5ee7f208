//! The verdict, and the notes beside it.

use super::reply::DifferenceKind::{self, *};
use super::reply::{LeftOut, LeftOutReason};
use super::tally::Tally;
use crate::words::{count, counted, listed};

const NAMED_COLUMNS: usize = 6;

/// `3 lost keys`.
pub fn title(kind: DifferenceKind, tally: &Tally) -> String {
    let noun = match kind {
        LostKeys => "lost key",
        LeakedRows => "leaked row",
        WrongSurvivors => "wrong survivor",
        ForeignRows => "foreign row",
        MissingRows => "missing row",
    };
    counted(tally.count(kind), noun)
}

fn titles(tally: &Tally) -> String {
    let found = DifferenceKind::ALL.into_iter().filter(|&kind| tally.count(kind) > 0);
    listed(found.map(|kind| title(kind, tally)), 0)
}

fn names(columns: &[String]) -> String {
    listed(columns.iter().take(NAMED_COLUMNS).cloned(), columns.len())
}

pub fn verdict(tally: &Tally, rows: usize, compared: usize, left_out: &[LeftOut]) -> String {
    let is_partial = left_out.iter().any(|it| !matches!(it.why, LeftOutReason::OnlyInOutput | LeftOutReason::Index));
    let scope = if is_partial { format!(" in the {} compared", counted(compared, "column")) } else { String::new() };
    match (tally.is_clean(), rows) {
        (true, 0) => "The output is right: it has no rows, and should have none.".into(),
        (true, 1) => format!("The output is right{scope}: it has the one row that it should."),
        (true, _) => format!("The output is right{scope}: it has the {} rows that it should.", count(rows)),
        (false, 0) => format!("The output has no rows, which makes {}.", titles(tally)),
        (false, _) => format!("The output differs: {}.", titles(tally)),
    }
}

/// `rest` is the tally without these columns.
pub fn differing_columns(columns: &[String], tally: &Tally, rest: &Tally, rows: usize) -> String {
    let explained = tally.count(ForeignRows) - rest.count(ForeignRows);
    let subject = match explained {
        _ if explained == rows => "Every row of the output differs".into(),
        1 => "1 foreign row differs".into(),
        _ => format!("{} foreign rows differ", count(explained)),
    };
    let outcome = if rest.is_clean() { "is right".into() } else { format!("has {}", titles(rest)) };
    format!("{subject} from the input only in {}. Apart from that, the output {outcome}.", names(columns))
}

pub fn left_out(all: &[LeftOut]) -> Vec<String> {
    use LeftOutReason::*;
    let note = |(why, words): (LeftOutReason, &str)| {
        let columns = Vec::from_iter(all.iter().filter(|it| it.why == why).map(|it| it.column.clone()));
        (!columns.is_empty()).then(|| format!("{words}, so not compared: {}.", names(&columns)))
    };
    let reasons = [
        (TooLarge, "Too large to hold"),
        (Arbitrary, "Open to change with a tie"),
        (Ignored, "Left out on request"),
        (OnlyInInput, "Only in the input"),
        (OnlyInOutput, "Only in the output"),
        (Index, "An index from pandas"),
    ];
    reasons.into_iter().filter_map(note).collect()
}
