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
use crate::work::prefetch;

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
    fn packed(&self, row: usize, hint: &mut usize) -> Option<(&Located, u32)> {
        let located = self.objects.located(row / O::BLOCK_ROWS);
        Some((located, located.packed(row % O::BLOCK_ROWS, self.name, hint)?))
    }

    #[inline(never)]
    fn written(&self, row: usize) -> Option<Written<'_>> {
        let (located, packed) = self.packed(row, &mut (self.name as usize))?;
        Some(Written::at(self.objects.text(row), located.unpack(packed)))
    }

    /// Each step takes all the rows, so that its cache misses overlap.
    #[inline(never)]
    fn each_written<'a>(&'a self, rows: &[u32], mut visit: impl FnMut(usize, Written<'a>) -> Option<()>) -> Option<()> {
        let is_run =
            rows.first().zip(rows.last()).is_none_or(|(first, last)| last.wrapping_sub(*first) < 2 * rows.len() as u32);
        let mut hint = self.name as usize;
        if !is_run {
            let entries = rows.iter().map(|&row| self.objects.located(row as usize / O::BLOCK_ROWS).entries.get(hint));
            prefetch(entries.map(|entry| entry.map_or(0, |entry| entry.name)));
            prefetch(rows.iter().map(|&row| self.packed(row as usize, &mut hint).map_or(0, |(_, packed)| packed)));
        }
        let mut spans = vec![None; rows.len()];
        for (span, &row) in spans.iter_mut().zip(rows) {
            let found = self.packed(row as usize, &mut hint);
            *span = found.map(|(located, packed)| (self.objects.text(row as usize), located.unpack(packed)));
        }
        let ends =
            |(text, span): &(&str, Span)| text.as_bytes()[span.start as usize] ^ text.as_bytes()[span.end as usize - 1];
        prefetch(spans.iter().flatten().map(ends));
        let mut spans = spans.into_iter().enumerate();
        spans.try_for_each(|(place, span)| span.map_or(Some(()), |(text, span)| visit(place, Written::at(text, span))))
    }
}

/// A value as its JSON spells it.
#[derive(Clone, Copy)]
struct Written<'a> {
    raw: &'a str,
    has_escapes: bool,
}

impl<'a> Written<'a> {
    #[inline(always)]
    fn at(text: &'a str, span: Span) -> Self {
        Self { raw: &text[span.start as usize..span.end as usize], has_escapes: span.has_escapes }
    }

    #[inline(always)]
    fn unless_null(self) -> Option<&'a str> {
        Some(self.raw).filter(|raw| !matches!(raw.as_bytes(), [b'n', ..]))
    }

    #[inline(always)]
    fn text(self) -> Option<Cow<'a, str>> {
        self.unless_null().map(|raw| if self.has_escapes { unquoted(raw) } else { between_quotes(raw).into() })
    }

    #[inline(always)]
    fn value(self, tree: &mut Tree<'a>) -> Value<'a> {
        if is_nested(self.raw) { Value::Bytes(canonical(self.raw, tree).into()) } else { Value::of_text(self.text()) }
    }
}

impl<O: Objects> Column for JsonColumn<O> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.written(row)?.text()
    }

    fn value(&self, row: usize) -> Value<'_> {
        self.written(row).map_or(Value::Null, |written| written.value(&mut Tree::default()))
    }

    fn written_as(&self, row: usize) -> ColumnType {
        self.written(row).and_then(Written::unless_null).map_or(ColumnType::Text, written_as)
    }

    #[cfg(feature = "full")]
    fn json(&self, row: usize) -> Option<(usize, &str)> {
        self.written(row).map(|Written { raw, .. }| (raw.as_ptr().addr(), raw))
    }

    fn member(&self, name: &str) -> Option<ColumnRef> {
        let names = self.objects.all_names().filter(|names| !names.get(self.name).is_opaque)?;
        Some(match names.find(self.name, name) {
            Some(name) => Rc::new(Self { objects: self.objects.clone(), name }),
            None => Rc::new(Nulls),
        })
    }

    fn values(&self, rows: &[u32]) -> Vec<Value<'_>> {
        let (mut values, tree) = (vec![Value::Null; rows.len()], &mut Tree::default());
        self.each_written(rows, |place, written| values.get_mut(place).map(|value| *value = written.value(tree)));
        values
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = vec![None; rows.len()];
        self.each_written(rows, |place, written| {
            texts[place] = written.unless_null().map(between_quotes);
            (!written.has_escapes && !is_nested(written.raw)).then_some(())
        })?;
        Some(texts)
    }
}

/// A column whose objects compare as they are written.
pub struct AsWritten<O>(pub JsonColumn<O>);

impl<O: Objects> Column for AsWritten<O> {
    fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        self.0.text(row)
    }

    fn borrow_texts(&self, rows: &[u32]) -> Option<BorrowedTexts<'_>> {
        let mut texts = vec![None; rows.len()];
        self.0.each_written(rows, |place, written| texts.get_mut(place).map(|text| *text = Some(written.raw)))?;
        Some(texts)
    }
}
