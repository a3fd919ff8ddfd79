//! Walks the stage: makes its nodes and their tracks, and lists its geometry, skeletons and animations.

use std::rc::Rc;

use super::point_instancer;
use super::prim::Prim;
use super::shapes;
use super::stage::{MAX_DEPTH, Stage};
use super::transforms::{TransformStack, decompose, has_shear, split_shear};
use super::values::Numbers;
use crate::animation::Node;
use crate::import::axes::{UpAxis, to_metres_y_up};
use crate::import::visibility::{Visibility, only_changes};
use crate::math::Transform;
use crate::model::raw::Channel;
use crate::model::{Code, ModelError, limits};

/// The node that turns the stage to metres with Y up.
pub(super) const ROOT: usize = 0;

#[derive(Default)]
pub(super) struct Hierarchy<'a> {
    /// The meshes and shapes that are ever shown.
    pub geometry: Vec<Placed<'a>>,
    pub skeletons: Vec<Placed<'a>>,
    pub animations: Vec<Prim<'a>>,
    /// The tracks of the stage's own clip, so far.
    pub channels: Vec<Channel>,
}

/// A prim where it stands. A point instancer places one prim many times.
pub(super) struct Placed<'a> {
    pub prim: Prim<'a>,
    pub context: Context,
}

/// What a prim passes on to its children.
#[derive(Clone)]
pub(super) struct Context {
    pub node: usize,
    /// The node of the nearest point instance that it is part of, or else [`ROOT`].
    pub instance: usize,
    /// Through the stage's own clip.
    pub visibility: Rc<Visibility>,
    purpose: Purpose,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Default,
    Render,
    Proxy,
    Guide,
}

impl<'a> Hierarchy<'a> {
    pub fn read(stage: &'a Stage, nodes: &mut Vec<Node>) -> Result<Self, ModelError> {
        nodes.push(Node { transform: stage_transform(stage), ..Node::default() });
        let visibility = Rc::new(Visibility::constant(true, 1));
        let context = Context { node: ROOT, instance: ROOT, visibility, purpose: Purpose::Default, depth: 0 };
        let mut hierarchy = Self::default();
        for prim in stage.root().iter().flat_map(Prim::children) {
            hierarchy.visit(prim, &context, nodes)?;
        }
        stage.check()?;
        // A proxy stands in for what is rendered.
        if hierarchy.geometry.iter().any(|placed| placed.context.purpose == Purpose::Render) {
            hierarchy.geometry.retain(|placed| placed.context.purpose != Purpose::Proxy);
        }
        Ok(hierarchy)
    }

    fn visit(&mut self, prim: Prim<'a>, parent: &Context, nodes: &mut Vec<Node>) -> Result<(), ModelError> {
        limits::check("or more levels of prims", parent.depth + 1, MAX_DEPTH)?;
        prim.stage.reserve(1, size_of::<Placed>() + size_of::<Node>() + prim.name().len())?;
        let type_name = prim.type_name();
        if ["Material", "Shader", "NodeGraph", "GeomSubset", "BlendShape"].contains(&type_name) {
            return Ok(());
        }
        let children = if type_name == "PointInstancer" { Vec::new() } else { prim.children() };
        let is_geometry = type_name == "Mesh" || shapes::is_shape(type_name);
        let mut context = Context {
            visibility: visibility(&prim, &parent.visibility)?,
            purpose: purpose(&prim).unwrap_or(parent.purpose),
            depth: parent.depth + 1,
            ..*parent
        };
        // Scopes, and cameras or lights that carry nothing, need no node.
        let is_camera_or_light = type_name == "Camera" || type_name.contains("Light");
        let is_transformable = !["", "Scope"].contains(&type_name);
        if !is_transformable && prim.texts("xformOpOrder").is_some_and(|order| !order.is_empty()) {
            prim.warn(Code::SkippedData, "the transform of a scope or of a prim without a type is ignored");
        }
        let is_moved = is_transformable && prim.has("xformOpOrder") && !(is_camera_or_light && children.is_empty());
        if is_geometry || is_moved || type_name == "Xform" {
            context.node = self.add_prim_node(&prim, parent.node, nodes)?;
        }
        let is_shown = context.purpose != Purpose::Guide && !context.visibility.is_always(false);
        let placed = || Placed { prim: prim.clone(), context: context.clone() };
        match type_name {
            "Skeleton" => self.skeletons.push(placed()),
            "SkelAnimation" if context.instance == ROOT => self.animations.push(prim.clone()),
            _ if !is_shown => {}
            _ if is_geometry => self.geometry.push(placed()),
            "PointInstancer" => self.visit_instances(&prim, &context, nodes)?,
            "Points" | "BasisCurves" | "NurbsCurves" | "HermiteCurves" => {
                prim.warn(Code::UnsupportedFeature, "points and curves are not drawn");
            }
            "NurbsPatch" | "TetMesh" | "Volume" | "GenerativeProcedural" => {
                prim.warn(Code::UnsupportedFeature, "NURBS, volumes and procedurals are not read");
            }
            _ => {}
        }
        children.into_iter().try_for_each(|child| self.visit(child, &context, nodes))
    }

    fn add_prim_node(&mut self, prim: &Prim, parent: usize, nodes: &mut Vec<Node>) -> Result<usize, ModelError> {
        let stack = TransformStack::read(prim);
        let mut parent = if stack.is_reset { ROOT } else { parent };
        let mut matrix = stack.at(prim.stage.timeline.start);
        if stack.is_animated() {
            self.channels.extend(stack.channels(prim, nodes.len())?);
        } else if has_shear(matrix) {
            let (outer, inner) = split_shear(matrix);
            parent = add_node(nodes, format!("{} (shear)", prim.name()), parent, decompose(outer))?;
            matrix = inner;
        }
        add_node(nodes, prim.name().into(), parent, decompose(matrix))
    }

    fn visit_instances(&mut self, prim: &Prim<'a>, context: &Context, nodes: &mut Vec<Node>) -> Result<(), ModelError> {
        for (index, instance) in point_instancer::instances(prim)?.into_iter().enumerate() {
            let node = add_node(nodes, format!("{} {index}", prim.name()), context.node, instance.keys[0].1)?;
            self.channels.extend(instance.channels(node));
            self.visit(instance.prototype, &Context { node, instance: node, ..context.clone() }, nodes)?;
        }
        Ok(())
    }
}

pub(super) fn add_node(
    nodes: &mut Vec<Node>,
    name: String,
    parent: usize,
    transform: Transform,
) -> Result<usize, ModelError> {
    limits::check("or more nodes", nodes.len() + 1, limits::NODES)?;
    nodes.push(Node { name, parent: Some(parent), transform });
    Ok(nodes.len() - 1)
}

fn stage_transform(stage: &Stage) -> Transform {
    const CENTIMETRE: f32 = 0.01;
    let stated = stage.metadata("metersPerUnit").as_ref().and_then(Numbers::new);
    let mut unit = stated.map_or(CENTIMETRE, |unit| unit.scalar(0) as f32);
    if !(unit.is_normal() && unit > 0.0) {
        stage.files.faults.warn(Code::SkippedData, "its unit is unusable, and is taken as 1 cm", &unit.to_string());
        unit = CENTIMETRE;
    }
    let is_z_up = stage.metadata("upAxis").is_some_and(|axis| axis.as_str() == Some("Z"));
    to_metres_y_up(if is_z_up { UpAxis::Z } else { UpAxis::Y }, unit)
}

fn purpose(prim: &Prim) -> Option<Purpose> {
    Some(match prim.text("purpose")?.as_str() {
        "render" => Purpose::Render,
        "proxy" => Purpose::Proxy,
        "guide" => Purpose::Guide,
        _ => Purpose::Default,
    })
}

fn visibility(prim: &Prim, inherited: &Rc<Visibility>) -> Result<Rc<Visibility>, ModelError> {
    let timeline = prim.stage.timeline;
    let mut switches = Vec::new();
    for (time, value) in prim.raw_samples("visibility") {
        let is_shown = value.as_str() != Some("invisible");
        if switches.is_empty() || time <= timeline.start {
            switches = vec![(0.0, is_shown)];
        } else if timeline.end.is_none_or(|end| time <= end) {
            switches.push((timeline.seconds(time), is_shown));
        }
    }
    if switches.iter().all(|switch| switch.1) {
        return Ok(inherited.clone());
    }
    prim.stage.reserve(switches.len() + inherited.clips[0].len(), size_of::<(f32, bool)>())?;
    Ok(Visibility { at_rest: switches[0].1, clips: vec![only_changes(switches)] }.and(inherited).into())
}
