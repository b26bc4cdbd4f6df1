"""Tell Galaxy each table's column names. The arguments are OUTPUT=PATH."""

import csv
import json
import sys
from pathlib import Path

provided = {}
for argument in sys.argv[1:]:
    output, _, path = argument.partition("=")
    with Path(path).open(encoding="utf-8", newline="") as table:
        provided[output] = {"metadata": {"column_names": next(csv.reader(table, delimiter="\t"))}}
Path("galaxy.json").write_text(json.dumps(provided))
