"""Results as a terminal or a notebook shows them."""

from base64 import b64encode
from html import escape
from typing import Any

import pandas as pd

_NUMBER = "{:.3g}".format


def as_text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format=_NUMBER)


def as_html(*parts: Any) -> str:
    """Join sentences, tables and figures. Empty tables are left out."""
    pieces = []
    for part in parts:
        if isinstance(part, str):
            pieces.append(f"<p>{'<br>'.join(map(escape, part.splitlines()))}</p>")
        elif not isinstance(part, pd.DataFrame):
            image = b64encode(part._repr_png_()).decode()
            pieces.append(f'<img alt="Figure" src="data:image/png;base64,{image}">')
        elif len(part):
            pieces.append(part.to_html(index=False, float_format=_NUMBER, border=0, na_rep=""))
    # These classes keep a name with dollar signs from being typeset.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(pieces)}</div>'
