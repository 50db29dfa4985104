"""All that users write: the tables of a problem file, their checks and their messages."""
