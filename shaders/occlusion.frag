#version 450
// Ambient occlusion from the depth buffer. In a few slices through the hemisphere, a mask has a bit for each sector
// of equal cosine weight (Jimenez et al. 2016; Therrien et al. 2023). An occluder has a thickness, so light passes
// behind a thin one, and none darkens what lies far behind it. The slices differ over four by four texels, which
// occlusion_blur.frag averages.

#include "common.glsl"
#include "view.glsl"
#include "surface.glsl"
#include "occlusion.glsl"

layout(binding = SLOT_IMAGES) uniform usampler2D gbuffer;
layout(binding = SLOT_IMAGES + 1) uniform sampler2D depth_buffer;
layout(location = 0) out uvec4 result;

const int SLICES = 2;
const int MAX_STEPS = 10;
// As a share of the picture's height.
const float MAX_REACH = 0.4;
// The sine of the least angle by which an occluder must rise. Facets of a smooth mesh rise less.
const float MIN_RISE = 0.06;

// In view space.
vec3 point_at(ivec2 pixel, float depth) {
    return in_view((vec2(pixel) + 0.5) / vec2(textureSize(depth_buffer, 0)) * 2.0 - 1.0, depth);
}

vec3 drawn_point_at(ivec2 pixel) {
    ivec2 inside = clamp(pixel, ivec2(0), textureSize(depth_buffer, 0) - 1);
    float stored = texelFetch(depth_buffer, inside, 0).r;
    return point_at(pixel, stored > 0.0 && inside == pixel ? linear_depth(stored) : 1e15);
}

// Towards the neighbour on the side that goes on in a line, and so belongs to the same face.
vec3 along_face(ivec2 pixel, vec3 point, ivec2 step) {
    vec3 before = drawn_point_at(pixel - step), after = drawn_point_at(pixel + step);
    float bend_before = abs(2.0 * before.z - drawn_point_at(pixel - 2 * step).z - point.z);
    float bend_after = abs(2.0 * after.z - drawn_point_at(pixel + 2 * step).z - point.z);
    return unit_or(bend_before < bend_after ? point - before : after - point, vec3(0));
}

// The plane through a point that holds the direction to the eye.
struct Slice {
    float normal_angle; // from the direction to the eye, as all its angles are
    vec2 normal_cos_sin;
    float first_weight;
    float total_weight;
};

// The integral of cos(angle - normal_angle) |sin(angle)| from 0.
float weight_up_to(Slice slice, float angle) {
    return 0.25 * sign(angle) * (slice.normal_cos_sin.x - cos(2.0 * angle - slice.normal_angle) + 2.0 * angle * slice.normal_cos_sin.y);
}

// The bits of the sectors that lie before `direction`, which is on this side of the slice.
uint sectors_before(Slice slice, vec3 direction, vec3 to_eye, float side, float rounding) {
    float angle = side * acos(clamp(dot(direction, to_eye), -1.0, 1.0));
    angle = clamp(angle, slice.normal_angle - PI / 2.0, slice.normal_angle + PI / 2.0);
    float share = (weight_up_to(slice, angle) - slice.first_weight) / slice.total_weight;
    int count = clamp(int(share * 32.0 + rounding), 0, 32);
    return count == 32 ? ~0u : (1u << count) - 1;
}

// In view space.
vec4 integrate_occlusion(ivec2 pixel, vec3 point, vec3 normal, vec3 face_normal) {
    const int BAYER[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    float order = float(BAYER[(pixel.y & 6) * 2 + (pixel.x & 6) / 2]);
    float turn = (order + 0.5) / 16.0, stagger = fract(order * 0.618034 + 0.3), rounding = fract(order * 0.414214 + 0.02);

    float height = float(textureSize(depth_buffer, 0).y), texel = 2.0 * globals.half_size.y * spread_at(point.z) / height;
    float reach = min(occlusion_radius() / texel, MAX_REACH * height), radius = reach * texel;
    vec3 to_eye = globals.far > 0.0 ? vec3(0, 0, -1) : -normalize(point);
    // In a crowd, occluders are only a few pixels away.
    int steps = clamp(int(reach / 2.0) + 1, 2, MAX_STEPS);
    vec4 occlusion = vec4(0);
    float total = 0.0;
    for (int index = 0; index < SLICES; index++) {
        float azimuth = (float(index) + turn) * (PI / float(SLICES));
        vec2 heading = vec2(cos(azimuth), sin(azimuth));
        vec3 across = normalize(vec3(heading, 0) - to_eye * dot(to_eye.xy, heading));
        vec2 projected = vec2(max(dot(normal, to_eye), 1e-3), dot(normal, across));
        Slice slice = Slice(atan(projected.y, projected.x), normalize(projected), 0.0, 0.0);
        slice.first_weight = weight_up_to(slice, slice.normal_angle - PI / 2.0);
        slice.total_weight = weight_up_to(slice, slice.normal_angle + PI / 2.0) - slice.first_weight;
        float weight = length(projected) * slice.total_weight;
        total += weight;

        uint mask = 0;
        for (int step = 0; step < 2 * steps; step++) {
            float side = (step & 1) == 0 ? 1.0 : -1.0, share = (float(step / 2) + stagger) / float(steps);
            vec3 offset = drawn_point_at(pixel + ivec2(round(heading * side * (1.5 + share * share * reach)))) - point;
            float distance = length(offset);
            vec3 front = offset / max(distance, 1e-30);
            if (distance >= radius || min(dot(front, normal), dot(front, face_normal)) < MIN_RISE) continue;
            // Towards the radius an occluder thins away, so that its shade has no edge.
            float thickness = min(0.05 * radius + 1.5 * distance, 0.35 * radius) * (1.0 - smoothstep(0.3 * radius, radius, distance));
            vec3 back = normalize(offset - to_eye * thickness);
            uint sectors = sectors_before(slice, front, to_eye, side, rounding) ^ sectors_before(slice, back, to_eye, side, rounding);
            occlusion += vec4(normalize(front + back), 1) * (weight * float(bitCount(sectors & ~mask)) / 32.0);
            mask |= sectors;
        }
    }
    return occlusion / total;
}

void main() {
    ivec2 size = textureSize(depth_buffer, 0), pixel = min(2 * ivec2(gl_FragCoord.xy), size - 1);
    float stored = texelFetch(depth_buffer, pixel, 0).r;
    // The ground takes shade but gives none: the environment has its own floor.
    bool is_ground = stored == 0.0;
    float depth = is_ground ? ground_depth((vec2(pixel) + 0.5) / vec2(size) * 2.0 - 1.0) : linear_depth(stored);
    vec3 point = point_at(pixel, depth), normal = vec3(0, 1, 0) * world_from_view(), face_normal = normal;
    if (!is_ground) {
        normal = unpack_direction(texelFetch(gbuffer, pixel, 0).y) * world_from_view();
        face_normal = unit_or(cross(along_face(pixel, point, ivec2(0, 1)), along_face(pixel, point, ivec2(1, 0))), normal);
    }
    bool is_near_model = abs(depth - clamp(depth, globals.depth_range.x, globals.depth_range.y)) < occlusion_radius();
    vec4 occlusion = depth > 0.0 && (!is_ground || is_near_model) ? integrate_occlusion(pixel, point, normal, face_normal) : vec4(0);
    occlusion.xyz = world_from_view() * occlusion.xyz;
    result = pack_occlusion(OcclusionTexel(occlusion, depth, world_from_view() * face_normal, is_ground));
}
