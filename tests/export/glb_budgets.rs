//! Export for small GPUs.

use rigview::animation::Player;
use rigview::export::{self, Cause, GlbOptions};
use rigview::glam::Vec3;
use rigview::model::Model;

use crate::rigs::{arm, random_rig};
use crate::{listing, max_distance, positions, sample_players, save};

/// The centroid of each triangle.
fn centroids(model: &Model, player: &Player) -> Vec<Vec3> {
    let mut centroids = Vec::new();
    for (mesh, positions) in model.meshes().iter().zip(positions(model, player)) {
        let centroid = |triangle: &[u32; 3]| triangle.iter().map(|&at| positions[at as usize]).sum::<Vec3>() / 3.0;
        centroids.extend(mesh.triangles.iter().map(centroid));
    }
    centroids
}

#[test]
fn split_meshes_keep_the_budget_and_every_triangle() {
    let model = random_rig(1, 128, 600, 5);
    let saved = save(&model, GlbOptions { max_joints: Some(20), max_influences: None });
    let skins = saved.json["skins"].as_array().unwrap();
    assert!(skins.len() > 6 && skins.iter().all(|skin| skin["joints"].as_array().unwrap().len() <= 20));
    // No two of its triangles share a vertex, so there is no seam.
    assert_eq!((saved.model.triangle_count(), saved.model.vertex_count()), (200, 600));
    for player in sample_players(&model) {
        let copies = centroids(&saved.model, &player);
        assert!(
            centroids(&model, &player).iter().all(|centroid| copies.iter().any(|copy| copy.distance(*centroid) < 1e-4))
        );
    }
}

#[test]
fn only_the_seam_is_duplicated() {
    let saved = save(&arm(), GlbOptions { max_joints: Some(2), max_influences: None });
    // One ring of 24 vertices follows the elbow alone.
    assert_eq!((saved.model.meshes().len(), saved.model.vertex_count()), (2, arm().vertex_count() + 24));
}

#[test]
fn budgets_that_cannot_be_met_are_errors() {
    let folder = tempfile::tempdir().unwrap();
    let cause = |options| export::glb(folder.path().join("arm.glb"), &arm(), options).unwrap_err().cause;
    let too_few = cause(GlbOptions { max_joints: Some(1), max_influences: None });
    assert!(matches!(too_few, Cause::JointBudget { needed: 2, limit: 1, .. }), "{too_few}");
    assert!(matches!(cause(GlbOptions { max_joints: None, max_influences: Some(0) }), Cause::Unfit(_)));
    assert!(listing(folder.path()).is_empty());
}

#[test]
fn the_reported_error_of_fewer_influences_is_the_measured_one() {
    let fixture = rigview::import::load("tests/fixtures/poses/twelve-influences.gltf").unwrap();
    for model in [fixture, random_rig(2, 30, 200, 9)] {
        let saved = save(&model, GlbOptions { max_joints: None, max_influences: Some(4) });
        let (reported, measured) = (saved.report.influence_error.unwrap(), max_distance(&model, &saved.model));
        assert_eq!(saved.model.max_influences(), 4);
        assert!(measured > 0.0 && (reported / measured - 1.0).abs() < 0.01, "{reported} for {measured}");
    }
    assert_eq!(
        save(&arm(), GlbOptions { max_joints: None, max_influences: Some(4) }).report.influence_error,
        Some(0.0)
    );
}
