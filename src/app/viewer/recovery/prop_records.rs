//! Converts between edits of props and their records in a recovery file.
//!
//! In a file that has been saved, a prop is one of the model's own rigid meshes. Its records then move and hide that.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::{Quat, Vec3};

use super::format::{Offset, PropRecord, Reference};
use super::records::{Resolver, absolute, node};
use crate::app::error::Result;
use crate::app::prop_args::load_prop;
use crate::app::viewer::changes::{PropEdit, attachment_index};
use crate::import::Importer;
use crate::math::Transform;
use crate::model::{Model, Prop};

/// `model` is the one before the edit.
pub fn from_edit(edit: &PropEdit, model: &Model) -> PropRecord {
    match edit {
        PropEdit::Attach { index, prop, joint, offset } => attach(*index, prop, node(*joint, model), offset),
        PropEdit::Detach(id) => PropRecord::Detach(node(*id, model)),
        PropEdit::Move(id, offset) => PropRecord::Move(node(*id, model), from_transform(offset)),
        PropEdit::Hide(hidden) => hide(model.hidden_meshes(), hidden, model),
    }
}

/// What gives a model, as its file has it, the props and hidden meshes that it has now.
pub fn from_model(model: &Model) -> Vec<PropRecord> {
    let hidden = Some(model.hidden_meshes()).filter(|hidden| !hidden.is_empty());
    let mut records = Vec::from_iter(hidden.map(|hidden| hide(&BTreeSet::new(), hidden, model)));
    for (index, attachment) in model.attachments().iter().enumerate() {
        let offset = &model.skeleton().rest()[attachment.node.index()];
        records.push(attach(index, &attachment.prop, node(attachment.joint, model), offset));
    }
    records
}

fn attach(index: usize, prop: &Prop, joint: Reference, offset: &Transform) -> PropRecord {
    let file = prop.path.as_deref().map(absolute).unwrap_or_default();
    PropRecord::Attach { index, file, name: prop.name().into(), joint, offset: from_transform(offset) }
}

fn hide(before: &BTreeSet<usize>, after: &BTreeSet<usize>, model: &Model) -> PropRecord {
    let mesh = |&mesh: &usize| {
        let name = model.own_mesh_label(mesh);
        Reference { index: namesakes(model, name).take_while(|&other| other < mesh).count(), name: name.into() }
    };
    PropRecord::Hide {
        hidden: after.difference(before).map(mesh).collect(),
        shown: before.difference(after).map(mesh).collect(),
    }
}

fn namesakes<'a>(model: &'a Model, name: &'a str) -> impl Iterator<Item = usize> + 'a {
    (0..model.own_meshes().len()).filter(move |&mesh| model.own_mesh_label(mesh) == name)
}

fn from_transform(Transform { translation, rotation, scale }: &Transform) -> Offset {
    (translation.to_array(), rotation.to_array(), scale.to_array())
}

fn to_transform((translation, rotation, scale): Offset) -> Transform {
    Transform { translation: Vec3::from(translation), rotation: Quat::from_array(rotation), scale: Vec3::from(scale) }
}

/// Whether the model's node of this name hangs from `joint` at `offset`.
fn is_placed(model: &Model, name: &str, joint: &Reference, offset: Offset) -> bool {
    let skeleton = model.skeleton();
    skeleton.find(name).is_some_and(|node| {
        skeleton.parent(node).is_some_and(|parent| skeleton.name(parent) == joint.name)
            && skeleton.rest()[node.index()].to_affine().abs_diff_eq(to_transform(offset).to_affine(), 1e-5)
    })
}

/// None if the model lacks what the record names. `files` gains those that are read for a prop.
pub fn to_edit(
    record: PropRecord,
    resolver: &mut Resolver,
    importer: &Importer,
    files: &mut Vec<PathBuf>,
) -> Result<Option<PropEdit>> {
    let model = resolver.model;
    let hidden = model.hidden_meshes();
    let named = |name: &str| BTreeSet::from_iter(namesakes(model, name));
    let is_hidden = |name: &str| !named(name).is_disjoint(hidden);
    // A prop that was saved and taken off is only hidden here, so the next of its name has been given a number.
    let mut prop_node = |prop: Reference| {
        let is_numbered = |name: &str| name.rsplit_once(' ').is_some_and(|(stem, _)| stem == prop.name);
        let successor = model.attachments().iter().find(|own| is_hidden(&prop.name) && is_numbered(own.prop.name()));
        successor.map(|own| own.node).or_else(|| resolver.node(prop))
    };
    let edit = match record {
        PropRecord::Attach { name, joint, offset, .. }
            if is_hidden(&name) && is_placed(model, &name, &joint, offset) =>
        {
            Some(PropEdit::Hide(hidden - &named(&name)))
        }
        PropRecord::Attach { index, file, name, joint, offset } => {
            let Some(joint) = resolver.node(joint) else { return Ok(None) };
            let (prop, read) = load_prop(Path::new(&file), importer)?;
            files.extend(read);
            let index = index.min(model.attachments().len());
            Some(PropEdit::Attach { index, prop: prop.renamed(&name), joint, offset: to_transform(offset) })
        }
        PropRecord::Detach(prop) => prop_node(prop).map(|node| match attachment_index(model, node) {
            Some(_) => PropEdit::Detach(node),
            None => PropEdit::Hide(hidden | &named(model.skeleton().name(node))),
        }),
        PropRecord::Move(prop, offset) => prop_node(prop).map(|node| PropEdit::Move(node, to_transform(offset))),
        PropRecord::Hide { hidden: more, shown } => {
            let mut find = |mesh: Reference| {
                let found = namesakes(model, &mesh.name).nth(mesh.index);
                if found.is_none() && !resolver.missing.contains(&mesh.name) {
                    resolver.missing.push(mesh.name);
                }
                found
            };
            let [more, shown] = [more, shown].map(|meshes| meshes.into_iter().filter_map(&mut find).collect());
            Some(&(hidden | &more) - &shown).filter(|new| new != hidden).map(PropEdit::Hide)
        }
    };
    edit.iter().try_for_each(|edit| edit.check(model))?;
    Ok(edit)
}
