from citecheck.cli.main import script

script()
