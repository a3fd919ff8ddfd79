//! A prim's stack of transform operations, as a rest transform and as tracks.

use glam::{Affine3A, DAffine3, DMat3, DQuat, DVec3};

use super::prim::Prim;
use super::values::{Numbers, Samples};
use crate::animation::Interpolation;
use crate::import::baking::{keys_between, transform_channels};
use crate::math::Transform;
use crate::model::raw::{Channel, RawTrack};
use crate::model::{Code, ModelError};

const RESET: &str = "!resetXformStack!";
/// Samples that are closer than this are frames of a baked motion.
const FRAME_SECONDS: f32 = 0.05;

/// The operations of one prim, outermost first.
pub(super) struct TransformStack {
    operations: Vec<Operation>,
    /// Whether the prim ignores the transforms of its ancestors.
    pub is_reset: bool,
}

struct Operation {
    kind: Kind,
    is_inverted: bool,
    samples: Samples,
}

enum Kind {
    /// Along one axis, or all three.
    Translate(Option<usize>),
    Scale(Option<usize>),
    /// In degrees, about each of these axes in turn.
    Rotate(Vec<usize>),
    Orient,
    Matrix,
}

impl TransformStack {
    pub fn read(prim: &Prim) -> Self {
        let order = prim.texts("xformOpOrder").unwrap_or_default();
        let reset = order.iter().rposition(|name| name == RESET);
        let operation = |entry: &String| {
            let name = entry.strip_prefix("!invert!").unwrap_or(entry);
            let Some(kind) = name.split(':').nth(1).and_then(Kind::named).filter(|_| prim.has(name)) else {
                prim.warn(Code::SkippedData, "a transform names an operation that does not exist");
                return None;
            };
            Some(Operation { kind, is_inverted: name != entry, samples: prim.samples(name)? })
        };
        let operations = order[reset.map_or(0, |reset| reset + 1)..].iter().filter_map(operation).collect();
        Self { operations, is_reset: reset.is_some() }
    }

    pub fn is_animated(&self) -> bool {
        self.operations.iter().any(|operation| operation.samples.is_animated())
    }

    pub fn at(&self, time: f64) -> DAffine3 {
        let matrix = |operation: &Operation| {
            let matrix = operation.kind.matrix(&operation.samples.at(time));
            if operation.is_inverted { matrix.inverse() } else { matrix }
        };
        self.operations.iter().map(matrix).fold(DAffine3::IDENTITY, |outer, inner| outer * inner)
    }

    pub fn channels(&self, prim: &Prim, node: usize) -> Result<[Channel; 3], ModelError> {
        let timeline = prim.stage.timeline;
        let times = timeline.key_times(self.operations.iter().flat_map(|operation| operation.samples.times()));
        let key_bytes = size_of::<(f32, Transform)>() + 8 * self.operations.len();
        let mut keys: Vec<(f32, Transform)> = Vec::new();
        let mut is_sheared = false;
        for (index, &time) in times.iter().enumerate() {
            let (matrix, count) = (self.at(time), keys.len());
            is_sheared |= has_shear(matrix);
            let key = (timeline.seconds(time), decompose(matrix));
            if let Some(&last) = keys.last()
                && (key.0 - last.0 > FRAME_SECONDS || !self.turns_the_short_way(times[index - 1], time))
            {
                keys.extend(keys_between(last, key, &mut |seconds| decompose(self.at(timeline.time_code(seconds)))));
            }
            keys.push(key);
            prim.stage.reserve(keys.len() - count, key_bytes)?;
        }
        if is_sheared {
            prim.warn(Code::UnsupportedFeature, "the shear of an animated transform is lost");
        }
        Ok(transform_channels(node, &RawTrack::new(Interpolation::Linear, keys)))
    }

    /// Between two frames, a blend of matrices shrinks and Euler angles that wrap round spin. Neither is meant.
    fn turns_the_short_way(&self, from: f64, to: f64) -> bool {
        self.operations.iter().any(|Operation { kind, samples, .. }| match kind {
            Kind::Matrix => samples.is_animated(),
            Kind::Rotate(_) => (samples.at(to).vector(0) - samples.at(from).vector(0)).abs().max_element() > 90.0,
            _ => false,
        })
    }
}

impl Kind {
    fn named(name: &str) -> Option<Self> {
        let (verb, letters) = name.split_at(name.find(['X', 'Y', 'Z']).unwrap_or(name.len()));
        let axes: Vec<usize> = letters.chars().map(|letter| "XYZ".find(letter)).collect::<Option<_>>()?;
        Some(match (verb, axes.len()) {
            ("translate", 0 | 1) => Self::Translate(axes.first().copied()),
            ("scale", 0 | 1) => Self::Scale(axes.first().copied()),
            ("rotate", 1 | 3) => Self::Rotate(axes),
            ("orient", 0) => Self::Orient,
            ("transform", 0) => Self::Matrix,
            _ => return None,
        })
    }

    fn matrix(&self, value: &Numbers) -> DAffine3 {
        let vector = |axis: Option<usize>, mut others: DVec3| match axis {
            Some(axis) => {
                others[axis] = value.scalar(0);
                others
            }
            None => value.row(0, others.to_array()).into(),
        };
        match self {
            Self::Translate(axis) => DAffine3::from_translation(vector(*axis, DVec3::ZERO)),
            Self::Scale(axis) => DAffine3::from_scale(vector(*axis, DVec3::ONE)),
            Self::Rotate(axes) => {
                let degrees = vector(Some(axes[0]).filter(|_| axes.len() == 1), DVec3::ZERO);
                let turns =
                    axes.iter().map(|&axis| DQuat::from_axis_angle(DVec3::AXES[axis], degrees[axis].to_radians()));
                DAffine3::from_quat(turns.fold(DQuat::IDENTITY, |earlier, later| later * earlier))
            }
            Self::Orient => DAffine3::from_quat(value.rotation(0)),
            Self::Matrix => value.matrix(0),
        }
    }
}

pub(super) fn single_precision(matrix: DAffine3) -> Affine3A {
    Affine3A::from_cols_array(&matrix.to_cols_array().map(|number| number as f32))
}

pub(super) fn decompose(matrix: DAffine3) -> Transform {
    Transform::from_affine(single_precision(matrix))
}

pub(super) fn has_shear(matrix: DAffine3) -> bool {
    let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis).normalize_or_zero());
    [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > 1e-3)
}

/// A transform without shear, and the rotation that comes before it, which together make `matrix`.
pub(super) fn split_shear(mut matrix: DAffine3) -> (DAffine3, DAffine3) {
    // Jacobi's method: turn each pair of axes until they are at right angles.
    let mut rotation = DMat3::IDENTITY;
    for (first, second, third) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)].repeat(8) {
        let (a, b) = (matrix.matrix3.col(first), matrix.matrix3.col(second));
        let angle = 0.5 * (2.0 * a.dot(b) / (a.length_squared() - b.length_squared())).atan();
        if angle.is_finite() {
            let turn = DMat3::from_axis_angle(DVec3::AXES[third], angle);
            matrix.matrix3 *= turn;
            rotation *= turn;
        }
    }
    (matrix, DAffine3::from_mat3(rotation.transpose()))
}
