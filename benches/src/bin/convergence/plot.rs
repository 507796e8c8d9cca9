//! The plot: time per node against size, with a panel for each shape and analysis.

use anyhow::Result;
use flowthrough::flow::{Strategy, StrategyComparison, StrategyRun};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::measure::{ANALYSES, Series};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A colour for each strategy, from Okabe and Ito's palette for colour-blind readers.
const COLOURS: [RGBColor; Strategy::ALL.len()] = [
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
const FONT: &str = "sans-serif";
const PANEL: (u32, u32) = (300, 170);
const HEADING: u32 = 80;

pub fn svg(series: &[Series]) -> Result<String> {
    let (rows, columns) = (series.len() / ANALYSES.len(), ANALYSES.len());
    let size = (PANEL.0 * columns as u32, HEADING + PANEL.1 * rows as u32);
    let mut text = String::new();
    {
        let whole = SVGBackend::with_string(&mut text, size).into_drawing_area();
        whole.fill(&WHITE)?;
        let (above, panels) = whole.split_vertically(HEADING);
        heading(&above)?;
        let comparisons = series.iter().flat_map(|series| &series.comparisons);
        let heights = comparisons.flat_map(|it| it.runs.iter().filter_map(|run| height(it, run)));
        let top = heights.fold(3.0, f64::max) + 0.3;
        for (area, series) in panels.split_evenly((rows, columns)).iter().zip(series) {
            panel(area, series, top)?;
        }
        whole.present()?;
    }
    Ok(text)
}

fn heading(area: &Area<'_>) -> Result<()> {
    let title =
        "Nanoseconds per node, by the number of nodes. Flat is linear time; × is over budget.";
    area.draw(&Text::new(title, (40, 14), (FONT, 20)))?;
    for ((strategy, colour), left) in Strategy::ALL.iter().zip(COLOURS).zip((40..).step_by(165)) {
        area.draw(&PathElement::new([(left, 55), (left + 24, 55)], colour.stroke_width(3)))?;
        area.draw(&Text::new(strategy.name(), (left + 30, 49), (FONT, 16)))?;
    }
    Ok(())
}

/// The logarithm of the nanoseconds per node.
fn height(comparison: &StrategyComparison, run: &StrategyRun) -> Option<f64> {
    Some((1e9 * run.time?.as_secs_f64() / comparison.nodes as f64).log10().max(0.0))
}

/// Both axes hold logarithms. Runs over budget are marked at `top`, above all times.
fn panel(area: &Area<'_>, series: &Series, top: f64) -> Result<()> {
    let size = |comparison: &StrategyComparison| (comparison.nodes as f64).log10();
    let largest = series.comparisons.iter().map(size).fold(3.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(format!("{}, {}", series.shape, series.analysis), (FONT, 16))
        .margin(6)
        .x_label_area_size(20)
        .y_label_area_size(38)
        .build_cartesian_2d(1.8..largest + 0.3, 0.0..top + 0.2)?;
    chart
        .configure_mesh()
        .x_labels(largest as usize)
        .y_labels(top as usize + 2)
        .max_light_lines(0)
        .bold_line_style(BLACK.mix(0.1))
        .label_style((FONT, 14))
        .x_label_formatter(&|power| format!("1e{power}"))
        .y_label_formatter(&|&power| format!("{:.0}", 10_f64.powf(power)))
        .draw()?;
    for (index, colour) in COLOURS.into_iter().enumerate() {
        let points = series
            .comparisons
            .iter()
            .filter_map(|it| Some((size(it), height(it, &it.runs[index])?)));
        chart
            .draw_series(LineSeries::new(points, colour.filled().stroke_width(2)).point_size(2))?;
        let beside = 0.12 * (index as f64 - 2.0);
        let over = series.comparisons.iter().filter(|it| !it.runs[index].converged());
        chart.draw_series(
            over.map(|it| Cross::new((size(it) + beside, top), 3, colour.stroke_width(2))),
        )?;
    }
    Ok(())
}
