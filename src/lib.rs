//! Projective dictionary pair learning.
