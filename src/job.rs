//! One call's threads, memory budget, progress and cancelling.

use crate::{Error, Options, Result, memory};
use std::ffi::CStr;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, mpsc};
use std::thread;
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(50);
/// Less work than this does not repay starting a thread.
const FLOPS_PER_THREAD: f64 = 3e7;
/// A job this small is not worth asking the system about.
const TRIVIAL_BYTES: f64 = 16e6;
/// Address space for a thread's stack, and the heap that glibc reserves for it.
const THREAD_BYTES: usize = 132 << 20;

/// What a call is doing, as told to the progress callback.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Turning samples into class statistics.
    Reading,
    /// Factoring the system that all classes share.
    Factoring,
    /// Solving each class's problem.
    Solving,
    /// Cross-validating candidates.
    Searching,
    /// Applying a model to samples.
    Classifying,
}

impl Stage {
    pub(crate) fn name(self) -> &'static CStr {
        match self {
            Self::Reading => c"reading",
            Self::Factoring => c"factoring",
            Self::Solving => c"solving",
            Self::Searching => c"searching",
            Self::Classifying => c"classifying",
        }
    }
}

/// The state that all threads of a call share.
pub struct Call<'a> {
    options: &'a Options,
    cores: OnceLock<usize>,
    /// The bytes last admitted, and the threads that they leave room for.
    admitted: Mutex<(usize, usize)>,
    cancelled: AtomicBool,
    reported: Mutex<(Stage, f64, Instant)>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Call<'a> {
    pub fn new(options: &'a Options) -> Self {
        Self {
            options,
            cores: OnceLock::new(),
            admitted: Mutex::new((0, usize::MAX)),
            cancelled: AtomicBool::new(false),
            reported: Mutex::new((Stage::Reading, 0.0, Instant::now())),
        }
    }

    /// Refuses work whose f64 values do not fit even on one thread; else caps the threads.
    pub fn admit(&self, shared: f64, per_thread: f64) -> Result<()> {
        let (needed, per_thread) = (8.0 * (shared + per_thread), 8.0 * per_thread);
        let limit = match self.options.memory_limit {
            0 if needed < TRIVIAL_BYTES => u64::MAX,
            0 => memory::available(),
            limit => limit as u64,
        };
        if needed > limit as f64 {
            return Err(Error::MemoryLimit { needed: needed as u128, limit });
        }
        let threads = 1.0 + (limit as f64 - needed) / per_thread.max(1.0);
        *lock(&self.admitted) = (needed as usize, threads as usize);
        Ok(())
    }

    pub fn job(&self) -> Job<'_> {
        Job {
            call: self,
            threads: None,
            caller: true,
            cancellable: true,
            span: None,
            local: PhantomData,
        }
    }

    pub fn stage<T>(&self, stage: Stage, work: impl FnOnce(Job) -> Result<T>) -> Result<T> {
        self.report(stage, 0.0)?;
        let result = work(Job { span: Some((0.0, 1.0)), ..self.job() })?;
        self.report(stage, 1.0).map(|()| result)
    }

    fn report(&self, stage: Stage, fraction: f64) -> Result<()> {
        let Some(progress) = &self.options.progress else { return Ok(()) };
        *lock(&self.reported) = (stage, fraction, Instant::now());
        if self.cancelled.load(Relaxed) || progress(stage, fraction).is_break() {
            self.cancelled.store(true, Relaxed);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// Up to `wanted` threads: as many as the options, the cores and the address space allow.
    fn threads(&self, wanted: usize) -> usize {
        let cores = *self.cores.get_or_init(|| match self.options.threads {
            0 => thread::available_parallelism().map_or(1, usize::from),
            threads => threads,
        });
        let (bytes, room) = *lock(&self.admitted);
        let each = THREAD_BYTES + memory::product_workspace();
        let mut threads = wanted.min(cores).min(room);
        while threads > 1 && !memory::can_map(bytes.saturating_add((threads - 1) * each)) {
            threads /= 2;
        }
        threads
    }
}

/// A thread's hold on a call. It cannot cross threads, so only the caller's runs the callback.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    call: &'a Call<'a>,
    /// This task's share of the threads; `None` at the top.
    threads: Option<usize>,
    caller: bool,
    cancellable: bool,
    /// The part of the stage that this job covers.
    span: Option<(f64, f64)>,
    local: PhantomData<*const ()>,
}

impl Job<'_> {
    /// The job of doing the part of this one between two fractions.
    pub fn part(self, from: f64, to: f64) -> Self {
        let span = self.span.map(|(a, b)| (a + (b - a) * from, a + (b - a) * to));
        Self { span, ..self }
    }

    /// For changes that must not stop half way.
    pub fn uncancellable(self) -> Self {
        Self { cancellable: false, ..self }
    }

    /// Fails once the call is cancelled. Long loops call this.
    pub fn poll(self) -> Result<()> {
        self.advance(0.0)
    }

    fn advance(self, done: f64) -> Result<()> {
        if !self.cancellable || self.call.options.progress.is_none() {
            return Ok(());
        }
        if self.caller {
            let (stage, shown, when) = *lock(&self.call.reported);
            if when.elapsed() >= REPORT_EVERY {
                let fraction = self.part(done, done).span.map_or(0.0, |span| span.0);
                self.call.report(stage, fraction.clamp(shown, 1.0))?;
            }
        }
        if self.call.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Runs `task` on every item, on as many threads as `flops` of work repay. Results are in
    /// the items' order, and so is the choice among errors.
    pub fn map<I: Send, T: Send>(
        self,
        flops: f64,
        items: impl IntoIterator<Item = I>,
        task: impl Fn(I, Job) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let items = memory::collect(items.into_iter())?;
        let (count, call, cancellable) = (items.len(), self.call, self.cancellable);
        let threads = match ((flops / FLOPS_PER_THREAD).min(1024.0) as usize, self.threads) {
            (0 | 1, _) => 1,
            (wanted, Some(share)) => wanted.min(share),
            (wanted, None) => call.threads(wanted),
        };
        let share = Some((threads / count.max(1)).max(1));

        let mut results = memory::collect((0..count).map(|_| None))?;
        let queue = Mutex::new(items.into_iter().zip(&mut results));
        let (done, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let advance = || self.advance(done.load(Relaxed) as f64 / count as f64);
        let step = |caller| {
            let (item, slot) = lock(&queue).next().filter(|_| !failed.load(Relaxed))?;
            let job =
                Job { call, threads: share, caller, cancellable, span: None, local: PhantomData };
            let result = slot.insert(job.poll().and_then(|()| task(item, job)));
            failed.fetch_or(result.is_err(), Relaxed);
            done.fetch_add(1, Relaxed);
            Some(())
        };
        let lead = || while step(self.caller).is_some() && advance().is_ok() {};

        if threads.min(count) <= 1 {
            lead();
        } else {
            thread::scope(|scope| {
                let (alive, finished) = mpsc::channel::<()>();
                let step = &step;
                let start = |alive| {
                    thread::Builder::new().spawn_scoped(scope, move || {
                        while step(false).is_some() {}
                        drop(alive);
                    })
                };
                // If a thread cannot be started, the others take its share.
                let workers: Vec<_> =
                    (1..threads.min(count)).map_while(|_| start(alive.clone()).ok()).collect();
                drop(alive);
                lead();
                while finished.recv_timeout(REPORT_EVERY) == Err(mpsc::RecvTimeoutError::Timeout)
                    && advance().is_ok()
                {}
                // Unlike the end of the scope, joining waits until the thread is really gone.
                for worker in workers {
                    worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                }
            });
        }
        drop(queue);
        self.advance(1.0)?;
        results.into_iter().flatten().collect()
    }
}
