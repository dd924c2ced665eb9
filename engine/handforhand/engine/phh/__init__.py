"""Hand histories in the PHH format (github.com/uoftcprg/phh-std): text in, text out."""

from handforhand.engine.phh.writer import write

__all__ = ["write"]
