#version 450
// The interface's colours are premultiplied, and stay in the display's encoding throughout.

#include "constants.glsl"

layout(binding = SLOT_IMAGES) uniform sampler2D atlas;
layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 color;
layout(location = 0) out vec4 result;

void main() {
    result = color * textureLod(atlas, uv, 0.0);
}
