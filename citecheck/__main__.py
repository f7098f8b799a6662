import sys

from citecheck.cli.main import main

sys.exit(main())
