"""Settings, from citecheck.toml or pyproject.toml, and from the environment."""
