//! Framing, zooming, searching and deselecting.

use egui::{Event, Key, Modifiers, vec2};
use glam::Vec3;

use super::user::User;
use crate::app::viewer::action::Action;
use crate::math::Transform;
use crate::model::{Material, ModelBuilder, Vertices};

/// Opens a model whose joints share a prefix, and whose two meshes each have the same nine morphs.
fn avatar(options: &str) -> User {
    let mut builder = ModelBuilder::new();
    let mut joint = None;
    for name in ["Hips", "Spine", "RightArm", "RightHand", "RightHandIndex1"] {
        joint = Some(builder.joint(&format!("mixamorig:{name}"), joint, Transform::from_translation(Vec3::Y * 0.2)));
    }
    for name in ["eyes", "face"] {
        let influences = [[joint.unwrap().influence(1.0)]; 3].into_iter().collect();
        let vertices = Vertices { positions: Vec3::AXES.to_vec(), influences, ..Vertices::default() };
        let mesh = builder.mesh(name, vertices, vec![[0, 1, 2]], Material::default());
        for morph in ["aa", "ee", "ih", "oh", "ou", "joy", "sorrow", "blinkLeft", "blinkRight"] {
            builder.morph(morph, 0.0, mesh, vec![Vec3::Z; 3], Vec::new());
        }
    }
    let user = User::new("");
    crate::export::glb(user.path("avatar.glb"), &builder.build().unwrap(), Default::default()).unwrap();
    user.start_with_options("avatar.glb", options)
}

#[test]
fn f_frames_the_selected_joint_and_shift_f_the_scene() {
    let mut user = User::new("");
    let (whole, viewport) = (user.viewer.stage.scene.camera, user.rect_of("viewport"));
    user.click("Search joints (28)");
    user.enter("left hand");
    user.press(Key::F);
    let [wrist, tip] = ["LeftHand", "LeftHandTip"].map(|joint| user.joint_position(0, joint));
    assert!(wrist.distance(viewport.center()) < 1.0 && viewport.contains(tip) && wrist.distance(tip) > 120.0);

    user.press_with(Modifiers::SHIFT, Key::F);
    assert!(user.viewer.stage.scene.camera.eye.abs_diff_eq(whole.eye, 1e-3));
}

#[test]
fn zooming_keeps_what_is_under_the_pointer_there() {
    let mut user = User::new("");
    let [foot, knee] = ["LeftFoot", "LeftShin"].map(|joint| user.joint_position(2, joint));
    user.send([Event::PointerMoved(foot), Event::Zoom(3.0)]);
    assert!(user.joint_position(2, "LeftFoot").distance(foot) < 0.5);
    assert!(user.joint_position(2, "LeftShin").distance(foot) > 2.0 * knee.distance(foot));
}

#[test]
fn the_tree_hides_a_shared_prefix_and_its_search_finds_joints_in_closed_branches() {
    let mut user = avatar("--weights RightHand");
    assert!(user.sees("RightArm") && !user.sees("mixamorig"));
    let arrow = user.texts.iter().find(|(text, _)| text == "Spine").unwrap().1.left_center() - vec2(11.0, 0.0);
    user.drag(&[arrow]);
    assert!(!user.sees("RightArm"));

    user.click("Search joints (5)");
    user.send([Event::Text("RIG".into())]);
    assert!(user.sees("RightArm") && !user.sees("Hips"));
    user.enter("tail");
    assert!(user.sees("No joint has that") && user.viewer.selection.joint.is_none());
    user.click("tail");
    user.enter("mixamorig:RightHand");
    assert_eq!(user.viewer.selected().joint_name(), Some("mixamorig:RightHand"));
}

#[test]
fn one_slider_moves_and_keys_every_morph_of_its_name() {
    let mut user = avatar("");
    user.click("Search morphs (9)");
    user.enter("left blink");
    assert_eq!(user.texts.iter().filter(|(text, _)| text.starts_with("blink")).count(), 1);
    assert!(!user.sees("joy"));
    let slider = egui::pos2(user.find("Morphs").x - 10.0, user.find("blinkLeft").y);
    user.drag(&[0.0, 15.0, 30.0].map(|x| slider + vec2(x, 0.0)));

    let (clips, names) = (user.clips(), user.viewer.selected().model().morph_names());
    let keyed: Vec<_> = clips[0].morphs.iter().map(|track| track.morph).collect();
    assert_eq!(keyed.iter().map(|&morph| &names[morph]).collect::<Vec<_>>(), ["blinkLeft"; 2]);
    let weights = user.viewer.selected().pose().morph_weights;
    assert!(weights[keyed[0]] > 0.3 && weights[keyed[0]] == weights[keyed[1]]);
    user.click("Undo");
    assert!(user.clips().is_empty());
}

#[test]
fn escape_deselects_the_range_then_the_joint_and_only_then_quits() {
    let mut user = User::new("");
    user.drag(&[user.joint_position(1, "Spine")]);
    user.click("Chest");
    user.viewer.apply(Action::SelectRange(Some(0.1..0.4)));
    user.press(Key::Escape);
    assert!(user.viewer.selection.range().is_none() && user.viewer.selection.joint.is_some());
    user.press(Key::Escape);
    assert!(user.viewer.selection.joint.is_none() && !user.viewer.selection.is_picked);
    assert!(!user.sees("Vertex") && !user.viewer.wants_quit);
    user.press(Key::Escape);
    assert!(user.viewer.wants_quit);
}
