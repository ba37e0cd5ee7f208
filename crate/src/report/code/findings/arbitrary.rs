//! A survivor that Spark is free to choose, among rows that differ.

use super::choice::{Choice, Manner};
use super::keeps_oldest::tells_age;
use super::study::{Found, Study};
use crate::engine::frame::origin;
use crate::engine::verdicts::{ARBITRARY, UNCOMPARED};
use crate::error::Result;
use crate::expr::aggregates::{Method, Rank};
use crate::plan::frame::{Formula, Frame, Order};
use crate::report::code::cells::{cell, described, differs, is_null, names};
use crate::report::code::fix::{CodeFix, Fix, directed};
use crate::table::Field;

const DEED: &str = "leaves it to Spark which row stays";
/// More would not read as an ordering that someone meant.
const MOST_TIE_BREAKERS: usize = 3;
/// A large table can't hold all of its columns, so its rows are compared in the first few.
const COLUMNS_IF_LARGE: usize = 6;

pub async fn find(study: &Study<'_>) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    // Across a stream's batches the first row does win, and its run knows where Spark is free all the same.
    let is_free = |choice: &&Choice| !choice.step.is_stream || study.output.run.verdicts.count(ARBITRARY) > 0;
    for choice in study.choices.iter().filter(is_free) {
        found.extend(in_choice(study, choice).await?);
    }
    Ok(found)
}

/// Whether a sort seems to settle such a choice. No order of rows would show it: our sorts last, and Spark's need not.
pub async fn is_after_a_sort(study: &Study<'_>) -> Result<bool> {
    for choice in &study.choices {
        let is_sorted = matches!(choice.manner, Manner::AnyRow | Manner::AnyValue(_)) && !choice.order.is_empty();
        if is_sorted && in_choice(study, choice).await?.is_some() {
            return Ok(true);
        }
    }
    Ok(false)
}

async fn in_choice(study: &Study<'_>, choice: &Choice<'_>) -> Result<Option<Found>> {
    let (at, mut taken, heeds_order) = match choice.manner {
        Manner::AnyRow => (choice.step.at, study.carried(choice.step), false),
        Manner::AnyValue(by) => (choice.step.at, by.arguments[..1].to_vec(), false),
        Manner::Extreme(by) if by.arguments.len() == 2 => (by.at, by.arguments[..1].to_vec(), true),
        Manner::Ranked { by, .. } if matches!(by.function.method, Method::Rank(Rank::RowNumber)) => {
            (choice.order[choice.order.len() - 1].at, study.carried(choice.step), true)
        }
        _ => return Ok(None),
    };
    if study.output.run.job.table.is_too_large_to_hold() {
        taken.truncate(COLUMNS_IF_LARGE);
    }
    let skips_nulls = matches!(choice.manner, Manner::AnyValue(by) if by.function.ignores_nulls);
    let (fields, sorting) = (study.read(choice.input, &taken).await?, study.sorting(choice).await?);
    let (mut breakers, mut example) = (Vec::new(), None);
    let is_uncompared = cfg!(feature = "full") && study.output.run.verdicts.count(UNCOMPARED) > 0;
    let object = |rows: &[u32]| {
        let best = sorting.best(rows);
        let is_rival = |&row: &usize| match heeds_order {
            true => sorting.compare(row, best).is_eq(),
            false => !(skips_nulls && is_null(&fields[0], row)),
        };
        let mut rivals = rows.iter().map(|&row| row as usize).filter(is_rival);
        let (first, mut is_open) = (rivals.next()?, false);
        if is_uncompared {
            return rivals.next().map(drop);
        }
        for row in rivals {
            let mut columns = breakers.iter().copied().chain(0..fields.len());
            let Some(column) = columns.find(|&column| differs(&fields[column], first, row)) else { continue };
            breakers.extend(Some(column).filter(|it| !breakers.contains(it)));
            example.get_or_insert((column, [first, row]));
            is_open = true;
        }
        is_open.then_some(())
    };
    let hits = study.groups(choice.input, choice.keys, object).await?;
    let Some(hits) = hits else { return Ok(None) };
    let Some((column, pair)) = example else {
        let text = format!(
            "{} another row on the next run. That is harmless if the rows that tie are exact copies, but the table is \
             too large to compare them.",
            hits.keys_that("may keep", "may keep"),
        );
        return Ok(Some(Found {
            at,
            deed: DEED.into(),
            text,
            frame: choice.input.clone(),
            rows: hits.rows,
            fix: None,
        }));
    };

    let [first, second] = pair.map(|row| cell(&fields[column], row));
    let key = match choice.keys {
        [] => String::new(),
        keys => format!(" with {}", described(&study.read(choice.input, keys).await?, pair[0])),
    };
    let tie = if heeds_order { format!(" tie on {}, and", names(&sorting.fields)) } else { String::new() };
    let sort = match choice.order.first().filter(|_| !heeds_order) {
        Some(term) => format!(" The sort on line {} doesn't settle it: a shuffle may undo that order.", term.at.line()),
        None => String::new(),
    };
    let breakers = Vec::from_iter(breakers.into_iter().map(|column| fields[column].clone()));
    let label = format!("Break ties by {}", names(&breakers).replace('`', ""));
    Ok(Some(Found {
        at,
        deed: DEED.into(),
        text: format!(
            "Rows{key}{tie} differ in {}: {first} and {second}. {} another row on the next run.{sort}",
            fields[column].name,
            hits.keys_that("may keep", "may keep"),
        ),
        frame: choice.input.clone(),
        rows: hits.rows,
        fix: match choice.manner {
            Manner::Ranked { .. } => study.text.fix(label, |fix| break_ties(fix, choice, &breakers)),
            Manner::AnyRow if choice.order.is_empty() => keep_newest(study, choice, &taken).await?,
            Manner::AnyRow => study.text.fix("Rank in a window", |fix| rank_in_window(fix, choice, &choice.order)),
            _ => None,
        },
    }))
}

fn break_ties(fix: &mut Fix, choice: &Choice, breakers: &[Field]) -> Option<()> {
    let last = choice.order.last().filter(|_| breakers.len() <= MOST_TIE_BREAKERS)?;
    let mut terms = String::new();
    for name in breakers.iter().map(|field| field.name.trim_matches('`')) {
        let namesakes = choice.input.attributes.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        terms += &format!(", {}", (namesakes.count() == 1).then(|| fix.named(name, last.value.at()))??);
    }
    // A subquery's LIMIT is a window too, whose order nobody wrote.
    let written = fix.order_range(last).filter(|term| !fix.text.source[term.clone()].to_lowercase().contains("select"));
    fix.insert(written?.end, terms)
}

/// Ranks by the last column that tells a row's age, and in which some key's rows differ.
async fn keep_newest(study: &Study<'_>, choice: &Choice<'_>, columns: &[Formula]) -> Result<Option<CodeFix>> {
    for value in columns.iter().rev() {
        if choice.step.is_stream || !tells_age(study, choice.input, value).await? {
            continue;
        }
        let field = study.read_one(choice.input, value).await?;
        let varies = |rows: &[u32]| rows.iter().find(|&&row| differs(&field, rows[0] as usize, row as usize)).map(drop);
        if study.groups(choice.input, choice.keys, varies).await?.is_some() {
            let order = [Order { value: value.clone(), descending: true, nulls_first: false, at: choice.step.at }];
            let label = format!("Keep the newest by {}", field.name.trim_matches('`'));
            return Ok(study.text.fix(label, |fix| rank_in_window(fix, choice, &order)));
        }
    }
    Ok(None)
}

/// Puts a window with this order in place of `dropDuplicates`.
fn rank_in_window(fix: &mut Fix, choice: &Choice, order: &[Order]) -> Option<()> {
    let (at, attributes) = (choice.step.at, &choice.input.attributes);
    let call = fix.text.at(at);
    (call.starts_with("drop") && call.ends_with(')')).then_some(())?;
    // The name that a column of this frame or of the sort's has here.
    let name = |frame, value: &Formula| {
        let Formula::Column { position, .. } = value else { return None };
        let source = |(step, position): (&Frame, usize)| (step.id, position);
        let is_it = |own: &usize| source(origin(choice.input, *own)) == source(origin(frame, *position));
        let name = attributes[(0..attributes.len()).find(is_it)?].name.as_str();
        (attributes.iter().filter(|own| own.name.eq_ignore_ascii_case(name)).count() == 1).then_some(name)
    };
    let mut keys = Vec::new();
    for key in choice.keys {
        // Keys that come from a variable may be others in the next call.
        let written = name(choice.input, key)
            .filter(|it| ["\"", "'"].iter().any(|quote| call.contains(&[quote, *it, quote].concat())));
        keys.push(format!("\"{}\"", written.filter(|it| !it.contains(['.', '"', '`']))?));
    }
    let mut terms = Vec::new();
    for term in order {
        terms.push(directed(&fix.named(name(choice.ordered, &term.value)?, at)?, term, false));
    }
    let rank = ["rn", "_rn"].into_iter().find(|it| !attributes.iter().any(|own| own.name.eq_ignore_ascii_case(it)))?;
    let window = format!("{}.partitionBy({}).orderBy({})", fix.window_class(at)?, keys.join(", "), terms.join(", "));
    let number = fix.function("row_number", at)?;
    let ranked = format!("withColumn(\"{rank}\", {number}().over({window})).filter(\"{rank} = 1\").drop(\"{rank}\")");
    fix.replace(fix.text.range(at), ranked)
}
