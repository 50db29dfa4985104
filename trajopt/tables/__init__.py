"""Tables fit to print, as CSV, Markdown, LaTeX and Word."""

from trajopt.tables.latex import to_latex
from trajopt.tables.plain_formats import to_csv, to_markdown
from trajopt.tables.saving import make_tables, save_tables
from trajopt.tables.table import Table
from trajopt.tables.word import to_docx

__all__ = ["Table", "make_tables", "save_tables", "to_csv", "to_docx", "to_latex", "to_markdown"]
