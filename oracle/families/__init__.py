"""One folder for each family of methods. Each lists its public names in ``__all__``."""
