//! Rebuilds when the embedded course changes.

fn main() {
    println!("cargo:rerun-if-changed=problems");
}
