import sys

from stepdbscan.cli import main

sys.exit(main())
