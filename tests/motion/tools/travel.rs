//! Root motion, and clips in place.

use rigview::animation::{Clip, HumanBone, Interpolation, NodeTracks, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::{Material, Model, ModelBuilder, Prop, Vertices};
use rigview::motion::{MotionExtractor, close_loop, trim};

use super::{assert_same_motion, clip_named, humanoid, position, times, world};
use crate::for_each_seed;
use crate::generator::motions::Motion;
use crate::generator::seeded;

#[test]
fn a_clip_in_place_plus_its_root_motion_is_the_original() {
    for_each_seed(0..30, |seed| {
        let motion = Motion::ALL[seed as usize % Motion::ALL.len()];
        let rig = match seed % 2 {
            0 => seeded::character_with_clip(seed, seed % 4 == 0, Some(motion)),
            _ => seeded::source(seed, motion),
        };
        let (model, leg) = (&rig.model, rig.body.leg_length() * rig.conventions.scale);
        let clip = trim(&model.clips()[0], 0.4..3.0).unwrap();
        let extractor = MotionExtractor::new(model);
        let (in_place, root_motion) = (extractor.in_place(&clip), extractor.root_motion(&clip));
        let again = extractor.with_root_motion(&in_place, &root_motion);

        let hips = rig.nodes[rig.body.joint(HumanBone::Hips)].index();
        let upright = rig.conventions.model_from_upright().inverse();
        for time in times(clip.duration, 40) {
            let [original, still, again] = [&clip, &in_place, &again].map(|clip| world(model, clip, time));
            for (_, node) in rig.body.joints.iter().zip(&rig.nodes).filter(|(joint, _)| joint.role.is_some()) {
                let carried = root_motion.at(time.into()) * still[node.index()];
                for own in [carried, again[node.index()]] {
                    let error = own.translation.distance(original[node.index()].translation) / leg;
                    if error > 5e-4 {
                        return Err(format!("{} is {error} legs off at {time}: {}", rig.label(*node), rig.description));
                    }
                }
            }
            let [own, first] =
                [still[hips], world(model, &in_place, 0.0)[hips]].map(|hips| (upright * hips).translation);
            let (drift, climb) = ((own - first).with_y(0.0).length(), own.y - (upright * original[hips]).translation.y);
            if drift > 0.3 * rig.body.leg_length() || climb.abs() > 1e-3 {
                return Err(format!(
                    "the hips drift by {drift} and climb by {climb} in {motion:?}: {}",
                    rig.description
                ));
            }
        }
        let travels = matches!(motion, Motion::WalkWithTurn | Motion::Jump);
        (root_motion.travels() == travels).then_some(()).ok_or(format!("{motion:?}: {}", rig.description))
    });
}

/// The demo's walk, carried along by `path`.
fn carried_walk(model: &Model, path: impl Fn(f32) -> Affine3A) -> Clip {
    let mut clip = clip_named(model, "Walk").clone();
    let hips = model.skeleton().find("Hips").unwrap();
    let frames = (0..=66).map(|frame| frame as f32 / 60.0).map(|time| {
        let world = world(model, &clip, time);
        let parent = model.skeleton().parent(hips).map_or(Affine3A::IDENTITY, |parent| world[parent.index()]);
        (time, Transform::from_affine(parent.inverse() * path(time) * world[hips.index()]))
    });
    let frames: Vec<_> = frames.collect();
    let tracks = clip.nodes.iter_mut().find(|tracks| tracks.node == hips).unwrap();
    *tracks = NodeTracks {
        translation: Track::from_keys(Interpolation::Linear, frames.iter().map(|(time, own)| (*time, own.translation))),
        rotation: Track::from_keys(Interpolation::Linear, frames.iter().map(|(time, own)| (*time, own.rotation))),
        ..NodeTracks::new(hips)
    };
    clip
}

#[test]
fn a_cycle_keeps_all_its_sway_and_comes_home_from_afar() {
    let model = humanoid();
    let walk = clip_named(&model, "Walk");
    let extractor = MotionExtractor::new(&model);
    assert_eq!(&extractor.in_place(walk), walk);
    let straight = carried_walk(&model, |time| Affine3A::from_translation(Vec3::Z * 1.3 * time));
    assert_same_motion(&model, [&extractor.in_place(&straight), walk], |time| time, 1e-3);

    let afar = carried_walk(&model, |time| Affine3A::from_translation(Vec3::new(5.0, 0.0, 1.3 * time)));
    assert!(position(&model, &extractor.in_place(&afar), "Hips", 0.5).with_y(0.0).length() < 0.1);
}

#[test]
fn root_motion_goes_on_across_loops_in_either_direction_and_round_corners() {
    let model = humanoid();
    let extractor = MotionExtractor::new(&model);
    let straight =
        extractor.root_motion(&carried_walk(&model, |time| Affine3A::from_translation(Vec3::Z * 1.3 * time)));
    assert!((straight.distance() - 1.43).abs() < 1e-3 && straight.turn() == 0.0);
    for (from, to) in [(0.2, 0.9), (0.9, 7.7), (3.0, -4.0), (1e7, 1e7 + 0.5)] {
        let expected = Affine3A::from_translation(Vec3::Z * 1.3 * (to - from) as f32);
        assert!(straight.between(from, to).abs_diff_eq(expected, 1e-3), "{from}..{to}");
    }

    let circle = |time: f32| {
        let yaw = Quat::from_rotation_y(0.6 * time);
        Affine3A::from_rotation_translation(yaw, Vec3::X * 2.0 - yaw * Vec3::X * 2.0)
    };
    let turning = extractor.root_motion(&carried_walk(&model, circle));
    assert!((turning.turn() - 0.66).abs() < 1e-3);
    for (from, to) in [(0.2, 0.9), (0.9, 7.7), (3.0, -4.0)] {
        assert!(turning.between(from.into(), to.into()).abs_diff_eq(circle(to - from), 2e-3), "{from}..{to}");
    }
}

#[test]
fn closing_a_loop_keeps_its_travel_and_a_spin_stays_in_place() {
    let model = humanoid();
    let extractor = MotionExtractor::new(&model);
    let open = trim(&carried_walk(&model, |time| Affine3A::from_translation(Vec3::Z * 1.3 * time)), 0.0..1.0).unwrap();
    let closed = close_loop(&extractor, &open);
    let moved = |joint| position(&model, &closed, joint, 1.0) - position(&model, &closed, joint, 0.0);
    assert!((moved("Hips").z - 1.3).abs() < 0.05 && moved("LeftFoot").distance(moved("Hips")) < 1e-4);

    let spin = carried_walk(&model, |time| Affine3A::from_rotation_y(std::f32::consts::TAU * time / 1.1));
    assert_same_motion(&model, [&extractor.in_place(&spin), &spin], |time| time, 1e-4);
}

#[test]
fn an_animated_root_gives_its_own_path_and_loose_feet_come_along() {
    let mut builder = ModelBuilder::new();
    let root = builder.joint("root", None, Transform::IDENTITY);
    let hips = builder.joint("hips", Some(root), Transform::from_translation(Vec3::Y));
    let foot = builder.joint("foot", None, Transform::IDENTITY);
    let positions = vec![Vec3::Y, Vec3::Y * 2.0, Vec3::ONE, Vec3::ZERO, Vec3::X * 0.1, Vec3::Z * 0.1];
    let influences = [hips, hips, hips, foot, foot, foot].map(|joint| [joint.influence(1.0)]).into_iter().collect();
    let vertices = Vertices { positions, influences, ..Vertices::default() };
    builder.mesh("body", vertices, vec![[0, 1, 2], [3, 4, 5]], Material::default());
    let dash = |offset: Vec3| {
        let keys = [(0.0, 0.0), (0.4, 0.1), (0.5, 2.0), (1.0, 2.2)];
        Track::from_keys(Interpolation::Linear, keys.map(|(time, z)| (time, offset + Vec3::Z * z)))
    };
    builder.clip("dash", [root.translation(dash(Vec3::ZERO)), foot.translation(dash(Vec3::X))]);
    let model = builder.build().unwrap();

    let in_place = MotionExtractor::new(&model).in_place(&model.clips()[0]);
    for time in times(1.0, 20) {
        assert!(position(&model, &in_place, "hips", time).distance(Vec3::Y) < 1e-4, "at {time}");
        assert!(position(&model, &in_place, "foot", time).distance(Vec3::X) < 1e-4, "at {time}");
    }
}

#[test]
fn a_planted_foot_without_keys_moves_with_the_body() {
    let mut builder = ModelBuilder::new();
    let root = builder.joint("root", None, Transform::IDENTITY);
    let hips = builder.joint("hips", Some(root), Transform::from_translation(Vec3::Y));
    let foot = builder.joint("foot", Some(root), Transform::from_translation(Vec3::X * 0.1));
    let positions = vec![Vec3::Y, Vec3::Y * 2.0, Vec3::ONE, Vec3::ZERO, Vec3::X * 0.1, Vec3::Z * 0.1];
    let influences = [hips, hips, hips, foot, foot, foot].map(|joint| [joint.influence(1.0)]).into_iter().collect();
    let vertices = Vertices { positions, influences, ..Vertices::default() };
    builder.mesh("body", vertices, vec![[0, 1, 2], [3, 4, 5]], Material::default());
    builder.clip(
        "sit",
        [hips.translation(Track::from_keys(Interpolation::Linear, [(0.0, Vec3::Y), (1.0, Vec3::new(0.0, 0.5, -0.7))]))],
    );
    let model = builder.build().unwrap();

    let (extractor, clip) = (MotionExtractor::new(&model), &model.clips()[0]);
    let (in_place, root_motion) = (extractor.in_place(clip), extractor.root_motion(clip));
    assert!(root_motion.travels());
    for time in times(1.0, 20) {
        for joint in ["hips", "foot"] {
            let carried = root_motion.at(time.into()).transform_point3(position(&model, &in_place, joint, time));
            assert!(carried.distance(position(&model, clip, joint, time)) < 1e-4, "{joint} at {time}");
        }
    }
}

#[test]
fn a_prop_does_not_change_the_travel() {
    let mut model = humanoid();
    let walk = carried_walk(&model, |time| Affine3A::from_translation(Vec3::new(0.5, 0.0, 1.5 * time)));
    *model.clips_mut() = vec![walk];
    let travel = |model: &Model| MotionExtractor::new(model).root_motion(&model.clips()[0]);
    let (alone, hand) = (travel(&model), model.skeleton().find("RightHand").unwrap());
    let huge = Transform { scale: Vec3::splat(50.0), ..Transform::IDENTITY };
    model.attach(Prop::new("giant", &humanoid()).unwrap(), hand, huge).unwrap();
    assert!(alone.travels());
    assert_eq!(travel(&model), alone);
}
