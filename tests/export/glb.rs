//! Models saved as GLB and opened again.

use rigview::animation::Node;
use rigview::export::GlbOptions;
use rigview::glam::{Affine2, Affine3A, Vec2, Vec3, Vec4};
use rigview::math::Transform;
use rigview::model::raw::{Binding, ImageData, RawImage, RawMesh, RawModel};
use rigview::model::{AlphaMode, Influence, Material, Model, Texture, TextureWrap, Vertices};

use crate::rigs::{arm, random_rig};
use crate::{assert_poses_alike, picture, save};

/// One triangle, on the first of two root nodes.
fn triangle(change: impl FnOnce(&mut RawModel)) -> Model {
    let node = |name: &str, at| Node { name: name.into(), parent: None, transform: Transform::from_translation(at) };
    let vertices = Vertices { positions: Vec3::AXES.to_vec(), ..Vertices::default() };
    let mut raw = RawModel {
        nodes: vec![node("one", Vec3::X), node("two", Vec3::Y)],
        meshes: vec![RawMesh { name: "triangle".into(), vertices, triangles: vec![[0, 1, 2]], ..RawMesh::default() }],
        ..RawModel::default()
    };
    change(&mut raw);
    Model::assemble(raw).unwrap()
}

#[test]
fn rigs_survive_a_round_trip() {
    let assets = ["assets/humanoid.glb", "assets/insect.fbx"].map(|path| rigview::import::load(path).unwrap());
    for model in [arm(), random_rig(1, 40, 300, 7), random_rig(2, 3, 70_000, 1)].into_iter().chain(assets) {
        let saved = save(&model, GlbOptions::default());
        assert_poses_alike(&model, &saved.model);
        assert_eq!(saved.model.findings(), []);
        assert_eq!(saved.model.joints().len(), model.joints().len());
        assert_eq!(saved.model.morph_names(), model.morph_names());
        assert_eq!(saved.model.images(), model.images());
        assert_eq!(saved.report, Default::default());
    }
}

#[test]
fn every_fixture_poses_like_its_source() {
    let paths = std::fs::read_dir("tests/fixtures/poses").unwrap().map(|entry| entry.unwrap().path());
    let paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|extension| extension == "gltf")).collect();
    assert!(paths.len() > 20);
    for path in paths {
        println!("{}", path.display());
        let model = rigview::import::load(&path).unwrap();
        assert_poses_alike(&model, &save(&model, GlbOptions::default()).model);
    }
}

#[test]
fn rigid_meshes_need_no_skin() {
    let model = triangle(|raw| raw.meshes.push(RawMesh { name: "another".into(), ..raw.meshes[0].clone() }));
    let saved = save(&model, GlbOptions { max_joints: Some(0), ..GlbOptions::default() });
    assert!(saved.json["skins"].is_null());
    assert_poses_alike(&model, &saved.model);
}

#[test]
fn a_skin_gets_one_root_and_names_no_node_twice() {
    let model = triangle(|raw| {
        let bind = |(node, size)| Binding { node, node_from_mesh: Affine3A::from_scale(Vec3::splat(size)) };
        raw.meshes[0].bindings = [(0, 1.0), (1, 2.0), (1, 3.0)].map(bind).into();
        raw.meshes[0].vertices.influences = (0..3).map(|joint| [Influence { joint, weight: 1.0 }]).collect();
    });
    let saved = save(&model, GlbOptions::default());
    assert_poses_alike(&model, &saved.model);
    let (skeleton, joints) = (saved.model.skeleton(), saved.model.joints());
    let root = |&joint| std::iter::successors(Some(joint), |&node| skeleton.parent(node)).last();
    assert_eq!(joints.iter().map(root).collect::<Vec<_>>(), [skeleton.find("scene root"); 3]);
}

#[test]
fn materials_and_vertex_attributes_survive_a_round_trip() {
    let map =
        Texture { wrap: [TextureWrap::Mirror, TextureWrap::Clamp], nearest: true, uv_set: 1, ..Texture::default() };
    let transform = Affine2::from_scale_angle_translation(Vec2::new(2.0, -3.0), 0.5, Vec2::ONE);
    let material = Material {
        name: "glowing".into(),
        emissive: Vec3::new(4.0, 2.0, 0.0),
        alpha: AlphaMode::Mask(0.25),
        double_sided: true,
        unlit: true,
        normal_scale: 2.0,
        occlusion_strength: 0.5,
        base_color_map: Some(Texture { transform, ..Texture::default() }),
        normal_map: Some(map),
        occlusion_map: Some(map),
        ..Material::default()
    };
    let model = triangle(|raw| {
        let image = picture(3, 2, |x, y| [x as u8, y as u8, 7, 99]);
        raw.images.push(RawImage { name: "image".into(), data: ImageData::Decoded(image) });
        raw.materials.push(material.clone());
        raw.meshes[0].material = Some(0);
        raw.meshes[0].vertices.normals = Vec3::AXES.to_vec();
        raw.meshes[0].vertices.uvs = [vec![Vec2::X; 3], vec![Vec2::Y; 3]];
        raw.meshes[0].vertices.colors = vec![Vec4::splat(0.5); 3];
    });
    let copy = save(&model, GlbOptions::default()).model;
    assert_eq!((copy.images(), copy.meshes()), (model.images(), model.meshes()));
    let again = copy.materials()[0].clone();
    assert!(again.base_color_map.unwrap().transform.abs_diff_eq(transform, 1e-6));
    assert_eq!(Material { base_color_map: material.base_color_map, ..again }, material);
}

#[test]
fn a_jpeg_keeps_its_bytes_and_a_bmp_becomes_png() {
    let encode = |format| {
        let mut file = std::io::Cursor::new(Vec::new());
        image::RgbImage::from_fn(8, 8, |x, y| [30 * x as u8, 30 * y as u8, 7].into())
            .write_to(&mut file, format)
            .unwrap();
        file.into_inner()
    };
    let files = [image::ImageFormat::Jpeg, image::ImageFormat::Bmp].map(encode);
    let model = triangle(|raw| {
        raw.images = files.clone().map(|file| RawImage { name: String::new(), data: ImageData::Encoded(file) }).into();
        let [base_color_map, emissive_map] = [0, 1].map(|image| Some(Texture { image, ..Texture::default() }));
        raw.materials.push(Material { base_color_map, emissive_map, ..Material::default() });
    });
    let saved = save(&model, GlbOptions::default());
    let images = &saved.json["images"];
    assert_eq!([&images[0]["mimeType"], &images[1]["mimeType"]], ["image/jpeg", "image/png"]);
    assert_eq!(saved.view(&images[0]["bufferView"]), files[0]);
    assert_eq!(saved.model.images(), model.images());
}

#[test]
fn what_gltf_cannot_hold_is_named() {
    let model = triangle(|raw| {
        raw.materials.push(Material { roughness: 2.0, ..Material::default() });
        raw.meshes[0].vertices.colors = vec![Vec4::splat(3.0); 3];
        raw.meshes[0].vertices.dual_quaternion_weights = vec![1.0; 3];
    });
    let warnings = save(&model, GlbOptions::default()).report.warnings;
    assert_eq!(warnings.len(), 3);
    for (warning, topic) in warnings.iter().zip(["factor", "vertex colours", "dual-quaternion"]) {
        assert!(warning.contains(topic), "{warning}");
    }
}
