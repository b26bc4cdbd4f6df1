"""Finding installed fonts for the characters that a figure's own font lacks, such as Chinese ones."""

import functools
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

from localgrn.core.errors import DataWarning, some


def _glyphs(path: str, characters: frozenset[str]) -> frozenset[str]:
    with suppress(OSError, RuntimeError):
        font = font_manager.get_font(path)
        return frozenset(character for character in characters if font.get_char_index(ord(character)))
    return frozenset()


@functools.cache
def _installed() -> list[font_manager.FontEntry]:
    """The plainest first. matplotlib's own list lacks the fonts that were installed after its first use."""
    manager = font_manager.fontManager
    for path in sorted(set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            manager.addfont(path)
    fonts = [font for font in manager.ttflist if not font.name.startswith(("Last Resort", ".LastResort"))]
    return sorted(
        fonts, key=lambda font: (font.style != "normal", font.weight != 400, "Mono" in font.name, font.name)
    )


@functools.lru_cache(maxsize=64)
def _families_for(characters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """The families to fall back on, and the characters that none has."""
    characters -= _glyphs(font_manager.findfont(font_manager.FontProperties()), characters)
    families = []
    covered = [(font.name, _glyphs(font.fname, characters)) for font in _installed()] if characters else []
    while characters:
        name, glyphs = max(covered, key=lambda each: len(each[1] & characters))
        if not glyphs & characters:
            break
        families.append(name)
        characters -= glyphs
    return families, characters


def add_fallback_fonts(figure: Figure) -> frozenset[str]:
    """Gives the characters that still have no glyph."""
    texts = [text for text in figure.findobj(Text) if not text.get_text().isascii()]
    characters = frozenset("".join(text.get_text() for text in texts)) - {"\n"}
    families, missing = _families_for(characters)
    for text in texts if families else ():
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
    return missing


def warn_of(missing: frozenset[str]) -> None:
    warnings.warn(
        f"No installed font has {some(sorted(missing))}, which PNG and PDF figures show as boxes. "
        "Install one that has, such as Noto Sans CJK.",
        DataWarning,
        stacklevel=3,
    )


@contextmanager
def without_glyph_warnings() -> Iterator[None]:
    """matplotlib gives one each time that it measures a character, and more if a fallback font has no bold."""

    def is_wanted(record: logging.LogRecord) -> bool:
        return "Failed to find font weight" not in str(record.msg)

    (log := logging.getLogger(font_manager.__name__)).addFilter(is_wanted)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings(
                "ignore", r"Glyph \d+ .* missing from|Matplotlib currently does not support"
            )
            yield
    finally:
        log.removeFilter(is_wanted)
