"""The report's text, section by section."""
