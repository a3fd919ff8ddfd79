//! Offsets across a range, and keys moved and copied.

use std::f32::consts::TAU;

use rigview::animation::{Clip, Interpolation, NodeId, NodeTracks, Pose, Track};
use rigview::glam::{Quat, Vec3};
use rigview::model::Model;
use rigview::motion::ClipEdit;
use rigview::motion::edit::{
    EditError, EditRange, KeySelection, TrackId, copy_keys, delete_keys, move_keys, offset_pose, paste_keys,
};

use crate::rigs::{arm, random_rig};

/// Also checks that the inverses bring back the very same clips.
pub fn edited(model: &Model, edits: Vec<ClipEdit>) -> Model {
    let mut result = model.clone();
    let inverses: Vec<_> = edits.into_iter().map(|edit| edit.apply_to(&mut result)).collect();
    let mut undone = result.clone();
    inverses.into_iter().rev().for_each(|inverse| drop(inverse.apply_to(&mut undone)));
    assert!(undone.clips() == model.clips(), "undoing left other clips");
    result
}

pub fn pose_at(model: &Model, clip: usize, time: f32) -> Pose {
    let mut pose = Pose::default();
    model.clips()[clip].sample(time, model.rest_pose(), &mut pose);
    pose
}

/// Accurate for small angles too.
pub fn angle(a: Quat, b: Quat) -> f32 {
    let turn = a * b.inverse();
    2.0 * turn.xyz().length().atan2(turn.w.abs())
}

const ELBOW: NodeId = NodeId(1);

/// The arm, with one clip that has only this track.
fn arm_with(rotation: Track<Quat>) -> Model {
    let mut model = arm();
    let (duration, nodes) = (rotation.end(), vec![NodeTracks { rotation, ..NodeTracks::new(ELBOW) }]);
    *model.clips_mut() = vec![Clip { duration, nodes, ..Clip::default() }];
    model
}

fn sampled(rate: f32, seconds: f32, rotation: impl Fn(f32) -> Quat) -> Track<Quat> {
    let times = (0..=(rate * seconds) as u32).map(|frame| frame as f32 / rate);
    Track::from_keys(Interpolation::Linear, times.map(|time| (time, rotation(time))))
}

fn turn_elbow(model: &Model, range: EditRange) -> Result<Vec<ClipEdit>, EditError> {
    let mut turned = model.rest_pose().clone();
    turned.locals[ELBOW.index()].rotation = Quat::from_rotation_y(1.0);
    offset_pose(model, 0, range, model.rest_pose(), &turned)
}

#[test]
fn an_offset_follows_the_weight_of_its_range_on_every_kind_of_track() {
    let (turn, shift, range) = (Vec3::new(0.3, -0.5, 0.2), Vec3::new(0.1, 0.0, -0.2), EditRange::new(0.83..1.21, 0.5));
    for (keys, clip) in [(2, 0), (5, 1), (12, 1), (241, 0), (241, 1)] {
        let model = random_rig(keys as u64, 10, 30, keys);
        let mut to = model.rest_pose().clone();
        for local in &mut to.locals {
            local.rotation = Quat::from_scaled_axis(turn) * local.rotation;
            local.translation += shift;
            local.scale += shift;
        }
        to.morph_weights.iter_mut().for_each(|weight| *weight += 0.25);
        let result = edited(&model, offset_pose(&model, clip, range, model.rest_pose(), &to).unwrap());

        for time in (0..=400).map(|step| step as f32 / 200.0) {
            let (old, new, weight) =
                (pose_at(&model, clip, time), pose_at(&result, clip, time), range.weight(time, 2.0));
            let is_easing = (0.3..0.87).contains(&time) || (1.2..1.75).contains(&time);
            let tolerance = match (is_easing, clip) {
                (false, _) => 1e-4,
                (true, 0) => 3e-3,
                // A step track holds the weight of its last key, a thirtieth of a second before.
                (true, _) => 0.07,
            };
            // A key that splits a cubic curve of rotations has unit length, which the curve has not.
            let split_error = if clip == 1 && keys < 100 { 0.5f32.to_radians() } else { 0.0 };
            for (old, new) in old.locals.iter().zip(&new.locals) {
                let errors = [
                    angle(new.rotation, Quat::from_scaled_axis(turn * weight) * old.rotation) - split_error,
                    new.translation.distance(old.translation + shift * weight),
                    new.scale.distance(old.scale + shift * weight),
                ];
                assert!(
                    errors.iter().all(|&error| error < tolerance),
                    "{keys} keys, clip {clip}, {time} s: {errors:?}"
                );
            }
            for (old, new) in old.morph_weights.iter().zip(&new.morph_weights) {
                assert!((new - old - 0.25 * weight).abs() < tolerance);
            }
        }
    }
}

#[test]
fn an_edit_of_ten_minutes_of_capture_holds_only_its_own_keys_at_their_own_times() {
    let model = arm_with(sampled(120.0, 600.0, |time| Quat::from_rotation_z(time.sin())));
    let edits = turn_elbow(&model, EditRange::new(500.003..502.003, 0.5)).unwrap();
    assert!((360..=375).contains(&edits.iter().map(ClipEdit::key_count).sum::<usize>()));
    assert!(edited(&model, edits).clips()[0].key_times() == model.clips()[0].key_times());
}

#[test]
fn a_range_that_wraps_keeps_a_loop_closed() {
    let model = arm_with(sampled(4.0, 2.0, |time| Quat::from_rotation_z((time * TAU / 2.0).sin())));
    for times in [0.0..0.5, 0.1..0.1, 1.7..1.9, 0.1..1.8] {
        let mut range = EditRange::new(times, 0.4);
        range.wraps = true;
        let result = edited(&model, turn_elbow(&model, range).unwrap());
        let elbow = |model: &Model, time| pose_at(model, 0, time).locals[ELBOW.index()].rotation;
        assert!(angle(elbow(&result, 0.0), elbow(&result, 2.0)) < 1e-4, "{range:?}");
        assert!(angle(elbow(&result, 0.0), elbow(&model, 0.0)) > 0.5);
    }
}

#[test]
fn bad_arguments_are_named() {
    let model = arm();
    assert_eq!(turn_elbow(&model, EditRange::new(2.0..3.0, 0.1)), Err(EditError::BadRange));
    assert_eq!(turn_elbow(&model, EditRange::new(0.0..1.0, -0.1)), Err(EditError::BadRange));
    assert_eq!(turn_elbow(&model, EditRange::new(0.0..f32::NAN, 0.1)), Err(EditError::NotFinite("range")));
    let (range, rest) = (EditRange::new(0.0..1.0, 0.1), model.rest_pose());
    assert_eq!(offset_pose(&model, 7, range, rest, rest), Err(EditError::NoClip(7)));
    assert_eq!(offset_pose(&model, 0, range, rest, &Pose::default()), Err(EditError::OtherModel("pose")));
}

#[test]
fn keys_are_deleted_moved_and_pasted_in_place_of_those_in_their_way() {
    let model = arm_with(sampled(2.0, 3.0, |time| Quat::from_rotation_z(time / 2.0)));
    let keys = KeySelection::new(&model.clips()[0], TrackId::of_node(ELBOW), 0.3..=1.2).unwrap();
    assert_eq!((keys.times(), keys.tracks()), (0.5..=1.0, &[TrackId::Rotation(ELBOW)][..]));
    // Each key's time, and the time that its value had.
    let keys_after = |edits| {
        let result = edited(&model, edits);
        let first_time = |value: Quat| (angle(value, Quat::IDENTITY) * 4.0).round() / 2.0;
        result.clips()[0].nodes[0].rotation.keys().map(|key| (key.time, first_time(key.value))).collect::<Vec<_>>()
    };
    assert_eq!(keys_after(delete_keys(&model, 0, &keys).unwrap())[..2], [(0.0, 0.0), (1.5, 1.5)]);

    let moved = move_keys(&model, 0, &keys, 1.0).unwrap();
    assert_eq!((moved.replaced, moved.selection.times()), (1, 1.0..=1.5));
    assert_eq!(keys_after(moved.edits)[..4], [(0.0, 0.0), (1.0, 0.5), (1.5, 1.0), (2.0, 2.0)]);

    let copied = copy_keys(&model, 0, &keys).unwrap();
    let pasted = paste_keys(&model, 0, &copied, 2.75).unwrap();
    assert_eq!((pasted.replaced, pasted.edits.last()), (1, Some(&ClipEdit::SetDuration(0, 3.25))));
    assert_eq!(keys_after(pasted.edits)[5..], [(2.5, 2.5), (2.75, 0.5), (3.25, 1.0)]);
    assert_eq!(paste_keys(&model, 0, &copied, -1.0), Err(EditError::BeforeStart));
    assert_eq!(paste_keys(&random_rig(1, 5, 9, 2), 0, &copied, 0.0), Err(EditError::OtherModel("copy")));
}
