//! A guessed format, which the caller can widen by overruling its assumptions.

use super::assumption::{Assumption, Overruled};
use super::facts::Observations;
use super::structure::Structure;
use super::write::WrittenFormat;
use crate::syntax::Format;

pub struct Guess {
    structure: Structure,
    observations: Observations,
    overruled: Overruled,
    pub text: String,
    pub format: Format,
    /// Each assumption, with the bound's present value. For a rule the value is 0.
    pub assumptions: Vec<(Assumption, i128)>,
}

impl Guess {
    /// The guess, if it accepts all the inputs. Each likely rule holds by itself, but if together
    /// they refuse an input, the guess goes without any rule.
    pub(super) fn accepting(
        structure: Structure,
        observations: Observations,
        inputs: &[Vec<u8>],
    ) -> Option<Guess> {
        let WrittenFormat { text, assumptions } =
            WrittenFormat::of(&structure, &observations, &Overruled::new());
        let accepts = |format: &Format| inputs.iter().all(|input| format.accepts(input));
        let format = Format::parse(&text)
            .inspect_err(|cause| log::debug!("{cause} in the guess\n{text}"))
            .ok()?;
        let mut guess = Guess {
            structure,
            observations,
            overruled: Overruled::new(),
            text,
            format,
            assumptions,
        };
        if !accepts(&guess.format) {
            log::debug!("an input does not fit the guess\n{}", guess.text);
            let mut rules = guess.assumptions.clone();
            rules.retain(|(assumption, _)| matches!(assumption, Assumption::Rule(..)));
            guess.overrule(rules);
            return accepts(&guess.format).then_some(guess);
        }
        Some(guess)
    }

    /// The format as it would be with these assumptions overruled too.
    pub fn overruled(&self, overruled: &[(Assumption, i128)]) -> Option<Format> {
        Format::parse(&self.written_with(overruled).text).ok()
    }

    /// Overrules these assumptions, unless the resulting format does not parse.
    pub fn overrule(&mut self, overruled: Vec<(Assumption, i128)>) {
        let WrittenFormat { text, assumptions } = self.written_with(&overruled);
        if let Ok(format) = Format::parse(&text) {
            self.overruled.extend(overruled);
            self.text = text;
            self.format = format;
            self.assumptions = assumptions;
        }
    }

    fn written_with(&self, more: &[(Assumption, i128)]) -> WrittenFormat {
        let mut overruled = self.overruled.clone();
        overruled.extend(more.iter().cloned());
        WrittenFormat::of(&self.structure, &self.observations, &overruled)
    }
}
