"""How each course site names the files in its download."""
