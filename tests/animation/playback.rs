//! Players, cross-fades and masked blends.

use rigview::animation::{Fade, JointMask, Player, Pose, Wrap};
use rigview::glam::{Affine3A, Quat, Vec3};
use rigview::math::Transform;
use rigview::model::Model;
use rigview::skinning::Poser;

use crate::rigs::{arm, ramp};
use crate::{assert_near, triangle_on_a_joint};

/// Clip 0 holds the joint at x = 4, and clip 1 holds it at three times its size.
fn two_clips() -> Model {
    let (mut builder, joint) = triangle_on_a_joint();
    builder.clip("aside", [joint.translation(ramp(Vec3::X * 4.0, Vec3::X * 4.0))]);
    builder.clip("large", [joint.scale(ramp(Vec3::splat(3.0), Vec3::splat(3.0)))]);
    builder.build().unwrap()
}

fn shown(model: &Model, player: &Player) -> Transform {
    let mut poser = Poser::default();
    poser.play(model, player, Affine3A::IDENTITY);
    poser.pose().locals[0]
}

#[test]
fn time_wraps_both_ways() {
    let wrapped = |wrap: Wrap| [-0.5, 0.0, 2.0, 2.5, 4.5].map(|time| wrap.apply(time, 2.0));
    assert_eq!(wrapped(Wrap::Loop), [1.5, 0.0, 0.0, 0.5, 0.5]);
    assert_eq!(wrapped(Wrap::Once), [0.0, 0.0, 2.0, 2.0, 2.0]);
    assert_eq!(wrapped(Wrap::PingPong), [0.5, 0.0, 2.0, 1.5, 0.5]);
    assert_eq!(Wrap::Loop.apply(3.0, 0.0), 0.0);
}

#[test]
fn a_year_of_playing_keeps_its_precision() {
    assert_eq!(Wrap::Loop.apply(31_536_000.0 + 1.0 / 1024.0, 2.0), 1.0 / 1024.0);
}

#[test]
fn speed_scales_both_clips_but_not_the_fade() {
    let mut player = Player { time: 5.0, speed: -2.0, ..Player::new(0) };
    player.play(Some(1), 1.0);
    player.advance(0.25);
    assert_eq!(player.time, -0.5);
    assert_eq!(player.fade, Some(Fade { clip: Some(0), time: 4.5, elapsed: 0.25, duration: 1.0 }));
}

#[test]
fn a_fade_brings_what_the_new_clip_does_not_key_to_rest() {
    let (model, mut player) = (two_clips(), Player::new(0));
    player.play(Some(1), 1.0);
    for (x, size) in [(4.0, 1.0), (2.0, 2.0), (0.0, 3.0)] {
        let shown = shown(&model, &player);
        assert_eq!((shown.translation.x, shown.scale.y), (x, size));
        player.advance(0.5);
    }
    assert_eq!(player.fade, None);
}

#[test]
fn changing_clip_in_a_fade_leaves_the_one_that_shows_most() {
    for (elapsed, left) in [(0.2, 0), (0.8, 1)] {
        let mut player = Player::new(0);
        player.play(Some(1), 1.0);
        player.advance(elapsed);
        player.play(None, 1.0);
        assert_eq!(player.fade.unwrap().clip, Some(left));
    }
}

#[test]
fn a_fade_of_no_length_and_a_missing_clip_show_at_once() {
    let mut player = Player::new(0);
    player.play(Some(9), 0.0);
    assert_eq!(shown(&two_clips(), &player), Transform::IDENTITY);
    player.fade = Some(Fade { clip: Some(0), time: 0.0, elapsed: 0.0, duration: 0.0 });
    assert_eq!(shown(&two_clips(), &player), Transform::IDENTITY);
}

#[test]
fn a_mask_limits_a_blend_to_its_joints() {
    let model = arm();
    let [elbow, wrist] = ["elbow", "wrist"].map(|name| model.skeleton().find(name).unwrap());
    let mut mask = JointMask::subtree(model.skeleton(), elbow);
    assert_eq!(mask.weight(wrist), 1.0);
    mask.set(wrist, 0.5);

    let turned = Transform { rotation: Quat::from_rotation_z(2.0), ..Transform::IDENTITY };
    let other = Pose { locals: vec![turned; 3], morph_weights: vec![1.0] };
    let blended = |mask| {
        let mut pose = Pose { locals: vec![Transform::IDENTITY; 3], morph_weights: vec![0.0] };
        pose.blend(&other, 0.5, mask);
        (Vec3::from_array([0, 1, 2].map(|node| pose.locals[node].rotation.to_scaled_axis().z)), pose.morph_weights[0])
    };
    assert_near(blended(Some(&mask)).0, [0.0, 1.0, 0.5], 1e-5);
    assert_near(blended(None).0, [1.0; 3], 1e-5);
    assert_eq!([blended(Some(&mask)).1, blended(None).1], [0.0, 0.5]);
}
