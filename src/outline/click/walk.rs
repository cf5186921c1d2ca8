//! Follows a nodule from the clicked slice to both of its ends.
//!
//! Each step sees its own slice and those already passed, never one ahead. So it cannot tell where the
//! scan ends, and must find the nodule's end from the image alone.

use nalgebra::Matrix2;
use wide::f32x16;

use super::planes::Planes;
use super::section::{Section, Window};
use super::slices::{Point, Slices};

/// The least width in mm that the first window makes room for.
const FIRST_WIDTH: f32 = 14.0;

/// `mark` gives the log odds of each pixel of a window: the network does, or its fitting does.
pub struct Walk<'a, Mark> {
    pub slices: &'a Slices<'a>,
    pub turn: Matrix2<f32>,
    pub mark: Mark,
}

/// What leads a step to the nodule.
#[derive(Clone, Copy)]
enum Lead<'a> {
    Click(Point),
    Sections { last: &'a Section, largest: &'a Section },
}

impl<Mark: FnMut(&Window, &Planes) -> Vec<f32>> Walk<'_, Mark> {
    /// The section under a click. The window moves and widens until it holds it all.
    pub fn clicked(&mut self, click: Point, slice: usize, known_width: Option<f32>) -> Section {
        let width = known_width.unwrap_or_else(|| self.slices.bright_width(click, slice).max(FIRST_WIDTH));
        let mut found = self.step(Window::round(click, width, slice, self.turn), Lead::Click(click));
        if found.area == 0.0 || (width > FIRST_WIDTH && found.width() < width / 2.0) {
            // Seen from too close, a mass looks like the chest wall.
            let wider = self.step(Window::round(click, 2.0 * width, slice, self.turn), Lead::Click(click));
            found = if wider.area > found.area { wider } else { found };
        }
        for _ in 0..6 {
            let room = found.window.span() / 2.0 - (found.centre() - found.window.centre).amax();
            if found.area == 0.0 || room - found.width() / 2.0 > 0.15 * found.width() + 2.0 {
                break;
            }
            let window = Window::round(found.centre(), 1.15 * found.width(), slice, self.turn);
            match self.step(window, Lead::Click(click)) {
                wider if wider.area > 0.0 => found = wider,
                _ => break,
            }
        }
        found
    }

    /// Sections by rising slice, with an empty one at each end unless the scan ends first.
    pub fn through(&mut self, start: Section) -> Vec<Section> {
        let mut sections = self.away_from(start.clone(), -1);
        sections.reverse();
        sections.pop();
        sections.extend(self.away_from(start, 1));
        sections
    }

    fn away_from(&mut self, start: Section, direction: isize) -> Vec<Section> {
        let gap = self.slices.spacing[2];
        let (mut sections, mut largest) = (vec![start], 0);
        for passed in 0..40 {
            let (last, anchor) = (&sections[passed], &sections[largest]);
            // About ten sections describe a nodule; those between them are interpolated.
            let stride = ((0.1 * anchor.width()).max(0.6) / gap).round().clamp(1.0, 1e3) as isize;
            let slice =
                last.window.slice.saturating_add_signed(direction * stride).min(self.slices.size[2] - 1);
            // What runs on for much longer than it is wide is a vessel.
            let too_long =
                last.window.slice.abs_diff(anchor.window.slice) as f32 * gap > 1.5 * anchor.width() + 2.0;
            if last.area == 0.0 || slice == last.window.slice || too_long {
                break;
            }
            let window = Window::round(last.centre(), last.width(), slice, self.turn);
            let next = self.step(window, Lead::Sections { last, largest: anchor });
            if next.area > anchor.area {
                largest = passed + 1;
            }
            sections.push(next);
        }
        sections
    }

    fn step(&mut self, window: Window, lead: Lead) -> Section {
        let lung = |units: f32| (units.min(400.0) + 600.0) / 400.0;
        let soft = |units: f32| (units / 200.0).clamp(-1.0, 2.0) + 1.0;
        let apart =
            |other: &Section| other.window.slice.abs_diff(window.slice) as f32 * self.slices.spacing[2];
        let mut input = Planes::zeros(window.side, 1);
        let mut expected = Vec::new();
        for (offset, at) in input.offsets().zip(window.points()) {
            let here = self.slices.sample(at, window.slice);
            let mut channels = [0.0; 16];
            let faint = (here.min(-500.0) + 800.0) / 150.0;
            let thickness = self.slices.spacing[2].min(3.0) - 1.5;
            channels[..5].copy_from_slice(&[
                lung(here),
                soft(here),
                faint,
                window.pixel.min(1.4) * 2.0 - 1.4,
                thickness / 2.0,
            ]);
            match lead {
                Lead::Click(click) => {
                    let distance = (at - click).norm();
                    let near = (-(distance / (2.5 * window.pixel)).powi(2)).exp();
                    let contrast = lung(here) - lung(self.slices.sample(click, window.slice));
                    channels[5..8].copy_from_slice(&[
                        3.0 * near,
                        1.0 / (1.0 + distance / 5.0),
                        contrast / 2.0,
                    ]);
                    expected.push(near > 0.3);
                }
                Lead::Sections { last, largest } => {
                    let [before, widest] =
                        [last, largest].map(|other| self.slices.sample(at, other.window.slice));
                    let inside = last.probability(at);
                    channels[8..].copy_from_slice(&[
                        2.0 * inside,
                        2.0 * (lung(here) - lung(before)),
                        soft(here) - soft(before),
                        apart(last).min(5.0) / 2.5,
                        2.0 * largest.probability(at),
                        lung(here) - lung(widest),
                        (apart(largest) / largest.area.sqrt()).min(2.0),
                        (last.area / largest.area).sqrt() - 0.5,
                    ]);
                    expected.push(inside > 0.3);
                }
            }
            input.values[offset] = f32x16::from_array(channels);
        }
        Section::new(window, (self.mark)(&window, &input), &expected)
    }
}
