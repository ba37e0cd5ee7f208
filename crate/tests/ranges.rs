//! Parquet that is read as calls need it: how much is read, that it is the same table, and what ends a call.

use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrow_array::builder::{Int32Builder, ListBuilder, MapBuilder, StringBuilder};
use arrow_array::*;
use arrow_schema::Field;
use bytes::Bytes;
use dedup_engine::code::read::CodeRun;
use dedup_engine::engine::run::Run;
use dedup_engine::error::{ErrorCode, Result};
use dedup_engine::read::arrow::parquet::{Changes, read as read_parquet};
use dedup_engine::read::{self, File, Host, Source, paths};
use dedup_engine::report::grid::Grid;
use dedup_engine::table::Table;
use dedup_engine::table::block::{Block, with_texts};
use dedup_engine::table::lazy::as_one_call;
use dedup_engine::work::{Polled, finish, progress, step};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::{WriterProperties, WriterPropertiesBuilder, WriterVersion};
use proptest::prelude::*;
use serde_json::json;

use crate::support;

/// 9 million rows of 15 columns that take 72 MB each once they are decoded. Any table with them is large.
const BALLAST: &[u8] = include_bytes!("../../tests/api/files/too-many-bytes.parquet");

/// A file that counts what is read of it, and can change.
#[derive(Clone)]
struct Disk(Bytes, Arc<(AtomicU64, AtomicBool)>);

impl Host for Disk {
    fn read(&self, range: Range<u64>) -> Option<Bytes> {
        self.1.0.fetch_add(range.end - range.start, Relaxed);
        self.0.read(range).filter(|_| !self.1.1.load(Relaxed))
    }
}

impl Disk {
    fn new(bytes: impl Into<Bytes>) -> Self {
        Self(bytes.into(), Arc::default())
    }

    fn source(&self) -> Source {
        Source::hosted(self.0.len() as u64, Box::new(self.clone()))
    }

    /// The share of the file that was read since this was last asked.
    fn share_read(&self) -> f64 {
        self.1.0.swap(0, Relaxed) as f64 / self.0.len() as f64
    }

    fn set_changed(&self, has_changed: bool) {
        self.1.1.store(has_changed, Relaxed);
    }
}

fn open(disks: &[&Disk]) -> Result<Rc<Table>> {
    let file = |(place, disk): (usize, &&Disk)| File::from_source(format!("{place}.parquet"), disk.source());
    finish(read::read(disks.iter().enumerate().map(file).collect(), &Default::default())).map(Rc::new)
}

fn call<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    finish(as_one_call(work))
}

fn written(batch: &RecordBatch, properties: WriterPropertiesBuilder) -> Disk {
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
    writer.write(batch).unwrap();
    Disk::new(writer.into_inner().unwrap())
}

const ROWS: i64 = 40_000;

/// `id`, `version` and 38 more columns, all of one size. Each id has two rows, of which the later is the newer.
fn forty_columns() -> Disk {
    let column =
        |name: String, cell: fn(i64) -> i64| (name, Arc::new(Int64Array::from_iter_values((0..ROWS).map(cell))) as _);
    let named = [column("id".into(), |row| row % (ROWS / 2)), column("version".into(), |row| row)];
    let batch =
        RecordBatch::try_from_iter(named.into_iter().chain((2..40).map(|n| column(format!("n{n}"), |row| -row))));
    let pages = WriterProperties::builder().set_dictionary_enabled(false).set_data_page_row_count_limit(1000);
    written(&batch.unwrap(), pages)
}

fn latest(table: &Rc<Table>, keys: &[&str]) -> impl Future<Output = Result<Run>> + use<> {
    let recipe =
        json!({ "strategy": "window", "keys": keys, "orderBy": [{ "column": "version", "direction": "desc" }] });
    Run::new(table.clone(), None, serde_json::from_value(recipe).unwrap())
}

#[test]
fn a_job_reads_only_the_columns_that_it_names_and_only_once() {
    let disk = forty_columns();
    let table = open(&[&disk]).unwrap();
    assert!(disk.share_read() < 0.002);
    assert_eq!(call(latest(&table, &["id", "n7"])).unwrap().summary().kept, ROWS as usize);
    assert!((0.07..0.076).contains(&disk.share_read()));
    assert_eq!(call(latest(&table, &["id"])).unwrap().verdicts.kept_rows()[0], ROWS as u32 / 2);
    assert_eq!(disk.share_read(), 0.0);
}

#[test]
fn code_reads_only_the_columns_that_it_names() {
    let disk = forty_columns();
    let tables = [("t".into(), open(&[&disk]).unwrap())];
    let sql = "SELECT * FROM t WHERE n7 <= 0 QUALIFY row_number() OVER (PARTITION BY id ORDER BY version DESC) = 1";
    let code =
        finish(CodeRun::new(sql.into(), &tables, &serde_json::from_value(json!({ "language": "sql" })).unwrap()));
    assert_eq!(code.output().unwrap().run.summary().kept, ROWS as usize / 2);
    assert!(disk.share_read() < 0.1);
}

#[test]
fn columns_that_only_tell_ties_apart_are_kept_from_their_second_use() {
    let column = |cell: fn(i64) -> i64| Arc::new(Int64Array::from_iter_values((0..ROWS).map(cell))) as ArrayRef;
    let columns = [("id", column(|row| row / 2)), ("version", column(|_| 1)), ("n", column(|row| row.min(6)))];
    let disk = written(&RecordBatch::try_from_iter(columns).unwrap(), WriterProperties::builder());
    let table = open(&[&disk]).unwrap();
    for reads in [true, true, false] {
        assert_eq!(call(latest(&table, &["id"])).unwrap().summary().arbitrary_rows, 3);
        assert_eq!(disk.share_read() > 0.0, reads);
    }
}

#[test]
fn looking_for_json_passes_over_text_that_statistics_clear() {
    for (last, paths) in [("z", 0), (r#"{"a":1}"#, 1), (r#" {"a":1}"#, 1)] {
        let texts = (0..ROWS).map(|row| if row == 9 { last.into() } else { format!("user {row}") });
        let batch = RecordBatch::try_from_iter([("text", Arc::new(StringArray::from_iter_values(texts)) as _)]);
        let disk = written(&batch.unwrap(), WriterProperties::builder());
        assert_eq!(finish(paths::discover(open(&[&disk]).unwrap())).fields.len(), 1 + paths);
        assert_eq!(disk.share_read() < 0.05, paths == 0);
    }
}

#[test]
fn a_search_finds_any_part_of_a_typed_cell() {
    let floats = Float64Array::from(vec![f64::NAN, f64::NEG_INFINITY, 1e-7, -2.5]);
    let times = TimestampSecondArray::from(vec![0, i64::MAX, -1, 86_400]);
    let decimals = Decimal128Array::from(vec![-5, 0, 12, 7]);
    let columns: [ArrayRef; 3] = [Arc::new(floats), Arc::new(times), Arc::new(decimals)];
    let table = eager(&RecordBatch::try_from_iter(["a", "b", "c"].into_iter().zip(columns)).unwrap());
    for (column, field) in table.fields.iter().enumerate() {
        assert!((0..4).all(|row| table.may_spell(column, &field.cells.text(row).unwrap().to_lowercase())));
        assert!(!table.may_spell(column, "user_1"));
    }
}

#[test]
fn code_tells_nested_cells_apart_as_far_as_spark_does() {
    let distinct = |member: ArrayRef| {
        let structs = StructArray::try_from(vec![("member", member)]).unwrap();
        let tables = [("t".into(), eager(&RecordBatch::try_from_iter([("s", Arc::new(structs) as _)]).unwrap()))];
        let options = serde_json::from_value(json!({ "language": "sql" })).unwrap();
        finish(CodeRun::new("SELECT DISTINCT * FROM t".into(), &tables, &options)).output().unwrap().run.summary().kept
    };
    assert_eq!(distinct(Arc::new(Float64Array::from(vec![0.0, -0.0, f64::NAN, -f64::NAN, 1.0]))), 3);
    assert_eq!(distinct(Arc::new(TimestampMicrosecondArray::from(vec![1, 2, 2, 1000]))), 3);
    assert_eq!(distinct(Arc::new(TimestampNanosecondArray::from(vec![1, 2, 2, 1000]))), 2);
}

#[test]
fn a_window_of_the_grid_reads_only_the_pages_near_it() {
    let disk = forty_columns();
    let options = serde_json::from_value(json!({ "filter": "all", "order": "file", "search": "" })).unwrap();
    let grid = call(Grid::new(open(&[&disk]).unwrap(), Vec::new(), &options)).unwrap();
    let window = serde_json::to_value(call(grid.window(33_000..33_030, 1..5, &[])).unwrap()).unwrap();
    assert_eq!(window[0]["cells"], json!(["33000", "-33000", "-33000", "-33000"]));
    assert!(disk.share_read() < 0.7 * 4.0 / 40.0);
}

#[test]
fn a_changed_file_ends_the_call_and_leaves_nothing_behind() {
    let disk = forty_columns();
    let table = open(&[&disk]).unwrap();
    let filtered = || {
        let recipe = json!({ "strategy": "dropDuplicates", "keys": ["id"], "where": "n7 > -10" });
        call(Run::new(table.clone(), None, serde_json::from_value(recipe).unwrap()))
    };
    disk.set_changed(true);
    for error in [call(latest(&table, &["id"])).err().unwrap(), filtered().err().unwrap()] {
        assert_eq!((error.code(), error.position().file.as_deref()), (ErrorCode::FileChanged, Some("0.parquet")));
    }
    assert_eq!(open(&[&disk]).err().unwrap().code(), ErrorCode::FileChanged);
    disk.set_changed(false);
    assert_eq!(filtered().unwrap().summary().kept, 10);
}

#[test]
fn a_damaged_page_fails_only_the_calls_that_need_it() {
    let mut bytes = forty_columns().0.to_vec();
    bytes[5..40].fill(0xff);
    let table = open(&[&Disk::new(bytes)]).unwrap();
    assert_eq!(call(latest(&table, &["id"])).err().unwrap().code(), ErrorCode::Damaged);
    assert_eq!(call(async { Ok(table.fields[0].cells.text(0)) }).unwrap_err().code(), ErrorCode::Damaged);
    assert_eq!(call(latest(&table, &["n7"])).unwrap().summary().kept, ROWS as usize);
}

#[test]
fn reading_shows_progress_and_can_be_cancelled() {
    let disk = forty_columns();
    let table = open(&[&disk]).unwrap();
    // Not the neighbour of `version`, since neighbours come in one request.
    let mut run = Box::pin(latest(&table, &["n7"]));
    assert!(matches!(step(run.as_mut()), Polled::Paused));
    assert!(progress().stage == "Reading columns" && progress().fraction == 0.5);
    drop(run);
    assert!(disk.share_read() < 0.03);
    assert_eq!(call(latest(&table, &["n7"])).unwrap().summary().kept, ROWS as usize);
}

#[test]
fn too_much_is_refused_from_the_footers() {
    let disk = Disk::new(BALLAST);
    let table = open(&[&disk; 3]).unwrap();
    assert!(table.is_too_large_to_hold() && table.can_hold(&[0, 1, 2]) && !table.can_hold(&table.own_columns()));
    let refusal = |keys: Vec<String>| {
        let error = support::run(&table, None, json!({ "strategy": "dropDuplicates", "keys": keys })).err().unwrap();
        assert_eq!(error.code(), ErrorCode::TooLarge);
        error.to_string()
    };
    assert_eq!(
        refusal(Vec::new()),
        "Comparing whole rows would take 3.0 GiB of memory, and the limit for 27,000,000 rows is 2.0 GiB. The heaviest \
         are \"c0\" (206 MiB), \"c1\" (206 MiB) and \"c2\" (206 MiB). Choose the columns that identify a record, or open \
         fewer partitions."
    );
    assert!(refusal((0..12).map(|n| format!("c{n}")).collect()).contains("Use fewer columns in the key"));
    assert!(open(&[&disk; 6]).err().unwrap().to_string().contains("50,000,000 rows"));
}

#[test]
fn a_later_job_takes_the_room_of_earlier_ones() {
    let (disk, ballast) = (forty_columns(), Disk::new(BALLAST));
    let table = open(&[&disk, &ballast]).unwrap();
    let hold = |names: &[&str]| {
        call(table.hold(&Vec::from_iter(names.iter().map(|name| table.find(name).unwrap())))).unwrap();
        disk.share_read()
    };
    assert!(hold(&["id"]) > 0.02);
    hold(&["version"]);
    assert_eq!(hold(&["id"]), 0.0);
    // Room is made before anything is decoded.
    let heavy = Vec::from_iter(40..48);
    assert!(matches!(step(std::pin::pin!(as_one_call(table.hold(&heavy)))), Polled::Paused));
    assert!(hold(&["id"]) > 0.02);
}

fn mixed_columns(rows: usize, seed: usize) -> RecordBatch {
    let numbers = || (0..rows).map(move |row| Some((row * 7919 + seed) % 1013).filter(|number| number % 11 != 0));
    let ints: ArrayRef = Arc::new(Int64Array::from_iter(numbers().map(|number| Some(number? as i64))));
    let texts: ArrayRef = Arc::new(StringArray::from_iter(numbers().map(|number| Some("é".repeat(number? % 40)))));
    let decimals = Decimal128Array::from_iter(numbers().map(|number| Some(number? as i128)));
    let (mut lists, mut maps) =
        (ListBuilder::new(Int32Builder::new()), MapBuilder::new(None, StringBuilder::new(), Int32Builder::new()));
    for number in numbers() {
        lists.append_option(number.map(|number| (0..number as i32 % 4).map(Some)));
        for key in ["a", "b"].into_iter().take(number.unwrap_or(0) % 3) {
            maps.keys().append_value(key);
            maps.values().append_option(number.map(|number| number as i32));
        }
        maps.append(number.is_some()).unwrap();
    }
    let structs = |members: Vec<(&str, ArrayRef)>, null_each: usize| -> ArrayRef {
        let fields = members.iter().map(|(name, array)| Field::new(*name, array.data_type().clone(), true)).collect();
        let nulls = (0..rows).map(|row| row % null_each != 0).collect();
        Arc::new(StructArray::new(fields, members.into_iter().map(|(_, array)| array).collect(), Some(nulls)))
    };
    let inner = structs(vec![("n", ints.clone()), ("text", texts.clone())], 5);
    let outer =
        structs(vec![("list", Arc::new(lists.finish())), ("inner", inner), ("map", Arc::new(maps.finish()))], 7);
    RecordBatch::try_from_iter([("n", ints), ("outer", outer), ("text", texts), ("sum", Arc::new(decimals))]).unwrap()
}

/// The plain model: the same rows as an Arrow file, which is decoded whole.
fn eager(batch: &RecordBatch) -> Rc<Table> {
    let mut writer = arrow_ipc::writer::FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    writer.write(batch).unwrap();
    finish(paths::discover(support::open(writer.into_inner().unwrap()).unwrap()))
}

proptest! {
    #![proptest_config(support::seeded(8))]

    #[test]
    fn cells_read_in_any_order_are_those_of_the_whole_file(
        (rows, seed) in (100..20_000usize, 0..1000usize),
        (group_rows, page_rows) in (prop::sample::select(vec![700, 9000, 20_000]), 300..9000usize),
        (has_dictionary, is_version_2, is_large) in any::<(bool, bool, bool)>(),
        deleted in prop::collection::vec((0..20_000u64, 0..40u64), 0..30),
        reads in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..12), 60),
    ) {
        let batch = mixed_columns(rows, seed);
        let version = if is_version_2 { WriterVersion::PARQUET_2_0 } else { WriterVersion::PARQUET_1_0 };
        let properties = WriterProperties::builder()
            .set_writer_version(version)
            .set_dictionary_enabled(has_dictionary)
            .set_max_row_group_row_count(Some(group_rows))
            .set_data_page_row_count_limit(page_rows);
        let deleted = deleted.into_iter().flat_map(|(first, count)| first + 1..first + 1 + count).collect();
        let mut budget = Default::default();
        if is_large {
            read_parquet(Disk::new(BALLAST).source(), &Changes::default(), &mut budget).unwrap();
        }
        let changes = Changes { deleted: Some(&deleted), ..Changes::default() };
        let lazy = read_parquet(written(&batch, properties).source(), &changes, &mut budget).unwrap();
        let lazy = finish(paths::discover(lazy.into()));
        let is_left = BooleanArray::from_iter((0..rows as u64).map(|row| Some(!deleted.contains(row))));
        let model = eager(&arrow_select::filter::filter_record_batch(&batch, &is_left).unwrap());
        prop_assert_eq!((lazy.rows, support::names(&lazy)), (model.rows, support::names(&model)));
        prop_assert_eq!(lazy.is_too_large_to_hold(), is_large);

        // Rows that lie this far apart are equal, unless deleted ones lay between.
        let apart = |row: usize| [row, (row + 1013 * (1 + row % 2 * 4)) % model.rows].map(|row| row as u32);
        let pairs = Vec::from_iter((0..model.rows).step_by(1 + seed).map(apart));
        let unequal = [call(lazy.unequal_pairs_in_files(pairs.clone())).unwrap(), model.unequal_pairs(pairs)];
        let [own, expected] = unequal.map(BTreeSet::from_iter);
        prop_assert_eq!(own, expected);

        for (column, row, holds_first) in reads {
            let (column, row) = (column.index(model.fields.len()), row.index(model.rows));
            if holds_first == 0 {
                call(lazy.hold(&[column])).unwrap();
            }
            let [own, expected] = [&lazy, &model].map(|table| &table.fields[column].cells);
            let block = Vec::from_iter(row as u32..model.rows.min(row + 50) as u32);
            prop_assert_eq!(own.text(row), expected.text(row));
            let scattered = Vec::from_iter((0..20).map(|step| ((row + step * step * 97) % model.rows) as u32));
            for rows in [block, scattered] {
                let (block, cells) = (Block::read(&**own, &rows), || rows.iter().map(|&row| row as usize));
                let values = Vec::from_iter((0..rows.len()).map(|place| block.get(place)));
                prop_assert_eq!(values, Vec::from_iter(cells().map(|row| expected.value(row))));
                let texts = Vec::from_iter(cells().map(|row| expected.text(row)));
                with_texts(&**own, &rows, |own| assert_eq!(own, Vec::from_iter(texts.iter().map(Option::as_deref))));
            }
        }
        let (array, first_row) = lazy.fields[0].arrays.as_ref().unwrap().part_at(model.rows - 1).unwrap();
        let (whole, _) = model.fields[0].arrays.as_ref().unwrap().part_at(0).unwrap();
        prop_assert_eq!(&array, &whole.slice(first_row, model.rows - first_row));
    }
}
