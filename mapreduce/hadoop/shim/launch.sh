#!/bin/sh
# Compiles the shim against the user's own Hadoop, once, and starts its submitter.
# Usage: launch.sh DIRECTORY_WITH_THE_SOURCES
set -eu

fail() {
  echo "$1" >&2
  exit 1
}

hadoop=${HADOOP_HOME:+$HADOOP_HOME/bin/}hadoop
if command -v "$hadoop" >/dev/null; then jars=$("$hadoop" classpath); else jars=${HADOOP_CLASSPATH:-}; fi
[ -n "$jars" ] || fail "no Hadoop here: put hadoop on the PATH, or set HADOOP_HOME or HADOOP_CLASSPATH"
[ -z "${HADOOP_CONF_DIR:-}" ] || jars=$(cd "$HADOOP_CONF_DIR" && pwd):$jars
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
command -v "$java" >/dev/null || fail "no Java here: put java on the PATH, or set JAVA_HOME"

cd "$1"
key=$({ cat ./*.java && echo "$jars" | cut -d: -f2-; } | cksum | tr ' ' -)
cached=${XDG_CACHE_HOME:-${HOME:-$1}/.cache}/nuthatch/shim-$key
if [ -d "$cached" ]; then
  cp -R "$cached" classes
else
  command -v "${java}c" >/dev/null || fail "no javac beside $java: the machine that starts jobs needs a JDK"
  mkdir classes
  "${java}c" -J-XX:TieredStopAtLevel=1 -nowarn -proc:none -source 8 -target 8 -cp "$jars" -d classes ./*.java >&2
  { mkdir -p "${cached%/*}" && cp -R classes "$cached.$$" && mv -T "$cached.$$" "$cached"; } 2>/dev/null ||
    rm -rf "$cached.$$"
fi

# In a session of its own it outlives a killed driver, and ends the job.
# shellcheck disable=SC2086
exec setsid "$java" -XX:TieredStopAtLevel=1 ${HADOOP_CLIENT_OPTS:-} -cp "classes:$jars" nuthatch.Submitter
