//! Data that only some instances of an actor have.

/// By instance, as far as the last that has a value. Those without one cost a pointer each.
pub(super) struct PerInstance<T>(Vec<Option<Box<T>>>);

impl<T> PerInstance<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    #[inline]
    pub fn get(&self, instance: usize) -> Option<&T> {
        self.0.get(instance)?.as_deref()
    }

    pub fn get_mut(&mut self, instance: usize) -> Option<&mut T> {
        self.0.get_mut(instance)?.as_deref_mut()
    }

    pub fn entry(&mut self, instance: usize) -> &mut Option<Box<T>> {
        if self.0.len() <= instance {
            self.0.resize_with(instance + 1, || None);
        }
        &mut self.0[instance]
    }

    /// Leaves the instance without a value.
    pub fn unset(&mut self, instance: usize) {
        if let Some(value) = self.0.get_mut(instance) {
            *value = None;
        }
    }

    /// For an instance that is removed: the values of those after it move up.
    pub fn remove(&mut self, instance: usize) {
        if instance < self.0.len() {
            self.0.remove(instance);
        }
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().flatten().map(Box::as_mut)
    }
}
