"""The vehicle as the algorithms see it: its model of motion, its bodies and its limits."""
