//! Bundling C and C++: each `#include` of a user's header is replaced by the header's text.
//!
//! A site may have another standard or compiler, so a header is inlined in every branch that some
//! compiler could take. Only a branch that needs a macro which nobody defines, such as
//! `#ifdef LOCAL`, keeps its `#include`. `compile` checks the result with the real preprocessor.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use judge_base::model::Result;
use judge_base::model::paths::name_of;
use judge_base::model::text::span_of;

use super::conditions::{Conditionals, Macro, number};
use super::lines::{Line, header_name, include_guard, lines, opening_guard};
use crate::bundle::{InliningBudget, Joined};

/// What a run of the real preprocessor on the source has shown. A header's `name` has its quotes
/// or angle brackets.
pub trait Preprocessor {
    /// The file that the name leads to, if that is one of the user's.
    fn users_header(&self, includer: &Path, name: &str) -> Option<PathBuf>;
    /// A file's text, with `\n` at the end of every line.
    fn read(&self, file: &Path) -> Result<String>;
    /// The names that the `#include` on these lines gave, each time that it was reached.
    fn included_at(&self, file: &Path, lines: RangeInclusive<usize>) -> Vec<&str>;
    /// How many times the file was open at once. That is more than 1 if it includes itself.
    fn nesting(&self, file: &Path) -> usize;
}

/// Joins the `preamble`, the main file and the headers. With `keeps_line_numbers`, `#line`
/// directives give `__LINE__` the values that it had.
pub fn inline_headers(
    preprocessor: &dyn Preprocessor,
    main: &Path,
    preamble: &str,
    keeps_line_numbers: bool,
) -> Result<Joined> {
    let mut writer = Writer {
        preprocessor,
        keeps_line_numbers,
        joined: Joined::default(),
        budget: InliningBudget::default(),
        open_files: vec![OpenFile {
            path: main.to_owned(),
            is_guarded: false,
        }],
        branches: vec![OUTSIDE],
        branch_count: 0,
        definitions: HashMap::new(),
        undefined: HashSet::new(),
        guarded: HashMap::new(),
        guarded_count: 0,
        visits: HashMap::new(),
    };
    if !preamble.is_empty() {
        writer.write(main, preamble, &lines(preamble))?;
        writer.number_next_line(1);
    }
    let text = preprocessor.read(main)?;
    writer.write(main, &text, &lines(&text))?;
    Ok(writer.joined)
}

/// The number of the "branch" that is outside all conditionals.
const OUTSIDE: usize = 0;
const PRAGMA_ONCE: [&str; 3] = ["#", "pragma", "once"];
const INCLUDE_LEVEL: &str = "__INCLUDE_LEVEL__";

type FileOffset = (PathBuf, usize);

/// A header that has an include guard or `#pragma once`.
struct GuardedHeader {
    /// The guard's macro, which is made up for `#pragma once`.
    guard: String,
    /// The branches in which the header has been inlined.
    branches: Vec<usize>,
}

struct OpenFile {
    path: PathBuf,
    is_guarded: bool,
}

struct Writer<'a> {
    preprocessor: &'a dyn Preprocessor,
    keeps_line_numbers: bool,
    joined: Joined,
    budget: InliningBudget,
    /// The main file, and the headers that are being inlined into it.
    open_files: Vec<OpenFile>,
    /// A number for each open branch of a conditional.
    branches: Vec<usize>,
    branch_count: usize,
    /// Each macro that has been defined so far, with the place if there is only one.
    definitions: HashMap<String, Option<FileOffset>>,
    /// The macros that an `#undef` has named so far.
    undefined: HashSet<String>,
    /// The key is the header's text, since one header may be reached by several paths.
    guarded: HashMap<String, GuardedHeader>,
    guarded_count: usize,
    /// How often each `#include MACRO` has been met.
    visits: HashMap<FileOffset, usize>,
}

impl Writer<'_> {
    /// Appends a file's text, with the user's headers in place of the lines that include them.
    fn write(&mut self, file: &Path, text: &str, lines: &[Line]) -> Result<()> {
        let mut conditionals = Conditionals::default();
        // The text before this offset has been appended.
        let mut copied = 0;
        let mut has_moved_lines = false;
        // The file's own last `#line`: the real number of the line after it, and the number given.
        let mut renumbered = (1, 1);
        for (index, line) in lines.iter().enumerate() {
            let ["#", keyword, ref operand @ ..] = line.tokens[..] else {
                continue;
            };
            conditionals.follow(&line.tokens, &|name| self.macro_on_any_site(name));
            let is_switched_off = conditionals.is_compiled() == Some(false);
            if keyword != "define" || !is_switched_off {
                self.follow(file, &lines[index..]);
            }
            self.joined.text += &text[copied..line.span.start];
            copied = line.end;

            let mut header = None;
            if keyword == "include" {
                header = self.header_to_inline(file, text, line, is_switched_off);
            }
            let comment = &text[line.span.end..line.end];
            let is_in_header = self.open_files.len() > 1;
            let is_replaced = header.is_some() || (is_in_header && line.tokens == PRAGMA_ONCE);
            if !is_replaced {
                self.write_directive(file, text, line);
            }
            if !is_replaced || !comment.trim().is_empty() {
                self.joined.text += comment;
            }
            if let Some(header) = header {
                self.include(&header)?;
            }

            let next_line = line.numbers.end() + 1;
            if let ("line", [given, ..]) = (keyword, operand) {
                renumbered = (next_line, number(given).unwrap_or(1) as usize);
            }
            has_moved_lines |= is_replaced;
            // A `#line` in a branch that is skipped has no effect, so it is repeated afterwards.
            let ends_branch = keyword == "endif" || keyword.starts_with("el");
            if is_replaced || (has_moved_lines && ends_branch) {
                self.number_next_line(next_line - renumbered.0 + renumbered.1);
            }
        }
        self.joined.text += &text[copied..];
        Ok(())
    }

    fn number_next_line(&mut self, number: usize) {
        if self.keeps_line_numbers {
            self.joined.text += &format!("#line {number}\n");
        }
    }

    fn macro_on_any_site(&self, name: &str) -> Macro {
        let is_compilers = name.starts_with('_') || ["WIN32", "WIN64"].contains(&name);
        if is_compilers || self.definitions.contains_key(name) {
            Macro::Unknown
        } else if name == "ONLINE_JUDGE" {
            Macro::Defined(Some(1))
        } else {
            Macro::Undefined
        }
    }

    /// Notes the branch or the macro that the first of the lines is about.
    fn follow(&mut self, file: &Path, lines: &[Line]) {
        let place = |line: &Line| Some((file.to_owned(), line.span.start));
        match lines[0].tokens[1..] {
            ["if" | "ifdef" | "ifndef", ..] => {
                // The compiler is sure to read what an include guard encloses, here or in an earlier
                // copy. So a guard opens no branch of its own, unless another line defines its macro.
                let is_guard = opening_guard(lines).is_some_and(|guard| {
                    let definition = self.definitions.get(guard);
                    definition.is_none_or(|only| *only == place(&lines[1]))
                });
                if is_guard {
                    self.branches.push(self.branch());
                } else {
                    self.open_branch();
                }
            }
            ["elif" | "elifdef" | "elifndef" | "else", ..] => {
                self.close_branch();
                self.open_branch();
            }
            ["endif", ..] => self.close_branch(),
            ["define", name, ..] => {
                let here = place(&lines[0]);
                let entry = self.definitions.entry(name.to_owned());
                let only = entry.or_insert(here.clone());
                if *only != here {
                    *only = None;
                }
            }
            ["undef", name] => {
                self.guarded.retain(|_, header| header.guard != name);
                self.undefined.insert(name.to_owned());
            }
            _ => {}
        }
    }

    fn branch(&self) -> usize {
        self.branches.last().copied().unwrap_or(OUTSIDE)
    }

    fn open_branch(&mut self) {
        self.branch_count += 1;
        self.branches.push(self.branch_count);
    }

    fn close_branch(&mut self) {
        if self.branches.len() > 1 {
            self.branches.pop();
        }
    }

    /// The user's header that an `#include` line is to be replaced by.
    fn header_to_inline(
        &mut self,
        file: &Path,
        text: &str,
        line: &Line,
        is_switched_off: bool,
    ) -> Option<PathBuf> {
        let (preprocessor, operand) = (self.preprocessor, &line.tokens[2..]);
        if operand == ["__FILE__"] {
            return Some(file.to_owned());
        }
        if let Some(name) = header_name(operand, text) {
            let header = preprocessor.users_header(file, name)?;
            // A macro from a system header may have switched the line on after all.
            if is_switched_off
                && !preprocessor
                    .included_at(file, 0..=usize::MAX)
                    .contains(&name)
            {
                let bare = &name[1..name.len() - 1];
                self.joined.left_out.insert(bare.to_owned());
                return None;
            }
            return Some(header);
        }
        let names = preprocessor.included_at(file, line.numbers.clone());
        let place = (file.to_owned(), line.span.start);
        let visits = self.visits.entry(place).or_default();
        let Some(name) = names.get(*visits).or(names.last()) else {
            self.joined.left_out.insert(operand.concat());
            return None;
        };
        *visits += 1;
        let header = preprocessor.users_header(file, name)?;
        // Two definitions with no `#undef` are in different branches, and only one has been seen.
        for name in operand {
            if self.definitions.get(*name) == Some(&None) && !self.undefined.contains(*name) {
                let cause = format!("`{name}` may name another header on a site");
                self.joined.refuse(Path::new(&name_of(file)), cause);
            }
        }
        Some(header)
    }

    /// Appends a directive, and adapts what it asks about files that the site will not have.
    fn write_directive(&mut self, file: &Path, text: &str, line: &Line) {
        let (tokens, depth) = (&line.tokens, self.open_files.len() - 1);
        let is_condition = matches!(tokens[1], "if" | "elif");
        let mut copied = line.span.start;
        for (index, token) in tokens.iter().enumerate().skip(2) {
            let span = span_of(token, text);
            if let ["__has_include", "(", ref rest @ ..] = tokens[index..]
                && let Some(name) = header_name(rest, text)
                && let Some(close) = rest.iter().find(|token| **token == ")")
                && span.start >= copied
                && self.preprocessor.users_header(file, name).is_some()
            {
                self.joined.text.extend([&text[copied..span.start], "1"]);
                copied = span_of(close, text).end;
            } else if *token == INCLUDE_LEVEL && is_condition && depth > 0 && span.start >= copied {
                let before = &tokens[..index];
                if !matches!(before, [.., "defined"] | [.., "defined", "("]) {
                    self.joined.text += &text[copied..span.start];
                    self.joined.text += &format!("({INCLUDE_LEVEL} + {depth})");
                    copied = span.end;
                }
            }
        }
        self.joined.text += &text[copied..line.span.end];
    }

    /// Whether a header without a guard has included itself more often than the preprocessor did.
    /// Two copies are always allowed, since a guard around a part of it ends the second.
    fn is_too_deep(&self, header: &Path) -> bool {
        // A cycle of includes that leads through a guarded header ends there anyway.
        let since_guarded = self
            .open_files
            .iter()
            .rev()
            .take_while(|open| !open.is_guarded);
        let copies = since_guarded.filter(|open| open.path == header).count();
        copies >= self.preprocessor.nesting(header).max(2)
    }

    /// Appends what stands for an `#include` of this header.
    fn include(&mut self, header: &Path) -> Result<()> {
        let main = &self.open_files[0].path;
        if header == main {
            self.joined.text += "#include __FILE__\n";
            return Ok(());
        }
        let is_read_twice = self.preprocessor.nesting(main) > 1;
        let text = self.preprocessor.read(header)?;
        let earlier = self.guarded.get(&text);
        let is_open = |branch: &usize| self.branches.contains(branch);
        if earlier.is_some_and(|earlier| earlier.branches.iter().any(is_open)) {
            return Ok(());
        }
        if self.is_too_deep(header) {
            self.joined.text += "#error this header includes itself too deeply for the bundle\n";
            return Ok(());
        }
        self.budget.spend(header, &text, self.open_files.len())?;

        let lines = lines(&text);
        let (branch, own_guard) = (self.branch(), include_guard(&lines));
        let is_only_copy = earlier.is_none() && branch == OUTSIDE && !is_read_twice;
        let mut needs_guard = false;
        let is_guarded = own_guard.is_some() || lines.iter().any(|line| line.tokens == PRAGMA_ONCE);
        if is_guarded {
            self.guarded_count += 1;
            let made_up = format!("BUNDLED_ONCE_{}", self.guarded_count);
            let guarded = self.guarded.entry(text.clone()).or_insert(GuardedHeader {
                guard: own_guard.map_or(made_up, str::to_owned),
                branches: Vec::new(),
            });
            guarded.branches.push(branch);
            needs_guard = own_guard.is_none() && !is_only_copy;
            if needs_guard {
                self.joined.text += &format!("#ifndef {0}\n#define {0}\n", guarded.guard);
            }
        }
        self.number_next_line(1);
        self.open_files.push(OpenFile {
            path: header.to_owned(),
            is_guarded,
        });
        self.write(header, &text, &lines)?;
        self.open_files.pop();
        // A backslash at the end of the header must not join the line that follows.
        if text.trim_end().ends_with('\\') {
            self.joined.text += "\n";
        }
        if needs_guard {
            self.joined.text += "#endif\n";
        }
        Ok(())
    }
}
