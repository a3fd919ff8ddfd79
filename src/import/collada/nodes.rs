//! Flattens the visual scene into nodes, with a copy of a node for each time that it is instanced.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::document::Document;
use super::transforms;
use super::xml::{ELEMENT_BYTES, Element};
use crate::animation::Node;
use crate::import::axes::{UpAxis, to_metres_y_up};
use crate::import::{ReadError, text};
use crate::math::Transform;
use crate::model::{Code, limits};

/// The attributes that name a node, likeliest first.
pub(super) const NAMES: [&str; 3] = ["id", "sid", "name"];

/// The raw model's nodes in depth-first order, so that a subtree is a range. The first is the scene.
pub(super) struct Hierarchy<'a> {
    pub elements: Vec<Element<'a>>,
    parents: Vec<Option<usize>>,
    subtree_ends: Vec<usize>,
    /// By attribute and its value, in rising order.
    by_name: HashMap<(&'a str, &'a str), Vec<usize>>,
    by_element: HashMap<usize, Vec<usize>>,
}

impl<'a> Hierarchy<'a> {
    pub fn read(document: &Document<'a>, nodes: &mut Vec<Node>) -> Result<Self, ReadError> {
        let (elements, parents): (Vec<_>, Vec<_>) = without_cameras_and_lights(flatten(document)?).into_iter().unzip();
        nodes.push(Node { transform: scene_transform(document), ..Node::default() });
        let (mut by_name, mut by_element) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, &element) in elements.iter().enumerate().skip(1) {
            let name = element.label(&NAMES);
            let matrix = transforms::product(&transforms::read(element)?);
            let transform = Transform::from_affine(matrix);
            let size = transform.scale.abs().max_element();
            if matrix.is_finite() && !transform.to_affine().matrix3.abs_diff_eq(matrix.matrix3, size / 100.0) {
                document.warn(Code::UnsupportedFeature, "the shear of a node is lost", name);
            }
            nodes.push(Node { name: name.into(), parent: parents[index], transform });
            by_element.entry(element.index()).or_default().push(index);
            for attribute in NAMES {
                if let Some(value) = element.attribute(attribute) {
                    by_name.entry((attribute, value)).or_default().push(index);
                }
            }
        }
        let mut subtree_ends: Vec<usize> = (1..=elements.len()).collect();
        for (index, parent) in parents.iter().enumerate().rev() {
            if let &Some(parent) = parent {
                subtree_ends[parent] = subtree_ends[parent].max(subtree_ends[index]);
            }
        }
        Ok(Self { elements, parents, subtree_ends, by_name, by_element })
    }

    pub fn has_joints(&self) -> bool {
        self.elements.iter().copied().any(is_joint)
    }

    pub fn breadth_first(&self) -> Vec<usize> {
        let mut depths = Vec::new();
        for parent in &self.parents {
            depths.push(parent.map_or(0, |parent| depths[parent] + 1));
        }
        let mut nodes: Vec<usize> = (0..depths.len()).collect();
        nodes.sort_by_key(|&node| depths[node]);
        nodes
    }

    /// The nodes that were made from a `<node>`.
    pub fn instances(&self, element: Element) -> &[usize] {
        self.by_element.get(&element.index()).map_or(&[], Vec::as_slice)
    }

    /// The first node, at or below `root`, whose attribute has this value.
    pub fn find_under(&self, root: usize, attribute: &str, value: &str) -> Option<usize> {
        first_in(self.by_name.get(&(attribute, value))?, root..self.subtree_ends[root])
    }

    /// Of the nodes whose attribute has this value, the closest relative of `node`.
    pub fn find_near(&self, node: usize, attribute: &str, value: &str) -> Option<usize> {
        match self.by_name.get(&(attribute, value))?.as_slice() {
            &[only] => Some(only),
            candidates => std::iter::successors(Some(node), |&node| self.parents[node])
                .find_map(|ancestor| first_in(candidates, ancestor..self.subtree_ends[ancestor])),
        }
    }
}

fn first_in(sorted: &[usize], range: Range<usize>) -> Option<usize> {
    let first = sorted.get(sorted.partition_point(|&node| node < range.start))?;
    range.contains(first).then_some(*first)
}

fn is_joint(node: Element) -> bool {
    node.attribute("type") == Some("JOINT")
}

/// The scene and each of its nodes, with the index of its parent.
fn flatten<'a>(document: &Document<'a>) -> Result<Vec<(Element<'a>, Option<usize>)>, ReadError> {
    let instance = document.root.child("scene").and_then(|scene| scene.child("instance_visual_scene"));
    let chosen = instance.and_then(|instance| document.get(instance.attribute("url")?, &["visual_scene"]));
    let scene = chosen.or_else(|| document.library("library_visual_scenes", "visual_scene").next());
    let mut pending = vec![(scene.ok_or("it has no <visual_scene>")?, None)];
    let mut nodes: Vec<(Element, Option<usize>)> = Vec::new();
    // The nodes from the scene down to the latest, and their elements.
    let (mut path, mut path_elements) = (Vec::<usize>::new(), HashSet::new());
    while let Some((element, parent)) = pending.pop() {
        while let Some(left) = path.pop_if(|last| Some(*last) != parent) {
            path_elements.remove(&nodes[left].0.index());
        }
        if !path_elements.insert(element.index()) {
            return Err(element.error("holds an instance of itself"));
        }
        let index = nodes.len();
        path.push(index);
        nodes.push((element, parent));
        limits::check("nodes", nodes.len(), limits::NODES)?;
        let own_bytes: usize = element.all_children().map(|child| ELEMENT_BYTES + child.text().len()).sum();
        document.reserve(1, own_bytes + ELEMENT_BYTES + element.label(&NAMES).len())?;

        let instanced = element.children("instance_node");
        let instanced = instanced.filter_map(|instance| document.follow(instance, "url", &["node", "visual_scene"]));
        let first_child = pending.len();
        pending.extend(element.children("node").chain(instanced).map(|child| (child, Some(index))));
        pending[first_child..].reverse();
    }
    Ok(nodes)
}

/// In a file without meshes every node is drawn as a joint, so those that only place a camera or a light must go.
fn without_cameras_and_lights(nodes: Vec<(Element, Option<usize>)>) -> Vec<(Element, Option<usize>)> {
    let has_any = |node: Element, tags: [&str; 2]| node.all_children().any(|child| tags.contains(&child.tag()));
    if nodes.iter().any(|&(node, _)| has_any(node, ["instance_geometry", "instance_controller"])) {
        return nodes;
    }
    let (mut is_kept, mut has_dropped_child) = (vec![false; nodes.len()], vec![false; nodes.len()]);
    is_kept[0] = true;
    for (index, &(node, parent)) in nodes.iter().enumerate().rev() {
        let places_equipment = has_dropped_child[index] || has_any(node, ["instance_camera", "instance_light"]);
        is_kept[index] |= is_joint(node) || !places_equipment;
        if let Some(parent) = parent {
            is_kept[parent] |= is_kept[index];
            has_dropped_child[parent] |= !is_kept[index];
        }
    }
    let (mut kept, mut new_indices) = (Vec::new(), Vec::new());
    for ((node, parent), is_kept) in nodes.into_iter().zip(is_kept) {
        new_indices.push(kept.len());
        if is_kept {
            kept.push((node, parent.map(|parent| new_indices[parent])));
        }
    }
    kept
}

/// From the file's unit and up axis to metres with Y up.
fn scene_transform(document: &Document) -> Transform {
    let setting = |tag| document.root.child("asset")?.child(tag);
    let stated = setting("unit").and_then(|unit| unit.attribute("meter")).unwrap_or("1");
    let metres = text::number(stated.trim()).filter(|metres| metres.is_finite() && *metres > 0.0);
    if metres.is_none() {
        document.warn(Code::InconsistentData, "the unit is not a length, and is taken as a metre", stated);
    }
    let up = match setting("up_axis").map(|axis| axis.text().to_ascii_uppercase()).as_deref() {
        Some("X_UP") => UpAxis::X,
        Some("Z_UP") => UpAxis::Z,
        _ => UpAxis::Y,
    };
    to_metres_y_up(up, metres.unwrap_or(1.0))
}
