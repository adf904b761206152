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

# Records the JVM's ahead-of-time cache. A server runs without one too, so a failure leaves it empty.
rehearse() {
  echo "Rehearsing, so that servers start and warm up sooner..." >&2
  : >"$cache" || fail "cannot write $cache"
  # What the rehearsal has not compiled fully, a server is slow to. So it compiles sooner than a server would.
  if "${java[@]}" -XX:CompileThresholdScaling=0.25 -XX:AOTCacheOutput="$cache.new" io.coppice.cli.Main rehearse </dev/null >"$cache.log" 2>&1; then
    mv -f "$cache.new" "$cache"
    rm -f "$cache.log"
  else
    echo "${0##*/}: the rehearsal failed; see $cache.log" >&2
  fi
}

# Several commands may start at once in one checkout.
prepare_checkout() (
  if command -v flock >/dev/null; then
    exec 9<"$root/pom.xml"
    flock 9
  fi
  build_if_stale "$1"
  if [ "$wants_cache" = yes ] && { [ ! -e "$cache" ] || [ -n "$(find "$root/$1/target" -name '*.jar' -newer "$cache" -print -quit)" ]; }; then
    rehearse
  fi
)

set_up() {
  local jars=$root/lib classpath=$root/lib/*
  jdk=$(find_jdk) || exit 1
  if [ -f "$root/pom.xml" ]; then
    jars=$root/$1/target/lib
    classpath=$root/$1/target/*:$jars/*
  fi
  cache=$jars/jdk-$(cksum <"$jdk/release" | cut -d' ' -f1).aot
  # shellcheck disable=SC2206  # The options are separate words.
  java=("$jdk/bin/java" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    "-Dcoppice.home=$root" $jvm_options ${COPPICE_JAVA_OPTS:-} -cp "$classpath")
  [ ! -f "$root/pom.xml" ] || prepare_checkout "$1"
}

launch() {
  set_up "$1"
  case "$wants_cache ${3:-}" in
    "yes start" | "yes coordinator" | "yes datanode")
      [ -e "$cache" ] || echo "${0##*/}: run \"${0##*/} rehearse\" once, and servers will start and warm up sooner." >&2
      ;;
  esac
  # The JVM passes over a cache that does not suit its options or its jars.
  [ ! -s "$cache" ] || java+=("-XX:AOTCache=$cache" '-Xlog:aot*=off,cds*=off')
  exec "${java[@]}" "${@:2}"
}

wants_cache=no

# Queries allocate in bursts and keep little, which suits the throughput collector.
jvm_options="-XX:+UseParallelGC -XX:MaxRAMPercentage=50 -XX:+UseCompactObjectHeaders -XX:ReservedCodeCacheSize=400m"
# Virtual threads take their limit from it, and walk plans as deep as a session does.
jvm_options="$jvm_options -Xss16m"
# A statement's path is long and has no hot loop. Inlining less compiles it in a third of the time.
jvm_options="$jvm_options -XX:InlineSmallCode=500 -XX:FreqInlineSize=100"
if [ "$(uname)" = Linux ]; then
  # Hash tables are read at random, which small pages make slow.
  jvm_options="$jvm_options -XX:+UseTransparentHugePages"
fi
