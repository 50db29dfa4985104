"""The planners. Each is a function from a `Query` and the settings to a `Search`."""
