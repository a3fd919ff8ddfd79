// Large arrays are storage buffers of 16-byte texels.
// Each shader is compiled twice, since software drivers read the same buffer ten times faster through a texel view.

#ifdef TEXEL_TABLES
#define TABLE(slot, name) layout(binding = slot) uniform usamplerBuffer name
#define FETCH(name, index) texelFetch(name, int(index))
#else
#define TABLE(slot, name) layout(binding = slot, std430) readonly buffer name##_table { uvec4 texels[]; } name
#define FETCH(name, index) name.texels[index]
#endif

#define FETCH_FLOATS(name, index) uintBitsToFloat(FETCH(name, index))
