// The solid texture of a proxy mesh, whose `uvs` are its position in the grid.

// The size of the grid, and then its voxels: colour and alpha, metalness and roughness, and whether it casts a shadow.
TABLE(SLOT_INPUT, voxels);

uvec3 voxel_at(vec4 uvs) {
    uvec3 size = FETCH(voxels, 0).xyz, cell = min(uvec3(max(uvs.xyz, 0.0)), size - 1);
    return FETCH(voxels, 1 + (cell.z * size.y + cell.y) * size.x + cell.x).xyz;
}
