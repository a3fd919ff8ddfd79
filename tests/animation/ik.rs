//! Two-bone and aim IK on random chains, judged by forward kinematics.

use std::f32::consts::PI;

use fastrand::Rng;
use rigview::animation::{AimIk, IkError, Node, NodeId, Pose, Skeleton, TwoBoneIk};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;

use crate::assert_near;

const SEEDS: std::ops::Range<u64> = 0..1000;

/// How the nodes of a chain are scaled.
#[derive(Clone, Copy)]
pub enum Scales {
    None,
    /// Evenly, and some of them mirrored.
    Even,
    /// Unevenly and mirrored above the limb, and evenly within it.
    UnevenAbove,
    /// Unevenly and mirrored everywhere.
    Uneven,
}

/// A single branch, with up to two other nodes before each of the limb's three joints.
#[derive(Clone)]
pub struct Chain {
    pub skeleton: Skeleton,
    pub pose: Pose,
    pub joints: [NodeId; 3],
}

impl Chain {
    pub fn random(rng: &mut Rng, scales: Scales) -> Self {
        let root = rng.u32(0..3);
        let middle = root + rng.u32(1..4);
        let end = middle + rng.u32(1..4);
        let local = |index| {
            let uneven = matches!(scales, Scales::Uneven) || (matches!(scales, Scales::UnevenAbove) && index < root);
            let signs = Vec3::from([(); 3].map(|()| if rng.bool() { 1.0 } else { -1.0 }));
            let scale = match scales {
                Scales::None => Vec3::ONE,
                _ if uneven => signs * Vec3::from([(); 3].map(|()| 0.7 + 0.6 * rng.f32())),
                _ => signs * (0.7 + 0.6 * rng.f32()),
            };
            Transform { translation: direction(rng) * (0.5 + rng.f32()), rotation: rotation(rng), scale }
        };
        Self::new((0..=end).map(local).collect(), [root, middle, end])
    }

    fn new(locals: Vec<Transform>, joints: [u32; 3]) -> Self {
        let node = |index: usize| Node { parent: index.checked_sub(1), ..Node::default() };
        let (skeleton, _) = Skeleton::flatten(&(0..locals.len()).map(node).collect::<Vec<_>>()).unwrap();
        Self { skeleton, pose: Pose { locals, ..Pose::default() }, joints: joints.map(NodeId) }
    }

    /// Two bones of 1 m that hang from the origin.
    fn straight_leg() -> Self {
        Self::new([Vec3::ZERO, Vec3::NEG_Y, Vec3::NEG_Y].map(Transform::from_translation).into(), [0, 1, 2])
    }

    fn world(&self, joint: NodeId) -> Affine3A {
        let mut world = Vec::new();
        self.skeleton.to_world(&self.pose.locals, Affine3A::IDENTITY, &mut world);
        world[joint.index()]
    }

    fn points(&self) -> [Vec3; 3] {
        self.joints.map(|joint| self.world(joint).translation.into())
    }

    fn bone_lengths(&self) -> [f32; 2] {
        let [root, middle, end] = self.points();
        [root.distance(middle), middle.distance(end)]
    }

    /// Where the end comes to when the first two joints turn at random.
    fn reachable_point(&self, rng: &mut Rng) -> Vec3 {
        let mut turned = self.clone();
        for joint in &self.joints[..2] {
            turned.pose.locals[joint.index()].rotation = rotation(rng);
        }
        turned.points()[2]
    }

    fn solved(&self, ik: &TwoBoneIk) -> (Self, bool) {
        let mut solved = self.clone();
        let reached = ik.solve(&self.skeleton, &mut solved.pose).unwrap();
        (solved, reached)
    }
}

fn direction(rng: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| rng.f32() - 0.5)).normalize()
}

fn rotation(rng: &mut Rng) -> Quat {
    Quat::from_axis_angle(direction(rng), rng.f32() * PI)
}

/// Whether two vectors leave an axis in the same direction. One that nearly lies along it has no direction.
fn same_side(axis: Vec3, a: Vec3, b: Vec3) -> bool {
    let [a, b] = [a, b].map(|vector| vector.normalize().reject_from(axis));
    a.length().min(b.length()) < 0.02 || a.normalize().distance(b.normalize()) < 0.01
}

#[test]
fn a_limb_reaches_what_it_can_and_points_at_the_pole() {
    for scales in [Scales::None, Scales::Even, Scales::UnevenAbove] {
        for seed in SEEDS {
            let rng = &mut Rng::with_seed(seed);
            let chain = Chain::random(rng, scales);
            let mut ik = TwoBoneIk::new(chain.joints, chain.reachable_point(rng));
            ik.pole = Some(direction(rng));
            let (mut solved, reached) = chain.solved(&ik);

            let [root, middle, end] = solved.points();
            assert!(reached, "seed {seed}");
            assert_near(end, ik.target, 1e-4);
            assert!(same_side(end - root, middle - root, ik.pole.unwrap()), "seed {seed}");
            for joint in &chain.joints[..2] {
                solved.pose.locals[joint.index()].rotation = chain.pose.locals[joint.index()].rotation;
            }
            assert_eq!(solved.pose, chain.pose, "seed {seed}: only two rotations change");
        }
    }
}

#[test]
fn a_limb_with_unevenly_scaled_bones_reaches_between_straight_and_folded() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let chain = Chain::random(rng, Scales::Uneven);
        let (root, way) = (chain.points()[0], direction(rng));
        let end_for = |distance: f32| chain.solved(&TwoBoneIk::new(chain.joints, root + way * distance)).0.points()[2];
        let target = end_for(0.1).lerp(end_for(100.0), rng.f32());
        let (solved, reached) = chain.solved(&TwoBoneIk::new(chain.joints, target));
        assert!(reached, "seed {seed}");
        assert_near(solved.points()[2], target, 1e-3);
    }
}

#[test]
fn a_limb_straightens_towards_a_far_target_and_folds_towards_a_near_one() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let chain = Chain::random(rng, Scales::Even);
        let ([upper, lower], root, way) = (chain.bone_lengths(), chain.points()[0], direction(rng));
        let (longest, shortest) = (upper + lower, (upper - lower).abs());
        for (distance, reach) in [(longest * 1.01, longest), (longest * 50.0, longest), (shortest / 2.0, shortest)] {
            let (solved, reached) = chain.solved(&TwoBoneIk::new(chain.joints, root + way * distance));
            assert!(!reached || shortest < 1e-3 * longest, "seed {seed}");
            assert_near(solved.points()[2], root + way * reach, 1e-4);
        }
    }
}

#[test]
fn a_limb_that_is_on_its_target_stays() {
    for seed in SEEDS {
        let chain = Chain::random(&mut Rng::with_seed(seed), Scales::UnevenAbove);
        let (solved, _) = chain.solved(&TwoBoneIk::new(chain.joints, chain.points()[2]));
        assert_near(solved.points()[1], chain.points()[1], 1e-3);
    }
}

#[test]
fn a_straight_limb_bends_about_its_hinge_or_towards_the_pole() {
    let leg = Chain::straight_leg();
    let mut ik = TwoBoneIk::new(leg.joints, Vec3::NEG_Y * 1.2);
    ik.hinge = Some(Vec3::X);
    assert_near(leg.solved(&ik).0.points()[1], [0.0, -0.6, 0.8], 1e-5);

    // The thigh twists to face the pole, and the knee still turns only about its hinge.
    ik.pole = Some(Vec3::X);
    let (solved, _) = leg.solved(&ik);
    assert_near(solved.points()[1], [0.8, -0.6, 0.0], 1e-5);
    assert_near(solved.pose.locals[1].rotation.to_axis_angle().0, Vec3::X, 1e-5);

    // Without a hinge nothing need twist.
    ik.hinge = None;
    let (solved, _) = leg.solved(&ik);
    assert_near(solved.points()[1], [0.8, -0.6, 0.0], 1e-5);
    assert_near(solved.pose.locals[0].rotation * Vec3::Z, Vec3::Z, 1e-5);
}

#[test]
fn a_hinge_undoes_a_backward_bend_and_steers_a_straight_limb() {
    let mut leg = Chain::straight_leg();
    leg.pose.locals[1].rotation = Quat::from_rotation_x(-0.3);
    let mut ik = TwoBoneIk::new(leg.joints, Vec3::NEG_Y * 1.2);
    ik.hinge = Some(Vec3::X);
    assert_near(leg.solved(&ik).0.points()[1], [0.0, -0.6, 0.8], 1e-5);

    (ik.target, ik.pole) = (Vec3::NEG_Y * 3.0, Some(Vec3::X));
    assert_near(leg.solved(&ik).0.pose.locals[0].rotation * Vec3::Z, Vec3::X, 1e-5);
}

#[test]
fn soft_reach_takes_the_snap_out_of_the_knee() {
    let leg = Chain::straight_leg();
    let solve = |distance: f32, softness| {
        let mut ik = TwoBoneIk::new(leg.joints, Vec3::NEG_Y * distance);
        (ik.pole, ik.softness) = (Some(Vec3::Z), softness);
        leg.solved(&ik)
    };
    let largest_step = |softness| {
        let knees: Vec<f32> = (1500..2500).map(|mm| solve(mm as f32 / 1000.0, softness).0.points()[1].z).collect();
        knees.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    };
    assert!(largest_step(0.0) > 0.03);
    assert!(largest_step(0.1) < 0.002);

    assert!(solve(1.79, 0.1).1);
    let (solved, reached) = solve(2.0, 0.1);
    assert!(!reached);
    assert_near(solved.points()[2], Vec3::NEG_Y * (2.0 - 0.2 / std::f32::consts::E), 1e-5);
}

#[test]
fn weight_scales_each_rotation() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let chain = Chain::random(rng, Scales::Even);
        let mut ik = TwoBoneIk::new(chain.joints, chain.reachable_point(rng));
        let (full, _) = chain.solved(&ik);
        ik.weight = 0.0;
        assert_eq!(chain.solved(&ik).0.pose, chain.pose);
        ik.weight = 0.25;
        let (part, reached) = chain.solved(&ik);
        assert!(!reached, "seed {seed}");
        for index in chain.joints.map(NodeId::index) {
            let [before, part, full] = [&chain, &part, &full].map(|chain| chain.pose.locals[index].rotation);
            assert!(part.angle_between(before.slerp(full, 0.25)) < 2e-3, "seed {seed}");
        }
    }
}

#[test]
fn degenerate_limbs_and_targets_leave_unit_rotations() {
    let flaws: [fn(&mut Vec<Transform>); 6] = [
        |_| {},
        |locals| locals[1].translation = Vec3::ZERO,
        |locals| locals[2].translation = Vec3::ZERO,
        |locals| locals[0].scale = Vec3::ZERO,
        |locals| locals[1].scale = Vec3::ZERO,
        |locals| locals[1].rotation = Quat::from_rotation_x(PI),
    ];
    let vectors = [Vec3::ZERO, Vec3::Y, Vec3::NEG_Y, Vec3::Y * 1e-30, Vec3::X * 1e15];
    for (flaw, target) in flaws.iter().flat_map(|flaw| vectors.map(|target| (flaw, target))) {
        for axis in vectors.map(Some).into_iter().chain([None]) {
            let mut leg = Chain::straight_leg();
            flaw(&mut leg.pose.locals);
            let mut ik = TwoBoneIk::new(leg.joints, target);
            (ik.pole, ik.hinge) = (axis, axis);
            let mut aim = AimIk::new(leg.joints[1], axis.unwrap_or(Vec3::Z), target);
            aim.pole = axis;
            ik.solve(&leg.skeleton, &mut leg.pose).unwrap();
            aim.solve(&leg.skeleton, &mut leg.pose).unwrap();
            assert!(leg.pose.locals.iter().all(|local| local.rotation.is_normalized()), "{ik:?}");
        }
    }
    let leg = Chain::straight_leg();
    assert_near(leg.solved(&TwoBoneIk::new(leg.joints, Vec3::Y * 1.5)).0.points()[2], Vec3::Y * 1.5, 1e-5);
}

#[test]
fn a_problem_that_makes_no_sense_is_an_error() {
    let Chain { skeleton, mut pose, joints: [hip, knee, ankle] } = Chain::straight_leg();
    let mut error = |joints, target| TwoBoneIk::new(joints, target).solve(&skeleton, &mut pose).unwrap_err();
    assert_eq!(error([hip, ankle, knee], Vec3::X), IkError::NotAChain { node: knee, ancestor: ankle });
    assert_eq!(error([hip, hip, ankle], Vec3::X), IkError::NotAChain { node: hip, ancestor: hip });
    assert_eq!(error([hip, knee, NodeId(3)], Vec3::X), IkError::MissingNode(NodeId(3)));
    assert_eq!(error([hip, knee, ankle], Vec3::NAN).to_string(), "the IK's target is not finite");
    assert_eq!(pose, Chain::straight_leg().pose);
    let aim = AimIk::new(knee, Vec3::Z, Vec3::X);
    assert_eq!(aim.solve(&skeleton, &mut Pose::default()), Err(IkError::MissingNode(knee)));
}

#[test]
fn the_line_of_sight_meets_the_target() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut chain = Chain::random(rng, Scales::Uneven);
        let joint = chain.joints[1];
        let target = chain.world(joint).transform_point3(direction(rng) * (1.0 + 5.0 * rng.f32()));
        let mut aim = AimIk::new(joint, direction(rng), target);
        (aim.offset, aim.up, aim.pole) = (direction(rng) * 0.3, direction(rng), Some(direction(rng)));
        assert!(aim.solve(&chain.skeleton, &mut chain.pose).unwrap(), "seed {seed}");

        let world = chain.world(joint);
        let sight = target - world.transform_point3(aim.offset);
        assert_near(world.transform_vector3(aim.forward).normalize(), sight.normalize(), 1e-3);
        let axis = target - Vec3::from(world.translation);
        assert!(same_side(axis, world.transform_vector3(aim.up), aim.pole.unwrap()), "seed {seed}");
    }
}

#[test]
fn aim_has_a_weight_and_refuses_a_target_inside_its_offset() {
    let Chain { skeleton, pose: rest, joints: [hip, ..] } = Chain::straight_leg();
    let (mut pose, mut aim) = (rest.clone(), AimIk::new(hip, Vec3::Z, Vec3::X));
    for offset in [Vec3::Y * 2.0, Vec3::Z * 2.0] {
        aim.offset = offset;
        assert_eq!(aim.solve(&skeleton, &mut pose), Ok(false));
        assert_eq!(pose, rest);
    }
    (aim.offset, aim.weight) = (Vec3::ZERO, 0.5);
    assert_eq!(aim.solve(&skeleton, &mut pose), Ok(false));
    assert_near(pose.locals[0].rotation * Vec3::Z, Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-5);
}
