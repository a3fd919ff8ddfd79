//! Lifting an arm across a range of captured motion, and pinning a sliding foot.

use egui::{Key, vec2};
use glam::{Affine3A, Quat, Vec3};

use super::user::User;
use crate::animation::{Clip, Interpolation, NodeTracks, Pose, Track};
use crate::model::Model;

const RATE: f32 = 120.0;
const FRAMES: usize = 720;

/// Opens six seconds of the humanoid's clip with a key on every frame, in which the hips drift at `velocity`.
pub fn open_capture(clip: &str, velocity: Vec3) -> User {
    let mut model = crate::import::load("assets/humanoid.glb").unwrap();
    let source = model.clips()[model.find_clip(clip).unwrap()].clone();
    let mut nodes: Vec<_> = model.joints().iter().map(|&joint| NodeTracks::new(joint)).collect();
    let times = || (0..=FRAMES).map(|frame| frame as f32 / RATE);
    let poses: Vec<_> = times().map(|time| sample(&model, &source, time % source.duration)).collect();
    for tracks in &mut nodes {
        let locals = times().zip(&poses).map(|(time, pose)| (time, pose.locals[tracks.node.index()]));
        let rotations = locals.clone().map(|(time, local)| (time, local.rotation));
        tracks.rotation = Track::from_keys(Interpolation::Linear, rotations);
        if model.skeleton().name(tracks.node) == "Hips" {
            let translations = locals.map(|(time, local)| (time, local.translation + velocity * time));
            tracks.translation = Track::from_keys(Interpolation::Linear, translations);
        }
    }
    *model.clips_mut() =
        vec![Clip { name: "Capture".into(), duration: FRAMES as f32 / RATE, nodes, ..Clip::default() }];
    let user = User::new("");
    crate::export::glb(user.path("capture.glb"), &model, Default::default()).unwrap();
    user.start_with_options("capture.glb", "--instances 1")
}

fn sample(model: &Model, clip: &Clip, time: f32) -> Pose {
    let mut pose = Pose::default();
    clip.sample(time, model.rest_pose(), &mut pose);
    pose
}

/// Every frame of the clip that plays.
struct Recording {
    model: Model,
    poses: Vec<Pose>,
}

impl Recording {
    fn of(user: &User) -> Self {
        let model = Model::clone(user.viewer.selected().model());
        let poses = (0..=FRAMES).map(|frame| sample(&model, &model.clips()[0], frame as f32 / RATE)).collect();
        Self { model, poses }
    }

    fn position(&self, joint: &str, frame: usize) -> Vec3 {
        let (skeleton, mut world) = (self.model.skeleton(), Vec::new());
        skeleton.to_world(&self.poses[frame].locals, Affine3A::IDENTITY, &mut world);
        world[skeleton.find(joint).unwrap().index()].translation.into()
    }

    /// Of each joint in each frame, in degrees a second.
    fn angular_speeds(&self) -> impl Iterator<Item = f32> {
        let speed = |turn: Quat| (2.0 * turn.xyz().length().atan2(turn.w.abs())).to_degrees() * RATE;
        let joints = self.poses.windows(2).flat_map(|pair| pair[0].locals.iter().zip(&pair[1].locals));
        joints.map(move |(now, next)| speed(now.rotation.inverse() * next.rotation))
    }

    /// No joint turns faster than in `old` by more than `max_added_speed`, no bone changes its length, and
    /// nothing changes outside `frames`.
    #[track_caller]
    fn assert_smooth_edit_of(&self, old: &Self, frames: std::ops::Range<usize>, max_added_speed: f32) {
        let added = self.angular_speeds().zip(old.angular_speeds()).map(|(new, old)| new - old).fold(0.0, f32::max);
        assert!(added > 1.0 && added < max_added_speed, "{added} degrees a second");
        // A pop is a sudden change of speed. An ease takes many frames to reach its own.
        let sharpest = |recording: &Self| {
            let speeds: Vec<f32> = recording.angular_speeds().collect();
            let next_frame = &speeds[recording.model.skeleton().len()..];
            speeds.iter().zip(next_frame).map(|(now, next)| (next - now).abs()).fold(0.0, f32::max)
        };
        assert!(sharpest(self) < sharpest(old) + max_added_speed / 8.0, "{} after {}", sharpest(self), sharpest(old));
        let hips = self.model.skeleton().find("Hips").unwrap().index();
        for (frame, (new, old)) in self.poses.iter().zip(&old.poses).enumerate() {
            for (node, (new, old)) in new.locals.iter().zip(&old.locals).enumerate() {
                assert!(node == hips || (new.translation, new.scale) == (old.translation, old.scale));
                assert!(frames.contains(&frame) || new.rotation.abs_diff_eq(old.rotation, 1e-6), "frame {frame}");
            }
        }
    }
}

pub fn select_range(user: &mut User, start: f32, end: f32) {
    let y = user.rect_of("range lane").center().y;
    user.drag(&[start, start.midpoint(end), end].map(|time| egui::pos2(user.on_ruler(time, false).x, y)));
}

fn pick(user: &mut User, joint: &str) {
    if !user.viewer.stage.options.joints {
        user.press(Key::J);
    }
    user.drag(&[user.joint_position(0, joint)]);
    assert_eq!(user.viewer.selected().joint_name(), Some(joint));
}

#[test]
fn an_arm_is_lifted_across_two_seconds_of_capture_with_no_pop() {
    let mut user = open_capture("Walk", Vec3::ZERO);
    let (before, original) = (Recording::of(&user), user.clips());
    select_range(&mut user, 2.0, 4.0);
    assert!(user.sees("60 to 120") && user.viewer.selected().time() == 3.0);
    pick(&mut user, "LeftHand");
    let hand = user.joint_position(0, "LeftHand");
    let target = hand + (user.joint_position(0, "Head") - hand) * vec2(0.0, 1.0) + vec2(30.0, 0.0);
    user.drag(&[0.0, 0.1, 0.4, 0.7, 1.0].map(|share| hand.lerp(target, share)));
    assert!(user.joint_position(0, "LeftHand").distance(target) < 2.0 && user.sees("changed frames 60 to 120"));

    let after = Recording::of(&user);
    // An ease of 0.4 s takes a half turn at 675 degrees a second.
    after.assert_smooth_edit_of(&before, 192..529, 675.0);
    for frame in 240..=480 {
        let lift = after.position("LeftHand", frame).y - before.position("LeftHand", frame).y;
        assert!(lift > 0.3, "{lift} m on frame {frame}");
    }

    let lifted = user.clips();
    let mut user = user.crash_and_open(&["capture.glb"]);
    user.click("Restore");
    user.until(|user| user.sees("edits restored"));
    assert!(user.clips() == lifted);
    user.click("Undo");
    assert!(user.clips() == original);
}

#[test]
fn a_sliding_foot_is_pinned() {
    let mut user = open_capture("Wave", Vec3::new(0.05, 0.0, 0.1));
    let (before, original) = (Recording::of(&user), user.clips());
    pick(&mut user, "LeftFoot");
    select_range(&mut user, 2.0, 4.0);
    user.click("Pin");
    assert!(user.sees("pinned as on frame 90, for frames 60 to 120") && !user.sees("falls short"));

    let after = Recording::of(&user);
    after.assert_smooth_edit_of(&before, 192..529, 150.0);
    let drift = |recording: &Recording, joint: &str| {
        let distance = |frame| recording.position(joint, frame).distance(before.position(joint, 360));
        (240..=480).map(distance).fold(0.0, f32::max)
    };
    for joint in ["LeftFoot", "LeftToes"] {
        assert!(drift(&before, joint) > 0.1 && drift(&after, joint) < 0.001, "{} m", drift(&after, joint));
    }
    user.click("Undo");
    assert!(user.clips() == original && !user.viewer.documents[0].can_undo());
}

#[test]
fn with_no_range_a_change_to_capture_eases_around_the_playhead_and_says_so() {
    let mut user = open_capture("Walk", Vec3::ZERO);
    let before = Recording::of(&user);
    user.click("Spine");
    user.drag(&[user.on_ruler(3.0, false)]);
    user.drag(&user.gizmo_handle(2)[3..=9]);
    assert!(user.sees("changed around frame 90, easing in and out over 0.40 s"));
    Recording::of(&user).assert_smooth_edit_of(&before, 312..409, 220.0);

    user.click("Undo");
    user.click("Ease ");
    user.enter("0");
    user.drag(&user.gizmo_handle(2)[3..=9]);
    Recording::of(&user).assert_smooth_edit_of(&before, 360..361, f32::INFINITY);
}

#[test]
fn an_arrow_on_a_foot_bends_the_leg_unless_ik_is_off() {
    let mut user = open_capture("Wave", Vec3::ZERO);
    let before = Recording::of(&user);
    user.drag(&[user.on_ruler(3.0, false)]);
    pick(&mut user, "RightFoot");
    user.press(Key::T);
    let shin_after_lift = |user: &mut User| {
        let arrow = user.gizmo_handle(1)[1];
        user.drag(&[0.0, -10.0, -20.0, -40.0].map(|y| arrow + vec2(0.0, y)));
        let after = Recording::of(user);
        assert!(after.position("RightFoot", 360).y > before.position("RightFoot", 360).y + 0.1);
        user.click("Undo");
        after.position("RightFoot", 360).distance(after.position("RightShin", 360))
    };
    let shin = before.position("RightFoot", 360).distance(before.position("RightShin", 360));
    assert!((shin_after_lift(&mut user) - shin).abs() < 1e-5);
    user.click("IK");
    assert!(shin_after_lift(&mut user) < shin - 0.1);
}
