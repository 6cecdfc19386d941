"""PCR and partial least squares."""
