//! JSON objects as rows: one to a line, one after another, in an array, or in a list inside a wrapper.

mod objects;
mod parts;
mod wrapper;

use std::rc::Rc;

use super::question::bad_row;
use super::text::{LineCounter, below_comments, is_comment, line_at, offset_in, without_bom};
use super::{FileFormat, ReadOptions, ReadReport, limits, unique_names};
use crate::error::{Error, FormatError, Result, RowProblem};
use crate::table::{Field, Table};
use crate::work::pause;
use objects::{JsonColumn, Objects};
use parts::{cause, leniently};

const SLICE_BYTES: usize = 1 << 18;
const NOT_BY_LINES: &str = "the file is not JSON with an object on each line, or one bare array";

pub async fn read(text: String, options: &ReadOptions) -> Result<Table> {
    let mut reader = Reader {
        text: &text,
        options,
        objects: Objects::default(),
        report: ReadReport::new(FileFormat::JsonLines),
        lines: LineCounter::default(),
        paused_at: 0,
    };
    reader.read().await?;
    let Reader { mut objects, report, .. } = reader;
    if objects.names.is_empty() {
        return Err(FormatError::NoMembers.into());
    }
    let (names, rows) = (unique_names(std::mem::take(&mut objects.names)), objects.row_ends.len());
    let data = Rc::new((text, objects));
    let field = |(name, column)| Field::text(name, Rc::new(JsonColumn { data: data.clone(), column }));
    Ok(Table::new(names.into_iter().zip(0..).map(field).collect(), rows, vec![report]))
}

struct Reader<'a> {
    text: &'a str,
    options: &'a ReadOptions,
    objects: Objects,
    report: ReadReport,
    lines: LineCounter,
    paused_at: usize,
}

impl<'a> Reader<'a> {
    async fn read(&mut self) -> Result<()> {
        let body = without_bom(self.text);
        let document = below_comments(body).trim_end().trim_end_matches("```").trim_end();
        let values = self.values_of(document)?;
        let pointer = match (&self.options.records, values.as_deref()) {
            (Some(pointer), _) => pointer.clone(),
            (None, Some([object])) if document.starts_with('{') => wrapper::find(object)?,
            (None, _) => String::new(),
        };
        if document.starts_with('[') {
            self.report.format = FileFormat::Json;
            if document.len() < body.trim().len() {
                self.report.beyond_spark = Some(NOT_BY_LINES);
            }
        }
        let by_lines = !document.starts_with('[') && !document.contains(['\n', '\r']) || values.is_none();
        let records: Box<dyn Iterator<Item = &'a str>> = match values.filter(|_| !by_lines) {
            Some(values) => Box::new(values.into_iter()),
            None => Box::new(body.lines().flat_map(|line| line.split('\r'))),
        };
        for record in records {
            let position = offset_in(self.text, record);
            if record.trim().is_empty() {
                self.report.blank.add(|| self.lines.line_at(self.text, position));
            } else if is_comment(record) {
                self.report.set_aside(self.lines.line_at(self.text, position), record);
            } else if !pointer.is_empty() {
                self.add_list(without_bom(record), &pointer).await?;
            } else if let Err(error) = self.push(without_bom(record)) {
                self.add_several(record, &error).await?;
            }
            self.pace(position).await?;
        }
        Ok(())
    }

    /// The document's values, unless it has one on each of several lines.
    fn values_of(&mut self, document: &'a str) -> Result<Option<Vec<&'a str>>> {
        if document.starts_with('[') {
            let in_several_arrays = |_| {
                self.report.beyond_spark = Some(NOT_BY_LINES);
                let arrays = parts::sequence(document)?.into_iter().map(parts::items);
                Ok(arrays.collect::<serde_json::Result<Vec<_>>>()?.concat())
            };
            return parts::items(document)
                .or_else(in_several_arrays)
                .map(Some)
                .map_err(|error| self.damaged(document, &error));
        }
        let first_line = document.split(['\r', '\n']).next().unwrap_or_default();
        match parts::sequence(first_line) {
            Ok(values) => Ok((first_line.len() == document.len()).then_some(values)),
            Err(error) if error.is_eof() => match parts::sequence(document) {
                Ok(values) => {
                    self.report.beyond_spark = Some(NOT_BY_LINES);
                    Ok(Some(values))
                }
                Err(error) if first_line.trim_end().ends_with(['{', '[']) => Err(self.damaged(document, &error)),
                Err(_) => Ok(None),
            },
            Err(_) => Ok(None),
        }
    }

    fn damaged(&self, document: &str, error: &serde_json::Error) -> Error {
        let line = error.line() + line_at(self.text, offset_in(self.text, document)) - 1;
        Error::new(FormatError::DamagedJson { cause: cause(error) }).on_line(line)
    }

    fn push(&mut self, object: &'a str) -> serde_json::Result<()> {
        let position = offset_in(self.text, object);
        leniently(object, |json| self.objects.push(json, position))
    }

    /// A line that is not one object may be several with nothing between them, or end in a comma.
    async fn add_several(&mut self, line: &'a str, error: &serde_json::Error) -> Result<()> {
        match parts::sequence(without_bom(line).trim_end().trim_end_matches(',')) {
            Ok(objects) if !objects.is_empty() && objects.iter().all(|object| object.starts_with('{')) => {
                self.report.beyond_spark = Some(NOT_BY_LINES);
                self.add_all(objects).await
            }
            _ => self.bad_row(line, RowProblem::NotAnObject(cause(error))),
        }
    }

    async fn add_list(&mut self, line: &'a str, pointer: &str) -> Result<()> {
        self.report.format = FileFormat::Json;
        self.report.records = Some(pointer.into());
        self.report.beyond_spark = Some("the rows are a list inside a JSON object");
        for object in parts::sequence(line).unwrap_or(vec![line]) {
            match wrapper::records(object, pointer) {
                Some(records) => self.add_all(records).await?,
                None => self.bad_row(object, RowProblem::NoList(pointer.into()))?,
            }
        }
        Ok(())
    }

    async fn add_all(&mut self, objects: Vec<&'a str>) -> Result<()> {
        for object in objects {
            if let Err(error) = self.push(object) {
                self.bad_row(object, RowProblem::NotAnObject(cause(&error)))?;
            }
            self.pace(offset_in(self.text, object)).await?;
        }
        Ok(())
    }

    fn bad_row(&mut self, record: &str, problem: RowProblem) -> Result<()> {
        let position = offset_in(self.text, record);
        if !self.options.sets_bad_rows_aside() {
            return Err(bad_row(self.text, position, problem));
        }
        self.report.set_aside(self.lines.line_at(self.text, position), record);
        Ok(())
    }

    async fn pace(&mut self, position: usize) -> Result<()> {
        if position > self.paused_at + SLICE_BYTES {
            self.paused_at = position;
            pause("Reading rows", position, self.text.len()).await;
        }
        limits::check_shape(self.objects.row_ends.len(), self.objects.names.len())
    }
}
