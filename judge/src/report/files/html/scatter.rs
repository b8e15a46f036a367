//! A plot of points, as an `svg` element.

use super::escaped;
use judge_base::model::units::show_number;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 280.0;
/// The room for the labels of the axes, and around the other two sides.
const LEFT: f64 = 64.0;
const BOTTOM: f64 = 44.0;
const MARGIN: f64 = 20.0;

pub struct Point {
    pub x: f64,
    pub y: f64,
    pub class: &'static str,
    pub title: String,
}

#[derive(PartialEq)]
pub enum PlotKind {
    /// The points are in order, and a line joins them.
    Series,
    /// The points are gains and losses, so the axis includes zero.
    Changes,
}

/// Round numbers, from below the least value to above the greatest. Whole values get whole ticks.
fn ticks(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let least = values.clone().reduce(f64::min).unwrap_or(0.0);
    let most = values.clone().reduce(f64::max).unwrap_or(0.0);
    let finest = if values.into_iter().all(|it| it.fract() == 0.0) {
        1.0
    } else {
        1e-6
    };
    let rough = ((most - least) / 5.0).max(finest);
    let unit = 10f64.powf(rough.log10().floor());
    let step = unit
        * [1.0, 2.0, 5.0]
            .into_iter()
            .find(|it| it * unit >= rough)
            .unwrap_or(10.0);
    let first = (least / step).floor();
    let steps = ((most / step).ceil() - first).clamp(1.0, 10.0) as u32;
    (0..=steps)
        .map(|index| (first + f64::from(index)) * step + 0.0)
        .collect()
}

pub fn scatter(points: &[Point], [x_name, y_name]: [&str; 2], kind: PlotKind) -> String {
    let xs = ticks(points.iter().map(|point| point.x));
    let mut heights = Vec::from_iter(points.iter().map(|point| point.y));
    if kind == PlotKind::Changes {
        heights.push(0.0);
    }
    let ys = ticks(heights.into_iter());
    let share =
        |ticks: &[f64], value: f64| (value - ticks[0]) / (ticks[ticks.len() - 1] - ticks[0]);
    let (right, floor) = (WIDTH - MARGIN, HEIGHT - BOTTOM);
    let x_of = |x| LEFT + share(&xs, x) * (right - LEFT);
    let y_of = |y| floor - share(&ys, y) * (floor - MARGIN);
    let [x_name, y_name] = [x_name, y_name].map(escaped);
    let mut svg = format!(
        r#"<svg class="scatter" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-label="{y_name} by {x_name}">
<text x="{}" y="{}" text-anchor="middle">{x_name}</text>
<text transform="translate(12 {}) rotate(-90)" text-anchor="middle">{y_name}</text>"#,
        (LEFT + right) / 2.0,
        HEIGHT - 6.0,
        floor / 2.0
    );
    for &tick in &ys {
        let (y, label) = (y_of(tick), show_number(tick, 6));
        let class = if tick == 0.0 { "zero" } else { "rule" };
        svg += &format!(
            r#"<path class="{class}" d="M{LEFT} {y:.1}H{right}"/><text x="{LEFT}" y="{y:.1}" dx="-8" dy="4" text-anchor="end">{label}</text>"#
        );
    }
    for &tick in &xs {
        let (x, label) = (x_of(tick), show_number(tick, 6));
        svg +=
            &format!(r#"<text x="{x:.1}" y="{floor}" dy="18" text-anchor="middle">{label}</text>"#);
    }
    if kind == PlotKind::Series {
        let corners = points
            .iter()
            .map(|it| format!("{:.1},{:.1} ", x_of(it.x), y_of(it.y)));
        svg += &format!(r#"<polyline points="{}"/>"#, String::from_iter(corners));
    }
    for Point { x, y, class, title } in points {
        let (x, y, title) = (x_of(*x), y_of(*y), escaped(title));
        svg += &format!(
            r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="4"><title>{title}</title></circle>"#
        );
    }
    svg + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_hold_every_value() {
        for (values, wanted) in [
            (vec![1.0, 2.0], vec![1.0, 2.0]),
            (vec![7.0], vec![7.0, 8.0]),
            (vec![-3.5, 12.0], vec![-5.0, 0.0, 5.0, 10.0, 15.0]),
        ] {
            assert_eq!(ticks(values.into_iter()), wanted);
        }
    }
}
