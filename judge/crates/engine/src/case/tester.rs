//! Connects a solution to an interactor in the atcoder protocol, a *tester*, which wants to start the
//! solution itself.
//!
//! The tester is given a relay to start instead, which passes the dialogue on through two named
//! pipes. The solution thus keeps its own limits and sandbox. It also keeps its own stderr, where it
//! could otherwise print a score.

use std::ffi::OsString;

use super::execution::INTERACTION_RESULT;
use crate::scratch::{InputFile, ScratchFolder, scratch_failure};
use judge_base::model::{Error, Result, Tool};
use judge_base::sys::{SYSTEM, System, files};
use judge_exec::Request;

/// Joins the pipes to the dialogue, and runs the tester. It then waits until the solution has been
/// sent the last lines, unless the relay never opened its end.
const AROUND_TESTER: &str = r#"
exec 3<&0
cat <&3 >from-solution &
cat to-solution 3<&- &
sender=$!
exec 3<&- <"$1" >"$2"
shift 2
"$@"
code=$?
if [ -e relay-started ]; then wait $sender; fi
exit $code"#;

/// The relay ends when the solution does, since a tester may wait for that.
const RELAY: &str = r#"
cd "$0" || exit
exec 3<&0 4>to-solution
: >relay-started
cat <&3 >&4 &
exec cat from-solution 3<&- 4>&- <&-"#;

/// Takes the request that starts the tester with no arguments, in `folder`.
pub fn connect(
    request: &mut Request,
    tester: &Tool,
    folder: &ScratchFolder,
    input: &InputFile,
) -> Result<()> {
    if SYSTEM == System::Windows {
        let cause = "a tester that starts the solution itself needs Linux or macOS";
        return Err(Error::at(&tester.program.path, cause).remedy("WSL will do"));
    }
    for pipe in ["from-solution", "to-solution"] {
        files::make_named_pipe(&folder.path.join(pipe)).map_err(scratch_failure)?;
    }
    let shell = |script| ["/bin/sh", "-c", script].map(OsString::from);
    let files = [
        "sh".into(),
        input.path.clone().into(),
        INTERACTION_RESULT.into(),
    ];
    let argv = &mut request.argv;
    argv.splice(..0, shell(AROUND_TESTER).into_iter().chain(files));
    if tester.takes_input_path {
        argv.push(input.path.clone().into());
    }
    argv.extend(shell(RELAY).into_iter().chain([folder.path.clone().into()]));
    Ok(())
}
