//! Finds the joint or the meshes that a user means by a name.

use super::matching::matching_names;
use crate::animation::NodeId;
use crate::message::{MAX_LISTED, quoted_list};
use crate::model::Model;

/// Why a name does not mean one joint or mesh. It displays as one line, which says what there is to choose from.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// No joint has the name.
    #[error("there is no joint {name:?}; the joints are: {}", quoted_list(.joints))]
    #[non_exhaustive]
    NoJoint {
        /// As it was asked for.
        name: String,
        /// The names of the model's joints.
        joints: Vec<String>,
    },
    /// No mesh has the name.
    #[error("there is no mesh {name:?}; the meshes are: {}", quoted_list(.meshes))]
    #[non_exhaustive]
    NoMesh {
        /// As it was asked for.
        name: String,
        /// The [`mesh_label`]s of the model.
        meshes: Vec<String>,
    },
    /// It fits several equally well.
    #[error("{name:?} could mean any of {}; give one of those", quoted_list(.choices))]
    #[non_exhaustive]
    Ambiguous {
        /// As it was asked for.
        name: String,
        /// For each that it fits, a name that finds only that one.
        choices: Vec<String>,
    },
}

/// The joint that a user means by a name.
///
/// That is the node of that very name, the node of this number after `#`, or the one whose name differs only by a
/// namespace, a shared prefix, punctuation or capitals. So `RightHand` finds `mixamorig:RightHand`. Joints come before
/// other nodes.
///
/// ```
/// use rigview::motion::find_joint;
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let joint = model.joints()[1];
/// assert_eq!(find_joint(&model, &model.skeleton().name(joint).to_uppercase()), Ok(joint));
/// assert!(find_joint(&model, "tentacle").is_err());
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
pub fn find_joint(model: &Model, name: &str) -> Result<NodeId, NameError> {
    match matching_joints(model, name)[..] {
        [joint] => Ok(joint),
        [] => {
            let joints = model.joints().iter().map(|&joint| model.skeleton().name(joint).into()).collect();
            Err(NameError::NoJoint { name: name.into(), joints })
        }
        ref several => {
            let choices = several.iter().take(MAX_LISTED + 1).map(|&joint| joint_label(model, joint)).collect();
            Err(NameError::Ambiguous { name: name.into(), choices })
        }
    }
}

/// What [`find_joint`] finds this node by: its name, or `#` and its number if that is empty or shared.
pub fn joint_label(model: &Model, node: NodeId) -> String {
    let name = model.skeleton().name(node);
    if matching_joints(model, name) == [node] { name.into() } else { format!("#{}", node.0) }
}

/// As [`find_joint`], but of several the first, which is how a joint map reads a name.
pub(crate) fn first_joint(model: &Model, name: &str) -> Option<NodeId> {
    matching_joints(model, name).first().copied()
}

/// The nodes that fit a name best.
fn matching_joints(model: &Model, name: &str) -> Vec<NodeId> {
    let skeleton = model.skeleton();
    if let Some(node) = number(name).filter(|&node| node < skeleton.len() && skeleton.find(name).is_none()) {
        return vec![NodeId(node as u32)];
    }
    let names: Vec<&str> = skeleton.nodes().map(|node| skeleton.name(node)).collect();
    let mut nodes: Vec<NodeId> = matching_names(&names, name).into_iter().map(|node| NodeId(node as u32)).collect();
    let is_joint = |node: &NodeId| model.joints().binary_search(node).is_ok();
    if nodes.iter().any(is_joint) {
        nodes.retain(is_joint);
    }
    nodes
}

/// The indices in [`Model::meshes`] that a user means by a name.
///
/// They are found as [`find_joint`] finds a joint, by [`mesh_label`] or else by the mesh's own name. There are several
/// if the file's mesh has several materials, or several meshes share the name.
///
/// ```
/// use rigview::motion::{find_mesh, mesh_label};
///
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// assert!(find_mesh(&model, mesh_label(&model, 0))?.contains(&0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find_mesh(model: &Model, name: &str) -> Result<Vec<usize>, NameError> {
    let count = model.meshes().len();
    let labels = (0..count).map(|mesh| mesh_label(model, mesh));
    let names: Vec<&str> = labels.chain(model.meshes().iter().map(|mesh| mesh.name.as_str())).collect();
    if let Some(mesh) = number(name).filter(|&mesh| mesh < count && !names.contains(&name)) {
        return Ok(vec![mesh]);
    }
    let mut found = matching_names(&names, name);
    if found.first().is_some_and(|&first| first < count) {
        found.retain(|&index| index < count);
    }
    match &distinct(found.iter().map(|&index| names[index]))[..] {
        [_] => Ok(found.into_iter().map(|index| index % count).collect()),
        [] => Err(NameError::NoMesh { name: name.into(), meshes: distinct(names[..count].iter().copied()) }),
        several => Err(NameError::Ambiguous { name: name.into(), choices: several.to_vec() }),
    }
}

/// The name that an artist knows a mesh by. That is the name of the node that holds it, where the model has it, since
/// tools leave the mesh's own at something like `Cube.003`.
///
/// # Panics
///
/// If there is no such mesh.
pub fn mesh_label(model: &Model, mesh: usize) -> &str {
    match model.shown_meshes().get(mesh) {
        Some(&own) => model.own_mesh_label(own),
        None => &model.meshes()[mesh].name,
    }
}

fn number(name: &str) -> Option<usize> {
    name.strip_prefix('#')?.parse().ok()
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    names.filter(|name| seen.insert(*name)).map(String::from).collect()
}
