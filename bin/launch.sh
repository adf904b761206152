# Sourced by the commands in this folder. `launch MODULE CLASS ARGUMENT...` finds a JDK, builds the
# module if this is a checkout whose sources are newer, and becomes the JVM.

fail() {
  echo "${0##*/}: $1" >&2
  exit 1
}

is_jdk_25() {
  [ -x "$1/bin/java" ] && grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

find_jdk() {
  local on_path home
  on_path=$(readlink -f "$(command -v java)" 2>/dev/null) || true
  for home in "${JAVA_HOME:-}" "${on_path%/bin/java}" /usr/lib/jvm/* /opt/java/* ~/.sdkman/candidates/java/* ~/.jdks/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home; do
    if is_jdk_25 "$home"; then
      echo "$home"
      return
    fi
  done
  fail "needs JDK 25 or later. Install one (https://adoptium.net), and set JAVA_HOME if it is not found."
}

build_if_stale() {
  local stamp=$root/$1/target/lib/.built log
  if [ -f "$stamp" ] && [ -z "$(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main -newer "$stamp" -print -quit)" ]; then
    return
  fi
  command -v mvn >/dev/null || fail "needs Maven to build this checkout (https://maven.apache.org)."
  echo "Building Coppice..." >&2
  rm -rf "$root/$1/target/lib"
  log=$(JAVA_HOME=$jdk mvn -B -q -f "$root/pom.xml" -pl "$1" -am -Dmaven.test.skip -Dassembly.skipAssembly package \
    </dev/null 2>&1) || fail "the build failed:
$log"
  touch "$stamp"
}

launch() {
  local module=$1 class=$2 classpath=$root/lib/*
  shift 2
  jdk=$(find_jdk) || exit 1
  if [ -f "$root/pom.xml" ]; then
    build_if_stale "$module"
    classpath=$root/$module/target/classes:$root/$module/target/lib/*
  fi
  # shellcheck disable=SC2086  # The options are separate words.
  exec "$jdk/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    $jvm_options ${COPPICE_JAVA_OPTS:-} -cp "$classpath" "$class" "$@"
}

# Queries allocate in bursts and keep little, which suits the throughput collector.
jvm_options="-XX:+UseParallelGC -XX:MaxRAMPercentage=50 -XX:+UseCompactObjectHeaders -XX:ReservedCodeCacheSize=400m"
if [ "$(uname)" = Linux ]; then
  # Hash tables are read at random, which small pages make slow.
  jvm_options="$jvm_options -XX:+UseTransparentHugePages"
fi
