//! How another thread, or a signal, cuts a wait short.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

#[derive(Clone, Default)]
pub struct Waker {
    stop: Arc<AtomicBool>,
    has_work: Arc<AtomicBool>,
}

impl Waker {
    /// `stop` is for a signal to set.
    pub fn new(stop: Arc<AtomicBool>) -> Self {
        Self { stop, has_work: Arc::default() }
    }

    /// There is something to do besides new mail.
    pub fn wake(&self) {
        self.has_work.store(true, Ordering::Relaxed);
    }

    /// Says whether it had been woken.
    pub fn take_wake_up(&self) -> bool {
        self.has_work.swap(false, Ordering::Relaxed)
    }

    pub fn is_stopping(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    pub fn is_woken(&self) -> bool {
        self.is_stopping() || self.has_work.load(Ordering::Relaxed)
    }

    pub fn sleep(&self, time: Duration) {
        let until = Instant::now() + time;
        while !self.is_woken() && Instant::now() < until {
            std::thread::sleep(until.saturating_duration_since(Instant::now()).min(Duration::from_secs(1)));
        }
    }
}
