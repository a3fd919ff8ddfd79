//! Writes settings as a scene file. What has its default value is left out.

use std::fmt::Debug;
use std::path::Path;

use glam::Vec3;

use super::VERSION;
use super::models::EULER_ORDER;
use super::paths::Folder;
use crate::animation::LayerMode;
use crate::app::choices::{MethodName, ToneMapName, ViewName, WrapName, name_of};
use crate::app::clip_args::ClipArgs;
use crate::app::clip_changes::ClipChanges;
use crate::app::error::Result;
use crate::app::model_source::ModelSource;
use crate::app::settings::Settings;
use crate::render::Weights;
use crate::scene::{Background, ClipChoice, ModelDescription, Projection, Sun};

/// The text of a scene file that is to be at `path`.
pub fn to_text(settings: &Settings, models: &[ModelSource], path: &Path) -> Result<String> {
    let folder = Folder::of(path, false).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    let (mut out, description) = (Writer { text: format!("version = {VERSION}\n"), folder }, &settings.description);
    out.number("time", description.time, 0.0);
    out.number("speed", description.speed, 1.0);
    out.choice("wrap", name_of::<WrapName, _>(description.wrap), "loop");
    out.optional("duration", description.duration);
    out.optional("spacing", description.spacing);
    out.number("wander", description.wander, false);
    out.number("seed", description.seed, 0);
    out.number("lights", description.lights.unwrap_or(0), 0);
    out.choice("skinning", name_of::<MethodName, _>(settings.method), "auto");
    out.file("cage", settings.cage.as_deref())?;
    out.file("joint_map", settings.joint_map.as_deref())?;
    out.number("foot_lock", settings.foot_lock, true);
    out.number("springs", settings.springs, true);

    out.header("[camera]");
    out.optional("position", description.eye.map(|eye| eye.to_array()));
    out.optional("target", description.target.map(|target| target.to_array()));
    out.optional("fov", description.look.fov_y.map(degrees));
    out.number("turntable", description.turntable, false);
    out.number("orthographic", description.projection == Projection::Orthographic, false);
    out.look(settings)?;
    out.clip_tools(&settings.clip_changes);
    for light in &description.point_lights {
        out.header("[[light]]");
        out.optional("position", Some(light.position.to_array()));
        out.optional("color", Some(light.color.to_array()));
        out.optional("range", Some(light.range));
    }
    for (index, source) in models.iter().enumerate() {
        out.model(source, description.model(index))?;
    }
    Ok(out.text)
}

struct Writer {
    text: String,
    folder: Folder,
}

impl Writer {
    fn look(&mut self, Settings { description, render, environment, .. }: &Settings) -> Result<()> {
        let look = &description.look;
        self.header("[look]");
        self.file("environment", environment.as_deref())?;
        self.optional("studio_azimuth", look.studio_azimuth);
        match look.sun {
            Sun::At(angles) => self.optional("sun", Some(angles.to_array())),
            sun => self.number("sun", sun != Sun::Off, true),
        }
        match look.background {
            Background::Gradient => {}
            Background::Environment => self.string("background", "environment"),
            Background::Color(color) => self.optional("background", Some(color.to_array())),
        }
        self.number("transparent", !render.background, false);
        self.number("exposure", render.exposure, 0.0);
        self.choice("tone_map", name_of::<ToneMapName, _>(render.tone_map), "neutral");
        self.choice("view", name_of::<ViewName, _>(render.view), "shaded");
        match &render.weights {
            Weights::Hidden => {}
            Weights::All | Weights::Selected => self.string("weights", "all"),
            Weights::Joint(name) => self.string("weights", name),
        }
        self.number("shadows", render.shadows, true);
        self.number("occlusion", render.occlusion, true);
        self.number("antialias", render.antialias, true);
        self.number("lod", render.level_of_detail, true);
        self.number("joints", render.joints, false);
        self.number("wireframe", render.wireframe, false);
        Ok(())
    }

    fn clip_tools(&mut self, ClipChanges { args, clips }: &ClipChanges) {
        if *args != ClipArgs::default() {
            self.header("[clip_tools]");
            self.strings("clips", clips);
            self.optional("trim", args.trim.as_ref().map(|seconds| [seconds.start, seconds.end]));
            self.number("mirror", args.mirror, false);
            self.number("in_place", args.in_place, false);
            self.number("close_loop", args.close_loop, false);
            self.strings("layer", &args.layer);
            self.strings("additive", &args.additive);
        }
    }

    fn model(&mut self, source: &ModelSource, description: &ModelDescription) -> Result<()> {
        self.header("[[model]]");
        match source.is_built_in {
            true => self.string("built_in", &source.file.value.to_string_lossy()),
            false => self.file("file", Some(&source.file.value))?,
        }
        let clip_files = source.clip_files.iter().map(|file| self.folder.relative(&file.value));
        let clip_files = clip_files.collect::<std::result::Result<Vec<_>, _>>()?;
        self.strings("anim", &clip_files);
        self.strings("hide", &Vec::from_iter(source.hidden_meshes.iter().map(|name| name.value.clone())));
        self.optional("count", description.count);
        self.optional("scale", description.scale);
        self.clips(&description.clips);
        self.number("offset", description.offset, 0.0);
        for prop in &source.props {
            self.header("[[model.prop]]");
            self.file("file", Some(&prop.file.value))?;
            self.string("joint", &prop.joint.value);
            self.number("position", prop.offset.translation.to_array(), [0.0; 3]);
            self.number(
                "rotation",
                Vec3::from(prop.offset.rotation.to_euler(EULER_ORDER)).to_array().map(degrees),
                [0.0; 3],
            );
            self.number("scale", prop.offset.scale.to_array(), [1.0; 3]);
        }
        for layer in &description.layers {
            self.header("[[model.layer]]");
            self.string("clip", &layer.clip);
            self.choice("joint", layer.joint.clone(), "");
            self.number("additive", layer.mode == LayerMode::Additive, false);
            self.number("weight", layer.weight, 1.0);
            self.number("share", layer.share, 1.0);
            self.optional("instance", layer.instance);
        }
        for (index, instance) in &description.instances {
            self.header("[[model.instance]]");
            self.optional("index", Some(index));
            match &instance.clip {
                ClipChoice::Named(name) => self.string("clip", name),
                clip => self.number("rest", *clip == ClipChoice::Rest, false),
            }
            self.optional("offset", instance.offset);
            self.optional("position", instance.position.map(|position| position.to_array()));
            self.number("heading", degrees(instance.heading), 0.0);
            self.number("scenery", instance.is_scenery, false);
        }
        Ok(())
    }

    fn clips(&mut self, clips: &[(ClipChoice, f32)]) {
        let named = clips.iter().filter_map(|(clip, weight)| match clip {
            ClipChoice::Named(name) => Some((name.clone(), *weight)),
            _ => None,
        });
        let (names, weights): (Vec<String>, Vec<f32>) = named.unzip();
        self.number("rest", names.is_empty() && !clips.is_empty(), false);
        if weights.iter().all(|&weight| weight == weights[0]) {
            return self.strings("clips", &names);
        }
        let pairs: Vec<_> =
            names.iter().zip(weights).map(|(name, weight)| format!("{} = {weight}", quoted(name))).collect();
        self.line("clips", &format!("{{ {} }}", pairs.join(", ")));
    }

    fn header(&mut self, header: &str) {
        self.text += &format!("\n{header}\n");
    }

    fn line(&mut self, key: &str, value: &str) {
        self.text += &format!("{key} = {value}\n");
    }

    /// Rust shows numbers, truth values and arrays of them as TOML has them, with the digits that read back exactly.
    fn optional(&mut self, key: &str, value: Option<impl Debug>) {
        value.into_iter().for_each(|value| self.line(key, &format!("{value:?}")));
    }

    fn number<T: Debug + PartialEq>(&mut self, key: &str, value: T, default: T) {
        self.optional(key, Some(value).filter(|value| *value != default));
    }

    fn string(&mut self, key: &str, value: &str) {
        self.line(key, &quoted(value));
    }

    fn choice(&mut self, key: &str, name: Option<String>, default: &str) {
        name.into_iter().filter(|name| name != default).for_each(|name| self.string(key, &name));
    }

    fn strings(&mut self, key: &str, values: &[String]) {
        if !values.is_empty() {
            self.line(key, &toml::Value::from(values.to_vec()).to_string());
        }
    }

    fn file(&mut self, key: &str, path: Option<&Path>) -> Result<()> {
        if let Some(path) = path {
            self.string(key, &self.folder.relative(path)?);
        }
        Ok(())
    }
}

/// On one line, so that it serves as a key too.
fn quoted(text: &str) -> String {
    // Every JSON string is a TOML string, but for a bare delete character.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007F")
}

/// Rounded, so that an angle that was given in whole degrees is written so.
fn degrees(radians: f32) -> f32 {
    ((f64::from(radians).to_degrees() * 1e4).round() / 1e4) as f32
}
