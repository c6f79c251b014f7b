use super::*;
use crate::tests::SeededRng;

fn inches(text: &str) -> Inches {
    Inches::parse(text).unwrap().1
}

fn at(text: &str) -> Point {
    Point::parse(text).unwrap().1
}

fn polygon(corners: &str) -> Option<Polygon> {
    Polygon::new(corners.split(',').map(at).collect())
}

#[test]
fn lengths_are_read_exactly_or_not_at_all() {
    for (text, hundredths) in [("4", 400), ("2.5", 250), (".05", 5), ("1.250", 125), ("9999.99", 999_999)] {
        assert_eq!(Inches::parse(text).unwrap(), ("", Inches::HAIR * hundredths), "{text}");
    }
    assert_eq!(Inches::parse("4.").unwrap(), (".", Inches::whole(4)));
    for text in ["", ".", "-1", "1.255", "10000", "1.2.3", "99999999999999999999"] {
        assert!(Inches::parse(text).is_err(), "{text}");
    }
}

#[test]
fn every_length_survives_json_digit_for_digit() {
    for length in (-200..12_000).map(|hundredths| Inches::HAIR * hundredths) {
        let json = serde_json::to_string(&length).unwrap();
        assert_eq!(json, length.to_string());
        assert_eq!(serde_json::from_str::<Inches>(&json).unwrap(), length);
    }
}

#[test]
fn a_range_is_never_shown_as_less_than_it_is() {
    for (to, shown, is_within) in [("7.2 9.6", "12.0", true), ("12 0.01", "12.1", false), ("11.91 0", "12.0", true)] {
        let range = at("0 0").range_to(at(to));
        assert_eq!((&*range.to_string(), range.is_within(Inches::whole(12))), (shown, is_within), "{to}");
    }
}

#[test]
fn a_diagonal_is_rounded_to_the_nearest_hundredth() {
    let from = |heading| Pose { place: at("20 20"), heading };
    assert_eq!(from(Heading::Ne).advanced(inches("4")).place, at("22.83 22.83"));
    assert_eq!(from(Heading::Sw).advanced(inches("4")).place, at("17.17 17.17"));
    assert_eq!(from(Heading::Se).advanced(inches("3")).place, at("22.12 17.88"));
    assert_eq!(from(Heading::W).advanced(inches("3")).place, at("17 20"));
}

#[test]
fn a_boundary_is_in_both_quarters() {
    let quarters = |heading, to| {
        let pose = Pose { place: at("20 20"), heading };
        Quarter::ALL.into_iter().filter(|quarter| pose.has_in(*quarter, at(to))).collect::<Vec<_>>()
    };
    assert_eq!(quarters(Heading::N, "25 25"), [Quarter::Front, Quarter::Right]);
    assert_eq!(quarters(Heading::N, "25 25.01"), [Quarter::Front]);
    assert_eq!(quarters(Heading::N, "25.01 25"), [Quarter::Right]);
    assert_eq!(quarters(Heading::Ne, "10 20"), [Quarter::Rear, Quarter::Left]);
    assert_eq!(quarters(Heading::Ne, "10 20.01"), [Quarter::Left]);
}

#[test]
fn bearings_go_round_the_compass() {
    let all = ["20 30", "24 30", "30 30", "30 24", "30 19", "24 10", "20 10", "10 16", "10 30", "18.02 30", "18 30"];
    let bearings = all.map(|to| at("20 20").bearing_to(at(to)));
    assert_eq!(bearings, ["N", "NNE", "NE", "ENE", "E", "SSE", "S", "WSW", "NW", "N", "NNW"]);
}

#[test]
fn a_segment_meets_a_circle_that_it_only_touches() {
    let circle = Circle { centre: at("10 10"), radius: inches("1") };
    let meets = |from, to| circle.meets(Segment(at(from), at(to)));
    assert!(meets("0 11", "20 11") && !meets("0 11.01", "20 11.01"));
    assert!(meets("0 10", "9 10") && !meets("0 10", "8.99 10"));
    assert!(meets("10 10", "10 10") && !meets("12 10", "20 10"));
}

#[test]
fn a_segment_meets_a_concave_polygon_only_where_it_is() {
    let bay = polygon("10 10, 20 10, 20 20, 17 20, 17 13, 13 13, 13 20, 10 20").unwrap();
    let meets = |from, to| bay.meets(Segment(at(from), at(to)));
    assert!(meets("15 30", "15 13") && !meets("15 30", "15 13.01"), "into the bay");
    assert!(meets("0 20", "30 20") && !meets("0 20.01", "30 20.01"), "along an edge");
    assert!(meets("5 15", "15 5") && !meets("5 14.99", "15 4.99"), "past a corner");
    assert!(meets("11 11", "12 13") && !meets("0 10", "9.99 10"), "wholly inside, and in line with an edge");
    let within = Polygon::rectangle(at("11 11"), at("12 12"));
    let about = Polygon::rectangle(at("0 0"), at("30 30"));
    assert!(bay.overlaps(&within) && bay.overlaps(&about));
    assert!(!bay.overlaps(&Polygon::rectangle(at("14 14"), at("16 25"))));
}

#[test]
fn corners_must_enclose_one_area() {
    for corners in
        ["1 1", "1 1, 2 2", "1 1, 2 2, 3 3", "0 0, 4 4, 4 0, 0 4", "0 0, 4 0, 4 0, 0 4", "0 0, 4 0, 2 0, 2 2"]
    {
        assert_eq!(polygon(corners), None, "{corners}");
    }
    assert!(polygon("0 0, 2 0, 4 0, 4 4").is_some());
}

/// Points close together on a coarse grid, so that boundaries are met often.
#[test]
fn a_mirror_image_gives_mirrored_results() {
    type Mirror = (fn(Point) -> Point, usize);
    let mirrors: [Mirror; 3] = [
        (|point| Point { x: Inches::whole(72) - point.x, ..point }, 8),
        (|point| Point { y: Inches::whole(48) - point.y, ..point }, 12),
        (|point| Point { x: point.y, y: point.x }, 10),
    ];
    let mut luck = SeededRng::new("mirror");
    for _ in 0..4000 {
        let mut length = || Inches::HAIR * (luck.below(7) * 50 + luck.below(4) / 3) as i64;
        let points: [Point; 7] = std::array::from_fn(|_| Point { x: length(), y: length() });
        let radius = length();
        let distance = Inches::HAIR * luck.below(1201) as i64;
        let heading = luck.below(8);
        let facts = |[from, to, centre, corners @ ..]: [Point; 7], heading: usize, [left, right]: [Quarter; 2]| {
            let line = Segment(from, to);
            let pose = Pose { place: from, heading: Heading::ALL[heading % 8] };
            let shape = Polygon::new(corners.to_vec()).map(|shape| (shape.meets(line), shape.holds(to)));
            let quarters = [Quarter::Front, Quarter::Rear, left, right].map(|quarter| pose.has_in(quarter, to));
            let circle = Circle { centre, radius }.meets(line);
            (pose.advanced(distance).place, (shape, quarters, circle, from.range_to(to)))
        };
        let (end, rest) = facts(points, heading, [Quarter::Left, Quarter::Right]);
        for (mirror, axis) in mirrors {
            let mirrored = facts(points.map(mirror), axis - heading, [Quarter::Right, Quarter::Left]);
            assert_eq!(mirrored, (mirror(end), rest), "{points:?}");
        }
    }
}

fn block(x: i64, y: i64, heading: Heading, frontage: i64, depth: i64) -> Block {
    let [x, y, frontage, depth] = [x, y, frontage, depth].map(Inches::from_hundredths);
    Block { pose: Pose { place: Point { x, y }, heading }, frontage, depth }
}

#[test]
fn two_blocks_are_clear_of_each_other_exactly_when_their_rectangles_are() {
    let mut luck = SeededRng::new("blocks");
    let mut any = || {
        let heading = *luck.pick(&Heading::ALL);
        let [x, y, frontage, depth] = [1200, 1200, 900, 300].map(|most| 50 + luck.below(most) as i64);
        block(x, y, heading, frontage, depth)
    };
    let mut apart = 0;
    for _ in 0..2_000 {
        let one = any();
        let other = any();
        let [shape, other_shape] = [one, other].map(|it| Polygon::new(it.corners().into()).unwrap());
        let clearance = one.outline().clearance(&other.outline());
        assert_eq!(
            one.outline().excluding(other).holds(other.pose.place),
            clearance < Inches::ZERO,
            "{one:?} {other:?}"
        );
        if clearance != Inches::ZERO {
            assert_eq!(shape.overlaps(&other_shape), clearance < Inches::ZERO, "{one:?} {other:?}");
        }
        if clearance > Inches::ZERO {
            let corners = |of: Block, to: &Polygon| of.corners().map(|corner| to.range_from(corner).rounded_down());
            let nearest = [corners(one, &other_shape), corners(other, &shape)].concat().into_iter().min().unwrap();
            assert!((one.range_to(other).rounded_down() - nearest).hundredths().abs() <= 1, "{one:?} {other:?}");
            apart += 1;
        }
    }
    assert!((500..1_900).contains(&apart), "{apart}");
}

#[test]
fn a_way_goes_round_the_nearer_end_of_an_obstacle_and_there_is_none_through_a_closed_line() {
    let walker = block(1000, 200, Heading::N, 200, 200);
    let route = |frontage| {
        let obstacles = vec![(block(1100, 1000, Heading::S, frontage, 100).outline().excluding(walker), false)];
        let maze = Maze { obstacles, block: walker, table: block(2200, 2000, Heading::N, 1, 1).pose.place };
        let route = maze.route(walker.pose.advanced(Inches::whole(16)).place)?;
        Some(route.points.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))
    };
    assert_eq!(route(600).unwrap(), "10 2, 6.98 8.44, 6.98 11.56, 10 18");
    assert_eq!(route(2000), None);
}
