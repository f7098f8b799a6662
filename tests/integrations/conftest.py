import pytest


@pytest.fixture
def project(repo):
    """One good document, one with an error, one with a warning, and a gate that passes at 9 of 10."""
    good = {f"https://example.com/{number}": "valid" for number in range(9)}
    repo.record(good | {"https://example.com/dead%20page": "invalid"})
    repo.commit(
        {
            "README.md": "".join(f"<{url}>\n" for url in good),
            "docs/broken.md": "# Broken\n\né [gone](gone.md)\n",
            "docs/dead.md": "<https://example.com/dead%20page>\n",
        }
    )
    return repo
