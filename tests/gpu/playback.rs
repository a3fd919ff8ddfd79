//! Cross-fades and odd clip durations, on the device.

use rigview::animation::{Player, Wrap};
use rigview::render::Posing;
use rigview::scene::Actor;
use rigview::skinning::{Deformer, Instance, Method};

use crate::stage::{SMALL, arranged, options, with_renderer};
use crate::{pixels, rigs};

#[test]
fn the_clip_that_fades_out_keeps_its_own_wrap() {
    let actor = Actor::new(Deformer::new(rigs::arm(), Method::Linear));
    let cases = [(Wrap::Loop, Wrap::Once, 0.25), (Wrap::Once, Wrap::Loop, 1.0), (Wrap::PingPong, Wrap::Loop, 0.75)];
    with_renderer(|renderer| {
        for posing in [Posing::Cpu, Posing::Gpu] {
            let options = options(|options| options.posing = posing);
            let mut deform = |player| renderer.deform(&actor, &Instance { player, ..Instance::default() }, &options);
            for (old, new, time) in cases {
                let mut player = Player { time: 3.25, wrap: old, ..Player::new(1) };
                player.play(Some(0), 1.0);
                player.wrap = new;
                // As the fade begins, only the old clip shows.
                let (shown, expected) = (deform(player).unwrap(), deform(Player::once_at(1, time)).unwrap());
                for (shown, expected) in shown.iter().zip(expected) {
                    assert!(shown.position.distance(expected.position) < 1e-3, "{posing:?}, {old:?}: {shown:?}");
                }
            }
        }
    });
}

#[test]
fn a_crowd_is_drawn_whatever_its_clips_duration() {
    with_renderer(|renderer| {
        for duration in [f32::NAN, -1.0, f32::INFINITY] {
            let mut model = rigs::arm();
            model.clips_mut()[1].duration = duration;
            let scene = arranged(Deformer::new(model, Method::Linear), [Player::once_at(1, 0.5); 12], 1.0);
            for posing in [Posing::Cpu, Posing::Gpu] {
                let options = options(|options| (options.posing, options.background) = (posing, false));
                let picture = renderer.picture(&scene, &options, SMALL).unwrap();
                assert_eq!(renderer.stats().instances, 12, "{duration}");
                assert!(pixels::cover(&picture) > 50.0, "{duration}");
            }
        }
    });
}
