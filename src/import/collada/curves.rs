//! Reads a `<sampler>` as a curve, and evaluates it.

use glam::{Mat4, Vec2};

use super::arrays::{self, Table, input, required_input};
use super::document::Document;
use super::transforms::from_rows;
use super::xml::Element;
use crate::import::ReadError;
use crate::math::Transform;
use crate::model::Code;

/// How a curve gets from a key to the next.
#[derive(Clone, Copy, PartialEq)]
enum Segment {
    Step,
    Linear,
    Bezier,
    Hermite,
}

/// Which value is meant at a time where a curve jumps.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Before,
    After,
}

pub(super) struct Curve<'a> {
    /// In rising order, and never empty.
    pub times: Vec<f32>,
    /// How many values each key has.
    pub width: usize,
    /// The index in the file of each of `times`.
    keys: Vec<usize>,
    /// These and the tangents are in the file's order.
    segments: Vec<Segment>,
    values: Table<'a>,
    /// In and out. Each value has one number in them, or a time and a number.
    tangents: Option<[Table<'a>; 2]>,
}

impl<'a> Curve<'a> {
    /// None if it has no usable keys. `target` is for findings.
    pub fn read(document: &Document<'a>, sampler: Element<'a>, target: &str) -> Result<Option<Self>, ReadError> {
        let times = Table::read(document, required_input(sampler, "INPUT")?)?;
        let (times, values) = (times.values(), Table::read(document, required_input(sampler, "OUTPUT")?)?);
        document.reserve(times.len(), 16)?;
        let width = values.values().len().checked_div(times.len()).unwrap_or(0);
        if width * times.len() != values.values().len() || width == 0 && !times.is_empty() {
            document.warn(Code::InconsistentData, "a track has more or fewer values than times", target);
            return Ok(None);
        }
        let mut keys: Vec<usize> = (0..times.len()).filter(|&key| times[key].is_finite()).collect();
        if keys.len() < times.len() {
            document.warn(Code::NotFinite, "the time of a key is not finite", target);
        }
        if !keys.is_sorted_by_key(|&key| times[key]) {
            document.warn(Code::UnsortedKeys, "a key comes after a later one", target);
            keys.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        }

        let table = |semantic| input(sampler, semantic).map(|input| Table::read(document, input)).transpose();
        let fits = |table: &Table| [1, 2].map(|each| each * width * times.len()).contains(&table.values().len());
        let tangents = table("IN_TANGENT")?.filter(fits).zip(table("OUT_TANGENT")?.filter(fits)).map(Into::into);
        let names = input(sampler, "INTERPOLATION").map(|input| arrays::names(document, input)).transpose()?;
        let names = names.unwrap_or_default();
        // Some exporters write a name for each value of a key, and some one for all keys.
        let names_per_key = (names.len() / times.len().max(1)).max(1);
        let mut is_straightened = false;
        let segment = |key: usize| match names.get(key * names_per_key).or(names.last()).copied() {
            Some("STEP") => Segment::Step,
            Some("BEZIER") if tangents.is_some() => Segment::Bezier,
            Some("HERMITE") if tangents.is_some() => Segment::Hermite,
            name => {
                // Baked matrices are often marked as curves, and have no tangents.
                is_straightened |= name.is_some_and(|name| name != "LINEAR") && width != 16 && key + 1 < times.len();
                Segment::Linear
            }
        };
        let segments = (0..times.len()).map(segment).collect();
        if is_straightened {
            let kind = "a spline without tangents, or of an unknown kind, is played as straight lines";
            document.warn(Code::UnsupportedFeature, kind, target);
        }
        let times: Vec<f32> = keys.iter().map(|&key| times[key]).collect();
        Ok((!times.is_empty()).then_some(Self { times, width, keys, segments, values, tangents }))
    }

    pub fn only_steps(&self) -> bool {
        self.keys[..self.keys.len() - 1].iter().all(|&key| self.segments[key] == Segment::Step)
    }

    /// Whether the value may differ on the two sides of `time`.
    pub fn may_jump_at(&self, time: f32) -> bool {
        let (first, next) = (self.next_key(time, Side::Before), self.next_key(time, Side::After));
        next - first > 1 || next > first && first > 0 && self.segments[self.keys[first - 1]] == Segment::Step
    }

    /// Fills `output` with the values from `first_column` on. The first and last keys are held.
    pub fn sample(&self, time: f32, side: Side, first_column: usize, output: &mut [f32]) {
        let next = self.next_key(time, side);
        let (before, after) = (next.saturating_sub(1), next.min(self.keys.len() - 1));
        let (from, to) = (self.keys[before], self.keys[after]);
        let (start, end) = (self.times[before], self.times[after]);
        let row = |key: usize| &self.values.values()[key * self.width..][first_column..first_column + output.len()];
        let (from_values, to_values) = (row(from), row(to));
        let fraction = (time - start) / (end - start);
        if before == after || time == start || self.segments[from] == Segment::Step {
            output.copy_from_slice(from_values);
        } else if time == end {
            output.copy_from_slice(to_values);
        } else if let (Segment::Bezier | Segment::Hermite, Some([ins, outs])) = (self.segments[from], &self.tangents) {
            for (column, value) in output.iter_mut().enumerate() {
                let (first, last) = (Vec2::new(start, from_values[column]), Vec2::new(end, to_values[column]));
                let third = (end - start) / 3.0;
                let index = |key| key * self.width + first_column + column;
                let handles = if self.segments[from] == Segment::Bezier {
                    [self.tangent(outs, index(from), start + third), self.tangent(ins, index(to), end - third)]
                } else {
                    let slope = |table, key| self.tangent(table, index(key), end - start) / 3.0;
                    [first + slope(outs, from), last - slope(ins, to)]
                };
                *value = bezier_at([first, handles[0], handles[1], last], time);
            }
        } else {
            for (value, (from, to)) in output.iter_mut().zip(from_values.iter().zip(to_values)) {
                *value = from + (to - from) * fraction;
            }
        }
    }

    /// As [`sample`](Self::sample) for a curve of whole matrices, which turn between keys and do not shrink.
    pub fn sample_matrix(&self, time: f32, side: Side) -> [f32; 16] {
        let at = |time, side| {
            let mut values = [0.0; 16];
            self.sample(time, side, 0, &mut values);
            values
        };
        let next = self.next_key(time, side);
        match self.times.get(next.wrapping_sub(1)).zip(self.times.get(next)) {
            Some((&start, &end))
                if start < time && time < end && self.segments[self.keys[next - 1]] != Segment::Step =>
            {
                let [from, to] = [at(start, Side::After), at(end, Side::Before)]
                    .map(|rows| Transform::from_affine(from_rows(&rows)));
                Mat4::from(from.lerp(to, (time - start) / (end - start)).to_affine()).transpose().to_cols_array()
            }
            _ => at(time, side),
        }
    }

    fn next_key(&self, time: f32, side: Side) -> usize {
        self.times.partition_point(|&key| key < time || side == Side::After && key == time)
    }

    /// A tangent as a time and a value. `default_time` serves for one that has only a value.
    fn tangent(&self, table: &Table, index: usize, default_time: f32) -> Vec2 {
        let numbers = table.values();
        if numbers.len() == self.values.values().len() {
            Vec2::new(default_time, numbers[index])
        } else {
            Vec2::from_slice(&numbers[2 * index..])
        }
    }
}

/// The value of a Bézier curve over time, whose control points are each a time and a value.
fn bezier_at(mut points: [Vec2; 4], time: f32) -> f32 {
    // With its handles inside the segment, the curve never runs back in time.
    let (start, end) = (points[0].x, points[3].x);
    points[1..3].iter_mut().for_each(|handle| handle.x = handle.x.clamp(start, end));
    let [a, b, c, d] = points.map(|point| point.as_dvec2());
    let at = |t: f64| {
        let middle = b.lerp(c, t);
        a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
    };
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = f64::midpoint(low, high);
        if at(middle).x < f64::from(time) { low = middle } else { high = middle }
    }
    at(low.midpoint(high)).y as f32
}
