//! Other times, spelled as one cell of a column is.

use super::sample::Cell;
use crate::values::interval::{DAY, MILLISECOND, MINUTE, SECOND};
use crate::values::time;

pub struct Clock {
    start: Cell,
    spelling: Spelling,
    /// The least step that we take, in microseconds.
    pub grain: i64,
}

enum Spelling {
    /// The cell's first `length` characters tell this time. A fraction or a zone may follow.
    Iso {
        length: usize,
        local: i64,
    },
    Epoch {
        unit: i64,
        count: i64,
    },
}

impl Clock {
    pub fn iso(start: &Cell) -> Option<Self> {
        [(19, SECOND), (16, MINUTE), (10, DAY)].into_iter().find_map(|(length, grain)| {
            let written = start.text.get(..length)?;
            let local = time::parse(written)?.certain()?;
            let is_iso = time::spell(local).starts_with(&written.replace('T', " "));
            is_iso.then(|| Self { start: start.clone(), spelling: Spelling::Iso { length, local }, grain })
        })
    }

    /// One for each unit that a whole number may be in.
    pub fn epochs(start: &Cell) -> impl Iterator<Item = Self> {
        [SECOND, MILLISECOND, 1].into_iter().filter_map(|unit| {
            let spelling = Spelling::Epoch { unit, count: start.text.parse().ok()? };
            Some(Self { start: start.clone(), spelling, grain: SECOND })
        })
    }

    pub fn read(&self, cell: &Cell) -> Option<i64> {
        match self.spelling {
            Spelling::Iso { .. } => time::parse(&cell.text)?.certain(),
            Spelling::Epoch { unit, .. } => cell.text.parse::<i64>().ok()?.checked_mul(unit),
        }
    }

    /// The time that lies so many grains after the cell's.
    pub fn after(&self, grains: i64) -> Cell {
        let (text, micros) = (&self.start.text, grains * self.grain);
        self.start.with_text(match self.spelling {
            Spelling::Iso { length, local } => {
                let spelled = time::spell(local + micros).replace(' ', text.get(10..11).unwrap_or(" "));
                spelled.chars().take(length).chain(text[length..].chars()).collect()
            }
            Spelling::Epoch { unit, count } => (count + micros / unit).to_string(),
        })
    }
}
