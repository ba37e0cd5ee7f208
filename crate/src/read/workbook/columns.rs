//! A table's columns from its cells. A column of one kind has that type, and any other is text.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Date32Array, Float64Array, Int64Array, TimestampMicrosecondArray};

use super::cell::{Content, LONG};
use super::lines::Place;
use super::sheet::{Cell, Merge, Sheet};
use crate::read::{arrow, unique_names};
use crate::table::Field;
use crate::table::block::BorrowedTexts;
use crate::table::column::{Column, ColumnType};
use crate::values::interval::DAY;
use crate::work::{Slices, pause};

const STAGE: &str = "Reading columns";

type Contents = Vec<Option<Content>>;

pub async fn build(sheet: Sheet, place: &Place) -> Vec<Field> {
    let Sheet { cells, texts, merges, .. } = sheet;
    let mut columns = vec![(String::new(), vec![None; place.rows.len()]); place.columns.len()];
    let mut next = 0;
    let put = |at: usize| {
        let Cell { row, column, content } = cells[at];
        let Ok(column) = place.columns.binary_search(&column) else { return };
        next += place.rows[next..].iter().take_while(|&&own| own < row).count();
        if place.header == Some(row) {
            columns[column].0 = content.spelled(&texts);
        } else if place.rows.get(next) == Some(&row) && content != Content::Uncalculated {
            columns[column].1[next] = Some(content);
        }
    };
    Slices::new(STAGE, cells.len()).for_each(put).await;
    drop(cells);
    for merge in merges {
        if let Ok(column) = place.columns.binary_search(&merge.column) {
            fill_down(&mut columns[column].1, &merge, &place.rows);
        }
    }
    // Such a column was only a footer's.
    columns.retain(|(name, contents)| !name.is_empty() || contents.iter().any(Option::is_some));

    let (names, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let (texts, width, mut fields) = (Rc::new(texts), names.len(), Vec::new());
    for (name, contents) in unique_names(names).into_iter().zip(columns) {
        pause(STAGE, fields.len(), width).await;
        fields.push(match typed(&contents) {
            Some(array) => arrow::field_of(name, array),
            None => Field::text(name, Rc::new(Spelled { contents, texts: texts.clone() })),
        });
    }
    fields
}

/// A merged cell stands in each row that it covers, though the file has it only in the first.
fn fill_down(contents: &mut Contents, merge: &Merge, rows: &[u32]) {
    let Ok(first) = rows.binary_search(merge.rows.start()) else { return };
    let (content, end) = (contents[first], rows.partition_point(|row| row <= merge.rows.end()));
    contents[first..end].iter_mut().for_each(|own| *own = own.or(content));
}

fn typed(contents: &Contents) -> Option<ArrayRef> {
    fn all<T>(contents: &Contents, value: impl Fn(Content) -> Option<T>) -> Option<Vec<Option<T>>> {
        contents.iter().map(|content| content.map_or(Some(None), |content| value(content).map(Some))).collect()
    }
    let has = |kind| contents.iter().flatten().any(|content| content.kind() == kind);
    let instant = |content| if let Content::Instant(micros) = content { Some(micros) } else { None };
    let flag = |content| if let Content::Boolean(flag) = content { Some(flag) } else { None };
    let double = |content| match content {
        Content::Integer(number) => Some(number as f64).filter(|number| number.abs() < LONG),
        Content::Float(number) => Some(number),
        _ => None,
    };
    let integer = |content| match content {
        Content::Integer(number) => Some(number),
        Content::Float(_) => content.spelled("").parse().ok(),
        _ => None,
    };
    Some(match contents.iter().flatten().next()? {
        Content::Boolean(_) => Arc::new(BooleanArray::from(all(contents, flag)?)),
        Content::Instant(_) if has(ColumnType::Timestamp) => {
            Arc::new(TimestampMicrosecondArray::from(all(contents, instant)?))
        }
        Content::Instant(_) => Arc::new(Date32Array::from(all(contents, |it| Some((instant(it)? / DAY) as i32))?)),
        _ if has(ColumnType::Float) => Arc::new(Float64Array::from(all(contents, double)?)),
        _ => Arc::new(Int64Array::from(all(contents, integer)?)),
    })
}

/// Cells that compare by their spelling, as they would in a CSV file, and still know their kinds.
struct Spelled {
    contents: Contents,
    texts: Rc<String>,
}

impl Column for Spelled {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        Some(match self.contents[row]? {
            Content::Text(span) => span.of(&self.texts).into(),
            other => other.spelled(&self.texts).into(),
        })
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.contents[row].map_or(ColumnType::Text, Content::kind)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let borrow = |&row: &u32| match self.contents[row as usize] {
            None => Some(None),
            Some(Content::Text(span)) => Some(Some(span.of(&self.texts))),
            Some(_) => None,
        };
        rows.iter().map(borrow).collect()
    }
}
