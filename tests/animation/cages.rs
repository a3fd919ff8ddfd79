//! Deformation by a cage.

use rigview::animation::Player;
use rigview::glam::{Affine3A, Vec3};
use rigview::math::{Bounds, Transform};
use rigview::model::{Material, Model, ModelBuilder, Vertices};
use rigview::skinning::{CageError, Deformer, Method, Poser};

use crate::rigs::{arm, box_cage};
use crate::{assert_near, deformed};

const CAGE_BOUNDS: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::new(3.5, 0.5, 0.5) };

fn caged(model: Model, cage: Model) -> Result<Deformer, CageError> {
    Deformer::caged(model, Deformer::new(cage, Method::Linear), &|_, _| {})
}

fn rigid(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Model {
    let mut builder = ModelBuilder::new();
    let joint = builder.joint("joint", None, Transform::IDENTITY);
    let (normals, influences) = positions.iter().map(|_| (Vec3::Y, [joint.influence(1.0)])).unzip::<_, _, _, Vec<_>>();
    let vertices = Vertices { positions, normals, influences: influences.into_iter().collect(), ..Vertices::default() };
    builder.mesh("mesh", vertices, triangles, Material::default());
    builder.build().unwrap()
}

fn box_with(change: impl FnOnce(&mut Vec<[u32; 3]>)) -> Model {
    let mut mesh = box_cage(CAGE_BOUNDS).meshes()[0].clone();
    change(&mut mesh.triangles);
    rigid(mesh.vertices.positions, mesh.triangles)
}

fn assert_follows_an_affine_map(model: &Model) {
    let deformer = caged(model.clone(), box_cage(CAGE_BOUNDS)).unwrap();
    for player in [Player::REST, Player::once_at(0, 1.0)] {
        let map = Poser::default().play(deformer.posed_model(), &player, Affine3A::IDENTITY).bones[0];
        let rest = &model.meshes()[0].vertices;
        for (index, vertex) in deformed(&deformer, player).iter().enumerate() {
            assert_near(vertex.position, map.transform_point3(rest.positions[index]), 1e-4);
            assert_near(vertex.normal, (map.matrix3.inverse().transpose() * rest.normals[index]).normalize(), 1e-3);
        }
    }
}

#[test]
fn an_affine_map_of_the_cage_moves_its_contents_by_that_map() {
    assert_follows_an_affine_map(&arm());
}

#[test]
fn points_on_and_near_corners_edges_and_faces_follow_too() {
    let on = [
        CAGE_BOUNDS.min,
        CAGE_BOUNDS.max,
        Vec3::new(1.0, 0.5, 0.5),
        Vec3::new(1.0, 0.1, 0.5),
        Vec3::new(1.5, 0.0, -0.5),
    ];
    let points = [0.0, 1e-7, -1e-7, 1e-4, -1e-4].iter().flat_map(|&gap| on.map(|point| point + gap)).collect();
    assert_follows_an_affine_map(&rigid(points, vec![[0, 1, 2]]));
}

#[test]
fn a_point_on_a_face_moves_with_that_face_alone() {
    let points = vec![Vec3::new(-0.5, 0.1, 0.2), Vec3::new(3.5, 0.3, 0.0), Vec3::new(1.5, 0.3, 0.0)];
    let deformer = caged(rigid(points.clone(), vec![[0, 1, 2]]), box_cage(CAGE_BOUNDS)).unwrap();
    let vertices = deformed(&deformer, Player::once_at(1, 1.0));
    assert_near(vertices[0].position, points[0], 1e-5);
    assert_near(vertices[1].position, [3.5, 0.3 * 1f32.cos(), 0.3 * 1f32.sin()], 1e-5);
    assert!((0.1..0.9).contains(&vertices[2].position.z.atan2(vertices[2].position.y)));
}

#[test]
fn an_open_cage_is_refused_with_the_size_of_its_hole() {
    let error = caged(arm(), box_with(|triangles| triangles.truncate(10))).unwrap_err();
    assert!(matches!(error, CageError::Open { edges: 4, near } if near.z == 0.5), "{error}");
}

#[test]
fn a_cage_may_be_inside_out_but_not_in_part() {
    let error = caged(arm(), box_with(|triangles| triangles[0].reverse())).unwrap_err();
    assert!(matches!(error, CageError::MixedWinding { .. }), "{error}");
    let inside_out = caged(arm(), box_with(|triangles| triangles.iter_mut().for_each(|face| face.reverse()))).unwrap();
    assert_near(deformed(&inside_out, Player::REST)[100].position, arm().meshes()[0].vertices.positions[100], 1e-5);
}

#[test]
fn vertices_outside_are_counted_and_a_cage_around_none_is_refused() {
    let short = Bounds { max: Vec3::new(2.99, 0.5, 0.5), ..CAGE_BOUNDS };
    assert_eq!(caged(arm(), box_cage(short)).unwrap().cage().unwrap().vertices_outside(), 24);
    assert_eq!(caged(arm(), box_cage(Bounds::around(Vec3::Y * 9.0, Vec3::ONE))).unwrap_err(), CageError::Elsewhere);
}
