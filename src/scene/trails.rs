//! The paths that the joints of an instance take, with its layers and its blend.

use glam::Vec3;

use super::Actor;
use crate::animation::{MixSampler, NodeId, Player};
use crate::motion::joint_trails;
use crate::skinning::{Instance, Poser};

impl Actor {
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
        let (mut sampler, mut poser) = (MixSampler::default(), Poser::default());
        for &time in times {
            // Just inside the clip, since a loop shows its other end at the very edge.
            let time = start + f64::from(time.min(clip.duration - 1e-5).max(1e-5));
            let player = Player { time, fade: None, ..player };
            let pose = sampler.sample(mix, &player, model.skeleton(), model.clips(), model.rest_pose());
            poser.apply(model, pose, world_from_model);
            for (trail, joint) in trails.iter_mut().zip(joints) {
                trail.push(poser.world()[joint.index()].translation.into());
            }
        }
        trails
    }
}
