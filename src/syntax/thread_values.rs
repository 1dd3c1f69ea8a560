//! How a value is spread over the threads of a block, and what operators make of that.

use super::constants::calculate;

const WARP: i64 = 32;
const WAVEFRONT: i64 = 64;

/// The nearest threads that can differ.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Spread {
    /// The two warps of a 64-lane wavefront.
    Warps,
    Lanes,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// The compiler knows it, though we may not.
    Constant(Option<i64>),
    /// The same in a whole wavefront.
    Uniform,
    Unknown,
    /// The warp's number.
    Warp,
    ByWarp,
    /// The thread's number in its warp.
    Lane,
    /// The thread's number in its block or grid.
    Thread,
    ByLane,
}

impl Shape {
    /// `None` also where it is unknown.
    pub fn spread(self) -> Option<Spread> {
        match self {
            Self::Constant(_) | Self::Uniform | Self::Unknown => None,
            Self::Warp | Self::ByWarp => Some(Spread::Warps),
            Self::Lane | Self::Thread | Self::ByLane => Some(Spread::Lanes),
        }
    }

    pub fn is_all_ones(self) -> bool {
        matches!(self, Self::Constant(Some(-1 | 0xffff_ffff)))
    }

    /// Any function of the two.
    pub(super) fn with(self, other: Self) -> Self {
        match (self.spread().max(other.spread()), self, other) {
            (Some(Spread::Lanes), ..) => Self::ByLane,
            (Some(Spread::Warps), ..) => Self::ByWarp,
            (_, Self::Unknown, _) | (_, _, Self::Unknown) => Self::Unknown,
            (_, Self::Constant(_), Self::Constant(_)) => Self::Constant(None),
            _ => Self::Uniform,
        }
    }

    /// Any function of it.
    pub(super) fn mixed(self) -> Self {
        self.with(self)
    }

    /// After a vote or a broadcast.
    pub(super) fn agreed(self) -> Self {
        if self.spread().is_some() && self != Self::Warp { Self::ByWarp } else { self }
    }

    /// How many threads one step of a thread's or a warp's number is.
    fn unit(self) -> Option<i64> {
        match self {
            Self::Thread | Self::Lane => Some(1),
            Self::Warp => Some(WARP),
            _ => None,
        }
    }

    /// A value that changes only at multiples of this many threads.
    fn in_runs(threads: i64) -> Self {
        match threads {
            _ if threads % WAVEFRONT == 0 => Self::Uniform,
            _ if threads % WARP == 0 => Self::ByWarp,
            _ => Self::ByLane,
        }
    }

    fn arithmetic(self, operator: &[u8], right: Self) -> Self {
        use Shape::*;
        match (self, operator, right) {
            (Constant(Some(a)), _, Constant(Some(b))) => Constant(calculate(a, operator, b)),
            (_, b">>", Constant(bits)) => self.arithmetic(b"/", Constant(bits.and_then(|it| calculate(1, b"<<", it)))),
            (_, b"&", Constant(Some(mask @ 1..=0xffff_ffff))) if mask & (mask + 1) == 0 => {
                self.arithmetic(b"%", Constant(Some(mask + 1)))
            }
            (_, b"&", Constant(Some(mask))) if let Some(unit) = self.unit() => {
                Self::in_runs((mask & mask.wrapping_neg()).wrapping_mul(unit))
            }
            (Thread | Lane, b"/", Constant(Some(WARP))) => Warp,
            (_, b"/", Constant(Some(divisor))) if let Some(unit) = self.unit() => {
                Self::in_runs(divisor.wrapping_mul(unit))
            }
            (ByLane, b"/", Constant(Some(..WARP))) => ByLane,
            // The divisor may be a warp's size, or a multiple of it.
            (_, b"/", _) if self.spread() > right.spread() => Unknown,
            (Thread | Lane, b"%", Constant(Some(WARP) | None)) => Lane,
            (Thread, b"%", Constant(Some(WAVEFRONT..)) | Uniform) => Thread,
            // The first thread of a warp or of a block.
            (Thread, b"-", Lane) => ByWarp,
            (Thread, b"-", Thread) => Unknown,
            (Lane, b"+", Warp | ByWarp) | (Warp | ByWarp, b"+", Lane) => Thread,
            (Thread | Lane | Warp, b"+" | b"-" | b"+=" | b"-=", _) if self.spread() > right.spread() => self,
            (_, b"+", Thread | Lane | Warp) if self.spread() < right.spread() => right,
            _ => self.with(right),
        }
    }
}

/// Some of a block's threads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Threads {
    one_lane: bool,
    one_warp: bool,
    /// Which thread, if it is a known one.
    pub number: Option<i64>,
}

impl Threads {
    pub(super) const ALL: Self = Self { one_lane: false, one_warp: false, number: None };
    pub(super) const ONE: Self = Self { one_lane: true, one_warp: true, number: None };

    pub(super) fn first(count: i64) -> Self {
        Self { one_lane: count <= 1, one_warp: count <= WARP, number: None }
    }

    /// The nearest two of them. `None` if a wavefront has only one.
    pub fn spread(self) -> Option<Spread> {
        match (self.one_lane, self.one_warp) {
            (false, _) => Some(Spread::Lanes),
            (true, false) => Some(Spread::Warps),
            (true, true) => None,
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        let number = self.number.or(other.number);
        Self { one_lane: self.one_lane || other.one_lane, one_warp: self.one_warp || other.one_warp, number }
    }

    pub(super) fn or(self, other: Self) -> Self {
        let number = self.number.filter(|_| self.number == other.number);
        Self { one_lane: self.one_lane && other.one_lane, one_warp: self.one_warp && other.one_warp, number }
    }

    /// Those in which `index` equals `other`. What is unknown may well be a thread's number.
    fn with_equal(index: Shape, other: Shape) -> Self {
        match (index, other) {
            (Shape::Thread, Shape::Constant(number)) => Self { number, ..Self::ONE },
            (Shape::Unknown, _) if other.spread().is_none() => Self::ONE,
            _ if other.spread() >= index.spread() => Self::ALL,
            (Shape::Thread, _) => Self::ONE,
            (Shape::Lane, _) => Self { one_lane: true, ..Self::ALL },
            (Shape::Warp, _) => Self { one_warp: true, ..Self::ALL },
            _ => Self::ALL,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Value {
    pub shape: Shape,
    /// The threads in which it is false, and those in which it is true.
    pub picks: [Threads; 2],
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Unknown => Self::UNKNOWN,
            _ => Self { shape, picks: [Threads::with_equal(shape, Shape::Constant(Some(0))), Threads::ALL] },
        }
    }
}

impl Value {
    /// It may be the test for a leader.
    pub const UNKNOWN: Self = Self { shape: Shape::Unknown, picks: [Threads::ONE; 2] };

    /// A parameter that gets both.
    pub fn either(self, other: Self) -> Self {
        let shape = if self.shape == other.shape { self.shape } else { self.shape.with(other.shape) };
        Self { shape, picks: [0, 1].map(|truth| self.picks[truth].or(other.picks[truth])) }
    }

    pub fn unary(self, operator: &[u8]) -> Self {
        match (operator, self.shape) {
            (b"!", _) => Self { shape: self.shape.mixed(), picks: [self.picks[1], self.picks[0]] },
            (b"~", Shape::Constant(value)) => Shape::Constant(value.map(|it| !it)).into(),
            (b"-", Shape::Constant(value)) => Shape::Constant(value.map(i64::wrapping_neg)).into(),
            (b"++" | b"--", Shape::Thread | Shape::Warp) => self.shape.into(),
            _ => self.shape.mixed().into(),
        }
    }

    pub fn binary(self, operator: &[u8], right: Self) -> Self {
        let (a, b, shape) = (self.shape, right.shape, self.shape.with(right.shape));
        let ([a_false, a_true], [b_false, b_true]) = (self.picks, right.picks);
        match operator {
            b"&&" => Self { shape, picks: [a_false.or(b_false), a_true.and(b_true)] },
            b"||" => Self { shape, picks: [a_false.and(b_false), a_true.or(b_true)] },
            b"==" => Self { shape, picks: [Threads::ALL, Threads::with_equal(a, b).and(Threads::with_equal(b, a))] },
            b"!=" => self.binary(b"==", right).unary(b"!"),
            b"<" => Self::less(a, b),
            b">" => Self::less(b, a),
            b">=" => Self::less(a, b).unary(b"!"),
            b"<=" => Self::less(b, a).unary(b"!"),
            _ => a.arithmetic(operator, b).into(),
        }
    }

    fn less(left: Shape, right: Shape) -> Self {
        let (shape, picked) = match (left, right) {
            (_, Shape::Constant(Some(bound))) if let Some(unit) = left.unit() => {
                let count = bound.saturating_mul(unit);
                let first = Threads::first(count);
                (Shape::in_runs(count), Threads { one_warp: first.one_warp && left != Shape::Lane, ..first })
            }
            (Shape::Constant(bound), _) if right.unit().is_some() => {
                return Self::less(right, Shape::Constant(bound.map(|it| it.saturating_add(1)))).unary(b"!");
            }
            // Such a constant is most often a number of whole warps.
            (Shape::Thread | Shape::Warp, Shape::Constant(None)) => (Shape::Unknown, Threads::ALL),
            _ => (left.with(right), Threads::ALL),
        };
        Self { shape, picks: [Threads::ALL, picked] }
    }
}
