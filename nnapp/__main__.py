from nnapp.cli import main

raise SystemExit(main())
