//! Levels of detail: that a crowd looks the same with them, costs less, and does not wait for them unless asked to.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use rigview::animation::{Clip, Interpolation, MorphTrack, Node, Player, Track};
use rigview::glam::{Quat, UVec2, Vec2, Vec3, Vec4};
use rigview::lod::LodBuilder;
use rigview::model::raw::{Binding, RawMesh, RawModel, RawMorph};
use rigview::model::{AlphaMode, Image, Material, Model, MorphTarget, Texture, Vertices};
use rigview::render::Renderer;
use rigview::scene::{Actor, Scene};
use rigview::skinning::{Deformer, Method};

use crate::crowds::crowd;
use crate::pixels;
use crate::stage::{SMALL, arranged, draw_while_pending, options, squares, with_renderer};

const HD: UVec2 = UVec2::new(1280, 720);
/// The share of the covered pixels that may be off by a tenth of the range, once blurred.
const MAX_WRONG_SHARE: f64 = 0.08;
/// How far the covered area may be off, and the mean of each colour over it.
const MAX_COVER_ERROR: f64 = 0.04;
const MAX_COLOR_ERROR: f64 = 0.06;

/// What is compared of a scene.
struct Look {
    /// Blurred, with the ground and shadows.
    picture: Image,
    /// Of the instances alone: the pixels that they touch, the area that they hide, and their mean colour.
    touched: usize,
    cover: f64,
    color: [f64; 3],
    triangles: usize,
}

impl Look {
    fn new(renderer: &mut Renderer, scene: &Scene, simplify: bool) -> Self {
        let mut options = options(|options| (options.level_of_detail, options.culling) = (simplify, simplify));
        let picture = blurred(&renderer.picture(scene, &options, HD).unwrap());
        (options.background, options.shadows) = (false, false);
        let alone = renderer.picture(scene, &options, HD).unwrap();
        let (touched, cover) = (pixels::count(&alone, |pixel| pixel[3] > 0), pixels::cover(&alone));
        let color = [0, 1, 2].map(|channel| {
            let weighted = |pixel: &[u8; 4]| f64::from(pixel[channel]) * f64::from(pixel[3]) / 255.0;
            pixels::all(&alone).iter().map(weighted).sum::<f64>() / cover
        });
        Self { picture, touched, cover, color, triangles: renderer.stats().triangles }
    }

    /// The ways in which it differs visibly from `full`.
    fn faults(&self, full: &Self) -> Vec<String> {
        assert!(full.touched > 15_000, "only {} pixels are covered", full.touched);
        let wrong_share = pixels::differing(&self.picture, &full.picture, 25) as f64 / full.touched as f64;
        let color_errors = [0, 1, 2].map(|channel| (self.color[channel] - full.color[channel]).abs());
        let color_error = color_errors.into_iter().fold(0.0, f64::max) / full.color.into_iter().fold(0.0, f64::max);
        let measures = [
            ("wrong pixels", wrong_share, MAX_WRONG_SHARE),
            ("cover", (self.cover / full.cover - 1.0).abs(), MAX_COVER_ERROR),
            ("colour", color_error, MAX_COLOR_ERROR),
        ];
        let faults = measures.into_iter().filter(|(_, error, limit)| error > limit);
        faults.map(|(name, error, _)| format!("{name}: {:.1}%", error * 100.0)).collect()
    }
}

fn blurred(picture: &Image) -> Image {
    let pixels = image::RgbaImage::from_raw(picture.width, picture.height, picture.rgba.clone()).unwrap();
    // A Gaussian that reaches two pixels.
    Image { rgba: image::imageops::blur(&pixels, 1.0).into_raw(), ..*picture }
}

#[track_caller]
fn assert_looks_the_same_for_less(renderer: &mut Renderer, scene: &Scene, saving: usize) {
    let [simple, full] = [true, false].map(|simplify| Look::new(renderer, scene, simplify));
    assert_eq!(simple.faults(&full), Vec::<String>::new());
    assert!(simple.triangles * saving < full.triangles, "{} triangles for {}", simple.triangles, full.triangles);
}

/// The model's nodes, meshes, materials and clips, assembled again after a change.
fn changed(model: &Model, change: impl FnOnce(&mut RawModel)) -> Model {
    let skeleton = model.skeleton();
    let node = |id| Node {
        name: String::new(),
        parent: skeleton.parent(id).map(|parent| parent.index()),
        transform: skeleton.rest()[id.index()],
    };
    let bindings: Vec<_> = model
        .slots()
        .iter()
        .map(|slot| Binding { node: slot.node.index(), node_from_mesh: slot.node_from_mesh })
        .collect();
    let meshes = model.meshes().iter().map(|mesh| RawMesh {
        vertices: mesh.vertices.clone(),
        triangles: mesh.triangles.clone(),
        material: Some(mesh.material),
        bindings: bindings.clone(),
        ..RawMesh::default()
    });
    let mut raw = RawModel {
        nodes: skeleton.nodes().map(node).collect(),
        materials: model.materials().to_vec(),
        meshes: meshes.collect(),
        ..RawModel::default()
    };
    change(&mut raw);
    let mut changed = Model::assemble(raw).unwrap();
    *changed.clips_mut() = model.clips().to_vec();
    changed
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
fn the_comparison_catches_faults_that_a_level_could_have() {
    let insect = rigview::import::load("assets/insect.glb").unwrap();
    let darker = changed(&insect, |raw| {
        raw.materials.iter_mut().for_each(|material| material.base_color *= Vec4::new(0.7, 0.7, 0.7, 1.0))
    });
    // The silhouettes stay, and only the shading is wrong.
    let misshaded = changed(&insect, |raw| {
        let normals = raw.meshes.iter_mut().flat_map(|mesh| &mut mesh.vertices.normals);
        normals.for_each(|normal| *normal = Quat::from_rotation_y(PI / 2.0) * *normal);
    });
    let holed = changed(&insect, |raw| {
        raw.meshes.iter_mut().for_each(|mesh| mesh.triangles.truncate(mesh.triangles.len() * 3 / 4))
    });
    let mut scene = crowd(insect, Method::Auto, 60);
    scene.camera.zoom(1.5);
    with_renderer(|renderer| {
        let full = Look::new(renderer, &scene, false);
        for (model, fault) in [(darker, "colour"), (misshaded, "wrong pixels"), (holed, "cover")] {
            let instances = std::mem::take(&mut scene.actors[0].instances);
            scene.actors[0] = Actor::new(Deformer::new(model, Method::Auto));
            scene.actors[0].instances = instances;
            let faults = Look::new(renderer, &scene, true).faults(&full);
            assert!(faults.iter().any(|found| found.starts_with(fault)), "{fault} is not among {faults:?}");
        }
    });
}

#[test]
fn a_flat_shaded_model_in_many_pieces_simplifies_too() {
    let faceted = changed(&rigview::import::load("assets/insect.glb").unwrap(), |raw| {
        for mesh in &mut raw.meshes {
            mesh.vertices.normals.clear();
            mesh.flat_shaded = true;
        }
    });
    assert!(faceted.vertex_count() > 2 * faceted.triangle_count());
    let mut scene = crowd(faceted, Method::Auto, 300);
    scene.camera.zoom(1.5);
    with_renderer(|renderer| assert_looks_the_same_for_less(renderer, &scene, 10));
}

/// A ball of green patches. They alternate between two islands of a texture, and red lies between the islands.
fn patchwork_ball() -> RawModel {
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
    raw
}

#[test]
fn simplifying_never_stretches_a_triangle_between_two_islands_of_a_texture() {
    let ball = Model::assemble(patchwork_ball()).unwrap();
    let triangles = ball.triangle_count() * 36;
    let scene = arranged(Deformer::new(ball, Method::Linear), [Player::REST; 36], 16.0 / 9.0);
    with_renderer(|renderer| {
        let options = options(|options| (options.background, options.antialias) = (false, false));
        let picture = renderer.picture(&scene, &options, HD).unwrap();
        assert!(pixels::cover(&picture) > 50_000.0 && renderer.stats().triangles * 2 < triangles);
        assert_eq!(pixels::count(&picture, |[red, green, _, alpha]| alpha == 255 && red > green), 0);
    });
}

/// A two-sided ball whose alpha is this function of the position on it.
fn see_through_ball(alpha: AlphaMode, of_position: impl Fn(Vec3) -> f32) -> Model {
    let mut raw = patchwork_ball();
    (raw.materials[0].alpha, raw.materials[0].double_sided) = (alpha, true);
    let vertices = &mut raw.meshes[0].vertices;
    vertices.colors = vertices.positions.iter().map(|&position| Vec3::ONE.extend(of_position(position))).collect();
    Model::assemble(raw).unwrap()
}

#[test]
fn blended_and_cut_out_surfaces_get_as_few_triangles_as_opaque_ones() {
    let blended = see_through_ball(AlphaMode::Blend, |position| 0.3 + 0.15 * position.y);
    let cut_out = see_through_ball(AlphaMode::Mask(0.5), |position| 0.5 + 0.5 * (position.y * 9.0).sin());
    let opaque = LodBuilder::new(see_through_ball(AlphaMode::Opaque, |_| 1.0).into()).build(7).indices.len();
    for ball in [blended, cut_out].map(Arc::new) {
        assert!(LodBuilder::new(ball.clone()).build(7).indices.len() * 4 <= opaque * 5);
        let mut scene = arranged(Deformer::new(ball, Method::Linear), [Player::REST; 144], 16.0 / 9.0);
        scene.camera.zoom(2.0);
        with_renderer(|renderer| assert_looks_the_same_for_less(renderer, &scene, 15));
    }
}

#[test]
fn a_blended_surface_whose_alpha_is_one_everywhere_is_drawn_as_opaque() {
    with_renderer(|renderer| {
        let [opaque, blended] = [AlphaMode::Opaque, AlphaMode::Blend].map(|alpha| {
            let ball = Deformer::new(see_through_ball(alpha, |_| 1.0), Method::Linear);
            let picture = renderer.picture(&arranged(ball, [Player::REST; 9], 1.0), &options(|_| {}), SMALL).unwrap();
            assert!(renderer.stats().passes.iter().all(|(pass, _)| *pass != "transparent"));
            picture
        });
        assert!(opaque == blended);
    });
}

/// A flat square, which its one clip raises into a hill.
fn morphing_hill() -> Model {
    const SIDE: u32 = 33;
    let position =
        |index: u32| Vec3::new((index % SIDE) as f32, 0.0, (index / SIDE) as f32) / 16.0 - Vec3::new(1.0, 0.0, 1.0);
    let positions: Vec<Vec3> = (0..SIDE * SIDE).map(position).collect();
    let heights: Vec<Vec3> = positions.iter().map(|at| Vec3::Y * 1.2 * (-8.0 * at.length_squared()).exp()).collect();
    let cells = (0..SIDE * (SIDE - 1)).filter(|index| index % SIDE < SIDE - 1);
    let mesh = RawMesh {
        vertices: Vertices { normals: vec![Vec3::Y; positions.len()], positions, ..Vertices::default() },
        triangles: cells.flat_map(|at| [[at, at + SIDE, at + 1], [at + 1, at + SIDE, at + SIDE + 1]]).collect(),
        targets: vec![MorphTarget::from_dense(0, &heights, &[])],
        ..RawMesh::default()
    };
    let raw = RawModel {
        nodes: vec![Node::default()],
        meshes: vec![mesh],
        morphs: vec![RawMorph::default()],
        ..RawModel::default()
    };
    let mut model = Model::assemble(raw).unwrap();
    let weight = Track::from_keys(Interpolation::Linear, [(0.0, 0.0), (1.0, 1.0)]);
    *model.clips_mut() = vec![Clip { duration: 1.0, morphs: vec![MorphTrack { morph: 0, weight }], ..Clip::default() }];
    model
}

#[test]
fn a_shape_that_only_a_morph_makes_keeps_its_outline_to_a_pixel() {
    let scene = arranged(Deformer::new(morphing_hill(), Method::Linear), [Player::once_at(0, 1.0); 9], 16.0 / 9.0);
    let size = HD / 2;
    with_renderer(|renderer| {
        let [simple, full] = [true, false].map(|simplify| {
            let options = options(|options| (options.level_of_detail, options.background) = (simplify, false));
            (renderer.picture(&scene, &options, size).unwrap(), renderer.stats().triangles)
        });
        assert!(simple.1 * 2 < full.1 && pixels::cover(&full.0) > 10_000.0);
        let [simple, full] = [&simple.0, &full.0].map(pixels::all);
        let row = size.x as usize;
        let is_misplaced = |&pixel: &usize| {
            let near = [pixel - row, pixel, pixel + row].into_iter().flat_map(|middle| middle - 1..=middle + 1);
            near.map(|other| full[other][3] > 127).all(|covered| covered != (simple[pixel][3] > 127))
        };
        assert_eq!((row + 1..full.len() - row - 1).filter(is_misplaced).count(), 0);
    });
}

#[test]
fn different_models_with_one_instance_each_get_levels_and_three_do_not() {
    let hill = morphing_hill();
    let drawn = |count: usize| {
        let mut scene = Scene::default();
        for _ in 0..count {
            let mut actor = Actor::new(Deformer::new(morphing_hill(), Method::Linear));
            actor.set_players([Player::REST]);
            scene.actors.push(actor);
        }
        scene.arrange(None);
        scene.frame(1.0);
        with_renderer(|renderer| {
            renderer.draw(&scene, &options(|_| {}), SMALL * 8).unwrap();
            renderer.stats().triangles
        })
    };
    assert_eq!(drawn(3), 3 * hill.triangle_count());
    assert!(drawn(9) * 2 < 9 * hill.triangle_count());
}

#[test]
fn a_renderer_that_does_not_wait_draws_a_draft_until_the_right_level_is_built() {
    let ball = Model::assemble(patchwork_ball()).unwrap();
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
        let drafted = renderer.stats().triangles;
        assert!(renderer.is_pending() && drafted != simplified && (1..in_full / 2).contains(&drafted));
        draw_while_pending(renderer, &scene, &options);
        assert_eq!(renderer.stats().triangles, simplified);
    });
    with_renderer(|renderer| {
        renderer.set_waiting(false);
        renderer.draw(&scene, &options, SMALL).unwrap();
        assert!(renderer.picture(&scene, &options, SMALL).unwrap() == picture && !renderer.is_pending());
    });
}
