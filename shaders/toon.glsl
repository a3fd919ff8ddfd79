// MToon's terms at a point, how they answer one light, and their texel of the G-buffer.

// The lit colour is the surface's albedo. Rim light that glows by itself is part of its emission.
struct Toon {
    vec3 shade;
    float shift;
    float toony;
    float gi_equalization;
    vec3 rim; // which the scene's light multiplies
};

const Toon NO_TOON = Toon(vec3(0), 0.0, 0.0, 0.0, vec3(0));
// In place of the clearcoat's normal. No direction packs to this.
const uint TOON_MARK = 0x80008000u;

// What a light of 1 at this cosine shows. It lights the far side too, in the shade colour.
vec3 toon_reflectance(Toon toon, vec3 lit, float cosine) {
    float half_width = 1.0 - toon.toony;
    float shaded = clamp((half_width - cosine - toon.shift) / max(2.0 * half_width, 1e-4), 0.0, 1.0);
    return mix(lit, toon.shade, shaded) + toon.rim;
}

// The rim goes up to 4.
uvec4 pack_toon(Toon toon) {
    uvec3 rim = uvec3(sqrt(clamp(toon.rim / 4.0, 0.0, 1.0)) * 1023.0 + 0.5);
    return uvec4(
        packUnorm4x8(vec4(sqrt(toon.shade), toon.gi_equalization)),
        rim.b << 20 | rim.g << 10 | rim.r,
        packHalf2x16(vec2(clamp(toon.shift, -2.0, 2.0), toon.toony)),
        TOON_MARK);
}

Toon unpack_toon(uvec4 texel) {
    vec4 shade = unpackUnorm4x8(texel.x);
    vec3 rim = vec3(texel.yyy >> uvec3(0, 10, 20) & 1023u) * (2.0 / 1023.0);
    vec2 ramp = unpackHalf2x16(texel.z);
    return Toon(shade.rgb * shade.rgb, ramp.x, ramp.y, shade.a, rim * rim);
}
