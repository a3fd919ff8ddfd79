//! Draws a whole character, or a whole source of motion, from a seed.

use std::f32::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use rigview::glam::Vec3;

use super::extras::{Extra, add_end_joints};
use super::humanoid::{Anatomy, Proportions, humanoid};
use super::motions::Motion;
use super::names::Naming;
use super::random::Random;
use super::rest_poses::RestPose;
use super::rig::{Conventions, JointAxes, Rig};

/// A skinned character without clips. It stands upright unless `z_up`.
pub fn character(seed: u64, z_up: bool) -> Rig {
    character_with_clip(seed, z_up, None)
}

/// The same character, with a clip of its own.
pub fn character_with_clip(seed: u64, z_up: bool, motion: Option<Motion>) -> Rig {
    let rng = &mut Rng::with_seed(seed);
    let (anatomy, proportions) = (Anatomy::random(rng), Proportions::random(rng, true));
    let extras = Extra::ALL.into_iter().filter(|_| rng.chance(0.25)).collect();
    let conventions = Conventions { z_up, skins: rng.one_of(&[1, 1, 2, 3]), ..conventions(rng) };
    rig(anatomy, proportions, extras, conventions, motion, rng)
}

/// A person with one clip. Most are bare skeletons, as motion capture is.
pub fn source(seed: u64, motion: Motion) -> Rig {
    let rng = &mut Rng::with_seed(!seed);
    let (anatomy, proportions) = (Anatomy { hands: true, ..Anatomy::random(rng) }, Proportions::random(rng, false));
    let extras = [Extra::Twist, Extra::Helpers, Extra::Ik, Extra::Decoy].into_iter().filter(|_| rng.chance(0.15));
    let extras = extras.collect();
    let mut conventions = Conventions { z_up: rng.chance(0.15), skins: rng.one_of(&[0, 0, 1]), ..conventions(rng) };
    if conventions.skins == 0 && rng.chance(0.3) {
        (conventions.rest, conventions.axes) = (RestPose::Zero, JointAxes::AlongBone(rng.one_of(&Vec3::AXES)));
    }
    rig(anatomy, proportions, extras, conventions, Some(motion), rng)
}

/// Those of an upright model with one skin.
pub fn conventions(rng: &mut Rng) -> Conventions {
    let rest = rng.one_of(&[RestPose::T, RestPose::A, RestPose::ArmsDown, RestPose::MidStride]);
    let along_bone = JointAxes::AlongBone(rng.one_of(&[Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z]));
    let any_way = rng.between(-PI, PI);
    Conventions {
        rest,
        // A rig that rests in mid-stride was most often bound standing, and saved at a frame of a clip.
        bind: if rest == RestPose::MidStride { rng.one_of(&[RestPose::T, RestPose::A, rest]) } else { rest },
        axes: rng.one_of(&[JointAxes::World, along_bone, JointAxes::Random]),
        facing: rng.one_of(&[0.0, 0.0, PI, FRAC_PI_2, -FRAC_PI_2, any_way]),
        scale: rng.one_of(&[1.0, 1.0, 100.0, 39.37, 0.01]),
        converted: rng.chance(0.3),
        ..Conventions::PLAIN
    }
}

fn rig(
    anatomy: Anatomy,
    proportions: Proportions,
    extras: Vec<Extra>,
    conventions: Conventions,
    motion: Option<Motion>,
    rng: &mut Rng,
) -> Rig {
    let mut body = humanoid(anatomy, proportions);
    for extra in &extras {
        extra.add_to(&mut body, rng);
    }
    let end_joints = conventions.skins == 0 || rng.chance(0.3);
    if end_joints {
        add_end_joints(&mut body);
    }
    let naming =
        rng.one_of(&[Naming::Descriptive, Naming::SwappedSides, Naming::Numbered, Naming::Gibberish, Naming::Nameless]);
    let names = naming.names(&body, rng);
    let rig = Rig::new(body, &names, conventions, motion, rng);
    Rig {
        description: format!("{naming:?}, {extras:?}, end joints: {end_joints}, {anatomy:?}, {conventions:?}"),
        ..rig
    }
}
