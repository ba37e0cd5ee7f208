//! Finds a table's first line, below any titles and export details.

use super::header::Heading;
use super::line::{Kind, Line};
use crate::read::text::{is_comment, without_bom};
use crate::table::name::Name;

/// More lines than this, not counting comments, are a table of their own.
const MAX_TITLES: usize = 30;

/// A label and its value, such as `Exported:,2024-03-01`, or a comment that can't be a header behind a `#`.
pub fn is_remark(line: &Line, width: usize) -> bool {
    let is_labelled = line.cell(0).ends_with(':') && !line.filled().all(|cell| cell.ends_with(':'));
    let is_sentence = line.is_lone() || line.is_spaced() && (line.cells.len() != width || line.words() > 4);
    is_labelled || is_comment(line.text) && is_sentence
}

/// A file's first lines from the first that is no remark, and the count of cells that most have.
pub struct LeadingLines<'a> {
    pub lines: &'a [Line<'a>],
    pub width: usize,
}

impl<'a> LeadingLines<'a> {
    /// The highest and the lowest line on which the table could start. They are the same unless there is a doubt.
    pub fn first_line(&self, may_have_header: bool) -> [usize; 2] {
        let top = self.lines.iter().position(|line| !self.is_title(line)).unwrap_or(0);
        let later = top + 1..if may_have_header { self.lines.len().min(top + MAX_TITLES) } else { 0 };
        if let Some((at, signs)) =
            later.clone().map(|at| (at, self.signs_of_one_column(at))).find(|&(_, signs)| signs > 1)
        {
            let is_sure = signs > 2 && self.lines[..at].iter().all(|line| line.is_lone() || line.is_spaced());
            return [if is_sure { at } else { top }, at];
        }
        let mut above_rows = later.take_while(|&at| at == top + 1 || !self.is_row(at - 1));
        let lowest = above_rows.find(|&at| self.may_head(top, at)).unwrap_or(top);
        let Some(highest) = (0..lowest).find(|&at| self.may_belong(at, lowest)) else { return [lowest; 2] };
        // If that line is a row, its header may be above it.
        let joins = |&at: &usize| {
            !self.lines[at + 1].follows_gap && self.lines[at].cells.len() >= self.lines[highest].cells.len()
        };
        [(0..highest).rev().take_while(joins).last().unwrap_or(highest), lowest]
    }

    fn is_title(&self, line: &Line) -> bool {
        // pandas leaves its index unnamed, so the only name may be the last.
        let is_last_name = line.cell(0).is_empty() && line.used_width() == self.width;
        self.width > 1 && line.is_lone() && !is_last_name || is_remark(line, self.width)
    }

    fn heading(&self, at: usize) -> Heading<'a> {
        Heading::of(&self.lines[at..])
    }

    fn is_row(&self, at: usize) -> bool {
        let Heading { line, rows } = self.heading(at);
        let shares_values =
            |column| line.usual_kind(rows, column).is_some_and(|kind| kind.is_value() && kind == line.kind(column));
        line.cells.len() == self.width && line.could_be_among(rows) && (0..self.width).any(shares_values)
    }

    /// Whether two signs say that line `at` is the header, and not one of those from `top` on.
    fn may_head(&self, top: usize, at: usize) -> bool {
        let (above, heading @ Heading { line, rows }) = (&self.lines[top..at], self.heading(at));
        if line.cells.len() < self.width
            || line.is_lone()
            || self.is_title(line)
            || without_bom(line.text).eq_ignore_ascii_case(above[0].text)
        {
            return false;
        }
        let is_sentence = |above: &Line| above.is_spaced() && !line.is_spaced() && above.words() > 2;
        let is_narrower =
            |above: &Line| above.cells.len() < line.used_width() || is_comment(above.text) && is_sentence(above);
        let is_slighter = |above: &Line| {
            above.used_width() < line.used_width()
                || above.filled().count() * 2 <= line.filled().count()
                || above.used_width() > self.width && above.has_values()
                || is_sentence(above)
                || above.is_spaced() && !line.is_spaced() && (above.cells.len() != self.width || heading.stands_out())
                || above.cell(0).starts_with('#') && above.used_width() != self.width
        };
        let is_set_apart = line.follows_gap && !rows.first().is_some_and(|next| next.follows_gap);
        let ends_details = at > top + 1
            && heading.stands_out()
            && !self.heading(at - 1).stands_out()
            && !above[1..].iter().any(|above| above.could_be_among(rows));
        count(&[
            heading.is_evident(),
            is_set_apart,
            above.iter().all(is_slighter),
            above.iter().all(is_narrower),
            ends_details,
        ]) > 1
            && heading.reads_as_names()
    }

    /// Above one column every line is as wide as the table, so only its words can tell a title.
    fn signs_of_one_column(&self, at: usize) -> usize {
        let (above, heading) = (&self.lines[..at], self.heading(at));
        let first = above[0].cell(0);
        if heading.rows.is_empty()
            || self.lines[at..].iter().any(|line| line.cells.len() > 1)
            || first.starts_with(char::is_lowercase)
            || above[0].is_lone() && Name::new(first).names_an_id()
            || heading.line.kind(0) != Kind::Words
            || above.len() > 4
        {
            return 0;
        }
        let is_phrase = first.contains(' ') || !above[0].is_lone();
        count(&[is_phrase, heading.line.follows_gap, heading.names_an_id(), heading.heads_values()])
    }

    /// Whether a line above `start` could be a row of that table, or its header.
    fn may_belong(&self, at: usize, start: usize) -> bool {
        let (line, between, heading) = (&self.lines[at], &self.lines[at + 1..start], self.heading(start));
        let is_evident = heading.is_evident();
        if is_remark(line, self.width) || is_comment(line.text) && line.words() > 3 && is_evident {
            return false;
        }
        let is_row = |line: &Line| line.could_be_among(heading.rows);
        let first_name = |line: &'a Line| line.text.split([',', ';', '\t', '|']).next().filter(|name| !name.is_empty());
        let has_same_name = first_name(line).is_some_and(|name| Some(name) == first_name(heading.line));
        let heads_rows = between.iter().all(is_row)
            && (between.len() > 3 || between.iter().any(|row| !row.is_lone() && row.has_values()));
        if has_same_name || heads_rows || is_table(line, between) || between.len() > MAX_TITLES {
            return true;
        }
        let follows_gap = self.lines[at + 1..=start].iter().any(|line| line.follows_gap);
        if line.is_lone() {
            // One name may head values that hold a separator, such as `Lee, Ann` or `1,5`.
            let is_title = is_evident || (line.words() > 1 || line.cells.len() > 2) && !heading.line.is_spaced();
            return !follows_gap && (!is_title || !heading.reads_as_names() || line.has_values() && is_row(line));
        }
        let is_as_wide = line.used_width() == self.width;
        let is_prose = line.is_spaced() && !heading.line.is_spaced() || line.cell(0).starts_with('#');
        let fits = is_row(line) || at == 0 && between.is_empty() && !line.has_values();
        match (is_prose, follows_gap) {
            (true, true) => false,
            (true, false) => is_as_wide || !is_evident,
            (false, true) => fits && (is_as_wide || !is_evident),
            (false, false) => fits || is_as_wide,
        }
    }
}

/// Whether lines are a table of their own. Export details are a few labels, each with one value.
fn is_table(first: &Line, rows: &[Line]) -> bool {
    let rows = &rows[..rows.iter().take_while(|row| !row.is_lone() && !row.follows_gap).count()];
    let heading = Heading { line: first, rows };
    let are_details = rows.iter().all(|row| row.used_width() == 2 && row.kind(0) == Kind::Words);
    !first.is_lone()
        && !first.has_values()
        && rows.len() > usize::from(are_details) * 3
        && heading.is_set_apart_by_type()
}

fn count(signs: &[bool]) -> usize {
    signs.iter().filter(|&&sign| sign).count()
}
