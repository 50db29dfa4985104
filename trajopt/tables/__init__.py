"""Tables fit to print, as CSV, Markdown, LaTeX, Word and Excel."""

from trajopt.markup.latex import to_latex
from trajopt.markup.plain_formats import to_csv, to_markdown
from trajopt.markup.table import Table
from trajopt.markup.word import to_docx
from trajopt.tables.saving import make_tables, save_tables

__all__ = ["Table", "make_tables", "save_tables", "to_csv", "to_docx", "to_latex", "to_markdown"]
