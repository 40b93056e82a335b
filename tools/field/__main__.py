"""`make field`: verdicts on real releases and real commits, beside those of a stored run."""

import argparse
import sys

from field import commits, releases


def main():
    parser = argparse.ArgumentParser(prog="make field", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these distributions or repositories")
    parser.add_argument("--store", action="store_true", help="make this run the stored one")
    options = parser.parse_args()
    faults = [
        *releases.run(options.names, options.store),
        *commits.run(options.names, options.store),
    ]
    print("\n".join(faults) or "Every label holds.")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
