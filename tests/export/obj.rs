//! Deformed meshes as OBJ.

use rigview::animation::Player;
use rigview::export;
use rigview::glam::{Affine3A, Vec3};
use rigview::math::Transform;
use rigview::model::{Material, ModelBuilder, Vertices};
use rigview::skinning::{Deformer, Method, Poser};

use crate::rigs::arm;

/// The lines of two triangles that face +Z, under this scale.
fn lines(scale: Vec3) -> Vec<String> {
    let mut builder = ModelBuilder::new();
    let joint = builder.joint("joint", None, Transform::IDENTITY);
    for name in ["", "two\nv 9 9 9 # \\"] {
        let influences = [[joint.influence(1.0)]; 3].into_iter().collect();
        let vertices = Vertices { positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y], influences, ..Vertices::default() };
        builder.mesh(name, vertices, vec![[0, 1, 2]], Material::default());
    }
    let deformer = Deformer::new(builder.build().unwrap(), Method::Linear);
    let vertices =
        deformer.deformed(Poser::default().play(deformer.posed_model(), &Player::REST, Affine3A::from_scale(scale)));
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("two.obj");
    export::obj(&path, deformer.model(), &vertices).unwrap();
    std::fs::read_to_string(path).unwrap().lines().map(Into::into).collect()
}

#[test]
fn each_mesh_is_an_object_whose_name_stays_one_word() {
    let lines = lines(Vec3::splat(2.5));
    assert_eq!(lines.len(), 16);
    assert_eq!(lines[..4], ["o mesh", "v 0 0 0", "v 2.5 0 0", "v 0 2.5 0"]);
    assert!(lines[4].starts_with("vn ") && lines[4].ends_with(" 1.000000"));
    assert_eq!([&lines[7], &lines[8], &lines[15]], ["f 1//1 2//2 3//3", "o two_v_9_9_9____", "f 4//4 5//5 6//6"]);
}

#[test]
fn a_mirrored_face_is_wound_the_other_way() {
    assert_eq!(lines(Vec3::new(-1.0, 1.0, 1.0))[7], "f 1//1 3//3 2//2");
}

#[test]
fn vertices_of_another_model_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let error = export::obj(folder.path().join("arm.obj"), &arm(), &[]).unwrap_err();
    assert!(error.to_string().ends_with("arm.obj: the model has 1176 vertices, and 0 were given"), "{error}");
    assert!(crate::listing(folder.path()).is_empty());
}
