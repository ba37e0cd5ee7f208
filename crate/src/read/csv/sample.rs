//! A file's first lines, split in the dialect that suits them best.

use std::collections::BTreeMap;

use super::cells::Fields;
use super::scan::{Dialect, Quoting, Record, Scanner};
use crate::read::ReadOptions;

/// Where they split a file equally well the first wins, because commas also turn up inside values.
const DELIMITERS: [u8; 4] = *b"\t;,|";
const LINES: usize = 500;
const BYTES: usize = 1 << 20;

pub struct Sample<'a> {
    text: &'a str,
    field_ends: Vec<u64>,
    pub dialect: Dialect,
    /// Without the blank ones.
    pub records: Vec<Record>,
}

impl<'a> Sample<'a> {
    pub fn best(text: &'a str, start: usize, delimiter: Option<u8>, options: &ReadOptions) -> Self {
        let either = |chosen: Option<bool>| chosen.map_or(vec![false, true], |chosen| vec![chosen]);
        let mut samples = Vec::new();
        for delimiter in delimiter.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]) {
            for backslash_escapes in either(options.backslash_escapes) {
                let split = |space_after_delimiter| {
                    Self::of(text, start, Dialect { delimiter, space_after_delimiter, backslash_escapes })
                };
                let sample = split(options.space_after_delimiter.unwrap_or(true));
                samples.push(if options.space_after_delimiter.is_some() || sample.is_spaced() {
                    sample
                } else {
                    split(false)
                });
            }
        }
        samples.into_iter().rev().max_by_key(Self::merit).expect("there is a delimiter to try")
    }

    fn of(text: &'a str, start: usize, dialect: Dialect) -> Self {
        let (mut scanner, mut records) = (Scanner::new(text, start, dialect), Vec::new());
        let blank = Fields { text, field_ends: &[], dialect };
        while !scanner.is_done() && records.len() < LINES && (records.len() < 8 || scanner.position() < start + BYTES) {
            scanner.advance(4096, &mut records);
            records.retain(|record| !blank.is_blank(record));
        }
        records.truncate(LINES);
        Self { text, field_ends: scanner.field_ends, dialect, records }
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields { text: self.text, field_ends: &self.field_ends, dialect: self.dialect }
    }

    /// The count of fields that covers the most cells. One odd line, however long, is no table.
    pub fn width(&self) -> usize {
        let mut lines = BTreeMap::<usize, usize>::new();
        for record in &self.records {
            *lines.entry(record.fields).or_default() += 1;
        }
        lines
            .into_iter()
            .max_by_key(|&(width, lines)| (lines > 1 && width > 1, width * lines))
            .map_or(1, |(width, _)| width)
    }

    /// From the first line that is as wide as the table.
    fn table(&self) -> &[Record] {
        let width = self.width();
        &self.records[self.records.iter().take_while(|record| record.fields < width).count()..]
    }

    fn is_spaced(&self) -> bool {
        self.width() > 1 && self.table().iter().all(|record| self.fields().is_spaced(record))
    }

    /// Lines that fit the table, less those that break it. A split into one column says nothing.
    fn merit(&self) -> (i64, bool) {
        let Some(first) = self.table().first().filter(|first| first.fields > 1) else {
            let faults = self.records.iter().filter(|record| record.quoting != Quoting::Sound || record.fields > 1);
            return (-(faults.count() as i64).min(1), self.dialect.delimiter == b',');
        };
        let width = self.width();
        let merit = |record: &Record| match record.fields {
            _ if record.quoting != Quoting::Sound => 0,
            fields if fields == width || fields == first.fields => 4,
            1 => -2,
            fields if fields < width => 3,
            _ => 1,
        };
        (self.table().iter().map(merit).sum::<i64>().max(i64::from(self.table().len() == self.records.len())), false)
    }
}
