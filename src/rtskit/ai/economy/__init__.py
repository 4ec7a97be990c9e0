"""Gathering, spending and building."""
