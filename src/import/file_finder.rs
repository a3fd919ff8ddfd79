//! Finds the files that a model names, though they have moved since it was saved.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use super::written_paths::spellings;
use crate::paths::folder_of;

const IMAGE_FOLDERS: [&str; 7] = ["textures", "texture", "tex", "images", "maps", "materials", "sourceimages"];
const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "bmp", "dds", "tif", "webp"];

/// A folder's entries, by their names in lower case.
type Listing = BTreeMap<String, PathBuf>;

/// A file that a model names.
pub(super) struct Found {
    pub path: PathBuf,
    /// The same, from the model's folder if it was reached from there.
    pub from_folder: String,
    /// Whether it is where the model says, but for letter case, slashes and percent signs.
    #[cfg_attr(not(feature = "usd"), expect(dead_code))]
    pub is_as_written: bool,
    /// The same for its file name alone.
    pub has_written_name: bool,
}

/// Searches one model's folder, and the folders where its textures may be.
pub(super) struct FileFinder {
    folder: PathBuf,
    /// The model's file name without its extension.
    stem: String,
    listings: RefCell<BTreeMap<PathBuf, Rc<Listing>>>,
    /// Whether a file outside the folder is found only if the model names it and none inside will do.
    pub confined: bool,
}

impl FileFinder {
    pub fn beside_file(path: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Self { stem, ..Self::in_folder(folder_of(path)) }
    }

    pub fn in_folder(path: &Path) -> Self {
        let folder = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        Self { folder: folder.into(), stem: String::new(), listings: RefCell::default(), confined: false }
    }

    /// The file at the path as written, or at some tail of that path under the model's folder.
    pub fn find(&self, written: &str) -> Option<Found> {
        let path = self.named(written, |path| self.allows(path)).or_else(|| self.named(written, |_| true))?;
        Some(self.found(written, path))
    }

    /// As [`find`](Self::find), and then in the folders where textures are kept, and in other formats.
    pub fn find_image(&self, written: &str) -> Option<Found> {
        let allowed = self.named(written, |path| self.allows(path)).or_else(|| self.moved_image(written));
        let path = allowed.or_else(|| self.named(written, |_| true))?;
        Some(self.found(written, path))
    }

    /// Where `path` leads once links are followed, if that is outside the model's folder.
    pub fn outside(&self, path: &Path) -> Option<PathBuf> {
        match (path.canonicalize(), self.folder.canonicalize()) {
            (Ok(target), Ok(folder)) if target.starts_with(&folder) => None,
            (target, _) => Some(target.unwrap_or_else(|_| path.into())),
        }
    }

    fn found(&self, written: &str, path: PathBuf) -> Found {
        let parts = lower_case_parts(&path);
        let named: Vec<_> = spellings(written).iter().map(|path| lower_case_parts(&self.folder.join(path))).collect();
        let is_as_written = named.contains(&parts);
        let has_written_name = named.iter().any(|named| named.last() == parts.last());
        let from_folder = path.strip_prefix(&self.folder).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        Found { path, from_folder, is_as_written, has_written_name }
    }

    fn allows(&self, path: &Path) -> bool {
        !self.confined || self.outside(path).is_none()
    }

    fn named(&self, written: &str, accept: impl Fn(&PathBuf) -> bool) -> Option<PathBuf> {
        spellings(written).iter().find_map(|path| {
            // Two leading slashes name another machine.
            let is_local = !path.starts_with("//") && !path.contains("://");
            let exact = is_local.then(|| self.folder.join(path)).filter(|exact| exact.is_file());
            let parts: Vec<&str> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
            let tails = (0..parts.len()).filter_map(|skipped| self.follow(&self.folder, &parts[skipped..]));
            exact.into_iter().chain(tails).find(&accept)
        })
    }

    fn moved_image(&self, written: &str) -> Option<PathBuf> {
        let spellings = spellings(written);
        let names = || spellings.iter().filter_map(|path| path.rsplit('/').next()).filter(|name| !name.is_empty());
        let converted = names().flat_map(|name| {
            let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
            IMAGE_EXTENSIONS.map(|extension| format!("{stem}.{extension}"))
        });
        let folders = self.image_folders();
        names().map(String::from).chain(converted).find_map(|name| {
            folders.iter().filter_map(|folder| self.follow(folder, &[&name])).find(|path| self.allows(path))
        })
    }

    /// Likeliest first.
    fn image_folders(&self) -> Vec<PathBuf> {
        let (siblings, parent_siblings) = (self.listing(&self.folder), self.listing(&self.folder.join("..")));
        let own = siblings.get(&format!("{}.fbm", self.stem.to_lowercase()));
        let usual =
            [&siblings, &parent_siblings].into_iter().flat_map(|listing| IMAGE_FOLDERS.map(|name| listing.get(name)));
        let renamed = siblings.iter().filter(|(name, _)| name.ends_with(".fbm")).map(|(_, path)| path);
        [&self.folder].into_iter().chain(own).chain(usual.flatten()).chain(renamed).cloned().collect()
    }

    /// The file that `parts` lead to from `start`, in any letter case.
    fn follow(&self, start: &Path, parts: &[&str]) -> Option<PathBuf> {
        let step = |path: PathBuf, &part: &&str| match part {
            ".." => Some(path.join(part)),
            _ => self.listing(&path).get(&part.to_lowercase()).cloned(),
        };
        parts.iter().try_fold(start.into(), step).filter(|path| path.is_file())
    }

    fn listing(&self, folder: &Path) -> Rc<Listing> {
        let list = || {
            let entries = folder.read_dir().into_iter().flatten().flatten();
            Rc::new(entries.map(|entry| (entry.file_name().to_string_lossy().to_lowercase(), entry.path())).collect())
        };
        self.listings.borrow_mut().entry(folder.into()).or_insert_with(list).clone()
    }
}

fn lower_case_parts(path: &Path) -> Vec<String> {
    let parts = path.components().filter(|&part| part != Component::CurDir);
    parts.map(|part| part.as_os_str().to_string_lossy().to_lowercase()).collect()
}
