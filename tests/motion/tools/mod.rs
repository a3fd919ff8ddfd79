//! The tools that make a clip from a clip.

mod layers;
mod mirror;
mod simplify;
mod timing;
mod travel;

use rigview::animation::{Clip, Pose};
use rigview::glam::{Affine3A, Vec3};
use rigview::model::Model;

fn humanoid() -> Model {
    rigview::import::load("assets/humanoid.glb").unwrap()
}

fn clip_named<'a>(model: &'a Model, name: &str) -> &'a Clip {
    &model.clips()[model.find_clip(name).unwrap()]
}

fn pose(model: &Model, clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(time, model.rest_pose(), &mut pose);
    pose
}

fn world(model: &Model, clip: &Clip, time: f32) -> Vec<Affine3A> {
    let mut world = Vec::new();
    model.skeleton().to_world(&pose(model, clip, time).locals, Affine3A::IDENTITY, &mut world);
    world
}

fn position(model: &Model, clip: &Clip, joint: &str, time: f32) -> Vec3 {
    world(model, clip, time)[model.skeleton().find(joint).unwrap().index()].translation.into()
}

/// Times all through a clip that avoid its keys.
fn times(duration: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..count).map(move |step| (step as f32 + (0.3 + 0.618_034 * step as f32).fract()) / count as f32 * duration)
}

/// The largest difference in a morph weight, or in a component of a local transform, as a share of its size.
fn difference(a: &Pose, b: &Pose) -> f32 {
    let relative = |a: Vec3, b: Vec3| a.distance(b) / a.length().max(1.0);
    let locals = a.locals.iter().zip(&b.locals).flat_map(|(a, b)| {
        let rotation = (a.rotation - b.rotation).length().min((a.rotation + b.rotation).length());
        [relative(a.translation, b.translation), rotation, relative(a.scale, b.scale)]
    });
    let weights = a.morph_weights.iter().zip(&b.morph_weights).map(|(a, b)| (a - b).abs());
    locals.chain(weights).max_by(f32::total_cmp).unwrap()
}

/// `a` at each time shows what `b` does at `time_in_b` of it.
#[track_caller]
fn assert_same_motion(model: &Model, [a, b]: [&Clip; 2], time_in_b: impl Fn(f32) -> f32, tolerance: f32) {
    for time in times(a.duration, 97) {
        let difference = difference(&pose(model, a, time), &pose(model, b, time_in_b(time)));
        assert!(difference <= tolerance, "{:?} is {difference} off at {time} s", a.name);
    }
}
