//! A table as a Kafka topic: as it is if it is a dump of one, and otherwise with each row as a JSON message.

use std::borrow::Cow;
use std::rc::Rc;

use super::options::Options;
use super::scan::{Cells, Column, Scan};
use crate::error::Result;
use crate::expr::Type;
use crate::expr::output::Output;
use crate::table::column::{self, ColumnRef, ColumnType, Constant, Value};
use crate::table::{Field, Table};
use crate::values::json::scan::is_literal;

pub async fn read(table: &Rc<Table>, options: &Options<'_>) -> Result<Scan> {
    options.allow_only("includeHeaders", &["false"])?;
    let mut columns = Column::all_of(table);
    if columns.iter().any(|column| column.name.eq_ignore_ascii_case("value")) {
        // Keys and values are bytes, whatever they look like.
        let is_bytes = |name: &str| ["key", "value"].iter().any(|own| own.eq_ignore_ascii_case(name));
        for column in columns.iter_mut().filter(|it| is_bytes(&it.name) && it.rule.cells != Cells::Typed) {
            column.rule.data_type = Some(Type::String);
        }
        return Ok(Scan::new(table, columns));
    }
    let mut members = Vec::new();
    for column in &columns {
        let is_plain = column.rule.cells == Cells::Csv && {
            let own = column.typed().await.map_or(Type::String, |typed| typed.data_type.clone());
            own.is_number() || own == Type::Boolean
        };
        members.push(Member { field: column.stored().clone(), has_literals: is_plain });
    }
    let rows = table.rows;
    let added = |name, data_type: &Type, cells: ColumnRef| {
        Column::added(Field { cells, ..Output::new(data_type, 0).into_field(name) }, data_type, rows)
    };
    let topic = options.text("subscribe").and_then(|topics| topics.split(',').next()).unwrap_or_default();
    let columns = vec![
        Column::of_nulls("key", &Type::Binary, rows),
        added("value", &Type::Binary, Rc::new(Messages(members))),
        added("topic", &Type::String, Rc::new(Constant(topic.into()))),
        added("partition", &Type::Int, Rc::new(Counter { step: 0 })),
        added("offset", &Type::Bigint, Rc::new(Counter { step: 1 })),
        Column::unknown("timestamp", &Type::Timestamp, rows),
        added("timestampType", &Type::Int, Rc::new(Counter { step: 0 })),
    ];
    Ok(Scan::new(table, columns))
}

struct Member {
    field: Field,
    /// Whether its text is written as numbers or booleans.
    has_literals: bool,
}

struct Messages(Vec<Member>);

impl column::Column for Messages {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let member = |Member { field, has_literals }: &Member| {
            let text = field.cells.text(row)?;
            let kind = if field.kind == ColumnType::Text { field.cells.written_as(row) } else { field.kind };
            let is_bare = match kind {
                ColumnType::Nested => true,
                ColumnType::Text => *has_literals && is_literal(&text),
                ColumnType::Integer | ColumnType::Decimal | ColumnType::Float | ColumnType::Boolean => {
                    is_literal(&text)
                }
                _ => false,
            };
            Some(format!("{}:{}", quoted(&field.name), if is_bare { text } else { quoted(&text).into() }))
        };
        Some(format!("{{{}}}", Vec::from_iter(self.0.iter().filter_map(member)).join(",")).into())
    }
}

/// The row's number, times `step`.
struct Counter {
    step: usize,
}

impl column::Column for Counter {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        Some((row * self.step).to_string().into())
    }

    fn value(&self, row: usize) -> Value<'_> {
        Value::Int((row * self.step) as i64)
    }
}
