//! Spark SQL expressions, with Spark 4's ANSI rules and null rules, in UTC.
//!
//! ```text
//! text → (sql/) Syntax → (bind) a tree of typed Nodes → (evaluate) blocks of Datums → a Field
//! ```
//!
//! Every operator and function is one entry in `functions`. Binding writes each coercion into the tree, so evaluation
//! never looks at types, and the tree's SQL means the same on any Spark. What we can't answer as Spark would is refused.
//!
//! ```
//! use dedup_engine::{expr, read, work::finish};
//!
//! let file = read::File::new("orders.csv".into(), b"id,version\nA,9\nA,10\n".to_vec());
//! let table = finish(read::read(vec![file], &Default::default()))?.into();
//! let condition = finish(expr::parse("version > 9")?.bind(&table, &[]))?;
//! assert_eq!(finish(condition.holds(&table, None))?, [false, true]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod aggregates;
mod bind;
pub mod cast;
pub mod columns;
pub mod convert;
pub mod datum;
pub mod decimal;
mod evaluate;
pub mod functions;
pub mod inference;
pub mod json;
pub mod mistake;
#[cfg(feature = "full")]
pub mod on_demand;
pub mod output;
mod reading;
pub mod spell;
pub mod sql;
pub mod syntax;
pub mod time_pattern;
mod tree;
mod types;

use std::rc::Rc;

use crate::error::Result;
use crate::table::{Field, Table};
use crate::values::{Purpose, ValueOptions};
pub use bind::TextRule;
use datum::Datum;
use mistake::{Flaw, Mistake};
pub use spell::string;
use syntax::Syntax;
use tree::{Kind, Node};
pub use types::{Type, Unit};

pub fn parse(text: &str) -> Result<Parsed> {
    Ok(Parsed { text: text.into(), syntax: sql::parse(text).map_err(|mistake| mistake.within(text))? })
}

/// In backticks only where SQL could take it for something else.
pub fn name_as_typed(name: &str) -> String {
    if is_bare_name(name) { name.into() } else { format!("`{}`", name.replace('`', "``")) }
}

/// Whether the name needs no backticks, wherever in a query it stands.
pub fn is_bare_name(name: &str) -> bool {
    const KEYWORDS: &str = "all and any anti as asc between by case cross current_date current_timestamp current_user \
                            desc distinct else end except exists from full group having in inner intersect interval \
                            into is join lateral left like limit minus natural not offset on or order outer over \
                            partition qualify right select semi some table then top union user using values when \
                            where window with";
    let is_itself = |parsed: Parsed| matches!(parsed.syntax.term, syntax::Term::Name(parts) if parts == [name]);
    spell::name(name) == name
        && !KEYWORDS.split(' ').any(|word| word.eq_ignore_ascii_case(name))
        && parse(name).is_ok_and(is_itself)
}

/// An expression that has not met a table yet.
#[derive(Debug, Clone)]
pub struct Parsed {
    pub text: String,
    pub syntax: Syntax,
}

impl Parsed {
    /// The columns and dotted paths that it names.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::new();
        self.syntax.add_names(&mut names);
        names
    }

    /// Binds it by a recipe's rules. A name in `inlined` stands for that expression, not for a column.
    pub async fn bind(&self, table: &Rc<Table>, inlined: &[(String, Expr)]) -> Result<Expr> {
        self.bind_by(table, inlined, TextRule::AsOrdering(&[])).await
    }

    pub async fn bind_by(&self, table: &Rc<Table>, inlined: &[(String, Expr)], rule: TextRule<'_>) -> Result<Expr> {
        let root = bind::Binder::new(Some(&self.text), table, inlined, rule).bind(&self.syntax).await?;
        Ok(Expr { text: self.text.as_str().into(), root })
    }
}

/// Binds an expression of the user's code, whose columns are all `Term::Input`s, by Spark's rules alone.
pub fn bind_resolved(syntax: &Syntax) -> Result<Expr> {
    let no_table = Table::new(Vec::new(), 0, Vec::new());
    let root = crate::work::finish(bind::Binder::new(None, &no_table, &[], TextRule::AsSpark).bind(syntax))?;
    Ok(Expr { text: "".into(), root })
}

/// What an expression reads from its table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leaf {
    /// The column in its `Field`'s type, so text for CSV and JSON.
    Column(usize),
    /// Text, as an ordering would read it.
    Read { column: usize, purpose: Purpose, options: ValueOptions },
}

/// An expression with its columns found and its types checked.
#[derive(Clone)]
pub struct Expr {
    text: Rc<str>,
    root: Rc<Node>,
}

impl Expr {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn data_type(&self) -> &Type {
        &self.root.data_type
    }

    pub fn is_condition(&self) -> bool {
        matches!(self.root.data_type, Type::Boolean | Type::Null)
    }

    /// False only if no data can make Spark raise an error in it.
    pub fn can_fail(&self) -> bool {
        let mut can_fail = false;
        self.root.visit(&mut |node| {
            can_fail |= match &node.kind {
                Kind::Call(call) if node.is_constant => {
                    call.can_fail && evaluate::constant(node, &bumpalo::Bump::new()).is_none()
                }
                Kind::Call(call) => call.can_fail,
                leaf => matches!(leaf, Kind::Read(_)),
            }
        });
        can_fail
    }

    /// In the order in which it first names them.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = Vec::new();
        self.root.visit(&mut |node| match &node.kind {
            Kind::Column(column) | Kind::Read(reading::Read { column, .. }) if !columns.contains(column) => {
                columns.push(*column);
            }
            _ => {}
        });
        columns
    }

    /// Spark SQL with every coercion spelled out. The caller spells the leaves.
    pub fn sql(&self, leaf: &mut dyn FnMut(Leaf) -> String) -> String {
        self.root.sql(leaf)
    }

    /// A failure in a row that is not `needed` gives null.
    pub async fn evaluate(&self, table: &Table, name: &str, needed: Option<&[bool]>) -> Result<Field> {
        self.evaluate_where(table, name, &|row| needed.is_none_or(|needed| needed[row as usize])).await
    }

    /// `is_needed` is asked about each row that fails.
    pub async fn evaluate_where(&self, table: &Table, name: &str, is_needed: &dyn Fn(u32) -> bool) -> Result<Field> {
        let mut output = output::Output::new(self.data_type(), table.rows);
        evaluate::each_block(self, table, is_needed, &mut |block| output.extend(block)).await?;
        Ok(output.into_field(name))
    }

    /// By row: whether the condition is TRUE, and so neither FALSE nor null.
    pub async fn holds(&self, table: &Table, needed: Option<&[bool]>) -> Result<Vec<bool>> {
        self.holds_where(table, &|row| needed.is_none_or(|needed| needed[row as usize])).await
    }

    pub async fn holds_where(&self, table: &Table, is_needed: &dyn Fn(u32) -> bool) -> Result<Vec<bool>> {
        self.check_condition()?;
        let mut holds = Vec::with_capacity(table.rows);
        let mut note = |block: &[Datum]| {
            holds.extend(block.iter().map(|datum| matches!(datum, Datum::Bool(true))));
            Ok(())
        };
        evaluate::each_block(self, table, is_needed, &mut note).await?;
        Ok(holds)
    }

    pub fn check_condition(&self) -> Result<()> {
        if self.is_condition() {
            return Ok(());
        }
        let flaw = match self.data_type() {
            Type::String if self.text.contains("||") => Flaw::PipesForOr,
            given => Flaw::NoCondition { given: given.to_string() },
        };
        Err(Mistake::from(flaw).within(&self.text))
    }
}

impl std::fmt::Debug for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}
