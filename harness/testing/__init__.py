"""pytest's view of a run: ``lsqcert.suite``, and the plugin that configures and sums up suites."""
