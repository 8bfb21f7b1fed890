import sys

from semtree.cli import main

sys.exit(main())
