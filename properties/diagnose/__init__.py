"""Explains a failure: the traits of its problems, and the mistakes that many methods share."""
