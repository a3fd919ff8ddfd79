// What the passes that put the lit picture on the target share.

layout(push_constant) uniform ResolveConstants {
    vec2 quarter_pixel;
    uint keeps_alpha; // or else goes over black
} resolve;
layout(binding = SLOT_IMAGES) uniform sampler2D picture;
layout(location = 0) in vec2 screen;
layout(location = 0) out vec4 result;

// A texel in the form in which it can be averaged. Squares are near enough to linear light.
vec4 to_linear(vec4 texel) {
    return vec4(texel.rgb * texel.rgb / max(texel.a, 1e-4), texel.a);
}

// The picture is premultiplied, and the result is not.
void write_result(vec4 mean) {
    result = vec4(sqrt(mean.rgb / max(mean.a, 1e-4)), mean.a);
    if (resolve.keeps_alpha == 0) result = vec4(result.rgb * result.a, 1);
}
