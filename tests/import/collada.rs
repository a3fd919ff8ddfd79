//! The Collada reader: scenes, meshes, skins, morphs and materials.

use fastrand::Rng;
use rigview::glam::{Mat4, Vec2, Vec3, Vec4};
use rigview::import::Importer;
use rigview::model::{AlphaMode, Code, Model, TextureWrap};

use crate::support::collada::{self, load, source};
use crate::support::*;

const TRIANGLES: &str =
    r##"<triangles count="1"><input semantic="VERTEX" source="#vertices" offset="0"/><p>0 1 2</p></triangles>"##;
const MESH_NODE: &str = r#"<node id="arm">"#;

fn names(model: &Model) -> Vec<&str> {
    model.joints().iter().map(|&joint| model.skeleton().name(joint)).collect()
}

#[test]
fn the_arm_bends_however_it_is_spelled() {
    let variants: [&[(&str, &str)]; 9] = [
        &[],
        &[("<vcount>", "<vcount> "), ("<v>", "<v>\n\t"), ("</v>", " </v>"), ("<p>", "<p>\r\n ")],
        &[("0 0 0 0 1 0", "0 0 <!-- one --> 0 0 <![CDATA[1]]>&#32;0"), (r#"meter="0.5""#, "meter='0,5'")],
        &[("Name_array", "IDREF_array"), (">shoulder elbow<", ">Armature_shoulder Armature_elbow<")],
        &[("<skeleton>#Armature_shoulder</skeleton>", "")],
        &[("Armature_elbow", "Bone.001"), ("turn", "turn.z"), (r#"name="arm""#, r#"name="R&D""#)],
        &[("turn.ANGLE", "turn(3)"), ("Armature_elbow/", "Armature_shoulder/elbow/")],
        &[("hold-times", "times"), ("hold-sampler", "sampler")],
        &[
            (r#"id="shape""#, r#"id="my arm""#),
            ("#shape", "#my%20arm"),
            (r#"id="skin""#, r#"id="arm""#),
            ("#skin", "#arm"),
        ],
    ];
    for changes in variants {
        let model = load(changes).unwrap();
        assert_eq!((model.clips().len(), model.joints().len(), model.findings()), (1, 2, &[][..]), "{changes:?}");
        arm::assert_bends(&model, 0, changes);
    }
}

#[test]
fn the_up_axis_and_the_bind_shape_matrix_count() {
    let own = r#"<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 4 0 0 0 1</bind_shape_matrix><source id="joints">"#;
    let model = load(&[(r#"<source id="joints">"#, own), ("Y_UP", "Z_UP")]).unwrap();
    assert_same_points(
        &posed(&model, 0, 1.0),
        &arm::points(1.0).map(|point| Vec3::new(point.x, 2.0, -point.y)),
        "Z up",
    );
}

#[test]
fn two_characters_with_the_same_sids_keep_their_own_joints() {
    let twin = r##"<node id="twin" sid="shoulder"><translate>6 2 0</translate>
        <node id="twin_elbow" sid="elbow"><translate>0 2 0</translate></node></node>
        <node><instance_controller url="#skin"><skeleton>#twin</skeleton></instance_controller></node><node id="arm">"##;
    let model = load(&[(MESH_NODE, twin)]).unwrap();
    let expected = [arm::points(1.0), arm::points(0.0).map(|point| point + 3.0 * Vec3::X)].concat();
    assert_same_points(&posed(&model, 0, 1.0), &expected, "twins");
}

#[test]
fn each_instance_of_a_character_has_its_own_skeleton() {
    let scene = r##"</node></library_nodes><library_visual_scenes><visual_scene id="scene">
        <node><instance_node url="#actor"/></node><node><translate>6 0 0</translate><instance_node url="#actor"/></node>
        </visual_scene></library_visual_scenes>"##;
    let library = [
        ("</visual_scene>\n  </library_visual_scenes>", "END"),
        ("<library_visual_scenes>\n    <visual_scene id=\"scene\">", r#"<library_nodes><node id="actor">"#),
        ("END", scene),
    ];
    let expected = [arm::points(1.0), arm::points(1.0).map(|point| point + 3.0 * Vec3::X)].concat();
    assert_same_points(&posed(&load(&library).unwrap(), 0, 1.0), &expected, "instances");
}

#[test]
fn a_skeleton_alone_loads_without_its_cameras_and_lights() {
    let equipment = r##"<node id="rig"><node id="camera"><instance_camera url="#c"/></node></node>
        <node id="lamp"><instance_light url="#l"/></node>"##;
    let scene =
        format!(r#"<node id="hip" type="JOINT"><node id="knee" type="JOINT">{equipment}</node></node>{equipment}"#);
    assert_eq!(names(&collada::load_scene("", &scene).unwrap()), ["hip", "knee"]);
    assert_refused(collada::load_scene("", equipment), "no triangles, joints or clips");
}

#[test]
fn a_morph_applies_before_the_skin_and_follows_its_weights() {
    for (method, tip) in [("NORMALIZED", "0 2 0 1 2 0 0 6 4"), ("RELATIVE", "0 0 0 0 0 0 0 0 4")] {
        let shape = format!(
            r##"<geometry id="long" name="Long"><mesh>{}<vertices><input semantic="POSITION" source="#p"/></vertices></mesh>
            </geometry></library_geometries>"##,
            source("p", 3, tip)
        );
        let morph = format!(
            r##"<controller id="morph"><morph source="#shape" method="{method}">{}
            <source id="shapes"><IDREF_array>long</IDREF_array></source><targets>
            <input semantic="MORPH_TARGET" source="#shapes"/><input semantic="MORPH_WEIGHT" source="#mix"/>
            </targets></morph></controller></library_controllers>"##,
            source("mix", 1, "0.25")
        );
        let keys = collada::animation("grow", "mix(0)", "0 1", "0 1", "") + "</library_animations>";
        // Blender leaves the morph out of the chain.
        for base in [r##"<skin source="#morph""##, r##"<skin source="#shape""##] {
            let model = load(&[
                ("</library_geometries>", &shape),
                ("</library_controllers>", &morph),
                ("</library_animations>", &keys),
                (r##"<skin source="#shape""##, base),
            ])
            .unwrap();
            assert_eq!((model.morph_names(), model.findings()), (&["Long".to_string()][..], &[][..]));
            assert!(posed(&model, 1, 0.0)[2].abs_diff_eq(Vec3::new(0.0, 3.0, 0.5), 1e-5), "{method} at rest");
            assert!(posed(&model, 0, 0.5)[2].abs_diff_eq(arm::points(0.5)[2] + Vec3::Z, 1e-5), "{method}");
        }
    }
}

#[test]
fn every_kind_of_face_covers_its_area() {
    // An L of area 3, and a square of area 16 round it.
    let points = source("p", 3, "2 1 0  1 1 0  1 2 0  0 2 0  0 0 0  2 0 0  -1 -1 0  3 -1 0  3 3 0  -1 3 0");
    let cases = [
        ("polylist", "<vcount>6</vcount><p>0 1 2 3 4 5</p>", 3.0),
        ("polylist", "<vcount> 4 3 </vcount><p>7 4 9 6 6 7 8</p>", 12.0),
        ("polygons", "<ph><p>6 7 8 9</p><h>5 4 3 2 1 0</h></ph>", 13.0),
        ("tristrips", "<p>6 7 9 8</p>", 16.0),
        ("trifans", "<p>1 2 3 4 5 0</p>", 3.0),
    ];
    for (tag, lists, expected) in cases {
        let library = format!(
            r##"<library_geometries><geometry id="g"><mesh>{points}<vertices id="v"><input semantic="POSITION" source="#p"/>
            </vertices><{tag}><input semantic="VERTEX" source="#v"/>{lists}</{tag}></mesh></geometry></library_geometries>"##
        );
        let model = collada::load_scene(&library, r##"<node><instance_geometry url="#g"/></node>"##).unwrap();
        let mesh = &model.meshes()[0];
        let corners =
            mesh.triangles.iter().map(|triangle| triangle.map(|corner| mesh.vertices.positions[corner as usize]));
        let areas: Vec<f32> = corners.map(|[a, b, c]| (b - a).cross(c - a).z / 2.0).collect();
        assert_eq!(areas.iter().map(|area| area.abs()).sum::<f32>(), expected, "{tag}: {areas:?}");
        assert!(areas.iter().all(|&area| area >= 0.0), "{tag} turns a face: {areas:?}");
    }
}

/// The arm with two sets of texture coordinates, and a material whose image has this content.
fn textured(image: &str) -> String {
    let triangles = source("uv", 2, "0 0 1 0.25")
        + r##"<triangles material="m"><input semantic="VERTEX" source="#vertices" offset="0"/>
        <input semantic="TEXCOORD" source="#uv" offset="1" set="1"/><input semantic="TEXCOORD" source="#uv" offset="2" set="2"/>
        <p>0 0 1 1 0 1 2 1 0</p></triangles>"##;
    let binding = r##"</skeleton><bind_material><technique_common><instance_material symbol="m" target="#paint">
        <bind_vertex_input semantic="map" input_semantic="TEXCOORD" input_set="2"/></instance_material></technique_common></bind_material>"##;
    let libraries = format!(
        r##"<library_images><image id="picture">{image}</image></library_images>
        <library_materials><material id="paint" name="Paint"><instance_effect url="#effect"/></material></library_materials>
        <library_effects><effect id="effect"><profile_COMMON>
        <newparam sid="surface"><surface><init_from>picture</init_from></surface></newparam>
        <newparam sid="reader"><sampler2D><source>surface</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
        <newparam sid="glow"><float4>0 0.5 0 1</float4></newparam>
        <technique><phong><emission><param ref="glow"/></emission><diffuse><texture texture="reader" texcoord="map"/></diffuse>
        <specular><color>1 1 1 1</color></specular><shininess><float>30</float></shininess>
        <transparent opaque="A_ZERO"><color>0 0 0 0.5</color></transparent><transparency><float>0.5</float></transparency>
        </phong></technique></profile_COMMON></effect></library_effects><scene>"##
    );
    edited("formats/arm.dae", &[(TRIANGLES, &triangles), ("</skeleton>", binding), ("<scene>", &libraries)])
}

#[test]
fn a_material_has_its_terms_and_its_embedded_image() {
    let hex: String = png(&[[1, 2, 3, 255]]).iter().map(|byte| format!("{byte:02X}")).collect();
    let text = textured(&format!("<init_from><hex>{hex}</hex></init_from>"));
    let model = Importer::default().load_bytes("arm.dae", text.as_bytes()).unwrap();
    let (mesh, material) = (&model.meshes()[0], &model.materials()[0]);
    assert_eq!((material.name.as_str(), material.emissive, material.roughness), ("Paint", Vec3::Y / 2.0, 0.5));
    assert_eq!((material.base_color, material.alpha), (Vec4::ONE.with_w(0.75), AlphaMode::Blend));
    let map = material.base_color_map.unwrap();
    assert_eq!((map.uv_set, map.wrap), (1, [TextureWrap::Clamp, TextureWrap::Repeat]));
    assert_eq!(mesh.vertices.uvs[1], [Vec2::new(1.0, 0.75), Vec2::new(1.0, 0.75), Vec2::Y]);
    assert_eq!(model.images()[0].rgba, [1, 2, 3, 255]);
}

#[test]
fn a_zae_gives_the_document_of_its_manifest_and_its_images() {
    let document = textured("<init_from>./maps/my%20skin.PNG</init_from>");
    let files: [(&str, &[u8]); 4] = [
        ("other.dae", b"<COLLADA/>"),
        ("manifest.xml", b"<dae_root>./model/arm.dae#scene</dae_root>"),
        ("model/arm.dae", document.as_bytes()),
        ("model/maps/my skin.png", &png(&[[1, 2, 3, 255]])),
    ];
    let bytes = zipped(&files);
    let model = Importer::default().load_bytes("arm.zae", &bytes).unwrap();
    arm::assert_bends(&model, 0, "zipped");
    assert_eq!(model.images()[0].rgba, [1, 2, 3, 255]);
    assert_refused(Importer::default().load_bytes("arm.zae", &bytes[..bytes.len() / 2]), "truncated");
}

#[test]
fn a_zae_follows_a_path_that_leaves_the_documents_folder() {
    let document = textured("<init_from>../maps/skin.png</init_from>");
    let (other, named) = (png(&[[9, 9, 9, 255]]), png(&[[1, 2, 3, 255]]));
    let archive =
        zipped(&[("model/arm.dae", document.as_bytes()), ("old/skin.png", &other), ("maps/skin.png", &named)]);
    let model = Importer::default().load_bytes("arm.zae", &archive).unwrap();
    assert_eq!(model.images()[0].rgba, [1, 2, 3, 255]);
}

#[test]
fn what_is_left_out_is_a_finding() {
    let lines = format!("{TRIANGLES}<lines/>");
    let cases = [
        (">shoulder elbow<", ">shoulder wrist<", Code::MissingJoint),
        ("Armature_elbow/turn", "nobody/turn", Code::TrackWithoutTarget),
        ("Armature_elbow/turn", "Armature_shoulder/turn", Code::TrackWithoutTarget),
        ("Armature_elbow/turn.ANGLE", "arm/visibility", Code::UnsupportedFeature),
        (">0 90<", ">0 45 90<", Code::InconsistentData),
        (MESH_NODE, r#"<node><instance_node url="props.dae#hat"/>"#, Code::UnsupportedFeature),
        (MESH_NODE, r##"<node><instance_geometry url="#hat"/>"##, Code::InconsistentData),
        (MESH_NODE, "<node><skew>45 0 1 0 1 0 0</skew>", Code::UnsupportedFeature),
        (TRIANGLES, &lines, Code::UnsupportedFeature),
    ];
    for (old, new, code) in cases {
        assert_eq!(codes(&load(&[(old, new)]).unwrap()).first(), Some(&code), "{new}");
    }
}

#[test]
fn a_fault_is_named_with_its_line() {
    assert_refused(load(&[("<p>0 1 2", "<p>0 1 3")]), "line 8: <float_array> has 3 items, and item 3 is used");
    assert_refused(load(&[("<vcount>1 1 1", "<vcount>1 1 2")]), "has 3 weights, and its <vcount> adds up to 4");
    assert_refused(load(&[(">0 90<", ">0 ninety<")]), "holds `ninety`, which is not a number");
    assert_refused(load(&[("</mesh>", "</mash>")]), "line 15: ");
    assert_refused(load(&[(MESH_NODE, r##"<node id="arm"><instance_node url="#arm"/>"##)]), "an instance of itself");
}

#[test]
fn depth_and_instancing_are_bounded_by_the_limits_alone() {
    let chain = r#"<node type="JOINT">"#.repeat(50_000) + &"</node>".repeat(50_000);
    assert_eq!(collada::load_scene("", &chain).unwrap().joints().len(), 50_000);
    let doubling = |level| {
        format!(r##"<node id="{level}">{}</node>"##, format!(r##"<instance_node url="#{}"/>"##, level + 1).repeat(2))
    };
    assert_refused(collada::load_scene("", &(0..40).map(doubling).collect::<String>()), "limit");
}

#[test]
fn random_transform_elements_multiply_in_order() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let (mut scene, mut world) = (String::new(), Mat4::IDENTITY);
        for _ in 0..4 {
            scene += r#"<node type="JOINT">"#;
            for _ in 0..random.usize(..4) {
                let (vector, angle) = (Vec3::from_array([(); 3].map(|()| random.f32() + 0.5)), random.f32() * 720.0);
                let (Vec3 { x, y, z }, turn) = (vector, Mat4::from_axis_angle(vector.normalize(), angle.to_radians()));
                let placed = Mat4::from_translation(vector) * turn;
                let rows = placed.transpose().to_cols_array().map(|value| value.to_string()).join(" ");
                let (text, matrix) = match random.u8(..5) {
                    0 => (format!("<translate>{x} {y} {z}</translate>"), Mat4::from_translation(vector)),
                    1 => (format!("<rotate>{x} {y} {z} {angle}</rotate>"), turn),
                    2 => (format!("<scale>{x} {x} {x}</scale>"), Mat4::from_scale(Vec3::splat(x))),
                    3 => {
                        let (target, up) = (vector - turn.z_axis.truncate(), turn.y_axis);
                        let numbers =
                            [x, y, z, target.x, target.y, target.z, up.x, up.y, up.z].map(|value| value.to_string());
                        (format!("<lookat>{}</lookat>", numbers.join(" ")), placed)
                    }
                    _ => (format!("<matrix>{rows}</matrix>"), placed),
                };
                scene += &text;
                world *= matrix;
            }
        }
        let model = collada::load_scene("", &(scene + &"</node>".repeat(4))).unwrap();
        let actual = collada::last_node(&model, 0, 0.0);
        assert!(Mat4::from(actual).abs_diff_eq(world, 1e-3), "seed {seed}: {actual} for {world}");
    }
}
