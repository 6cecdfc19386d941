"""The Dantzig selector."""
