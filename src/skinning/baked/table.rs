//! One baked clip: poses on a shared time axis, dense enough for linear interpolation.

use glam::Vec4;

use super::error_metric::{ErrorMetric, INTERPOLATION_TOLERANCE, ROUNDING_TOLERANCE};
use super::layout::{ColumnKind, Layout};
use super::traversal::Traversal;
use crate::animation::{Clip, Pose, Wrap};

/// Where linear interpolation is furthest off: from a cubic in the middle, and from a slerp on either side.
const PROBES: [f32; 3] = [0.5, 0.21, 0.79];

/// A baked clip.
///
/// To pose from it, [`locate`](Self::locate) the time, mix that row with the next column by column,
/// and normalise the rotations. Neighbouring rows hold their quaternions in the same hemisphere. A jump is
/// two rows whose times are neighbouring floats, so it needs no special case.
#[derive(Debug)]
pub(crate) struct Table {
    /// The time of each row, rising from 0. The last is a sentinel, far past the clip's end.
    pub times: Vec<f32>,
    /// The rows end to end, each of [`Layout::width`] columns.
    pub rows: Vec<Vec4>,
    /// On average.
    rows_per_second: f32,
    /// For each column, whether all rows hold the same in it.
    pub(super) is_constant: Vec<bool>,
    /// For a batch that reads only this table.
    pub(super) traversal: Traversal,
}

impl Table {
    fn new(layout: &Layout, times: Vec<f32>, rows: Vec<Vec4>) -> Self {
        let mut is_constant = vec![true; layout.width];
        for row in rows.chunks(layout.width.max(1)) {
            for (column, is_constant) in is_constant.iter_mut().enumerate() {
                *is_constant &= row[column] == rows[column];
            }
        }
        let traversal = Traversal::new(layout, &rows[..layout.width], |column| is_constant[column]);
        let rows_per_second = (times.len() - 2) as f32 / times[times.len() - 2];
        Self { times, rows, rows_per_second, is_constant, traversal }
    }

    /// Holds one pose at all times.
    pub(super) fn constant(layout: &Layout, pose: &Pose) -> Self {
        let mut row = vec![Vec4::ZERO; layout.width];
        layout.write_row(pose, &mut row);
        Self::new(layout, vec![0.0, f32::MAX], row.repeat(2))
    }

    /// Starts from a row at each key, and adds rows between them until `metric` is satisfied.
    /// None if that takes more than `max_bytes`.
    pub(super) fn bake(
        layout: &Layout,
        metric: &ErrorMetric,
        rest: &Pose,
        clip: &Clip,
        max_bytes: usize,
    ) -> Option<Self> {
        let max_rows = max_bytes / (layout.width * size_of::<Vec4>() + size_of::<f32>());
        // The latest time that a player can reach, short of the sentinel row.
        let end = Wrap::Once.apply(f32::MAX.next_down().into(), clip.duration);
        let mut keys = clip.key_times();
        keys.retain(|&time| time < end);
        keys.push(end);
        keys.retain(|&time| time > 0.0);
        if keys.len() >= max_rows {
            return None;
        }

        let mut sampler = Sampler { layout, rest, clip, pose: Pose::default() };
        // The times that still need a row, the earliest last.
        let mut pending = Vec::new();
        for &key in keys.iter().rev() {
            let jumps = metric.exceeds_tolerance(
                layout,
                &sampler.row(key),
                &sampler.row(key.next_down()),
                INTERPOLATION_TOLERANCE,
            );
            pending.push(key);
            if jumps && key.next_down() > 0.0 {
                pending.push(key.next_down());
            }
        }
        pending.dedup();

        let mut last = Row { time: 0.0, columns: sampler.row(0.0) };
        let (mut times, mut rows) = (vec![last.time], last.columns.clone());
        while let Some(&time) = pending.last() {
            if times.len() + pending.len() >= max_rows {
                return None;
            }
            let mut next = Row { time, columns: sampler.row(time) };
            for column in layout.rotation_columns() {
                let rotation = &mut next.columns[column];
                *rotation *= rotation.dot(last.columns[column]).signum();
            }
            if let Some(time) = sampler.split_time(metric, &last, &next) {
                pending.push(time);
            } else {
                pending.pop();
                times.push(next.time);
                rows.extend(&next.columns);
                last = next;
            }
        }
        times.push(f32::MAX);
        rows.extend(last.columns);
        rows.shrink_to_fit();
        remove_rounding(layout, metric, &mut rows);
        Some(Self::new(layout, times, rows))
    }

    /// The last row that is not after `time`, and how far `time` is on the way to the next.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        // Most clips have evenly spaced keys, and need no rows between them.
        let guess = ((time * self.rows_per_second) as usize).min(self.times.len() - 2);
        let row = if (self.times[guess]..self.times[guess + 1]).contains(&time) {
            guess
        } else {
            self.times[1..self.times.len() - 1].partition_point(|&start| start <= time)
        };
        // `max` also turns a NaN time into the clip's start.
        (row, ((time - self.times[row]) / (self.times[row + 1] - self.times[row])).max(0.0))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.times) + size_of_val(&*self.rows) + self.is_constant.len() + self.traversal.bytes()
    }
}

/// Exporters often key every channel, with values that differ only by rounding. Such columns are made constant, if that
/// moves nothing by more than rounding does, so that posing need not interpolate them.
fn remove_rounding(layout: &Layout, metric: &ErrorMetric, rows: &mut [Vec4]) {
    let width = layout.width.max(1);
    let mut ranges = vec![(Vec4::INFINITY, Vec4::NEG_INFINITY); layout.width];
    for row in rows.chunks(width) {
        for ((min, max), &value) in ranges.iter_mut().zip(row) {
            (*min, *max) = (min.min(value), max.max(value));
        }
    }
    let constant = |(&(min, max), &kind): (&(Vec4, Vec4), &ColumnKind)| {
        let middle = min + (max - min) / 2.0;
        (min != max && (max - min).max_element() <= rounding(kind) * middle.abs().max_element()).then_some(middle)
    };
    let constants: Vec<Option<Vec4>> = ranges.iter().zip(&layout.kinds).map(constant).collect();
    let with_constants = |row: &[Vec4]| -> Vec<Vec4> {
        row.iter().zip(&constants).map(|(&value, constant)| constant.unwrap_or(value)).collect()
    };
    let shows = |row: &[Vec4]| metric.exceeds_tolerance(layout, row, &with_constants(row), ROUNDING_TOLERANCE);
    if constants.iter().any(Option::is_some) && !rows.chunks(width).any(shows) {
        rows.chunks_mut(width).for_each(|row| row.copy_from_slice(&with_constants(row)));
    }
}

/// How much of its size a value may vary by rounding alone.
fn rounding(kind: ColumnKind) -> f32 {
    match kind {
        // A finger's bone is the difference of two positions that are a hundred times as long.
        ColumnKind::Translation => 3e-5,
        ColumnKind::Rotation | ColumnKind::Scale => 1e-6,
        ColumnKind::MorphWeights => 0.0,
    }
}

struct Row {
    time: f32,
    columns: Vec<Vec4>,
}

struct Sampler<'a> {
    layout: &'a Layout,
    rest: &'a Pose,
    clip: &'a Clip,
    pose: Pose,
}

impl Sampler<'_> {
    fn row(&mut self, time: f32) -> Vec<Vec4> {
        let mut row = vec![Vec4::ZERO; self.layout.width];
        self.clip.sample(time, self.rest, &mut self.pose);
        self.layout.write_row(&self.pose, &mut row);
        row
    }

    /// The time of another row that is needed between these two, if one is.
    fn split_time(&mut self, metric: &ErrorMetric, from: &Row, to: &Row) -> Option<f32> {
        let (start, end) = (from.time, to.time);
        let is_inaccurate = |time: f32| {
            let fraction = (time - start) / (end - start);
            let interpolated: Vec<Vec4> =
                from.columns.iter().zip(&to.columns).map(|(from, to)| from.lerp(*to, fraction)).collect();
            metric.exceeds_tolerance(self.layout, &self.row(time), &interpolated, INTERPOLATION_TOLERANCE)
        };
        let times = PROBES.map(|fraction| start + (end - start) * fraction);
        let middle = times[0];
        // Between neighbouring floats there is no room for a row.
        let can_split = start < middle && middle < end;
        (can_split && times.into_iter().any(is_inaccurate)).then_some(middle)
    }
}
