//! The files that a stage names, beside it or inside a USDZ package.
//!
//! A file's name is its path from the root layer's folder. A package counts as a folder.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::worker::Neighbours;
use crate::import::faults::Faults;
use crate::import::zip::Zip;
use crate::import::{ReadError, source};
use crate::model::memory::MemoryBudget;
use crate::model::raw::{ImageData, RawImage};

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
            let entry = self.package(&name).ok().and_then(|package| Some((package.zip.find("", path)?, package)));
            name = entry.map_or_else(|| format!("{name}/{path}"), |(entry, package)| self.add_entry(&package, entry));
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
        let packaged = self.packages.borrow().values().find_map(|package| {
            let path = name.strip_prefix(&package.name)?.strip_prefix('/')?;
            Some((package.clone(), package.zip.find("", path)?))
        });
        Ok(match packaged {
            Some((package, entry)) => RawImage {
                name: package.zip.paths[entry].clone(),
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
        if let Some(Location::Packaged(package, _)) = self.location(anchor) {
            let path = name.strip_prefix(&format!("{}/", package.name)).unwrap_or(&name);
            if let Some(entry) = package.zip.find("", path) {
                let found = self.add_entry(&package, entry);
                // A search by file name must not turn a missing layer into the one that names it.
                return if found == anchor { name } else { found };
            }
        }
        if !is_layer(&name) || self.exists(&name) {
            return name;
        }
        let found = self.neighbours.find(&name).map(|found| join("", &found));
        let Some(found) = found.filter(|found| found != anchor) else { return name };
        self.locations.borrow_mut().entry(found.clone()).or_insert(Location::Neighbour);
        found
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
        let name = format!("{}/{}", package.name, package.zip.paths[entry]);
        self.locations.borrow_mut().insert(name.clone(), Location::Packaged(package.clone(), entry));
        name
    }
}

pub(super) fn is_layer(name: &str) -> bool {
    ["usd", "usda", "usdc", "usdz"].contains(&extension(name).as_str())
}

fn extension(name: &str) -> String {
    source::extension(Path::new(name))
}

/// `written` from the folder of the file `anchor`, with forward slashes and as few `..` as can be.
fn join(anchor: &str, written: &str) -> String {
    let written = written.replace('\\', "/");
    let has_drive_or_scheme = written.split('/').next().is_some_and(|first| first.ends_with(':'));
    if written.starts_with('/') || has_drive_or_scheme {
        return written;
    }
    let mut parts: Vec<&str> = anchor.split('/').collect();
    parts.pop();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| !["", ".."].contains(last)) => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
