//! Trails, foot contacts and a vertex's weights.

use egui::{Color32, Key, Pos2, Shape};

use super::user::User;
use crate::animation::{Layer, LayerMode, Mix, Side};
use crate::app::viewer::action::Action;
use crate::app::viewer::editor::{Edit, MixEdit};
use crate::app::viewer::overlays::contacts;
use crate::app::viewer::theme::{AFTER_COLOR, BEFORE_COLOR};
use crate::motion::find_joint;
use crate::render::Weights;
use crate::scene::Scene;

fn dots(user: &User, color: Color32) -> Vec<Pos2> {
    let centre = |shape: &Shape| match shape {
        Shape::Circle(circle) if circle.fill == color => Some(circle.center),
        _ => None,
    };
    user.shapes.iter().filter_map(centre).collect()
}

fn seek(user: &mut User, time: f32) {
    user.drag(&[user.on_ruler(time, false)]);
}

#[test]
fn a_trail_has_a_dot_where_the_joint_is_on_each_frame() {
    let mut user = User::new("--clip Walk");
    user.click("Overlays");
    user.click("Trails");
    user.press(Key::Escape);
    // 34 frames of the hands, the feet and the head.
    assert_eq!(dots(&user, BEFORE_COLOR).len() + dots(&user, AFTER_COLOR).len(), 5 * 34);

    user.click("Search joints (28)");
    user.enter("LeftHand");
    seek(&mut user, 0.3);
    let (before, after) = (dots(&user, BEFORE_COLOR), dots(&user, AFTER_COLOR));
    assert_eq!((before.len(), after.len()), (10, 24));
    seek(&mut user, 0.8);
    let hand = user.joint_position(0, "LeftHand");
    assert_eq!(after.iter().filter(|dot| dot.distance(hand) < 0.01).count(), 1);

    user.viewer.apply(Action::SelectRange(Some(0.1..0.2)));
    user.send([]);
    assert_eq!(dots(&user, BEFORE_COLOR).len(), 4);
    user.press(Key::L);
    assert!(dots(&user, BEFORE_COLOR).is_empty() && !user.viewer.documents[0].can_undo());
}

#[test]
fn contacts_are_marked_under_the_foot_that_is_down() {
    let mut user = User::new("--clip Run --instances 1");
    user.press(Key::B);
    let contacts: Vec<_> = user.viewer.overlays.footfalls().iter().map(|footfall| footfall.contact.clone()).collect();
    for (side, joint) in Side::BOTH.into_iter().zip(["LeftFoot", "RightFoot"]) {
        let times = &contacts.iter().find(|contact| contact.side == side).unwrap().times;
        seek(&mut user, (times.start() + times.end()) / 2.0);
        let discs = |side: Side| {
            let fill = contacts::COLORS[side as usize].gamma_multiply(0.4);
            let discs = user.shapes.iter().filter(|shape| matches!(shape, Shape::Path(path) if path.fill == fill));
            discs.map(|disc| disc.visual_bounding_rect().center()).collect::<Vec<_>>()
        };
        assert_eq!(Side::BOTH.map(|side| discs(side).len()), Side::BOTH.map(|other| usize::from(other == side)));
        let playhead = user.on_ruler(user.viewer.selected().time(), true).x;
        let is_bar = |shape: &Shape| matches!(shape, Shape::Rect(bar) if bar.fill == contacts::COLORS[side as usize] && bar.rect.x_range().contains(playhead));
        assert!(user.shapes.iter().any(is_bar), "the timeline has no mark at the playhead");
        let from_ankle = discs(side)[0] - user.joint_position(0, joint);
        assert!(from_ankle.x.abs() < 5.0 && (0.0..60.0).contains(&from_ankle.y), "{from_ankle}");
    }

    user.click("Wave");
    assert!(user.viewer.overlays.footfalls().iter().all(|footfall| footfall.contact.times == (0.0..=2.4)));
    user.press(Key::B);
    user.drop_model("assets/insect.glb");
    user.press(Key::B);
    assert!(user.sees("only for a humanoid") && user.viewer.overlays.footfalls().is_empty());
}

#[test]
fn a_click_on_the_skin_lists_that_vertex_s_weights() {
    let mut user = User::new("--clip Walk --instances 1");
    let knee = user.joint_position(0, "LeftShin");
    user.drag(&[knee]);
    let picked = user.viewer.overlays.vertex.clone().unwrap();
    let model = user.viewer.selected().model().clone();
    let weights = model.vertex_weights(picked.mesh, picked.vertex);
    let mut names: Vec<_> = weights.iter().map(|&(joint, _)| model.skeleton().name(joint)).collect();
    names.sort_unstable();
    assert_eq!(names, ["LeftShin", "LeftThigh"]);
    assert!(weights.iter().all(|(_, weight)| user.sees(&format!("{weight:.3}"))));
    assert!(dots(&user, Color32::WHITE)[0].distance(knee) < 8.0);

    // The heat map of a joint from the list stays through the next click, and the mark moves with the skin.
    user.drag(&[user.find(&format!("{:.3}", weights[0].1)) + egui::vec2(60.0, 0.0)]);
    user.press(Key::W);
    user.drag(&[user.joint_position(0, "Head")]);
    assert!(
        user.viewer.selection.joint == Some(weights[0].0) && user.viewer.stage.options.weights == Weights::Selected
    );
    let mark = dots(&user, Color32::WHITE)[0];
    user.wait(0.3);
    assert!(dots(&user, Color32::WHITE)[0].distance(mark) > 1.0);

    user.drop_model("assets/insect.glb");
    assert!(!user.sees("Vertex"));
}

#[test]
fn trails_and_ghosts_show_the_layers_too() {
    let mut user = User::new("--clip Run --instances 1");
    let arm = find_joint(user.viewer.selected().model(), "RightShoulder").unwrap();
    seek(&mut user, 0.2);
    user.viewer.selection.joint = find_joint(user.viewer.selected().model(), "RightHand").ok();
    let plain = user.joint_position(0, "RightHand");
    let mix = Mix::of_layers([Layer::new(2, LayerMode::Override).masked(arm)]);
    user.viewer.apply(Action::Edit(Edit::Mix(MixEdit::Set(mix))));
    user.press(Key::L);
    user.press(Key::N);
    let hand = user.joint_position(0, "RightHand");
    assert!(hand.distance(plain) > 10.0 && dots(&user, BEFORE_COLOR).iter().any(|dot| dot.distance(hand) < 0.1));
    let count_mixed = |scene: &Scene| scene.actors.iter().filter(|actor| actor.mix(0).is_some()).count();
    assert_eq!(user.viewer.overlays.ghosts.draw_with(&mut user.viewer.stage.scene, count_mixed), 5);
}
