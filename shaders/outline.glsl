// An MToon outline is the inside of a copy of the mesh, moved out along its normals.

// In clip space.
vec4 outline_position(vec3 position, vec3 normal, vec4 uvs) {
    float picture_height = 2.0 * globals.half_size.y * spread_at(max(dot(position - globals.eye, globals.forward), 0.0));
    float width = (material.outline_metres + material.outline_screen_share * picture_height) * MAP(OUTLINE_WIDTH_MAP, uvs).g;
    vec4 clip = globals.clip_from_world * vec4(position + normal * width, 1);
    // Where it has no width, it must lose to a two-sided surface.
    clip.z *= 1.0 - 2e-5;
    return clip;
}
