#version 450
// Copies a picture into the viewport.

#include "constants.glsl"

layout(binding = SLOT_IMAGES) uniform sampler2D picture;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

void main() {
    result = textureLod(picture, screen * 0.5 + 0.5, 0.0);
}
