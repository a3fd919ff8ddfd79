// Shared with the host: build.rs makes a Rust constant of each line.

// Slots of the one descriptor layout.
const uint SLOT_GLOBALS = 0;
const uint SLOT_MATERIAL = 1;
const uint SLOT_BONES = 2;
const uint SLOT_INFLUENCES = 3;
const uint SLOT_MODEL = 4;
const uint SLOT_PRECOMPUTED = 5;
const uint SLOT_LIGHTS = 6;
const uint SLOT_INPUT = 7;
const uint SLOT_OUTPUT = 8;
const uint SLOT_SHADOW = 9;
const uint SLOT_GBUFFER = 10;
const uint SLOT_IMAGE = 11;
const uint SLOT_SCRATCH = 12;
const uint SLOT_MAPS = 13; // and the four after it

// Techniques, the first specialisation constant of a shader that deforms.
const uint LINEAR = 0;
const uint DUAL_QUATERNION = 1;
const uint MIXED = 2;
const uint CENTRES = 3;
const uint CAGE = 4;
const uint DEFORMED = 5; // by the CPU

// Texels for each bone: three matrix rows, and then a dual quaternion and three stretch columns.
const uint LINEAR_BONE = 3;
const uint DECOMPOSED_BONE = 8;

// Features, the second specialisation constant.
const uint BASE_COLOR_MAP = 1 << 0; // the five maps, in the order of their slots
const uint METALLIC_ROUGHNESS_MAP = 1 << 1;
const uint NORMAL_MAP = 1 << 2;
const uint OCCLUSION_MAP = 1 << 3;
const uint EMISSIVE_MAP = 1 << 4;
const uint CUTOUT = 1 << 5;
const uint UNLIT = 1 << 6;
const uint ONE_SIDED_MIRROR = 1 << 7; // the rasteriser cannot tell which side to cull
const uint VOXEL_SURFACE = 1 << 8; // a proxy mesh, whose surface is in voxels
const uint MORPHS = 1 << 9;
const uint MANY_INFLUENCES = 1 << 10;
const uint SHOW_WEIGHTS = 1 << 11;
const uint SHADOWS = 1 << 12;
const uint POINT_LIGHTS = 1 << 13;

// Views, the first specialisation constant of the lighting pass.
const uint VIEW_SHADED = 0;
const uint VIEW_ALBEDO = 1;
const uint VIEW_NORMAL = 2;
const uint VIEW_DEPTH = 3;

// Quantised weights sum to this.
const uint FULL_WEIGHT = 0xffff;
const uint NO_NODE = 0xffffffff;
const uint SHADOW_SIDE = 2048;
const uint GROUP_SIZE = 64;
const uint POSE_GROUP_SIZE = 32;
const uint POSE_INPUT_TEXELS = 5;
