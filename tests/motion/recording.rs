//! Follows the joints of a generated rig through a clip.

use rigview::animation::{Clip, HumanBone, Pose, Side};
use rigview::glam::{Affine3A, Quat, Vec3};

use crate::generator::body::Body;
use crate::generator::motions::{FRAMES, RATE};
use crate::generator::rig::Rig;

/// Each joint in each frame: upright, in lengths of the rig's leg, and with y = 0 at a standing ankle.
pub struct Recording<'a> {
    pub body: &'a Body,
    /// For each frame and joint, from the body's T pose to where the joint has moved it.
    frames: Vec<Vec<Affine3A>>,
}

impl<'a> Recording<'a> {
    pub fn new(rig: &'a Rig, clip: &Clip) -> Self {
        let ankle_height = rig.body.at(HumanBone::Foot(Side::Left)).y;
        let measured_from_model = Affine3A::from_scale(Vec3::splat(1.0 / rig.body.leg_length()))
            * Affine3A::from_translation(Vec3::NEG_Y * ankle_height)
            * rig.conventions.model_from_upright().inverse();
        let (mut pose, mut world) = (Pose::default(), Vec::new());
        let frame = |number: usize| {
            clip.sample(number as f32 / RATE, rig.model.rest_pose(), &mut pose);
            rig.model.skeleton().to_world(&pose.locals, measured_from_model, &mut world);
            rig.nodes.iter().zip(&rig.node_from_t_pose).map(|(node, matrix)| world[node.index()] * *matrix).collect()
        };
        Self { body: &rig.body, frames: (0..FRAMES).map(frame).collect() }
    }

    pub fn turn(&mut self, rotation: Quat) {
        self.frames.iter_mut().flatten().for_each(|matrix| *matrix = Affine3A::from_quat(rotation) * *matrix);
    }

    pub fn has(&self, role: HumanBone) -> bool {
        self.body.find(role).is_some()
    }

    pub fn point(&self, role: HumanBone, frame: usize) -> Vec3 {
        self.frames[frame][self.body.joint(role)].transform_point3(self.body.at(role))
    }

    /// From one joint to another.
    pub fn bone(&self, [start, end]: [HumanBone; 2], frame: usize) -> Vec3 {
        self.point(end, frame) - self.point(start, frame)
    }

    /// Where the joint has turned a direction of the T pose.
    pub fn direction(&self, role: HumanBone, in_t_pose: Vec3, frame: usize) -> Vec3 {
        self.frames[frame][self.body.joint(role)].transform_vector3(in_t_pose)
    }
}
