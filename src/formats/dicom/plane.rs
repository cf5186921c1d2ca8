//! Where a frame lies in the patient.

use nalgebra::Vector3;

use super::dataset::Dataset;
use super::tags;

/// Planes nearer than this, in millimetres, are one.
pub const SAME: f64 = 0.002;

#[derive(Clone)]
pub struct Plane {
    pub position: Option<Vector3<f64>>,
    /// Along a row, then down a column.
    pub directions: [Vector3<f64>; 2],
    /// Along the same two.
    pub spacing: Option<[f64; 2]>,
    /// The distance between slices that the header states.
    pub depth: Option<f64>,
}

impl Plane {
    pub fn of(set: &Dataset, frame: usize) -> Self {
        let cosines = set.group(frame, tags::PLANE_ORIENTATION).numbers(tags::ORIENTATION);
        let [a, b, c, d, e, f] =
            cosines.filter(|all| *all != [0.0; 6]).unwrap_or([1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
        let measures = set.group(frame, tags::PIXEL_MEASURES);
        let spacing = measures.numbers(tags::PIXEL_SPACING).filter(|steps| steps.iter().all(|&s| s > 0.0));
        let length = |tag| measures.number(tag).map(f64::abs).filter(|&length| length > 0.0);
        let depths = [length(tags::SLICE_SPACING), length(tags::SLICE_THICKNESS)];
        Self {
            position: set.group(frame, tags::PLANE_POSITION).numbers(tags::POSITION).map(Vector3::from),
            directions: [Vector3::new(a, b, c).normalize(), Vector3::new(d, e, f).normalize()],
            // DICOM gives the distance between rows first.
            spacing: spacing.map(|[down, across]| [across, down]),
            depth: if set.frames() > 1 { depths[0].or(depths[1]) } else { depths[1].or(depths[0]) },
        }
    }

    pub fn normal(&self) -> Vector3<f64> {
        self.directions[0].cross(&self.directions[1]).normalize()
    }

    pub fn corner(&self) -> Vector3<f64> {
        self.position.unwrap_or_default()
    }

    pub fn height(&self) -> f64 {
        self.corner().dot(&self.normal())
    }

    pub fn coincides(&self, other: &Self) -> bool {
        (self.height() - other.height()).abs() < SAME
    }

    /// Parallel, and with pixels of one size.
    pub fn matches(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|plane| plane.spacing.unwrap_or([1.0; 2]));
        let close = |i: usize| (self.directions[i] - other.directions[i]).norm() < 1e-3;
        (0..2).all(|i| close(i) && (own[i] / others[i] - 1.0).abs() < 1e-3)
    }
}
