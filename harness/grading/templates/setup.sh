#!/usr/bin/env bash
# Installs Python {{ python }} and lsqcert under /autograder, where an unprivileged user can read them.
set -euo pipefail
umask 022
root=${AUTOGRADER:-/autograder}
export PATH=/usr/local/bin:/usr/bin:/bin

if ! python3 -m pip --version >/dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
{% if packages %}
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends {{ packages | join(" ") }}
{% endif %}
python3 -m pip install --quiet --no-cache-dir --target "$root/tools" 'uv>=0.8,<1'

# uv takes the image's own Python if that is the right version, and downloads one if not.
export UV_PYTHON_INSTALL_DIR=$root/python UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
"$root/tools/bin/uv" venv --no-project --python {{ python }} "$root/environment"
"$root/tools/bin/uv" pip install --python "$root/environment/bin/python" \
    --requirements "$root/source/requirements.txt" "$root/source/{{ wheel }}"
"$root/environment/bin/lsqcert" --version
