// Sums the light of the environment, the sun and the point lights on a surface.

#include "brdf.glsl"
#include "occlusion.glsl"
#include "ambient.glsl"
#include "shadow.glsl"
#include "toon_lighting.glsl"

// See LightGrid: each cell's list, and then the lists.
TABLE(SLOT_LIGHTS, lights);

vec3 point_lights(Brdf brdf, vec3 position) {
    vec3 in_cells = (position - globals.light_grid_corner) * globals.cells_per_metre;
    uvec3 cell = uvec3(ivec3(floor(in_cells)));
    if (any(greaterThanEqual(cell, globals.cell_counts))) return vec3(0);
    uvec2 list = FETCH(lights, (cell.y * globals.cell_counts.z + cell.z) * globals.cell_counts.x + cell.x).xy;
    vec3 sum = vec3(0), from_centre = fract(in_cells) - 0.5;
    for (uint entry = list.x; entry < list.y; entry++) {
        uvec4 texel = FETCH(lights, entry);
        vec4 light = vec4(unpackHalf2x16(texel.z), unpackHalf2x16(texel.w));
        vec3 offset = vec3(unpackSnorm2x16(texel.x), unpackSnorm2x16(texel.y).x) * (1.0 + light.w) - from_centre * light.w;
        float square = dot(offset, offset) + 1e-8;
        // The inverse square, softened at the light and brought to nothing at its range.
        float window = max(1.0 - square * square, 0.0);
        sum += light.rgb * (window * window / (1.0 + 24.0 * square)) * evaluate_brdf(brdf, offset * inversesqrt(square));
    }
    return sum;
}

vec3 sunlight(Brdf brdf, vec3 position) {
    // The sun's own size widens its highlight.
    brdf.alpha = max(brdf.alpha, 0.5 * SUN_RADIUS);
    brdf.clearcoat_alpha = max(brdf.clearcoat_alpha, 0.5 * SUN_RADIUS);
    vec3 light = globals.sun_color * evaluate_brdf(brdf, globals.to_sun);
    return HAS(SHADOWS) && light != vec3(0) ? light * sun_visibility(position, brdf.normal) : light;
}

vec4 ambient_occlusion(vec3 from_eye) {
    return HAS(AMBIENT_OCCLUSION) ? upsample_occlusion(ivec2(gl_FragCoord.xy), dot(from_eye, globals.forward)) : vec4(0);
}

vec3 shade_toon(Surface s, vec3 from_eye) {
    vec3 position = globals.eye + from_eye, color = s.emissive + toon_ambient_light(s, ambient_occlusion(from_eye));
    if (HAS(SUN)) color += toon_sunlight(s, position);
    Brdf brdf = brdf_of(s, to_eye_from(from_eye));
    brdf.diffuse = s.albedo;
    return with_neutral_toe(HAS(POINT_LIGHTS) ? color + point_lights(brdf, position) : color);
}

// All the light that leaves a surface for the eye, but for what comes through it.
vec3 shade(Surface s, Albedos albedos, vec3 from_eye) {
    if (HAS(TOON) && s.is_toon) return shade_toon(s, from_eye);
    vec3 position = globals.eye + from_eye, to_eye = to_eye_from(from_eye);
    vec3 color = s.emissive * (1.0 - albedos.clearcoat) + ambient_light(s, albedos, from_eye, ambient_occlusion(from_eye));

    Brdf brdf = brdf_of(s, to_eye);
    brdf.diffuse *= albedos.base;
    brdf.f0 *= albedos.base * albedos.multiple_scattering;
    brdf.f90 *= albedos.base;
    brdf.sheen *= 1.0 - albedos.clearcoat;
    if (HAS(SUN)) color += sunlight(brdf, position);
    return HAS(POINT_LIGHTS) ? color + point_lights(brdf, position) : color;
}
