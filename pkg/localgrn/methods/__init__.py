"""The ways to score gene pairs. A method knows nothing of threads, files, progress or cut-offs."""
