"""Start Digit Lab from a checkout: `python app.py`."""

from nnapp.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
