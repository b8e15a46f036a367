//! A first look at a statement's blocks, to learn where code is and where each text ends.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

/// What a statement may use besides CommonMark.
pub const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH);

/// All lists are in the order of the source.
#[derive(Default)]
pub struct Outline {
    code_blocks: Vec<Range<usize>>,
    /// The code blocks that stand between fences, and are not merely indented.
    fenced: Vec<Range<usize>>,
    /// Where a block starts or ends.
    boundaries: Vec<usize>,
}

impl Outline {
    pub fn of(source: &str) -> Self {
        // HTML is only text in a statement, so no tag may hide the blocks after it.
        let mut chunks = source.split('<');
        let mut without_tags = chunks.next().unwrap_or("").to_owned();
        for chunk in chunks {
            without_tags.push(if chunk.starts_with("!--") { '<' } else { ',' });
            without_tags += chunk;
        }
        let mut outline = Self::default();
        for (event, span) in Parser::new_ext(&without_tags, OPTIONS).into_offset_iter() {
            let Event::Start(tag) = event else { continue };
            match tag {
                Tag::Emphasis | Tag::Strong | Tag::Strikethrough => continue,
                // A `|` in code does not end its cell.
                Tag::Link { .. } | Tag::Image { .. } | Tag::TableCell => continue,
                Tag::CodeBlock(CodeBlockKind::Fenced(_)) => {
                    outline.code_blocks.push(span.clone());
                    outline.fenced.push(span.clone());
                }
                Tag::CodeBlock(CodeBlockKind::Indented) => outline.code_blocks.push(span.clone()),
                _ => {}
            }
            outline.boundaries.extend([span.start, span.end]);
        }
        outline.boundaries.push(source.len());
        outline.boundaries.sort_unstable();
        outline
    }

    /// The end of the code block that starts just at `offset`, if one does.
    pub fn end_of_code_block_at(&self, offset: usize) -> Option<usize> {
        let blocks = &self.code_blocks;
        let found = blocks.binary_search_by_key(&offset, |block| block.start);
        let end = blocks[found.ok()?].end;
        (end > offset).then_some(end)
    }

    /// The end of the paragraph, heading, item or row that holds the byte at `offset`.
    pub fn end_of_text_at(&self, offset: usize) -> usize {
        self.boundaries[self.boundaries.partition_point(|at| *at <= offset)]
    }

    /// Whether `span` holds the start of a fenced block and not its end. Without that start, the
    /// later fences would pair up differently.
    pub fn is_fence_cut_by(&self, span: Range<usize>) -> bool {
        let started = self.fenced.partition_point(|block| block.start < span.end);
        let last = self.fenced[..started].last();
        last.is_some_and(|block| block.start > span.start && block.end > span.end)
    }
}
