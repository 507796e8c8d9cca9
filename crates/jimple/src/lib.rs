//! Reads and prints Jimple, the text form of Flowthrough's IR.
