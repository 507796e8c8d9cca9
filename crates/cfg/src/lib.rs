//! Control-flow graphs and graph structure for Flowthrough.
