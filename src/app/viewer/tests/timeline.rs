//! The timeline's range, zoom, selected keys and curves.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use glam::Vec3;

use super::range_edits::{open_capture, select_range};
use super::user::User;

fn in_lane(user: &User, lane: &str, time: f32) -> Pos2 {
    pos2(user.on_ruler(time, false).x, user.rect_of(lane).center().y)
}

fn drag_in(user: &mut User, lane: &str, from: f32, to: f32) {
    user.drag(&[from, from.midpoint(to), to].map(|time| in_lane(user, lane, time)));
}

fn key_frames(user: &User) -> Vec<f32> {
    user.viewer.selected().editable_key_times().unwrap().iter().map(|time| (time * 30.0).round()).collect()
}

#[test]
fn a_range_is_dragged_out_adjusted_typed_and_cleared() {
    let mut user = User::new("--clip Wave");
    select_range(&mut user, 1.5, 0.5);
    assert_eq!(user.viewer.selection.range(), Some(0.5..1.5));
    drag_in(&mut user, "range lane", 1.5, 2.0);
    assert_eq!(user.viewer.selection.range(), Some(0.5..2.0));
    user.click("Clear range");
    assert!(user.sees("Drag here to select a range"));

    user.send([Event::ModifiersChanged(Modifiers::SHIFT)]);
    let path = [0.2, 0.5, 1.0].map(|time| user.on_ruler(time, false));
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::SHIFT,
    };
    let moves = path.map(Event::PointerMoved);
    user.send([moves[0].clone(), button(path[0], true), moves[1].clone(), moves[2].clone(), button(path[2], false)]);
    user.send([Event::ModifiersChanged(Modifiers::NONE)]);
    assert_eq!(user.viewer.selection.range(), Some(0.2..1.0));

    user.drag(&[user.on_ruler(0.6, false)]);
    user.press(Key::I);
    user.press(Key::End);
    user.press(Key::O);
    assert_eq!((user.viewer.selection.range(), user.viewer.selected().time()), (Some(0.6..2.4), 2.4));
    user.press(Key::Home);
    assert_eq!(user.viewer.selected().time(), 0.0);
    user.click("Run");
    assert_eq!(user.viewer.selection.range(), None);
}

#[test]
fn the_wheel_zooms_about_the_pointer_and_the_other_button_pans() {
    let mut user = open_capture("Walk", Vec3::ZERO);
    let (held, beside) = (user.on_ruler(4.0, false), user.on_ruler(5.0, false));
    let time_at = |user: &mut User, point: Pos2| {
        user.drag(&[point]);
        user.viewer.selected().time()
    };
    user.scroll(held, 300.0);
    let step = time_at(&mut user, beside) - 4.0;
    assert!((0.1..0.25).contains(&step) && time_at(&mut user, held) == 4.0, "{step}");

    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Secondary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    user.send([Event::PointerMoved(beside), button(beside, true), Event::PointerMoved(held), button(held, false)]);
    assert_eq!(user.viewer.selected().time(), 4.0);
    assert_eq!(time_at(&mut user, held), 4.0 + step);

    // The view follows a playhead that leaves it.
    user.press(Key::Home);
    assert!(time_at(&mut user, held) < 1.0);
    user.click("Fit");
    assert!(time_at(&mut user, beside) == 5.0 && !user.sees("Fit"));
}

#[test]
fn keys_are_selected_by_box_moved_copied_pasted_and_deleted() {
    let mut user = User::new("");
    user.click("New");
    user.click("Spine");
    for time in [0.0, 0.4, 0.6, 1.0] {
        user.drag(&[user.on_ruler(time, false)]);
        user.press(Key::K);
    }
    drag_in(&mut user, "joint keys", 0.3, 0.7);
    drag_in(&mut user, "joint keys", 0.6, 0.8);
    assert_eq!(key_frames(&user), [0.0, 18.0, 24.0, 30.0]);

    user.send([Event::Copy]);
    user.drag(&[user.on_ruler(1.9, false)]);
    user.send([Event::Paste("keys".into())]);
    assert_eq!(key_frames(&user), [0.0, 18.0, 24.0, 30.0, 57.0, 63.0]);
    assert!(user.sees("the clip now ends on frame 63"));
    drag_in(&mut user, "joint keys", 1.5, 0.7);
    user.press(Key::Delete);
    assert_eq!(key_frames(&user), [0.0, 18.0, 57.0, 63.0]);
    (0..3).for_each(|_| user.click("Undo"));
    assert_eq!((key_frames(&user), user.viewer.selected().duration()), (vec![0.0, 12.0, 18.0, 30.0], 2.0));
}

#[test]
fn a_drag_among_dense_keys_draws_a_box_and_the_upper_lane_takes_every_joint() {
    let mut user = open_capture("Walk", Vec3::ZERO);
    drag_in(&mut user, "clip keys", 1.004, 1.996);
    assert!(!user.viewer.documents[0].can_undo());
    user.send([Event::Cut]);
    assert!(user.clips()[0].nodes.iter().all(|tracks| tracks.rotation.len() == 721 - 119));
    user.drag(&[user.on_ruler(3.0, false)]);
    user.send([Event::Paste("keys".into())]);
    assert!(user.sees("replaced those on frames 90 to") && user.sees("look for a pop"));

    // Also where each key can be told from the next.
    let (held, edited) = (in_lane(&user, "clip keys", 3.0), user.clips());
    user.press(Key::Escape);
    user.scroll(held, 700.0);
    user.drag(&[0.0, 100.0, 200.0].map(|x| held + vec2(x, 0.0)));
    assert!(user.clips() == edited && user.viewer.edit_tools.selected_keys.is_some());
}

#[test]
fn the_curves_follow_an_edit_and_a_box_in_them_selects_one_channel() {
    let mut user = open_capture("Walk", Vec3::ZERO);
    user.click("Hips");
    user.click("Curves");
    user.drag(&[user.on_ruler(3.0, false)]);
    let topmost = user.texts.iter().filter(|(text, _)| text == "Rotation").map(|(_, rect)| rect.center());
    let in_inspector = topmost.min_by(|a, b| a.y.total_cmp(&b.y)).unwrap();
    user.drag(&[in_inspector + vec2(55.0, 0.0)]);
    user.enter("30");
    assert!(user.sees("X 30.0°"));

    let (curves, [left, right]) =
        (user.rect_of("curves").shrink(2.0), [1.004, 1.996].map(|time| user.on_ruler(time, false).x));
    user.drag(&[pos2(left, curves.top()), pos2(right, curves.center().y), pos2(right, curves.bottom())]);
    user.press(Key::Delete);
    let (hips, clips) = (user.viewer.selection.joint.unwrap(), user.clips());
    let tracks = clips[0].nodes.iter().find(|tracks| tracks.node == hips).unwrap();
    assert_eq!((tracks.rotation.len(), tracks.translation.len()), (721 - 119, 721));
}
