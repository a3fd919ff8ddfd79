//! Loads the models that a command names, and readies them to be deformed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{ImportArgs, MotionArgs};
use super::{Result, terminal};
use crate::import::Loaded;
use crate::model::Model;
use crate::skinning::{Deformer, Method};

/// Told, from any thread, what is being done, and how many steps of how many are behind.
pub type Report<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

const DEMO: [(&str, &[u8]); 2] = [
    ("humanoid.glb", include_bytes!("../../assets/humanoid.glb")),
    ("insect.glb", include_bytes!("../../assets/insect.glb")),
];
/// The most names that an error lists.
const MOST_LISTED: usize = 200;

/// One model of a scene.
#[derive(Clone)]
pub struct Role {
    pub path: PathBuf,
    /// All that was read for it.
    pub files: Vec<PathBuf>,
    pub deformer: Deformer,
}

impl Role {
    /// The demo, if there are no paths.
    pub fn load(paths: &[PathBuf], motion: &MotionArgs, method: Method, report: Report) -> Result<Vec<Self>> {
        report("loading", 0, 0);
        let importer = motion.import.importer.importer();
        let models =
            if paths.is_empty() { demo(&motion.import)? } else { importer.load_all(paths, &motion.import.anim)? };
        let cage = importer.load_all(motion.cage.as_slice(), &[])?.pop();
        let (cage, cage_files) = cage.map(|cage| (Arc::new(cage.model), cage.files)).unzip();
        let role = |Loaded { path, model, mut files, .. }| {
            files.extend(cage_files.iter().flatten().cloned());
            let deformer = deformer(model.into(), cage.clone(), method, report).map_err(|error| {
                format!(
                    "cannot deform {} by {}: {error}",
                    path.display(),
                    motion.cage.clone().unwrap_or_default().display()
                )
            })?;
            Ok(Self { path, files, deformer })
        };
        models.into_iter().map(role).collect()
    }

    /// For a command: with a progress bar, and then each warning.
    pub fn load_aloud(paths: &[PathBuf], motion: &MotionArgs) -> Result<Vec<Self>> {
        let bar = terminal::Bar::new();
        let roles =
            Self::load(paths, motion, motion.skinning.into(), &|doing, done, total| bar.show(doing, done, total))?;
        drop(bar);
        for role in &roles {
            warn_of_findings(&role.path, role.deformer.model());
            if let Some(outside) =
                role.deformer.cage().map(|cage| cage.vertices_outside()).filter(|&outside| outside > 0)
            {
                terminal::warn(format_args!("{}: {outside} vertices lie outside the cage", role.path.display()));
            }
        }
        require_clip(&roles, motion)?;
        Ok(roles)
    }
}

/// With a cage, `method` is how the cage itself is skinned.
pub fn deformer(model: Arc<Model>, cage: Option<Arc<Model>>, method: Method, report: Report) -> Result<Deformer> {
    let skin = |model| {
        Deformer::with_progress(model, method, &|done, total| report("finding centres of rotation", done, total))
    };
    Ok(match cage {
        Some(cage) => Deformer::caged(model, skin(cage), &|done, total| report("binding the cage", done, total))?,
        None => skin(model),
    })
}

/// One model with the clips of `--anim`, for a command that does not deform it.
pub fn load_one(path: &Path, import: &ImportArgs) -> Result<Loaded> {
    let bar = terminal::Bar::new();
    bar.show("loading", 0, 0);
    Ok(import.importer.importer().load_all(&[path.into()], &import.anim)?.pop().ok_or("there is no model")?)
}

pub fn warn_of_findings(path: &Path, model: &Model) {
    model.findings().iter().for_each(|finding| terminal::warn(format_args!("{}: {finding}", path.display())));
}

/// `names` in quotes, for an error that says what there is to choose from.
pub fn listed<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut quoted: Vec<String> = names.take(MOST_LISTED + 1).map(|name| format!("{name:?}")).collect();
    if let Some(last) = quoted.get_mut(MOST_LISTED) {
        *last = "and more".into();
    }
    if quoted.is_empty() { "none".into() } else { quoted.join(", ") }
}

fn require_clip(roles: &[Role], motion: &MotionArgs) -> Result<()> {
    let rigs = || roles.iter().map(|role| role.deformer.posed_model());
    match &motion.clip {
        Some(wanted) if rigs().all(|rig| rig.find_clip(wanted).is_none()) => {
            let names = rigs().flat_map(|rig| rig.clips()).map(|clip| clip.name.as_str());
            Err(format!("there is no clip {wanted:?}; the clips are: {}", listed(names)).into())
        }
        _ => Ok(()),
    }
}

fn demo(import: &ImportArgs) -> Result<Vec<Loaded>> {
    let importer = import.importer.importer();
    let mut models = Vec::new();
    for (name, bytes) in DEMO {
        models.push(Loaded { path: name.into(), model: importer.load_bytes(name, bytes)?, files: import.anim.clone() });
    }
    for path in &import.anim {
        let results =
            models.iter_mut().map(|loaded| importer.add_clips(&loaded.model, path).map(|model| loaded.model = model));
        // It is enough that one of the two takes the clips.
        results.reduce(|a, b| a.or(b)).transpose()?;
    }
    Ok(models)
}
