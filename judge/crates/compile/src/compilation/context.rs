//! The settings that builds run under.

use std::sync::{Arc, LazyLock};

use judge_base::cache::Cache;
use judge_exec::Profile;

use super::precompile::PrecompiledHeaders;
use crate::boundaries::Boundaries;
use crate::toolchain::Toolchains;

/// What all builds of one command share.
pub struct BuildContext {
    pub cache: Arc<Cache>,
    pub toolchains: Toolchains,
    pub headers: PrecompiledHeaders,
    pub profile: Profile,
    pub boundaries: Boundaries,
}

impl BuildContext {
    /// The boundaries that a snapshot must respect. Without the sandbox there are none.
    pub fn enforced_boundaries(&self) -> &Boundaries {
        static NONE: LazyLock<Boundaries> = LazyLock::new(Boundaries::default);
        if self.profile == Profile::Open {
            &NONE
        } else {
            &self.boundaries
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BuildStyle {
    /// The program is linked statically, where the language and the toolchain allow it.
    QuickToStart,
    QuickToBuild,
    /// The program gets the language's run-time checks.
    Debug,
}

impl BuildStyle {
    /// Static linking takes about as long as it saves in a hundred starts.
    pub fn for_runs(runs: usize) -> Self {
        if runs < 100 {
            Self::QuickToBuild
        } else {
            Self::QuickToStart
        }
    }
}
