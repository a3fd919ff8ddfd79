//! Chooses which vertices are skinned together.

/// Fewer vertices of one bone than this are not worth preparing that bone for.
const MIN_RUN: usize = 24;

/// Among how many vertices a block's members are sought. A multiple of every width.
const SEARCHED_VERTICES: usize = 1024;

pub(super) struct Grouping {
    /// Each has one slot.
    pub runs: Vec<Group>,
    /// Each has at most a register's worth of vertices, and few slots.
    pub blocks: Vec<Group>,
}

pub(super) struct Group {
    pub members: Vec<usize>,
    /// All that move any member, sorted.
    pub slots: Vec<u32>,
}

impl Grouping {
    /// Groups the vertices in `order`. `slots` has the sorted slots of each vertex.
    pub fn new(mut order: Vec<usize>, slots: &[Vec<u32>], width: usize) -> Self {
        let group = |members: &[usize]| Group {
            members: members.into(),
            slots: sorted_unique(members.iter().flat_map(|&vertex| slots[vertex].iter().copied())),
        };
        order.sort_by_key(|&vertex| &slots[vertex]);

        // Vertices with the very same slots fill what blocks they can. The rest join others that are like them.
        let (mut runs, mut blocks, mut rest) = (Vec::new(), Vec::new(), Vec::new());
        for alike in order.chunk_by(|&a, &b| slots[a] == slots[b]) {
            if slots[alike[0]].len() == 1 && alike.len() >= MIN_RUN {
                runs.push(group(alike));
            } else {
                let whole_blocks = alike.chunks_exact(width);
                rest.extend_from_slice(whole_blocks.remainder());
                blocks.extend(whole_blocks.map(group));
            }
        }
        for neighbours in rest.chunks_mut(SEARCHED_VERTICES) {
            put_similar_together(neighbours, slots, width);
        }
        blocks.extend(rest.chunks(width).map(group));
        // Blocks with as many slots are skinned in one loop.
        blocks.sort_by_key(|block| (block.slots.len(), block.members[0]));
        Self { runs, blocks }
    }
}

/// Orders the vertices so that each `width` of them have few slots in all. A block starts with the vertex that has most
/// slots, and takes in turn the one that adds fewest.
fn put_similar_together(vertices: &mut [usize], slots: &[Vec<u32>], width: usize) {
    // Slots that share a bit are taken for one, which only makes the order worse.
    let bits_of = |vertex: usize| slots[vertex].iter().fold(0u128, |bits, slot| bits | 1 << (slot % u128::BITS));
    vertices.sort_by_key(|&vertex| slots[vertex].len());
    let mut kinds: Vec<(u128, Vec<usize>)> =
        vertices.chunk_by(|&a, &b| slots[a] == slots[b]).map(|alike| (bits_of(alike[0]), alike.into())).collect();
    for block in vertices.chunks_mut(width) {
        let mut block_bits = kinds[kinds.len() - 1].0;
        for vertex in block {
            let added = |&kind: &usize| (kinds[kind].0 & !block_bits).count_ones();
            let adding_none = kinds.iter().rposition(|(bits, _)| bits & !block_bits == 0);
            let best = adding_none
                .or_else(|| (0..kinds.len()).rev().min_by_key(added))
                .expect("a vertex is left for each place");
            let (bits, members) = &mut kinds[best];
            block_bits |= *bits;
            *vertex = members.pop().expect("empty kinds are removed");
            if members.is_empty() {
                kinds.remove(best);
            }
        }
    }
}

pub(super) fn sorted_unique(slots: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut slots: Vec<u32> = slots.collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}
