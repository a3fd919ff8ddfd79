//! The clip that fades out keeps its own wrap, from the keys and in every kernel.

use std::sync::Arc;

use rigview::animation::Wrap::{self, Loop, Once, PingPong};
use rigview::animation::{Fade, Player};
use rigview::glam::{Affine3A, Vec3};
use rigview::skinning::{BakedRig, Instance, Poser};

use crate::rigs::ramp;
use crate::simd::testable_simd;
use crate::triangle_on_a_joint;

const WRAPS: [Wrap; 3] = [Loop, Once, PingPong];
/// Over one second it takes the joint from x = 0 to x = 1, so x is its wrapped time.
const SLIDE: usize = 0;
/// It leaves the joint at x = 0.
const STILL: usize = 1;

/// Checks where in `SLIDE`, which is fading out for `STILL`, the player is.
#[track_caller]
fn assert_old_clip_at(player: Player, time: f32) {
    let (mut builder, joint) = triangle_on_a_joint();
    builder.clip("slide", [joint.translation(ramp(Vec3::ZERO, Vec3::X))]);
    builder.clip("still", [joint.translation(ramp(Vec3::ZERO, Vec3::ZERO))]);
    let model = Arc::new(builder.build().unwrap());

    let mut palettes = vec![Poser::default().play(&model, &player, Affine3A::IDENTITY).clone()];
    for simd in testable_simd() {
        let rig = BakedRig::new(model.clone()).with_simd(simd);
        palettes.push(rig.palette(&Instance { player, ..Instance::default() }));
    }
    for palette in palettes {
        let shown = palette.bones[0].translation.x / player.fade.unwrap().weight();
        assert!((shown - time).abs() < 1e-5, "the old clip is at {shown} and not {time}: {player:?}");
    }
}

fn fade_from_slide(time: f64, old: Wrap, new: Wrap) -> Player {
    let mut player = Player { time, wrap: old, ..Player::new(SLIDE) };
    player.play(Some(STILL), 1.0);
    player.wrap = new;
    player
}

#[test]
fn the_old_clip_does_not_jump_when_the_new_one_wraps_otherwise() {
    for (old, time) in [(Loop, 0.3), (Once, 1.0), (PingPong, 0.7)] {
        for new in WRAPS {
            assert_old_clip_at(fade_from_slide(3.3, old, new), time);
        }
    }
}

#[test]
fn the_old_clip_wraps_its_own_way_at_an_end_reached_during_the_fade() {
    for (old, forwards, backwards) in [(Loop, 0.2, 0.8), (Once, 1.0, 0.0), (PingPong, 0.8, 0.2)] {
        for new in WRAPS {
            for (start, speed, expected) in [(0.9, 1.0, forwards), (0.1, -1.0, backwards)] {
                let mut player = Player { speed, ..fade_from_slide(start, old, new) };
                (0..30).for_each(|_| player.advance(0.01));
                assert_old_clip_at(player, expected);
            }
        }
    }
}

#[test]
fn an_interrupted_fade_keeps_the_wrap_of_the_clip_that_shows_most() {
    let mut player = fade_from_slide(3.2, Loop, Once);
    player.advance(0.1);
    player.play(Some(STILL), 1.0);
    assert_old_clip_at(player, 0.3);
}

#[test]
fn a_fade_built_from_its_fields_loops() {
    let fade = Fade { clip: Some(SLIDE), time: 3.2, elapsed: 0.0, duration: 1.0 };
    for wrap in WRAPS {
        let mut player = Player { wrap, fade: Some(fade), ..Player::new(STILL) };
        player.advance(0.1);
        assert_old_clip_at(player, 0.3);
    }
}

#[test]
fn leaving_a_looping_clip_keeps_its_time_exactly() {
    assert_eq!(fade_from_slide(3.2, Loop, Once).fade.unwrap().time, 3.2);
}

#[test]
fn giving_a_fade_a_wrap_keeps_its_time() {
    for time in [0.0, 0.1, -7.7, 31_536_000.1, f64::from(f32::MAX)] {
        let fade = Fade { clip: Some(SLIDE), time, elapsed: 0.0, duration: 1.0 };
        assert_eq!(fade.wrap(), Loop);
        for wrap in WRAPS {
            let wrapped = fade.with_wrap(PingPong).with_wrap(wrap);
            assert_eq!((wrapped.wrap(), wrapped), (wrap, fade));
            assert!((wrapped.time - time).abs() <= (time.abs() / 2f64.powi(32)).max(f64::MIN_POSITIVE));
        }
    }
    assert_old_clip_at(fade_from_slide(f64::INFINITY, Once, Once), 1.0);
}
