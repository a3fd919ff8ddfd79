//! A value that changes over time, given by keys.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{Hermite, Keyable};

/// How a track gets from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Interpolation {
    /// Holds each key until the next.
    Step,
    /// In a straight line; for rotations, by shortest-path slerp.
    #[default]
    Linear,
    /// Along a Hermite curve.
    Cubic,
}

/// A value at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key<T> {
    /// In seconds.
    pub time: f32,
    /// What the track gives at that time.
    pub value: T,
    /// The in-tangent and the out-tangent of a cubic track, as changes for each second.
    /// Without them the curve takes its slope from the neighbouring keys.
    pub tangents: Option<[T; 2]>,
}

impl<T> From<(f32, T)> for Key<T> {
    fn from((time, value): (f32, T)) -> Self {
        Self { time, value, tangents: None }
    }
}

/// Keys in order of time. The first is held before the track starts, and the last after it ends.
///
/// ```
/// use rigview::animation::{Interpolation, Track};
///
/// let mut height = Track::from_keys(Interpolation::Linear, [(0.0, 1.0), (2.0, 3.0)]);
/// assert_eq!(height.sample(1.0), Some(2.0));
/// height.move_key(1, 4.0);
/// assert_eq!(height.sample(1.0), Some(1.5));
/// assert_eq!(height.sample(9.0), Some(3.0));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Track<T> {
    /// How values between keys are found.
    pub interpolation: Interpolation,
    times: Vec<f32>,
    values: Vec<T>,
    /// Stops at the last key that has tangents, since most tracks have none.
    tangents: Vec<Option<[T; 2]>>,
}

impl<T> Default for Track<T> {
    fn default() -> Self {
        Self { interpolation: Interpolation::Linear, times: Vec::new(), values: Vec::new(), tangents: Vec::new() }
    }
}

impl<T: Keyable> Track<T> {
    /// A track of these keys, in any order. Two keys at one time make a jump from the first to the
    /// second. Keys whose time is not finite are left out.
    pub fn from_keys(interpolation: Interpolation, keys: impl IntoIterator<Item = impl Into<Key<T>>>) -> Self {
        let mut keys: Vec<Key<T>> = keys.into_iter().map(Into::into).filter(|key| key.time.is_finite()).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        let with_tangents = keys.iter().rposition(|key| key.tangents.is_some()).map_or(0, |last| last + 1);
        Self {
            interpolation,
            times: keys.iter().map(|key| key.time).collect(),
            values: keys.iter().map(|key| key.value).collect(),
            tangents: keys[..with_tangents].iter().map(|key| key.tangents).collect(),
        }
    }

    /// A linear track of these times, which are finite and in order, and as many values.
    pub(crate) fn linear(times: Vec<f32>, values: Vec<T>) -> Self {
        Self { interpolation: Interpolation::Linear, times, values, tangents: Vec::new() }
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.times.len()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    /// The time of each key.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The value of each key.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The keys, earliest first.
    pub fn keys(&self) -> impl ExactSizeIterator<Item = Key<T>> {
        (0..self.len()).map(|index| self.key(index))
    }

    /// The time of the last key; zero without keys.
    pub fn end(&self) -> f32 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// Adds a key, in place of one at the same time, and returns its index.
    ///
    /// # Panics
    ///
    /// If the key's time is not finite.
    pub fn insert(&mut self, key: impl Into<Key<T>>) -> usize {
        let key = key.into();
        assert!(key.time.is_finite(), "a key's time must be finite");
        let mut index = self.times.partition_point(|&time| time <= key.time);
        if index > 0 && self.times[index - 1] == key.time {
            index -= 1;
            self.remove(index);
        }
        self.times.insert(index, key.time);
        self.values.insert(index, key.value);
        if key.tangents.is_some() || index < self.tangents.len() {
            self.tangents.resize(self.tangents.len().max(index), None);
            self.tangents.insert(index, key.tangents);
        }
        index
    }

    /// Takes a key out; none if there is no such key.
    pub fn remove(&mut self, index: usize) -> Option<Key<T>> {
        let key = (index < self.len()).then(|| self.key(index))?;
        self.times.remove(index);
        self.values.remove(index);
        if index < self.tangents.len() {
            self.tangents.remove(index);
        }
        Some(key)
    }

    /// Moves a key to `time`, in place of one that is there, and returns its new index.
    /// Does nothing if there is no such key or the time is not finite.
    pub fn move_key(&mut self, index: usize, time: f32) -> Option<usize> {
        if !time.is_finite() {
            return None;
        }
        let key = self.remove(index)?;
        Some(self.insert(Key { time, ..key }))
    }

    /// Whether two of its keys differ in value.
    pub(crate) fn varies(&self) -> bool
    where
        T: PartialEq,
    {
        self.values.array_windows().any(|[a, b]| a != b)
    }

    /// The indices of the keys at `times`.
    pub(crate) fn indices_in(&self, times: &RangeInclusive<f32>) -> Range<usize> {
        let start = self.times.partition_point(|time| time < times.start());
        start..self.times.partition_point(|time| time <= times.end()).max(start)
    }

    /// Puts `keys` in place of those at `indices`, and returns the old ones. The order of time must be kept.
    pub(crate) fn splice(&mut self, indices: Range<usize>, mut keys: Self) -> Self {
        let mut old = Self { interpolation: self.interpolation, ..Self::default() };
        if !(self.tangents.is_empty() && keys.tangents.is_empty()) {
            self.tangents.resize(self.len(), None);
            keys.tangents.resize(keys.len(), None);
            old.tangents = self.tangents.splice(indices.clone(), keys.tangents).collect();
            for tangents in [&mut self.tangents, &mut old.tangents] {
                tangents.truncate(tangents.iter().rposition(Option::is_some).map_or(0, |last| last + 1));
            }
        }
        old.times = self.times.splice(indices.clone(), keys.times).collect();
        old.values = self.values.splice(indices, keys.values).collect();
        old
    }

    /// The value at `time`; none without keys.
    #[inline]
    pub fn sample(&self, time: f32) -> Option<T> {
        let next = self.times.partition_point(|&key| key <= time);
        if next == 0 || next == self.len() {
            return self.values.get(next.saturating_sub(1)).copied();
        }
        let previous = next - 1;
        let t = (time - self.times[previous]) / (self.times[next] - self.times[previous]);
        Some(match self.interpolation {
            Interpolation::Step => self.values[previous],
            Interpolation::Linear => self.values[previous].interpolate(self.values[next], t),
            Interpolation::Cubic => self.hermite(previous).at(t).normalized(),
        })
    }

    pub(crate) fn key(&self, index: usize) -> Key<T> {
        Key {
            time: self.times[index],
            value: self.values[index],
            tangents: self.tangents.get(index).copied().flatten(),
        }
    }

    /// The curve of a cubic track from this key to the next.
    pub(crate) fn hermite(&self, index: usize) -> Hermite<T> {
        let (from, to) = (self.key(index), self.key(index + 1));
        let out_tangent = from.tangents.map_or_else(|| self.slope(index, from.value), |[_, out_tangent]| out_tangent);
        // Authored tangents belong to the value as it was written, so only a key without them is aligned.
        let (end, in_tangent) = match to.tangents {
            Some([in_tangent, _]) => (to.value, in_tangent),
            None => {
                let end = to.value.aligned_with(from.value);
                (end, self.slope(index + 1, end))
            }
        };
        Hermite { from: from.value, out_tangent, in_tangent, to: end, seconds: to.time - from.time }
    }

    /// The slope of the line through the keys on either side of one whose value is `value`.
    fn slope(&self, index: usize, value: T) -> T {
        let (before, after) = (index.saturating_sub(1), (index + 1).min(self.len() - 1));
        let rise = self.values[after].aligned_with(value) + self.values[before].aligned_with(value) * -1.0;
        rise * (self.times[after] - self.times[before]).recip()
    }
}
