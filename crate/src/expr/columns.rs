//! The type that a table's column has in an expression, and its cells as values of that type.

use std::borrow::Cow;
use std::rc::Rc;

use arrow_schema::DataType;
use bumpalo::Bump;

use super::datum::{Datum, Outcome};
use super::decimal::{self, MAX_DIGITS};
use super::mistake::{Checked, Mistake, Problem};
use super::tree::{Kind, Node};
use super::types::{Type, Unit};
use super::{cast, functions, json, sql};
use crate::table::column::{ColumnType, Value};
use crate::table::{Field, Table};
use crate::values::interval::DAY;
use crate::values::nested::Shape;
use crate::work::Slices;

/// A part of an expression, in which a file's objects and arrays are still the text that a job reads them as.
#[derive(Clone)]
pub struct Operand {
    pub node: Rc<Node>,
    /// The columns whose objects or arrays it gives, if it gives nothing else. Empty if it is null in every row.
    pub json: Option<Vec<usize>>,
}

impl From<Rc<Node>> for Operand {
    fn from(node: Rc<Node>) -> Self {
        Self { json: (node.data_type == Type::Null).then(Vec::new), node }
    }
}

impl Operand {
    pub async fn of_column(table: &Table, column: usize) -> Self {
        let node = typed(table, column).await;
        let json = if node.data_type == Type::String { json_in(table, column).await } else { None };
        Self { node, json }
    }

    pub fn is_always_null(&self) -> bool {
        self.json.as_ref().is_some_and(Vec::is_empty)
    }

    pub fn json_of_all<'o>(operands: impl Iterator<Item = &'o Self>) -> Option<Vec<usize>> {
        let mut columns = operands.map(|operand| operand.json.clone()).collect::<Option<Vec<_>>>()?.concat();
        columns.sort();
        columns.dedup();
        Some(columns)
    }

    /// With objects as structs, and arrays as arrays.
    pub async fn parsed(&self, table: &Table) -> Checked<Rc<Node>> {
        let Some(columns @ [_, ..]) = self.json.as_deref() else { return Ok(self.node.clone()) };
        let node = schema(table, columns).await.and_then(|schema| parsed(self.node.clone(), &schema));
        node.ok_or_else(|| Mistake::unsupported("JSON that mixes objects with arrays, or has only empty objects,"))
    }
}

/// As `Operand::json`. Spark reads a column that mixes objects, arrays and other values as text.
async fn json_in(table: &Table, column: usize) -> Option<Vec<usize>> {
    let (cells, mut bracket, mut has_empty) = (&table.fields[column].cells, None, false);
    let mut slices = Slices::new("Finding types", table.rows);
    while let Some(slice) = slices.next().await {
        for (row, text) in slice.filter_map(|row| Some((row, cells.text(row)?))) {
            match text.bytes().next() {
                None => has_empty = true,
                Some(own) if cells.written_as(row) == ColumnType::Nested && *bracket.get_or_insert(own) == own => {}
                Some(_) => return None,
            }
        }
    }
    if bracket.is_some() { Some(vec![column]) } else { (!has_empty).then(Vec::new) }
}

async fn typed(table: &Table, column: usize) -> Rc<Node> {
    let field = &table.fields[column];
    let leaf = |data_type| Node::new(data_type, Kind::Column(column));
    if field.kind != ColumnType::Text {
        // A computed column that Arrow has no exact name for has its SQL name.
        let arrow = field.exact_type.parse().ok().map(|arrow| of_arrow(&arrow));
        let declared = arrow.or_else(|| sql::parse_type(&field.exact_type).ok());
        return leaf(declared.unwrap_or(Type::Opaque));
    }
    match inferred(field, table.rows).await {
        (data_type, true) if data_type != Type::String => {
            let present = functions::named("nullif").apply(vec![leaf(Type::String), Node::text("")]);
            cast::implicit(present.expect("both are text"), &data_type)
        }
        (data_type, _) => cast::implicit(leaf(Type::String), &data_type),
    }
}

/// The type that Spark infers for a JSON column, and whether it has empty strings, which are null in any other type.
async fn inferred(field: &Field, rows: usize) -> (Type, bool) {
    let (mut all, mut has_empty) = (Type::Null, false);
    let mut slices = Slices::new("Finding types", rows);
    while let Some(slice) = slices.next().await {
        for (row, text) in slice.filter_map(|row| Some((row, field.cells.text(row)?))) {
            let digits = text.trim_start_matches('-').len();
            let own = match field.cells.written_as(row) {
                ColumnType::Boolean => Type::Boolean,
                ColumnType::Integer if digits < 19 || text.parse::<i64>().is_ok() => Type::Bigint,
                ColumnType::Integer if digits <= MAX_DIGITS.into() => Type::Decimal(digits as u8, 0),
                ColumnType::Integer | ColumnType::Float => Type::Double,
                _ if text.is_empty() => Type::Null,
                _ => return (Type::String, false),
            };
            has_empty |= text.is_empty();
            let Some(wider) = all.wider(&own) else { return (Type::String, false) };
            all = wider;
        }
    }
    (if all == Type::Null { Type::String } else { all }, has_empty)
}

/// The type that Spark would infer for the JSON arrays or objects of these columns together.
pub async fn schema(table: &Table, columns: &[usize]) -> Option<Type> {
    let mut shape = Shape::default();
    for &column in columns {
        let mut slices = Slices::new("Finding types", table.rows).costing(32);
        while let Some(slice) = slices.next().await {
            let mut texts = slice.filter_map(|row| table.fields[column].cells.text(row));
            texts.all(|text| text.is_empty() || shape.learn(text.trim())).then_some(())?;
        }
    }
    Some(of_shape(&shape))
}

pub fn parsed(json: Rc<Node>, schema: &Type) -> Option<Rc<Node>> {
    functions::named("from_json").apply(vec![json, Node::text(&schema.to_string())]).ok()
}

fn of_shape(shape: &Shape) -> Type {
    match shape {
        Shape::Unknown | Shape::Text => Type::String,
        Shape::Boolean => Type::Boolean,
        Shape::Long => Type::Bigint,
        Shape::Decimal => Type::Decimal(MAX_DIGITS, 0),
        Shape::Double => Type::Double,
        Shape::List(item) => Type::array_of(of_shape(item)),
        Shape::Struct(members) => {
            let members = members.iter().filter(|(_, member)| !member.is_hollow());
            Type::Struct(members.map(|(name, member)| (name.clone(), of_shape(member))).collect())
        }
    }
}

fn of_arrow(arrow: &DataType) -> Type {
    use DataType::*;
    // Nested cells are read from their JSON spelling, which is not exact for these.
    let inner = |field: &arrow_schema::Field| match of_arrow(field.data_type()) {
        Type::Binary | Type::Interval(..) => Type::Opaque,
        other => other,
    };
    match arrow {
        Boolean => Type::Boolean,
        Int8 => Type::Tinyint,
        Int16 | UInt8 => Type::Smallint,
        Int32 | UInt16 => Type::Int,
        Int64 | UInt32 => Type::Bigint,
        UInt64 => Type::Decimal(20, 0),
        Float16 | Float32 => Type::Float,
        Float64 => Type::Double,
        &(Decimal32(precision, scale)
        | Decimal64(precision, scale)
        | Decimal128(precision, scale)
        | Decimal256(precision, scale))
            if precision <= MAX_DIGITS && (0..=precision as i8).contains(&scale) =>
        {
            Type::Decimal(precision, scale as u8)
        }
        Null | Utf8 | LargeUtf8 | Utf8View => Type::String,
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => Type::Binary,
        Date32 | Date64 => Type::Date,
        Timestamp(..) => Type::Timestamp,
        Duration(arrow_schema::TimeUnit::Microsecond) => Type::Interval(Unit::Day, Unit::Second),
        Dictionary(_, values) => of_arrow(values),
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) => {
            Type::array_of(inner(item))
        }
        Struct(members) => Type::Struct(members.iter().map(|member| (member.name().clone(), inner(member))).collect()),
        Map(entry, _) => match entry.data_type() {
            Struct(parts) if parts.len() == 2 => Type::Map([inner(&parts[0]), inner(&parts[1])].into()),
            _ => Type::Opaque,
        },
        _ => Type::Opaque,
    }
}

pub fn read<'a>(
    field: &'a Field,
    data_type: &Type,
    rows: &[u32],
    arena: &'a Bump,
    or_failed: &dyn Fn(Outcome<'a>) -> Datum<'a>,
) -> Vec<Datum<'a>> {
    if let Some(texts) = (*data_type == Type::String).then(|| field.cells.borrow_texts(rows)).flatten() {
        return texts.into_iter().map(|text| text.map_or(Datum::Null, Datum::Text)).collect();
    }
    let text = |row: u32| match field.cells.text(row as usize)? {
        Cow::Borrowed(text) => Some(text),
        Cow::Owned(text) => Some(&*arena.alloc_str(&text)),
    };
    let from_text = |read: &dyn Fn(&'a str) -> Option<Datum<'a>>| {
        let cell = |text| or_failed(read(text).ok_or(Problem::Unsupported("can't be read by an expression")));
        rows.iter().map(|&row| text(row).map_or(Datum::Null, cell)).collect()
    };
    match *data_type {
        Type::String | Type::Opaque => from_text(&|text| Some(Datum::Text(text))),
        Type::Decimal(_, scale) => from_text(&|text| decimal::parse(text, scale).map(Datum::Decimal)),
        Type::Float => from_text(&|text| Some(Datum::Float(text.parse::<f32>().ok()?.into()))),
        Type::Double => from_text(&|text| text.parse().ok().map(Datum::Float)),
        _ if data_type.is_nested() => {
            from_text(&|text| json::read_cell(json::Json::first_in(text).ok()??, data_type, arena))
        }
        _ => {
            let micros = |ticks: i64| (i128::from(ticks) * i128::from(field.tick_nanos.unwrap_or(0))).div_euclid(1000);
            let cell = |value| match (value, data_type) {
                (Value::Null, _) => Datum::Null,
                (Value::Bytes(Cow::Borrowed(bytes)), _) => Datum::Bytes(bytes),
                (Value::Bytes(Cow::Owned(bytes)), _) => Datum::Bytes(arena.alloc_slice_copy(&bytes)),
                (Value::Int(flag), Type::Boolean) => Datum::Bool(flag != 0),
                (Value::Int(ticks), Type::Timestamp) => or_failed(cast::timestamp(micros(ticks))),
                (Value::Int(ticks), Type::Date) => or_failed(cast::date(micros(ticks).div_euclid(DAY.into()))),
                (Value::Int(number), _) => Datum::Int(number),
            };
            field.cells.values(rows).into_iter().map(cell).collect()
        }
    }
}
