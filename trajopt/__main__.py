"""`python -m trajopt`, for when the `trajopt` command is not on the path."""

from trajopt.apps.cli import main

if __name__ == "__main__":
    main()
