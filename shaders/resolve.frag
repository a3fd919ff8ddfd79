#version 450
// Averages the supersampled picture down to the target's pixels.

#include "constants.glsl"

layout(push_constant) uniform ResolveConstants {
    vec2 quarter_pixel;
    uint keeps_alpha; // or else goes over black
} resolve;
layout(binding = SLOT_IMAGES) uniform sampler2D picture;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

void main() {
    // Squares are near enough to linear light. The picture is premultiplied, and the result is not.
    vec4 sum = vec4(0);
    for (int corner = 0; corner < 4; corner++) {
        vec2 offset = (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * resolve.quarter_pixel;
        vec4 tap = textureLod(picture, screen * 0.5 + 0.5 + offset, 0.0);
        sum += vec4(tap.rgb * tap.rgb / max(tap.a, 1e-4), tap.a);
    }
    result = vec4(sqrt(sum.rgb / max(sum.a, 1e-4)), sum.a / 4.0);
    if (resolve.keeps_alpha == 0) result = vec4(result.rgb * result.a, 1);
}
