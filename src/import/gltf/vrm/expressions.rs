//! Reads an avatar's expressions, which version 0.x calls blend shape groups.

use std::collections::HashSet;

use ::gltf::json::Root;
use serde_json::Value;

use super::fields::{Fields, entries};
use crate::import::gltf::scene::NodeMorphs;
use crate::message::quoted_list;
use crate::model::raw::{RawModel, RawMorph};
use crate::model::vrm::{ExpressionGroup, Override};
use crate::model::{Code, Expression, Finding, Place};

/// Each preset's name in version 1.0 and in version 0.x, in the order in which expressions are listed.
const PRESETS: [(&str, Option<&str>); 18] = [
    ("happy", Some("joy")),
    ("angry", Some("angry")),
    ("sad", Some("sorrow")),
    ("relaxed", Some("fun")),
    ("surprised", None),
    ("aa", Some("a")),
    ("ih", Some("i")),
    ("ou", Some("u")),
    ("ee", Some("e")),
    ("oh", Some("o")),
    ("blink", Some("blink")),
    ("blinkLeft", Some("blink_l")),
    ("blinkRight", Some("blink_r")),
    ("lookUp", Some("lookup")),
    ("lookDown", Some("lookdown")),
    ("lookLeft", Some("lookleft")),
    ("lookRight", Some("lookright")),
    ("neutral", Some("neutral")),
];

const MATERIAL_BINDS: [&str; 3] = ["materialColorBinds", "textureTransformBinds", "materialValues"];

/// For all expressions of version 0.x, where one entry binds a morph on every node that has its mesh.
const MAX_BINDS: usize = 100_000;

/// An expression's name, its object in the file, and its binds.
type Entry<'a> = (&'a str, &'a Value, Vec<(usize, f32)>);

pub(super) fn read(groups: &Value, morphs: &[NodeMorphs], raw: &mut RawModel, fields: &mut Fields) -> Vec<Expression> {
    let mut all = Vec::new();
    for (name, object) in ["preset", "custom"].iter().flat_map(|group| entries(&groups[group])) {
        fields.enter(format!("expression {name:?}"));
        let mut binds = Vec::new();
        for bind in fields.list(object, "morphTargetBinds") {
            let morph = fields.node(&bind["node"]).and_then(|node| bound_morph(bind, &morphs[node], fields));
            binds.extend(morph.map(|morph| (morph, fields.number(bind, "weight", 1.0))));
        }
        all.push((name.as_str(), object, binds));
    }
    finish(all, raw, fields)
}

pub(super) fn read_version_0(
    master: &Value,
    root: &Root,
    morphs: &[NodeMorphs],
    raw: &mut RawModel,
    fields: &mut Fields,
) -> Vec<Expression> {
    let mut nodes_of_mesh = vec![Vec::new(); root.meshes.len()];
    for (index, node) in root.nodes.iter().enumerate() {
        node.mesh.and_then(|mesh| nodes_of_mesh.get_mut(mesh.value())).into_iter().for_each(|nodes| nodes.push(index));
    }
    let mut all = Vec::new();
    let mut bind_count = 0;
    fields.enter("blendShapeMaster".into());
    for (index, object) in fields.list(master, "blendShapeGroups").iter().enumerate() {
        let preset = object["presetName"].as_str().unwrap_or_default();
        let preset = PRESETS.iter().find(|(_, old)| old.is_some_and(|old| old.eq_ignore_ascii_case(preset)));
        let Some(name) = preset.map(|&(name, _)| name).or(object["name"].as_str()) else {
            fields.enter(format!("expression {index}"));
            fields.fault("it has no name, and is left out");
            continue;
        };
        fields.enter(format!("expression {name:?}"));
        let mut binds = Vec::new();
        for bind in fields.list(object, "binds") {
            let Some(mesh) = fields.index(&bind["mesh"], root.meshes.len(), "mesh") else { continue };
            bind_count += nodes_of_mesh[mesh].len();
            if bind_count > MAX_BINDS {
                fields.fault(format_args!("binds past the first {MAX_BINDS} of the file are left out"));
                break;
            }
            let weight = fields.number(bind, "weight", 100.0) / 100.0;
            let bound = nodes_of_mesh[mesh].iter().filter_map(|&node| bound_morph(bind, &morphs[node], fields));
            binds.extend(bound.map(|morph| (morph, weight)));
        }
        all.push((name, object, binds));
    }
    finish(all, raw, fields)
}

/// None, with no finding, for a node that is not visible.
fn bound_morph(bind: &Value, morphs: &NodeMorphs, fields: &mut Fields) -> Option<usize> {
    let morphs = morphs.as_ref()?;
    Some(morphs.start + fields.index(&bind["index"], morphs.len(), "morph target")?)
}

/// Reads what both versions have alike, and gives each expression a weight among the morphs.
fn finish(mut all: Vec<Entry>, raw: &mut RawModel, fields: &mut Fields) -> Vec<Expression> {
    all.sort_by_key(|(name, ..)| PRESETS.iter().position(|(preset, _)| preset == name).unwrap_or(PRESETS.len()));
    let (mut expressions, mut names, mut with_material_binds) = (Vec::new(), HashSet::new(), Vec::new());
    for (name, object, binds) in all {
        fields.enter(format!("expression {name:?}"));
        if !names.insert(name) {
            fields.fault("two have this name, and the second is left out");
            continue;
        }
        if MATERIAL_BINDS.iter().any(|key| !fields.list(object, key).is_empty()) {
            with_material_binds.push(name);
        }
        let overrides = ExpressionGroup::ALL.map(|group| read_override(name, object, group, fields));
        let is_binary = fields.flag(object, "isBinary");
        expressions.push(Expression { name: name.into(), morph: raw.morphs.len(), binds, is_binary, overrides });
        // Morphs pair by name, and an expression often has the name of the morph that it binds.
        raw.morphs.push(RawMorph { name: format!("{name} (expression)"), default_weight: 0.0 });
    }
    if !with_material_binds.is_empty() {
        let names = quoted_list(with_material_binds);
        let message =
            format!("these expressions also change material colours or move textures, which is not shown: {names}");
        raw.findings.push(Finding::new(Code::UnsupportedFeature, Place::default(), message));
    }
    expressions
}

fn read_override(name: &str, object: &Value, group: ExpressionGroup, fields: &mut Fields) -> Override {
    let key = match group {
        // The specification has an expression's override of its own group ignored.
        _ if ExpressionGroup::of(name) == Some(group) => return Override::None,
        ExpressionGroup::Blink => "overrideBlink",
        ExpressionGroup::LookAt => "overrideLookAt",
        ExpressionGroup::Mouth => "overrideMouth",
    };
    fields.field(object, key, Override::None, |value| match value.as_str()? {
        "none" => Some(Override::None),
        "block" => Some(Override::Block),
        "blend" => Some(Override::Blend),
        _ => None,
    })
}
