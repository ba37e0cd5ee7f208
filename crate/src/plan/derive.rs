//! Binds a recipe's expressions. They are evaluated here, since what follows is typed by the columns that they make.

use std::cell::OnceCell;
use std::rc::Rc;

use super::Step;
use super::computed::{ByName, Computed, Derivation};
use super::recipe::Recipe;
use crate::error::{Error, RecipeError, Result};
use crate::expr::{self, Expr, Parsed, TextRule};
use crate::read::paths::reach;
use crate::table::{Table, loose_name};

const MAX_COMPUTED: usize = 100;

/// What a derived table remembers of its making.
pub struct Derived {
    pub settings: Derivation,
    /// The table before it.
    source: Rc<Table>,
    /// The filter, with the computed columns that it names written into it, and the rows that pass.
    filter: Option<(Expr, Rc<Vec<bool>>)>,
    /// Each after those that it uses.
    pub columns: Vec<(usize, Expr)>,
}

impl Derived {
    /// By row: whether the filter lets it pass, if there is one.
    pub fn passes(&self) -> Option<&Rc<Vec<bool>>> {
        self.filter.as_ref().map(|(_, passes)| passes)
    }

    pub fn of(table: &Table) -> Option<&Self> {
        table.cache::<OnceCell<Self>>().get().or_else(|| Self::of(table.base.as_ref()?))
    }
}

impl Derivation {
    fn of(recipe: &Recipe) -> Self {
        let ordered =
            recipe.order_by.iter().flatten().filter_map(|term| Some((term.column.clone()?, term.value_options())));
        let timed =
            recipe.stream.iter().filter_map(|stream| Some((stream.event_time.clone()?, stream.value_options())));
        let mut read_as = recipe.read_as.clone().unwrap_or_default().0;
        for (column, options) in ordered.chain(timed).filter(|(_, options)| options.format.is_some()) {
            if read_as.iter().all(|(known, _)| *known != column) {
                read_as.push((column, options));
            }
        }
        let read_as = (!read_as.is_empty()).then_some(ByName(read_as));
        Self { computed: recipe.computed.clone(), filter: recipe.filter.clone(), read_as }
    }

    /// A column in `read_as` that the table lacks is one that this expression doesn't read.
    pub async fn bind(&self, parsed: &Parsed, table: &Rc<Table>, inlined: &[(String, Expr)]) -> Result<Expr> {
        let named = self.read_as.iter().flat_map(|read_as| &read_as.0);
        let chosen = Vec::from_iter(named.filter_map(|(name, options)| Some((table.find(name).ok()?, *options))));
        parsed.bind_by(table, inlined, TextRule::AsOrdering(&chosen)).await
    }
}

struct Formula<'a> {
    name: &'a str,
    parsed: Parsed,
}

impl Formula<'_> {
    fn is_named_in(&self, other: &Parsed) -> bool {
        let own = loose_name(self.name);
        let is_own = |name: &str| loose_name(name.trim_matches('`')) == own;
        other.names().iter().any(|name| is_own(name) || name.split('.').next().is_some_and(is_own))
    }
}

fn setting_of(name: &str) -> String {
    format!("computed.{name}")
}

/// The table with these computed columns, in place of any that it had. They are null where they fail in a filtered row.
pub async fn derive(table: &Rc<Table>, settings: &Derivation) -> Result<Rc<Table>> {
    let settings =
        &Derivation { computed: settings.computed.clone().filter(|it| !it.0.is_empty()), ..settings.clone() };
    let source = match Derived::of(table) {
        Some(known) if known.settings == *settings => return Ok(table.clone()),
        Some(known) => known.source.clone(),
        None => table.clone(),
    };
    if settings.computed.is_none() && settings.filter.is_none() {
        return Ok(source);
    }
    let formulas = formulas(settings.computed.as_ref(), &source)?;
    let in_filter = |error: Error| error.in_setting("where");
    let condition = settings.filter.as_deref().map(expr::parse).transpose().map_err(in_filter)?;
    let names = formulas.iter().map(|formula| &formula.parsed).chain(&condition).flat_map(Parsed::names);
    let mut table = reach(&source, &Vec::from_iter(names)).await?;

    let mut filter = None;
    if let Some(condition) = &condition {
        let inlined = inline(settings, &formulas, condition, &table).await?;
        let condition = settings.bind(condition, &table, &inlined).await.map_err(in_filter)?;
        let passes = condition.holds(&table, None).await.map_err(in_filter)?;
        filter = Some((condition, Rc::new(passes)));
    }

    let (passes, mut columns) = (filter.as_ref().map(|(_, passes)| passes), Vec::new());
    for Formula { name, parsed } in &formulas {
        let passing = passes.map_or_else(|| table.clone(), |passes| table.within(passes.clone()).into());
        let in_formula = |error: Error| error.in_setting(&setting_of(name));
        let expression = settings.bind(parsed, &passing, &[]).await.map_err(in_formula)?;
        let field = expression.evaluate(&passing, name, passes.map(|it| &it[..])).await.map_err(in_formula)?;
        columns.push((table.fields.len(), expression));
        table = table.with_fields([field]).into();
    }
    let table = table.with_fields([]);
    table.cache::<OnceCell<_>>().get_or_init(|| Derived { settings: settings.clone(), source, filter, columns });
    Ok(table.into())
}

/// The recipe's table, the steps that come before its strategy's, and the one that comes after.
pub(super) async fn bind_expressions(
    table: &Rc<Table>,
    recipe: &Recipe,
) -> Result<(Rc<Table>, Vec<Step>, Option<Step>)> {
    let settings = Derivation::of(recipe);
    let (mut table, mut steps) = (derive(table, &settings).await?, Vec::new());
    let mut passing = None;
    if let Some(Derived { filter, columns, .. }) = Derived::of(&table) {
        passing = filter.as_ref().map(|(_, passes)| passes.clone());
        steps.extend(filter.clone().map(|(condition, passes)| Step::Filter { condition, passes }));
        steps.extend(columns.iter().cloned().map(|(column, expression)| Step::Compute { column, expression }));
    }
    let Some(text) = &recipe.delete_when else { return Ok((table, steps, None)) };
    let in_setting = |error: Error| error.in_setting("deleteWhen");
    let parsed = expr::parse(text).map_err(in_setting)?;
    table = reach(&table, &parsed.names()).await?;
    let passing = passing.map_or_else(|| table.clone(), |passes| table.within(passes).into());
    let condition = settings.bind(&parsed, &passing, &[]).await.map_err(in_setting)?;
    condition.check_condition().map_err(in_setting)?;
    Ok((table, steps, Some(Step::Delete { condition })))
}

/// Each after those that it uses. Tools reorder a JSON object's members, so the order written can't be relied on.
fn formulas<'a>(computed: Option<&'a Computed>, table: &Table) -> Result<Vec<Formula<'a>>> {
    let written = computed.map_or(&[][..], |computed| &computed.0);
    if written.len() > MAX_COMPUTED {
        return Err(RecipeError::TooManyColumns(MAX_COMPUTED).at("computed"));
    }
    let mut waiting: Vec<Formula> = Vec::new();
    for (name, text) in written {
        let (wanted, setting) = (loose_name(name), setting_of(name));
        let mut taken = table.fields.iter().map(|field| &*field.name).chain(waiting.iter().map(|formula| formula.name));
        if let Some(by) = taken.find(|other| loose_name(other) == wanted) {
            return Err(RecipeError::NameTaken { name: name.clone(), by: by.into() }.at(&setting));
        }
        if wanted.is_empty() {
            return Err(RecipeError::UnnamedColumn.at(&setting));
        }
        waiting.push(Formula { name, parsed: expr::parse(text).map_err(|error| error.in_setting(&setting))? });
    }
    let mut ordered = Vec::new();
    while let Some(first) = waiting.first() {
        let is_ready = |formula: &Formula| !waiting.iter().any(|other| other.is_named_in(&formula.parsed));
        let Some(ready) = waiting.iter().position(is_ready) else {
            let names = waiting.iter().map(|formula| formula.name.into()).collect();
            return Err(RecipeError::CircularColumns(names).at(&setting_of(first.name)));
        };
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}

/// The formulas that a filter uses, to be written into it as Spark does: `a <> 'n/a' AND n > 5` then guards `n`.
async fn inline(
    settings: &Derivation,
    formulas: &[Formula<'_>],
    condition: &Parsed,
    table: &Rc<Table>,
) -> Result<Vec<(String, Expr)>> {
    let mut used: Vec<&Formula> = Vec::new();
    for formula in formulas.iter().rev() {
        if formula.is_named_in(condition) || used.iter().any(|user| formula.is_named_in(&user.parsed)) {
            used.push(formula);
        }
    }
    let mut inlined = Vec::new();
    for Formula { name, parsed } in used.into_iter().rev() {
        let expression =
            settings.bind(parsed, table, &inlined).await.map_err(|error| error.in_setting(&setting_of(name)))?;
        inlined.push((name.to_string(), expression));
    }
    Ok(inlined)
}
