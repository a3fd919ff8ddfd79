//! Matrix operations for skinning: row packing, normal transformation and polar decomposition.

use glam::{Affine3A, Mat3A, Quat, Vec3A, Vec4};

/// The three rows of a 3x4 matrix, as shaders read them.
#[inline]
pub(crate) fn affine_rows(matrix: &Affine3A) -> [Vec4; 3] {
    let rows = glam::Mat4::from(*matrix).transpose();
    [rows.x_axis, rows.y_axis, rows.z_axis]
}

/// The inverse of [`affine_rows`].
pub(crate) fn affine_from_rows(&[x, y, z]: &[Vec4; 3]) -> Affine3A {
    Affine3A::from_mat4(glam::Mat4::from_cols(x, y, z, Vec4::W).transpose())
}

/// The inverse transpose times the determinant. Unlike the inverse, it exists for every matrix.
#[inline]
pub(crate) fn cofactors(m: &Mat3A) -> Mat3A {
    Mat3A::from_cols(m.y_axis.cross(m.z_axis), m.z_axis.cross(m.x_axis), m.x_axis.cross(m.y_axis))
}

/// The unit normal of a surface that `matrix` has deformed, and whether it was mirrored.
/// A surface collapsed to a line or a point keeps `normal`.
#[inline]
pub(crate) fn transform_normal(matrix: &Mat3A, normal: Vec3A) -> (Vec3A, bool) {
    let cofactors = cofactors(matrix);
    let mirrored = cofactors.x_axis.dot(matrix.x_axis) < 0.0;
    let transformed = cofactors * if mirrored { -normal } else { normal };
    (transformed.normalize_or(normal), mirrored)
}

/// Splits `matrix` into `rotation * stretch`, with the rotation nearest to it.
///
/// A mirror always goes to the stretch's X axis, so that joints mirrored together get the same
/// stretch and blend like unmirrored ones.
pub(crate) fn polar_decompose(matrix: Mat3A) -> (Quat, Mat3A) {
    let size = matrix.x_axis.abs().max(matrix.y_axis.abs()).max(matrix.z_axis.abs()).max_element();
    let mut basis = matrix * size.max(f32::MIN_POSITIVE).recip();
    if basis.determinant() < -1e-6 {
        basis.x_axis = -basis.x_axis;
    }
    let basis = if basis.determinant() > 1e-6 { polar_rotation(basis) } else { singular_rotation(basis) };
    let rotation = Quat::from_mat3a(&basis).normalize();
    (rotation, Mat3A::from_quat(rotation).transpose() * matrix)
}

/// Higham's scaled Newton iteration for the polar decomposition.
fn polar_rotation(mut basis: Mat3A) -> Mat3A {
    let norm = |m: &Mat3A| (m.x_axis.length_squared() + m.y_axis.length_squared() + m.z_axis.length_squared()).sqrt();
    for _ in 0..12 {
        let inverse_transpose = cofactors(&basis);
        // Both terms are brought to the norm of a rotation, which is the square root of 3.
        let half = 3f32.sqrt() / 2.0;
        let (a, b) = (basis * (half / norm(&basis)), inverse_transpose * (half / norm(&inverse_transpose)));
        basis = a + b;
        if a.abs_diff_eq(b, 1e-4) {
            break;
        }
    }
    basis
}

/// A rotation that follows the axes that a singular matrix has left.
fn singular_rotation(basis: Mat3A) -> Mat3A {
    let mut axes = [basis.x_axis, basis.y_axis, basis.z_axis];
    let mut order = [0, 1, 2];
    order.sort_by(|&a, &b| axes[b].length_squared().total_cmp(&axes[a].length_squared()));
    let [long, middle, short] = order;
    let Some(first) = axes[long].try_normalize() else { return Mat3A::IDENTITY };
    let orthogonal = axes[middle].reject_from_normalized(first);
    axes[long] = first;
    axes[middle] = if orthogonal.length() > 1e-6 { orthogonal.normalize() } else { first.any_orthonormal_vector() };
    axes[short] = axes[(short + 1) % 3].cross(axes[(short + 2) % 3]);
    Mat3A::from_cols(axes[0], axes[1], axes[2])
}

/// The length of the transform's longest axis.
#[inline]
pub(crate) fn largest_scale(transform: &Affine3A) -> f32 {
    let [x, y, z] = [0, 1, 2].map(|axis| transform.matrix3.col(axis).length_squared());
    x.max(y).max(z).sqrt()
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_stretch_along_tilted_axes_adds_no_rotation() {
        let turn = Quat::from_rotation_y(1.0);
        let tilt = Mat3A::from_rotation_z(0.6);
        let stretch = tilt * Mat3A::from_diagonal(Vec3::new(5.0, 1.0, 0.1)) * tilt.transpose();
        let (rotation, rest) = polar_decompose(Mat3A::from_quat(turn) * stretch);
        assert!(rotation.abs_diff_eq(turn, 1e-5), "{rotation}");
        assert!(rest.abs_diff_eq(stretch, 1e-4), "{rest}");
    }

    #[test]
    fn normals_lean_away_from_a_stretch_and_follow_a_mirror() {
        let diagonal = Vec3A::new(1.0, 1.0, 0.0).normalize();
        let (normal, mirrored) = transform_normal(&Mat3A::from_diagonal(Vec3::new(-2.0, 1.0, 1.0)), diagonal);
        assert!(normal.abs_diff_eq(Vec3A::new(-1.0, 2.0, 0.0).normalize(), 1e-6));
        assert!(mirrored);
    }
}
