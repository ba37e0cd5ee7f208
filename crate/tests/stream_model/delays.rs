//! The search for a safe delay, against running the stream at every delay.

use dedup_engine::engine::run::Run;
use dedup_engine::engine::stream::{simulate, trial};
use dedup_engine::engine::verdicts::{FIRST_LOST, LEAKED};
use dedup_engine::read::ReadOptions;
use dedup_engine::report::stream::lasting_harm::harmed_until;
use dedup_engine::report::stream::leaky_delays::leaky_delays;
use dedup_engine::work::finish;
use proptest::prelude::*;

use super::Kind::{KeepFirst, KeepLatest, WithinWatermark};
use super::support::{open_with, run, seeded};
use super::{Case, MS, cases};

/// In milliseconds. No case spans as long.
const LONGEST: i64 = 22;

/// Half of them have only times that can be on time, which the advice needs no simulation for.
fn watermarked() -> impl Strategy<Value = Case> {
    let cases = (cases(), any::<bool>()).prop_map(|(mut case, is_tidy)| {
        case.rows.retain(|row| !is_tidy || row.time > Some(0));
        case
    });
    cases.prop_filter("has a watermark", |case| case.has_watermark() && case.rows.iter().any(|row| row.time.is_some()))
}

fn run_of(case: &Case, deletes: bool) -> Run {
    let mut recipe = case.recipe();
    recipe["deleteWhen"] = deletes.then_some("part = 1").into();
    let options = ReadOptions { footer_lines: Some(0), ..ReadOptions::default() };
    run(&open_with(case.csv(), &options).unwrap(), None, recipe).unwrap()
}

/// The lost keys and the leaked rows.
fn harm(run: &Run, delay: i64, idle: bool) -> [usize; 2] {
    let (verdicts, _) = finish(simulate(&run.job, run.timeline().unwrap().stream.with_delay(delay * MS, idle)));
    [FIRST_LOST, LEAKED].map(|flag| verdicts.count(flag))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_advice_is_the_first_delay_that_does_no_harm(case in watermarked(), deletes in prop::bool::weighted(0.2), step in 1..3usize) {
        let run = run_of(&case, deletes);
        let advice = finish(run.advise_delay(Some(&format!("{step} milliseconds"))))?;
        let is_safe = |&delay: &i64| [true, false].iter().all(|&idle| harm(&run, delay, idle) == [0, 0]);
        let expected = (0..=LONGEST).step_by(step).find(is_safe).filter(|_| !advice.needs_arrival_column);
        // State counts a missing time as 1970, and no delay is advised for reaching back to that.
        let may_reach_back = matches!(case.kind, WithinWatermark | KeepFirst | KeepLatest) && case.rows.iter().any(|row| row.time.is_none());
        prop_assert_eq!(advice.delay_ms, expected.filter(|_| advice.delay_ms.is_some() || !may_reach_back));
    }

    #[test]
    fn the_leaky_delays_leak_and_for_plain_keys_no_others_do(case in watermarked(), deletes in prop::bool::weighted(0.2)) {
        let run = run_of(&case, deletes);
        let leaky = finish(leaky_delays(&run.job, &run.timeline()?.stream, -1));
        let is_plain = leaky.is_all_harm || !deletes && !case.judged_by_part && case.rows.iter().all(|row| row.time.is_some());
        for delay in 0..=LONGEST {
            let is_listed = leaky.spans.iter().any(|&[after, until]| after < delay * MS && delay * MS <= until);
            let leaks = [true, false].iter().any(|&idle| harm(&run, delay, idle)[1] > 0);
            prop_assert!(is_listed == leaks || leaks && !is_plain, "at {} ms, listed: {}", delay, is_listed);
        }
    }

    #[test]
    fn harm_lasts_as_long_as_is_said(case in watermarked(), deletes in prop::bool::weighted(0.2)) {
        let run = run_of(&case, deletes);
        let until = finish(harmed_until(&run.job, &finish(simulate(&run.job, run.timeline()?.stream.clone()))));
        prop_assert_eq!(until >= case.delay * MS, harm(&run, case.delay, case.idle) != [0, 0]);
        for delay in case.delay..=LONGEST.min(until.div_euclid(MS)) {
            prop_assert_ne!(harm(&run, delay, case.idle), [0, 0], "at {} ms", delay);
        }
    }

    #[test]
    fn a_trial_ends_as_the_whole_simulation_does(case in watermarked(), deletes in prop::bool::weighted(0.2)) {
        let run = run_of(&case, deletes);
        let stream = &run.timeline()?.stream;
        let (tried, (verdicts, timeline)) = (finish(trial(&run.job, stream.clone())), finish(simulate(&run.job, stream.clone())));
        prop_assert_eq!((tried.verdicts.fates, tried.verdicts.flags), (verdicts.fates, verdicts.flags));
        prop_assert_eq!(tried.peak_state_rows, timeline.peak_state_rows());
    }
}
