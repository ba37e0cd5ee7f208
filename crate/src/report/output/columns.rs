//! Which of the output's columns are compared, and with what.

use std::rc::Rc;

use super::reply::{LeftOut, LeftOutReason};
use super::spelling::{Spelling, Written};
use crate::engine::frame::ByRow;
use crate::engine::run::Run;
use crate::error::{OutputError, Result};
use crate::plan::derive::Derived;
use crate::read::paths::reach;
use crate::table::{Field, Origin, Table, loose_name};
use crate::values::ValueType;
use crate::work::sorted_by;

pub struct Pair {
    /// By input row.
    pub input: Field,
    pub output: Field,
    pub spelling: Spelling,
    /// Whether it is part of the key, or of what the key is computed from.
    pub is_key: bool,
}

pub struct Columns {
    pub pairs: Vec<Pair>,
    pub left_out: Vec<LeftOut>,
}

/// A column that the output may have.
struct Offer {
    /// The name that it would have there.
    name: String,
    field: Field,
    /// Its place in the job's table.
    column: Option<usize>,
    /// Whether a job would write it, so that its absence is worth a word.
    is_written: bool,
    /// The output's column for it.
    partner: Option<usize>,
}

struct Pairing<'a> {
    run: &'a Run,
    input: &'a Table,
    output: Rc<Table>,
    offers: Vec<Offer>,
    left_out: Vec<LeftOut>,
}

impl Columns {
    pub async fn pair(run: &Run, output: &Rc<Table>, ignored: &[String]) -> Result<Self> {
        let input = &run.job.plan.table;
        let mut pairing = Pairing { run, input, output: output.clone(), offers: Vec::new(), left_out: Vec::new() };
        pairing.offer().await?;
        pairing.match_columns(&output.find_all(ignored)?);
        let keys = pairing.find_keys().await?;
        pairing.keep_within_limits(&keys);

        let Pairing { output, offers, mut left_out, .. } = pairing;
        let mut pairs = Vec::new();
        for (place, Offer { name, field, is_written, partner, .. }) in offers.into_iter().enumerate() {
            let Some(partner) = partner.map(|column| output.fields[column].clone()) else {
                if is_written && !left_out.iter().any(|it| loose_name(&it.column) == loose_name(&name)) {
                    left_out.push(LeftOut { column: name, why: LeftOutReason::OnlyInInput });
                }
                continue;
            };
            let reading = run.job.ranking.readings().find(|it| it.column == field.name && it.kind == ValueType::Time);
            let sides = [Written { field: &field, table: input }, Written { field: &partner, table: &output }];
            let spelling = Spelling::of(sides, reading.and_then(|it| it.format)).await;
            pairs.push(Pair { input: field, output: partner, spelling, is_key: keys.contains(&place) });
        }
        Ok(Self { pairs, left_out })
    }
}

fn has_no_header(table: &Table) -> bool {
    table.reports.iter().any(|file| file.csv.as_ref().is_some_and(|csv| !csv.header))
}

impl Pairing<'_> {
    async fn offer(&mut self) -> Result<()> {
        let Some(trace) = &self.run.trace else {
            let named = self.input.fields.iter().enumerate().filter(|(_, field)| field.origin != Origin::FileName);
            self.offers.extend(named.map(|(column, field)| Offer {
                name: field.name.clone(),
                field: field.clone(),
                column: Some(column),
                is_written: field.is_own(),
                partner: None,
            }));
            return Ok(());
        };
        for (name, cells) in trace.output_by_row(&self.run.verdicts).await? {
            let (field, column) = match cells {
                ByRow::Stored(column) => (self.input.fields[column].clone(), Some(column)),
                ByRow::Made(field) => (field, None),
                ByRow::Unknown => {
                    self.leave_out(&name, LeftOutReason::Arbitrary);
                    continue;
                }
            };
            self.offers.push(Offer { name, field, column, is_written: true, partner: None });
        }
        Ok(())
    }

    fn leave_out(&mut self, name: &str, why: LeftOutReason) {
        if !self.left_out.iter().any(|it| loose_name(&it.column) == loose_name(name)) {
            self.left_out.push(LeftOut { column: name.into(), why });
        }
    }

    fn match_columns(&mut self, ignored: &[usize]) {
        let output = self.output.clone();
        let named = self.offers.iter().map(|offer| Field { name: offer.name.clone(), ..offer.field.clone() });
        let (names, parents) = (Table::new(named.collect(), 0, Vec::new()), self.parents_of_keys());
        let by_position = self.offers_by_position();
        for column in output.own_columns() {
            let name = &output.fields[column].name;
            // A job may lift the members of an envelope to the top, so that `after.id` is `id`.
            let lifted = || parents.iter().find_map(|parent| names.column_named(&format!("{parent}.{name}")));
            let offer = by_position.get(column).copied().or_else(|| names.column_named(name)).or_else(lifted);
            match offer.filter(|&offer| self.offers[offer].partner.is_none()) {
                _ if ignored.contains(&column) => self.leave_out(name, LeftOutReason::Ignored),
                _ if self.is_pandas_index(name) => self.leave_out(name, LeftOutReason::Index),
                Some(offer) => self.offers[offer].partner = Some(column),
                None => self.leave_out(name, LeftOutReason::OnlyInOutput),
            }
        }
    }

    /// Spark writes CSV without a header unless it is asked for one. Partition columns have names all the same.
    fn offers_by_position(&self) -> Vec<usize> {
        let is_unnamed = |&(column, field): &(usize, &Field)| field.name == format!("_c{column}");
        let unnamed = self.output.fields.iter().enumerate().take_while(is_unnamed).count();
        let is_unplaced = |offer: &Offer| offer.is_written && self.output.column_named(&offer.name).is_none();
        let mut unplaced = Vec::from_iter((0..self.offers.len()).filter(|&offer| is_unplaced(&self.offers[offer])));
        // Spark sorts the columns of JSON. Code's are in Spark's order already.
        if self.input.is_from_json() && self.run.trace.is_none() {
            unplaced = sorted_by(&unplaced, |&a, &b| self.offers[a].name.cmp(&self.offers[b].name));
        }
        if has_no_header(&self.output) && unnamed == unplaced.len() { unplaced } else { Vec::new() }
    }

    fn is_pandas_index(&self, name: &str) -> bool {
        let is_blank = name == "_c0" && !has_no_header(self.input) && !has_no_header(&self.output);
        let is_index = is_blank || ["__index_level_0__", "Unnamed: 0"].contains(&name);
        is_index && !self.run.recipe.keys.iter().any(|key| key == name)
    }

    fn parents_of_keys(&self) -> Vec<String> {
        let keys = self.run.job.key_spec.columns.iter().map(|&column| &self.input.fields[column]);
        let paths = keys.filter(|field| matches!(field.origin, Origin::Path { .. }));
        paths.filter_map(|field| Some(field.name.rsplit_once('.')?.0.into())).collect()
    }

    /// The offers that tell a row's key. A key of every column makes do with those that the output has.
    async fn find_keys(&mut self) -> Result<Vec<usize>> {
        let paired = Vec::from_iter((0..self.offers.len()).filter(|&offer| self.offers[offer].partner.is_some()));
        let names = |table: &Table| table.fields.iter().filter(|it| it.is_own()).map(|it| it.name.clone()).collect();
        if paired.is_empty() {
            return Err(OutputError::NoCommonColumn { input: names(self.input), output: names(&self.output) }.into());
        }
        let (mut open, mut keys) = (self.run.job.key_spec.columns.clone(), Vec::new());
        if self.run.recipe.keys.is_empty() || self.run.trace.is_some() && self.input.is_whole_row(&open) {
            return Ok(paired.into_iter().filter(|&offer| self.offers[offer].is_written).collect());
        }
        while let Some(column) = open.pop() {
            let field = &self.input.fields[column];
            // Code's key may be a column that it made, which the job's table holds under a free name.
            let is_named =
                |it: &Offer| [&it.name, &it.field.name].iter().any(|name| **name == field.name.trim_end_matches('_'));
            let exact = self.offers.iter().position(|it| it.column == Some(column));
            // Code that writes no key leaves nothing to tell one by.
            let Some(offer) = exact.or_else(|| self.offers.iter().position(is_named)) else { return Ok(Vec::new()) };
            if self.offers[offer].partner.is_none() && matches!(field.origin, Origin::Path { .. }) {
                self.output = reach(&self.output, std::slice::from_ref(&field.name)).await?;
                self.offers[offer].partner = self.output.column_named(&field.name);
            }
            let made = Derived::of(self.input).and_then(|it| it.columns.iter().find(|(made, _)| *made == column));
            match (self.offers[offer].partner, made) {
                (Some(_), _) => keys.push(offer),
                (None, Some((_, expression))) => open.extend(expression.columns()),
                (None, None) => {
                    let key = self.offers[offer].name.clone();
                    return Err(match self.output.column_named(&key) {
                        Some(_) => OutputError::IgnoredKey(key).into(),
                        None => OutputError::NoKeyColumn { key, output: names(&self.output) }.into(),
                    });
                }
            }
        }
        Ok(keys)
    }

    /// Of a table that is too large, takes the key and the ordering, and then as many columns as fit.
    fn keep_within_limits(&mut self, keys: &[usize]) {
        if !self.input.is_too_large_to_hold() && !self.output.is_too_large_to_hold() {
            return;
        }
        let ordering = Vec::from_iter(self.run.job.ranking.readings().map(|reading| reading.column));
        let is_needed = |offer: usize| keys.contains(&offer) || ordering.contains(&self.offers[offer].field.name);
        let (needed, others): (Vec<_>, Vec<_>) = (0..self.offers.len()).partition(|&offer| is_needed(offer));
        let mut taken = needed;
        for offer in others {
            let Some(partner) = self.offers[offer].partner else { continue };
            taken.push(offer);
            let held = |column: fn(&Offer) -> Option<usize>| {
                Vec::from_iter(taken.iter().filter_map(|&it| column(&self.offers[it])))
            };
            if !self.input.can_hold(&held(|it| it.column)) || !self.output.can_hold(&held(|it| it.partner)) {
                taken.pop();
                (self.offers[offer].partner, self.offers[offer].is_written) = (None, false);
                let name = self.output.fields[partner].name.clone();
                self.leave_out(&name, LeftOutReason::TooLarge);
            }
        }
    }
}
