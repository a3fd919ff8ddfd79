//! Gives `openusd` its layers, checked and repaired, so that it opens no file by itself.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::io::{self, Cursor};
use std::rc::Rc;

use openusd::ar::{self, ResolvedPath};
use openusd::{pcp, sdf, usd, usdc};

use super::compression::damaged;
use super::files::{Files, is_layer};
use super::{arcs, binary, text};
use crate::import::{ReadError, diagnosis};
use crate::model::{Code, limits};

/// Ends every identifier. It has `openusd` tell a layer's format by its contents, and marks a name as located.
const SUFFIX: &str = "#.usd";
const MAX_LAYERS: usize = 10_000;

struct Resolver {
    files: Rc<Files>,
    /// The checked bytes of each layer that has been asked for; none if it cannot be used.
    layers: RefCell<HashMap<String, Option<Rc<Vec<u8>>>>>,
    /// The identifier of each path, by the layer that has it.
    identifiers: RefCell<HashMap<(String, String), String>>,
    missing: RefCell<HashSet<String>>,
}

pub(in crate::import::usd) fn open_stage(files: &Rc<Files>) -> Result<usd::Stage, ReadError> {
    let root = checked_layer(files, &files.root)?;
    let layers = HashMap::from([(files.root.clone(), Some(Rc::new(root)))]).into();
    let resolver =
        Resolver { files: files.clone(), layers, identifiers: RefCell::default(), missing: RefCell::default() };
    let stage = usd::Stage::builder().resolver(resolver).open(&format!("{}{SUFFIX}", files.root));
    stage.map_err(|error| error.root_cause().to_string().replace(SUFFIX, "").into())
}

/// The name that [`Files`] has for an attribute's asset.
pub(in crate::import::usd) fn asset_name(asset: &sdf::AssetPath) -> &str {
    asset.resolved_path().map_or(asset.asset_path(), without_suffix)
}

pub(in crate::import::usd) fn report_composition_errors(stage: &usd::Stage, files: &Files) {
    use pcp::Error::*;
    for error in stage.composition_errors() {
        let (code, kind) = match error {
            // The resolver has reported these.
            UnresolvedLayer { .. } | MalformedLayer { .. } | UnresolvedSublayer { .. } | MalformedSublayer { .. } => {
                continue;
            }
            ArcCycle(_) | SublayerCycle { .. } => (Code::InconsistentData, "its references or layers form a cycle"),
            _ => (Code::SkippedData, "a part cannot be composed, and is left out"),
        };
        files.faults.warn(code, kind, &error.to_string().replace(SUFFIX, ""));
    }
}

fn without_suffix(identifier: &str) -> &str {
    identifier.strip_suffix(SUFFIX).unwrap_or(identifier)
}

fn checked_layer(files: &Files, name: &str) -> Result<Vec<u8>, ReadError> {
    if name != files.root
        && Files::is_package(name)
        && let Some(error) = files.package_error(name)
    {
        return Err(error);
    }
    let mut bytes = files.read(name)?;
    if bytes.starts_with(usdc::MAGIC) {
        binary::check(&mut bytes, &files.budget)?;
        let data = usdc::CrateData::open(Cursor::new(&bytes), true).map_err(|error| damaged(error.root_cause()))?;
        arcs::check(&data)?;
        return Ok(bytes);
    }
    if let Some(what) = diagnosis::not_a_model(&bytes, "") {
        return Err(format!("the layer is {what}").into());
    }
    let (text, data) = text::parse(&bytes, &files.budget)?;
    arcs::check(&data)?;
    Ok(text.into_bytes())
}

impl Resolver {
    fn layer(&self, name: &str) -> Option<Rc<Vec<u8>>> {
        let count = self.layers.borrow().len();
        let load = || {
            if !is_layer(name) {
                self.files.faults.warn(Code::UnsupportedFeature, "layers in formats other than USD are not read", name);
                return None;
            }
            let allowed = limits::check("layers", count + 1, MAX_LAYERS).map_err(ReadError::from);
            let layer = allowed.and_then(|()| checked_layer(&self.files, name)).inspect_err(|error| {
                let subject = format!("{name}: {error}");
                self.files.faults.warn(Code::MissingFile, "a layer cannot be read, and is left out", &subject);
            });
            layer.ok().map(Rc::new)
        };
        self.layers.borrow_mut().entry(name.into()).or_insert_with(load).clone()
    }
}

impl ar::Resolver for Resolver {
    fn create_identifier(&self, asset_path: &str, anchor: Option<&ResolvedPath>) -> String {
        if asset_path.is_empty() || asset_path.ends_with(SUFFIX) {
            return asset_path.into();
        }
        let anchor = anchor.map(ToString::to_string).unwrap_or_default();
        let locate = |(written, anchor): &(String, String)| {
            // Arguments for a file format follow the path.
            let path = written.split(":SDF_FORMAT_ARGS:").next().unwrap_or_default();
            self.files.locate(path, without_suffix(anchor)) + SUFFIX
        };
        self.identifiers.borrow_mut().entry((asset_path.into(), anchor)).or_insert_with_key(locate).clone()
    }

    /// A texture always resolves, since it is looked for later and in more places.
    fn resolve(&self, identifier: &str) -> Option<ResolvedPath> {
        let name = without_suffix(identifier);
        if !is_layer(name) || self.files.exists(name) {
            return Some(ResolvedPath::new(identifier));
        }
        if self.missing.borrow_mut().insert(name.into()) {
            self.files.faults.warn(Code::MissingFile, "a layer was not found", name);
        }
        None
    }

    fn resolve_for_new_asset(&self, _: &str) -> Option<ResolvedPath> {
        None
    }

    fn open_asset(&self, path: &ResolvedPath) -> io::Result<Box<dyn ar::Asset>> {
        let bytes = self.layer(without_suffix(&path.to_string())).ok_or(io::ErrorKind::InvalidData)?;
        Ok(Box::new(Cursor::new(bytes.to_vec())))
    }
}
