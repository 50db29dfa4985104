"""What users run: the commands, the editor, and the editor's work on pictures and videos."""
