//! The joints of an actor: by name, in the overlay, and along their trails.

use glam::Vec3;

use super::Actor;
use super::joint_spheres::{JointSphere, joint_spheres};
use crate::animation::{NodeId, Player};
use crate::motion::{find_joint, joint_trails};
use crate::skinning::{Instance, Poser};

impl Actor {
    /// The joint that this name means, as [`find_joint`] reads it, among those that the model's skins bind. Of several
    /// with this very name, the first.
    pub fn joint_named(&self, name: &str) -> Option<NodeId> {
        let model = self.deformer.model();
        let exact = model.joints().iter().copied().find(|&joint| model.skeleton().name(joint) == name);
        exact.or_else(|| find_joint(model, name).ok().filter(|joint| model.joints().contains(joint)))
    }

    /// Whether the joint overlay shows. A model without meshes shows it whether or not it is `wanted`.
    pub(crate) fn shows_joints(&self, wanted: bool) -> bool {
        ((wanted && !self.hides_joints) || self.deformer.model().meshes().is_empty())
            && !self.baked_rig.model().joints().is_empty()
    }

    /// Leaves this actor out of the joint overlay, unless it has no meshes to show instead.
    pub(crate) fn set_hides_joints(&mut self, hides_joints: bool) {
        self.hides_joints = hides_joints;
    }

    /// The overlay's sphere for each joint of the model that drives the actor.
    pub(crate) fn joint_spheres(&self) -> &[JointSphere] {
        self.joint_spheres
            .get_or_init(|| joint_spheres(self.baked_rig.model(), self.extents.measure(None).pose_size.length()))
    }

    /// As [`joint_trails`], for the clip that the instance at this index plays: in world space, and with its
    /// [mix](Self::set_mix) as it is in the present pass through the clip. The trails are empty in the rest pose.
    ///
    /// # Panics
    ///
    /// If there is no such instance or joint.
    pub fn joint_trails(&self, instance: usize, joints: &[NodeId], times: &[f32]) -> Vec<Vec<Vec3>> {
        let (model, Instance { player, world_from_model }) = (self.deformer().posed_model(), self.instances[instance]);
        let mut trails = vec![Vec::new(); joints.len()];
        let Some(clip) = player.clip.and_then(|clip| model.clips().get(clip)) else { return trails };
        let Some(mix) = self.mix(instance) else {
            trails = joint_trails(model, clip, joints, times.iter().copied());
            trails.iter_mut().flatten().for_each(|position| *position = world_from_model.transform_point3(*position));
            return trails;
        };
        let start = player.time - f64::from(player.wrap.apply(player.time, clip.duration));
        let mut poser = Poser::default();
        for &time in times {
            // Just inside the clip, since a loop shows its other end at the very edge.
            let time = start + f64::from(time.min(clip.duration - 1e-5).max(1e-5));
            poser.play_mixed(model, &Player { time, fade: None, ..player }, mix, world_from_model);
            for (trail, joint) in trails.iter_mut().zip(joints) {
                trail.push(poser.world()[joint.index()].translation.into());
            }
        }
        trails
    }
}
