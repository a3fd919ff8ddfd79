//! Frames that do not wait for models, baked clips and pipelines.

use rigview::animation::Player;
use rigview::glam::Vec4;
use rigview::render::{Posing, RenderOptions, Renderer};
use rigview::scene::Scene;
use rigview::skinning::{Deformer, Method};

use crate::stage::{SMALL, arranged, draw_while_pending, options, with_renderer};

fn crowd() -> Scene {
    let model = rigview::import::load("assets/insect.glb").unwrap();
    arranged(Deformer::new(model, Method::Auto), [Player::new(0); 12], 1.0)
}

fn draw_until_complete(renderer: &mut Renderer, scene: &Scene, options: &RenderOptions) {
    renderer.draw(scene, options, SMALL).unwrap();
    assert!(renderer.is_pending());
    draw_while_pending(renderer, scene, options);
}

#[test]
fn frames_go_without_new_work_until_it_is_done_and_leave_the_same_picture() {
    for posing in [Posing::Cpu, Posing::Gpu] {
        let options =
            options(|options| (options.posing, options.level_of_detail, options.shadows) = (posing, false, false));
        let tinted = |mut scene: Scene| {
            scene.actors[0].set_tint(Some(Vec4::splat(0.5)));
            scene
        };
        let (expected, draws) = with_renderer(|renderer| {
            (renderer.picture(&tinted(crowd()), &options, SMALL).unwrap(), renderer.stats().draws)
        });
        with_renderer(|renderer| {
            renderer.set_waiting(false);
            let scene = crowd();
            draw_until_complete(renderer, &scene, &options);
            // A tint needs only other pipelines.
            let scene = tinted(scene);
            draw_until_complete(renderer, &scene, &options);
            assert_eq!(renderer.stats().draws, draws);
            assert!(renderer.picture(&scene, &options, SMALL).unwrap() == expected);
        });
    }
}

#[test]
fn a_renderer_can_be_dropped_while_its_work_is_under_way() {
    let (scene, options) = (crowd(), options(|options| options.level_of_detail = false));
    for waits_for_a_plan in [false, true] {
        with_renderer(|renderer| {
            renderer.set_waiting(false);
            renderer.draw(&scene, &options, SMALL).unwrap();
            while waits_for_a_plan && renderer.stats().instances == 0 {
                renderer.draw(&scene, &options, SMALL).unwrap();
            }
            assert!(renderer.is_pending() && renderer.stats().draws == 0);
        });
    }
}
