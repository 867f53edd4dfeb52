"""One module a suite; a new file here is found by itself.

A suite's docstring is its help. It defines:

    add_options(parser: ArgumentParser) -> None         options that name its peers
    run(bench: Bench, options: Namespace) -> Iterator[Row]

A suite with other columns also defines HEADER, and yields rows that have `met` and `__str__`.
"""
