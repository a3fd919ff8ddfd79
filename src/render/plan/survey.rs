//! What must be known of a set of instances before the device can pose or cull them.

use rayon::prelude::*;

use crate::animation::Clip;
use crate::math::largest_scale;
use crate::render::assets::clip_number;
use crate::scene::INSTANCES_PER_TASK;
use crate::skinning::Instance;

pub struct Survey {
    /// For each [`clip_number`], whether some instance plays that clip or fades from it.
    pub played: Vec<bool>,
    /// Whether some transform turns triangles inside out.
    pub mirrored: bool,
    pub min_scale: f32,
    pub max_scale: f32,
}

impl Survey {
    pub fn new(instances: &[Instance], clips: &[Clip]) -> Self {
        let empty =
            || Self { played: vec![false; clips.len() + 1], mirrored: false, min_scale: f32::INFINITY, max_scale: 0.0 };
        let of_part = |part: &[Instance]| {
            let mut survey = empty();
            for Instance { player, world_from_model } in part {
                survey.played[clip_number(player.clip, clips)] = true;
                if let Some(fade) = &player.fade {
                    survey.played[clip_number(fade.clip, clips)] = true;
                }
                let scale = largest_scale(world_from_model);
                survey.mirrored |= world_from_model.matrix3.determinant() < 0.0;
                survey.min_scale = survey.min_scale.min(scale);
                survey.max_scale = survey.max_scale.max(scale);
            }
            survey
        };
        instances.par_chunks(INSTANCES_PER_TASK).map(of_part).reduce(empty, Self::union)
    }

    /// The clips that play; none stands for the rest pose.
    pub fn clips(&self) -> impl Iterator<Item = Option<usize>> {
        (0..self.played.len()).filter(|&number| self.played[number]).map(|number| number.checked_sub(1))
    }

    fn union(mut self, other: Self) -> Self {
        self.played.iter_mut().zip(other.played).for_each(|(own, other)| *own |= other);
        Self {
            played: self.played,
            mirrored: self.mirrored || other.mirrored,
            min_scale: self.min_scale.min(other.min_scale),
            max_scale: self.max_scale.max(other.max_scale),
        }
    }
}
