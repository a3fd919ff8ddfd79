//! Edited clips, which can hold what no glTF file does.

use rigview::animation::Interpolation::{self, Cubic, Linear, Step};
use rigview::animation::{Clip, Key, MorphTrack, NodeId, NodeTracks, Track};
use rigview::export::{self, GlbOptions};
use rigview::glam::{Quat, Vec3};
use rigview::model::Model;

use crate::rigs::random_rig;
use crate::{assert_poses_alike, save};

/// A clip of two seconds with keys at these times, whose quaternions change sign from key to key.
fn edited(kind: Interpolation, times: &[f32]) -> Model {
    let keys = || times.iter().zip(0u8..).map(|(&time, index)| (time, (f32::from(index) * 2.0).sin(), index % 2 == 0));
    let rotation =
        |value: f32, flip| Quat::from_scaled_axis(Vec3::new(value, 1.0 - value, 0.3)) * if flip { -1.0 } else { 1.0 };
    let tracks = NodeTracks {
        translation: Track::from_keys(kind, keys().map(|(time, value, _)| (time, Vec3::Y * value))),
        rotation: Track::from_keys(kind, keys().map(|(time, value, flip)| (time, rotation(value, flip)))),
        ..NodeTracks::new(NodeId(1))
    };
    let morphs =
        vec![MorphTrack { morph: 0, weight: Track::from_keys(kind, keys().map(|(time, value, _)| (time, value))) }];
    let mut model = random_rig(1, 4, 30, 1);
    *model.clips_mut() = vec![Clip { name: "edited".into(), duration: 2.0, nodes: vec![tracks], morphs }];
    model
}

#[test]
fn late_duplicate_and_out_of_range_keys_pose_as_before() {
    let cases: [&[f32]; 7] = [
        &[],
        &[0.7],
        &[0.5, 0.9, 1.5],
        &[0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0],
        &[-1.0, 0.5, 1.2, 3.0],
        &[-2.0, -1.0],
        &[-1.0, 4.0],
    ];
    for (kind, times) in [Step, Linear, Cubic].into_iter().flat_map(|kind| cases.map(|times| (kind, times))) {
        println!("{kind:?} {times:?}");
        let model = edited(kind, times);
        let saved = save(&model, GlbOptions::default());
        assert_poses_alike(&model, &saved.model);
        let keys = saved.model.clips()[0].nodes[0].translation.times();
        assert!(keys[0] == 0.0 && keys.is_sorted_by(|a, b| a < b), "{keys:?}");
        assert_eq!(saved.report.warnings.len(), usize::from(times.first().is_some_and(|&first| first < 0.0)));
    }
}

#[test]
fn weights_of_one_mesh_may_differ_in_times_and_interpolation() {
    for kind in [Linear, Cubic] {
        let mut model = edited(kind, &[0.0, 0.8, 2.0]);
        let weight =
            |morph, kind| MorphTrack { morph, weight: Track::from_keys(kind, [(0.3, 5.0), (1.1, -5.0), (1.7, 2.0)]) };
        model.clips_mut()[0].morphs.extend([weight(1, Step), weight(2, Linear)]);
        assert_poses_alike(&model, &save(&model, GlbOptions::default()).model);
    }
}

#[test]
fn keys_with_and_without_tangents_may_mix() {
    let mut model = edited(Cubic, &[0.0, 0.8, 2.0]);
    let tangents = Some([Quat::from_xyzw(1.0, 0.0, 0.5, 0.0), Quat::from_xyzw(0.0, -1.0, 0.0, 0.2)]);
    model.clips_mut()[0].nodes[0].rotation.insert(Key { time: 1.3, value: Quat::from_rotation_x(1.0), tangents });
    assert_poses_alike(&model, &save(&model, GlbOptions::default()).model);
}

#[test]
fn a_clip_of_no_length_keeps_its_pose() {
    let mut model = edited(Cubic, &[-1.0, 1.0]);
    model.clips_mut()[0].duration = 0.0;
    assert_poses_alike(&model, &save(&model, GlbOptions::default()).model);
}

#[test]
fn a_key_that_is_no_number_is_refused() {
    let (folder, mut model) = (tempfile::tempdir().unwrap(), edited(Linear, &[0.0]));
    model.clips_mut()[0].nodes[0].translation.insert((1.0, Vec3::NAN));
    let error = export::glb(folder.path().join("a.glb"), &model, GlbOptions::default()).unwrap_err();
    assert!(error.to_string().ends_with("clip \"edited\" has a number that is not finite"), "{error}");
}
