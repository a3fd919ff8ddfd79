//! What the builder refuses.

use rigview::animation::HierarchyError;
use rigview::glam::Vec3;
use rigview::math::Transform;
use rigview::model::raw::Channel;
use rigview::model::{Code, Influence, Material, ModelBuilder, ModelError, Vertices};

use crate::rigs::ramp;
use crate::{triangle, triangle_on_a_joint};

#[track_caller]
fn rejection_code(builder: ModelBuilder) -> Code {
    match builder.build() {
        Err(ModelError::Inconsistent(finding)) => finding.code,
        other => panic!("{other:?}"),
    }
}

fn with_mesh(change: impl FnOnce(&mut Vertices, &mut [u32; 3])) -> ModelBuilder {
    let (mut builder, joint) = triangle_on_a_joint();
    let (mut vertices, mut face) = (triangle([joint; 3]), [0, 1, 2]);
    change(&mut vertices, &mut face);
    builder.mesh("faulty", vertices, vec![face], Material::default());
    builder
}

#[test]
fn nothing_is_no_model() {
    assert_eq!(ModelBuilder::new().build().unwrap_err(), ModelError::Empty);
}

#[test]
fn faulty_geometry_is_refused() {
    assert_eq!(rejection_code(with_mesh(|_, face| face[2] = 3)), Code::InconsistentData);
    assert_eq!(rejection_code(with_mesh(|vertices, _| vertices.normals = vec![Vec3::Y])), Code::InconsistentData);
    assert_eq!(rejection_code(with_mesh(|vertices, _| vertices.positions[1].x = f32::NAN)), Code::NotFinite);
}

#[test]
fn faulty_weights_are_refused() {
    let faults = [
        (0, 0.5, Code::WeightSum),
        (0, -1.0, Code::NegativeWeight),
        (0, 0.0, Code::UnweightedVertex),
        (7, 1.0, Code::InconsistentData),
    ];
    for (joint, weight, code) in faults {
        let influences = [[Influence { joint, weight }]; 3].into_iter().collect();
        assert_eq!(rejection_code(with_mesh(|vertices, _| vertices.influences = influences)), code);
    }
}

#[test]
fn faulty_morphs_and_tracks_are_refused() {
    let (builder, joint) = triangle_on_a_joint();
    let [mut short, mut untargeted, mut infinite] = [(); 3].map(|()| builder.clone());
    short.morph("short", 0.0, 0, vec![Vec3::X], Vec::new());
    untargeted.clip("untargeted", [Channel::Weight(0, ramp(0.0, 1.0).into())]);
    infinite.clip("infinite", [joint.scale(ramp(Vec3::ONE, Vec3::INFINITY))]);
    assert_eq!(
        [short, untargeted, infinite].map(rejection_code),
        [Code::InconsistentData, Code::TrackWithoutTarget, Code::NotFinite]
    );
}

#[test]
fn a_parent_from_another_builder_is_refused() {
    let (mut other, _) = triangle_on_a_joint();
    let foreign = other.joint("foreign", None, Transform::IDENTITY);
    let mut builder = ModelBuilder::new();
    builder.joint("orphan", Some(foreign), Transform::IDENTITY);
    assert_eq!(builder.build().unwrap_err(), ModelError::Hierarchy(HierarchyError::MissingParent(0)));
}
