//! A validated device, and small scenes to put on it.

use rigview::animation::{Node, Player};
use rigview::glam::{UVec2, Vec2, Vec3};
use rigview::gpu::{Gpu, GpuError, GpuOptions, TableAccess};
use rigview::model::raw::{ImageData, RawImage, RawMesh, RawModel};
use rigview::model::{Image, Material, Model, Texture, Vertices};
use rigview::render::{Backend, Posing, RenderOptions, Renderer};
use rigview::scene::{Actor, Camera, Scene};
use rigview::skinning::{Deformer, Method};

pub const SMALL: UVec2 = UVec2::splat(64);
/// Each way from a pose to deformed vertices.
pub const ROUTES: [(Backend, Posing); 3] =
    [(Backend::Gpu, Posing::Cpu), (Backend::Gpu, Posing::Gpu), (Backend::Cpu, Posing::Cpu)];

/// Fails on any message from validation, and on anything that is not freed.
pub fn with_device<T>(change: impl FnOnce(&mut GpuOptions), test: impl FnOnce(&mut Renderer) -> T) -> T {
    let mut options = GpuOptions::default();
    options.validate = true;
    change(&mut options);
    let gpu = Gpu::new(&options).unwrap();
    let result = test(&mut Renderer::new(&gpu).unwrap());
    gpu.close().unwrap_or_else(|error| panic!("{error}"));
    result
}

pub fn with_renderer<T>(test: impl FnOnce(&mut Renderer) -> T) -> T {
    with_device(|_| {}, test)
}

/// Once as on a real GPU, and once as on a software driver.
pub fn with_both_tables<T>(test: impl Fn(&mut Renderer) -> T) -> [T; 2] {
    [TableAccess::Storage, TableAccess::Texel].map(|tables| with_device(|options| options.tables = Some(tables), &test))
}

pub fn options(change: impl FnOnce(&mut RenderOptions)) -> RenderOptions {
    let mut options = RenderOptions::default();
    change(&mut options);
    options
}

/// These instances on a floor, in frame.
pub fn arranged(deformer: Deformer, players: impl IntoIterator<Item = Player>, aspect: f32) -> Scene {
    let mut scene = Scene::default();
    scene.actors.push(Actor::new(deformer));
    scene.actors[0].set_players(players);
    scene.arrange(None);
    scene.frame(aspect);
    scene
}

/// The first image, unfiltered.
pub fn nearest_map() -> Option<Texture> {
    Some(Texture { nearest: true, ..Texture::default() })
}

/// As a paused window does, it draws again only when the renderer asks for that.
pub fn draw_while_pending(renderer: &mut Renderer, scene: &Scene, options: &RenderOptions) {
    while renderer.is_pending() {
        while !renderer.needs_redraw() {
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        renderer.draw(scene, options, SMALL).unwrap();
    }
}

/// A square from -1 to 1 that faces +Z, with the whole of a texture upright on it.
pub fn square(z: f32, material: usize) -> RawMesh {
    let corners = [Vec2::new(-1.0, -1.0), Vec2::new(1.0, -1.0), Vec2::ONE, Vec2::new(-1.0, 1.0)];
    let vertices = Vertices {
        positions: corners.map(|corner| corner.extend(z)).into(),
        uvs: [corners.map(|corner| corner * Vec2::new(0.5, -0.5) + 0.5).into(), Vec::new()],
        ..Vertices::default()
    };
    RawMesh { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]], material: Some(material), ..RawMesh::default() }
}

/// A square for each material, each in front of the one before, and one image of `width` pixels to a row.
pub fn squares(materials: &[Material], width: u32, pixels: &[[u8; 4]]) -> RawModel {
    let image = Image { width, height: pixels.len() as u32 / width, rgba: pixels.concat() };
    RawModel {
        nodes: vec![Node::default()],
        meshes: (0..materials.len()).map(|index| square(index as f32 * 0.01, index)).collect(),
        materials: materials.to_vec(),
        images: vec![RawImage { name: "image".into(), data: ImageData::Decoded(image) }],
        ..RawModel::default()
    }
}

/// Seen from the front, so that a square just fills the picture, with the sun behind the camera.
pub fn head_on(raw: RawModel) -> Scene {
    let mut actor = Actor::new(Deformer::new(Model::assemble(raw).unwrap(), Method::Auto));
    actor.set_players([Player::REST]);
    facing(actor)
}

/// As [`head_on`].
pub fn facing(actor: Actor) -> Scene {
    let mut scene = Scene::default();
    scene.actors.push(actor);
    scene.camera = Camera { eye: Vec3::Z * 10.0, target: Vec3::ZERO, fov_y: 2.0 * 0.1f32.atan() };
    scene.lighting.to_sun = Vec3::Z;
    scene
}

#[test]
fn closing_a_device_reports_what_is_still_alive() {
    let gpu = Gpu::new(&GpuOptions::default()).unwrap();
    let _renderer = Renderer::new(&gpu).unwrap();
    assert!(matches!(gpu.close(), Err(GpuError::Validation(messages)) if messages[0].contains("outlive")));
}

#[test]
fn a_picture_past_the_devices_limits_is_refused_and_the_next_is_drawn() {
    with_renderer(|renderer| {
        let (scene, options) = (Scene::default(), RenderOptions::default());
        assert!(matches!(renderer.picture(&scene, &options, UVec2::new(1 << 20, 1)), Err(GpuError::TooLarge(_))));
        assert!(matches!(renderer.picture(&scene, &options, UVec2::ZERO), Err(GpuError::TooLarge(_))));
        assert_eq!(renderer.picture(&scene, &options, UVec2::ONE).unwrap().rgba[3], 255);
    });
}
