"""Snapshots and history: the only code that runs git or touches the user's files."""
