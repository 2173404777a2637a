"""The equity of every two-card combo at once, against one opponent."""
