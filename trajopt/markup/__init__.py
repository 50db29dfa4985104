"""Text, tables and reports as data, and their writers: LaTeX, Typst, Word, Markdown and CSV."""
