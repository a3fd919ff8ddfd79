//! Embeds the images that a document names by URI.

use std::borrow::Cow;
use std::collections::HashSet;

use image::ImageFormat;

use crate::export::glb::document::Document;
use crate::export::glb::json::{index, items, remove};
use crate::export::{Cause, png};
use crate::model::Image;
use crate::model::carried::GltfDocument;

const KTX2_SIGNATURE: &[u8] = b"\xABKTX 20\xBB";

pub(super) fn embed(document: &mut Document, source: &GltfDocument) -> Result<(), Cause> {
    let textures = items(&document.json["textures"]);
    let core_images: HashSet<usize> = textures.iter().filter_map(|texture| index(&texture["source"])).collect();
    for (&number, bytes) in &source.linked_images {
        let Some(uri) = document.json["images"][number]["uri"].as_str() else { continue };
        let path = Some(uri).filter(|uri| !uri.starts_with("data:")).map(String::from);
        let name = path.as_deref().unwrap_or_default();
        let Some((bytes, mime_type)) = storable(name, bytes, core_images.contains(&number))? else {
            if path.is_some() {
                document.warn(format!("texture {name:?} is missing or is no image, so the file only names it"));
            }
            continue;
        };
        if matches!(bytes, Cow::Owned(_)) {
            document.warn(format!("image {number} is in a format that glTF does not allow, and becomes PNG"));
        }
        let view = document.view(&bytes, None);
        let image = &mut document.json["images"][number];
        remove(image, "uri");
        (image["bufferView"], image["mimeType"]) = (view.into(), mime_type.into());
        if image["name"].is_null() && path.is_some() {
            image["name"] = name.rsplit(['/', '\\']).next().into();
        }
    }
    Ok(())
}

type ImageFile<'a> = (Cow<'a, [u8]>, &'static str);

/// The bytes to store and their MIME type; none if they are no image. Only a texture's extension may name
/// formats other than PNG and JPEG.
fn storable<'a>(name: &str, bytes: &'a [u8], is_core: bool) -> Result<Option<ImageFile<'a>>, Cause> {
    let mime_type = match image::guess_format(bytes) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg)) => format.to_mime_type(),
        Ok(format @ (ImageFormat::WebP | ImageFormat::Avif | ImageFormat::Dds)) if !is_core => format.to_mime_type(),
        _ if bytes.starts_with(KTX2_SIGNATURE) => "image/ktx2",
        _ => {
            let Some(image) = Image::decode(name, bytes) else { return Ok(None) };
            return Ok(Some((png::encode(&image)?.into(), "image/png")));
        }
    };
    Ok(Some((bytes.into(), mime_type)))
}
