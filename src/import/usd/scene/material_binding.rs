//! Finds the material of a prim, which it may inherit or have through a collection.

use openusd::{sdf, usd};

use super::prim::Prim;
use crate::model::Code;

/// As they end the names of bindings, in the order in which they are tried.
const PURPOSES: [&str; 3] = [":preview", "", ":full"];

pub(super) fn bound_material<'a>(prim: &Prim<'a>) -> Option<Prim<'a>> {
    let path = PURPOSES
        .into_iter()
        .find_map(|purpose| {
            let bindings = prim.ancestors().filter_map(|owner| binding_on(&owner, prim, purpose));
            bindings.reduce(|nearer, farther| if farther.overrides_descendants { farther } else { nearer })
        })?
        .material;
    let material = prim.stage.prim(&path);
    if material.is_none() {
        prim.stage.files.faults.warn(
            Code::SkippedData,
            "a mesh is bound to a material that does not exist",
            path.as_str(),
        );
    }
    material
}

struct Binding {
    material: sdf::Path,
    overrides_descendants: bool,
}

/// The strongest of the bindings on `owner` that apply to `prim`.
fn binding_on(owner: &Prim, prim: &Prim, purpose: &str) -> Option<Binding> {
    let binding = |name: &str, material| {
        let strength = owner.metadata(name, "bindMaterialAs");
        Binding {
            material,
            overrides_descendants: strength.is_some_and(|own| own.as_str() == Some("strongerThanDescendants")),
        }
    };
    let through_collection = |name: &str| {
        let label = name.strip_prefix("material:binding:collection")?.strip_prefix(purpose)?.strip_prefix(':')?;
        let [collection, material] = (!label.contains(':')).then(|| owner.direct_targets(name))?.try_into().ok()?;
        let (holder, collection) = usd::is_collection_api_path(&collection)?;
        let collection = usd::Collection::new(holder, collection);
        if collection.has_expression(owner.stage.usd()).unwrap_or_default() {
            owner.warn(Code::UnsupportedFeature, "a collection's membershipExpression is not evaluated");
        }
        let members = collection.compute_membership_query(owner.stage.usd());
        owner.stage.ok(members, owner.path())?.is_path_included(prim.path()).then(|| binding(name, material))
    };
    owner.properties().find_map(through_collection).or_else(|| {
        let name = format!("material:binding{purpose}");
        Some(binding(&name, owner.targets(&name)?.into_iter().next()?))
    })
}
