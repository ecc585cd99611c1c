"""The former path of `text_files.key_reader`."""

from tabletop_ar.text_files.key_reader import KeyReader, raise_mistakes

__all__ = ["KeyReader", "raise_mistakes"]
