//! Which input row each output row is.
//!
//! A row's print is a 64-bit hash of what its cells mean. It is made a column at a time in file order, so no column
//! has to be held. Equal rows always have equal prints, and a wrong row passes for one of a million input rows with
//! odds of 1 in 10^13.

use std::collections::BTreeSet;
use std::rc::Rc;

use hashbrown::HashMap;

use super::columns::Pair;
use super::spelling::{Side, mixed, text_hash};
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, Fate};
use crate::table::column::ColumnRef;
use crate::table::index::{KeyBlock, KeyIndex};
use crate::table::keys::{KeyIds, KeyMatch};
use crate::table::{NO_ROW, some_row};
use crate::values::Values;
use crate::work::{Slices, rows_where};

const STAGE: &str = "Comparing rows";

/// By row of each table: the first input row that is like it, or `NO_ROW`.
pub struct Classes {
    pub input: Vec<u32>,
    pub output: Vec<u32>,
}

pub struct Likeness {
    pub rows: Classes,
    /// The same for the input with its gaps filled, if the job fills them.
    filled: Option<Classes>,
    /// By output row: an input row with its key, or `NO_ROW`.
    pub key_rows: Vec<u32>,
    /// Whether some keys of the input are spelled alike in the output, as `007` and `7` are in a column of numbers.
    pub has_twin_keys: bool,
}

/// By side and row.
#[derive(Clone)]
struct Prints([Rc<Vec<i64>>; 2]);

impl Pair {
    pub fn hashes(&self, run: &Run, side: Side, rows: &[u32]) -> Vec<u64> {
        self.spelling.hashes(side, rows, if self.is_key { run.job.key_spec.matching } else { KeyMatch::default() })
    }
}

impl Likeness {
    pub async fn of(run: &Run, keys: &KeyIds, pairs: &[&Pair], output_rows: usize) -> Self {
        let (key_pairs, others): (Vec<&Pair>, Vec<&Pair>) = pairs.iter().partition(|pair| pair.is_key);
        let mut prints = Prints([keys.ids.len(), output_rows].map(|rows| Rc::new(vec![0; rows])));
        prints.add_columns(run, &key_pairs).await;
        let (mut key_rows, mut has_twin_keys) = (vec![NO_ROW; output_rows], false);
        if !key_pairs.is_empty() {
            let by_key = prints.classes().await;
            has_twin_keys = prints.part_twins(run, keys, &key_pairs, &by_key).await;
            key_rows = if has_twin_keys { prints.classes().await } else { by_key }.output;
        }
        let mut filled = None;
        if run.fills.is_some() {
            let mut prints = prints.clone();
            for pair in &others {
                prints.add_filled(run, pair, &key_rows).await;
            }
            filled = Some(prints.classes().await);
        }
        prints.add_columns(run, &others).await;
        Self { rows: prints.classes().await, filled, key_rows, has_twin_keys }
    }

    /// With each input row as the job would write it.
    pub fn as_written(&self) -> &Classes {
        self.filled.as_ref().unwrap_or(&self.rows)
    }
}

impl Prints {
    async fn add(&mut self, side: Side, hashes: &dyn Fn(&[u32]) -> Vec<u64>) {
        let prints = Rc::make_mut(&mut self.0[side as usize]);
        let slices = Slices::new(STAGE, prints.len()).costing(2);
        let add = |rows: &[u32]| {
            for (print, hash) in prints[rows[0] as usize..].iter_mut().zip(hashes(rows)) {
                *print = mixed(*print as u64, hash) as i64;
            }
        };
        slices.for_each_block(add).await;
    }

    async fn add_columns(&mut self, run: &Run, pairs: &[&Pair]) {
        for pair in pairs {
            for side in [Side::Input, Side::Output] {
                self.add(side, &|rows| pair.hashes(run, side, rows)).await;
            }
        }
    }

    /// Where rows that tie offer different values for a gap, each counts as the one that we chose.
    async fn add_filled(&mut self, run: &Run, pair: &Pair, key_rows: &[u32]) {
        let (Run { job, verdicts, .. }, fills) =
            (run, run.fills.as_ref().zip(run.job.table.column_named(&pair.input.name)));
        let donor = |row: u32| fills.map_or(row, |(fills, column)| fills.donor(column, row as usize) as u32);
        let filled = |rows: &[u32]| pair.hashes(run, Side::Input, &Vec::from_iter(rows.iter().map(|&row| donor(row))));
        self.add(Side::Input, &filled).await;

        let winner = |row: usize| match verdicts.fates[row] {
            Fate::Tied | Fate::Superseded => verdicts.related[row],
            _ => row as u32,
        };
        let is_as_good = |row: usize| {
            verdicts.has(winner(row) as usize, ARBITRARY)
                && job.ranking.compare(row, donor(winner(row)) as usize).is_eq()
                && !pair.input.cells.value(row).is_null()
        };
        let (mut chosen, mut slices) = (HashMap::new(), Slices::new(STAGE, job.table.rows));
        while let Some(slice) = slices.next().await {
            let rivals = rows_where(slice, is_as_good);
            let winners = Vec::from_iter(rivals.iter().map(|&row| winner(row as usize)));
            chosen.extend(winners.iter().copied().zip(pair.hashes(run, Side::Input, &rivals)).zip(filled(&winners)));
        }
        let as_chosen = |(&row, hash): (&u32, u64)| {
            let winner = some_row(key_rows[row as usize]).map(|row| winner(row as usize));
            winner.and_then(|winner| chosen.get(&(winner, hash)).copied()).unwrap_or(hash)
        };
        self.add(Side::Output, &|rows| rows.iter().zip(pair.hashes(run, Side::Output, rows)).map(as_chosen).collect())
            .await;
    }

    /// Keys of the input that mean the same are told apart by their spelling. Answers whether there are any.
    async fn part_twins(&mut self, run: &Run, keys: &KeyIds, pairs: &[&Pair], by_key: &Classes) -> bool {
        let spelled = |pair: &&Pair| [&pair.input, &pair.output].map(|it| run.job.key_spec.matching.apply(&it.cells));
        let (cells, mut twins) = (Vec::from_iter(pairs.iter().map(spelled)), BTreeSet::new());
        let visit = |row: usize| {
            let first = by_key.input[row];
            if keys.ids[row] != keys.ids[first as usize] {
                let differs = |&place: &usize| cells[place][0].text(row) != cells[place][0].text(first as usize);
                twins.extend((0..cells.len()).filter(differs).map(|place| (first, place)));
            }
        };
        Slices::new(STAGE, keys.ids.len()).for_each(visit).await;
        if twins.is_empty() {
            return false;
        }
        for (side, classes) in [(Side::Input, &by_key.input), (Side::Output, &by_key.output)] {
            let spelling = |&row: &u32| {
                let class = classes[row as usize];
                let texts = twins
                    .range((class, 0)..(class, cells.len()))
                    .map(|&(_, place)| cells[place][side as usize].text(row as usize));
                texts.fold(0, |all, text| mixed(all, text.as_deref().map_or(0, text_hash)))
            };
            self.add(side, &|rows| rows.iter().map(spelling).collect()).await;
        }
        true
    }

    async fn classes(&self) -> Classes {
        let [input, output] =
            self.0.clone().map(|values| [Rc::new(Values::Integers { values, scale: 0 }) as ColumnRef]);
        let [input_rows, output_rows] = self.0.each_ref().map(|prints| prints.len());
        let mut index = KeyIndex::new(&input, input_rows);
        let mut classes = Classes { input: Vec::with_capacity(input_rows), output: Vec::with_capacity(output_rows) };
        let add = |rows: &[u32]| classes.input.extend(index.add(&KeyBlock::read(&input, rows), rows));
        Slices::new(STAGE, input_rows).for_each_block(add).await;
        let find = |rows: &[u32]| classes.output.extend(index.find(&KeyBlock::read(&output, rows)));
        Slices::new(STAGE, output_rows).for_each_block(find).await;
        classes
    }
}
