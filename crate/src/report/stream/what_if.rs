//! The same stream under other delays, and the smallest delay at which it loses and leaks nothing.
//!
//! Leaks don't fall steadily as the delay grows: a short delay can drop as late a copy that a longer one lets through.
//! So the search goes up from a delay that surely loses a key, and passes over those that surely leak. For most jobs the
//! next one is the answer. For the others a simulation tests it, and says how far to jump if it does harm.

use serde::Serialize;
use ts_rs::TS;

use super::diagnosis::ArrivalOrder;
use super::lasting_harm::harmed_until;
use super::leaky_delays::{LeakyDelays, leaky_delays};
use crate::engine::run::Run;
use crate::engine::stream::watermark::floor_ms;
use crate::engine::stream::{Stream, Trial, simulate, trial};
use crate::engine::verdicts::{FIRST_LOST, LEAKED};
use crate::error::{CallError, Result};
use crate::values::MISSING;
use crate::values::interval::{self, DAY, HOUR, MILLISECOND, MINUTE, SECOND};
use crate::words::{counted, row_number};
use crate::work::Slices;

/// About how many delays a search or a chart tries.
const TRIES: i64 = 60;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Harm {
    pub lost_keys: usize,
    pub leaked_rows: usize,
    pub peak_state_rows: usize,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DelayOutcome {
    pub delay: String,
    pub delay_ms: i64,
    pub idle: Harm,
    pub busy: Harm,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DelayAdvice {
    /// The smallest multiple of `resolution` that loses and leaks nothing, idle or busy. Null if there is none, or if
    /// the file's order can't stand for arrival.
    pub delay: Option<String>,
    pub delay_ms: Option<i64>,
    pub resolution: String,
    pub needs_arrival_column: bool,
    pub text: String,
}

/// Delays worth charting. They reach past the last one that changes the output.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DelayRange {
    pub delays: Vec<String>,
    pub longest_ms: i64,
}

/// Up to `lossy`, some key has only late rows. Past `settled`, no row is late and no key is evicted before its copies.
struct Bounds {
    lossy: i64,
    settled: i64,
    /// The largest round unit, up to a minute, that all event times are multiples of.
    grain: i64,
}

impl Harm {
    pub(super) fn of(Trial { verdicts, peak_state_rows }: &Trial) -> Self {
        Self {
            lost_keys: verdicts.count(FIRST_LOST),
            leaked_rows: verdicts.count(LEAKED),
            peak_state_rows: *peak_state_rows,
        }
    }

    fn is_none(self) -> bool {
        self.lost_keys == 0 && self.leaked_rows == 0
    }
}

/// The smallest round length of time that is at least `least`.
pub(super) fn round_up(least: i64) -> i64 {
    let within =
        [(MILLISECOND, [1, 10, 100, 500]), (SECOND, [1, 5, 10, 30]), (MINUTE, [1, 5, 10, 30]), (HOUR, [1, 2, 6, 12])];
    let mut units = within.into_iter().flat_map(|(unit, counts)| counts.map(|count| unit * count));
    units.find(|&unit| unit >= least).unwrap_or((least + DAY - 1) / DAY * DAY)
}

impl Run {
    fn watermarked(&self) -> Result<(&Stream, i64)> {
        let stream = &self.timeline()?.stream;
        Ok((stream, stream.delay().ok_or(CallError::NoWatermark)?))
    }

    pub(super) async fn rerun(&self, stream: &Stream, delay: i64, idle: bool) -> Trial {
        trial(&self.job, stream.with_delay(delay, idle)).await
    }

    pub async fn try_delay(&self, delay: &str) -> Result<DelayOutcome> {
        let (stream, delay) = (self.watermarked()?.0, interval::parse("delay", delay)?);
        let idle = Harm::of(&self.rerun(stream, delay, true).await);
        let busy = Harm::of(&self.rerun(stream, delay, false).await);
        Ok(DelayOutcome { delay: interval::spell(delay), delay_ms: delay / MILLISECOND, idle, busy })
    }

    pub async fn delay_range(&self) -> Result<DelayRange> {
        let (stream, current) = self.watermarked()?;
        let Bounds { settled, grain, .. } = self.bounds(stream).await;
        let longest = (if settled > 0 { settled } else { current } * 3 / 2).max(4 * grain);
        let step = round_up((longest / TRIES).max(grain));
        let steps = longest / step + 1;
        let delays = (0..=steps).map(|index| interval::spell(index * step)).collect();
        Ok(DelayRange { delays, longest_ms: steps * step / MILLISECOND })
    }

    async fn bounds(&self, stream: &Stream) -> Bounds {
        let (keys, business) = (&self.job.keys, &self.job.business);
        // By business key, the least lateness of its rows. By key, its earliest time so far.
        let (mut least_late, mut earliest) = (vec![i64::MAX; business.count()], vec![i64::MAX; keys.count()]);
        let (mut before, mut newest, mut settled, mut grain) = (0, 0, 0, MINUTE);
        let mut batch_starts = stream.arrival.batches().map(|positions| positions.start).peekable();
        let visit = |position| {
            if batch_starts.next_if_eq(&position).is_some() {
                before = floor_ms(newest);
            }
            let row = stream.arrival.row_at(position);
            let (time, least_late) = (stream.time(row), &mut least_late[business.of_row(row)]);
            if time == MISSING {
                return *least_late = MISSING;
            }
            let earliest = &mut earliest[keys.of_row(row)];
            (*least_late, *earliest) = ((*least_late).min(before - time), (*earliest).min(time));
            (newest, settled) = (newest.max(time), settled.max(before - (*earliest).max(0)));
            while grain > MILLISECOND && time % grain != 0 {
                grain = if grain == MINUTE { SECOND } else { MILLISECOND };
            }
        };
        Slices::new("Measuring lateness", self.job.table.rows).for_each(visit).await;
        let lossy = least_late.into_iter().max().filter(|_| stream.operator.drops_late_rows).unwrap_or(MISSING);
        Bounds { lossy: lossy.clamp(-1, settled), settled, grain }
    }

    /// The first multiple of `resolution` in `(after, until + resolution]` that does no harm.
    async fn search(
        &self,
        stream: &Stream,
        leaky: &LeakyDelays,
        [after, until]: [i64; 2],
        resolution: i64,
    ) -> Option<i64> {
        let (mut spans, mut harmed) = (leaky.spans.iter().peekable(), after);
        'delays: while harmed.div_euclid(resolution) <= until / resolution {
            let delay = (harmed.div_euclid(resolution) + 1) * resolution;
            if let Some(&[_, leaks_until]) = spans.next_if(|span| span[0] < delay) {
                harmed = harmed.max(leaks_until);
                continue;
            }
            if leaky.is_all_harm {
                return Some(delay);
            }
            for idle in [true, false] {
                if !Harm::of(&self.rerun(stream, delay, idle).await).is_none() {
                    let outcome = simulate(&self.job, stream.with_delay(delay, idle)).await;
                    harmed = harmed_until(&self.job, &outcome).await.max(delay);
                    continue 'delays;
                }
            }
            return Some(delay);
        }
        None
    }

    pub async fn advise_delay(&self, resolution: Option<&str>) -> Result<DelayAdvice> {
        let stream = self.watermarked()?.0;
        let Bounds { lossy, settled, grain } = self.bounds(stream).await;
        let fitting = |until: i64| round_up(((until - lossy) / TRIES).max(lossy / 1000).max(grain));
        let chosen = resolution.map(|text| interval::parse("resolution", text)).transpose()?;
        if chosen == Some(0) {
            return Err(CallError::ResolutionTooFine.into());
        }
        let mut resolution = chosen.unwrap_or_else(|| fitting(settled));
        let ArrivalOrder { is_telling, text } = self.arrival_order(stream).await;
        let leaky = &leaky_delays(&self.job, stream, lossy).await;
        let mut found = if is_telling { self.search(stream, leaky, [lossy, settled], resolution).await } else { None };
        // One far-off row can make the first pass coarse.
        while let Some(coarse) = found.filter(|&delay| chosen.is_none() && fitting(delay) < resolution) {
            let Some(finer) = self.search(stream, leaky, [lossy, coarse], fitting(coarse)).await else { break };
            (found, resolution) = (Some(finer), fitting(coarse));
        }
        let text = match found {
            _ if !is_telling => text,
            Some(delay) => format!(
                "For this data, {} loses nothing and leaks nothing, idle or busy. That is this sample's \
                 minimum, in steps of {}, and no guarantee for the next.",
                interval::spell(delay),
                interval::spell(resolution),
            ),
            None => self.why_no_delay(stream, (settled / resolution + 1) * resolution, resolution).await,
        };
        let (delay, delay_ms) = (found.map(interval::spell), found.map(|delay| delay / MILLISECOND));
        Ok(DelayAdvice {
            delay,
            delay_ms,
            resolution: interval::spell(resolution),
            needs_arrival_column: !is_telling,
            text,
        })
    }

    /// Explains a row that still goes wrong at a delay so long that a longer one changes nothing.
    async fn why_no_delay(&self, stream: &Stream, delay: i64, resolution: i64) -> String {
        let (verdicts, timeline) = simulate(&self.job, stream.with_delay(delay, true)).await;
        let run = Run { timeline: Some(timeline), ..Run::plain(self.recipe.clone(), self.job.clone(), verdicts) };
        let mut text =
            format!("Every delay, in steps of {}, loses a key or leaks a duplicate.", interval::spell(resolution));
        let (lost, leaked) = (run.verdicts.count(FIRST_LOST), run.verdicts.count(LEAKED));
        if let Some(row) = (0..self.job.table.rows).find(|&row| run.verdicts.has(row, FIRST_LOST | LEAKED)) {
            let harm = [(lost, counted(lost, "key") + " lost"), (leaked, counted(leaked, "duplicate") + " through")];
            let harm =
                Vec::from_iter(harm.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words)).join(" and ");
            text += &format!(
                " From {} on, that is {harm}. At that delay, row {}: {}",
                interval::spell(delay),
                row_number(row),
                crate::work::finish(run.explain(row)).unwrap().text
            );
        }
        text
    }
}
