"""`citecheck init`: what to write into a repository that adopts citecheck."""
