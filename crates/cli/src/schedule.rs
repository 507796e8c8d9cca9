//! Work in parallel, with its results in order and in bounded memory.
//!
//! Each item (a class) turns out to have some parts (runs of its methods) once it is opened. A
//! thread takes the earliest part that nobody has, so one huge item is shared as many small ones
//! are. Whoever finishes the earliest result delivers it, and all that wait behind it.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How many bytes of results may wait for an earlier one before no later work is started.
const BACKLOG: usize = 8 << 20;

/// Neither method may panic.
pub(crate) trait Work: Sync {
    type Result: Send;

    /// Into how many parts an item falls; at least one.
    fn open(&self, item: usize) -> usize;

    /// The result of a part, and its size in bytes.
    fn perform(&self, item: usize, part: usize) -> (Self::Result, usize);
}

/// Does all the work, unless `deliver` fails.
pub(crate) fn in_order<W: Work>(
    work: &W,
    items: usize,
    threads: usize,
    deliver: &mut (dyn FnMut(W::Result) -> io::Result<()> + Send),
) -> io::Result<()> {
    let state = State {
        items,
        unopened: 0,
        opening: 0,
        untaken: BTreeMap::new(),
        finished: BTreeMap::new(),
        backlog: 0,
        due: (0, 0),
        deliver: Some(deliver),
        sleepers: 0,
        error: None,
    };
    let pool = Pool { work, state: Mutex::new(state), changed: Condvar::new() };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // Fewer threads only take longer.
            _ = std::thread::Builder::new().spawn_scoped(scope, || pool.serve());
        }
        pool.serve();
    });
    pool.lock().error.take().map_or(Ok(()), Err)
}

/// An item and one of its parts.
type Key = (usize, usize);

struct Finished<T> {
    result: T,
    size: usize,
    next: Key,
}

struct State<'a, T> {
    items: usize,
    /// The first item that nobody has taken.
    unopened: usize,
    /// How many items are being opened, and so may yet give parts.
    opening: usize,
    /// Each with the number of parts of its item.
    untaken: BTreeMap<Key, usize>,
    finished: BTreeMap<Key, Finished<T>>,
    backlog: usize,
    /// The part whose result is to be delivered next.
    due: Key,
    /// A thread takes it away while it delivers.
    deliver: Option<&'a mut (dyn FnMut(T) -> io::Result<()> + Send)>,
    sleepers: usize,
    error: Option<io::Error>,
}

struct Pool<'a, W: Work> {
    work: &'a W,
    state: Mutex<State<'a, W::Result>>,
    changed: Condvar,
}

type Guard<'g, 'a, W> = MutexGuard<'g, State<'a, <W as Work>::Result>>;

impl<'a, W: Work> Pool<'a, W> {
    fn lock(&self) -> Guard<'_, 'a, W> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, state: &State<'a, W::Result>) {
        if state.sleepers > 0 {
            self.changed.notify_all();
        }
    }

    fn serve(&self) {
        let mut state = self.lock();
        while state.error.is_none() {
            let unopened = (state.unopened < state.items).then_some((state.unopened, 0));
            let earliest = state.untaken.keys().next().copied().or(unopened);
            state = match earliest {
                None if state.opening == 0 => break,
                Some(key) if state.backlog < BACKLOG || key == state.due => self.take(state, key),
                _ => {
                    state.sleepers += 1;
                    let mut state =
                        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                    state.sleepers -= 1;
                    state
                }
            };
        }
    }

    fn take<'g>(
        &'g self,
        mut state: Guard<'g, 'a, W>,
        key @ (item, part): Key,
    ) -> Guard<'g, 'a, W> {
        let parts = match state.untaken.remove(&key) {
            Some(parts) => parts,
            None => {
                state.unopened += 1;
                state.opening += 1;
                drop(state);
                let parts = self.work.open(item);
                state = self.lock();
                state.opening -= 1;
                state.untaken.extend((1..parts).map(|part| ((item, part), parts)));
                self.wake(&state);
                parts
            }
        };
        drop(state);
        let (result, size) = self.work.perform(item, part);
        let next = if part + 1 < parts { (item, part + 1) } else { (item + 1, 0) };
        let mut state = self.lock();
        state.backlog += size;
        state.finished.insert(key, Finished { result, size, next });
        self.deliver_what_is_due(state)
    }

    fn deliver_what_is_due<'g>(&'g self, mut state: Guard<'g, 'a, W>) -> Guard<'g, 'a, W> {
        let Some(deliver) = state.deliver.take() else { return state };
        while let (due, None) = (state.due, &state.error)
            && let Some(Finished { result, size, next }) = state.finished.remove(&due)
        {
            drop(state);
            let delivered = deliver(result);
            state = self.lock();
            (state.due, state.error) = (next, delivered.err());
            state.backlog -= size;
            self.wake(&state);
        }
        state.deliver = Some(deliver);
        state
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    /// Item `n` has `n % 7 + 1` parts, each a quarter of the backlog in size.
    #[derive(Default)]
    struct Counted(AtomicUsize);

    impl Work for Counted {
        type Result = Key;

        fn open(&self, item: usize) -> usize {
            item % 7 + 1
        }

        fn perform(&self, item: usize, part: usize) -> (Key, usize) {
            self.0.fetch_add(1, SeqCst);
            ((item, part), BACKLOG / 4)
        }
    }

    #[test]
    fn results_come_in_order_and_work_does_not_run_far_ahead() {
        for threads in [1, 2, 9] {
            let (work, mut keys) = (Counted::default(), Vec::new());
            let mut lead = 0;
            let deliver = &mut |key| {
                if keys.len() % 200 == 0 {
                    std::thread::sleep(std::time::Duration::from_millis(2));
                }
                lead = lead.max(work.0.load(SeqCst) - keys.len());
                keys.push(key);
                Ok(())
            };
            in_order(&work, 500, threads, deliver).unwrap();
            let expected = (0..500).flat_map(|item| (0..=item % 7).map(move |part| (item, part)));
            assert_eq!(keys, expected.collect::<Vec<_>>());
            assert!(lead <= 4 + threads, "{lead}");
        }
    }

    #[test]
    fn a_failed_delivery_stops_the_work() {
        let work = Counted::default();
        let error = in_order(&work, 10_000, 4, &mut |_| Err(io::ErrorKind::BrokenPipe.into()));
        assert_eq!(error.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
        assert!(work.0.into_inner() <= 8);
    }
}
