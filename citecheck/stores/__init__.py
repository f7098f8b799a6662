"""The files in .citecheck/, and fixture files. pydantic is imported only to validate changed content."""
