//! A member of a run of objects as a column.

use std::borrow::Cow;
use std::rc::Rc;

use super::canonical::canonical;
use super::located::{Located, Span};
use super::names::Names;
use crate::table::block::BorrowedTexts;
use crate::table::column::{Column, ColumnRef, ColumnType, Nulls, Value};
use crate::values::json::cell::{between_quotes, is_nested, unquoted, written_as};
use crate::values::json::tree::Tree;

/// An object for each row.
pub trait Objects: 'static {
    const BLOCK_ROWS: usize;

    fn located(&self, block: usize) -> &Located;

    /// The text in which a row's members lie.
    fn text(&self, row: usize) -> &str;

    /// Once every row has been read.
    fn all_names(&self) -> Option<&Names> {
        None
    }
}

pub struct JsonColumn<O> {
    pub objects: Rc<O>,
    pub name: u32,
}

impl<O: Objects> JsonColumn<O> {
    #[inline(always)]
    fn span(&self, row: usize, hint: &mut usize) -> Option<Span> {
        self.objects.located(row / O::BLOCK_ROWS).find(row % O::BLOCK_ROWS, self.name, hint)
    }

    /// The spans come first and the text later, so that the cache misses of each overlap.
    #[inline(never)]
    fn spans(&self, rows: &[u32]) -> Vec<Option<Span>> {
        let mut hint = 0;
        rows.iter().map(|&row| self.span(row as usize, &mut hint)).collect()
    }

    #[inline(always)]
    fn at(&self, row: usize, span: Span) -> &str {
        &self.objects.text(row)[span.start as usize..span.end as usize]
    }

    #[inline(never)]
    fn written(&self, row: usize) -> Option<(&str, Span)> {
        self.span(row, &mut (self.name as usize - 1)).map(|span| (self.at(row, span), span))
    }
}

#[inline(always)]
fn is_null(raw: &str) -> bool {
    raw.starts_with('n')
}

#[inline(always)]
fn text_of(raw: &str, span: Span) -> Option<Cow<'_, str>> {
    (!is_null(raw)).then(|| if span.has_escapes { unquoted(raw) } else { between_quotes(raw).into() })
}

#[inline(always)]
fn value_of<'a>(raw: &'a str, span: Span, tree: &mut Tree<'a>) -> Value<'a> {
    if is_nested(raw) { Value::Bytes(canonical(raw, tree).into()) } else { Value::of_text(text_of(raw, span)) }
}

impl<O: Objects> Column for JsonColumn<O> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.written(row).and_then(|(raw, span)| text_of(raw, span))
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.written(row).map_or(Value::Null, |(raw, span)| value_of(raw, span, &mut Tree::default()))
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.written(row).filter(|(raw, _)| !is_null(raw)).map_or(ColumnType::Text, |(raw, _)| written_as(raw))
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        self.written(row).map(|(raw, _)| (raw.as_ptr().addr(), raw))
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        let names = self.objects.all_names().filter(|names| !names.get(self.name).is_opaque)?;
        Some(match names.find(self.name, name) {
            Some(name) => Rc::new(Self { objects: self.objects.clone(), name }),
            None => Rc::new(Nulls),
        })
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let tree = &mut Tree::default();
        let mut value = |row: u32, span| value_of(self.at(row as usize, span), span, tree);
        rows.iter().zip(self.spans(rows)).map(|(&row, span)| span.map_or(Value::Null, |it| value(row, it))).collect()
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = vec![None; rows.len()];
        for ((text, &row), span) in texts.iter_mut().zip(rows).zip(self.spans(rows)) {
            let Some(span) = span else { continue };
            let raw = self.at(row as usize, span);
            if span.has_escapes || is_nested(raw) {
                return None;
            }
            *text = (!is_null(raw)).then(|| between_quotes(raw));
        }
        Some(texts)
    }
}
