#version 450
// Deforms a vertex for the G-buffer and transparent passes.

#include "common.glsl"
#include "color.glsl"
#include "deform.glsl"
#include "attributes.glsl"
#include "material.glsl"
#include "view.glsl"
#include "outline.glsl"

layout(location = 0) out vec4 normal_and_handedness;
layout(location = 1) out vec4 color;
layout(location = 2) out vec4 uvs;
// The scale has the sign of the bitangent.
layout(location = 3) out vec4 tangent_and_scale;
// Each pass compares its depth with what earlier ones wrote.
invariant gl_Position;

// The joints' colours by weight, and in alpha the selected joint's weight, or -1 if there is none.
vec4 weight_color(Vertex vertex) {
    vec4 sum = vec4(0, 0, 0, draw.selected_node == NO_NODE ? -1 : 0);
    InfluenceIterator iterator = influences_of(vertex);
    do {
        uint slot;
        float weight = next_influence(iterator, slot);
        uint node = FETCH(model, slot).x;
        sum += weight * vec4(distinct_color(node), node == draw.selected_node);
    } while (iterator.weight_left > 0);
    return sum;
}

void main() {
    Deformed deformed = deform(input_vertex(), input_instance());
    gl_Position = globals.clip_from_world * vec4(deformed.position, 1);
    if (HAS(OUTLINE)) gl_Position = outline_position(deformed.position, deformed.normal, in_uvs);
    gl_Position.z *= 1.0 + draw.depth_pull;
    uint flags = in_more_influences_and_tangent.y;
    // A handedness of 2 asks for the face's own normal.
    bool is_flat = HAS(FACE_NORMALS) && (flags & TANGENT_FACE_NORMAL) != 0;
    normal_and_handedness = vec4(deformed.normal, deformed.handedness * (is_flat ? 2.0 : 1.0));
    // An outline's inside counts as its front.
    if (HAS(OUTLINE)) normal_and_handedness.w = -normal_and_handedness.w;
    color = HAS(SHOW_WEIGHTS) ? weight_color(input_vertex()) : in_color;
    uvs = in_uvs;
    float bitangent_sign = (flags & TANGENT_MIRRORED) != 0 ? -deformed.handedness : deformed.handedness;
    tangent_and_scale = HAS(TANGENTS | TRANSMISSION) ? vec4(deformed.tangent, bitangent_sign * deformed.scale) : vec4(0);
}
