//! Finds an expression's columns and functions, and gives each part its type.

use std::rc::Rc;

use hashbrown::HashMap;

use super::functions::{self, Function, Operands};
use super::mistake::{Checked, Mistake};
use super::syntax::{Literal, Place, Syntax, Term, dotted};
use super::tree::{Kind, Node};
use super::types::Type;
use super::{Expr, cast, columns, reading};
use crate::error::Result;
use crate::table::{Origin, Table, loose_name};
use crate::values::{Purpose, ValueOptions};

/// Limits on the tree, with its casts and inlined expressions.
const MAX_DEPTH: usize = 200;
const MAX_SIZE: usize = 20_000;

/// How text is read where it meets a number, a time or a subscript.
#[derive(Clone, Copy)]
pub enum TextRule<'a> {
    /// By Spark's casts alone.
    AsSpark,
    /// A column that is compared is read as an ordering would read it, with any options given here for it, and one
    /// that holds JSON can be indexed.
    AsOrdering(&'a [(usize, ValueOptions)]),
}

pub struct Binder<'a> {
    text: &'a str,
    table: &'a Table,
    inlined: &'a [(String, Expr)],
    rule: TextRule<'a>,
    /// Each column is typed once, as that may take a pass over it.
    typed: HashMap<usize, Rc<Node>>,
}

impl<'a> Binder<'a> {
    pub fn new(text: &'a str, table: &'a Table, inlined: &'a [(String, Expr)], rule: TextRule<'a>) -> Self {
        Self { text, table, inlined, rule, typed: HashMap::new() }
    }

    pub async fn bind(&mut self, Syntax { at, term }: &Syntax) -> Result<Rc<Node>> {
        let node = match term {
            Term::Literal(literal, data_type) => Node::new(data_type.clone(), Kind::Literal(literal.clone())),
            Term::Name(parts) => Box::pin(self.name(parts, *at)).await?,
            Term::Cast { value, to, is_try } => {
                let value = Box::pin(self.bind(value)).await?;
                self.placed(cast::explicit(value, to, *is_try), *at)?
            }
            Term::Operator(name, operands) => Box::pin(self.call(functions::named(name), operands, *at)).await?,
            Term::Call(name, arguments) => {
                let function = self.placed(functions::find(name, arguments.len()), *at)?;
                Box::pin(self.call(function, arguments, *at)).await?
            }
        };
        if node.depth > MAX_DEPTH || node.size > MAX_SIZE {
            let limit = if node.depth > MAX_DEPTH { (MAX_DEPTH, "level") } else { (MAX_SIZE, "part") };
            return self.placed(Err(Mistake::over_limit(limit.0, limit.1)), *at);
        }
        Ok(node)
    }

    fn placed<T>(&self, checked: Checked<T>, at: Place) -> Result<T> {
        checked.map_err(|mistake| mistake.at(at).within(self.text))
    }

    /// The longest start of `parts` that names something. The rest are members of that.
    async fn name(&mut self, parts: &[String], at: Place) -> Result<Rc<Node>> {
        for length in (1..=parts.len()).rev() {
            let name = dotted(&parts[..length]);
            let exact = self.inlined.iter().find(|(own, _)| *own == name);
            let loose = || self.inlined.iter().find(|(own, _)| loose_name(own) == loose_name(&name));
            let column = self.table.find(&name).ok();
            let is_exact = column.is_some_and(|column| self.table.fields[column].name == name);
            let node = match (exact.or_else(|| loose().filter(|_| !is_exact)), column) {
                (Some((_, expr)), _) => expr.root.clone(),
                (None, Some(column)) => self.column(column).await,
                (None, None) => continue,
            };
            // A file's members are columns already, so one that is not found is not there.
            let is_computed = column.is_none_or(|column| self.table.fields[column].origin == Origin::Computed);
            if length < parts.len() && !is_computed && !matches!(node.data_type, Type::Map(_) | Type::Array(_)) {
                break;
            }
            let member = |node, name: &String| self.subscript(node, Node::text(name));
            return self.placed(parts[length..].iter().try_fold(node, member), at);
        }
        Err(self.table.find(&dotted(parts)).expect_err("no column has this name").in_span(at.span_in(self.text)))
    }

    /// In a recipe, text that is not known to hold JSON gives its members as text.
    fn subscript(&self, of: Rc<Node>, key: Rc<Node>) -> Checked<Rc<Node>> {
        let step = match &key.kind {
            _ if of.data_type != Type::String || matches!(self.rule, TextRule::AsSpark) => None,
            Kind::Literal(Literal::Text(name)) if !name.contains(['\'', '?']) => Some(format!("$['{name}']")),
            _ => None,
        };
        match step {
            Some(path) => functions::named("get_json_object").apply(vec![of, Node::text(&path)]),
            None => functions::named("[]").apply(vec![of, key]),
        }
    }

    async fn column(&mut self, column: usize) -> Rc<Node> {
        if !self.typed.contains_key(&column) {
            self.typed.insert(column, columns::typed(self.table, column).await);
        }
        self.typed[&column].clone()
    }

    async fn call(&mut self, function: &'static Function, syntax: &[Syntax], at: Place) -> Result<Rc<Node>> {
        let mut arguments = Vec::with_capacity(syntax.len());
        for argument in syntax {
            arguments.push(self.bind(argument).await?);
        }
        match (function.operands, self.rule) {
            (Operands::Compared, TextRule::AsOrdering(options)) => self.read_compared(&mut arguments, options).await?,
            (Operands::Nested, TextRule::AsOrdering(_)) => {
                if let Some(column) = text_column(&arguments[0])
                    && let Some(nested) = columns::nested(self.table, column).await
                {
                    arguments[0] = nested;
                }
            }
            (Operands::Cast(to), TextRule::AsOrdering(_)) if arguments[0].data_type == Type::String => {
                arguments[0] = cast::implicit(arguments[0].clone(), &to());
            }
            (Operands::Named, _) => {
                let name = |place: usize| match &syntax[place].term {
                    Term::Name(parts) => parts[parts.len() - 1].clone(),
                    _ => format!("col{}", place + 1),
                };
                let named =
                    arguments.into_iter().enumerate().flat_map(|(place, node)| [Node::text(&name(place)), node]);
                arguments = named.collect();
            }
            _ => {}
        }
        if let ("[]", [of, key]) = (function.name(), &arguments[..]) {
            return self.placed(self.subscript(of.clone(), key.clone()), at);
        }
        self.placed(function.apply(arguments), at)
    }

    async fn read_compared(&self, arguments: &mut [Rc<Node>], options: &[(usize, ValueOptions)]) -> Result<()> {
        let mut others = arguments.iter().map(|node| node.data_type.clone()).filter(|other| *other != Type::String);
        let (purpose, other) = match others.try_fold(Type::Null, |all, other| all.wider(&other)) {
            Some(other) if other.is_number() => (Purpose::Ordering, other),
            Some(other) if other.is_time() => (Purpose::Time, other),
            _ => return Ok(()),
        };
        for node in arguments.iter_mut().filter(|node| node.data_type == Type::String) {
            if let Some(column) = text_column(node) {
                let chosen = options.iter().find(|(own, _)| *own == column).map(|(_, options)| *options);
                *node = reading::read(self.table, column, purpose, chosen.unwrap_or_default()).await?;
                if other == Type::Date {
                    *node = cast::implicit(node.clone(), &other);
                }
            } else if other.is_whole() {
                // Spark would fail on a fraction.
                *node = cast::implicit(node.clone(), &Type::Decimal(38, 18));
            }
        }
        Ok(())
    }
}

fn text_column(node: &Node) -> Option<usize> {
    match (&node.kind, &node.data_type) {
        (Kind::Column(column), Type::String) => Some(*column),
        _ => None,
    }
}
