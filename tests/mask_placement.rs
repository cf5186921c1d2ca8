//! A saved mask comes back where it was, and lands on a scan whatever its own grid.
#![cfg(not(target_arch = "wasm32"))]

use lobula::Result;
use lobula::formats::{Memory, open, survey, write_nifti};
use lobula::grid::{Grid, Mask, Raster};
use lobula::outline::{Picking, nodules};
use nalgebra::{Matrix3, Rotation3, Vector3};

fn scan() -> Grid {
    Grid { origin: Vector3::new(-101.3, 57.9, -250.0), ..Grid::millimetres([30, 24, 12], [0.7, 0.8, 2.5]) }
}

fn wedge(grid: &Grid, corner: [usize; 3], size: [usize; 3]) -> Mask {
    Mask {
        grid: grid.clone(),
        corner,
        cells: Raster::from_fn(size, |[x, y, z]| x + y + z < size[0]).trimmed(),
    }
}

fn reopened(file: &[u8], onto: Option<&Grid>) -> Result<Vec<Mask>> {
    let files = Memory(vec![("mask".to_owned(), file)]);
    let opened = open(&files, &survey(&files)[0], onto, &mut |_, _| true)?;
    Ok(nodules(&opened, &Picking::default())?.nodules.into_iter().map(|nodule| nodule.mask).collect())
}

#[test]
fn saved_labels_come_back_on_their_grid() {
    let turned = Rotation3::from_euler_angles(0.3, -0.2, 1.0) * scan().axes;
    let tilted = Matrix3::new(0.7, 0.0, 0.0, 0.0, 0.8, 0.9, 0.0, 0.0, -2.5);
    let [turned, tilted] = [turned, tilted].map(|axes| Grid { axes, ..scan() });
    for (grid, gzip) in [(scan(), false), (turned, true), (tilted, true), (Grid::pixels([30, 24, 12]), false)]
    {
        let masks = [wedge(&grid, [3, 4, 2], [9, 6, 4]), wedge(&grid, [12, 4, 2], [5, 5, 3])];
        let back = reopened(&write_nifti(&grid, &masks, gzip).unwrap(), None).unwrap();
        assert_eq!(back.len(), 2);
        for (back, mask) in back.iter().zip(&masks) {
            assert_eq!((back.corner, &back.cells, back.grid.unit), (mask.corner, &mask.cells, grid.unit));
            assert!(
                (back.grid.axes - grid.axes).amax() < 1e-6 && (back.grid.origin - grid.origin).amax() < 1e-4
            );
        }
    }
}

#[test]
fn the_quaternion_alone_gives_the_same_grid() {
    for signs in [[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, -1.0, 1.0]] {
        let grid = Grid { axes: scan().axes * Matrix3::from_diagonal(&signs.into()), ..scan() };
        let mut file = write_nifti(&grid, &[wedge(&grid, [3, 4, 2], [9, 6, 4])], false).unwrap();
        let sform_code = 254;
        file[sform_code] = 0;
        assert!((reopened(&file, None).unwrap()[0].grid.axes - grid.axes).amax() < 1e-5, "{signs:?}");
    }
}

#[test]
fn a_cropped_mask_with_flipped_and_swapped_axes_lands_on_the_scan() {
    let scan = scan();
    let mask = wedge(&scan, [3, 4, 2], [9, 6, 4]);
    let own = Grid {
        size: [4, 9, 6],
        axes: Matrix3::from_columns(&[
            scan.axes.column(2) * 1.0,
            scan.axes.column(0) * -1.0,
            scan.axes.column(1) * 1.0,
        ]),
        // The origin is off by rounding.
        origin: scan.position([11.0, 4.0, 2.0]).add_scalar(0.004),
        ..scan.clone()
    };
    let cells = Raster::from_fn(own.size, |[z, x, y]| mask.cells[[8 - x, y, z]]);
    let file = write_nifti(&own, &[Mask { grid: own.clone(), corner: [0; 3], cells }], true).unwrap();
    assert_eq!(reopened(&file, Some(&scan)).unwrap(), [mask]);

    let elsewhere = Grid { origin: Vector3::new(500.0, 0.0, 0.0), ..scan };
    assert!(reopened(&file, Some(&elsewhere)).unwrap_err().to_string().contains("outside the image"));
}
