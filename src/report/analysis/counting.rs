//! Two ways to sum up a list.

/// Sums by key, the greatest first; equal sums stay in the order of their first appearance.
pub fn ranked<K: PartialEq>(counts: impl IntoIterator<Item = (K, u32)>) -> Vec<(K, u32)> {
    let mut sums: Vec<(K, u32)> = Vec::new();
    for (key, count) in counts {
        match sums.iter_mut().find(|(known, _)| *known == key) {
            Some((_, sum)) => *sum += count,
            None => sums.push((key, count)),
        }
    }
    sums.sort_by_key(|(_, sum)| std::cmp::Reverse(*sum));
    sums
}

/// The one value that all have, if they have.
pub fn common<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    let first = items.next()?;
    items.all(|other| other == first).then_some(first)
}
