"""Scholarly works: bibliographies, what a record says of a work, and whether a citation agrees with it."""
