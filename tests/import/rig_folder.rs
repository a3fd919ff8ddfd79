//! Rig folders.

use rigview::glam::Vec3;
use rigview::import::{self, ImportError};
use rigview::model::Model;

use crate::support::*;

/// The arm. Its vertices are listed tip first, and its joints elbow first.
const ARM: [(&str, &str); 4] = [
    ("mesh.obj", "v 0 3 0\nv 0 1 0\nv 0.5 1 0\nf 2 3 1\n"),
    ("skeleton.bf", "1 0 0 1 0\n0 -1 0 1 0\n"),
    ("weights.dmat", "2 3\n0 1 1\n1 0 0\n"),
    ("pose.dmat", "2 8\n1 0 0 0\n1 0 0 0\n1 0 0 0\n0.7071068 0 0 0.7071068\n"),
];

fn arm_with(name: &str, contents: Option<&str>) -> Result<Model, ImportError> {
    let scratch = Scratch::new();
    for (file, text) in ARM {
        if let Some(text) = if file == name { contents } else { Some(text) } {
            scratch.write(file, text);
        }
    }
    import::load(scratch.path())
}

#[test]
fn the_folder_or_any_of_its_rig_files_poses_the_tube() {
    for path in ["rig-folder", "rig-folder/skeleton.bf", "rig-folder/pose.dmat"] {
        let model = import::load(fixture(path)).unwrap();
        assert_eq!(model.clips()[0].duration, 2.0);
        assert_same_points(&posed(&model, 0, 0.4), &expected_points("rig-folder.xyz"), path);
    }
}

#[test]
fn layout_makes_no_difference() {
    let layouts: [fn(&str) -> String; 7] = [
        |text| text.replace(' ', "\t"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace('\n', " \n\n"),
        |text| text.replace('\n', " "),
        |text| format!("\u{feff}# a note\n{}", text.trim_end()),
        |text| text.replace(" 0 ", " 0.000e+00 "),
    ];
    for (name, text) in ARM {
        for text in layouts.map(|layout| layout(text)) {
            arm::assert_bends(&arm_with(name, Some(&text)).unwrap(), 0, text);
        }
    }
}

#[test]
fn weights_follow_the_vertices_whatever_the_faces_say() {
    let obj = "o f\nv 0 3 0 1 1 1\nv 0 1 0\nv 0.5 1 0\nvt 0 0\nvn 0 0 1\nvn 0 0 -1\ns off\nf -2/1/1 -1/1/1 \\\n1/1/1\nf 1//2 3//2 2//2\n";
    let model = arm_with("mesh.obj", Some(obj)).unwrap();
    arm::assert_bends(&model, 0, "two-sided");
    assert_eq!(model.meshes()[0].vertices.normals, [[Vec3::Z; 3], [Vec3::NEG_Z; 3]].as_flattened());
}

#[test]
fn poses_may_be_left_out() {
    let model = arm_with("pose.dmat", None).unwrap();
    assert_eq!(model.clips(), []);
    assert_same_points(&posed(&model, 0, 0.0), &arm::points(0.0), "at rest");
}

#[test]
fn a_fault_names_its_file_and_line() {
    let cases = [
        ("weights.dmat", None, "it needs weights.dmat, which is missing"),
        ("weights.dmat", Some(" \n"), "weights.dmat is empty"),
        (
            "weights.dmat",
            Some("3 2\n0 1 1 1 0 0"),
            "line 1: it is for 3 joints and 2 vertices, and the rig has 2 and 3",
        ),
        ("weights.dmat", Some("2 3\n0 1 1\n1 0,5 0"), "weights.dmat, line 3: expected a weight, found \"0,5\""),
        ("weights.dmat", Some("2 3\n0 1 1\n1"), "truncated"),
        ("weights.dmat", Some("2 3\n0 1 1\n1 0 0\n1"), "more numbers than its header says"),
        ("pose.dmat", Some("1 4\n1 0 0 0"), "a pose has 4 numbers, and 2 joints need 8"),
        ("pose.dmat", Some("9000000000000 8\n1 0 0 0"), "truncated"),
        ("skeleton.bf", Some("0 -1 0 1 0\n0 0 0 1 0"), "joint 0 is listed twice"),
        ("skeleton.bf", Some("0 -1 0 1 0\n2 0 0 1 0"), "joint 1 is not listed"),
        ("skeleton.bf", Some("0 1 0 1 0\n1 0 0 1 0"), "cycle"),
        ("skeleton.bf", Some("0 -1 0 1 0\n1 5 0 1 0"), "the parent of node 1 does not exist"),
        ("mesh.obj", Some("v 0 0 0\nf 1 2 3"), "mesh.obj, line 2: expected a corner"),
    ];
    for (name, contents, cause) in cases {
        assert_refused(arm_with(name, contents), cause);
    }
    assert_refused(import::load(Scratch::new().path()), "not a rig folder");
}
