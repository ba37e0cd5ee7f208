//! A file's first lines, split in the dialect that suits them best.

use hashbrown::HashMap;

use super::cells::Fields;
use super::scan::{Dialect, Quoting, Record, Scanner};
use crate::read::ReadOptions;
use crate::values::is_number_or_time;

/// Where they split a file equally well the first wins, because commas also turn up inside values.
pub const DELIMITERS: [u8; 4] = *b"\t;|,";
const LINES: usize = 500;
const BYTES: usize = 1 << 20;

pub struct Sample<'a> {
    text: &'a str,
    field_ends: Vec<u64>,
    pub dialect: Dialect,
    /// Without the blank ones.
    pub records: Vec<Record>,
    pub width: usize,
}

/// That of a delimiter other than the comma, where it splits no line and there are no quotes.
const MERIT_OF_ABSENT: Merit = (0, false, LINES, false);

type Merit = (usize, bool, usize, bool);

impl<'a> Sample<'a> {
    pub fn best(text: &'a str, start: usize, delimiter: Option<u8>, options: &ReadOptions) -> Self {
        let start = text.len() - text[start..].trim_start_matches(['\r', '\n']).len();
        let mut best: Option<(Merit, Self)> = None;
        for &delimiter in delimiter.as_ref().map_or(&DELIMITERS[..], std::slice::from_ref).iter().rev() {
            // Without quotes, a delimiter that these bytes lack would have its lines within them, and split none.
            if let Some((merit, sample)) = &best
                && *merit > MERIT_OF_ABSENT
                && memchr::memchr2(delimiter, b'"', sample.scanned()).is_none()
            {
                continue;
            }
            let sample = |backslash_escapes| Self::split(text, start, delimiter, backslash_escapes, options);
            let standard = sample(options.backslash_escapes.unwrap_or(false));
            let may_be_escaped = options.backslash_escapes.is_none() && standard.trips_on_a_backslash();
            for sample in may_be_escaped.then(|| sample(true)).into_iter().chain([standard]) {
                let merit = sample.merit();
                if best.as_ref().is_none_or(|(best, _)| merit >= *best) {
                    best = Some((merit, sample));
                }
            }
        }
        best.expect("there is a delimiter to try").1
    }

    /// With a space after each delimiter, if the lines have one.
    fn split(text: &'a str, start: usize, delimiter: u8, backslash_escapes: bool, options: &ReadOptions) -> Self {
        let space_after_delimiter = options.space_after_delimiter.unwrap_or(true);
        let sample = Self::of(text, start, Dialect { delimiter, space_after_delimiter, backslash_escapes });
        if options.space_after_delimiter.is_some() || sample.is_spaced() {
            return sample;
        }
        let (dialect, scanned) = (Dialect { space_after_delimiter: false, ..sample.dialect }, sample.scanned());
        // The two differ only at a quote after a space.
        match memchr::memchr_iter(b'"', scanned).any(|at| scanned[..at].ends_with(b" ")) {
            true => Self::of(text, start, dialect),
            false => Self { dialect, ..sample },
        }
    }

    fn of(text: &'a str, start: usize, dialect: Dialect) -> Self {
        let (mut scanner, mut records, mut found) = (Scanner::new(start, dialect), Vec::new(), Vec::new());
        let blank = Fields { text, field_ends: &[], dialect };
        let is_enough = |lines: usize, bytes: usize| {
            lines >= LINES || lines >= 8 && bytes > BYTES || lines > 0 && bytes > 8 * BYTES
        };
        while !scanner.is_done(text) && !is_enough(records.len(), scanner.position().saturating_sub(start)) {
            found.clear();
            scanner.advance(text, 4096, &mut found);
            records.extend(found.iter().filter(|record| !blank.is_blank(record)));
        }
        records.truncate(LINES);
        let sample = Self { text, field_ends: scanner.field_ends, dialect, records, width: 0 };
        Self { width: sample.width_from(0), ..sample }
    }

    fn scanned(&self) -> &'a [u8] {
        &self.text.as_bytes()[..self.text.len().min(self.field_ends.len() * 64)]
    }

    pub fn fields(&self) -> Fields<'_> {
        Fields { text: self.text, field_ends: &self.field_ends, dialect: self.dialect }
    }

    /// The count of fields that covers the most cells from `position` on. One odd line, however long, is no table.
    pub fn width_from(&self, position: usize) -> usize {
        let mut lines = HashMap::<usize, usize>::new();
        let records = &self.records[self.records.iter().take_while(|record| record.start < position).count()..];
        for run in records.chunk_by(|a, b| a.fields == b.fields) {
            *lines.entry(run[0].fields).or_default() += run.len();
        }
        lines
            .into_iter()
            .max_by_key(|&(width, lines)| (lines > 1 && width > 1, width * lines, width))
            .map_or(1, |(width, _)| width)
    }

    /// From the first line that is as wide as the table.
    fn table(&self) -> &[Record] {
        &self.records[self.records.iter().take_while(|record| record.fields < self.width).count()..]
    }

    fn trips_on_a_backslash(&self) -> bool {
        let width = self.table().first().map_or(1, |first| first.fields);
        let mut broken = self.records.iter().filter(|record| record.quoting != Quoting::Sound || record.fields > width);
        broken.any(|record| self.text[record.start..record.end].contains('\\'))
    }

    /// A few lines at the top may be titles. Should one of them be the header, reading the rows will show it.
    fn is_spaced(&self) -> bool {
        let table = self.table();
        let spaced = table.iter().rev().take_while(|record| self.fields().is_spaced(record));
        self.width > 1
            && spaced.filter(|record| record.fields > 1).count() * 2
                >= table.iter().filter(|record| record.fields > 1).count()
    }

    /// The longest run of lines that the dialect splits, then how many of them it splits evenly.
    ///
    /// A character that only turns up inside values misses the header, so its run is the shorter one.
    fn merit(&self) -> Merit {
        let (width, table, is_spaced) = (self.width, self.table(), self.is_spaced());
        let split = table.iter().filter(|record| record.fields > 1).count();
        let splits_the_top = self.records.first().is_some_and(|first| first.fields > 1);
        if !splits_the_top && (width == 1 || split * 3 <= table.len()) {
            let whole = self.records.iter().filter(|record| record.fields == 1 && record.quoting == Quoting::Sound);
            let faults = self.records.len() - whole.count();
            return (0, false, LINES - faults, self.dialect.delimiter == b',');
        }
        let (mut run, mut longest, mut even) = (0, 0, 0);
        for record in self.records.iter().filter(|record| record.quoting == Quoting::Sound) {
            let line = &self.text.as_bytes()[record.start..record.end];
            if record.fields > 1 {
                let is_prose =
                    !is_spaced && self.fields().is_spaced(record) && !line.ends_with(&[self.dialect.delimiter]);
                run += if is_prose { 1 } else { 2 * (1 + memchr::memchr_iter(b'\n', line).count()) };
                even += usize::from(record.fields == width);
            } else if line.iter().any(|byte| DELIMITERS.contains(byte))
                && !is_number_or_time(&self.text[record.start..record.end])
            {
                run = 0;
            }
            longest = longest.max(run);
        }
        (longest + 1, !is_spaced, even, false)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Scans in every dialect.
    fn plain_best(text: &str) -> Sample<'_> {
        let mut samples = Vec::new();
        for delimiter in DELIMITERS {
            let sample = |backslash_escapes| {
                let dialect = Dialect { delimiter, space_after_delimiter: true, backslash_escapes };
                let spaced = Some(Sample::of(text, 0, dialect)).filter(Sample::is_spaced);
                spaced.unwrap_or_else(|| Sample::of(text, 0, Dialect { space_after_delimiter: false, ..dialect }))
            };
            samples.push(sample(false));
            samples.extend(sample(false).trips_on_a_backslash().then(|| sample(true)));
        }
        samples.into_iter().rev().max_by_key(Sample::merit).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn the_scans_that_are_left_out_change_nothing(
            text in prop_oneof![r#"a[a1,; "\\\n]{0,40}"#, "a[a,\t|\n]{0,20}", "a[a; \n]{0,20}", r#"(a(, ?"[a,]"){2}\n){3}"#]
        ) {
            let described = |sample: Sample| format!("{:?} {:?}", sample.dialect, sample.records);
            let best = Sample::best(&text, 0, None, &ReadOptions::default());
            prop_assert_eq!(described(best), described(plain_best(&text)));
        }
    }
}
