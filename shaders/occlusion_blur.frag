#version 450
// Averages ambient occlusion among the texels that lie on one surface: first over the period of its pattern, and
// then more widely where the surface is flat, on which the eye sees the least ripple.

#include "common.glsl"
#include "view.glsl"
#include "occlusion.glsl"

layout(location = 0) in vec2 screen;
layout(location = 0) out uvec4 result;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    OcclusionTexel own = fetch_occlusion(at);
    vec2 step = 2.0 / vec2(textureSize(occlusion_buffer, 0));
    vec3 point = in_view(screen, own.depth), normal = own.face_normal * world_from_view();
    float texel = step.y * globals.half_size.y * spread_at(own.depth), total = 1e-6;
    // Ripples are as far apart as the samples were, which goes by the radius.
    int stride = VARIANT == WIDE_BLUR ? clamp(int(occlusion_radius() / texel / 50.0), 0, 3) : 1;
    vec2 alike = VARIANT == WIDE_BLUR ? vec2(0.95, 0.995) : vec2(0.2, 0.8);
    vec4 sum = own.occlusion * total;
    // Five by five with half weights at the sides counts each texel of the pattern once.
    for (int tap = 0; tap < (own.depth > 0.0 && stride > 0 ? 25 : 0); tap++) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2;
        OcclusionTexel other = fetch_occlusion(at + offset * stride);
        float off_plane = abs(dot(in_view(screen + vec2(offset * stride) * step, other.depth) - point, normal));
        float weight = (abs(offset.x) == 2 ? 0.5 : 1.0) * (abs(offset.y) == 2 ? 0.5 : 1.0) * float(other.depth > 0.0);
        weight *= (1.0 - smoothstep(1.2, 4.0, off_plane / texel)) * smoothstep(alike.x, alike.y, dot(other.face_normal, own.face_normal));
        sum += weight * other.occlusion;
        total += weight;
    }
    own.occlusion = sum / total;
    result = pack_occlusion(own);
}
