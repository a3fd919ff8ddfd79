//! Hands and feet moved and pinned by IK.

use rigview::animation::{Clip, Interpolation, Node, NodeId, NodeTracks, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::Model;
use rigview::model::raw::{RawAsset, RawModel};
use rigview::motion::Humanoid;
use rigview::motion::edit::{EditRange, IkChain, move_limb, move_limb_in_pose, pin_limb};

use crate::assert_near;
use crate::range_edits::{angle, edited, pose_at};
use crate::rigs::arm;

const WALK: usize = 0;
const WAVE: usize = 2;

fn humanoid() -> Model {
    rigview::import::load("assets/humanoid.glb").unwrap()
}

fn node(model: &Model, name: &str) -> NodeId {
    model.skeleton().find(name).unwrap()
}

fn limb(model: &Model, name: &str) -> Option<IkChain> {
    IkChain::find(model, Humanoid::find(model).ok().as_ref(), node(model, name))
}

fn world(model: &Model, clip: usize, time: f32, name: &str) -> Affine3A {
    let mut world = Vec::new();
    model.skeleton().to_world(&pose_at(model, clip, time).locals, Affine3A::IDENTITY, &mut world);
    world[node(model, name).index()]
}

fn position(model: &Model, clip: usize, time: f32, name: &str) -> Vec3 {
    world(model, clip, time, name).translation.into()
}

fn frames(start: f32, end: f32) -> impl Iterator<Item = f32> {
    ((start * 120.0).ceil() as u32..=(end * 120.0) as u32).map(|frame| frame as f32 / 120.0)
}

/// In degrees a second: how much faster than in `old` any joint ever turns in `new`.
fn added_speed(old: &Model, new: &Model, clip: usize) -> f32 {
    let speeds = |model: &Model, time: f32| {
        let [now, next] = [time, time + 1.0 / 120.0].map(|time| pose_at(model, clip, time).locals);
        now.into_iter().zip(next).map(|(now, next)| angle(now.rotation, next.rotation).to_degrees() * 120.0)
    };
    let added = |time| speeds(new, time).zip(speeds(old, time)).map(|(new, old)| new - old);
    frames(0.0, old.clips()[clip].duration).flat_map(added).fold(0.0, f32::max)
}

/// The same skeleton, humanoid map and clips with no mesh, after `change` to its nodes.
fn skeleton_of(model: &Model, change: impl Fn(&mut Vec<Node>)) -> Model {
    let skeleton = model.skeleton();
    let to_node = |id| Node {
        name: skeleton.name(id).into(),
        parent: skeleton.parent(id).map(NodeId::index),
        transform: skeleton.rest()[id.index()],
    };
    let mut nodes = skeleton.nodes().map(to_node).collect();
    change(&mut nodes);
    let mut asset = RawAsset::from(RawModel { nodes, ..RawModel::default() });
    asset.human_bones = Humanoid::find(model).unwrap().bones().map(|(bone, joint)| (bone, joint.index())).collect();
    let mut bare = Model::assemble_asset(asset).unwrap();
    for clip in model.clips() {
        let renumber =
            |tracks: &NodeTracks| NodeTracks { node: node(&bare, skeleton.name(tracks.node)), ..tracks.clone() };
        let nodes = clip.nodes.iter().map(renumber).collect();
        bare.clips_mut().push(Clip { nodes, ..clip.clone() });
    }
    bare
}

#[test]
fn limbs_come_from_the_humanoid_map_or_else_from_the_longest_bones() {
    let model = humanoid();
    let names = |chain: Option<IkChain>| chain.map(|chain| chain.joints().map(|joint| model.skeleton().name(joint)));
    assert_eq!(names(limb(&model, "RightHand")), Some(["RightUpperArm", "RightForearm", "RightHand"]));
    assert_eq!(names(limb(&model, "LeftToes")), Some(["LeftThigh", "LeftShin", "LeftFoot"]));
    assert_eq!(["Hips", "Head", "LeftShin"].map(|name| names(limb(&model, name))), [None; 3]);

    let unmapped = |name| names(IkChain::find(&model, None, node(&model, name)));
    assert_eq!(unmapped("LeftToes"), Some(["LeftThigh", "LeftShin", "LeftToes"]));
    assert_eq!(unmapped("RightHand"), Some(["RightUpperArm", "RightForearm", "RightHand"]));
    assert_eq!(["Hips", "LeftShin"].map(unmapped), [None; 2]);
}

#[test]
fn a_hand_goes_overhead_along_an_arc_and_is_where_the_pose_showed_it() {
    let model = humanoid();
    let (arm, hand) = (limb(&model, "RightHand").unwrap(), position(&model, WALK, 0.55, "RightHand"));
    // The straight line to it passes close by the shoulder.
    let target = position(&model, WALK, 0.55, "RightUpperArm") + Vec3::new(-0.1, 0.4, 0.15);
    let lift = move_limb(&model, WALK, EditRange::new(0.5..0.6, 0.45), &arm, 0.55, target - hand).unwrap();
    assert_eq!(lift.edits.len(), 2);
    let result = edited(&model, lift.edits);
    assert_near(position(&result, WALK, 0.55, "RightHand"), target, 1e-3);
    // The ease alone takes a half turn at 600 degrees a second.
    assert!(added_speed(&model, &result, WALK) < 750.0, "{}", added_speed(&model, &result, WALK));

    let mut shown = pose_at(&model, WALK, 0.55);
    assert!(move_limb_in_pose(&model, &mut shown, &arm, target - hand).unwrap() < 1e-3);
    for (shown, keyed) in shown.locals.iter().zip(pose_at(&result, WALK, 0.55).locals) {
        assert!(angle(shown.rotation, keyed.rotation) < 2e-3 && shown.translation == keyed.translation);
    }
}

#[test]
fn a_straight_knee_bends_forwards_and_the_foot_stays_level() {
    let mut model = humanoid();
    *model.clips_mut() = vec![Clip { duration: 2.0, ..Clip::default() }];
    let leg = limb(&model, "LeftFoot").unwrap();
    let result =
        edited(&model, move_limb(&model, 0, EditRange::new(0.8..1.2, 0.4), &leg, 1.0, Vec3::Y * 0.2).unwrap().edits);
    let moved = |time, name| position(&result, 0, time, name) - position(&model, 0, time, name);
    assert!(moved(1.0, "LeftShin").z > 0.15);
    for (time, height) in [(0.3, 0.0), (0.8, 0.2), (1.2, 0.2), (1.7, 0.0)] {
        assert_near(moved(time, "LeftFoot"), Vec3::Y * height, 1e-3);
        assert_near(moved(time, "LeftToes"), Vec3::Y * height, 1e-3);
    }
}

#[test]
fn a_target_out_of_reach_stretches_nothing_and_is_reported() {
    let model = arm();
    let chain = limb(&model, "wrist").unwrap();
    let pull = move_limb(&model, 1, EditRange::new(0.0..1.0, 0.1), &chain, 0.0, Vec3::X * 3.0).unwrap();
    assert!((pull.shortfall - 3.0).abs() < 0.01, "{}", pull.shortfall);
    let result = edited(&model, pull.edits);
    assert!(frames(0.0, 1.0).all(|time| (position(&result, 1, time, "wrist").length() - 2.0).abs() < 0.01));
}

#[test]
fn a_pinned_foot_holds_still_under_any_root_and_the_other_stays_as_it_was() {
    let mut drifting = humanoid();
    let hips = node(&drifting, "Hips");
    let start = pose_at(&drifting, WAVE, 0.0).locals[hips.index()].translation;
    let tracks = drifting.clips_mut()[WAVE].nodes.iter_mut().find(|tracks| tracks.node == hips).unwrap();
    tracks.translation =
        Track::from_keys(Interpolation::Linear, [(0.0, start), (2.4, start + Vec3::new(0.3, 0.0, 0.5))]);

    for scale in [Vec3::ONE, Vec3::splat(2.0), Vec3::new(-1.0, 1.0, 1.0)] {
        let model = skeleton_of(&drifting, |nodes| {
            let root = nodes.len();
            nodes.iter_mut().for_each(|node| node.parent = node.parent.or(Some(root)));
            let transform = Transform { rotation: Quat::from_rotation_y(1.0), scale, translation: Vec3::X };
            nodes.push(Node { name: "stage".into(), parent: None, transform });
        });
        let pin =
            pin_limb(&model, WAVE, EditRange::new(0.6..1.8, 0.4), &limb(&model, "LeftFoot").unwrap(), 0.8).unwrap();
        assert!(pin.shortfall < 1e-3 && pin.hips_drop > 0.005, "{scale}: {} and {}", pin.shortfall, pin.hips_drop);
        let result = edited(&model, pin.edits);
        for time in frames(0.6, 1.8) {
            for name in ["LeftFoot", "LeftToes"] {
                assert_near(position(&result, WAVE, time, name), position(&model, WAVE, 0.8, name), 1e-3);
            }
        }
        for time in frames(0.0, 2.4) {
            assert_near(position(&result, WAVE, time, "RightToes"), position(&model, WAVE, time, "RightToes"), 3e-3);
        }
        // A foot that left at the speed of the slide, plus that of the ease, would go a third farther than before.
        let first_step =
            |model| position(model, WAVE, 1.81, "LeftFoot").distance(position(model, WAVE, 1.8, "LeftFoot"));
        assert!(first_step(&result) < first_step(&model) * 0.75);
        assert_near(position(&result, WAVE, 2.3, "LeftFoot"), position(&model, WAVE, 2.3, "LeftFoot"), 1e-5);
        assert!(added_speed(&model, &result, WAVE) < 200.0, "{}", added_speed(&model, &result, WAVE));
    }
}

#[test]
fn a_foot_that_hangs_from_the_root_comes_along_with_its_shin() {
    let original = humanoid();
    let mut at_rest = Vec::new();
    original.skeleton().to_world(original.skeleton().rest(), Affine3A::IDENTITY, &mut at_rest);
    let foot = node(&original, "LeftFoot").index();
    let mut model = skeleton_of(&original, |nodes| {
        nodes[foot] = Node { parent: None, transform: Transform::from_affine(at_rest[foot]), ..nodes[foot].clone() };
    });
    *model.clips_mut() = vec![Clip { duration: 1.0, ..Clip::default() }];

    let (leg, offset) = (limb(&model, "LeftFoot").unwrap(), Vec3::new(0.0, 0.25, 0.1));
    let result = edited(&model, move_limb(&model, 0, EditRange::new(0.5..0.6, 0.4), &leg, 0.5, offset).unwrap().edits);
    assert_near(position(&result, 0, 0.5, "LeftToes"), position(&model, 0, 0.5, "LeftToes") + offset, 1e-3);
    let ankle = |model, time| {
        world(model, 0, time, "LeftShin").inverse().transform_point3(position(model, 0, time, "LeftFoot"))
    };
    frames(0.0, 1.0).for_each(|time| assert_near(ankle(&result, time), ankle(&model, time), 1e-3));
}
