//! What to draw for a span of a stream: every row if they are few, or else their density and the problem rows.

use std::ops::Range;

use hashbrown::HashMap;
use serde::Serialize;
use ts_rs::TS;

use super::step::millis;
use crate::engine::run::Run;
use crate::engine::stream::operator::Expiry;
use crate::engine::stream::timeline::Timeline;
use crate::engine::verdicts::{LEAKED, LOST, Mark};
use crate::error::Result;
use crate::table::NO_ROW;
use crate::values::MISSING;
use crate::work::Slices;

const MOST_MARKS: usize = 600;
const MOST_LABELS: usize = 60;
const MOST_LANES: usize = 300;
/// Density has this many cells each way, and problem rows are merged on a grid a quarter as fine.
const CELLS: usize = 160;

/// Times are milliseconds since 1970. A stream without event time has the order of arrival in their place.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Picture {
    pub has_time: bool,
    /// The times in view. A few rows far outside are left outside, so that they don't flatten the rest.
    pub times: [f64; 2],
    /// The span of batches in view. A row's lane is its batch plus how far into that batch it comes.
    pub span: [f64; 2],
    /// The batches in view, or evenly spaced ones among them.
    pub lanes: Vec<Lane>,
    pub marks: Vec<PictureMark>,
    /// For many rows: how many fall in each cell of a square grid, line by line from the top.
    pub density: Option<Vec<Vec<u32>>>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    pub batch: usize,
    pub rows: usize,
    /// Null until a row has moved it, or where the operator makes no use of it.
    pub late_cutoff: Option<f64>,
    pub watermark: Option<f64>,
}

#[derive(Debug, Serialize, TS)]
pub struct PictureMark {
    pub row: usize,
    pub position: usize,
    pub lane: f64,
    pub time: Option<f64>,
    pub mark: Mark,
    /// Its key, where there is room.
    pub label: Option<String>,
    /// How many rows it stands for.
    pub rows: usize,
}

impl Run {
    pub async fn picture(&self, span: Option<[f64; 2]>) -> Result<Picture> {
        let timeline = self.timeline()?;
        let batches = timeline.figures.len() as f64;
        let [top, bottom] = span.unwrap_or([0.0, batches]);
        let span = [top.clamp(0.0, batches), bottom.max(top).clamp(0.0, batches)];
        let positions = timeline.position_at(span[0])..timeline.position_at(span[1]);
        let lanes = timeline.lanes(span);
        let times = timeline.times_in_view(positions.clone(), &lanes);
        let mut picture =
            Picture { has_time: timeline.stream.times.is_some(), times, span, lanes, marks: Vec::new(), density: None };
        if positions.len() > MOST_MARKS {
            self.draw_density(timeline, positions, &mut picture).await;
        } else {
            let is_labelled = positions.len() <= MOST_LABELS;
            picture.marks = positions.map(|position| self.picture_mark(timeline, position, is_labelled)).collect();
        }
        Ok(picture)
    }

    fn picture_mark(&self, timeline: &Timeline, position: usize, is_labelled: bool) -> PictureMark {
        let row = timeline.stream.arrival.row_at(position);
        let spec = &self.job.business_spec;
        let named = spec.columns.iter().filter(|&&column| spec.event_time.is_none_or(|(time, _)| time != column));
        let parts = named.take(2).map(|&column| self.job.table.fields[column].cells.text(row).unwrap_or("null".into()));
        PictureMark {
            row,
            position,
            lane: timeline.schedule.lane(timeline.schedule.batch_at(position), position),
            time: timeline.drawn_time(position),
            mark: self.verdicts.mark(row),
            label: is_labelled.then(|| crate::words::shortened(Vec::from_iter(parts).join(" ").into())),
            rows: 1,
        }
    }

    async fn draw_density(&self, timeline: &Timeline, positions: Range<usize>, picture: &mut Picture) {
        let cell =
            |value: f64, [low, high]: [f64; 2]| (((value - low) / (high - low) * CELLS as f64) as usize).min(CELLS - 1);
        let mut density = vec![vec![0; CELLS]; CELLS];
        let mut merged: HashMap<(usize, usize, bool), usize> = HashMap::new();
        let (schedule, mut batch) = (&timeline.schedule, timeline.schedule.batch_at(positions.start));
        let draw = |position| {
            while schedule.positions(batch).end <= position {
                batch += 1;
            }
            let x = timeline.drawn_time(position).map_or(0, |time| cell(time, picture.times));
            let y = cell(schedule.lane(batch, position), picture.span);
            density[y][x] += 1;
            let row = timeline.stream.arrival.row_at(position);
            if self.verdicts.has(row, LOST | LEAKED) {
                let index = *merged.entry((x / 4, y / 4, self.verdicts.has(row, LOST))).or_insert_with(|| {
                    picture.marks.push(PictureMark { rows: 0, ..self.picture_mark(timeline, position, false) });
                    picture.marks.len() - 1
                });
                picture.marks[index].rows += 1;
            }
        };
        Slices::of("Drawing", positions).for_each(draw).await;
        picture.density = Some(density);
    }

    /// The rows in state after each batch, as the highest count in each of at most `points` runs of batches.
    pub fn state_sizes(&self, points: usize) -> Result<Vec<u32>> {
        let figures = &self.timeline()?.figures;
        let runs = figures.chunks(figures.len().div_ceil(points.max(1)).max(1));
        Ok(runs.map(|run| run.iter().map(|figures| figures.state).max().unwrap_or(0)).collect())
    }
}

impl Timeline {
    #[inline]
    pub fn drawn_time(&self, position: usize) -> Option<f64> {
        match &self.stream.times {
            Some(times) => millis(times[self.stream.arrival.row_at(position)]),
            None => Some(position as f64 + 1.0),
        }
    }

    /// The first position at or below a height in the picture.
    fn position_at(&self, lane: f64) -> usize {
        let Some(last) = self.figures.len().checked_sub(1) else { return 0 };
        let batch = (lane as usize).min(last);
        let positions = self.schedule.positions(batch);
        positions.start + ((lane - batch as f64) * positions.len() as f64).round() as usize
    }

    fn lanes(&self, [top, bottom]: [f64; 2]) -> Vec<Lane> {
        let batches = top as usize..bottom.ceil() as usize;
        let moved = |batch: usize| {
            let level = self.schedule.level(batch);
            millis(level.watermark).filter(|_| level.source != NO_ROW)
        };
        let lane = |batch: usize| Lane {
            batch,
            rows: self.schedule.positions(batch).len(),
            late_cutoff: moved(batch.saturating_sub(1)).filter(|_| self.stream.operator.drops_late_rows),
            watermark: moved(batch).filter(|_| self.stream.operator.expiry != Expiry::Never),
        };
        batches.clone().step_by(batches.len().div_ceil(MOST_LANES).max(1)).map(lane).collect()
    }

    fn times_in_view(&self, positions: Range<usize>, lanes: &[Lane]) -> [f64; 2] {
        let Some(times) = &self.stream.times else { return [positions.start as f64, positions.end as f64 + 1.0] };
        let sampled =
            positions.clone().step_by(positions.len().div_ceil(4 * MOST_MARKS).max(1)).chain(positions.last());
        let sampled =
            sampled.map(|position| times[self.stream.arrival.row_at(position)]).filter(|&time| time != MISSING);
        let sample = crate::work::sorted_by(&Vec::from_iter(sampled.filter_map(millis)), f64::total_cmp);
        let Some(last) = sample.len().checked_sub(1) else {
            let around = lanes.iter().find_map(|lane| lane.watermark).unwrap_or(0.0);
            return [around - 30_000.0, around + 30_000.0];
        };
        let (low, high) = (sample[last / 4], sample[last * 3 / 4]);
        let reach = 6.0 * (high - low).max(self.stream.delay().unwrap_or(0) as f64 / 1000.0).max(1.0);
        let near = sample.into_iter().filter(|time| (low - reach..=high + reach).contains(time));
        let [first, newest] = near.fold([low, high], |[first, newest], time| [first.min(time), newest.max(time)]);
        // A cut-off a little before the first row is worth the room.
        let cutoffs = lanes.iter().filter_map(|lane| lane.late_cutoff);
        let first = cutoffs.filter(|&cutoff| cutoff > first - (newest - first) / 2.0).fold(first, f64::min);
        let margin = if newest > first { (newest - first) / 25.0 } else { 30_000.0 };
        [first - margin, newest + margin]
    }
}
