"""One folder for each family of methods, whose ``record`` module defines each as a ``Method``."""
