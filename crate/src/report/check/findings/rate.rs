//! The finding that a run drops more or less than its recipe expects.

use super::FindingKind::UnexpectedRate;
use super::{Case, Finding, Severity};
use crate::plan::recipe::Period;
use crate::report::check::evidence::Evidence;
use crate::report::check::phrases::agreeing;
use crate::report::check::rates::{PeriodRate, Rate, measure};
use crate::words::{count, counted, limit_percent};

pub async fn finding(case: &Case<'_>, evidence: &mut Evidence) -> Option<Finding> {
    let expected = case.run.recipe.expected_rate.as_ref()?;
    let range = format!("the expected {}", [expected.min, expected.max].map(limit_percent).join(" to "));
    let warning = |n, rows| Finding::new(UnexpectedRate, Severity::Warning, n, rows);
    let report = match measure(case.run, None, evidence).await {
        Ok((report, _)) => report,
        Err(error) => {
            let title = format!("The rate can't be compared with {range}");
            return Some(warning(0, evidence.rows(|_| true)).saying(title, error.to_string()));
        }
    };
    if report.overall.rows_in == 0 {
        report.overall.outside?;
        let text = "An empty input often means that the step before this one failed.".into();
        let title = format!("No rows came in, so the rate is below {range}");
        return Some(warning(0, evidence.rows(|_| true)).saying(title, text));
    }
    let dropped = |rate: &Rate| rate.rows_in - rate.rows_out;
    let share = |rate: &Rate| {
        format!("{} of {} dropped ({})", count(dropped(rate)), counted(rate.rows_in, "row"), rate.percent)
    };
    let Some((per, rows)) = expected.per.as_ref().zip(report.outside_rows) else {
        report.overall.outside?;
        let n = dropped(&report.overall);
        let title = format!("{} dropped, which is outside {range}", agreeing(n, "row", "is", "are"));
        let text = format!("The file has {}.", share(&report.overall));
        return Some(warning(n, evidence.rows(|_| true)).saying(title, text));
    };
    let excess = |period: &&PeriodRate| (expected.min - period.rate.rate).max(period.rate.rate - expected.max);
    let outside = report.periods.iter().filter(|period| period.rate.outside.is_some());
    let worst = outside.max_by(|a, b| excess(a).total_cmp(&excess(b)))?;
    let (one, many) = match per {
        Period::Batch => ("batch", "batches"),
        Period::Day(_) => ("day", "days"),
        Period::Group(_) => ("group", "groups"),
    };
    let (n, periods) = (report.outside_count, report.period_count);
    let (noun, are) = (if periods == 1 { one } else { many }, if n == 1 { "is" } else { "are" });
    let title = format!("{} of {} {noun} {are} outside {range} of rows dropped", count(n), count(periods));
    let name = Vec::from_iter(worst.period.iter().map(|value| value.as_deref().unwrap_or("null"))).join(", ");
    let zone = if matches!(per, Period::Day(_)) { "the UTC " } else { "" };
    let text = format!(
        "The furthest out is {zone}{one} {name}, with {}. The whole file has {}.",
        share(&worst.rate),
        share(&report.overall),
    );
    Some(warning(n, rows).saying(title, text))
}
