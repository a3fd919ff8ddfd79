//! `rigview info`: what a file holds.

use std::fmt;
use std::path::PathBuf;

use glam::{Affine3A, Vec3};
use serde::Serialize;

use crate::animation::{HumanBone, Player};
use crate::app::args::ImportArgs;
use crate::app::error::Result;
use crate::app::{loading, terminal};
use crate::message::printable;
use crate::model::{Model, VrmMeta};
use crate::motion::{Humanoid, NotHumanoid, joint_label};
use crate::scene::Actor;
use crate::skinning::{Deformer, Instance, Method};

#[derive(clap::Args, Debug)]
pub struct InfoArgs {
    /// A model file or rig folder
    model: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    import: ImportArgs,
}

#[derive(Serialize)]
struct Info {
    vertices: usize,
    triangles: usize,
    meshes: usize,
    materials: usize,
    textures: usize,
    nodes: usize,
    joints: usize,
    max_influences: usize,
    /// At rest, in metres.
    size: Vec3,
    joint_names: Vec<String>,
    /// The joint for each human bone that it has; null if it is no humanoid.
    humanoid: Option<serde_json::Map<String, serde_json::Value>>,
    #[serde(skip)]
    bones: std::result::Result<Vec<(HumanBone, String)>, NotHumanoid>,
    morphs: Vec<String>,
    /// Who made it and on what terms; null if it is no VRM avatar.
    vrm: Option<VrmMeta>,
    expressions: Vec<String>,
    spring_joints: usize,
    constraints: usize,
    clips: Vec<ClipInfo>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct ClipInfo {
    name: String,
    duration: f32,
}

pub fn run(args: &InfoArgs) -> Result<()> {
    let model = loading::import_one(&args.model, &args.import.importer(), &args.import.anim)?.model;
    if args.json {
        return terminal::print_json(&Info::new(model));
    }
    loading::warn_of_findings(&args.model, &model);
    terminal::print(Info::new(model))
}

impl Info {
    fn new(model: Model) -> Self {
        let actor = Actor::new(Deformer::new(model, Method::Auto));
        let model = actor.deformer().model();
        let bones = Humanoid::find(model).map(|humanoid| {
            humanoid.bones().map(|(bone, joint)| (bone, joint_label(model, joint))).collect::<Vec<_>>()
        });
        let entry = |(bone, joint): &(HumanBone, String)| (bone.to_string(), joint.as_str().into());
        Self {
            humanoid: bones.as_ref().ok().map(|bones| bones.iter().map(entry).collect()),
            bones,
            vertices: model.vertex_count(),
            triangles: model.triangle_count(),
            meshes: model.meshes().len(),
            materials: model.materials().len(),
            textures: model.image_count(),
            nodes: model.skeleton().len(),
            joints: model.joints().len(),
            max_influences: model.max_influences(),
            size: actor.bounds_of(&Instance { player: Player::REST, world_from_model: Affine3A::IDENTITY }).size(),
            joint_names: model.joints().iter().map(|&joint| model.skeleton().name(joint).into()).collect(),
            morphs: model.mesh_morph_names().to_vec(),
            vrm: model.vrm_meta().cloned(),
            expressions: model.expressions().iter().map(|expression| expression.name.clone()).collect(),
            spring_joints: model.spring_joints().count(),
            constraints: model.constrained_nodes().count(),
            clips: model
                .clips()
                .iter()
                .map(|clip| ClipInfo { name: clip.name.clone(), duration: clip.duration })
                .collect(),
            warnings: model.findings().iter().map(ToString::to_string).collect(),
        }
    }
}

impl fmt::Display for Info {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:<15} {:.3} x {:.3} x {:.3} m", "size", self.size.x, self.size.y, self.size.z)?;
        let counts = [
            ("vertices", self.vertices),
            ("triangles", self.triangles),
            ("meshes", self.meshes),
            ("materials", self.materials),
            ("textures", self.textures),
            ("nodes", self.nodes),
            ("joints", self.joints),
            ("max influences", self.max_influences),
            ("morphs", self.morphs.len()),
            ("clips", self.clips.len()),
        ];
        for (name, count) in counts {
            writeln!(f, "{name:<15} {count}")?;
        }
        for (index, clip) in self.clips.iter().enumerate() {
            writeln!(f, "{index:>5} {:>9.3} s  {}", clip.duration, printable(&clip.name))?;
        }
        if let Some(meta) = &self.vrm {
            writeln!(f, "{:<15} {}", "VRM", meta.version)?;
            for (label, text) in meta.credits().chain(meta.permissions.iter().map(|(key, text)| (&**key, text.clone())))
            {
                writeln!(f, "    {label:<30} {}", printable(&text))?;
            }
        }
        if !self.expressions.is_empty() {
            writeln!(f, "{:<15} {}", "expressions", printable(&self.expressions.join(", ")))?;
        }
        for (name, count) in [("spring joints", self.spring_joints), ("constraints", self.constraints)] {
            if count > 0 {
                writeln!(f, "{name:<15} {count}")?;
            }
        }
        match &self.bones {
            Ok(bones) => writeln!(f, "{:<15} {} bones", "humanoid", bones.len())?,
            Err(why) => writeln!(f, "{:<15} no: {why}", "humanoid")?,
        }
        for (bone, joint) in self.bones.iter().flatten() {
            writeln!(f, "    {:<26} {}", bone.to_string(), printable(joint))?;
        }
        Ok(())
    }
}
