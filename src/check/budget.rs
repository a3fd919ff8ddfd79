//! Checks a model against an engine's limits on joints and influences.

use crate::model::{Code, Finding, Mesh, Model, Place};

/// What a model may use. By default there is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Budget {
    /// Joints in one skin.
    pub max_joints: Option<usize>,
    /// Joints that move one vertex.
    pub max_influences: Option<usize>,
}

impl Budget {
    pub(super) fn findings(self, model: &Model) -> impl Iterator<Item = Finding> {
        let joints = model.meshes().iter().filter_map(move |mesh| too_many_joints(mesh, self.max_joints?));
        joints.chain(model.meshes().iter().filter_map(move |mesh| too_many_influences(mesh, self.max_influences?)))
    }
}

fn too_many_joints(mesh: &Mesh, limit: usize) -> Option<Finding> {
    let message = format!("its skin has {} joints, and the budget is {limit}", mesh.joint_count);
    (mesh.joint_count > limit).then(|| Finding::new(Code::TooManyJoints, Place::mesh(&mesh.name), message))
}

fn too_many_influences(mesh: &Mesh, limit: usize) -> Option<Finding> {
    let mut over = mesh.vertices.influences.iter().map(<[_]>::len).enumerate().filter(|&(_, count)| count > limit);
    let (vertex, count) = over.next()?;
    let mut message = format!("it has {count} influences, and the budget is {limit}");
    if let more @ 1.. = over.count() {
        message += &format!(" (and {more} more like it)");
    }
    Some(Finding::new(Code::TooManyInfluences, Place::mesh(&mesh.name).at_vertex(vertex), message))
}
