//! Compiles the Rust blocks of the README and the manual. A block that does not compile fails the
//! build of this crate's test, in a module named for its page and line.

#[cfg(test)]
mod blocks {
    #![allow(unused, clippy::all, reason = "a block shows a call, and need not use its result")]
    include!(concat!(env!("OUT_DIR"), "/blocks.rs"));

    #[test]
    fn the_manuals_blocks_were_found() {
        assert!(std::hint::black_box(BLOCKS) >= 20, "only {BLOCKS} blocks were found");
    }
}
