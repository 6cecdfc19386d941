"""The ridge bound, the group lasso, SCAD and the bridge."""
