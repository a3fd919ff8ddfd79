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
const uint SLOT_SCRATCH = 9;
// Sixteen images, which is as many as every device lets a shader sample.
const uint SLOT_SHADOW = 10;
const uint SLOT_PANORAMA = 11;
const uint SLOT_LIGHTING_ATLAS = 12;
const uint SLOT_OCCLUSION = 13;
const uint SLOT_IMAGES = 14; // and those after it: each pass has its own use for them
const uint SLOT_MAPS = SLOT_IMAGES + 3; // in the passes that draw meshes
const uint MAX_MAPS = 9;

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

// Features, the second specialisation constant. Of a mesh:
const uint MORPHS = 1 << 0;
const uint MANY_INFLUENCES = 1 << 1;
const uint TANGENTS = 1 << 2;
const uint FACE_NORMALS = 1 << 3; // for the vertices that ask for them
const uint ONE_SIDED_MIRROR = 1 << 4; // the rasteriser cannot tell which side to cull
const uint VOXEL_SURFACE = 1 << 5; // a proxy mesh, whose surface is in voxels
// Of a material:
const uint CUTOUT = 1 << 6;
const uint UNLIT = 1 << 7;
const uint SPECULAR = 1 << 8;
const uint SHEEN = 1 << 9;
const uint CLEARCOAT = 1 << 10;
const uint TRANSMISSION = 1 << 11;
const uint TOON = 1 << 30;
const uint OUTLINE = 1 << 29; // of a toon material, in place of its surface
const uint EXTENDED = SPECULAR | SHEEN | CLEARCOAT | TOON; // those that need the G-buffer's second texel
const uint SHOW_WEIGHTS = 1 << 12;
const uint TINT = 1 << 13;
// Of the light:
const uint SUN = 1 << 14;
const uint SHADOWS = 1 << 15;
const uint POINT_LIGHTS = 1 << 16;
const uint ENVIRONMENT = 1 << 17;
const uint AMBIENT_OCCLUSION = 1 << 18;
// Of the picture:
const uint HIGH_RANGE = 1 << 19; // tone mapping is left to a later pass
const uint ACES = 1 << 20;
const uint COLOR_BACKGROUND = 1 << 21;
const uint ENVIRONMENT_BACKGROUND = 1 << 22;
const uint SUPERSAMPLED = 1 << 23; // two by two
const uint GROUND_GRID = 1 << 24; // or else the ground is a plain square
const uint OVERLAY = 1 << 25; // joints or a wireframe
const uint SECOND_LAYER = 1 << 26; // of depth peeling
// Of a draw:
const uint INDIRECT = 1 << 27; // its instances are in a list that the culling pass wrote

// A material's maps. The third specialisation constant has a bit for each that it uses.
const uint BASE_COLOR_MAP = 0;
const uint METALLIC_ROUGHNESS_MAP = 1;
const uint NORMAL_MAP = 2;
const uint OCCLUSION_MAP = 3;
const uint EMISSIVE_MAP = 4;
const uint SPECULAR_MAP = 5;
const uint SPECULAR_COLOR_MAP = 6;
const uint CLEARCOAT_MAP = 7;
const uint CLEARCOAT_ROUGHNESS_MAP = 8;
const uint CLEARCOAT_NORMAL_MAP = 9;
const uint SHEEN_COLOR_MAP = 10;
const uint SHEEN_ROUGHNESS_MAP = 11;
const uint TRANSMISSION_MAP = 12;
const uint THICKNESS_MAP = 13;
const uint SHADE_MAP = 14;
const uint SHADING_SHIFT_MAP = 15;
const uint MATCAP_MAP = 16;
const uint RIM_MAP = 17;
const uint OUTLINE_WIDTH_MAP = 18;
const uint MAP_KINDS = 19;

// The lighting atlas is a column of tiles, each twice as wide as high. It starts with the environment
// prefiltered for each roughness from 0.2 to 1, in steps of 0.1.
const uint TILE_HEIGHT = 128;
const uint IRRADIANCE_TILE = 9;
const uint ALBEDO_TILE = 10; // a square table in its corner
const uint ALBEDO_TABLE_SIDE = 32;
const uint TILE_COUNT = 11;

// The first specialisation constant of the blur of ambient occlusion.
const uint PATTERN_BLUR = 0;
const uint WIDE_BLUR = 1;

// The first specialisation constant of the composite pass.
const uint ALL_LAYERS = 0;
const uint LAST_LAYER = 1;

// Views, the first specialisation constant of the lighting pass.
const uint VIEW_SHADED = 0;
const uint VIEW_ALBEDO = 1;
const uint VIEW_NORMAL = 2;
const uint VIEW_DEPTH = 3;
const uint VIEW_BACKGROUND = 4; // as shaded, where the G-buffer is known to be empty

// Quantised weights sum to this.
const uint FULL_WEIGHT = 0xffff;
const uint NO_NODE = 0xffffffff;
const uint SHADOW_SIDE = 2048; // of one cascade
const uint MAX_CASCADES = 4;
// A caster within this share of a cascade is left out of the coarser ones. That leaves room for their penumbra.
const uint CASCADE_EXCLUSIVE_PERCENT = 75;
// The bits of a packed tangent that are not its direction.
const uint TANGENT_MIRRORED = 1 << 0;
const uint TANGENT_FACE_NORMAL = 1 << 16;
const uint GROUP_SIZE = 64;
const uint POSE_GROUP_SIZE = 32;
const uint POSE_INPUT_TEXELS = 5;

// Culling on the device. The views are the camera's, and then each cascade's.
const uint VIEW_COUNT = 1 + MAX_CASCADES;
const uint MAX_LEVELS = 24;
const uint CLIP_INTERVALS = 16;
const uint CLIP_BOUNDS_TEXELS = 1 + 2 * CLIP_INTERVALS;
const uint COMMAND_TEXELS = 2;
