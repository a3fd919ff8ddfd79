//! Changes that plant a fault in a clean model.

use fastrand::Rng;
use rigview::animation::Node;
use rigview::animation::{Clip, Interpolation, NodeId, NodeTracks, Pose, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::model::raw::{Binding, RawMesh, RawModel};
use rigview::model::{Influence, Model};

pub fn direction(rng: &mut Rng) -> Vec3 {
    (Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5).normalize()
}

/// The model with only this clip, which has a key for every node on every frame.
pub fn resampled(model: &Model, clip: usize, rate: f32) -> Model {
    let source = &model.clips()[clip];
    let frames = (source.duration * rate).round();
    let sample = |frame: usize| {
        let (time, mut pose) = (source.duration * frame as f32 / frames, Pose::default());
        source.sample(time, model.rest_pose(), &mut pose);
        (time, pose)
    };
    let poses: Vec<_> = (0..=frames as usize).map(sample).collect();
    let tracks = |node: NodeId| {
        let locals = || poses.iter().map(move |(time, pose)| (*time, pose.locals[node.index()]));
        NodeTracks {
            translation: Track::from_keys(Interpolation::Linear, locals().map(|(time, own)| (time, own.translation))),
            rotation: Track::from_keys(Interpolation::Linear, locals().map(|(time, own)| (time, own.rotation))),
            ..NodeTracks::new(node)
        }
    };
    let mut model = model.clone();
    *model.clips_mut() = vec![Clip { nodes: model.skeleton().nodes().map(tracks).collect(), ..source.clone() }];
    model
}

/// Turns each key of a joint of a [`resampled`] model by the degrees that `degrees` gives for its time.
pub fn turn(model: &mut Model, joint: NodeId, axis: Vec3, degrees: impl Fn(f32) -> f32) {
    let track = &mut model.clips_mut()[0].nodes[joint.index()].rotation;
    let turned =
        track.keys().map(|key| (key.time, key.value * Quat::from_axis_angle(axis, degrees(key.time).to_radians())));
    *track = Track::from_keys(Interpolation::Linear, turned);
}

/// Moves the whole of a [`resampled`] model by what `offset` gives for each time.
pub fn shift(model: &mut Model, offset: impl Fn(f32) -> Vec3) {
    let roots = model.skeleton().levels().next().unwrap();
    for NodeTracks { translation, .. } in &mut model.clips_mut()[0].nodes[roots] {
        let moved = translation.keys().map(|key| (key.time, key.value + offset(key.time)));
        *translation = Track::from_keys(Interpolation::Linear, moved);
    }
}

pub fn rest_world(model: &Model) -> Vec<Affine3A> {
    let mut world = Vec::new();
    model.skeleton().to_world(model.skeleton().rest(), Affine3A::IDENTITY, &mut world);
    world
}

/// The model assembled again, after `change` has had its meshes. Their influences are of the model's slots.
pub fn with_meshes(model: &Model, change: impl FnOnce(&mut Vec<RawMesh>)) -> Model {
    let skeleton = model.skeleton();
    let node = |id: NodeId| Node {
        name: skeleton.name(id).into(),
        parent: skeleton.parent(id).map(NodeId::index),
        transform: skeleton.rest()[id.index()],
    };
    let bindings =
        model.slots().iter().map(|slot| Binding { node: slot.node.index(), node_from_mesh: slot.node_from_mesh });
    let meshes = model.meshes().iter().map(|mesh| RawMesh {
        name: mesh.name.clone(),
        vertices: mesh.vertices.clone(),
        triangles: mesh.triangles.clone(),
        bindings: bindings.clone().collect(),
        ..RawMesh::default()
    });
    let mut meshes = meshes.collect();
    change(&mut meshes);
    let nodes = skeleton.nodes().map(node).collect();
    let mut changed = Model::assemble(RawModel { nodes, meshes, ..RawModel::default() }).unwrap();
    changed.clips_mut().extend_from_slice(model.clips());
    changed
}

/// Gives `weight` of one vertex to a joint.
pub fn with_weight(model: &Model, (mesh, vertex): (usize, usize), joint: NodeId, weight: f32) -> Model {
    let slot = model.slots().iter().position(|slot| slot.node == joint).unwrap() as u32;
    with_meshes(model, |meshes| {
        let influences = &mut meshes[mesh].vertices.influences;
        let mut lists: Vec<Vec<Influence>> = influences.iter().map(<[_]>::to_vec).collect();
        lists[vertex].iter_mut().for_each(|influence| influence.weight *= 1.0 - weight);
        lists[vertex].push(Influence { joint: slot, weight });
        *influences = lists.into_iter().collect();
    })
}

/// A mesh and a vertex of it that this joint moves most.
pub fn vertex_of(model: &Model, joint: NodeId, rng: &mut Rng) -> (usize, usize) {
    let mut own = Vec::new();
    for (index, mesh) in model.meshes().iter().enumerate() {
        let lists = mesh.vertices.influences.iter().enumerate();
        own.extend(
            lists
                .filter(|(_, list)| model.slots()[list[0].joint as usize].node == joint)
                .map(|(vertex, _)| (index, vertex)),
        );
    }
    own[rng.usize(..own.len())]
}
