//! One pass over a column, for what it holds and what its writer keeps.

use super::Written;
use super::json::each_scalar;
use super::numbers::significant_digits;
use crate::table::block::with_texts;
use crate::table::column::ColumnType;
use crate::values::number::{self, DecimalMark};
use crate::values::{is_missing_marker, time};
use crate::work::Slices;

/// So many values say what a column of text holds. A later one that doesn't fit stays text.
const TELLING_VALUES: usize = 1000;
/// A shorter number has neither more digits than a double holds nor more decimals than pandas writes to JSON.
const LONG_NUMBER: usize = 11;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Content {
    Flags,
    Numbers,
    Times,
    Json,
}

impl Content {
    fn fits(self, text: &str) -> bool {
        match self {
            Self::Flags => ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word)),
            Self::Numbers => {
                [DecimalMark::Point, DecimalMark::Comma].iter().any(|&it| number::parse(text, it).is_some())
            }
            Self::Times => time::parse(text).is_some(),
            Self::Json => text.starts_with(['{', '[']),
        }
    }
}

#[derive(Default)]
pub struct Survey {
    /// None for text, and where there is no value.
    pub content: Option<Content>,
    pub has_outer_spaces: bool,
    /// Whether a cell starts like `007` or `+49`, which no writer of numbers does.
    pub has_idle_signs: bool,
    pub has_decimal_commas: bool,
    pub has_fractions: bool,
    /// The most that a long number with a fraction has.
    pub digits: usize,
    pub decimals: i32,
    has_nulls: bool,
    /// The words for "no value" that it holds.
    markers: Vec<String>,
}

/// Without what Java's `trim` removes.
pub fn trimmed(text: &str) -> &str {
    if has_outer_spaces(text) { text.trim_matches(|c| c <= ' ') } else { text }
}

fn has_outer_spaces(text: &str) -> bool {
    matches!(text.as_bytes(), [..=b' ', ..] | [.., ..=b' '])
}

pub fn is_marker(text: &str) -> bool {
    text.len() <= "(null)".len() && !text.starts_with(|c: char| c.is_ascii_digit()) && is_missing_marker(text)
}

/// The markers that both sides hold, unless the output has nothing else for the input's nulls.
pub fn shared_markers([input, output]: &[Survey; 2]) -> Vec<String> {
    let shared = Vec::from_iter(input.markers.iter().filter(|marker| output.markers.contains(marker)).cloned());
    let has_other_nulls = |side: &Survey| side.has_nulls || side.markers.len() > shared.len();
    if has_other_nulls(input) && !has_other_nulls(output) { Vec::new() } else { shared }
}

impl Survey {
    pub async fn of(Written { field, table }: Written<'_>) -> Self {
        let typed = |content| Self { content: Some(content), has_nulls: true, ..Self::default() };
        match field.kind {
            ColumnType::Integer => return typed(Content::Numbers),
            ColumnType::Boolean => return typed(Content::Flags),
            ColumnType::Timestamp | ColumnType::Date => return typed(Content::Times),
            _ => {}
        }
        let (mut survey, mut values) = (Self::default(), 0);
        let mut possible = vec![Content::Flags, Content::Numbers, Content::Times, Content::Json];
        let mut visit = |texts: &[Option<&str>]| {
            for &text in texts {
                let Some(value) = survey.see(text) else { continue };
                values += 1;
                if values <= TELLING_VALUES {
                    possible.retain(|content| content.fits(value));
                    let reads = |mark| number::parse(value, mark).is_some();
                    survey.has_decimal_commas |= !reads(DecimalMark::Point) && reads(DecimalMark::Comma);
                }
                if let Some(Content::Numbers | Content::Json) = possible.first() {
                    each_scalar(value, &mut |scalar| survey.see_number(scalar));
                }
            }
        };
        let slices = Slices::new("Reading spellings", table.rows);
        slices.for_each_block(|rows| with_texts(&*field.cells, rows, &mut visit)).await;
        Self { content: possible.first().copied().filter(|_| values > 0), ..survey }
    }

    pub fn decimal_mark(&self) -> DecimalMark {
        if self.has_decimal_commas { DecimalMark::Comma } else { DecimalMark::Point }
    }

    /// Gives the cell's value, if it has one.
    fn see<'t>(&mut self, text: Option<&'t str>) -> Option<&'t str> {
        self.has_nulls |= text.is_none();
        self.has_outer_spaces |= has_outer_spaces(text?);
        let value = trimmed(text?);
        if is_marker(value) {
            if !self.markers.iter().any(|marker| marker == value) {
                self.markers.push(value.into());
            }
            return None;
        }
        self.has_idle_signs |= matches!(value.as_bytes(), [b'0' | b'+', b'0'..=b'9', ..]);
        Some(value)
    }

    fn see_number(&mut self, text: &str) {
        if (!self.has_fractions || text.len() > LONG_NUMBER)
            && !text.bytes().all(|byte| byte.is_ascii_digit())
            && let Some(number) = number::parse(text, self.decimal_mark())
            && number.decimals() > 0
        {
            self.has_fractions = true;
            self.digits = self.digits.max(significant_digits(&number));
            self.decimals = self.decimals.max(number.decimals());
        }
    }
}
