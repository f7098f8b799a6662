"""Citations of passages, for programs such as search and retrieval tools."""
