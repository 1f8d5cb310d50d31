//! Measures that belong to no one method: of any data, and of any partition.

pub mod distances;
pub mod medoid;
pub mod optimum;
pub mod partition;
pub mod silhouette;
pub mod spread;
