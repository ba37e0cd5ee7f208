//! What the `csv` crate writes, in any dialect, is read back cell for cell. Damage never panics or invents rows.

use std::rc::Rc;

use dedup_engine::error::{Choice, Result};
use dedup_engine::read::{BadRows, ReadOptions};
use dedup_engine::table::Table;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{Rows, names, open, open_with, rows, seeded};

#[derive(Debug, Clone)]
struct Written {
    names: Vec<String>,
    rows: Rows,
    delimiter: u8,
    line_end: &'static str,
    quotes_all: bool,
    /// A BOM, a title or Excel's `sep=` line.
    top: &'static str,
    ends_last_line: bool,
}

impl Written {
    fn text(&self) -> String {
        let style = if self.quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let line = |cells: Vec<&str>| {
            let is_blank = cells.iter().all(|cell| cell.trim_matches([' ', '\t']).is_empty());
            let mut builder = csv::WriterBuilder::new();
            builder.delimiter(self.delimiter).terminator(csv::Terminator::CRLF);
            let mut writer =
                builder.quote_style(if is_blank { csv::QuoteStyle::Always } else { style }).from_writer(vec![]);
            writer.write_record(cells).unwrap();
            String::from_utf8(writer.into_inner().unwrap()).unwrap().strip_suffix("\r\n").unwrap().to_owned()
        };
        let header = line(self.names.iter().map(String::as_str).collect());
        let rows = self.rows.iter().map(|row| line(row.iter().map(|cell| cell.as_deref().unwrap_or("")).collect()));
        let top = self.top.replace('\n', self.line_end).replace('?', &char::from(self.delimiter).to_string());
        let body = Vec::from_iter([header].into_iter().chain(rows)).join(self.line_end);
        format!("{top}{body}{}", if self.ends_last_line { self.line_end } else { "" })
    }
}

fn written(widths: std::ops::Range<usize>) -> impl Strategy<Value = Written> {
    let cell = prop_oneof!["[a-c,;|\t\"\\\\ \r\n#é😀]{1,6}", "[A-C]", "[0-9]{1,3}([.,][0-9])?", "[a-z ,\"]{50,80}"];
    let table = widths.prop_flat_map(move |width| {
        let row = prop::collection::vec(prop::option::weighted(0.85, cell.clone()), width);
        (Just(Vec::from_iter((0..width).map(|column| format!("name{column}")))), prop::collection::vec(row, 0..12))
    });
    let tops = vec!["", "\u{feff}", "sep=?\n", "Orders of March\n\n"];
    (table, select(b",;\t|".to_vec()), select(vec!["\n", "\r\n", "\r"]), any::<[bool; 2]>(), select(tops)).prop_map(
        |((names, rows), delimiter, line_end, [quotes_all, ends_last_line], top)| Written {
            names,
            rows,
            delimiter,
            line_end,
            quotes_all,
            top,
            ends_last_line,
        },
    )
}

/// Random cells may look like a header, units or a footer, and then the answer is that they are rows.
fn open_keeping_every_line(text: &str, options: &ReadOptions) -> Result<Rc<Table>> {
    open_with(text, options).or_else(|error| {
        let answer = error.choices().iter().find_map(|choice| match choice {
            Choice::Read { options: new, .. }
                if new.header_lines == Some(1) && options.header_lines.is_none() || new.footer_lines == Some(0) =>
            {
                Some(new)
            }
            _ => None,
        });
        let is_about_the_start = error.to_string().starts_with("The table could start");
        let first = error.choices().first().filter(|_| is_about_the_start).and_then(|choice| match choice {
            Choice::Read { options, .. } => Some(options),
            Choice::Values { .. } => None,
        });
        answer.or(first).map_or(Err(error.clone()), |answer| open_keeping_every_line(text, answer))
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_dialect_is_found_and_read_back(file in written(2..6)) {
        let table = open_keeping_every_line(&file.text(), &ReadOptions::default())?;
        prop_assert_eq!((names(&table), rows(&table)), (file.names, file.rows));
    }

    #[test]
    fn a_given_dialect_is_read_back_at_any_width(file in written(1..24)) {
        let options = ReadOptions { delimiter: Some(file.delimiter.into()), skip_lines: Some(file.top.matches('\n').count()), ..Default::default() };
        let table = open_keeping_every_line(&file.text(), &options)?;
        prop_assert_eq!((names(&table), rows(&table)), (file.names, file.rows));
    }

    #[test]
    fn json_lines_are_read_back(file in written(1..5)) {
        let object = |row: &Vec<Option<String>>| {
            serde_json::Value::from_iter(file.names.iter().zip(row.clone())).to_string() + file.line_end
        };
        prop_assume!(!file.rows.is_empty());
        prop_assert_eq!(rows(&*open(String::from_iter(file.rows.iter().map(object)))?), file.rows);
    }

    #[test]
    fn a_cut_file_fails_or_keeps_its_whole_rows(file in written(2..6), cut: Index) {
        let (text, header) = (file.text(), Written { rows: vec![], ..file.clone() }.text().len());
        let options = ReadOptions { delimiter: Some(file.delimiter.into()), ..Default::default() };
        if let Ok(table) = open_with(&text.as_bytes()[..header + cut.index(text.len() - header + 1)], &options) {
            let whole = table.rows.saturating_sub(1);
            prop_assert_eq!(&rows(&table)[..whole], &file.rows[..whole]);
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused(file in written(1..6), edits: [(Index, u8); 3]) {
        let mut bytes = file.text().into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = b"\"\n\r,;\\ \0x"[usize::from(byte) % 9];
        }
        if let Ok(table) = open_with(&bytes, &ReadOptions { bad_rows: Some(BadRows::SetAside), ..Default::default() }) {
            let text = String::from_utf8(bytes).unwrap();
            let cells = rows(&table).into_iter().flatten().flatten();
            prop_assert!(cells.map(|cell| cell.len()).sum::<usize>() + table.reports[0].set_aside_text.len() <= text.len() + 1);
        }
    }
}
