//! The views without perspective, wireframe and ghosts.

use std::f32::consts::PI;

use egui::{Event, Key, Modifiers, Pos2, vec2};
use glam::{Quat, Vec3};

use super::user::User;
use crate::animation::Node;
use crate::math::Transform;
use crate::model::Model;
use crate::model::raw::RawModel;
use crate::scene::{Projection, Scene};
use crate::skinning::{Deformer, Method};

fn direction(user: &User) -> Vec3 {
    user.viewer.stage.scene.camera.axes().z_axis
}

fn empty_corner(user: &User) -> Pos2 {
    user.rect_of("viewport").left_top() + vec2(20.0, 80.0)
}

#[test]
fn the_axis_views_have_no_perspective_and_an_orbit_brings_it_back() {
    let mut user = User::new("--rest --instances 1");
    let start = direction(&user);
    user.click("Perspective");
    user.click("Side");
    assert!(direction(&user) == Vec3::NEG_X && user.sees("Right side"));
    assert!(user.joint_position(0, "LeftHand").distance(user.joint_position(0, "RightHand")) < 0.1);
    let [top, toes] = ["HeadTop", "LeftToes"].map(|joint| user.joint_position(0, joint).y);
    assert!((0.75..0.87).contains(&((toes - top) / user.rect_of("viewport").height())), "{top} to {toes}");

    for (key, name, expected) in
        [(Key::Num1, "Front", Vec3::Z), (Key::Num1, "Back", Vec3::NEG_Z), (Key::Num7, "Top", Vec3::Y)]
    {
        user.press(key);
        assert!(direction(&user) == expected && user.sees(name), "{name}");
    }
    user.press(Key::Num5);
    assert!(direction(&user).abs_diff_eq(start, 1e-5) && user.viewer.stage.scene.projection == Projection::Perspective);

    user.press(Key::Num1);
    user.drag(&[0.0, 30.0, 60.0].map(|x| empty_corner(&user) + vec2(x, 0.0)));
    assert!(user.sees("Perspective") && user.viewer.stage.scene.projection == Projection::Perspective);
}

#[test]
fn the_front_view_is_of_a_humanoid_s_face_whichever_way_it_stands() {
    let mut user = User::new("--rest --instances 1");
    let skeleton = user.viewer.selected().model().skeleton().clone();
    for (turn, front) in [(PI, Vec3::NEG_Z), (PI / 2.0, Vec3::X)] {
        let node = |id| Node {
            name: skeleton.name(id).into(),
            parent: Some(skeleton.parent(id).map_or(skeleton.len(), |parent| parent.index())),
            transform: skeleton.rest()[id.index()],
        };
        let transform = Transform { rotation: Quat::from_rotation_y(turn), ..Transform::IDENTITY };
        let nodes = skeleton.nodes().map(node).chain([Node { transform, ..Node::default() }]).collect();
        let turned = Model::assemble(RawModel { nodes, ..RawModel::default() }).unwrap();
        user.viewer.stage.replace_model(0, Deformer::new(turned, Method::Auto));
        user.press(Key::Num3);
        assert!(user.joint_position(0, "LeftToes").x > user.joint_position(0, "LeftFoot").x);
        user.press(Key::Num1);
        assert_eq!(direction(&user), front);
    }
}

#[test]
fn panning_zooming_picking_and_the_gizmo_follow_the_pointer_without_perspective() {
    let mut user = User::new("--rest --instances 1");
    user.press(Key::Num7);
    // The head is far nearer to the camera than the toes are.
    let positions = |user: &User| ["Head", "LeftToeTip"].map(|joint| user.joint_position(0, joint));
    let before = positions(&user);
    user.pan(&[0.0, 20.0, 40.0].map(|step| empty_corner(&user) + vec2(step, step)));
    let panned = positions(&user);
    let shift = panned[0] - before[0];
    assert!((shift - vec2(40.0, 40.0)).length() < 0.1 && panned[1].distance(before[1] + shift) < 0.1, "{shift}");
    user.send([Event::PointerMoved(panned[1]), Event::Zoom(1.2)]);
    let zoomed = positions(&user);
    assert!(zoomed[1].distance(panned[1]) < 0.1 && zoomed[0].distance(panned[1].lerp(panned[0], 1.2)) < 0.1);
    assert!(user.sees("Top"));

    // So close that the eye is inside the body, a click still finds the outside.
    user.send([Event::PointerMoved(zoomed[0]), Event::Zoom(40.0)]);
    user.drag(&[zoomed[0]]);
    let (picked, model) = (user.viewer.overlays.vertex.clone().unwrap(), user.viewer.selected().model());
    assert!(model.meshes()[picked.mesh].vertices.positions[picked.vertex].y > 1.7);

    user.press(Key::Num1);
    user.press_with(Modifiers::SHIFT, Key::F);
    user.press(Key::J);
    user.drag(&[user.joint_position(0, "Chest")]);
    assert_eq!(user.viewer.selected().joint_name(), Some("Chest"));
    user.press(Key::T);
    let (start, arrow) = (user.joint_position(0, "Chest"), user.gizmo_handle(0));
    let along = (arrow[1] - arrow[0]).normalized();
    user.drag(&[0.0, 15.0, 30.0].map(|points| arrow[1] + along * points));
    assert!(user.joint_position(0, "Chest").distance(start + along * 30.0) < 0.5);

    user.press(Key::R);
    let (centre, ring) = (user.joint_position(0, "Chest"), user.gizmo_handle(2));
    let angle = |point: Pos2| (point - centre).angle();
    let neck = angle(user.joint_position(0, "Neck"));
    user.drag(&ring[3..8]);
    assert!((angle(user.joint_position(0, "Neck")) - neck - (angle(ring[7]) - angle(ring[3]))).abs() < 0.02);
}

/// The time and the tint of each ghost that would be drawn.
fn ghosts(user: &mut User) -> Vec<(f64, glam::Vec4)> {
    user.viewer.overlays.ghosts.draw_with(&mut user.viewer.stage.scene, |scene| {
        let ghosts =
            scene.actors.iter().filter_map(|actor| Some((actor.instances.first()?.player.time, actor.tint()?)));
        ghosts.collect()
    })
}

#[test]
fn ghosts_are_drawn_before_and_after_the_playhead_and_are_no_part_of_the_scene() {
    let mut user = User::new("--clip Run --instances 1");
    user.drag(&[user.on_ruler(0.2, false)]);
    let (camera, bounds) = (user.viewer.stage.scene.camera, user.viewer.stage.scene.bounds());
    user.click("Overlays");
    user.click("Ghosts");
    user.click("Wireframe");
    user.press(Key::Escape);
    let frames = |user: &mut User| ghosts(user).iter().map(|ghost| (ghost.0 * 30.0).round()).collect::<Vec<_>>();
    assert_eq!(frames(&mut user), [-2.0, 2.0, 10.0, 14.0]);
    assert!(ghosts(&mut user).iter().all(|(time, tint)| (tint.z > tint.x) == (*time < 0.2) && tint.w < 0.5));
    user.click("Once");
    assert_eq!(frames(&mut user), [2.0, 10.0, 14.0]);

    user.press(Key::F);
    let scene = &user.viewer.stage.scene;
    assert!(scene.actors.len() == 1 && scene.bounds() == bounds && scene.camera.eye.abs_diff_eq(camera.eye, 1e-4));
    assert!(user.viewer.stage.options.wireframe && !user.viewer.documents[0].can_undo());

    let with_joints = |scene: &Scene| scene.actors.iter().filter(|actor| actor.shows_joints(true)).count();
    assert_eq!(user.viewer.overlays.ghosts.draw_with(&mut user.viewer.stage.scene, with_joints), 1);

    // They show an edit, and go with the clip.
    user.click("Duplicate");
    let shows_edit = |scene: &Scene| scene.actors.iter().all(|actor| actor.deformer().model().clips().len() == 4);
    assert!(user.viewer.overlays.ghosts.draw_with(&mut user.viewer.stage.scene, shows_edit));
    user.click("Rest pose");
    assert!(ghosts(&mut user).is_empty());
}
