//! A small scene for the renderer's own tests.

use glam::Vec3;

use crate::animation::{Node, Player};
use crate::model::raw::{RawMesh, RawModel};
use crate::model::{AlphaMode, Material, Model, Vertices};
use crate::scene::{Actor, Scene};
use crate::skinning::{Deformer, Method};

/// Each instance is an opaque octahedron within a blended one.
pub fn crowd(count: usize) -> Scene {
    let octahedron = |radius: f32, material| {
        let corners = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z];
        RawMesh {
            vertices: Vertices { positions: corners.map(|corner| corner * radius).into(), ..Vertices::default() },
            triangles: vec![[0, 1, 2], [2, 1, 3], [3, 1, 5], [5, 1, 0], [2, 4, 0], [3, 4, 2], [5, 4, 3], [0, 4, 5]],
            material: Some(material),
            ..RawMesh::default()
        }
    };
    let blended = Material { base_color: Vec3::X.extend(0.4), alpha: AlphaMode::Blend, ..Material::default() };
    let raw = RawModel {
        nodes: vec![Node::default()],
        meshes: vec![octahedron(0.7, 0), octahedron(1.0, 1)],
        materials: vec![Material::default(), blended],
        ..RawModel::default()
    };
    let mut scene = Scene::default();
    scene.actors.push(Actor::new(Deformer::new(Model::assemble(raw).unwrap(), Method::Linear)));
    scene.actors[0].set_players(vec![Player::REST; count]);
    scene.arrange(None);
    scene.frame(1.25);
    scene
}
