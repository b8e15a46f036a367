//! Bounds on the work that a small statement can ask for.

use std::path::Path;

use judge_base::model::Error;

/// A file's later faults are not reported.
pub const MAX_FAULTS: usize = 20;
const MAX_STATEMENT_MIB: usize = 64;
/// Each use of an image, a constant or a placeholder counts anew.
pub const MAX_STATEMENT_BYTES: usize = MAX_STATEMENT_MIB << 20;

pub fn too_large(path: &Path) -> Error {
    let cause = format!("the statement grows beyond the limit of {MAX_STATEMENT_MIB} MiB");
    Error::at(path, cause).remedy("use smaller images, and repeat less")
}
