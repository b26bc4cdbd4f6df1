"""report.html. Python computes and packs everything; `scripts/` only looks things up and draws them."""
