//! Reads the `[[model]]` tables of a scene file.

use glam::{EulerRot, Quat, Vec3};
use toml::de::DeValue;

use super::paths::Folder;
use super::table::Table;
use super::values::{clip, count, flag, number, point, text, within};
use crate::animation::LayerMode;
use crate::app::error::Result;
use crate::app::model_source::{BUILT_IN, Located, ModelSource, PropSource};
use crate::app::value_parsers::{self, MAX_INSTANCES};
use crate::math::Transform;
use crate::message::quoted_list;
use crate::scene::{ClipChoice, InstanceDescription, LayerDescription, ModelDescription};

const MAX_MODELS: usize = 1000;
/// Of each model.
const MAX_CLIP_FILES: usize = 1000;
const MAX_CLIPS: usize = 1000;
const MAX_PROPS: usize = 100;
const MAX_LAYERS: usize = 16;
/// Of a wandering crowd, which is planned round each.
const MAX_OBSTACLES: usize = 2000;

/// The order of the angles of a prop's `rotation`.
pub const EULER_ORDER: EulerRot = EulerRot::XYZEx;

const MODEL_KEYS: &str = "file built_in anim count scale clips rest offset hide prop layer instance";
const INSTANCE_KEYS: &str = "index clip rest offset position heading scenery";

pub fn read(top: &Table, folder: &Folder) -> Result<Vec<(ModelSource, ModelDescription)>> {
    let (mut models, mut instances, mut obstacles) = (Vec::new(), 0, 0);
    for table in top.tables("model", MODEL_KEYS, MAX_MODELS)? {
        let mut source = source(&table, folder)?;
        let description = description(&table, &mut source)?;
        instances += description.count.or(description.instances.keys().last().map(|last| last + 1)).unwrap_or(0);
        if instances > MAX_INSTANCES as usize {
            return Err(table.error("count", format_args!("a scene may have at most {MAX_INSTANCES} instances in all")));
        }
        obstacles += description.instances.values().filter(|own| own.position.is_some() && !own.is_scenery).count();
        if obstacles > MAX_OBSTACLES {
            let cause = format!("at most {MAX_OBSTACLES} instances may have a position, unless they are `scenery`");
            return Err(table.error("instance", cause));
        }
        models.push((source, description));
    }
    if models.is_empty() {
        return Err(top.error("model", "a scene needs at least one [[model]]"));
    }
    Ok(models)
}

fn source(table: &Table, folder: &Folder) -> Result<ModelSource> {
    let file = |value: &DeValue| folder.resolve(&text(value)?);
    let built_in = |value: &DeValue| {
        let (name, names) = (text(value)?, BUILT_IN.map(|(name, _)| name));
        if names.contains(&name.as_str()) {
            Ok(name.into())
        } else {
            Err(format!("expected one of {}", quoted_list(names)))
        }
    };
    table.exclude("file", "built_in")?;
    let is_built_in = table.has("built_in");
    let mut source = ModelSource {
        file: if is_built_in { table.required("built_in", built_in)? } else { table.required("file", file)? },
        is_built_in,
        clip_files: table.list("anim", file)?,
        hidden_meshes: table.list("hide", text)?,
        ..ModelSource::default()
    };
    if source.clip_files.len() > MAX_CLIP_FILES {
        return Err(table.error("anim", format_args!("a model may take clips from at most {MAX_CLIP_FILES} files")));
    }
    for prop in table.tables("prop", "file joint position rotation scale", MAX_PROPS)? {
        let scale =
            |value: &DeValue| if value.is_array() { point(value) } else { within(-1e6..=1e6)(value).map(Vec3::splat) };
        let angles = prop.get("rotation", point)?.unwrap_or_default().map(f32::to_radians);
        let offset = Transform {
            translation: prop.get("position", point)?.unwrap_or_default(),
            rotation: Quat::from_euler(EULER_ORDER, angles.x, angles.y, angles.z),
            scale: prop.get("scale", scale)?.unwrap_or(Vec3::ONE),
        };
        source.props.push(PropSource {
            file: prop.required("file", file)?,
            joint: prop.required("joint", text)?,
            offset,
        });
    }
    Ok(source)
}

/// The names that it uses are added to `source`.
fn description(table: &Table, source: &mut ModelSource) -> Result<ModelDescription> {
    let mut description = ModelDescription {
        count: table.get("count", count(1..=MAX_INSTANCES))?,
        scale: table.get("scale", within(1e-6..=1e6))?,
        offset: table.get("offset", number(value_parsers::number))?.unwrap_or(0.0),
        clips: clips(table, source)?,
        ..ModelDescription::default()
    };
    let indices = || count(0..=description.count.map_or(MAX_INSTANCES, |count| count as u32) - 1);
    let mut next = 0;
    for own in table.tables("instance", INSTANCE_KEYS, description.count.unwrap_or(MAX_INSTANCES as usize))? {
        let index = own.get("index", indices())?.unwrap_or(next);
        if description.count.is_some_and(|count| index >= count) {
            return Err(own.error("index", format_args!("instance {index} is past the model's `count`")));
        }
        if description.instances.insert(index, instance(&own, source)?).is_some() {
            return Err(own.error("index", format_args!("instance {index} is described twice")));
        }
        next = index + 1;
    }
    for own in table.tables("layer", "clip joint additive weight share instance", MAX_LAYERS)? {
        own.exclude("share", "instance")?;
        let (name, joint) = (own.required("clip", clip)?, own.located("joint", text)?);
        let mut layer = LayerDescription::new(&name.value);
        layer.joint = joint.as_ref().map(|joint| joint.value.clone());
        layer.mode = if own.get("additive", flag)? == Some(true) { LayerMode::Additive } else { LayerMode::Override };
        layer.instance = own.get("instance", indices())?;
        own.set("weight", within(0.0..=1.0), &mut layer.weight)?;
        own.set("share", within(0.0..=1.0), &mut layer.share)?;
        source.clip_names.push(name);
        source.joint_names.extend(joint);
        description.layers.push(layer);
    }
    Ok(description)
}

fn clips(table: &Table, source: &mut ModelSource) -> Result<Vec<(ClipChoice, f32)>> {
    if table.get("rest", flag)? == Some(true) {
        return table.exclude("clips", "rest").map(|()| vec![(ClipChoice::Rest, 1.0)]);
    }
    let weighted: Vec<(Located<String>, f32)> = match table.pairs("clips", within(0.0..=1e9)) {
        Some(pairs) => pairs?.into_iter().map(|(value, own)| (Located { value, line: own.line }, own.value)).collect(),
        None => table.list("clips", clip)?.into_iter().map(|name| (name, 1.0)).collect(),
    };
    if table.has("clips") && weighted.iter().all(|&(_, weight)| weight == 0.0) {
        return Err(table.error("clips", "`clips`: expected a clip that is chosen; for none, write `rest = true`"));
    }
    if weighted.len() > MAX_CLIPS {
        return Err(table.error("clips", format_args!("`clips`: expected at most {MAX_CLIPS}")));
    }
    source.clip_names.extend(weighted.iter().map(|(name, _)| name.clone()));
    Ok(weighted.into_iter().map(|(name, weight)| (ClipChoice::Named(name.value), weight)).collect())
}

fn instance(table: &Table, source: &mut ModelSource) -> Result<InstanceDescription> {
    let mut instance = InstanceDescription {
        offset: table.get("offset", number(value_parsers::number))?,
        position: table.get("position", point)?,
        heading: table.get("heading", within(-360.0..=360.0))?.unwrap_or(0.0).to_radians(),
        is_scenery: table.get("scenery", flag)?.unwrap_or(false),
        clip: ClipChoice::InTurn,
    };
    if let Some(key) = ["heading", "scenery"].into_iter().find(|key| table.has(key) && instance.position.is_none()) {
        return Err(table.error(key, format_args!("`{key}` needs a `position`")));
    }
    if table.get("rest", flag)? == Some(true) {
        table.exclude("clip", "rest")?;
        instance.clip = ClipChoice::Rest;
    }
    if let Some(name) = table.located("clip", clip)? {
        instance.clip = ClipChoice::Named(name.value.clone());
        source.clip_names.push(name);
    }
    Ok(instance)
}
