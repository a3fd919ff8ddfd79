//! `check::motion` is quiet on clean clips, and finds each fault that is planted in them, at its place and size.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use fastrand::Rng;
use rigview::animation::{HumanBone, Interpolation, NodeId, Side, Track};
use rigview::check::{self, MotionFinding};
use rigview::glam::{Quat, Vec3};
use rigview::model::{Code, Model};
use rigview::motion::Humanoid;

use crate::generator::motions::Motion;
use crate::generator::seeded;
use crate::{for_each_seed, planted};

static HUMANOID: LazyLock<Model> = LazyLock::new(|| rigview::import::load("assets/humanoid.glb").unwrap());
const RATES: [f32; 5] = [24.0, 30.0, 50.0, 60.0, 120.0];
const LIMBS: [fn(Side) -> HumanBone; 5] =
    [HumanBone::UpperArm, HumanBone::LowerArm, HumanBone::Hand, HumanBone::UpperLeg, HumanBone::LowerLeg];

/// A generated person with one clean clip: of any size, axes and frame rate, and most often a bare skeleton.
struct Subject {
    model: Model,
    humanoid: Humanoid,
    /// In the model's axes and units.
    up: Vec3,
    across: Vec3,
    leg: f32,
    rate: f32,
    rng: Rng,
}

impl Subject {
    fn new(seed: u64, motions: &[Motion]) -> Self {
        let mut rng = Rng::with_seed(seed);
        let (motion, rate) = (*rng.choice(motions).unwrap(), rng.choice(RATES).unwrap());
        let rig = seeded::source(seed, motion);
        let axes = rig.conventions.model_from_upright();
        let mut model = planted::resampled(&rig.model, 0, rate);
        // The walks last two and a half cycles, so a cycle's name would make them open loops.
        model.clips_mut()[0].name = "take".into();
        Self {
            humanoid: Humanoid::find(&rig.model).unwrap(),
            model,
            up: axes.transform_vector3(Vec3::Y).normalize(),
            across: axes.transform_vector3(Vec3::X).normalize(),
            leg: rig.body.leg_length() * rig.conventions.scale,
            rate,
            rng,
        }
    }

    fn limb_joint(&mut self) -> NodeId {
        self.humanoid.joint(self.rng.choice(LIMBS).unwrap()(self.rng.choice(Side::BOTH).unwrap())).unwrap()
    }

    /// And upright at rest.
    fn is_bare(&self) -> bool {
        let head = planted::rest_world(&self.model)[self.humanoid.joint(HumanBone::Head).unwrap().index()];
        self.model.meshes().is_empty() && head.translation.dot(self.up.into()) > 1.3 * self.leg
    }

    fn feet(&self) -> [NodeId; 2] {
        Side::BOTH.map(|side| self.humanoid.joint(HumanBone::Foot(side)).unwrap())
    }

    /// The time of a frame in the middle of the clip.
    fn frame(&mut self) -> f32 {
        let times = self.model.clips()[0].nodes[0].rotation.times();
        times[self.rng.usize(times.len() / 5..times.len() * 4 / 5)]
    }
}

fn findings(model: &Model) -> Vec<MotionFinding> {
    check::motion(model, &|_, _| {})
}

fn of_kind(model: &Model, code: Code) -> Vec<MotionFinding> {
    findings(model).into_iter().filter(|found| found.finding.code == code).collect()
}

/// There must be this many findings, each at one of the joints, and within the given margins of the time and the size.
fn expect(
    found: &[MotionFinding],
    count: usize,
    joints: &[NodeId],
    time: [f32; 2],
    size: [f32; 2],
) -> Result<(), String> {
    let is_right = |found: &MotionFinding| {
        joints.contains(&found.joint)
            && (found.time - time[0]).abs() <= time[1]
            && (found.size.value() - size[0]).abs() <= size[1] * size[0]
    };
    let is_all_right = found.len() == count && found.iter().all(is_right);
    is_all_right
        .then_some(())
        .ok_or_else(|| format!("expected {joints:?} at {time:?} of {size:?}, found {}", listed(found)))
}

fn listed(found: &[MotionFinding]) -> String {
    found.iter().map(|found| format!("\n  {:?} {}", found.joint, found.finding)).collect()
}

fn expect_none(found: &[MotionFinding]) -> Result<(), String> {
    found.is_empty().then_some(()).ok_or_else(|| listed(found))
}

fn ease(start: f32, end: f32, time: f32) -> f32 {
    let share = ((time - start) / (end - start)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

fn demo_clip(name: &str, rate: f32) -> Model {
    planted::resampled(&HUMANOID, HUMANOID.find_clip(name).unwrap(), rate)
}

fn demo_joint(bone: HumanBone) -> NodeId {
    static MAP: LazyLock<Humanoid> = LazyLock::new(|| Humanoid::find(&HUMANOID).unwrap());
    MAP.joint(bone).unwrap()
}

#[test]
fn clean_clips_and_characters_have_no_faults() {
    for_each_seed(0..40, |seed| expect_none(&findings(&Subject::new(seed, &Motion::ALL).model)));
    for name in ["humanoid.glb", "insect.glb", "insect.fbx", "gnome.glb", "alien.glb", "robot.glb"] {
        expect_none(&findings(&rigview::import::load(format!("assets/{name}")).unwrap())).expect(name);
    }
}

#[test]
fn a_jump_that_stays_or_comes_back_is_a_pop() {
    for_each_seed(0..40, |seed| {
        let mut subject = Subject::new(seed, &Motion::ALL);
        let (joint, start, rng) = (subject.limb_joint(), subject.frame(), &mut subject.rng);
        let (axis, degrees, frames) =
            (planted::direction(rng), 25.0 + 60.0 * rng.f32(), rng.choice([1, 1, 2, 999]).unwrap());
        let held = start..start + (frames as f32 - 0.5) / subject.rate;
        planted::turn(&mut subject.model, joint, axis, |time| degrees * f32::from(held.contains(&time)));
        expect(&of_kind(&subject.model, Code::Pop), 1, &[joint], [start, 1e-4], [degrees, 0.25])
    });
}

#[test]
fn a_pop_is_found_after_resampling_and_among_sparse_keys() {
    let arm = demo_joint(HumanBone::UpperArm(Side::Left));
    let mut model = demo_clip("Wave", 30.0);
    planted::turn(&mut model, arm, Vec3::X, |time| 30.0 * f32::from(time > 0.99));
    for rate in [60.0, 100.0, 480.0] {
        expect(&of_kind(&planted::resampled(&model, 0, rate), Code::Pop), 1, &[arm], [1.0, 0.011], [30.0, 0.15])
            .unwrap();
    }
    let turned = Quat::from_rotation_x(30f32.to_radians());
    for (interpolation, before) in
        [(Interpolation::Linear, 0.97), (Interpolation::Linear, 1.0), (Interpolation::Step, 0.5)]
    {
        let keys = [(0.0, Quat::IDENTITY), (before, Quat::IDENTITY), (1.0, turned), (2.4, turned)];
        model.clips_mut()[0].nodes[arm.index()].rotation = Track::from_keys(interpolation, keys);
        expect(&of_kind(&model, Code::Pop), 1, &[arm], [1.0, 0.0], [30.0, 0.01]).unwrap();
    }
}

#[test]
fn a_teleport_is_a_pop_in_centimetres_and_no_slide() {
    for_each_seed(0..10, |seed| {
        let mut subject = Subject::new(seed, &[Motion::Crouch]);
        let (start, jump) = (subject.frame(), subject.across * 0.25 * subject.leg);
        planted::shift(&mut subject.model, |time| jump * f32::from(time >= start));
        let mut found = findings(&subject.model);
        found.retain(|found| found.finding.code != Code::OpenLoop);
        expect(&found, 1, &[NodeId(0)], [start, 1e-4], [jump.length() * 100.0, 0.02])
    });
}

#[test]
fn a_fast_punch_is_no_pop() {
    for_each_seed(0..20, |seed| {
        let mut subject = Subject::new(seed, &[Motion::Crouch, Motion::March]);
        let (elbow, start) =
            (subject.humanoid.joint(HumanBone::LowerArm(Side::Right)).unwrap(), 1.0 + subject.rng.f32());
        // 120 degrees in a tenth of a second, and back in a fifth.
        let punch = |time| 120.0 * (ease(start, start + 0.1, time) - ease(start + 0.12, start + 0.32, time));
        planted::turn(&mut subject.model, elbow, Vec3::Y, punch);
        expect_none(&findings(&subject.model))
    });
}

#[test]
fn a_loop_that_drifts_is_open_by_its_name_or_by_its_other_joints() {
    for_each_seed(0..12, |seed| {
        let rng = &mut Rng::with_seed(seed);
        let mut model = demo_clip(rng.choice(["Walk", "Run", "Wave"]).unwrap(), rng.choice(RATES).unwrap());
        let joint = demo_joint(rng.choice(&LIMBS[..3]).unwrap()(rng.choice(Side::BOTH).unwrap()));
        let (duration, degrees) = (model.clips()[0].duration, 20.0 + 20.0 * rng.f32());
        planted::turn(&mut model, joint, planted::direction(rng), |time| degrees * time / duration);
        model.clips_mut()[0].name = rng.choice(["take 1", "patrol_loop"]).unwrap().into();
        expect(&findings(&model), 1, &[joint], [duration, 0.0], [degrees, 0.01])
    });
}

#[test]
fn a_cut_cycle_is_open_only_by_its_name_and_travel_or_a_missing_last_frame_opens_none() {
    let open_loops = |name: &str, duration: f32, speed: f32| {
        let mut model = demo_clip("Walk", 30.0);
        planted::shift(&mut model, |time| Vec3::Z * speed * time);
        (model.clips_mut()[0].name, model.clips_mut()[0].duration) = (name.into(), duration);
        of_kind(&model, Code::OpenLoop).len()
    };
    assert_eq!(["Walk", "stroll_loop", "Walk_Stop", "take 1"].map(|name| open_loops(name, 0.6, 0.0)), [1, 1, 0, 0]);
    assert_eq!([open_loops("Walk_Loop", 1.1, 1.3), open_loops("Walk_Loop", 1.1 - 1.0 / 30.0, 0.0)], [0, 0]);
}

#[test]
fn feet_that_are_carried_along_the_ground_slide() {
    for_each_seed(0..20, |seed| {
        let mut subject = Subject::new(seed, &[Motion::Crouch]);
        let (start, drift) = (0.5 + subject.rng.f32(), subject.across * subject.leg * (0.12 + 0.3 * subject.rng.f32()));
        planted::shift(&mut subject.model, |time| drift * ease(start, start + 1.0, time));
        expect(&findings(&subject.model), 2, &subject.feet(), [start + 0.5, 0.05], [drift.length() * 100.0, 0.05])
    });
}

#[test]
fn one_step_of_a_walk_that_slips_is_found_on_its_foot() {
    for_each_seed(0..20, |seed| {
        let mut subject = Subject::new(seed, &[Motion::WalkWithTurn]);
        // The left foot is down from 1.2 s to 1.92 s, and the right from 1.8 s to 2.52 s.
        let side = subject.rng.usize(..2);
        let (start, slip) = (1.4 + 0.6 * side as f32, subject.across * subject.leg * 0.15);
        planted::shift(&mut subject.model, |time| slip * ease(start, start + 0.3, time));
        let found = findings(&subject.model);
        expect(&found, 1, &[subject.feet()[side]], [start + 0.15, 0.05], [slip.length() * 100.0, 0.15])
    });
}

#[test]
fn a_foot_that_drifts_beside_a_planted_one_slides() {
    let mut model = demo_clip("Wave", 30.0);
    let foot = demo_joint(HumanBone::Foot(Side::Left));
    let parent = planted::rest_world(&model)[model.skeleton().parent(foot).unwrap().index()];
    let drift = parent.inverse().transform_vector3(Vec3::X * 0.1);
    let track = &mut model.clips_mut()[0].nodes[foot.index()].translation;
    let moved = track.keys().map(|key| (key.time, key.value + drift * ease(0.5, 1.5, key.time)));
    *track = Track::from_keys(Interpolation::Linear, moved);
    expect(&of_kind(&model, Code::FootSlide), 1, &[foot], [1.0, 0.1], [10.0, 0.2]).unwrap();
}

#[test]
fn a_cycle_in_place_never_slides_and_one_that_travels_at_the_wrong_speed_does() {
    for (path, clip) in [("assets/humanoid.glb", "Walk"), ("assets/insect.glb", "Crawl")] {
        let model = rigview::import::load(path).unwrap();
        let mut model = planted::resampled(&model, model.find_clip(clip).unwrap(), 30.0);
        assert_eq!(findings(&model), []);
        planted::shift(&mut model, |time| Vec3::Z * 2.0 * time);
        assert!(!of_kind(&model, Code::FootSlide).is_empty(), "{path}");
    }
}

#[test]
fn a_body_that_sinks_penetrates_the_floor() {
    let dip = |middle: f32, time: f32| 0.5 + 0.5 * (TAU * (time - middle).clamp(-0.5, 0.5)).cos();
    for_each_seed(0..20, |seed| {
        let mut subject = Subject::new(seed, &[Motion::Crouch, Motion::March]);
        let (middle, depth) = (subject.frame(), subject.up * subject.leg * (0.2 + 0.2 * subject.rng.f32()));
        planted::shift(&mut subject.model, |time| -depth * dip(middle, time));
        // A bare skeleton's lowest joint stands somewhat above the floor.
        let size = [depth.length() * 90.0, 0.35];
        expect(&of_kind(&subject.model, Code::FloorPenetration), 1, &subject.feet(), [middle, 0.05], size)
    });
    let mut model = demo_clip("Wave", 30.0);
    planted::shift(&mut model, |time| Vec3::NEG_Y * 0.04 * dip(1.0, time));
    let feet = Side::BOTH.map(|side| demo_joint(HumanBone::Foot(side)));
    expect(&findings(&model), 1, &feet, [1.0, 0.02], [4.0, 0.05]).unwrap();
}

#[test]
fn a_vertex_weighted_to_a_distant_joint_is_stray() {
    let pairs = [
        (HumanBone::LowerLeg(Side::Left), HumanBone::Hand(Side::Right)),
        (HumanBone::Head, HumanBone::Foot(Side::Left)),
        (HumanBone::Hand(Side::Left), HumanBone::Hand(Side::Right)),
        (HumanBone::LowerArm(Side::Right), HumanBone::LowerLeg(Side::Right)),
        (HumanBone::Foot(Side::Right), HumanBone::Hips),
    ];
    for_each_seed(0..5, |seed| {
        let (rng, (owner, stray)) = (&mut Rng::with_seed(seed), pairs[seed as usize % pairs.len()]);
        let (place, stray) = (planted::vertex_of(&HUMANOID, demo_joint(owner), rng), demo_joint(stray));
        let mut model = planted::with_weight(&HUMANOID, place, stray, 0.1 + 0.9 * rng.f32());
        let has_clips = seed != 0;
        model.clips_mut().retain(|_| has_clips);
        let found = findings(&model);
        let places: Vec<_> =
            found.iter().map(|own| (own.joint, own.finding.place.vertex, own.clip.is_some())).collect();
        (places == [(stray, Some(place.1), has_clips)]).then_some(()).ok_or_else(|| listed(&found))
    });
}

#[test]
fn a_slide_is_found_where_captured_feet_stand_at_two_levels() {
    let mut subject = (0..).map(|seed| Subject::new(seed, &[Motion::WalkWithTurn])).find(Subject::is_bare).unwrap();
    let (left, leg) = (subject.feet()[0], subject.leg);
    let thigh = subject.humanoid.joint(HumanBone::UpperLeg(Side::Left)).unwrap();
    let parent = planted::rest_world(&subject.model)[subject.model.skeleton().parent(thigh).unwrap().index()];
    let raise = parent.inverse().transform_vector3(subject.up * 0.05 * leg);
    let track = &mut subject.model.clips_mut()[0].nodes[thigh.index()].translation;
    *track = Track::from_keys(Interpolation::Linear, track.keys().map(|key| (key.time, key.value + raise)));
    expect_none(&findings(&subject.model)).unwrap();

    let slip = subject.across * leg * 0.15;
    planted::shift(&mut subject.model, |time| slip * ease(1.4, 1.7, time));
    expect(&findings(&subject.model), 1, &[left], [1.55, 0.05], [slip.length() * 100.0, 0.15]).unwrap();
}
