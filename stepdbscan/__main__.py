import sys

from stepdbscan.cli import start

sys.exit(start())
