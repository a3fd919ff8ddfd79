//! Measures how far apart two clips put the vertices of a model.

use glam::{Affine3A, Vec3};
use rayon::prelude::*;

use crate::animation::{Clip, Pose};
use crate::skinning::{DeformedVertex, Deformer, Poser};

/// The largest distance at any of `times`. Without meshes, that of the joints.
pub(super) fn largest_error(deformer: &Deformer, clips: [&Clip; 2], times: &[f32]) -> f32 {
    let model = deformer.posed_model();
    let measure = |times: &[f32]| {
        let (mut pose, mut poser) = (Pose::default(), Poser::default());
        let mut vertices = vec![DeformedVertex::default(); deformer.model().vertex_count()];
        let mut points = |clip: &Clip, time: f32| -> Vec<Vec3> {
            clip.sample(time, model.rest_pose(), &mut pose);
            deformer.deform(poser.apply(model, &pose, Affine3A::IDENTITY), &mut vertices);
            if vertices.is_empty() {
                return poser.world().iter().map(|node| node.translation.into()).collect();
            }
            vertices.iter().map(|vertex| vertex.position).collect()
        };
        let error_at = |&time: &f32| {
            let [original, simpler] = clips.map(|clip| points(clip, time));
            original.iter().zip(simpler).map(|(own, other)| own.distance_squared(other)).fold(0.0, f32::max)
        };
        times.iter().map(error_at).fold(0.0, f32::max)
    };
    times.par_chunks(32).map(measure).reduce(|| 0.0, f32::max).sqrt()
}
