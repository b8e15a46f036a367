//! A guessed format, which rulings on its doubts can widen.

use super::doubt::{Doubt, Rulings};
use super::facts::Survey;
use super::layout::Layout;
use super::spell::Spelling;
use crate::Format;

pub struct Guess {
    layout: Layout,
    survey: Survey,
    rulings: Rulings,
    pub text: String,
    pub format: Format,
    /// Each with the value that it has now; that of a rule means nothing.
    pub doubts: Vec<(Doubt, i128)>,
}

impl Guess {
    /// The likely rules hold each by itself. Should they clash, the guess goes without them.
    pub(super) fn accepting(layout: &Layout, survey: Survey, inputs: &[Vec<u8>]) -> Option<Guess> {
        let Spelling { text, doubts } = Spelling::of(layout, &survey, &Rulings::new());
        let accepts = |format: &Format| inputs.iter().all(|input| format.accepts(input));
        let format = Format::parse(&text)
            .inspect_err(|cause| log::debug!("{cause} in the guess\n{text}"))
            .ok()?;
        let mut guess = Guess {
            layout: layout.clone(),
            survey,
            rulings: Rulings::new(),
            text,
            format,
            doubts,
        };
        if !accepts(&guess.format) {
            log::debug!("an input does not fit the guess\n{}", guess.text);
            let rules = guess
                .doubts
                .iter()
                .filter(|(doubt, _)| matches!(doubt, Doubt::Rule(..)));
            guess.overrule(rules.cloned().collect());
            return accepts(&guess.format).then_some(guess);
        }
        Some(guess)
    }

    /// The format as it would be after these rulings too.
    pub fn overruled(&self, rulings: &[(Doubt, i128)]) -> Option<Format> {
        Format::parse(&self.spelling(rulings).text).ok()
    }

    pub fn overrule(&mut self, rulings: Vec<(Doubt, i128)>) {
        let Spelling { text, doubts } = self.spelling(&rulings);
        if let Ok(format) = Format::parse(&text) {
            self.rulings.extend(rulings);
            self.text = text;
            self.format = format;
            self.doubts = doubts;
        }
    }

    fn spelling(&self, more: &[(Doubt, i128)]) -> Spelling {
        let mut rulings = self.rulings.clone();
        rulings.extend(more.iter().cloned());
        Spelling::of(&self.layout, &self.survey, &rulings)
    }
}
