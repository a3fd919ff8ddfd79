#version 450
// As skinned.vert, for a proxy mesh. Its triangles are smaller than pixels, so each output is a good part of their cost.

#include "common.glsl"
#include "deform.glsl"
#include "attributes.glsl"

layout(location = 0) out vec4 normal_and_handedness;
layout(location = 2) out vec4 uvs;

void main() {
    Deformed deformed = deform(input_vertex(), input_instance());
    gl_Position = globals.clip_from_world * vec4(deformed.position, 1);
    normal_and_handedness = vec4(deformed.normal, deformed.handedness);
    uvs = in_uvs;
}
