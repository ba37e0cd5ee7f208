//! A pass over a column before any of it is written: how wide it is, and whether Excel holds all its values.
//!
//! If one would be rounded, the whole column is text, so that its ids sort and match alike.

use super::cell::{Cell, Look};
use crate::expr::Type;
use crate::table::column::{Column, ColumnType};
use crate::values::number::leading_digits;
use crate::write::column::{SheetColumn, Typing};

const WIDTHS: [usize; 2] = [6, 60];
const WIDEST_GENERAL_NUMBER: usize = 12;

pub struct Survey {
    typing: Typing,
    kind: ColumnType,
    characters: usize,
    is_text: bool,
    first_look: Option<Look>,
    numbers: NumberSpellings,
}

impl Survey {
    pub fn new(column: &SheetColumn) -> Self {
        let (typing, characters) = (column.typing.clone(), column.field.name.chars().count() + 1);
        let kind = match &typing {
            Typing::Declared(Type::Boolean) => ColumnType::Boolean,
            Typing::Declared(Type::Date) => ColumnType::Date,
            Typing::Declared(Type::Timestamp) => ColumnType::Timestamp,
            Typing::Declared(number) if number.is_floating() => ColumnType::Float,
            Typing::Declared(number) if number.is_number() => ColumnType::Decimal,
            _ => column.field.kind,
        };
        Self { typing, kind, characters, is_text: false, first_look: None, numbers: NumberSpellings::default() }
    }

    pub fn note(&mut self, text: &str, cells: &dyn Column, row: usize) {
        let cell = self.exact_cell(text, cells, row);
        self.is_text |= cell.is_none();
        if let (Typing::Unstated { .. }, Some(cell)) = (&self.typing, cell) {
            let is_time = |look| matches!(look, Look::Date | Look::Timestamp { .. });
            self.is_text |= cell == Cell::Text
                || self.first_look.is_some_and(|first| is_time(first) != is_time(cell.look()))
                || !is_time(cell.look()) && !self.numbers.stay_apart_with(text);
        }
        self.first_look = self.first_look.or(cell.map(Cell::look));
        let is_shortened = matches!(cell, Some(Cell::Number(_, Look::General)));
        let shown = text.chars().take(if is_shortened { WIDEST_GENERAL_NUMBER } else { WIDTHS[1] });
        self.characters = self.characters.max(shown.count());
    }

    pub fn width(&self) -> f64 {
        self.characters.clamp(WIDTHS[0], WIDTHS[1]) as f64 + 2.0
    }

    /// Of most of its cells.
    pub fn look(&self) -> Look {
        if self.is_text { Look::Text } else { self.first_look.unwrap_or(Look::General) }
    }

    pub fn cell(&self, text: &str, cells: &dyn Column, row: usize) -> Cell {
        self.exact_cell(text, cells, row).unwrap_or(Cell::Text)
    }

    fn exact_cell(&self, text: &str, cells: &dyn Column, row: usize) -> Option<Cell> {
        let kind = match self.typing {
            _ if self.is_text => return None,
            Typing::Declared(_) => self.kind,
            Typing::ByCell { .. } => cells.written_as(row),
            Typing::Unstated { points_may_group } => plain_kind(text, points_may_group),
        };
        Cell::of(text, kind)
    }
}

/// What text is if it is spelled in the one plain way. `007`, `+1`, `1e5` and `03/04/2024` may be anything.
fn plain_kind(text: &str, points_may_group: bool) -> ColumnType {
    let size = text.strip_prefix('-').unwrap_or(text);
    let (whole, rest) = leading_digits(size);
    let is_padded = whole.len() > 1 && whole.starts_with('0');
    let is_negative_zero = size.len() < text.len() && size.trim_matches(['0', '.']).is_empty();
    match rest.strip_prefix('.').map(leading_digits) {
        _ if whole.len() == 4 && rest.starts_with('-') && text.len() == "2024-03-01".len() => ColumnType::Date,
        _ if whole.len() == 4 && rest.starts_with('-') => ColumnType::Timestamp,
        _ if whole.is_empty() || is_padded || is_negative_zero => ColumnType::Text,
        None if rest.is_empty() => ColumnType::Integer,
        Some((fraction, "")) if !fraction.is_empty() && !(points_may_group && fraction.len() == 3) => {
            ColumnType::Decimal
        }
        _ => ColumnType::Text,
    }
}

/// Numbers that differ as text must differ as numbers, which versions such as `1.1` and `1.10` don't.
#[derive(Default)]
struct NumberSpellings {
    first_decimals: Option<usize>,
    decimals_vary: bool,
    has_whole: bool,
    has_point_zero: bool,
    has_idle_zeros: bool,
}

impl NumberSpellings {
    fn stay_apart_with(&mut self, number: &str) -> bool {
        let fraction = number.split_once('.').map_or("", |(_, fraction)| fraction);
        self.decimals_vary |= *self.first_decimals.get_or_insert(fraction.len()) != fraction.len();
        self.has_whole |= fraction.is_empty();
        self.has_point_zero |= fraction == "0";
        self.has_idle_zeros |= fraction.len() > 1 && fraction.ends_with('0');
        !(self.decimals_vary && (self.has_idle_zeros || self.has_whole && self.has_point_zero))
    }
}
