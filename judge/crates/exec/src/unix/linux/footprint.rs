//! Keeping the supervisor small: its peak memory is the least that a program can report.
//!
//! Nearly all of that memory is code. One fault can map megabytes of it, as far as the mapping
//! reaches, so the mappings are cut into pieces; and what setting up and sampling have paged in is
//! dropped before the next start.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use rustix::param::page_size;

const RESET_PEAK: &str = "5";
const MOST_RESIDENT: usize = 3 << 20;
/// Unoptimised code is spread thinner, and so needs a finer cut.
const PIECE: usize = if cfg!(debug_assertions) { 8 } else { 64 } * 1024;

pub struct Footprint {
    /// The read-only segments of this program and its libraries.
    segments: Vec<Range<usize>>,
    statm: Option<File>,
    is_fresh: bool,
}

extern "C" fn note_segments(
    object: *mut libc::dl_phdr_info,
    _: usize,
    found: *mut c_void,
) -> c_int {
    // SAFETY: the loader passes a valid description with that many headers, and `Footprint::new`
    // passes its own list.
    let (base, headers, found) = unsafe {
        let object = &*object;
        let headers = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
        (
            object.dlpi_addr,
            headers,
            &mut *found.cast::<Vec<Range<usize>>>(),
        )
    };
    for header in headers
        .iter()
        .filter(|h| h.p_type == libc::PT_LOAD && h.p_flags & libc::PF_W == 0)
    {
        let start = (base + header.p_vaddr) as usize;
        let end = (start + header.p_filesz as usize) / page_size() * page_size();
        found.push(start.next_multiple_of(page_size())..end);
    }
    0
}

fn advise(range: Range<usize>, advice: c_int) {
    // SAFETY: the range holds read-only copies of a file, which come back when next used.
    unsafe { libc::madvise(range.start as *mut c_void, range.len(), advice) };
}

impl Footprint {
    pub fn new() -> Self {
        let mut segments: Vec<Range<usize>> = Vec::new();
        // SAFETY: the callback takes the pointer for what it is, and only during this call.
        unsafe { libc::dl_iterate_phdr(Some(note_segments), (&raw mut segments).cast()) };
        let piece = PIECE.max(page_size());
        for segment in &segments {
            // Neighbours that differ in any flag stay separate mappings.
            for start in segment.clone().step_by(2 * piece).skip(1) {
                advise(start - piece..start, libc::MADV_DONTDUMP);
            }
        }
        Self {
            segments,
            statm: File::open("/proc/self/statm").ok(),
            is_fresh: true,
        }
    }

    fn resident(&self) -> Option<usize> {
        let mut text = [0; 128];
        let length = self.statm.as_ref()?.read_at(&mut text, 0).ok()?;
        let pages = str::from_utf8(&text[..length]).ok()?.split(' ').nth(1)?;
        Some(pages.parse::<usize>().ok()? * page_size())
    }

    /// If it has grown, drops the code that is paged in and has the kernel forget the peak.
    pub fn keep_small(&mut self) {
        let is_first = std::mem::take(&mut self.is_fresh);
        if !is_first && self.resident().is_none_or(|bytes| bytes <= MOST_RESIDENT) {
            return;
        }
        self.segments
            .iter()
            .for_each(|segment| advise(segment.clone(), libc::MADV_DONTNEED));
        let _ = std::fs::write("/proc/self/clear_refs", RESET_PEAK);
    }
}
