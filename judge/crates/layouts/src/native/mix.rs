//! Gives a shape to each case that the format generates, where its block names none.
//!
//! The blocks of one subtask share one list of shapes, the *mix*, so that none repeats another's
//! extreme cases. A case keeps the place in it that `generated.lock` records, and a new case takes
//! the first free place. Version 1 of the generator has no mix: a shape follows from the case's
//! number in its block.

use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::path::Path;

use judge_base::model::{CaseShape, Description, GenerateBlock, SAMPLES, Subtasks};
use judge_base::read;
use judge_base::testdata::lock::{GeneratedLock, LockedCase, MergedLock};
use judge_input::{Format, MIX_OPENING, generate_case};

/// This many stored cases decide which version of the generator wrote them.
const CASES_COMPARED: usize = 5;

/// What becomes of the cases that the lock lacks, if neither the lock nor a stored case shows that
/// the problem uses the mix. Such a problem may always have been judged on what version 1 makes.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum UnpinnedCases {
    #[default]
    KeepVersion1,
    /// `judge gen` is about to pin them.
    TakeMix,
}

/// For each block, the shape of each case. A block that takes no part in the mix has none.
type Shapes = Vec<Vec<CaseShape>>;

pub fn give_shapes(problem: &mut Description, testdata: &Path, unpinned: UnpinnedCases) {
    if !problem.authoring.generate.iter().any(takes_mix) {
        return;
    }
    // A damaged lock is reported by whatever compares the cases with it.
    let mut lock = MergedLock::read_in(testdata).unwrap_or_default().lock;
    if unpinned == UnpinnedCases::TakeMix {
        free_repeated_places(problem, &mut lock);
    }
    let (old, new) = (by_number(problem, &lock), by_mix(problem, &lock));
    let uses_mix = lock.cases.values().any(|case| case.generator > 1)
        || stored_cases_use_mix(problem, &old, &new).unwrap_or(unpinned == UnpinnedCases::TakeMix);
    let shapes = if uses_mix { new } else { old };
    for (block, shapes) in problem.authoring.generate.iter_mut().zip(shapes) {
        if !shapes.is_empty() {
            block.shapes = shapes;
        }
    }
}

/// Blocks that were added on two branches take the same free places, and so may repeat each
/// other's inputs. The later of two such cases gets a new place.
fn free_repeated_places(problem: &Description, lock: &mut GeneratedLock) {
    let (subtasks, mut seen) = (problem.subtasks(), HashSet::new());
    for block in problem.authoring.generate.iter().filter(|it| takes_mix(it)) {
        for id in (0..block.count).map(|index| block.case_id(index)) {
            if let Some(locked) = lock.cases.get_mut(id.as_str())
                && let Some(place) = locked.place
                && !seen.insert((mix_of(&subtasks, block), place, locked.hash.clone()))
            {
                locked.place = None;
            }
        }
    }
}

/// Which mix a block draws on: its subtask, and whether it makes samples. A sample counts in no
/// subtask, so it must not take a shape from the other cases.
fn mix_of<'a>(subtasks: &Subtasks<'a>, block: &GenerateBlock) -> (Option<&'a str>, bool) {
    let id = block.case_id(0);
    let subtask = subtasks.of(&id).map(|subtask| subtask.name.value.as_str());
    (subtask, id.is_within(SAMPLES))
}

fn takes_mix(block: &GenerateBlock) -> bool {
    block.is_by_format() && block.shapes.is_empty()
}

fn pinned_shape(locked: &LockedCase, index: usize) -> Option<CaseShape> {
    match (locked.generator, locked.place) {
        (_, Some(place)) => Some(CaseShape::InMix(place)),
        (1, None) => Some(CaseShape::ByNumber(index)),
        // A program made the case, or its block named a shape.
        _ => None,
    }
}

fn pinned_shapes(block: &GenerateBlock, lock: &GeneratedLock) -> Vec<Option<CaseShape>> {
    let count = if takes_mix(block) { block.count } else { 0 };
    let pinned = |index| pinned_shape(lock.cases.get(block.case_id(index).as_str())?, index);
    (0..count).map(pinned).collect()
}

/// The shapes if the cases that the lock lacks are those of version 1.
fn by_number(problem: &Description, lock: &GeneratedLock) -> Shapes {
    let shapes_of = |block| {
        let pinned = pinned_shapes(block, lock).into_iter().enumerate();
        Vec::from_iter(pinned.map(|(index, shape)| shape.unwrap_or(CaseShape::ByNumber(index))))
    };
    problem.authoring.generate.iter().map(shapes_of).collect()
}

/// The shapes if those cases take the free places of the mix, in the order of their blocks.
fn by_mix(problem: &Description, lock: &GeneratedLock) -> Shapes {
    let subtasks = problem.subtasks();
    let blocks = &problem.authoring.generate;
    let pinned = Vec::from_iter(blocks.iter().map(|block| pinned_shapes(block, lock)));
    let mut mixes: HashMap<_, Places> = HashMap::new();
    for (block, shapes) in blocks.iter().zip(&pinned) {
        let places = mixes.entry(mix_of(&subtasks, block)).or_default();
        let taken = shapes.iter().flatten().filter_map(place_of);
        places.taken.extend(taken);
    }
    let mut all = Shapes::new();
    for (block, shapes) in blocks.iter().zip(pinned) {
        let places = mixes.entry(mix_of(&subtasks, block)).or_default();
        let shape = |(index, pinned): (usize, Option<CaseShape>)| {
            pinned.unwrap_or_else(|| places.take_next(index))
        };
        all.push(shapes.into_iter().enumerate().map(shape).collect());
    }
    all
}

fn place_of(shape: &CaseShape) -> Option<usize> {
    match *shape {
        CaseShape::InMix(place) => Some(place),
        CaseShape::ByNumber(index) if index < MIX_OPENING => Some(index),
        _ => None,
    }
}

/// The places of one mix.
#[derive(Default)]
struct Places {
    taken: HashSet<usize>,
    /// No place below this is free.
    next: usize,
}

impl Places {
    /// The shape for the case with this index in its block.
    fn take_next(&mut self, index: usize) -> CaseShape {
        while !self.taken.insert(self.next) {
            self.next += 1;
        }
        // Where both versions agree, the lock names the first, which older judges know too.
        if self.next == index && index < MIX_OPENING {
            return CaseShape::ByNumber(index);
        }
        CaseShape::InMix(self.next)
    }
}

/// If the lock was lost, the stored cases show which version wrote them. This says whether more of
/// the first few have the bytes of the `new` shapes than of the `old`, and gives `None` for a tie.
fn stored_cases_use_mix(problem: &Description, old: &Shapes, new: &Shapes) -> Option<bool> {
    let cases = problem.cases.iter();
    let paths: HashMap<_, _> = cases.map(|it| (&it.id, it.stored_input())).collect();
    let mut stored = Vec::new();
    for (block, (old, new)) in problem.authoring.generate.iter().zip(old.iter().zip(new)) {
        for (index, (old, new)) in old.iter().zip(new).enumerate() {
            if old != new
                && let Some(Some(path)) = paths.get(&block.case_id(index))
            {
                stored.push((block, index, *path, old, new));
            }
        }
    }
    let vote_of = |(block, index, path, old, new): (&GenerateBlock, _, _, _, _)| {
        let input = read_input(path)?;
        let (text, constants) = (&problem.authoring.format, &problem.authoring.constants);
        let whole = Format::with_constants(text.as_ref()?, constants).ok()?;
        let format = whole.within(&block.limits).ok()?;
        let gives_input = |shape| {
            generate_case(&format, block.seed_of(index), shape, &|| false)
                .is_ok_and(|made| made == input)
        };
        Some(i32::from(gives_input(new)) - i32::from(gives_input(old)))
    };
    let compared = stored.into_iter().take(CASES_COMPARED);
    let votes: i32 = compared.filter_map(vote_of).sum();
    (votes != 0).then_some(votes > 0)
}

fn read_input(path: &Path) -> Option<Vec<u8>> {
    // No generated input is longer, so the rest of a file could not make it equal to one.
    const MAX_BYTES: u64 = 65 << 20;
    let mut input = Vec::new();
    let text = read::stored_text(path, false).ok()?;
    text.take(MAX_BYTES).read_to_end(&mut input).ok()?;
    Some(input)
}
