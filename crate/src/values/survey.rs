//! What a column of codes looks like, which says what other orders it may have.

use super::ValueFormat::Json;
use super::natural::split_version;
use super::scan::Scan;
use super::{ValueType, date_words, hint, is_number_or_time, time};
use crate::error::Unordered;

/// How many layouts of a column's cells are remembered.
const LAYOUTS: usize = 16;

/// Cells that were surveyed, with any digit where another of them had another. A cell that fits one has nothing new to
/// show, and in a column of codes nearly all do.
#[derive(Default)]
pub struct Layouts(Vec<Vec<Accepted>>);

#[derive(Clone, Copy)]
struct Accepted {
    least: u8,
    span: u8,
}

impl Accepted {
    const DIGIT: Self = Self { least: b'0', span: 9 };

    #[inline(always)]
    fn takes(self, byte: u8) -> bool {
        byte.wrapping_sub(self.least) <= self.span
    }
}

impl Layouts {
    #[inline]
    pub fn fits(&self, text: &str) -> bool {
        let fits = |layout: &Vec<Accepted>| layout.iter().zip(text.bytes()).all(|(it, byte)| it.takes(byte));
        self.0.iter().any(|layout| layout.len() == text.len() && fits(layout))
    }

    pub fn add(&mut self, text: &str) {
        let is_like =
            |(it, byte): (&Accepted, u8)| it.takes(byte) || it.least.is_ascii_digit() && byte.is_ascii_digit();
        let mut layouts = self.0.iter_mut().filter(|layout| layout.len() == text.len());
        if let Some(layout) = layouts.find(|layout| layout.iter().zip(text.bytes()).all(is_like)) {
            let differing = layout.iter_mut().zip(text.bytes()).filter(|(it, byte)| !it.takes(*byte));
            differing.for_each(|(it, _)| *it = Accepted::DIGIT);
        } else if self.0.len() < LAYOUTS {
            self.0.push(text.bytes().map(|least| Accepted { least, span: 0 }).collect());
        }
    }
}

/// What one pass over a column of text finds. Missing values don't count.
#[derive(Debug, Default, PartialEq)]
pub struct Survey {
    pub sample: Vec<(usize, String)>,
    pub has_digits: bool,
    has_bare_words: bool,
    pub varies_in_width: bool,
    /// Whether the signs between letters and digits stand in different places.
    varies_in_layout: bool,
    pub has_lower: bool,
    pub has_upper: bool,
    /// Of the runs of letters and digits in which cells differ.
    pub has_hex_letters: bool,
    pub has_other_letters: bool,
    /// Whether cells differ in what stands around their first dotted number.
    pub varies_in_stage: bool,
    /// Whether a point or a comma stands between digits.
    pub has_marks: bool,
}

impl Survey {
    pub fn see(&mut self, text: &str) {
        let first = &*self.sample[0].1;
        let has = |test: fn(&u8) -> bool| text.as_bytes().iter().any(test);
        let has_digits = has(u8::is_ascii_digit);
        self.has_digits |= has_digits;
        self.has_bare_words = self.has_bare_words || !has_digits && has(|byte| !byte.is_ascii_hexdigit());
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
    pub fn is_opaque(&self) -> bool {
        let is_random = |text: &str| self.has_lower && self.has_upper && text.len() >= 16 && !text.contains([' ', '.']);
        !self.varies_in_width && (!self.varies_in_layout || self.all(is_random))
    }

    /// Whether the cells that read as numbers do so by chance, as a hash without letters or the version 3.9 does.
    pub fn is_codes(&self, name: &str) -> bool {
        let is_hash = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit());
        !self.has_bare_words && (self.is_opaque() && self.all(is_hash) || self.has_marks && hint::VERSION.fits(name))
    }

    /// `3 days ago`, which has no Spanish August in it.
    pub fn is_relative(&self) -> bool {
        self.all(|text| text.ends_with(" ago") && runs(text).count() > 2)
    }

    pub fn may_be_json(&self) -> bool {
        self.all(|text| matches!(text.as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']))
    }

    pub fn all(&self, test: impl Fn(&str) -> bool) -> bool {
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

pub fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_cell_that_fits_a_layout_shows_nothing_new(
            layouts in prop::collection::vec("[##x#aG.+-]{1,6}", 1..4),
            cells in prop::collection::vec(any::<(prop::sample::Index, [bool; 6])>(), 1..20),
        ) {
            let cells = Vec::from_iter(cells.iter().map(|(layout, digits)| {
                let sign = |(sign, &digit): (char, &bool)| if sign == '#' { char::from(b'0' + u8::from(digit)) } else { sign };
                String::from_iter(layout.get(&layouts).chars().zip(digits).map(sign))
            }));
            let [mut of_all, mut of_new] = [(); 2].map(|()| Survey { sample: vec![(0, cells[0].clone())], ..Survey::default() });
            let mut known = Layouts::default();
            for cell in &cells {
                of_all.see(cell);
                if !known.fits(cell) {
                    of_new.see(cell);
                    known.add(cell);
                }
                prop_assert_eq!(&of_all, &of_new);
            }
        }
    }
}
