"""The ensemble behind `infer`, and REGNET on subsamples."""
