//! JSON objects as rows: one to a line, one after another, in an array, or in a list inside a wrapper.

use super::parts::{self, Cutter};
use super::records::{Records, SLICE_BYTES};
use super::{damage, wrapper};
use crate::error::{Error, FormatError, Result, RowProblem};
use crate::read::question::bad_row;
use crate::read::text::{LineCounter, below_comments, is_comment, line_at, lines, offset_in, without_bom};
use crate::read::{FileFormat, ReadOptions, ReadReport};
use crate::table::Table;
use crate::values::json::scan::Scanner;
use crate::work::pause;

const NOT_BY_LINES: &str = "the file is not JSON with an object on each line, or one bare array";

/// `head_start` has the rows that were read while the file arrived.
pub async fn read(text: String, options: &ReadOptions, head_start: Option<Records>) -> Result<Table> {
    let mut reader = Reader {
        text: &text,
        options,
        pointer: options.records.clone().unwrap_or_default(),
        records: head_start.filter(|_| options.records.is_none()).unwrap_or_else(|| Records::new(&text)),
        report: ReadReport::new(FileFormat::JsonLines),
        lines: LineCounter::default(),
        paused_at: 0,
    };
    reader.read().await?;
    let Reader { records, report, .. } = reader;
    records.into_table(text, report)
}

struct Reader<'a> {
    text: &'a str,
    options: &'a ReadOptions,
    /// Where each record has its list of rows. Empty if it is a row itself.
    pointer: String,
    records: Records,
    report: ReadReport,
    lines: LineCounter,
    paused_at: usize,
}

impl<'a> Reader<'a> {
    async fn read(&mut self) -> Result<()> {
        let body = without_bom(self.text);
        let document = below_comments(body).trim_end().trim_end_matches("```").trim_end();
        let values = if document.starts_with('[') {
            self.report.format = FileFormat::Json;
            if document.len() < body.trim().len() {
                self.report.beyond_spark = Some(NOT_BY_LINES);
            }
            self.add_plain_rows().await?;
            self.further_items(document).await?
        } else {
            let Some(values) = self.values_of(document).await? else { return self.add_lines().await };
            self.records = Records::new(self.text);
            if let (None, [object]) = (&self.options.records, &values[..])
                && document.starts_with('{')
            {
                self.pointer = wrapper::find(object).await?;
            }
            if is_one_line(document) {
                return self.add_lines().await;
            }
            values
        };
        for value in values {
            self.add(value).await?;
        }
        Ok(())
    }

    async fn add_plain_rows(&mut self) -> Result<()> {
        while self.pointer.is_empty() && self.records.advance(self.text) {
            self.pace(self.records.at).await?;
        }
        Ok(())
    }

    async fn add_lines(&mut self) -> Result<()> {
        loop {
            self.add_plain_rows().await?;
            let rest = &self.text[self.records.at..];
            let Some((_, line)) = lines(rest).next().filter(|_| !rest.is_empty()) else { return Ok(()) };
            self.add(line).await?;
            let line_end = if rest[line.len()..].starts_with("\r\n") { 2 } else { 1 };
            self.records.at += rest.len().min(line.len() + line_end);
        }
    }

    /// Those that are not rows yet, of a document that is an array, or several.
    async fn further_items(&mut self, document: &'a str) -> Result<Vec<&'a str>> {
        let mut cutter = Cutter::new(document, self.records.at - offset_in(self.text, document));
        let has_more = match self.records.rows {
            0 => cutter.scanner.open().map(|closer| !cutter.scanner.eat(closer)),
            _ => cutter.scanner.has_more(b']'),
        };
        let cut = async { Some((cutter.further_children(b']', has_more?).await?, cutter.sequence().await?)) };
        let Some((first, arrays)) = cut.await else { return Err(self.damaged(&cutter)) };
        let mut items = Vec::from_iter(first.into_iter().map(|(_, item)| item));
        for array in arrays {
            self.report.beyond_spark = Some(NOT_BY_LINES);
            items.extend(parts::items(array).await.ok_or_else(|| damage::no_array(self.text, array))?);
        }
        Ok(items)
    }

    /// The document's values, unless it has one on each of several lines.
    async fn values_of(&mut self, document: &'a str) -> Result<Option<Vec<&'a str>>> {
        // A tombstone is on one line however the objects are laid out.
        let first_line =
            lines(document).map(|(_, line)| line).find(|line| !["null", ""].contains(line)).unwrap_or_default();
        let mut cutter = Cutter::new(first_line, 0);
        if let Some(values) = cutter.sequence().await {
            return Ok((first_line.len() == document.len()).then_some(values));
        }
        if cutter.scanner.is_too_deep || !damage::fault(first_line).is_some_and(|fault| fault.is_eof()) {
            return Ok(None);
        }
        let mut cutter = Cutter::new(document, 0);
        let values = cutter.sequence().await;
        if values.is_some() {
            self.report.beyond_spark = Some(NOT_BY_LINES);
        } else if first_line.trim_end().ends_with(['{', '[']) {
            return Err(self.damaged(&cutter));
        }
        Ok(values)
    }

    /// Why `cutter` refused its document.
    fn damaged(&self, cutter: &Cutter) -> Error {
        let Scanner { text: document, at, is_too_deep, .. } = cutter.scanner;
        match is_too_deep {
            true => Error::new(FormatError::DeepJson).on_line(line_at(self.text, offset_in(self.text, document) + at)),
            false => damage::damaged(self.text, document, damage::fault(document)),
        }
    }

    /// A line, or a value of the document.
    async fn add(&mut self, record: &'a str) -> Result<()> {
        let position = offset_in(self.text, record);
        if record.trim().is_empty() {
            self.report.blank.add(|| self.lines.line_at(self.text, position));
        } else if is_comment(record) {
            self.report.set_aside(self.lines.line_at(self.text, position), record);
        } else if !self.pointer.is_empty() {
            self.add_list(without_bom(record)).await?;
        } else if !self.push(without_bom(record)) {
            self.add_several(record).await?;
        }
        self.pace(position).await
    }

    /// Adds an object as a row. A tombstone is a row of nulls, as in Spark.
    fn push(&mut self, record: &'a str) -> bool {
        let position = offset_in(self.text, record);
        if record.trim_ascii() != "null" {
            let text = &self.text[..position + record.len()];
            let is_last = |after: Scanner| text[after.at..].trim_ascii().is_empty().then_some(());
            return self.records.add(Scanner::new(text, position), is_last).is_some();
        }
        self.records.add_nulls();
        self.report.tombstones.add(|| self.lines.line_at(self.text, position));
        if self.report.format == FileFormat::Json {
            self.report.beyond_spark.get_or_insert("Spark reads no row of a JSON array that holds a null");
        }
        true
    }

    /// A line that is not one object may be several with nothing between them, or end in a comma.
    async fn add_several(&mut self, line: &'a str) -> Result<()> {
        match parts::sequence(without_bom(line).trim_end().trim_end_matches(',')).await {
            Some(objects) if !objects.is_empty() && objects.iter().all(|it| it.starts_with('{') || *it == "null") => {
                self.report.beyond_spark = Some(NOT_BY_LINES);
                self.add_all(objects).await
            }
            _ => self.not_an_object(line),
        }
    }

    async fn add_list(&mut self, line: &'a str) -> Result<()> {
        self.report.format = FileFormat::Json;
        self.report.records = Some(self.pointer.clone());
        self.report.beyond_spark = Some("the rows are a list inside a JSON object");
        for object in parts::sequence(line).await.unwrap_or(vec![line]) {
            match wrapper::records(object, &self.pointer).await {
                Some(records) => self.add_all(records).await?,
                None => self.bad_row(object, RowProblem::NoList(self.pointer.clone()))?,
            }
        }
        Ok(())
    }

    async fn add_all(&mut self, objects: Vec<&'a str>) -> Result<()> {
        for object in objects {
            if !self.push(object) {
                self.not_an_object(object)?;
            }
            self.pace(offset_in(self.text, object)).await?;
        }
        Ok(())
    }

    fn not_an_object(&mut self, record: &str) -> Result<()> {
        self.bad_row(record, damage::why_no_object(without_bom(record)))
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
        if position > self.paused_at + SLICE_BYTES / 2 {
            self.paused_at = position;
            pause("Reading rows", position, self.text.len()).await;
        }
        self.records.check_shape()
    }
}

fn is_one_line(text: &str) -> bool {
    lines(text).nth(1).is_none()
}
