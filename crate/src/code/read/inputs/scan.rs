//! The one `Input`: named columns, each with a stored column and a rule that gives its type and values.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::error::{Error, ReaderError, Result};
use crate::expr::columns::stored_type;
use crate::expr::inference::{Typed, csv, json};
use crate::expr::output::Output;
use crate::expr::{Type, convert};
use crate::plan::frame::{Input, Later, Omissions};
use crate::table::cache::Cache;
use crate::table::column::{ColumnType, Nulls, as_text};
use crate::table::report::FileFormat;
use crate::table::{Field, Table};
use crate::work::Slices;

pub struct Scan {
    pub table: Rc<Table>,
    pub columns: Vec<Column>,
    pub omissions: Omissions,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// The table that holds its cells, and caches what is made of them. It has the rows of the scan's.
    pub holder: Rc<Table>,
    pub place: usize,
    /// The column of the scan's table that it stands for.
    pub origin: Option<usize>,
    pub rule: Rule,
}

#[derive(Clone, PartialEq)]
pub struct Rule {
    pub cells: Cells,
    /// None where it is inferred, or is the file's own.
    pub data_type: Option<Type>,
    pub options: Rc<csv::Options>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cells {
    Csv,
    Json,
    /// From a file that has types.
    Typed,
    /// Of the rule's type, and held as an expression's values are.
    Computed,
    /// The source has the column, and the table doesn't say what is in it.
    Unknown,
}

/// Kept with a table of text whose few rows stand for another's: the types to read it in, where Spark would infer them.
#[derive(Default)]
pub struct FixedTypes(pub OnceCell<Rc<[Type]>>);

/// The types of a table's own columns, for code that reaches it by name.
pub async fn column_types(table: &Rc<Table>) -> Result<Rc<[Type]>> {
    let mut types = Vec::new();
    for column in Column::all_of(table) {
        types.push(column.data_type().await?);
    }
    Ok(types.into())
}

impl Rule {
    pub fn computed(data_type: &Type) -> Self {
        Self { cells: Cells::Computed, data_type: Some(data_type.clone()), options: Rc::default() }
    }
}

impl Column {
    /// One of the table's own, with the type that Spark would find in its file.
    pub fn of(table: &Rc<Table>, place: usize) -> Self {
        let field = &table.fields[place];
        let cells = match table.format {
            _ if field.kind != ColumnType::Text => Cells::Typed,
            #[cfg(feature = "full")]
            _ if table.partition_columns().contains(&place) => Cells::Typed,
            Some(FileFormat::Csv) | None => Cells::Csv,
            Some(FileFormat::Json | FileFormat::JsonLines) => Cells::Json,
            Some(FileFormat::Arrow | FileFormat::Parquet | FileFormat::Workbook) => Cells::Typed,
        };
        let rule = Rule { cells, data_type: None, options: Rc::default() };
        Self { name: field.name.clone(), holder: table.stored().clone(), place, origin: Some(place), rule }
    }

    pub fn all_of(table: &Rc<Table>) -> Vec<Self> {
        table.stored().own_columns().into_iter().map(|place| Self::of(table, place)).collect()
    }

    /// One that the table doesn't have.
    pub fn added(field: Field, data_type: &Type, rows: usize) -> Self {
        let (name, holder) = (field.name.clone(), Rc::new(Table::new(vec![field], rows, Vec::new())));
        Self { name, holder, place: 0, origin: None, rule: Rule::computed(data_type) }
    }

    pub fn of_nulls(name: &str, data_type: &Type, rows: usize) -> Self {
        let field = Field { cells: Rc::new(Nulls), ..Output::new(data_type, 0).into_field(name) };
        Self::added(field, data_type, rows)
    }

    pub fn unknown(name: &str, data_type: &Type, rows: usize) -> Self {
        let mut column = Self::of_nulls(name, data_type, rows);
        column.rule.cells = Cells::Unknown;
        column
    }

    pub fn with_type(mut self, name: &str, data_type: &Type) -> Self {
        (self.name, self.rule.data_type) = (name.into(), Some(data_type.clone()));
        self
    }

    pub fn stored(&self) -> &Field {
        &self.holder.fields[self.place]
    }

    pub async fn typed(&self) -> Result<Rc<Typed>> {
        let caches = self.holder.cache::<OnceCell<Vec<Cache<Rule, Typed>>>>();
        let caches = caches.get_or_init(|| self.holder.fields.iter().map(|_| Cache::default()).collect());
        caches[self.place].get_or_make(self.rule.clone(), async || self.read().await).await
    }

    async fn read(&self) -> Result<Typed> {
        let (field, rows, Rule { cells, data_type, options }) = (self.stored(), self.holder.rows, &self.rule);
        let infers_plainly = !(options.times.has_patterns() || options.infers_no_dates);
        let fixed = self.holder.cache::<FixedTypes>().0.get().filter(|_| infers_plainly);
        let (data_type, own) = (data_type.as_ref().or_else(|| fixed?.get(self.place)), stored_type(field));
        let wanted = data_type.unwrap_or(&own);
        match cells {
            Cells::Csv if own == Type::String && self.holder.format.is_none_or(|it| it == FileFormat::Csv) => {
                csv::read(field, rows, data_type, options).await
            }
            Cells::Csv => {
                let spelled = Field::text(&field.name, as_text(&field.cells));
                let typed = csv::read(&spelled, rows, data_type, options).await?;
                Ok(Typed { compares_as_stored: false, ..typed })
            }
            Cells::Json => json::read(field, rows, data_type, &options.times).await,
            Cells::Computed => Ok(Typed::as_stored(field, wanted.clone())),
            Cells::Unknown => Err(ReaderError::UnknownCells { column: self.name.clone() }.into()),
            Cells::Typed if *wanted == own && is_held_as_computed(field, &own) => Ok(Typed::as_stored(field, own)),
            #[cfg(feature = "full")]
            Cells::Typed if *wanted == own && self.holder.is_too_large_to_hold() => {
                Ok(Typed::converted(crate::expr::on_demand::as_computed(field, &own), own))
            }
            Cells::Typed => Ok(Typed::converted(convert::cast(field, rows, [&own, wanted]).await?, wanted.clone())),
        }
    }

    /// Whether it is a typed file's column, in its own type, and cells that differ give values that differ.
    #[cfg(feature = "full")]
    fn is_read_without_loss(&self) -> bool {
        use arrow_schema::{DataType, TimeUnit};
        fn is_exact(data_type: &DataType) -> bool {
            match crate::read::arrow::plain_type(data_type) {
                DataType::Timestamp(TimeUnit::Nanosecond, _) | DataType::Date64 => false,
                DataType::Map(..) | DataType::Union(..) => false,
                other => crate::table::arrays::children(other).iter().all(|child| is_exact(child.data_type())),
            }
        }
        let (field, Rule { cells, data_type, .. }) = (self.stored(), &self.rule);
        *cells == Cells::Typed
            && data_type.as_ref().is_none_or(|wanted| *wanted == stored_type(field))
            && field.arrays.as_ref().is_some_and(|arrays| is_exact(arrays.declared.data_type()))
    }

    async fn data_type(&self) -> Result<Type> {
        match &self.rule {
            Rule { data_type: Some(given), .. } => Ok(given.clone()),
            Rule { cells: Cells::Typed, .. } => Ok(stored_type(self.stored())),
            _ => Ok(self.typed().await?.data_type.clone()),
        }
    }
}

/// Whether a file's column has the same `Value`s as a computed one of its type, so that the two can be joined.
fn is_held_as_computed(field: &Field, data_type: &Type) -> bool {
    let is_plain = !data_type.is_nested() && !matches!(data_type, Type::Decimal(..));
    is_plain && (!data_type.is_time() || field.tick_nanos == Output::new(data_type, 0).into_field("").tick_nanos)
}

impl Scan {
    pub fn new(table: &Rc<Table>, columns: Vec<Column>) -> Self {
        Self { table: table.clone(), columns, omissions: Omissions::default() }
    }

    /// Fails if a cell is null only because it doesn't fit the schema's type.
    pub async fn check_cells_fit(&self) -> Result<()> {
        let is_converted = |column: &&Column| column.rule.data_type.as_ref().is_some_and(|it| *it != Type::String);
        for column in self.columns.iter().filter(is_converted) {
            let (typed, mut misfit) = (column.typed().await?, None);
            let is_lost = |row| typed.field.cells.value(row).is_null() && column.stored().cells.text(row).is_some();
            let note = |row| misfit = misfit.or_else(|| is_lost(row).then_some(row));
            Slices::new("Reading values", self.table.rows).for_each(note).await;
            if let Some(row) = misfit {
                return Err(Error::new(ReaderError::Malformed).in_row(row));
            }
        }
        Ok(())
    }

    pub fn into_strings(mut self) -> Self {
        self.columns.iter_mut().for_each(|column| column.rule.data_type = Some(Type::String));
        self
    }
}

impl Input for Scan {
    fn table(&self) -> &Rc<Table> {
        &self.table
    }

    fn omissions(&self) -> Omissions {
        self.omissions
    }

    fn names(&self) -> Vec<String> {
        self.columns.iter().map(|column| column.name.clone()).collect()
    }

    fn data_type(&self, position: usize) -> Later<'_, Type> {
        Box::pin(self.columns[position].data_type())
    }

    fn field(&self, position: usize) -> Later<'_, Field> {
        let column = &self.columns[position];
        Box::pin(async { Ok(Field { name: column.name.clone(), ..column.typed().await?.field.clone() }) })
    }

    fn column_of(&self, position: usize) -> Option<usize> {
        self.columns[position].origin
    }

    fn compares_as_stored(&self, position: usize) -> Later<'_, bool> {
        let column = &self.columns[position];
        Box::pin(async {
            let is_own = Rc::ptr_eq(&column.holder, self.table.stored());
            #[cfg(feature = "full")]
            if column.is_read_without_loss() {
                return Ok(is_own);
            }
            Ok(is_own && column.typed().await?.compares_as_stored)
        })
    }
}
