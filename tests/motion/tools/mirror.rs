//! Mirroring, on rigs with any axes, names, units and facing.

use fastrand::Rng;
use rigview::animation::{Clip, Interpolation, NodeId, NodeTracks, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::raw::{Channel, RawTrack};
use rigview::model::{Material, ModelBuilder, Vertices};
use rigview::motion::Symmetry;

use super::{assert_same_motion, difference, pose, position, times, world};
use crate::for_each_seed;
use crate::generator::motions::Motion;
use crate::generator::quadruped::quadruped;
use crate::generator::rest_poses::RestPose;
use crate::generator::rig::Rig;
use crate::generator::seeded;
use crate::rigs::{ramp, random_rig};

/// The body's joint on the other side, or the same one in the middle.
fn twin(rig: &Rig, joint: usize) -> Option<usize> {
    let label = &rig.body.joints[joint].label;
    let sides = [("left", "right"), ("right", "left"), ("Left", "Right"), ("Right", "Left")];
    let swapped = sides.into_iter().find(|(own, _)| label.contains(own)).map(|(own, other)| label.replace(own, other));
    match swapped {
        Some(swapped) => rig.body.joints.iter().position(|other| other.label == swapped),
        None => (rig.body.joints[joint].position.x.abs() < 1e-4).then_some(joint),
    }
}

fn rests_symmetric(rig: &Rig) -> bool {
    ![RestPose::Zero, RestPose::MidStride].contains(&rig.conventions.rest)
}

/// Each joint that has skin or a role, and a point a tenth of a metre from it along each axis, must be the mirror
/// image of its twin's.
fn check(rig: &Rig, clip: &Clip, reach: f32, tolerance: f32) -> Result<(), String> {
    let (model, symmetry) = (&rig.model, Symmetry::new(&rig.model));
    let (mirrored, upright) = (symmetry.mirror(clip), rig.conventions.model_from_upright().inverse());
    let twice = symmetry.mirror(&mirrored);
    let flip = Vec3::new(-1.0, 1.0, 1.0);
    // A skeleton that is measured in its clips is mirrored across one of the model's axes, by preference X.
    let across = rig.conventions.model_from_upright().transform_vector3(Vec3::X).abs() * Vec3::new(2.0, 1.0, 1.0);
    let across = upright.transform_vector3(Vec3::AXES[across.max_position()]).normalize();
    let normal = if rig.conventions.skins == 0 && !rests_symmetric(rig) { across } else { Vec3::X };
    for time in times(clip.duration, 8) {
        let change = difference(&pose(model, &twice, time), &pose(model, clip, time));
        if change > 1e-4 {
            return Err(format!("mirroring twice changes {change}: {}", rig.description));
        }
        let [own, original] = [&mirrored, clip].map(|clip| world(model, clip, time));
        let moved =
            |world: &[Affine3A], joint: usize| upright * world[rig.nodes[joint].index()] * rig.node_from_t_pose[joint];
        for (index, joint) in rig.body.joints.iter().enumerate() {
            let Some(twin) = twin(rig, index).filter(|_| joint.role.is_some() || !joint.capsules.is_empty()) else {
                continue;
            };
            for point in [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|axis| joint.position + axis * reach) {
                let expected = moved(&original, twin).transform_point3(point * flip).reflect(normal);
                let error = moved(&own, index).transform_point3(point).distance(expected);
                if error > tolerance {
                    return Err(format!("{} is {error} m off at {time} s: {}", joint.label, rig.description));
                }
            }
        }
    }
    Ok(())
}

#[test]
fn a_character_is_mirrored_exactly_and_twice_changes_nothing() {
    for_each_seed(0..60, |seed| {
        let rig = seeded::character_with_clip(seed, seed % 3 == 0, Some(Motion::WalkWithTurn));
        // Bound in mid-stride, it shows where its bones point, and not how they are rolled. Nor do skins that
        // share no joint show how they lay to each other, if the rest pose does not.
        let is_rough =
            rig.conventions.bind == RestPose::MidStride || !rests_symmetric(&rig) && rig.conventions.skins > 1;
        let (reach, tolerance) = if is_rough { (0.0, 0.05) } else { (0.1, 1e-3) };
        check(&rig, &rig.model.clips()[0], reach, tolerance)
    });
}

#[test]
fn a_bare_skeleton_is_mirrored() {
    for_each_seed(0..40, |seed| {
        let rig = seeded::source(seed, Motion::WalkInPlace);
        let (reach, tolerance) = if rests_symmetric(&rig) { (0.1, 1e-3) } else { (0.0, 0.05) };
        check(&rig, &rig.model.clips()[0], reach, tolerance)
    });
}

#[test]
fn an_animal_is_mirrored_with_or_without_names() {
    for_each_seed(0..24, |seed| {
        let (named, rng) = (quadruped(seed), &mut Rng::with_seed(seed));
        let names = vec![String::new(); named.body.joints.len()];
        let rig = if seed % 2 == 0 { named } else { Rig::new(named.body, &names, named.conventions, None, rng) };
        let mut wriggle = |&node: &NodeId| {
            let rest = rig.model.skeleton().rest()[node.index()].rotation;
            let turn = Quat::from_scaled_axis(Vec3::new(rng.f32(), rng.f32(), rng.f32()) - 0.5);
            NodeTracks { rotation: ramp(rest, rest * turn), ..NodeTracks::new(node) }
        };
        let clip = Clip { duration: 1.0, nodes: rig.nodes.iter().map(&mut wriggle).collect(), ..Clip::default() };
        check(&rig, &clip, 0.1, 1e-3)
    });
}

#[test]
fn twice_changes_nothing_even_where_nothing_is_symmetric() {
    for seed in 0..10 {
        let model = random_rig(seed, 25, 60, 5);
        let symmetry = Symmetry::new(&model);
        for clip in model.clips() {
            assert_same_motion(&model, [&symmetry.mirror(&symmetry.mirror(clip)), clip], |time| time, 1e-4);
            assert!(!symmetry.warnings(&model, clip).is_empty());
        }
    }
}

#[test]
fn negative_scales_uneven_scales_and_morphs_are_swapped_and_the_rest_is_said() {
    let mut builder = ModelBuilder::new();
    let body = builder.joint("body", None, Transform::IDENTITY);
    let step = Transform::from_translation(Vec3::X);
    let left = builder.joint("wing.L", Some(body), step);
    let right = builder.joint(
        "wing.R",
        Some(body),
        Transform { scale: Vec3::new(-1.0, 1.0, 1.0), translation: -Vec3::X, ..step },
    );
    let left_tip = builder.joint("tip.L", Some(left), step);
    let right_tip =
        builder.joint("tip.R", Some(right), Transform { rotation: Quat::from_rotation_z(90f32.to_radians()), ..step });
    builder.joint("end.L", Some(left_tip), step);
    builder.joint("end.R", Some(right_tip), Transform::from_translation(Vec3::NEG_Y));
    let bell = builder.joint("bell", Some(left), Transform::from_translation(Vec3::NEG_Y));
    let influences = [left_tip, body, right_tip].map(|joint| [joint.influence(1.0)]).into_iter().collect();
    let vertices =
        Vertices { positions: vec![Vec3::X * 3.0, Vec3::Y, Vec3::X * -3.0], influences, ..Vertices::default() };
    let mesh = builder.mesh("bird", vertices, vec![[0, 1, 2]], Material::default());
    let morphs = ["blinkLeft", "blinkRight", "smile", "sneer_L"]
        .map(|name| builder.morph(name, 0.0, mesh, vec![Vec3::Z; 3], Vec::new()));
    let swing = ramp(Quat::IDENTITY, Quat::from_scaled_axis(Vec3::new(0.3, 0.5, 0.7)));
    let stretch = Track::from_keys(Interpolation::Linear, [(0.0, Vec3::ONE), (1.0, Vec3::new(2.0, 1.0, 1.0))]);
    let weights = [0, 2, 3]
        .map(|morph| Channel::Weight(morphs[morph], RawTrack::new(Interpolation::Linear, [(0.0, 0.0), (1.0, 1.0)])));
    builder.clip(
        "flap",
        [left.rotation(swing.clone()), left_tip.scale(stretch), bell.rotation(swing)].into_iter().chain(weights),
    );
    let model = builder.build().unwrap();

    let (symmetry, clip) = (Symmetry::new(&model), &model.clips()[0]);
    let mirrored = symmetry.mirror(clip);
    for (own, twin) in [("end.R", "end.L"), ("end.L", "end.R")] {
        let expected = position(&model, clip, twin, 0.8) * Vec3::new(-1.0, 1.0, 1.0);
        assert!(position(&model, &mirrored, own, 0.8).distance(expected) < 1e-5, "{own}");
    }
    assert_eq!(pose(&model, &mirrored, 1.0).morph_weights, [0.0, 1.0, 1.0, 1.0]);
    let warnings = symmetry.warnings(&model, clip);
    assert!(
        warnings.len() == 2 && warnings[0].ends_with("\"bell\"") && warnings[1].ends_with("\"sneer_L\""),
        "{warnings:?}"
    );
}
