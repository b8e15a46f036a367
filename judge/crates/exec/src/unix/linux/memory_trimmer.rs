//! Keeps the supervisor's resident memory small. A child inherits its parent's peak, so the
//! supervisor's peak is the least memory that any program can be reported to use.
//!
//! Nearly all of that memory is code. One page fault can map megabytes of code, up to the end of
//! the mapping, so the mappings are split into small pieces. Code that was paged in by setting up
//! and by sampling is dropped before the next program starts.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::param::page_size;

/// Writing this to `clear_refs` resets a process's peak memory.
const RESET_PEAK: &str = "5";
const MAX_RESIDENT_BYTES: usize = 3 << 20;
/// Unoptimised code is spread thinner, and so needs a finer cut. Each cut costs a system call
/// whenever a supervisor starts, so the pieces are no smaller than they must be.
const PIECE_BYTES: usize = if cfg!(debug_assertions) { 16 } else { 64 } * 1024;

pub struct MemoryTrimmer {
    /// The read-only segments of this program and its libraries.
    segments: Vec<Range<usize>>,
    statm: Option<File>,
    is_before_first_run: bool,
}

/// The callback for `dl_iterate_phdr`. Adds the whole pages of one loaded object's read-only
/// segments to the list that `found` points to.
extern "C" fn collect_segments(
    object: *mut libc::dl_phdr_info,
    _: usize,
    found: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description of the object.
    let object = unsafe { &*object };
    // SAFETY: the description points to that many headers.
    let headers = unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    // SAFETY: `MemoryTrimmer::new` passes a pointer to its list, and is not using the list.
    let found = unsafe { &mut *found.cast::<Vec<Range<usize>>>() };
    for header in headers {
        if header.p_type != libc::PT_LOAD || header.p_flags & libc::PF_W != 0 {
            continue;
        }
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        let end = (start + header.p_filesz as usize) / page_size() * page_size();
        found.push(start.next_multiple_of(page_size())..end);
    }
    0
}

fn advise(range: Range<usize>, advice: c_int) {
    // SAFETY: the range holds read-only copies of a file, which come back when next used.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

impl MemoryTrimmer {
    pub fn new() -> Self {
        let mut segments: Vec<Range<usize>> = Vec::new();
        // SAFETY: the callback casts the pointer back to this type, and uses it only during the
        // call.
        unsafe { libc::dl_iterate_phdr(Some(collect_segments), (&raw mut segments).cast()) };
        let piece = PIECE_BYTES.max(page_size());
        for segment in &segments {
            // The kernel keeps adjacent ranges as separate mappings if they differ in any flag, so
            // a harmless flag on every other piece splits the segment.
            for start in segment.clone().step_by(2 * piece).skip(1) {
                advise(start - piece..start, libc::MADV_DONTDUMP);
            }
        }
        Self {
            segments,
            statm: File::open("/proc/self/statm").ok(),
            is_before_first_run: true,
        }
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        let length = self.statm.as_ref()?.read_at(&mut text, 0).ok()?;
        let pages = str::from_utf8(&text[..length]).ok()?.split(' ').nth(1)?;
        Some(pages.parse::<usize>().ok()? * page_size())
    }

    /// Drops the code that is paged in and resets the peak. After the first call, this is only done
    /// if the supervisor has grown too large.
    pub fn keep_small(&mut self) {
        let is_first = std::mem::take(&mut self.is_before_first_run);
        let is_too_large = |bytes| bytes > MAX_RESIDENT_BYTES;
        if is_first || self.resident().is_some_and(is_too_large) {
            for segment in &self.segments {
                advise(segment.clone(), libc::MADV_DONTNEED);
            }
            let _ = std::fs::write("/proc/self/clear_refs", RESET_PEAK);
        }
    }
}
