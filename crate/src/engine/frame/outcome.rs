//! A frame as an ordinary `Run`.

use std::rc::Rc;

use super::cells::as_own;
use super::contest::Terms;
use super::drops::Sieve;
use super::keys::scanned;
use super::lineage::Lineage;
use super::needs::{Needs, needs, passed_on, uses};
use super::rows::makes_rows;
use super::{Executor, MainRows, Trace};
use crate::engine::job::Survivors;
use crate::engine::run::Run;
use crate::engine::verdicts::{ARBITRARY, FIRST_LOST, LOST, Verdicts};
use crate::error::Result;
use crate::expr::aggregates::{Method, Pick};
use crate::plan::frame::{Formula, Frame};
use crate::plan::recipe::Recipe;
use crate::plan::strategies::drop_duplicates;
use crate::table::{Table, some_row};

impl Executor {
    /// As `run`, but a stream's steps are taken as settled.
    pub async fn batch_run(self: &Rc<Self>, frame: &Frame) -> Result<Run> {
        self.check_failures(frame, true).await?;
        let (table, needs) = (frame.main_input().table(), needs(frame, true));
        let spine = Lineage::new(table).spine(frame);
        let mut trace = Trace::new(self.clone(), frame, spine.iter().any(|(step, _)| makes_rows(step)));
        let mut verdicts = Verdicts::all_kept(table.rows);
        for (step, side) in &spine {
            let main = self.main_rows(step.inputs()[*side], table).await?;
            for mut sieve in self.sieves(step, *side).await? {
                self.flag(&needs, &mut sieve, &main, &mut verdicts).await?;
                trace.note(&mut verdicts, sieve, &main).await?;
            }
        }
        trace.finish(&mut verdicts).await?;
        let flags = verdicts.flags.iter_mut().zip(&verdicts.fates);
        flags.for_each(|(flags, fate)| *flags &= !(ARBITRARY * u8::from(!fate.is_kept())));

        let scan = std::iter::successors(Some(frame), |step| step.inputs().first().copied()).last();
        let job = self.job(trace.main_step.as_ref().or(scan).unwrap_or(frame), table).await?;
        if trace.main_step.is_some() && job.survivors != Survivors::One && !frame.is_stream {
            verdicts.flag_leaks_and_losses(&job.business, table.rows, |row| row).await;
            // A later step that drops all of a key's rows is meant to.
            verdicts.flags.iter_mut().for_each(|flags| *flags &= !(LOST | FIRST_LOST));
        }
        let names = job.key_spec.columns.iter().map(|&column| job.table.fields[column].name.clone());
        let recipe = Recipe::new(&drop_duplicates::STRATEGY, names.collect());
        Ok(Run { trace: Some(trace), ..Run::plain(recipe, job, verdicts) })
    }

    /// Marks the winners that a rival could replace, and takes over what a stream has found.
    async fn flag(&self, needs: &Needs, sieve: &mut Sieve, main: &MainRows, all: &mut Verdicts) -> Result<()> {
        let (Some(step), Some(own)) = (&sieve.cause.contest, &mut sieve.verdicts) else { return Ok(()) };
        if own.has_ties() {
            own.flag_arbitrary(&self.telling_columns(needs, step).await?, &[]).await?;
        }
        let is_settled = self.settled_verdicts(step).is_some();
        if matches!(main, MainRows::Same) && !is_settled {
            all.flags.iter_mut().zip(&own.flags).for_each(|(all, own)| *all |= own);
            return Ok(());
        }
        for row in sieve.before.iter() {
            let Some(main_row) = some_row(main.get(row)) else { continue };
            all.flags[main_row as usize] |= own.flags[row];
            if is_settled && sieve.after.has(row) {
                all.set(main_row as usize, own.fates[row], main.of(own.related[row]));
            }
        }
        Ok(())
    }

    /// The columns by which the output could tell which of a step's tied rows won.
    async fn telling_columns(&self, needs: &Needs, step: &Frame) -> Result<Table> {
        let (input, need, terms) = (step.inputs()[0], &needs[&step.id], Terms::of(step));
        let column = |position| Formula::Column { position, at: step.at };
        let mut formulas = Vec::from_iter(passed_on(need, 0).into_iter().map(column));
        let picks_row = |method: &Method| matches!(method, Method::Pick(pick) if !matches!(pick, Pick::Extreme { last_wins_ties: false, .. }));
        let picked = uses(need)
            .into_iter()
            .filter(|used| used.reduction.as_ref().is_some_and(|it| picks_row(&it.function.method)));
        formulas.extend(picked.map(|used| used.formula));
        let tied = Vec::from_iter(
            terms.keys.iter().chain(terms.order.iter().map(|order| &order.value)).filter_map(Formula::position),
        );
        let mut fields = Vec::new();
        for formula in formulas.iter().filter(|formula| !formula.position().is_some_and(|own| tied.contains(&own))) {
            // As stored, a column needs no type.
            let stored = scanned(input, formula)
                .and_then(|(scan, position)| Some(&scan.table().fields[scan.column_of(position)?]));
            fields.push(as_own(match stored {
                Some(field) => field.clone(),
                None => self.value(input, formula).await?,
            }));
        }
        Ok(Table::new(fields, self.rows(input).await?.size, Vec::new()))
    }
}
