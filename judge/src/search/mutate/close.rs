//! From the input found for each hole to a few small inputs that close them all.

use std::time::Instant;

use crate::search::{Counterexample, Search, Solved};
use judge_base::model::{Result, Verdict};
use judge_compile::Built;

/// An input, and the holes that it shows with their verdicts.
pub struct Closer {
    pub input: Vec<u8>,
    pub holes: Vec<(usize, Verdict)>,
    solved: Option<Solved>,
}

/// `holes` are numbered mutants with what was found for each. Past the deadline, inputs stay as they are.
pub fn close(
    search: &Search,
    mut holes: Vec<(usize, &Built, Counterexample)>,
    deadline: Instant,
    closers: &mut Vec<Closer>,
) -> Result<()> {
    holes.sort_by_key(|(_, _, found)| found.input.len());
    let worker = &mut search.oracle.jury.session.worker();
    let mutants: Vec<_> = holes
        .iter()
        .map(|(number, mutant, _)| (*number, *mutant))
        .collect();
    let (total, known) = (holes.len(), closers.len());
    for (done, (number, mutant, mut found)) in holes.into_iter().enumerate() {
        let left = deadline.saturating_duration_since(Instant::now());
        let shown_by = first_to_show(search, if left.is_zero() { &[] } else { closers }, mutant);
        if let Some((closer, verdict)) = shown_by {
            closers[closer].holes.push((number, verdict));
            continue;
        }
        // Most of the later holes will be closed by this input too, so it gets more than an even share.
        search.shrink(
            mutant,
            &mut found,
            Instant::now() + left / (total - done).min(6) as u32,
        );
        let solved = search
            .oracle
            .solve(worker, search.inputs.candidate(&found.input)?)?
            .ok();
        let closer = Closer {
            input: found.input,
            holes: vec![(number, found.result.verdict)],
            solved,
        };
        // A mutant that reads stray memory may fail only by chance, and no case closes that.
        let is_chance = closer.solved.is_some()
            && first_to_show(search, std::slice::from_ref(&closer), mutant).is_none();
        if !is_chance || search.oracle.jury.session.is_cancelled() {
            closers.push(closer);
        }
    }
    let mut position = known;
    while position + 1 < closers.len() && Instant::now() < deadline {
        position += usize::from(!hand_on(search, closers, position, &mutants));
    }
    Ok(())
}

fn first_to_show(search: &Search, closers: &[Closer], mutant: &Built) -> Option<(usize, Verdict)> {
    search.pool.find(closers, |worker, closer| {
        let found = search
            .oracle
            .judge(worker, mutant, closer.solved.as_ref()?)
            .ok()??;
        found.blames_suspect().then_some(found.result.verdict)
    })
}

/// Drops the input at `position` if later ones show all its holes. Says whether it did.
fn hand_on(
    search: &Search,
    closers: &mut Vec<Closer>,
    position: usize,
    mutants: &[(usize, &Built)],
) -> bool {
    let heir = |(hole, _): &(usize, Verdict)| {
        let (_, mutant) = mutants.iter().find(|(number, _)| number == hole)?;
        let (later, verdict) = first_to_show(search, &closers[position + 1..], mutant)?;
        Some((position + later, (*hole, verdict)))
    };
    let Some(heirs) = closers[position]
        .holes
        .iter()
        .map(heir)
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    closers.remove(position);
    for (heir, hole) in heirs {
        closers[heir].holes.push(hole);
    }
    true
}
