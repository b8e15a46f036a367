//! Writes a format's expressions in TeX maths.
//!
//! An expression names a field by its *slot*, which is its position in `Format::fields`.

use super::ConstraintWriter;
use super::tex::{name_in_tex, number_in_tex};
use crate::expr::{Expr, FieldSlot, Op};
use crate::syntax::Field;

impl ConstraintWriter<'_> {
    /// The field's name, with an index if it is an array.
    pub(super) fn field_in_tex(&self, field: &Field) -> String {
        let name = name_in_tex(&field.name);
        match field.array.as_ref().map(|array| array.header.index) {
            Some(Some(index)) => format!("{name}_{{{}}}", self.name(index)),
            Some(None) => format!("{name}_{{i}}"),
            None => name,
        }
    }

    fn name(&self, slot: FieldSlot) -> String {
        name_in_tex(&self.format.fields[slot].name)
    }

    /// The name, with the phrase `key` as its subscript.
    fn labelled(&self, slot: FieldSlot, key: &'static str) -> String {
        let label = self.wording.label(key);
        format!("{}_{{\\text{{{label}}}}}", self.name(slot))
    }

    /// Writes a decimal's bound, undoing the scaling that the parser applied.
    pub(super) fn decimal(&self, scaled: &Expr, places: u32) -> String {
        match scaled {
            Expr::Constant(value) => {
                let unit = 10i128.pow(places);
                let sign = if *value < 0 { "-" } else { "" };
                let fraction = format!("{:0width$}", (value % unit).abs(), width = places as usize);
                match fraction.trim_end_matches('0') {
                    "" => number_in_tex(value / unit),
                    digits => format!("{sign}{}.{digits}", (value / unit).abs()),
                }
            }
            Expr::Binary(op @ (Op::Min | Op::Max), left, right) => {
                let (left, right) = (self.decimal(left, places), self.decimal(right, places));
                format!("{}({left}, {right})", min_or_max(*op))
            }
            // The parser scaled this bound by multiplying it by a power of ten.
            Expr::Binary(Op::Multiply, unscaled, _) => self.tex(unscaled),
            other => self.tex(other),
        }
    }

    pub(super) fn tex(&self, expr: &Expr) -> String {
        match expr {
            Expr::Constant(value) => number_in_tex(*value),
            Expr::Name(slot) => {
                let field = &self.format.fields[*slot];
                // `prev(x,0)` is a field with no name, and is written as the previous `x`.
                if let Some(carry) = self.prev_uses.iter().find(|carry| carry.slot == *slot) {
                    self.labelled(carry.source, "previous")
                } else if self.ended.contains(slot) {
                    self.labelled(*slot, "last")
                } else if field.kind.is_text() {
                    // In an expression, a string stands for its length.
                    format!("|{}|", self.field_in_tex(field))
                } else {
                    self.field_in_tex(field)
                }
            }
            Expr::Element(slot, at) => format!("{}_{{{}}}", self.name(*slot), self.tex(at)),
            Expr::Extreme(op, slot) => format!("{}_i {}_i", min_or_max(*op), self.name(*slot)),
            Expr::Binary(op, left, right) => self.binary(*op, left, right),
        }
    }

    fn binary(&self, op: Op, left: &Expr, right: &Expr) -> String {
        let tex = |expr| self.tex(expr);
        let factor = |expr| self.bracketed(expr, &["+", "-", "\\bmod"]);
        let atom = |expr| self.bracketed(expr, &["+", "-", "\\bmod", "\\cdot", "^"]);
        match op {
            Op::Add => format!("{} + {}", tex(left), tex(right)),
            Op::Subtract if *left == Expr::Constant(0) => format!("-{}", factor(right)),
            Op::Subtract => format!("{} - {}", tex(left), factor(right)),
            Op::Multiply => format!("{} \\cdot {}", factor(left), factor(right)),
            Op::Divide => format!("\\lfloor {} / {} \\rfloor", factor(left), atom(right)),
            Op::Remainder => format!("{} \\bmod {}", factor(left), atom(right)),
            Op::Power => format!("{}^{{{}}}", atom(left), tex(right)),
            Op::Min | Op::Max => format!("{}({}, {})", min_or_max(op), tex(left), tex(right)),
        }
    }

    /// Adds brackets if the TeX has one of the `looser` operators. The text is searched rather than
    /// the tree, because a constant such as `10^{9} + 7` has operators too.
    fn bracketed(&self, expr: &Expr, looser: &[&str]) -> String {
        let text = self.tex(expr);
        let is_closed = matches!(
            expr,
            Expr::Name(_) | Expr::Element(..) | Expr::Binary(Op::Divide | Op::Min | Op::Max, ..)
        );
        if !is_closed && looser.iter().any(|sign| text.contains(sign)) {
            format!("({text})")
        } else {
            text
        }
    }
}

fn min_or_max(op: Op) -> &'static str {
    if op == Op::Min { "\\min" } else { "\\max" }
}
