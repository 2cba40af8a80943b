# shellcheck shell=bash
# Shared by the other scripts: compilers for other systems, and the tools for the browser.

TOOLS=$PWD/target/tools
# Another compiler may build for other systems, so it gets a folder of its own.
CROSS=$PWD/target/cross
WASM=wasm32-unknown-unknown

# Makes a folder in $TOOLS with the named packages from conda-forge, unless it is there.
need_conda_packages() {
    local folder=$TOOLS/$1
    shift
    [[ -d $folder/conda-meta ]] && return 0
    if ! command -v micromamba >/dev/null; then
        echo "This needs micromamba, to install these packages from conda-forge: $*" >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >&2
}

# Runs Cargo with a compiler that has the target or the component $1. Where rustup cannot add that, it takes conda-forge's compiler.
cross_cargo() {
    local part=$1 path=$PATH
    shift
    if [[ -d $TOOLS/rust ]] || ! { rustup target add "$part" || rustup component add "$part"; } &>/dev/null; then
        need_conda_packages rust {rust,rust-src,rust-std-{"$WASM",x86_64-pc-windows-msvc,aarch64-apple-darwin}}=1.96.0
        path=$TOOLS/rust/bin:$PATH
    fi
    PATH=$path CARGO_TARGET_DIR=$CROSS cargo "$@"
}

# Turns the WebAssembly file $1 into a JavaScript module in the folder $2. The tool must have the crate's exact version.
bind_wasm() {
    local version
    version=$(grep -A1 '^name = "wasm-bindgen"$' Cargo.lock | sed -n 's/^version = "\(.*\)"/\1/p')
    if [[ $("$TOOLS/bin/wasm-bindgen" --version 2>/dev/null) != "wasm-bindgen $version" ]]; then
        cargo install wasm-bindgen-cli --version "$version" --bin wasm-bindgen --root "$TOOLS" --force
    fi
    "$TOOLS/bin/wasm-bindgen" --target web --no-typescript --remove-name-section --out-dir "$2" "$1"
}

need_node_modules() {
    command -v npm >/dev/null || need_packages nodejs npm
    [[ web/node_modules/.package-lock.json -nt web/package-lock.json ]] || npm ci --prefix web --silent --no-audit --no-fund
}

# Sets CHROMIUM to the browser, unless it is set already.
need_chromium() {
    [[ -n ${CHROMIUM:-} ]] || need_packages chromium
    CHROMIUM=${CHROMIUM:-$(command -v chromium)}
    export CHROMIUM
}
