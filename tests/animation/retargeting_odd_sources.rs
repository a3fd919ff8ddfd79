//! Sources that are a part of a body, mirrored, off their floor or only nearly the character's own skeleton.

use rigview::animation::{Clip, Interpolation, Node, NodeId, NodeTracks};
use rigview::glam::{Quat, Vec3};
use rigview::math::Transform;
use rigview::model::Model;
use rigview::model::raw::{Channel, RawClip, RawModel, RawTrack};
use rigview::motion::{Pairing, Retargeter};

use crate::retargeting::{asset, with_clips, with_map, world};
use crate::rigs::ramp;

/// The bare skeleton of `model` below a new root, with its first clip. `edit` changes each joint, given its name and the frame.
fn rebuilt(model: &Model, root: Transform, edit: impl Fn(&str, Option<usize>, &mut Transform)) -> Model {
    let (skeleton, clip) = (model.skeleton(), &model.clips()[0]);
    let (mut raw, mut channels) = (RawModel::default(), Vec::new());
    raw.nodes.push(Node { name: "Top".into(), parent: None, transform: root });
    for node in skeleton.nodes() {
        let (name, index) = (skeleton.name(node), node.index() + 1);
        let mut transform = skeleton.rest()[node.index()];
        edit(name, None, &mut transform);
        let parent = Some(skeleton.parent(node).map_or(0, |parent| parent.index() + 1));
        raw.nodes.push(Node { name: name.into(), parent, transform });
        let key = |frame: usize| {
            let (time, mut pose) = (frame as f32 / 30.0 * clip.duration, model.rest_pose().clone());
            clip.sample(time, model.rest_pose(), &mut pose);
            let mut local = pose.locals[node.index()];
            edit(name, Some(frame), &mut local);
            (time, local)
        };
        let rotations = (0..=30).map(key).map(|(time, local)| (time, local.rotation));
        let translations = (0..=30).map(key).map(|(time, local)| (time, local.translation));
        channels.push(Channel::Rotation(index, RawTrack::new(Interpolation::Linear, rotations)));
        channels.push(Channel::Translation(index, RawTrack::new(Interpolation::Linear, translations)));
    }
    raw.clips.push(RawClip { name: "rebuilt".into(), duration: None, channels });
    Model::assemble(raw).unwrap()
}

/// Where a joint is in the model's last clip.
fn position(model: &Model, joint: &str, time: f32) -> Vec3 {
    world(model, model.clips().len() - 1, time)[model.skeleton().find(joint).unwrap().index()].translation.into()
}

/// The model with one more clip, which turns only `joint`, from its rest pose or to stay turned.
fn with_turn(mut model: Model, joint: &str, is_still: bool) -> Model {
    let node: NodeId = model.skeleton().find(joint).unwrap();
    let rest = model.skeleton().rest()[node.index()].rotation;
    let turned = rest * Quat::from_rotation_x(0.8);
    let tracks = NodeTracks { rotation: ramp(if is_still { turned } else { rest }, turned), ..NodeTracks::new(node) };
    model.clips_mut().push(Clip { duration: 1.0, nodes: vec![tracks], ..Clip::default() });
    model
}

#[test]
fn translation_keys_that_wobble_do_not_hide_other_proportions() {
    let model = asset("humanoid");
    for (legs, pairing) in [(1.0, Pairing::Same), (0.5, Pairing::Humanoid)] {
        let source = rebuilt(&model, Transform::IDENTITY, |name, frame, local| {
            local.translation *= if name.ends_with("Shin") || name.ends_with("Foot") { legs } else { 1.0 };
            local.translation *= 1.0 + 0.02 * (frame.unwrap_or(0) % 2) as f32;
        });
        assert_eq!(with_clips(&model, &source, &Default::default()).1, pairing);
    }
}

#[test]
fn a_head_that_is_keyed_in_a_file_of_its_own_stays_on_the_neck() {
    let mut raw = RawModel::default();
    let place = Vec3::new(0.0, 1.6, 0.0);
    let transform = Transform { translation: place, ..Transform::IDENTITY };
    raw.nodes = vec![Node { name: "Head".into(), parent: None, transform }];
    raw.nodes.push(Node { name: "Marker".into(), parent: Some(0), transform: Transform::IDENTITY });
    let keys = RawTrack::new(Interpolation::Linear, [(0.0, place), (1.0, place + 0.01 * Vec3::Z)]);
    raw.clips.push(RawClip { name: "nod".into(), duration: None, channels: vec![Channel::Translation(0, keys)] });
    let (both, _) = with_clips(&asset("humanoid"), &Model::assemble(raw).unwrap(), &Default::default());
    let [start, end] = [0.0, 1.0].map(|time| position(&both, "Head", time));
    assert!(start.distance(position(&both, "Neck", 0.0)) < 0.2, "{start}");
    assert!((end - start).abs_diff_eq(0.01 * Vec3::Z, 1e-3), "{start} to {end}");
}

#[test]
fn an_animal_keeps_its_mirror_and_its_heading() {
    let insect = asset("insect");
    let longer = |name: &str, _, local: &mut Transform| local.translation *= if name == "Tail" { 1.5 } else { 1.0 };
    let source = rebuilt(&insect, Transform::IDENTITY, longer);
    let retargeted = |root| with_clips(&rebuilt(&insect, root, |_, _, _| ()), &source, &Default::default());
    let (plain, pairing) = retargeted(Transform::IDENTITY);
    assert_eq!(pairing, Pairing::Names);
    let mirror = Transform { scale: Vec3::new(-1.0, 1.0, 1.0), ..Transform::IDENTITY };
    for root in [mirror, Transform { rotation: Quat::from_rotation_y(0.17), ..Transform::IDENTITY }] {
        let (placed, _) = retargeted(root);
        for joint in ["Thorax", "LeftFrontTibia", "Tail"] {
            let wanted = root.to_affine().transform_point3(position(&plain, joint, 0.3));
            assert!(position(&placed, joint, 0.3).abs_diff_eq(wanted, 5e-3), "{joint} under {root:?}");
        }
    }
}

#[test]
fn a_walk_along_another_axis_stands_up_wherever_its_floor_is() {
    let model = asset("humanoid");
    let z_up = Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let source = rebuilt(&model, Transform::IDENTITY, |name, frame, local| {
        if let ("Hips", Some(frame)) = (name, frame) {
            local.translation = z_up * (local.translation + Vec3::new(0.0, 0.5, frame as f32 / 20.0));
            local.rotation = z_up * local.rotation;
        }
    });
    let (both, _) = with_clips(&asset("gnome"), &source, &Default::default());
    let trunk = position(&both, "head", 0.5) - position(&both, "pelvis", 0.5);
    assert!(trunk.normalize().y > 0.9, "{trunk}");
    assert!(both.findings()[0].message.contains("taking Z for up"), "{}", both.findings()[0]);
}

#[test]
fn each_joint_of_a_spine_bends_a_character_with_fewer() {
    let (alien, gnome) = (asset("alien"), asset("gnome"));
    let humanoid = rigview::motion::Humanoid::find(&alien).unwrap();
    let neck = humanoid.joint(rigview::animation::HumanBone::Neck).unwrap();
    let skeleton = alien.skeleton();
    let above = std::iter::successors(skeleton.parent(neck), |&node| skeleton.parent(node));
    let spine: Vec<NodeId> =
        above.take_while(|&node| Some(node) != humanoid.joint(rigview::animation::HumanBone::Hips)).collect();
    assert!(spine.len() > 2);
    for joint in spine {
        let (both, _) = with_clips(&gnome, &with_turn(alien.clone(), skeleton.name(joint), false), &Default::default());
        let head = both.skeleton().find("head").unwrap().index();
        let [start, end] = [0.0, 1.0].map(|time| world(&both, 0, time)[head].to_scale_rotation_translation().1);
        assert!((start.angle_between(end) - 0.8).abs() < 0.02, "{}", skeleton.name(joint));
    }
}

#[test]
fn a_pose_that_holds_still_names_what_it_loses() {
    let source = with_turn(asset("humanoid"), "HeadTop", true);
    let (both, _) = with_clips(&asset("alien"), &source, &Default::default());
    assert!(both.findings()[0].message.contains("\"HeadTop\""), "{}", both.findings()[0]);
}

#[test]
fn a_joint_map_that_swaps_two_bones_of_a_limb_is_refused() {
    let options = with_map("version = 1\n[source]\nleft_upper_arm = 'LeftForearm'\nleft_lower_arm = 'LeftUpperArm'");
    let error = Retargeter::new(&asset("humanoid"), &asset("alien"), &options).err().unwrap().to_string();
    assert!(
        error.contains("its left_lower_arm lies above its left_upper_arm") && error.contains("[source]"),
        "{error}"
    );
}
