//! A plain 3D array. A picture is one slice deep.

/// Column, row and slice.
pub type Index = [usize; 3];

/// Cells in reading order: x changes fastest, z slowest.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster<T> {
    pub size: Index,
    pub cells: Vec<T>,
}

impl<T: Copy> Raster<T> {
    pub fn filled(size: Index, value: T) -> Self {
        Self { size, cells: vec![value; size.iter().product()] }
    }

    pub fn from_fn(size: Index, value: impl FnMut(Index) -> T) -> Self {
        let mut cells = Vec::with_capacity(size.iter().product());
        cells.extend(indices(size).map(value));
        Self { size, cells }
    }

    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Raster<U> {
        Raster { size: self.size, cells: self.cells.iter().copied().map(convert).collect() }
    }

    pub fn indices(&self) -> impl Iterator<Item = Index> + use<T> {
        indices(self.size)
    }

    pub fn offset(&self, [x, y, z]: Index) -> usize {
        (z * self.size[1] + y) * self.size[0] + x
    }

    /// The cell at a signed position, or `None` outside the raster.
    pub fn get(&self, at: [isize; 3]) -> Option<T> {
        let index = at.map(|i| i as usize);
        (0..3).all(|axis| index[axis] < self.size[axis]).then(|| self[index])
    }

    pub fn crop(&self, corner: Index, size: Index) -> Self {
        let mut cells = Vec::with_capacity(size.iter().product());
        for [_, y, z] in indices([1, size[1], size[2]]) {
            let start = self.offset([corner[0], corner[1] + y, corner[2] + z]);
            cells.extend_from_slice(&self.cells[start..start + size[0]]);
        }
        Self { size, cells }
    }

    /// Adds `margin` cells of `value` on both sides of each axis.
    pub fn pad(&self, margin: Index, value: T) -> Self {
        let mut padded = Self::filled([0, 1, 2].map(|axis| self.size[axis] + 2 * margin[axis]), value);
        let width = self.size[0];
        for [_, y, z] in indices([1, self.size[1], self.size[2]]) {
            let to = padded.offset([margin[0], y + margin[1], z + margin[2]]);
            padded.cells[to..to + width].copy_from_slice(&self.cells[self.offset([0, y, z])..][..width]);
        }
        padded
    }

    pub fn slice(&self, z: usize) -> Self {
        self.crop([0, 0, z], [self.size[0], self.size[1], 1])
    }
}

impl Raster<bool> {
    /// A picture from rows of text, where `#` is set.
    ///
    /// ```
    /// let corner = lobula::grid::Raster::sketch(&["##", "#."]);
    /// assert_eq!((corner.size, corner.count()), ([2, 2, 1], 3));
    /// ```
    pub fn sketch(rows: &[&str]) -> Self {
        Self::from_fn([rows[0].len(), rows.len(), 1], |[x, y, _]| rows[y].as_bytes()[x] == b'#')
    }

    pub fn count(&self) -> usize {
        self.cells.iter().filter(|&&set| set).count()
    }

    /// The positions of the set cells, in reading order.
    pub fn members(&self) -> impl Iterator<Item = Index> + '_ {
        self.indices().zip(&self.cells).filter_map(|(index, &set)| set.then_some(index))
    }

    /// The corner and size of the smallest box round the set cells.
    pub fn bounds(&self) -> Option<(Index, Index)> {
        super::align::occupied(self.size, &self.cells)
    }

    /// Cropped to the set cells; unchanged if there are none.
    pub fn trimmed(&self) -> Self {
        self.bounds().map_or_else(|| self.clone(), |(corner, size)| self.crop(corner, size))
    }
}

fn indices([width, height, depth]: Index) -> impl Iterator<Item = Index> {
    let mut next = [0; 3];
    (0..width * height * depth).map(move |_| {
        let current = next;
        next[0] += 1;
        if next[0] == width {
            next = if next[1] + 1 == height { [0, 0, next[2] + 1] } else { [0, next[1] + 1, next[2]] };
        }
        current
    })
}

impl<T: Copy> std::ops::Index<Index> for Raster<T> {
    type Output = T;

    fn index(&self, index: Index) -> &T {
        &self.cells[self.offset(index)]
    }
}

impl<T: Copy> std::ops::IndexMut<Index> for Raster<T> {
    fn index_mut(&mut self, index: Index) -> &mut T {
        let offset = self.offset(index);
        &mut self.cells[offset]
    }
}
