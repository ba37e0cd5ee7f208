//! A number for each row that orders as its cell does, so that a contest needn't read cells from all over the table.
//!
//! A number is its own *lead*. A text's is its first eight bytes after a start that the first texts share, so equal
//! leads leave the cells to decide.

use std::rc::Rc;

use super::ranking::{Ranking, Term};
use crate::table::block::Block;
use crate::table::bytes::{first_eight, same_bytes, shared_length};
use crate::table::column::Value;
use crate::values::{MISSING, Values};
use crate::work::Slices;

/// Codes that count up share more digits in one block than in the table.
const COUNTING_DIGITS: usize = 3;

impl Ranking {
    /// The same order of `rows` rows, at the cost of one pass over its first term.
    pub(super) async fn with_leads(&self, rows: usize) -> Self {
        let mut terms = self.terms.clone();
        let Some(first @ Term { values: Values::Cells(cells), .. }) = self.terms.first() else { return Self { terms } };
        let (mut leads, mut start, mut are_exact) = (Vec::with_capacity(rows), None, true);
        let add = |rows: &[u32]| match Block::read(&**cells, rows) {
            Block::Numbers(numbers) => leads.extend(numbers),
            block => {
                are_exact = false;
                add_leads(&block.into_values(), &mut start, &mut leads);
            }
        };
        Slices::new("Ranking rows", rows).for_each_block(add).await;
        if !are_exact {
            terms.insert(1, first.clone());
        }
        terms[0].values = Values::Integers { values: Rc::new(leads), scale: 0 };
        Self { terms }
    }
}

#[inline(never)]
fn add_leads(cells: &[Value], start: &mut Option<Vec<u8>>, leads: &mut Vec<i64>) {
    if start.is_none() {
        *start = shared_start(cells);
    }
    let start = start.as_deref().unwrap_or_default();
    leads.extend(cells.iter().map(|cell| match cell {
        Value::Null => MISSING,
        Value::Int(number) => (MISSING + 1).max(*number),
        Value::Bytes(text) => text_lead(text, start),
    }));
}

fn shared_start(cells: &[Value]) -> Option<Vec<u8>> {
    let mut texts = cells.iter().filter_map(|cell| if let Value::Bytes(text) = cell { Some(text) } else { None });
    let first = texts.next()?;
    let shared = texts.fold(first.len(), |most, text| shared_length(&first[..most], text));
    Some(first[..shared.saturating_sub(COUNTING_DIGITS)].to_vec())
}

#[inline(always)]
fn text_lead(text: &[u8], start: &[u8]) -> i64 {
    let rest = match text.split_at_checked(start.len()) {
        Some((own, rest)) if same_bytes(own, start) => rest,
        _ => return if text < start { -1 } else { i64::MAX },
    };
    (first_eight(rest) >> 1) as i64
}

#[cfg(test)]
mod tests {
    use proptest::option::weighted;
    use proptest::prelude::*;

    use super::super::ranking::Criterion;
    use super::*;
    use crate::work::{BLOCK, finish};

    fn cells() -> impl Strategy<Value = Vec<Value<'static>>> {
        let text = weighted(0.9, "(abc|abcdefg|abcdefghijklmnop)?[\0-\x02aéz]{0,3}");
        let number = weighted(0.9, prop_oneof![-2..2i64, i64::MIN..i64::MIN + 3, any::<i64>()]);
        prop_oneof![
            prop::collection::vec(text.prop_map(|text| Value::of_text(text.map(Into::into))), 1..20),
            prop::collection::vec(number.prop_map(|number| number.map_or(Value::Null, Value::Int)), 1..20),
        ]
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn leads_change_no_order(cells in cells(), descending: bool, nulls_first: bool) {
            // A block of the first cell comes first, and so decides the shared start.
            let cells = [vec![cells[0].clone(); BLOCK], cells].concat();
            let (rows, values) = (BLOCK..cells.len(), Values::Cells(Rc::new(cells)));
            let term = Term { criterion: Criterion::Completeness(Vec::new()), values, descending, nulls_first };
            let plain = Ranking { terms: vec![term] };
            let led = finish(plain.with_leads(rows.end));
            for (a, b) in rows.clone().flat_map(|a| rows.clone().map(move |b| (a, b))) {
                prop_assert_eq!(led.compare(a, b), plain.compare(a, b));
            }
        }
    }
}
