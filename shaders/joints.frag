#version 450
// Rounds a quad into a sphere or a rod, and marks it in the G-buffer as overlay.

#include "common.glsl"
#include "surface.glsl"

layout(location = 0) in vec3 across_and_width;
layout(location = 1) flat in vec3 side;
layout(location = 2) flat in vec3 color;
layout(location = 0) out uvec4 gbuffer;

void main() {
    vec2 across = across_and_width.xy / across_and_width.z;
    float square = dot(across, across);
    if (square > 1.0) discard;
    vec3 normal = side * across.x + globals.down * across.y - globals.forward * sqrt(1.0 - square);
    // A dark rim keeps it visible on a skin of its own colour.
    gbuffer = pack_surface(plain_surface(KIND_OVERLAY, square > 0.75 ? 0.12 * color : color, normal));
}
