//! What the solution does with the tables' columns, which tells where variants should crowd their rows.

use super::answer::{Answer, Inputs};
use super::sample::{Columns, Sample, Spot, has};
use crate::engine::frame::{Terms, needs, origin, read_by};
use crate::plan::frame::{Formula, Frame, Op};

/// Rows that are equal in `key` compete, by each term of `order` in turn.
#[derive(Clone)]
pub struct Contest {
    pub key: Columns,
    pub order: Vec<Columns>,
}

#[derive(Clone, Default)]
pub struct TableRoles {
    pub contests: Vec<Contest>,
    /// Those that are keys as they stand.
    pub ids: Columns,
}

pub struct Roles {
    pub tables: Vec<TableRoles>,
    /// Columns that name the same things. Each pair is listed both ways round.
    pub links: Vec<[Spot; 2]>,
}

impl Roles {
    pub fn of(solution: &Answer, inputs: &Inputs, samples: &[Sample]) -> Self {
        let mut roles = Self { tables: vec![TableRoles::default(); samples.len()], links: Vec::new() };
        for step in needs(solution.frame(), true).values().map(|need| &need.frame) {
            match &step.op {
                Op::DropDuplicates { input, .. } | Op::Window { input, .. } | Op::Aggregate { input, .. } => {
                    roles.add_contest(inputs, input, &Terms::of(step));
                }
                Op::Join { left, right, keys, .. } => {
                    let others = keys.iter().map(|key| key.right.clone()).collect();
                    roles.add_contest(inputs, left, &Terms::of(step));
                    roles.add_contest(inputs, right, &Terms { keys: others, ..Terms::of(step) });
                    for key in keys {
                        let sides = [(left, &key.left), (right, &key.right)].map(|it| sources(inputs, it.0, it.1));
                        if let [&[one], &[other]] = sides.each_ref().map(Vec::as_slice) {
                            roles.link(samples, [one, other]);
                        }
                    }
                }
                _ => {}
            }
        }
        roles.link_namesakes(samples);
        roles
    }

    fn add_contest(&mut self, inputs: &Inputs, input: &Frame, terms: &Terms) {
        for (table, roles) in self.tables.iter_mut().enumerate() {
            let read = |value: &Formula| columns_read(inputs, table, input, std::slice::from_ref(value));
            let key = columns_read(inputs, table, input, &terms.keys);
            let order = Vec::from_iter(terms.order.iter().map(|term| read(&term.value)).filter(|&read| read != 0));
            roles.ids |= terms.keys.iter().filter(|key| key.position().is_some()).fold(0, |ids, key| ids | read(key));
            if key != 0 || !order.is_empty() {
                roles.contests.push(Contest { key, order });
            }
        }
    }

    /// Such as the keys of tables that a union joins end to end.
    fn link_namesakes(&mut self, samples: &[Sample]) {
        for (table, sample) in samples.iter().enumerate() {
            let ids = self.tables[table].ids;
            for (column, name) in sample.columns.iter().enumerate().filter(|(column, _)| has(ids, *column)) {
                for (other, sample) in samples.iter().enumerate() {
                    if let Some(namesake) = sample.column_named(name).filter(|&it| has(self.tables[other].ids, it)) {
                        self.link(samples, [Spot { table, column }, Spot { table: other, column: namesake }]);
                    }
                }
            }
        }
    }

    fn link(&mut self, samples: &[Sample], [one, other]: [Spot; 2]) {
        let [own, others] = [one, other].map(|spot| &samples[spot.table].types[spot.column]);
        if one != other && own == others && !self.links.contains(&[one, other]) {
            self.links.extend([[one, other], [other, one]]);
        }
    }
}

/// The columns of one table that these values of a frame are made from.
pub fn columns_read(inputs: &Inputs, table: usize, frame: &Frame, values: &[Formula]) -> Columns {
    let spots = values.iter().flat_map(|value| sources(inputs, frame, value));
    spots.filter(|spot| spot.table == table).fold(0, |columns, spot| columns | 1 << spot.column)
}

fn sources(inputs: &Inputs, frame: &Frame, value: &Formula) -> Vec<Spot> {
    read_by(value).into_iter().flat_map(|position| column_sources(inputs, frame, position)).collect()
}

fn column_sources(inputs: &Inputs, frame: &Frame, position: usize) -> Vec<Spot> {
    if position >= frame.attributes.len() {
        return Vec::new();
    }
    let (step, position) = origin(frame, position);
    let below = |input, position| column_sources(inputs, input, position);
    match &step.op {
        Op::Scan(scan) => {
            let own = scan.table().own_columns().into_iter().position(|own| Some(own) == scan.column_of(position));
            Vec::from_iter(inputs.place_of(scan.table()).zip(own).map(|(table, column)| Spot { table, column }))
        }
        Op::Project { input, values } => sources(inputs, input, &values[position]),
        Op::Aggregate { input, keys, reductions } => {
            let value = keys.get(position).or_else(|| reductions[position - keys.len()].arguments.first());
            value.map(|value| sources(inputs, input, value)).unwrap_or_default()
        }
        Op::Join { left, right, .. } if position >= left.attributes.len() => {
            below(right, position - left.attributes.len())
        }
        Op::Combine { left, right, .. } => [below(left, position), below(right, position)].concat(),
        _ => below(step.inputs()[0], position),
    }
}
