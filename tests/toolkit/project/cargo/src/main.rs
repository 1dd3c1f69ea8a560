//! Calls CUDA's runtime by its own names, as bindings do.

unsafe extern "C" {
    fn cudaMalloc(place: *mut *mut f32, size: usize) -> i32;
    fn cudaMemcpy(to: *mut f32, from: *const f32, size: usize, kind: i32) -> i32;
    fn scale_for_c(pairs: *mut f32, count: i32) -> i32;
}

fn main() {
    let (mut pair, mut there) = ([7.0, 0.0], std::ptr::null_mut());
    unsafe {
        assert_eq!(cudaMalloc(&mut there, 8), 0);
        assert_eq!(cudaMemcpy(there, pair.as_ptr(), 8, 1), 0);
        assert_eq!(scale_for_c(there, 1), 0);
        assert_eq!(cudaMemcpy(pair.as_mut_ptr(), there, 8, 2), 0);
    }
    println!("{} with {} lanes", pair[0], pair[1]);
}
