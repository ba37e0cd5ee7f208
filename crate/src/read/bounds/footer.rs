//! Finds a table's last row.

use std::ops::Range;

use super::line::{EXAMPLE_ROWS, Kind, Line, is_trimming};
use super::totals::{self, Total};
use crate::error::{FileError, Result};
use crate::read::ReadOptions;
use crate::read::question::{about_line, line_from};
use crate::read::text::{self, line_at};

const MAX_FOOTER_LINES: usize = 20;

/// How many of `all` the lines below the header are rows. `lines` gives any range of them.
pub async fn count_rows<'a>(
    text: &str,
    all: usize,
    width: usize,
    lines: &dyn Fn(Range<usize>) -> Vec<Line<'a>>,
) -> Result<usize> {
    let offset = all.saturating_sub(MAX_FOOTER_LINES + EXAMPLE_ROWS);
    let tail = lines(offset..all);
    let most = tail.iter().rposition(|line| line.cells.len() > 1 || !is_trimming(line.text)).map_or(0, |last| last + 1);
    // The counts of rows that the tail could have, least first.
    let mut ends = Vec::from_iter(most.saturating_sub(MAX_FOOTER_LINES).max(1)..most);
    ends.retain(|&at| may_be_footer(&tail[at..most], &tail[..at], width));
    ends.dedup_by(|later, _| !tail[*later].follows_gap);
    ends.truncate(3);
    for end in [Some(most), ends.first().copied()].into_iter().flatten().filter(|&end| end > 1) {
        match totals::judge(&tail[end - 1], &tail[..end - 1], offset + end - 1, lines).await {
            Total::Sure if end == most => return Ok(offset + end - 1),
            Total::Sure | Total::Maybe if ends.first().is_none_or(|&first| first >= end) => ends.insert(0, end - 1),
            _ => {}
        }
    }
    let Some(&least) = ends.first() else { return Ok(offset + most) };
    let footer_lines = |end: usize| tail.get(end).map_or(0, |line| lines_to_end(text, line.start));
    let start = tail[least].start;
    let kind =
        FileError::MayStartFooter { text: line_from(text, start), footer_lines: [least, most].map(footer_lines) };
    let question = about_line(kind.into(), text, start);
    Err(ends.into_iter().chain([most]).fold(question, |question, end| {
        let label = format!("The last row is line {}", line_at(text, tail[end - 1].start));
        question.or_read(label, ReadOptions { footer_lines: Some(footer_lines(end)), ..ReadOptions::default() })
    }))
}

/// What `footerLines` is for a footer that starts at `position`.
pub fn lines_to_end(text: &str, position: usize) -> usize {
    text::lines(text[position..].trim_end()).count()
}

/// Lines that are sparse or set apart, of which one starts with something that no row starts with.
fn may_be_footer(lines: &[Line], rows: &[Line], width: usize) -> bool {
    let is_odd = |line: &Line| {
        let (first, longest) = (line.cell(0), line.examples(rows, 0).map(|cell| cell.split(' ').count()).max());
        line.misfit(rows, 0).is_some_and(|usual| usual.is_value() || first.contains(' '))
            || first.split(' ').count() > longest.unwrap_or(1) + 1
            || first.contains(':')
                && Kind::of(first) == Kind::Words
                && !line.examples(rows, 0).any(|cell| cell.contains(':'))
    };
    let is_sparse =
        |line: &Line| line.is_lone() || line.cells.len() < width || line.is_spaced() && !rows[0].is_spaced();
    // It has cells, and they lie where the rows have none.
    let is_stray = |line: &Line| {
        let mut filled = (0..width).filter(|&at| !line.cell(at).is_empty()).peekable();
        filled.peek().is_some() && filled.all(|at| line.examples(rows, at).next().is_none())
    };
    match lines[0].follows_gap {
        true if lines.iter().all(is_stray) => true,
        true => lines.iter().all(|line| is_sparse(line) || is_odd(line)) && lines.iter().any(is_odd),
        false => width > 1 && lines.iter().all(is_sparse) && is_odd(&lines[0]),
    }
}
