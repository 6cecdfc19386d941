"""Users' files: the exact fit of a table, and the digits that another program got right."""
