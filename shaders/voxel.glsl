// The solid texture of a proxy mesh, whose `uvs` are its position in the grid.

// For each voxel: colour and alpha, metalness and roughness, and whether it casts a shadow.
TABLE(SLOT_INPUT, voxels);

uvec3 voxel_at(vec4 uvs) {
    uvec3 size = draw.grid_size, cell = min(uvec3(max(uvs.xyz, 0.0)), size - 1);
    return FETCH(voxels, (cell.z * size.y + cell.y) * size.x + cell.x).xyz;
}
