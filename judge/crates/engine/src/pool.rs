//! Workers that stay ready between short bursts of work.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use super::session::Session;
use super::worker::Worker;
use judge_base::model::{Error, Result};

pub struct Pool<'a> {
    session: &'a Session,
    /// One for each thread of the pool.
    workers: Vec<Mutex<Worker>>,
    pool: rayon::ThreadPool,
}

impl<'a> Pool<'a> {
    pub fn new(session: &'a Session) -> Result<Self> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(session.jobs)
            .build();
        let pool = pool.map_err(|cause| Error::new(format!("cannot start workers: {cause}")))?;
        let workers = (0..pool.current_num_threads())
            .map(|_| Mutex::new(session.worker()))
            .collect();
        Ok(Self {
            session,
            workers,
            pool,
        })
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    /// The results of `0..count` in order, up to and including the first that breaks: the same as
    /// one worker would give. What a cancellation has cut short is missing.
    pub fn until<R: Send>(
        &self,
        count: usize,
        each: impl Fn(&mut Worker, usize) -> ControlFlow<R, R> + Sync,
    ) -> Vec<R> {
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let shares = self.pool.broadcast(|thread| {
            let worker = &mut self.workers[thread.index()]
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            let mut results = Vec::new();
            while let index = next.fetch_add(1, Relaxed)
                && index < end.load(Relaxed)
            {
                let flow = each(worker, index);
                if self.session.is_cancelled() {
                    end.fetch_min(index, Relaxed);
                } else if flow.is_break() {
                    end.fetch_min(index + 1, Relaxed);
                }
                let (ControlFlow::Break(result) | ControlFlow::Continue(result)) = flow;
                results.push((index, result));
            }
            results
        });
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|(index, _)| *index);
        results
            .into_iter()
            .take(end.into_inner())
            .map(|(_, result)| result)
            .collect()
    }

    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Vec<R> {
        self.until(items.len(), |worker, index| {
            ControlFlow::Continue(each(worker, &items[index]))
        })
    }

    /// The first item for which `each` gives something, with its position.
    pub fn find<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> Option<R> + Sync,
    ) -> Option<(usize, R)> {
        let mut results = self.until(items.len(), |worker, index| {
            match each(worker, &items[index]) {
                None => ControlFlow::Continue(None),
                found => ControlFlow::Break(found),
            }
        });
        let found = results.pop()??;
        Some((results.len(), found))
    }
}
