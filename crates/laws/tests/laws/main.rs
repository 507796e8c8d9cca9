//! The checks catch what is broken, by the law that it breaks, and pass what is not.

mod broken;
mod counter;
mod lattices;
mod stock;
