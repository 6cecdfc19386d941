"""Gram–Schmidt and QR."""
