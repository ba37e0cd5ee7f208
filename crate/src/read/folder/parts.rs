//! How all of a table's text parts are read. Judged alone, a short part could lose its first row as a header, or be
//! split in another way than the rest.

use std::io::Read;

use flate2::bufread::MultiGzDecoder;
use hashbrown::HashMap;

use super::names::job_of_part;
use crate::error::{Error, ErrorCode, FolderError, Result};
use crate::read::csv::layout::{self, Layout};
use crate::read::format::{Container, container, is_delimited};
use crate::read::{File, ReadOptions, question, text};
use crate::table::loose_name;
use crate::work::pause;

const TOP_BYTES: usize = 16 << 10;
/// So many different first lines are judged, each by the rows below it in so many files.
const LINES_JUDGED: usize = 20;
const FILES_A_LINE: usize = 3;

/// `given`, with what holds for every one of these parts.
pub async fn shared_options(files: &[File], given: &ReadOptions) -> Result<ReadOptions> {
    let mut options = given.clone();
    let is_job_output = files.iter().all(|file| job_of_part(&file.name).is_some());
    if is_job_output {
        // A job writes no titles, comments, totals or wrappers, whatever its rows look like.
        options.records.get_or_insert_default();
        options.keep_notes.get_or_insert(true);
        options.skip_lines.get_or_insert(0);
    }
    if given.header.is_none() && files.len() > 1 {
        options.header = have_headers(files, &options).await.map_err(|(error, name)| {
            let error = question::about_file(error, name, false, &[], given);
            if error.excerpt().is_some() { error.in_file(name) } else { error }
        })?;
    }
    if is_job_output && options.header == Some(false) && files.iter().all(|file| file.name.contains(".csv")) {
        let rows = String::from_iter(files.iter().filter_map(top).take(LINES_JUDGED).map(|top| top + "\n"));
        let delimiter = layout::find(&rows, &options).ok().map(|layout| layout.dialect.delimiter.into());
        options.delimiter = options.delimiter.or(delimiter);
    }
    Ok(options)
}

/// An error comes with the file that it is about.
async fn have_headers<'a>(
    files: &'a [File],
    options: &ReadOptions,
) -> std::result::Result<Option<bool>, (Error, &'a str)> {
    let (mut lines, mut line_of_job) = (Vec::<FirstLine>::new(), HashMap::new());
    for (done, file) in files.iter().enumerate() {
        pause("Reading headers", done, files.len()).await;
        let own = options.for_file(&file.name);
        let Some(top) = top(file).filter(|top| own.header.is_none() && is_delimited(top, &own)) else { continue };
        let Some((_, text)) = text::lines(&top).next() else { continue };
        let job = job_of_part(&file.name).filter(|job| !job.is_empty());
        if job.is_some() && line_of_job.entry(job).or_insert_with(|| text.to_owned()) != text {
            return Ok(Some(false));
        }
        match lines.iter().position(|line| line.text == text) {
            Some(known) if lines[known].layouts.len() < FILES_A_LINE => {
                lines[known].layouts.push(layout::find(&top, &own))
            }
            None if lines.len() < LINES_JUDGED => {
                lines.push(FirstLine { text: text.into(), file: &file.name, layouts: vec![layout::find(&top, &own)] });
            }
            _ => {}
        }
    }
    let alike = |line: &FirstLine| line.names().zip(lines[0].names()).is_some_and(|(a, b)| are_alike(a, b));
    match &lines[..] {
        [] => Ok(None),
        _ if lines.iter().all(alike) || lines.iter().all(FirstLine::is_sure_header) => Ok(Some(true)),
        [only] => match only.layouts.iter().find_map(|layout| layout.as_ref().err()) {
            _ if only.layouts.iter().any(Result::is_ok) => Ok(Some(false)),
            Some(doubt) if doubt.code() == ErrorCode::AmbiguousHeader => Err((doubt.clone(), only.file)),
            _ => Ok(None),
        },
        _ if !lines.iter().any(FirstLine::is_sure_header) => Ok(Some(false)),
        [first, ..] => {
            let with = |header| ReadOptions { header: Some(header), ..ReadOptions::default() };
            let question = Error::new(FolderError::SomePartsLackHeaders)
                .or_read("Every first line is a row", with(false))
                .or_read("Every first line is a header", with(true));
            Err((question, first.file))
        }
    }
}

struct FirstLine<'a> {
    text: String,
    file: &'a str,
    /// How some of the files that start with it would be read alone.
    layouts: Vec<Result<Layout>>,
}

impl FirstLine<'_> {
    fn names(&self) -> Option<&[String]> {
        self.layouts.iter().flatten().find_map(|layout| layout.header.as_deref())
    }

    fn is_sure_header(&self) -> bool {
        self.layouts.iter().flatten().any(|layout| layout.header.is_some() && layout.is_header_sure)
    }
}

/// Whether more than half of the longer list's names are in the other too, as when a table gains columns.
pub fn are_alike(a: &[String], b: &[String]) -> bool {
    let names = hashbrown::HashSet::<String>::from_iter(a.iter().map(|name| loose_name(name)));
    2 * b.iter().filter(|name| names.contains(&loose_name(name))).count() > a.len().max(b.len())
}

/// The first whole lines of a text file. A fault in it is left for its reader to report.
fn top(file: &File) -> Option<String> {
    if file.name.ends_with(".parquet") {
        return None;
    }
    let mut bytes = file.start(TOP_BYTES).ok()?;
    match container(&bytes).ok()? {
        Container::Text => {}
        Container::Gzip => {
            let packed = std::mem::take(&mut bytes);
            // The stream is cut short, so it fails after what it could unpack.
            MultiGzDecoder::new(&packed[..]).take(TOP_BYTES as u64).read_to_end(&mut bytes).ok();
        }
        _ => return None,
    }
    if bytes.len() == TOP_BYTES {
        bytes.truncate(memchr::memrchr(b'\n', &bytes)?);
    }
    Some(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}
