//! The helper threads of one call. They start when a step first repays them, and end with it.

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Most steps end within this, which is about what going to sleep and being woken costs.
const SPIN: Duration = Duration::from_micros(300);

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Crew {
    /// The helpers that were asked for. The system may have refused some.
    pub size: usize,
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    idle: AtomicUsize,
}

/// The helpers at work on one step. A channel would park the caller, which on macOS leaves it with
/// a Mach semaphore that a forked child lacks.
#[derive(Default)]
struct Busy(Mutex<usize>, Condvar);

/// Counts as one of them until it is dropped, as it is in a panic too.
struct Shift<'a>(&'a Busy);

impl Busy {
    fn shift(&self) -> Shift<'_> {
        *lock(&self.0) += 1;
        Shift(self)
    }

    fn outlasts(&self, time: Duration) -> bool {
        let waited = self.1.wait_timeout_while(lock(&self.0), time, |count| *count > 0);
        waited.is_ok_and(|(_, wait)| wait.timed_out())
    }
}

impl Drop for Shift<'_> {
    fn drop(&mut self) {
        *lock(&self.0.0) -= 1;
        self.0.1.notify_one();
    }
}

impl Crew {
    pub fn new(size: usize) -> Self {
        let mut count = size;
        loop {
            let mut threads = Vec::new();
            let builder = ThreadPoolBuilder::new().num_threads(count).spawn_handler(|helper| {
                thread::Builder::new().spawn(|| helper.run()).map(|thread| threads.push(thread))
            });
            let pool = (count > 0).then(|| builder.build().ok()).flatten();
            let crew = Self { size, pool, threads, idle: count.into() };
            if crew.threads.len() == count {
                return crew;
            }
            count = crew.threads.len();
        }
    }

    /// Runs `lead` until it returns false, and `help` on up to `most` helpers as they fall idle.
    /// Then it waits for them, calling `waiting` after each `interval`.
    pub fn share(
        &self,
        most: usize,
        mut lead: impl FnMut() -> bool,
        help: impl Fn() + Sync,
        (interval, waiting): (Duration, impl Fn()),
    ) {
        let Some(pool) = &self.pool else { return while lead() {} };
        let busy = Busy::default();
        pool.in_place_scope(|scope| {
            let (help, mut hired) = (&help, 0);
            let take = || self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1));
            loop {
                while hired < most && take().is_ok() {
                    let shift = busy.shift();
                    scope.spawn(move |_| {
                        help();
                        self.idle.fetch_add(1, Relaxed);
                        drop(shift);
                    });
                    hired += 1;
                }
                if !lead() {
                    break;
                }
            }
            let start = Instant::now();
            while *lock(&busy.0) > 0 && start.elapsed() < SPIN {
                thread::yield_now();
            }
            while busy.outlasts(interval) {
                waiting();
            }
        });
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        self.pool = None;
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}
