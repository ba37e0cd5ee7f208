//! Dates and times as people write them. An instant is microseconds since 1970, UTC.
//!
//! The reader shows what it takes each piece of a text for, and Spark's patterns are made from that.

mod iso;
mod spelling;

use super::interval::HOUR;
use super::number::leading_digits;
use super::zone;
pub use iso::Iso;
pub(crate) use iso::{fraction_micros, midnight, time_of_day};
pub use spelling::{spell, spell_clock, spell_date, spell_watermark, write, write_clock, write_date};

/// The instant that a text means if days come before months, and if they come after. Mostly the two are the same.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Time {
    pub day_first: Option<i64>,
    pub month_first: Option<i64>,
}

impl Time {
    /// The instant, if the text can mean only one.
    pub fn certain(self) -> Option<i64> {
        match (self.day_first, self.month_first) {
            (Some(a), Some(b)) if a != b => None,
            (a, b) => a.or(b),
        }
    }
}

/// What a piece of a time's text means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Role {
    Year,
    Month,
    Day,
    /// The first and the second number of `03/04/2024`.
    DayOrMonth,
    MonthOrDay,
    MonthName,
    Weekday,
    Ordinal,
    Hour,
    Minute,
    Second,
    Fraction,
    HalfDay,
    Offset,
    ZoneName {
        hours: i64,
    },
    /// What follows an offset, as in `+01:00[Europe/Paris]` and `+0100 CET`.
    RepeatedZone,
    Region,
}

/// Is shown the pieces of a text as they are read. `()` looks at none, at no cost.
trait Observer<'a> {
    fn see(&mut self, _: Role, _: &'a str) {}
}

impl Observer<'_> for () {}

impl<'a> Observer<'a> for Vec<(Role, &'a str)> {
    fn see(&mut self, role: Role, piece: &'a str) {
        self.push((role, piece));
    }
}

#[inline(always)]
pub fn parse(text: &str) -> Option<Time> {
    match Iso::Usual.instant(text) {
        Some(micros) => Some(Time { day_first: Some(micros), month_first: Some(micros) }),
        None if cfg!(feature = "code") => any_spelling(text, &mut ()).or_else(|| in_region(text, &mut ())),
        None => any_spelling(text, &mut ()),
    }
}

/// The pieces that have a meaning, in a text that `parse` or `parse_compact` reads.
#[cfg(feature = "code")]
pub fn pieces(text: &str) -> Option<Vec<(Role, &str)>> {
    let (mut digits, mut words, mut regional) = (Vec::new(), Vec::new(), Vec::new());
    (compact(text, &mut digits).map(|_| digits))
        .or_else(|| any_spelling(text, &mut words).map(|_| words))
        .or_else(|| in_region(text, &mut regional).map(|_| regional))
}

/// `2024-03-01 10:00:00 Europe/Paris`.
fn in_region<'a>(text: &'a str, observer: &mut impl Observer<'a>) -> Option<Time> {
    let (local, region) = zone::split_region(text).filter(|(local, _)| !local.ends_with(['Z', 'C', 'T']))?;
    let Time { day_first, month_first } = any_spelling(local, observer)?;
    observer.see(Role::Region, region);
    let [day_first, month_first] = [day_first, month_first].map(|local| zone::instant(local?, region));
    day_first.or(month_first).map(|_| Time { day_first, month_first })
}

/// One cell, if it is spelled plainly.
pub fn plain_instant(text: &str) -> Option<i64> {
    Iso::Plain.instant(text)
}

#[cfg(feature = "code")]
pub fn plain_instants(texts: &[Option<&str>]) -> Option<Vec<i64>> {
    Iso::Plain.instants(texts)
}

pub const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
pub const ORDINALS: [&str; 4] = ["st", "nd", "rd", "th"];
pub const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Only names with one meaning: CST and IST each have several.
const ZONES: [(&str, i64); 12] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("cet", 1),
    ("cest", 2),
    ("jst", 9),
    ("est", -5),
    ("edt", -4),
    ("mst", -7),
    ("mdt", -6),
    ("pst", -8),
    ("pdt", -7),
];

/// Takes the clock out of the text, wherever it stands, and reads the rest as the date.
fn any_spelling<'a>(text: &'a str, observer: &mut impl Observer<'a>) -> Option<Time> {
    let mut cursor = Cursor(text);
    let (mut numbers, mut count) = ([""; 3], 0);
    let (mut month, mut clock, mut dotted) = (None, None, false);
    loop {
        dotted |= cursor.0.starts_with('.');
        cursor.0 = cursor.0.trim_start_matches([' ', ',', '-', '/', '.', '\u{a0}']);
        if cursor.0.is_empty() {
            break;
        }
        let (digits, rest) = leading_digits(cursor.0);
        let has_date = count + usize::from(month.is_some()) == 3 || count == 1 && numbers[0].len() == 8;
        if digits.is_empty() {
            let word = cursor.word();
            let is_among = |words: &[&str]| count > 0 && words.iter().any(|known| word.eq_ignore_ascii_case(known));
            match find_name(&MONTHS, word) {
                Some(index) if month.is_none() => {
                    month = Some(index as u32 + 1);
                    observer.see(Role::MonthName, word);
                }
                _ if find_name(&WEEKDAYS, word).is_some() => observer.see(Role::Weekday, word),
                _ if is_among(&ORDINALS) => observer.see(Role::Ordinal, word),
                _ if is_among(&["t", "at"]) => {}
                _ => return None,
            }
        } else if clock.is_none() && (has_date || rest.starts_with(':') && digits.len() <= 2) {
            clock = Some(cursor.clock(observer)? - cursor.offset(observer)?);
        } else {
            *numbers.get_mut(count)? = digits;
            count += 1;
            // Web server logs put a colon between the year and the clock.
            cursor.0 = rest.strip_prefix(':').unwrap_or(rest);
        }
    }
    use Role::{Day, DayOrMonth, Month, MonthOrDay, Year};
    let both = |day| (day, day);
    let (roles, (day_first, month_first)): (&[Role], _) = match (month, &numbers[..count]) {
        (None, []) => (&[], both(clock.map(|_| 0))),
        (None, &[digits]) if digits.len() == 8 && clock.is_some() => (&[], both(compact_date(digits, observer))),
        (None, [year, month]) if year.len() == 4 && month.len() == 2 && !dotted => {
            (&[Year, Month], both(date(year, month.parse().ok()?, "1")))
        }
        (None, [year, month, day]) if year.len() == 4 => {
            (&[Year, Month, Day], both(date(year, month.parse().ok()?, day)))
        }
        // 1.2.10 is a version.
        (None, [a, b, year]) if dotted && year.len() == 2 && a.len() + b.len() < 4 => return None,
        (None, [a, b, year]) => {
            (&[DayOrMonth, MonthOrDay, Year], (date(year, b.parse().ok()?, a), date(year, a.parse().ok()?, b)))
        }
        (Some(month), [year]) if year.len() == 4 => (&[Year], both(date(year, month, "1"))),
        (Some(month), [year, day]) if year.len() == 4 => (&[Year, Day], both(date(year, month, day))),
        (Some(month), [day, year]) => (&[Day, Year], both(date(year, month, day))),
        _ => return None,
    };
    roles.iter().zip(numbers).for_each(|(&role, digits)| observer.see(role, digits));
    let at = |day: Option<i64>| day.map(|day| day + clock.unwrap_or(0));
    day_first.or(month_first).map(|_| Time { day_first: at(day_first), month_first: at(month_first) })
}

fn find_name(names: &[&str], word: &str) -> Option<usize> {
    names.iter().position(|name| {
        word.len() >= 3 && name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

fn date(year: &str, month: u32, day: &str) -> Option<i64> {
    let year = match (year.len(), year.parse::<u32>().ok()?) {
        (2, year @ ..69) => 2000 + year,
        (2, year) => 1900 + year,
        (4, year) => year,
        _ => return None,
    };
    midnight(year, month, day.parse().ok().filter(|_| day.len() <= 2)?)
}

/// `20240301`, `202403011000` or `20240301100000`: digits that are a date, not an epoch time.
pub fn parse_compact(text: &str) -> Option<i64> {
    compact(text, &mut ())
}

fn compact<'a>(text: &'a str, observer: &mut impl Observer<'a>) -> Option<i64> {
    let (digits, "") = leading_digits(text) else { return None };
    if !matches!(digits.len(), 8 | 12 | 14) || !("19".."21").contains(&&digits[..2]) {
        return None;
    }
    let clock = if digits.len() > 8 { Cursor(&digits[8..]).clock(observer)? } else { 0 };
    Some(compact_date(digits, observer)? + clock)
}

fn compact_date<'a>(digits: &'a str, observer: &mut impl Observer<'a>) -> Option<i64> {
    let (year, month, day) = (&digits[..4], &digits[4..6], &digits[6..8]);
    for (role, piece) in [(Role::Year, year), (Role::Month, month), (Role::Day, day)] {
        observer.see(role, piece);
    }
    date(year, month.parse().ok()?, day)
}

struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn eat(&mut self, options: &[char]) -> bool {
        self.0.strip_prefix(options).map(|rest| self.0 = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let word;
        (word, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_alphabetic).count());
        word
    }

    fn digits(&mut self) -> &'a str {
        let digits;
        (digits, self.0) = leading_digits(self.0);
        digits
    }

    /// `10`, `10:30`, `10:30:15`, `10.30.15`, `1030` or `103015`, and whether it has seconds.
    fn sexagesimal(&mut self, observer: &mut impl Observer<'a>) -> Option<([u32; 3], bool)> {
        let first = self.digits();
        let mut parts = [Some(first), None, None];
        if matches!(first.len(), 4 | 6) {
            parts = [first.get(..2), first.get(2..4), first.get(4..6)];
        } else {
            let separator = if self.0.starts_with('.') { '.' } else { ':' };
            for part in &mut parts[1..] {
                *part = self.eat(&[separator]).then(|| self.digits());
                if separator == '.' && part.is_some_and(|digits| digits.len() != 2) {
                    return None;
                }
            }
        }
        for (role, digits) in [Role::Hour, Role::Minute, Role::Second].into_iter().zip(parts.into_iter().flatten()) {
            observer.see(role, digits);
        }
        let number = |part: Option<&str>| part.map_or(Some(0), |part| part.parse().ok().filter(|_| part.len() <= 2));
        Some(([number(parts[0])?, number(parts[1])?, number(parts[2])?], parts[2].is_some()))
    }

    fn clock(&mut self, observer: &mut impl Observer<'a>) -> Option<i64> {
        let ([mut hour, minute, second], has_seconds) = self.sexagesimal(observer)?;
        let mut fraction = 0;
        if has_seconds && self.eat(&['.', ',']) {
            let digits = self.digits();
            observer.see(Role::Fraction, digits);
            fraction = fraction_micros(digits.as_bytes());
        }
        self.0 = self.0.trim_start();
        for (spelling, hours) in [("a.m.", 0), ("p.m.", 12), ("am", 0), ("pm", 12)] {
            if hour <= 12 && self.0.get(..spelling.len()).is_some_and(|start| start.eq_ignore_ascii_case(spelling)) {
                hour = hour % 12 + hours;
                observer.see(Role::HalfDay, &self.0[..spelling.len()]);
                self.0 = self.0[spelling.len()..].trim_start();
                break;
            }
        }
        Some(time_of_day(hour, minute, second)? + fraction)
    }

    /// How far the clock is ahead of UTC.
    fn offset(&mut self, observer: &mut impl Observer<'a>) -> Option<i64> {
        let mut named = Cursor(self.0);
        let word = named.word();
        let zone = ZONES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name));
        if zone.is_some() {
            self.0 = named.0;
        }
        let signed = self.0;
        let behind = self.eat(&['-', '−']);
        if !behind && !self.eat(&['+']) {
            let Some(&(_, hours)) = zone else { return Some(0) };
            observer.see(Role::ZoneName { hours }, word);
            return Some(hours * HOUR);
        }
        let ([hours, minutes, seconds], _) = self.sexagesimal(&mut ())?;
        observer.see(Role::Offset, &signed[..signed.len() - self.0.len()]);
        if self.0.trim_start().starts_with(|c: char| c == '[' || c == '(' || c.is_ascii_uppercase()) {
            observer.see(Role::RepeatedZone, std::mem::take(&mut self.0));
        }
        let offset = iso::zone_offset(hours, minutes, seconds)?;
        Some(if behind { -offset } else { offset })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_common_spellings() {
        for text in [
            "2024-03-25T14:30:00Z",
            "2024-03-25 14:30",
            "2024/3/25 14:30:00.000",
            "2024-03-25T16:30:00+02:00",
            "2024-03-25T16:30:00+0200",
            "2024-03-25 16:30:00+02",
            "2024-03-25 09:00:00 -05:30",
            "2024-03-25 14:30:00 UTC",
            "2024-03-25 15:30:00 GMT+1",
            "2024-03-25T15:30+01:00[Europe/Paris]",
            "20240325T143000Z",
            "25/03/2024 14:30",
            "25.03.24 14:30",
            "3/25/2024 2:30:00 PM",
            "3/25/2024, 2:30\u{202f}p.m.",
            "25-Mar-24 14:30",
            "March 25th, 2024 at 2:30pm",
            "Mon, 25 Mar 2024 10:30:00 EDT",
            "Mon Mar 25 14:30:00 UTC 2024",
            "25/Mar/2024:14:30:00 +0000",
            "25.3.2024 14.30",
            "2024-03-25-14.30.00.000000",
            "25-MAR-24 02.30.00.000000 PM",
            "14:30, 25 March 2024",
        ] {
            assert_eq!(
                parse(text).and_then(Time::certain).map(spell).as_deref(),
                Some("2024-03-25 14:30:00"),
                "{text}"
            );
        }
    }

    #[test]
    fn keeps_the_whole_range_of_years() {
        for text in ["0001-01-01 00:00:00", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.500"] {
            assert_eq!(parse(text).and_then(Time::certain).map(spell).as_deref(), Some(text));
        }
    }

    #[test]
    fn refuses_what_is_no_time() {
        for text in [
            "",
            "may",
            "12",
            "1.2.10",
            "2024-02-30",
            "2024-03-01 24:00:00",
            "13/13/2024",
            "2024-03-01 10:00 CST",
            "o-1001",
            "2024-03-01 10.5",
            "2024-03-01 10:30.5",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}
