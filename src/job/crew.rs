//! The helper threads of one call. They start when a step first repays them, and end with it.

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, TryRecvError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Most steps end within this, which is about what going to sleep and being woken costs.
const SPIN: Duration = Duration::from_micros(300);

pub struct Crew {
    /// The helpers that were asked for. The system may have refused some.
    pub size: usize,
    pool: Option<ThreadPool>,
    threads: Vec<JoinHandle<()>>,
    idle: AtomicUsize,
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
        pool.in_place_scope(|scope| {
            let ((alive, finished), help, mut hired) = (mpsc::channel::<()>(), &help, 0);
            let take = || self.idle.fetch_update(Relaxed, Relaxed, |idle| idle.checked_sub(1));
            loop {
                while hired < most && take().is_ok() {
                    let alive = alive.clone();
                    scope.spawn(move |_| {
                        help();
                        self.idle.fetch_add(1, Relaxed);
                        drop(alive);
                    });
                    hired += 1;
                }
                if !lead() {
                    break;
                }
            }
            drop(alive);
            let start = Instant::now();
            while finished.try_recv() == Err(TryRecvError::Empty) && start.elapsed() < SPIN {
                thread::yield_now();
            }
            while finished.recv_timeout(interval) == Err(RecvTimeoutError::Timeout) {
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
