//! The numbers of an attribute, whatever their precision, and how they change over time.

use bytemuck::Pod;
use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3};
use openusd::gf::f16;
use openusd::sdf::Value;

/// One row for a single value, and one for each element of an array.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Numbers {
    pub flat: Vec<f64>,
    /// The numbers in a row.
    pub width: usize,
    /// Whether the rows are quaternions, real part first.
    is_rotation: bool,
}

impl Numbers {
    /// None for a value that is not numeric.
    pub fn new(value: &Value) -> Option<Self> {
        fn rows<Scalar: Pod + Into<f64>, Row: Pod>(rows: &[Row]) -> Numbers {
            let flat = bytemuck::cast_slice::<Row, Scalar>(rows).iter().map(|&number| number.into()).collect();
            Numbers { flat, width: size_of::<Row>() / size_of::<Scalar>(), is_rotation: false }
        }
        macro_rules! convert {
            ($($scalar:ty: $($one:ident $many:ident),*;)*) => {
                match value {
                    $($(Value::$one(row) => rows::<$scalar, _>(&[*row]),
                    Value::$many(many) => rows::<$scalar, _>(many),)*)*
                    Value::Bool(yes) => rows::<u8, _>(&[u8::from(*yes)]),
                    Value::Int64(number) => rows::<f64, _>(&[*number as f64]),
                    Value::Int64Vec(many) => rows::<f64, _>(&Vec::from_iter(many.iter().map(|&number| number as f64))),
                    _ => return None,
                }
            };
        }
        let numbers = convert! {
            i32: Int IntVec;
            u32: Uint UintVec;
            f16: Half HalfVec, Vec2h Vec2hVec, Vec3h Vec3hVec, Vec4h Vec4hVec, Quath QuathVec;
            f32: Float FloatVec, Vec2f Vec2fVec, Vec3f Vec3fVec, Vec4f Vec4fVec, Quatf QuatfVec;
            f64: Double DoubleVec, Vec2d Vec2dVec, Vec3d Vec3dVec, Vec4d Vec4dVec, Quatd QuatdVec, Matrix4d Matrix4dVec;
        };
        Some(Self { is_rotation: <&str>::from(value).starts_with("Quat"), ..numbers })
    }

    pub fn from_vectors(vectors: &[Vec3]) -> Self {
        let flat = vectors.iter().flat_map(|vector| vector.as_dvec3().to_array()).collect();
        Self { flat, width: 3, is_rotation: false }
    }

    pub fn len(&self) -> usize {
        self.flat.len() / self.width.max(1)
    }

    /// A row, with `fill` for what it lacks.
    pub fn row<const N: usize>(&self, index: usize, mut fill: [f64; N]) -> [f64; N] {
        let start = index.saturating_mul(self.width);
        let row = self.flat.get(start..).into_iter().flatten().take(self.width);
        fill.iter_mut().zip(row).for_each(|(number, own)| *number = *own);
        fill
    }

    pub fn scalar(&self, index: usize) -> f64 {
        self.row(index, [0.0])[0]
    }

    pub fn vector(&self, index: usize) -> DVec3 {
        self.row(index, [0.0; 3]).into()
    }

    pub fn vectors(&self) -> Vec<Vec3> {
        (0..self.len()).map(|index| self.vector(index).as_vec3()).collect()
    }

    /// Of unit length. Zeros are taken for no rotation.
    pub fn rotation(&self, index: usize) -> DQuat {
        let [w, x, y, z] = self.row(index, [1.0, 0.0, 0.0, 0.0]);
        let rotation = DQuat::from_xyzw(x, y, z, w);
        if rotation.length() == 0.0 { DQuat::IDENTITY } else { rotation.normalize() }
    }

    /// USD multiplies row vectors, so its rows are our columns.
    pub fn matrix(&self, index: usize) -> DAffine3 {
        DAffine3::from_mat4(DMat4::from_cols_array(&self.row(index, DMat4::IDENTITY.to_cols_array())))
    }

    /// A negative number becomes an index that nothing has.
    pub fn indices(&self) -> Vec<usize> {
        self.flat.iter().map(|&number| if number >= 0.0 { number as usize } else { usize::MAX }).collect()
    }

    /// Arrays of different lengths are held.
    fn lerp(&self, other: &Self, share: f64) -> Self {
        let flat = if self.flat.len() != other.flat.len() {
            self.flat.clone()
        } else if self.is_rotation {
            let rotations = (0..self.len()).map(|row| self.rotation(row).slerp(other.rotation(row), share));
            rotations.flat_map(|rotation| [rotation.w, rotation.x, rotation.y, rotation.z]).collect()
        } else {
            self.flat.iter().zip(&other.flat).map(|(from, to)| from + (to - from) * share).collect()
        };
        Self { flat, ..*self }
    }
}

/// Values at rising time codes. There is at least one, and exactly one if they are all the same.
pub(super) struct Samples(Vec<(f64, Numbers)>);

impl Samples {
    pub fn new(mut samples: Vec<(f64, Numbers)>) -> Option<Self> {
        if samples.array_windows().all(|[a, b]| a.1 == b.1) {
            samples.truncate(1);
        }
        (!samples.is_empty()).then_some(Self(samples))
    }

    pub fn is_animated(&self) -> bool {
        self.0.len() > 1
    }

    pub fn is_zero(&self) -> bool {
        self.0.iter().flat_map(|sample| &sample.1.flat).all(|&number| number == 0.0)
    }

    /// Empty if the value is constant.
    pub fn times(&self) -> impl Iterator<Item = f64> {
        self.0.iter().map(|sample| sample.0).filter(|_| self.is_animated())
    }

    pub fn at(&self, time: f64) -> Numbers {
        let next = self.0.partition_point(|sample| sample.0 <= time);
        match (&self.0[next.saturating_sub(1)], self.0.get(next)) {
            ((start, from), Some((end, to))) if *start < time => from.lerp(to, (time - start) / (end - start)),
            ((_, held), _) => held.clone(),
        }
    }
}
