//! The sizes of the spheres that show a rig's joints, and the bones that join them.

use glam::{Affine3A, Vec3};

use crate::animation::Player;
use crate::math::Bounds;
use crate::model::Model;
use crate::skinning::Poser;

/// The largest and smallest sphere, as shares of the model's diagonal.
const RADII: [f32; 2] = [0.0105, 0.0035];
/// The most that a sphere takes of the distance to the nearest other joint.
const SHARE_OF_GAP: f32 = 0.28;
/// Bounds the search for the nearest joint in a rig of many thousands.
const MAX_NEIGHBOURS: usize = 512;

/// How the overlay shows one of a model's [`joints`](Model::joints).
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointSphere {
    /// The index among the joints of the nearest one above it, or its own. A bone is drawn from there.
    pub parent: usize,
    /// In metres, before the instance's scale.
    pub radius: f32,
}

pub(super) fn joint_spheres(model: &Model, diagonal: f32) -> Vec<JointSphere> {
    let (skeleton, joints) = (model.skeleton(), model.joints());
    let mut poser = Poser::default();
    poser.play(model, &Player::REST, Affine3A::IDENTITY);
    let position = |joint: usize| -> Vec3 { poser.world()[joints[joint].index()].translation.into() };

    let [largest, smallest] = RADII.map(|share| share * diagonal);
    // Joints nearer to each other than this are in one place, where no size would part their spheres.
    let same_place = smallest / 4.0;
    let gaps = gaps(&(0..joints.len()).map(position).collect::<Vec<_>>(), same_place);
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
        // A short bone gets small spheres, and so do joints that lie side by side, as knuckles do.
        let parent = above.unwrap_or(joint);
        let length = position(joint).distance(position(parent));
        let radius = if length > same_place { (length * 0.3).max(smallest).min(largest) } else { largest * 0.7 };
        spheres.push(JointSphere { parent, radius: radius.min(gaps[joint] * SHARE_OF_GAP) });
        nearest.push(Some(joint));
    }
    spheres
}

/// For each position, the distance to the nearest that is further away than `min_gap`.
fn gaps(positions: &[Vec3], min_gap: f32) -> Vec<f32> {
    let axis = positions.iter().copied().collect::<Bounds>().size().max_position();
    let mut order: Vec<usize> = (0..positions.len()).collect();
    order.sort_by(|&a, &b| positions[a][axis].total_cmp(&positions[b][axis]));
    let mut gaps = vec![f32::INFINITY; positions.len()];
    for (rank, &first) in order.iter().enumerate() {
        for &second in order[rank + 1..].iter().take(MAX_NEIGHBOURS) {
            let distance = positions[first].distance(positions[second]);
            if distance > min_gap {
                gaps[first] = gaps[first].min(distance);
                gaps[second] = gaps[second].min(distance);
            }
        }
    }
    gaps
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Transform;
    use crate::model::{Material, ModelBuilder, Vertices};
    use crate::scene::Actor;
    use crate::skinning::{Deformer, Method};

    #[test]
    fn the_spheres_of_knuckles_do_not_overlap() {
        let mut builder = ModelBuilder::new();
        let body = builder.joint("body", None, Transform::IDENTITY);
        let influences = [[body.influence(1.0)]; 3].into_iter().collect();
        let vertices = Vertices { positions: Vec3::AXES.to_vec(), influences, ..Vertices::default() };
        builder.mesh("triangle", vertices, vec![[0, 1, 2]], Material::default());
        let wrist = builder.joint("wrist", Some(body), Transform::from_translation(Vec3::X));
        builder.joint("in the wrist", Some(wrist), Transform::IDENTITY);
        for finger in 0..4u8 {
            let offset = Vec3::new(0.09, 0.0, 0.01 * f32::from(finger));
            builder.joint(&format!("knuckle {finger}"), Some(wrist), Transform::from_translation(offset));
        }
        let actor = Actor::new(Deformer::new(builder.build().unwrap(), Method::Linear));
        let radii: Vec<f32> = actor.joint_spheres().iter().map(|sphere| sphere.radius).collect();
        assert!(radii[3..].iter().all(|radius| (0.002..0.004).contains(radius)) && radii[1] > 0.015, "{radii:?}");
    }
}
