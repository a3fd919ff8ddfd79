//! Which way two skeletons are paired, what is said of it, and joint maps.

use fastrand::Rng;
use rigview::animation::{Clip, HumanBone, Interpolation, MorphTrack, NodeId, Player, Side, Track};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::raw::{Channel, RawClip, RawModel, RawMorph, RawTrack};
use rigview::model::{Code, Model};
use rigview::motion::{
    Humanoid, JointMap, NotHumanoid, Pairing, RetargetError, RetargetOptions, Retargeter, add_clips,
};
use rigview::skinning::{Deformer, Method, Poser};

use crate::deformed;

pub fn asset(name: &str) -> Model {
    rigview::import::load(format!("assets/{name}.glb")).unwrap()
}

pub fn world(model: &Model, clip: usize, time: f32) -> Vec<Affine3A> {
    let mut poser = Poser::default();
    poser.play(model, &Player::once_at(clip, time.into()), Affine3A::IDENTITY);
    poser.world().to_vec()
}

/// The bare skeleton and one clip of a model, with random joint axes, in centimetres, and with these names.
/// `lengthen` scales the bones at one depth, and `rest_time` is the moment of the clip that becomes the rest pose, if any.
fn twin(model: &Model, clip: usize, name: impl Fn(NodeId) -> String, lengthen: f32, rest_time: Option<f32>) -> Model {
    let (skeleton, keys, mut rng) = (model.skeleton(), &model.clips()[clip], Rng::with_seed(5));
    let axes: Vec<Quat> = skeleton
        .nodes()
        .map(|_| Quat::from_scaled_axis(Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 4.0 - 2.0))
        .collect();
    let convert = |node: NodeId, local: Transform| {
        let parent = skeleton.parent(node).map_or(Quat::IDENTITY, |parent| axes[parent.index()].inverse());
        let depth = std::iter::successors(skeleton.parent(node), |&node| skeleton.parent(node)).count();
        let scale = 100.0 * if depth == 3 { lengthen } else { 1.0 };
        Transform {
            translation: parent * local.translation * scale,
            rotation: parent * local.rotation * axes[node.index()],
            ..local
        }
    };
    let pose_at = |time: f32| {
        let mut pose = model.rest_pose().clone();
        keys.sample(time, model.rest_pose(), &mut pose);
        pose
    };
    let rest = rest_time.map_or(model.rest_pose().clone(), pose_at);
    let poses: Vec<_> =
        (0..=60).map(|frame| frame as f32 / 60.0 * keys.duration).map(|time| (time, pose_at(time))).collect();
    let (mut raw, mut channels) = (RawModel::default(), Vec::new());
    for node in skeleton.nodes() {
        let (index, parent) = (node.index(), skeleton.parent(node).map(NodeId::index));
        raw.nodes.push(rigview::animation::Node {
            name: name(node),
            parent,
            transform: convert(node, rest.locals[index]),
        });
        let locals = || poses.iter().map(|(time, pose)| (*time, convert(node, pose.locals[index])));
        channels.push(Channel::Rotation(
            index,
            RawTrack::new(Interpolation::Linear, locals().map(|(time, local)| (time, local.rotation))),
        ));
        channels.push(Channel::Translation(
            index,
            RawTrack::new(Interpolation::Linear, locals().map(|(time, local)| (time, local.translation))),
        ));
    }
    raw.clips.push(RawClip { name: "twin".into(), duration: None, channels });
    Model::assemble(raw).unwrap()
}

pub fn with_clips(model: &Model, source: &Model, options: &RetargetOptions) -> (Model, Pairing) {
    let mut model = model.clone();
    let pairing = add_clips(&mut model, source, "added", options).unwrap();
    (model, pairing)
}

pub fn with_map(text: &str) -> RetargetOptions {
    let mut options = RetargetOptions::default();
    options.joint_map = JointMap::from_toml(text).unwrap();
    options
}

#[test]
fn a_nameless_twin_moves_the_skin_as_the_original_does() {
    for name in ["insect", "humanoid"] {
        let model = asset(name);
        let (both, pairing) = with_clips(&model, &twin(&model, 1, |_| String::new(), 1.0, None), &Default::default());
        assert_eq!(pairing, Pairing::Structure, "{name}");
        let time = f64::from(model.clips()[1].duration) * 0.3;
        let deformer = Deformer::new(both, Method::Linear);
        let [own, added] = [1, 3].map(|clip| deformed(&deformer, Player::once_at(clip, time)));
        let worst = own.iter().zip(&added).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f32::max);
        assert!(worst < 2e-3, "{name} is {worst} off");
    }
}

#[test]
fn a_family_pairs_by_name_and_keeps_its_bones_whatever_the_rest_pose() {
    let model = asset("insect");
    let source = twin(&model, 1, |node| format!("Rig:{}", model.skeleton().name(node)), 1.3, Some(0.2));
    let (both, pairing) = with_clips(&model, &source, &Default::default());
    assert_eq!(pairing, Pairing::Names);
    let time = model.clips()[1].duration * 0.6;
    let [own, added] = [1, 3].map(|clip| world(&both, clip, time));
    for [parent, child] in
        [["LeftFrontFemur", "LeftFrontTibia"], ["RightHindTibia", "RightHindTarsus"], ["Abdomen", "Tail"]]
    {
        let [parent, child] = [parent, child].map(|name| model.skeleton().find(name).unwrap().index());
        let [own, added] = [&own, &added].map(|world| world[child].translation - world[parent].translation);
        assert!(own.distance(added) < 0.02 * own.length(), "{own} is not {added}");
    }
}

#[test]
fn one_skeleton_has_its_tracks_copied_and_says_nothing() {
    let model = asset("humanoid");
    let (both, pairing) = with_clips(&model, &model, &Default::default());
    assert_eq!((pairing, both.findings()), (Pairing::Same, &[][..]));
    assert_eq!(
        both.clips()[3].nodes.iter().map(|tracks| tracks.rotation.times()).collect::<Vec<_>>(),
        model.clips()[0].nodes.iter().map(|tracks| tracks.rotation.times()).collect::<Vec<_>>()
    );
    assert!(world(&both, 3, 0.4).iter().zip(world(&both, 0, 0.4)).all(|(a, b)| a.abs_diff_eq(b, 1e-6)));
}

#[test]
fn one_finding_says_what_was_retargeted_and_left_out() {
    let mut source = asset("humanoid");
    let tip = source.skeleton().find("HeadTop").unwrap();
    let mut wobble = rigview::animation::NodeTracks::new(tip);
    wobble.rotation = crate::rigs::ramp(Quat::IDENTITY, Quat::from_rotation_x(1.0));
    source.clips_mut()[0].nodes.retain(|tracks| tracks.node != tip);
    source.clips_mut()[0].nodes.push(wobble);
    let (both, pairing) = with_clips(&asset("alien"), &source, &Default::default());
    assert_eq!((pairing, both.clips().len()), (Pairing::Humanoid, 3));
    let [finding] = both.findings() else { panic!("{:?}", both.findings()) };
    assert_eq!(finding.code, Code::Retargeted);
    assert!(finding.message.starts_with("retargeted as a humanoid; left out: the motion of \"HeadTop\""), "{finding}");
}

#[test]
fn a_clip_for_one_arm_leaves_the_rest_alone() {
    let (mut source, gnome) = (asset("humanoid"), asset("gnome"));
    let arm = ["RightUpperArm", "RightForearm", "RightHand"].map(|name| source.skeleton().find(name).unwrap());
    let mut wave = source.clips()[2].clone();
    wave.nodes.retain(|tracks| arm.contains(&tracks.node));
    source.clips_mut().push(wave.clone());
    let clip = Retargeter::new(&source, &gnome, &Default::default()).unwrap().retarget(&wave);
    let humanoid = Humanoid::find(&gnome).unwrap();
    let moved: Vec<_> = clip.nodes.iter().map(|tracks| humanoid.bone(tracks.node)).collect();
    assert_eq!(moved, [HumanBone::UpperArm, HumanBone::LowerArm, HumanBone::Hand].map(|bone| Some(bone(Side::Right))));
}

#[test]
fn a_clip_for_a_face_binds_by_its_morphs() {
    let mut face =
        RawModel { morphs: vec![RawMorph { name: "Sparse".into(), default_weight: 0.0 }], ..RawModel::default() };
    face.nodes = vec![Default::default(), rigview::animation::Node { parent: Some(0), ..Default::default() }];
    let mut face = Model::assemble(face).unwrap();
    let weight = Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, 1.0)]);
    face.clips_mut().push(Clip {
        duration: 1.0,
        morphs: vec![MorphTrack { morph: 0, weight: weight.clone() }],
        ..Clip::default()
    });
    let (both, _) = with_clips(&crate::rigs::random_rig(1, 8, 30, 3), &face, &Default::default());
    assert_eq!(both.clips()[2].morphs, [MorphTrack { morph: 1, weight }]);
}

#[test]
fn a_loop_stays_a_loop() {
    for name in ["gnome", "alien", "robot"] {
        let (both, _) = with_clips(&asset(name), &asset("humanoid"), &Default::default());
        for clip in 0..2 {
            let [first, last] = [0.0, both.clips()[clip].duration].map(|time| world(&both, clip, time));
            assert!(first.iter().zip(last).all(|(a, b)| a.abs_diff_eq(b, 2e-3)), "{name}, clip {clip}");
        }
    }
}

#[test]
fn a_person_and_an_insect_are_an_error_that_shows_a_joint_map() {
    let mut insect = asset("insect");
    assert_eq!(Humanoid::find(&insect), Err(NotHumanoid::FourLegged));
    let error = add_clips(&mut insect, &asset("humanoid"), "walk", &Default::default()).unwrap_err();
    assert!(matches!(&error, RetargetError::NoMap(tried) if tried.source.is_none()) && insect.clips().len() == 3);
    for part in
        ["the character is no humanoid (it stands on four legs", "--joint-map", "version = 1", "\"Thorax\" = \"Hips\""]
    {
        assert!(error.to_string().contains(part), "{error}");
    }

    let options =
        with_map("version = 1\n[joints]\nThorax = 'Hips'\nLeftFrontFemur = 'LeftThigh'\nLeftFrontTibia = 'LeftShin'");
    let (both, pairing) = with_clips(&insect, &asset("humanoid"), &options);
    let [femur, tibia] = ["LeftFrontFemur", "LeftFrontTibia"].map(|name| both.skeleton().find(name).unwrap().index());
    let source = asset("humanoid");
    let [thigh, shin] = ["LeftThigh", "LeftShin"].map(|name| source.skeleton().find(name).unwrap().index());
    let (own, wanted) = (world(&both, 3, 0.3), world(&source, 0, 0.3));
    let (own, wanted) =
        (own[tibia].translation - own[femur].translation, wanted[shin].translation - wanted[thigh].translation);
    assert_eq!(pairing, Pairing::Names);
    assert!((own.angle_between(Vec3::Y.into()) - wanted.angle_between(Vec3::Y.into())).abs() < 0.05, "{own}, {wanted}");
}

#[test]
fn a_joint_map_overrules_bones_and_holds_joints_still() {
    let (source, alien) = (asset("humanoid"), asset("alien"));
    let joint = |model: &Model, name: &str| model.skeleton().find(name).unwrap();
    let options = with_map(
        "version = 1\n[character]\nhead = 'neck_01'\n[source]\nleft_hand = 'LeftFingers'\n[joints]\nhand_r = ''",
    );
    let retargeter = Retargeter::new(&source, &alien, &options).unwrap();
    assert_eq!(retargeter.source_joint(joint(&alien, "neck_01")), Some(joint(&source, "Head")));
    assert_eq!(retargeter.source_joint(joint(&alien, "hand_l")), Some(joint(&source, "LeftFingers")));
    let clip = retargeter.retarget(&source.clips()[2]);
    assert!(clip.nodes.iter().all(|tracks| ![joint(&alien, "hand_r"), joint(&alien, "head")].contains(&tracks.node)));

    let fault = |text: &str| Retargeter::new(&source, &alien, &with_map(text)).err().unwrap().to_string();
    assert_eq!(
        fault("version = 1\n[joints]\nhand_l = 'Paw'"),
        "the joint map names \"Paw\", which is no joint of the clip's skeleton"
    );
    assert!(fault("version = 1\n[character]\nhips = ''").contains("no joint is its hips"));
}

#[test]
fn a_joint_map_of_the_first_version_opens() {
    let map = JointMap::from_toml(include_str!("../fixtures/joint-map-version-1.toml")).unwrap();
    assert_eq!(map.character[&HumanBone::Hand(Side::Left)], "hand.L");
    assert_eq!(map.source[&HumanBone::Hips], "#2");
    assert_eq!((map.joints["toe.R"].as_str(), map.joints["head"].as_str()), ("", "Neck"));
}

#[test]
fn a_faulty_joint_map_is_named_with_its_line() {
    for (text, cause) in [
        ("[joints]", "`version = 1`"),
        ("version = 2\nnew = 1", "version 2"),
        ("version = 1\n[joints]\nhand.L = 'a'", "line 3"),
        ("version = 1\n[joints]\nhand.L = 'a'", "in quotes"),
        ("version = 1\n\n[bones]", "line 3"),
        ("version = 1\n[source]\nleft_paw = 'a'", "\"left_paw\" is no human bone"),
    ] {
        let error = JointMap::from_toml(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn any_skeletons_and_durations_give_finite_keys_or_an_error() {
    let mut source = asset("humanoid");
    for (clip, duration) in source.clips_mut().iter_mut().zip([0.0, f32::NAN, 1e30]) {
        clip.duration = duration;
    }
    let mut models: Vec<Model> =
        (0..6).map(|seed| crate::rigs::random_rig(seed, 10 + 8 * seed as usize, 60, 4)).collect();
    models.extend([source, asset("gnome"), crate::rigs::arm()]);
    let mut retargeted = 0;
    for (source, target) in models.iter().flat_map(|source| models.iter().map(move |target| (source, target))) {
        let Ok(retargeter) = Retargeter::new(source, target, &Default::default()) else { continue };
        for tracks in source.clips().iter().flat_map(|clip| retargeter.retarget(clip).nodes) {
            assert!(tracks.rotation.values().iter().all(|rotation| rotation.is_normalized()));
            assert!(tracks.translation.values().iter().chain(tracks.scale.values()).all(|vector| vector.is_finite()));
            retargeted += 1;
        }
    }
    assert!(retargeted > 100);
}
