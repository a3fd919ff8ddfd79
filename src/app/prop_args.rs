//! The options that attach props and hide meshes.

use std::path::{Path, PathBuf};

use super::error::Result;
use crate::import::{Importer, Loaded};
use crate::math::Transform;
use crate::model::{Model, Prop, PropError};
use crate::motion::{NameError, find_joint, find_mesh};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct PropArgs {
    /// Put this file's model on a joint, at its true size; may be repeated
    #[arg(long, value_name = "FILE:JOINT", value_parser = file_and_joint)]
    attach: Vec<(PathBuf, String)>,
    /// Leave out this mesh; may be repeated
    #[arg(long, value_name = "MESH")]
    hide: Vec<String>,
}

impl PropArgs {
    /// Each option applies to every model that has its mesh or joint, and one must.
    pub fn apply(&self, models: &mut [Loaded], importer: &Importer) -> Result<()> {
        let mut hidden = vec![Vec::new(); models.len()];
        for name in &self.hide {
            for (index, meshes) in found(models.iter().map(|loaded| find_mesh(&loaded.model, name)))? {
                hidden[index].extend(meshes);
            }
        }
        for (loaded, hidden) in models.iter_mut().zip(hidden).filter(|(_, hidden)| !hidden.is_empty()) {
            loaded.model.hide_meshes(&hidden);
        }
        // Each prop numbers the nodes anew, so all joints are found first, and known by their places among the model's own.
        let place = |model: &Model, name: &str| {
            find_joint(model, name).map(|joint| model.own_nodes().take_while(|&own| own != joint).count())
        };
        let places = self.attach.iter().map(|(_, name)| found(models.iter().map(|loaded| place(&loaded.model, name))));
        for ((path, _), places) in self.attach.iter().zip(places.collect::<Result<Vec<_>>>()?) {
            let (prop, files) = load_prop(path, importer)?;
            for (index, place) in places {
                let joint = models[index].model.own_nodes().nth(place).ok_or(PropError::NotAJoint)?;
                let attached = models[index].model.attach(prop.clone(), joint, Transform::IDENTITY);
                attached.map_err(|error| format!("cannot attach {}: {error}", path.display()))?;
                models[index].files.extend_from_slice(&files);
            }
        }
        Ok(())
    }
}

/// The prop, named after its file, and every file that was read for it.
pub fn load_prop(path: &Path, importer: &Importer) -> Result<(Prop, Vec<PathBuf>)> {
    let loaded = importer.load_all(&[path.into()], &[])?.pop().ok_or("there is no model")?;
    let prop = Prop::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &loaded.model);
    let mut prop = prop.map_err(|error| format!("cannot attach {}: {error}", path.display()))?;
    prop.path = Some(path.into());
    Ok((prop, loaded.files))
}

/// What each model has of a name, with the model's index. It fails if none has it, or it is ambiguous in one.
fn found<T>(results: impl Iterator<Item = std::result::Result<T, NameError>>) -> Result<Vec<(usize, T)>> {
    let (mut found, mut first_error) = (Vec::new(), None);
    for (index, result) in results.enumerate() {
        match result {
            Ok(value) => found.push((index, value)),
            Err(error @ NameError::Ambiguous { .. }) => return Err(error.into()),
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.filter(|_| found.is_empty()).map_or(Ok(found), |error| Err(error.into()))
}

/// Either may hold colons. The file ends at the first that leaves the name of one, or else at the first that is not
/// a drive's.
fn file_and_joint(text: &str) -> std::result::Result<(PathBuf, String), String> {
    let splits = text.match_indices(':').map(|(colon, _)| (&text[..colon], &text[colon + 1..]));
    let mut splits =
        splits.filter(|(file, joint)| !file.is_empty() && !joint.is_empty() && !joint.starts_with(['/', '\\']));
    let split = splits.clone().find(|(file, _)| Path::new(file).exists()).or_else(|| splits.next());
    let (file, joint) = split.ok_or("expected a file and a joint, such as sword.glb:RightHand")?;
    Ok((file.into(), joint.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colons_may_be_in_the_file_and_in_the_joint() {
        let mut cases = vec![
            ("sword.glb".to_owned(), "RightHand"),
            ("props/sword.glb".into(), "mixamorig:RightHand"),
            (r"C:\props\sword.glb".into(), "mixamorig:RightHand"),
            (r"\\?\C:\sword.glb".into(), "#12"),
            ("D:/sword.glb".into(), "a:b:c"),
        ];
        let folder = tempfile::tempdir().unwrap();
        if cfg!(unix) {
            let path = folder.path().join("take 12:30.glb");
            std::fs::write(&path, "").unwrap();
            cases.push((path.to_str().unwrap().into(), "rig:hand"));
        }
        for (file, joint) in cases {
            assert_eq!(file_and_joint(&format!("{file}:{joint}")), Ok((file.into(), joint.into())));
        }
        for text in ["sword.glb", "sword.glb:", ":hand", r"C:\sword.glb"] {
            assert!(file_and_joint(text).is_err(), "{text}");
        }
    }
}
