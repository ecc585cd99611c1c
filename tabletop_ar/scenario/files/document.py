"""The former path of `text_files.document`."""

from tabletop_ar.text_files.document import FORMAT, Document

__all__ = ["FORMAT", "Document"]
