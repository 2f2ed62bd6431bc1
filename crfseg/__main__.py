"""`python -m crfseg` is the `crfseg` command."""

from crfseg.cli import main

if __name__ == "__main__":
    main(prog_name="crfseg")
