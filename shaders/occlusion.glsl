// The texels of the ambient occlusion passes. Each stands for two by two of the G-buffer, and lies on the first.

#include "octahedral.glsl"

struct OcclusionTexel {
    // The integral of the cosine over the occluded part of the hemisphere: W alone, and XYZ times the direction.
    vec4 occlusion;
    float depth; // 0 where nothing shows
    vec3 face_normal;
    bool is_ground;
};

layout(binding = SLOT_OCCLUSION) uniform usampler2D occlusion_buffer;

uvec4 pack_occlusion(OcclusionTexel texel) {
    uvec2 occlusion = uvec2(packHalf2x16(texel.occlusion.xy), packHalf2x16(texel.occlusion.zw));
    return uvec4(occlusion, floatBitsToUint(texel.depth), pack_direction(texel.face_normal) & ~1u | uint(texel.is_ground));
}

OcclusionTexel fetch_occlusion(ivec2 at) {
    uvec4 bits = texelFetch(occlusion_buffer, clamp(at, ivec2(0), textureSize(occlusion_buffer, 0) - 1), 0);
    vec4 occlusion = vec4(unpackHalf2x16(bits.x), unpackHalf2x16(bits.y));
    return OcclusionTexel(occlusion, uintBitsToFloat(bits.z), unpack_direction(bits.w), (bits.w & 1) != 0);
}

// How far occluders count, in metres.
float occlusion_radius() {
    return 0.4 * globals.model_size;
}

// The occlusion at a pixel of the G-buffer, from the texels round it that lie on its surface.
// A transparent surface has none of its own, and takes that of an opaque one close behind it.
vec4 upsample_occlusion(ivec2 pixel, float depth) {
    vec2 between = vec2(pixel & 1) * 0.5;
    float tolerance = 2.0 * pixel_at(depth), total = 0.0, nearest = 1e30;
    vec4 sum = vec4(0);
    for (int corner = 0; corner < 4; corner++) {
        ivec2 offset = ivec2(corner & 1, corner >> 1);
        OcclusionTexel texel = fetch_occlusion((pixel >> 1) + offset);
        vec2 bilinear = max(mix(1.0 - between, between, vec2(offset)), 0.01);
        float gap = abs(texel.depth - depth), steps = min(gap / tolerance, 1e3), closeness = 1.0 / (1.0 + steps * steps);
        float weight = bilinear.x * bilinear.y * closeness * closeness;
        sum += weight * texel.occlusion;
        total += weight;
        nearest = min(nearest, gap);
    }
    float reach = 0.1 * occlusion_radius() + 8.0 * tolerance;
    return sum / total * (1.0 - smoothstep(0.5 * reach, reach, nearest));
}
