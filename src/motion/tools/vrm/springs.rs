//! Runs the springs through a clip at a fixed step, and keeps what they do as rotation tracks.

use glam::Quat;

use super::simulation::Simulation;
use crate::animation::{Clip, Keyable, NodeId, NodeTracks};
use crate::model::Model;
use crate::motion::tools::looping::{close_tracks, is_loop};
use crate::motion::tracks::{MAX_FRAMES, TrackTable, duration_of, from_samples};

/// Steps in a second. VRM's drag applies once in each step, and avatars are tuned at this rate.
const RATE: f32 = 60.0;
/// The steps for which the first pose is held before the clip, so that the springs hang as they would.
const SETTLING_STEPS: usize = 120;
/// A loop is repeated until one pass ends as it began, to within this difference of quaternions, or for so many steps.
const STEADY: f32 = 1e-4;
const MAX_WARM_UP_STEPS: usize = 600;
/// For one clip: the most keys made, and the most nodes posed and colliders tested.
const MAX_KEYS: usize = 12_000_000;
const MAX_OPERATIONS: usize = 500_000_000;

/// The clip with the motion of the model's spring bones as rotation tracks, in place of any that those joints had.
///
/// The springs take 60 steps in a second, and start settled in the first pose. In a clip that ends in the pose that
/// it starts in, wherever it has travelled to, they start as they end. After [`max_spring_seconds`] they hold still.
pub fn simulate_springs(model: &Model, clip: &Clip) -> Clip {
    if model.vrm().springs.is_empty() {
        return clip.clone();
    }
    let rest = model.rest_pose();
    let mut table = TrackTable::new(clip, rest);
    model.spring_joints().for_each(|joint| table.nodes[joint.index()].rotation = Default::default());
    let driving = Clip { morphs: Vec::new(), ..table.clone().into_clip("", clip.duration) };

    let mut simulation = Simulation::new(model, &driving);
    (0..SETTLING_STEPS).for_each(|_| simulation.step(0.0, RATE.recip()));
    let duration = duration_of(clip).min(max_spring_seconds(model));
    let loops = duration * RATE >= 1.0 && duration == clip.duration && is_loop(&driving);
    let (times, keys) = if loops { run_loop(&mut simulation, duration) } else { run_once(&mut simulation, duration) };

    let tracks = |((node, _), keys): ((NodeId, Quat), Vec<Quat>)| NodeTracks {
        rotation: from_samples(&times, keys, rest.locals[node.index()].rotation),
        ..NodeTracks::new(node)
    };
    let swings = Clip { duration, nodes: simulation.rotations().zip(keys).map(tracks).collect(), ..Clip::default() };
    // A spring with little drag may never repeat itself exactly.
    let swings = if loops { close_tracks(&swings) } else { swings };
    for NodeTracks { node, rotation, .. } in swings.nodes {
        table.nodes[node.index()].rotation = rotation;
    }
    table.into_clip(&clip.name, clip.duration)
}

/// How far into a clip [`simulate_springs`] goes: ten minutes, or less for very many joints and colliders.
pub fn max_spring_seconds(model: &Model) -> f32 {
    let vrm = model.vrm();
    let tests: usize = vrm.springs.iter().map(|spring| spring.joints.len() * spring.colliders.len()).sum();
    let operations = model.skeleton().len() + vrm.colliders.len() + tests;
    let steps = (MAX_KEYS / vrm.spring_joints().count().max(1)).min(MAX_OPERATIONS / operations.max(1));
    steps.min(MAX_FRAMES) as f32 / RATE
}

/// The times of the keys, and the keys of each joint.
type Keys = (Vec<f32>, Vec<Vec<Quat>>);

fn run_once(simulation: &mut Simulation, duration: f32) -> Keys {
    // A duration that is whole steps but for rounding gets no further one.
    let steps = (duration * RATE - 0.01).ceil().max(0.0) as usize;
    let mut times: Vec<f32> = (0..=steps).map(|step| step as f32 / RATE).collect();
    let mut keys = record(simulation, &times, RATE.recip());
    if let [.., before, last] = &mut times[..] {
        let share = ((duration - *before) * RATE).min(1.0);
        keys.iter_mut().for_each(|keys| keys[steps] = keys[steps - 1].interpolate(keys[steps], share));
        *last = duration;
    }
    (times, keys)
}

/// The step is stretched a little, so that a whole number of them fit.
fn run_loop(simulation: &mut Simulation, duration: f32) -> Keys {
    let steps = (duration * RATE).round() as usize;
    let times: Vec<f32> = (0..=steps).map(|step| duration * (step as f32 / steps as f32)).collect();
    let seconds = duration / steps as f32;
    let mut keys = record(simulation, &times, seconds);
    for _ in 0..MAX_WARM_UP_STEPS.div_ceil(steps) {
        simulation.rewind();
        keys = record(simulation, &times, seconds);
        if keys.iter().all(|keys| keys[steps].aligned_with(keys[0]).abs_diff_eq(keys[0], STEADY)) {
            break;
        }
    }
    (times, keys)
}

/// Each joint's rotation at `times`. The simulation is at the first of them.
fn record(simulation: &mut Simulation, times: &[f32], seconds: f32) -> Vec<Vec<Quat>> {
    let mut keys: Vec<Vec<Quat>> = simulation.rotations().map(|(_, rotation)| vec![rotation]).collect();
    for &time in &times[1..] {
        simulation.step(time, seconds);
        keys.iter_mut().zip(simulation.rotations()).for_each(|(keys, (_, rotation))| keys.push(rotation));
    }
    keys
}
