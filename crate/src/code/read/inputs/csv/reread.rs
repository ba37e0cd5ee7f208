//! The rows, names and cells that Spark finds in a table's files. They are read again only if they may not be ours.

use std::cell::RefCell;
use std::rc::Rc;

use super::super::scan::{Column, Rule, Scan};
use super::records::{Dialect, Record, Records};
use super::same::{has_same_bounds, has_same_cells};
use crate::error::{Error, ReaderError, Result};
use crate::expr::Type;
use crate::expr::datum::Datum;
use crate::expr::output::Output;
use crate::read::limits::check_shape;
use crate::read::text::without_bom;
use crate::read::unique_names;
use crate::table::{Field, Origin, Table};
use crate::work::{Slices, pause};

/// All that decides which cells a reader finds.
#[derive(Clone, PartialEq)]
pub struct Layout {
    pub dialect: Dialect,
    pub has_header: bool,
    pub null: String,
    /// What a pair of quotes stands for.
    pub empty: String,
    /// The schema's, if there is one.
    pub width: Option<usize>,
}

pub struct Sheet {
    names: Vec<String>,
    has_header: bool,
    /// None where they are the open table's.
    cells: Option<Rc<Table>>,
    /// Where the rows are the open table's: by column, whether its cells are too.
    is_same: Option<Vec<bool>>,
    /// The first row that has more or fewer cells than there are columns.
    pub first_misfit: Option<usize>,
}

/// Kept with a table that was read again: how many of its rows each file gave.
#[derive(Default)]
pub struct FileRows(pub RefCell<Vec<usize>>);

/// The text of each file, if the table was read from CSV files and has not been edited.
fn texts(table: &Table) -> Option<Vec<&str>> {
    let texts = table.reports.iter().map(|file| Some(without_bom(file.text.as_ref().filter(|_| file.csv.is_some())?)));
    texts.collect::<Option<Vec<_>>>().filter(|texts| !texts.is_empty())
}

impl Sheet {
    pub async fn of(table: &Table, layout: &Layout) -> Result<Self> {
        let own = Vec::from_iter(table.fields.iter().filter(|field| field.is_own()));
        let Some(texts) = texts(table) else { return Self::of_cells(table, &own, layout).await };
        let firsts = texts.iter().map(|text| Records::new(text, &layout.dialect).next_record());
        let firsts = firsts.map(|first| first.map(Option::unwrap_or_default)).collect::<Result<Vec<_>>>()?;
        let (names, header) = (names(&firsts[0].0, layout), firsts[0].1);
        let mut is_ours = names.len() == own.len() && (!layout.has_header || firsts.iter().all(|it| it.1 == header));
        for file in &table.reports {
            is_ours = is_ours && file.lacked_columns.is_empty() && has_same_cells(file, layout, own.len()).await;
        }
        if is_ours {
            return Ok(Self::of_open_table(names, layout, table.rows));
        }
        let mut rows = Rows::new(names, layout);
        for text in texts {
            let (mut records, mut is_first, before) = (Records::new(text, &layout.dialect), true, rows.count);
            while let Some((record, _)) = records.next_record()? {
                if !(std::mem::take(&mut is_first) && layout.has_header) {
                    rows.push(record, text.len() - records.rest.len(), text.len()).await?;
                }
            }
            rows.by_file.push(rows.count - before);
        }
        let may_be_ours = table.reports.iter().all(|file| has_same_bounds(file, layout));
        Ok(rows.into_sheet(table, may_be_ours.then_some(&own[..])).await)
    }

    fn of_open_table(names: Vec<String>, layout: &Layout, rows: usize) -> Self {
        let first_misfit = (rows > 0 && layout.width.is_some_and(|width| width != names.len())).then_some(0);
        Self { is_same: Some(vec![true; names.len()]), names, has_header: layout.has_header, cells: None, first_misfit }
    }

    /// A table that has no CSV text stands for a file that holds its cells, below its names unless we made those up.
    async fn of_cells(table: &Table, own: &[&Field], layout: &Layout) -> Result<Self> {
        let header = Record::from_iter(own.iter().map(|field| Some(field.name.clone())));
        let has_names = own.iter().enumerate().any(|(place, field)| field.name != format!("_c{place}"));
        let record = |row| {
            let cell = |field: &&Field| Some(trimmed(&field.cells.text(row)?, &layout.dialect).to_owned());
            Record::from_iter(own.iter().map(|field| cell(field).filter(|text| !text.is_empty())))
        };
        if has_names == layout.has_header && layout.null.is_empty() && layout.dialect.trims == [false; 2] {
            return Ok(Self::of_open_table(names(&header, layout), layout, table.rows));
        }
        let mut records = has_names.then_some(header).into_iter().chain((0..table.rows).map(record)).peekable();
        let mut rows = Rows::new(names(records.peek().unwrap_or(&Vec::new()), layout), layout);
        for (row, record) in records.skip(layout.has_header.into()).enumerate() {
            rows.push(record, row, table.rows).await?;
        }
        Ok(rows.into_sheet(table, (has_names == layout.has_header).then_some(own)).await)
    }

    pub fn scan(&self, open: &Rc<Table>, rule: &Rule) -> Scan {
        let table = self.cells.as_ref().filter(|_| self.is_same.is_none()).unwrap_or(open);
        let own = table.stored().own_columns();
        let column = |(place, name): (usize, &String)| {
            let is_same = self.is_same.as_ref().is_some_and(|is_same| is_same[place]);
            let origin = own.get(place).copied();
            let (holder, place) = match &self.cells {
                Some(cells) if !is_same => (cells.clone(), place),
                _ => (open.stored().clone(), own[place]),
            };
            Column { name: name.clone(), holder, place, origin, rule: rule.clone() }
        };
        Scan::new(table, self.names.iter().enumerate().map(column).collect())
    }

    pub fn has_names<'n>(&self, names: impl Iterator<Item = &'n str>) -> bool {
        !self.has_header || names.map(str::to_lowercase).eq(self.names.iter().map(|name| name.to_lowercase()))
    }
}

fn trimmed<'t>(text: &'t str, dialect: &Dialect) -> &'t str {
    text.trim_start_matches(|c| dialect.trims[0] && c <= ' ').trim_end_matches(|c| dialect.trims[1] && c <= ' ')
}

/// A blank name becomes `_c2`, and names that differ at most in case get their places: `id0` and `ID3`.
fn names(first: &Record, layout: &Layout) -> Vec<String> {
    let mut uses = hashbrown::HashMap::<String, usize>::new();
    first.iter().flatten().for_each(|name| *uses.entry(name.to_lowercase()).or_default() += 1);
    let name = |(place, cell): (usize, &Option<String>)| match cell {
        Some(name) if layout.has_header && !name.is_empty() && *name != layout.null => {
            if uses[&name.to_lowercase()] > 1 { format!("{name}{place}") } else { name.clone() }
        }
        _ => format!("_c{place}"),
    };
    first.iter().enumerate().map(name).collect()
}

/// Collects records into columns. A short record is padded with nulls, and a long one is cut.
struct Rows<'l> {
    layout: &'l Layout,
    names: Vec<String>,
    columns: Vec<Output>,
    count: usize,
    by_file: Vec<usize>,
    first_misfit: Option<usize>,
}

impl<'l> Rows<'l> {
    fn new(mut names: Vec<String>, layout: &'l Layout) -> Self {
        names.extend((names.len()..layout.width.unwrap_or(0)).map(|place| format!("_c{place}")));
        let columns = names.iter().map(|_| Output::new(&Type::String, 0)).collect();
        Self { layout, names, columns, count: 0, by_file: Vec::new(), first_misfit: None }
    }

    async fn push(&mut self, record: Record, done: usize, total: usize) -> Result<()> {
        if record.len() != self.layout.width.unwrap_or(self.columns.len()) {
            self.first_misfit.get_or_insert(self.count);
        }
        for (place, column) in self.columns.iter_mut().enumerate() {
            let text = record.get(place).and_then(Option::as_deref);
            let text = text.map(|text| if text.is_empty() { &self.layout.empty } else { text });
            push_text(column, text.filter(|text| *text != self.layout.null))?;
        }
        self.count += 1;
        if self.count.is_multiple_of(1024) {
            check_shape(self.count, self.columns.len())?;
            pause("Reading rows", done, total).await;
        }
        Ok(())
    }

    /// `own` are the open table's columns, if its rows may be these.
    async fn into_sheet(self, open: &Table, own: Option<&[&Field]>) -> Sheet {
        let Self { layout, names, columns, count, by_file, first_misfit } = self;
        let cells = table_of(columns, &names, count, by_file);
        let mut is_same = vec![false; names.len()];
        let own = own.filter(|_| open.rows == count).unwrap_or_default();
        for ((is_same, field), own) in is_same.iter_mut().zip(&cells.fields).zip(own) {
            *is_same = true;
            let compare = |row| *is_same = *is_same && field.cells.text(row) == own.cells.text(row);
            Slices::new("Reading rows", count).for_each(compare).await;
        }
        let cells = is_same.iter().any(|is_same| !is_same).then(|| Rc::new(cells));
        let is_same = (is_same.contains(&true) || names.is_empty()).then_some(is_same);
        Sheet { names, has_header: layout.has_header, cells, is_same, first_misfit }
    }
}

fn push_text(column: &mut Output, text: Option<&str>) -> Result<()> {
    let too_long = |_| Error::new(ReaderError::OtherRows { problem: "has a column of more than 1 GB" });
    column.extend(&[text.map_or(Datum::Null, Datum::Text)]).map_err(too_long)
}

fn table_of(columns: Vec<Output>, names: &[String], rows: usize, by_file: Vec<usize>) -> Table {
    let field = |(column, name): (Output, String)| Field { origin: Origin::File, ..column.into_field(&name) };
    let table = Table::new(columns.into_iter().zip(unique_names(names.into())).map(field).collect(), rows, Vec::new());
    table.cache::<FileRows>().0.replace(by_file);
    table
}

/// A table with one column, `value`, and a row for each line of the files.
pub async fn lines(table: &Table, dialect: &Dialect) -> Result<Table> {
    let texts = table.reports.iter().map(|file| file.text.as_ref()).collect::<Option<Vec<_>>>();
    let Some(texts) = texts.filter(|texts| !texts.is_empty()) else {
        return Err(ReaderError::OtherRows { problem: "is not text, or has been edited" }.into());
    };
    let (mut column, mut count, mut by_file) = (Output::new(&Type::String, 0), 0usize, Vec::new());
    for text in texts {
        let (mut lines, before) = (Records::new(without_bom(text), dialect), count);
        while let Some(line) = lines.next_line() {
            push_text(&mut column, Some(line))?;
            count += 1;
            if count.is_multiple_of(1 << 14) {
                pause("Reading rows", text.len() - lines.rest.len(), text.len()).await;
            }
        }
        by_file.push(count - before);
    }
    check_shape(count, 1)?;
    Ok(table_of(vec![column], &["value".into()], count, by_file))
}
