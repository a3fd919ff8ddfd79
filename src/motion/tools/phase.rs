//! Finds the cycles of clips and their phases, so that a blend keeps their steps together.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3};

use super::travel::MotionExtractor;
use crate::animation::{Blend, BlendClip, Clip, Pose};
use crate::model::Model;
use crate::motion::tracks::duration_of;

const SAMPLES: usize = 128;
const MAX_CYCLES: usize = 24;

/// A blend of these clips of `model`, each given by its index and its position, in which their steps line up.
///
/// Each clip's cycles are counted from the strongest swing of its joints, and shifted to match those of its neighbour.
/// The one at the lowest position keeps its own phase. The clips should loop, and face the same way. An index that is
/// no clip is left out.
///
/// ```
/// let model = rigview::import::load("assets/humanoid.glb")?;
/// let [walk, run] = ["Walk", "Run"].map(|name| model.find_clip(name).unwrap());
/// let mut blend = rigview::motion::blend_in_phase(&model, &[(walk, 0.0), (run, 1.0)]);
/// blend.parameter = 0.5;
/// assert!((blend.cycle_seconds(model.clips()) - 0.9).abs() < 1e-5);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
pub fn blend_in_phase(model: &Model, clips: &[(usize, f32)]) -> Blend {
    let extractor = MotionExtractor::new(model);
    let existing = clips.iter().filter(|(clip, _)| *clip < model.clips().len());
    let mut blend = Blend::new(existing.map(|&(clip, position)| BlendClip::new(clip, position)));
    blend.clips.sort_by(|a, b| a.position.total_cmp(&b.position));

    let mut previous: Option<(Vec<Vec2>, f32)> = None;
    for own in &mut blend.clips {
        let paths = joint_paths(model, &extractor.in_place(&model.clips()[own.clip]));
        let power = |swing: &[Vec2]| swing.iter().map(|term| term.length_squared()).sum::<f32>();
        let swings = (1..=MAX_CYCLES).rev().map(|cycles| (cycles, swing(&paths, cycles)));
        let Some((cycles, swing)) = swings.max_by(|a, b| power(&a.1).total_cmp(&power(&b.1))) else { continue };
        if power(&swing) == 0.0 {
            continue;
        }
        own.cycles = cycles as u32;
        if let Some((other, other_phase)) = &previous {
            // The angle of the cross-spectrum is how far this clip lags the other.
            let lag: Vec2 = other.iter().zip(&swing).map(|(a, b)| Vec2::new(a.dot(*b), a.perp_dot(*b))).sum();
            own.phase = (other_phase + lag.to_angle() / TAU).rem_euclid(1.0);
        }
        previous = Some((swing, own.phase));
    }
    blend
}

/// For each sample, the coordinates of every node, less those in the first.
fn joint_paths(model: &Model, clip: &Clip) -> Vec<Vec<f32>> {
    let (mut pose, mut world) = (Pose::default(), Vec::new());
    let mut positions = |sample: usize| -> Vec<Vec3> {
        clip.sample(duration_of(clip) * sample as f32 / SAMPLES as f32, model.rest_pose(), &mut pose);
        model.skeleton().to_world(&pose.locals, Affine3A::IDENTITY, &mut world);
        world.iter().map(|node| node.translation.into()).collect()
    };
    let first = positions(0);
    let path =
        |sample| positions(sample).iter().zip(&first).flat_map(|(own, first)| (own - first).to_array()).collect();
    (0..SAMPLES).map(path).collect()
}

/// For each coordinate, its Fourier term of this many cycles.
fn swing(paths: &[Vec<f32>], cycles: usize) -> Vec<Vec2> {
    let mut terms = vec![Vec2::ZERO; paths[0].len()];
    for (sample, coordinates) in paths.iter().enumerate() {
        let wave = Vec2::from_angle(TAU * (cycles * sample) as f32 / SAMPLES as f32);
        terms.iter_mut().zip(coordinates).for_each(|(term, &coordinate)| *term += wave * coordinate);
    }
    terms
}
