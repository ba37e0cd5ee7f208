//! Keys that would match but for how they are written.

use std::borrow::Cow;
use std::rc::Rc;

use super::FindingKind::{self, LeadingZeros, LetterCase, OuterSpaces, UnicodeForm};
use super::inferred::{Merges, families};
use super::{Case, Finding, Fix, RecipeChange, Severity};
use crate::error::Result;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::{agreeing, values};
use crate::report::check::{ids_of_cells, repeating};
use crate::report::lookalikes::loosen;
use crate::table::column::{ColumnRef, ColumnType, respelled};
use crate::table::keys::{KeyIds, KeyMatch, KeySpec};
use crate::table::{Field, Table};
use crate::values::matching::match_keys;
use crate::words::row_number;

type Respell = fn(&ColumnRef) -> ColumnRef;

/// Each step ignores what the ones before it do, and one thing more.
const STEPS: [(FindingKind, &str, Respell); 4] = [
    (OuterSpaces, "outer spaces", |cells| KeyMatch { trim: true, ignore_case: false }.apply(cells)),
    (LetterCase, "letter case", |cells| KeyMatch { trim: true, ignore_case: true }.apply(cells)),
    (UnicodeForm, "Unicode form or invisible spaces", |cells| respelled(cells, loosen)),
    (LeadingZeros, "leading zeros", loosest),
];

fn loosest(cells: &ColumnRef) -> ColumnRef {
    respelled(cells, |text| match loosen(text) {
        text if text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()) => {
            Cow::Owned(text[..text.len() - 1].trim_start_matches('0').to_owned() + &text[text.len() - 1..])
        }
        text => text,
    })
}

pub async fn findings(case: &Case<'_>, evidence: &mut Evidence) -> Result<Vec<Finding>> {
    let (job, table) = (&case.run.job, case.table);
    let (spec, cells) = (&job.key_spec, job.key_spec.cells(table).await?);
    let is_text = |column: usize| {
        table.fields[column].kind == ColumnType::Text && spec.event_time.is_none_or(|(time, _)| time != column)
    };
    let spelled = |respell: Respell| {
        let column =
            |(cells, &column): (&ColumnRef, &usize)| if is_text(column) { respell(cells) } else { cells.clone() };
        Vec::from_iter(cells.iter().zip(&spec.columns).map(column))
    };
    let ids_of = async |rows: &Rc<Vec<u32>>, respell: Respell| ids_of_cells(table, spelled(respell), rows).await;
    // One pass over all the keys finds the few that have a lookalike at all.
    let lookalikes = match spec.columns.iter().any(|&column| is_text(column)) {
        true => case.keys_alike_in(&spelled(loosest), job.keys.first_rows.clone()).await,
        false => Vec::new(),
    };
    let (merges, mut findings) = (Merges::of(case).await?, Vec::new());
    if lookalikes.is_empty() && merges.is_none() {
        return Ok(findings);
    }
    let loose = KeyIds::of_repeats(&lookalikes, job.keys.count()).await;
    let suspects = repeating(&loose).await;
    if let Some(merges) = &merges {
        findings.extend(merges.finding(case, &loose, evidence).await);
    }
    if suspects.is_empty() {
        return Ok(findings);
    }
    let rows = Rc::new(suspects.iter().map(|&key| job.keys.first_rows[key as usize]).collect::<Vec<_>>());
    let families = families(case, &loose).await;

    let mut matching = spec.matching;
    let (mut before, mut count_before) = (Vec::from_iter(0..rows.len() as u32), rows.len());
    for (kind, what, respell) in STEPS {
        let ids = ids_of(&rows, respell).await;
        let (mut merged, mut pair) = (vec![false; families.count()], None);
        for (index, &row) in rows.iter().enumerate() {
            let first = ids.first_rows[ids.of_row(index)] as usize;
            if before[first] != before[index] {
                merged[families.of_row(row as usize)] = true;
                pair.get_or_insert([rows[first] as usize, row as usize]);
            }
        }
        let n = count_before - ids.count();
        (count_before, before) = (ids.count(), ids.ids);
        let Some([a, b]) = pair else { continue };
        matching.trim |= kind == OuterSpaces;
        matching.ignore_case |= kind == LetterCase;
        // Two spellings may differ in spaces and in case at once.
        if kind == LetterCase && !matching.trim {
            let folded = ids_of(&rows, |cells| KeyMatch { trim: false, ignore_case: true }.apply(cells)).await;
            matching.trim = folded.count() > count_before;
        }
        let change = RecipeChange { matching: Some(matching), ..Default::default() };
        let (fix, advice) = match kind {
            OuterSpaces => (Some(change.labelled("Trim the keys")), ""),
            LetterCase => (Some(change.labelled("Ignore case in keys")), ""),
            UnicodeForm => (case.unicode_fix(&rows), " They look alike but are different characters."),
            _ => (case.leading_zeros_fix(&rows), " If these are numbers, they are one key."),
        };
        let columns: Vec<usize> = spec.columns.iter().copied().filter(|&it| case.differ_in(it, [a, b])).collect();
        let outcome = merges.as_ref().and_then(|merges| merges.sentence(case, [a, b]));
        let text = format!(
            "Row {} has {} and row {} has {}. {}{advice}",
            row_number(a),
            values(table, &columns, a),
            row_number(b),
            values(table, &columns, b),
            outcome.as_deref().unwrap_or("Spark keeps them apart."),
        );
        let title = format!("{} from another only in {what}", agreeing(n, "key", "differs", "differ"));
        let finding = Finding::new(kind, Severity::Warning, n, evidence.keys(&families, move |key| merged[key]));
        findings.push(finding.saying(title, text).fixed_by(fix));
    }
    Ok(findings)
}

/// By key of `left`: a row of `right` that matches it if spaces, case, Unicode form and leading zeros are ignored.
pub async fn loose_matches(
    (left, columns): (&Table, &[usize]),
    keys: &KeyIds,
    (right, partners): (&Table, &[usize]),
) -> Vec<Option<u32>> {
    let loosened = |table: &Table, columns: &[usize]| {
        let field = |&column: &usize| match &table.fields[column] {
            field if field.kind == ColumnType::Text => Field { cells: loosest(&field.cells), ..field.clone() },
            field => field.clone(),
        };
        Table::new(columns.iter().map(field).collect(), table.rows, Vec::new())
    };
    let all = KeySpec::exact((0..columns.len()).collect());
    let found = match_keys(&loosened(left, columns), &all, keys, &loosened(right, partners), &all.columns).await;
    (0..keys.count()).map(|key| found.joined_row(keys, key)).collect()
}

/// Trimming and case folding, if they make any of the `missed` keys of `left` match.
pub async fn folding_fix(
    (left, columns): (&Table, &[usize]),
    keys: &KeyIds,
    (right, partners): (&Table, &[usize]),
    missed: &[bool],
) -> Option<Fix> {
    let spec = KeySpec { matching: KeyMatch { trim: true, ignore_case: true }, ..KeySpec::exact(columns.to_vec()) };
    let folded = match_keys(left, &spec, keys, right, partners).await;
    let helps = (0..keys.count()).any(|key| missed[key] && folded.right_row(key).is_some());
    let change = RecipeChange { matching: Some(spec.matching), ..Default::default() };
    helps.then(|| change.labelled("Trim keys and ignore case"))
}
