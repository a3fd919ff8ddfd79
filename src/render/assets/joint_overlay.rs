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
    }
}
