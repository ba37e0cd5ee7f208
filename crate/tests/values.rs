//! How a column of text is read as numbers or times.

use std::rc::Rc;

use chrono::{DateTime, Datelike, Timelike};
use dedup_engine::error::{ErrorCode, Result};
use dedup_engine::table::Table;
use dedup_engine::values::{Purpose, ValueOptions, time};
use dedup_engine::work::finish;
use proptest::prelude::*;
use serde_json::json;

use crate::support::{open, run, seeded};

fn column(cells: &[impl AsRef<str>]) -> Rc<Table> {
    open(format!("id;v\n{}", String::from_iter(cells.iter().map(|cell| format!("A;\"{}\"\n", cell.as_ref()))))).unwrap()
}

fn largest(cells: &[impl AsRef<str>]) -> Result<Vec<u32>> {
    let order = json!([{ "column": "v", "direction": "desc" }]);
    let recipe = json!({ "strategy": "window", "function": "rank", "keys": ["id"], "orderBy": order });
    Ok(run(&column(cells), None, recipe)?.verdicts.kept_rows())
}

fn instants(cells: &[impl AsRef<str>]) -> Result<Vec<i64>> {
    Ok(finish(column(cells).values(1, Purpose::Time, ValueOptions::default()))?.instants()?.to_vec())
}

#[test]
fn the_whole_column_decides() {
    for (cells, expected) in [
        (&["9", " 10 ", "NA", ""][..], 1),
        (&["1.234", "999,5"], 0),
        (&["1.234", "999.5"], 1),
        (&["1.234", "2.345"], 1),
        (&["1e3", "999", "-inf"], 0),
        (&["9007199254740993", "9007199254740992.5"], 0),
        (&["04/03/2024", "03/04/2024", "13/01/2024"], 1),
        (&["04/03/2024", "03/04/2024", "01/13/2024"], 0),
        (&["01/02/2023", "01/02/2024"], 1),
        (&["1.3.2024 9.05", "1.3.2024 9.10", "1.3.2024 9.07"], 1),
        (&["1 Mar 2024 11 AM", "1 Mar 2024 2 PM"], 1),
        (&["2024-03-01T10:00:00+02:00", "2024-03-01 09:00"], 1),
        (&["2 Main", "3 Elm"], 1),
    ] {
        assert_eq!(largest(cells), Ok(vec![expected]), "{cells:?}");
    }
}

#[test]
fn doubts_and_unreadable_cells_are_named() {
    use ErrorCode::{AmbiguousValues, UnreadableValues};
    for (cells, code, named) in [
        (&["1.234", "999"][..], AmbiguousValues, "\"1.234\" in row 1"),
        (&["04/03/2024", "03/04/2024"], AmbiguousValues, "\"04/03/2024\" in row 1"),
        (&["9", "10", "#DIV/0!"], UnreadableValues, "\"#DIV/0!\" in row 3"),
        (&["13/01/2024", "14/01/2024", "01/13/2024"], UnreadableValues, "\"01/13/2024\" in row 3"),
        (&["$9", "$10", "€3"], UnreadableValues, "\"€3\" in row 3"),
        (&["9 kg", "NA", "10 kg"], AmbiguousValues, "more than one likely order"),
        (&["3/1/2024 9:00 CST", "3/1/2024 10:00 IST"], UnreadableValues, "zone"),
        (&["Mar  9 10:00:00", "Apr 10 10:00:00"], AmbiguousValues, "more than one likely order"),
    ] {
        let error = largest(cells).unwrap_err();
        assert!(error.code() == code && error.to_string().contains(named) && !error.choices().is_empty(), "{error}");
    }
}

#[test]
fn digits_are_read_in_the_one_unit_that_fits() {
    for cell in [
        "1709287200",
        "1709287200.0",
        "1709287200000",
        "1.7092872e15",
        "1709287200000000000",
        "202403011000",
        "20240301100000",
    ] {
        assert_eq!(time::spell(instants(&[cell]).unwrap()[0]), "2024-03-01 10:00:00", "{cell}");
    }
    for cells in [["1709287200", "1709287201", "1709287200000"], ["20240301100000", "20240301100001", "20241301100000"]]
    {
        assert!(instants(&cells).unwrap_err().to_string().contains("in row 3"));
    }
}

fn spell_number(hundredths: i64, style: usize) -> String {
    let (sign, whole, cents) = (if hundredths < 0 { "-" } else { "" }, hundredths.abs() / 100, hundredths.abs() % 100);
    let grouped = |separator| dedup_engine::words::count(whole as usize).replace(',', separator);
    match style {
        0 => format!("{sign}{whole}.{cents:02}"),
        1 => format!("{sign}{}.{cents:02}", grouped(",")),
        2 => format!("{sign}{},{cents:02}", grouped(".")),
        3 => format!("{sign}{},{cents:02} €", grouped("\u{a0}")),
        4 => format!("{hundredths}E-2"),
        _ => format!("{hundredths}000000000000000000000"),
    }
}

/// The instant as a clock `offset` minutes ahead of UTC shows it.
fn spell_time(seconds: i64, offset: i64, style: usize) -> String {
    let at = DateTime::from_timestamp(seconds + offset * 60, 0).unwrap();
    let (y, m, d, h, n, s) = (at.year(), at.month(), at.day(), at.hour(), at.minute(), at.second());
    let (sign, hours, minutes) = (if offset < 0 { '-' } else { '+' }, offset.abs() / 60, offset.abs() % 60);
    let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[at.month0() as usize * 3..][..3];
    let half_day = format!("{}:{n:02}:{s:02} {}", at.hour12().1, if at.hour12().0 { "PM" } else { "AM" });
    match style {
        0 => format!("{y:04}-{m:02}-{d:02}T{h:02}:{n:02}:{s:02}{sign}{hours:02}:{minutes:02}"),
        1 => format!("{y:04}{m:02}{d:02}T{h:02}{n:02}{s:02}.000{sign}{hours:02}{minutes:02}"),
        2 => format!("{d}.{m}.{y:04} {h}:{n:02}:{s:02} UTC{sign}{hours}:{minutes:02}"),
        3 => format!("{m}/{d}/{y:04} {half_day} {sign}{hours:02}:{minutes:02}"),
        _ => format!("{month} {d}, {y:04} {half_day} GMT{sign}{hours:02}{minutes:02}"),
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn numbers_order_by_value(
        numbers in prop::collection::vec(prop_oneof![-300i64..300, -9_999_999_999i64..9_999_999_999], 1..8),
        style in 0..6usize,
    ) {
        let cells = Vec::from_iter(numbers.iter().map(|&number| spell_number(number, style)));
        let expected = (0..).zip(&numbers).filter(|(_, number)| Some(*number) == numbers.iter().max());
        prop_assert_eq!(largest(&cells)?, Vec::from_iter(expected.map(|(row, _)| row)));
    }

    #[test]
    fn times_of_any_year_and_offset_are_exact(
        mut times in prop::collection::vec((-62_135_500_000i64..253_402_200_000, -720i64..840), 1..8),
        style in 0..5usize,
    ) {
        // The 25th shows whether days come first.
        times.push((1_711_377_000, 0));
        let cells = Vec::from_iter(times.iter().map(|&(seconds, offset)| spell_time(seconds, offset, style)));
        prop_assert_eq!(instants(&cells)?, Vec::from_iter(times.iter().map(|(seconds, _)| seconds * 1_000_000)));
    }
}
