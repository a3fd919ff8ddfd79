//! Chooses a reader for each file, and turns what it reads into a model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bvh::Bvh;
use super::collada::Collada;
use super::fbx::Fbx;
use super::gltf::Gltf;
use super::usd::Usd;
use super::{Cause, ImportError, Reader, Source, diagnosis, rig_folder};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{GltfDocument, RawAsset};
use crate::model::{AssemblyOptions, Model, OutsideFiles};
use crate::motion::{self, JointMap, RetargetOptions};
use crate::paths;

/// The readers that come before Assimp.
const EXACT_READERS: [&dyn Reader; 5] = [&Gltf, &Fbx, &Bvh, &Collada, &Usd];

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
    readers: Vec<Arc<dyn Reader>>,
    assimp_only: bool,
    confined: bool,
    defer_textures: bool,
    without_springs: bool,
    retarget_options: RetargetOptions,
    joint_map_file: Option<PathBuf>,
    #[cfg_attr(not(feature = "assimp"), expect(dead_code))]
    child_program: Option<PathBuf>,
}

/// One model of [`Importer::load_all`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The file or rig folder, as it was named.
    pub path: PathBuf,
    /// The model, with the clips that other files added.
    pub model: Model,
    /// Every file that went into it: buffers, textures and clips too.
    pub files: Vec<PathBuf>,
    /// The other files that added clips to it, in order.
    pub clip_files: Vec<ClipFile>,
}

/// A file that added its clips to a model.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipFile {
    /// The file, as it was named.
    pub path: PathBuf,
    /// The indices that its clips have in the model, in the file's order.
    pub clips: std::ops::Range<usize>,
}

impl Importer {
    /// Sends every file through Assimp, even those that have an exact reader.
    pub fn assimp_only(self, yes: bool) -> Self {
        Self { assimp_only: yes, ..self }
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

    /// Runs Assimp in a child process, with limits on time and memory, so that a crash there is an error here.
    ///
    /// The `main` of `program` must begin with [`serve_child`](super::serve_child).
    pub fn isolated(self, program: PathBuf) -> Self {
        Self { child_program: Some(program), ..self }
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
    pub fn with_joint_map_file(self, path: impl Into<PathBuf>) -> Self {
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
        self.readers.insert(0, Arc::new(reader));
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
        for path in clip_files {
            let source = self.load_with_files(path)?;
            let results = all.iter_mut().map(|loaded| loaded.add_clips_of(&source, &options));
            // An error only if no model took the clips.
            results.reduce(Result::or).transpose()?;
        }
        for loaded in all.iter_mut().filter(|loaded| !loaded.clip_files.is_empty()) {
            loaded.files.extend(self.joint_map_file.clone());
        }
        Ok(all)
    }

    /// A copy of `model` that also has the clips of another file, by [`motion::add_clips`] with the file's stem for a name.
    pub fn add_clips(&self, model: &Model, path: impl AsRef<Path>) -> Result<Model, ImportError> {
        let mut model = model.clone();
        self.load_with_files(path.as_ref())?.add_clips_to(&mut model, &self.retarget_options()?)?;
        Ok(model)
    }

    /// Whether the path looks like a model: a rig folder, or a file with the extension of a known format.
    pub(crate) fn recognises(&self, path: &Path) -> bool {
        if path.is_dir() {
            return rig_folder::is_rig_folder(path);
        }
        let (extension, assimp) = (paths::extension(path), self.assimp());
        let mut readers = self.custom_readers().chain(EXACT_READERS).chain(assimp.as_deref());
        readers.any(|reader| reader.extensions().contains(&extension.as_str()))
    }

    fn load_with_files(&self, path: &Path) -> Result<Loaded, ImportError> {
        let load = || -> Result<Loaded, Cause> {
            if self.is_for_bvh_reader(path)
                && let Some(raw) = Bvh::stream(path)
            {
                let model = Model::assemble(raw.map_err(Cause::Malformed)?)?;
                return Ok(Loaded { path: path.into(), model, files: vec![path.into()], clip_files: Vec::new() });
            }
            let (model, source) = if let Some(folder) = rig_folder::folder_of(path) {
                let source = Source::folder(folder).confined(self.confined);
                let read = rig_folder::read(&source).map(RawAsset::from).map_err(Cause::Malformed);
                (assemble(&source, read, self.defer_textures)?, source)
            } else {
                let source = Source::open(path)?.confined(self.confined);
                (self.load_source(&source)?, source)
            };
            Ok(Loaded { path: path.into(), model, files: source.into_files(), clip_files: Vec::new() })
        };
        load().map_err(|cause| ImportError::new(path, cause))
    }

    fn is_for_bvh_reader(&self, path: &Path) -> bool {
        let is_replaced = self.assimp_only || self.custom_readers().any(|reader| reader.extensions().contains(&"bvh"));
        paths::extension(path) == "bvh" && !is_replaced
    }

    fn load_source(&self, source: &Source) -> Result<Model, Cause> {
        if let Some(what) = diagnosis::placeholder(source.bytes()) {
            return Err(Cause::NotAModel(what));
        }
        let mut model = assemble(source, self.read(source), self.defer_textures);
        model.iter_mut().filter(|_| self.without_springs).for_each(Model::remove_springs);
        // Asked only after a failure, since a custom reader may well expect an archive.
        model.map_err(|cause| {
            diagnosis::not_a_model(source.bytes(), &source.extension()).map_or(cause, Cause::NotAModel)
        })
    }

    fn read(&self, source: &Source) -> Result<RawAsset, Cause> {
        let extension = source.extension();
        let by_extension = |reader: &&dyn Reader| reader.extensions().contains(&extension.as_str());
        let exact = || -> Option<&dyn Reader> {
            match source.bytes() {
                // Assimp is built without its reader of USD.
                bytes if Usd::has_signature(bytes) => Some(&Usd),
                _ if self.assimp_only => None,
                bytes if Gltf::has_signature(bytes) => Some(&Gltf),
                bytes if Fbx::has_signature(bytes) => Some(&Fbx),
                bytes if Bvh::has_signature(bytes) => Some(&Bvh),
                bytes if Collada::has_signature(bytes) => Some(&Collada),
                _ => EXACT_READERS.into_iter().find(by_extension),
            }
        };
        let assimp = self.assimp();
        let reader = self.custom_readers().find(by_extension).or_else(exact).or(assimp.as_deref());
        let mut read = reader.ok_or(Cause::UnknownFormat)?.read_asset(source);
        if let Ok(asset) = &mut read
            && self.assimp_only
            && self.custom_readers().all(|reader| !by_extension(&reader))
            && (Gltf::has_signature(source.bytes()) || by_extension(&(&Gltf as &dyn Reader)))
        {
            // An empty document lets an export say what it loses.
            asset.document = Some(GltfDocument::default());
        }
        read.map_err(|error| error.downcast().map_or_else(Cause::Malformed, |cause| *cause))
    }

    fn custom_readers(&self) -> impl Iterator<Item = &dyn Reader> {
        self.readers.iter().map(|reader| &**reader as &dyn Reader)
    }

    #[cfg(feature = "assimp")]
    fn assimp(&self) -> Option<Box<dyn Reader>> {
        Some(Box::new(super::assimp::Assimp { child_program: self.child_program.clone() }))
    }

    #[cfg(not(feature = "assimp"))]
    fn assimp(&self) -> Option<Box<dyn Reader>> {
        None
    }
}

/// Finds the images of what a reader returned, and makes the model.
fn assemble(source: &Source, mut read: Result<RawAsset, Cause>, defer_textures: bool) -> Result<Model, Cause> {
    let outside_data = source.outside_files();
    if let Ok(asset) = &mut read {
        source.read_images(&mut asset.model.images);
    }
    // A reader may have done without the file, or have failed for the lack of it.
    if let Some(path) = source.refused() {
        return Err(Cause::OutsideFolder(path));
    }
    let options = AssemblyOptions { budget: MemoryBudget::new(source.bytes_read()), defer_textures };
    let mut model = Model::assemble_with(read?, &options)?;
    model.outside = OutsideFiles { images: &source.outside_files() - &outside_data, data: outside_data };
    Ok(model)
}

impl Loaded {
    /// Two bare skeletons with no name in common are two things to look at, and neither is a character.
    fn is_character_for(&self, source: &Self) -> bool {
        let mut tracks = source.model.clips().iter().flat_map(|clip| &clip.nodes);
        let is_shared = |node| motion::first_joint(&self.model, source.model.skeleton().name(node)).is_some();
        !self.model.meshes().is_empty() || tracks.any(|tracks| is_shared(tracks.node))
    }

    fn add_clips_to(&self, model: &mut Model, options: &RetargetOptions) -> Result<(), ImportError> {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        motion::add_clips(model, &self.model, &stem, options)
            .map_err(|error| ImportError::of_clips(&self.path, error))?;
        model.outside.data.extend(self.model.outside.data.iter().cloned());
        Ok(())
    }

    fn add_clips_of(&mut self, source: &Self, options: &RetargetOptions) -> Result<(), ImportError> {
        let first = self.model.clips().len();
        source.add_clips_to(&mut self.model, options)?;
        self.clip_files.push(ClipFile { path: source.path.clone(), clips: first..self.model.clips().len() });
        self.files.extend_from_slice(&source.files);
        Ok(())
    }
}
