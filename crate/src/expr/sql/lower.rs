//! From sqlparser's tree to ours. Forms such as BETWEEN become what Spark makes of them.

use sqlparser::ast::{
    self, AccessExpr, BinaryOperator, CastKind, CeilFloorKind, Expr, Subscript, UnaryOperator, Value,
};

use super::{literals, parse_type, place};
use crate::expr::datum::Datum;
use crate::expr::mistake::{Checked, Flaw, Mistake};
use crate::expr::syntax::{Literal, Place, Syntax, Term};
use crate::expr::types::Type;
use crate::words::quoted;

/// A chain such as `a + b + …` is as deep as it is long, though the parser reads it without nesting.
const MAX_DEPTH: usize = 100;
/// BETWEEN and CASE repeat their operand, so nested ones could double it again and again.
const MAX_PARTS: usize = 20_000;

pub fn lower(expr: &Expr, start: Place) -> Checked<Syntax> {
    Lowering { at: start, depth: 0, parts: 0 }.syntax(expr)
}

struct Lowering {
    /// The last name or value seen, as sqlparser keeps no place for most operators.
    at: Place,
    depth: usize,
    parts: usize,
}

fn around(parts: &[Syntax]) -> Place {
    parts.iter().fold(parts[0].at, |all, part| all.through(part.at))
}

fn operator(name: &'static str, operands: Vec<Syntax>) -> Syntax {
    Syntax { at: around(&operands), term: Term::Operator(name, operands) }
}

fn call(name: &str, arguments: Vec<Syntax>) -> Syntax {
    Syntax { at: around(&arguments), term: Term::Call(name.into(), arguments) }
}

fn negated(syntax: Syntax, is_negated: bool) -> Syntax {
    if is_negated { operator("not", vec![syntax]) } else { syntax }
}

/// The patterns of `LIKE ANY (…)` or `LIKE ALL (…)`, which sqlparser takes for a call, and what joins their tests.
fn quantified(pattern: &Expr, is_any: bool) -> (&'static str, Vec<&Expr>) {
    match pattern {
        Expr::Tuple(patterns) if is_any && !patterns.is_empty() => ("or", patterns.iter().collect()),
        Expr::Function(call) if call.name.to_string().eq_ignore_ascii_case("all") => {
            ("and", plain_arguments(call).filter(|all| !all.is_empty()).unwrap_or(vec![pattern]))
        }
        _ => ("or", vec![pattern]),
    }
}

/// `None` for a call with `*`, names, DISTINCT or other clauses.
fn plain_arguments(function: &ast::Function) -> Option<Vec<&Expr>> {
    let list = match &function.args {
        ast::FunctionArguments::None => return Some(Vec::new()),
        ast::FunctionArguments::List(list) => list,
        ast::FunctionArguments::Subquery(_) => return None,
    };
    let is_plain = list.duplicate_treatment.is_none() && list.clauses.is_empty();
    let has_more = !function.within_group.is_empty() || function.null_treatment.is_some() || function.filter.is_some();
    let arguments = list.args.iter().map(|argument| match argument {
        ast::FunctionArg::Unnamed(ast::FunctionArgExpr::Expr(expr)) => Some(expr),
        _ => None,
    });
    arguments.collect::<Option<_>>().filter(|_| is_plain && !has_more)
}

/// `a = 1 || b = 2` would be read as `(a = concat(1, b)) = 2`.
fn has_pipes_for_or(left: &Expr, op: &BinaryOperator) -> bool {
    use BinaryOperator::*;
    let compares = |op: &BinaryOperator| matches!(op, Eq | NotEq | Lt | LtEq | Gt | GtEq | Spaceship);
    match left {
        Expr::BinaryOp { op: first, right, .. } => {
            compares(first) && compares(op) && matches!(**right, Expr::BinaryOp { op: StringConcat, .. })
        }
        _ => *op == StringConcat && matches!(left, Expr::IsNull(_) | Expr::IsNotNull(_) | Expr::In { .. }),
    }
}

/// `a.b` and `a['b']` are one path, where `a` is a name.
fn member(mut of: Syntax, key: Syntax) -> Syntax {
    match (&mut of.term, key.term) {
        (Term::Name(parts), Term::Literal(Literal::Text(name), _)) => parts.push(name),
        (_, term) => return operator("[]", vec![of, Syntax { term, ..key }]),
    }
    of
}

impl Lowering {
    fn here(&self, term: Term) -> Syntax {
        Syntax { at: self.at, term }
    }

    fn mark(&mut self, span: sqlparser::tokenizer::Span) {
        if span.start.line > 0 {
            self.at = place(span);
        }
    }

    fn syntax(&mut self, expr: &Expr) -> Checked<Syntax> {
        (self.depth, self.parts) = (self.depth + 1, self.parts + 1);
        let syntax = match () {
            () if self.depth > MAX_DEPTH => Err(Mistake::over_limit(MAX_DEPTH, "level")),
            () if self.parts > MAX_PARTS => Err(Mistake::over_limit(MAX_PARTS, "part")),
            () => self.form(expr),
        };
        self.depth -= 1;
        syntax.map_err(|mistake| mistake.at(self.at))
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Checked<Vec<Syntax>> {
        exprs.into_iter().map(|expr| self.syntax(expr)).collect()
    }

    fn form(&mut self, expr: &Expr) -> Checked<Syntax> {
        match expr {
            Expr::Nested(inner) => self.syntax(inner),
            Expr::Value(value) => self.value(value, ""),
            Expr::Identifier(name) => Ok(self.name(std::slice::from_ref(name))),
            Expr::CompoundIdentifier(names) => Ok(self.name(names)),
            Expr::CompoundFieldAccess { root, access_chain } => self.access(root, access_chain),
            Expr::UnaryOp { op, expr } => self.unary(op, expr),
            Expr::BinaryOp { left, op, right } => self.binary(left, op, right),
            Expr::Function(function) => self.function(function),
            Expr::Case { operand, conditions, else_result, .. } => {
                self.case(operand.as_deref(), conditions, else_result.as_deref())
            }
            Expr::Cast { kind, expr, data_type, format: None } if *kind != CastKind::SafeCast => {
                let (value, is_try) = (Box::new(self.syntax(expr)?), *kind == CastKind::TryCast);
                Ok(Syntax { at: value.at, term: Term::Cast { value, to: parse_type(&data_type.to_string())?, is_try } })
            }
            Expr::TypedString(ast::TypedString { data_type, value, .. }) => {
                self.mark(value.span);
                let text = value.value.clone().into_string().unwrap_or_default();
                match parse_type(&data_type.to_string())? {
                    time if time.is_time() => Ok(self.here(literals::typed(&text, time)?)),
                    other => Err(Mistake::unsupported(format!("A literal of {other}"))),
                }
            }
            Expr::Prefixed { prefix, value } if prefix.value.eq_ignore_ascii_case("interval") => {
                self.mark(prefix.span);
                Ok(self.here(literals::interval(value.to_string().trim_matches('\''))?))
            }
            _ => self.predicate(expr),
        }
    }

    fn predicate(&mut self, expr: &Expr) -> Checked<Syntax> {
        let mut is_truth = |expr: &Expr, truth: bool| -> Checked<Syntax> {
            let value = self.syntax(expr)?;
            Ok(operator("<=>", vec![value, self.here(literals::scalar(Datum::Bool(truth), Type::Boolean))]))
        };
        let (syntax, is_negated) = match expr {
            Expr::IsTrue(inner) => (is_truth(inner, true)?, false),
            Expr::IsNotTrue(inner) => (is_truth(inner, true)?, true),
            Expr::IsFalse(inner) => (is_truth(inner, false)?, false),
            Expr::IsNotFalse(inner) => (is_truth(inner, false)?, true),
            Expr::IsNull(inner) | Expr::IsUnknown(inner) => (call("isnull", self.all([&**inner])?), false),
            Expr::IsNotNull(inner) | Expr::IsNotUnknown(inner) => (call("isnotnull", self.all([&**inner])?), false),
            Expr::IsDistinctFrom(a, b) => (operator("<=>", self.all([&**a, b])?), true),
            Expr::IsNotDistinctFrom(a, b) => (operator("<=>", self.all([&**a, b])?), false),
            Expr::In { expr, target: ast::InTarget::List(list), negated, .. } => {
                (operator("in", self.all([&**expr].into_iter().chain(list))?), *negated)
            }
            Expr::Between { expr, negated, low, high } => {
                let bounds = [operator(">=", self.all([&**expr, low])?), operator("<=", self.all([&**expr, high])?)];
                (operator("and", bounds.into()), *negated)
            }
            Expr::Like { negated, any, expr: text, pattern, escape_char }
            | Expr::ILike { negated, any, expr: text, pattern, escape_char } => {
                let name = if matches!(expr, Expr::Like { .. }) { "like" } else { "ilike" };
                let (junction, patterns) = quantified(pattern, *any);
                let mut tests = Vec::new();
                for pattern in patterns {
                    let test = call(name, self.all([&**text, pattern].into_iter().chain(escape_char.as_deref()))?);
                    tests.push(self::negated(test, *negated));
                }
                (if tests.len() == 1 { tests.remove(0) } else { operator(junction, tests) }, false)
            }
            Expr::RLike { negated, expr, pattern, .. } => (call("rlike", self.all([&**expr, pattern])?), *negated),
            _ => (self.worded_call(expr)?, false),
        };
        Ok(negated(syntax, is_negated))
    }

    /// The functions that have keywords between their arguments.
    fn worded_call(&mut self, expr: &Expr) -> Checked<Syntax> {
        Ok(match expr {
            Expr::Substring { expr, substring_from, substring_for, .. } if substring_from.is_some() => call(
                "substring",
                self.all([expr].into_iter().chain(substring_from).chain(substring_for).map(|it| &**it))?,
            ),
            Expr::Position { expr, r#in } => call("locate", self.all([&**expr, r#in])?),
            Expr::Trim { trim_where, trim_what, expr, trim_characters } => {
                let name = match trim_where {
                    Some(ast::TrimWhereField::Leading) => "ltrim",
                    Some(ast::TrimWhereField::Trailing) => "rtrim",
                    _ => "trim",
                };
                let arguments = trim_what.as_deref().into_iter().chain([&**expr]);
                call(name, self.all(arguments.chain(trim_characters.iter().flatten()))?)
            }
            Expr::Extract { field, expr, .. } => {
                let source = self.syntax(expr)?;
                call("date_part", vec![self.here(literals::text(field.to_string())), source])
            }
            Expr::Ceil { expr: number, field } | Expr::Floor { expr: number, field } => {
                let mut arguments = self.all([&**number])?;
                match field {
                    CeilFloorKind::Scale(scale) => arguments.push(self.value(scale, "")?),
                    CeilFloorKind::DateTimeField(ast::DateTimeField::NoDateTime) => {}
                    CeilFloorKind::DateTimeField(_) => return Err(Mistake::unsupported("Rounding with TO")),
                }
                call(if matches!(expr, Expr::Ceil { .. }) { "ceil" } else { "floor" }, arguments)
            }
            Expr::Subquery(_) | Expr::Exists { .. } | Expr::In { .. } => {
                return Err(Mistake::unsupported("A subquery"));
            }
            other => return Err(Mistake::unsupported(quoted(&other.to_string()))),
        })
    }

    fn name(&mut self, names: &[ast::Ident]) -> Syntax {
        self.mark(names[0].span.union(&names[names.len() - 1].span));
        self.here(Term::Name(names.iter().map(|name| name.value.clone()).collect()))
    }

    fn value(&mut self, value: &ast::ValueWithSpan, sign: &str) -> Checked<Syntax> {
        self.mark(value.span);
        Ok(self.here(match &value.value {
            Value::Null => literals::scalar(Datum::Null, Type::Null),
            Value::Boolean(flag) => literals::scalar(Datum::Bool(*flag), Type::Boolean),
            Value::Number(digits, is_long) => {
                literals::number(&format!("{sign}{digits}{}", if *is_long { "L" } else { "" }))?
            }
            Value::SingleQuotedString(text) => literals::text(text),
            Value::Placeholder(sign) if sign == "?" => return Err(Flaw::Placeholder.into()),
            Value::HexStringLiteral(hex) => literals::binary(hex)?,
            other => return Err(Mistake::unsupported(quoted(&other.to_string()))),
        }))
    }

    fn access(&mut self, root: &Expr, steps: &[AccessExpr]) -> Checked<Syntax> {
        if self.depth + steps.len() > MAX_DEPTH {
            return Err(Mistake::over_limit(MAX_DEPTH, "level"));
        }
        let root = self.syntax(root)?;
        steps.iter().try_fold(root, |of, step| match step {
            AccessExpr::Dot(Expr::Identifier(name)) => Ok(member(of, self.here(literals::text(&name.value)))),
            AccessExpr::Subscript(Subscript::Index { index }) => Ok(member(of, self.syntax(index)?)),
            other => Err(Mistake::unsupported(quoted(&other.to_string()))),
        })
    }

    fn unary(&mut self, op: &UnaryOperator, operand: &Expr) -> Checked<Syntax> {
        let name = match (op, operand) {
            // The sign belongs to the number, so that the smallest INT is one.
            (UnaryOperator::Minus, Expr::Value(value)) if matches!(value.value, Value::Number(..)) => {
                return self.value(value, "-");
            }
            (UnaryOperator::Not | UnaryOperator::BangNot, _) => return Ok(negated(self.syntax(operand)?, true)),
            (UnaryOperator::Minus, _) => "negative",
            (UnaryOperator::Plus, _) => "positive",
            _ => return Err(Mistake::unsupported(format!("The operator {op}"))),
        };
        Ok(call(name, self.all([operand])?))
    }

    fn binary<'e>(&mut self, mut left: &'e Expr, op: &BinaryOperator, right: &'e Expr) -> Checked<Syntax> {
        use BinaryOperator::*;
        if has_pipes_for_or(left, op) {
            return Err(Flaw::PipesForOr.into());
        }
        // These take any number of operands, so that a long chain stays flat.
        let mut operands = vec![right];
        while let (And | Or | StringConcat, Expr::BinaryOp { left: further, op: same, right }) = (op, left)
            && same == op
        {
            operands.push(right);
            left = further;
        }
        let operands = self.all([left].into_iter().chain(operands.into_iter().rev()))?;
        let name = match op {
            StringConcat => return Ok(call("concat", operands)),
            And => "and",
            Or => "or",
            Eq => "=",
            NotEq => "<>",
            Lt => "<",
            LtEq => "<=",
            Gt => ">",
            GtEq => ">=",
            Spaceship => "<=>",
            Plus => "+",
            Minus => "-",
            Multiply => "*",
            Divide => "/",
            Modulo => "%",
            MyIntegerDivide => "div",
            BitwiseAnd => "&",
            BitwiseOr => "|",
            BitwiseXor => "^",
            _ => return Err(Mistake::unsupported(format!("The operator {op}"))),
        };
        Ok(operator(name, operands))
    }

    fn case(&mut self, operand: Option<&Expr>, branches: &[ast::CaseWhen], other: Option<&Expr>) -> Checked<Syntax> {
        let mut operands = Vec::new();
        for ast::CaseWhen { condition, result } in branches {
            operands.push(match operand {
                Some(operand) => operator("=", self.all([operand, condition])?),
                None => self.syntax(condition)?,
            });
            operands.push(self.syntax(result)?);
        }
        operands.extend(self.all(other)?);
        Ok(operator("case", operands))
    }

    fn function(&mut self, function: &ast::Function) -> Checked<Syntax> {
        if let Some(name) = function.name.0[0].as_ident() {
            self.mark(name.span);
        }
        let (at, name) = (self.at, function.name.to_string().to_lowercase());
        if function.over.is_some() {
            return Err(Mistake::unsupported("A window function"));
        }
        let arguments = plain_arguments(function).ok_or_else(|| Mistake::unsupported(quoted(&function.to_string())))?;
        let mut lowered = self.all(arguments)?;
        // A unit comes as a bare word, and gives dateadd and datediff another meaning.
        let worded = match &*name {
            "timestampadd" | "dateadd" | "date_add" => Some("timestampadd"),
            "timestampdiff" | "datediff" | "date_diff" => Some("timestampdiff"),
            _ => None,
        };
        if let (Some(name), [unit, _, _]) = (worded, &mut lowered[..])
            && let Term::Name(word) = &unit.term
        {
            unit.term = literals::text(word.join("."));
            return Ok(Syntax { at, term: Term::Call(name.into(), lowered) });
        }
        Ok(Syntax { at, term: Term::Call(name, lowered) })
    }
}
