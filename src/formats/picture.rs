//! PNG, JPEG, GIF, BMP and WebP, through the `image` crate.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Opened, Picture, damaged, limits, unreadable};
use crate::grid::{Grid, Volume, Voxels};
use crate::{Error, Result};

pub(super) fn name_of(start: &[u8]) -> Option<&'static str> {
    match image::guess_format(start).ok()? {
        ImageFormat::Png => Some("PNG"),
        ImageFormat::Jpeg => Some("JPEG"),
        ImageFormat::Gif => Some("GIF"),
        ImageFormat::Bmp => Some("BMP"),
        ImageFormat::WebP => Some("WebP"),
        _ => None,
    }
}

/// The first frame, upright.
pub(super) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let name = name_of(bytes).unwrap_or("picture");
    let explain = |error| match error {
        ImageError::Limits(_) => {
            Error::TooLarge("the picture is too large: the limit is 64 megapixels".into())
        }
        ImageError::Unsupported(form) => unreadable(format!("this form of {name} is not supported: {form}")),
        other => damaged(name, other),
    };
    let mut decoder =
        ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    limits::size([width.into(), height.into(), 1])?;
    if name == "JPEG" && !jpeg_is_whole(bytes) {
        return Err(damaged(name, "it ends before the picture does"));
    }
    limits::room::<u8>(decoder.total_bytes() as usize)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(explain)?;
    image.apply_orientation(orientation);
    Ok(image)
}

pub(super) fn read(bytes: &[u8]) -> Result<Opened> {
    let (image, name) = (decode(bytes)?, name_of(bytes).unwrap_or_default());
    let grid = Grid::pixels([image.width() as usize, image.height() as usize, 1]);
    let channels = image.color().channel_count().into();
    let samples = match image {
        DynamicImage::ImageLuma16(pixels) => Voxels::U16(pixels.into_raw()),
        DynamicImage::ImageLumaA16(pixels) => Voxels::U16(pixels.into_raw()),
        DynamicImage::ImageRgb16(pixels) => Voxels::U16(pixels.into_raw()),
        DynamicImage::ImageRgba16(pixels) => Voxels::U16(pixels.into_raw()),
        eight_bit => Voxels::U8(eight_bit.into_bytes()),
    };
    let lossy_webp = name == "WebP" && bytes.windows(4).take(64).any(|tag| tag == b"VP8 " || tag == b"ALPH");
    from_channels(grid, samples, channels, name == "JPEG" || lossy_webp)
}

/// The decoder paints the missing part of a truncated JPEG grey, and says nothing.
pub(super) fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(found) = bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| byte == 0xff)) {
        at += found;
        at += match bytes[at + 1..] {
            [0xd9, ..] => return true,
            // Stepping over a segment also steps over the thumbnail, which has an end of its own.
            [0xc0..=0xcf | 0xda..=0xfe, high, low, ..] => 2 + usize::from(u16::from_be_bytes([high, low])),
            _ => 1,
        };
    }
    false
}

/// Splits interleaved grey or RGB samples, with or without alpha, into brightness, colour and alpha.
pub(super) fn from_channels(grid: Grid, samples: Voxels, channels: usize, lossy: bool) -> Result<Opened> {
    let mut picture = Picture { lossy, ..Picture::default() };
    let voxels = match samples {
        grey if channels == 1 => grey,
        Voxels::U8(samples) => separate(&samples, channels, |v| v, |v| v, Voxels::U8, &mut picture),
        Voxels::U16(samples) => {
            // Labels and 12-bit colours use only the low bits.
            let top = samples.chunks_exact(channels).flat_map(|pixel| &pixel[..channels.min(3)]).max();
            let shift = 8_u32.saturating_sub(top.map_or(0, |top| top.leading_zeros()));
            separate(
                &samples,
                channels,
                |v| (v >> shift) as u8,
                |v| (v >> 8) as u8,
                Voxels::U16,
                &mut picture,
            )
        }
        _ => return Err(unreadable("colour pictures of signed or floating-point samples are not supported")),
    };
    Ok(Opened { picture: Some(picture), ..Volume::new(grid, voxels).into() })
}

fn separate<T: Copy + PartialEq>(
    samples: &[T],
    channels: usize,
    byte: impl Fn(T) -> u8,
    alpha: impl Fn(T) -> u8,
    wrap: impl Fn(Vec<T>) -> Voxels,
    picture: &mut Picture,
) -> Voxels {
    let pixels = || samples.chunks_exact(channels);
    let last = channels - 1;
    if channels.is_multiple_of(2) && pixels().any(|pixel| pixel[last] != samples[last]) {
        picture.alpha = Some(pixels().map(|pixel| alpha(pixel[last])).collect());
    }
    if channels < 3 || pixels().all(|pixel| pixel[0] == pixel[1] && pixel[0] == pixel[2]) {
        return wrap(pixels().map(|pixel| pixel[0]).collect());
    }
    let colour: Vec<_> = pixels().map(|pixel| [byte(pixel[0]), byte(pixel[1]), byte(pixel[2])]).collect();
    let luma =
        |&[r, g, b]: &[u8; 3]| ((77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8) as u8;
    let brightness = colour.iter().map(luma).collect();
    picture.colour = Some(colour);
    Voxels::U8(brightness)
}

/// JPEG's full-range conversion, in place.
pub(super) fn ycbcr_to_rgb(pixels: &mut [u8]) {
    for pixel in pixels.as_chunks_mut::<3>().0 {
        let [y, blue, red] = [f32::from(pixel[0]), f32::from(pixel[1]) - 128.0, f32::from(pixel[2]) - 128.0];
        *pixel = [y + 1.402 * red, y - 0.344_136 * blue - 0.714_136 * red, y + 1.772 * blue]
            .map(|v| (v + 0.5) as u8);
    }
}
