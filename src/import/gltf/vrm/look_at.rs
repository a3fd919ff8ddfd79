//! Reads how an avatar's eyes follow its gaze.

use serde_json::Value;

use super::fields::Fields;
use crate::model::vrm::{LookAt, LookAtTarget, RangeMap};

const EYES: [&str; 2] = ["leftEye", "rightEye"];

pub(super) fn read(avatar: &Value, fields: &mut Fields) -> LookAt {
    let (object, bones) = (&avatar["lookAt"], &avatar["humanoid"]["humanBones"]);
    let eyes = (object["type"] != "expression").then(|| EYES.map(|eye| &bones[eye]["node"]));
    let maps = ["rangeMapHorizontalInner", "rangeMapHorizontalOuter", "rangeMapVerticalDown", "rangeMapVerticalUp"];
    look_at(eyes, maps.map(|key| &object[key]), ["inputMaxValue", "outputScale"], fields)
}

/// Its curves are taken to be straight, as the conversion to version 1.0 takes them.
pub(super) fn read_version_0(avatar: &Value, fields: &mut Fields) -> LookAt {
    let object = &avatar["firstPerson"];
    let bones = || avatar["humanoid"]["humanBones"].as_array().into_iter().flatten();
    let node = |eye| bones().find(|bone| bone["bone"] == eye).map_or(&Value::Null, |bone| &bone["node"]);
    let eyes = (object["lookAtTypeName"] != "BlendShape").then(|| EYES.map(node));
    let maps = ["lookAtHorizontalInner", "lookAtHorizontalOuter", "lookAtVerticalDown", "lookAtVerticalUp"];
    look_at(eyes, maps.map(|key| &object[key]), ["xRange", "yRange"], fields)
}

/// `eyes` are their nodes, if the gaze turns bones. The two keys are those of a range map.
fn look_at(eyes: Option<[&Value; 2]>, maps: [&Value; 4], [input, output]: [&str; 2], fields: &mut Fields) -> LookAt {
    fields.enter("the look-at".into());
    let (target, default_output) = match eyes {
        Some(eyes) => (LookAtTarget::Bones(eyes.map(|node| fields.optional_node(node))), 10.0),
        None => (LookAtTarget::Expressions, 1.0),
    };
    let [inner, outer, down, up] = maps.map(|map| RangeMap {
        max_input: fields.number(map, input, 90.0),
        max_output: fields.number(map, output, default_output),
    });
    LookAt { target, inner, outer, down, up }
}
