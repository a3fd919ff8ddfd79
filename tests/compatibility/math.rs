//! The released interface of `rigview::math`.

use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::{Bounds, DualQuat, Simd, Transform};

#[test]
fn bounds() {
    let unit = Bounds { min: Vec3::ZERO, max: Vec3::ONE };
    let Bounds { min, max } = unit;
    let _: (Vec3, Vec3) = (min, max);

    const EMPTY: Bounds = Bounds::EMPTY;
    let is_empty: bool = EMPTY.is_empty();
    assert!(is_empty);
    let around: Bounds = Bounds::around(Vec3::splat(0.5), Vec3::splat(0.5));
    assert_eq!(around, unit);
    let measures: (Vec3, Vec3, f32) = (unit.centre(), unit.size(), unit.diagonal());
    assert_eq!(measures, (Vec3::splat(0.5), Vec3::ONE, 3f32.sqrt()));
    let corners: [Vec3; 8] = unit.corners();
    assert_eq!(corners.into_iter().collect::<Bounds>(), unit);
    assert_eq!([Bounds::from(min), Bounds::from(max)].into_iter().collect::<Bounds>(), unit);
    let grown: Bounds = unit.grown(1f32);
    let combined: [Bounds; 2] = [unit.union(grown), unit.intersection(grown)];
    assert_eq!(combined, [grown, unit]);
    let distance: f32 = unit.distance_to(Vec3::X * 3.0);
    assert_eq!(distance, 2.0);
    let moved: Bounds = unit.transformed(&Affine3A::from_translation(Vec3::ONE));
    assert_eq!(moved.min, Vec3::ONE);
}

#[test]
fn dual_quaternions() {
    const ZERO: DualQuat = DualQuat::ZERO;
    let motion: DualQuat = DualQuat::new(Quat::IDENTITY, Vec3::X);
    let DualQuat { real, dual } = motion;
    let _: (Quat, Quat) = (real, dual);
    let sum: DualQuat = ZERO.add_weighted(DualQuat { real, dual }, 0.5f32);
    let matrix: Affine3A = sum.to_affine();
    assert_eq!(matrix, Affine3A::from_translation(Vec3::X));
}

#[test]
fn transforms() {
    const IDENTITY: Transform = Transform::IDENTITY;
    let shift = Transform { translation: Vec3::X, rotation: Quat::IDENTITY, scale: Vec3::ONE };
    let Transform { translation, rotation, scale } = shift;
    let _: (Vec3, Quat, Vec3) = (translation, rotation, scale);

    let same: Transform = Transform::from_translation(Vec3::X);
    assert_eq!(same, shift);
    let matrix: Affine3A = shift.to_affine();
    let decomposed: Transform = Transform::from_affine(matrix);
    let halfway: Transform = IDENTITY.lerp(decomposed, 0.5f32);
    assert_eq!(halfway.translation, Vec3::X * 0.5);
    let is_finite: bool = halfway.is_finite();
    assert!(is_finite);
}

#[test]
fn instruction_sets() {
    match Simd::default() {
        Simd::Best => {}
        Simd::Avx2 | Simd::Portable => panic!("the default has changed"),
    }
}
