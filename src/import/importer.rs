//! Loads models, with the choices that the caller has made.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bvh::Bvh;
use super::loaded::Loaded;
use super::readers::Readers;
use super::{Cause, ImportError, Reader, Source, diagnosis, rig_folder};
use crate::model::memory::MemoryBudget;
use crate::model::raw::RawAsset;
use crate::model::{AssemblyOptions, Model, OutsideFiles};
use crate::motion::{JointMap, RetargetOptions};

/// Loads models, with choices of how.
///
/// ```
/// use rigview::import::Importer;
///
/// let importer = Importer::default();
/// let model = importer.load("assets/insect.glb")?;
/// let model = importer.add_clips(&model, "assets/insect.fbx")?;
/// assert_eq!(model.clips().len(), 6);
/// # Ok::<(), rigview::import::ImportError>(())
/// ```
#[derive(Clone, Default)]
pub struct Importer {
    readers: Readers,
    confined: bool,
    defer_textures: bool,
    without_springs: bool,
    retarget_options: RetargetOptions,
    joint_map_file: Option<PathBuf>,
}

impl Importer {
    /// Sends every file through Assimp, even those that have an exact reader.
    pub fn assimp_only(mut self, yes: bool) -> Self {
        self.readers.assimp_only = yes;
        self
    }

    /// Keeps textures as the files that they came as, until [`Model::images`] is called. Each is still decoded
    /// once while loading, to find those that cannot be read. It saves the memory of a model that is never drawn.
    pub fn defer_textures(self, yes: bool) -> Self {
        Self { defer_textures: yes, ..self }
    }

    /// Leaves out the spring bones of a VRM, as [`Model::remove_springs`] does.
    pub fn without_springs(self, yes: bool) -> Self {
        Self { without_springs: yes, ..self }
    }

    /// Runs Assimp in a child process, so that a crash there is an error here. Its time is limited, and on Linux its memory.
    ///
    /// The `main` of `program` must begin with [`serve_child`](super::serve_child).
    pub fn isolated(mut self, program: PathBuf) -> Self {
        self.readers.child_program = Some(program);
        self
    }

    /// Refuses a model that names a file outside its own folder and those below, by its path or through a link.
    ///
    /// Such a file is never opened, and the error is [`Cause::OutsideFolder`]. Without this, it is read and
    /// listed in [`Model::outside_files`].
    ///
    /// ```no_run
    /// let importer = rigview::import::Importer::default().confined(true);
    /// let model = importer.load("uploads/avatar.gltf")?;
    /// # Ok::<(), rigview::import::ImportError>(())
    /// ```
    pub fn confined(self, yes: bool) -> Self {
        Self { confined: yes, ..self }
    }

    /// How the clips of other files are retargeted.
    pub fn with_retarget_options(self, retarget_options: RetargetOptions) -> Self {
        Self { retarget_options, joint_map_file: None, ..self }
    }

    /// Takes the joint map from this file, which is read whenever clips are added.
    #[cfg(feature = "window")]
    pub(crate) fn with_joint_map_file(self, path: impl Into<PathBuf>) -> Self {
        Self { joint_map_file: Some(path.into()), ..self }
    }

    /// How the clips of other files are retargeted, with the joint map file as it is now.
    pub(crate) fn retarget_options(&self) -> Result<RetargetOptions, ImportError> {
        let Some(path) = &self.joint_map_file else { return Ok(self.retarget_options.clone()) };
        let file = Source::open(path).map_err(|error| ImportError::new(path, error))?;
        let joint_map = JointMap::from_toml(&file.text())
            .map_err(|error| ImportError::new(path, Cause::Malformed(error.into())))?;
        Ok(RetargetOptions { joint_map, ..self.retarget_options.clone() })
    }

    #[cfg(feature = "window")]
    pub(crate) fn is_confined(&self) -> bool {
        self.confined
    }

    /// Adds a reader, which comes before those built in and those added earlier.
    pub fn with_reader(mut self, reader: impl Reader + 'static) -> Self {
        self.readers.custom.insert(0, Arc::new(reader));
        self
    }

    /// Loads a file or a rig folder. Unless the importer is [`isolated`](Self::isolated), Assimp runs in the
    /// caller's process, where a damaged file can crash or hang it.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model, ImportError> {
        Ok(self.load_with_files(path.as_ref())?.model)
    }

    /// Loads a file from memory. `name` gives its format. It can use no other file.
    pub fn load_bytes(&self, name: &str, bytes: &[u8]) -> Result<Model, ImportError> {
        let path = Path::new(name);
        self.load_source(&Source::in_memory(path, bytes)).map_err(|cause| ImportError::new(path, cause))
    }

    /// Loads each of `paths`. A file with clips and no mesh adds them to the model before it.
    /// Each of `clip_files` adds its clips to every model that can take them, and one must.
    pub fn load_all(&self, paths: &[PathBuf], clip_files: &[PathBuf]) -> Result<Vec<Loaded>, ImportError> {
        let options = self.retarget_options()?;
        let mut all: Vec<Loaded> = Vec::new();
        for path in paths {
            let next = self.load_with_files(path)?;
            let only_clips = next.model.meshes().is_empty() && !next.model.clips().is_empty();
            if only_clips && let Some(last) = all.last_mut().filter(|last| last.is_character_for(&next)) {
                match last.add_clips_of(&next, &options) {
                    Ok(()) => continue,
                    Err(error) if !last.model.meshes().is_empty() => return Err(error),
                    // Skeletons without meshes that do not match are separate models.
                    Err(_) => {}
                }
            }
            all.push(next);
        }
        self.add_clip_files(&mut all, clip_files)?;
        Ok(all)
    }

    /// Adds each file's clips to every model that can take them, and one must.
    pub(crate) fn add_clip_files(&self, all: &mut [Loaded], clip_files: &[PathBuf]) -> Result<(), ImportError> {
        let options = self.retarget_options()?;
        for path in clip_files {
            let source = self.load_with_files(path)?;
            let results = all.iter_mut().map(|loaded| loaded.add_clips_of(&source, &options));
            // An error only if no model took the clips.
            results.reduce(Result::or).transpose()?;
        }
        for loaded in all.iter_mut().filter(|loaded| !loaded.clip_files.is_empty()) {
            loaded.files.extend(self.joint_map_file.clone());
        }
        Ok(())
    }

    /// A copy of `model` that also has the clips of another file, by [`add_clips`](crate::motion::add_clips)
    /// with the file's stem for a name.
    pub fn add_clips(&self, model: &Model, path: impl AsRef<Path>) -> Result<Model, ImportError> {
        let mut model = model.clone();
        self.load_with_files(path.as_ref())?.add_clips_to(&mut model, &self.retarget_options()?)?;
        Ok(model)
    }

    /// Whether the path looks like a model: a rig folder, or a file with the extension of a known format.
    pub(crate) fn recognises(&self, path: &Path) -> bool {
        if path.is_dir() { rig_folder::is_rig_folder(path) } else { self.readers.know_extension_of(path) }
    }

    fn load_with_files(&self, path: &Path) -> Result<Loaded, ImportError> {
        let (model, files) = self.load_path(path).map_err(|cause| ImportError::new(path, cause))?;
        Ok(Loaded::new(path, model, files))
    }

    /// The model, and the files that went into it.
    fn load_path(&self, path: &Path) -> Result<(Model, Vec<PathBuf>), Cause> {
        if self.readers.may_stream_bvh(path)
            && let Some(raw) = Bvh::stream(path)
        {
            return Ok((Model::assemble(raw.map_err(Cause::Malformed)?)?, vec![path.into()]));
        }
        if let Some(folder) = rig_folder::folder_of(path) {
            let source = Source::folder(folder).confined(self.confined);
            let read = rig_folder::read(&source).map(RawAsset::from).map_err(Cause::Malformed);
            return Ok((self.assemble(&source, read)?, source.into_files()));
        }
        let source = Source::open(path)?.confined(self.confined);
        Ok((self.load_source(&source)?, source.into_files()))
    }

    fn load_source(&self, source: &Source) -> Result<Model, Cause> {
        if let Some(what) = diagnosis::placeholder(source.bytes()) {
            return Err(Cause::NotAModel(what));
        }
        // Asked only after a failure, since a custom reader may well expect an archive.
        let diagnose =
            |cause| diagnosis::not_a_model(source.bytes(), &source.extension()).map_or(cause, Cause::NotAModel);
        self.assemble(source, self.readers.read(source)).map_err(diagnose)
    }

    /// Finds the images of what a reader returned, and makes the model.
    fn assemble(&self, source: &Source, mut read: Result<RawAsset, Cause>) -> Result<Model, Cause> {
        let outside_data = source.outside_files();
        if let Ok(asset) = &mut read {
            source.read_images(&mut asset.model.images);
            asset.model.findings.extend(source.substitutions());
        }
        // A reader may have done without the file, or have failed for the lack of it.
        if let Some(path) = source.refused() {
            return Err(Cause::OutsideFolder(path));
        }
        let options =
            AssemblyOptions { budget: MemoryBudget::new(source.bytes_read()), defer_textures: self.defer_textures };
        let mut model = Model::assemble_with(read?, &options)?;
        model.outside = OutsideFiles { images: &source.outside_files() - &outside_data, data: outside_data };
        if self.without_springs {
            model.remove_springs();
        }
        Ok(model)
    }
}
