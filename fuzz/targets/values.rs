//! Numbers and times, one a line: numbers agree with Rust's own reading, and times survive being spelled.
#![no_main]

use dedup_engine::read::{File, ReadOptions, read};
use dedup_engine::values::number::{self, DecimalMark};
use dedup_engine::values::{Purpose, Unreadable, ValueOptions, time};
use dedup_engine::work::finish;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let both = |line: &str| Some((line.parse::<f64>().ok()?, number::parse(line, DecimalMark::Point)?.sort_key()));
    let numbers: Vec<_> = text.lines().filter_map(both).filter(|(float, _)| float.is_finite()).collect();
    for pair in numbers.windows(2).filter(|pair| pair[0].0 != pair[1].0) {
        assert_eq!(pair[0].0 < pair[1].0, pair[0].1 < pair[1].1);
    }
    for micros in text.lines().filter_map(|line| time::parse(line)?.day_first) {
        // An offset can move a time out of the years 1 to 9999.
        assert!(time::parse(&time::spell(micros)).is_none_or(|again| again.certain() == Some(micros)));
    }
    let file = File::new(String::new(), format!("v\n{text}").into());
    let options = ReadOptions { delimiter: Some('|'), skip_lines: Some(0), ..Default::default() };
    let Ok(table) = finish(read(vec![file], &options)) else { return };
    for purpose in [Purpose::Ordering, Purpose::Time] {
        for unreadable in [None, Some(Unreadable::Null)] {
            if let Ok(column) = finish(table.values(0, purpose, ValueOptions { unreadable, ..Default::default() })) {
                (0..table.rows).for_each(|row| drop(column.values.get(row)));
            }
        }
    }
});
