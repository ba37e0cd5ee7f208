//! Time patterns in Spark's letters, such as `MMM d, yyyy @ HH:mm`.
//!
//! A few things are read that Spark's parser refuses, and that `code/time_pattern.rs` rewrites for it: quarters,
//! weeks, weekdays, month names in other languages and runs of spaces.

pub mod guess;

use super::interval::DAY;
use super::number::leading_digits;
use super::{date_words, time, zone};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Literal(char),
    /// A letter, and how often it is repeated.
    Field(u8, usize),
    /// The start and the end of a section that may be absent.
    Open,
    Close,
}

pub struct Pattern {
    pub parts: Vec<Part>,
}

/// What a cell says, by letter.
type Fields = [Option<i64>; 128];

impl Part {
    /// The fewest and the most digits of a number.
    pub fn digits(self) -> Option<(usize, usize)> {
        match self {
            Self::Field(b'y', 2) => Some((2, 2)),
            Self::Field(b'y', _) => Some((4, 4)),
            Self::Field(b'S', count) => Some((1, count)),
            Self::Field(b'D', count) => Some((count, 3)),
            Self::Field(b'M' | b'd' | b'Q' | b'w' | b'H' | b'h' | b'm' | b's', count @ ..=2) => Some((count, 2)),
            _ => None,
        }
    }
}

impl Pattern {
    /// The error ends a sentence about the pattern.
    pub fn new(text: &str) -> Result<Self, &'static str> {
        let pattern = Self { parts: Self::parts_of(text)? };
        pattern.check().map(|()| pattern)
    }

    /// With any letters, whether or not they can be read.
    pub fn parts_of(text: &str) -> Result<Vec<Part>, &'static str> {
        let (mut parts, mut is_quoted, mut depth, mut previous) = (Vec::new(), false, 0, ' ');
        for c in text.chars() {
            match (c, parts.last_mut()) {
                ('\'', _) => {
                    is_quoted = !is_quoted;
                    parts.extend((previous == '\'').then_some(Part::Literal(c)));
                }
                _ if is_quoted => parts.push(Part::Literal(c)),
                (_, Some(Part::Field(_, count))) if c == previous => *count += 1,
                ('a'..='z' | 'A'..='Z', _) => parts.push(Part::Field(if c == 'L' { b'M' } else { c as u8 }, 1)),
                ('[', _) => (depth, _) = (depth + 1, parts.push(Part::Open)),
                (']', _) if depth == 0 => return Err("has a ] without a ["),
                (']', _) => (depth, _) = (depth - 1, parts.push(Part::Close)),
                _ => parts.push(Part::Literal(c)),
            }
            previous = if c == '\'' && previous == '\'' { ' ' } else { c };
        }
        if is_quoted || depth > 0 {
            return Err("leaves a quote or a [ open");
        }
        Ok(parts)
    }

    fn check(&self) -> Result<(), &'static str> {
        let mut seen = 0u128;
        for (place, part) in self.parts.iter().enumerate() {
            let Part::Field(letter, count) = *part else { continue };
            let is_known = match letter {
                b'y' => matches!(count, 1 | 2 | 4),
                b'a' => count == 1,
                b'V' => count == 2,
                b'd' | b'Q' | b'w' | b'H' | b'h' | b'm' | b's' => count <= 2,
                b'D' | b'X' | b'Z' => count <= 3,
                b'M' | b'E' => count <= 4,
                _ => letter == b'S' && count <= 9,
            };
            if !is_known || seen & 1 << letter != 0 {
                return Err("can have each of y M d D Q w E H h m s S a X Z VV once. Put other letters in 'quotes'");
            }
            seen |= 1 << letter;
            let is_loose = part.digits().is_some() && count == 1 && !(place == 0 && self.compact_width().is_some());
            if is_loose && self.parts.get(place + 1).is_some_and(|next| next.digits().is_some()) {
                return Err("needs two letters for a number that runs into the next, as in yyyyMMdd");
            }
        }
        let has = |letters: &str| letters.bytes().any(|letter| seen & 1 << letter != 0);
        match () {
            () if !has("yMdHhms") => Err("has no letter for a part of a time, such as yyyy, MM or dd"),
            () if has("h") != has("a") || has("h") && has("H") => {
                Err("needs H for 24 hours, or h with a for AM and PM")
            }
            () if ["Md", "D", "Q", "w"].into_iter().filter(|letters| has(letters)).count() > 1 => {
                Err("can have only one of a month, a quarter, a week and a day of the year. Minutes are mm")
            }
            () if has("DQw") && !has("y") => Err("needs a year"),
            () => Ok(()),
        }
    }

    /// The most digits of a pattern that has nothing else, such as `dMMyyyy`.
    pub fn compact_width(&self) -> Option<usize> {
        self.parts.iter().map(|part| Some(part.digits()?.1)).sum()
    }

    pub fn has(&self, letter: u8) -> bool {
        self.parts.iter().any(|part| matches!(part, Part::Field(own, _) if *own == letter))
    }

    pub fn read(&self, text: &str) -> Option<i64> {
        self.read_showing(text, &mut |_, _| {})
    }

    /// Shows `visit` each field's letter and text.
    pub fn read_showing(&self, text: &str, visit: &mut dyn FnMut(u8, &str)) -> Option<i64> {
        let (mut fields, mut region, mut rest) = ([None; 128], None, text);
        // For each open section, where it began. After a mismatch, `skipped` counts the sections to pass over.
        let (mut sections, mut skipped) = (Vec::new(), 0);
        for (place, &part) in self.parts.iter().enumerate() {
            let taken = match part {
                Part::Open if skipped > 0 => {
                    skipped += 1;
                    continue;
                }
                _ if skipped > 0 => {
                    skipped -= usize::from(part == Part::Close);
                    continue;
                }
                Part::Open => {
                    sections.push((fields, region, rest));
                    continue;
                }
                Part::Close => {
                    sections.pop();
                    continue;
                }
                Part::Literal(' ') if place > 0 && self.parts[place - 1] == part => continue,
                Part::Literal(' ') => Some(rest.len() - rest.trim_start().len()).filter(|&spaces| spaces > 0),
                Part::Literal(c) => {
                    rest.chars().next().filter(|next| next.eq_ignore_ascii_case(&c)).map(char::len_utf8)
                }
                Part::Field(letter, _) => self.field(place, rest).map(|(length, value)| {
                    fields[usize::from(letter)] = Some(value);
                    region = region.or((letter == b'V').then_some(&rest[..length]));
                    visit(letter, &rest[..length]);
                    length
                }),
            };
            match taken {
                Some(length) => rest = &rest[length..],
                None => ((fields, region, rest), skipped) = (sections.pop()?, 1),
            }
        }
        let local = instant(&fields).filter(|_| rest.is_empty())?;
        region.map_or(Some(local), |region| zone::instant(local, region))
    }

    /// The length and the value of the field that `text` starts with.
    fn field(&self, place: usize, text: &str) -> Option<(usize, i64)> {
        let part @ Part::Field(letter, count) = self.parts[place] else { return None };
        if let Some((fewest, most)) = part.digits() {
            // A first number of one or two digits leaves the others their room.
            let others = self.compact_width().filter(|_| place == 0 && fewest < most).map_or(0, |width| width - most);
            let length = leading_digits(text).0.len().saturating_sub(others).min(most);
            let digits = text.get(..length).filter(|_| length >= fewest)?;
            let value = match (letter, count) {
                (b'S', _) => time::fraction_micros(digits.as_bytes()),
                (b'y', 2) => 2000 + digits.parse::<i64>().ok()?,
                _ => digits.parse().ok()?,
            };
            return Some((length, value));
        }
        let word = date_words::leading_word(text);
        let word =
            if self.parts.get(place + 1) == Some(&Part::Literal('.')) { word.trim_end_matches('.') } else { word };
        match letter {
            b'M' => Some((word.len(), date_words::month(word)?.into())),
            b'E' => (!word.is_empty()).then_some((word.len(), 0)),
            b'a' => date_words::half_day(text).map(|(word, is_later)| (word.len(), if is_later { 12 } else { 0 })),
            b'V' => Some((text.bytes().take_while(|b| b.is_ascii_alphanumeric() || b"/_+-".contains(b)).count(), 0)),
            b'X' if text.starts_with('Z') => Some((1, 0)),
            _ => {
                let (hours, rest) = leading_digits(text.strip_prefix(['+', '-'])?);
                let (hours, minutes, length) = match (letter, count, hours.len()) {
                    (b'X', 3, 2) => (hours, rest.strip_prefix(':')?.get(..2)?, 6),
                    (b'X', 1, 2) => (hours, "00", 3),
                    (b'X', 1 | 2, 4) | (b'Z', _, 4) => (&hours[..2], &hours[2..], 5),
                    _ => return None,
                };
                let offset =
                    time::time_of_day(hours.parse().ok().filter(|&hours| hours < 18)?, minutes.parse().ok()?, 0)?;
                Some((length, if text.starts_with('-') { -offset } else { offset }))
            }
        }
    }
}

/// What a pattern lacks is as in Spark: 1970, January, the first, midnight.
fn instant(fields: &Fields) -> Option<i64> {
    let get = |letter: u8| fields[usize::from(letter)];
    let number = |letter, default| get(letter).map_or(default, |value| value as u32);
    let (year, month) = (number(b'y', 1970), number(b'M', (number(b'Q', 1) * 3).checked_sub(2)?));
    let days = (get(b'D').unwrap_or(1) - 1) + (get(b'w').unwrap_or(1) - 1) * 7;
    let day = time::midnight(year, month, number(b'd', 1))? + days * DAY;
    let hour = match get(b'h') {
        Some(hour @ 1..=12) => (hour % 12 + get(b'a')?) as u32,
        Some(_) => return None,
        None => number(b'H', 0),
    };
    let clock = time::time_of_day(hour, number(b'm', 0), number(b's', 0))? + get(b'S').unwrap_or(0);
    let is_in_year = days >= 0 && day <= time::midnight(year, 12, 31)?;
    is_in_year.then(|| day + clock - get(b'X').or(get(b'Z')).unwrap_or(0))
}
