//! The few DICOM attributes that the readers use, as group and element.

pub type Tag = u32;

pub const MEDIA_CLASS: Tag = 0x0002_0002;
pub const TRANSFER_SYNTAX: Tag = 0x0002_0010;
pub const DIRECTORY_RECORDS: Tag = 0x0004_1220;
pub const REFERENCED_FILE: Tag = 0x0004_1500;
pub const INSTANCE_UID: Tag = 0x0008_0018;
pub const MODALITY: Tag = 0x0008_0060;
pub const SERIES_DESCRIPTION: Tag = 0x0008_103e;
pub const SLICE_THICKNESS: Tag = 0x0018_0050;
pub const ECHO_NUMBER: Tag = 0x0018_0086;
pub const SLICE_SPACING: Tag = 0x0018_0088;
pub const SERIES_UID: Tag = 0x0020_000e;
pub const SERIES_NUMBER: Tag = 0x0020_0011;
pub const ACQUISITION_NUMBER: Tag = 0x0020_0012;
pub const POSITION: Tag = 0x0020_0032;
pub const ORIENTATION: Tag = 0x0020_0037;
pub const TIME_POINT: Tag = 0x0020_0100;
pub const PLANE_POSITION: Tag = 0x0020_9113;
pub const PLANE_ORIENTATION: Tag = 0x0020_9116;
pub const CHANNELS: Tag = 0x0028_0002;
pub const PHOTOMETRIC: Tag = 0x0028_0004;
pub const PLANAR: Tag = 0x0028_0006;
pub const FRAMES: Tag = 0x0028_0008;
pub const ROWS: Tag = 0x0028_0010;
pub const COLUMNS: Tag = 0x0028_0011;
pub const PIXEL_SPACING: Tag = 0x0028_0030;
pub const BITS_ALLOCATED: Tag = 0x0028_0100;
pub const BITS_STORED: Tag = 0x0028_0101;
pub const HIGH_BIT: Tag = 0x0028_0102;
pub const SIGNED: Tag = 0x0028_0103;
pub const INTERCEPT: Tag = 0x0028_1052;
pub const SLOPE: Tag = 0x0028_1053;
pub const MODALITY_LUT: Tag = 0x0028_3000;
pub const PIXEL_MEASURES: Tag = 0x0028_9110;
pub const VALUE_TRANSFORMATION: Tag = 0x0028_9145;
pub const SEGMENTATION_TYPE: Tag = 0x0062_0001;
pub const SEGMENT_IDENTIFICATION: Tag = 0x0062_000a;
pub const SEGMENT_NUMBER: Tag = 0x0062_000b;
pub const FULL_FRACTION: Tag = 0x0062_000e;
pub const ROI_CONTOURS: Tag = 0x3006_0039;
pub const CONTOURS: Tag = 0x3006_0040;
pub const CONTOUR_TYPE: Tag = 0x3006_0042;
pub const CONTOUR_POINTS: Tag = 0x3006_0050;
pub const ROI_NUMBER: Tag = 0x3006_0084;
pub const SHARED_GROUPS: Tag = 0x5200_9229;
pub const FRAME_GROUPS: Tag = 0x5200_9230;
pub const PIXELS: Tag = 0x7fe0_0010;
pub const ITEM: Tag = 0xfffe_e000;
pub const ITEM_END: Tag = 0xfffe_e00d;
pub const SEQUENCE_END: Tag = 0xfffe_e0dd;

/// The sequences that are opened. With implicit VR, nothing else marks one of known length.
pub const SEQUENCES: [Tag; 10] = [
    DIRECTORY_RECORDS,
    PLANE_POSITION,
    PLANE_ORIENTATION,
    PIXEL_MEASURES,
    VALUE_TRANSFORMATION,
    SEGMENT_IDENTIFICATION,
    ROI_CONTOURS,
    CONTOURS,
    SHARED_GROUPS,
    FRAME_GROUPS,
];
