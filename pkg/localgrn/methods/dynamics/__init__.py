"""`infer` on time courses: a regulator's level explains its target's later change."""
