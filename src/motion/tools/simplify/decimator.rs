//! Drops the keys of one track, the least harmful first, and fits those next to each gap to the samples.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use glam::Vec4;

use crate::animation::{Interpolation, Key, Track};
use crate::motion::tracks::Channel;

/// How often a fit is tried, each time with more weight on the samples that the last one missed most.
const FITS: usize = 4;
/// A fit that misses by more than this many times the limit is not tried again.
const HOPELESS: f32 = 1.5;

/// The bits of a residual, which sort as it does; a key; and the number of keys that had been dropped.
type Entry = Reverse<(u32, usize, usize)>;

pub(super) struct Decimator<'a, T> {
    pub interpolation: Interpolation,
    /// By their indices in the track. The first and the last stay as they are.
    pub keys: BTreeMap<usize, Key<T>>,
    /// The time of each sample, and the best value there.
    pub times: &'a [f32],
    pub goals: &'a [T],
}

/// The keys round one that is to go, without it.
struct Gap<T> {
    indices: Vec<usize>,
    keys: Vec<Key<T>>,
    samples: Range<usize>,
}

impl<T: Channel> Decimator<'_, T> {
    /// `error` is given a sample and a value for it, and must be at most 1. Returns the keys that are left.
    pub fn run(mut self, mut error: impl FnMut(usize, T) -> f32) -> BTreeMap<usize, Key<T>> {
        let mut queue: BinaryHeap<Entry> = self.keys.keys().filter_map(|&key| self.entry(key, 0)).collect();
        // For each key, when its entry was last replaced.
        let (mut versions, mut dropped) = (BTreeMap::new(), 0);
        while let Some(Reverse((_, key, version))) = queue.pop() {
            let is_current = versions.get(&key).copied().unwrap_or(0) == version;
            let Some(gap) = self.gap(key).filter(|_| is_current).and_then(|gap| self.close(gap, &mut error)) else {
                continue;
            };
            self.keys.remove(&key);
            self.keys.extend(gap.indices.iter().copied().zip(gap.keys));
            dropped += 1;
            for neighbour in gap.indices {
                versions.insert(neighbour, dropped);
                queue.extend(self.entry(neighbour, dropped));
            }
        }
        self.keys
    }

    /// None for a key that must stay.
    fn gap(&self, key: usize) -> Option<Gap<T>> {
        let reach = if self.interpolation == Interpolation::Linear { 2 } else { 1 };
        let mut around: Vec<_> = self.keys.range(..key).rev().take(reach).collect();
        around.reverse();
        let before = around.len();
        around.extend(self.keys.range(key + 1..).take(reach));
        if before == 0 || around.len() == before || !self.keys.contains_key(&key) {
            return None;
        }
        let (indices, keys): (Vec<usize>, Vec<Key<T>>) = around.into_iter().map(|(&index, &key)| (index, key)).unzip();
        let [start, end] = [keys[0], keys[keys.len() - 1]].map(|key| self.times.partition_point(|&own| own < key.time));
        Some(Gap { indices, keys, samples: start..end })
    }

    fn entry(&self, key: usize, version: usize) -> Option<Entry> {
        let mut gap = self.gap(key)?;
        let weights = vec![1.0; gap.samples.len()];
        self.fit(&mut gap, &weights);
        let residuals = self.values(&gap).into_iter().zip(gap.samples.clone()).map(|(own, at)| self.residual(own, at));
        let largest = residuals.map(Vec4::length).fold(0.0, f32::max);
        // Of exact fits the shortest goes first, or a steady motion would be measured over and over.
        Some(Reverse((largest.max(1e-6 * (1.0 + gap.samples.len() as f32 / 1e3)).to_bits(), key, version)))
    }

    /// The gap with values that keep the error, if any are found.
    fn close(&self, mut gap: Gap<T>, error: &mut impl FnMut(usize, T) -> f32) -> Option<Gap<T>> {
        let mut weights = vec![1.0; gap.samples.len()];
        for _ in 0..if gap.keys.len() > 2 { FITS } else { 1 } {
            self.fit(&mut gap, &weights);
            let mut largest = 0f32;
            for ((value, sample), weight) in self.values(&gap).into_iter().zip(gap.samples.clone()).zip(&mut weights) {
                let own = error(sample, value);
                largest = largest.max(own);
                *weight *= own.max(0.2).powi(3);
                if largest > HOPELESS {
                    return None;
                }
            }
            if largest <= 1.0 {
                return Some(gap);
            }
        }
        None
    }

    fn values(&self, gap: &Gap<T>) -> Vec<T> {
        let track = Track::from_keys(self.interpolation, gap.keys.iter().copied());
        self.times[gap.samples.clone()].iter().filter_map(|&time| track.sample(time)).collect()
    }

    fn residual(&self, value: T, sample: usize) -> Vec4 {
        self.goals[sample].aligned_with(value).to_vec4() - value.to_vec4()
    }

    /// Moves the one or two inner keys by weighted least squares.
    fn fit(&self, gap: &mut Gap<T>, weights: &[f32]) {
        let inner = gap.keys.len() - 2;
        if inner == 0 {
            return;
        }
        // The normal equations. The small diagonal keeps a key with no samples where it is.
        let (mut squares, mut cross, mut sums) = ([1e-6; 2], 0.0, [Vec4::ZERO; 2]);
        for ((value, sample), &weight) in self.values(gap).into_iter().zip(gap.samples.clone()).zip(weights) {
            let mut shares = [0.0; 2];
            for (share, &[before, own, after]) in shares.iter_mut().zip(gap.keys.array_windows()) {
                let (time, other) = (self.times[sample], if self.times[sample] < own.time { before } else { after });
                let fraction = (time - other.time) / (own.time - other.time);
                *share = if fraction.is_finite() { fraction.max(0.0) } else { 0.0 };
            }
            cross += weight * shares[0] * shares[1];
            for index in 0..inner {
                squares[index] += weight * shares[index] * shares[index];
                sums[index] +=
                    self.residual(value.aligned_with(gap.keys[index + 1].value), sample) * weight * shares[index];
            }
        }
        let determinant = squares[0] * squares[1] - cross * cross;
        for index in 0..inner {
            let step = (sums[index] * squares[1 - index] - sums[1 - index] * cross) / determinant;
            let value = &mut gap.keys[index + 1].value;
            if step.is_finite() {
                *value = T::from_vec4(value.to_vec4() + step).normalized();
            }
        }
    }
}
