import sys

from xl_logreg.cli import main

sys.exit(main())
