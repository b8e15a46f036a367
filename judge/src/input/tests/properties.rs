//! Seeded checks of what must hold for every format.

use std::ops::ControlFlow::{Break, Continue};

use super::{Format, Shape, complaint, format, generated};

/// Small enough to generate in every shape, and between them they use the whole language.
pub const FORMATS: &[&str] = &[
    "t:1..9\nrepeat t {\nn:1..30 k:0..n-1\na[n]:-1e9..1e9\ns:[a-z]{1..n}\n}\nsum n <= 40",
    "n:1..10 m:n+5..8 big:-2^63..2^64-1",
    "n:0..9 a[n]:1..n k:0..n\nb[2*k]:-5..20 distinct descending\ns:[ab]{0..k}",
    "k:1..9 n:1..30\na[n]:1..k distinct\np[n]:permutation vertical",
    "n:1..9 total:1..60\na[n]:1..60 distinct\nsum a <= total",
    "n:0..9\na[n]:-9..9 sorted\nsum a <= -3",
    "n:1..30\ns[n]:[01]{1..3} distinct sorted\nsum len(s) <= 30",
    "n:1..9\nx:decimal(-1.5..2,0..3) y:decimal(x..9,4)\nz[n]:decimal(0..0.5,1) distinct",
    "n:1..9\nw[n]:red|green|blue distinct\nremark:[a-c ]{0..9}\n\"END\"",
    "t:1..5\nrepeat t {\nh:1..9 w:1..9\ng[h][w]:[.#]\na[h][w]:0..9 sorted\n}\nsum h*w <= 30",
    "n:1..12\nparent[i=2..n]:1..i-1\nrepeat j=0..n-1 { row[j]:0..j }",
    "n:0..20\ntree n zero-based ordered w:-9..9",
    "n:1..12 m:0..70\ngraph n m simple connected w:1..9\ns:1..n t:1..n where s!=t",
    "n:0..7 m:0..50\ngraph n m simple directed",
    "n:1..9 m:n-1..n*(n-1)/2\ngraph n m simple connected directed acyclic",
    "t:1..4\nrepeat t {\nn:1..9 m:0..12\ngraph n m connected\n}\nsum n+m <= 30",
    "n:1..1e9 m:0..9\ngraph n m directed acyclic c:[a-c]",
    "n:1..9\ngraph n n simple connected",
    "h:1..4 w:1..4 k:0..h*w\nrepeat k distinct { r:1..h c:1..w }",
    "n:1..9 q:0..9\nrepeat q {\neither { \"1\" l:1..n r:l+1..n } or { op:2|3 k:0..4 v[k]:1..n }\n}\nsum k <= 6",
];

/// Test data only, so any scatter will do.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.0 >> 33) as usize % count
    }

    /// Replaces a few short stretches of `text` by `pieces`.
    fn damage(&mut self, text: &[u8], pieces: &[&[u8]]) -> Vec<u8> {
        let mut text = text.to_vec();
        for _ in 0..=self.below(2) {
            let start = self.below(text.len() + 1);
            let end = text.len().min(start + self.below(3));
            text.splice(start..end, pieces[self.below(pieces.len())].iter().copied());
        }
        text
    }
}

/// Shrinks under an arbitrary idea of failure, checking every candidate.
fn check_shrinking(text: &str, input: &[u8], dice: &mut Dice) {
    let format = format(text);
    let (mut last_failure, mut calls) = (input.to_vec(), 0);
    let result = format.shrink(input, &mut |candidate| {
        assert_eq!(complaint(&format, candidate), None, "{text}");
        calls += 1;
        if calls > 60 {
            return Break(());
        }
        let fails = dice.below(4) == 0;
        if fails {
            last_failure = candidate.to_vec();
        }
        Continue(fails)
    });
    assert_eq!(result, last_failure, "{text}");
}

#[test]
fn all_that_is_generated_validates_and_repeats() {
    for text in FORMATS {
        for seed in 0..80 {
            let shape = if seed < 60 {
                Shape::for_case(seed as usize % 12)
            } else {
                [Shape::Sized, Shape::Short][seed as usize / 8 % 2](seed as u32 % 4)
            };
            let input = generated(text, seed, shape);
            assert_eq!(
                format(text).generate(seed, shape).unwrap(),
                input.as_bytes()
            );
        }
    }
}

#[test]
fn every_shrink_step_validates() {
    let mut dice = Dice(1);
    for text in FORMATS {
        for index in 1..8 {
            let input = generated(text, index as u64, Shape::for_case(index));
            check_shrinking(text, input.as_bytes(), &mut dice);
        }
    }
}

#[test]
fn damaged_formats_are_refused_or_work() {
    const PIECES: &str = "|0|1|-|n|..|^|/0|/n|%n|*|(|)|{|}|[|]|[n]|\n| |:|\"|\\|#|é|.5|e-9|,|len(| distinct | where n>2 ";
    let pieces: Vec<&[u8]> = PIECES.split('|').map(str::as_bytes).collect();
    let mut dice = Dice(2);
    for round in 0..6000 {
        let original = FORMATS[round % FORMATS.len()];
        let text = String::from_utf8_lossy(&dice.damage(original.as_bytes(), &pieces)).into_owned();
        match Format::parse(&text) {
            Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
            Ok(format) => {
                if let Ok(input) = format.generate(round as u64, Shape::Sized(4)) {
                    assert_eq!(complaint(&format, &input), None, "{text}");
                    if input.len() < 200 {
                        check_shrinking(&text, &input, &mut dice);
                    }
                }
            }
        }
    }
}

#[test]
fn damaged_inputs_are_refused_briefly_or_shrink() {
    let pieces: [&[u8]; 10] = [
        b"",
        b"0",
        b"1",
        b"-",
        b".",
        b" ",
        b"\n",
        b"\xff",
        b"\x1b",
        &[b'9'; 60],
    ];
    let mut dice = Dice(3);
    for text in FORMATS {
        let format = format(text);
        for seed in 0..100 {
            let input = dice.damage(&format.generate(seed, Shape::Sized(3)).unwrap(), &pieces);
            match complaint(&format, &input) {
                Some(message) => assert!(
                    message.len() < 200 && !message.contains(char::is_control),
                    "{message}"
                ),
                None => check_shrinking(text, &input, &mut dice),
            }
        }
    }
}
