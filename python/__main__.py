"""The referee runs this folder as `python3 FOLDER COMMAND ...`."""

import os
import sys

if sys.version_info < (3, 9):  # noqa: UP036
    sys.exit("the referee needs Python 3.9 or newer, and this is " + sys.version.split()[0])

from pyreferee.cli import main

# Off the path, our `games` folder cannot be mistaken for somebody's module of that name.
here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != here]
main(sys.argv[1:])
