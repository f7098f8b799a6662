"""The checks. Each takes extracted documents and gives findings."""
