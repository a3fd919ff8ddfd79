//! Reads a `<skin>`, and binds it to the skeleton that its instance names.

use glam::Affine3A;

use super::arrays::{self, Table, input, required_input};
use super::document::Document;
use super::nodes::{Hierarchy, NAMES};
use super::transforms::{Kind, TransformElement, from_rows};
use super::xml::Element;
use crate::import::ReadError;
use crate::model::raw::Binding;
use crate::model::{Code, Influence, Influences};

#[derive(Default)]
pub(super) struct Skin {
    pub bindings: Vec<Binding>,
    /// For each of the geometry's points.
    pub influences: Influences,
}

/// `instance` is the `<instance_controller>`, and `node` is where it stands.
pub(super) fn read<'a>(
    document: &Document<'a>,
    hierarchy: &Hierarchy,
    skin: Element<'a>,
    instance: Element,
    node: usize,
) -> Result<Skin, ReadError> {
    let (Some(joints), Some(weights)) = (skin.child("joints"), skin.child("vertex_weights")) else {
        return Err(skin.error("lacks its <joints> or <vertex_weights>"));
    };
    let bind_shape = match skin.child("bind_shape_matrix").filter(|matrix| !matrix.text().is_empty()) {
        Some(matrix) => TransformElement::read(matrix, Kind::Matrix)?.matrix(),
        None => Affine3A::IDENTITY,
    };
    let names = arrays::names(document, required_input(joints, "JOINT")?)?;
    let matrices = Table::read(document, required_input(joints, "INV_BIND_MATRIX")?)?;
    let inverse_binds = matrices.values().as_chunks().0;
    if inverse_binds.len() < names.len() {
        let (matrices, joints) = (inverse_binds.len(), names.len());
        return Err(skin.error(format_args!("names {joints} joints, and has {matrices} inverse bind matrices")));
    }

    let root = |url: Element| hierarchy.find_near(node, "id", document.get(url.text(), &["node"])?.attribute("id")?);
    let roots: Vec<usize> = instance.children("skeleton").filter_map(root).collect();
    document.reserve(names.len(), size_of::<Binding>() + roots.len())?;
    let mut bindings = Vec::new();
    let mut binding_indices = Vec::new();
    for (name, inverse_bind) in names.iter().zip(inverse_binds) {
        let joint = find_joint(hierarchy, &roots, node, name);
        binding_indices.push(joint.map(|_| bindings.len() as u32));
        match joint {
            Some(node) => bindings.push(Binding { node, node_from_mesh: from_rows(inverse_bind) * bind_shape }),
            None => document.warn(Code::MissingJoint, "a skin names a joint that has no node", name),
        }
    }

    // Joint -1 stands for the bind shape itself, which stays where the scene has it.
    let bind_shape_index = bindings.len() as u32;
    let influences = read_weights(document, weights, |joint| match usize::try_from(joint) {
        Ok(joint) => binding_indices.get(joint).copied(),
        Err(_) => Some(Some(bind_shape_index)),
    })?;
    if influences.iter().flatten().any(|influence| influence.joint == bind_shape_index) {
        bindings.push(Binding { node: 0, node_from_mesh: bind_shape });
    }
    Ok(Skin { bindings, influences })
}

/// A joint's name is its sid under one of the skeleton's roots. Exporters also use ids and names, and omit roots.
fn find_joint(hierarchy: &Hierarchy, roots: &[usize], mesh_node: usize, name: &str) -> Option<usize> {
    let under_roots = |attribute| roots.iter().find_map(|&root| hierarchy.find_under(root, attribute, name));
    let near = roots.first().copied().unwrap_or(mesh_node);
    let anywhere = || NAMES.into_iter().find_map(|attribute| hierarchy.find_near(near, attribute, name));
    under_roots("sid").or_else(|| under_roots("id")).or_else(anywhere)
}

/// `binding_of` gives nothing for a joint that is out of range, and no binding for one without a node.
fn read_weights<'a>(
    document: &Document<'a>,
    element: Element<'a>,
    binding_of: impl Fn(i32) -> Option<Option<u32>>,
) -> Result<Influences, ReadError> {
    let offset = |input: Element| input.count("offset").unwrap_or(0);
    let stride = element.children("input").map(offset).max().unwrap_or(0) + 1;
    let weight_input = required_input(element, "WEIGHT")?;
    let (joint_offset, weight_offset) = (input(element, "JOINT").map_or(0, offset), offset(weight_input));
    let weights = Table::read(document, weight_input)?;
    let list = |tag| {
        let Some(list) = element.child(tag) else { return Ok(Vec::new()) };
        document.reserve(list.text().len(), 4)?;
        list.integers()
    };
    let (counts, indices) = (list("vcount")?, list("v")?);
    let needed: usize = counts.iter().map(|count| count.unsigned_abs() as usize).sum();
    if needed.saturating_mul(stride) != indices.len() {
        let found = indices.len() / stride;
        return Err(element.error(format_args!("has {found} weights, and its <vcount> adds up to {needed}")));
    }

    let mut pairs = indices.chunks(stride);
    let mut influences = Influences::default();
    let mut list = Vec::new();
    for count in counts {
        for pair in pairs.by_ref().take(count.unsigned_abs() as usize) {
            let joint = pair[joint_offset];
            let binding = binding_of(joint)
                .ok_or_else(|| element.error(format_args!("uses joint {joint}, which its skin lacks")))?;
            let [weight] = weights.row(pair[weight_offset] as usize, [0.0])?;
            list.extend(binding.filter(|_| weight != 0.0).map(|joint| Influence { joint, weight }));
        }
        influences.push(list.drain(..));
    }
    Ok(influences)
}
