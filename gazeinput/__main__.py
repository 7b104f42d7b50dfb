"""`python -m gazeinput`, which is how a game starts its tracker."""

from gazeinput.cli import main

raise SystemExit(main())
