//! Finding joints and meshes by the names that a user gives.

use rigview::math::Transform;
use rigview::model::{Material, Model, ModelBuilder};
use rigview::motion::{find_joint, find_mesh, joint_label, mesh_label};

use crate::triangle;

fn model(joints: &[&str], meshes: &[&str]) -> Model {
    let mut builder = ModelBuilder::new();
    let joints: Vec<_> = joints.iter().map(|name| builder.joint(name, None, Transform::IDENTITY)).collect();
    for name in meshes {
        builder.mesh(name, triangle([joints[0]; 3]), vec![[0, 1, 2]], Material::default());
    }
    builder.build().unwrap()
}

#[test]
fn a_joint_is_found_without_its_namespace_and_a_doubt_is_an_error() {
    let model = model(&["mixamorig:RightHand", "a:Tail", "b:Tail", "twin", "twin", "Head", "head"], &["skin"]);
    let found = |name| find_joint(&model, name).map(|joint| joint.0).map_err(|error| error.to_string());
    assert_eq!(["RightHand", "right_hand", "b:Tail", "#4", "head"].map(found), [0, 0, 2, 4, 6].map(Ok));
    assert_eq!(found("Tail").unwrap_err(), r#""Tail" could mean any of "a:Tail", "b:Tail"; give one of those"#);
    assert_eq!(found("twin").unwrap_err(), r##""twin" could mean any of "#3", "#4"; give one of those"##);
    for name in ["Foot", "", "#7"] {
        assert!(found(name).unwrap_err().contains(r#"; the joints are: "mixamorig:RightHand", "a:Tail""#), "{name}");
    }
    for &joint in model.joints() {
        assert_eq!(find_joint(&model, &joint_label(&model, joint)), Ok(joint));
    }
}

#[test]
fn a_mesh_is_found_with_all_its_parts() {
    let model = model(&["root"], &["Body", "Sword", "Body", "a:Hat", "b:Hat"]);
    let found = |name| find_mesh(&model, name).map_err(|error| error.to_string());
    assert_eq!(["body", "Sword", "#2"].map(found), [vec![0, 2], vec![1], vec![2]].map(Ok));
    assert!(found("Hat").unwrap_err().contains(r#"any of "a:Hat", "b:Hat""#));
    assert!(found("Cape").unwrap_err().ends_with(r#"the meshes are: "Body", "Sword", "a:Hat", "b:Hat""#));
}

#[test]
fn a_gltf_mesh_is_found_by_its_node_and_by_its_own_name() {
    let mut file: serde_json::Value = serde_json::from_str(include_str!("../fixtures/poses/step.gltf")).unwrap();
    file["meshes"][0]["name"] = "Cube.003".into();
    let holder = file["nodes"].as_array_mut().unwrap().iter_mut().find(|node| node["mesh"] == 0).unwrap();
    holder["name"] = "Knight_Body".into();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("named.gltf");
    std::fs::write(&path, file.to_string()).unwrap();

    let model = rigview::import::load(&path).unwrap();
    assert_eq!(mesh_label(&model, 0), "Knight_Body");
    assert_eq!(["Knight_Body", "Cube.003"].map(|name| find_mesh(&model, name)), [Ok(vec![0]), Ok(vec![0])]);
}
