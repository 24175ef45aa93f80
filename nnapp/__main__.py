from nnapp.cli.main import main

raise SystemExit(main())
