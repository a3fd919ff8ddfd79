//! Generated motions on generated characters stay within every measure.

use rigview::motion::{self, RetargetOptions};

use crate::for_each_seed;
use crate::generator::families::FAMILIES;
use crate::generator::motions::Motion;
use crate::generator::rig::Rig;
use crate::generator::seeded;
use crate::measures::Comparison;
use crate::recording::Recording;

/// The measures that are over their limits.
fn faults(character: &Rig, source: &Rig, options: &RetargetOptions) -> Result<Vec<(&'static str, f32)>, String> {
    let mut model = character.model.clone();
    motion::add_clips(&mut model, &source.model, "motion", options).map_err(|error| error.to_string())?;
    let (result, original) = (&model.clips()[0], &source.model.clips()[0]);
    assert!((result.duration - original.duration).abs() < 1e-4);
    Ok(Comparison::new(Recording::new(character, result), Recording::new(source, original)).faults())
}

fn check(character: &Rig, source: &Rig) -> Result<(), String> {
    let fault = match faults(character, source, &RetargetOptions::default()) {
        Ok(faults) if faults.is_empty() => return Ok(()),
        Ok(faults) => format!("{faults:.1?}"),
        Err(error) => error,
    };
    Err(format!("{fault}\n    character: {}\n    source: {}", character.description, source.description))
}

/// Each motion has characters and sources of its own.
fn check_motion(motion: Motion) {
    for_each_seed(0..60, |seed| {
        let seed = seed * Motion::ALL.len() as u64 + motion as u64;
        check(&seeded::character(seed, false), &seeded::source(seed, motion))
    });
}

#[test]
fn a_walk_with_a_turn() {
    check_motion(Motion::WalkWithTurn);
}

#[test]
fn a_walk_in_place() {
    check_motion(Motion::WalkInPlace);
}

#[test]
fn a_march() {
    check_motion(Motion::March);
}

#[test]
fn a_jump() {
    check_motion(Motion::Jump);
}

#[test]
fn a_crouch() {
    check_motion(Motion::Crouch);
}

#[test]
fn every_family_takes_the_motion_of_every_family() {
    let count = FAMILIES.len();
    for_each_seed(0..(count * count) as u64, |seed| {
        let index = seed as usize;
        let motion = Motion::ALL[index % Motion::ALL.len()];
        check(&FAMILIES[index % count].rig(seed, None), &FAMILIES[index / count % count].rig(!seed, Some(motion)))
    });
}

#[test]
fn without_foot_lock_the_limbs_still_follow_and_some_feet_slide() {
    let mut options = RetargetOptions::default();
    options.foot_lock = false;
    let mut names = Vec::new();
    for seed in 0..30 {
        let (character, source) = (seeded::character(seed, false), seeded::source(seed, Motion::WalkWithTurn));
        names.extend(faults(&character, &source, &options).unwrap().into_iter().map(|(name, _)| name));
    }
    assert!(names.contains(&"slide"));
    assert!(names.iter().all(|name| ["slide", "floor", "sink"].contains(name)), "{names:?}");
}
