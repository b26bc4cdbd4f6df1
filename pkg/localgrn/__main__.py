"""`python -m localgrn`."""

from localgrn.cli.app import main

main()
