//! Labels for the map of a game measured in inches: letters and heading marks in the diagram, names in the picture.

use super::Cell;
use super::geometry::Heading;
use super::picture::{Counter, Ink, Livery, Mark, Pen, Picture, Spot, towards};
use super::seat::Colour;

/// The size of a name's lettering.
pub const NAME_SIZE: f32 = 10.5;

/// A centre, and half a width and height.
pub type Rect = (Spot, Spot);

/// For each name, the first letter in it that its side has free. `v` is the mark for south.
pub fn initials<'a>(names: impl Iterator<Item = (Colour, &'a str)>) -> Vec<char> {
    let mut letters = Vec::new();
    for (side, name) in names {
        let capitals = name.chars().map(|c| c.to_ascii_uppercase()).chain('A'..='Z');
        let mut usable = capitals.filter(|c| c.is_ascii_alphabetic() && *c != 'V').map(|c| side.letter(c));
        letters.push(usable.find(|letter| !letters.contains(letter)).unwrap_or('?'));
    }
    letters
}

/// The mark stands on the side that it is heading for, which tells `A/` from `/A`.
pub fn marker(letter: char, heading: Heading) -> Cell {
    let (glyph, badge) = match heading {
        Heading::N => (letter, '^'),
        Heading::Ne => (letter, '/'),
        Heading::E => (letter, '>'),
        Heading::Se => (letter, '\\'),
        Heading::S => (letter, 'v'),
        Heading::Sw => ('/', letter),
        Heading::W => ('<', letter),
        Heading::Nw => ('\\', letter),
    };
    Cell { badge: Some(badge), ..Cell::plain(glyph) }
}

/// Half the width and height of some lettering.
pub fn half_text_size(text: &str) -> Spot {
    (text.len() as f32 * NAME_SIZE * 0.3 + 1.0, NAME_SIZE / 2.0)
}

/// Each name goes where it hides least of the counters, of the other names and of what is `taken` already,
/// between the top left and bottom right `corners`.
pub fn label_counters(
    picture: &mut Picture,
    corners: [Spot; 2],
    named: &[(String, Spot, Counter)],
    mut taken: Vec<Rect>,
) {
    let overlap = |(a, half_a): Rect, (b, half_b): Rect| {
        (half_a.0 + half_b.0 - (a.0 - b.0).abs()).clamp(0.0, 2.0 * half_a.0.min(half_b.0))
            * (half_a.1 + half_b.1 - (a.1 - b.1).abs()).clamp(0.0, 2.0 * half_a.1.min(half_b.1))
    };
    let half_size = |Counter { size: (width, length), facing, .. }: &Counter| {
        let (east, north) = facing.to_radians().sin_cos();
        let half =
            |along: f32, across: f32| (along.abs() * length).max(across.abs() * width).max(width.min(*length)) / 2.0;
        (half(east, north), half(north, east))
    };
    taken.extend(named.iter().map(|(_, place, counter)| (*place, half_size(counter))));
    let [(left, top), (right, bottom)] = corners;
    for (name, place, counter) in named {
        let (x, y) = *place;
        let body = half_size(counter);
        let half = half_text_size(name);
        let candidates = [1.5, 12.0, 23.0].into_iter().flat_map(|gap| {
            let directions = [(0., 1.), (0., -1.), (1., 0.), (-1., 0.), (0.8, 1.), (-0.8, 1.), (0.8, -1.), (-0.8, -1.)];
            directions.map(|(east, south): Spot| {
                let x = (x + east * (body.0 + half.0 + gap)).min(right - half.0).max(left + half.0);
                let y = (y + south * (body.1 + half.1 + gap)).min(bottom - half.1).max(top + half.1);
                (((x, y), half), gap)
            })
        });
        let cost = |(rect, gap): &(Rect, f32)| gap + taken.iter().map(|other| overlap(*rect, *other)).sum::<f32>();
        let Some((rect, gap)) = candidates.min_by(|a, b| cost(a).total_cmp(&cost(b))) else { continue };
        if gap > 2.0 {
            let edge = (x.clamp(rect.0.0 - half.0, rect.0.0 + half.0), y.clamp(rect.0.1 - half.1, rect.0.1 + half.1));
            picture.line(&[towards((x, y), edge, 4.0), edge], Ink::Print, Pen::Fine);
        }
        let (ink, halo) = match counter.livery {
            Livery::Light => (Ink::Print, Ink::Foam),
            Livery::Dark => (Ink::Foam, Ink::Print),
            Livery::Lost => (Ink::Blood, Ink::Foam),
        };
        picture.put(rect.0, Mark::Label { text: name.clone(), size: NAME_SIZE, ink, halo: Some(halo) });
        taken.push(rect);
    }
}

pub fn degrees(heading: Heading) -> f32 {
    f32::from(heading as u8) * 45.0
}

/// One pixel along a heading.
pub fn ahead(heading: Heading) -> Spot {
    let (east, north) = degrees(heading).to_radians().sin_cos();
    (east, -north)
}
