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
use super::{cast, functions, inference, json, sql};
use crate::table::column::{ColumnType, Value};
use crate::table::{Field, Table};
use crate::values::interval::DAY;

/// A part of an expression, in which a file's objects and arrays are still the text that a job reads them as.
#[derive(Clone)]
pub(super) struct Operand {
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

/// As `Operand::json`.
async fn json_in(table: &Table, column: usize) -> Option<Vec<usize>> {
    let has_values = inference::json::has_only_nested(&table.fields[column], table.rows).await?;
    Some(Vec::from_iter(has_values.then_some(column)))
}

/// The type of a column as it is held, and so text for CSV and JSON.
pub fn stored_type(field: &Field) -> Type {
    if field.kind == ColumnType::Text {
        return Type::String;
    }
    // A computed column that Arrow has no exact name for has its SQL name.
    let arrow = field.exact_type.parse().ok().map(|arrow| of_arrow(&arrow));
    arrow.or_else(|| sql::parse_type(&field.exact_type).ok()).unwrap_or(Type::Opaque)
}

/// The type that Spark would infer for the JSON arrays or objects of these columns together.
pub async fn schema(table: &Table, columns: &[usize]) -> Option<Type> {
    inference::json::nested_type(&Vec::from_iter(columns.iter().map(|&column| &table.fields[column])), table.rows).await
}

async fn typed(table: &Table, column: usize) -> Rc<Node> {
    let field = &table.fields[column];
    let leaf = |data_type| Node::new(data_type, Kind::Column(column));
    if field.kind != ColumnType::Text {
        return leaf(stored_type(field));
    }
    match inference::json::scalar_type(field, table.rows).await {
        (data_type, true) if data_type != Type::String => {
            let present = functions::named("nullif").apply(vec![leaf(Type::String), Node::text("")]);
            cast::implicit(present.expect("both are text"), &data_type)
        }
        (data_type, _) => cast::implicit(leaf(Type::String), &data_type),
    }
}

pub(super) fn parsed(json: Rc<Node>, schema: &Type) -> Option<Rc<Node>> {
    functions::named("from_json").apply(vec![json, Node::text(&schema.to_string())]).ok()
}

pub fn of_arrow(arrow: &DataType) -> Type {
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

pub(super) fn read<'a>(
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
        Type::Float | Type::Double => {
            let cell = |(value, &row)| match value {
                // Zeros compare as one, so only the spelling has the sign.
                Value::Int(0) if text(row).is_some_and(|text| text.starts_with('-')) => Datum::Float(-0.0),
                Value::Int(bits) => Datum::Float(f64::from_bits((bits ^ ((bits >> 63) & i64::MAX)) as u64)),
                _ => Datum::Null,
            };
            field.cells.values(rows).into_iter().zip(rows).map(cell).collect()
        }
        _ if data_type.is_nested() => from_text(&|text| json::read_cell(text, data_type, arena)),
        _ => {
            let micros = |ticks: i64| match field.tick_nanos.unwrap_or(0) {
                1000 => ticks.into(),
                nanos => (i128::from(ticks) * i128::from(nanos)).div_euclid(1000),
            };
            let cell = |value| match (value, data_type) {
                (Value::Null, _) => Datum::Null,
                (Value::Bytes(Cow::Borrowed(bytes)), _) => Datum::Bytes(bytes),
                (Value::Bytes(Cow::Owned(bytes)), _) => Datum::Bytes(arena.alloc_slice_copy(&bytes)),
                (Value::Int(flag), Type::Boolean) => Datum::Bool(flag != 0),
                (Value::Int(ticks), Type::Timestamp) => or_failed(cast::timestamp(micros(ticks))),
                (Value::Int(days), Type::Date) if field.tick_nanos == Some(DAY * 1000) => {
                    or_failed(cast::date(days.into()))
                }
                (Value::Int(ticks), Type::Date) => or_failed(cast::date(micros(ticks).div_euclid(DAY.into()))),
                (Value::Int(number), _) => Datum::Int(number),
            };
            field.cells.values(rows).into_iter().map(cell).collect()
        }
    }
}
