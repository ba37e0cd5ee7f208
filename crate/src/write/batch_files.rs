//! A stream's input as a zip: a CSV file for each micro-batch, and the job that replays them.

use std::io::{Cursor, Write};
use std::rc::Rc;

use chrono::{Datelike, Timelike};
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

use super::ExportRows;
use super::csv::{self, Dialect};
use super::parts::Parts;
use super::sheet::Sheet;
use crate::code::generate::{self, CodeOptions, Language, StreamSource};
use crate::engine::run::Run;
use crate::error::Result;
use crate::work::pause;

/// 2 November 2020. A zip's times are local, and few places change their clocks in the months that follow.
const FIRST_TIME: i64 = 1_604_275_200;
/// The finest step that a zip can hold.
const SECONDS_APART: i64 = 2;

pub async fn write(run: &Rc<Run>) -> Result<Vec<u8>> {
    let arrival = &run.timeline()?.stream.arrival;
    let options = CodeOptions { source: StreamSource::BatchFiles, ..CodeOptions::default() };
    let job = generate::code(run, Language::Pyspark, options).await?;
    let mut archive = Archive { zip: ZipWriter::new(Cursor::new(Vec::new())), files: 0 };
    archive.add("job.py", vec![job.text.into()]).await;

    let mut sheet = Sheet::new(run, ExportRows::Input, false).await?;
    let count = arrival.batches().len();
    let digits = count.to_string().len().max(4);
    for (number, positions) in (1..).zip(arrival.batches()) {
        sheet.rows = positions.map(|position| arrival.row_at(position) as u32).collect();
        archive.add(&format!("input/batch-{number:0digits$}.csv"), as_csv(&sheet).await?).await;
    }
    if run.job.processed.is_some() {
        archive.add("processed.csv", as_csv(&Sheet::new(run, ExportRows::Processed, false).await?).await?).await;
    }
    Ok(in_memory(archive.zip.finish()).into_inner())
}

async fn as_csv(sheet: &Sheet) -> Result<Vec<Vec<u8>>> {
    let out = Parts::default();
    csv::write(sheet, Dialect::PLAIN, &out).await?;
    Ok(out.take())
}

struct Archive {
    zip: ZipWriter<Cursor<Vec<u8>>>,
    files: i64,
}

impl Archive {
    /// Each file is newer than the one before, since Spark reads the oldest first.
    async fn add(&mut self, name: &str, parts: Vec<Vec<u8>>) {
        let at = chrono::DateTime::from_timestamp(FIRST_TIME + self.files * SECONDS_APART, 0).unwrap_or_default();
        let [month, day, hour, minute, second] =
            [at.month(), at.day(), at.hour(), at.minute(), at.second()].map(|part| part as u8);
        let time = DateTime::from_date_and_time(at.year() as u16, month, day, hour, minute, second).unwrap_or_default();
        in_memory(
            self.zip.start_file(name, SimpleFileOptions::default().last_modified_time(time).compression_level(Some(1))),
        );
        self.files += 1;
        for (done, part) in parts.iter().enumerate() {
            pause("Packing files", done, parts.len()).await;
            in_memory(self.zip.write_all(part).map_err(Into::into));
        }
    }
}

fn in_memory<T>(written: ZipResult<T>) -> T {
    written.expect("writing to memory can't fail")
}
