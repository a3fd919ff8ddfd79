//! Primvars: values that a mesh has once, or for each face, point or corner.

use glam::Vec3;

use super::prim::Prim;
use super::values::Numbers;
use crate::model::Code;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rate {
    Constant,
    Face,
    Point,
    Corner,
}

/// The indices of one corner of a face. It also serves to hold how many a mesh has of each.
#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    pub face: usize,
    pub point: usize,
    pub corner: usize,
}

impl Rate {
    fn pick(self, corner: Corner, constant: usize) -> usize {
        match self {
            Self::Constant => constant,
            Self::Face => corner.face,
            Self::Point => corner.point,
            Self::Corner => corner.corner,
        }
    }
}

pub(super) struct Primvar {
    pub values: Numbers,
    pub rate: Rate,
    /// How many values make one element.
    pub element_size: usize,
    indices: Option<Vec<usize>>,
}

impl Primvar {
    pub fn per_point(values: Numbers) -> Self {
        Self { values, rate: Rate::Point, element_size: 1, indices: None }
    }

    pub fn constant(value: Vec3) -> Self {
        Self { rate: Rate::Constant, ..Self::per_point(Numbers::from_vectors(&[value])) }
    }

    /// The prim's own, or a constant one of an ancestor. None, with a finding, if it has too few values for `counts`.
    pub fn find(prim: &Prim, name: &str, counts: Corner) -> Option<Self> {
        let attribute = format!("primvars:{name}");
        let read = |prim: &Prim| Self::read(prim, &attribute, Rate::Constant);
        let inherited = || prim.parent()?.inherited(read).filter(|primvar| primvar.rate == Rate::Constant);
        read(prim).or_else(inherited)?.fitting(prim, &attribute, counts)
    }

    /// `primvars:normals`, or else the older attribute.
    pub fn normals(prim: &Prim, counts: Corner) -> Option<Self> {
        Self::find(prim, "normals", counts)
            .or_else(|| Self::read(prim, "normals", Rate::Point)?.fitting(prim, "normals", counts))
    }

    /// The first of the values at a corner.
    pub fn first_row(&self, corner: Corner) -> usize {
        let element = self.rate.pick(corner, 0);
        self.indices.as_ref().map_or(element, |indices| indices[element]).saturating_mul(self.element_size)
    }

    /// With `fill` for what the value lacks.
    pub fn at<const N: usize>(&self, corner: Corner, fill: [f32; N]) -> [f32; N] {
        self.values.row(self.first_row(corner), fill.map(f64::from)).map(|number| number as f32)
    }

    fn read(prim: &Prim, attribute: &str, default_rate: Rate) -> Option<Self> {
        let values = prim.numbers(attribute).filter(|values| values.len() > 0)?;
        let rate = match prim.metadata(attribute, "interpolation").as_ref().and_then(|value| value.as_str()) {
            Some("constant") => Rate::Constant,
            Some("uniform") => Rate::Face,
            Some("vertex" | "varying") => Rate::Point,
            Some("faceVarying") => Rate::Corner,
            _ => default_rate,
        };
        let element_size = prim.metadata(attribute, "elementSize").as_ref().and_then(Numbers::new);
        let element_size = element_size.map_or(1, |size| size.scalar(0) as usize).max(1);
        let indices = prim.numbers(&format!("{attribute}:indices")).map(|indices| indices.indices());
        Some(Self { values, rate, element_size, indices: indices.filter(|indices| !indices.is_empty()) })
    }

    fn fitting(self, prim: &Prim, attribute: &str, counts: Corner) -> Option<Self> {
        let (needed, elements) = (self.rate.pick(counts, 1), self.values.len() / self.element_size);
        let fits = match &self.indices {
            // An index of -1 is how some exporters leave a corner without a value.
            Some(indices) => {
                elements > 0
                    && indices.len() >= needed
                    && indices.iter().all(|&index| index < elements || index == usize::MAX)
            }
            None => elements >= needed.max(1),
        };
        if !fits {
            let kind = "a primvar does not fit its mesh, and is left out";
            prim.stage.files.faults.warn(Code::InconsistentData, kind, &format!("{}.{attribute}", prim.path()));
        }
        fits.then_some(self)
    }
}

/// The primvars that a material needs of a mesh.
#[derive(Default)]
pub(super) struct PrimvarNames {
    /// At most two. An empty name stands for the mesh's main coordinates.
    pub uvs: Vec<String>,
    pub color: Option<PrimvarReader>,
    pub opacity: Option<PrimvarReader>,
}

pub(super) struct PrimvarReader {
    pub name: String,
    /// For a mesh that lacks the primvar.
    pub fallback: Option<Vec3>,
}

impl PrimvarReader {
    pub fn of(name: &str) -> Self {
        Self { name: name.into(), fallback: None }
    }
}
