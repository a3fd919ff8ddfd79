//! Follows the connections of a shader's input, through materials and node graphs, to what gives it a value.

use glam::Vec4;
use openusd::sdf::Value;

use super::prim::Prim;
use crate::import::usd::layers::asset_name;
use crate::model::Code;

const MAX_CONNECTIONS: usize = 64;

pub(super) enum Input<'a> {
    /// An attribute of this prim that holds the value.
    Attribute(Prim<'a>, String),
    /// An output of this shader, by its name without `outputs:`.
    Output(Prim<'a>, String),
}

impl<'a> Input<'a> {
    /// `name` is without `inputs:`.
    pub fn of(shader: &Prim<'a>, name: &str) -> Option<Self> {
        Self::follow(shader, &format!("inputs:{name}"))
    }

    /// None if nothing along the way has a value.
    pub fn follow(prim: &Prim<'a>, attribute: &str) -> Option<Self> {
        let (mut prim, mut attribute) = (prim.clone(), attribute.to_owned());
        let mut outermost = None;
        for _ in 0..MAX_CONNECTIONS {
            if prim.value(&attribute).is_some() {
                outermost = Some(Self::Attribute(prim.clone(), attribute.clone()));
            }
            let Some(source) = prim.connection(&attribute) else { return outermost };
            let found =
                source.split_property().and_then(|(path, name)| Some((prim.stage.prim(&path)?, name.to_owned())));
            let Some(next) = found else { break };
            (prim, attribute) = next;
            if let Some(output) = attribute.strip_prefix("outputs:").filter(|_| prim.type_name() == "Shader") {
                return Some(Self::Output(prim, output.into()));
            }
        }
        prim.warn(Code::SkippedData, "a connection between shaders leads nowhere");
        outermost
    }

    /// A single number fills all four places, and a colour is opaque.
    pub fn vector(&self) -> Option<Vec4> {
        let Self::Attribute(prim, name) = self else { return None };
        let numbers = prim.numbers(name)?;
        let fill = if numbers.width == 1 { [numbers.scalar(0); 4] } else { [0.0, 0.0, 0.0, 1.0] };
        Some(numbers.row(0, fill).map(|number| number as f32).into())
    }

    /// A token, a string, or the name of an asset's file. It is never empty.
    pub fn text(&self) -> Option<String> {
        let Self::Attribute(prim, name) = self else { return None };
        let text = match prim.value(name)? {
            Value::AssetPath(asset) => asset_name(&asset).into(),
            value => value.as_str()?.to_owned(),
        };
        Some(text).filter(|text| !text.is_empty())
    }
}

pub(super) fn vector_input(shader: &Prim, name: &str) -> Option<Vec4> {
    Input::of(shader, name)?.vector()
}

pub(super) fn text_input(shader: &Prim, name: &str) -> Option<String> {
    Input::of(shader, name)?.text()
}

/// What a shader is. MaterialX's name for a preview shader, such as `ND_UsdUVTexture_23`, loses its prefix.
pub(super) fn shader_id(shader: &Prim) -> String {
    let id = shader.text("info:id").unwrap_or_default();
    id.strip_prefix("ND_").unwrap_or(&id).into()
}
