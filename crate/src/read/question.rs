//! What a question about a file shows, and which files its answers are for.

use super::format::{Container, container};
use super::text::{LineCounter, line_at, lines, without_bom};
use super::{BadRows, File, ReadOptions};
use crate::error::{Choice, Error, ErrorCode, Excerpt, FileError, RowProblem};

const FIRST_LINES: usize = 8;
const LAST_LINES: usize = 6;
const LINES_AROUND: usize = 2;
const LINE_BYTES: usize = 200;

fn excerpt_around(text: &str, position: usize) -> Excerpt {
    let above = lines(&text[..position]).nth_back(LINES_AROUND).map_or(0, |(start, _)| start);
    let last = lines(text.trim_end()).nth_back(LAST_LINES - 1).map_or(0, |(start, _)| start);
    let parts = [(0, FIRST_LINES), (above.min(last), 2 * LINES_AROUND + 1), (last, LAST_LINES)];
    let (mut shown, mut counter) = (Vec::<(usize, String)>::new(), LineCounter::default());
    for (start, count) in parts {
        let rest = lines(text[start..].trim_end()).take(count);
        for (number, (_, line)) in (counter.line_at(text, start)..).zip(rest) {
            if shown.last().is_none_or(|&(last, _)| last < number) {
                shown.push((number, without_bom(&line[..line.floor_char_boundary(LINE_BYTES)]).into()));
            }
        }
    }
    Excerpt { line: line_at(text, position), lines: shown }
}

/// The rest of the line from `position`.
pub fn line_from(text: &str, position: usize) -> String {
    lines(&text[position..]).next().map_or("", |(_, line)| line).into()
}

/// An error about the line that starts at `position`, which shows the lines around it.
pub fn about_line(error: Error, text: &str, position: usize) -> Error {
    let excerpt = excerpt_around(text, position);
    error.on_line(excerpt.line).showing(excerpt)
}

pub fn bad_row(text: &str, position: usize, problem: RowProblem) -> Error {
    let set_aside = ReadOptions { bad_rows: Some(BadRows::SetAside), ..ReadOptions::default() };
    Error::new(FileError::BadRow { text: line_from(text, position), problem })
        .on_line(line_at(text, position))
        .or_read("Set such rows aside and go on", set_aside)
}

/// Makes each choice a whole set of options. Among several files it changes only the one in doubt, except that an
/// encoding also goes to those of the `unread` files that are not UTF-8 either.
pub fn about_file(mut error: Error, name: &str, several: bool, unread: &[File], given: &ReadOptions) -> Error {
    let needs_encoding = |file: &&File| {
        matches!(container(file.bytes()), Ok(Container::Text))
            && given.for_file(&file.name).encoding.is_none()
            && !file.is_utf8()
    };
    let others = if error.code() == ErrorCode::Encoding { unread } else { &[] };
    let names = Vec::from_iter(others.iter().filter(needs_encoding).map(|file| &*file.name).chain([name]));
    for choice in error.choices_mut() {
        let Choice::Read { options, .. } = choice else { continue };
        let change = std::mem::take(options);
        if several || given.files.is_some() {
            *options = given.clone();
            for &name in &names {
                options.change_file(name, change.clone());
            }
        } else {
            *options = change.or(given);
        }
    }
    error.choices_mut().retain(|choice| !matches!(choice, Choice::Read { options, .. } if options == given));
    if several { error.in_file(name) } else { error }
}
