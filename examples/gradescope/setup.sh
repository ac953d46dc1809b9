#!/bin/bash
# Gradescope runs this once, as root, when it builds the autograder's image.
# Zip it with run_autograder, assignment.toml and a wheel of the referee.
set -euo pipefail
source=${AUTOGRADER:-/autograder}/source

wheels=("$source"/referee-*linux*.whl)
if [ ! -f "${wheels[0]}" ]; then
    echo "the autograder's zip has no wheel for Linux: run 'cargo xtask wheels linux', and add it" >&2
    exit 1
fi

# Keep the languages that your course allows, and add the packages that `requires` names.
export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends python3 python3-pip g++ make default-jdk-headless nodejs

# This installs only a program, so it is kept apart from the Python that the bots use.
python3 -m pip install --no-index --target "$source/../referee" "${wheels[0]}"
"$source/../referee/bin/referee" --version
