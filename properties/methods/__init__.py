"""The records. A module here that lists its own in ``METHODS`` is found without more ado."""
