//! Arrays that give the parent of each vertex of a tree, with the vertices numbered from 1 or 0.
//!
//! With `n-1` parents, the root is the first vertex and is left out. With `n`, it is its own parent.

use super::total;
use super::values::{FieldValues, spans};

/// Changes as few `parents` as it takes to make each array one tree. Returns `None` if the field
/// cannot be such an array.
pub fn join(field: &FieldValues, parents: &mut [i128]) -> Option<()> {
    if !field.field.kind.is_integer() {
        return None;
    }
    let sizes = field.counts()?;
    let mut choices = [0, 1].into_iter();
    let left_out =
        choices.find(|it| total(sizes) - it * sizes.len() as i128 == parents.len() as i128)?;
    let first = field.field.range.low.clamp(0, 1);
    let lengths = Vec::from_iter(sizes.iter().map(|size| size - left_out));
    for array in spans(&lengths) {
        let given = &mut parents[array];
        let mut all = [&vec![first; left_out as usize][..], given].concat();
        join_cycles(&mut all, first)?;
        given.copy_from_slice(&all[left_out as usize..]);
    }
    Some(())
}

/// Walks up from each vertex. The first cycle gives the root. Each later one is hung from the vertex
/// before the walk's start, so that many short cycles make a deep tree.
fn join_cycles(parents: &mut [i128], first: i128) -> Option<()> {
    let mut walk_of = vec![None; parents.len()];
    for start in 0..parents.len() {
        let mut vertex = start;
        while walk_of.get(vertex)?.is_none() {
            walk_of[vertex] = Some(start);
            vertex = usize::try_from(parents[vertex] - first).ok()?;
        }
        if walk_of[vertex] == Some(start) {
            parents[vertex] = start.checked_sub(1).unwrap_or(vertex) as i128 + first;
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tree_stays_as_it_is_and_cycles_are_hung_from_earlier_vertices() {
        let joined = |mut parents: Vec<i128>| join_cycles(&mut parents, 1).map(|()| parents);
        assert_eq!(joined(vec![3, 1, 3, 3]), Some(vec![3, 1, 3, 3]));
        assert_eq!(joined(vec![2, 1, 4, 3, 5]), Some(vec![1, 1, 2, 3, 4]));
        assert_eq!(joined(vec![1, 3]), None);
        assert_eq!(joined(vec![0, 1]), None);
    }
}
