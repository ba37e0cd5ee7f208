//! What a table's cells hold that decides how Spark must read its file. One pass, kept with the table.

use crate::table::Table;
use crate::table::block::Block;
use crate::table::bytes::holds_any;
use crate::table::column::Value;
use crate::work::Slices;

#[derive(Default)]
pub struct Survey {
    pub line_breaks: bool,
    pub carriage_returns: bool,
    /// Or backslashes, which Spark takes for a quote's escape.
    pub quotes: bool,
    pub leading_spaces: bool,
    pub empty_strings: bool,
    /// Rows that look blank but aren't, because a cell is quoted: all null, or with only spaces.
    pub null_rows: bool,
    pub space_rows: bool,
    /// Columns with times finer than Spark's microseconds.
    pub fine_times: Vec<usize>,
    /// In a JSON file: numbers like `1.10`, which Spark may spell in another way.
    pub fractions: bool,
}

/// The most that any of a row's cells holds.
#[derive(Clone, Copy, PartialEq)]
enum Fill {
    Nulls,
    Spaces,
    Values,
}

impl Survey {
    pub async fn of(table: &Table) -> &Self {
        table.cache::<async_lock::OnceCell<Self>>().get_or_init(|| Self::take(table)).await
    }

    async fn take(table: &Table) -> Self {
        let mut survey = Self::default();
        for field in &table.fields {
            survey.see(field.name.as_bytes());
        }
        let is_json = table.is_from_json();
        let visit = |rows: &[u32]| {
            let mut fills = vec![Fill::Nulls; rows.len()];
            for field in &table.fields {
                let cells = Block::read(&*field.cells, rows);
                for (place, fill) in fills.iter_mut().enumerate() {
                    match cells.get(place) {
                        Value::Null => {}
                        Value::Int(_) => *fill = Fill::Values,
                        Value::Bytes(bytes) => {
                            survey.see(&bytes);
                            survey.fractions = survey.fractions || is_json && has_fraction(&bytes);
                            let is_blank =
                                *fill != Fill::Values && bytes.iter().all(|byte| matches!(byte, b' ' | b'\t'));
                            *fill = if is_blank { Fill::Spaces } else { Fill::Values };
                        }
                    }
                }
            }
            survey.null_rows |= fills.contains(&Fill::Nulls);
            survey.space_rows |= fills.contains(&Fill::Spaces);
        };
        Slices::new("Surveying cells", table.rows).costing(table.fields.len()).for_each_block(visit).await;
        survey.fine_times = fine_times(table).await.into();
        survey
    }

    fn see(&mut self, text: &[u8]) {
        if holds_any(text, *b"\n\r\"\\") {
            self.quotes |= holds_any(text, *b"\"\\");
            self.line_breaks |= holds_any(text, *b"\n\r");
            self.carriage_returns |= text.contains(&b'\r');
        }
        self.leading_spaces |= text.first().is_some_and(|&byte| byte <= b' ');
        self.empty_strings |= text.is_empty();
    }
}

struct FineTimes(Vec<usize>);

/// Apart from the survey, since it is all that matters in a Parquet file, whose other columns can then stay unread.
pub async fn fine_times(table: &Table) -> &[usize] {
    let find = async || {
        let mut columns = Vec::new();
        for (column, field) in table.fields.iter().enumerate().filter(|(_, field)| field.tick_nanos == Some(1)) {
            let mut is_fine = false;
            let has_nanoseconds = |value: &Value| matches!(value, Value::Int(ticks) if ticks % 1000 != 0);
            let visit = |rows: &[u32]| is_fine = is_fine || field.cells.values(rows).iter().any(has_nanoseconds);
            Slices::new("Surveying cells", table.rows).for_each_block(visit).await;
            columns.extend(is_fine.then_some(column));
        }
        FineTimes(columns)
    };
    &table.cache::<async_lock::OnceCell<FineTimes>>().get_or_init(find).await.0
}

/// Whether a cell is, or holds as JSON, a number with a point or an exponent.
fn has_fraction(json: &[u8]) -> bool {
    let is_fraction = |token: &[u8]| {
        token.last().is_some_and(u8::is_ascii_digit)
            && holds_any(token, *b".eE")
            && str::from_utf8(token).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    match json.first() {
        Some(b'{' | b'[') => json.split(|byte| b",:[]{}".contains(byte) || byte.is_ascii_whitespace()).any(is_fraction),
        _ => is_fraction(json),
    }
}
