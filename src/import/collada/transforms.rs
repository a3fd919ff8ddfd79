//! The transform elements of a node, whose product is its matrix.

use glam::{Affine3A, Mat3, Mat4, Vec3};

use super::xml::Element;
use crate::import::ReadError;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Matrix,
    Translate,
    Rotate,
    Scale,
    LookAt,
    Skew,
}

impl Kind {
    pub fn of(element: Element) -> Option<Self> {
        Some(match element.tag() {
            "matrix" => Self::Matrix,
            "translate" => Self::Translate,
            "rotate" => Self::Rotate,
            "scale" => Self::Scale,
            "lookat" => Self::LookAt,
            "skew" => Self::Skew,
            _ => return None,
        })
    }

    pub fn value_count(self) -> usize {
        match self {
            Self::Matrix => 16,
            Self::Translate | Self::Scale => 3,
            Self::Rotate => 4,
            Self::LookAt => 9,
            Self::Skew => 7,
        }
    }
}

/// One `<translate>`, `<rotate>` or the like.
#[derive(Clone, Copy)]
pub(super) struct TransformElement {
    /// Its place in the document.
    pub index: usize,
    kind: Kind,
    pub values: [f32; 16],
}

impl TransformElement {
    pub fn read(element: Element, kind: Kind) -> Result<Self, ReadError> {
        let (numbers, count) = (element.numbers()?, kind.value_count());
        if numbers.len() < count {
            return Err(element.error(format_args!("has {} numbers, and needs {count}", numbers.len())));
        }
        let mut values = [0.0; 16];
        values[..count].copy_from_slice(&numbers[..count]);
        Ok(Self { index: element.index(), kind, values })
    }

    pub fn is_matrix(&self) -> bool {
        self.kind == Kind::Matrix
    }

    pub fn matrix(&self) -> Affine3A {
        let vector = |start: usize| Vec3::from_slice(&self.values[start..]);
        match self.kind {
            Kind::Matrix => from_rows(&self.values),
            Kind::Translate => Affine3A::from_translation(vector(0)),
            Kind::Scale => Affine3A::from_scale(vector(0)),
            // An axis of zeros is how some exporters write no rotation.
            Kind::Rotate => (vector(0).try_normalize())
                .map_or(Affine3A::IDENTITY, |axis| Affine3A::from_axis_angle(axis, self.values[3].to_radians())),
            Kind::LookAt => {
                let back = (vector(0) - vector(3)).normalize_or(Vec3::Z);
                let right = vector(6).cross(back).normalize_or(back.any_orthonormal_vector());
                Affine3A::from_mat3_translation(Mat3::from_cols(right, back.cross(right), back), vector(0))
            }
            Kind::Skew => Affine3A::from_mat3(skew(self.values[0].to_radians(), vector(1), vector(4))),
        }
    }
}

pub(super) fn read(node: Element) -> Result<Vec<TransformElement>, ReadError> {
    node.all_children().filter_map(|child| Some(TransformElement::read(child, Kind::of(child)?))).collect()
}

pub(super) fn product(elements: &[TransformElement]) -> Affine3A {
    elements.iter().map(TransformElement::matrix).reduce(|outer, inner| outer * inner).unwrap_or_default()
}

/// Collada writes a matrix row by row.
pub(super) fn from_rows(values: &[f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(values).transpose())
}

/// Moves points parallel to `along`, by as much as turns `turned` towards it by `angle`.
fn skew(angle: f32, turned: Vec3, along: Vec3) -> Mat3 {
    let along = along.normalize_or_zero();
    let across = (turned - along * turned.dot(along)).normalize_or_zero();
    let before = turned.dot(along).atan2(turned.dot(across));
    let shift = along * ((before + angle).tan() - before.tan());
    Mat3::IDENTITY + Mat3::from_cols(shift * across.x, shift * across.y, shift * across.z)
}
