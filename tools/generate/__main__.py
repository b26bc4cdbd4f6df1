"""Write the generated files or, with --check, fail if any is stale."""

import sys
from types import ModuleType

from generate import ROOT, declared_verbs

# The package imports its generated signatures, and stale ones may name a verb that is gone.
sys.modules["localgrn.api.signatures"] = blank = ModuleType("localgrn.api.signatures")
blank.__all__ = []

from generate import galaxy, python, r  # noqa: E402

verbs = declared_verbs()
files = {name: text for writer in (python, r, galaxy) for name, text in writer.files(verbs).items()}
stale = [
    name
    for name, text in files.items()
    if not (ROOT / name).exists() or (ROOT / name).read_text("utf-8") != text
]
if "--check" in sys.argv:
    sys.exit(f"Stale, so run `make generate`: {', '.join(stale)}" if stale else 0)
for name in stale:
    (ROOT / name).parent.mkdir(exist_ok=True)
    (ROOT / name).write_text(files[name], "utf-8")
    print("Wrote", name)
