//! Spark expressions for the readings that no cast gives: digits inside text, units, time patterns and JSON.
//!
//! Each takes in the column's cells one by one, then writes only the steps that they call for.

use std::collections::BTreeSet;

use super::expr::{Expr, backticked};
use crate::values::nested::Shape;
use crate::values::number::DecimalMark;
use crate::values::pattern::{Part, Pattern};
use crate::values::time::MONTHS;
use crate::values::units::{Amount, Units};
use crate::values::{ValueFormat, date_words};

/// Enough for any 64-bit number.
const LEAST_WIDTH: usize = 20;

impl Expr {
    pub fn replacing(self, from: &str, to: &str) -> Self {
        self.through("regexp_replace", &[Self::string(from), Self::string(to)])
    }

    fn extracting(self, regex: &str, group: usize) -> Self {
        self.through("regexp_extract", &[Self::string(regex), Self::number(group)])
    }
}

pub fn longest_number(text: &str, format: ValueFormat) -> usize {
    let radix = if format == ValueFormat::Hexadecimal { 16 } else { 10 };
    text.split(|c: char| !c.is_digit(radix)).map(str::len).max().unwrap_or(0)
}

/// Pads each number with zeros to one width, so that text order is that of `values::natural`.
pub fn padded(text: Expr, format: ValueFormat, longest: usize) -> Expr {
    let (text, digit) = match format {
        ValueFormat::Hexadecimal => (text.through("lower", &[]).replacing("^0x", ""), "[0-9a-f]"),
        ValueFormat::Version => {
            let parts = r"^\D*(\d+(?:\.\d+)*)[-._~]?([^+]*).*";
            (text.through("lower", &[]).replacing(parts, "$1!$2").replacing("!$", "#"), r"\d")
        }
        _ => (text, r"\d"),
    };
    let width = LEAST_WIDTH.max(longest + 1);
    text.replacing(&format!("({digit}+)"), &format!("{}$1", "0".repeat(width)))
        .replacing(&format!("0*({digit}{{{width}}})"), "$1")
}

pub struct Amounts {
    mark: DecimalMark,
    units: Units,
    spellings: BTreeSet<String>,
    has_sums: bool,
}

impl Amounts {
    pub fn new(mark: DecimalMark) -> Self {
        Self { mark, units: Units::new(mark), spellings: BTreeSet::new(), has_sums: false }
    }

    pub fn learn(&mut self, text: &str) {
        let Some(Amount { parts, .. }) = Amount::split(text).filter(|_| self.units.learn(text)) else { return };
        self.has_sums |= parts.len() > 1;
        self.spellings.extend(parts.iter().map(|(_, unit)| unit.to_lowercase()));
    }

    pub fn read(&self, text: Expr, is_lenient: bool) -> Expr {
        const PART: &str = "(\\d+(?:[.,]\\d+|[ '\u{a0}\u{202f}]\\d{3}(?!\\d))*)\\h*(\\p{L}*)";
        let amount = |part: Expr| {
            let number = match (part.clone().extracting(PART, 1), self.mark) {
                (digits, DecimalMark::Point) => digits.replacing(r"[^\d.]", ""),
                (digits, DecimalMark::Comma) => digits.replacing(r"[^\d,]", "").replacing(",", "."),
            };
            let number = number.convert(if is_lenient { "try_cast" } else { "cast" }, "double");
            let size = |unit: &String| {
                let size = format!("{:e}", self.units.size(unit)?);
                Some([Expr::lit(unit), Expr::new(format!("F.lit({size})"), size)])
            };
            let sizes = Vec::from_iter(self.spellings.iter().filter_map(size).flatten());
            if sizes.is_empty() {
                return number;
            }
            let sizes = Expr::new(Expr::call("create_map", &sizes).python, Expr::call("map", &sizes).sql);
            let mut size = sizes.through("try_element_at", &[part.extracting(PART, 2).through("lower", &[])]);
            if !is_lenient {
                size = size.through("coalesce", &[Expr::call("raise_error", &[Expr::lit("An amount has a new unit")])]);
            }
            Expr::joined("*", &[number, size])
        };
        let total = if self.has_sums {
            let parts = text.clone().through("regexp_extract_all", &[Expr::lit(PART), Expr::number(0)]).sql;
            let part = amount(Expr::of_sql("part".into())).sql;
            Expr::of_sql(format!("aggregate({parts}, 0D, (total, part) -> total + {part})"))
        } else {
            amount(text.clone())
        };
        let is_negative = text.through("rlike", &[Expr::lit(r"^[-−]|^\D*(?<!\p{L})-\d")]);
        Expr::joined("*", &[total, Expr::cases(&[(is_negative, Expr::number(-1))], Expr::number(1))])
    }
}

pub fn from_json(text: Expr, shape: &Shape) -> Expr {
    // A struct without members has nothing to order by.
    if shape.is_hollow() { text.is_not_null() } else { text.through("from_json", &[Expr::string(&ddl(shape))]) }
}

fn ddl(shape: &Shape) -> String {
    match shape {
        Shape::Unknown | Shape::Text => "string".into(),
        Shape::Boolean => "boolean".into(),
        Shape::Long => "bigint".into(),
        Shape::Decimal => "decimal(38,0)".into(),
        Shape::Double => "double".into(),
        Shape::List(item) => format!("array<{}>", ddl(item)),
        Shape::Struct(members) => {
            let members = members.iter().filter(|(_, shape)| !shape.is_hollow());
            let members = members.map(|(name, shape)| format!("{}: {}", backticked(name), ddl(shape)));
            format!("struct<{}>", Vec::from_iter(members).join(", "))
        }
    }
}

/// Times in one of our patterns, and the words in them that Spark's parser must be helped with.
pub struct PatternedTimes {
    pub pattern: Pattern,
    months: BTreeSet<String>,
    half_days: BTreeSet<String>,
    has_odd_spaces: bool,
    has_iso: bool,
}

impl PatternedTimes {
    pub fn new(mut pattern: Pattern) -> Self {
        pattern.parts.dedup_by(|a, b| a == b && *a == Part::Literal(' '));
        Self { pattern, months: BTreeSet::new(), half_days: BTreeSet::new(), has_odd_spaces: false, has_iso: false }
    }

    pub fn learn(&mut self, text: &str) {
        let mut note = |letter, word: &str| match letter {
            b'M' if word.starts_with(char::is_alphabetic) => drop(self.months.insert(word.to_lowercase())),
            b'a' => drop(self.half_days.insert(word.to_lowercase())),
            _ => {}
        };
        self.has_iso |= self.pattern.read_showing(text, &mut note).is_none();
        self.has_odd_spaces |= text.contains("  ") || text.contains(|c: char| c.is_whitespace() && c != ' ');
    }

    pub fn read(&self, original: Expr, is_lenient: bool) -> Expr {
        let (mut text, mut parts) = (original.clone(), self.pattern.parts.clone());
        if self.has_odd_spaces {
            text = text.replacing(r"[\h\v]+", " ");
        }
        if let Some(place) = parts.iter().position(|part| matches!(part, Part::Field(b'E', _))) {
            let dot = if parts.get(place + 1) == Some(&Part::Literal('.')) { "" } else { r"(?:\.(?= ))?" };
            text = text.replacing(&format!(r"^({})\p{{L}}+{dot}", regex(&parts[..place])), "$1");
            parts.remove(place);
        }
        // Spark can't tell where a number of no fixed width ends, unless a sign follows.
        let is_loose = |part: &Part| matches!(part, Part::Field(b'w', _)) || part.digits().is_some_and(|(a, b)| a < b);
        if self.pattern.compact_width().is_some() && parts.len() <= 9 && parts.iter().any(is_loose) {
            let groups = String::from_iter(parts.iter().map(|&part| format!("({})", regex(&[part]))));
            let spaced = Vec::from_iter((1..=parts.len()).map(|group| format!("${group}"))).join(" ");
            text = text.replacing(&format!("^{groups}$"), &spaced);
            parts = parts.iter().flat_map(|&part| [Part::Literal(' '), part]).skip(1).collect();
        }
        // Nor does its year stop after four digits, unless it can count those that follow.
        let is_uncounted = parts.iter().any(|part| matches!(part, Part::Open | Part::Field(b'S' | b'w', _)));
        let runs_on = |year: usize| {
            parts[year + 1..].iter().find(|&&part| part != Part::Open).is_some_and(|next| next.digits().is_some())
        };
        if let Some(year) =
            parts.iter().position(|&part| part == Part::Field(b'y', 4)).filter(|&year| is_uncounted && runs_on(year))
        {
            text = text.replacing(&format!("^({})", regex(&parts[..=year])), "$1 ");
            parts.insert(year + 1, Part::Literal(' '));
        }
        let are_full_names = self.months.iter().all(|word| MONTHS.contains(&&**word))
            && (self.months.iter().any(|word| word.len() > 3) || parts.contains(&Part::Field(b'M', 4)));
        let months = self.months.iter().filter(|_| !are_full_names);
        let months = months.filter_map(|word| Some((word, &MONTHS[date_words::month(word)? as usize - 1][..3])));
        // From the back, so that "janv." goes before "janv".
        for (word, english) in months.rev().filter(|(word, english)| word != english) {
            text = text.replacing(&format!(r"(?iu)(?<!\p{{L}}){}(?!\p{{L}})", word.replace('.', r"\.")), english);
        }
        for word in self.half_days.iter().filter(|word| !["am", "pm"].contains(&&***word)) {
            let english = if date_words::half_day(word).is_some_and(|(_, is_later)| is_later) { "pm" } else { "am" };
            text = text.replacing(&format!("(?i){}", word.replace('.', r"\.")), english);
        }
        let pattern = spelled(&parts, if are_full_names { 4 } else { 3 });
        if !is_lenient && !self.has_iso {
            return text.through("to_timestamp", &[Expr::string(&pattern)]);
        }
        let time = text.through("try_to_timestamp", &[Expr::lit(&pattern)]);
        let cast = if is_lenient { "try_cast" } else { "cast" };
        if self.has_iso { time.through("coalesce", &[original.convert(cast, "timestamp")]) } else { time }
    }
}

/// Matches the text of these parts.
fn regex(parts: &[Part]) -> String {
    let count = |wanted| parts.iter().filter(|&&part| part == wanted).count();
    let piece = |part: &Part| match (part, part.digits()) {
        (_, Some((fewest, most))) if fewest == most => format!(r"\d{{{most}}}"),
        (_, Some((fewest, most))) => format!(r"\d{{{fewest},{most}}}"),
        (Part::Open, _) => "(?:".into(),
        (Part::Close, _) => ")?".into(),
        (Part::Literal(' '), _) => " ".into(),
        (Part::Literal(c), _) if c.is_ascii_punctuation() => format!(r"\{c}"),
        (Part::Literal(_), _) => ".".into(),
        (Part::Field(..), _) => r"\S+?".into(),
    };
    String::from_iter(parts.iter().map(piece)) + &")".repeat(count(Part::Open) - count(Part::Close))
}

/// Spark parses no quarter or week, but a month and a day of the year order as they do.
fn spelled(parts: &[Part], month_name_letters: usize) -> String {
    let piece = |run: &[Part]| match run[0] {
        Part::Open => "[".into(),
        Part::Close => "]".into(),
        Part::Field(b'M', 3..) => "M".repeat(month_name_letters),
        Part::Field(b'y', 1) => "yyyy".into(),
        Part::Field(b'Q', count) => "M".repeat(count),
        Part::Field(b'w', count) => "D".repeat(count),
        Part::Field(letter, count) => char::from(letter).to_string().repeat(count),
        Part::Literal(_) => {
            let text = String::from_iter(
                run.iter().filter_map(|part| if let Part::Literal(c) = part { Some(c) } else { None }),
            );
            let is_reserved = text.contains(|c: char| c.is_ascii_alphabetic() || "[]#{}".contains(c));
            if is_reserved { format!("'{}'", text.replace('\'', "''")) } else { text.replace('\'', "''") }
        }
    };
    parts.chunk_by(|a, b| matches!((a, b), (Part::Literal(_), Part::Literal(_)))).map(piece).collect()
}
