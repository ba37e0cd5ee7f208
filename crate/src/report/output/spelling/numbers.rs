//! Numbers compare digit by digit. Only a fraction may be rounded, and only as far as a float rounds it.

use xxhash_rust::xxh64::xxh64;

use super::json::each_scalar;
use super::survey::{Survey, trimmed};
use super::{NUMBER, Side, Written, mixed};
use crate::table::block::with_texts;
use crate::table::report::FileFormat;
use crate::values::number::{self, DecimalMark, Number};
use crate::work::Slices;

/// Numbers of so many digits are each a double of their own.
const EXACT_DIGITS: usize = 15;
/// The most that a double is written with.
const DOUBLE_DIGITS: usize = 17;
/// What pandas' `to_json` rounds to.
const PANDAS_DECIMALS: i32 = 10;

#[derive(Default)]
pub struct Numbers {
    /// By side.
    has_decimal_commas: [bool; 2],
    rounding: Rounding,
}

#[derive(Default)]
enum Rounding {
    #[default]
    None,
    Float32,
    /// The input's values as ascending spans, each far enough from the next to tell which an output value came from.
    Doubles {
        spans: Vec<[f64; 2]>,
        leeway: Leeway,
    },
}

pub fn significant_digits(number: &Number) -> usize {
    let places = number.digits().enumerate().filter(|&(_, digit)| digit != b'0').map(|(place, _)| place);
    places.fold(None, |span, place| Some((span.map_or(place, |(first, _)| first), place))).map_or(0, |(a, b)| b - a + 1)
}

/// How far a double may move on its way through a job.
#[derive(Clone, Copy)]
struct Leeway {
    /// A workbook holds 15 digits, and pandas reads no more of a fraction in JSON.
    cuts_digits: bool,
    cuts_decimals: bool,
}

impl Leeway {
    fn at(self, value: f64) -> f64 {
        let share = if self.cuts_digits { 6e-15 } else { 2.0 * f64::EPSILON };
        match value.abs() {
            size if self.cuts_decimals => size * share + 0.51e-10,
            // pandas counts the zeros after the point among the digits that it reads.
            1e-7..1.0 => share,
            size => size * share,
        }
    }
}

impl Numbers {
    pub async fn of(sides: [Written<'_>; 2], surveys: &[Survey; 2]) -> Self {
        let exact = Self { has_decimal_commas: surveys.each_ref().map(|it| it.has_decimal_commas), ..Self::default() };
        let [input, output] = surveys;
        let cuts_decimals =
            sides[1].table.is_from_json() && output.decimals <= PANDAS_DECIMALS && input.decimals > PANDAS_DECIMALS;
        let was_double =
            input.digits.max(output.digits) > EXACT_DIGITS && input.digits.min(output.digits) <= DOUBLE_DIGITS;
        let rounding = match () {
            () if !input.has_fractions => Rounding::None,
            () if sides.iter().any(|side| side.field.exact_type == "Float32") => Rounding::Float32,
            () if cuts_decimals || was_double => {
                let is_workbook = sides.iter().any(|side| side.table.format == Some(FileFormat::Workbook));
                let leeway = Leeway { cuts_digits: is_workbook || sides[0].table.is_from_json(), cuts_decimals };
                Rounding::Doubles { spans: exact.spans(sides[0], leeway).await, leeway }
            }
            () => Rounding::None,
        };
        Self { rounding, ..exact }
    }

    async fn spans(&self, Written { field, table }: Written<'_>, leeway: Leeway) -> Vec<[f64; 2]> {
        let mut spans = Vec::new();
        let mut visit = |texts: &[Option<&str>]| {
            for text in texts.iter().flatten() {
                each_scalar(trimmed(text), &mut |scalar| {
                    spans.extend(self.double(Side::Input, scalar).filter(|it| it.is_finite()).map(|it| [it; 2]));
                });
            }
        };
        let slices = Slices::new("Reading spellings", table.rows);
        slices.for_each_block(|rows| with_texts(&*field.cells, rows, &mut visit)).await;
        spans.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
        spans.dedup_by(|&mut [next, _], [_, end]| {
            let is_near = next - *end <= 2.0 * leeway.at(next);
            *end = if is_near { next } else { *end };
            is_near
        });
        spans
    }

    fn parse<'t>(&self, side: Side, text: &'t str) -> Option<Number<'t>> {
        let mark = if self.has_decimal_commas[side as usize] { DecimalMark::Comma } else { DecimalMark::Point };
        number::parse(text, mark).filter(|number| number.unit.is_none())
    }

    /// The quick way, for a number as programs write it.
    fn plain_double(&self, side: Side, text: &str) -> Option<f64> {
        text.parse().ok().filter(|_| !self.has_decimal_commas[side as usize])
    }

    fn double(&self, side: Side, text: &str) -> Option<f64> {
        self.plain_double(side, text).or_else(|| Some(self.parse(side, text)?.nearest_double()))
    }

    pub fn hash(&self, side: Side, text: &str) -> Option<u64> {
        let of_double = |value: f64| Some(mixed(NUMBER, (value + 0.0).to_bits()));
        match &self.rounding {
            Rounding::Float32 => return of_double((self.double(side, text)? as f32).into()),
            // Beyond 13 digits, the leeway would reach the next whole number.
            &Rounding::Doubles { ref spans, leeway }
                if let Some(value) = self.double(side, text).filter(|value| value.abs() < 1e13) =>
            {
                let leeway = leeway.at(value);
                let span = spans.get(spans.partition_point(|[_, end]| end + leeway < value));
                return of_double(
                    span.map(|[start, _]| *start).filter(|start| start - leeway <= value).unwrap_or(value),
                );
            }
            _ => {}
        }
        if text.len() <= EXACT_DIGITS
            && let Some(value) = self.plain_double(side, text)
        {
            return of_double(value);
        }
        let number = self.parse(side, text)?;
        match significant_digits(&number) {
            ..=EXACT_DIGITS => of_double(number.nearest_double()),
            _ => Some(xxh64(&number.sort_key(), NUMBER)),
        }
    }
}
