"""`infer` with known edges. See docs/priors.md."""
