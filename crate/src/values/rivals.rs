//! The other orders that a column may be meant to have. Each costs a question only if it would keep other rows.
//!
//! Words and opaque codes of one width have none. Nor have numbers, unless their name suggests a version or a time.

use super::ValueFormat::{self, *};
use super::natural::split_version;
use super::pattern::guess;
use super::plain::EPOCH_SECONDS;
use super::scan::{Scan, scan};
use super::survey::{Layouts, Survey, runs};
use super::units::Amount;
use super::{PatternText, Values, hint, is_missing_marker, time, trimmed};
use crate::table::Field;
use crate::table::block::with_texts;
use crate::table::column::range;
use crate::table::column::{ColumnType, Value};
use crate::work::Slices;

/// A sample has this many of the first cells, and as many from all over the column.
const SAMPLE: usize = 32;

pub struct Rivals<'a> {
    pub field: &'a Field,
    pub rows: usize,
}

impl Rivals<'_> {
    async fn read(&self, format: ValueFormat) -> Scan {
        scan(&self.field.cells, self.rows, format, true).await
    }

    /// The reading, if it leaves no cell unread. The first rows spare most columns a pass.
    async fn read_all(&self, format: ValueFormat) -> Option<Scan> {
        if scan(&self.field.cells, self.rows.min(SAMPLE), format, true).await.tally.unreadable > 0 {
            return None;
        }
        Some(self.read(format).await).filter(|scan| scan.tally.unreadable == 0)
    }

    pub async fn survey(&self) -> Survey {
        self.look(true).await
    }

    /// Unless `is_thorough`, only takes the sample.
    async fn look(&self, is_thorough: bool) -> Survey {
        let (mut survey, mut layouts, stride) = (Survey::default(), Layouts::default(), self.rows / SAMPLE + 1);
        let visit = |rows: &[u32]| {
            if !is_thorough
                && survey.sample.len() >= SAMPLE
                && (rows[0] as usize).next_multiple_of(stride) >= rows[0] as usize + rows.len()
            {
                return;
            }
            let mut next_sampled = (rows[0] as usize).next_multiple_of(stride);
            with_texts(&*self.field.cells, rows, |texts| {
                for (row, text) in (rows[0] as usize..).zip(texts) {
                    let is_sampled = survey.sample.len() < SAMPLE || row == next_sampled;
                    next_sampled += if row == next_sampled { stride } else { 0 };
                    if !is_sampled && (!is_thorough || text.is_some_and(|text| layouts.fits(text))) {
                        continue;
                    }
                    let Some(text) = text.map(trimmed).filter(|text| !is_missing_marker(text)) else { continue };
                    if is_sampled {
                        survey.sample.push((row, text.into()));
                    }
                    survey.see(text);
                    match survey.has_other_letters && survey.varies_in_stage {
                        // What is left to see is quick, and such cells may have any number of layouts.
                        true => layouts = Layouts::default(),
                        false => layouts.add(text),
                    }
                }
            });
        };
        Slices::new("Reading values", self.rows).for_each_block(visit).await;
        survey
    }

    async fn patterns(&self, survey: &Survey, is_hinted: bool) -> Vec<Scan> {
        let sample = Vec::from_iter(survey.sample.iter().map(|(_, text)| &**text).filter(|text| text.len() < 100));
        let mut scans = Vec::new();
        for pattern in guess::patterns(&sample, is_hinted) {
            scans.push(self.read(Pattern(pattern)).await);
        }
        // A few cells that no pattern reads are the next question.
        let fewest = scans.iter().map(|scan| scan.tally.unreadable).min();
        scans.retain(|Scan { tally, .. }| Some(tally.unreadable) == fewest && tally.unreadable < tally.readable);
        scans
    }

    pub async fn of_text(&self, survey: &Survey) -> Vec<Scan> {
        let (name, mut rivals) = (&self.field.name, Vec::new());
        if survey.may_be_json() {
            rivals.extend(self.read_all(Json).await);
        }
        let is_hinted = hint::TIME.fits(name);
        // April and May are also names.
        if !survey.is_relative() && (survey.has_digits || is_hinted || !name.to_lowercase().contains("name")) {
            rivals.extend(self.patterns(survey, is_hinted).await);
        }
        if !survey.has_digits {
            return rivals;
        }
        let is_opaque = survey.is_opaque();
        let is_version =
            |text: &str| matches!(split_version(text), ["" | "v" | "V", release, _] if release.contains('.'));
        let is_version = hint::VERSION.fits(name) || survey.all(is_version);
        let is_hex = survey.has_hex_letters && !survey.has_other_letters;
        // Where every digit is in its place, text order already is that of the numbers.
        let formats = [
            (!is_opaque, Natural),
            (!is_opaque && is_version && survey.varies_in_stage, Version),
            (is_hex && (!is_opaque || survey.has_lower && survey.has_upper), Hexadecimal),
        ];
        for (_, format) in formats.into_iter().filter(|(is_likely, _)| *is_likely) {
            rivals.push(self.read(format).await);
        }
        let is_signed = |text: &str| Amount::split(text).is_some_and(|amount| amount.is_negative);
        if survey.has_marks || survey.varies_in_stage || !survey.all(|text| !is_signed(text)) {
            rivals.extend(self.read_all(UnitsDecimalPoint).await);
        }
        if survey.has_marks {
            rivals.extend(self.read_all(UnitsDecimalComma).await);
        }
        rivals
    }

    pub async fn of_numbers(&self, values: &Values) -> Vec<Scan> {
        let mut rivals = Vec::new();
        let may_be_version = || match values {
            Values::Integers { values, scale } => *scale > 0 && range(values)[0] >= 0,
            Values::Cells(_) => !matches!(self.field.kind, ColumnType::Integer | ColumnType::Boolean),
        };
        if hint::VERSION.fits(&self.field.name) && may_be_version() {
            rivals.push(self.read(Natural).await);
        }
        if !hint::TIME.fits(&self.field.name) {
            return rivals;
        }
        if self.mixes_epoch_units(values).await {
            rivals.extend(self.read_all(EpochMixed).await);
        }
        let survey = self.look(false).await;
        let starts_with_date = |text: &str| text.get(..8).and_then(time::parse_compact).is_some();
        if !survey.all(starts_with_date) {
            rivals.extend(self.patterns(&survey, true).await);
        } else if self.survey().await.varies_in_width {
            let any_length = Pattern(PatternText::from("yyyyMMdd[HH[mm[ss[SSS]]]]").expect("it is short"));
            let is_compact = survey.all(|text| time::parse_compact(text).is_some());
            rivals = vec![self.read(if is_compact { CompactDate } else { any_length }).await];
        }
        rivals
    }

    /// `24/03/01` is read with its year last, but may have it first. `10.11.12` may be a version.
    pub async fn of_times(&self, values: &Values) -> Vec<Scan> {
        let (survey, mut rivals) = (self.look(false).await, Vec::new());
        let is_short = |text: &str| runs(text).take(3).all(|run| run.len() <= 2);
        if let (true, Values::Integers { values, .. }) = (survey.all(is_short), values) {
            let span = |values: &[i64]| Some(range(values)).map(|[least, most]| most.saturating_sub(least));
            rivals = self.patterns(&survey, true).await;
            rivals.retain(|rival| match (rival.format, &rival.values) {
                (Pattern(pattern), Values::Integers { values: own, .. }) => {
                    pattern.starts_with('y') && span(own) < span(values)
                }
                _ => false,
            });
            if hint::VERSION.fits(&self.field.name) && !hint::TIME.fits(&self.field.name) {
                rivals.push(self.read(Natural).await);
            }
        }
        rivals
    }

    pub async fn epochs_in_any_unit(&self) -> Option<Scan> {
        Some(scan(&self.field.cells, self.rows, EpochMixed, false).await)
            .filter(|scan| scan.tally.unreadable == 0 && !self.starts_as_compact_date())
    }

    fn starts_as_compact_date(&self) -> bool {
        self.field.cells.text(0).is_some_and(|text| time::parse_compact(text.trim()).is_some())
    }

    /// Whether some numbers are recent times in one unit, and some in another.
    async fn mixes_epoch_units(&self, values: &Values) -> bool {
        let scale = if let Values::Integers { scale, .. } = values { *scale } else { 0 };
        let bands = [0, 3, 6, 9]
            .map(|unit| EPOCH_SECONDS.map(|end| end.saturating_mul(10i64.saturating_pow(unit + scale as u32))));
        let is_exact = self.field.exact_type.starts_with("Int");
        let mut seen = 0u8;
        let mut see = |number: i64| {
            seen |=
                bands.iter().position(|[least, most]| (*least..*most).contains(&number)).map_or(0, |band| 1 << band);
        };
        let visit = |rows: &[u32]| match values {
            Values::Cells(cells) if !is_exact => with_texts(&**cells, rows, |texts| {
                texts.iter().flatten().filter_map(|text| text.trim().parse::<f64>().ok()).for_each(|it| see(it as i64));
            }),
            Values::Cells(cells) => cells.values(rows).iter().for_each(|it| {
                if let Value::Int(number) = it {
                    see(*number)
                }
            }),
            Values::Integers { values, .. } => rows.iter().for_each(|&row| see(values[row as usize])),
        };
        Slices::new("Reading values", self.rows).for_each_block(visit).await;
        seen.count_ones() > 1
    }
}
