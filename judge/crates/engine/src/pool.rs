//! The one way to work in parallel: a pool of threads, each with a [`Worker`] of its own.
//!
//! A search keeps a [`Pool`] for all its batches. [`Session::map`] makes one for a single batch.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};

use super::session::Session;
use super::worker::Worker;
use judge_base::model::{Error, Result};

pub struct Pool<'a> {
    session: &'a Session,
    /// By the thread's index. Each thread makes its worker when it first needs one.
    workers: Vec<Mutex<Option<Worker>>>,
    threads: rayon::ThreadPool,
}

/// What becomes of the results of work that was under way when the session was cancelled.
#[derive(Clone, Copy, PartialEq)]
enum OnCancel {
    /// They are dropped, since a run that was killed would look like a failure.
    Discard,
    /// They are returned, since the work may have written files that the caller must record.
    Keep,
}

impl<'a> Pool<'a> {
    /// A pool with a thread for each of the session's jobs.
    pub fn new(session: &'a Session) -> Result<Self> {
        Self::of_at_most(session, session.jobs)
    }

    /// A pool for work that can keep no more than `most` threads busy.
    pub(crate) fn of_at_most(session: &'a Session, most: usize) -> Result<Self> {
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(session.jobs.min(most).max(1))
            .build()
            .map_err(|cause| Error::new(format!("cannot start workers: {cause}")))?;
        let workers = (0..threads.current_num_threads()).map(|_| Mutex::new(None));
        Ok(Self {
            session,
            workers: workers.collect(),
            threads,
        })
    }

    pub fn size(&self) -> usize {
        self.workers.len()
    }

    fn worker_of(&self, thread: usize) -> MutexGuard<'_, Option<Worker>> {
        let worker = self.workers[thread].lock();
        worker.unwrap_or_else(PoisonError::into_inner)
    }

    /// Calls `work` once on every thread, and `meanwhile` on the calling one. Waits for them all.
    pub(crate) fn broadcast<T>(
        &self,
        work: impl Fn(&mut Worker) + Sync,
        meanwhile: impl FnOnce() -> T,
    ) -> T {
        self.threads.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| {
                let mut worker = self.worker_of(thread.index());
                work(worker.get_or_insert_with(|| self.session.worker()));
            });
            meanwhile()
        })
    }

    /// Hands out the indices `0..count` in order, until `each` breaks or the session is cancelled.
    fn share_out<R: Send>(
        &self,
        count: usize,
        on_cancel: OnCancel,
        each: impl Fn(&mut Worker, usize) -> ControlFlow<R, R> + Sync,
    ) -> Vec<R> {
        // `end` falls as results turn out to be unwanted. Only those below it are returned.
        let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(count));
        let (sender, receiver) = mpsc::channel();
        let work = |worker: &mut Worker| {
            while !self.session.is_cancelled()
                && let index = next.fetch_add(1, Relaxed)
                && index < end.load(Relaxed)
            {
                let flow = each(worker, index);
                if on_cancel == OnCancel::Discard && self.session.is_cancelled() {
                    end.fetch_min(index, Relaxed);
                } else if flow.is_break() {
                    end.fetch_min(index + 1, Relaxed);
                }
                let (Break(result) | Continue(result)) = flow;
                let _ = sender.send((index, result));
            }
        };
        self.broadcast(work, || ());
        let mut results: Vec<_> = receiver.try_iter().collect();
        results.sort_by_key(|(index, _)| *index);
        results.truncate(end.into_inner());
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// The results for `0..count` in order, up to and including the first that breaks. They are the
    /// same as one thread would give. After a cancellation, only those before it are returned.
    pub fn map_until<R: Send>(
        &self,
        count: usize,
        each: impl Fn(&mut Worker, usize) -> ControlFlow<R, R> + Sync,
    ) -> Vec<R> {
        self.share_out(count, OnCancel::Discard, each)
    }

    /// Maps the items, keeping their order. After a cancellation, the last results are missing.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Vec<R> {
        let each = |worker: &mut Worker, index| Continue(each(worker, &items[index]));
        self.map_until(items.len(), each)
    }

    /// The position of the first item for which `each` gives something, and what it gave.
    pub fn find<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> Option<R> + Sync,
    ) -> Option<(usize, R)> {
        let mut results = self.map_until(items.len(), |worker, index| {
            match each(worker, &items[index]) {
                None => Continue(None),
                found => Break(found),
            }
        });
        let found = results.pop()??;
        Some((results.len(), found))
    }
}

impl Drop for Pool<'_> {
    /// A worker waits for its helper processes to exit, so the threads end theirs in parallel.
    fn drop(&mut self) {
        let end_worker = |thread: rayon::BroadcastContext| *self.worker_of(thread.index()) = None;
        self.threads.broadcast(end_worker);
    }
}

impl Session {
    /// Maps the items on a pool of their own, keeping their order. After a cancellation the last
    /// results are missing, but unlike [`Pool::map`] this returns one for each item that was begun.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        each: impl Fn(&mut Worker, &T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let each = |worker: &mut Worker, index| Continue(each(worker, &items[index]));
        let pool = Pool::of_at_most(self, items.len())?;
        Ok(pool.share_out(items.len(), OnCancel::Keep, each))
    }
}
