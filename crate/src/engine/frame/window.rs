//! A window's column: each row's rank, or an aggregate of its frame.

use std::cmp::Ordering;
use std::ops::Range;
use std::rc::Rc;

use bumpalo::Bump;

use super::Executor;
use super::cells::{field_of, gathered};
use super::columns::type_of;
use super::groups::Groups;
use super::sorting::places;
use crate::engine::batch::ranking::Ranking;
use crate::error::Result;
use crate::expr::aggregates::{Method, Pick, Rank};
use crate::expr::datum::Datum;
use crate::expr::syntax::Extent;
use crate::expr::{Type, convert};
use crate::plan::frame::{Frame, Op, Order};
use crate::table::column::Chunked;
use crate::table::{Field, NO_ROW};
use crate::work::Slices;

/// A row's place in `Groups::rows`, and those of its partition and of the rows that tie with it.
#[derive(Clone, Default)]
struct Seat {
    place: u32,
    partition: Range<u32>,
    peers: Range<u32>,
    /// How many sets of peers the partition has up to this one.
    dense_rank: u32,
}

impl Seat {
    fn rank(&self, rank: Rank) -> f64 {
        let (size, before) = (self.partition.len(), (self.place - self.partition.start) as usize);
        let beaten_by = f64::from(self.peers.start - self.partition.start);
        match rank {
            Rank::RowNumber => before as f64 + 1.0,
            Rank::Sparse => beaten_by + 1.0,
            Rank::Dense => self.dense_rank.into(),
            Rank::Percent => beaten_by / (size - 1).max(1) as f64,
            Rank::Cumulative => f64::from(self.peers.end - self.partition.start) / size as f64,
            Rank::Tile(parts) => {
                // The first parts have one row more.
                let (least, larger) = (size / parts, size % parts);
                let part = if before < larger * (least + 1) { before / (least + 1) } else { (before - larger) / least };
                part as f64 + 1.0
            }
        }
    }

    fn clamped(&self, offset: i64) -> u32 {
        i64::from(self.place).saturating_add(offset).clamp(self.partition.start.into(), self.partition.end.into())
            as u32
    }
}

async fn each_seat(groups: &Groups, ranking: &Ranking, visit: &mut dyn FnMut(&Seat)) {
    let (mut seat, mut partitions) = (Seat::default(), groups.spans.iter());
    let next = |place: usize| {
        seat.place = place as u32;
        if seat.place == seat.partition.end {
            (seat.partition, seat.dense_rank) = (partitions.next().expect("each row has a group").clone(), 0);
        }
        if seat.place == seat.peers.end {
            let differs = |&other: &u32| {
                ranking.compare(groups.rows[place] as usize, groups.rows[other as usize] as usize).is_ne()
            };
            seat.peers = seat.place..(seat.place + 1..seat.partition.end).find(differs).unwrap_or(seat.partition.end);
            seat.dense_rank += 1;
        }
        visit(&seat);
    };
    Slices::new("Ranking rows", groups.rows.len()).for_each(next).await;
}

/// Finds the ends of `RANGE` frames by the values of the window's one order.
struct Measure<'a> {
    /// By place.
    values: Vec<Datum<'a>>,
    order: &'a Order,
    data_type: Type,
}

impl<'a> Measure<'a> {
    async fn of(field: &'a Field, data_type: Type, order: &'a Order, groups: &Groups, arena: &'a Bump) -> Result<Self> {
        let (mut values, mut slices) = (Vec::new(), Slices::new("Reading values", groups.rows.len()));
        while let Some(slice) = slices.next().await {
            values.extend(convert::values(field, &data_type, &groups.rows[slice], arena)?);
        }
        Ok(Self { values, order, data_type })
    }

    /// The first place whose value lies past the seat's own plus `offset`, or also at it.
    fn bound(&self, seat: &Seat, offset: i64, is_end: bool) -> u32 {
        let offset = if self.order.descending { offset.saturating_neg() } else { offset };
        let bound = match self.values[seat.place as usize] {
            Datum::Int(number) => Datum::Int(number.saturating_add(offset)),
            Datum::Float(number) if self.data_type == Type::Float => {
                Datum::Float((number as f32 + offset as f32).into())
            }
            Datum::Float(number) => Datum::Float(number + offset as f64),
            Datum::Decimal(digits) => Datum::Decimal(
                digits.saturating_add(10i128.pow(self.data_type.scale().into()).saturating_mul(offset.into())),
            ),
            _ => return if is_end { seat.peers.end } else { seat.peers.start },
        };
        let lies_before = |value: &Datum| match value.compare(bound) {
            _ if value.is_null() => self.order.nulls_first,
            Ordering::Equal => is_end,
            ordering => ordering.is_lt() != self.order.descending,
        };
        let Range { start, end } = seat.partition;
        start + self.values[start as usize..end as usize].partition_point(lies_before) as u32
    }
}

impl Executor {
    pub(super) async fn window_field(&self, step: &Frame) -> Result<Field> {
        let Op::Window { input, reduction, order, extent, .. } = &step.op else { unreachable!("it is a window") };
        let minds_ties = match reduction.function.method {
            Method::Rank(Rank::RowNumber | Rank::Tile(_)) | Method::Pick(Pick::Ahead(_)) => false,
            Method::Rank(_) => true,
            _ => extent.is_none_or(|extent| extent.is_range),
        };
        let groups = self.groups(step).await?;
        // Finding a row's peers reads its cells again.
        let ranking = self.ranking(input, if minds_ties { order } else { &[] }).await?;
        let size = self.rows(input).await?.size;
        if let Method::Rank(rank) = reduction.function.method {
            let (mut ranks, data_type) = (vec![0.0; size], &reduction.function.data_type);
            let mut note = |seat: &Seat| ranks[groups.rows[seat.place as usize] as usize] = seat.rank(rank);
            each_seat(&groups, &ranking, &mut note).await;
            let cell = |row: usize| {
                if data_type.is_whole() { Datum::Int(ranks[row] as i64) } else { Datum::Float(ranks[row]) }
            };
            return Ok(field_of(data_type, size, &cell).await);
        }
        let frames = self.frames(step, &groups, &ranking).await?;
        Ok(gathered(&self.reduced(step, reduction, &groups.rows, frames).await?, &Rc::new(places(&groups.rows, size))))
    }

    async fn frames(&self, step: &Frame, groups: &Groups, ranking: &Ranking) -> Result<Vec<Range<u32>>> {
        let Op::Window { input, reduction, order, extent, .. } = &step.op else { unreachable!("it is a window") };
        let extent = match reduction.function.method {
            Method::Pick(Pick::Ahead(..0)) => Extent::new(false, None, Some(-1)),
            Method::Pick(Pick::Ahead(ahead)) => Extent::new(false, Some(ahead.min(1)), None),
            // Without an order all rows tie, so this is the whole partition.
            _ => extent.unwrap_or(Extent::new(true, None, Some(0))),
        };
        let (arena, field) = (
            Bump::new(),
            match &order[..] {
                [order] if extent.has_distances() => Some((self.value(input, &order.value).await?, order)),
                _ => None,
            },
        );
        let measure = match &field {
            Some((field, order)) => {
                Some(Measure::of(field, type_of(input, &order.value).await?, order, groups, &arena).await?)
            }
            None => None,
        };
        let bound = |seat: &Seat, offset: i64, is_end: bool| match &measure {
            _ if !extent.is_range => seat.clamped(offset.saturating_add(is_end.into())),
            Some(measure) => measure.bound(seat, offset, is_end),
            None if is_end => seat.peers.end,
            None => seat.peers.start,
        };
        let mut frames = Vec::with_capacity(groups.rows.len());
        let mut add = |seat: &Seat| {
            let start = extent.from.map_or(seat.partition.start, |offset| bound(seat, offset, false));
            let end = extent.to.map_or(seat.partition.end, |offset| bound(seat, offset, true));
            frames.push(start..end.max(start));
        };
        each_seat(groups, ranking, &mut add).await;
        Ok(frames)
    }

    /// For `lag` and `lead`: by place, the value in the picked row, or else the row's own default.
    pub(super) async fn or_default(&self, step: &Frame, arguments: Vec<Field>, mut picked: Vec<u32>) -> Result<Field> {
        let (size, groups) = (self.rows(step).await?.size, self.groups(step).await?);
        let unmet = picked.iter_mut().zip(&groups.rows).filter(|(picked, _)| **picked == NO_ROW);
        unmet.for_each(|(picked, row)| *picked = size as u32 + row);
        let cells = Chunked::join(arguments.iter().map(|field| (field.cells.clone(), size)));
        Ok(gathered(&Field { cells, ..arguments[0].clone() }, &Rc::new(picked)))
    }
}
