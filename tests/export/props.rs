//! Props and hidden meshes, in a model and in its export.

use std::f32::consts::FRAC_PI_2;

use rigview::animation::Player;
use rigview::export::GlbOptions;
use rigview::glam::{Affine3A, Quat, Vec2, Vec3};
use rigview::import::{self, Importer};
use rigview::math::Transform;
use rigview::model::raw::{ImageData, RawAsset, RawImage, RawMesh, RawModel};
use rigview::model::{Material, MaterialExtensions, Model, Prop, PropError, Texture, Vertices};
use rigview::motion::{find_joint, find_mesh};
use rigview::skinning::Poser;
use serde_json::json;

use crate::document::Document;
use crate::{Saved, picture, positions, save};

const BLADE: [Vec3; 3] = [Vec3::ZERO, Vec3::new(0.1, 0.0, 0.0), Vec3::Y];
const OFFSET: Transform =
    Transform { translation: Vec3::new(0.0, 0.25, 0.5), rotation: Quat::IDENTITY, scale: Vec3::ONE };

/// A blade of one metre, modelled in mirrored centimetres, with a texture and a clearcoat.
fn sword() -> Prop {
    let scale = Vec3::new(-0.01, 0.01, 0.01);
    let positions = BLADE.map(|point| point / scale).into();
    let vertices = Vertices { positions, uvs: [vec![Vec2::ZERO; 3], Vec::new()], ..Vertices::default() };
    let mut asset = RawAsset::from(RawModel {
        nodes: vec![rigview::animation::Node {
            transform: Transform { scale, ..Transform::IDENTITY },
            ..Default::default()
        }],
        meshes: vec![RawMesh { vertices, triangles: vec![[0, 2, 1]], material: Some(0), ..RawMesh::default() }],
        materials: vec![Material {
            name: "steel".into(),
            base_color_map: Some(Texture::default()),
            ..Material::default()
        }],
        images: vec![RawImage { name: String::new(), data: ImageData::Decoded(picture(1, 1, |_, _| [1, 2, 3, 4])) }],
        ..RawModel::default()
    });
    let mut terms = MaterialExtensions::default();
    (terms.clearcoat, terms.thickness) = (0.5, 200.0);
    asset.material_extensions.push(terms);
    Prop::new("sword", &Model::assemble_asset(asset).unwrap()).unwrap()
}

/// Each with a joint that its first clip moves: glTF with textures, glTF in centimetres and mirrored, and FBX.
fn characters() -> [(Model, &'static str); 4] {
    [
        ("tests/fixtures/exported-by-0.1.0.glb", "joint2"),
        ("tests/fixtures/poses/animated-centimetre-armature.gltf", "joint2"),
        ("tests/fixtures/poses/mirrored-armature.gltf", "joint2"),
        ("tests/fixtures/formats/arm.fbx", "elbow"),
    ]
    .map(|(path, joint)| (import::load(path).unwrap(), joint))
}

fn players() -> [Player; 2] {
    [Player::REST, Player::once_at(0, 0.8)]
}

fn named(model: &Model, name: &str, player: &Player) -> Vec<Vec3> {
    positions(model, player).swap_remove(find_mesh(model, name).unwrap()[0])
}

#[track_caller]
fn assert_near(actual: &[Vec3], expected: &[Vec3]) {
    let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| a.distance(*b) < 1e-4);
    assert!(is_near, "{actual:?} should be {expected:?}");
}

#[test]
fn a_prop_follows_its_joint_at_its_true_size_and_is_exported_with_its_material() {
    for (bare, joint) in characters() {
        let mut model = bare.clone();
        model.attach(sword(), find_joint(&bare, joint).unwrap(), OFFSET).unwrap();
        let saved = save(&model, GlbOptions::default());
        assert_eq!((&saved.report.warnings[..], saved.model.findings()), (&[][..], &[][..]));
        for (model, player) in
            [&model, &saved.model].into_iter().flat_map(|model| players().map(|player| (model, player)))
        {
            let mut poser = Poser::default();
            poser.play(&bare, &player, Affine3A::IDENTITY);
            let world = Transform::from_affine(poser.world()[find_joint(&bare, joint).unwrap().index()]);
            let expected = BLADE.map(|point| world.translation + world.rotation * (OFFSET.translation + point));
            assert_near(&named(model, "sword", &player), &expected);
            assert_near(&named(model, &bare.meshes()[0].name, &player), &positions(&bare, &player)[0]);

            let mesh = &model.meshes()[find_mesh(model, "sword").unwrap()[0]];
            let (material, terms) = (&model.materials()[mesh.material], &model.material_extensions()[mesh.material]);
            assert_eq!((&mesh.triangles[..], mesh.vertices.normals[0]), (&[[0, 1, 2]][..], Vec3::Z));
            assert_eq!(model.images()[material.base_color_map.unwrap().image].rgba, [1, 2, 3, 4]);
            assert!(material.name == "steel" && terms.clearcoat == 0.5 && (terms.thickness - 2.0).abs() < 1e-5);
            assert_eq!(model.joints().len(), bare.joints().len());
        }
    }
}

#[test]
fn detaching_one_prop_leaves_the_other_and_detaching_both_leaves_the_model_as_it_was() {
    for (bare, joint) in characters() {
        let mut model = bare.clone();
        model.attach(sword(), bare.joints()[0], Transform::IDENTITY).unwrap();
        model.attach(sword(), find_joint(&model, joint).unwrap(), OFFSET).unwrap();
        let second = named(&model, "sword 2", &players()[1]);
        assert_eq!(model.detach(model.attachments()[0].node).unwrap().name(), "sword");
        assert_near(&named(&model, "sword 2", &players()[1]), &second);
        assert!(model.detach(model.joints()[0]).is_none() && model.detach(model.attachments()[0].node).is_some());
        assert!(model.shares_meshes_with(&bare) && model.clips() == bare.clips() && model.slots() == bare.slots());
        assert_eq!((model.materials(), model.images()), (bare.materials(), bare.images()));
        assert_eq!(save(&model, GlbOptions::default()).json, save(&bare, GlbOptions::default()).json);
    }
}

#[test]
fn a_saved_prop_can_still_be_moved() {
    let [(mut model, joint), ..] = characters();
    let node = model.attach(sword(), find_joint(&model, joint).unwrap(), OFFSET).unwrap();
    let mut reopened = save(&model, GlbOptions::default()).model;
    let turned = Transform { rotation: Quat::from_rotation_x(FRAC_PI_2), ..Transform::IDENTITY };
    assert_eq!(model.move_prop(node, turned), Ok(OFFSET));
    assert_eq!(reopened.move_prop(find_joint(&reopened, "sword").unwrap(), turned), Ok(OFFSET));
    let saved = save(&reopened, GlbOptions::default()).model;
    assert_near(&named(&saved, "sword", &players()[1]), &named(&model, "sword", &players()[1]));
}

#[test]
fn what_cannot_hold_or_be_a_prop_is_refused() {
    let [(mut model, _), ..] = characters();
    let node = model.attach(sword(), model.joints()[0], OFFSET).unwrap();
    assert_eq!(model.attach(sword(), node, OFFSET), Err(PropError::NotAJoint));
    assert_eq!(model.move_prop(model.joints()[1], OFFSET), Err(PropError::NotAProp));
    assert_eq!(model.move_prop(node, Transform::from_translation(Vec3::NAN)), Err(PropError::NotFinite));
    let skeleton = import::load("tests/fixtures/formats/arm.bvh").unwrap();
    assert_eq!(Prop::new("bones", &skeleton).unwrap_err(), PropError::NoMesh);
    let mut flat = face();
    flat.json["nodes"][2]["scale"] = json!([1, 0, 1]);
    let mut model = flat.load();
    let error = model.attach(sword(), find_joint(&model, "joint2").unwrap(), OFFSET);
    assert_eq!(error, Err(PropError::FlatJoint("joint2".into())));
}

#[test]
fn a_rigged_prop_is_frozen_at_rest_and_says_so() {
    let source = import::load("tests/fixtures/poses/default-morph-weights.gltf").unwrap();
    let prop = Prop::new("tube", &source).unwrap();
    assert!(prop.findings()[0].message.contains("rest pose"));
    let mut model = import::load("tests/fixtures/formats/arm.obj").unwrap();
    model.attach(prop, model.skeleton().nodes().next().unwrap(), Transform::IDENTITY).unwrap();
    assert_near(positions(&model, &Player::REST).last().unwrap(), &positions(&source, &Player::REST)[0]);
}

#[test]
fn a_props_copyright_notice_goes_with_it() {
    let mut source = face();
    source.json["asset"]["copyright"] = "CC BY 4.0, A. Smith".into();
    for (mut model, _) in characters() {
        model.attach(Prop::new("gift", &source.load()).unwrap(), model.joints()[0], OFFSET).unwrap();
        let json = save(&model, GlbOptions::default()).json;
        let node = json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "gift").unwrap();
        assert_eq!(node["extras"], json!({ "copyright": "CC BY 4.0, A. Smith" }));
    }
}

/// The morphing tube as a VRM, and after it a hat of two primitives on its last joint.
fn face() -> Document {
    let tube = import::load("tests/fixtures/poses/morph-then-skin.gltf").unwrap();
    let Saved { json, buffer, .. } = save(&tube, GlbOptions::default());
    let mut face = Document { json, buffer };
    let part = |face: &mut Document, scale: f32| json!({ "attributes": { "POSITION": face.accessor(&BLADE.map(|point| (point * scale).to_array())) } });
    let primitives = [part(&mut face, 1.0), part(&mut face, 2.0)];
    let mesh = face.push("meshes", json!({ "primitives": primitives }));
    face.json["nodes"][3]["children"] = json!([face.push("nodes", json!({ "name": "hat", "mesh": mesh }))]);
    face.json["extensionsUsed"] = json!(["VRM", "VRMC_vrm"]);
    face.json["extensions"] = json!({
        "VRM": { "firstPerson": { "meshAnnotations": [{ "mesh": 0 }, { "mesh": 1 }] } },
        "VRMC_vrm": { "expressions": { "preset": { "aa": { "morphTargetBinds": [{ "node": 4, "index": 0 }] } } } },
    });
    face
}

#[test]
fn a_hidden_mesh_leaves_the_file_with_its_data_and_all_that_refers_to_it() {
    let whole = face().load();
    let mut model = whole.clone();
    model.hide_meshes(&find_mesh(&whole, "tube").unwrap());
    assert_eq!((model.meshes().len(), model.slots().len()), (2, 1));
    let Saved { json, model: copy, buffer, .. } = save(&model, GlbOptions::default());
    for player in players() {
        assert_near(&positions(&copy, &player).concat(), &positions(&whole, &player)[1..].concat());
    }
    assert_eq!((copy.findings(), copy.clips()[0].duration), (&[][..], whole.clips()[0].duration));
    assert_eq!((json["meshes"].as_array().unwrap().len(), &json["nodes"][4]), (1, &json!({ "name": "tube" })));
    assert!(buffer.len() < face().buffer.len() / 4 && !json["animations"].to_string().contains("weights"));
    assert_eq!(json["extensions"]["VRM"]["firstPerson"]["meshAnnotations"], json!([{ "mesh": 0 }]));
    assert_eq!(json["extensions"]["VRMC_vrm"]["expressions"]["preset"]["aa"], json!({}));

    model.set_hidden_meshes([]);
    assert!(model.shares_meshes_with(&whole) && model.slots() == whole.slots());
}

#[test]
fn one_part_of_a_mesh_can_be_hidden_whatever_read_the_file() {
    let text = face().text();
    let importers = [
        Importer::default(),
        #[cfg(feature = "assimp")]
        Importer::default().assimp_only(true),
    ];
    for importer in importers {
        let mut model = importer.load_bytes("face.gltf", text.as_bytes()).unwrap();
        let hat = find_mesh(&model, "hat").unwrap();
        let kept = positions(&model, &players()[1]).swap_remove(hat[1]);
        model.hide_meshes(&hat[..1]);
        let copy = save(&model, GlbOptions::default()).model;
        assert_eq!(copy.meshes().len(), 2);
        assert_near(&named(&copy, "hat", &players()[1]), &kept);
    }
}
