//! Makes tables row by row. A new row takes some cells from an earlier one, so that the two compete, and draws the rest.
//! It stays only if the promises allow it beside every other.

use super::VariantKind;
use super::values::new_values;
use crate::random::Random;
use crate::report::exercise::problem::Problem;
use crate::report::exercise::promises::Agreement;
use crate::report::exercise::sample::{Cell, Columns, Row, Spot, cells, columns_where, has, is_within};
use crate::work::sorted_by;

pub const ROWS: usize = 10;
const TRIES: usize = 8;

/// An earlier row, and the columns to take from it.
pub type Likeness = Option<(usize, Columns)>;

pub struct Maker<'a> {
    pub problem: &'a Problem<'a>,
    pub kind: VariantKind,
    pub random: Random,
    pub made: Vec<Vec<Row>>,
    /// By table and column: values that the sample lacks.
    new_values: Vec<Vec<Vec<Cell>>>,
    /// Whether some row has what the kind is named for.
    pub is_of_its_kind: bool,
}

impl<'a> Maker<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let tables = problem.samples.iter().zip(&problem.roles.tables);
        let new_values = tables.map(|(sample, roles)| new_values(sample, roles)).collect();
        Self {
            problem,
            kind: VariantKind::Given,
            random: Random(0),
            made: Vec::new(),
            new_values,
            is_of_its_kind: false,
        }
    }

    pub fn begin(&mut self, kind: VariantKind, random: Random) {
        (self.kind, self.random, self.is_of_its_kind) = (kind, random, kind == VariantKind::Recombined);
        self.made = vec![Vec::new(); self.problem.samples.len()];
    }

    pub fn tables(&mut self, turn: usize) -> Option<Vec<Vec<Row>>> {
        let (problem, all) = (self.problem, Vec::from_iter(0..self.made.len()));
        let references = |table: &usize| problem.references.count_from(*table);
        for table in sorted_by(&all, |a, b| references(a).cmp(&references(b))) {
            match problem.feed.as_ref().filter(|feed| feed.table == table) {
                Some(feed) => self.add_arrivals(feed, turn),
                None if problem.samples[table].rows.is_empty() => {}
                None => (0..ROWS).for_each(|_| _ = self.add_row(table, &|maker| maker.likeness(table), &[])),
            }
        }
        self.is_of_its_kind.then(|| std::mem::take(&mut self.made))
    }

    /// False if the promises allow none of the rows that were tried. The `fixed` cells are by column.
    pub fn add_row(&mut self, table: usize, like: &dyn Fn(&mut Self) -> Likeness, fixed: &[(usize, Cell)]) -> bool {
        let (sample, rules) = (&self.problem.samples[table], &self.problem.rules[table]);
        let feed = self.problem.feed.as_ref().filter(|feed| feed.table == table);
        (0..TRIES).any(|_| {
            let likeness = like(self);
            let mut row = Row::from_iter((0..sample.columns.len()).map(|column| self.draw(Spot { table, column })));
            let rows = &mut self.made[table];
            likeness.inspect(|&(earlier, columns)| take(&mut row, &rows[earlier], columns));
            fixed.iter().for_each(|(column, cell)| row[*column] = row[*column].as_ref().map(|_| cell.clone()));
            for earlier in rows.iter() {
                let dependents = rules.dependents(Agreement::of(&row, earlier).known);
                take(&mut row, earlier, dependents);
            }
            let is_allowed = rows.iter().all(|earlier| rules.allow(earlier, &row));
            rows.push(row);
            if !(is_allowed && feed.is_none_or(|feed| feed.allows(rows))) {
                rows.pop();
                return false;
            }
            self.is_of_its_kind |= self.shows_its_kind(table, likeness);
            true
        })
    }

    fn shows_its_kind(&self, table: usize, likeness: Likeness) -> bool {
        let row = self.made[table].last().expect("a row was just added");
        match self.kind {
            VariantKind::Nulls => row.contains(&None),
            VariantKind::NewValues => row
                .iter()
                .zip(&self.new_values[table])
                .any(|(cell, new)| cell.as_ref().is_some_and(|it| new.contains(it))),
            VariantKind::Ties => likeness.is_some_and(|(earlier, tied)| {
                self.problem.feed.is_none() && is_within(tied, Agreement::of(row, &self.made[table][earlier]).equal)
            }),
            VariantKind::Copies => likeness.is_some(),
            _ => false,
        }
    }

    pub fn likeness(&mut self, table: usize) -> Likeness {
        let (problem, random) = (self.problem, &mut self.random);
        let (rows, width) = (self.made[table].len(), problem.samples[table].columns.len());
        if rows == 0 || random.one_in(4) {
            return None;
        }
        let contest = random.pick(&problem.roles.tables[table].contests);
        let (key, order) = contest.map_or((0, &[][..]), |contest| (contest.key, &contest.order));
        let (some, all_but_one) = (columns_where(width, |_| random.one_in(2)), !(1 << random.within(0..width)));
        let seen = random.pick(&problem.rules[table].seen).map_or(0, |pair| pair.equal);
        let columns = match self.kind {
            VariantKind::Ties => {
                let tied = order.get(..=random.within(0..order.len()))?;
                tied.iter().fold(key, |columns, term| columns | term)
            }
            VariantKind::Copies => *random.pick(&[Columns::MAX, all_but_one, all_but_one, seen | key])?,
            _ => *random.pick(&[key, key, key, key | some, key & all_but_one, some, seen])?,
        };
        Some((random.within(0..rows), columns))
    }

    fn draw(&mut self, spot: Spot) -> Option<Cell> {
        let (problem, Spot { table, column }) = (self.problem, spot);
        if self.kind == VariantKind::Nulls && has(problem.rules[table].nullable, column) && self.random.one_in(3) {
            return None;
        }
        let linked = problem.roles.links.iter().find(|[own, _]| *own == spot).map(|[_, other]| *other);
        if let Some(other) = problem.references.target(spot).or(linked.filter(|_| self.random.one_in(2)))
            && let Some(&cell) = self.random.pick(&Vec::from_iter(cells(&self.made[other.table], other.column)))
        {
            return Some(cell.clone());
        }
        // Values that are not yet taken come first, since unique columns allow no others.
        let drawn = [(); 3].map(|()| self.any_value(spot));
        let is_free = |cell: &&Option<Cell>| cell.is_none() || self.made[table].iter().all(|row| row[column] != **cell);
        drawn.iter().find(is_free).unwrap_or(&drawn[0]).clone()
    }

    fn any_value(&mut self, Spot { table, column }: Spot) -> Option<Cell> {
        let is_new = self.random.one_in(if self.kind == VariantKind::NewValues { 2 } else { 6 });
        match self.random.pick(&self.new_values[table][column]).filter(|_| is_new) {
            Some(cell) => Some(cell.clone()),
            None => self.random.pick(&self.problem.samples[table].rows)?[column].clone(),
        }
    }
}

fn take(row: &mut Row, from: &Row, columns: Columns) {
    (0..row.len()).filter(|&column| has(columns, column)).for_each(|column| row[column] = from[column].clone());
}
