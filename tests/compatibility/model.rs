//! The released interface of `rigview::model`, but for `raw`.

use rigview::animation::{Clip, HierarchyError, Interpolation, NodeId, Pose, Skeleton, Track};
use rigview::glam::{Affine2, Affine3A, Quat, Vec2, Vec3, Vec4};
use rigview::math::Transform;
use rigview::model::raw::Channel;
use rigview::model::{
    AlphaMode, Code, Finding, Image, Influence, Influences, JointHandle, Material, Mesh, Model, ModelBuilder,
    ModelError, MorphTarget, Place, Severity, Slot, Texture, TextureWrap, Vertices, limits,
};

#[test]
fn building_and_reading_a_model() {
    let mut builder: ModelBuilder = ModelBuilder::new();
    let root: JointHandle = builder.joint("root", None::<JointHandle>, Transform::IDENTITY);
    let influence: Influence = root.pull(1f32);
    let vertices = Vertices {
        positions: Vec3::AXES.to_vec(),
        normals: vec![Vec3::Y; 3],
        uvs: [vec![Vec2::ZERO; 3], Vec::new()],
        colors: vec![Vec4::ONE; 3],
        influences: [[influence]; 3].into_iter().collect(),
        dual_quaternion_weights: Vec::new(),
    };
    let mesh: usize = builder.mesh("triangle", vertices, vec![[0u32, 1, 2]], Material::default());
    let morph: usize = builder.morph("lift", 0.5f32, mesh, vec![Vec3::Y; 3], Vec::<Vec3>::new());
    let channels: [Channel; 3] = [
        root.translation(Track::from_keys(Interpolation::Linear, [(1.0, Vec3::X)])),
        root.rotation(Track::from_keys(Interpolation::Linear, [(1.0, Quat::IDENTITY)])),
        root.scale(Track::from_keys(Interpolation::Linear, [(1.0, Vec3::ONE)])),
    ];
    let clip: usize = builder.clip("move", channels);
    assert_eq!([mesh, morph, clip], [0; 3]);
    let built: Result<Model, ModelError> = builder.build();
    let model = built.unwrap();

    let (skeleton, rest): (&Skeleton, &Pose) = (model.skeleton(), model.rest_pose());
    assert_eq!((skeleton.len(), rest.morph_weights[0]), (1, 0.5));
    let (joints, slots): (&[NodeId], &[Slot]) = (model.joints(), model.slots());
    let Slot { node, node_from_mesh } = slots[0];
    let _: (NodeId, Affine3A) = (node, node_from_mesh);
    let joint: NodeId = model.joint_of(&Slot { node, node_from_mesh });
    assert_eq!(joints, [joint]);
    let lists: (&[String], &[Material], &[Image], &[Clip], &[Finding]) =
        (model.morph_names(), model.materials(), model.images(), model.clips(), model.findings());
    assert_eq!([lists.0.len(), lists.1.len(), lists.2.len(), lists.3.len(), lists.4.len()], [1, 1, 0, 1, 0]);
    let counts: [usize; 3] = [model.vertex_count(), model.triangle_count(), model.max_influences()];
    assert_eq!(counts, [3, 1, 1]);

    let mut edited = model.clone();
    let clips: &mut Vec<Clip> = edited.clips_mut();
    clips.insert(0, Clip::default());
    let found: (Option<usize>, bool) = (edited.find_clip("move"), edited.shares_meshes_with(&model));
    assert_eq!(found, (Some(1), true));

    let meshes: &[Mesh] = model.meshes();
    let Mesh { name, vertices, triangles, material, targets, joint_count, .. } = meshes[0].clone();
    let _: (String, Vec<[u32; 3]>, usize, Vec<MorphTarget>, usize) = (name, triangles, material, targets, joint_count);
    let size: (usize, bool) = (vertices.len(), vertices.is_empty());
    assert_eq!(size, (3, false));
    let Vertices { positions, normals, uvs, colors, influences, dual_quaternion_weights } = vertices;
    let _: (Vec<Vec3>, Vec<Vec3>, [Vec<Vec2>; 2], Vec<Vec4>, Influences, Vec<f32>) =
        (positions, normals, uvs, colors, influences, dual_quaternion_weights);
}

#[test]
fn influences_and_morph_targets() {
    let influence = Influence { joint: 2, weight: 0.5 };
    let Influence { joint, weight } = influence;
    let _: (u32, f32) = (joint, weight);
    let mut influences = Influences::default();
    let () = influences.push([influence; 2]);
    let size: (usize, bool, usize) = (influences.len(), influences.is_empty(), influences.max_len());
    assert_eq!(size, (1, false, 2));
    let list: &[Influence] = influences.of(0usize);
    assert_eq!(influences.iter().len(), 1);
    assert_eq!(influences.iter().collect::<Vec<&[Influence]>>(), [list]);

    let target: MorphTarget = MorphTarget::from_dense(3usize, &[Vec3::ZERO, Vec3::X][..], &[][..]);
    assert_eq!(
        target,
        MorphTarget { morph: 3, vertices: vec![1], positions: vec![Vec3::X], normals: vec![Vec3::ZERO] }
    );
    let MorphTarget { morph, vertices, positions, normals } = target;
    let _: (usize, Vec<u32>, Vec<Vec3>, Vec<Vec3>) = (morph, vertices, positions, normals);
}

#[test]
fn materials() {
    let texture =
        Texture { image: 0, uv_set: 0, transform: Affine2::IDENTITY, wrap: [TextureWrap::Clamp; 2], nearest: true };
    let Texture { image, uv_set, transform, wrap, nearest } = texture;
    let _: (usize, usize, Affine2, [TextureWrap; 2], bool) = (image, uv_set, transform, wrap, nearest);
    match wrap[0] {
        TextureWrap::Repeat | TextureWrap::Mirror | TextureWrap::Clamp => {}
    }
    let mut material = Material {
        name: String::new(),
        base_color: Vec4::ONE,
        metallic: 0.0,
        roughness: 1.0,
        emissive: Vec3::ZERO,
        normal_scale: 1.0,
        occlusion_strength: 1.0,
        alpha: AlphaMode::Mask(0.5f32),
        double_sided: false,
        unlit: false,
        base_color_map: None,
        metallic_roughness_map: None,
        normal_map: None,
        occlusion_map: None,
        emissive_map: None,
    };
    let places: [&mut Option<Texture>; 5] = material.maps_mut();
    *places[2] = Some(texture);
    let maps: [Option<Texture>; 5] = material.maps();
    assert_eq!(maps, [None, None, Some(texture), None, None]);

    let Material {
        name,
        base_color,
        metallic,
        roughness,
        emissive,
        normal_scale,
        occlusion_strength,
        alpha,
        double_sided,
        unlit,
        base_color_map,
        metallic_roughness_map,
        normal_map,
        occlusion_map,
        emissive_map,
    } = material;
    let _: (String, Vec4, Vec3, [f32; 4], [bool; 2]) =
        (name, base_color, emissive, [metallic, roughness, normal_scale, occlusion_strength], [double_sided, unlit]);
    assert_eq!(maps, [base_color_map, metallic_roughness_map, normal_map, occlusion_map, emissive_map]);
    match alpha {
        AlphaMode::Opaque | AlphaMode::Mask(_) | AlphaMode::Blend => {}
    }

    let Image { width, height, rgba } = Image { width: 1, height: 1, rgba: vec![0; 4] };
    let _: (u32, u32, Vec<u8>) = (width, height, rgba);
}

#[test]
fn findings() {
    let codes = [
        (Code::UnweightedVertex, "unweighted-vertex"),
        (Code::NegativeWeight, "negative-weight"),
        (Code::WeightSum, "weight-sum"),
        (Code::NotFinite, "not-finite"),
        (Code::SingularBindMatrix, "singular-bind-matrix"),
        (Code::DuplicateJointName, "duplicate-joint-name"),
        (Code::MissingJoint, "missing-joint"),
        (Code::TrackWithoutTarget, "track-without-target"),
        (Code::UnsortedKeys, "unsorted-keys"),
        (Code::MissingTexture, "missing-texture"),
        (Code::UnreadableTexture, "unreadable-texture"),
        (Code::InconsistentData, "inconsistent-data"),
        (Code::UnsupportedFeature, "unsupported-feature"),
        (Code::TooManyJoints, "too-many-joints"),
        (Code::TooManyInfluences, "too-many-influences"),
        (Code::UnreadableFile, "unreadable-file"),
    ];
    for (code, name) in codes {
        let printed: &'static str = code.as_str();
        assert_eq!(printed, name);
        assert_eq!(serde_json::to_value(code).unwrap(), name);
    }
    match Code::NotFinite.severity() {
        Severity::Error => {}
        Severity::Warning => panic!("it is an error"),
    }

    let places: [Place; 2] = [Place::mesh("skin").at_vertex(3usize), Place::clip("walk").at_joint("hip")];
    let name = |name: &str| Some(name.to_owned());
    assert_eq!(places[0], Place { mesh: name("skin"), vertex: Some(3), clip: None, joint: None, time: None });
    assert_eq!(places[1], Place { mesh: None, vertex: None, clip: name("walk"), joint: name("hip"), time: None });
    let finding: Finding = Finding::new(Code::NotFinite, Place::default(), "text");
    assert_eq!(finding, Finding { code: Code::NotFinite, place: Place::default(), message: String::from("text") });
    assert_eq!(finding, Finding::new(Code::NotFinite, Place::default(), String::from("text")));
    let Finding { code, place: Place { mesh, vertex, clip, joint, time }, message } = finding;
    let _: (Code, [Option<String>; 3], Option<usize>, Option<f32>, String) =
        (code, [mesh, clip, joint], vertex, time, message);
}

#[test]
fn errors() {
    let finding = Finding::new(Code::NotFinite, Place::default(), "text");
    let errors = [
        ModelError::Hierarchy(HierarchyError::Cycle(0)),
        ModelError::Empty,
        ModelError::TooLarge { what: "nodes", count: 2usize, limit: 1usize },
        ModelError::Inconsistent(Box::new(finding)),
    ];
    assert_eq!(ModelError::from(HierarchyError::Cycle(0)), errors[0]);
    assert_eq!(ModelBuilder::new().build().unwrap_err(), errors[1]);
}

#[test]
fn limits_have_not_been_lowered() {
    const FILE_BYTES: u64 = limits::FILE_BYTES;
    const COUNTS: [usize; 3] = [limits::NODES, limits::SLOTS, limits::VERTICES];
    const TEXTURE_SIDE: u32 = limits::TEXTURE_SIDE;
    assert!(FILE_BYTES >= 2 << 30 && TEXTURE_SIDE >= 16_384);
    assert!(COUNTS[0] >= 1_000_000 && COUNTS[1] >= 65_536 && COUNTS[2] >= 50_000_000);
    let allowances: (usize, u64, u64) = (
        limits::unpacked_bytes(1usize << 20),
        limits::assimp_seconds(1usize << 20),
        limits::assimp_bytes(1usize << 20),
    );
    assert!(allowances.0 > 1 << 20 && allowances.1 > 0 && allowances.2 > 1 << 20);
}
