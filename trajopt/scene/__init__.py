"""The scene as the algorithms see it, once a problem has been resolved."""
