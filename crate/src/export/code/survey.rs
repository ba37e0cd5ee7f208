//! What a table's cells hold that decides how Spark must read its file. One pass, kept with the table.

use crate::table::Table;
use crate::table::column::Value;
use crate::work::Slices;

#[derive(Default)]
pub struct Survey {
    pub line_breaks: bool,
    pub leading_spaces: bool,
    pub empty_strings: bool,
    /// Rows that look blank but aren't, because a cell is quoted: all null, or with only spaces.
    pub null_rows: bool,
    pub space_rows: bool,
    /// Columns with times finer than Spark's microseconds.
    pub fine_times: Vec<usize>,
}

impl Survey {
    pub async fn of(table: &Table) -> &Self {
        table.survey.get_or_init(|| Self::take(table)).await
    }

    async fn take(table: &Table) -> Self {
        let mut survey = Self::default();
        for field in &table.fields {
            survey.see(field.name.as_bytes());
        }
        let mut is_fine = vec![false; table.fields.len()];
        let visit = |row| {
            let (mut is_null, mut is_blank) = (true, true);
            for (field, is_fine) in table.fields.iter().zip(&mut is_fine) {
                match field.cells.value(row) {
                    Value::Null => continue,
                    Value::Int(ticks) => {
                        *is_fine |= field.tick_nanos == Some(1) && ticks % 1000 != 0;
                        is_blank = false;
                    }
                    Value::Bytes(bytes) => {
                        survey.see(&bytes);
                        is_blank = is_blank && bytes.iter().all(|byte| matches!(byte, b' ' | b'\t'));
                    }
                }
                is_null = false;
            }
            survey.null_rows |= is_null;
            survey.space_rows |= is_blank && !is_null;
        };
        Slices::new("Surveying cells", table.rows).costing(table.fields.len()).for_each(visit).await;
        survey.fine_times = (0..is_fine.len()).filter(|&column| is_fine[column]).collect();
        survey
    }

    fn see(&mut self, text: &[u8]) {
        self.line_breaks = self.line_breaks || text.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
        self.leading_spaces |= text.first().is_some_and(|&byte| byte <= b' ');
        self.empty_strings |= text.is_empty();
    }
}
