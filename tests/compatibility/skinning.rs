//! The released interface of `rigview::skinning`.

use std::sync::Arc;

use rigview::animation::{Player, Pose};
use rigview::glam::{Affine3A, Vec3, Vec4};
use rigview::math::{Simd, Transform};
use rigview::model::{Material, Model, ModelBuilder, Vertices};
use rigview::skinning::{
    BakedRig, Cage, CageError, DeformedVertex, Deformer, Instance, Method, Palette, Poser, Progress,
};

use crate::sliding_triangle;

#[test]
fn posing_and_deforming() {
    let (model, mut poser) = (Arc::new(sliding_triangle()), Poser::default());
    let played: &Palette = poser.play(&model, &Player::once_at(0, 0.5), Affine3A::IDENTITY);
    let Palette { bones, morph_weights } = played.clone();
    let _: (&Vec<Affine3A>, &Vec<f32>) = (&bones, &morph_weights);
    let palette = Palette { bones, morph_weights };
    let (pose, world): (&Pose, &[Affine3A]) = (poser.pose(), poser.world());
    assert_eq!(world, palette.bones);
    let mut other = Poser::default();
    let applied: &Palette = other.apply(&model, pose, Affine3A::IDENTITY);
    assert_eq!(applied, &palette);

    let progress: Progress<'_> = &|_done: usize, _total: usize| {};
    for method in [Method::Auto, Method::Linear, Method::DualQuaternion, Method::CentresOfRotation] {
        match method {
            Method::Auto | Method::Linear | Method::DualQuaternion | Method::CentresOfRotation => {}
        }
        let deformer: Deformer = Deformer::with_progress(model.clone(), method, progress).with_simd(Simd::Portable);
        let vertices: Vec<DeformedVertex> = deformer.deformed(&palette);
        let mut again = [DeformedVertex::default(); 3];
        let () = deformer.deform(&palette, &mut again[..]);
        assert_eq!(vertices, again);
        let DeformedVertex { position, handedness, normal, .. } = vertices[0];
        let _: (Vec3, f32, Vec3) = (position, handedness, normal);
        assert!(position.abs_diff_eq(Vec3::X * 2.0, 1e-6));
    }
    assert_eq!(size_of::<DeformedVertex>(), 32);

    let deformer: Deformer = Deformer::new(model.clone(), Method::Auto);
    let models: [&Arc<Model>; 2] = [deformer.model(), deformer.rig()];
    assert!(models.iter().all(|own| Arc::ptr_eq(own, &model)));
    let edited: Option<Deformer> = deformer.with_edits(Arc::new(Model::clone(&model)));
    assert!(edited.is_some());
}

#[test]
fn crowds() {
    let model = Arc::new(sliding_triangle());
    let instance = Instance { player: Player::once_at(0, 0.5), world_from_model: Affine3A::IDENTITY };
    let Instance { player, world_from_model } = instance;
    let _: (Player, Affine3A) = (player, world_from_model);
    let rigs: [BakedRig; 2] = [BakedRig::new(model.clone()).with_simd(Simd::Avx2), BakedRig::of_joints(model.clone())];
    for rig in rigs {
        let posed: &Arc<Model> = rig.model();
        assert!(Arc::ptr_eq(posed, &model));
        let counts: [usize; 3] = [rig.bone_count(), rig.morph_count(), rig.baked_bytes()];
        assert_eq!(counts[..2], [1, 0]);
        let mut bones = [[Vec4::ZERO; 3]];
        let () = rig.pose(&[instance][..], &mut bones[..], &mut [0f32; 0][..]);
        assert!(bones[0][0].abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 1e-4));
        let palette: Palette = rig.palette(&instance);
        assert!(palette.bones[0].abs_diff_eq(Affine3A::from_translation(Vec3::X), 1e-4));
    }
}

fn tetrahedron() -> Model {
    let mut builder = ModelBuilder::new();
    let root = builder.joint("root", None, Transform::IDENTITY);
    let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 9.0 - 1.0).to_vec();
    let influences = [[root.pull(1.0)]; 4].into_iter().collect();
    let faces = vec![[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];
    builder.mesh("cage", Vertices { positions, influences, ..Vertices::default() }, faces, Material::default());
    builder.build().unwrap()
}

#[test]
fn cages() {
    let caged: Result<Deformer, CageError> =
        Deformer::caged(sliding_triangle(), Deformer::new(tetrahedron(), Method::Linear), &|_, _| {});
    let caged = caged.unwrap();
    assert_eq!([caged.model().triangle_count(), caged.rig().triangle_count()], [1, 4]);
    let cage: Option<&Cage> = caged.cage();
    let cage = cage.unwrap();
    let own: &Deformer = cage.deformer();
    assert!(Arc::ptr_eq(own.model(), caged.rig()));
    let counts: [usize; 2] = [cage.corner_count(), cage.vertices_outside()];
    assert_eq!(counts, [4, 0]);

    let _ = [
        CageError::Empty,
        CageError::Open { edges: 3usize, near: Vec3::ZERO },
        CageError::MixedWinding { near: Vec3::ZERO },
        CageError::Elsewhere,
        CageError::TooFine { corners: 1usize, vertices: 1usize },
    ];
}
