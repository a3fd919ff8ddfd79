//! The files that a stage names, beside it or inside a USDZ package.
//!
//! A file's name is its path from the root layer's folder. A package counts as a folder.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::worker::Neighbours;
use crate::import::ReadError;
use crate::import::faults::Faults;
use crate::import::file_finder::Found;
use crate::import::written_paths::{is_absolute, join};
use crate::import::zip::Zip;
use crate::model::memory::MemoryBudget;
use crate::model::raw::{ImageData, RawImage};
use crate::paths::extension;

pub(in crate::import::usd) struct Files {
    pub budget: MemoryBudget,
    pub faults: Faults,
    /// The name of the root layer.
    pub(super) root: String,
    neighbours: Neighbours,
    /// The layers and packaged files that have been found.
    locations: RefCell<HashMap<String, Location>>,
    packages: RefCell<HashMap<String, Rc<Package>>>,
}

#[derive(Clone)]
enum Location {
    Source(Rc<Vec<u8>>),
    Neighbour,
    /// With the index of the entry.
    Packaged(Rc<Package>, usize),
}

struct Package {
    name: String,
    zip: Zip<Vec<u8>>,
}

impl Package {
    /// The path inside the package; none for a file outside it.
    fn path_of<'a>(&self, name: &'a str) -> Option<&'a str> {
        name.strip_prefix(&self.name)?.strip_prefix('/')
    }

    fn name_of(&self, entry: usize) -> String {
        format!("{}/{}", self.name, self.zip.names[entry])
    }
}

impl Files {
    pub fn new(name: String, bytes: Vec<u8>, neighbours: Neighbours) -> Result<Self, ReadError> {
        let mut files = Self {
            budget: MemoryBudget::new(bytes.len()),
            faults: Faults::default(),
            root: name.clone(),
            neighbours,
            locations: RefCell::default(),
            packages: RefCell::default(),
        };
        if bytes.starts_with(b"PK") {
            files.root = files.root_layer_of(&files.add_package(&name, bytes)?)?;
            files.locations.get_mut().insert(name, Location::Neighbour);
        } else {
            files.locations.get_mut().insert(name, Location::Source(bytes.into()));
        }
        Ok(files)
    }

    /// The name of the file that the layer `anchor` means by `written`. A package stands for its root layer.
    pub(super) fn locate(&self, written: &str, anchor: &str) -> String {
        // `a.usdz[b.usdz[c.png]]` is a file in a package in a package.
        let mut paths =
            if written.ends_with(']') { written.trim_end_matches(']').split('[').collect() } else { vec![written] };
        let mut name = self.find(paths.remove(0), anchor);
        for path in paths {
            let inner = format!("{name}/{path}");
            let package = self.package(&name).ok();
            let entry = package.and_then(|package| Some((self.entry(&package, &inner, path, anchor)?, package)));
            name = entry.map_or(inner, |(entry, package)| self.add_entry(&package, entry));
        }
        if !Self::is_package(&name) {
            return name;
        }
        // If the package cannot be opened, reading it as a layer says why.
        self.package(&name).and_then(|package| self.root_layer_of(&package)).unwrap_or(name)
    }

    pub(super) fn exists(&self, name: &str) -> bool {
        self.locations.borrow().contains_key(name)
    }

    pub(super) fn read(&self, name: &str) -> Result<Vec<u8>, ReadError> {
        match self.location(name) {
            Some(Location::Source(bytes)) => Ok(bytes.to_vec()),
            Some(Location::Packaged(package, entry)) => package.zip.read(entry, &self.budget),
            _ => self.neighbours.read(name).inspect(|bytes| self.budget.add_file(bytes.len())),
        }
    }

    /// The image with its bytes if it is in a package, and otherwise for the importer to find.
    pub fn image(&self, name: &str) -> Result<RawImage, ReadError> {
        let packages = self.packages.borrow();
        let holds = |package: &&Rc<Package>| package.path_of(name).is_some();
        let innermost = packages.values().filter(holds).max_by_key(|package| package.name.len());
        let packaged = innermost.and_then(|package| Some((package, self.entry(package, name, name, "")?)));
        Ok(match packaged {
            Some((package, entry)) => RawImage {
                name: package.zip.names[entry].clone(),
                data: ImageData::Encoded(package.zip.read(entry, &self.budget)?),
            },
            None => RawImage { name: name.into(), data: ImageData::External },
        })
    }

    /// The image with its bytes, wherever it is. It stays external if it is not found.
    pub fn read_image(&self, name: &str) -> Result<RawImage, ReadError> {
        let mut image = self.image(name)?;
        if image.data == ImageData::External {
            image = self.neighbours.read_image(name);
            if let ImageData::Encoded(bytes) = &image.data {
                self.budget.add_file(bytes.len());
            }
        }
        Ok(image)
    }

    fn find(&self, written: &str, anchor: &str) -> String {
        let name = join(anchor, written);
        if let Some(Location::Packaged(package, _)) = self.location(anchor)
            && let Some(entry) = self.entry(&package, &name, written, anchor)
        {
            return self.add_entry(&package, entry);
        }
        if !is_layer(&name) || self.exists(&name) {
            return name;
        }
        let Some(Found { from_folder, is_as_written, .. }) = self.neighbours.find(&name) else { return name };
        let found = join("", &from_folder);
        if found == anchor || !(is_as_written || self.substitute(written, &found, anchor)) {
            return name;
        }
        self.locations.borrow_mut().entry(found.clone()).or_insert(Location::Neighbour);
        found
    }

    /// The entry that is called `name`, or else one that may stand in for it.
    fn entry(&self, package: &Package, name: &str, written: &str, anchor: &str) -> Option<usize> {
        let path = package.path_of(name);
        path.and_then(|path| package.zip.entry_at(path)).or_else(|| {
            let other = package.zip.find(path.unwrap_or(name))?;
            self.substitute(written, &package.name_of(other), anchor).then_some(other)
        })
    }

    /// Whether `other`, which has the same file name, is taken for a missing file. If so, that is a finding.
    ///
    /// Many layers share a name, so only one with a path from another machine is replaced, and never by its own anchor.
    fn substitute(&self, written: &str, other: &str, anchor: &str) -> bool {
        let is_taken = other != anchor && (!is_layer(written) || is_absolute(written));
        if is_taken {
            self.faults.warn_substituted(written, other);
        }
        is_taken
    }

    fn location(&self, name: &str) -> Option<Location> {
        self.locations.borrow().get(name).cloned()
    }

    pub(super) fn is_package(name: &str) -> bool {
        extension(name) == "usdz"
    }

    /// Why the package at `name` gives no layer.
    pub(super) fn package_error(&self, name: &str) -> Option<ReadError> {
        self.package(name).and_then(|package| self.root_layer_of(&package)).err()
    }

    fn package(&self, name: &str) -> Result<Rc<Package>, ReadError> {
        let known = self.packages.borrow().get(name).cloned();
        known.map_or_else(|| self.add_package(name, self.read(name)?), Ok)
    }

    fn add_package(&self, name: &str, bytes: Vec<u8>) -> Result<Rc<Package>, ReadError> {
        let package = Rc::new(Package { name: name.into(), zip: Zip::open(bytes)? });
        self.packages.borrow_mut().insert(name.into(), package.clone());
        Ok(package)
    }

    fn root_layer_of(&self, package: &Rc<Package>) -> Result<String, ReadError> {
        let is_root = |path: &String| is_layer(path) && !Self::is_package(path) && !path.starts_with("__macosx/");
        let entry = package.zip.paths.iter().position(is_root).ok_or("the archive holds no USD layer")?;
        Ok(self.add_entry(package, entry))
    }

    fn add_entry(&self, package: &Rc<Package>, entry: usize) -> String {
        let name = package.name_of(entry);
        self.locations.borrow_mut().insert(name.clone(), Location::Packaged(package.clone(), entry));
        name
    }
}

pub(super) fn is_layer(name: &str) -> bool {
    ["usd", "usda", "usdc", "usdz"].contains(&extension(name).as_str())
}
