//! The author and the licence of a VRM avatar.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Who made a VRM avatar, and on what terms. All text is as the file has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VrmMeta {
    /// The version of the format: `0.x` or `1.0`.
    pub version: String,
    /// The avatar's name.
    pub name: Option<String>,
    /// Its authors.
    pub authors: Vec<String>,
    /// Its copyright notice.
    pub copyright: Option<String>,
    /// How to reach the authors.
    pub contact: Option<String>,
    /// The address of the licence or, in version 0.x, its name, such as `CC_BY`.
    pub licence: Option<String>,
    /// The address of further terms.
    pub other_licence: Option<String>,
    /// What the file allows, under its own keys, such as `commercialUsage`.
    pub permissions: BTreeMap<String, String>,
}

impl VrmMeta {
    /// A label and a text for each of the name, the authors and the terms that the file gives.
    #[cfg(feature = "window")]
    pub(crate) fn credits(&self) -> impl Iterator<Item = (&str, String)> {
        let rows = [
            ("name", self.name.clone()),
            ("author", (!self.authors.is_empty()).then(|| self.authors.join(", "))),
            ("copyright", self.copyright.clone()),
            ("contact", self.contact.clone()),
            ("licence", Some(self.licence.clone().unwrap_or_else(|| "not stated".into()))),
            ("other licence", self.other_licence.clone()),
        ];
        rows.into_iter().filter_map(|(label, text)| Some((label, text?)))
    }
}
