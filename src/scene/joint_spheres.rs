//! The sizes of the spheres that show a rig's joints, and the bones that join them.

use glam::{Affine3A, Vec3A};

use crate::animation::Player;
use crate::model::Model;
use crate::skinning::Poser;

/// The largest and smallest sphere, as shares of the model's diagonal.
const RADII: [f32; 2] = [0.0105, 0.0035];

/// How the overlay shows one of a model's [`joints`](Model::joints).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointSphere {
    /// The index among the joints of the nearest one above it, or its own. A bone is drawn from there.
    pub parent: usize,
    /// In metres, before the instance's scale.
    pub radius: f32,
}

pub(super) fn joint_spheres(model: &Model, diagonal: f32) -> Vec<JointSphere> {
    let (skeleton, joints) = (model.skeleton(), model.joints());
    let mut poser = Poser::default();
    poser.play(model, &Player::REST, Affine3A::IDENTITY);
    let position = |joint: usize| -> Vec3A { poser.world()[joints[joint].index()].translation };

    let [largest, smallest] = RADII.map(|share| share * diagonal);
    let mut spheres = Vec::new();
    // For each node, the joint that it is or hangs from.
    let mut nearest: Vec<Option<usize>> = Vec::with_capacity(skeleton.len());
    for node in skeleton.nodes() {
        let above = skeleton.parent(node).and_then(|parent| nearest[parent.index()]);
        let joint = spheres.len();
        if joints.get(joint) != Some(&node) {
            nearest.push(above);
            continue;
        }
        // A short bone gets small spheres, so that fingers stay apart.
        let parent = above.unwrap_or(joint);
        let length = position(joint).distance(position(parent));
        let radius = if length > smallest / 4.0 { (length * 0.3).max(smallest).min(largest) } else { largest * 0.7 };
        spheres.push(JointSphere { parent, radius });
        nearest.push(Some(joint));
    }
    spheres
}
