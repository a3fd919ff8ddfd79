//! Dropping keys within a bound on the vertices' error.

use fastrand::Rng;
use rigview::animation::{Clip, Interpolation, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::motion::simplify;
use rigview::skinning::{Deformer, Method, Poser};

use super::{clip_named, difference, humanoid, pose, times};
use crate::rigs::{arm, random_rig};

/// At times of its own, which are neither keys nor those that `simplify` looks at.
fn measured_error(deformer: &Deformer, clips: [&Clip; 2], count: usize) -> f32 {
    let (model, mut poser) = (deformer.model(), Poser::default());
    let error = |time: f32| {
        let [a, b] =
            clips.map(|clip| deformer.deformed(poser.apply(model, &pose(model, clip, time), Affine3A::IDENTITY)));
        a.iter().zip(b).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max)
    };
    times(clips[0].duration, count).map(error).fold(0.0, f32::max)
}

/// The clip with a key on every frame of each of its tracks, and a tremor in its rotations, as capture has.
fn as_captured(clip: &Clip, rate: f32, tremor: f32) -> Clip {
    let (mut clip, mut rng) = (clip.clone(), Rng::with_seed(1));
    let frames = (clip.duration * rate).round();
    let times: Vec<f32> = (0..=frames as u32).map(|frame| clip.duration * frame as f32 / frames).collect();
    for tracks in &mut clip.nodes {
        let mut shake = || Quat::from_scaled_axis((Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5) * tremor);
        let rotations = times.iter().filter_map(|&time| Some((time, tracks.rotation.sample(time)? * shake())));
        tracks.rotation = Track::from_keys(Interpolation::Linear, rotations);
        let translations = times.iter().filter_map(|&time| Some((time, tracks.translation.sample(time)?)));
        tracks.translation = Track::from_keys(Interpolation::Linear, translations);
    }
    clip
}

#[test]
fn the_bound_holds_between_keys_for_every_kind_of_track_and_skin() {
    let mut dropped = 0;
    for seed in 0..6 {
        let method = [Method::Linear, Method::DualQuaternion][seed as usize % 2];
        let deformer = Deformer::new(random_rig(seed, 6, 24, 9), method);
        let dense = as_captured(&deformer.model().clips()[0], 60.0, 0.002);
        for (clip, tolerance) in [(&dense, 0.02), (&deformer.model().clips()[1], 1.0)] {
            let simplified = simplify(&deformer, clip, tolerance);
            let error = measured_error(&deformer, [clip, &simplified.clip], 1500);
            assert!(
                error <= tolerance && error <= simplified.error * 1.01 + 1e-5,
                "seed {seed}: {error}, {}",
                simplified.error
            );
            dropped += usize::from(simplified.keys_kept < simplified.keys_before);
        }
    }
    assert!(dropped >= 10, "only {dropped} of 12 lost keys");
}

#[test]
fn a_captured_walk_keeps_under_a_quarter_of_its_keys_at_two_millimetres() {
    let deformer = Deformer::new(humanoid(), Method::Auto);
    let (model, walk) = (deformer.model(), as_captured(clip_named(deformer.model(), "Walk"), 120.0, 0.0005));
    let simplified = simplify(&deformer, &walk, 0.002);
    assert!(
        simplified.keys_kept * 4 < simplified.keys_before,
        "{} of {}",
        simplified.keys_kept,
        simplified.keys_before
    );
    let error = measured_error(&deformer, [&walk, &simplified.clip], 60);
    assert!(0.0015 < error && error <= 0.002 && (0.0015..=0.002).contains(&simplified.error), "{error}");
    for time in [0.0, walk.duration] {
        assert!(difference(&pose(model, &walk, time), &pose(model, &simplified.clip, time)) < 1e-5);
    }
}

#[test]
fn a_long_steady_turn_keeps_enough_keys_to_go_the_right_way_round() {
    let deformer = Deformer::new(arm(), Method::Auto);
    let mut clip = Clip { duration: 40.0, ..deformer.model().clips()[0].clone() };
    let keys = (0..=2000).map(|key| (key as f32 / 50.0, Quat::from_rotation_z(key as f32 / 100.0)));
    clip.nodes[0].rotation = Track::from_keys(Interpolation::Linear, keys);
    let simplified = simplify(&deformer, &clip, 0.001);
    assert!((8..20).contains(&simplified.keys_kept), "{}", simplified.keys_kept);
    assert!(measured_error(&deformer, [&clip, &simplified.clip], 100) <= 0.001);
    assert_eq!(simplify(&deformer, &Clip::default(), 0.001).clip, Clip::default());
}
