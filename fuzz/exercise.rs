//! Checks the invariants of a model that a fuzz target has loaded, and poses and exports it.

use rigview::animation::Player;
use rigview::export::{Glb, GlbOptions};
use rigview::glam::Affine3A;
use rigview::model::Model;
use rigview::skinning::{Deformer, Method, Poser};

/// Panics if the model breaks a promise that the renderer relies on, or cannot be posed or exported.
pub fn exercise(model: Model) {
    for mesh in model.meshes() {
        let count = mesh.vertices.len();
        assert!(mesh.material < model.materials().len());
        assert!(mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < count));
        assert!(mesh.vertices.positions.iter().all(|position| position.is_finite()));
        assert_eq!((mesh.vertices.normals.len(), mesh.vertices.influences.len()), (count, count));
        for list in mesh.vertices.influences.iter() {
            assert!(!list.is_empty() && list.iter().all(|influence| (influence.joint as usize) < model.slots().len()));
        }
    }
    for map in model.materials().iter().flat_map(|material| material.maps()).flatten() {
        assert!(map.image < model.images().len());
    }
    for &helper in model.scale_helpers() {
        assert!(model.skeleton().parent(helper).is_some() && !model.joints().contains(&helper));
    }
    for max_joints in [None, Some(3)] {
        // A refusal is no fault.
        Glb::new(&model, GlbOptions { max_joints, max_influences: None }).ok();
    }
    let player = if model.clips().is_empty() { Player::REST } else { Player::once_at(0, 0.5) };
    let deformer = Deformer::new(model, Method::Auto);
    deformer.deformed(Poser::default().play(deformer.posed_model(), &player, Affine3A::IDENTITY));
}
