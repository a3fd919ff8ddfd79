//! Reads a `<geometry>` as triangles, with a vertex for each corner of each face.

use glam::{Vec2, Vec3, Vec4};

use super::arrays::{Table, required_input};
use super::document::Document;
use super::xml::Element;
use crate::import::{ReadError, polygon};
use crate::model::{Code, Vertices};

/// Roughly what a corner takes, with its share of the triangles.
pub(super) const CORNER_BYTES: usize = 80;

pub(super) struct Geometry<'a> {
    /// What skins and morphs count as the vertices.
    pub points: Vec<Vec3>,
    pub primitives: Vec<Primitive<'a>>,
}

/// The faces that have one material.
#[derive(Default)]
pub(super) struct Primitive<'a> {
    /// What an instance binds a material to.
    pub material_symbol: &'a str,
    pub corners: Vertices,
    /// Which of the geometry's points each corner is at.
    pub point_indices: Vec<usize>,
    /// The file's number for each set of texture coordinates.
    pub uv_sets: Vec<usize>,
    pub triangles: Vec<[u32; 3]>,
}

/// Corners in order, as rows of indices: an outline, and then any holes.
#[derive(Default)]
struct Faces {
    indices: Vec<i32>,
    /// Each ring's number of corners, and whether it is a hole in the face before it.
    rings: Vec<(usize, bool)>,
}

pub(super) fn read<'a>(document: &Document<'a>, geometry: Element<'a>) -> Result<Geometry<'a>, ReadError> {
    let name = geometry.label(&["id"]);
    let Some((mesh, vertices)) = geometry.child("mesh").and_then(|mesh| Some((mesh, mesh.child("vertices")?))) else {
        if ["spline", "brep"].iter().any(|tag| geometry.child(tag).is_some()) {
            document.warn(Code::UnsupportedFeature, "splines and solids are not read", name);
        }
        return Ok(Geometry { points: Vec::new(), primitives: Vec::new() });
    };
    let positions = Table::read(document, required_input(vertices, "POSITION")?)?;
    document.reserve(positions.len(), size_of::<Vec3>())?;
    let points = (0..positions.len()).map(|point| positions.row(point, [0.0; 3]).map(Vec3::from));
    let points = points.collect::<Result<_, _>>()?;
    let mut primitives = Vec::new();
    for element in mesh.all_children() {
        match element.tag() {
            "triangles" | "polylist" | "polygons" | "tristrips" | "trifans" => {
                primitives.extend(primitive(document, element, vertices, &positions)?);
            }
            "lines" | "linestrips" => document.warn(Code::UnsupportedFeature, "lines are not drawn", name),
            _ => {}
        }
    }
    Ok(Geometry { points, primitives })
}

/// None if it has no faces.
fn primitive<'a>(
    document: &Document<'a>,
    element: Element<'a>,
    vertices: Element<'a>,
    positions: &Table,
) -> Result<Option<Primitive<'a>>, ReadError> {
    let offset = |input: Element| input.count("offset").unwrap_or(0);
    let stride = element.children("input").map(offset).max().unwrap_or(0) + 1;
    let faces = faces(document, element, stride)?;
    if faces.indices.is_empty() {
        return Ok(None);
    }
    document.reserve(faces.indices.len() / stride, CORNER_BYTES)?;
    let column = |offset: usize| faces.indices.iter().skip(offset).step_by(stride).map(|&index| index as usize);
    let point_offset = offset(required_input(element, "VERTEX")?);
    let mut primitive = Primitive {
        material_symbol: element.label(&["material"]),
        point_indices: column(point_offset).collect(),
        ..Primitive::default()
    };
    let corners = &mut primitive.corners;
    corners.positions = gather(positions, column(point_offset), [0.0; 3])?;
    let per_point = vertices.children("input").map(|input| (input, point_offset));
    for (input, offset) in element.children("input").map(|input| (input, offset(input))).chain(per_point) {
        let table = || Table::read(document, input);
        match input.label(&["semantic"]) {
            "NORMAL" if corners.normals.is_empty() => corners.normals = gather(&table()?, column(offset), [0.0; 3])?,
            "COLOR" if corners.colors.is_empty() => {
                corners.colors = gather::<Vec4, 4>(&table()?, column(offset), [1.0; 4])?;
            }
            "TEXCOORD" | "UV" if primitive.uv_sets.len() < 2 => {
                let uvs: Vec<Vec2> = gather(&table()?, column(offset), [0.0; 2])?;
                corners.uvs[primitive.uv_sets.len()] = uvs.iter().map(|uv| Vec2::new(uv.x, 1.0 - uv.y)).collect();
                primitive.uv_sets.push(input.count("set").unwrap_or(primitive.uv_sets.len()));
            }
            _ => {}
        }
    }
    primitive.triangles = triangles(element.tag(), &faces.rings, &primitive.corners.positions);
    Ok(Some(primitive).filter(|primitive| !primitive.triangles.is_empty()))
}

/// The row of `table` at each index. Exporters write -1, or an empty table, for corners that have no value.
fn gather<T: From<[f32; N]>, const N: usize>(
    table: &Table,
    indices: impl Iterator<Item = usize>,
    default: [f32; N],
) -> Result<Vec<T>, ReadError> {
    let row = |index| if index == usize::MAX || table.len() == 0 { Ok(default) } else { table.row(index, default) };
    indices.map(|index| row(index).map(T::from)).collect()
}

fn faces(document: &Document, element: Element, stride: usize) -> Result<Faces, ReadError> {
    let mut faces = Faces::default();
    for list in element.subtree().filter(|list| ["p", "h"].contains(&list.tag())) {
        let indices = list.integers()?;
        if indices.len() % stride != 0 {
            return Err(list.error(format_args!("has {} indices, and each corner needs {stride}", indices.len())));
        }
        faces.rings.push((indices.len() / stride, list.tag() == "h"));
        faces.indices.extend(indices);
    }
    let corner_count = faces.indices.len() / stride;
    if element.tag() == "triangles" {
        faces.rings = vec![(3, false); corner_count / 3];
    } else if let Some(counts) = element.child("vcount") {
        faces.rings = counts.integers()?.into_iter().map(|count| (count.unsigned_abs() as usize, false)).collect();
    }
    let needed: usize = faces.rings.iter().map(|ring| ring.0).sum();
    if needed != corner_count {
        return Err(element.error(format_args!("has {corner_count} corners, and its faces need {needed}")));
    }
    let may_count_strips = ["tristrips", "trifans"].contains(&element.tag());
    if !may_count_strips && element.count("count").is_some_and(|count| count > faces.rings.len()) {
        let name = element.parent().and_then(Element::parent).map_or("", |geometry| geometry.label(&["id"]));
        document.warn(Code::InconsistentData, "a mesh has fewer faces than it says", name);
    }
    Ok(faces)
}

fn triangles(tag: &str, rings: &[(usize, bool)], positions: &[Vec3]) -> Vec<[u32; 3]> {
    let mut triangles = Vec::new();
    let mut start = 0;
    for face in rings.chunk_by(|_, &(_, is_hole)| is_hole) {
        let count: usize = face.iter().map(|ring| ring.0).sum();
        let corners = &positions[start..start + count];
        let mut push = |triangle: [usize; 3]| triangles.push(triangle.map(|corner| (start + corner) as u32));
        match tag {
            "tristrips" => (2..count).for_each(|last| push([last - 2 + last % 2, last - 1 - last % 2, last])),
            "triangles" | "trifans" => polygon::fan(count, 0).for_each(push),
            _ => polygon::triangulate(face, corners, push),
        }
        start += count;
    }
    triangles
}
