//! Voxels that follow a header as a plain array.

use std::io::{ErrorKind, Read};

use super::job::{Job, Stream};
use super::samples::{Sample, Store};
use super::{Opened, limits, unreadable};
use crate::Result;
use crate::grid::{Grid, Volume};

/// How a header says that its voxels are stored.
pub(super) struct Array {
    pub grid: Grid,
    /// The number of volumes.
    pub layers: u64,
    /// Each cell holds its value in every volume. Otherwise the volumes follow one another.
    pub interleaved: bool,
    pub sample: Sample,
    pub big_endian: bool,
}

impl Array {
    fn cells(&self) -> Result<usize> {
        let layers = limits::at_most(self.layers.max(1), limits::SEGMENTS as u64, "volumes in one file")?;
        let [width, height, depth] = self.grid.size.map(|side| side as u64);
        Ok(limits::size([width, height, depth * layers as u64])?.iter().product())
    }

    pub fn bytes(&self) -> Result<u64> {
        Ok(self.cells()? as u64 * self.sample.bytes() as u64)
    }

    /// One store for each volume, once it is sure that the stream could hold `bytes` for every cell.
    fn stores(&self, stream: &Stream, bytes: usize) -> Result<Vec<Store>> {
        let (total, each) = (self.cells()?, self.grid.size.iter().product::<usize>());
        if total as u64 * bytes as u64 > stream.most {
            return Err(std::io::Error::from(ErrorKind::UnexpectedEof).into());
        }
        (0..total / each).map(|_| Store::new(self.sample, each)).collect()
    }

    pub fn read(&self, mut stream: Stream, job: &mut Job) -> Result<Opened> {
        let width = self.sample.bytes();
        let mut stores = self.stores(&stream, width)?;
        let (together, each) =
            (if self.interleaved { stores.len() } else { 1 }, self.grid.size.iter().product::<usize>());
        let (step, total) = (((1 << 18) / together).min(each), self.cells()?);
        let mut block = vec![0; step * together * width];
        for (done, group) in stores.chunks_mut(together).enumerate() {
            for start in (0..each).step_by(step) {
                job.advance((done * each + start) * together, total)?;
                let block = &mut block[..(each - start).min(step) * together * width];
                stream.reader.read_exact(block)?;
                if let [only] = group {
                    only.push_bytes(block, self.sample, self.big_endian)?;
                    continue;
                }
                for (layer, store) in group.iter_mut().enumerate() {
                    let own: Vec<_> =
                        block.chunks(width).skip(layer).step_by(together).flatten().copied().collect();
                    store.push_bytes(&own, self.sample, self.big_endian)?;
                }
            }
        }
        // An inflater checks its sum only when asked for more.
        stream.skip(1)?;
        Ok(self.opened(stores))
    }

    /// Reads numbers that are written out, with spaces or commas between them.
    pub fn read_text(&self, mut stream: Stream) -> Result<Opened> {
        let mut stores = self.stores(&stream, 1)?;
        let (total, layers, mut done) = (self.cells()?, stores.len(), 0);
        let text = stream.up_to(limits::TEXT_VOXEL_BYTES + 1)?;
        limits::at_most(text.len() as u64, limits::TEXT_VOXEL_BYTES, "bytes of voxels written as text")?;
        let words =
            text.split(|byte| byte.is_ascii_whitespace() || *byte == b',').filter(|word| !word.is_empty());
        for word in words.take(total) {
            let value = str::from_utf8(word).ok().and_then(|word| word.parse().ok());
            let layer = if self.interleaved { done % layers } else { done / (total / layers) };
            stores[layer]
                .push(&[value.ok_or_else(|| unreadable("the file is damaged: a voxel is not a number"))?])?;
            done += 1;
        }
        if done < total {
            return Err(std::io::Error::from(ErrorKind::UnexpectedEof).into());
        }
        Ok(self.opened(stores))
    }

    fn opened(&self, stores: Vec<Store>) -> Opened {
        let mut layers: Vec<_> = stores.into_iter().map(|store| store.voxels).collect();
        let first = Volume::new(self.grid.clone(), layers.remove(0));
        let notes = Vec::from_iter((!layers.is_empty()).then(|| {
            format!(
                "The file holds {} volumes: each counts as a mask, but only the first as a scan.",
                self.layers
            )
        }));
        Opened { layers, notes, ..first.into() }
    }
}
