//! Turns files into a table.

#[cfg(feature = "full")]
pub mod arrow;
mod bounds;
#[cfg(feature = "full")]
mod crc;
pub mod csv;
#[cfg(feature = "full")]
mod delta;
#[cfg(feature = "full")]
mod drawn;
#[cfg(feature = "full")]
mod encoding;
mod file;
#[cfg(feature = "full")]
pub(crate) mod folder;
mod format;
#[cfg(feature = "full")]
mod gzip;
#[cfg(feature = "code")]
pub mod json;
pub mod limits;
pub mod paths;
mod question;
#[cfg(feature = "full")]
mod source;
#[cfg(feature = "full")]
mod spelling;
pub(crate) mod text;
mod union;
#[cfg(feature = "full")]
pub mod workbook;

use crate::error::{Error, ErrorCode, FileError, Result};
pub use crate::options::{BadRows, ReadOptions};
use crate::table::Table;
pub use crate::table::report::{FileFormat, FolderKind, FolderReport, Lines, ReadReport};
use crate::work::pause;
#[cfg(feature = "full")]
pub use file::is_streamed;
pub use file::{File, SMALL_BYTES};
use format::{Container, container, is_delimited};
use limits::Budget;
#[cfg(feature = "full")]
pub use source::{Host, Source};

/// Fails early, from a file's size and first bytes, where reading it is sure to fail. In the full build, a file that is
/// no table may be a folder's stray, and never be read.
pub fn admit(size: u64, head: &[u8]) -> Result<()> {
    let has_utf16_bom = matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if !cfg!(feature = "full") && (container(head)? != Container::Text || has_utf16_bom) {
        return Err(Error::needs_full_engine());
    }
    Budget::default().spend(size)
}

/// Several files become one table, with a column that names each row's file.
pub async fn read(files: Vec<File>, options: &ReadOptions) -> Result<Table> {
    #[cfg(feature = "full")]
    return folder::read(files, options).await;
    #[cfg(not(feature = "full"))]
    match files.len() > 1 && files.iter().any(|file| file.name.starts_with(['.', '_']) && !file.bytes().is_empty()) {
        true => Err(Error::needs_full_engine()),
        false => stack(files, options, &mut |_, _| Ok(())).await,
    }
}

/// `complete` is shown each file's place in the list and its table, before they are joined.
async fn stack(
    mut files: Vec<File>,
    options: &ReadOptions,
    complete: &mut dyn FnMut(usize, &mut Table) -> Result<()>,
) -> Result<Table> {
    number_namesakes(&mut files);
    let (count, several) = (files.len(), files.len() > 1);
    let mut budget = Budget::default();
    let (mut tables, mut rows) = (Vec::new(), 0);
    let mut nothing = Error::new(FileError::NoFiles);
    let mut files = files.into_iter();
    while let Some(mut file) = files.next() {
        let name = std::mem::take(&mut file.name);
        let asked = |error| question::about_file(error, &name, several, files.as_slice(), options);
        let mut table = match read_file(file, &options.for_file(&name), &mut budget).await.map_err(asked) {
            // Spark writes empty parts, and an empty _SUCCESS beside them.
            Err(error) if error.code() == ErrorCode::Empty => {
                nothing = error;
                continue;
            }
            table => table?,
        };
        complete(count - files.len() - 1, &mut table)?;
        table.reports[0].name = name;
        table.reports[0].rows = table.rows;
        rows += table.rows;
        budget.check_shape(rows, table.fields.len())?;
        tables.push(table);
        if several {
            pause("Reading files", count - files.len(), count).await;
        }
    }
    let table = if several && !tables.is_empty() { union::union(tables)? } else { tables.pop().ok_or(nothing)? };
    Ok(table)
}

fn number_namesakes(files: &mut [File]) {
    let mut uses = hashbrown::HashMap::<String, usize>::new();
    for file in files {
        let count = uses.entry_ref(&file.name).or_default();
        *count += 1;
        if *count > 1 {
            file.name = format!("{} ({count})", file.name);
        }
    }
}

async fn read_file(file: File, options: &ReadOptions, budget: &mut Budget) -> Result<Table> {
    #[cfg(feature = "full")]
    let file = match container(&file.head()?)? {
        Container::Parquet => file,
        _ => file.loaded(options, budget).await?,
    };
    #[cfg(feature = "full")]
    if container(file.bytes())? == Container::Gzip {
        let unpacked = gzip::unpack(file.into_bytes(), options, budget).await?;
        let mut table = read_unpacked(unpacked, options, budget).await?;
        table.reports[0].gzip = true;
        return Ok(table);
    }
    read_unpacked(file, options, budget).await
}

async fn read_unpacked(file: File, options: &ReadOptions, budget: &mut Budget) -> Result<Table> {
    match container(&file.head()?)? {
        Container::Text => read_text(file, options, budget).await,
        #[cfg(feature = "full")]
        Container::Arrow => arrow::ipc::read(file.into_bytes(), budget).await,
        #[cfg(feature = "full")]
        Container::Parquet => arrow::parquet::read({ file }.source(), &Default::default(), budget),
        #[cfg(feature = "full")]
        Container::Zip | Container::Workbook => workbook::read(file.bytes(), options, budget).await,
        #[cfg(feature = "full")]
        Container::Gzip => Err(crate::error::FormatError::GzippedTwice.into()),
        #[cfg(not(feature = "full"))]
        _ => Err(Error::needs_full_engine()),
    }
}

async fn read_text(mut file: File, options: &ReadOptions, budget: &mut Budget) -> Result<Table> {
    let head_start = std::mem::take(&mut file.head_start);
    #[cfg(feature = "code")]
    let records = file.records.take();
    let (text, encoding) = match file.into_utf8(options).await {
        Ok(text) => (text, "UTF-8"),
        #[cfg(feature = "full")]
        Err(bytes) => encoding::decode(bytes, options, budget).await?,
        // The lean build leaves out the tables of other encodings.
        #[cfg(not(feature = "full"))]
        Err(_) => return Err(Error::needs_full_engine()),
    };
    budget.spend(text.len() as u64)?;
    format::refuse_stand_in(&text)?;
    let mut table = match is_delimited(&text, options) {
        true if !format::may_be_drawn(&text) => csv::read(text, options, head_start).await?,
        #[cfg(feature = "full")]
        true => match drawn::Drawing::find(&text, options) {
            Some(drawing) => drawing.read(text, options).await?,
            None => csv::read(text, options, head_start).await?,
        },
        #[cfg(feature = "code")]
        false => json::read(text, options, records.filter(|_| encoding == "UTF-8")).await?,
        #[cfg(not(feature = "full"))]
        _ => return Err(Error::needs_full_engine()),
    };
    table.reports[0].encoding = Some(encoding);
    Ok(table)
}

/// Names for columns that lack one or share one, as Spark makes them: `_c2`, and `id0` and `id3`.
pub fn unique_names(names: Vec<String>) -> Vec<String> {
    let mut uses = hashbrown::HashMap::<String, usize>::new();
    for name in &names {
        *uses.entry_ref(name).or_default() += 1;
    }
    let unique = |(index, name): (usize, String)| {
        let mut new_name = match name.trim() {
            "" => format!("_c{index}"),
            _ if uses[&name] > 1 => format!("{name}{index}"),
            _ => return name,
        };
        while uses.contains_key(&new_name) {
            new_name.push('_');
        }
        uses.insert(new_name.clone(), 1);
        new_name
    };
    names.into_iter().enumerate().map(unique).collect()
}
