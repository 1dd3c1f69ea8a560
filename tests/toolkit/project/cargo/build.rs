fn main() {
    println!("cargo::rerun-if-changed=../include");
    cc::Build::new().cuda(true).debug(false).includes(["../include", "../vendor"]).file("../src/scale.cu").compile("scale");
}
