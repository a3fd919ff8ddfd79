// Metallic-roughness shading by the sun, the sky and point lights.
// Light is scaled so that a white surface facing a light of 1 shows as 1.

layout(binding = SLOT_SHADOW) uniform sampler2DShadow shadow_map;
// See LightGrid: each light's colour and range, then each cell's list, then the lists.
TABLE(SLOT_LIGHTS, lights);

// What stays the same from one light to the next.
struct Brdf {
    vec3 normal;
    vec3 to_eye;
    vec3 diffuse;
    vec3 specular;
    float alpha;
};

// Lambert plus GGX, with Kelemen's visibility term widened by roughness, and Schlick's Fresnel.
vec3 evaluate_brdf(Brdf brdf, vec3 to_light) {
    float facing = dot(brdf.normal, to_light);
    vec3 sum = to_light + brdf.to_eye;
    float sum_square = max(dot(sum, sum), 1e-6);
    float nh = dot(brdf.normal, sum), lh_square = 0.25 * sum_square;
    float alpha_square = brdf.alpha * brdf.alpha;
    float spread = nh * nh / sum_square * (alpha_square - 1.0) + 1.0;
    float specular = alpha_square / (spread * spread * (4.0 * lh_square * (1.0 - brdf.alpha) + 4.0 * brdf.alpha));
    float grazing = 1.0 - sqrt(lh_square), grazing_square = grazing * grazing;
    vec3 fresnel = mix(brdf.specular, vec3(1), grazing_square * grazing_square * grazing);
    return (brdf.diffuse + fresnel * specular) * max(facing, 0.0);
}

// A 5x5 tent filter, from nine bilinear comparisons.
float sun_visibility(vec3 position, vec3 normal) {
    vec3 p = (globals.shadow_from_world * vec4(position + normal * (2.5 * globals.shadow_texel), 1)).xyz;
    float edge = max(abs(p.x), abs(p.y));
    if (edge >= 1.0) return 1.0;
    vec2 texel = (p.xy * 0.5 + 0.5) * float(SHADOW_SIDE) + 0.5, f = fract(texel), base = texel - f - 0.5;
    vec2 weights[3] = {4.0 - 3.0 * f, vec2(7), 1.0 + 3.0 * f};
    vec2 offsets[3] = {(3.0 - 2.0 * f) / weights[0] - 2.0, (3.0 + f) / 7.0, f / weights[2] + 2.0};
    float depth = clamp(p.z, 0.0, 1.0), lit = 0.0;
    for (int y = 0; y < 3; y++) {
        for (int x = 0; x < 3; x++) {
            vec2 uv = (base + vec2(offsets[x].x, offsets[y].y)) / float(SHADOW_SIDE);
            lit += weights[x].x * weights[y].y * textureLod(shadow_map, vec3(uv, depth), 0.0);
        }
    }
    return mix(lit / 144.0, 1.0, smoothstep(0.92, 1.0, edge));
}

// A cool sky over a warm floor, and a soft fill from the camera so that no side is ever black.
vec3 ambient_light(vec3 direction, vec3 to_eye) {
    vec3 sky = mix(vec3(0.36, 0.33, 0.30), vec3(0.82, 0.90, 1.05), direction.y * 0.5 + 0.5);
    return (sky + 0.45 * max(dot(direction, to_eye), 0.0)) * globals.ambient;
}

vec3 point_lights(Brdf brdf, vec3 position) {
    uvec3 cell = uvec3(ivec3(floor((position - globals.light_grid_corner) * globals.cells_per_metre)));
    if (any(greaterThanEqual(cell, globals.cell_counts))) return vec3(0);
    uvec2 list = FETCH(lights, globals.first_cell + (cell.y * globals.cell_counts.z + cell.z) * globals.cell_counts.x + cell.x).xy;
    vec3 sum = vec3(0);
    for (uint entry = list.x; entry < list.y; entry++) {
        uvec4 position_and_index = FETCH(lights, entry);
        vec4 light = FETCH_FLOATS(lights, position_and_index.w);
        vec3 offset = (uintBitsToFloat(position_and_index.xyz) - position) * light.w;
        float square = dot(offset, offset) + 1e-8;
        // The inverse square, softened at the light and brought to nothing at its range.
        float window = max(1.0 - square * square, 0.0);
        sum += light.rgb * (window * window / (1.0 + 24.0 * square)) * evaluate_brdf(brdf, offset * inversesqrt(square));
    }
    return sum;
}

vec3 shade(Surface s, vec3 from_eye) {
    vec3 position = globals.eye + from_eye, to_eye = -normalize(from_eye);
    float roughness = max(s.roughness, 0.08);
    Brdf brdf = Brdf(s.normal, to_eye, s.albedo * (1.0 - s.metallic), mix(vec3(0.04), s.albedo, s.metallic), roughness * roughness);

    float grazing = 1.0 - clamp(dot(s.normal, to_eye), 0.0, 1.0);
    vec3 fresnel = mix(brdf.specular, max(brdf.specular, vec3(1.0 - roughness)), grazing * grazing * grazing * grazing);
    vec3 reflection = mix(reflect(-to_eye, s.normal), s.normal, brdf.alpha);
    vec3 color = s.emissive + s.occlusion * (brdf.diffuse * ambient_light(s.normal, to_eye) + fresnel * ambient_light(reflection, to_eye));

    color += globals.sun_color * evaluate_brdf(brdf, globals.to_sun) * (HAS(SHADOWS) ? sun_visibility(position, s.normal) : 1.0);
    return HAS(POINT_LIGHTS) ? color + point_lights(brdf, position) : color;
}
