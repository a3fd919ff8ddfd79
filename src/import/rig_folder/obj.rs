//! Reads a rig folder's OBJ mesh. Unlike Assimp, this keeps the order of its vertices, which weights follow.

use std::collections::HashMap;

use glam::Vec3;

use super::tokens::Tokens;
use crate::model::raw::RawMesh;

/// The index of a point, and perhaps of a normal.
type Corner = (u32, Option<u32>);

#[derive(Default)]
pub(super) struct Obj {
    /// A vertex for each `v`, and no triangles yet.
    pub points: RawMesh,
    normals: Vec<Vec3>,
    triangles: Vec<[Corner; 3]>,
}

pub(super) fn read(tokens: &mut Tokens) -> Result<Obj, String> {
    let mut obj = Obj::default();
    while let Some(keyword) = tokens.next() {
        match keyword {
            "v" => obj.points.vertices.positions.push(Vec3::from(tokens.numbers("a position")?)),
            "vn" => obj.normals.push(Vec3::from(tokens.numbers("a normal")?)),
            "f" => obj.read_face(tokens)?,
            // What follows is a name, even if it is "v" or "f".
            "o" | "g" | "usemtl" | "mtllib" if tokens.peek_in_line().is_some() => drop(tokens.next()),
            _ => {}
        }
    }
    if obj.triangles.is_empty() { Err("it has no faces".into()) } else { Ok(obj) }
}

impl Obj {
    /// A polygon becomes a fan.
    fn read_face(&mut self, tokens: &mut Tokens) -> Result<(), String> {
        let mut corners = Vec::new();
        while tokens.peek_in_line().is_some_and(|token| !token.starts_with(char::is_alphabetic)) {
            corners.push(tokens.parsed("a corner that names an earlier vertex", |token| self.corner(token))?);
        }
        if corners.len() < 3 {
            return Err("a face has fewer than three corners".into());
        }
        self.triangles.extend(corners[1..].array_windows().map(|&[second, third]| [corners[0], second, third]));
        Ok(())
    }

    /// `v`, `v/vt`, `v//vn` or `v/vt/vn`. An index counts from 1, or back from the latest.
    fn corner(&self, token: &str) -> Option<Corner> {
        let resolve = |index: &str, count: usize| {
            let index: i64 = index.parse().ok()?;
            let index = if index < 0 { index + count as i64 } else { index - 1 };
            u32::try_from(index).ok().filter(|&index| (index as usize) < count)
        };
        let mut indices = token.split('/');
        let point = resolve(indices.next()?, self.points.vertices.len())?;
        Some((point, indices.nth(1).and_then(|normal| resolve(normal, self.normals.len()))))
    }

    /// The file's normals are used if every corner has one. A point with several is then split, and
    /// its copies come after the file's own vertices.
    pub fn into_mesh(self) -> RawMesh {
        let has_normals = self.triangles.as_flattened().iter().all(|(_, normal)| normal.is_some());
        let mut sources: Vec<u32> = (0..self.points.vertices.len() as u32).collect();
        let mut normals = vec![None; sources.len()];
        let mut copies = HashMap::new();
        let mut vertex_at = |(point, normal): Corner| {
            let Some(normal) = normal.filter(|_| has_normals).map(|index| self.normals[index as usize]) else {
                return point;
            };
            if *normals[point as usize].get_or_insert(normal) == normal {
                return point;
            }
            *copies.entry((point, normal.to_array().map(f32::to_bits))).or_insert_with(|| {
                sources.push(point);
                normals.push(Some(normal));
                sources.len() as u32 - 1
            })
        };
        let triangles = self.triangles.iter().map(|triangle| triangle.map(&mut vertex_at)).collect();
        let mut mesh = RawMesh { name: "mesh".into(), triangles, ..self.points.with_vertices(&sources) };
        if has_normals {
            mesh.vertices.normals = normals.into_iter().map(|normal| normal.unwrap_or(Vec3::Y)).collect();
        }
        mesh
    }
}
