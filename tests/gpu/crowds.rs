//! Culling, posing on the device, and crowds that outgrow one binding.

use std::sync::Arc;

use rigview::animation::{Interpolation, MorphTrack, Player, Track};
use rigview::glam::{Affine3A, Quat, UVec2, Vec3};
use rigview::model::Model;
use rigview::render::{Backend, Posing, RenderOptions};
use rigview::scene::Scene;
use rigview::skinning::{Deformer, Method};

use crate::stage::{SMALL, arranged, options, squares, with_device, with_renderer};
use crate::{pixels, rigs};

/// Each instance on its own clip, at its own time.
pub fn crowd(model: impl Into<Arc<Model>>, method: Method, count: usize) -> Scene {
    let deformer = Deformer::new(model, method);
    let clips = deformer.posed_model().clips().len();
    arranged(
        deformer,
        (0..count).map(|index| Player { time: index as f64 * 0.618, ..Player::new(index % clips) }),
        16.0 / 9.0,
    )
}

#[test]
fn culling_changes_no_pixel_even_when_roots_travel_far() {
    let mut model = rigs::random_rig(3, 12, 60, 5);
    let root = model.skeleton().find("joint 0").unwrap();
    for (clip, interpolation) in model.clips_mut().iter_mut().zip([Interpolation::Linear, Interpolation::Step]) {
        let path = [
            (0.0, Vec3::ZERO),
            (0.9, Vec3::X * 40.0),
            (0.93, Vec3::Z * -30.0),
            (0.96, Vec3::X * 40.0),
            (2.0, Vec3::ZERO),
        ];
        clip.nodes.retain(|tracks| tracks.node != root);
        clip.nodes.push(rigview::animation::NodeTracks {
            translation: Track::from_keys(interpolation, path),
            ..rigview::animation::NodeTracks::new(root)
        });
        clip.morphs = vec![MorphTrack { morph: 0, weight: rigs::ramp(0.0, 5.0) }];
    }
    let model = Arc::new(model);
    with_renderer(|renderer| {
        for method in [Method::Linear, Method::DualQuaternion] {
            let mut scene = crowd(model.clone(), method, 900);
            scene.arrange(Some(4.0));
            (scene.camera.eye, scene.camera.target) = (Vec3::new(0.0, 5.0, 5.0), Vec3::ZERO);
            let (mut culled, mut covered) = (0, 0.0);
            for _ in 0..6 {
                scene.advance(0.171);
                scene.camera.orbit([1.0, 0.05].into());
                let [without, with] = [false, true].map(|culling| {
                    let options = options(|options| {
                        (options.culling, options.level_of_detail, options.antialias) = (culling, false, false)
                    });
                    renderer.picture(&scene, &options, SMALL * 2).unwrap()
                });
                assert_eq!(pixels::differing(&with, &without, 0), 0);
                culled += 900 - renderer.stats().instances;
                covered += pixels::cover(
                    &renderer.picture(&scene, &options(|options| options.background = false), SMALL).unwrap(),
                );
            }
            assert!(culled > 900 && covered > 1000.0, "{culled} culled, {covered} covered");
        }
    });
}

#[test]
fn an_instance_out_of_view_still_casts_its_shadow() {
    let mut scene = crowd(rigs::arm(), Method::Auto, 9);
    scene.actors[0].instances.iter_mut().for_each(|instance| instance.world_from_model.translation.y += 30.0);
    scene.lighting.to_sun = Vec3::Y;
    with_renderer(|renderer| {
        let [without, with] = [false, true]
            .map(|shadows| renderer.picture(&scene, &options(|options| options.shadows = shadows), SMALL * 2).unwrap());
        assert_eq!(renderer.stats().triangles, 0);
        assert!(pixels::differing(&with, &without, 10) > 100);
    });
}

#[test]
fn a_crowd_is_the_same_in_many_small_pages_and_posed_or_deformed_anywhere() {
    let mut scene = crowd(rigs::random_rig(5, 16, 90, 5), Method::DualQuaternion, 150);
    for (index, instance) in scene.actors[0].instances.iter_mut().enumerate().step_by(3) {
        instance.player.play(Some(index % 2), 1.0);
        instance.world_from_model *= Affine3A::from_quat(Quat::from_rotation_y(index as f32));
    }
    scene.advance(0.3);
    let draw = |bone_page_bytes, backend, posing| {
        let options = options(|options| {
            (options.joints, options.level_of_detail, options.backend, options.posing) = (true, false, backend, posing)
        });
        with_device(
            |gpu| gpu.bone_page_bytes = bone_page_bytes,
            |renderer| {
                let picture = renderer.picture(&scene, &options, UVec2::new(320, 180)).unwrap();
                assert_eq!(renderer.stats().passes.iter().any(|(pass, _)| *pass == "posing"), posing == Posing::Gpu);
                picture
            },
        )
    };
    let whole = draw(None, Backend::Gpu, Posing::Cpu);
    assert_eq!(pixels::differing(&whole, &draw(Some(20_000), Backend::Gpu, Posing::Cpu), 0), 0);
    assert!(pixels::differing(&whole, &draw(Some(20_000), Backend::Gpu, Posing::Gpu), 20) < 30);
    assert!(pixels::differing(&whole, &draw(Some(20_000), Backend::Cpu, Posing::Cpu), 20) < 30);
}

#[test]
fn more_instances_than_one_dispatch_holds_are_posed_on_the_device() {
    let square = Model::assemble(squares(&[Default::default()], 1, &[[255; 4]])).unwrap();
    let mut scene = arranged(Deformer::new(square, Method::Linear), vec![Player::REST; 70_000], 1.0);
    // The instance that is posed last, being furthest, is made large enough to see.
    let far = scene.camera.target + (scene.camera.target - scene.camera.eye) * 5.0;
    let own = scene.actors[0].bounds_of(&scene.actors[0].instances[0]);
    let growth = Affine3A::from_scale(Vec3::splat(2.0 * scene.camera.distance() / own.diagonal()));
    let place = &mut scene.actors[0].instances[0].world_from_model;
    *place = Affine3A::from_translation(far) * growth * Affine3A::from_translation(-own.centre()) * *place;
    with_renderer(|renderer| {
        let [cpu, gpu] = [Posing::Cpu, Posing::Gpu].map(|posing| {
            let options = options(|options| {
                (options.posing, options.culling, options.level_of_detail) = (posing, false, false);
                (options.shadows, options.background) = (false, false);
            });
            renderer.picture(&scene, &options, SMALL * 2).unwrap()
        });
        let (covered, differing) = (pixels::cover(&cpu), pixels::differing(&cpu, &gpu, 40));
        assert_eq!(renderer.stats().instances, 70_000);
        assert!(pixels::at(&gpu, 0.5, 0.3)[3] == 255 && differing < 10, "{differing} of {covered} differ");
    });
}

#[test]
fn a_frame_does_not_depend_on_those_before_it() {
    let mut scene = crowd(rigview::import::load("assets/insect.glb").unwrap(), Method::Auto, 30);
    let first = with_renderer(|renderer| renderer.picture(&scene, &RenderOptions::default(), SMALL * 2).unwrap());
    with_renderer(|renderer| {
        let camera = scene.camera;
        renderer
            .picture(
                &crowd(rigs::arm(), Method::CentresOfRotation, 2),
                &options(|options| options.joints = true),
                SMALL,
            )
            .unwrap();
        scene.camera.zoom(0.2);
        renderer.picture(&scene, &options(|options| options.posing = Posing::Gpu), SMALL * 3).unwrap();
        scene.camera = camera;
        assert!(renderer.picture(&scene, &RenderOptions::default(), SMALL * 2).unwrap() == first);
    });
}
