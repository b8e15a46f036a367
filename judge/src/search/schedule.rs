//! How each input of a search is made: those whose failures are easiest to read come first.

use judge_input::Shape;

/// This many tiny inputs open a search.
const OPENING: u64 = 8;
/// The first input that uses the format's full range. Such inputs are slow, so each comes
/// `LONG_SPACING` further after the last than that did.
const FIRST_LONG: u64 = 56;
const LONG_SPACING: u64 = 8;
/// A run of a short input takes as long as this many bytes of a long one. Long ones wait their turn by it.
const BYTES_PER_RUN: u64 = 8 * 1024;
/// They come round again, since a guessed format may have been widened meanwhile.
const LONG_SHAPES: [Shape; 7] = [
    Shape::Maximal,
    Shape::Full,
    Shape::Skewed(1),
    Shape::Mixed,
    Shape::Random,
    Shape::Mixed,
    Shape::Skewed(2),
];
/// A reference must cope with sizes up to this.
const LEAST_SIZE: u32 = 4;
const USUAL_MOST: u32 = 1000;
/// No larger input of a fixed size is tried, since it would be stored.
const MOST_STORED_BYTES: usize = 256 * 1024;
/// Numbers beyond this may be what a brute force loops over.
const TAME_NUMBER: u64 = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Making {
    Fresh(Shape),
    Long(Shape),
    /// A variation of an input from the corpus, or else of a fresh one of this shape.
    Varied {
        from_corpus: bool,
        shape: Shape,
    },
}

/// A brute force often cannot cope with the whole format, so this remembers what to leave out.
#[derive(Clone)]
pub struct Schedule {
    /// All inputs are fresh and of this size: they are to be stored, and need not be easy to read.
    fixed_size: Option<u32>,
    long_inputs: bool,
    extreme_values: bool,
    pub most_size: u32,
    /// Of all inputs so far.
    pub bytes_made: u64,
}

impl Default for Schedule {
    fn default() -> Self {
        Self {
            fixed_size: None,
            long_inputs: true,
            extreme_values: true,
            most_size: USUAL_MOST,
            bytes_made: 0,
        }
    }
}

/// Which of the long inputs has this index, if one has.
fn long_number(index: u64) -> Option<u64> {
    let steps = index
        .checked_sub(FIRST_LONG)
        .filter(|past| past % LONG_SPACING == 0)?
        / LONG_SPACING;
    let number = (2 * steps).isqrt();
    (number * (number + 1) == 2 * steps).then_some(number)
}

pub fn has_extreme_values(input: &[u8]) -> bool {
    let numbers = input.split(|byte| !byte.is_ascii_digit());
    numbers.filter(|digits| !digits.is_empty()).any(|digits| {
        String::from_utf8_lossy(digits)
            .parse()
            .map_or(true, |number: u64| number > TAME_NUMBER)
    })
}

impl Schedule {
    pub fn of_size(&self, size: u32) -> Self {
        Self {
            fixed_size: Some(size),
            long_inputs: false,
            ..self.clone()
        }
    }

    pub fn making(&self, index: u64) -> Making {
        if let Some(number) = long_number(index)
            .filter(|_| self.long_inputs && self.bytes_made <= index * BYTES_PER_RUN)
        {
            return Making::Long(LONG_SHAPES[number as usize % LONG_SHAPES.len()]);
        }
        let size = self.size(index);
        let varied = if self.extreme_values {
            Shape::Varied(size)
        } else {
            Shape::Sized(size)
        };
        match index % 8 {
            turn if self.fixed_size.is_some() => {
                Making::Fresh(if turn % 4 == 1 || !self.extreme_values {
                    Shape::Sized(size)
                } else {
                    Shape::Roomy(size)
                })
            }
            _ if index < OPENING => Making::Fresh(Shape::Sized(size)),
            0 => Making::Fresh(Shape::Sized(size)),
            6 if self.extreme_values && index % 16 == 6 => Making::Fresh(Shape::Short(size)),
            1 | 4 | 6 => Making::Fresh(varied),
            turn => Making::Varied {
                from_corpus: turn != 3,
                shape: varied,
            },
        }
    }

    /// Mostly small, since most bugs show there and a brute force needs it; now and then larger.
    fn size(&self, index: u64) -> u32 {
        const SIZES: [u32; 13] = [3, 5, 8, 4, 10, 6, 15, 5, 8, 25, 7, 12, 60];

        let size = match index {
            ..OPENING => 1 + index as u32 / 2,
            _ if index > 100 && index.is_multiple_of(53) => 300,
            _ => SIZES[(index % 13) as usize].min(3 + index.min(1000) as u32 / 3),
        };
        // A reference that has coped so far may get more than the usual sizes.
        let most = if self.most_size < USUAL_MOST {
            self.most_size
        } else {
            u32::MAX
        };
        self.fixed_size.unwrap_or(size).min(most)
    }

    /// Whether this input then has a number moved to where the answer changes.
    pub fn seeks_threshold(&self, index: u64) -> bool {
        // Each costs dozens of runs, and the first few find most.
        let spacing = if index < 200 { 12 } else { 60 };
        self.extreme_values
            && self.fixed_size.is_none()
            && index > 2 * OPENING
            && index % spacing == 7
    }

    pub fn has_room_for(&self, input: &[u8]) -> bool {
        self.fixed_size.is_none() || input.len() <= MOST_STORED_BYTES
    }

    pub fn allows(&self, input: &[u8]) -> bool {
        self.extreme_values || !has_extreme_values(input)
    }

    /// Whether there are easier inputs than this one to fall back on.
    pub fn can_give_up(&self, index: u64) -> bool {
        index >= OPENING && (self.long_inputs || self.extreme_values || self.most_size > LEAST_SIZE)
    }

    /// Leaves out inputs like this one, and harder ones, from now on.
    pub fn give_up(&mut self, index: u64, has_extreme_values: bool) {
        let size = self.size(index);
        if !matches!(self.making(index), Making::Long(_)) {
            if self.extreme_values
                && (has_extreme_values && size <= TAME_NUMBER as u32
                    || self.most_size == LEAST_SIZE)
            {
                self.extreme_values = false;
            } else {
                self.most_size = (size * 2 / 3).max(LEAST_SIZE);
            }
        }
        self.long_inputs = false;
    }

    /// What a search that got as far as this index has not tried.
    pub fn left_out(&self, end: u64, has_sizes: bool) -> Option<&'static str> {
        if !self.extreme_values {
            Some("the reference cannot cope with large values, so only small ones were tried")
        } else if !self.long_inputs {
            Some("the reference cannot cope with long inputs, so only short ones were tried")
        } else {
            (has_sizes && end <= FIRST_LONG)
                .then_some("it ended before the largest inputs; raise --time or --runs")
        }
    }
}
