//! Arrays that are made of other arrays. Lists and structs compare element by element, nulls first, as in Spark.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use arrow_array::cast::AsArray;
use arrow_array::types::{Int16Type, Int32Type, Int64Type};
use arrow_array::{Array, ArrayRef, OffsetSizeTrait};
use arrow_buffer::NullBuffer;
use arrow_schema::{DataType, Field};

use super::cells::{self, is_valid, nulls_of};
use super::indirect::{Tagged, indirect, runs};
use super::members::map_values;
use super::spell::{self, json_string};
use super::{column_type, plain_type};
use crate::table::block::{Block, Spans, with_texts};
use crate::table::column::{Column, ColumnRef, ColumnType, Value, tuple};

pub fn of(array: &ArrayRef) -> ColumnRef {
    match array.data_type() {
        DataType::Dictionary(key_type, _) => {
            let dictionary = array.as_any_dictionary();
            let keys = cells::of(&dictionary.keys().slice(0, array.len()));
            // Unsigned 64-bit values are shifted to keep their order.
            let shift = if **key_type == DataType::UInt64 { i64::MIN } else { 0 };
            indirect(vec![cells::of(dictionary.values())], move |row| match keys.value(row) {
                Value::Int(key) => Some((0, (key ^ shift) as usize)),
                _ => None,
            })
        }
        DataType::RunEndEncoded(ends, _) => match ends.data_type() {
            DataType::Int16 => runs::<Int16Type>(array),
            DataType::Int32 => runs::<Int32Type>(array),
            _ => runs::<Int64Type>(array),
        },
        DataType::Union(fields, _) => {
            let union = array.as_union().clone();
            let ids: Vec<i8> = fields.iter().map(|(id, _)| id).collect();
            let children = ids.iter().map(|&id| Rc::new(Tagged(id, cells::of(union.child(id)))) as ColumnRef).collect();
            indirect(children, move |row| {
                Some((ids.iter().position(|&id| id == union.type_id(row))?, union.value_offset(row)))
            })
        }
        DataType::List(_) => offset_lists::<i32>(array),
        DataType::LargeList(_) => offset_lists::<i64>(array),
        DataType::ListView(_) => view_lists::<i32>(array),
        DataType::LargeListView(_) => view_lists::<i64>(array),
        DataType::FixedSizeList(_, size) => {
            let size = *size as usize;
            lists(array, array.as_fixed_size_list().values(), move |row| row * size..(row + 1) * size)
        }
        DataType::Map(..) => {
            let (map, offsets) = (array.as_map(), array.as_map().offsets().clone());
            let range = move |row: usize| offsets[row] as usize..offsets[row + 1] as usize;
            let entries: ArrayRef = std::sync::Arc::new(map.entries().clone());
            let entries = Lists::new(array, &entries, true, range);
            let Some(values) = map_values(array.data_type()) else { return Rc::new(entries) };
            let keys = Child::new(cells::of(map.keys()), map.keys());
            Rc::new(TextMaps { entries, keys, values: Child::of_field(values, map.values()) })
        }
        _ => {
            let structs = array.as_struct();
            let members = structs
                .fields()
                .iter()
                .zip(structs.columns())
                .map(|(field, child)| (field.name().clone(), Child::of_field(field, child)));
            Rc::new(Structs { nulls: nulls_of(array), members: members.collect() })
        }
    }
}

/// A part of a nested value, spelled as JSON.
struct Child {
    cells: ColumnRef,
    is_quoted: bool,
}

impl Child {
    fn new(cells: ColumnRef, array: &ArrayRef) -> Self {
        use ColumnType::*;
        let kind = column_type(plain_type(array.data_type()));
        Self { cells, is_quoted: !matches!(kind, Integer | Decimal | Float | Boolean | Nested) }
    }

    fn of_field(field: &Field, array: &ArrayRef) -> Self {
        Self::new(cells::of_field(field, array), array)
    }

    /// The texts of `rows`, end to end, and where each starts and the last ends.
    fn spell(&self, rows: &[u32]) -> Spelled {
        let (mut out, mut bounds) = (String::new(), vec![0]);
        with_texts(&*self.cells, rows, |texts| {
            for text in texts {
                match text {
                    Some(text) if self.is_quoted => json_string(text, &mut out),
                    text => out.push_str(text.unwrap_or("null")),
                }
                bounds.push(out.len());
            }
        });
        Spelled(out, bounds)
    }
}

struct Spelled(String, Vec<usize>);

impl Spelled {
    fn get(&self, place: usize) -> &str {
        &self.0[self.1[place]..self.1[place + 1]]
    }
}

/// Has `write` add each of the `parts`, with commas between them and `brackets` around them.
fn enclose(brackets: [char; 2], parts: Range<usize>, out: &mut String, write: impl Fn(usize, &mut String)) {
    out.push(brackets[0]);
    for part in parts.clone() {
        out.extend((part > parts.start).then_some(','));
        write(part, out);
    }
    out.push(brackets[1]);
}

/// The text of one cell, in a column that spells blocks.
fn text_of(column: &dyn Column, row: usize) -> Option<Cow<'static, str>> {
    let mut text = String::new();
    column.spell(&[row as u32], &mut text)?.pop()?.map(|_| text.into())
}

/// Each of `rows` as what `value` makes of its place among them, or as null.
fn values_of(rows: &[u32], nulls: &Option<NullBuffer>, value: impl Fn(usize) -> Value<'static>) -> Vec<Value<'static>> {
    let or_null = |(place, &row): (usize, &u32)| if is_valid(nulls, row as usize) { value(place) } else { Value::Null };
    rows.iter().enumerate().map(or_null).collect()
}

struct Structs {
    nulls: Option<NullBuffer>,
    members: Vec<(String, Child)>,
}

impl Column for Structs {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        text_of(self, row)
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        let members = Vec::from_iter(self.members.iter().map(|(_, child)| child.spell(rows)));
        Some(spell::each(rows, &self.nulls, out, &mut |place, out| {
            enclose(['{', '}'], 0..members.len(), out, |member, out| {
                json_string(&self.members[member].0, out);
                out.push(':');
                out.push_str(members[member].get(place));
            });
        }))
    }

    fn value(&self, row: usize) -> Value<'_> {
        let members = self.members.iter().map(|(_, child)| child.cells.value(row));
        if is_valid(&self.nulls, row) { tuple(members) } else { Value::Null }
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let members = Vec::from_iter(self.members.iter().map(|(_, child)| Block::read(&*child.cells, rows)));
        values_of(rows, &self.nulls, |place| tuple(members.iter().map(|cells| cells.get(place))))
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        let cells = self.members.iter().find(|(own, _)| own == name)?.1.cells.clone();
        // Under a null struct, a child may hold anything.
        let Some(nulls) = self.nulls.clone() else { return Some(cells) };
        Some(indirect(vec![cells], move |row| nulls.is_valid(row).then_some((0, row))))
    }
}

/// Maps with text keys, which are spelled as objects.
struct TextMaps {
    entries: Lists,
    keys: Child,
    values: Child,
}

impl Column for TextMaps {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        text_of(self, row)
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        let (entries, lists) = self.entries.flatten(rows);
        let (keys, values) = (self.keys.spell(&entries), self.values.spell(&entries));
        Some(spell::each(rows, &self.entries.nulls, out, &mut |place, out| {
            enclose(['{', '}'], lists[place].clone(), out, |entry, out| {
                out.extend([keys.get(entry), ":", values.get(entry)]);
            });
        }))
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.entries.value(row)
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        self.entries.values(rows)
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        let (nulls, range) = (self.entries.nulls.clone(), self.entries.range.clone());
        let (keys, name) = (self.keys.cells.clone(), name.to_owned());
        Some(indirect(vec![self.values.cells.clone()], move |row| {
            let entry = range(row).find(|&entry| keys.text(entry).is_some_and(|key| key == name))?;
            is_valid(&nulls, row).then_some((0, entry))
        }))
    }
}

struct Lists {
    nulls: Option<NullBuffer>,
    items: Child,
    /// Maps are equal whatever the order of their entries.
    is_unordered: bool,
    range: Rc<dyn Fn(usize) -> Range<usize>>,
}

fn lists(array: &ArrayRef, items: &ArrayRef, range: impl Fn(usize) -> Range<usize> + 'static) -> ColumnRef {
    Rc::new(Lists::new(array, items, false, range))
}

fn offset_lists<O: OffsetSizeTrait>(array: &ArrayRef) -> ColumnRef {
    let (list, offsets) = (array.as_list::<O>(), array.as_list::<O>().offsets().clone());
    lists(array, list.values(), move |row| offsets[row].as_usize()..offsets[row + 1].as_usize())
}

fn view_lists<O: OffsetSizeTrait>(array: &ArrayRef) -> ColumnRef {
    let list = array.as_list_view::<O>();
    let (offsets, sizes) = (list.offsets().clone(), list.sizes().clone());
    lists(array, list.values(), move |row| offsets[row].as_usize()..(offsets[row] + sizes[row]).as_usize())
}

impl Lists {
    fn new(
        array: &ArrayRef,
        items: &ArrayRef,
        is_unordered: bool,
        range: impl Fn(usize) -> Range<usize> + 'static,
    ) -> Self {
        Self { nulls: nulls_of(array), items: Child::new(cells::of(items), items), is_unordered, range: Rc::new(range) }
    }

    /// The items of `rows`, end to end, and each row's places among them.
    fn flatten(&self, rows: &[u32]) -> (Vec<u32>, Vec<Range<usize>>) {
        let mut items = Vec::with_capacity(rows.len());
        let lists = Vec::from_iter(rows.iter().map(|&row| {
            let start = items.len();
            if is_valid(&self.nulls, row as usize) {
                items.extend((self.range)(row as usize).map(|item| item as u32));
            }
            start..items.len()
        }));
        (items, lists)
    }

    fn value_of<'a>(&self, items: impl Iterator<Item = Value<'a>>) -> Value<'static> {
        if !self.is_unordered {
            return tuple(items);
        }
        let mut items = Vec::from_iter(items);
        items.sort();
        tuple(items)
    }
}

impl Column for Lists {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        text_of(self, row)
    }

    fn spell(&self, rows: &[u32], out: &mut String) -> Option<Spans> {
        let (items, lists) = self.flatten(rows);
        let items = self.items.spell(&items);
        Some(spell::each(rows, &self.nulls, out, &mut |place, out| {
            enclose(['[', ']'], lists[place].clone(), out, |item, out| out.push_str(items.get(item)));
        }))
    }

    fn value(&self, row: usize) -> Value<'_> {
        let items = (self.range)(row).map(|item| self.items.cells.value(item));
        if is_valid(&self.nulls, row) { self.value_of(items) } else { Value::Null }
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let (items, lists) = self.flatten(rows);
        let items = Block::read(&*self.items.cells, &items);
        values_of(rows, &self.nulls, |place| self.value_of(lists[place].clone().map(|item| items.get(item))))
    }
}
