import sys

from asrun.cli import main

sys.exit(main())
