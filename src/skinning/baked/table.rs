//! One clip as poses on a shared time axis, between which straight lines are near enough.

use glam::Vec4;

use super::gauge::Gauge;
use super::layout::Layout;
use crate::animation::{Clip, Pose, Wrap};

/// Where a straight line strays most: from a cubic in the middle, and from a slerp on either side.
const PROBES: [f32; 3] = [0.5, 0.21, 0.79];

/// A baked clip.
///
/// To pose from it, [`locate`](Self::locate) the time, mix that row with the next column by column,
/// and normalise the rotations. Neighbouring rows hold their quaternions on the same side. A jump is
/// two rows whose times are neighbouring floats, so it needs no special case.
#[derive(Debug)]
pub(crate) struct Table {
    /// The time of each row, rising from 0. The last is a guard, far past the clip's end.
    pub times: Vec<f32>,
    /// The rows end to end, each of [`Layout::width`] columns.
    pub rows: Vec<Vec4>,
}

impl Table {
    /// Holds one pose for ever.
    pub(super) fn still(layout: &Layout, pose: &Pose) -> Self {
        let mut row = vec![Vec4::ZERO; layout.width];
        layout.write_row(pose, &mut row);
        Self { times: vec![0.0, f32::MAX], rows: row.repeat(2) }
    }

    /// Starts from a row at each key, and adds rows between them until `gauge` sees no difference.
    /// None if that takes more than `most_bytes`.
    pub(super) fn bake(layout: &Layout, gauge: &Gauge, rest: &Pose, clip: &Clip, most_bytes: usize) -> Option<Self> {
        let most_rows = most_bytes / (layout.width * size_of::<Vec4>() + size_of::<f32>());
        // The latest time that a player can reach, short of the guard row.
        let end = Wrap::Once.apply(f32::MAX.next_down().into(), clip.duration);
        let mut keys = clip.key_times();
        keys.retain(|&time| time < end);
        keys.push(end);
        keys.retain(|&time| time > 0.0);
        if keys.len() >= most_rows {
            return None;
        }

        let mut sampler = Sampler { layout, rest, clip, pose: Pose::default() };
        // The times that still need a row, the earliest last.
        let mut pending = Vec::new();
        for &key in keys.iter().rev() {
            let jumps = gauge.differs(layout, &sampler.row(key), &sampler.row(key.next_down()));
            pending.push(key);
            pending.extend(Some(key.next_down()).filter(|&before| jumps && before > 0.0));
        }
        pending.dedup();

        let mut last = (0.0, sampler.row(0.0));
        let mut table = Self { times: vec![0.0], rows: last.1.clone() };
        while let Some(&time) = pending.last() {
            if table.times.len() + pending.len() >= most_rows {
                return None;
            }
            let mut next = (time, sampler.row(time));
            for column in layout.rotation_columns() {
                let rotation = &mut next.1[column];
                *rotation *= rotation.dot(last.1[column]).signum();
            }
            if let Some(time) = sampler.cut(gauge, &last, &next) {
                pending.push(time);
            } else {
                pending.pop();
                table.push(&next);
                last = next;
            }
        }
        table.push(&(f32::MAX, last.1));
        table.rows.shrink_to_fit();
        Some(table)
    }

    /// The last row that is not after `time`, and how far `time` is on the way to the next.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        let row = self.times[1..self.times.len() - 1].partition_point(|&start| start <= time);
        // `max` also turns a time that is no number into the clip's start.
        (row, ((time - self.times[row]) / (self.times[row + 1] - self.times[row])).max(0.0))
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.times) + size_of_val(&*self.rows)
    }

    fn push(&mut self, (time, row): &TimedRow) {
        self.times.push(*time);
        self.rows.extend(row);
    }
}

type TimedRow = (f32, Vec<Vec4>);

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
    fn cut(&mut self, gauge: &Gauge, (start, from): &TimedRow, (end, to): &TimedRow) -> Option<f32> {
        let strays = |time: f32| {
            let fraction = (time - start) / (end - start);
            let mixed: Vec<Vec4> = from.iter().zip(to).map(|(from, to)| from.lerp(*to, fraction)).collect();
            gauge.differs(self.layout, &self.row(time), &mixed)
        };
        let times = PROBES.map(|fraction| start + (end - start) * fraction);
        times.into_iter().any(strays).then_some(times[0]).filter(|middle| start < middle && middle < end)
    }
}
