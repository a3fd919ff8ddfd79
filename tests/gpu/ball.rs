//! A skinned ball, turned by its clip, on which materials and light are looked at.

use std::f32::consts::{FRAC_PI_2, PI};

use rigview::animation::{Interpolation, Node, Player};
use rigview::glam::{Affine3A, Quat, UVec2, Vec2, Vec3};
use rigview::model::raw::{Binding, Channel, RawAsset, RawClip, RawMesh, RawTrack};
use rigview::model::{Image, Influence, Material, MaterialExtensions, Model, Vertices};
use rigview::render::{RenderOptions, Renderer};
use rigview::scene::{Actor, Environment, Scene};
use rigview::skinning::{Deformer, Method};

use crate::stage::{facing, options, squares};

pub const RADIUS: f32 = 0.9;
const RINGS: u32 = 48;

/// Its image has these pixels in one row, and runs across the side that faces +Z at rest. Its clip turns it a
/// quarter about +Z, so that the image's left half is at the bottom.
pub fn asset(material: Material, extensions: MaterialExtensions, pixels: &[[u8; 4]]) -> RawAsset {
    let mut vertices = Vertices::default();
    let mut triangles = Vec::new();
    for (ring, column) in (0..=RINGS).flat_map(|ring| (0..=2 * RINGS).map(move |column| (ring, column))) {
        let (polar, azimuth) = (ring as f32 / RINGS as f32 * PI, (column as f32 / RINGS as f32 - 1.0) * PI);
        let normal = Vec3::new(polar.sin() * azimuth.sin(), polar.cos(), polar.sin() * azimuth.cos());
        vertices.positions.push(normal * RADIUS);
        vertices.normals.push(normal);
        vertices.uvs[0].push(Vec2::new(0.5 + azimuth / PI, polar / PI));
        vertices.influences.push([Influence { joint: 0, weight: 1.0 }]);
        let (corner, below) = (ring * (2 * RINGS + 1) + column, 2 * RINGS + 1);
        if ring < RINGS && column < 2 * RINGS {
            triangles.extend([[corner, corner + below, corner + 1], [corner + 1, corner + below, corner + below + 1]]);
        }
    }
    let mut model = squares(&[material], pixels.len() as u32, pixels);
    model.nodes.push(Node { parent: Some(0), ..Node::default() });
    let bindings = vec![Binding { node: 1, node_from_mesh: Affine3A::IDENTITY }];
    model.meshes = vec![RawMesh { vertices, triangles, material: Some(0), bindings, ..RawMesh::default() }];
    let turn = RawTrack::new(Interpolation::Linear, [(0.0, Quat::IDENTITY), (1.0, Quat::from_rotation_z(FRAC_PI_2))]);
    model.clips.push(RawClip { channels: vec![Channel::Rotation(1, turn)], ..RawClip::default() });
    let mut asset = RawAsset::from(model);
    asset.material_extensions.push(extensions);
    asset
}

/// At its clip's end.
pub fn actor(asset: RawAsset) -> Actor {
    let mut actor = Actor::new(Deformer::new(Model::assemble_asset(asset).unwrap(), Method::Auto));
    actor.set_players([Player::once_at(0, 1.0)]);
    actor
}

/// Seen from +Z in a picture that runs from -1 to 1, with no sun, in an even light of this strength.
pub fn scene(asset: RawAsset, light: f32) -> Scene {
    let mut scene = facing(actor(asset));
    scene.lighting.environment = Some(even_light());
    (scene.lighting.sun_color, scene.lighting.ambient, scene.lighting.environment_rotation) = (Vec3::ZERO, light, 0.0);
    scene
}

fn even_light() -> Environment {
    static EVEN: std::sync::LazyLock<Environment> = std::sync::LazyLock::new(|| Environment::from_fn(|_| Vec3::ONE));
    EVEN.clone()
}

pub fn draw(renderer: &mut Renderer, scene: &Scene, change: impl FnOnce(&mut RenderOptions)) -> Image {
    renderer.picture(scene, &options(change), UVec2::splat(96)).unwrap()
}
