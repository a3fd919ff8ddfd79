//! Authored and generated tangents, and how generated normals and tangents follow morph targets.

use std::f32::consts::{PI, TAU};

use rigview::glam::{Quat, Vec2, Vec3, Vec4};
use rigview::model::raw::{ImageData, RawImage, RawMesh, RawModel, RawMorph};
use rigview::model::{Code, Image, Material, Mesh, Model, MorphTarget, Texture, Vertices};
use serde_json::json;

use crate::support::document::{Document, data_uri};
use crate::support::*;

const POINTS: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0], [-1.0, 0.0, 0.0]];
const RIGHT: Vec4 = Vec4::new(1.0, 0.0, 0.0, 1.0);
const LEFT: Vec4 = Vec4::new(-1.0, 0.0, 0.0, -1.0);

/// Two triangles that face +Z and share the edge along Y, across which their normal map is mirrored.
fn mirrored() -> Document {
    let mut document = Document::new(json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "mesh": 0 }],
        "scenes": [{ "nodes": [0] }],
        "meshes": [{ "primitives": [{ "attributes": {} }] }],
    }));
    document.set_attribute("POSITION", &POINTS);
    document.set_attribute("NORMAL", &[[0f32, 0.0, 1.0]; 4]);
    document.set_attribute("TEXCOORD_0", &POINTS.map(|[x, y, _]| [x.abs(), 1.0 - y]));
    document.primitive()["indices"] = document.accessor(&[0u8, 2, 1, 0, 1, 3].map(|corner| [corner])).into();
    document.set_texture(&data_uri(&png(&[[128, 128, 255, 255]])));
    document.json["materials"][0] = json!({ "normalTexture": { "index": 0 } });
    document
}

fn corner_tangents(mesh: &Mesh) -> Vec<Vec4> {
    mesh.triangles.as_flattened().iter().map(|&vertex| mesh.tangents[vertex as usize]).collect()
}

/// Each vertex's normal and tangent under the first target.
fn morphed(mesh: &Mesh) -> Vec<(Vec3, Vec3)> {
    let tangent = |vertex: usize| mesh.tangents.get(vertex).map_or(Vec3::ZERO, |tangent| tangent.truncate());
    let mut all: Vec<_> =
        (0..mesh.vertices.len()).map(|index| (mesh.vertices.normals[index], tangent(index))).collect();
    for (entry, &vertex) in mesh.targets[0].vertices.iter().enumerate() {
        all[vertex as usize].0 += mesh.targets[0].normals[entry];
        all[vertex as usize].1 += mesh.tangent_deltas.first().map_or(Vec3::ZERO, |deltas| deltas[entry]);
    }
    all
}

#[test]
fn a_mirror_seam_is_split_and_the_files_vertices_keep_their_indices() {
    let model = mirrored().load();
    let mesh = &model.meshes()[0];
    assert_eq!(corner_tangents(mesh), [RIGHT, RIGHT, RIGHT, LEFT, LEFT, LEFT]);
    assert_eq!(mesh.vertices.positions, [0, 1, 2, 3, 0, 1].map(|vertex| Vec3::from(POINTS[vertex])));
    assert_eq!((model.findings(), mesh.flat_shaded), (&[][..], false));
}

#[test]
fn tangents_follow_the_normal_maps_own_coordinates_and_transform() {
    let mut document = mirrored();
    document.set_attribute("TEXCOORD_1", &POINTS.map(|[x, y, _]| [y, x]));
    document.json["materials"][0]["normalTexture"]["texCoord"] = 1.into();
    assert_eq!(document.load().meshes()[0].tangents, [Vec4::new(0.0, 1.0, 0.0, 1.0); 4]);
    document.json["materials"][0]["normalTexture"]["extensions"] =
        json!({ "KHR_texture_transform": { "scale": [-1, 1] } });
    assert_eq!(document.load().meshes()[0].tangents, [Vec4::new(0.0, -1.0, 0.0, -1.0); 4]);
}

#[test]
fn only_a_readable_normal_map_brings_tangents() {
    let (mut plain, mut unreadable) = (mirrored(), mirrored());
    plain.set_attribute("TANGENT", &[RIGHT.to_array(); 4]);
    plain.json["materials"][0] = json!({});
    unreadable.json["images"][0]["uri"] = "lost.png".into();
    for model in [plain.load(), unreadable.load()] {
        assert_eq!((model.meshes()[0].tangents.len(), model.vertex_count()), (0, 4));
    }
    assert_eq!(layered::gltf().load().meshes()[0].tangents, [RIGHT; 3]);
}

#[test]
fn authored_tangents_win_unless_the_file_lacks_normals() {
    let mut document = mirrored();
    document.set_attribute("TANGENT", &[[0f32, 2.0, 0.0, -1.0]; 4]);
    assert_eq!(document.load().meshes()[0].tangents, [Vec4::new(0.0, 1.0, 0.0, -1.0); 4]);
    document.primitive()["attributes"].as_object_mut().unwrap().remove("NORMAL");
    let model = document.load();
    assert_eq!(corner_tangents(&model.meshes()[0]), [RIGHT, RIGHT, RIGHT, LEFT, LEFT, LEFT]);
    assert!(model.meshes()[0].flat_shaded);
}

#[test]
fn faulty_tangents_are_generated_and_reported() {
    let up = [0.0, 1.0, 0.0, 1.0];
    for (faulty, code) in [
        ([0.0; 4], Code::SkippedData),
        ([0.0, 0.0, 1.0, 1.0], Code::SkippedData),
        ([1.0, 0.0, 0.0, 0.0], Code::SkippedData),
        ([f32::NAN; 4], Code::NotFinite),
    ] {
        let mut document = mirrored();
        document.set_attribute("TANGENT", &[up, up, up, faulty]);
        let model = document.load();
        assert_eq!(model.meshes()[0].tangents, [up.into(), up.into(), up.into(), LEFT]);
        assert_eq!((codes(&model), model.findings()[0].place.vertex), (vec![code], Some(3)));
    }
    let (mut short, mut narrow) = (mirrored(), mirrored());
    short.set_attribute("TANGENT", &[up; 3]);
    narrow.set_attribute("TANGENT", &[[0f32, 1.0, 0.0]; 4]);
    for (model, code) in [(short.load(), Code::InconsistentData), (narrow.load(), Code::SkippedData)] {
        assert_eq!(corner_tangents(&model.meshes()[0]), [RIGHT, RIGHT, RIGHT, LEFT, LEFT, LEFT]);
        assert_eq!(codes(&model), [code]);
    }
}

#[test]
fn authored_deltas_are_kept_even_where_nothing_else_changes() {
    let mut document = mirrored();
    document.set_attribute("TANGENT", &[RIGHT.to_array(); 4]);
    let positions = document.accessor(&[[0f32; 3], [0.0; 3], [0.0, 1.0, 0.0], [0.0; 3]]);
    let tangents = document.accessor(&[[-1f32, 1.0, 0.0], [0.0; 3], [0.0; 3], [0.0; 3]]);
    document.primitive()["targets"] = json!([{ "POSITION": positions, "TANGENT": tangents }]);
    let model = document.load();
    let mesh = &model.meshes()[0];
    assert_eq!(
        (&mesh.targets[0].vertices[..], &mesh.targets[0].positions[..]),
        (&[0, 2][..], &[Vec3::ZERO, Vec3::Y][..])
    );
    assert_eq!(mesh.tangent_deltas, [[Vec3::new(-1.0, 1.0, 0.0), Vec3::ZERO]]);
}

/// A mesh with a normal map and no normals, and a morph that takes each point to `moved`.
fn assemble(
    points: Vec<(Vec3, Vec2)>,
    triangles: Vec<[u32; 3]>,
    flat_shaded: bool,
    moved: impl Fn(Vec3) -> Vec3,
) -> Mesh {
    let (positions, uvs): (Vec<_>, _) = points.into_iter().unzip();
    let offsets: Vec<Vec3> = positions.iter().map(|&point| moved(point) - point).collect();
    let vertices = Vertices { positions, uvs: [uvs, Vec::new()], ..Vertices::default() };
    let targets = vec![MorphTarget::from_dense(0, &offsets, &[])];
    let pixel = Image { width: 1, height: 1, rgba: vec![128, 128, 255, 255] };
    let raw = RawModel {
        nodes: vec![Default::default()],
        meshes: vec![RawMesh { vertices, triangles, material: Some(0), targets, flat_shaded, ..RawMesh::default() }],
        morphs: vec![RawMorph::default()],
        materials: vec![Material { normal_map: Some(Texture::default()), ..Material::default() }],
        images: vec![RawImage { name: "flat".into(), data: ImageData::Decoded(pixel) }],
        ..RawModel::default()
    };
    Model::assemble(raw).unwrap().meshes()[0].clone()
}

/// The band of a unit ball round its equator, of `side` by `side` vertices, with a seam where U starts again.
fn band(side: u32) -> (Vec<(Vec3, Vec2)>, Vec<[u32; 3]>) {
    let last = side - 1;
    let point = |index: u32| {
        let uv = Vec2::new((index % side) as f32, (index / side) as f32) / last as f32;
        let turn = Quat::from_rotation_y(uv.x.fract() * TAU) * Quat::from_rotation_x((uv.y - 0.5) * PI / 2.0);
        (turn * Vec3::Z, uv)
    };
    let cells = (0..last * side).filter(|index| index % side != last);
    let triangles = cells.flat_map(|at| [[at, at + side, at + 1], [at + 1, at + side, at + side + 1]]);
    ((0..side * side).map(point).collect(), triangles.collect())
}

#[test]
fn a_large_smooth_mesh_is_not_split_and_its_tangents_run_east() {
    let (points, triangles) = band(100);
    let mesh = assemble(points, triangles, false, |point| point);
    assert_eq!((mesh.tangents.len(), mesh.tangent_deltas.len()), (100 * 100, 0));
    for (point, tangent) in mesh.vertices.positions.iter().zip(&mesh.tangents) {
        assert!(tangent.abs_diff_eq(Vec3::Y.cross(*point).normalize().extend(1.0), 0.04), "{point}: {tangent}");
    }
}

#[test]
fn a_morph_that_turns_a_surface_turns_its_normals_and_tangents() {
    let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 1.2);
    for flat_shaded in [false, true] {
        let (points, triangles) = band(12);
        let mesh = assemble(points, triangles, flat_shaded, |point| turn * point);
        for (vertex, (normal, tangent)) in morphed(&mesh).into_iter().enumerate() {
            assert!(normal.abs_diff_eq(turn * mesh.vertices.normals[vertex], 1e-3), "{vertex}: {normal}");
            assert!(tangent.abs_diff_eq(turn * mesh.tangents[vertex].truncate(), 1e-3), "{vertex}: {tangent}");
        }
    }
}

#[test]
fn morphed_smooth_normals_are_those_of_the_morphed_mesh_even_where_it_stays_put() {
    let bulge = |point: Vec3| point * (1.0 + 0.3 * point.y.max(0.0));
    let (points, triangles) = band(13);
    let bulged = points.iter().map(|&(point, uv)| (bulge(point), uv)).collect();
    let expected = assemble(bulged, triangles.clone(), false, |point| point);
    let actual = morphed(&assemble(points, triangles, false, bulge));
    assert_eq!(actual.len(), expected.vertices.len());
    for ((normal, _), expected) in actual.into_iter().zip(expected.vertices.normals) {
        assert!(normal.abs_diff_eq(expected, 1e-3), "{normal} should be {expected}");
    }
}

#[test]
fn a_fan_of_very_many_faces_and_faces_without_area_get_unit_tangents() {
    let count = 30_000;
    let rim = (0..count).map(|index| Vec2::from_angle(index as f32 / count as f32 * TAU));
    let points = rim.chain([Vec2::ZERO]).map(|point| (point.extend(0.0), Vec2::new(point.x, -point.y))).collect();
    let triangles = (0..count).flat_map(|index| [[count, index, (index + 1) % count], [index, index, count]]);
    let mesh = assemble(points, triangles.collect(), false, |point| point);
    assert!(mesh.tangents.iter().all(|tangent| tangent.truncate().is_normalized() && tangent.w.abs() == 1.0));
    assert!(corner_tangents(&mesh)[..3].iter().all(|tangent| tangent.abs_diff_eq(RIGHT, 0.01)));
}
