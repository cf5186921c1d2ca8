//! The paper's blur: each cell becomes the mean of itself and its nearest neighbours.

use crate::grid::{Index, Raster};

/// An image in a sea of zeros, blurred a step at a time.
pub struct Blur {
    image: Raster<f64>,
    spare: Vec<f64>,
    padding: Index,
}

impl Blur {
    /// With 2 `dimensions` a cell has 4 neighbours, and with 3 it has 6. Exact for up to `most_blurs`.
    pub fn new(image: &Raster<f64>, dimensions: usize, most_blurs: usize) -> Self {
        // What leaves the image must travel out and back, so a border this far off is never felt inside it.
        let margin = most_blurs / 2 + 1;
        let padding = [margin, margin, if dimensions == 3 { margin } else { 0 }];
        let image = image.pad(padding, 0.0);
        Self { spare: vec![0.0; image.cells.len()], image, padding }
    }

    pub fn step(&mut self) {
        let [width, height, depth] = self.image.size;
        let slices = if self.padding[2] == 0 { 0..depth } else { 1..depth - 1 };
        let length = width - 2;
        for (z, y) in slices.flat_map(|z| (1..height - 1).map(move |y| (z, y))) {
            let start = self.image.offset([1, y, z]);
            let row = |from: usize| &self.image.cells[from..from + length];
            let (own, left, right) = (row(start), row(start - 1), row(start + 1));
            let (up, down) = (row(start - width), row(start + width));
            let out = &mut self.spare[start..start + length];
            let in_slice = |x: usize| own[x] + ((left[x] + right[x]) + (up[x] + down[x]));
            if self.padding[2] == 0 {
                (0..length).for_each(|x| out[x] = in_slice(x) * 0.2);
            } else {
                let (below, above) = (row(start - width * height), row(start + width * height));
                (0..length).for_each(|x| out[x] = (in_slice(x) + (below[x] + above[x])) * (1.0 / 7.0));
            }
        }
        std::mem::swap(&mut self.image.cells, &mut self.spare);
    }

    /// The image as it now stands, at its own size.
    pub fn image(&self) -> Raster<f64> {
        self.unpadded(&self.image)
    }

    /// The cells that are now above a level.
    pub fn above(&self, level: f64) -> Raster<bool> {
        self.unpadded(&self.image.map(|value| value > level))
    }

    fn unpadded<T: Copy>(&self, padded: &Raster<T>) -> Raster<T> {
        padded.crop(self.padding, [0, 1, 2].map(|axis| padded.size[axis] - 2 * self.padding[axis]))
    }
}
