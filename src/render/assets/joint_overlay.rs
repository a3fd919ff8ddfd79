<<<<<<< Updated upstream
//! What the joint overlay draws from: a rig that poses the joints, and their spheres on the device.

use crate::gpu::{Result, Table, Texel, Uploader};
use crate::scene::{Actor, JointSphere};
use crate::skinning::BakedRig;

pub struct JointOverlay {
    /// Gives each joint's world transform.
    pub baked_rig: BakedRig,
    /// Each joint's parent and radius.
    pub spheres: Table,
}

impl JointOverlay {
    pub fn new(uploader: &Uploader, actor: &Actor) -> Result<Self> {
        let texel = |sphere: &JointSphere| [sphere.parent as u32, sphere.radius.to_bits(), 0, 0];
        let texels: Vec<Texel> = actor.joint_spheres().iter().map(texel).collect();
        let baked_rig = BakedRig::of_joints(actor.baked_rig().model().clone());
        Ok(Self { baked_rig, spheres: uploader.table(&texels, "the joints")? })
=======
//! The spheres and bones that show a rig's joints.

use std::sync::Arc;

use glam::{Affine3A, Vec3A};

use crate::animation::Player;
use crate::model::Model;
use crate::skinning::{BakedRig, Poser};

/// The largest and smallest sphere, as shares of the model's diagonal.
const RADII: [f32; 2] = [0.0105, 0.0035];

pub(crate) struct Overlay {
    /// Gives each joint's world transform.
    pub rig: BakedRig,
    pub links: Vec<Link>,
}

/// How one of the model's joints is drawn.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    /// The nearest joint above it, or itself.
    parent: u32,
    pub radius: f32,
    padding: [u32; 2],
}

impl Overlay {
    pub fn new(model: &Arc<Model>, diagonal: f32) -> Self {
        let (skeleton, joints) = (model.skeleton(), model.joints());
        let mut poser = Poser::default();
        poser.play(model, &Player::REST, Affine3A::IDENTITY);
        let position = |joint: usize| -> Vec3A { poser.world()[joints[joint].index()].translation };

        let [largest, smallest] = RADII.map(|share| share * diagonal);
        let mut links: Vec<Link> = Vec::new();
        // For each node, the joint that it is or hangs from.
        let mut nearest: Vec<Option<usize>> = Vec::with_capacity(skeleton.len());
        for node in skeleton.nodes() {
            let above = skeleton.parent(node).and_then(|parent| nearest[parent.index()]);
            let joint = links.len();
            if joints.get(joint) != Some(&node) {
                nearest.push(above);
                continue;
            }
            // A short bone gets small spheres, so that fingers stay apart.
            let parent = above.unwrap_or(joint);
            let length = position(joint).distance(position(parent));
            let radius =
                if length > smallest / 4.0 { (length * 0.3).max(smallest).min(largest) } else { largest * 0.7 };
            links.push(Link { parent: parent as u32, radius, padding: [0; 2] });
            nearest.push(Some(joint));
        }
        Self { rig: BakedRig::of_joints(model.clone()), links }
>>>>>>> Stashed changes
    }
}
