//! Writes a deformed model as Wavefront OBJ.

use std::io::{self, Write};
use std::path::Path;

use super::{Cause, ExportError, output};
use crate::model::{Mesh, Model};
use crate::skinning::DeformedVertex;

/// Writes one object for each of the model's meshes, with the positions and normals of `vertices`,
/// which [`Deformer::deformed`](crate::skinning::Deformer::deformed) gives.
pub fn obj(path: impl AsRef<Path>, model: &Model, mut vertices: &[DeformedVertex]) -> Result<(), ExportError> {
    output::write(path.as_ref(), |out| {
        let (given, needed) = (vertices.len(), model.vertex_count());
        if given != needed {
            return Err(Cause::Unfit(format!("the model has {needed} vertices, and {given} were given")));
        }
        // OBJ counts vertices from 1, through the whole file.
        let mut first = 1;
        for mesh in model.meshes() {
            let (own, rest) = vertices.split_at(mesh.vertices.len());
            write_mesh(out, mesh, own, first)?;
            first += own.len();
            vertices = rest;
        }
        Ok(())
    })
}

fn write_mesh(out: &mut impl Write, mesh: &Mesh, vertices: &[DeformedVertex], first: usize) -> io::Result<()> {
    writeln!(out, "o {}", object_name(&mesh.name))?;
    for DeformedVertex { position, .. } in vertices {
        writeln!(out, "v {} {} {}", position.x, position.y, position.z)?;
    }
    for DeformedVertex { normal, .. } in vertices {
        writeln!(out, "vn {:.6} {:.6} {:.6}", normal.x, normal.y, normal.z)?;
    }
    for triangle in &mesh.triangles {
        let mirrored = triangle.iter().map(|&corner| vertices[corner as usize].handedness).sum::<f32>() < 0.0;
        let [a, b, c] = triangle.map(|corner| first + corner as usize);
        let (b, c) = if mirrored { (c, b) } else { (b, c) };
        writeln!(out, "f {a}//{a} {b}//{b} {c}//{c}")?;
    }
    Ok(())
}

/// A name that cannot end its line, continue it or start a comment.
fn object_name(name: &str) -> String {
    let is_syntax = |letter: char| letter.is_whitespace() || letter.is_control() || matches!(letter, '\\' | '#');
    if name.is_empty() { "mesh".into() } else { name.replace(is_syntax, "_") }
}
