"""Following a plan with a feedback controller."""
