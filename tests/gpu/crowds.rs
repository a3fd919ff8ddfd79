//! Culling, levels of detail, posing on the device, and crowds that outgrow one binding.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rigview::animation::{Interpolation, MorphTrack, Player, Track};
use rigview::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use rigview::model::raw::{Binding, RawMesh, RawModel};
use rigview::model::{Image, Material, Model, Texture, Vertices};
use rigview::render::{Backend, Posing, RenderOptions, Renderer};
use rigview::scene::Scene;
use rigview::skinning::{Deformer, Method};

use crate::stage::{SMALL, arranged, options, squares, with_device, with_renderer};
use crate::{pixels, rigs};

const HD: UVec2 = UVec2::new(1280, 720);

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

fn blurred(picture: &Image) -> Image {
    let pixels = image::RgbaImage::from_raw(picture.width, picture.height, picture.rgba.clone()).unwrap();
    // A Gaussian that reaches two pixels.
    Image { rgba: image::imageops::blur(&pixels, 1.0).into_raw(), ..*picture }
}

fn assert_looks_the_same_for_less(renderer: &mut Renderer, scene: &Scene, saving: usize) {
    let [simple, full] = [true, false].map(|simplify| {
        let mut options = options(|options| (options.level_of_detail, options.culling) = (simplify, simplify));
        let picture = blurred(&renderer.picture(scene, &options, HD).unwrap());
        (options.background, options.shadows) = (false, false);
        (picture, pixels::cover(&renderer.picture(scene, &options, HD).unwrap()), renderer.stats().triangles)
    });
    assert!(full.1 > 20_000.0 && (simple.1 / full.1 - 1.0).abs() < 0.05, "covers {} for {}", simple.1, full.1);
    let differing = pixels::differing(&simple.0, &full.0, 25);
    assert!(differing < HD.element_product() as usize / 100, "{differing} pixels differ");
    assert!(simple.2 * saving < full.2, "{} triangles for {}", simple.2, full.2);
}

#[test]
fn a_crowd_with_levels_of_detail_and_culling_looks_like_one_without() {
    let mut scene = crowd(rigview::import::load("assets/humanoid.glb").unwrap(), Method::Auto, 300);
    with_renderer(|renderer| {
        scene.camera.zoom(2.0);
        assert_looks_the_same_for_less(renderer, &scene, 20);
        scene.camera.zoom(0.25);
        assert_looks_the_same_for_less(renderer, &scene, 5);
    });
}

#[test]
fn a_flat_shaded_model_in_many_pieces_simplifies_too() {
    let bee = rigview::import::load("assets/insect.glb").unwrap();
    let skeleton = bee.skeleton();
    let node = |id| rigview::animation::Node {
        name: String::new(),
        parent: skeleton.parent(id).map(|parent| parent.index()),
        transform: skeleton.rest()[id.index()],
    };
    let bindings: Vec<_> = bee
        .slots()
        .iter()
        .map(|slot| Binding { node: slot.node.index(), node_from_mesh: slot.node_from_mesh })
        .collect();
    let mut raw = RawModel {
        nodes: skeleton.nodes().map(node).collect(),
        materials: bee.materials().to_vec(),
        ..RawModel::default()
    };
    for mesh in bee.meshes() {
        let mut vertices = mesh.vertices.clone();
        vertices.normals.clear();
        let (triangles, material) = (mesh.triangles.clone(), Some(mesh.material));
        raw.meshes.push(RawMesh {
            vertices,
            triangles,
            material,
            bindings: bindings.clone(),
            flat_shaded: true,
            ..RawMesh::default()
        });
    }
    let mut faceted = Model::assemble(raw).unwrap();
    *faceted.clips_mut() = bee.clips().to_vec();
    assert!(faceted.vertex_count() > 2 * faceted.triangle_count());
    let mut scene = crowd(faceted, Method::Auto, 300);
    scene.camera.zoom(1.5);
    with_renderer(|renderer| assert_looks_the_same_for_less(renderer, &scene, 10));
}

/// A ball of green patches. They alternate between two islands of a texture, and red lies between the islands.
fn patchwork_ball() -> Model {
    const SIDE: u32 = 48;
    let [green, red] = [[0, 255, 0, 255], [255, 0, 0, 255]];
    let atlas: Vec<_> = (0..256).map(|x| if (126..130).contains(&x) { red } else { green }).collect();
    let mut raw = squares(&[Material { base_color_map: Some(Texture::default()), ..Material::default() }], 256, &atlas);
    let mut vertices = Vertices::default();
    for (column, row) in (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)) {
        for (x, y) in [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)] {
            let [around, down] = [(column + x) % SIDE, row + y].map(|step| step as f32 / SIDE as f32);
            vertices.positions.push(Quat::from_rotation_y(around * TAU) * Quat::from_rotation_x(down * PI) * Vec3::Y);
            vertices.uvs[0].push(Vec2::new(if (column / 8 + row / 8) % 2 == 0 { 0.47 } else { 0.53 }, 0.5));
        }
    }
    let triangles = (0..SIDE * SIDE * 2).map(|index| [0, 1, 2].map(|corner| index * 3 + corner)).collect();
    raw.meshes[0] = RawMesh { vertices, triangles, material: Some(0), flat_shaded: true, ..RawMesh::default() };
    Model::assemble(raw).unwrap()
}

#[test]
fn simplifying_never_stretches_a_triangle_between_two_islands_of_a_texture() {
    let ball = patchwork_ball();
    let triangles = ball.triangle_count() * 36;
    let scene = arranged(Deformer::new(ball, Method::Linear), [Player::REST; 36], 16.0 / 9.0);
    with_renderer(|renderer| {
        let options = options(|options| (options.background, options.antialias) = (false, false));
        let picture = renderer.picture(&scene, &options, HD).unwrap();
        assert!(pixels::cover(&picture) > 50_000.0 && renderer.stats().triangles * 2 < triangles);
        assert_eq!(pixels::count(&picture, |[red, green, _, alpha]| alpha == 255 && red > green), 0);
    });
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
fn a_renderer_that_does_not_wait_draws_the_level_it_has_until_the_right_one_is_built() {
    let ball = patchwork_ball();
    let in_full = ball.triangle_count() * 36;
    let scene = arranged(Deformer::new(ball, Method::Linear), [Player::REST; 36], 16.0 / 9.0);
    let options = options(|options| options.shadows = false);
    let (picture, simplified) =
        with_renderer(|renderer| (renderer.picture(&scene, &options, SMALL).unwrap(), renderer.stats().triangles));
    assert!(simplified * 2 < in_full);

    with_renderer(|renderer| {
        renderer.set_waiting(false);
        while renderer.stats().triangles == 0 {
            renderer.draw(&scene, &options, SMALL).unwrap();
        }
        assert!(renderer.is_pending() && renderer.stats().triangles > simplified);
        while renderer.is_pending() {
            while !renderer.needs_redraw() {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            renderer.draw(&scene, &options, SMALL).unwrap();
        }
        assert_eq!(renderer.stats().triangles, simplified);
    });
    with_renderer(|renderer| {
        renderer.set_waiting(false);
        renderer.draw(&scene, &options, SMALL).unwrap();
        assert!(renderer.picture(&scene, &options, SMALL).unwrap() == picture && !renderer.is_pending());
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
