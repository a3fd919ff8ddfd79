//! The FBX reader.

use rigview::glam::{Vec2, Vec3, Vec4};
use rigview::import::{self, Importer};
use rigview::model::{AlphaMode, Code, MaterialExtensions, Model};

use crate::support::*;

const ARM: &str = "formats/arm.fbx";
const END_OF_OBJECTS: &str = "}\nConnections:  {";

fn load(changes: &[(&str, &str)]) -> Model {
    Importer::default().load_bytes("arm.fbx", edited(ARM, changes).as_bytes()).unwrap()
}

/// What takes the place of [`END_OF_OBJECTS`] to add objects and connections.
fn more(objects: &str, connections: &str) -> String {
    format!("{objects}\n{END_OF_OBJECTS}\n{connections}\n")
}

/// The arm, whose take scales the shoulder along X from 1 to 3. The elbow ignores its parent's scale.
pub fn stretching_arm() -> String {
    let curve = [(r#"52,21, "Lcl Rotation""#, r#"52,20, "Lcl Scaling""#), (r#"52, "d|Z""#, r#"52, "d|X""#)];
    edited(
        ARM,
        &[
            curve[0],
            curve[1],
            (r#""Number", "", "A",0"#, r#""Number", "", "A",1"#),
            ("a: 0,90", "a: 1,3"),
            (",0,300,0", ",50,300,0"),
        ],
    )
}

pub const STRETCHED: [Vec3; 3] = [Vec3::Y, Vec3::new(1.5, 1.0, 0.0), Vec3::new(0.5, 3.0, 0.0)];

#[test]
fn a_camera_beside_a_bare_skeleton_is_no_joint() {
    let node = |name: &str, parent| rigview::animation::Node { name: name.into(), parent, ..Default::default() };
    let nodes = vec![node("", None), node("camera", Some(0)), node("hips", Some(0)), node("knee", Some(2))];
    let model = Model::assemble(rigview::model::raw::RawModel { nodes, ..Default::default() }).unwrap();
    assert_eq!(model.joints().iter().map(|&joint| model.skeleton().name(joint)).collect::<Vec<_>>(), ["hips", "knee"]);
}

#[test]
fn centimetres_become_metres_and_a_take_starts_at_zero() {
    let model = load(&[]);
    arm::assert_bends(&model, 0, ARM);
    assert_eq!(model.clips()[0].name, "bend");
    assert_eq!(model.meshes()[0].vertices.uvs[0], [Vec2::Y, Vec2::ONE, Vec2::ZERO]);
    assert_eq!(model.findings(), []);
}

#[test]
fn keys_outside_the_take_are_cut_off() {
    let model = load(&[("a: 46186158000,92372316000", "a: 0,138558474000"), ("a: 0,90", "a: -90,180")]);
    arm::assert_bends(&model, 0, "a longer curve");
    let times = model.clips()[0].key_times();
    assert_eq!((times[0], times[times.len() - 1]), (0.0, 1.0));
}

#[test]
fn a_curve_cycles_past_its_last_key() {
    let cycle = "Post-Extrapolation: {\nType: R\nRepetition: -1\n}\nKeyAttrFlags";
    let model = load(&[("KeyAttrFlags", cycle), (r#""Time", "",92372316000"#, r#""Time", "",138558474000"#)]);
    assert_same_points(&posed(&model, 0, 1.3), &arm::points(0.3), "the second round");
}

#[test]
fn what_ufbx_repairs_is_reported() {
    let model = load(&[(r#""Direct""#, "\"IndexToDirect\"\nUVIndex: *3 {\na: 0,1,9\n}")]);
    assert_eq!(model.findings()[0].to_string(), r#"mesh "arm": an index is out of range [inconsistent-data]"#);
    assert_eq!(codes(&load(&[(r#"C: "OO",21,32"#, "")])), [Code::MissingJoint, Code::UnweightedVertex]);
}

#[test]
fn z_up_becomes_y_up() {
    let model = load(&[
        (r#""UpAxis", "int", "Integer", "",1"#, r#""UpAxis", "int", "Integer", "",2"#),
        (r#""FrontAxis", "int", "Integer", "",2"#, r#""FrontAxis", "int", "Integer", "",1"#),
        (r#""FrontAxisSign", "int", "Integer", "",1"#, r#""FrontAxisSign", "int", "Integer", "",-1"#),
    ]);
    assert_same_points(&posed(&model, 0, 1.0), &arm::points(1.0).map(|p| Vec3::new(p.x, p.z, -p.y)), "Z up");
}

#[test]
fn a_child_can_ignore_its_parents_scale() {
    let model = Importer::default().load_bytes("arm.fbx", stretching_arm().as_bytes()).unwrap();
    assert_same_points(&posed(&model, 0, 1.0), &STRETCHED, "stretched");
    let name = |node| model.skeleton().name(node);
    assert_eq!(model.joints().iter().copied().map(name).collect::<Vec<_>>(), ["shoulder", "elbow"]);
    assert_eq!(model.slots().iter().map(|slot| name(model.joint_of(slot))).collect::<Vec<_>>(), ["shoulder", "elbow"]);
}

#[test]
fn a_hidden_node_hides_its_mesh_and_its_childrens() {
    assert_eq!(load(&[(r#""Visibility", "", "A",1"#, r#""Visibility", "", "A",0"#)]).meshes(), []);
    let group = "Model: 12, \"Model::group\", \"Null\" {\nProperties70: {\nP: \"Visibility\", \"Visibility\", \"\", \"A\",0\n}\n}";
    assert_eq!(load(&[(END_OF_OBJECTS, &more(group, r#"C: "OO",12,0"#)), ("11,0", "11,12")]).meshes(), []);
}

/// The arm, whose node is hidden or shown half a second into its take.
fn load_switching(is_shown_first: bool, changes: &[(&str, &str)]) -> Model {
    let (first, second) = (u8::from(is_shown_first), u8::from(!is_shown_first));
    let objects = format!(
        "AnimationCurveNode: 60, \"AnimCurveNode::V\", \"\" {{\n}}\nAnimationCurve: 61, \"AnimCurve::\", \"\" {{\n\
        KeyTime: *2 {{\na: 46186158000,69279237000\n}}\nKeyValueFloat: *2 {{\na: {first},{second}\n}}\n\
        KeyAttrFlags: *1 {{\na: 2\n}}\nKeyAttrDataFloat: *4 {{\na: 0,0,0,0\n}}\nKeyAttrRefCount: *1 {{\na: 2\n}}\n}}"
    );
    let connections = "C: \"OO\",60,51\nC: \"OP\",60,11, \"Visibility\"\nC: \"OP\",61,60, \"d|Visibility\"";
    let at_rest = format!(r#""Visibility", "", "A",{first}"#);
    load(
        &[&[(END_OF_OBJECTS, &*more(&objects, connections)), (r#""Visibility", "", "A",1"#, &at_rest)], changes]
            .concat(),
    )
}

#[test]
fn animated_visibility_shrinks_a_hidden_mesh_to_a_point() {
    let is_point = |points: &[Vec3]| points.iter().all(|point| point.distance(points[0]) < 1e-4);
    for is_shown_first in [true, false] {
        let (skinned, rigid) =
            (load_switching(is_shown_first, &[]), load_switching(is_shown_first, &[(r#"C: "OO",30,10"#, "")]));
        assert_eq!(skinned.findings(), []);
        assert_eq!(is_point(&posed(&skinned, usize::MAX, 0.0)), !is_shown_first, "at rest");
        for time in [0.0, 0.303, 0.49, 0.51, 0.777, 1.0] {
            for (model, expected) in [(&skinned, arm::points(time)), (&rigid, arm::points(0.0))] {
                let points = posed(model, 0, time);
                if (time < 0.5) == is_shown_first {
                    assert_same_points(&points, &expected, time);
                } else {
                    assert!(is_point(&points), "{points:?} at {time}");
                }
            }
        }
    }
}

#[test]
fn carriage_returns_alone_end_lines() {
    arm::assert_bends(&load(&[("\n", "\r")]), 0, "classic Mac OS");
}

#[test]
fn a_textures_scaling_is_how_often_it_repeats() {
    let texture = "Texture: 70, \"Texture::t\", \"\" {\nRelativeFilename: \"skin.png\"\nProperties70: {\n\
        P: \"Scaling\", \"Vector\", \"\", \"A\",2,4,1\nP: \"Translation\", \"Vector\", \"\", \"A\",0.25,0,0\n}\n}";
    let objects = more(texture, "C: \"OP\",70,40, \"DiffuseColor\"");
    let scratch = Scratch::new();
    scratch.write("skin.png", png(&[[255; 4]]));
    // Blender writes the reciprocal.
    for (creator, expected) in [("FBX SDK", [2.25, -3.0]), ("Blender (stable FBX IO) - 2.93.1 - 4.22.0", [0.75, 0.75])]
    {
        let header = format!("FBXVersion: 7400\nCreator: \"{creator}\"");
        let text = edited(ARM, &[(END_OF_OBJECTS, &objects), ("FBXVersion: 7400", &header)]);
        let map = import::load(scratch.write("arm.fbx", text)).unwrap().materials()[0].base_color_map.unwrap();
        assert_eq!(map.transform.transform_point2(Vec2::X), Vec2::from(expected), "the top right corner, by {creator}");
    }
}

#[test]
fn version_5_keys_a_blend_shape_on_its_node() {
    let text = r#"; FBX 5.0.0 project file
        FBXHeaderExtension: {
            FBXVersion: 5000
        }
        Model: "Model::box" {
            Vertices: 0,0,0,100,0,0,0,100,0
            PolygonVertexIndex: 0,1,-3
            MaterialAssignation: "AllSame"
            Materials: 0
            Shape: "bulge" {
                Indexes: 0
                Vertices: 0,0,100
            }
        }
        Takes: {
            Take: "grow" {
                LocalTime: 0,46186158000
                Model: "Model::box" {
                    Channel: "bulge (Shape)" {
                        Default: 0
                        KeyVer: 4005
                        KeyCount: 2
                        Key: 0,0,L,46186158000,100,L
                    }
                }
            }
        }"#;
    let model = Importer::default().load_bytes("box.fbx", text.as_bytes()).unwrap();
    assert_eq!(model.clips()[0].morphs[0].weight.sample(0.25), Some(0.25));
}

#[test]
fn a_blend_shape_passes_through_its_in_between() {
    let shape = |id, offset| {
        format!(
            "Geometry: {id}, \"Geometry::s\", \"Shape\" {{\nIndexes: *1 {{\na: 0\n}}\nVertices: *3 {{\na: {offset}\n}}\n}}\n"
        )
    };
    let objects = shape(62, "0,0,100")
        + &shape(63, "-100,0,0")
        + "Deformer: 60, \"Deformer::shapes\", \"BlendShape\" {\n}\n"
        + "Deformer: 61, \"SubDeformer::shapes.reach\", \"BlendShapeChannel\" {\nDeformPercent: 0\nFullWeights: *2 {\na: 50,100\n}\n}";
    let connections = "C: \"OO\",60,10\nC: \"OO\",61,60\nC: \"OO\",62,61\nC: \"OO\",63,61";
    let model = load(&[
        (END_OF_OBJECTS, &more(&objects, connections)),
        (r#"52,21, "Lcl Rotation""#, r#"52,61, "DeformPercent""#),
        ("d|X", "d|DeformPercent"),
        (r#"52, "d|Z""#, r#"52, "d|DeformPercent""#),
        ("a: 0,90", "a: 0,100"),
    ]);
    assert_eq!(model.morph_names(), ["reach at 50%", "reach"]);
    for (time, expected) in [(0.25, [0.0, 1.0, 0.5]), (0.5, [0.0, 1.0, 1.0]), (0.75, [-0.5, 1.0, 0.5])] {
        assert!(posed(&model, 0, time)[0].abs_diff_eq(expected.into(), 1e-4), "at {time}");
    }
}

#[test]
fn a_dual_quaternion_skin_says_so() {
    let model = load(&[("Version: 101", "Version: 101\nSkinningType: \"DualQuaternion\"")]);
    assert_eq!(model.meshes()[0].vertices.dual_quaternion_weights, [1.0; 3]);
}

#[test]
fn phong_becomes_metallic_roughness() {
    let opaque = load(&[]).materials()[0].clone();
    assert_eq!((opaque.base_color, opaque.metallic, opaque.roughness), (Vec4::new(1.0, 0.5, 0.25, 1.0), 0.0, 0.5));
    assert!(opaque.double_sided && opaque.alpha == AlphaMode::Opaque);
    let transparent = load(&[(r#""A",0,0,0"#, r#""A",0.25,0.25,0.25"#)]).materials()[0].clone();
    assert_eq!((transparent.base_color.w, transparent.alpha), (0.75, AlphaMode::Blend));
}

#[test]
fn an_opacity_map_becomes_the_base_colours_alpha() {
    let texture = |id, file| format!("Texture: {id}, \"Texture::t\", \"\" {{\nRelativeFilename: \"{file}\"\n}}\n");
    let objects = texture(70, r"..\maps\colour.png") + &texture(71, "holes.png");
    let connections = "C: \"OP\",70,40, \"DiffuseColor\"\nC: \"OP\",71,40, \"TransparentColor\"";
    let scratch = Scratch::new();
    let path = scratch.write("arm.fbx", edited(ARM, &[(END_OF_OBJECTS, &more(&objects, connections))]));
    scratch.write("arm.fbm/colour.png", png(&[[10, 20, 30, 255]]));
    let without = import::load(&path).unwrap();
    assert_eq!((codes(&without), without.materials()[0].alpha), (vec![Code::MissingTexture], AlphaMode::Opaque));

    for (grey, alpha) in [(0, AlphaMode::Mask(0.5)), (100, AlphaMode::Blend)] {
        scratch.write("holes.png", png(&[[grey, grey, grey, 255], [255; 4]]));
        let model = import::load(&path).unwrap();
        assert_eq!((model.materials()[0].base_color, model.materials()[0].alpha), (Vec4::ONE, alpha));
        assert_eq!(model.images().len(), 1);
        assert_eq!(model.images()[0].rgba, [10, 20, 30, grey, 10, 20, 30, 255]);
    }
}

/// Every clip of the demo's insect must move alike in its two formats.
pub fn assert_insects_agree(importer: &Importer) {
    let reference = import::load(asset("insect.glb")).unwrap();
    for name in ["insect.glb", "insect.fbx"] {
        let model = importer.load(asset(name)).unwrap();
        assert_eq!((model.clips().len(), model.findings()), (3, &[][..]));
        for (index, clip) in reference.clips().iter().enumerate() {
            let (own, time) = (model.find_clip(&clip.name).unwrap(), clip.duration * 0.37);
            assert_same_points(&posed(&model, own, time), &posed(&reference, index, time), (name, &clip.name));
        }
    }
}

#[test]
fn the_insect_moves_alike_as_glb_and_as_fbx() {
    assert_insects_agree(&Importer::default());
}

#[test]
fn only_a_physically_based_material_has_a_coat_or_transmission() {
    assert_eq!(load(&[]).material_extensions(), [MaterialExtensions::default()]);
    let number = |(name, value)| format!("P: \"3dsMax|Parameters|{name}\", \"Float\", \"\", \"A\",{value}\n");
    let terms = [("coating", 0.5), ("coat_roughness", 0.25), ("transparency", 0.75), ("trans_ior", 1.25)].map(number);
    let class = "P: \"3dsMax|ClassIDa\", \"int\", \"Integer\", \"\",1030429932\n\
        P: \"3dsMax|ClassIDb\", \"int\", \"Integer\", \"\",-559038463\n";
    let physical = format!("{class}{}P: \"DiffuseColor\"", terms.concat());
    let model = load(&[("\"phong\"", "\"unknown\""), ("P: \"DiffuseColor\"", &physical)]);
    let terms = &model.material_extensions()[0];
    assert_eq!([terms.clearcoat, terms.clearcoat_roughness, terms.transmission, terms.ior], [0.5, 0.25, 0.75, 1.25]);
    assert_eq!(model.materials()[0].alpha, AlphaMode::Opaque);
}

#[test]
fn authored_tangents_are_kept_with_the_sign_of_their_binormals() {
    let layer = |kind: &str, vector: &str| {
        format!(
            "LayerElement{kind}: 0 {{\nMappingInformationType: \"ByPolygonVertex\"\n\
            ReferenceInformationType: \"Direct\"\n{kind}s: *9 {{\na: {vector},{vector},{vector}\n}}\n}}\n"
        )
    };
    let layers = [layer("Normal", "0,0,1"), layer("Tangent", "0,1,0"), layer("Binormal", "1,0,0")].concat();
    let elements = ["Normal", "Tangent", "Binormal"]
        .map(|kind| format!("LayerElement: {{\nType: \"LayerElement{kind}\"\nTypedIndex: 0\n}}\n"));
    let texture = "Texture: 41, \"Texture::bumps\", \"\" {\nRelativeFilename: \"bumps.png\"\n}";
    let text = edited(
        ARM,
        &[
            ("\t\tLayer: 0 {\n", &format!("{layers}Layer: 0 {{\n{}", elements.concat())),
            (END_OF_OBJECTS, &more(texture, r#"C: "OP",41,40, "NormalMap""#)),
        ],
    );
    let scratch = Scratch::new();
    scratch.write("bumps.png", png(&[[128, 128, 255, 255]]));
    let model = import::load(scratch.write("arm.fbx", text)).unwrap();
    assert_eq!(model.meshes()[0].tangents, [Vec4::new(0.0, 1.0, 0.0, -1.0); 3]);
}
