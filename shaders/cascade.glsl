// The projection of the shadow pass.

vec4 in_cascade(vec3 position) {
    vec3 seen = (globals.sun_from_world * vec4(position, 1)).xyz;
    vec4 cascade = globals.cascades[draw.cascade];
    return vec4((seen.xy - cascade.xy) * cascade.z, seen.z, 1);
}
