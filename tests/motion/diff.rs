//! `diff::compare` finds every change that shows, and none where only the file's form differs.

use std::sync::Mutex;

use fastrand::Rng;
use rigview::animation::{Interpolation, NodeId, Track};
use rigview::diff::{self, Diff, DiffError, Distance, Options};
use rigview::glam::{Quat, Vec3};
use rigview::import::load;
use rigview::math::Transform;
use rigview::model::raw::Channel;
use rigview::model::{Material, Model, ModelBuilder, Vertices};

use crate::generator::motions::Motion;
use crate::generator::seeded;
use crate::{for_each_seed, planted};

fn compare(a: &Model, b: &Model) -> Diff {
    diff::compare(a, b, &Options::default(), &|_, _| {}).unwrap()
}

/// Of the first clip, which must differ whichever model comes first.
#[track_caller]
fn difference(a: &Model, b: &Model) -> Distance {
    let [diff, reversed] = [compare(a, b), compare(b, a)];
    assert!(!diff.is_same() && !reversed.is_same(), "{diff}");
    diff.clips[0].furthest.clone().unwrap()
}

/// Two triangles that meet along an edge, as closed lips do. The lower follows the jaw, and a morph pouts the upper.
fn mouth(pout: Track<f32>, lower_first: bool) -> Model {
    let mut builder = ModelBuilder::new();
    let head = builder.joint("head", None, Transform::IDENTITY);
    let jaw = builder.joint("jaw", Some(head), Transform::from_translation(Vec3::NEG_Z));
    let mut lips = [(head, Vec3::Y, 0.1), (jaw, Vec3::NEG_Y, 0.0)];
    lips.rotate_left(lower_first.into());
    let vertices = Vertices {
        positions: lips.iter().flat_map(|&(_, tip, _)| [Vec3::ZERO, Vec3::X, tip]).collect(),
        influences: lips.iter().flat_map(|(joint, ..)| [[joint.influence(1.0)]; 3]).collect(),
        ..Vertices::default()
    };
    let mesh = builder.mesh("lips", vertices, vec![[0, 1, 2], [3, 4, 5]], Material::default());
    let offsets = lips.iter().flat_map(|&(.., pout)| [Vec3::Z * pout, Vec3::ZERO, Vec3::ZERO]).collect();
    let morph = builder.morph("pout", 0.0, mesh, offsets, Vec::new());
    let open = Track::from_keys(Interpolation::Linear, [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_x(0.5))]);
    builder.clip("talk", [jaw.rotation(open), Channel::Weight(morph, pout.into())]);
    builder.build().unwrap()
}

fn pout(interpolation: Interpolation, keys: &[(f32, f32)]) -> Model {
    mouth(Track::from_keys(interpolation, keys.iter().copied()), false)
}

#[test]
fn the_insect_is_the_same_as_glb_and_as_fbx() {
    let diff = compare(&load("assets/insect.glb").unwrap(), &load("assets/insect.fbx").unwrap());
    assert!(diff.is_same() && diff.compares_skin, "{diff}");
    assert_eq!((diff.paired_joints, diff.clips.len()), (44, 3));
    assert!(diff.clips.iter().all(|clip| clip.furthest.as_ref().unwrap().metres < 1e-5), "{diff}");
}

#[test]
fn one_changed_key_is_found_at_its_joint_and_time_however_brief() {
    for_each_seed(0..12, |seed| {
        let (rng, a) = (&mut Rng::with_seed(seed), seeded::source(seed, Motion::March).model);
        let (mut b, mut a) = (a.clone(), a);
        // In a skeleton whose joints have no names, or share them, the order pairs them.
        let joint = *rng.choice(a.joints()).unwrap();
        let tracks = b.clips_mut()[0].nodes.iter_mut().find(|tracks| tracks.node == joint);
        let Some(track) = tracks.map(|tracks| &mut tracks.rotation).filter(|track| !track.is_empty()) else {
            return compare(&a, &b).is_same().then_some(()).ok_or("a model differs from itself".into());
        };
        let time = 0.5 + 2.0 * rng.f32();
        let keys = [time - 2e-4, time, time + 2e-4].map(|time| (time, track.sample(time).unwrap()));
        keys.into_iter().for_each(|key| _ = track.insert(key));
        track.insert((time, keys[1].1 * Quat::from_axis_angle(planted::direction(rng), 0.3)));
        a.clips_mut()[0].name = "renamed".into();

        let mut options = Options::default();
        options.tolerance =
            1e-3 * planted::rest_world(&a).iter().map(|own| own.translation.length()).fold(0.0, f32::max);
        let diff = diff::compare(&a, &b, &options, &|_, _| {}).unwrap();
        let found = diff.clips[0].furthest.clone().unwrap();
        let is_right =
            !diff.is_same() && found.time == time && found.origin == Some(rigview::motion::joint_label(&a, joint));
        is_right.then_some(()).ok_or_else(|| format!("{joint:?} at {time}: {diff}"))
    });
}

#[test]
fn a_moved_model_is_apart_by_exactly_that_much() {
    let a = planted::resampled(&load("assets/insect.glb").unwrap(), 1, 5.0);
    let mut b = a.clone();
    planted::shift(&mut b, |time| Vec3::X * 0.02 * f32::from((0.5..0.7).contains(&time)));
    let found = difference(&a, &b);
    assert!((found.metres - 0.02).abs() < 1e-5 && found.time == 0.6, "{found}");
    let mut options = Options::default();
    options.tolerance = 0.021;
    assert!(diff::compare(&a, &b, &options, &|_, _| {}).unwrap().is_same());
}

#[test]
fn the_order_of_vertices_does_not_matter_even_where_they_coincide() {
    let track = Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, 1.0)]);
    let diff = compare(&mouth(track.clone(), false), &mouth(track, true));
    assert!(diff.is_same(), "{diff}");
}

#[test]
fn a_morph_key_or_a_weight_differs_though_no_joint_does() {
    let still = pout(Interpolation::Linear, &[(0.0, 0.0)]);
    let found = difference(&still, &pout(Interpolation::Linear, &[(0.5, 0.0), (0.501, 1.0), (0.502, 0.0)]));
    assert!((found.metres - 0.1).abs() < 1e-6 && found.time == 0.501, "{found}");
    assert_eq!((found.joint.as_str(), found.origin, found.vertex.unwrap().index), ("head", None, 0));
    // Only just before a jump.
    difference(&still, &pout(Interpolation::Linear, &[(0.5, 0.0), (0.5001, 0.015), (0.5001, 0.0)]));

    let plain = planted::with_meshes(&still, |_| {});
    let found = difference(&plain, &planted::with_weight(&plain, (0, 2), NodeId(1), 0.5));
    assert_eq!((found.time, found.origin, found.vertex.unwrap().index), (1.0, None, 2));
}

#[test]
fn steps_whose_times_differ_by_rounding_are_the_same() {
    let step_at = |time: f32| pout(Interpolation::Step, &[(0.0, 0.0), (time, 1.0)]);
    assert!(compare(&step_at(0.7), &step_at(0.7f32.next_up())).is_same());
    assert!(!compare(&step_at(0.7), &step_at(0.701)).is_same());
}

#[test]
fn clips_that_one_lacks_and_other_lengths_are_differences() {
    let mut a = pout(Interpolation::Linear, &[(0.0, 0.0)]);
    let mut b = a.clone();
    b.clips_mut()[0].duration = 2.0;
    assert!(!compare(&a, &b).is_same());

    b.clips_mut()[0] = rigview::animation::Clip { name: "Armature|Talk".into(), ..a.clips()[0].clone() };
    a.clips_mut().push(rigview::animation::Clip { name: "extra".into(), ..Default::default() });
    let diff = compare(&a, &b);
    assert!(!diff.is_same() && diff.clips[0].is_same(0.0));
    assert_eq!(diff.unpaired_clips, [vec!["extra"], vec![]]);
    let only = |name: &str| {
        let mut options = Options::default();
        options.clip = Some(name.into());
        diff::compare(&a, &b, &options, &|_, _| {}).map(|diff| diff.is_same())
    };
    assert_eq!(["talk", "extra", "none"].map(only), [Ok(true), Ok(false), Err(DiffError::NoSuchClip("none".into()))]);
}

#[test]
fn bare_skeletons_that_differ_only_by_an_animated_joint_say_so() {
    let skeleton = |tip_name: &str| {
        let mut builder = ModelBuilder::new();
        let root = builder.joint("root", None, Transform::IDENTITY);
        let tip = builder.joint(tip_name, Some(root), Transform::from_translation(Vec3::Y));
        builder.clip("wag", [tip.rotation(crate::rigs::ramp(Quat::IDENTITY, Quat::from_rotation_x(0.5)))]);
        builder.build().unwrap()
    };
    let diff = compare(&skeleton("tail"), &skeleton("horn"));
    assert!(!diff.is_same() && diff.clips[0].is_same(diff.tolerance));
    assert!(diff.to_string().contains("motion: differs: a joint that only one has is animated"), "{diff}");
}

#[test]
fn progress_reaches_its_end() {
    let (model, reports) = (pout(Interpolation::Linear, &[(0.0, 0.0)]), Mutex::new(Vec::new()));
    let progress = |done, total| reports.lock().unwrap().push((done, total));
    diff::compare(&model, &model, &Options::default(), &progress).unwrap();
    assert_eq!(reports.into_inner().unwrap(), [(0, 1), (1, 1)]);
}
