//! Culling, levels of detail and draws from the compute pass, held against the host's.

use rigview::animation::Player;
use rigview::glam::{Affine3A, UVec2, Vec3};
use rigview::model::Image;
use rigview::render::{FrameStats, Posing, Renderer};
use rigview::scene::{Projection, Scene};
use rigview::skinning::Method;

use crate::crowds::crowd;
use crate::stage::{options, with_device, with_renderer};
use crate::{pixels, rigs};

const SIZE: UVec2 = UVec2::new(320, 180);

fn draw(renderer: &mut Renderer, scene: &Scene, posing: Posing) -> (Image, FrameStats) {
    let options = options(|options| (options.posing, options.antialias, options.occlusion) = (posing, false, false));
    (renderer.picture(scene, &options, SIZE).unwrap(), renderer.stats())
}

/// With shadows and without. Gives the number of instances that were posed without.
fn assert_same_on_both(renderer: &mut Renderer, scene: &mut Scene) -> usize {
    scene.lighting.sun_color = Vec3::ONE;
    assert_same_frame(renderer, scene);
    scene.lighting.sun_color = Vec3::ZERO;
    assert_same_frame(renderer, scene)
}

fn assert_same_frame(renderer: &mut Renderer, scene: &Scene) -> usize {
    let [(host, of_host), (device, of_device)] = [Posing::Cpu, Posing::Gpu].map(|posing| draw(renderer, scene, posing));
    assert_eq!((of_device.instances, of_device.triangles), (of_host.instances, of_host.triangles));
    let differing = pixels::differing(&host, &device, 20);
    assert!(differing < 30, "{differing} pixels differ");
    of_device.instances
}

/// Seen from inside, with instances of several sizes, some mirrored and some fading.
fn varied_crowd() -> Scene {
    let mut scene = crowd(rigview::import::load("assets/insect.glb").unwrap(), Method::Linear, 400);
    for (index, instance) in scene.actors[0].instances.iter_mut().enumerate() {
        let mirror = if index % 7 == 0 { -1.0 } else { 1.0 };
        instance.world_from_model *=
            Affine3A::from_scale(Vec3::new(mirror, 1.0, 1.0) * (0.5 + 0.2 * (index % 4) as f32));
        if index % 50 == 0 {
            instance.player.play(Some(0), 1.0);
        }
    }
    scene.advance(0.3);
    scene.camera.zoom(0.3);
    scene
}

#[test]
fn the_device_draws_the_same_instances_at_the_same_levels_as_the_host() {
    let mut scene = varied_crowd();
    with_renderer(|renderer| {
        for projection in [Projection::Perspective, Projection::Orthographic] {
            scene.projection = projection;
            let posed = assert_same_on_both(renderer, &mut scene);
            assert!((20..390).contains(&posed), "{posed} were posed");
            scene.camera.orbit([2.0, -0.1].into());
        }
    });
}

#[test]
fn the_device_culls_a_crowd_that_morphs_and_lies_in_many_pages() {
    let mut scene = crowd(rigs::random_rig(5, 16, 90, 5), Method::DualQuaternion, 300);
    scene.arrange(Some(12.0));
    (scene.camera.eye, scene.camera.target) = (Vec3::new(0.0, 15.0, 15.0), Vec3::ZERO);
    with_device(
        |gpu| gpu.bone_page_bytes = Some(100_000),
        |renderer| assert!((1..300).contains(&assert_same_on_both(renderer, &mut scene))),
    );
}

#[test]
fn the_draws_of_a_crowd_on_the_device_do_not_depend_on_what_is_seen() {
    let mut scene = crowd(rigs::arm(), Method::Linear, 100);
    scene.lighting.sun_color = Vec3::ZERO;
    with_renderer(|renderer| {
        let (first, seen) = draw(renderer, &scene, Posing::Gpu);
        assert!(first == draw(renderer, &scene, Posing::Gpu).0);
        scene.camera.target = 2.0 * scene.camera.eye - scene.camera.target;
        let [host, device] = [Posing::Cpu, Posing::Gpu].map(|posing| draw(renderer, &scene, posing).1);
        assert_eq!([seen.instances, host.instances, device.instances, device.triangles], [100, 0, 0, 0]);
        assert!(device.draws == seen.draws && host.draws < seen.draws);
    });
}

#[test]
fn single_instances_of_many_actors_are_culled_too() {
    let mut scene = Scene::default();
    for index in 0..5 {
        let mut actor = crowd(rigs::arm(), Method::Linear, 1).actors.remove(0);
        actor.set_players([Player::new(0)]);
        actor.instances[0].world_from_model = Affine3A::from_translation(Vec3::X * 100.0 * index as f32);
        scene.actors.push(actor);
    }
    (scene.camera.eye, scene.camera.target) = (Vec3::new(0.0, 1.0, 8.0), Vec3::Y);
    scene.lighting.sun_color = Vec3::ZERO;
    with_renderer(|renderer| {
        let [all, culled] = [false, true].map(|culling| {
            let picture = renderer.picture(&scene, &options(|options| options.culling = culling), SIZE).unwrap();
            (picture, renderer.stats().instances)
        });
        assert!(all.0 == culled.0);
        assert_eq!([all.1, culled.1], [5, 1]);
    });
}

#[test]
fn an_instance_whose_shadow_cannot_be_in_view_is_culled_and_no_shadow_is_lost() {
    let mut scene = crowd(rigs::arm(), Method::Linear, 400);
    (scene.camera.eye, scene.camera.target) = (Vec3::new(0.0, 2.0, 0.0), Vec3::new(0.0, 0.0, -6.0));
    with_renderer(|renderer| {
        for (to_sun, most_posed) in [(Vec3::new(0.3, 0.4, 1.0), 250), (Vec3::new(1.0, 0.02, 1.0), 400)] {
            scene.lighting.to_sun = to_sun;
            let [all, on_host, on_device] =
                [(false, Posing::Cpu), (true, Posing::Cpu), (true, Posing::Gpu)].map(|own| {
                    let options = options(|options| {
                        (options.culling, options.posing) = own;
                        (options.level_of_detail, options.antialias, options.occlusion) = (false, false, false);
                    });
                    (renderer.picture(&scene, &options, SIZE).unwrap(), renderer.stats().instances)
                });
            assert!(all.0 == on_host.0 && pixels::differing(&all.0, &on_device.0, 20) < 30);
            assert!(on_host.1 == on_device.1 && on_host.1 <= most_posed, "{} and {}", on_host.1, on_device.1);
        }
    });
}
