//! Rows that don't fit their table: they widen it, are set aside, or raise a question.

use super::cells::Fields;
use super::layout::Layout;
use super::rows::{Rows, problem, span};
use super::sample::DELIMITERS;
use super::scan::Quoting;
use crate::error::{Error, Result};
use crate::read::bounds::starting_on;
use crate::read::question::{about_line, bad_row};
use crate::read::text::{line_at, without_bom};
use crate::read::{ReadOptions, limits};

/// Returns the columns' names, and the bad rows that it took out of `rows`.
pub fn settle(
    rows: &mut Rows,
    fields: Fields,
    layout: &Layout,
    options: &ReadOptions,
) -> Result<(Vec<String>, Vec<[u32; 2]>)> {
    let mut names = layout.header.clone().unwrap_or_else(|| vec![String::new(); layout.width]);
    let (mut bad, mut headers, mut widest) = (Vec::new(), Vec::new(), Vec::new());
    for record in &rows.misfits {
        let is_wide = record.fields > layout.width && record.quoting != Quoting::Unclosed;
        if is_wide && options.widen == Some(true) {
            limits::check_shape(0, record.fields)?;
            names.resize(names.len().max(record.fields), String::new());
            // A later export with more columns brings their names.
            let cells = || fields.cells(record).map(|cell| without_bom(&cell.unwrap_or_default()).to_owned());
            if layout.header.is_some() && cells().zip(&names).all(|(cell, name)| name.is_empty() || cell == *name) {
                cells().zip(&mut names).for_each(|(cell, name)| *name = cell);
                headers.push(span(record));
            } else {
                widest.push(record.fields);
            }
        } else if options.sets_bad_rows_aside() {
            bad.push(span(record));
        } else {
            let problem = problem(record, fields, layout).expect("a misfit has a problem");
            let mut error = about_line(bad_row(fields.text, record.start, problem), fields.text, record.start);
            if is_wide {
                let lone_name = (layout.width == 1).then(|| &fields.text[layout.first.clone()]);
                error = with_ways_to_fit(error, "Keep them:", ReadOptions::default(), fields.text, lone_name);
            }
            let line = line_at(fields.text, record.start);
            let is_another_table =
                rows.misfits.len() > 1 && rows.misfits.last().map(span) == rows.spans.last().copied();
            return Err(if is_another_table {
                error.or_read(format!("The table starts on line {line}"), starting_on(line, None))
            } else {
                error
            });
        }
    }
    if bad.len() + headers.len() > 0 {
        rows.spans.retain(|row| bad.binary_search(row).is_err() && headers.binary_search(row).is_err());
        rows.notes.append(&mut headers);
    }
    if names.len() > layout.width {
        rows.short_rows = rows.spans.len() - widest.iter().filter(|&&fields| fields == names.len()).count();
    }
    Ok((names, bad))
}

/// Adds the choices that keep such rows, each on top of `options`, with its label after `lead`.
/// `lone_name` is the header, if that is one field.
pub fn with_ways_to_fit(
    mut error: Error,
    lead: &str,
    options: ReadOptions,
    text: &str,
    lone_name: Option<&str>,
) -> Error {
    if let Some(header) = lone_name {
        // The header's own separator, if it has one, or else one that splits nothing.
        let is_in = |text: &str, delimiter| memchr::memchr(delimiter, text.as_bytes()).is_some();
        let own = DELIMITERS.into_iter().find(|&own| is_in(header, own));
        let delimiter = own.or_else(|| DELIMITERS.into_iter().chain([0x1f]).find(|&unused| !is_in(text, unused)));
        let way = if own.is_some() { "use its separator" } else { "read one column" };
        error = error
            .or_read(format!("{lead} {way}"), ReadOptions { delimiter: delimiter.map(char::from), ..options.clone() });
    }
    error.or_read(format!("{lead} add columns"), ReadOptions { widen: Some(true), ..options })
}
