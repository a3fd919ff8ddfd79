// Reads an MToon material at a fragment of its surface or of its outline.

// The matcap and the parametric rim.
vec3 rim_light(vec3 normal, vec3 to_eye, vec4 uvs) {
    float grazing = clamp(1.0 - dot(normal, to_eye) + material.rim_lift, 0.0, 1.0);
    vec3 rim = material.rim_color * (grazing > 0.0 ? pow(grazing, max(material.rim_power, 1e-5)) : 0.0);
    if (HAS_MAP(MATCAP_MAP)) {
        // The matcap stays upright in the world, however the camera rolls.
        vec3 right = unit_or(vec3(to_eye.z, 0, -to_eye.x), globals.right), down = cross(right, to_eye);
        vec2 uv = 0.5 + 0.495 * vec2(dot(right, normal), dot(down, normal));
        rim += material.matcap_color * sample_map(MATCAP_MAP, uv.xyxy).rgb;
    }
    return rim * MAP(RIM_MAP, uvs).rgb;
}

// `normal` is that of the side which shows.
void read_toon(inout Surface s, vec3 normal, vec3 to_eye, vec4 uvs) {
    vec3 rim = rim_light(normal, to_eye, uvs);
    float shift = material.shading_shift;
    if (HAS_MAP(SHADING_SHIFT_MAP)) shift += sample_map(SHADING_SHIFT_MAP, uvs).r * material.shading_shift_scale;
    s.is_toon = true;
    s.toon = Toon(
        material.shade_color * MAP(SHADE_MAP, uvs).rgb, shift, material.shading_toony, material.gi_equalization,
        rim * material.rim_lighting_mix);
    s.emissive += rim * (1.0 - material.rim_lighting_mix);
    if (!HAS(OUTLINE)) return;

    // The outline's colour multiplies the shaded surface, which is a sum of these terms.
    vec3 lit_share = material.outline_color * material.outline_lighting_mix;
    s.albedo *= lit_share;
    s.toon.shade *= lit_share;
    s.toon.rim *= lit_share;
    s.emissive = s.emissive * lit_share + (material.outline_color - lit_share);
}
