#version 450
// Lets the sun through a surface's holes.

#include "common.glsl"
#include "material.glsl"

layout(location = 0) in vec4 color;
layout(location = 1) in vec4 uvs;

void main() {
    if (base_color(color, uvs).a < material.shadow_cutoff) discard;
}
