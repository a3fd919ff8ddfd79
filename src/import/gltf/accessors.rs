//! Reads glTF accessors of any component type: strided, sparse or quantised.

use ::gltf::json::Index;
use ::gltf::json::accessor::sparse::Sparse;
use ::gltf::json::accessor::{Accessor, ComponentType};
use ::gltf::json::buffer::View;

use super::buffers::Buffers;
use super::lookup::{get, known};
use crate::import::ReadError;

/// Elements of `width` numbers each, end to end.
pub(super) struct Numbers {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Numbers {
    /// Each element as a `T`. `what` names them for the error, if they are not `N` wide.
    pub fn into_elements<const N: usize, T>(self, what: &str, make: fn([f32; N]) -> T) -> Result<Vec<T>, ReadError> {
        if self.width != N {
            return Err(format!("each {what} should have {N} numbers, and has {}", self.width).into());
        }
        Ok(self.values.as_chunks().0.iter().copied().map(make).collect())
    }
}

/// How an accessor's elements are stored.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub component: ComponentType,
    pub width: usize,
    pub normalized: bool,
}

impl Layout {
    pub fn of(accessor: &Accessor) -> Result<Self, ReadError> {
        let types = known(&accessor.component_type).zip(known(&accessor.type_));
        let (component, shape) = types.ok_or("an accessor has an unknown type")?;
        Ok(Self { component: component.0, width: shape.multiplicity(), normalized: accessor.normalized })
    }

    /// The number that a stored one stands for.
    pub fn dequantize(self, stored: f64) -> f32 {
        let max: f64 = match self.component {
            ComponentType::I8 if self.normalized => i8::MAX.into(),
            ComponentType::U8 if self.normalized => u8::MAX.into(),
            ComponentType::I16 if self.normalized => i16::MAX.into(),
            ComponentType::U16 if self.normalized => u16::MAX.into(),
            _ => return stored as f32,
        };
        (stored / max).max(-1.0) as f32
    }

    /// `bytes` is one component.
    fn read_component(self, bytes: &[u8]) -> f64 {
        match (self.component, bytes) {
            (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]).into(),
            (ComponentType::I16, &[a, b]) => i16::from_le_bytes([a, b]).into(),
            (ComponentType::I8, &[a]) => a.cast_signed().into(),
            _ => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)).into(),
        }
    }
}

impl Buffers<'_> {
    pub fn numbers(&self, index: Index<Accessor>) -> Result<Numbers, ReadError> {
        let (layout, values) = self.accessor(index, Layout::dequantize)?;
        // The caller copies them into elements.
        self.budget.require(values.len(), size_of::<f32>())?;
        Ok(Numbers { width: layout.width, values })
    }

    pub fn integers(&self, index: Index<Accessor>) -> Result<Vec<u32>, ReadError> {
        Ok(self.accessor(index, |_, stored| stored as u32)?.1)
    }

    fn accessor<T: Copy + Default>(
        &self,
        index: Index<Accessor>,
        convert: impl Fn(Layout, f64) -> T + Copy,
    ) -> Result<(Layout, Vec<T>), ReadError> {
        let accessor = get(&self.root.accessors, index, "accessor")?;
        let layout = Layout::of(accessor)?;
        let count = usize::try_from(accessor.count.0)?;
        let mut values = match accessor.buffer_view {
            Some(view) => self.elements(view, accessor.byte_offset.unwrap_or_default().0, count, layout, convert)?,
            None => {
                self.reserve(count, layout.width * size_of::<T>()).map(|()| vec![T::default(); count * layout.width])?
            }
        };
        if let Some(sparse) = &accessor.sparse {
            self.apply_sparse(sparse, layout, convert, &mut values)?;
        }
        Ok((layout, values))
    }

    fn apply_sparse<T: Copy>(
        &self,
        Sparse { count, indices, values, .. }: &Sparse,
        layout: Layout,
        convert: impl Fn(Layout, f64) -> T,
        dense: &mut [T],
    ) -> Result<(), ReadError> {
        let count = usize::try_from(count.0)?;
        let component = known(&indices.component_type).ok_or("a sparse accessor has an unknown type")?.0;
        let scalar = Layout { component, width: 1, normalized: false };
        let positions =
            self.elements(indices.buffer_view, indices.byte_offset.0, count, scalar, |_, at| at as usize)?;
        let values = self.elements(values.buffer_view, values.byte_offset.0, count, layout, convert)?;
        for (position, value) in positions.into_iter().zip(values.chunks(layout.width)) {
            let element = dense.chunks_exact_mut(layout.width).nth(position);
            element.ok_or("a sparse accessor names an element that does not exist")?.copy_from_slice(value);
        }
        Ok(())
    }

    fn elements<T>(
        &self,
        view: Index<View>,
        offset: u64,
        count: usize,
        layout: Layout,
        convert: impl Fn(Layout, f64) -> T,
    ) -> Result<Vec<T>, ReadError> {
        let (bytes, stride) = self.view(view)?;
        let size = layout.component.size() * layout.width;
        let stride = stride.unwrap_or(size);
        if stride < size {
            return Err(format!("the stride of buffer view {view} is shorter than its elements").into());
        }
        let span = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let bytes = usize::try_from(offset).ok().and_then(|offset| bytes.get(offset..)?.get(..span));
        let bytes = bytes.ok_or_else(|| format!("an accessor reaches past the end of buffer view {view}"))?;

        self.reserve(count, layout.width * size_of::<T>())?;
        let mut values = Vec::with_capacity(count * layout.width);
        for element in bytes.chunks(stride) {
            let components = element[..size].chunks_exact(layout.component.size());
            values.extend(components.map(|bytes| convert(layout, layout.read_component(bytes))));
        }
        Ok(values)
    }
}
