//! Lowers a matrix instruction, whose operands are too wide to be arguments. They go through the lane, word by word.

use super::function::{Lowering, or_unset};
use super::syntax::{Operand, Type};
use crate::simulate::matrices;

/// Where A, B and C start in `Lane::matrices`.
const STARTS: [u32; 3] = [0, 4, 8];

impl Lowering<'_> {
    pub fn matrix(&mut self, result: Option<&str>, name: &str, ty: &Type, operands: &[Operand]) {
        let is = |operand: &Operand, value: &str| operand.value == value;
        let mut broadcast = [0; 2];
        let (matrices, signs) = match operands {
            [a, b, c] => (Some([a, b, c]), [true; 2]),
            [signed_a, a, signed_b, b, c, clamps] if is(clamps, "false") && name.contains(".iu") => {
                (Some([a, b, c]), [signed_a, signed_b].map(|it| is(it, "true")))
            }
            [a, b, c, cbsz, abid, blgp] if name.contains(".mfma.") && is(blgp, "0") => {
                broadcast = [cbsz, abid].map(|it| it.value.parse().unwrap_or(u32::MAX));
                (Some([a, b, c]), [true; 2])
            }
            [a, b, c, modifiers @ ..] if modifiers.iter().all(|it| is(it, "0")) => (Some([a, b, c]), [true; 2]),
            _ => (None, [true; 2]),
        };
        let [cbsz, abid] = broadcast;
        let found = matrices::find(self.gpu, name).filter(|&it| matrices::can_broadcast(it, cbsz, abid));
        let Some((number, matrices)) = found.zip(matrices) else {
            return self.unsupported(result, ty, &format!("this form of the instruction llvm.{name}"));
        };
        for (matrix, start) in matrices.into_iter().zip(STARTS) {
            let matrix = or_unset(matrix.clone());
            let count = matrix.ty.bits().unwrap_or(0) / 64;
            let words = (count > 1).then(|| self.temporary(format!("bitcast {matrix} to <{count} x i64>")));
            for index in 0..count.max(1) {
                let word = match &words {
                    Some(words) => self.temporary(format!("extractelement <{count} x i64> {words}, i32 {index}")),
                    None => self.bits_of(&matrix),
                };
                self.helper("matrix_put", &[&(start + index).to_string(), &word]);
            }
        }
        let signs = u8::from(signs[0]) | u8::from(signs[1]) << 1;
        self.helper(
            "matrix_multiply",
            &[&number.to_string(), &signs.to_string(), &cbsz.to_string(), &abid.to_string()],
        );
        let (count, mut words) = (ty.bits().unwrap_or(0) / 64, "zeroinitializer".to_owned());
        for index in 0..count {
            let word = self.helper("matrix_get", &[&(STARTS[2] + index).to_string()]);
            words = self.temporary(format!("insertelement <{count} x i64> {words}, i64 {word}, i32 {index}"));
        }
        self.assign(result, format!("bitcast <{count} x i64> {words} to {ty}"));
    }
}
