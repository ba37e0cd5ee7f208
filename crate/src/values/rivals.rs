//! The other orders that a column may be meant to have. Each costs a question only if it would keep other rows.
//!
//! Words and opaque codes of one width have none. Nor have numbers, unless their name suggests a version or a time.

use super::ValueFormat::{self, *};
use super::natural::split_version;
use super::pattern::guess;
use super::plain::{EPOCH_SECONDS, range};
use super::scan::{Scan, scan};
use super::units::Amount;
use super::{PatternText, ValueType, Values, date_words, hint, is_missing_marker, is_number_or_time, time};
use crate::error::Unordered;
use crate::table::Field;
use crate::table::block::with_texts;
use crate::table::column::{ColumnType, Value};
use crate::work::Slices;

/// A sample has this many of the first cells, and as many from all over the column.
const SAMPLE: usize = 32;

pub struct Rivals<'a> {
    pub field: &'a Field,
    pub rows: usize,
}

/// What one pass over a column of text finds. Missing values don't count.
#[derive(Default)]
pub struct Survey {
    sample: Vec<(usize, String)>,
    has_digits: bool,
    has_bare_words: bool,
    varies_in_width: bool,
    /// Whether the signs between letters and digits stand in different places.
    varies_in_layout: bool,
    has_lower: bool,
    has_upper: bool,
    /// Of the runs of letters and digits in which cells differ.
    has_hex_letters: bool,
    has_other_letters: bool,
    /// Whether cells differ in what stands around their first dotted number.
    varies_in_stage: bool,
    /// Whether a point or a comma stands between digits.
    has_marks: bool,
}

impl Survey {
    fn see(&mut self, text: &str) {
        let first = &*self.sample[0].1;
        let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
        self.has_digits |= has(u8::is_ascii_digit);
        self.has_bare_words |= !has(u8::is_ascii_digit) && has(|byte| !byte.is_ascii_hexdigit());
        self.has_lower = self.has_lower || has(u8::is_ascii_lowercase);
        self.has_upper = self.has_upper || has(u8::is_ascii_uppercase);
        let is_mark = |it: &[u8]| matches!(it, [b'0'..=b'9', b'.' | b',', b'0'..=b'9']);
        self.has_marks = self.has_marks || text.as_bytes().windows(3).any(is_mark);
        self.varies_in_width |= text.len() != first.len();
        let is_moved = |(a, b): (u8, u8)| a != b && !(a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric());
        self.varies_in_layout = self.varies_in_layout || text.bytes().zip(first.bytes()).any(is_moved);
        if !self.has_other_letters {
            let mut models = runs(first);
            let differing = runs(text).map(|run| [run, models.next().unwrap_or_default()]).filter(|[a, b]| a != b);
            for run in differing.flatten() {
                let digits = run.strip_prefix("0x").or(run.strip_prefix("0X")).unwrap_or(run);
                self.has_hex_letters |= run.bytes().any(|byte| byte.is_ascii_alphabetic());
                self.has_other_letters |= !digits.bytes().all(|byte| byte.is_ascii_hexdigit());
            }
        }
        if !self.varies_in_stage {
            let ([prefix, _, stage], [own_prefix, _, own_stage]) = (split_version(first), split_version(text));
            self.varies_in_stage = prefix != own_prefix || stage != own_stage || text.contains('+');
        }
    }

    /// Ids and hashes of one width. Long random ones have their signs anywhere.
    fn is_opaque(&self) -> bool {
        let is_random = |text: &str| self.has_lower && self.has_upper && text.len() >= 16 && !text.contains([' ', '.']);
        !self.varies_in_width && (!self.varies_in_layout || self.all(is_random))
    }

    /// Whether the cells that read as numbers do so by chance, as a hash without letters or the version 3.9 does.
    pub fn is_codes(&self, name: &str) -> bool {
        let is_hash = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        !self.has_bare_words && (self.is_opaque() && self.all(is_hash) || self.has_marks && hint::VERSION.fits(name))
    }

    /// `3 days ago`, which has no Spanish August in it.
    fn is_relative(&self) -> bool {
        self.all(|text| text.ends_with(" ago") && runs(text).count() > 2)
    }

    fn may_be_json(&self) -> bool {
        self.all(|text| matches!(text.as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']))
    }

    fn all(&self, test: impl Fn(&str) -> bool) -> bool {
        !self.sample.is_empty() && self.sample.iter().all(|(_, text)| test(text))
    }

    /// A row and what it holds, if the column is plainly of times or amounts that none of `rivals` reads. Their order is unknown.
    pub fn unread_times(&self, name: &str, rivals: &[Scan]) -> Option<(usize, Unordered)> {
        let is_zoned = |text: &str| {
            let parts = text.rsplit_once(' ').filter(|(_, zone)| !zone.contains(|c: char| c.is_ascii_digit()));
            parts.is_some_and(|(rest, _)| rest.contains(':') && time::parse(rest).is_some())
        };
        let has_clock_or_month = |text: &str| {
            text.contains(':') || text.split(|c: char| !c.is_alphabetic()).any(|word| date_words::month(word).is_some())
        };
        let is_year = |run: &str| run.len() == 4 && ("19".."21").contains(&run) && run.parse::<u16>().is_ok();
        let is_day = |run: &str| run.len() <= 2 && matches!(run.parse(), Ok(1..=31u8));
        let is_dated = |text: &str| text.contains(' ') && runs(text).any(is_year) && runs(text).any(is_day);
        let starts_with_year = |text: &str| runs(text).find(|run| run.parse::<u64>().is_ok()).is_some_and(is_year);
        let is_season = |run: &str| SEASONS.iter().any(|season| run.eq_ignore_ascii_case(season));
        let has_season = |text: &str| self.has_digits && runs(text).any(is_season);
        let is_booking = |text: &str| is_number_or_time(text.strip_suffix(sign_behind(text)).unwrap_or(text));
        let is_hinted = self.has_digits && !self.is_opaque() && hint::TIME.fits(name);
        let holds = match () {
            () if self.is_relative() => Some(Unordered::RelativeTimes),
            () if self.all(has_season) => Some(Unordered::Seasons),
            () if self.all(is_booking) && !self.all(|text| sign_behind(text) == sign_behind(&self.sample[0].1)) => {
                Some(Unordered::SignsBehind)
            }
            () if rivals.iter().any(|rival| rival.format.kind() == ValueType::Time || rival.format == Json) => None,
            () if self.all(is_zoned) => Some(Unordered::UnknownZones),
            () if self.all(date_words::has_other_digits) => Some(Unordered::OtherDigits),
            () if self.is_opaque() && self.all(starts_with_year) => None,
            () => (self.all(is_dated) || is_hinted && self.all(has_clock_or_month)).then_some(Unordered::MixedTimes),
        };
        holds.map(|holds| (self.sample[0].0, holds))
    }
}

const SEASONS: [&str; 5] = ["spring", "summer", "fall", "autumn", "winter"];

/// As ledgers write it.
fn sign_behind(text: &str) -> &'static str {
    ["-", "CR", "DR"].into_iter().find(|sign| text.ends_with(sign)).unwrap_or_default()
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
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
        let (mut survey, stride) = (Survey::default(), self.rows / SAMPLE + 1);
        let visit = |rows: &[u32]| {
            if !is_thorough
                && survey.sample.len() >= SAMPLE
                && (rows[0] as usize).next_multiple_of(stride) >= rows[0] as usize + rows.len()
            {
                return;
            }
            let is_wanted =
                |row: &u32| is_thorough || survey.sample.len() < SAMPLE || (*row as usize).is_multiple_of(stride);
            let rows = Vec::from_iter(rows.iter().copied().filter(is_wanted));
            with_texts(&*self.field.cells, &rows, |texts| {
                for (&row, text) in rows.iter().zip(texts) {
                    let Some(text) = text.map(str::trim).filter(|text| !is_missing_marker(text)) else { continue };
                    if survey.sample.len() < SAMPLE || (row as usize).is_multiple_of(stride) {
                        survey.sample.push((row as usize, text.into()));
                    }
                    survey.see(text);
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
