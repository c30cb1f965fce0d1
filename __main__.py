"""The entry point of `polysemy` and `python -m polysemy`."""

import gc


def main() -> None:
    # Imports create many objects and no garbage, so collections during them are wasted.
    gc.disable()
    from polysemy import cli

    gc.enable()
    cli.main()


if __name__ == "__main__":
    main()
