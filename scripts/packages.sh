# Sourced by the other scripts: installs the Debian or Ubuntu packages that are missing, and
# the tools for the Python package.

# A Vulkan driver, the libraries that a window loads, and a linker.
RUN_PACKAGES=(mesa-vulkan-drivers libvulkan1 libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 gcc libc6-dev)
# A display with a mouse and a clipboard, Mesa's OpenGL driver, Golly to compare with, a compiler
# for libFuzzer, Khronos's checkers, ffmpeg for videos, and Python for the package.
TEST_PACKAGES=(xvfb xauth xdotool xclip libegl1 libgl1-mesa-dri golly g++ spirv-tools vulkan-validationlayers ffmpeg python3-venv)

# Makes a Python environment in the build folder, and puts its tools first on the path.
use_python_tools() {
    local environment=$PWD/target/python tools=('maturin>=1.9.4,<2' mypy numpy pytest ruff)
    if [[ ! -x $environment/bin/ruff ]]; then
        echo "Installing Python's tools in $environment: ${tools[*]}" >&2
        python3 -m venv "$environment"
        "$environment/bin/pip" install --quiet --disable-pip-version-check "${tools[@]}"
    fi
    export PATH=$environment/bin:$PATH
}

# Builds the Python package with one of Cargo's profiles, and installs it in that environment.
install_python_package() { # PROFILE
    rm -rf target/wheels
    maturin build --quiet --profile "$1" --out target/wheels
    pip install --quiet --disable-pip-version-check --force-reinstall --no-deps target/wheels/*.whl
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. Needed: the like of $*" >&2
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f='${db:Status-Status} ' "$package" 2>/dev/null) =~ (^| )installed ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing missing system packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    # The caller's standard input and output may carry a pattern, so apt-get must not touch them.
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}
