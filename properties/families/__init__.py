"""One folder for each family of methods, whose ``record`` module lists them in ``METHODS``."""
