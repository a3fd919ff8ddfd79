//! Numbers anew only the vertices that an index buffer uses.

/// Renumbers `indices` from 0 in order of first use, and says which vertex each number stands for.
/// Vertices of `also` that no triangle uses come last.
pub(super) fn compact(indices: &mut [u32], also: impl Iterator<Item = usize> + Clone) -> Vec<usize> {
    let all = || indices.iter().map(|&index| index as usize).chain(also.clone());
    let (Some(first), Some(last)) = (all().min(), all().max()) else { return Vec::new() };
    // One more than each vertex's number, so that 0 stands for none.
    let mut numbers = vec![0; last - first + 1];
    let mut used = Vec::new();
    let mut number = |vertex: usize| {
        let number = &mut numbers[vertex - first];
        if *number == 0 {
            used.push(vertex);
            *number = used.len() as u32;
        }
        *number - 1
    };
    for index in indices {
        *index = number(*index as usize);
    }
    for vertex in also {
        number(vertex);
    }
    used
}
