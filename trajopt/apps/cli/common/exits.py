"""The exit statuses of a command."""

NOT_VERIFIED, BAD_INPUT, INTERRUPTED = 1, 2, 130
