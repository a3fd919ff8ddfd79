//! The generator makes what it claims to, and each measure sees the fault that it is for.

use rigview::animation::{Clip, Finger, HumanBone, Interpolation, Phalanx, Side, Track};
use rigview::glam::{Quat, Vec3};

use crate::for_each_seed;
use crate::generator::families::FAMILIES;
use crate::generator::motions::Motion;
use crate::generator::rig::Rig;
use crate::generator::seeded;
use crate::measures::Comparison;
use crate::recording::Recording;

fn against_own_clip<'a>(rig: &'a Rig, clip: &Clip) -> Comparison<'a> {
    Comparison::new(Recording::new(rig, clip), Recording::new(rig, &rig.model.clips()[0]))
}

#[test]
fn a_source_meets_every_limit_and_plants_its_feet_exactly() {
    for_each_seed(0..50, |seed| {
        let motion = Motion::ALL[seed as usize % Motion::ALL.len()];
        let source = seeded::source(seed, motion);
        let clip = &source.model.clips()[0];
        let (comparison, recording) = (against_own_clip(&source, clip), Recording::new(&source, clip));
        assert_eq!(comparison.faults(), [], "seed {seed}");
        assert_eq!(comparison.plants().is_empty(), motion == Motion::WalkInPlace, "seed {seed}");
        for (foot, run) in comparison.plants() {
            // The first and last frame of a run may be those in which the foot lands or lifts.
            let spot = recording.point(foot, run.start + 1).with_y(0.0);
            if (run.start + 1..run.end - 1).any(|frame| recording.point(foot, frame).distance(spot) > 1e-4) {
                return Err(format!("{foot} moves in frames {run:?} of {motion:?}"));
            }
        }
        Ok(())
    });
}

/// The rig's clip, with one joint turned further about an axis of the T pose, by an angle for each frame.
fn turned(rig: &Rig, role: HumanBone, axis: Vec3, degrees: fn(usize) -> f32) -> Clip {
    let joint = rig.body.joint(role);
    let axis = rig.node_from_t_pose[joint].transform_vector3(axis).normalize();
    let mut clip = rig.model.clips()[0].clone();
    let track = &mut clip.nodes.iter_mut().find(|tracks| tracks.node == rig.nodes[joint]).unwrap().rotation;
    let turn = |frame| Quat::from_axis_angle(axis, degrees(frame).to_radians());
    let keys = track.keys().enumerate().map(|(frame, key)| (key.time, key.value * turn(frame)));
    *track = Track::from_keys(Interpolation::Linear, keys.collect::<Vec<_>>());
    clip
}

/// The rig's clip, with one joint moved further by so many legs, in a direction of the upright body, at each time.
fn moved(rig: &Rig, role: HumanBone, legs: fn(f32) -> Vec3) -> Clip {
    let node = rig.nodes[rig.body.joint(role)];
    let (skeleton, mut world) = (rig.model.skeleton(), Vec::new());
    skeleton.to_world(skeleton.rest(), rig.conventions.model_from_upright().inverse(), &mut world);
    let parent_from_upright = world[skeleton.parent(node).unwrap().index()].inverse();
    let mut clip = rig.model.clips()[0].clone();
    let tracks = clip.nodes.iter_mut().find(|tracks| tracks.node == node).unwrap();
    let key = |&time: &f32| {
        let before = tracks.translation.sample(time).unwrap_or(skeleton.rest()[node.index()].translation);
        (time, before + parent_from_upright.transform_vector3(legs(time) * rig.body.leg_length()))
    };
    let keys: Vec<_> = tracks.rotation.times().iter().map(key).collect();
    tracks.translation = Track::from_keys(Interpolation::Linear, keys);
    clip
}

#[test]
fn each_measure_sees_its_fault() {
    use HumanBone::{Foot, Hand, Head, Hips, LowerArm, LowerLeg, Spine, UpperArm};
    let (rig, left) = (FAMILIES[0].rig(1, Some(Motion::Crouch)), Side::Left);
    let fingertip = HumanBone::Finger(left, Finger::Ring, Phalanx::Distal);
    let faulty = [
        ("arms", turned(&rig, UpperArm(left), Vec3::Z, |_| 12.0)),
        ("legs", turned(&rig, LowerLeg(left), Vec3::X, |_| 12.0)),
        ("trunk", turned(&rig, Spine, Vec3::X, |_| 35.0)),
        ("roll", turned(&rig, LowerArm(left), Vec3::Y, |_| 130.0)),
        ("head", turned(&rig, Head, Vec3::Y, |_| 90.0)),
        ("sole", turned(&rig, Foot(left), Vec3::X, |_| 17.0)),
        ("pop", turned(&rig, LowerArm(left), Vec3::Y, |frame| if frame == 40 { 8.0 } else { 0.0 })),
        ("hands", turned(&rig, Hand(left), Vec3::Z, |_| 17.0)),
        ("palms", turned(&rig, Hand(left), Vec3::X, |_| 33.0)),
        ("fingers", turned(&rig, fingertip, Vec3::Z, |_| 17.0)),
        ("stretch", moved(&rig, Foot(left), |_| Vec3::NEG_Y * 0.04)),
        ("slide", moved(&rig, Hips, |time| Vec3::X * 0.006 * time)),
        ("floor", moved(&rig, Hips, |_| Vec3::Y * 0.05)),
        ("sink", moved(&rig, Hips, |_| Vec3::NEG_Y * 0.07)),
        ("travel", moved(&rig, Hips, |time| Vec3::Z * 0.06 * time)),
    ];
    for (measure, clip) in faulty {
        let faults = against_own_clip(&rig, &clip).faults();
        assert!(faults.iter().any(|(name, _)| *name == measure), "{measure} is not among {faults:?}");
    }
}

#[test]
fn a_seed_always_gives_the_same_character() {
    let [first, again, other] = [3, 3, 4].map(|seed| seeded::character(seed, false).model);
    assert_eq!((first.rest_pose(), first.meshes()), (again.rest_pose(), again.meshes()));
    assert_ne!(first.rest_pose(), other.rest_pose());
}
