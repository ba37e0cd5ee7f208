//! Mistakes in the order that picks each key's row.

use super::{Case, Suspect, WITNESSES};
use crate::engine::batch::ranking::Ranking;
use crate::plan::recipe::{Direction, NullPlacement, OrderTerm, WindowFunction};
use crate::plan::strategies::drop_duplicates;
use crate::plan::{ReadColumn, SortBy, SortKey};
use crate::report::output::reply::DifferenceKind::{ForeignRows, LeakedRows, LostKeys, MissingRows, WrongSurvivors};
use crate::report::output::reply::MistakeKind::{
    self, MissingTieBreak, NoOrder, NullOrder, OtherOrder, TextOrder, Ties,
};
use crate::values::{ValueType, is_number_or_time};

fn terms<'a>(case: &Case<'a>) -> &'a [OrderTerm] {
    case.recipe.order_by.as_deref().unwrap_or_default()
}

/// Whether another order could explain the output. It changes which keys come out only through deletes.
fn is_in_question(case: &Case) -> bool {
    let has = |kind| case.comparison.tally.count(kind) > 0;
    let keys_differ = has(LostKeys) || has(LeakedRows) && case.recipe.function != Some(WindowFunction::Rank);
    !terms(case).is_empty()
        && (case.recipe.delete_when.is_some() || !keys_differ && (has(WrongSurvivors) || has(ForeignRows)))
}

fn word(direction: Direction) -> &'static str {
    if direction == Direction::Asc { "ascending" } else { "descending" }
}

pub fn suspects(case: &Case) -> Vec<Suspect> {
    let mut all = Vec::from_iter(ties(case));
    for (place, term) in terms(case).iter().enumerate().filter(|_| is_in_question(case)) {
        let name = term.column.as_deref().unwrap_or("completeness");
        let mut add = |kind, deed: String, term: OrderTerm| {
            all.push(case.suspect(kind, deed, |recipe| recipe.order_by.get_or_insert_default()[place] = term));
        };
        let (own, other) = match term.direction {
            Some(Direction::Desc) => (Direction::Desc, Direction::Asc),
            _ => (Direction::Asc, Direction::Desc),
        };
        let reversed = format!("orders {name} {}, not {},", word(other), word(own));
        // Spark moves the nulls with the direction. pandas and DuckDB leave them last.
        for nulls in [None, term.nulls] {
            add(MistakeKind::Direction, reversed.clone(), OrderTerm { direction: Some(other), nulls, ..term.clone() });
        }
        if term.column.is_some() {
            let as_text = OrderTerm { kind: Some(ValueType::Text), format: None, unreadable: None, ..term.clone() };
            add(TextOrder, format!("orders {name} as text, as Spark does with a string column,"), as_text);
            let is_first = term.nulls.map_or(own == Direction::Asc, |nulls| nulls == NullPlacement::First);
            let (nulls, side) = if is_first { (NullPlacement::Last, "last") } else { (NullPlacement::First, "first") };
            add(
                NullOrder,
                format!("puts the nulls of {name} {side}"),
                OrderTerm { nulls: Some(nulls), ..term.clone() },
            );
        }
        if place > 0 {
            let deed = format!("doesn't break ties by {name}");
            all.push(case.suspect(MissingTieBreak, deed, |recipe| recipe.order_by = Some(terms(case)[..place].into())));
        }
    }
    all
}

fn ties(case: &Case) -> Option<Suspect> {
    let (other, symptom, deed) = match case.recipe.function? {
        WindowFunction::RowNumber => {
            (WindowFunction::Rank, LeakedRows, "keeps every tie, with rank() for row_number(),")
        }
        WindowFunction::Rank => {
            (WindowFunction::RowNumber, MissingRows, "keeps one row of a tie, with row_number() for rank(),")
        }
    };
    (case.comparison.tally.count(symptom) > 0).then(|| case.suspect(Ties, deed, |recipe| recipe.function = Some(other)))
}

/// The columns of numbers or times by which the wrong survivors beat the right ones.
pub async fn other_columns(case: &Case<'_>) -> Vec<Suspect> {
    let comparison = case.comparison;
    let wrong = comparison.tally.rows(WrongSurvivors).take(WITNESSES).filter_map(|row| comparison.likeness.origin(row));
    let upsets = Vec::from_iter(wrong.filter_map(|row| Some([row, comparison.run.verdicts.related_row(row)?])));
    let mut all = Vec::new();
    for column in case.columns().into_iter().filter(|_| is_in_question(case)) {
        let field = &case.table.fields[column];
        let is_value = |&[row, _]: &[usize; 2]| field.cells.text(row).is_some_and(|text| is_number_or_time(&text));
        let by = SortBy::Column(ReadColumn { column, options: Default::default() });
        if upsets.iter().any(is_value)
            && let Ok(ascending) =
                Ranking::new(case.table, &[SortKey { by, descending: false, nulls_first: true }]).await
        {
            let orders = Vec::from_iter(upsets.iter().map(|&[wrong, right]| ascending.compare(wrong, right)));
            let direction = match (orders.iter().any(|it| it.is_lt()), orders.iter().any(|it| it.is_gt())) {
                (true, false) => Direction::Asc,
                (false, true) => Direction::Desc,
                _ => continue,
            };
            let term = OrderTerm { column: Some(field.name.clone()), direction: Some(direction), ..Default::default() };
            let deed = format!("orders by {} {}", field.name, word(direction));
            all.push(case.suspect(OtherOrder, deed, |recipe| recipe.order_by = Some(vec![term])));
        }
    }
    all
}

/// Any row of a key fits this, so it is the last to be tried.
pub fn no_order(case: &Case) -> Vec<Suspect> {
    let deed = "keeps any row of a key, as dropDuplicates does even after a sort,";
    let suspect = case.suspect(NoOrder, deed, |recipe| {
        recipe.order_by = None;
        if recipe.dedupe_new.is_none() {
            (recipe.strategy, recipe.function) = (&drop_duplicates::STRATEGY, None);
        }
    });
    Vec::from_iter(is_in_question(case).then_some(suspect))
}
