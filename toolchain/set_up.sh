# The self-contained set-up behind ./quadrille. Everything lands in the user's cache, in a
# folder named after a digest of what it was made from, so clones share what they can. A folder
# counts only once it holds a `.complete` file: an interrupted step is simply made again.

cache=${QUADRILLE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/quadrille}

say() { echo "quadrille: $*"; }

# A short digest of the first argument and of the files at the paths that follow, under $root.
digest() {
  local salt=$1
  shift
  {
    echo "$salt"
    (cd "$root" && find "$@" -type f ! -name '*.pyc' -print0 | LC_ALL=C sort -z | xargs -0 sha256sum)
  } | sha256sum | cut -c1-12
}

# interruptible COMMAND... &: otherwise bash has a background job ignore Ctrl-C.
interruptible() {
  trap - INT
  "$@"
}

# show_progress PID WHAT LOG: waits for the process, with the last line of its log now and then.
show_progress() {
  local began=$SECONDS
  until timeout 15 tail --pid "$1" --sleep-interval 0.2 --follow /dev/null; do
    say "$2: $((SECONDS - began)) s. $(grep -a '[[:alnum:]]' "$3" | tail -n 1 | tr -cd '[:print:]' | cut -c1-60)"
  done
  wait "$1"
}

# once FOLDER WHAT COMMAND...: runs COMMAND to fill FOLDER, unless that was done before.
once() {
  local folder=$1 what=$2 status
  shift 2
  [[ -e $folder/.complete ]] && return
  mkdir -p "$(dirname "$folder")"
  set +e
  (
    set -e
    flock 9
    [[ -e $folder/.complete ]] && exit
    say "$what"
    rm -rf "$folder"
    interruptible "$@" >"$folder.log" 2>&1 &
    show_progress $! "$what" "$folder.log"
    touch "$folder/.complete"
  ) 9>"$folder.lock"
  status=$?
  set -e
  if ((status)); then
    tail -n 40 "$folder.log" | cut -c1-300
    say "failed while $what. The whole log is $folder.log; run again to retry."
    exit "$status"
  fi
}

# Without a conda installer on PATH, PyPI's py-rattler fetches micromamba.
fetch_micromamba() {
  python3 -m venv "$1/venv"
  "$1/venv/bin/pip" install py-rattler==0.30.0
  "$1/venv/bin/python" "$root/toolchain/fetch_micromamba.py" "$1/prefix"
}

# conda VERB ARGUMENT...: the downloads are dropped afterwards, as they would double the size.
conda() {
  local installer verb=$1
  shift
  if ! installer=$(command -v micromamba || command -v mamba); then
    once "$cache/micromamba" "fetching micromamba" fetch_micromamba "$cache/micromamba"
    installer=$cache/micromamba/prefix/bin/micromamba
  fi
  MAMBA_ROOT_PREFIX=$cache/mamba "$installer" "$verb" --yes --override-channels --channel conda-forge "$@"
  rm -rf "$cache/mamba"
}

make_environment() {
  local pip=("$1/bin/python" -m pip --no-cache-dir)
  conda create --prefix "$1" --file "$root/environment.yml"
  rm -rf "$1"/*-linux-gnu/sysroot/usr/lib64/locale "$1"/share/{doc,man}  # half a gigabyte
  "${pip[@]}" install --no-compile -r "$root/toolchain/requirements.txt"
  # The ROS wheels bring lark-parser, which unpacks over lark.
  "${pip[@]}" uninstall --yes lark-parser lark
  "${pip[@]}" install "$(grep '^lark==' "$root/toolchain/requirements.txt")"
}

add_checks() {
  mkdir "$1"
  conda install --prefix "$CONDA_PREFIX" --file "$root/toolchain/checks.yml"
  python -m pip --no-cache-dir install --no-compile -r "$root/toolchain/checks.txt"
}

# What only tests and benchmarks need.
set_up_checks() {
  local folder
  folder=$CONDA_PREFIX/checks/$(digest "" toolchain/checks.yml toolchain/checks.txt)
  once "$folder" "installing the tools of tests and benchmarks" add_checks "$folder"
}

prepend() { export "$1=$2${!1:+:${!1}}"; }

use_environment() {
  local folder
  export CONDA_PREFIX=$1 GZ_CONFIG_PATH=$1/share/gz
  export OGRE_RESOURCE_PATH=$1/lib/OGRE OGRE2_RESOURCE_PATH=$1/lib/OGRE-Next
  prepend PATH "$1/bin"
  for folder in "$1"/lib/python3.11/site-packages/ros_*.libs; do
    prepend LD_LIBRARY_PATH "$folder"
  done
  use_prefix "$1"
}

use_prefix() {
  prepend AMENT_PREFIX_PATH "$1"
  prepend CMAKE_PREFIX_PATH "$1"
}

use_install_space() {
  use_prefix "$1"
  prepend LD_LIBRARY_PATH "$1/lib"
  prepend PYTHONPATH "$1/lib/python3.11/site-packages"
}

# colcon_build FOLDER ARGUMENT...
colcon_build() {
  local folder=$1 includes=$1/wheel_includes.cmake
  shift
  mkdir -p "$folder"
  cmp -s "$root/toolchain/wheel_includes.cmake" "$includes" || cp "$root/toolchain/wheel_includes.cmake" "$includes"
  # By itself colcon has make keep to one job under load, which these builds cause each other.
  (cd "$folder" && MAKEFLAGS=${MAKEFLAGS--j$(nproc)} colcon build --merge-install --metas "$root/colcon.meta" \
    --event-handlers console_direct+ "$@" --cmake-args --no-warn-unused-cli -DBUILD_TESTING=OFF \
    "-DCMAKE_PROJECT_INCLUDE=$includes")
}

# compile FOLDER PACKAGE: in a build tree that is kept, so that a small change is quick to compile.
compile() {
  local tree=$cache/building/${2##*/}-$pins file
  mkdir -p "$tree.src" "$1"
  exec 8>"$tree.lock"
  flock 8
  [[ -e $tree/.complete ]] || rm -rf "$tree"
  rm -rf "$tree/.complete" "$tree/install" "$tree/log"
  while IFS= read -rd '' file; do
    [[ -e $2/$file ]] || rm "$tree.src/$file"
  done < <(cd "$tree.src" && find . -type f -print0)
  while IFS= read -rd '' file; do
    cmp -s "$2/$file" "$tree.src/$file" || install -Dm644 "$2/$file" "$tree.src/$file"
  done < <(cd "$2" && find . -type f -print0)
  colcon_build "$tree" --paths "$tree.src"
  touch "$tree/.complete"
  mv "$tree/install" "$1/install"
}

compile_kernels() {
  mkdir "$1"
  python "$root/toolchain/compile_kernels.py"
}

# The packages in Python are linked to this clone, so they are rebuilt only when files come or go.
linked_folder() {
  local layout manifests
  layout=$(cd "$root" && find launch urdf config rules -type f ! -name '*.pyc' | LC_ALL=C sort)
  mapfile -t manifests < <(cd "$root" && find src -maxdepth 2 \
    \( -name setup.py -o -name setup.cfg -o -name package.xml -o -name CMakeLists.txt \))
  echo "$cache/linked/$(digest "$pins $root $layout" "${manifests[@]}")"
}

# link FOLDER
link() {
  local manifest packages=()
  for manifest in "$root"/src/*/package.xml; do
    case $manifest in */quadrille_msgs/package.xml | */quadrille_gazebo/package.xml) continue ;; esac
    packages+=("${manifest%/*}")
  done
  colcon_build "$1" --symlink-install --paths "${packages[@]}"
}

use_linked() {
  local manifest
  use_install_space "$1/install"
  for manifest in "$1"/build/*/setup.py; do
    prepend PYTHONPATH "${manifest%/*}"
  done
  prepend PATH "$1/install/bin"
}

link_and_compile_kernels() {
  local folder
  once "$1" "building the workspace" link "$1"
  use_linked "$1"
  folder=$cache/kernels/$(digest "$pins $root" toolchain/compile_kernels.py)
  once "$folder" "compiling the inner loops" compile_kernels "$folder"
}

# use_workspace PACKAGE...: those are compiled, each again when any of its files changes. All is
# built at once, beside Numba's kernels, since each build has long stretches that use one core.
use_workspace() {
  local package folder folders=() linked job jobs=() status=0
  for package in "$@"; do
    [[ -d $root/$package ]] || continue
    folder=$cache/compiled/${package##*/}-$(digest "$pins" "$package" colcon.meta toolchain/wheel_includes.cmake)
    interruptible once "$folder" "compiling ${package##*/}" compile "$folder" "$root/$package" &
    folders+=("$folder") jobs+=($!)
  done
  linked=$(linked_folder)
  interruptible link_and_compile_kernels "$linked" &
  for job in "${jobs[@]}" $!; do
    wait "$job" || status=$?
  done
  ((status == 0)) || exit "$status"
  for folder in "${folders[@]}"; do
    use_install_space "$folder/install"
  done
  use_linked "$linked"
}

set_up() {
  root=$1
  # A ROS or Python set-up in the caller's shell is built for another interpreter, but its
  # packages may have a robot's or a world's files.
  [[ -z ${AMENT_PREFIX_PATH-} ]] || prepend ROS_PACKAGE_PATH "${AMENT_PREFIX_PATH//://share:}/share"
  unset AMENT_PREFIX_PATH CMAKE_PREFIX_PATH COLCON_PREFIX_PATH LD_LIBRARY_PATH PYTHONHOME PYTHONPATH
  unset PYTHONDONTWRITEBYTECODE  # packages are compiled as they are first imported
  # Left to themselves, the ROS wheels start each Python again with a library path that aborts Gazebo.
  export _ROS_WHEELS_BOOTSTRAP_COMPLETE=1 PYTHONNOUSERSITE=1
  pins=$(digest "" environment.yml toolchain/requirements.txt)
  [[ -e $cache/env/$pins/.complete ]] || say "setting up in $cache, once. It takes some minutes."
  once "$cache/env/$pins" "installing ROS 2, Gazebo and Pinocchio" make_environment "$cache/env/$pins"
  use_environment "$cache/env/$pins"
  use_workspace toolchain/tf2_msgs src/quadrille_msgs src/quadrille_gazebo
}
