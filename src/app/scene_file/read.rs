//! Reads a scene file into settings.

use std::io::Read;
use std::path::{Path, PathBuf};

use glam::Vec3;
use toml::de::{DeTable, DeValue};

use super::paths::Folder;
use super::table::{Lines, Table};
use super::values::{choice, clip, color, count, flag, number, numbers, point, text, within};
use super::{VERSION, models};
use crate::app::choices::{MethodName, ToneMapName, ViewName, WrapName};
use crate::app::clip_changes::ClipChanges;
use crate::app::error::Result;
use crate::app::model_source::{Located, SceneSources};
use crate::app::settings::Settings;
use crate::app::value_parsers::{self, MAX_LIGHTS, Parsed};
use crate::scene::{Background, PointLight, Projection, SceneDescription, Sun};

const MAX_BYTES: u64 = 64 << 20;

const TOP_KEYS: &str = "version time speed wrap duration spacing wander seed lights skinning cage joint_map foot_lock \
    springs model light camera look clip_tools";
const TOOLS_KEYS: &str = "clips trim mirror in_place close_loop layer additive";
const CAMERA_KEYS: &str = "position target fov turntable orthographic";
const LOOK_KEYS: &str = "environment studio_azimuth sun background transparent exposure tone_map shadows occlusion \
    antialias lod joints wireframe weights view";

/// With `confined`, the file may name only files in its own folder and below.
pub fn read(path: &Path, confined: bool) -> Result<Settings> {
    let unreadable = |error| format!("cannot read {}: {error}", path.display());
    let text = read_text(path).map_err(unreadable)?;
    let (folder, lines) = (Folder::of(path, confined).map_err(unreadable)?, Lines::new(path, &text));
    let entries = DeTable::parse(&text).map_err(|error| {
        lines.error(lines.line_at(error.span().unwrap_or_default().start), syntax_error(&text, &error))
    })?;
    let top = Table::top(&lines, entries.get_ref());
    // First, since a later version may have keys that this one does not know.
    match top.get("version", count(1..=u32::MAX))? {
        Some(version) if version == VERSION as usize => {}
        Some(later) => {
            let cause = format!("the scene is of version {later}, and this rigview knows only version {VERSION}");
            return Err(top.error("version", cause));
        }
        None => return Err(top.error("version", format_args!("a scene file must begin with `version = {VERSION}`"))),
    }
    top.allow_only(TOP_KEYS)?;

    let file = |value: &DeValue| folder.resolve(&self::text(value)?);
    let mut settings =
        Settings { cage: top.get("cage", file)?, joint_map: top.get("joint_map", file)?, ..Settings::default() };
    top.set("skinning", choice::<MethodName, _>, &mut settings.method)?;
    top.set("foot_lock", flag, &mut settings.foot_lock)?;
    top.set("springs", flag, &mut settings.springs)?;
    let (tools_table, look_table) = (top.table("clip_tools", TOOLS_KEYS)?, top.table("look", LOOK_KEYS)?);
    settings.clip_changes = clip_tools(&tools_table)?;
    motion_and_lights(&top, &mut settings.description)?;
    camera(&top.table("camera", CAMERA_KEYS)?, &mut settings.description)?;
    look(&look_table, file, &mut settings)?;
    let models;
    (models, settings.description.models) = models::read(&top, &folder)?.into_iter().unzip();
    let files = [path.to_owned()].into_iter().chain(settings.environment.clone()).collect();
    let sources = SceneSources {
        path: path.into(),
        text: text.clone(),
        files,
        models,
        clip_names: tools_table.list("clips", clip)?,
        weights_joint: look_table.located("weights", self::text)?.filter(|name| name.value != "all"),
        clip_tools: Located { value: settings.clip_changes.args.clone(), line: tools_table.line },
    };
    settings.sources = Some(sources.into());
    Ok(settings)
}

/// A byte-order mark chooses UTF-8 or UTF-16.
fn read_text(path: &Path) -> std::io::Result<String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(std::io::Error::other(format!("a scene file may have at most {} MiB", MAX_BYTES >> 20)));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into())
}

fn syntax_error(text: &str, error: &toml::de::Error) -> String {
    let before = text.get(..error.span().unwrap_or_default().start).unwrap_or_default();
    let line = text[before.rfind('\n').map_or(0, |end| end + 1)..].lines().next().unwrap_or_default();
    let advice = match line {
        _ if line.contains('\\') => " (put a path with backslashes in single quotes)",
        _ if line.contains(['\u{a0}', '“', '”', '‘', '’']) => {
            " (the line has a no-break space or a curly quote)"
        }
        _ => "",
    };
    format!("{}{advice}", error.message())
}

fn motion_and_lights(top: &Table, description: &mut SceneDescription) -> Result<()> {
    top.set("time", number(value_parsers::number), &mut description.time)?;
    top.set("speed", number(|text| Ok(value_parsers::number(text)? as f32)), &mut description.speed)?;
    top.set("wrap", choice::<WrapName, _>, &mut description.wrap)?;
    top.set("wander", flag, &mut description.wander)?;
    description.seed = top.get("seed", count(0..=u32::MAX))?.unwrap_or(0) as u64;
    description.duration = top.get("duration", number(value_parsers::duration))?;
    description.spacing = top.get("spacing", number(value_parsers::distance))?;
    description.lights = Some(top.get("lights", count(0..=MAX_LIGHTS))?.unwrap_or(0));
    let most = MAX_LIGHTS as usize - description.lights.unwrap_or(0);
    for light in top.tables("light", "position color intensity range", most)? {
        let intensity = light.get("intensity", within(0.0..=1e6))?.unwrap_or(1.0);
        description.point_lights.push(PointLight {
            position: light.required("position", point)?.value,
            color: light.get("color", color)?.unwrap_or(Vec3::ONE) * intensity,
            range: light.required("range", within(1e-6..=1e9))?.value,
        });
    }
    Ok(())
}

fn clip_tools(table: &Table) -> Result<ClipChanges> {
    let names =
        |key| -> Result<_> { Ok(table.list(key, clip)?.into_iter().map(|Located { value, .. }| value).collect()) };
    let mut changes = ClipChanges { clips: names("clips")?, ..ClipChanges::default() };
    let args = &mut changes.args;
    let seconds = |text: &str| value_parsers::seconds(text.strip_suffix("inf").unwrap_or(text));
    args.trim = table.get("trim", |value| numbers::<2, _>(value, "..", seconds))?;
    table.set("mirror", flag, &mut args.mirror)?;
    table.set("in_place", flag, &mut args.in_place)?;
    table.set("close_loop", flag, &mut args.close_loop)?;
    (args.layer, args.additive) = (names("layer")?, names("additive")?);
    Ok(changes)
}

fn camera(table: &Table, description: &mut SceneDescription) -> Result<()> {
    description.eye = table.get("position", point)?;
    description.target = table.get("target", point)?;
    description.look.fov_y = table.get("fov", number(value_parsers::field_of_view))?.map(f32::to_radians);
    table.set("turntable", flag, &mut description.turntable)?;
    if table.get("orthographic", flag)? == Some(true) {
        description.projection = Projection::Orthographic;
    }
    Ok(())
}

fn look(table: &Table, file: impl Fn(&DeValue) -> Parsed<PathBuf>, settings: &mut Settings) -> Result<()> {
    let Settings { description: SceneDescription { look, .. }, render, environment, .. } = settings;
    *environment = table.get("environment", file)?;
    look.studio_azimuth = table.get("studio_azimuth", within(-360.0..=360.0))?;
    let sun = |value: &DeValue| match value.as_bool() {
        Some(shines) => Ok(if shines { Sun::KeyLight } else { Sun::Off }),
        None => numbers::<2, _>(value, ",", value_parsers::sun_angles).map(Sun::At),
    };
    table.set("sun", sun, &mut look.sun)?;
    let background = |value: &DeValue| match value.as_str() {
        Some("gradient") => Ok(Background::Gradient),
        Some(name) => value_parsers::background(name),
        None => color(value).map(Background::Color),
    };
    table.set("background", background, &mut look.background)?;
    render.background = table.get("transparent", flag)? != Some(true);
    table.set("exposure", number(value_parsers::stops), &mut render.exposure)?;
    table.set("tone_map", choice::<ToneMapName, _>, &mut render.tone_map)?;
    table.set("view", choice::<ViewName, _>, &mut render.view)?;
    table.set("weights", |value| Ok(value_parsers::weights(&text(value)?)), &mut render.weights)?;
    table.set("shadows", flag, &mut render.shadows)?;
    table.set("occlusion", flag, &mut render.occlusion)?;
    table.set("antialias", flag, &mut render.antialias)?;
    table.set("lod", flag, &mut render.level_of_detail)?;
    table.set("joints", flag, &mut render.joints)?;
    table.set("wireframe", flag, &mut render.wireframe)
}
