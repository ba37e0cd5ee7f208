//! Two outputs side by side: columns by name, cells by what they mean, and rows in any order but that of a final sort.

use hashbrown::HashMap;

use super::answer::Answer;
use crate::engine::frame::{Executor, origin};
use crate::error::Result;
use crate::expr::Type;
use crate::plan::frame::{Frame, Op, Order};
use crate::report::code::cells::Sorting;
use crate::report::code::steps::spine;
use crate::values::time;
use crate::work::sorted_by;

/// What only the expected output has, and what only the actual one has.
#[derive(Default)]
pub struct Difference {
    pub missing: Vec<usize>,
    pub extra: Vec<usize>,
}

impl Difference {
    pub fn size(&self) -> usize {
        self.missing.len() + self.extra.len()
    }
}

type Meanings = Vec<Option<String>>;

/// The rows of both outputs, with the expected one's columns.
pub struct Comparison {
    pub expected: Vec<Meanings>,
    pub actual: Vec<Meanings>,
    /// By expected column: the actual one.
    pub columns: Vec<usize>,
}

impl Comparison {
    /// The error has the columns that can't be paired.
    pub fn of(expected: &Answer, actual: &Answer) -> std::result::Result<Self, Difference> {
        let columns = paired(&expected.columns, &actual.columns)?;
        let types = Vec::from_iter(expected.types.iter().zip(&columns).map(|(own, &at)| [own, &actual.types[at]]));
        let meanings = |answer: &Answer, columns: &[usize]| {
            let cell = |row: &Meanings, at: usize| {
                let text = row[columns[at]].as_deref()?;
                Some(if is_collected(expected, at) { items_in_order(text) } else { meaning(text, types[at]) })
            };
            answer.rows.iter().map(|row| (0..columns.len()).map(|at| cell(row, at)).collect()).collect()
        };
        let own = Vec::from_iter(0..columns.len());
        Ok(Self { expected: meanings(expected, &own), actual: meanings(actual, &columns), columns })
    }

    pub fn difference(&self) -> Difference {
        Difference { missing: unmatched(&self.expected, &self.actual), extra: unmatched(&self.actual, &self.expected) }
    }

    /// For the same rows. Those between two `ends` may come in any order.
    pub fn is_in_order(&self, ends: &[usize]) -> bool {
        let mut stretches = [0].iter().chain(ends).zip(ends).map(|(&start, &end)| start..end);
        stretches.all(|rows| unmatched(&self.expected[rows.clone()], &self.actual[rows]).is_empty())
    }
}

/// None if their columns differ.
pub fn difference(expected: &Answer, actual: &Answer) -> Option<Difference> {
    Comparison::of(expected, actual).ok().map(|comparison| comparison.difference())
}

pub fn are_alike(one: &Answer, other: &Answer) -> bool {
    difference(one, other).is_some_and(|difference| difference.size() == 0)
}

fn paired(expected: &[String], actual: &[String]) -> std::result::Result<Vec<usize>, Difference> {
    let (mut extra, mut pairs) = (Vec::from_iter(0..actual.len()), vec![None; expected.len()]);
    // Nobody can be asked to guess the name that Spark makes up for an expression, so any that is left over will do.
    for by_name in [true, false] {
        for (name, pair) in expected.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
            let fits = |&at: &usize| if by_name { actual[at].eq_ignore_ascii_case(name) } else { name.contains('(') };
            *pair = extra.iter().position(fits).map(|place| extra.remove(place));
        }
    }
    let missing = Vec::from_iter((0..pairs.len()).filter(|&column| pairs[column].is_none()));
    if missing.len() + extra.len() > 0 {
        return Err(Difference { missing, extra });
    }
    Ok(pairs.into_iter().flatten().collect())
}

/// Whether it is an array straight from `collect_set` or the like, whose items Spark gives in any order.
fn is_collected(answer: &Answer, column: usize) -> bool {
    matches!(answer.types[column], Type::Array(_))
        && matches!(origin(answer.frame(), column).0.op, Op::Aggregate { .. })
}

fn items_in_order(array: &str) -> String {
    let items = Vec::from_iter(array.strip_circumfix('[', ']').unwrap_or(array).split(", "));
    sorted_by(&items, Ord::cmp).join(", ")
}

/// One spelling for cells that are equal, where their columns have these types.
fn meaning(text: &str, types: [&Type; 2]) -> String {
    let either = |is_such: fn(&Type) -> bool| types.into_iter().any(is_such);
    match text.parse::<f64>() {
        // The last digits of a sum depend on the order of its terms.
        Ok(number) if either(Type::is_floating) => format!("{:.11e}", number + 0.0),
        Ok(_) if either(Type::is_number) && text.contains('.') => {
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ if either(Type::is_time)
            && let Some(instant) = time::parse(text).and_then(time::Time::certain) =>
        {
            instant.to_string()
        }
        _ if types.contains(&&Type::Boolean) => text.to_lowercase(),
        _ => text.into(),
    }
}

/// The `rows` that are left when each of the `others` has taken one that equals it.
fn unmatched(rows: &[Meanings], others: &[Meanings]) -> Vec<usize> {
    let mut counts = HashMap::<&Meanings, isize>::new();
    others.iter().for_each(|row| *counts.entry(row).or_default() += 1);
    let is_left = |&row: &usize| {
        let count = counts.entry(&rows[row]).or_default();
        *count -= 1;
        *count < 0
    };
    (0..rows.len()).filter(is_left).collect()
}

/// The sort whose order Spark promises for a frame, and the frame that it reads.
pub fn final_sort(frame: &Frame) -> Option<(&Frame, &[Order])> {
    let keeps_order = |step: &&Frame| matches!(step.op, Op::Project { .. } | Op::Filter { .. } | Op::Limit { .. });
    match &spine(frame).find(|step| !keeps_order(step))?.op {
        Op::Sort { input, order } => Some((input, order)),
        _ => None,
    }
}

/// Where each stretch of a frame's rows ends that tie in its final sort. Without one, they all do.
pub async fn ends_of_ties(executor: &Executor, frame: &Frame) -> Result<Vec<usize>> {
    let (input, order) = final_sort(frame).unwrap_or((frame, &[]));
    let (sorting, rows) = (Sorting::read(executor, input, order).await?, executor.sequence(frame).await?);
    let differs = |end: usize| sorting.compare(rows[end - 1] as usize, rows[end] as usize).is_ne();
    Ok((1..=rows.len()).filter(|&end| end == rows.len() || differs(end)).collect())
}
