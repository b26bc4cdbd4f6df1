"""The ensemble behind `infer`."""
