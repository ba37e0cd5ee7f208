//! One spelling for each value of a column whose type differs between files, so that equal values are equal text.
//!
//! The typed files say what the column holds. Text that isn't plainly such a value stays as it is written.

use std::borrow::Cow;

use crate::table::column::{ColumnRef, ColumnType, respelled};
use crate::table::{Field, Table};
use crate::values::casts::{boolean, decimal};
use crate::values::interval::{DAY, SECOND};
use crate::values::number::leading_digits;
use crate::values::time;

/// Padding with zeros shows within this many rows, and a JSON column's type sooner.
const PADDING_ROWS: usize = 1000;
const TYPE_ROWS: usize = 100;
/// No double has an exponent beyond this.
const MAX_EXPONENT: u16 = 324;

#[derive(Clone, Copy)]
pub enum Spelling {
    Numbers {
        /// Beside integers, `1.10` and `12e3` are more likely codes, or ids that a spreadsheet rounded.
        has_fractions: bool,
        /// The digits to which the text pads its whole numbers, as in `0042`.
        width: usize,
    },
    Times {
        has_clock: bool,
    },
    Booleans,
    AsWritten,
}

impl Spelling {
    /// `None` where the files agree on the type.
    pub fn of(parts: &[(&Field, &Table)]) -> Option<Self> {
        use ColumnType::*;
        let mut kinds = Vec::from_iter(parts.iter().map(|&(field, table)| kind_of(field, table)));
        let (first, _) = parts[0];
        if parts.iter().zip(&kinds).all(|((field, _), &kind)| field.exact_type == first.exact_type && kind == kinds[0])
        {
            return None;
        }
        kinds.retain(|&kind| kind != Text);
        let all_among = |among: &[ColumnType]| kinds.iter().all(|kind| among.contains(kind));
        Some(match () {
            () if all_among(&[Integer, Decimal, Float]) => {
                Self::Numbers { has_fractions: !all_among(&[Integer]), width: padded_width(parts).unwrap_or(0) }
            }
            () if all_among(&[Timestamp, Date]) => Self::Times { has_clock: !all_among(&[Date]) },
            () if all_among(&[Boolean]) => Self::Booleans,
            () => Self::AsWritten,
        })
    }

    pub fn apply(self, field: &Field, table: &Table) -> ColumnRef {
        // Where commas don't separate the cells, `1.250` may be 1,250.
        let points_may_group = table.reports[0].csv.as_ref().is_some_and(|csv| csv.delimiter != ',');
        respelled(&field.cells, move |text| {
            let plain = match self {
                Self::Numbers { .. } if points_may_group && is_grouped(&text) => None,
                Self::Numbers { has_fractions, width } => number(&text, has_fractions, width),
                Self::Times { has_clock } => instant(&text, has_clock),
                Self::Booleans => boolean(&text).map(|flag| flag.to_string()),
                Self::AsWritten => None,
            };
            plain.map_or(text, Cow::Owned)
        })
    }
}

/// A JSON column has the type in which its first cells are written.
fn kind_of(field: &Field, table: &Table) -> ColumnType {
    use ColumnType::*;
    let is_untyped = field.kind == Text && field.arrays.is_none();
    let rows = (0..table.rows.min(TYPE_ROWS)).filter(|&row| is_untyped && field.cells.text(row).is_some());
    let mut kinds = rows.map(|row| field.cells.written_as(row));
    let Some(first) = kinds.next().filter(|&kind| kind != Text && kind != Nested) else { return field.kind };
    kinds.fold(first, |all, kind| match [all, kind] {
        [Integer, Float] | [Float, Integer] => Float,
        _ if all == kind => all,
        _ => Text,
    })
}

fn is_whole(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_padded(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
}

fn is_grouped(text: &str) -> bool {
    let (whole, fraction) = text.trim_start_matches('-').split_once('.').unwrap_or_default();
    fraction.len() == 3 && whole.len() <= 3 && !whole.starts_with('0')
}

/// The one width to which the text files pad whole numbers. With several, `007` and `7` may be two codes.
fn padded_width(parts: &[(&Field, &Table)]) -> Option<usize> {
    let wholes = |limit: usize| {
        let texts = parts.iter().filter(|(field, _)| field.kind == ColumnType::Text);
        let cells = texts.flat_map(move |(it, table)| (0..table.rows.min(limit)).filter_map(|row| it.cells.text(row)));
        cells.filter(|text| is_whole(text))
    };
    let width = wholes(PADDING_ROWS).find(|text| is_padded(text))?.len();
    wholes(usize::MAX).all(|text| text.len() == width || text.len() > width && !is_padded(&text)).then_some(width)
}

/// By its digits, never through a double, which would merge long ids.
fn number(text: &str, has_fractions: bool, width: usize) -> Option<String> {
    let (sign, size) = text.strip_prefix('-').map_or(("", text), |size| ("-", size));
    if is_padded(size) || !size.starts_with(|c: char| c.is_ascii_digit()) {
        let special = size.parse::<f64>().ok().filter(|size| has_fractions && !size.is_finite());
        return special.map(|size| if size.is_nan() { "NaN".into() } else { format!("{sign}inf") });
    }
    let size = match size.split_once(['e', 'E']) {
        Some((digits, exponent)) if has_fractions => decimal(&shifted(digits, exponent.parse().ok()?)?)?,
        _ => decimal(size)?,
    };
    if !has_fractions && !is_whole(&size) {
        return None;
    }
    let sign = if size == "0" { "" } else { sign };
    Some(if sign.is_empty() && is_whole(&size) { format!("{size:0>width$}") } else { format!("{sign}{size}") })
}

/// Moves the decimal point.
fn shifted(digits: &str, exponent: i16) -> Option<String> {
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let zeros = "0".repeat(Some(exponent.unsigned_abs()).filter(|&zeros| zeros <= MAX_EXPONENT)?.into());
    let all = format!("0{zeros}{whole}{fraction}{zeros}");
    let (whole, fraction) =
        all.split_at_checked((1 + zeros.len() + whole.len()).checked_add_signed(exponent.into())?)?;
    Some(format!("{whole}.{fraction}"))
}

/// In UTC, as typed times are spelled. The year must come first: `03/04/2024` can't say which date it is.
fn instant(text: &str, has_clock: bool) -> Option<String> {
    let (year, rest) = leading_digits(text);
    if year.len() != 4 || !rest.starts_with(['-', '/']) || text.len() < "2024-3-1".len() {
        return None;
    }
    let micros = time::parse(text)?.certain()?;
    // `time` stops at microseconds, and times that differ after them must stay apart.
    let fraction = text.rsplit_once(['.', ',']).map_or("", |(_, rest)| leading_digits(rest).0.trim_end_matches('0'));
    let nanos: i64 = format!("{:0<3}", fraction.get(6..).unwrap_or("")).parse().ok().filter(|_| fraction.len() <= 9)?;
    let (date, nanos) = (time::spell_date(micros), micros.rem_euclid(DAY) * (1_000_000_000 / SECOND) + nanos);
    Some(if has_clock || nanos > 0 { format!("{date} {}", time::spell_clock(nanos)) } else { date })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_double_has_one_spelling_and_keeps_its_value(double in prop::num::f64::NORMAL) {
            for text in [format!("{double:?}"), format!("{double:E}"), double.to_string()] {
                prop_assert_eq!(super::number(&text, true, 0), Some(double.to_string()));
            }
        }
    }
}
