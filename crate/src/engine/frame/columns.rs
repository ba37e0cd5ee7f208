//! A frame's columns, and the values of formulas, by row number.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use super::cells::unsigned_zeros;
use super::needs::needs_of;
use super::rows::{makes_rows, numberer};
use super::{DEEP, Executor, Topic, erased, typed};
use crate::error::{Place, Result};
use crate::expr::inference::csv::plain_cast;
use crate::expr::syntax::{Syntax, Term};
use crate::expr::{Expr, Leaf, Type, bind_resolved};
use crate::plan::frame::{Combination, Formula, Frame, Later, Op};
use crate::table::column::{ColumnRef, ColumnType, Nulls};
use crate::table::{Field, Table};

/// An expression's values, and the rows in which it fails.
pub struct Evaluated<T> {
    pub values: T,
    pub failed: Vec<u32>,
}

#[derive(Default)]
struct Failed(RefCell<Vec<u32>>);

impl Failed {
    /// Answers that the row is not needed.
    fn note(&self, row: u32) -> bool {
        self.0.borrow_mut().push(row);
        false
    }
}

pub async fn truth(condition: &Expr, operands: &Table, at: Place) -> Result<Evaluated<Vec<bool>>> {
    let failed = Failed::default();
    let values = condition.holds_where(operands, &|row| failed.note(row)).await;
    Ok(Evaluated { values: values.map_err(|error| error.at(at))?, failed: failed.0.take() })
}

/// What was made from a table's cells, with those cells, whose addresses are in its key.
type Made = (Rc<dyn Any>, Vec<ColumnRef>);

/// The step that makes a column, and its position there. The steps between only pass it on, under the same row numbers.
pub fn origin(frame: &Frame, position: usize) -> (&Frame, usize) {
    way_down(frame, position).last().unwrap_or((frame, position))
}

/// A column in each frame from this one to its origin.
fn way_down(frame: &Frame, position: usize) -> impl Iterator<Item = (&Frame, usize)> {
    std::iter::successors(Some((frame, position)), |&(frame, position)| match (&frame.op, frame.inputs().first()) {
        (Op::Project { input, values }, _) => Some((input, values[position].position()?)),
        (_, Some(&input)) if !makes_rows(frame) && position < input.attributes.len() => Some((input, position)),
        _ => None,
    })
}

fn is_key((step, position): (&Frame, usize)) -> bool {
    match &step.op {
        Op::DropDuplicates { keys, .. } => keys.iter().any(|key| key.position() == Some(position)),
        op => matches!(op, Op::Combine { how, .. } if *how != Combination::UnionAll),
    }
}

/// The positions that a formula reads.
pub fn read_by(formula: &Formula) -> Vec<usize> {
    match formula {
        Formula::Column { position, .. } => vec![*position],
        Formula::Computed { expr, .. } => expr.columns(),
    }
}

pub async fn type_of(input: &Frame, formula: &Formula) -> Result<Type> {
    match formula {
        Formula::Column { position, .. } => input.attributes[*position].typing.data_type().await,
        Formula::Computed { expr, .. } => Ok(expr.data_type().clone()),
    }
}

pub fn every_column(frame: &Frame) -> Vec<Formula> {
    (0..frame.attributes.len()).map(|position| Formula::Column { position, at: frame.at }).collect()
}

pub fn address(cells: &ColumnRef) -> String {
    format!("{:p}", Rc::as_ptr(cells).cast::<()>())
}

impl Executor {
    /// Null in the rows where it fails.
    pub async fn field(&self, frame: &Frame, position: usize) -> Result<Field> {
        let (step, own) = origin(frame, position);
        if step.depth > DEEP && !self.knows(step.id, Topic::Column(own)) {
            for need in needs_of(step, (0..step.attributes.len()).map(|other| other == own).collect()).values() {
                for position in (0..need.columns.len()).filter(|&position| need.columns[position]) {
                    _ = self.field_once(origin(&need.frame, position)).await;
                }
            }
        }
        let field = (*self.field_once((step, own)).await?).clone();
        match way_down(frame, position).find(|&column| field.kind == ColumnType::Float && is_key(column)) {
            Some((step, own)) => {
                let key = self.once(step.id, Topic::Column(own), async { Ok(unsigned_zeros(field)) });
                Ok((*key.await?).clone())
            }
            None => Ok(field),
        }
    }

    fn field_once<'a>(&'a self, (step, position): (&'a Frame, usize)) -> Later<'a, Rc<Field>> {
        self.once(step.id, Topic::Column(position), self.made_field(step, position))
    }

    async fn made_field(&self, step: &Frame, position: usize) -> Result<Field> {
        let field = match &step.op {
            Op::Scan(input) => input.field(position).await?,
            Op::Project { input, values } => self.value(input, &values[position]).await?,
            Op::Window { .. } => self.window_field(step).await?,
            Op::Aggregate { .. } => self.group_field(step, position).await?,
            Op::Join { .. } => self.joined_field(step, position).await?,
            Op::Combine { .. } => self.united_field(step, position).await?,
            Op::Explode { .. } => self.exploded_field(step, position).await?,
            Op::Number { input } => self.numbers(input).await?,
            Op::Filter { .. }
            | Op::DropDuplicates { .. }
            | Op::Sort { .. }
            | Op::Limit { .. }
            | Op::Watermark { .. } => {
                unreachable!("these make no column")
            }
        };
        Ok(Field { name: step.attributes[position].name.clone(), ..field })
    }

    /// Null in the rows where it fails.
    pub async fn value(&self, input: &Frame, formula: &Formula) -> Result<Field> {
        match formula {
            Formula::Column { position, .. } => {
                Ok(Field { name: input.attributes[*position].name.clone(), ..self.field(input, *position).await? })
            }
            Formula::Computed { expr, .. } => {
                let name = expr.sql(&mut |leaf| input.attributes[column_of(leaf)].name.clone());
                Ok(Field { name, ..self.evaluated(input, expr, formula).await?.values.clone() })
            }
        }
    }

    pub(super) async fn evaluated(
        &self,
        input: &Frame,
        expr: &Expr,
        formula: &Formula,
    ) -> Result<Rc<Evaluated<Field>>> {
        let operands = self.operands(input, expr).await?;
        let (key, cells) = described("values", expr, &operands);
        let work = async {
            if let Some(position) = cast_text(formula)
                && let Some(values) = plain_cast(&operands.fields[position], operands.rows, expr.data_type()).await
            {
                return Ok(Evaluated { values, failed: Vec::new() });
            }
            let failed = Failed::default();
            let values = expr.evaluate_where(&operands, "", &|row| failed.note(row)).await;
            Ok(Evaluated { values: values.map_err(|error| error.at(formula.at()))?, failed: failed.0.take() })
        };
        self.shared(input, key, cells, Box::pin(work)).await
    }

    /// By row: whether the condition is true.
    pub(super) async fn holds(&self, input: &Frame, condition: &Formula) -> Result<Rc<Evaluated<Vec<bool>>>> {
        let expr = &match condition {
            Formula::Computed { expr, .. } => expr.clone(),
            Formula::Column { position, at } => reader(*position, type_of(input, condition).await?, *at)?,
        };
        let operands = self.operands(input, expr).await?;
        let (key, cells) = described("truth", expr, &operands);
        self.shared(input, key, cells, Box::pin(truth(expr, &operands, condition.at()))).await
    }

    /// The input, with only the columns that the expression reads.
    pub(super) async fn operands(&self, input: &Frame, expr: &Expr) -> Result<Table> {
        let mut fields = Vec::new();
        for position in expr.columns() {
            place_field(&mut fields, position, self.field(input, position).await?);
        }
        Ok(Table::new(fields, self.rows(numberer(input)).await?.size, Vec::new()))
    }

    /// As `once`, for what `key` describes by the addresses of `cells`. What is made from a scan's cells is also kept
    /// with its table, so it outlives a change to the code.
    pub(super) fn shared<'a, T: Any>(
        &'a self,
        input: &'a Frame,
        key: String,
        cells: Vec<ColumnRef>,
        work: Later<'a, T>,
    ) -> impl Future<Output = Result<Rc<T>>> + 'a {
        typed(self.shared_answer(numberer(input), key, cells, erased(work)))
    }

    fn shared_answer<'a>(
        &'a self,
        numberer: &'a Frame,
        key: String,
        cells: Vec<ColumnRef>,
        work: Later<'a, Rc<dyn Any>>,
    ) -> Later<'a, Rc<dyn Any>> {
        let topic = Topic::Described(key.clone());
        let made = self.once(numberer.id, topic, async move {
            let make = async || Ok((work.await?, cells));
            let Op::Scan(input) = &numberer.op else { return make().await.map(Rc::new) };
            input.table().long_values::<String, Made>().get_or_make(key, make).await
        });
        Box::pin(async { Ok(made.await?.0.clone()) })
    }
}

/// The column of text that a formula only casts, if it does.
fn cast_text(formula: &Formula) -> Option<usize> {
    let Formula::Computed { syntax, .. } = formula else { return None };
    let value = match &syntax.term {
        Term::Cast { value, .. } => value,
        Term::Call(name, arguments)
            if let ("to_timestamp" | "try_to_timestamp", [value]) = (&name[..], &arguments[..]) =>
        {
            value
        }
        _ => return None,
    };
    if let Term::Input(position, Type::String) = value.term { Some(position) } else { None }
}

fn column_of(leaf: Leaf) -> usize {
    let (Leaf::Column(column) | Leaf::Read { column, .. }) = leaf;
    column
}

fn described(what: &str, expr: &Expr, operands: &Table) -> (String, Vec<ColumnRef>) {
    let cells = |column: usize| operands.fields[column].cells.clone();
    let sql = expr.sql(&mut |leaf| address(&cells(column_of(leaf))));
    (format!("{what} {} {sql}", expr.data_type()), expr.columns().into_iter().map(cells).collect())
}

/// The positions before it that have no field yet get nulls.
pub fn place_field(fields: &mut Vec<Field>, position: usize, field: Field) {
    fields.resize(fields.len().max(position + 1), Field::text("", Rc::new(Nulls)));
    fields[position] = field;
}

fn reader(position: usize, data_type: Type, at: Place) -> Result<Expr> {
    bind_resolved(&Syntax { at, term: Term::Input(position, data_type) })
}
