//! The grey JPEG that scanners write (ITU-T T.81): lossless, and sequential DCT of 8 or 12 bits.
//!
//! Picture libraries lack these, or mishandle restart markers and point transforms in them.

use std::array::from_fn;

use super::codecs::Layout;
use super::huffman::{Bits, Table};
use crate::Result;
use crate::formats::{damaged, unreadable};

const LOSSLESS: u8 = 0xc3;

#[derive(Default)]
struct Scan {
    process: u8,
    precision: u8,
    size: [usize; 2],
    quantiser: usize,
    quantisers: [Vec<f32>; 4],
    /// Four for differences, then four for runs of coefficients.
    tables: [Option<Table>; 8],
    restart_every: usize,
}

/// `None` for colour and progressive pictures, which the common decoder reads.
pub fn decode_grey(bytes: &[u8], layout: &Layout) -> Result<Option<Vec<u16>>> {
    let broken = || damaged("DICOM", "its JPEG data is invalid or cut short");
    let (mut scan, mut rest) = (Scan::default(), bytes.strip_prefix(&[0xff, 0xd8]).ok_or_else(broken)?);
    loop {
        let (marker, body) = segment(&mut rest).ok_or_else(broken)?;
        match (marker, body) {
            (0xc0..=LOSSLESS, &[precision @ 2..=16, y1, y0, x1, x0, channels, _, _, quantiser, ..]) => {
                let size = [[x1, x0], [y1, y0]].map(u16::from_be_bytes);
                layout.expect(size[0].into(), size[1].into())?;
                if channels > 1 && marker == LOSSLESS {
                    return Err(unreadable("colour lossless JPEG is not supported"));
                } else if channels > 1 || marker == 0xc2 {
                    return Ok(None);
                }
                (scan.process, scan.precision) = (marker, precision);
                (scan.size, scan.quantiser) = (size.map(usize::from), usize::from(quantiser & 3));
            }
            (0xc5..=0xcf, _) => return Err(unreadable("hierarchical and arithmetic JPEG are not supported")),
            (0xc4 | 0xdb, _) => scan.define(marker, body).ok_or_else(broken)?,
            (0xdd, &[high, low]) => scan.restart_every = u16::from_be_bytes([high, low]).into(),
            (0xda, &[1, _, tables, predictor, _, shift]) if scan.process != 0 => {
                // No block of 64 pixels takes less than 2 bits.
                let values = match scan.process {
                    _ if layout.samples() / 256 > rest.len() => None,
                    LOSSLESS => scan.lossless(Bits::new(rest), tables, predictor, shift & 15),
                    _ => scan.blocks(Bits::new(rest), tables),
                };
                return values.map(Some).ok_or_else(broken);
            }
            _ => {}
        }
    }
}

fn segment<'a>(rest: &mut &'a [u8]) -> Option<(u8, &'a [u8])> {
    let fill = rest.iter().position(|&byte| byte != 0xff).filter(|&count| count > 0)?;
    let &[.., marker, high, low] = rest.split_off(..fill + 3)? else { return None };
    Some((marker, rest.split_off(..usize::from(u16::from_be_bytes([high, low]).checked_sub(2)?))?))
}

impl Scan {
    fn define(&mut self, marker: u8, mut body: &[u8]) -> Option<()> {
        while let Some(&name) = body.split_off_first() {
            let (class, slot) = (usize::from(name >> 4 & 1), usize::from(name & 3));
            if marker == 0xc4 {
                self.tables[4 * class + slot] = Some(Table::read(&mut body)?);
            } else {
                let steps = body.split_off(..64 << class)?.chunks(1 + class);
                let number =
                    |bytes: &[u8]| bytes.iter().fold(0.0, |sum, &byte| 256.0 * sum + f32::from(byte));
                self.quantisers[slot] = steps.map(number).collect();
            }
        }
        Some(())
    }

    /// Whether prediction starts afresh at this pixel or block.
    fn restarts(&self, bits: &mut Bits, unit: usize) -> Option<bool> {
        let due = unit > 0 && unit.is_multiple_of(self.restart_every);
        if due {
            bits.restart(unit / self.restart_every - 1)?;
        }
        Some(due || unit == 0)
    }

    /// Annex H.
    fn lossless(&self, mut bits: Bits, tables: u8, predictor: u8, shift: u8) -> Option<Vec<u16>> {
        let [width, height] = self.size;
        let table = self.tables[usize::from(tables >> 4 & 3)].as_ref()?;
        if !self.restart_every.is_multiple_of(width) || !(1..=7).contains(&predictor) {
            return None;
        }
        let mut values = vec![0_u16; width * height];
        for start in (0..values.len()).step_by(width) {
            let fresh = self.restarts(&mut bits, start)?;
            let mut left = if fresh {
                1 << self.precision.checked_sub(shift + 1)?
            } else {
                values[start - width].into()
            };
            for at in start..start + width {
                let guess = if fresh || at == start || predictor == 1 {
                    left
                } else {
                    let [above, corner] = [0, 1].map(|back| i32::from(values[at - width - back]));
                    match predictor {
                        2 => above,
                        3 => corner,
                        4 => left + above - corner,
                        5 => left + ((above - corner) >> 1),
                        6 => above + ((left - corner) >> 1),
                        _ => (left + above) >> 1,
                    }
                };
                left = (guess + bits.difference(table)?) & 0xffff;
                values[at] = left as u16;
            }
        }
        values.iter_mut().for_each(|value| *value <<= shift);
        Some(values)
    }

    /// Annex F.
    fn blocks(&self, mut bits: Bits, tables: u8) -> Option<Vec<u16>> {
        let [width, height] = self.size;
        let [differences, runs] =
            [tables >> 4 & 3, 4 + (tables & 3)].map(|i| self.tables[usize::from(i)].as_ref());
        let steps = self.quantisers[self.quantiser].first_chunk::<64>()?;
        let mut zigzag: [usize; 64] = from_fn(|i| i);
        zigzag.sort_by_key(|i| (i / 8 + i % 8, if (i / 8 + i % 8) % 2 == 1 { i / 8 } else { i % 8 }));
        let wave = |x: usize, u: usize| ((2 * x + 1) as f32 * u as f32 * std::f32::consts::PI / 16.0).cos();
        let basis: [[f32; 8]; 8] =
            from_fn(|x| from_fn(|u| if u == 0 { 0.125_f32.sqrt() } else { wave(x, u) / 2.0 }));
        let half = (1 << (self.precision - 1)) as f32;
        let (mut values, mut mean) = (vec![0; width * height], 0.0);
        for block in 0..width.div_ceil(8) * height.div_ceil(8) {
            mean = if self.restarts(&mut bits, block)? { 0.0 } else { mean }
                + bits.difference(differences?)? as f32;
            let (mut spectrum, mut k) = ([0.0; 64], 0);
            spectrum[0] = mean * steps[0];
            while k < 63 {
                let symbol = bits.symbol(runs?)?;
                if symbol == 0 {
                    break;
                }
                k += usize::from(symbol >> 4) + 1;
                spectrum[zigzag[k]] = bits.signed(symbol & 15)? as f32 * steps.get(k)?;
            }
            let rows: [f32; 64] =
                from_fn(|i| (0..8).map(|u| spectrum[i / 8 * 8 + u] * basis[i % 8][u]).sum());
            let [left, top] = [8 * (block % width.div_ceil(8)), 8 * (block / width.div_ceil(8))];
            for (y, x) in (0..8.min(height - top)).flat_map(|y| (0..8.min(width - left)).map(move |x| (y, x)))
            {
                let value: f32 = (0..8).map(|v| rows[8 * v + x] * basis[y][v]).sum();
                values[(top + y) * width + left + x] = (value + half + 0.5).min(2.0 * half - 1.0) as u16;
            }
        }
        Some(values)
    }
}
