//! Intervals that are given by two fields, with both ends included and in either order. All those of
//! an input are taken together, whichever test case they are in.

pub fn are_disjoint(starts: &[i128], ends: &[i128]) -> bool {
    let in_order = |(one, other): (&i128, &i128)| (*one.min(other), *one.max(other));
    let mut intervals = Vec::from_iter(starts.iter().zip(ends).map(in_order));
    intervals.sort_unstable();
    intervals.windows(2).all(|pair| pair[0].1 < pair[1].0)
}

/// Moves equal numbers apart without passing `highest`, and pairs them up anew, each with its
/// neighbour. The intervals keep the order of their starts, and each keeps its direction.
pub fn set_apart(starts: &[i128], ends: &[i128], highest: i128) -> (Vec<i128>, Vec<i128>) {
    let mut points = [starts, ends].concat();
    points.sort_unstable();
    for at in 1..points.len() {
        points[at] = points[at].max(points[at - 1] + 1);
    }
    for (point, later) in points.iter_mut().rev().zip(0..) {
        *point = (*point).min(highest - later);
    }
    let mut intervals = Vec::from_iter(starts.iter().copied().zip(ends.iter().copied()));
    let mut in_order = Vec::from_iter(&mut intervals);
    in_order.sort_by_key(|(start, _)| *start);
    for (interval, pair) in in_order.into_iter().zip(points.chunks_exact(2)) {
        *interval = match interval.0.cmp(&interval.1) {
            std::cmp::Ordering::Less => (pair[0], pair[1]),
            std::cmp::Ordering::Equal => (pair[0], pair[0]),
            std::cmp::Ordering::Greater => (pair[1], pair[0]),
        };
    }
    intervals.into_iter().unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_intervals_are_set_apart_and_touching_ones_are_not_disjoint() {
        assert_eq!(set_apart(&[5, 1], &[7, 9], 9), (vec![7, 1], vec![9, 5]));
        assert_eq!(set_apart(&[8, 9], &[9, 8], 9), (vec![6, 9], vec![7, 8]));
        assert!(are_disjoint(&[7, 1], &[9, 5]));
        assert!(!are_disjoint(&[5, 1], &[9, 5]));
        assert!(!are_disjoint(&[9, 2], &[1, 3]));
    }
}
