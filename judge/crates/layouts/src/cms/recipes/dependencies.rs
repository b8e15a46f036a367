//! `STDEP`, by which a subtask also holds the cases of others.

use std::collections::HashMap;

use super::{CmsSubtask, MAX_MEMBERS, MAX_SUBTASKS};

/// A set of subtasks, with a bit for each.
#[derive(Clone, Copy, Default)]
struct SubtaskSet([u128; MAX_SUBTASKS.div_ceil(128)]);

impl SubtaskSet {
    const ALL: Self = Self([u128::MAX; MAX_SUBTASKS.div_ceil(128)]);

    fn insert(&mut self, index: usize) {
        self.0[index / 128] |= 1 << (index % 128);
    }

    fn contains(&self, index: usize) -> bool {
        self.0[index / 128] & (1 << (index % 128)) != 0
    }

    fn insert_all(&mut self, other: &Self) {
        for (bits, more) in self.0.iter_mut().zip(other.0) {
            *bits |= more;
        }
    }
}

/// Gives each subtask the cases of those that it depends on, directly or through others.
pub fn add_required_cases(subtasks: &mut [CmsSubtask]) -> Result<(), String> {
    let mut required = direct_dependencies(subtasks)?;
    // This is Warshall's algorithm for the transitive closure.
    for through in 0..subtasks.len() {
        let further = required[through];
        for set in required.iter_mut().filter(|set| set.contains(through)) {
            set.insert_all(&further);
        }
    }
    let own_cases = Vec::from_iter(subtasks.iter_mut().map(|it| std::mem::take(&mut it.cases)));
    let mut members = 0;
    for (subtask, required) in subtasks.iter_mut().zip(required) {
        for (index, cases) in own_cases.iter().enumerate() {
            if required.contains(index) {
                subtask.cases.extend(cases);
            }
        }
        members += subtask.cases.len();
        if members > MAX_MEMBERS {
            return Err(format!("the subtasks may hold {MAX_MEMBERS} cases in all"));
        }
    }
    Ok(())
}

/// Each subtask, together with those that it names.
fn direct_dependencies(subtasks: &[CmsSubtask]) -> Result<Vec<SubtaskSet>, String> {
    let mut by_name = HashMap::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        if let Some(name) = &subtask.name
            && by_name.insert(name, index).is_some()
        {
            return Err(format!("two subtasks are named `{name}`"));
        }
    }
    let mut sets = vec![SubtaskSet::default(); subtasks.len()];
    for (index, (subtask, set)) in subtasks.iter().zip(&mut sets).enumerate() {
        set.insert(index);
        for name in &subtask.dependencies {
            match by_name.get(name) {
                Some(&other) => set.insert(other),
                None if name == "*" => *set = SubtaskSet::ALL,
                None => {
                    return Err(format!(
                        "a subtask depends on `{name}`, which none is named"
                    ));
                }
            }
        }
    }
    Ok(sets)
}
