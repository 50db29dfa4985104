"""The editor in the browser. Python validates, solves and verifies; the `page/` only draws."""
