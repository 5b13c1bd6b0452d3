//! Compares one small square of two planes, at the shift where they fit best.

use onediff_model::Pair;

use super::plane::Plane;

/// The side of a window in pixels: about one character of small print.
pub(super) const SIDE: usize = 16;
/// Rescaling and trimming move a window by up to a pixel.
const SHIFTS: [f32; 7] = [0.0, -0.33, 0.33, -0.67, 0.67, -1.0, 1.0];

/// What one window shows.
pub(super) struct Window {
    /// The largest difference of a pixel, where the two fit best.
    pub difference: f32,
    pub contrast: f32,
}

impl Window {
    /// The search for a better fit ends once the difference is only `noise`.
    pub fn measure(planes: &Pair<Plane>, left: usize, top: usize, noise: f32) -> Window {
        let patches = planes.as_ref().map(|plane| Patch::cut(plane, left, top));
        let contrast = patches.old.contrast().max(patches.new.contrast());
        let mut difference = f32::MAX;
        for shift in SHIFTS.into_iter().flat_map(|across| SHIFTS.map(|down| [across, down])) {
            if difference <= noise {
                break;
            }
            difference = shifted_difference(&patches, shift, difference);
        }
        Window { difference, contrast }
    }
}

/// The largest difference of a pixel, or `enough` if it is more.
fn shifted_difference(patches: &Pair<Patch>, [across, down]: [f32; 2], enough: f32) -> f32 {
    let mut largest: f32 = 0.0;
    for y in 0..patches.old.height {
        // Each is moved half the way, so that both are smoothed alike.
        let old = patches.old.shifted_row(y, -across / 2.0, -down / 2.0);
        let new = patches.new.shifted_row(y, across / 2.0, down / 2.0);
        let apart: [f32; SIDE] = std::array::from_fn(|x| (old[x] - new[x]).abs());
        largest = apart[..patches.old.width].iter().copied().fold(largest, f32::max);
        if largest >= enough {
            return enough;
        }
    }
    largest
}

/// The pixels of a window, with one more all round. Outside the plane they repeat its edge.
struct Patch {
    rows: [[f32; SIDE + 2]; SIDE + 2],
    /// Less than [`SIDE`] at the right and the bottom of the plane.
    width: usize,
    height: usize,
}

impl Patch {
    fn cut(plane: &Plane, left: usize, top: usize) -> Patch {
        let within = |at: usize, length: usize| at.saturating_sub(1).min(length - 1);
        let rows = std::array::from_fn(|y| {
            let row = plane.row(within(top + y, plane.height));
            let inner = left.checked_sub(1).and_then(|start| row[start..].first_chunk());
            inner
                .copied()
                .unwrap_or_else(|| std::array::from_fn(|x| row[within(left + x, plane.width)]))
        });
        Patch { rows, width: SIDE.min(plane.width - left), height: SIDE.min(plane.height - top) }
    }

    fn contrast(&self) -> f32 {
        // Column by column, which the processor does for many at once.
        let (mut least, mut most) = ([f32::MAX; SIDE], [f32::MIN; SIDE]);
        for row in &self.rows[1..=self.height] {
            least = std::array::from_fn(|x| least[x].min(row[x + 1]));
            most = std::array::from_fn(|x| most[x].max(row[x + 1]));
        }
        most.into_iter().fold(f32::MIN, f32::max) - least.into_iter().fold(f32::MAX, f32::min)
    }

    /// The values that lie less than a pixel to the right of and below those of a row.
    fn shifted_row(&self, y: usize, across: f32, down: f32) -> [f32; SIDE] {
        let neighbour = |shift: f32| if shift < 0.0 { 0 } else { 2 };
        let along = |row: &[f32; SIDE + 2]| -> [f32; SIDE] {
            let beside = &row[neighbour(across)..][..SIDE];
            std::array::from_fn(|x| row[x + 1] + across.abs() * (beside[x] - row[x + 1]))
        };
        let own = along(&self.rows[y + 1]);
        let other = along(&self.rows[y + neighbour(down)]);
        std::array::from_fn(|x| own[x] + down.abs() * (other[x] - own[x]))
    }
}
