use std::io::{self, Write};

pub trait Argument {
    fn read() -> Self;
}

pub trait Returned {
    fn write(&self, output: &mut String);
}

pub fn read<T: Argument>() -> T {
    T::read()
}

pub fn write(result: impl Returned) {
    let mut output = String::new();
    result.write(&mut output);
    let written = io::stdout().write_all(output.as_bytes());
    written.expect("driver: cannot write the result");
}

impl Argument for String {
    fn read() -> Self {
        let mut line = String::new();
        let length = io::stdin().read_line(&mut line);
        length.expect("driver: cannot read the input");
        line.trim_end_matches('\n').to_owned()
    }
}

impl Argument for char {
    fn read() -> Self {
        let first = read::<String>().chars().next();
        first.expect("driver: expected a character in the input")
    }
}

impl<T: Argument> Argument for Vec<T> {
    fn read() -> Self {
        (0..read::<usize>()).map(|_| read()).collect()
    }
}

macro_rules! numbers {
    ($($number:ty),*) => {$(
        impl Argument for $number {
            fn read() -> Self {
                let parsed = read::<String>().trim().parse();
                parsed.expect(concat!("driver: the input has no ", stringify!($number), " here"))
            }
        }
    )*};
}
numbers!(i32, i64, i128, isize, u32, u64, u128, usize, f64);

// Borrowed arguments are leaked: they are needed until the program ends anyway.
impl<T: Argument> Argument for &T {
    fn read() -> Self {
        Box::leak(Box::new(read::<T>()))
    }
}

impl<T: Argument> Argument for &mut T {
    fn read() -> Self {
        Box::leak(Box::new(read::<T>()))
    }
}

impl<T: Argument> Argument for &[T] {
    fn read() -> Self {
        read::<Vec<T>>().leak()
    }
}

impl<T: Argument> Argument for &mut [T] {
    fn read() -> Self {
        read::<Vec<T>>().leak()
    }
}

impl Argument for &str {
    fn read() -> Self {
        Box::leak(read::<String>().into_boxed_str())
    }
}

macro_rules! displayed {
    ($($scalar:ty),*) => {$(
        impl Returned for $scalar {
            fn write(&self, output: &mut String) {
                output.push_str(&self.to_string());
                output.push('\n');
            }
        }
    )*};
}
displayed!(i32, i64, i128, isize, u32, u64, u128, usize);
displayed!(char, str, String);

impl Returned for f64 {
    fn write(&self, output: &mut String) {
        let point = if self.fract() == 0.0 { ".0" } else { "" };
        (self.to_string().to_lowercase() + point).write(output);
    }
}

impl<T: Returned> Returned for [T] {
    fn write(&self, output: &mut String) {
        self.iter().for_each(|element| element.write(output));
    }
}

impl<T: Returned> Returned for Vec<T> {
    fn write(&self, output: &mut String) {
        self.as_slice().write(output);
    }
}

impl<T: Returned + ?Sized> Returned for &T {
    fn write(&self, output: &mut String) {
        (**self).write(output);
    }
}
