//! Turns the spellings in a column of times into Spark's datetime patterns.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::expr::Expr;
use crate::values::ValueFormat;
use crate::values::interval::HOUR;
use crate::values::number::leading_digits;
use crate::values::{time, zone};

/// A regular expression and its replacement, for words that no pattern reads.
type Rewrites = BTreeSet<(String, String)>;

#[derive(Default)]
pub struct Spellings {
    month_first: bool,
    /// For each text seen, with its digits as zeros: whether its year has two digits.
    shapes: HashMap<Vec<u8>, bool>,
    shape: Vec<u8>,
    has_iso: bool,
    patterns: Vec<String>,
    rewrites: Rewrites,
}

impl Spellings {
    pub fn new(format: Option<ValueFormat>) -> Self {
        Self { month_first: format == Some(ValueFormat::MonthFirst), ..Self::default() }
    }

    /// False if Spark can't read `text` as we do. It puts every two-digit year after 2000.
    pub fn learn(&mut self, text: &str, is_last_century: bool) -> bool {
        self.shape.clear();
        self.shape.extend(text.bytes().map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }));
        if let Some(&has_short_year) = self.shapes.get(&self.shape) {
            return !(has_short_year && is_last_century);
        }
        let mut has_short_year = false;
        if is_iso(&self.shape) {
            self.has_iso = true;
        } else {
            let local = zone::split_region(text).map_or(text, |(local, _)| local);
            let Some(mut pattern) = pattern(local, self.month_first, &mut self.rewrites) else { return false };
            match zone::region_marks(text) {
                // A region after an offset only repeats it.
                Some(_) if pattern.contains('X') => {
                    self.rewrites.insert((r"(?<=[+-]\d\d|[+-]\d\d:?\d\d)[ \[(]*[A-Z]\w+/.*".into(), String::new()));
                }
                Some((before, "")) => pattern += &format!("{before}VV"),
                Some((before, after)) => pattern += &format!("'{before}'VV'{after}'"),
                None => {}
            }
            has_short_year = pattern.contains("yy") && !pattern.contains("yyyy");
            if !self.patterns.contains(&pattern) {
                self.patterns.push(pattern);
            }
        }
        self.shapes.insert(self.shape.clone(), has_short_year);
        !(has_short_year && is_last_century)
    }

    /// Tries each spelling in turn. The last one fails on what is left, unless `is_lenient`.
    pub fn read(&self, text: Expr, is_lenient: bool) -> Expr {
        let rewrite = |text: Expr, (from, to): &(String, String)| {
            text.through("regexp_replace", &[Expr::string(from), Expr::string(to)])
        };
        let rewritten = self.rewrites.iter().fold(text.clone(), rewrite);
        let casts = self.has_iso || self.patterns.is_empty();
        let attempt = |(index, pattern): (usize, &String)| match is_lenient || casts || index + 1 < self.patterns.len()
        {
            true => rewritten.clone().through("try_to_timestamp", &[Expr::lit(pattern)]),
            false => rewritten.clone().through("to_timestamp", &[Expr::string(pattern)]),
        };
        let mut attempts = Vec::from_iter(self.patterns.iter().enumerate().map(attempt));
        attempts.extend(casts.then(|| text.convert(if is_lenient { "try_cast" } else { "cast" }, "timestamp")));
        if attempts.len() == 1 { attempts.remove(0) } else { Expr::call("coalesce", &attempts) }
    }
}

/// The shapes that a cast reads. It takes a zone only after seconds.
fn is_iso(shape: &[u8]) -> bool {
    let clock = match shape.strip_prefix(b"0000-00-00") {
        Some([]) => return true,
        Some([b' ' | b'T', clock @ ..]) => clock,
        _ => return false,
    };
    let Some(mut zone) = clock.strip_prefix(b"00:00:00") else { return clock == b"00:00" };
    if let Some(fraction) = zone.strip_prefix(b".") {
        zone = &fraction[fraction.iter().take_while(|&&byte| byte == b'0').count()..];
    }
    matches!(zone, b"" | b"Z" | b" UTC")
        || matches!(zone, [b'+' | b'-', hours @ ..] if matches!(hours, b"00" | b"0000" | b"00:00"))
}

/// Follows `time::parse` through a text that it has read.
fn pattern(text: &str, month_first: bool, rewrites: &mut Rewrites) -> Option<String> {
    let mut rewrite = |from: &str, to: &str| rewrites.insert((format!("(?i){from}"), to.into()));
    let (mut parts, mut rest) = (Vec::<String>::new(), text);
    // The date's numbers, as places in `parts` and lengths, until the whole date shows what each is.
    let mut numbers: Vec<(usize, usize)> = Vec::new();
    let (mut clock, mut has_month_name, mut takes_offset) = (None, false, false);
    while let Some(next) = rest.chars().next() {
        let (digits, after_digits) = leading_digits(rest);
        let (word, after_word) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        let has_date = numbers.len() + usize::from(has_month_name) == 3 || matches!(numbers[..], [(_, 8)]);
        let part: String;
        if !digits.is_empty() && clock.is_none() && (has_date || after_digits.starts_with(':') && digits.len() <= 2) {
            (clock, takes_offset) = (Some(parts.len()), true);
            (part, rest) = clock_pattern(rest)?;
        } else if !digits.is_empty() {
            numbers.push((parts.len(), digits.len()));
            (part, rest, takes_offset) = (String::new(), after_digits, false);
        } else if takes_offset && "+-".contains(next) {
            let (offset, after) =
                rest[1..].split_at(rest[1..].bytes().take_while(|b| b.is_ascii_digit() || *b == b':').count());
            let letters = match offset.len() {
                2 => "X",
                4 if !offset.contains(':') => "XX",
                5 => "XXX",
                _ => return None,
            };
            (part, rest, takes_offset) = (letters.into(), after, false);
        } else if word.is_empty() {
            // Brackets hold a zone's name, and mean "optional" in a pattern.
            (part, rest) = (Some(next).filter(|&c| !"[(−".contains(c))?.into(), &rest[next.len_utf8()..]);
        } else {
            let lower = word.to_ascii_lowercase();
            rest = after_word;
            part = match &*lower {
                "t" | "at" | "utc" | "gmt" => format!("'{word}'"),
                "z" => "XXX".into(),
                "st" | "nd" | "rd" | "th" => {
                    rewrite(r"(?<=\d)(st|nd|rd|th)\b", "");
                    String::new()
                }
                "am" | "pm" | "a" | "p" => {
                    if word.len() == 1 {
                        rewrite(r"([ap])\.m\.", "$1m");
                        rest = rest.get(3..)?;
                    }
                    parts[clock?] = parts[clock?].replace('H', "h");
                    "a".into()
                }
                _ if ["mon", "tue", "wed", "thu", "fri", "sat", "sun"].iter().any(|day| lower.starts_with(day)) => {
                    rewrite(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]*", "");
                    rest = rest.trim_start_matches(['.', ',', ' ']);
                    String::new()
                }
                _ if time::parse(&format!("1 {word} 2000")).is_some() => {
                    has_month_name = true;
                    if lower == "sept" {
                        rewrite(r"\bsept\b", "Sep");
                    }
                    if word.len() == 3 || lower == "sept" { "MMM" } else { "MMMM" }.into()
                }
                _ => {
                    let hours = -time::parse(&format!("00:00 {word}"))?.certain().filter(|_| takes_offset)? / HOUR;
                    rewrite(&format!(r"\b{lower}\b"), &format!("{hours:+03}:00"));
                    "XXX".into()
                }
            };
        }
        parts.push(part);
    }
    let lengths = Vec::from_iter(numbers.iter().map(|(_, length)| *length));
    let year = if lengths.last() == Some(&2) { "yy" } else { "yyyy" };
    let fields: &[&str] = match (has_month_name, &lengths[..]) {
        (false, []) => &[],
        (false, [8]) => &["yyyyMMdd"],
        (false, [12]) => &["yyyyMMddHHmm"],
        (false, [14]) => &["yyyyMMddHHmmss"],
        (false, [4, ..]) => &["yyyy", "M", "d"],
        (false, _) if month_first => &["M", "d", year],
        (false, _) => &["d", "M", year],
        (true, [4, ..]) => &["yyyy", "d"],
        (true, _) => &["d", year],
    };
    for ((place, _), field) in numbers.into_iter().zip(fields) {
        parts[place] = (*field).into();
    }
    Some(parts.concat())
}

/// The pattern of the clock that `text` starts with, and the text after it.
fn clock_pattern(text: &str) -> Option<(String, &str)> {
    let (hours, mut rest) = leading_digits(text);
    let mut pattern = String::from(match hours.len() {
        6 => "HHmmss",
        4 => "HHmm",
        _ => "H",
    });
    let separator = if hours.len() <= 2 && rest.starts_with('.') { '.' } else { ':' };
    for letter in ["m", "s"] {
        if let Some((digits, after)) = rest.strip_prefix(separator).map(leading_digits) {
            pattern += &format!("{separator}{}", letter.repeat(digits.len()));
            rest = after;
        }
    }
    if let Some((digits, after)) = rest.strip_prefix(['.', ',']).map(leading_digits)
        && !digits.is_empty()
        && pattern.ends_with('s')
    {
        // A pattern reads up to as many digits as it has letters, and has at most nine.
        pattern += &format!("{}{}", &rest[..1], "SSSSSSSSS".get(..digits.len().next_multiple_of(3))?);
        rest = after;
    }
    Some((pattern, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_become_patterns() {
        for (text, expected) in [
            ("25/03/2024 14:30", Some("d/M/yyyy H:mm")),
            ("25-Mar-24 2:30:00.5 PM", Some("d-MMM-yy h:mm:ss.SSS a")),
            ("25.3.2024 14.30", Some("d.M.yyyy H.mm")),
            ("25 Mar 2024 2 PM", Some("d MMM yyyy h a")),
            ("202403251430", Some("yyyyMMddHHmm")),
            ("20240325T143000Z", Some("yyyyMMdd'T'HHmmssXXX")),
            ("25/Mar/2024:14:30:00 +0000", Some("d/MMM/yyyy:H:mm:ss XX")),
            ("Mon Mar 25 14:30:00 UTC 2024", Some("MMM d H:mm:ss 'UTC' yyyy")),
            ("2024-03-25T15:30+01:00[Europe/Paris]", None),
        ] {
            assert_eq!(pattern(text, false, &mut Rewrites::new()).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn a_short_year_in_the_last_century_has_no_pattern() {
        let mut spellings = Spellings::new(None);
        assert!(spellings.learn("25/03/24", false));
        assert!(!spellings.learn("25/03/99", true));
    }
}
