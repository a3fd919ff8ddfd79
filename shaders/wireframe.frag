#version 450
// Writes the edges of triangles to the G-buffer, in a colour that shows on light and on dark surfaces.

#include "common.glsl"
#include "fragment.glsl"

layout(location = 0) out uvec4 gbuffer;

void main() {
    Surface surface = fragment_surface();
    float lightness = dot(surface.albedo, vec3(0.2126, 0.7152, 0.0722));
    gbuffer = pack_surface(plain_surface(KIND_UNLIT, lightness > 0.06 ? vec3(0) : vec3(0.5), surface.normal));
    if (HAS(ONE_SIDED_MIRROR) && !is_front()) discard;
}
